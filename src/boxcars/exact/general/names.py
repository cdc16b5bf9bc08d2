"""A roll with names is solved by conditioning: one name is settled at a time, and its value is put in.

Only what the rest of the roll asks of the name is kept. For `let p = 9d6 in if p count=6 > 1 then 2d8 else
0`, that is one truth, and two rolls are left: `2d8` and `0`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from boxcars.errors import Unplayable
from boxcars.exact.algebra.weights import Rows, mapped
from boxcars.exact.general.formulas import formula, largest_formulas
from boxcars.exact.general.simplify import folded, refusal, replaced
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS
from boxcars.model.scores import Count
from boxcars.model.steps import ThrowAgain
from boxcars.model.substitution import standing_for
from boxcars.model.tree import (
    Beats,
    Constant,
    Field,
    Given,
    KnownDice,
    Let,
    Loop,
    Mixed,
    Name,
    Naming,
    Node,
    Operation,
    Record,
    Scored,
    Stepped,
    Until,
    Without,
    children,
    rebuilt,
)

Tests: TypeAlias = tuple[tuple[str, Any], ...] | None
"""The comparisons that are all that is asked of a look, if that is so."""


class Question(NamedTuple):
    """All that a roll asks of some names."""

    naming: Naming
    looks: tuple[Node, ...]
    tests: tuple[Tests, ...] = ()
    marks_added: bool = False
    """Whether a later score will tell added dice from the others."""


Answers: TypeAlias = Callable[[Question], Rows]


def settle(let: Let, answer: Answers, work: Work) -> tuple[Mapping[Any, int], bool]:
    """Settle the next name.

    Return the weight of each roll that is left, and `False`. If nothing is left to throw, return the
    weight of each value, and `True`.
    """
    question = _next_question(let := _with_all_pools_named(let))
    names = {name for name, _ in question.naming}
    others = tuple(pair for pair in let.naming if pair[0] not in names)
    rest = Let(others, let.body) if others else let.body
    try:
        rows = answer(question)
    except Unplayable as error:
        return {_with(rest, dict.fromkeys(question.looks, refusal(error))): 1}, False
    if isinstance(rest, Record) and rest.values == question.looks:
        return rows, True
    uses = largest_formulas(rest, names, question.looks)
    places = {look: place for place, look in enumerate(question.looks)}
    formulas = [formula(use, places) for use in uses]
    if uses == [rest]:
        return mapped(rows, formulas[0], work), True

    def values(row: tuple[Any, ...]) -> tuple[Any, ...]:
        found = []
        for each in formulas:
            try:
                found.append(each(row))
            except Unplayable as error:
                found.append(refusal(error))
        return tuple(found)

    def left(row: tuple[Any, ...]) -> Node:
        return _with(rest, dict(zip(uses, map(standing_for, row, kinds), strict=True)))

    kinds = list(map(kind_of, uses))
    return mapped(mapped(rows, values, work), left, work), False


def _with_all_pools_named(let: Let) -> Let:
    """Give a name to new dice that join or face named ones, so that a look at both needs no list of hands."""
    names, naming = {name for name, _ in let.naming}, list[tuple[Name, Node]]()

    def named(pool: Node) -> Node:
        if facts.mentions(pool) or not facts.throws(pool):
            return lifted(pool)
        naming.append((name := Name("", pool), pool))
        return name

    def lifted(node: Node) -> Node:
        mentioned = facts.mentions(node)
        if names.isdisjoint(mentioned) or not facts.throws(node) or isinstance(node, Loop | Until | Given):
            return node
        is_meeting = isinstance(node, Mixed | Without | Beats) and names.issuperset(mentioned)
        return rebuilt(node, named if is_meeting else lifted)

    looks: dict[Node, Node] = {}
    for name, value in let.naming:
        value = lifted(replaced(value, looks))
        if facts.throws(value) or kind_of(value).form != "pool" or not facts.mentions(value):
            naming.append((name, value))
        else:
            looks[name] = value
    body = lifted(replaced(let.body, looks))
    return Let(tuple(naming), body) if facts.mentions(body) else let


def _with(rest: Node, found: Mapping[Node, Node]) -> Node:
    return folded(new) if (new := replaced(rest, found)) is rest else new


def _next_question(let: Let) -> Question:
    """Return all that is asked of the first name needed that depends on no other.

    One that can be summed up goes before one whose whole hand is wanted.
    """
    values = dict(let.naming)
    ready = {name: value for name, value in let.naming if not facts.mentions(value)}
    parts = [let.body, *values.values()]
    whole = None
    for name in (name for name in _in_order_of_need(let.body, values, set()) if name in ready):
        question = _question(name, ready, parts)
        if not any(kind_of(look).form == "pool" for look in question.looks):
            return question
        whole = whole or question
    assert whole
    scores = (part.score for root in parts for part in facts.walk(root) if isinstance(part, Scored))
    return whole._replace(marks_added=any(isinstance(score, Count) and score.added for score in scores))


def _in_order_of_need(node: Node, values: Mapping[Name, Node], seen: set[Name]) -> Iterator[Name]:
    for name in facts.mentions(node):
        if name not in seen:
            seen.add(name)
            yield from _in_order_of_need(values[name], values, seen)
            yield name


def _question(first: Name, ready: Mapping[Name, Node], parts: Sequence[Node]) -> Question:
    names: dict[Name, None] = {}
    wanted = {first: None}
    while wanted.keys() != names.keys():  # a look at two pools ties them together
        names, looks, seen = wanted, dict[Node, Tests](), set[int]()
        for part in parts:
            _find_looks(part, names, ready, looks, seen)
        wanted = names | {name: None for look in looks for name in facts.mentions(look)}
    if first in looks:
        looks = {first: None} if kind_of(first).form == "record" else looks
    return Question(tuple((name, ready[name]) for name in names), tuple(looks), tuple(looks.values()))


def _find_looks(
    node: Node,
    names: Mapping[Name, None],
    ready: Mapping[Name, Node],
    looks: dict[Node, Tests],
    seen: set[int],
) -> None:
    if names.keys().isdisjoint(facts.mentions(node)) or id(node) in seen:
        return
    seen.add(id(node))
    match node:
        case Operation(op, (look, Constant(value=number))) if op in COMPARISONS and _is_look(look, ready):
            if (tests := looks.setdefault(look, ())) is not None and (op, number) not in tests:
                looks[look] = (*tests, (op, number))
        case _ if _is_look(node, ready):
            looks[node] = None
        case _:
            for part in children(node):
                _find_looks(part, names, ready, looks, seen)


def _is_look(node: Node, ready: Mapping[Name, Node]) -> bool:
    """Whether it reads named dice as they lie, or a field of a named record, and needs nothing else."""
    if isinstance(node, Field):
        return node.record in ready
    return _only_looks(node) and all(name in ready for name in facts.mentions(node))


@remembered
def _only_looks(node: Node) -> bool:
    if isinstance(node, Stepped) and isinstance(node.step, ThrowAgain):
        return False
    if isinstance(node, Scored | Stepped):
        return not node.numbers and _only_looks(node.pool)
    if isinstance(node, Mixed | Without | Beats):
        return all(map(_only_looks, children(node)))
    return isinstance(node, Name | KnownDice)
