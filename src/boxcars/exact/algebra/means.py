"""True means of endless rolls that are not plain sums, such as `{1d8!!, 1d6!!}kh1` and `floor(3d6! / 4)`.

A mean is the sum, over thresholds, of the chance to reach each. A `Tail` gives all of that endless sum.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product

from boxcars.exact.algebra.tails import WHOLE_STEPS, Tail
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.work import Work
from boxcars.model.numbers import UNARY, Number
from boxcars.model.steps import Keep, window

ROUNDINGS = ("floor", "ceil", "round")


def with_same_tail(before: Weights, after: Weights) -> Number | None:
    """Return the mean after a change that left the unknown values as they were, such as `max(1d6!, 3)`."""
    if (mean := before.mean()) is None:
        return None
    return mean + Fraction(after.known_sum(), after.total) - Fraction(before.known_sum(), before.total)


def of_rounded(op: str, table: Weights, work: Work) -> tuple[Number | None, Tail | None]:
    """Return the mean and the tail of a roll after one of `ROUNDINGS`."""
    if not (before := _readable(table)):
        return None, None
    tail = before.of_both(Tail(before.start + 1, Counter([WHOLE_STEPS])), work)
    grid, low = _grid([table]), math.floor(min(table.known)) - 1
    chances = _reaching(table, low, grid, tail.start + tail.length + 2, work)
    first = next(place for place in range(grid + 1) if UNARY[op](Fraction(place, grid)))
    return low + _sum(chances[first::grid], low, 1, tail, work), tail


def of_ranked(tables: Sequence[Weights], keeps: Sequence[Keep], work: Work) -> Number | None:
    """Return the mean total of the rolls that are kept, if it can be afforded."""
    return work.if_affordable(lambda: _by_inclusion_exclusion(tables, keeps, work))


def _by_inclusion_exclusion(tables: Sequence[Weights], keeps: Sequence[Keep], work: Work) -> Number | None:
    """Find how many kept rolls reach each threshold from the chance, for each set of rolls, that all do.

    For the higher of two, that is P(A) + P(B) - P(A and B).
    """
    kinds, copies = {id(table): table for table in tables}.values(), Counter(map(id, tables)).values()
    tails = [tail for table in kinds if (tail := _readable(table))]
    if len(tails) < len(kinds):
        return None
    start, stop = window(keeps, len(tables))
    # The kept rolls among the m highest, for each m, and then the differences of that.
    row, signs = [max(stop - max(len(tables) - m, start), 0) for m in range(len(tables) + 1)], []
    for _ in work.each(range(len(row)), later=0.5):
        signs.append(row[0])
        row = [b - a for a, b in pairwise(row)]
    sets: dict[tuple[int, ...], Tail] = {}  # by how many of each kind are in the set
    sizes = [range(most + 1) for most in copies]
    for counts in work.each(product(*sizes), later=5, count=math.prod(map(len, sizes))):
        if any(counts):
            kind = next(kind for kind, count in enumerate(counts) if count)
            rest = sets.get((*counts[:kind], counts[kind] - 1, *counts[kind + 1 :]))
            sets[counts] = rest.of_both(tails[kind], work) if rest else tails[kind]
    grid, low = _grid([*kinds]), math.floor(min(min(table.known) for table in kinds))
    far = max(tail.start + tail.length for tail in sets.values()) + 2
    reaching = [_reaching(table, low, grid, far, work)[1:] for table in kinds]
    mean = Fraction(low * (stop - start))
    for counts, tail in work.each(sets.items()):
        if times := signs[sum(counts)] * math.prod(map(math.comb, copies, counts)):
            chances: list[Fraction] = []
            for place in work.each(range(_terms_needed(low, grid, tail)), later=2):
                powers = (each[place] ** count for each, count in zip(reaching, counts, strict=True))
                chances.append(Fraction(math.prod(powers)))
            mean += times * _sum(chances, low, grid, tail, work)
    return mean


def _readable(table: Weights) -> Tail | None:
    """Return the tail, if the table goes far enough for its recurrence to take over."""
    if not (table.known and (tail := table.known_tail())):
        return None
    tail = tail._replace(start=max(tail.start, min(table.known)))
    return tail if all(span.low > tail.start + tail.length for span in table.unknown) else None


def _grid(tables: Sequence[Weights]) -> int:
    """Return the common denominator of all the values that can come up."""
    steps = (cycle.step for table in tables if table.tail for cycle in table.tail.cycles)
    return math.lcm(*(n.denominator for n in (*steps, *(value for table in tables for value in table.known))))


def _recurrence(tail: Tail, grid: int, work: Work) -> dict[int, Fraction]:
    """Return a factor for each number of places back. The chances there, times these, add up to 0."""
    factors = {0: Fraction(1)}
    for cycle in tail.cycles.elements():
        before, step = dict(factors), int(cycle.step * grid)
        for steps, chance in enumerate(work.each(cycle.chances), 1):
            for back, factor in before.items() if chance else ():
                factors[back + steps * step] = factors.get(back + steps * step, 0) - chance * factor
    return factors


def _reaching(table: Weights, low: int, grid: int, far: Number, work: Work) -> list[Fraction]:
    """Return the chance of at least each value on the grid, from `low` to `far`."""
    values, size = sorted(table.known), math.ceil((far - low) * grid) + 1
    below = [0, *accumulate(map(table.known.__getitem__, values))]
    sure = min((span.low for span in table.unknown), default=math.inf)
    factors = _recurrence(table.tail, grid, work) if table.tail else {}
    chances: list[Fraction] = []
    for place in work.each(range(size), later=2):
        if (value := low + Fraction(place, grid)) <= sure:
            chances.append(Fraction(table.total - below[bisect_left(values, value)], table.total))
        else:
            chances.append(-sum((by * chances[-back] for back, by in factors.items() if back), Fraction()))
    return chances


def _terms_needed(low: int, grid: int, tail: Tail) -> int:
    return math.ceil((tail.start + tail.length - low) * grid)


def _sum(chances: Sequence[Fraction], low: int, grid: int, tail: Tail, work: Work) -> Fraction:
    """Return the endless sum of the chances. What each partial sum lacks follows the recurrence too."""
    factors, last = _recurrence(tail, grid, work), _terms_needed(low, grid, tail)
    partial = [Fraction(), *accumulate(work.each(chances[:last]))]
    whole = sum((factor * partial[last - back] for back, factor in work.each(factors.items())), Fraction())
    return whole / sum(factors.values()) / grid
