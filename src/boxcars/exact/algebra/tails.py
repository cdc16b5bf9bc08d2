"""How the tail of an endless roll dies away: by a linear recurrence, which lets all of it be summed.

An exploding d6 reaches v + 6 one sixth as often as it reaches v. That is one cycle, with a step of 6.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from operator import mul
from typing import NamedTuple

from boxcars.exact.work import Work
from boxcars.model.numbers import Number


class Cycle(NamedTuple):
    """The chances to score one step, two steps and so on, and be back where the roll began."""

    step: Number
    chances: tuple[Fraction, ...]

    @staticmethod
    def of(weights: Mapping[int, int], total: int) -> Cycle:
        step = math.gcd(*weights)
        scores = range(step, max(weights) + 1, step)
        return Cycle(step, tuple(Fraction(weights.get(score, 0), total) for score in scores))


WHOLE_STEPS = Cycle(1, (Fraction(1),))
"""A product with this has steps that are whole numbers, as a rounded roll's must be."""


class Tail(NamedTuple):
    """Above `start`, the chance to reach a value follows a recurrence, with a factor for each cycle.

    A finite roll has no cycles, and starts at its highest value.
    """

    start: Number
    cycles: Counter[Cycle]

    @property
    def length(self) -> Number:
        """This is how far back the recurrence looks."""
        return sum(cycle.step * len(cycle.chances) * copies for cycle, copies in self.cycles.items())

    def scaled(self, by: Number) -> Tail:
        cycles = {Cycle(cycle.step * by, cycle.chances): n for cycle, n in self.cycles.items() if by}
        return Tail(self.start * by, Counter(cycles))

    def of_sum(self, other: Tail) -> Tail:
        """Return the tail of the sum of two independent rolls.

        Generating functions multiply, so the sum's recurrence has the factors of both.
        """
        return Tail(self.start + other.start, self.cycles + other.cycles)

    def of_either(self, other: Tail) -> Tail:
        """Return the tail of any mixture of two rolls. A factor that they share is needed only once."""
        return Tail(max(self.start, other.start), self.cycles | other.cycles)

    def of_both(self, other: Tail, work: Work) -> Tail:
        """Return the tail of the lower of two independent rolls, which reaches a value only if both do."""
        cycles = Counter[Cycle]()
        for (a, a_copies), (b, b_copies) in work.each(product(self.cycles.items(), other.cycles.items())):
            cycles[_product(a, b, work)] += a_copies + b_copies - 1
        return Tail(max(self.start, other.start), cycles)


def _product(a: Cycle, b: Cycle, work: Work) -> Cycle:
    """Return the recurrence of the term-by-term product of two sequences.

    Its roots are the products of theirs, so its power sums are too. Newton's identities lead from a
    recurrence to its power sums, and back.
    """
    a_stride, b_stride = (Fraction(b.step) / a.step).as_integer_ratio()
    size, chances = len(a.chances) * len(b.chances), list[Fraction]()
    sums = list(map(mul, _power_sums(a, a_stride, size, work), _power_sums(b, b_stride, size, work)))
    for power, total in enumerate(work.each(sums, later=3), 1):
        chances.append((total - sum(map(mul, chances, reversed(sums[: power - 1])))) / power)
    return Cycle(a.step * a_stride, tuple(chances))


def _power_sums(cycle: Cycle, stride: int, count: int, work: Work) -> list[Fraction]:
    sums: list[Fraction] = []
    for power in work.each(range(1, stride * count + 1), later=3):
        own = power * cycle.chances[power - 1] if power <= len(cycle.chances) else Fraction()
        sums.append(own + sum(map(mul, cycle.chances, reversed(sums))))
    return sums[stride - 1 :: stride]
