"""The result of one roll."""

from typing import NamedTuple

from boxcars.binding.rows import Row
from boxcars.errors import BoxcarsError
from boxcars.explain import verdict
from boxcars.explain.reading import reading
from boxcars.explain.values import Outcome, outcome, shown
from boxcars.explain.view import RollView
from boxcars.explain.viewing import view_of
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Number
from boxcars.notation.syntax import Hint
from boxcars.play.player import Player
from boxcars.render.frames import plain_trace
from boxcars.render.screen import PLAIN, Screen, hint_lines
from boxcars.render.trace import trace_text


class RolledDie(NamedTuple):
    """One die or card of a roll."""

    face: int | str
    die: str
    """Its name, such as d6, or its deck's."""
    is_kept: bool
    """False if it was dropped, or re-rolled."""
    wave: int
    """0 for a pool's first dice, 1 for those that they added or that replaced them, and so on."""


class Roll:
    """A roll that explains itself: `print` shows its trace."""

    __slots__ = ("_played", "_row")

    def __init__(self, row: Row, played: Player) -> None:
        self._row, self._played = row, played

    @property
    def text(self) -> str:
        return self._row.text

    @property
    def reading(self) -> str:
        """The roll in plain words."""
        return reading(self._row.roll)

    @property
    def value(self) -> Outcome:
        """A number, `True` or `False`, a word such as `"win"`, or a tuple of joint tallies."""
        value, kind = self._played.worked.value, kind_of(self._row.roll)
        return value if type(value) is int and not kind.words else outcome(value, kind)

    @property
    def passed(self) -> bool | None:
        """Whether it met its pass mark, or `None` if it has none."""
        return verdict.passed(self._row.roll, self._played.worked)

    def __bool__(self) -> bool:
        """A roll is true if it passed or, with no pass mark, if its value is not 0."""
        if (passed := self.passed) is not None:
            return passed
        if isinstance(value := self.value, str | tuple):
            raise BoxcarsError(
                f'{self.text} gave "{shown(value)}", and has no pass mark, so it is neither true nor false. '
                "Compare its value."
            )
        return value != 0

    def __int__(self) -> int:
        if (number := self._number()).denominator > 1:
            raise BoxcarsError(f"{self.text} gave {number}, which is not whole. Use floor(...) in the roll.")
        return int(number)

    def __float__(self) -> float:
        return float(self._number())

    def _number(self) -> Number:
        if isinstance(value := self.value, str | tuple):
            raise BoxcarsError(
                f'{self.text} gave "{shown(value)}", not a number. Use its value or its tallies.'
            )
        return value

    @property
    def dice(self) -> list[RolledDie]:
        """Every die and card, in the order thrown."""
        views = self.to_json()["dice"]
        return [
            RolledDie(face, die["die"], die["fate"] in ("kept", "merged"), die["wave"])
            for face, die in zip(self.faces, views, strict=True)
        ]

    @property
    def tallies(self) -> dict[str, Outcome]:
        """The figures behind the value, such as successes and total. A contest has none of its own."""
        return {} if facts.contest_of(self._row.roll) else verdict.score_of(self._played.hands[0]).tallies

    @property
    def faces(self) -> list[int | str]:
        """What each die or card showed, in the order that replays the roll."""
        return [die.face.shows for die in self._played.dice]

    @property
    def hints(self) -> tuple[Hint, ...]:
        """Where the text was likely meant otherwise: a message, and the other spelling."""
        return self._row.hints

    def to_json(self) -> RollView:
        return view_of(self._row.roll, self.text, self._row.comment, self._played)

    def to_text(self, screen: Screen = PLAIN) -> str:
        return trace_text(self.to_json(), screen.paint, screen.shows_working)

    @property
    def working(self) -> str:
        """The trace with every rule that a game roll worked out, where `print` gives what its players see."""
        return self.to_text(Screen(shows_working=True))

    def __str__(self) -> str:
        text = plain_trace(self._row, self._played, self.to_text) or self.to_text()
        return "\n".join([text, *hint_lines(self.hints)]) if self._row.hints else text

    def __repr__(self) -> str:
        return f"<Roll {self.text}: {self.value!r}>"
