"""The ways to pick some dice of a pool, for a step to drop or to throw again.

Each selector `picks` places in a list of dice, and gives its `spelling` in the notation and its `phrase` in
words.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from boxcars.model.dice import UNMARKED, Die, Marks, Shown
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import COMPARISONS, Bound, Number, Span, Value, estimate

_SHOWING = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}


class Condition(Frozen):
    """Picks a die that passes any one of the tests, such as `(">=", 5)`, by its worth or by some symbols.

    With no tests, it picks a die that shows its own top face.
    """

    tests: tuple[tuple[str, int], ...]
    symbols: tuple[str, ...] = ()

    def met_by(self, worth: Number, marks: Marks = UNMARKED) -> bool:
        if self.symbols:
            worth = sum(map(marks.amount, self.symbols))
        for sign, number in self.tests:  # not `any`: a generator would double the time of a roll
            if COMPARISONS[sign](worth, number):
                return True
        return not self.tests and worth == marks.die.highest

    def for_die(self, die: Die) -> Condition:
        return self if self.tests else Condition((("=", die.highest),))

    def truth(self, worth: Value, marks: Marks) -> Value:
        """Return `met_by` as 1 or 0, or as a span of both if only bounds on the worth are known."""
        if self.symbols or not isinstance(worth, Span):
            return int(self.met_by(0 if isinstance(worth, Span) else worth, marks))
        tests = self.for_die(marks.die).tests
        return estimate("or", [0, *(estimate(sign, [worth, number]) for sign, number in tests)])

    def on_faces(self, die: Die) -> list[bool]:
        """Say whether it picks each face. Of a long run, it tries just enough to tell any from all."""
        if isinstance(die.faces, range):
            return self.on_worths(die.lowest, die.highest)
        return [self.met_by(face.worth, Marks(symbols=face.symbols)) for face in die.faces]

    def on_worths(self, low: Bound, high: Bound) -> list[bool]:
        near = {number + step for _, number in self.tests for step in (-1, 0, 1)}
        return [self.met_by(int(min(max(number, low), high))) for number in near]

    def picks(self, dice: Sequence[Shown]) -> list[int]:
        met_by, truth = self.met_by, self.truth
        return [
            place
            for place, (worth, marks) in enumerate(dice)
            if (met_by(worth, marks) if type(worth) is int else truth(worth, marks) == 1)
        ]

    def spelling(self, equals: str = "") -> str:
        """Spell the condition. `equals` stands before a lone face: `count=6` has one, and `ro1` has none."""
        if self.symbols:
            [(sign, number)], listed = self.tests, ", ".join(self.symbols)
            listed = f"{{{listed}}}" if len(self.symbols) > 1 else listed
            return {"<": f" not {listed}", "=": f" {listed}={number}"}.get(sign, f" {listed}")
        if len(self.tests) == 1:
            [(sign, number)] = self.tests
            return f"{equals if sign == '=' and not f'{number}'.startswith('-') else sign}{number}"
        if self.tests and all(sign == "=" for sign, _ in self.tests):
            return "{" + ",".join(f"{number}" for _, number in self.tests) + "}"
        return " or ".join(f"{sign}{number}" for sign, number in self.tests)

    def faces_in_words(self) -> str:
        if symbols := " or ".join(self.symbols):
            [(sign, number)] = self.tests
            return {"<": f"face with no {symbols}", "=": f"{symbols} {number}"}.get(sign, symbols)
        return " or ".join(_SHOWING[sign].format(number) for sign, number in self.tests) or "top face"

    def phrase(self) -> str:
        return f"any {self.faces_in_words()}"


TOP_FACE = Condition(())


class Matching(Frozen):
    """Picks each die that equals another just thrown or, with `held`, another still on the table."""

    held: bool

    def picks(self, dice: Sequence[Shown]) -> list[int]:
        alike = Counter([worth for worth, _ in dice])
        return [place for place, (worth, _) in enumerate(dice) if alike[worth] > 1]

    def spelling(self) -> str:
        return " matching held" if self.held else " matching"

    def phrase(self) -> str:
        return "any matching die (held ones too)" if self.held else "any matching die"


class Ranked(Frozen):
    """Picks so many of the highest or the lowest dice."""

    number: int
    highest: bool

    def picks(self, dice: Sequence[Shown]) -> list[int]:
        return sorted(sorted(range(len(dice)), key=dice.__getitem__, reverse=self.highest)[: self.number])

    @property
    def end(self) -> str:
        return "highest" if self.highest else "lowest"

    def spelling(self) -> str:
        return f" {self.end} {self.number}"

    def phrase(self) -> str:
        return f"the {self.end}" if self.number == 1 else f"each of the {self.end} {self.number}"


class Unmatched(Frozen):
    """Picks each die outside the largest set, or outside the highest of the largest."""

    def picks(self, dice: Sequence[Shown]) -> list[int]:
        alike = Counter([worth for worth, _ in dice])
        best = max(alike, key=lambda worth: (alike[worth], worth), default=None)
        return [place for place, (worth, _) in enumerate(dice) if worth != best]

    def spelling(self) -> str:
        return " unmatched"

    def phrase(self) -> str:
        return "any die outside the largest set"


class AnyOf(Frozen):
    """Picks so many of the highest dice, so many of the lowest, and those that meet a condition.

    Of equal dice, both ends start from the earliest, so one die may be the highest and the lowest.
    """

    highest: int
    lowest: int
    condition: Condition | None = None

    @property
    def parts(self) -> list[Ranked | Condition]:
        ends = [Ranked(self.highest, True), Ranked(self.lowest, False)]
        return [*(end for end in ends if end.number), *filter(None, [self.condition])]

    def picks(self, dice: Sequence[Shown]) -> list[int]:
        worths: list[Any] = [worth for worth, _ in dice]
        top, bottom = (sorted(range(len(dice)), key=worths.__getitem__, reverse=end) for end in (True, False))
        met = self.condition.picks(dice) if self.condition else ()
        return sorted({*top[: self.highest], *bottom[: self.lowest], *met})

    def spelling(self) -> str:
        return " " + (" or ".join(part.spelling().strip() for part in self.parts) or "none")

    def phrase(self) -> str:
        return " and ".join(part.phrase() for part in self.parts) or "no die"


Selector: TypeAlias = Condition | Matching | Ranked | Unmatched | AnyOf
