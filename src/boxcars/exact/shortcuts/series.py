"""Exploding dice with additive scores are expanded by value, and not by depth.

If a die goes again with scores E and stops with scores T, its generating function is T / (1 - E). For
`1d2!` that is (x / 2) / (1 - x ** 2 / 2). Each coefficient is the true chance of its value, however many
explosions lie behind it.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

from boxcars.exact.algebra.polynomials import ONE, Polynomial, power_of_ratio, times
from boxcars.exact.algebra.tails import Cycle, Tail
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.general.die_by_die import DieByDie, DieStep, Faces, is_endless
from boxcars.exact.general.summaries import Summariser, View
from boxcars.exact.work import Work
from boxcars.model.kinds import worth_bounds
from boxcars.model.numbers import Number, Span
from boxcars.model.scores import Total
from boxcars.model.steps import ThrowAgain

Tallies: TypeAlias = tuple[int, ...]
"""One number for each score. The first leads: the series is cut off by it."""


class OneThrow(NamedTuple):
    """The points of one throw, apart for the faces that stop and those that go again, on one scale."""

    stop: Mapping[Tallies, int]
    again: Mapping[Tallies, int]


class SeriesDieByDie(DieByDie):
    """Follows single dice, with a series in the place of each run of explosions."""

    def _compounded(self, step: ThrowAgain) -> Weights:
        later = self.later_throw(step, (), Summariser([View((), Total())], worth_bounds(self.die, ())))
        return one_score(later, later, 1, self.work) if direction(later) else super()._compounded(step)

    def denominator(self, steps: Sequence[DieStep]) -> Polynomial:
        """Return the bottom of one die's generating function if it compounds upward, or else 1."""
        if not (step := next((step for step in reversed(steps) if is_endless(step)), None)):
            return ONE
        again = mapped(self.added(cast(ThrowAgain, step))[1], lambda die: cast(int, die[0]))
        if min(again, default=0) <= 0:
            return ONE
        return {0: sum(self.fresh.values())} | {worth: -weight for worth, weight in again.items()}

    def one_throw(
        self, stop: Faces, again: Faces, rest: Sequence[DieStep], summariser: Summariser
    ) -> OneThrow:
        """Return the points of the two kinds of face after finitely many more steps, on one scale."""
        stopping, going = (
            mapped(self.family(faces, rest, summariser), lambda last: cast(Tallies, last.points))
            for faces in (stop, again)
        )
        stop_scale = sum(stop.values()) * (sum(going.values()) or 1)
        again_scale = sum(again.values()) * (sum(stopping.values()) or 1)
        shared = math.gcd(stop_scale * math.gcd(*stopping.values()), again_scale * math.gcd(*going.values()))
        return OneThrow(
            {points: weight * stop_scale // shared for points, weight in stopping.items()},
            {points: weight * again_scale // shared for points, weight in going.items()},
        )

    def later_throw(self, step: ThrowAgain, rest: Sequence[DieStep], summariser: Summariser) -> OneThrow:
        """Return the same for a die that an explosion adds."""
        return self.one_throw(*self.added(step), rest, summariser)


def direction(later: OneThrow) -> int | None:
    """Return 1 if going again can only raise the leading score, and -1 if it can only lower it."""
    moves = [points[0] for points in later.again if any(points)]
    return 1 if all(move > 0 for move in moves) else -1 if all(move < 0 for move in moves) else None


def one_score(first: OneThrow, later: OneThrow, n: int, work: Work) -> Weights:
    """Return the odds of the points of n dice, with their true mean."""
    sign = direction(later) or 1
    top, bottom = ratio(first, later, (sign,))
    below = cutoff(top, bottom, n, work)
    known, total = power_of_ratio(top, bottom, n, below, work)
    table = Weights(cast(dict[Number, int], known), total)
    if beyond := total - sum(known.values()):
        table.unknown[Span(below, math.inf)] = beyond
        if work.exact:
            cycle = Cycle.of({score: -weight for score, weight in bottom.items() if score}, bottom[0])
            table.tail = Tail(n * (max(top) - max(bottom)), Counter({cycle: n}))
        table.true_mean = n * (_slope(top) - _slope(bottom))
    return table if sign > 0 else table.negated()


def of_ratio(top: Polynomial, bottom: Polynomial, n: int, work: Work) -> Weights:
    """Return the sum of n rolls whose scores are never negative, expanded until the rest is negligible."""
    mean = n * (_slope(top) - _slope(bottom))
    below = math.ceil(mean + (mean / n + 1) * work.digits)
    while True:
        known, total = power_of_ratio(top, bottom, n, below, work)
        if work.is_negligible(beyond := total - sum(known.values()), total):
            unknown = {Span(below, math.inf): beyond} if beyond else {}
            return Weights(cast(dict[Number, int], known), total, unknown, mean)
        below += below - math.floor(mean)


def ratio(first: OneThrow, later: OneThrow, places: Tallies) -> tuple[Polynomial, Polynomial]:
    """Return one die's generating function as one fraction.

    It is first.stop + first.again * later.stop / (1 - later.again). The scores are packed into one power,
    each times its entry in `places`.
    """

    def packed(weights: Mapping[Tallies, int], sign: int, onto: Polynomial) -> Polynomial:
        for points, weight in weights.items():
            power = sum(map(int.__mul__, points, places))
            onto[power] = onto.get(power, 0) + sign * weight
        return onto

    bottom = packed(later.again, -1, {0: sum(later.stop.values()) + sum(later.again.values())})
    top = times(packed(first.stop, 1, {}), bottom)
    for power, weight in times(packed(first.again, 1, {}), packed(later.stop, 1, {})).items():
        top[power] = top.get(power, 0) + weight
    shared = math.gcd(*top.values())
    return {power: weight // shared for power, weight in top.items() if weight}, bottom


def cutoff(top: Polynomial, bottom: Polynomial, n: int, work: Work) -> int:
    """Return a value that the sum hardly ever reaches, by Chernoff's bound: P(X >= k) <= F(z) / z ** k.

    Only the speed rests on this. The weight beyond it is found by subtraction, and is exact.
    """
    low, reach = min(top), max(bottom)
    if not reach:
        return n * max(top) + 1
    whole = sum(bottom.values()) / bottom[0]
    weight_of_top = sum(top.values())
    tops = [(power - low, weight / weight_of_top) for power, weight in top.items()]
    bottoms = [(power, weight / bottom[0]) for power, weight in bottom.items()]
    # The bottom is still positive here, even if every die that goes again scores the most that it can.
    edge = min(-math.log1p(-whole) / reach if whole < 1 else 700.0, 600 / max(max(top) - low, reach))
    best = math.inf
    for share in work.each((0.95, 0.85, 0.7, 0.5, 0.3, 0.1, 0.03)):
        log_z = edge * share
        over = sum(weight * math.exp(power * log_z) for power, weight in tops)
        under = sum(weight * math.exp(power * log_z) for power, weight in bottoms) / whole
        if over > 0 and under > 0:
            best = min(best, (n * math.log(over / under) + work.digits * math.log(10)) / log_z)
    return n * low + math.ceil(min(best, 1e30))


def _slope(polynomial: Polynomial) -> Fraction:
    return Fraction(sum(map(int.__mul__, polynomial, polynomial.values())), sum(polynomial.values()))
