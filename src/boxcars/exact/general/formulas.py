"""Arithmetic on dice that are already thrown is compiled to a function of what each look at them shows."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any, TypeAlias, assert_never

from boxcars.exact.general.simplify import said, truth_of, vague
from boxcars.model import facts
from boxcars.model.numbers import BINARY, Span, calculate, estimate, hull
from boxcars.model.tree import (
    Constant,
    Field,
    If,
    KnownDice,
    Let,
    Name,
    Node,
    Operation,
    Record,
    Refusal,
    Text,
    children,
)

Formula: TypeAlias = Callable[[tuple[Any, ...]], Any]
_Plain: TypeAlias = Constant | KnownDice | Name | Operation | If | Let | Record | Field | Text | Refusal


def is_formula(node: Node, looks: Collection[Node]) -> bool:
    """Whether it needs no throw once the looks are known."""
    return node in looks or (
        isinstance(node, _Plain) and all(is_formula(part, looks) for part in children(node))
    )


def largest_formulas(node: Node, names: set[Name], looks: Collection[Node] = ()) -> list[Node]:
    """Return the largest parts of a node that are formulas of these names alone, through these looks."""
    found: dict[Node, None] = {}
    waiting, seen = [node], set[int]()
    while waiting:
        part = waiting.pop()
        if id(part) in seen or names.isdisjoint(mentioned := facts.mentions(part)):
            continue
        seen.add(id(part))
        if names.issuperset(mentioned) and is_formula(part, looks):
            found[part] = None
        else:
            waiting += reversed(children(part))
    return list(found)


def formula(node: Node, places: Mapping[Node, int]) -> Formula:
    """Return the node's value as a function of a row. `places` says where in the row each look's value is."""
    return _compiled(node, {look: itemgetter(place) for look, place in places.items()})


def _compiled(node: Node, known: dict[Node, Formula]) -> Formula:
    if node not in known:
        known[node] = _built(node, known)
    return known[node]


def _built(node: Node, known: dict[Node, Formula]) -> Formula:
    assert isinstance(node, _Plain)
    if isinstance(node, Let):
        for name, value in node.naming:
            known[name] = _once_a_row(_compiled(value, known))
        return _compiled(node.body, known)
    parts = [_compiled(part, known) for part in children(node)]
    match node:
        case Constant(value=fixed) | KnownDice(shows=fixed):
            return lambda row: fixed
        case Operation():
            return _operation(node, parts, known)
        case Record():
            return lambda row: tuple([part(row) for part in parts])
        case Field(place=place):
            return lambda row: parts[0](row)[place]
        case Text():
            return lambda row: said(node, [part(row) for part in parts])
        case If():
            return _branches(node, parts)
        case Refusal():
            return partial(_refuse, node)
        case Name():
            raise AssertionError(f"{node} is neither a look nor defined in the formula.")
        case _:
            assert_never(node)


def _refuse(node: Refusal, row: tuple[Any, ...]) -> Any:
    raise node.error()


def _operation(node: Operation, parts: list[Formula], known: dict[Node, Formula]) -> Formula:
    match node:
        case Operation(op="and" | "or"):
            return _logic(node.op, parts)
        case Operation("floor", (Operation("*", (top, Constant(value=Fraction(numerator=1) as share))),)):
            return _divided(_compiled(top, known), share.denominator, parts[0])
        case Operation(op, (_, _)):
            return _pair(op, *parts)
    return lambda row: _operate(node.op, [part(row) for part in parts])


def _operate(op: str, values: list[Any]) -> Any:
    return estimate(op, values) if Span in map(type, values) else calculate(op, values)


def _pair(op: str, first: Formula, second: Formula) -> Formula:
    """Return an operation on two numbers. Nearly all are such, and this runs for each row of a table."""
    of_numbers = BINARY[op]

    def operated(row: tuple[Any, ...]) -> Any:
        a, b = first(row), second(row)
        return estimate(op, [a, b]) if type(a) is Span or type(b) is Span else of_numbers(a, b)

    return operated


def _divided(top: Formula, by: int, quotient: Formula) -> Formula:
    """Return a division that rounds down, and that makes no fraction on the way."""
    return lambda row: n // by if type(n := top(row)) is int else _operate("floor", [quotient(row)])


def _once_a_row(find: Formula) -> Formula:
    last: list[Any] = [None, None]

    def recall(row: tuple[Any, ...]) -> Any:
        if last[0] is not row:
            last[:] = row, find(row)
        return last[1]

    return recall


def _logic(op: str, parts: list[Formula]) -> Formula:
    settles = int(op == "or")

    def decided(row: tuple[Any, ...]) -> Any:
        found: Any = 1 - settles
        for part in parts:
            if (truth := truth_of(part(row))) == settles:
                return settles
            found = truth if isinstance(truth, Span) else found
        return found

    return decided


def _branches(node: If, parts: list[Formula]) -> Formula:
    """Return an `if`. Where a condition is known only by its bounds, the result covers each branch in
    doubt.
    """
    cases = list(zip(parts[:-1:2], parts[1::2], strict=True))

    def chosen(row: tuple[Any, ...]) -> Any:
        possible = []
        for when, then in cases:
            if (truth := truth_of(when(row))) == 1:
                break
            if truth != 0:
                possible.append(then)
        else:
            then = parts[-1]
        if not possible:
            return then(row)
        wide = vague(node)
        if not isinstance(wide, Span) or any(isinstance(part, Refusal) for part in children(node)):
            return wide
        values = [branch(row) for branch in (*possible, then)]
        return wide if any(isinstance(value, str | tuple) for value in values) else hull(values)

    return chosen
