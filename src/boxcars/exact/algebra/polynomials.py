"""Sums of independent dice are products of polynomials: the weight of each total is a coefficient."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, chain, repeat
from struct import iter_unpack
from typing import TypeAlias, TypeVar

from boxcars.exact.work import Work

_K = TypeVar("_K")
Polynomial: TypeAlias = dict[int, int]
"""The coefficient of each power."""
ONE: Polynomial = {0: 1}
_POWERS_PER_CHECK = 256
_EMPTY_PLACES_PER_ENTRY = 20


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    """Multiply term by term. For long polynomials, use `product`."""
    found: Polynomial = defaultdict(int)
    for power, coefficient in a.items():
        for other, factor in b.items():
            found[power + other] += coefficient * factor
    return {power: coefficient for power, coefficient in found.items() if coefficient}


def mixture(*parts: tuple[int, Mapping[_K, int]]) -> dict[_K, int]:
    """Return the sum of some polynomials, each times its share."""
    found: dict[_K, int] = defaultdict(int)
    for share, part in parts:
        for power, coefficient in part.items():
            found[power] += share * coefficient
    return {power: coefficient for power, coefficient in found.items() if coefficient}


def lowest_terms(weights: Mapping[_K, int]) -> dict[_K, int]:
    """Return the weights without their common factor, and without those that are 0."""
    shared = math.gcd(*weights.values())
    if shared == 1 and all(weights.values()):
        return dict(weights)
    return {key: weight // shared for key, weight in weights.items() if weight}


def product(a: Polynomial, b: Polynomial, work: Work) -> Polynomial:
    """Multiply two polynomials whose coefficients are all positive, in the quicker way."""
    pairs, span = len(a) * len(b), max(a) - min(a) + max(b) - min(b) + 1
    short, long = sorted(sum(side.values()).bit_length() for side in (a, b))
    work.hold(min(pairs, span), short + long)
    if pairs > 8 * span and (long < 4 * short + 64 or min(len(a), len(b)) > 200):
        return times_by_packing(a, b, work)
    work.expect(2 * pairs, short, long)
    return times(a, b)


def times_by_packing(a: Polynomial, b: Polynomial, work: Work) -> Polynomial:
    """Multiply by Kronecker substitution: lay each out as one long integer, and let Python multiply those.

    With two decimal places each, (1 + 2x)(3 + x) is 201 * 103 = 20703, which reads as 3 + 7x + 2x ** 2.
    """
    width = (sum(a.values()) * sum(b.values())).bit_length() // 8 + 1
    (a_low, a_size), (b_low, b_size) = ((min(side), max(side) - min(side) + 1) for side in (a, b))
    work.hold(a_size + b_size, width * 16)
    work.expect(3, a_size * width * 8, b_size * width * 8)
    first = packed([a.get(a_low + n, 0) for n in range(a_size)], width)
    second = packed([b.get(b_low + n, 0) for n in range(b_size)], width)
    coefficients = unpacked(first * second, a_size + b_size - 1, width)
    return {power: weight for power, weight in enumerate(coefficients, a_low + b_low) if weight}


def packed(coefficients: list[int], width: int) -> int:
    """Return one number that has the coefficients as its digits, each of `width` bytes."""
    return int.from_bytes(b"".join(map(int.to_bytes, reversed(coefficients), repeat(width))))


def unpacked(number: int, length: int, width: int) -> list[int]:
    digits = iter_unpack(f"{width}s", number.to_bytes(length * width))
    return list(map(int.from_bytes, chain.from_iterable(digits)))[::-1]


def binomials(n: int, count: int) -> list[int]:
    """Return the first numbers of the n-th row of Pascal's triangle."""
    return list(accumulate(range(count - 1), lambda ways, k: ways * (n - k) // (k + 1), initial=1))


def differences(a: Polynomial) -> Polynomial:
    """Return `a` times (1 - x). A run of equal weights, as on any fair die, becomes just two terms."""
    steps = {power: coefficient - a.get(power - 1, 0) for power, coefficient in a.items()}
    steps.update((power + 1, -coefficient) for power, coefficient in a.items() if power + 1 not in a)
    return {power: step for power, step in steps.items() if step}


def divided(series: list[int], by: Polynomial) -> list[int]:
    """Return the first coefficients of a quotient, which the caller knows to be whole."""
    lead, terms, result = by[0], [term for term in by.items() if term[0]], series + [0] * max(by)
    for power in range(len(series)):
        if weight := result[power]:
            weight = result[power] = weight // lead
            for gap, coefficient in terms:
                result[power + gap] -= coefficient * weight
    return result[: len(series)]


def power_of_ratio(
    top: Polynomial, bottom: Polynomial, n: int, below: int, work: Work
) -> tuple[Polynomial, int]:
    """Return the series of (top / bottom) ** n short of the power `below`, and the total of all of it."""
    unit, total = scale_for(top, bottom, n, below, work)
    return power_by_recurrence(top, bottom, n, below, unit, work), total


def scale_for(top: Polynomial, bottom: Polynomial, n: int, below: int, work: Work) -> tuple[int, int]:
    """Return a factor that makes those coefficients whole, and the total of the series times it."""
    size = below - n * min(top)
    divisions = n + size // min((power for power in bottom if power), default=size + 1)
    bits = n * math.log2(sum(top.values())) + divisions * math.log2(bottom[0])
    work.hold(size / _EMPTY_PLACES_PER_ENTRY + divisions - n, bits * (divisions - n) / (size + 1))
    work.expect(5, bits, bits)
    throws, whole = bottom[0] ** divisions, Fraction(sum(top.values()), sum(bottom.values()))
    return throws * whole.denominator**n, throws * whole.numerator**n


def power_by_recurrence(
    top: Polynomial, bottom: Polynomial, n: int, below: int, unit: int, work: Work
) -> Polynomial:
    """Return `unit * (top / bottom) ** n` short of the power `below`, by J. C. P. Miller's recurrence.

    F = (P / Q) ** n satisfies P Q F' = n (P' Q - P Q') F, which gives each coefficient from a few earlier
    ones. The caller picks a `unit` that makes them all whole.
    """
    top, bottom = sparsest(top, bottom)
    low = min(top)
    size = below - n * low
    work.hold(size / _EMPTY_PLACES_PER_ENTRY)
    terms: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for a, p in work.each(top.items()):
        for b, q in bottom.items():
            if 0 < (gap := a - low + b) < size:
                terms[gap][0] += n * (a - low - b) * p * q
                terms[gap][1] += p * q
    steps = [(gap, fixed, slope) for gap, (fixed, slope) in terms.items() if fixed or slope]
    lead = top[low] * bottom[0]
    coming = [0] * (size + max(terms, default=0))
    weight = unit * top[low] ** n // bottom[0] ** n
    result: Polynomial = {}
    run = max(_POWERS_PER_CHECK // (1 + len(steps) // 50), 1)
    for start in work.each(range(0, size, run)):
        if start:  # the rest is likely to be about as dense
            work.hold(len(result) * size / start, next(reversed(result.values())).bit_length())
        for power in range(start, min(start + run, size)):
            if power:
                if not (weight := coming[power]):
                    continue
                weight //= power * lead
                coming[power] = 0
            result[power + n * low] = weight
            for gap, fixed, slope in steps:
                coming[power + gap] += (fixed - power * slope) * weight
    return result


def sparsest(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Return the same ratio, with both sides times (1 - x) if that leaves fewer terms."""
    if len(top) <= 3:
        return top, bottom
    over, under = differences(top), differences(bottom)
    return (over, under) if len(over) * len(under) < len(top) * len(bottom) else (top, bottom)


def power(die: Polynomial, n: int, work: Work) -> Polynomial:
    """Return the n-th power of a polynomial whose coefficients are all positive: the total of n dice."""
    if n == 1:
        return die
    low, high = min(die), max(die)
    if len(die) == high - low + 1 == sum(die.values()):
        return dict(enumerate(sums_of_fair(len(die), n, work), n * low))
    step = math.gcd(*(value - low for value in die)) or 1
    width, (top, bottom) = (high - low) // step, sparsest(die, ONE)
    if width > 50 * len(die) ** 2 or len(top) * len(bottom) > 8 * n:
        # The recurrence would walk through totals that cannot come up, or have too many terms.
        half = power(die, n // 2, work)
        both = product(half, half, work)
        return product(both, die, work) if n % 2 else both
    die, size = {(value - low) // step: weight for value, weight in die.items()}, n * width + 1
    work.hold(size, n * math.log2(sum(die.values())))
    # A die that reads the same from both ends, as any fair one does, has a total that does too.
    is_mirrored = all(die.get(width - value) == weight for value, weight in die.items())
    sums = power_by_recurrence(die, ONE, n, (size + 1) // 2 if is_mirrored else size, 1, work)
    totals = {n * low + place * step: weight for place, weight in sums.items()}
    if is_mirrored:
        totals.update([(n * (low + high) - value, weight) for value, weight in reversed(totals.items())])
    return totals


def sums_of_fair(sides: int, n: int, work: Work) -> list[int]:
    """Return the weights of the totals of n fair dice numbered from 0, whose recurrence has three terms."""
    size, bits = n * (sides - 1) + 1, n * math.log2(sides)
    work.hold(size, bits)
    work.expect(2 * size, bits, 30)
    ways, far = [0] * sides + [last := 1], size + sides
    for k in range(1, (size + 1) // 2):
        last = ((n + k - 1) * last - (far + n - 1 - k) * ways[k] + (far - k) * ways[k - 1]) // k
        ways.append(last)
    half = ways[sides:]
    return half + half[: size // 2][::-1]
