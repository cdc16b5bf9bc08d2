"""Several additive scores of one pool, such as its successes and its total, are found as one series."""

import math
from collections import defaultdict
from typing import TypeAlias

from boxcars.exact.algebra.polynomials import (
    Polynomial,
    power_by_recurrence,
    power_of_ratio,
    scale_for,
    unpacked,
)
from boxcars.exact.algebra.weights import mapped
from boxcars.exact.shortcuts.series import OneThrow, cutoff, direction, ratio
from boxcars.exact.work import Work
from boxcars.model.numbers import ANYTHING, Span, Value

_Joint: TypeAlias = dict[tuple[Value, ...], int]
_FAR = 1 << 32
_SMALL_POINTS = 30
_BITS_WORTH_PACKING = 400


def several_scores(first: OneThrow, later: OneThrow, n: int, work: Work) -> _Joint:
    """Return the odds of all the scores of n dice together."""
    sign, count = direction(later) or 1, len(next(iter(later.stop)))
    below = cutoff(*ratio(first, later, (sign,)), n, work)
    found = _row_by_row(first, later, n, below, work) if count == 2 else None
    result, total = found or _as_digits(first, later, n, below, work)
    if beyond := total - sum(result.values()):
        lead = Span(below, math.inf) if sign > 0 else Span(-math.inf, -below)
        result[(lead, *[ANYTHING] * (count - 1))] = beyond
    return result


def _in_two_powers(packed: Polynomial) -> dict[tuple[int, int], int]:
    """Return the terms of x ** (a * _FAR + b) by their (a, b). Either may be negative."""
    half = _FAR // 2
    return {((power + half) // _FAR, (power + half) % _FAR - half): w for power, w in packed.items()}


def _row_by_row(
    first: OneThrow, later: OneThrow, n: int, below: int, work: Work
) -> tuple[_Joint, int] | None:
    """Find two scores, with one long integer for each value of the first, whose digits are the second's
    weights.

    That takes far fewer steps than `_as_digits`, but each grows as the square of a weight's length.
    """
    sign, every = direction(later) or 1, [points for side in (*first, *later) for points in side]
    if max(abs(each) for points in every for each in points) > _SMALL_POINTS or n > _BITS_WORTH_PACKING:
        return None
    top, bottom = map(_in_two_powers, ratio(first, later, (sign * _FAR, 1)))
    unit, total = scale_for(mapped(top, lambda at: at[0]), mapped(bottom, lambda at: at[0]), n, below, work)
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
    result: _Joint = {}
    for x, row in work.each(power_by_recurrence(over, under, n, below, unit, work).items()):
        weights = unpacked(row, row.bit_length() // (8 * width) + 1, width)
        result |= {(sign * x, y): w for y, w in enumerate(weights, n * start + shear * (x - n * low)) if w}
    return result, total


def _as_digits(first: OneThrow, later: OneThrow, n: int, below: int, work: Work) -> tuple[_Joint, int]:
    """Find any number of scores as the digits of one power: 3 successes and a total of 17 might be x **
    317.
    """
    sign, count = direction(later) or 1, len(next(iter(later.stop)))
    top, bottom = ratio(first, later, (sign,))
    waves = below - n * min(top) if len(bottom) > 1 else 0
    once = [*first.stop, *(tuple(map(int.__add__, a, b)) for a in first.again for b in later.stop)]
    lows, sizes, places = [], [], [1]
    for score in range(count - 1, 0, -1):
        base, more = [points[score] for points in once], [0, *(points[score] for points in later.again)]
        lows.append(n * min(base) + waves * min(more))
        sizes.append(n * max(base) + waves * max(more) - lows[-1] + 1)
        places.append(places[-1] * sizes[-1])
    offset = sum(low * place for low, place in zip(lows, places, strict=False))
    top, bottom = ratio(first, later, (sign * places[-1], *places[-2::-1]))
    packed, total = power_of_ratio(top, bottom, n, below * places[-1] + offset, work)
    columns, rest = [], [power - offset for power in packed]
    for low, size in zip(lows, sizes, strict=True):
        columns.append([digits % size + low for digits in rest])
        rest = [digits // size for digits in rest]
    columns.append(rest if sign > 0 else [-lead for lead in rest])
    return dict(zip(zip(*columns[::-1], strict=True), packed.values(), strict=True)), total
