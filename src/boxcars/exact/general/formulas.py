"""Arithmetic on dice that are already thrown is compiled to a function of what each look at them shows."""

from collections.abc import Callable, Collection, Sequence, Set
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any, TypeAlias, assert_never

from boxcars.exact.general.simplify import said, truth_of, vague
from boxcars.model import facts
from boxcars.model.frozen import remembered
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
Plain: TypeAlias = Constant | KnownDice | Name | Operation | If | Let | Record | Field | Text | Refusal
"""The nodes that a formula can be made of."""


def is_formula(node: Node, looks: Collection[Node]) -> bool:
    """Say whether it needs no throw once the looks are known."""
    return all(part in looks for part in _other_parts(node))


@remembered
def _other_parts(node: Node) -> frozenset[Node]:
    """Return its largest parts that are no arithmetic."""
    if not isinstance(node, Plain):
        return frozenset([node])
    return frozenset[Node]().union(*map(_other_parts, children(node)))


def largest_parts(node: Node, names: Set[Name], is_wanted: Callable[[Node], bool]) -> list[Node]:
    """Return the largest wanted parts of a node that mention any of these names, in written order."""
    found: dict[Node, None] = {}
    waiting, seen = [node], set[int]()
    while waiting:
        part = waiting.pop()
        if id(part) in seen or names.isdisjoint(facts.mentions(part)):
            continue
        seen.add(id(part))
        if is_wanted(part):
            found[part] = None
        else:
            waiting += reversed(children(part))
    return list(found)


def rests_on(node: Node, names: Set[Name]) -> bool:
    """Say whether it mentions no names but these."""
    return facts.mentions(node).keys() <= names


def largest_formulas(node: Node, names: Set[Name]) -> list[Node]:
    """Return the largest parts of a node that are arithmetic on these names alone."""
    return largest_parts(node, names, lambda part: rests_on(part, names) and is_formula(part, ()))


def formula(node: Node, looks: Sequence[Node]) -> Formula:
    """Return the node's value as a function of a row, which has the value of each look."""
    return Formulas(looks).of(node)


class Formulas:
    """Compiles nodes for one shape of row. A part that they share is compiled once."""

    def __init__(self, looks: Sequence[Node]) -> None:
        self._known: dict[Node, Formula] = {look: itemgetter(place) for place, look in enumerate(looks)}

    def of(self, node: Node) -> Formula:
        if (found := self._known.get(node)) is None:
            found = self._known[node] = self.built(node)
        return found

    def built(self, node: Node) -> Formula:
        assert isinstance(node, Plain)
        if isinstance(node, Let):
            for name, value in node.naming:
                self._known[name] = _once_a_row(self.of(value))
            return self.of(node.body)
        parts = [self.of(part) for part in children(node)]
        match node:
            case Constant(value=fixed) | KnownDice(shows=fixed):
                return lambda row: fixed
            case Operation():
                return self._operation(node, parts)
            case Record():
                return _record(parts)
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

    def _operation(self, node: Operation, parts: list[Formula]) -> Formula:
        match node:
            case Operation(op="and" | "or"):
                return _logic(node.op, parts)
            case Operation("floor", (Operation("*", (top, Constant(value=Fraction(numerator=1) as share))),)):
                return _divided(self.of(top), share.denominator, parts[0])
            case Operation(op, (_, Constant(value=int(number)))):
                return _with_number(op, parts[0], number)
            case Operation(op, (_, _)):
                return _pair(op, *parts)
        return lambda row: _operate(node.op, [part(row) for part in parts])


def _record(parts: list[Formula]) -> Formula:
    if len(parts) == 2:
        first, second = parts
        return lambda row: (first(row), second(row))
    return lambda row: tuple([part(row) for part in parts])


def _refuse(node: Refusal, row: tuple[Any, ...]) -> Any:
    raise node.error()


def _operate(op: str, values: list[Any]) -> Any:
    return estimate(op, values) if Span in map(type, values) else calculate(op, values)


def _pair(op: str, first: Formula, second: Formula) -> Formula:
    """Return an operation on two numbers. Nearly all are such, and this runs for each row of a table."""
    of_numbers = BINARY[op]

    def operated(row: tuple[Any, ...]) -> Any:
        a, b = first(row), second(row)
        return estimate(op, [a, b]) if type(a) is Span or type(b) is Span else of_numbers(a, b)

    return operated


def _with_number(op: str, first: Formula, number: int) -> Formula:
    of_numbers = BINARY[op]
    return lambda row: estimate(op, [a, number]) if type(a := first(row)) is Span else of_numbers(a, number)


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
    """Return an `if`. Where a condition is vague, the result covers each branch that is in doubt."""
    cases = list(zip(parts[:-1:2], parts[1::2], strict=True))

    def chosen(row: tuple[Any, ...]) -> Any:
        possible = []
        for when, then in cases:
            if value := when(row):
                if truth_of(value) == 1:
                    break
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
