"""A long task whose progress is never lost is moved on by many rounds at once."""

import math
from collections import defaultdict
from itertools import accumulate, count
from operator import mul

from boxcars.exact.algebra.polynomials import Polynomial, times_by_packing
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.general.rounds import Settled, usual_rounds
from boxcars.exact.work import Work
from boxcars.model.numbers import Span, ends, estimate

_MANY_ROUNDS = 30
_MANY_STEPS = 100_000
_FINEST_PARTS = 12
_UNLIKELY = 100


def fits(gain: Weights, goal: int, within: int | None, work: Work) -> bool:
    """Whether strides can be used, and the task is long enough for them to pay."""
    if work.exact or gain.ends().low < 0 or _parts(gain) > _FINEST_PARTS:
        return False
    usual = usual_rounds(gain, goal, within)
    return usual > _MANY_ROUNDS and usual * len(gain) * min(goal, 6 * math.sqrt(usual)) > _MANY_STEPS


def _parts(gain: Weights) -> int:
    return math.lcm(*(value.denominator for value in gain.known))


def in_strides(gain: Weights, goal: int, within: int | None, work: Work) -> Settled:
    """Solve the task by baby steps and giant steps, with all weights rounded down.

    For some 900 rounds, the progress takes 30 strides of 30 rounds. Between two strides, the chance to
    finish in each round is a dot product.
    """
    stride, parts = math.isqrt(int(usual_rounds(gain, goal, within))), _parts(gain)
    gain, goal = gain.mapped(lambda value: estimate("*", [value, parts])), goal * parts
    unit = work.rounding_unit()
    places = unit.bit_length() - 1

    def product(a: Polynomial, b: Polynomial, below: int) -> Polynomial:
        whole = times_by_packing(a, b, work) if a and b else {}
        return {at: part for at, weight in whole.items() if at < below and (part := weight >> places)}

    step = {int(value): weight * unit // gain.total for value, weight in gain.known.items() if value < goal}
    enough = mapped(gain.weights(), lambda value: int(min(ends(value)[0], goal)))
    shorts = range(max(enough), 0, -1)
    # finishes[b][s]: the chance to finish in just b + 1 more rounds, with s still to go.
    finishes = [dict(zip(shorts, accumulate(enough[s] * unit // gain.total for s in shorts), strict=True))]
    likely = [value for value, weight in step.items() if weight * len(step) * _UNLIKELY > unit] or [0]
    leap, longest = step, min(goal, stride * (max(likely) - min(likely)))
    work.hold(3 * longest, 4 * places)
    work.expect(16 * stride, 2 * longest * places, 2 * longest * places)
    for _ in work.each(range(stride - 1), later=4):  # each stride that follows costs several of these
        finishes.append(product(finishes[-1], step, goal + 1))
        leap = product(leap, step, goal)
    going, played = {0: unit}, 0
    settled: Settled = []
    for _ in work.each(count(), count=stride):
        if played == within or work.is_negligible(sum(going.values()), unit):
            break
        rounds = stride if within is None or within - played >= stride else 1
        to_go = defaultdict(int, {goal - progress: weight for progress, weight in going.items()})
        nearest = min(to_go)
        for later, finish in enumerate(finishes[:rounds], played + 1):
            if finish and nearest <= max(finish):
                weight = sum(map(mul, finish.values(), map(to_go.__getitem__, finish)))
                settled.append((later, weight, unit**2))
        going, played = product(going, leap if rounds > 1 else step, goal), played + rounds
    beyond = played + 1 if played == within else Span(played + 1, math.inf)
    return [*settled, (beyond, sum(going.values()), unit)]
