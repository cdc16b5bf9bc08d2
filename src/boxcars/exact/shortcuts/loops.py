"""Quicker ways through a loop: for a running total, for a turn of plain throws, and for no way back."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from boxcars.errors import OverBudget, Unplayable
from boxcars.exact.algebra import arithmetic
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.general.formulas import formula, is_formula, largest_formulas
from boxcars.exact.general.loops import (
    Chain,
    End,
    InState,
    Solve,
    State,
    directions,
    next_value,
    with_values_put_in,
)
from boxcars.exact.general.simplify import folded
from boxcars.exact.shortcuts import markov
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.tree import Constant, If, Let, Loop, Name, Node, Operation, Record, rebuilt

_MOST_STATES = 500
_MOST_THROWS = 2


class QuickChain(Chain):
    def in_state(self, node: Node) -> InState:
        general = super().in_state(node)
        if is_formula(node, ()):
            return general
        return _by_throws(node, self.names, self.solve, general) or general

    def absorbed(self, order: list[State | None]) -> Mapping[Any, int]:
        return self._flowing_down(order) or super().absorbed(order)

    def _flowing_down(self, order: list[State | None]) -> Mapping[Any, int] | None:
        """Push whole weights through the states in one pass, on a scale for the longest path.

        This serves where no move leads back to an earlier state.
        """
        totals = {state: sum(self.moves[state].values()) - self.moves[state].get(state, 0) for state in order}
        depths, done = dict.fromkeys(order, 1), set[State | None]()
        for state in order:
            if not done.isdisjoint(onward := self.onward.get(state, ())):
                return None
            done.add(state)
            depth = depths[state] + 1
            for to in onward:
                if depths[to] < depth and to != state:
                    depths[to] = depth
        step, longest = math.lcm(*set(totals.values())), max(depths.values())
        if step > max(totals.values()) ** 3:  # so many kinds of turn that fractions are the shorter
            return None
        weights: dict[Any, int] = defaultdict(int, {None: step**longest})
        self.work.hold(len(order) / longest, longest * step.bit_length())
        for state in self.work.each(order):
            share = weights.pop(state) // totals[state]
            for to, weight in self.moves[state].items():
                if to != state:
                    weights[to] += share * weight
        return {end.value: weight for end, weight in weights.items()}


def by_running_total(loop: Loop, solve: Solve, work: Work) -> Weights | None:
    """Solve a loop whose result only adds up what each turn gives, such as a count of its turns.

    The other names are then the whole state, and the result is the points scored along their chain.
    """
    names, total = [name for name, _ in loop.state], loop.result
    if (
        not isinstance(total, Name)
        or total in facts.mentions(loop.stop)
        or facts.mentions(loop.turn).get(total) != 1
    ):
        return None
    place, value = names.index(total), next_value(loop, names.index(total))
    value = value.body if isinstance(value, Let) else value
    if not (
        isinstance(value, Operation)
        and value.op == "+"
        and total in value.operands
        and directions(value, total) == {1}
    ):
        return None
    start = loop.state[place][1]
    chain = QuickChain(
        loop.but(state=(*loop.state[:place], (total, Constant(0)), *loop.state[place + 1 :])),
        solve,
        work,
        place,
    )
    if chain.unfollowed:
        return None
    order = {state: number for number, state in enumerate(chain.in_order())}

    def numbered(to: State | End) -> tuple[int, int]:
        return (len(order), 0) if isinstance(to, End) else (order[chain.base(to)], to[place])

    rows: list[markov.Moves] = []
    for state in order:
        rows.append(mapped(chain.moves[state], numbered))
        if not all(type(points) is int and points < 1000 for _, points in rows[-1]):
            return None
    is_endless = any(to <= here for here, row in enumerate(rows) for to, _ in row)
    if not is_endless or len(rows) > _MOST_STATES:
        return None
    chain.refuse_endless()
    return arithmetic.operate("+", [markov.total_points(rows, True, work), Weights.of(solve(start))], work)


def _by_throws(node: Node, names: Sequence[Name], solve: Solve, general: InState) -> InState | None:
    """Solve a turn that is arithmetic on its state and on throws that ask little of the state.

    In `hp = hp - 1d6`, the d6 is solved once, and not once for each value of `hp`.
    """
    naming, body = (node.naming, node.body) if isinstance(node, Let) else ((), node)
    thrown: dict[Name, Node] = {}
    inner = {name: value for name, value in naming if facts.throws(value) or kind_of(value).form == "pool"}
    results = {name: Name("", value) for name, value in inner.items() if kind_of(value).form == "number"}

    def arithmetic(part: Node) -> Node:
        if isinstance(part, Name) and part in results:
            thrown[results[part]] = part
            return results[part]
        if is_formula(part, ()) and inner.keys().isdisjoint(facts.mentions(part)):
            return part
        if isinstance(part, Operation | If | Record):
            return rebuilt(part, arithmetic)
        thrown[name := Name("", part)] = part
        return name

    outer = Let(tuple((n, arithmetic(value)) for n, value in naming if n not in inner), arithmetic(body))
    throws: Node = Let(tuple(inner.items()), Record(("",) * len(thrown), tuple(thrown.values())))
    if len(thrown) > _MOST_THROWS or not facts.mentions(throws).keys() <= set(names):
        return None
    if any(kind_of(part).form != "number" for part in thrown):
        return None
    asked = largest_formulas(throws := folded(throws), set(names))
    places: dict[Node, int] = {name: place for place, name in enumerate((*names, *thrown))}
    case_of, result = formula(Record((), tuple(asked)), places), formula(outer, places)
    thrown_in = with_values_put_in(throws, asked, solve)
    cases: dict[State, Mapping[Any, int]] = {}

    def turn(state: State) -> Mapping[Any, int]:
        try:
            if (case := case_of(state)) not in cases:
                cases[case] = thrown_in(case)
            return mapped(cases[case], lambda row: result(state + row))
        except OverBudget:
            raise
        except Unplayable:  # it may lie in a branch that this state does not take
            return general(state)

    return turn
