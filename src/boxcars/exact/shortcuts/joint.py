"""Several additive scores of one pool, such as its successes and its total, are found as one series.

Its generating function has a variable for each score. One score leads, and the series is cut off by that.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, product
from operator import itemgetter, mul
from typing import TypeAlias, cast

from boxcars.exact.algebra.polynomials import power_by_recurrence, power_of_ratio, scale_for, unpacked
from boxcars.exact.algebra.weights import Rows, mapped
from boxcars.exact.general.die_by_die import DieByDie, DieStep, Faces, is_endless
from boxcars.exact.shortcuts.series import Ratio, cutoff, generating_function
from boxcars.exact.work import Work
from boxcars.model.dice import Shown
from boxcars.model.numbers import ANYTHING, Span, Value, estimate
from boxcars.model.scores import Points

_Terms: TypeAlias = dict[tuple[int, ...], int]
"""A polynomial in several variables: the coefficient of each row of powers."""
_Found: TypeAlias = tuple[dict[tuple[Value, ...], int], int]
"""The weight of each row of scores that is short of the cutoff, and the total."""
_FAR, _MOST_POINTS = 1 << 60, 1 << 40
_SMALL_POINTS = 30
_BITS_WORTH_PACKING = 400


def several_scores(
    dice: DieByDie, faces: Faces, steps: Sequence[DieStep], scores: Sequence[Points], n: int
) -> Rows | None:
    """Return the odds of all the scores of n dice together, if going again moves the first one way.

    Of two scores, the second may lead instead. With several runs of dice, the series would be too long.
    """
    if sum(map(is_endless, steps)) > 1:
        return None
    for order, sign in product((1, -1) if len(scores) == 2 else (1,), (1, -1)):
        if terms := _of_one_die(dice, faces, steps, scores[::order], sign):
            rows = _of_several(*terms, n, dice.work)
            if sign < 0:
                rows = mapped(rows, lambda row: (estimate("negative", row[:1]), *row[1:]))
            return rows if order > 0 else mapped(rows, lambda row: row[::-1])
    return None


def _of_one_die(
    dice: DieByDie, faces: Faces, steps: Sequence[DieStep], scores: Sequence[Points], sign: int
) -> tuple[_Terms, _Terms] | None:
    """Return the top and the bottom of one die's generating function, with the first score times `sign`.

    On the way, the scores are the digits of one power, so far apart that none carries into another.
    """
    places = [_FAR**place for place in reversed(range(len(scores)))]

    def power(die: Shown) -> Value:
        first, *others = points = [cast(int, score.points(*die)) for score in scores]
        return _packed((sign * first, *others), places) if max(map(abs, points)) < _MOST_POINTS else ANYTHING

    def digits(power: int) -> tuple[int, ...]:
        power += sum(places) * _FAR // 2  # a digit may be negative
        return tuple([power // place % _FAR - _FAR // 2 for place in places])

    ratio = generating_function(dice, faces, steps, power, least=places[0] // 2)
    return ratio and (mapped(ratio.top, digits), mapped(ratio.bottom, digits))


def _packed(powers: Sequence[int], places: Sequence[int]) -> int:
    return sum(map(mul, powers, places))


def _of_several(top: _Terms, bottom: _Terms, n: int, work: Work) -> Rows:
    leading = Ratio(mapped(top, itemgetter(0)), mapped(bottom, itemgetter(0)))
    below = cutoff(leading, n, work)
    rows, total = _row_by_row(top, bottom, leading, n, below, work) or _as_digits(top, bottom, n, below, work)
    if beyond := total - sum(rows.values()):
        others = [
            ANYTHING if min(more) < 0 else Span(n * min(base), math.inf)
            for base, more in _others(top, bottom)
        ]
        rows[(Span(below, math.inf), *others)] = beyond
    return rows


def _others(top: _Terms, bottom: _Terms) -> Sequence[tuple[Sequence[int], Sequence[int]]]:
    """Return, for each score but the leading one, its powers in the top and those in the bottom."""
    return list(zip(zip(*top, strict=True), zip(*bottom, strict=True), strict=True))[1:]


def _row_by_row(top: _Terms, bottom: _Terms, leading: Ratio, n: int, below: int, work: Work) -> _Found | None:
    """Find two scores, with one long integer for each value of the first, whose digits are the second's
    weights.

    That takes far fewer steps than `_as_digits`, but each grows as the square of a weight's length.
    """
    is_small = all(abs(power) <= 2 * _SMALL_POINTS for powers in (*top, *bottom) for power in powers)
    if len(min(top)) > 2 or not is_small or n > _BITS_WORTH_PACKING:
        return None
    unit, total = scale_for(*leading, n, below, work)
    if total.bit_length() > _BITS_WORTH_PACKING:
        return None
    # Each row starts `shear` later than the one before, so that none has a power below 0 or many zeros.
    (low, start), width = min(top), total.bit_length() // 8 + 1
    slopes = [(y - start) // (x - low) for x, y in top if x > low] + [y // x for x, y in bottom if x]
    shear, over, under = min(slopes, default=0), defaultdict[int, int](int), defaultdict[int, int](int)
    for (x, y), weight in top.items():
        over[x] += weight << 8 * width * (y - start - shear * (x - low))
    for (x, y), weight in bottom.items():
        under[x] += weight << 8 * width * (y - shear * x)
    if max(abs(row).bit_length() for row in (*over.values(), *under.values())) > 8 * width * _SMALL_POINTS:
        return None
    rows: dict[tuple[Value, ...], int] = {}
    for x, row in work.each(power_by_recurrence(over, under, n, below, unit, work).items()):
        weights = unpacked(row, row.bit_length() // (8 * width) + 1, width)
        rows |= {(x, y): w for y, w in enumerate(weights, n * start + shear * (x - n * low)) if w}
    return rows, total


def _as_digits(top: _Terms, bottom: _Terms, n: int, below: int, work: Work) -> _Found:
    """Find any number of scores as the digits of one power: 3 successes and 17 in all might be x ** 317."""
    waves = below - n * min(top)[0]
    ranges = [
        range(n * min(base) + waves * min(more), n * max(base) + waves * max(more) + 1)
        for base, more in _others(top, bottom)
    ]
    places = [*accumulate(map(len, reversed(ranges)), mul, initial=1)][::-1]
    offset = _packed([0, *(values.start for values in ranges)], places)
    over, under = (mapped(side, partial(_packed, places)) for side in (top, bottom))
    series, total = power_of_ratio(over, under, n, below * places[0] + offset, work)
    columns, rest = [], [power - offset for power in series]
    for values in reversed(ranges):
        low, size = values.start, len(values)
        columns.append([digits % size + low for digits in rest])
        rest = [digits // size for digits in rest]
    return dict(zip(zip(rest, *columns[::-1], strict=True), series.values(), strict=True)), total
