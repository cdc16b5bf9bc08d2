"""Odds as whole-number weights, and the general ways to join them."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import chain
from operator import mul
from typing import Any, TypeAlias, TypeVar, cast

from boxcars.exact.algebra.tails import Tail
from boxcars.exact.work import Work
from boxcars.model.numbers import Number, Span, Value, between, ends, hull

_A = TypeVar("_A", bound=Hashable)
_B = TypeVar("_B", bound=Hashable)
_C = TypeVar("_C", bound=Hashable)
_LONG_TABLE = 1000


@dataclass(slots=True)
class Weights:
    """The odds of one number: each chance is a weight over `total`."""

    known: dict[Number, int]
    total: int
    unknown: dict[Span, int] = field(default_factory=dict)
    """The weight that was not followed to its end, under bounds on its value."""
    true_mean: Number | None = None
    """The mean where a formula gives it, even if some of the weight is unknown."""
    tail: Tail | None = None

    @staticmethod
    def of(weights: Mapping[Value, int] | Mapping[Number, int] | Mapping[int, int]) -> Weights:
        table = Weights({}, sum(weights.values()))
        for value, weight in weights.items():
            if isinstance(value, Span):
                table.unknown[value] = weight
            elif weight:
                table.known[value] = weight
        table.unknown = gathered(each for each in table.unknown.items() if each[1])
        return table

    @staticmethod
    def certain(value: Value) -> Weights:
        return Weights({}, 1, {value: 1}) if isinstance(value, Span) else Weights({value: 1}, 1)

    def items(self) -> Iterator[tuple[Value, int]]:
        return chain(self.known.items(), self.unknown.items())

    def weights(self) -> dict[Value, int]:
        return dict(self.items())

    def __len__(self) -> int:
        return len(self.known) + len(self.unknown)

    def mean(self) -> Number | None:
        """Return the true mean, if it is known."""
        return self.true_mean if self.unknown or self.true_mean is not None else self.known_mean()

    def known_tail(self) -> Tail | None:
        """Return how its tail dies away, if that is known. A finite roll's always is."""
        return self.tail if self.unknown else Tail(max(self.known), Counter())

    def known_sum(self) -> Number:
        return cast(Number, sum(map(mul, self.known, self.known.values())))

    def known_mean(self) -> Fraction:
        """Return the mean of the values that were followed to their end."""
        return Fraction(self.known_sum(), self.total - sum(self.unknown.values()) or 1)

    def ends(self) -> Span:
        known = (min(self.known), max(self.known)) if self.known else ()
        return Span(*ends(hull([*known, *self.unknown])))

    def reach(self) -> frozenset[Span] | None:
        """Return the spans that are left, as a mark of progress for `Work.deepen`."""
        return frozenset(self.unknown) or None

    def mapped(self, change: Callable[[Value], Value]) -> Weights:
        return Weights.of(mapped(self.weights(), change))

    def within(self, bounds: Value) -> Weights:
        """Return the same odds with each span cut down to bounds that the value is known to keep."""
        low, high = ends(bounds)
        if all(low <= span.low and span.high <= high and weight for span, weight in self.unknown.items()):
            return self
        cut = mapped(self.unknown, lambda span: between(max(span.low, low), min(span.high, high)))
        table = Weights.of(Counter(self.known) + Counter(cut))
        table.true_mean, table.tail = self.true_mean, self.tail
        return table

    def negated(self) -> Weights:
        known = {-value: weight for value, weight in self.known.items()}
        unknown = {Span(-span.high, -span.low): weight for span, weight in self.unknown.items()}
        return Weights(known, self.total, unknown, self.true_mean and -self.true_mean)


Rows: TypeAlias = Mapping[tuple[Any, ...], int]
"""A weight for each row of values that come up together."""
Found: TypeAlias = Weights | Rows
"""A method that finds one score may give `Weights`, which can carry its true mean."""
_F = TypeVar("_F", bound=Weights | Mapping[Any, int])


def as_weights(found: Found) -> Weights:
    return found if isinstance(found, Weights) else Weights.of(mapped(found, lambda row: row[0]))


def as_rows(found: Found) -> Rows:
    return {(value,): weight for value, weight in found.items()} if isinstance(found, Weights) else found


