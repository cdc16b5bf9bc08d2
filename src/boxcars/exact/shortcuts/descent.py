"""The points scored along a chain that only stays where it is or moves down, with weights rounded down.

Each state's odds are a series made from those of the states below it, so a sweep works each out once.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from operator import mul
from typing import NamedTuple

from boxcars.exact.algebra.polynomials import packed, unpacked
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.shortcuts.markov import Moves
from boxcars.exact.work import Work
from boxcars.model.numbers import Span, between

_SPARE_DIGITS = 3  # what each state cuts off is lost to all those above it
_MANY_STATES = 12


class _Solved(NamedTuple):
    packed: int
    length: int
    fewest: int
    most: float
    """The fewest and the most points that can be scored from the state."""


class Descent:
    """State 0 is the end."""

    def __init__(self, work: Work) -> None:
        self.work, self.unit = work, work.rounding_unit()
        self.places = self.unit.bit_length() - 1
        self.width = self.places // 4 + 1
        self.solved = [_Solved(self.unit, 1, 0, 0)]

    def odds(self, rows: Sequence[Moves]) -> Weights:
        """Return the odds from the last state. `rows` are the moves of every state from 1 up."""
        if len(rows) >= max(len(self.solved), _MANY_STATES):
            self._refuse_hopeless(rows)
        for row in rows[len(self.solved) - 1 :]:
            self.solved.append(self._solve(row))
        found = self.solved[len(rows)]
        weights = unpacked(found.packed, found.length, self.width)
        table = Weights({value: weight for value, weight in enumerate(weights) if weight}, self.unit)
        table.unknown[Span(found.fewest, math.inf)] = self.unit - sum(weights)
        return table.within(between(found.fewest, found.most))

    def _refuse_hopeless(self, rows: Sequence[Moves]) -> None:
        """Refuse by the states' means, which may grow fast. Each series runs well past its own."""
        means, values, steps = [0.0], 0.0, 0.0
        for here, row in enumerate(rows, 1):
            leaving = sum(weight for (state, _), weight in row.items() if state < here)
            scored = sum(weight * points for (_, points), weight in row.items())
            self.work.hold(scored // leaving)
            onward = sum(weight / leaving * means[to] for (to, _), weight in row.items() if to < here)
            means.append(scored / leaving + onward)
            if here >= len(self.solved):
                length = means[-1] + 2.5 * self.work.digits * scored / leaving
                values, steps = values + length, steps + length * len(row)
        self.work.hold(values / 4)
        self.work.expect(steps)

    def _solve(self, row: Moves) -> _Solved:
        """Return the series of the next state: the moves that leave it, over 1 less the moves that stay."""
        here, places, work = len(self.solved), self.places, self.work
        total = sum(row.values()) - row.get((here, 0), 0)
        chances: dict[int, list[int]] = defaultdict(list)
        for state, points in (moves := sorted(row)):
            if (points or state != here) and (chance := (row[state, points] << places) // total):
                chances[state] += [*[0] * (points - len(chances[state])), chance]
        staying, arriving, length = chances.pop(here, [0])[:0:-1], 0, 1
        for state, onward in work.each(chances.items(), later=0):
            arriving += packed(onward, self.width) * self.solved[state].packed
            length = max(length, len(onward) + self.solved[state].length)
        arrivals = unpacked(arriving, length, self.width)
        left = sum(arrivals) // (self.unit - sum(staying))
        weights, enough = [0] * len(staying), self.unit // 10 ** (work.digits + _SPARE_DIGITS)
        for value, arrived in enumerate(chain(arrivals, repeat(0))):
            weights.append(weight := sum(map(mul, staying, weights[value:]), arrived) >> places)
            if (left := left - weight) <= enough or (value > length and not any(weights[value:])):
                break
            if not value % 4096:
                work.check()
        least, greatest = dict(reversed(moves)), dict(moves)  # the points on a move to each state
        fewest = min(points + self.solved[state].fewest for state, points in least.items() if state < here)
        most = max(points + self.solved[state].most for state, points in greatest.items() if state < here)
        most = math.inf if greatest.get(here) else most
        work.hold(len(weights) / 6, keep=True)
        return _Solved(packed(weights[len(staying) :], self.width), len(weights) - len(staying), fewest, most)
