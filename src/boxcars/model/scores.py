"""The ways to read a pool as a number: `Points` for each die, or a `Pattern` among them.

A new one is a class here and a line in `notation/dialects.py`. Mark it `@final`, and mypy names any method
that it lacks.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import Any, ClassVar, TypeAlias, final

from boxcars.errors import Unplayable
from boxcars.model.dice import Marks, Shows, Symbols
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import (
    ANY_NUMBER_OF,
    ANYTHING,
    Number,
    Span,
    Value,
    calculate,
    estimate,
    hull,
    spell_number,
)
from boxcars.model.rolled import RolledNumber
from boxcars.model.selectors import Condition


class _Score(Frozen):
    @abstractmethod
    def bounds(self, size: Value, worth: Value) -> Value:
        """Return bounds on the score of a pool with this many dice, each with this worth."""

    @abstractmethod
    def spelling(self) -> str:
        """Return what follows the dice in our notation."""

    @abstractmethod
    def phrase(self) -> str:
        """Return the score in plain words, for a reading."""


class Pattern(_Score):
    """A score of the dice together: a small machine that visits each worth that shows, from either end.

    For 2, 5, 5 it visits (2, one die) and then (5, two dice).
    """

    start: ClassVar[Any] = 0
    rises: ClassVar[bool] = False
    """Whether one more die is sure never to lower it, which lets the odds of endless rolls stop sooner."""
    counts_dice: ClassVar[bool] = False
    """Whether it is the number of the dice that make it, so that each has earned a mark."""

    @abstractmethod
    def visit(self, state: Any, worth: Any, dice: int) -> Any: ...

    def passed(self, state: Any, worth: Any) -> Any:
        """Return the state after a worth that no die shows. The less it remembers, the quicker the odds."""
        return state

    def result(self, state: Any) -> Any:
        return state

    @abstractmethod
    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        """Return how many dice of each worth make the score, for the trace."""

    def of(self, dice: Shows) -> Any:
        state = self.start
        for worth, number in sorted(Counter([worth for worth, _ in dice]).items()):
            state = self.visit(state, worth, number)
        return self.result(state)


class Points(_Score):
    """Each die scores by itself, and the points are added up."""

    @abstractmethod
    def points(self, worth: Value, marks: Marks) -> Value: ...

    def of(self, dice: Shows) -> Any:
        return estimate("+", [0, *[self.points(*die) for die in dice]])


@final
class Total(Points):
    def points(self, worth: Value, marks: Marks) -> Value:
        return worth

    def bounds(self, size: Value, worth: Value) -> Value:
        return estimate("*", [size, worth])

    def spelling(self) -> str:
        return ""

    def phrase(self) -> str:
        return "add them up"


@final
class Count(Points):
    """A point for each success, and one off for each failure. Added dice may succeed on their own terms."""

    successes: tuple[Condition, ...]
    failures: tuple[Condition, ...] = ()
    added: Condition | None = None

    def points(self, worth: Value, marks: Marks) -> Value:
        points: Value = 0
        for success in (self.added,) if self.added and marks.added else self.successes:
            points += success.truth(worth, marks)
        for failure in self.failures:
            points += estimate("negative", [failure.truth(worth, marks)])
        return points

    def bounds(self, size: Value, worth: Value) -> Value:
        return estimate("*", [size, Span(-len(self.failures), len(self.successes))])

    def spelling(self) -> str:
        parts = {"count": self.successes, "added": filter(None, [self.added]), "fail": self.failures}
        return "".join(f" {word}{each.spelling('=')}" for word, wanted in parts.items() for each in wanted)

    def phrase(self) -> str:
        said = [f"count those showing {success.faces_in_words()}" for success in self.successes]
        if self.added:
            said.append(f"but added dice count on {self.added.faces_in_words()}")
        said += [f"take one off for each showing {failure.faces_in_words()}" for failure in self.failures]
        return ", ".join(said)


class Parity(Frozen):
    is_odd: bool

    def truth(self, worth: Value, marks: Marks) -> Value:
        return Span(0, 1) if isinstance(worth, Span) else int(worth % 2 == self.is_odd)

    def faces_in_words(self) -> str:
        return "odd" if self.is_odd else "even"


class NotAdded(Frozen):
    def truth(self, worth: Value, marks: Marks) -> Value:
        return int(not marks.added)


Test: TypeAlias = Condition | Parity | NotAdded


class Case(Frozen):
    """A die that passes all the tests counts as so many times its worth, plus a number."""

    tests: tuple[Test, ...]
    times: int
    plus: int

    def phrase(self) -> str:
        tests = [test.faces_in_words() for test in self.tests if not isinstance(test, NotAdded)]
        which = "each first die" if NotAdded() in self.tests else "each"
        if tests:
            which += f" that is {' and '.join(tests)}"
        return f"{which} counts as {'minus its face' if self.times else self.plus}"


@final
class Revalued(Points):
    """Each die counts as the last of the cases that fits it, or else as its worth."""

    cases: tuple[Case, ...]
    text: str

    @property
    def is_count(self) -> bool:
        return not self.cases[0].tests and all(not c.times and c.plus in (-1, 0, 1) for c in self.cases)

    def points(self, worth: Value, marks: Marks) -> Value:
        for case in reversed(self.cases):
            truths = [test.truth(worth, marks) for test in case.tests]
            if 0 not in truths:
                is_sure = all(truth == 1 for truth in truths)
                return estimate("*", [worth, case.times]) + case.plus if is_sure else self.bounds(1, worth)
        return worth

    def bounds(self, size: Value, worth: Value) -> Value:
        each = [
            ANYTHING
            if isinstance(case.plus, RolledNumber)
            else estimate("*", [worth, case.times]) + case.plus
            for case in self.cases
        ]
        return estimate("*", [size, hull([*each, worth] if self.cases[0].tests else each)])

    def spelling(self) -> str:
        return f" {self.text}"

    def phrase(self) -> str:
        return ", then ".join(case.phrase() for case in self.cases)


@final
class Symbol(Points):
    """How many of one symbol show. A face has from `least` to `most` of it."""

    name: str
    least: int
    most: int

    def points(self, worth: Value, marks: Marks) -> Value:
        return marks.amount(self.name)

    def bounds(self, size: Value, worth: Value) -> Value:
        return estimate("*", [size, hull([self.least, self.most])])

    def spelling(self) -> str:
        return f".{self.name}"

    def phrase(self) -> str:
        return f"count each {self.name}"


@final
class Which(Points):
    """Which of these faces a lone die or card shows, by its symbols."""

    faces: tuple[Symbols, ...]

    def place(self, marks: Marks) -> int:
        return self.faces.index(marks.symbols) if marks.symbols in self.faces else 0

    def points(self, worth: Value, marks: Marks) -> Value:
        return self.place(marks)

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([0, len(self.faces) - 1])

    def spelling(self) -> str:
        return ""

    def phrase(self) -> str:
        return "read its face"


@final
class Size(Points):
    def points(self, worth: Value, marks: Marks) -> Value:
        return 1

    def bounds(self, size: Value, worth: Value) -> Value:
        return size

    def spelling(self) -> str:
        return " size"

    def phrase(self) -> str:
        return "count them"


@final
class Matches(Pattern):
    rises = counts_dice = True

    def visit(self, state: int, worth: Number, dice: int) -> int:
        return max(state, dice)

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([estimate("min", [size, 1]), size])

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        return _widest(sets)

    def spelling(self) -> str:
        return " matches"

    def phrase(self) -> str:
        return "count the largest set of equal faces"


def _widest(sets: Mapping[Any, int]) -> Mapping[Any, int]:
    """Return the widest set of two or more, or the highest such set."""
    dice, worth = max(((dice, worth) for worth, dice in sets.items()), default=(0, 0))
    return {worth: dice} if dice > 1 else {}


@final
class Height(Pattern):
    start = (1, 0)

    def visit(self, state: tuple[int, Number], worth: Number, dice: int) -> tuple[int, Number]:
        return max(state, (dice, worth)) if dice > 1 else state

    def result(self, state: tuple[int, Number]) -> Number:
        return state[1]

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([0, worth])

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        return _widest(sets)

    def spelling(self) -> str:
        return " height"

    def phrase(self) -> str:
        return "read the face of the largest set of two or more, or of the highest such set"


@final
class Sets(Pattern):
    width: int = 2
    rises = True

    def visit(self, state: int, worth: Number, dice: int) -> int:
        return state + 1 if dice >= self.width else state

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        return {worth: dice for worth, dice in sets.items() if dice >= self.width}

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([0, size])

    def spelling(self) -> str:
        return f" sets {self.width}"

    def phrase(self) -> str:
        return f"count the sets of {self.width} or more equal faces"


@final
class Distinct(Pattern):
    rises = counts_dice = True

    def visit(self, state: int, worth: Number, dice: int) -> int:
        return state + 1

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        return dict.fromkeys(sets, 1)

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([0, size])

    def spelling(self) -> str:
        return " distinct"

    def phrase(self) -> str:
        return "count the different faces"


@final
class Run(Pattern):
    start = (0, 0, 0)
    rises = counts_dice = True

    def visit(self, state: tuple[int, int, Number], worth: Number, dice: int) -> tuple[int, int, Number]:
        longest, length, last = state
        length = length + 1 if abs(worth - last) == 1 else 1
        return max(longest, length), length, worth

    def passed(self, state: tuple[int, int, Number], worth: Number) -> tuple[int, int, Number]:
        longest, _, last = state
        return state if -1 < worth - last < 1 else (longest, 0, 0)

    def result(self, state: tuple[int, int, Number]) -> int:
        return state[0]

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        """Return the highest of the longest runs, if it has two faces or more."""
        state: Any = self.start
        longest, top = 1, 0
        for worth in sorted(sets):
            state = self.visit(state, worth, 1)
            longest, top = (state[1], worth) if state[1] >= longest else (longest, top)
        return {top - below: 1 for below in range(longest)} if longest > 1 else {}

    def bounds(self, size: Value, worth: Value) -> Value:
        return hull([0, size])

    def spelling(self) -> str:
        return " run"

    def phrase(self) -> str:
        return "count the longest run of faces in a row"


@final
class Highs(Pattern):
    """The highest dice as one number, with two digits for each, so that pools rank die by die from the top.

    Of three dice, 6, 5, 2 is 60502. It beats 6, 4, 4, and it beats 6, 5 alone, which is 60500.
    """

    places: int = 10
    start = ()

    def visit(self, state: tuple[int, ...], worth: Number, dice: int) -> tuple[Number, ...]:
        if worth.denominator > 1 or not 0 <= worth <= 100:
            raise Unplayable(
                f"highs ranks whole faces from 0 to 100, and this roll can show {spell_number(worth)}. "
                "Hold the dice to that, as with min0 and max100."
            )
        return tuple(sorted((*state, *[worth] * min(dice, self.places)), reverse=True)[: self.places])

    def result(self, state: tuple[int, ...]) -> Number:
        scales = (calculate("^", [100, self.places - place]) for place in count(1))
        return sum(worth * scale for worth, scale in zip(state, scales, strict=False))

    def made_of(self, sets: Mapping[Any, int]) -> Mapping[Any, int]:
        return sets

    def bounds(self, size: Value, worth: Value) -> Value:
        return ANY_NUMBER_OF

    def spelling(self) -> str:
        return " highs" if self == Highs() else f" highs {self.places}"

    def phrase(self) -> str:
        return f"read the highest {self.places} as one number, with two digits for each"


Score: TypeAlias = Points | Pattern
TOTAL = Total()
