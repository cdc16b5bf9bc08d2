"""A roll with names is solved by conditioning: one name is settled at a time, and its value is put in.

Only what the rest of the roll asks of the name is kept. For `let p = 9d6 in if p count=6 > 1 then 2d8 else
0`, that is one truth, and two rolls are left: `2d8` and `0`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from boxcars.errors import Unplayable
from boxcars.exact.algebra.weights import Rows, mapped
from boxcars.exact.general.formulas import Formula, Formulas, is_formula, largest_parts
from boxcars.exact.general.simplify import folded, refusal, replaced, truth_of
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.kinds import NUMBER, kind_of
from boxcars.model.numbers import COMPARISONS
from boxcars.model.scores import Count
from boxcars.model.steps import ThrowAgain
from boxcars.model.substitution import standing_for
from boxcars.model.tree import (
    Beats,
    Constant,
    Field,
    Given,
    If,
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

Test: TypeAlias = tuple[str, Any]
Tests: TypeAlias = tuple[Test, ...] | None
"""The comparisons that are all that is asked of a look, if that is so."""


class Question(NamedTuple):
    """All that a roll asks of some names."""

    naming: Naming
    looks: tuple[Node, ...]
    tests: tuple[Tests, ...] = ()
    marks_added: bool = False
    """Whether a later score will tell added dice from the others."""


Answers: TypeAlias = Callable[[Question], Rows]
Settled: TypeAlias = tuple[Mapping[Any, int], bool]
"""The weight of each roll that is left, and `False`. If nothing is left to throw, that of each value, and
`True`."""


def settle(let: Let, answer: Answers, work: Work) -> Settled:
    """Settle the next name."""
    question = _next_question(let := with_all_pools_named(let))
    try:
        rows = answer(question)
    except Unplayable as error:
        return {_with(_rest(let, question), dict.fromkeys(question.looks, refusal(error))): 1}, False
    return conditioned(let, question, rows, work)


def _rest(let: Let, question: Question) -> Node:
    settled = dict(question.naming)
    others = tuple(pair for pair in let.naming if pair[0] not in settled)
    return Let(others, let.body) if others else let.body


def conditioned(let: Let, question: Question, rows: Rows, work: Work) -> Settled:
    """Return what is left of a roll for each row of answers to a question about its names."""
    rest = _rest(let, question)
    if isinstance(rest, Record) and rest.values == question.looks:
        return rows, True
    uses = _Uses(question)
    if uses.is_one(rest):
        return mapped(rows, uses.formulas.of(rest), work), True

    def left(found: tuple[tuple[Node, Any], ...]) -> Node:
        return _with(rest, {use: _node_for(value, use) for use, value in found})

    return mapped(mapped(rows, partial(uses.reached, rest), work), left, work), False


def _node_for(value: Any, use: Node) -> Node:
    """Only a hand or a record needs its kind, which is slow to find for a long table's texts."""
    return standing_for(value, kind_of(use) if isinstance(value, tuple) else NUMBER)


class _Uses:
    """A use is a largest part of a roll that is a formula of the looks that have been answered."""

    def __init__(self, question: Question) -> None:
        self.names, self.looks = {name for name, _ in question.naming}, set(question.looks)
        self.formulas = Formulas(question.looks)
        self._parts: dict[int, tuple[list[tuple[Node, Formula]], list[If]]] = {}

    def is_one(self, node: Node) -> bool:
        mentioned = facts.mentions(node)
        return bool(mentioned) and self.names.issuperset(mentioned) and is_formula(node, self.looks)

    def reached(self, roll: Node, row: tuple[Any, ...]) -> tuple[tuple[Node, Any], ...]:
        """Return the value of each use that the roll may reach, given this row of answers."""
        found: dict[Node, Any] = {}
        self._reach(roll, row, found, set())
        return tuple(found.items())

    def _reach(self, node: Node, row: tuple[Any, ...], found: dict[Node, Any], seen: set[int]) -> None:
        uses, forks = self._parts.get(id(node)) or self._parts.setdefault(id(node), self._outside_ifs(node))
        for use, value_of in uses:
            try:
                found[use] = value_of(row)
            except Unplayable as error:
                found[use] = refusal(error)
        for fork in forks:
            if id(fork) in seen:
                continue
            seen.add(id(fork))
            for when, then in fork.cases:
                self._reach(when, row, found, seen)
                truth = truth_of(found[when]) if when in found else None
                if truth != 0:
                    self._reach(then, row, found, seen)
                if truth == 1:
                    break
            else:
                self._reach(fork.otherwise, row, found, seen)

    def _outside_ifs(self, node: Node) -> tuple[list[tuple[Node, Formula]], list[If]]:
        """Return its uses that stand in no `if`, and the outermost `if`s that hold others."""
        parts = largest_parts(node, self.names, lambda part: self.is_one(part) or isinstance(part, If))
        forks = [part for part in parts if isinstance(part, If) and not self.is_one(part)]
        return [(part, self.formulas.of(part)) for part in parts if self.is_one(part)], forks


def with_all_pools_named(let: Let) -> Let:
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
    whole = None
    needed = [name for name in in_order_of_need(let.body, values, set()) if name in ready]
    if all(kind_of(name).form == "record" for name in needed):  # such as the roll that all others must beat
        needed.sort(key=lambda name: -sum(facts.mentions(part).get(name, 0) for part in children(let)))
    for name in needed:
        question = question_about([name], ready, let)
        if not any(kind_of(look).form == "pool" for look in question.looks):
            return question
        whole = whole or question
    assert whole
    scores = (part.score for part in facts.walk(let) if isinstance(part, Scored))
    return whole._replace(marks_added=any(isinstance(score, Count) and score.added for score in scores))


def in_order_of_need(node: Node, values: Mapping[Name, Node], seen: set[Name]) -> Iterator[Name]:
    """Yield the names that a node rests on, each after those that it rests on itself."""
    for name in facts.mentions(node):
        if name not in seen:
            seen.add(name)
            yield from in_order_of_need(values[name], values, seen)
            yield name


def question_about(first: Sequence[Name], ready: Mapping[Name, Node], let: Let) -> Question:
    """Return all that the roll asks of some ready names, and of those that are looked at with them."""

    def look_in(part: Node) -> tuple[Node, Test | None]:
        match part:
            case Operation(op, (look, Constant(number))) if op in COMPARISONS:
                return look, (op, number)
        return part, None

    names: dict[Name, None] = {}
    wanted, whole = dict.fromkeys(first), Record.of([let.body, *(value for _, value in let.naming)])
    while wanted.keys() != names.keys():  # a look at two pools ties them together
        names = wanted
        parts = largest_parts(whole, names.keys(), lambda part: _is_look(look_in(part)[0], ready))
        wanted = names | {name: None for part in parts for name in facts.mentions(part)}
    asked: dict[Node, list[Test | None]] = {}
    for look, test in map(look_in, parts):
        asked.setdefault(look, []).append(test)
    if first[0] in asked and kind_of(first[0]).form == "record":
        asked = {first[0]: [None]}
    tests = tuple(None if None in each else tuple(filter(None, each)) for each in asked.values())
    return Question(tuple((name, ready[name]) for name in names), tuple(asked), tests)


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
