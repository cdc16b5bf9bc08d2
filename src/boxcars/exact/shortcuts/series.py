"""Exploding dice with additive scores are expanded by value, and not by depth.

If a die goes again with scores E and stops with scores T, its generating function is T / (1 - E). For
`1d2!` that is (x / 2) / (1 - x ** 2 / 2). Each coefficient is the true chance of its value, however many
explosions lie behind it. A die that explodes twice over, as in `1d6!ro1!`, has such a ratio too.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple, cast

from boxcars.exact.algebra.polynomials import ONE, Polynomial, lowest_terms, mixture, power_of_ratio, times
from boxcars.exact.algebra.tails import Cycle, Tail
from boxcars.exact.algebra.weights import Weights, is_whole, mapped
from boxcars.exact.general.die_by_die import DieByDie, DieStep, Faces, is_endless
from boxcars.exact.work import Work
from boxcars.model.dice import Shown
from boxcars.model.numbers import Number, Span, Value
from boxcars.model.scores import TOTAL, Points
from boxcars.model.steps import ThrowAgain, adds_dice


class Ratio(NamedTuple):
    """The weight of each score is a coefficient of top / bottom."""

    top: Polynomial
    bottom: Polynomial


class _NoSeries(Exception):
    """A die's points are vague, or a run of dice can lower them without end."""


class SeriesDieByDie(DieByDie):
    """Follows single dice, with a series in the place of each run of explosions."""

    def _compounded(self, step: ThrowAgain) -> Weights:
        # It is one more die that compounds, less the penalty of its first throw.
        die = one_score(self, self.fresh, [step], TOTAL, 1) if is_endless(step) else None
        if die is None:
            return super()._compounded(step)
        return die.mapped(lambda worth: worth + -step.penalty) if step.penalty else die

    def denominator(self, steps: Sequence[DieStep]) -> Polynomial:
        """Return the bottom of one die's generating function if it compounds upward, or else 1."""
        if not (step := next((step for step in reversed(steps) if is_endless(step)), None)):
            return ONE
        again = mapped(self.added(cast(ThrowAgain, step))[1], lambda die: cast(int, die[0]))
        if min(again, default=0) <= 0:
            return ONE
        return {0: sum(self.fresh.values())} | {worth: -weight for worth, weight in again.items()}


def one_score(
    dice: DieByDie, faces: Faces, steps: Sequence[DieStep], score: Points, n: int
) -> Weights | None:
    """Return the odds of the points of n dice, with their true mean, if going again moves those one way."""
    if score == TOTAL and isinstance(last := steps[-1], ThrowAgain) and last.effect == "compound":
        steps = [*steps[:-1], last.but(effect="add")]  # for a total, the two are the same
    if rising := generating_function(dice, faces, steps, lambda die: score.points(*die)):
        return _sum_of(rising, n, dice.work)
    falling = generating_function(dice, faces, steps, lambda die: -cast(int, score.points(*die)))
    return falling and _sum_of(falling, n, dice.work).negated()


def _sum_of(die: Ratio, n: int, work: Work) -> Weights:
    top, bottom = die
    mean = n * (_slope(top) - _slope(bottom))
    # With one run of dice inside another, the cutoff lies too far out: a guess that may grow is cheaper.
    is_guess = sum(weight > 0 for weight in bottom.values()) > 1
    below = math.ceil(mean + (abs(mean) / n + 1) * work.digits) if is_guess else cutoff(die, n, work)
    while True:
        known, total = power_of_ratio(top, bottom, n, below, work)
        if work.is_negligible(beyond := total - sum(known.values()), total) or not is_guess:
            break
        below += below - math.floor(mean)
    table = Weights(cast(dict[Number, int], known), total)
    if beyond:
        table.unknown[Span(below, math.inf)], table.true_mean = beyond, mean
    if beyond and work.exact:
        cycle = Cycle.of({score: -weight for score, weight in bottom.items() if score}, bottom[0])
        table.tail = Tail(n * (max(top) - max(bottom)), Counter({cycle: n}))
    return table


def generating_function(
    dice: DieByDie, faces: Faces, steps: Sequence[DieStep], power: Callable[[Shown], Value], least: int = 1
) -> Ratio | None:
    """Return the generating function of one die with all that it adds, in which a face is x ** `power`.

    A die that goes again must raise the power by `least` or more, or else leave it as it is.
    """

    def of(faces: Faces, steps: Sequence[DieStep]) -> Ratio:
        place = next((place for place, step in enumerate(steps) if adds_dice(step)), len(steps))
        faces = dice.changed(faces, steps[:place])
        if place == len(steps) or not faces:
            powers = cast(Polynomial, mapped(faces, power, dice.work)) or ONE
            if not is_whole(powers):
                raise _NoSeries
            return Ratio(powers, {0: sum(powers.values())})
        step, rest = cast(ThrowAgain, steps[place]), steps[place + 1 :]
        parts = (*dice.split(faces, step)[:2], *dice.added(step))
        stop, again, last, link = (of(part, rest) for part in parts)
        stopping, going, ending, linking = (sum(part.values()) for part in parts)
        # Any number of added dice that go again: ending / (ending + linking - linking * link).
        top = mixture((ending, link.bottom))
        run = Ratio(top, mixture((ending + linking, link.bottom), (-linking, link.top)))
        if min(filter(None, run.bottom), default=least) < least:
            raise _NoSeries
        more = _product(_product(again, last, dice.work), run, dice.work)
        first = _product(stop, Ratio(more.bottom, more.bottom), dice.work)
        top = mixture((stopping, first.top), (going, times(more.top, stop.bottom)))
        return Ratio(top, mixture((stopping + going, first.bottom)))

    if any(is_endless(step) and not adds_dice(step) for step in steps):
        return None
    if any(isinstance(worth, Span) for worth, _ in faces):
        return None
    try:
        return Ratio(*map(lowest_terms, of(faces, steps)))
    except _NoSeries:
        return None


def _product(a: Ratio, b: Ratio, work: Work) -> Ratio:
    work.expect(4 * len(a.top) * len(b.top), a.bottom[0].bit_length(), b.bottom[0].bit_length())
    return Ratio(times(a.top, b.top), times(a.bottom, b.bottom))


def cutoff(die: Ratio, n: int, work: Work) -> int:
    """Return a value that the sum hardly ever reaches, by Chernoff's bound: P(X >= k) <= F(z) / z ** k.

    Only the speed rests on this. The weight beyond it is found by subtraction, and is exact.
    """
    top, bottom = die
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
    return Fraction(sum(map(mul, polynomial, polynomial.values())), sum(polynomial.values()))
