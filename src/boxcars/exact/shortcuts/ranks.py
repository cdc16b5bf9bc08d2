"""Order statistics of independent dice alike: the highest few, any ranks, and the largest set."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import add, mul
from typing import TypeAlias

from boxcars.exact.algebra.polynomials import ONE, Polynomial, binomials, differences, divided, times
from boxcars.exact.work import Work

_Throws: TypeAlias = list[tuple[tuple[int, ...], int]]


def highest_by_last_kept(
    die: Polynomial, n: int, keep: int, below: int, work: Work, denominator: Polynomial = ONE, lower: int = 0
) -> tuple[Polynomial, int]:
    """Return the weights of the total of the highest dice, short of `below`, and the weight of all throws.

    It conditions on the last face kept. If that is t and j dice are above it, the total is keep * t plus
    the j-th power of the die's part above t. That part is a few terms over (1 - x), so the divisions are
    running sums, done once. For a die that compounds it is a few terms over (1 - x) * `denominator`, on
    the choice of which only the speed rests.

    `lower` is the weight of faces below all of the die's: a throw that would keep one is left out.
    """
    low, sides = min(die), sum(die.values()) + lower
    size = min(below, keep * max(die) + 1) - keep * low
    work.hold(keep * size / 25)
    total = sides**n
    lasts = list(_lasts(die, lower, n, keep, size, differences(denominator), work))
    if is_endless := len(denominator) > 1:
        # The die's scale is for its far tail: the totals need far less, and whole quotients a little more.
        shared = math.gcd(total, *(scale for _, _, scales in lasts for scale in scales))
        lift = denominator[0] ** (keep + size // min(filter(None, denominator)))
        total = total // shared * lift
        lasts = [(at, above, [scale // shared * lift for scale in scales]) for at, above, scales in lasts]
    terms = sum(min(size - at, math.comb(keep + len(above), keep) / keep / 2) for at, above, _ in lasts)
    work.hold(size + keep * min(size / 3, terms), total.bit_length())
    rows = [[0] * size for _ in range(keep)]
    for start, above, scales in work.each(lasts, later=0.4):
        rows[0][start] += scales[0]
        power = {start: 1}
        for row, scale in zip(rows[1:], scales[1:], strict=False):
            work.check()
            before, power = power, {}
            for gap, step in above:
                for place, coefficient in before.items():
                    if (place := place + gap) < size:
                        power[place] = power.get(place, 0) + coefficient * step
            for place, coefficient in power.items():
                row[place] += coefficient * scale
    totals = rows.pop()
    for _ in work.each(range(keep - 1)):
        quotient = accumulate(divided(totals, denominator) if is_endless else totals)
        totals = list(map(add, quotient, rows.pop()))
    return {value: weight for value, weight in enumerate(totals, keep * low) if weight}, total


def highest_of_fair(sides: int, n: int, keep: int, work: Work) -> list[int]:
    """Return the same for a fair die from 0 up. Its part above a face is two terms, with binomial powers."""
    size = keep * (sides - 1) + 1
    work.hold(size + keep * sides, n * math.log2(sides))
    choose = binomials(n, keep)
    scales, totals = [_scales(choose, 1, last, n) for last in work.each(range(sides))], [0] * size
    for j in work.each(range(keep - 1, 0, -1), later=0.5):
        binomial = [-ways if i % 2 else ways for i, ways in enumerate(binomials(j, j + 1))]
        for last in range(sides - 1):
            scale, place, gap = scales[last][j], keep * last + j, sides - 1 - last
            for ways in binomial:
                if place < size:
                    totals[place] += ways * scale
                place += gap
        totals = list(accumulate(totals))
    for last in range(sides):
        totals[keep * last] += scales[last][0]
    return totals


def _scales(choose: list[int], weight: int, lower: int, n: int) -> list[int]:
    """Return, for each number of dice above the last face kept, the weight of the other dice."""
    keep, upto = len(choose), weight + lower
    # ways[r]: of n - keep + r dice, at least r show this face and the others are lower.
    ways, spare = [so_far := upto ** (n - keep)], lower ** (n - keep + 1)
    for r in range(1, keep + 1):
        ways.append(so_far := upto * so_far - spare)
        spare = spare * weight * (n - keep + r) // r
    return list(map(mul, choose, reversed(ways)))


def _lasts(
    die: Polynomial, lower: int, n: int, keep: int, size: int, bottom: Polynomial, work: Work
) -> Iterator[tuple[int, list[tuple[int, int]], list[int]]]:
    """Yield, for each last face kept, its least total, the terms of the part above it, and `_scales`."""
    low, rest = min(die), times(die, bottom)
    faces = [face for face in sorted(die) if keep * (face - low) < size]
    work.hold(len(faces) * keep / 4, n * math.log2(sum(die.values()) + lower))
    choose = binomials(n, keep)
    for last in work.each(faces):
        start, weight = keep * (last - low), die[last]
        for gap, step in bottom.items():
            if left := rest.pop(last + gap, 0) - step * weight:
                rest[last + gap] = left
        above = [(face - last, step) for face, step in rest.items() if start + face - last < size]
        scales = _scales(choose, weight, lower, n)[: None if above else 1]
        if len(bottom) > 2 and (shared := math.gcd(*(step for _, step in above))) > 1:
            above = [(gap, step // shared) for gap, step in above]
            scales = list(map(mul, scales, accumulate([shared] * keep, mul, initial=1)))
        yield start, above, scales
        lower += weight


def total_by_rank(die: Polynomial, counts: Sequence[int], work: Work) -> Polynomial:
    """Return the total in which the highest die counts `counts[0]` times, the next `counts[1]`, and so on.

    The middle two of four dice are (0, 1, 1, 0). The faces are visited in order, and each takes the next few
    ranks. Once the last rank that counts is taken, the other dice may show any face that is left.
    """
    n, used = len(counts), [place for place, each in enumerate(counts) if each]
    if not used:
        return {0: sum(die.values()) ** n}
    downward = used[-1] + 1 <= n - used[0]
    counted = [0, *accumulate(counts[: used[-1] + 1] if downward else counts[used[0] :][::-1])]
    enough, unseen = len(counted) - 1, sum(die.values())
    totals: list[Polynomial] = [defaultdict(int) for _ in counted]  # by the number of ranks taken
    totals[0][0], bits = 1, n * unseen.bit_length()
    # After k faces, each rank that counts has added some k totals to the list.
    sums_in_all = sum((enough - taken) * abs(counted[taken]) for taken in range(enough)) * len(die) ** 2 / 2
    work.expect(8 * sums_in_all, bits / 2, bits / 8)
    for visited, face in enumerate(work.each(sorted(die, reverse=downward), later=2)):
        work.hold(sum(map(len, totals)), bits)
        weight, unseen = die[face], unseen - die[face]
        for taken in work.each(range(enough - 1 if visited else 0, -1, -1), later=(len(die) - visited) / 2):
            sums, left = totals[taken], n - taken
            ways, in_all = 1, unseen**left  # that none shows it: for those that do, and for all the dice
            more = (weight + unseen) ** left
            for showing in range(1, enough - taken + 1):
                work.check()
                more -= in_all
                ways = ways * (left - showing + 1) * weight // showing
                in_all = in_all * (left - showing + 1) * weight // (showing * unseen or 1)
                share = ways if taken + showing < enough else more  # the last rank takes so many or more
                gain, target = face * (counted[taken + showing] - counted[taken]), totals[taken + showing]
                for so_far, before in sums.items():
                    target[so_far + gain] += before * share
    return {total: weight for total, weight in totals[-1].items() if weight}


def every_throw(die: Polynomial, n: int, highest_first: bool, work: Work) -> _Throws:
    """Return each way that n dice can fall, sorted, with its weight. The first die changes slowest."""
    sides = len(die)
    throws = math.comb(n + sides - 1, n) if min(n, sides) < 100 else math.inf
    work.hold(min(throws, 1e30) * min(2, 1 + n / sides), n * (60 + sum(die.values()).bit_length()))
    found: list[_Throws] = [[((), 1)], *([] for _ in range(n))]  # by their size
    for visited, face in enumerate(sorted(die, reverse=not highest_first), 1):
        for size in work.each(range(n, n - 1 if visited == sides else 0, -1), later=0.3):
            for showing in range(size if visited == 1 else 1, size + 1):
                head, share = (face,) * showing, math.comb(size, showing) * die[face] ** showing
                found[size] += [(head + rest, share * weight) for rest, weight in found[size - showing]]
    return found[n][::-1]


def matches_by_ceiling(sides: int, n: int, work: Work) -> Polynomial:
    """Return the largest set on fair dice, by counting throws in which no face comes up more than m times.

    One more die spoils such a throw just when its face already had m: that gives a recurrence.
    """
    work.hold(n * min(n / 2, sides), n * math.log2(sides) / 2)
    work.expect(n * n * math.log(min(sides, n) + 1), n * math.log2(sides) / 2, n / 3)
    result, fewer, least = {}, 0, -(-n // sides)
    most_spent = min(n // (least + 1), sides)
    powers = [[*accumulate([sides - spent] * n, mul, initial=1)] for spent in range(most_spent + 1)]
    choose = [math.comb(dice, least - 1) for dice in range(least - 1, n)]
    for most in work.each(range(least, n + 1), later=0.2):
        choose = [*accumulate(choose[:-1])]  # the next diagonal of Pascal's triangle
        ways: list[int] = []
        for spent in range(min(n // (most + 1), sides), -1, -1):
            faces, without_one, dice = sides - spent, ways, n - spent * (most + 1)
            ways = powers[spent][: min(most, dice) + 1]
            so_far = ways[-1]
            ways += [so_far := faces * (so_far - spoilt) for spoilt in map(mul, choose, without_one)]
            ways += [0] * (dice + 1 - len(ways))  # with no face left, no die can be thrown
        result[most], fewer = ways[n] - fewer, ways[n]
    return result
