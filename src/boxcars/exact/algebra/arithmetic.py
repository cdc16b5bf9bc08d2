"""Operators on the tables of independent rolls."""

from functools import reduce
from itertools import chain
from typing import TypeAlias, cast

from boxcars.exact.algebra import means, polynomials
from boxcars.exact.algebra.polynomials import Polynomial
from boxcars.exact.algebra.tails import Tail
from boxcars.exact.algebra.weights import Weights, crossed, gathered, is_whole, mapped
from boxcars.exact.work import Work
from boxcars.model.numbers import BINARY, Number, Span, Value, estimate
from boxcars.model.steps import Keep

Known: TypeAlias = dict[Number, int]


def operate(op: str, tables: list[Weights], work: Work) -> Weights:
    """Return the odds of an operator's result, with its true mean and its tail where they follow."""
    if op not in BINARY:
        return _of_one(op, tables[0], work)
    table = reduce(lambda a, b: _of_two(op, a, b, work), tables)
    if op in ("min", "max") and table.unknown and table.true_mean is None:
        table.true_mean = means.of_ranked(tables, [Keep(1, highest=op == "max", drop=False)], work)
    return table


def _of_one(op: str, before: Weights, work: Work) -> Weights:
    if op == "negative":
        return before.negated()
    table = Weights.of(mapped(before.weights(), lambda value: estimate(op, [value]), work))
    if op == "abs" and table.unknown and all(span.low >= 0 for span in before.unknown):
        table.true_mean = means.with_same_tail(before, table)
        if tail := before.tail:
            table.tail = tail._replace(start=max(tail.start, -min(before.known, default=0)))
    elif op in means.ROUNDINGS and table.unknown:
        found = work.if_affordable(lambda: means.of_rounded(op, before, work))
        table.true_mean, table.tail = found or (None, None)
    return table


def _of_two(op: str, a: Weights, b: Weights, work: Work) -> Weights:
    known = _of_known(op, a.known, b.known, work) if a.known and b.known else {}
    table = Weights(known, a.total * b.total)
    if not (a.unknown or b.unknown):
        return table

    def bounded(x: Value, y: Value) -> Value:
        return estimate(op, [x, y])

    spans: list[tuple[Span, int]] = []
    sides = crossed(a.unknown, b.weights(), bounded, work), crossed(a.known, b.unknown, bounded, work)
    for value, weight in chain(sides[0].items(), sides[1].items()):
        if isinstance(value, Span):
            spans.append((value, weight))
        else:
            known[value] = known.get(value, 0) + weight
    table.unknown = gathered(spans)
    if op in ("+", "*") and (first := a.mean()) is not None and (second := b.mean()) is not None:
        table.true_mean = first + second if op == "+" else first * second
    if op == "max" and table.unknown and not (a.unknown and b.unknown):
        endless, finite = (a, b) if a.unknown else (b, a)
        if all(span.low >= max(finite.known) for span in endless.unknown):
            table.true_mean = means.with_same_tail(endless, table)
    if table.unknown:
        table.tail = work.if_affordable(lambda: _tail(op, a, b, work))
    return table


def _of_known(op: str, a: Known, b: Known, work: Work) -> Known:
    if work.quick and op in ("min", "max"):
        return _extreme_by_running_sum(op, a, b, work)
    if work.quick and op == "+" and is_whole(a) and is_whole(b):
        return cast(Known, polynomials.product(cast(Polynomial, a), cast(Polynomial, b), work))
    return dict(crossed(a, b, BINARY[op], work))


def _extreme_by_running_sum(op: str, a: Known, b: Known, work: Work) -> Known:
    """Find the higher of two in one pass: it is at most v just when both are. The lower goes downward."""
    work.expect(5 * (len(a) + len(b)), *(max(side.values()).bit_length() for side in (a, b)))
    result: Known = {}
    a_so_far = b_so_far = both = 0
    for value in sorted({*a, *b}, reverse=op == "min"):
        a_so_far, b_so_far, before = a_so_far + a.get(value, 0), b_so_far + b.get(value, 0), both
        if (both := a_so_far * b_so_far) > before:
            result[value] = both - before
    return result


def _tail(op: str, a: Weights, b: Weights, work: Work) -> Tail | None:
    if not ((first := a.known_tail()) and (second := b.known_tail())):
        return None
    if op == "+":
        return first.of_sum(second)
    if op == "min":
        return first.of_both(second, work)
    if op == "max":
        return first.of_both(second, work).of_either(first).of_either(second)
    endless, finite = (first, b) if a.unknown else (second, a)
    if op == "*" and not finite.unknown and min(finite.known) >= 0:
        return reduce(Tail.of_either, map(endless.scaled, work.each(finite.known)))
    return None


def repeated(table: Weights, n: int, work: Work) -> Weights:
    """Return the odds of the sum of `n` independent rolls alike."""
    if n < 2:
        return table if n else Weights.certain(0)
    if work.quick and not table.unknown and is_whole(table.known):
        die = polynomials.lowest_terms(cast(Polynomial, table.known))
        known = cast(Known, polynomials.power(die, n, work))
        return Weights(known, sum(die.values()) ** n, true_mean=n * table.known_mean())
    half = repeated(table, n // 2, work)
    return operate("+", [half, half, table] if n % 2 else [half, half], work)
