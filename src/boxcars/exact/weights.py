"""Odds as whole-number weights, and the general ways to join them."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import chain
from operator import mul
from typing import Any, TypeAlias, TypeVar

from boxcars.exact.decay import Decay
from boxcars.exact.work import Work
from boxcars.model.numbers import Number, Span, Value, between, ends

_A = TypeVar("_A", bound=Hashable)
_B = TypeVar("_B", bound=Hashable)
_C = TypeVar("_C", bound=Hashable)


@dataclass(slots=True)
class Weights:
    """The odds of one number: each chance is a weight over `total`."""

    known: dict[Number, int]
    total: int
    unknown: dict[Span, int] = field(default_factory=dict)
    whole_mean: Number | None = None
    """The true mean, where a formula gives it: even if some of the weight is unknown."""
    decay: Decay | None = None

    @staticmethod
    def of(weights: Mapping[Value, int] | Mapping[Number, int] | Mapping[int, int]) -> Weights:
        table = Weights({}, sum(weights.values()))
        spans: dict[Span, int] = {}
        for value, weight in weights.items():
            if weight and isinstance(value, Span):
                spans[value] = weight
            elif weight and not isinstance(value, Span):
                table.known[value] = weight
        table.unknown = gathered(spans.items())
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
        """The true mean, if it is known."""
        return self.whole_mean if self.unknown or self.whole_mean is not None else self.known_mean()

    def tail(self) -> Decay | None:
        """The decay, which any finite roll has too."""
        return self.decay if self.unknown else Decay(max(self.known), Counter())

    def known_mean(self) -> Fraction:
        return Fraction(
            sum(map(mul, self.known, self.known.values())), self.total - sum(self.unknown.values()) or 1
        )

    def ends(self) -> Span:
        lows, highs = zip(
            *map(ends, self.unknown),
            *([(min(self.known), max(self.known))] if self.known else ()),
            strict=True,
        )
        return Span(min(lows), max(highs))

    def reach(self) -> frozenset[Span] | None:
        """For `Work.deepen`: the spans that are left, if any."""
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
        table.whole_mean, table.decay = self.whole_mean, self.decay
        return table

    def negated(self) -> Weights:
        known = {-value: weight for value, weight in self.known.items()}
        unknown = {Span(-span.high, -span.low): weight for span, weight in self.unknown.items()}
        return Weights(known, self.total, unknown, self.whole_mean and -self.whole_mean)


Rows: TypeAlias = Mapping[tuple[Any, ...], int]
"""A weight for each row of values that come up together."""
Found: TypeAlias = Weights | Rows
"""A method that finds one score may give `Weights`, which can carry its true mean."""


def as_weights(found: Found) -> Weights:
    return found if isinstance(found, Weights) else Weights.of(mapped(found, lambda row: row[0]))


def as_rows(found: Found) -> Rows:
    return {(value,): weight for value, weight in found.items()} if isinstance(found, Weights) else found


def is_whole(values: Iterable[Number]) -> bool:
    return set(map(type, values)) == {int}


def gathered(spans: Iterable[tuple[Span, int]]) -> dict[Span, int]:
    """At most four spans: bounded, open above, open below and open both ways."""
    kinds: dict[tuple[bool, bool], tuple[Span, int]] = {}
    for span, weight in spans:
        kind = (span.low == -math.inf, span.high == math.inf)
        other, more = kinds.get(kind, (span, 0))
        kinds[kind] = Span(min(span.low, other.low), max(span.high, other.high)), weight + more
    return {span: weight for span, weight in kinds.values() if weight}


def mapped(weights: Mapping[_A, int], change: Callable[[_A], _B]) -> dict[_B, int]:
    result: dict[_B, int] = defaultdict(int)
    for state, weight in weights.items():
        result[change(state)] += weight
    return result


def crossed(
    first: Mapping[_A, int],
    second: Mapping[_B, int],
    join: Callable[[_A, _B], _C],
    work: Work,
    effort: int = 3,
) -> dict[_C, int]:
    """Every pair of two independent things, with equal results merged. `effort` is the steps in one join."""
    result: dict[_C, int] = defaultdict(int)
    bits = [max(side.values(), default=0).bit_length() for side in (first, second)]
    work.expect(len(first) * len(second) * effort, *(size / effort**0.5 for size in bits))
    checked = 0
    for done, (a, a_weight) in enumerate(first.items()):
        for b, b_weight in second.items():
            result[join(a, b)] += a_weight * b_weight
        if (done - checked) * len(second) > 20_000:
            checked = done
            work.expect(0)
            work.hold(len(result) * (1 + effort / 8), sum(bits))
    return result


def mixed(parts: Iterable[tuple[int, Mapping[_A, int]]], work: Work) -> dict[_A, int]:
    """One of the parts, each as likely as its share says."""
    result: dict[_A, int] = defaultdict(int)
    unit = 1
    for share, weights in parts:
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
    means: list[tuple[int, Number | None]] = []
    tails: list[Decay | None] = []

    def noting_means() -> Iterator[tuple[int, dict[Value, int]]]:
        for share, part in parts:
            means.append((share, part.mean()))
            tails.append(part.tail() if work.exact else None)
            yield share, part.weights()

    table = Weights.of(mixed(noting_means(), work))
    if table.unknown and all(mean is not None for _, mean in means):
        table.whole_mean = Fraction(
            sum(share * (mean or 0) for share, mean in means), sum(s for s, _ in means)
        )
    if table.unknown and all(tails):
        table.decay = reduce(Decay.either, filter(None, tails))
    return table