def kept(found: _F, work: Work) -> _F:
    """Charge for a table that is remembered until the answer is given."""
    total = found.total if isinstance(found, Weights) else max(found.values())
    work.hold(len(found) / 2, 2 * total.bit_length(), keep=True)
    return found


def of_fractions(chances: Mapping[_A, Fraction]) -> dict[_A, int]:
    """Return the chances as weights over their least common denominator."""
    unit = math.lcm(*(chance.denominator for chance in chances.values()))
    return {state: chance.numerator * (unit // chance.denominator) for state, chance in chances.items()}


def is_whole(values: Iterable[Number]) -> bool:
    return set(map(type, values)) == {int}


def gathered(spans: Iterable[tuple[Span, int]]) -> dict[Span, int]:
    """Merge spans into at most four: bounded, open above, open below and open both ways."""
    kinds: dict[tuple[bool, bool], tuple[Span, int]] = {}
    for span, weight in spans:
        kind = (span.low == -math.inf, span.high == math.inf)
        other, more = kinds.get(kind, (span, 0))
        kinds[kind] = Span(min(span.low, other.low), max(span.high, other.high)), weight + more
    return {span: weight for span, weight in kinds.values() if weight}


def mapped(weights: Mapping[_A, int], change: Callable[[_A], _B], work: Work | None = None) -> dict[_B, int]:
    """Return the odds of a function of one thing. Give `work` if the function is slow or the table long."""
    result: dict[_B, int] = defaultdict(int)
    for state, weight in work.each(weights.items()) if work else weights.items():
        result[change(state)] += weight
    return result


def crossed(
    first: Mapping[_A, int], second: Mapping[_B, int], join: Callable[[_A, _B], _C], work: Work
) -> dict[_C, int]:
    """Return the odds of a function of two independent things, by trying every pair."""
    result: dict[_C, int] = defaultdict(int)
    is_wide = len(second) > _LONG_TABLE
    work.expect(len(first) * len(second))
    for a, a_weight in work.each(first.items()):
        for b, b_weight in work.each(second.items(), len(first)) if is_wide else second.items():
            result[join(a, b)] += a_weight * b_weight
        if len(result) > _LONG_TABLE:
            work.hold(len(result), a_weight.bit_length() + b_weight.bit_length())
    return result


def together(parts: Sequence[Mapping[Any, int]], work: Work) -> Rows:
    """Return the odds of independent things, as rows."""
    rows: Rows = {(value,): weight for value, weight in parts[0].items()} if parts else {(): 1}
    for part in parts[1:]:
        rows = crossed(rows, part, lambda row, value: (*row, value), work)
    return rows


def mixed(parts: Iterable[tuple[int, Mapping[_A, int]]], work: Work) -> dict[_A, int]:
    """Return the odds of a mixture: one of the parts happens, each as often as its share says."""
    result: dict[_A, int] = defaultdict(int)
    unit = 1
    for share, weights in parts:
        work.check()
        if not share:
            continue
        total = sum(weights.values())
        if (factor := total // math.gcd(unit * share, total)) > 1:
            work.expect(len(result), unit.bit_length(), factor.bit_length())
            unit *= factor
            for state in result:
                result[state] *= factor
        scale = unit * share // total
        work.expect(len(weights), total.bit_length(), scale.bit_length())
        for state, weight in weights.items():
            result[state] += weight * scale
        work.hold(len(result), unit.bit_length())
    return result


def mixed_weights(parts: Iterable[tuple[int, Weights]], work: Work) -> Weights:
    """Return the mixture of some numbers, with its true mean and tail if each part has them."""
    means: list[tuple[int, Number | None]] = []
    tails: list[Tail | None] = []

    def noting_means() -> Iterator[tuple[int, dict[Value, int]]]:
        for share, part in parts:
            means.append((share, part.mean()))
            tails.append(part.known_tail() if work.exact else None)
            yield share, part.weights()

    table = Weights.of(mixed(noting_means(), work))
    if table.unknown and all(mean is not None for _, mean in means):
        shares = sum(share for share, _ in means)
        table.true_mean = Fraction(sum(share * (mean or 0) for share, mean in means), shares)
    if table.unknown and all(tails):
        table.tail = reduce(Tail.of_either, filter(None, tails))
    return table
