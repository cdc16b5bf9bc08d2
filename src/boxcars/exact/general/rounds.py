"""A cumulative task is solved round by round, keeping the odds of the progress so far."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import count
from typing import TypeAlias

from boxcars.errors import NO_PROGRESS, NeverEnds
from boxcars.exact.algebra.polynomials import lowest_terms
from boxcars.exact.algebra.weights import Weights, is_whole
from boxcars.exact.work import Work
from boxcars.model.numbers import Number, Span, Value, between, ends

_BITS_BEFORE_ROUNDING = 1000
_FEW_ROUNDS = 300
Settled: TypeAlias = list[tuple[Value, int, int]]
"""Each value, its weight, and the total that the weight is a part of."""
Method: TypeAlias = Callable[[Weights, int, int | None, Work], Settled]


def rounds_to_reach(gain: Weights, goal: int, within: int | None, work: Work, method: Method) -> Weights:
    """Return the odds of the number of rounds, counted up to `within` + 1. `gain` is one round's progress."""
    if within is None:
        _refuse_endless(gain)
    table = _on_one_scale(method(gain, goal, within, work), work).within(_possible_rounds(gain, goal, within))
    if within is None and not gain.unknown:
        if work.exact and table.unknown and gain.ends().low >= 0:
            table.true_mean = _mean_rounds(list(gain.known.items()), gain.total, goal, work)
        elif gain.ends().high == 1 and is_whole(gain.known):
            table.true_mean = goal / gain.known_mean()  # Wald's identity, as the goal cannot be overshot
    return table


def usual_rounds(gain: Weights, goal: int, within: int | None) -> float:
    pace = gain.mean() or gain.known_mean()
    return min(float(goal / pace) if pace > 0 else math.inf, within or 1e18)


def _possible_rounds(gain: Weights, goal: int, within: int | None) -> Value:
    """Return bounds on the number of rounds, from the least and the most that one can gain."""
    least, best = ends(gain.ends())
    last = math.inf if within is None else within + 1
    fewest = max(-(-goal // best), 1) if best > 0 else last
    most = -(-goal // least) if least > 0 else last
    return between(min(fewest, last), min(most, last))


def round_by_round(gain: Weights, goal: int, within: int | None, work: Work) -> Settled:
    gain = _shortened(gain, work)
    gains, total, least = list(gain.known.items()), gain.total, gain.ends().low
    is_finite = within is not None or (least > 0 and (work.exact or goal / least <= _FEW_ROUNDS))
    going: dict[Number, int] = {0: 1}
    unit, played = 1, 0
    settled: Settled = []
    for _ in work.each(count(), count=math.ceil(usual_rounds(gain, goal, within))):
        if not going or played == within or (not is_finite and work.is_negligible(sum(going.values()), unit)):
            break
        work.hold(2 * len(going) + len(settled), unit.bit_length())
        before, going, done = going, defaultdict(int), 0
        unit, played = unit * total, played + 1
        for progress, weight in work.each(before.items()):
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
        if not work.exact and unit.bit_length() > _BITS_BEFORE_ROUNDING + 4 * work.digits:
            fine = work.rounding_unit()
            # Rounded down, so that what the weights lose ends up with the unknown.
            shorter = ((progress, weight * fine // unit) for progress, weight in going.items())
            going, unit = {progress: weight for progress, weight in shorter if weight}, fine
    settled.append((Span(played + 1, math.inf) if within is None else within + 1, sum(going.values()), unit))
    return settled


def _shortened(gain: Weights, work: Work) -> Weights:
    """Return the table in lowest terms. Unless fractions are wanted, very long weights are rounded down."""
    gain = Weights.of(lowest_terms(gain.weights()))
    if work.exact or gain.total.bit_length() <= _BITS_BEFORE_ROUNDING // 3 + 4 * work.digits:
        return gain
    fine = work.rounding_unit()
    weights = {value: weight * fine // gain.total for value, weight in gain.items()}
    weights[gain.ends()] = weights.get(gain.ends(), 0) + fine - sum(weights.values())
    return Weights.of(weights)


def _on_one_scale(settled: Settled, work: Work) -> Weights:
    unit = max(unit for _, _, unit in settled)
    weights: dict[Value, int] = defaultdict(int)
    for value, weight, then in work.each(settled):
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
    """Return the true mean: the number of rounds begun at each point of progress, added up."""
    moving = total - dict(gains).get(0, 0)
    arrivals: dict[Number, Fraction] = {0: Fraction(1)}
    waiting: list[Number] = [0]
    mean = Fraction(0)
    while waiting:
        work.check()
        progress = heapq.heappop(waiting)
        visits = arrivals.pop(progress) / moving
        mean += visits * total
        for value, weight in gains:
            if progress < (after := progress + value) < goal:
                if after not in arrivals:
                    heapq.heappush(waiting, after)
                arrivals[after] = arrivals.get(after, 0) + visits * weight
    return mean
