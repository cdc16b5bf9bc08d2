"""The figures of some odds or of a simulation, as plain typed values."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import Literal

from boxcars.binding.rows import Part, Row
from boxcars.explain.values import Outcome, is_number
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Number
from boxcars.notation.syntax import Hint

NEARLY_ALL = 1 - 1e-12
"""Chances that are added up as floats may reach 1. A sum that is not the whole is kept under this."""
_PLACE = attrgetter("place")


class Chance(Frozen):
    value: Outcome
    place: Number
    """Where the value lies on the roll's scale. Words count from 0, worst first."""
    p: float
    at_least: float
    fraction: Fraction | None = None
    times: int = 0
    """How often it came up in a simulation."""
    interval: tuple[float, float] | None = None


class Summary(Frozen):
    """The odds of one roll, or what came up in a simulation of it."""

    row: Row
    reading: str
    name: str | None
    notes: Sequence[str]
    words: Sequence[Outcome] | None
    is_ranked: bool
    """Whether its values run from worst to best. Texts and joint tallies do not."""
    labels: Sequence[str]
    """The names of joint tallies."""
    unit: str | None
    every: tuple[Number, str] | None
    """The time that one round takes."""
    is_duel: bool
    edited: Sequence[str]
    """The games of the roll that a user has edited, and that must not pass for the shipped ones."""
    pass_at: Outcome | None
    passing: float | None
    mean: float | None
    spread: float | None
    chances: Sequence[Chance]
    asked: tuple[Outcome, float, Fraction | None] | None = None
    """A value that the user named, and the chance of at least that."""
    shipped: Summary | None = None
    """The same roll's odds in the game that a designer started from, if they differ."""

    # Only exact odds have these. An end is `None` where there is none, or it is not known.
    lowest: Outcome | None = None
    highest: Outcome | None = None
    unlisted: float = 0.0
    error: float = 0.0
    with_fractions: bool = False
    mean_fraction: Fraction | None = None
    win_eventually: float | None = None
    given: tuple[float, Fraction | None] | None = None
    """The chance of the condition after `given`."""

    # Only a simulation has these.
    n: int | None = None
    stopped: bool = False
    mean_interval: tuple[float, float] | None = None

    @property
    def text(self) -> str:
        return self.row.text

    @property
    def kind(self) -> Literal["number", "truth", "word"]:
        if not self.words:
            return "number"
        return "truth" if isinstance(self.words[0], bool) else "word"

    @property
    def goes_higher(self) -> bool:
        """Whether values above the listed ones may come up."""
        return bool(self.unlisted) and self.highest is None

    @property
    def goes_lower(self) -> bool:
        return bool(self.unlisted) and self.lowest is None

    @cached_property
    def _places_of_words(self) -> dict[Outcome, int]:
        return {word: place for place, word in enumerate(self.words or ())}

    def place_of(self, value: Outcome) -> Number | None:
        """Return where a value lies on this roll's scale, or `None` if it belongs to another kind of roll."""
        if is_number(value):
            return None if self.words else value
        return self._places_of_words.get(value)

    def between(self, low: Number, high: Number) -> Sequence[Chance]:
        chances = self.chances
        return chances[bisect_left(chances, low, key=_PLACE) : bisect_right(chances, high, key=_PLACE)]

    def at_least(self, place: Number) -> float:
        """Return the chance of this or better. Past the end of an endless list it is tiny, and not 0."""
        if (found := bisect_left(self.chances, place, key=_PLACE)) < len(self.chances):
            return self.chances[found].at_least
        return self.unlisted if self.goes_higher else 0.0

    def within(self, low: Number, high: Number) -> float:
        """Return the chance of a value from `low` to `high`, which is tiny past an endless list's end too."""
        if found := self.between(low, high):
            return found[0].p if len(found) == 1 else min(sum(each.p for each in found), NEARLY_ALL)
        is_below = self.goes_lower and high < self.chances[0].place
        return self.unlisted if is_below or (self.goes_higher and low > self.chances[-1].place) else 0.0

    def likely(self, tail: float) -> Sequence[Chance]:
        """Return the outcomes without those at either end whose chances add up to less than `tail`."""
        middle = [each for each in self.chances if min(each.at_least, 1 - each.at_least + each.p) >= tail]
        return middle or self.chances


class Section(Frozen):
    """The answers to what lies between two semicolons."""

    part: Part
    summaries: Sequence[Summary]
    label: str | None = None

    def by_point(self) -> dict[tuple[int | str, ...], Summary]:
        """Return one answer for each value of the ranges, where `5x` gives several."""
        return {summary.row.at: summary for summary in self.summaries}

    def range_names(self) -> list[str]:
        """Return the names of its ranges, with no two alike."""
        names = [each.name for each in self.part.ranges]
        if len(set(names)) == len(names):
            return names
        places = ["first", "second"] if len(names) == 2 else [f"range {n + 1}" for n in range(len(names))]
        return [f"{place} {name}" for place, name in zip(places, names, strict=True)]

    def reaching(self) -> Summary | None:
        """Return the least helpful roll of a sweep that still has the chance that `for` asks."""
        wanted = float(self.part.wanted or 0) - 1e-15  # a float may fall a hair short of a chance that is met
        rolls = reversed(self.summaries) if self.part.ranges[0].sense < 0 else self.summaries
        return next((each for each in rolls if (each.passing or 0) >= wanted), None)


class Report(Frozen):
    """The answers to a whole text."""

    sections: Sequence[Section]
    hints: Sequence[Hint]

    @property
    def comment(self) -> str | None:
        return self.sections[0].part.rows[0].comment if self.sections else None

    @property
    def summaries(self) -> list[Summary]:
        return [summary for section in self.sections for summary in section.summaries]
