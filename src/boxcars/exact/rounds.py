"""Cumulative tasks: the odds of reaching a goal, round by round."""

import heapq
import math
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate, chain, count
from operator import mul
from typing import TypeAlias

from boxcars.errors import NO_PROGRESS, NeverEnds
from boxcars.exact.polynomials import Polynomial, times_by_packing
from boxcars.exact.weights import Weights, is_whole, mapped
from boxcars.exact.work import Work
from boxcars.model.numbers import Number, Span, Value, between, ends, estimate

_BITS_BEFORE_ROUNDING = 1000
_FEW_ROUNDS = 300
_MANY_STEPS = 100_000
_FINEST_PARTS = 12
_Settled: TypeAlias = list[tuple[Value, int, int]]
"""Each value, its weight, and the total that the weight is a part of."""


def rounds_to_reach(gain: Weights, goal: int, within: int | None, work: Work) -> Weights:
    """The number of rounds, counted no further than `within` + 1. `gain` is one round's progress."""
    if within is None:
        _refuse_endless(gain)
    pace = gain.mean() or gain.known_mean()
    usual = min(float(goal / pace) if pace > 0 else math.inf, within or math.inf) if pace or within else 1
    steps = usual * len(gain) * min(goal, 6 * math.sqrt(usual))
    is_long = work.quick and not work.exact and steps > _MANY_STEPS and usual > _FEW_ROUNDS / 10
    parts = math.lcm(*(value.denominator for value in gain.known))
    if is_long and gain.ends().low >= 0 and parts <= _FINEST_PARTS:
        whole = gain.mapped(lambda value: estimate("*", [value, parts]))
        table = _on_one_scale(_in_strides(whole, goal * parts, within, math.isqrt(int(usual)), work), work)
    else:
        work.expect(steps * (within is None))
        table = _on_one_scale(_one_by_one(gain := _shortened(gain, work), goal, within, work), work)
    table = table.within(_possible_rounds(gain, goal, within))
    if work.exact and within is None and table.unknown and not gain.unknown and gain.ends().low >= 0:
        table.whole_mean = _mean_rounds(list(gain.known.items()), gain.total, goal, work)
    elif within is None and gain.ends().high == 1 and not gain.unknown and is_whole(gain.known):
        table.whole_mean = goal / gain.known_mean()  # Wald's identity, as the goal cannot be overshot
    return table


