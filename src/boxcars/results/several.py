"""The answers to a text that stands for several rolls."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, overload

from boxcars.binding.rows import Part
from boxcars.errors import BoxcarsError
from boxcars.explain.values import Outcome
from boxcars.explain.view import RollView
from boxcars.model.tree import Labelled
from boxcars.render.screen import PLAIN, Screen, hint_lines
from boxcars.results.reported import Reported
from boxcars.results.roll import Roll

if TYPE_CHECKING:  # a roll that is only printed needs none of these
    from boxcars.render.json_form import Answers
    from boxcars.render.report import Report
    from boxcars.results.distribution import Distribution

_T = TypeVar("_T", bound="Roll | Distribution", covariant=True)


class Results(Reported, Sequence[_T]):
    """One answer for each roll that `;`, a range or `5x` stands for, with the last range running fastest."""

    def __init__(self, answers: Sequence[_T], parts: Sequence[Part], asked: Outcome | None = None) -> None:
        self._answers, self.parts, self._asked = answers, parts, asked
        self.hints = parts[0].hints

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

    def asking(self, at_least: Outcome | None) -> Results[_T]:
        """Return the same answers, shown as the chance of this value or a better one."""
        return Results(self._answers, self.parts, at_least)

    def _rolls(self) -> list[Roll]:
        return [answer for answer in self._answers if isinstance(answer, Roll)]

    def report(self) -> Report:
        if self._rolls():
            raise BoxcarsError("Only odds and simulations make a table or a chart. Use odds() on this text.")
        return self._arranged()

    def _arranged(self) -> Report:
        """Return a section for each part, with the figures of its answers unless they are rolls."""
        from boxcars.render.report import Report, Section

        answers: Sequence[Roll | Distribution] = self._answers
        summaries, sections = (a.summary(self._asked) for a in answers if not isinstance(a, Roll)), []
        for part in self.parts:
            label = roll.label if isinstance(roll := part.rows[0].roll, Labelled) else None
            sections.append(Section(part, list(islice(summaries, len(part.rows))), label))
        return Report(sections, self.hints)

    @overload
    def to_json(self: Results[Roll]) -> Answers[RollView]: ...
    @overload
    def to_json(self) -> Answers[Any]: ...
    def to_json(self) -> Answers[Any]:
        """Return what the command prints with `--json`."""
        from boxcars.render.json_form import report_json, summary_json

        report = self._arranged()
        return report_json(
            report, [r.to_json() for r in self._rolls()] or map(summary_json, report.summaries)
        )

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
