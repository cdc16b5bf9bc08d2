"""Quicker ways through a loop: with fewer states, for a running total, and for no way back."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from boxcars.exact.algebra import arithmetic
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.general.formulas import largest_parts
from boxcars.exact.general.loops import Chain, End, InState, Solve, State, directions, next_value
from boxcars.exact.general.simplify import folded, inside, replaced
from boxcars.exact.shortcuts import markov, turns
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Span
from boxcars.model.tree import Constant, Field, Let, Loop, Name, Node, Operation, Record, Refusal, children

_MOST_STATES = 500
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MAY_FAIL = ("inverse", "^", "pow", "%", "rem")


def knowing_it_goes_on(loop: Loop) -> Loop:
    """Return the loop without the tests in its turn that `until` has answered, such as "if still alive"."""
    known: dict[Node, Node] = {}
    is_either = isinstance(loop.stop, Operation) and loop.stop.op == "or"
    for test in children(loop.stop) if is_either else [loop.stop]:
        if turns.is_test(test) and facts.mentions(test):
            known[test] = Constant(0)
            if test.op in _OPPOSITES:
                known[test.but(op=_OPPOSITES[test.op])] = Constant(1)
    return loop.but(turn=replaced(loop.turn, known))


def with_tests_as_state(loop: Loop) -> Loop:
    """Return the loop with each name that is only ever tested replaced by the answers to those tests.

    If `card = 1` is all that is asked of the last card, the state has that truth, and not the card.
    """
    for name, start in loop.state:
        uses = largest_parts(Record.of([loop.stop, loop.turn, loop.result]), {name}, _is_name_or_its_test)
        if name not in uses and (len(uses) == 1 or not facts.throws(start)):
            loop = _with_tests_for(loop, name, uses)
    return loop


def _is_name_or_its_test(node: Node) -> bool:
    if not turns.is_test(node):
        return isinstance(node, Name)
    return len(facts.mentions(node)) == 1 and not any(map(_may_fail, facts.walk(node)))


def _may_fail(node: Node) -> bool:
    match node:
        case Operation("%", (_, Constant(int(divisor)))):
            return divisor == 0
    return isinstance(node, Refusal) or (isinstance(node, Operation) and node.op in _MAY_FAIL)


def _with_tests_for(loop: Loop, name: Name, tests: list[Node]) -> Loop:
    answers: dict[Node, Name] = {
        test: Name(name.label, Constant(Span(0, 1)), is_state=True) for test in tests
    }
    others = [place for place, (each, _) in enumerate(loop.state) if each is not name]
    place = [each for each, _ in loop.state].index(name)

    def tested(value: Node, before: list[Node]) -> Node:
        new = Name("", value)
        fields = (*before, *(replaced(test, {name: new}) for test in tests))
        return folded(Let(((new, value),), Record.of(fields)))

    def following(record: Node) -> Node:
        return tested(folded(Field(record, place)), [folded(Field(record, other)) for other in others])

    starts = [
        (answers[test], folded(Field(tested(loop.state[place][1], []), n))) for n, test in enumerate(tests)
    ]
    turn, stop, result = (replaced(part, answers) for part in (loop.turn, loop.stop, loop.result))
    return Loop((*(loop.state[other] for other in others), *starts), inside(turn, following), stop, result)


class QuickChain(Chain):
    """A chain whose turn is compiled, and in which states that will go on alike are one."""

    def __init__(self, loop: Loop, solve: Solve, work: Work, most_moves: float, ignored: int | None = None):
        read = facts.mentions(loop.turn)
        self._read = [place for place, (name, _) in enumerate(loop.state) if name in read]
        """The places of the names that a turn reads."""
        self._first_alike: dict[State, State] = {}
        super().__init__(loop, solve, work, most_moves, ignored)

    def in_state(self, node: Node) -> InState:
        return turns.in_state(node, self.names, self.solve, self.work)

    def starts(self, values: Record) -> Mapping[State, int]:
        return self._merged(mapped(self.solve(values), partial(turns.counted, kind_of(values))))

    def after_turn(self, state: State) -> Mapping[State, int]:
        return self._merged(self.turn(state))

    def _merged(self, states: Mapping[State, int]) -> Mapping[State, int]:
        return states if len(self._read) == len(self.names) else mapped(states, self._standing_for)

    def _standing_for(self, state: State) -> State:
        """Return the first state found that goes on to the same turn as this one."""
        if self.stop(state).keys() != {0} or Span in map(type, state):
            return state
        return self._first_alike.setdefault(tuple([state[place] for place in self._read]), state)

    def ends(self) -> Mapping[Any, int]:
        return mapped(super().ends(), turns.listed)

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


def by_running_total(loop: Loop, solve: Solve, work: Work, most_moves: float) -> Weights | None:
    """Solve a loop whose result only adds up what each turn gives, such as a count of its turns.

    The other names are then the whole state, and the result is the points scored along their chain.
    """
    total, in_turn = loop.result, facts.mentions(loop.turn)
    if not isinstance(total, Name) or total in facts.mentions(loop.stop) or in_turn.get(total) != 1:
        return None
    starts = dict(loop.state)
    value = next_value(loop, place := list(starts).index(total))
    match value.body if isinstance(value, Let) else value:
        case Operation("+", terms) if total in terms and directions(value, total) == {1}:
            from_zero = loop.but(state=tuple((starts | {total: Constant(0)}).items()))
        case _:
            return None
    chain = QuickChain(from_zero, solve, work, most_moves, ignored=place)
    if chain.unfollowed or len(chain.moves) > _MOST_STATES:
        return None
    order = {state: number for number, state in enumerate(chain.in_order())}

    def numbered(to: State | End) -> tuple[int, int]:
        return (len(order), 0) if isinstance(to, End) else (order[chain.base(to)], to[place])

    rows = [mapped(chain.moves[state], numbered) for state in order]
    is_endless = any(to <= here for here, row in enumerate(rows) for to, _ in row)
    if not is_endless or not all(type(points) is int and points < 1000 for row in rows for _, points in row):
        return None
    chain.refuse_endless()
    gained = markov.total_points(rows, True, work)
    return arithmetic.operate("+", [gained, Weights.of(solve(starts[total]))], work)