def _possible_rounds(gain: Weights, goal: int, within: int | None) -> Value:
    least, best = ends(gain.ends())
    last = math.inf if within is None else within + 1
    fewest = max(-(-goal // best), 1) if best > 0 else last
    most = -(-goal // least) if least > 0 else last
    return between(min(fewest, last), min(most, last))


def _one_by_one(gain: Weights, goal: int, within: int | None, work: Work) -> _Settled:
    gains, total, least = list(gain.known.items()), gain.total, gain.ends().low
    is_finite = within is not None or (least > 0 and (work.exact or goal / least <= _FEW_ROUNDS))
    going: dict[Number, int] = {0: 1}
    unit, played = 1, 0
    settled: _Settled = []
    while going and played != within and (is_finite or not work.is_negligible(sum(going.values()), unit)):
        work.expect(len(going) * len(gains), unit.bit_length(), total.bit_length())
        work.hold(len(going) * 2 + len(settled), unit.bit_length())
        before, going, done = going, defaultdict(int), 0
        unit, played = unit * total, played + 1
        for progress, weight in before.items():
            short = goal - progress
            enough = sum(share for span, share in gain.unknown.items() if span.low >= short)
            for value, share in gains:
                if value < short:
                    going[progress + value] += weight * share
                else:
                    enough += share
            done += weight * enough
        lost = sum(before.values()) * total - done - sum(going.values())
        settled += [(played, done, unit), (Span(played, math.inf), lost, unit)]
        if not work.exact and unit > (fine := work.fixed_point) << _BITS_BEFORE_ROUNDING:
            # Rounded down, so that what the weights lose ends up with the unknown.
            shorter = ((progress, weight * fine // unit) for progress, weight in going.items())
            going, unit = {progress: weight for progress, weight in shorter if weight}, fine
    settled.append((Span(played + 1, math.inf) if within is None else within + 1, sum(going.values()), unit))
    return settled


def _in_strides(gain: Weights, goal: int, within: int | None, stride: int, work: Work) -> _Settled:
    """Progress that is never lost can be moved on by many rounds at once. All weights are rounded down.

    Between two strides, the chance to finish in each round is a dot product.
    """
    unit = work.fixed_point
    places = unit.bit_length() - 1

    def product(a: Polynomial, b: Polynomial, below: int) -> Polynomial:
        whole = times_by_packing(a, b, work) if a and b else {}
        return {at: part for at, weight in whole.items() if at < below and (part := weight >> places)}

    step = {int(value): weight * unit // gain.total for value, weight in gain.known.items() if value < goal}
    enough = mapped(gain.weights(), lambda value: int(min(ends(value)[0], goal)))
    shorts = range(max(enough), 0, -1)
    # finishes[b][s]: the chance to finish in just b + 1 more rounds, with s still to go.
    finishes = [dict(zip(shorts, accumulate(enough[s] * unit // gain.total for s in shorts), strict=True))]
    leap = step
    for _ in work.paced(range(stride - 1), 4):  # each stride that follows costs several of these
        finishes.append(product(finishes[-1], step, goal + 1))
        leap = product(leap, step, goal)
    work.hold(stride * len(finishes[-1]), places)
    going, played = {0: unit}, 0
    settled: _Settled = []
    for _ in chain(work.paced(range(stride)), count()):
        if played == within or work.is_negligible(sum(going.values()), unit):
            break
        rounds = stride if within is None or within - played >= stride else 1
        to_go = defaultdict(int, {goal - progress: weight for progress, weight in going.items()})
        nearest = min(to_go)
        for later, finish in enumerate(finishes[:rounds], played + 1):
            if finish and nearest <= max(finish):
                settled.append(
                    (later, sum(map(mul, finish.values(), map(to_go.__getitem__, finish))), unit**2)
                )
        going, played = product(going, leap if rounds > 1 else step, goal), played + rounds
        work.hold(len(settled), 2 * places)
    return [
        *settled,
        (played + 1 if played == within else Span(played + 1, math.inf), sum(going.values()), unit),
    ]


def _shortened(gain: Weights, work: Work) -> Weights:
    """In lowest terms and, unless fractions are wanted, with very long weights rounded down."""
    shared, fine = math.gcd(*gain.weights().values()), work.fixed_point
    if work.exact or gain.total // shared <= fine << _BITS_BEFORE_ROUNDING // 4:
        return Weights.of({value: weight // shared for value, weight in gain.items()})
    weights = {value: weight * fine // gain.total for value, weight in gain.items()}
    weights[gain.ends()] = weights.get(gain.ends(), 0) + fine - sum(weights.values())
    return Weights.of(weights)


def _on_one_scale(settled: _Settled, work: Work) -> Weights:
    unit = max(unit for _, _, unit in settled)
    work.expect(len(settled), unit.bit_length(), unit.bit_length() / 2)
    weights: dict[Value, int] = defaultdict(int)
    for value, weight, then in settled:
        if weight:
            weights[value] += weight * unit // then
    weights[Span(1, math.inf)] += unit - sum(weights.values())
    return Weights.of(weights)


def _refuse_endless(gain: Weights) -> None:
    reach = gain.ends()
    if reach.high <= 0:
        raise NeverEnds(NO_PROGRESS)
    if reach.low < 0 and (gain.mean() or gain.known_mean()) <= 1e-12:
        raise NeverEnds(
            "This roll may never end, so it has no mean: on average a round loses as much as it gains. "
            "Add a limit, as in within 5."
        )


def _mean_rounds(gains: list[tuple[Number, int]], total: int, goal: int, work: Work) -> Fraction:
    """The mean is the number of rounds begun at each point of progress, added up."""
    moving = total - dict(gains).get(0, 0)
    arrivals: dict[Number, Fraction] = {0: Fraction(1)}
    waiting: list[Number] = [0]
    mean = Fraction(0)
    while waiting:
        progress = heapq.heappop(waiting)
        visits = arrivals.pop(progress) / moving
        mean += visits * total
        work.expect(30 * len(gains), visits.denominator.bit_length(), visits.denominator.bit_length() / 10)
        for value, weight in gains:
            if progress < (after := progress + value) < goal:
                if after not in arrivals:
                    heapq.heappush(waiting, after)
                arrivals[after] = arrivals.get(after, 0) + visits * weight
    return mean
