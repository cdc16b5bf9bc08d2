"""The answers to a text that stands for several rolls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar, overload

from boxcars.errors import BoxcarsError
from boxcars.explain.values import Outcome
from boxcars.render.json_form import Json, report_json, summary_json
from boxcars.render.report import Hint, Report, Section, Summary
from boxcars.render.screen import PLAIN, Screen, hint_lines
from boxcars.results.reported import Reported
from boxcars.results.roll import Roll
from boxcars.results.subject import Part, report_of, stands_for_several

if TYPE_CHECKING:
    from boxcars.results.distribution import Distribution

_T = TypeVar("_T", bound="Roll | Distribution", covariant=True)
_S = TypeVar("_S", Roll, Summary)


class Results(Reported, Sequence[_T]):
    """One answer for each roll that `;`, a range or `5x` stands for, with the last range running fastest."""

    def __init__(
        self,
        answers: Sequence[_T],
        parts: Sequence[Part] = (),
        hints: Sequence[Hint] = (),
        asked: Outcome | None = None,
    ) -> None:
        """With no `parts`, each answer stands alone, as the outputs of a program do."""
        self._answers, self._parts, self._asked = answers, parts, asked
        self.hints = tuple(hints or (parts[0].hints if parts else ()))
        """Where the text was likely meant otherwise: a message, and the other spelling."""

    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_T]: ...
    def __getitem__(self, index: int | slice) -> _T | Sequence[_T]:
        return self._answers[index]

    def __len__(self) -> int:
        return len(self._answers)

    def __bool__(self) -> bool:
        """Rolls are true as a roll is. Several have no one truth, and their number must not pass for it."""
        rolls = self._rolls()
        if len(rolls) > 1:
            raise BoxcarsError("Several rolls are neither true nor false. Use all(...) or any(...) on them.")
        return bool(rolls[0] if rolls else self._answers)

    @property
    def is_several(self) -> bool:
        return not self._parts or stands_for_several(self._parts)

    def asking(self, at_least: Outcome) -> Results[_T]:
        """Return the same answers, shown as the chance of this value or a better one."""
        return Results(self._answers, self._parts, self.hints, at_least)

    def _rolls(self) -> list[Roll]:
        return [answer for answer in self._answers if isinstance(answer, Roll)]

    def _report(self) -> Report[Summary]:
        answers: Sequence[Roll | Distribution] = self._answers
        summaries = [answer.summary(self._asked) for answer in answers if not isinstance(answer, Roll)]
        if not summaries:
            raise BoxcarsError("Only odds and simulations make a table or a chart. Use odds() on this text.")
        return self._arranged(summaries)

    def _arranged(self, shown: Sequence[_S]) -> Report[_S]:
        if self._parts:
            return report_of(self._parts, shown, self.hints)
        return Report([Section(each.text, [each]) for each in shown], hints=self.hints)

    def to_json(self) -> Json:
        """Return what the command prints with `--json`."""
        if rolls := self._rolls():
            return report_json(self._arranged(rolls), lambda roll: roll.to_json())
        return report_json(self._report(), summary_json)

    def to_text(self, screen: Screen = PLAIN) -> str:
        if rolls := self._rolls():
            traces = "\n\n".join(roll.to_text(screen) for roll in rolls)
            return "\n".join([traces, *hint_lines(self.hints)])
        return super().to_text(screen)

    def __repr__(self) -> str:
        return f"<Results {list(self._answers)!r}>"

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre>{escape(str(self))}</pre>" if self._rolls() else super()._repr_html_()
