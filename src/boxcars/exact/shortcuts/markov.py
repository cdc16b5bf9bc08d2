"""The points scored along a Markov chain (a Markov reward process) are expanded by value."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from heapq import heappop, heappush
from typing import TypeAlias, TypeVar

from boxcars.errors import NeverEnds
from boxcars.exact.algebra.chains import POINTS, eliminated
from boxcars.exact.algebra.polynomials import lowest_terms, mixture
from boxcars.exact.algebra.tails import Cycle, Tail
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.work import Work
from boxcars.model.numbers import Span

Moves: TypeAlias = dict[tuple[int, int], int]
"""The weight of each (next state, points). The first state is 0, and the one after the last is the end."""
_FEW_MOVES = 500
_BITS_OF_A_LONG_FRACTION = 14_000
_N = TypeVar("_N", float, Fraction)


def total_points(
    chain: list[Moves], endless: bool, work: Work, rounded: Callable[[], Weights] | None = None
) -> Weights:
    """Return the odds of the points scored from the first state to the end. Points are never negative.

    `endless` says that points can be scored on a cycle. Where true fractions for every value would not fit
    the budget, `rounded` gives those of the higher ones.
    """
    rows, most_bits = _without_free_cycles(chain, work), math.inf
    if endless and sum(map(len, rows)) > _FEW_MOVES:
        cost = _cost_of_levels(rows, work)
        if rounded and not work.affords(*cost):
            most_bits = _BITS_OF_A_LONG_FRACTION
        else:
            work.expect(*cost)
    table = _level_by_level(rows, endless, most_bits, work)
    if rounded and most_bits < math.inf and table.unknown:
        table = _continued(table, rounded())
    if endless and work.exact and table.unknown:
        table.true_mean, table.tail = mean_points(rows, work, Fraction), _tail(rows)
    return table


def _cost_of_levels(rows: list[Moves], work: Work) -> tuple[float, float, float]:
    """Return the steps and the bits that `_level_by_level` needs. It runs on to several times the mean."""
    totals, levels = [sum(row.values()) for row in rows], 6 * mean_points(rows, work, float)
    steps, longest = 1.5 * levels * sum(map(len, rows)), max(totals).bit_length()
    if work.exact:
        return steps, math.prod(totals).bit_length() * levels / 2, 3 * longest
    return steps, longest + 4 * work.digits, longest


def _continued(true: Weights, rounded: Weights) -> Weights:
    """Return true weights as far as they go, and rounded ones after that."""
    ((span, left),) = true.unknown.items()
    more = {n: weight * true.total // rounded.total for n, weight in rounded.known.items() if n >= span.low}
    return Weights(true.known | more, true.total, {span: left - sum(more.values())})


def _level_by_level(rows: list[Moves], endless: bool, most_bits: float, work: Work) -> Weights:
    """Push the weight of each state forward, through those that have 0 points, then 1 point, and so on."""
    totals, rounding = [sum(row.values()) for row in rows], endless and not work.exact
    # Within one value, a path meets each state at most once, so this factor keeps every division whole.
    scale = math.prod(totals)
    unit = work.rounding_unit() * max(totals) if rounding else scale
    moves = [[(points, state, weight) for (state, points), weight in row.items()] for row in rows]
    longest = max(points for row in moves for points, _, _ in row)
    work.hold((longest + 1) * (len(rows) + 1) / 20)
    coming = [[0] * (len(rows) + 1) for _ in range(longest + 1)]
    coming[0][0] = unit
    ended: list[tuple[int, int]] = []  # for each value, its weight and how much the unit then grew
    for _ in work.each(itertools.count()):
        going = sum(map(sum, coming))
        if not going or (endless and work.is_negligible(going, unit)) or unit.bit_length() > most_bits:
            break
        work.hold(len(ended) + longest * len(rows), unit.bit_length())
        for here, total, row in zip(range(len(rows)), totals, moves, strict=True):
            if share := coming[0][here] // total:
                for points, state, weight in row:
                    coming[points][state] += share * weight
        arrived, growth = coming.pop(0)[-1], 1
        coming.append([0] * (len(rows) + 1))
        if endless and not rounding:
            # Much of the scale was not needed. Without this, the weights grow several times as fast.
            growth = scale // math.gcd(scale, *itertools.chain(*coming))
            unit, coming = unit * growth, [[weight * growth for weight in level] for level in coming]
        ended.append((arrived, growth))
    table, since = Weights({}, unit), 1
    for value, (arrived, growth) in work.each(list(enumerate(ended))[::-1], later=0.5):
        since *= growth
        if arrived:
            table.known[value] = arrived * since
    if going:
        table.unknown[Span(len(ended), math.inf)] = going
    if rounded_off := unit - going - sum(table.known.values()):
        table.unknown[Span(_fewest_points(rows), math.inf)] = rounded_off
    return table


def _without_free_cycles(chain: list[Moves], work: Work) -> list[Moves]:
    """Return the same chain, in which a move that scores nothing always leads to a later state."""
    rows: list[Moves] = []
    for here, row in enumerate(work.each(chain)):
        for earlier, onward in enumerate(rows):
            if weight := row.get((earlier, 0)):
                work.check()
                others = {move: n for move, n in row.items() if move != (earlier, 0)}
                row = mixture((sum(onward.values()), others), (weight, onward))
        if not (row := {move: weight for move, weight in row.items() if move != (here, 0)}):
            raise NeverEnds("This roll can never end: its dice always match. Throw fewer.")
        rows.append(lowest_terms(row))
    return rows


def _tail(rows: list[Moves]) -> Tail | None:
    """Return the tail where no move leads back, so that each cycle is a state that repeats."""
    starts, cycles = {len(rows): 0}, Counter[Cycle]()
    for here, row in reversed(list(enumerate(rows))):
        if any(state < here for state, _ in row):
            return None
        if repeats := {points: weight for (state, points), weight in row.items() if state == here}:
            cycles[Cycle.of(repeats, sum(row.values()))] += 1
        onward = max(points + starts[state] for state, points in row if state > here)
        starts[here] = onward - max(repeats, default=0)
    return Tail(starts[0], cycles)


def _fewest_points(rows: list[Moves]) -> int:
    """Return the fewest points that reach the end, by Dijkstra's algorithm."""
    waiting, reached = [(0, 0)], set[int]()
    while (nearest := heappop(waiting))[1] != len(rows):
        if nearest[1] not in reached:
            reached.add(nearest[1])
            for state, points in rows[nearest[1]]:
                heappush(waiting, (nearest[0] + points, state))
    return nearest[0]


def mean_points(rows: list[Moves], work: Work, number: type[_N]) -> _N:
    """Return the mean points from the first state: its move's points, and then the next state's mean."""
    chances: dict[int, dict[object, _N]] = {}
    for state, row in enumerate(rows):
        onward: dict[object, int] = mapped(row, lambda move: move[0])
        onward[POINTS], total = sum(points * n for (_, points), n in row.items()), sum(row.values())
        chances[state] = {to: number(Fraction(weight, total)) for to, weight in onward.items()}
    return eliminated(chances, [0, *range(len(rows) - 1, 0, -1)], work)[POINTS]
