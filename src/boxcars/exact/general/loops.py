"""A loop is solved as an absorbing Markov chain on the states that it can reach."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from boxcars import limits
from boxcars.errors import NEVER_STOPS, LimitError, NeverEnds, OverBudget, Unplayable
from boxcars.exact.algebra.chains import eliminated, postorder
from boxcars.exact.algebra.weights import mapped, mixed, of_fractions
from boxcars.exact.general.formulas import formula, is_formula
from boxcars.exact.general.simplify import folded, picked, replaced, truth_of
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.frozen import Frozen
from boxcars.model.kinds import bounds, kind_of
from boxcars.model.numbers import Span, ends
from boxcars.model.substitution import standing_for
from boxcars.model.tree import Field, If, Let, Loop, Name, Node, Operation, Record

Solve: TypeAlias = Callable[[Node], Mapping[Any, int]]
State: TypeAlias = tuple[Any, ...]
InState: TypeAlias = Callable[[State], Mapping[Any, int]]
"""Gives the odds of one part of a loop in a state."""
_SPARE_STATES = 500
_TURNS_BEFORE_DOUBT = 4
_MANY_TURNS, _SELDOM = 100, 0.01
_TOO_RARE_TO_MATTER = 10**30


class End(Frozen):
    """An absorbing state: the loop has stopped, with this result."""

    value: Any


def with_values_put_in(node: Node, parts: Sequence[Node], solve: Solve) -> InState:
    """Return the node's odds as a function of the values of some of its parts."""
    kinds = list(map(kind_of, parts))
    return lambda row: solve(replaced(node, dict(zip(parts, map(standing_for, row, kinds), strict=True))))


def next_value(loop: Loop, place: int) -> Node:
    return folded(Field(loop.turn, place))


def without_idle_state(loop: Loop) -> Loop:
    """Return the loop without the names that neither its end nor its result rests on."""
    names = [name for name, _ in loop.state]
    wanted, needed = {*facts.mentions(loop.stop), *facts.mentions(loop.result)}, set[Name]()
    while wanted != needed:
        needed = wanted
        wanted = needed.union(*(facts.mentions(next_value(loop, names.index(name))) for name in needed))
    places = [place for place, name in enumerate(names) if name in needed]
    return loop.but(state=tuple(loop.state[place] for place in places), turn=picked(loop.turn, places))


def drifts(loop: Loop) -> list[set[int]]:
    """Return, for each name, the signs of the changes that a turn can make to it."""
    return [
        directions(next_value(loop, place), name) if kind_of(name).form == "number" else {-1, 1}
        for place, (name, _) in enumerate(loop.state)
    ]


def directions(value: Node, name: Name) -> set[int]:
    match value:
        case Let():
            return directions(value.body, name)
        case If():
            return set().union(*(directions(then, name) for _, then in value.lines))
        case Operation("+", terms) if name in terms:
            others = list(terms)
            others.remove(name)
            low, high = ends(bounds(Operation("+", tuple(others))))
            return {sign for sign, may in ((-1, low < 0), (1, high > 0)) if may}
    return set() if value is name else {-1, 1}


def widened(state: State, drifts: Sequence[set[int]]) -> State:
    """Return bounds on every state that can come of this one."""

    def wide(value: Any, signs: set[int]) -> Span:
        low, high = ends(value)
        return Span(-math.inf if -1 in signs else low, math.inf if 1 in signs else high)

    return tuple(wide(value, signs) if signs else value for value, signs in zip(state, drifts, strict=True))


class TooManyMoves(Exception):
    """A chain has grown past the size up to which it is the best method."""


class Chain:
    """The states of a loop and the moves between them.

    `ignored` is the place of a name that is set back to 0 after each turn.
    """

    def __init__(
        self, loop: Loop, solve: Solve, work: Work, most_moves: float = math.inf, ignored: int | None = None
    ) -> None:
        self.loop, self.solve, self.work, self.ignored = loop, solve, work, ignored
        self.names = [name for name, _ in loop.state]
        self.stop, self.turn, self.result = map(self.in_state, (loop.stop, loop.turn, loop.result))
        starts = self.starts(Record.of(start for _, start in loop.state))
        self.moves: dict[State | None, Mapping[Any, int]] = {None: starts}
        """The weight of each state or `End` that can follow a state. `None` comes before the first."""
        self.onward: dict[State | None, list[State]] = {None: list(starts)}
        self.unfollowed: list[State] = []
        self._turns, self._still_going = 0, 1.0
        try:
            self._explore(most_moves)
        except OverBudget as error:
            if self._turns < _MANY_TURNS or self._still_going < _SELDOM:
                raise
            raise type(error)(
                f"{error.message} After {self._turns:,} turns, the loop still goes on "
                f"{self._still_going:.0%} of the time, so it may never end."
            ) from None

    def starts(self, values: Record) -> Mapping[State, int]:
        return self.solve(values)

    def in_state(self, node: Node) -> InState:
        if is_formula(node, ()):
            value = formula(node, self.names)
            return lambda state: {value(state): 1}
        return with_values_put_in(node, self.names, self.solve)

    def after_turn(self, state: State) -> Mapping[State, int]:
        return self.turn(state)

    @cached_property
    def drifts(self) -> list[set[int]]:
        return drifts(self.loop)

    def base(self, state: State) -> State:
        return state if self.ignored is None else (*state[: self.ignored], 0, *state[self.ignored + 1 :])

    def _moves_from(self, state: State) -> Mapping[Any, int] | None:
        if len(stops := self.stop(state)) == 1 and Span not in map(type, state):
            return self._after(state, truth_of(*stops))
        stops = mapped(stops, truth_of)
        if Span in map(type, state) and stops.keys() != {1}:
            return None
        parts = [(weight, self._after(state, truth)) for truth, weight in stops.items()]
        return parts[0][1] if len(parts) == 1 else mixed(parts, self.work)

    def _after(self, state: State, stops: Any) -> Mapping[Any, int]:
        if isinstance(stops, Span):
            return self._beyond(state)
        return mapped(self.result(state), End) if stops else self.after_turn(state)

    def _beyond(self, state: State) -> Mapping[Any, int]:
        """Return bounds on the result, from a state that is not followed."""
        return mapped(self.result(widened(state, self.drifts)), End)

    def _explore(self, most_moves: float) -> None:
        """Find every state if there are few enough, or else go well past those that are at all likely."""
        work, most = self.work, math.inf
        frontier = list(dict.fromkeys(self.moves[None]))
        seen, chances, has_ended = set(frontier), self._after_a_turn({None: 1.0}), False
        while frontier and len(seen) < most:
            level, frontier = frontier, []
            turns = self._turns = self._turns + 1
            if turns >= _TURNS_BEFORE_DOUBT and turns.bit_count() == 1:
                self._refuse_runaway(level[0], level[-1])
            if turns > limits.ROUNDS and not has_ended:
                raise LimitError(
                    f"This loop cannot end within the limit of {limits.ROUNDS:,} turns. Check its until."
                )
            for state in work.each(level):
                try:
                    moves = self._moves_from(state)
                except LimitError as error:  # a number has grown too long
                    if isinstance(error, OverBudget) or most == math.inf:
                        raise
                    moves = None
                if moves is None:
                    self.unfollowed.append(state)
                    continue
                if (most_moves := most_moves - len(moves)) < 0:
                    self._refuse_runaway(state)
                    raise TooManyMoves
                onward = [to for to in moves if type(to) is not End]
                has_ended = has_ended or len(onward) < len(moves)
                self.moves[state] = moves
                self.onward[state] = onward = onward if self.ignored is None else list(map(self.base, onward))
                for to in onward:
                    if to not in seen:
                        seen.add(to)
                        frontier.append(to)
            if most == math.inf and frontier:
                chances = self._after_a_turn(chances)
                self._still_going = sum(chances.values())
                if self._still_going < 10.0**-work.digits:
                    most = 3 * len(seen) + _SPARE_STATES
        self.unfollowed += frontier

    def _refuse_runaway(self, *states: State) -> None:
        """Refuse a loop that has moved away from its end for good, as `a = a + 1` has from `a < 0`."""
        for state in states if is_formula(self.loop.stop, ()) else ():
            try:
                stops = self.stop(widened(state, self.drifts))
            except Unplayable:  # bounds may be refused where no true state is
                continue
            if stops.keys() == {0}:
                raise NeverEnds(NEVER_STOPS)

    def _after_a_turn(self, chances: Mapping[State | None, float]) -> dict[State | None, float]:
        after: dict[State | None, float] = defaultdict(float)
        for state, chance in self.work.each(chances.items()):
            total = sum((moves := self.moves.get(state, {})).values())
            for to, weight in moves.items():
                if type(to) is not End:
                    after[to if self.ignored is None else self.base(to)] += chance * (weight / total)
        return after

    def in_order(self) -> list[State | None]:
        """Return the states in reverse postorder, so that moves lead to later states wherever they can."""
        return postorder(None, lambda state: self.onward.get(state, ()))[::-1]

    def refuse_endless(self) -> None:
        """Refuse a loop that can reach a state from which it never stops."""
        sources = defaultdict[Any, list[Any]](list, {End: list(self.unfollowed)})
        for state, onward in self.onward.items():
            for to in onward if len(onward) == len(self.moves[state]) else [End]:
                sources[to].append(state)
        if self.moves.keys() - postorder(End, sources.__getitem__):
            raise NeverEnds(NEVER_STOPS)

    def ends(self) -> Mapping[Any, int]:
        """Return the odds of the loop's result."""
        self.refuse_endless()
        self.moves |= {state: self._beyond(state) for state in self.unfollowed}
        found = self.absorbed(self.in_order())
        if self.unfollowed:
            _refuse_meanless(found, sum(found.values()))
        return found

    def absorbed(self, order: list[State | None]) -> Mapping[Any, int]:
        rows = dict[Any, dict[Any, Fraction]]()
        for state, moves in self.work.each(self.moves.items()):
            total = sum(moves.values())
            rows[state] = {to: Fraction(weight, total) for to, weight in moves.items()}
        return mapped(of_fractions(eliminated(rows, order, self.work)), lambda end: end.value)


def _refuse_meanless(found: Mapping[Any, int], total: int) -> None:
    """Refuse a result that doubles as fast as its chance halves. Its listed part would pass for a mean."""
    numbers = ((value, weight) for value, weight in found.items() if type(value) in (int, Fraction))
    rarest = sum(abs(value) * weight for value, weight in numbers if weight * _TOO_RARE_TO_MATTER < total)
    if rarest * 10**9 > total:
        raise Unplayable(
            "This loop's result grows so fast that it has no mean. Cap it, as with min(..., 1000)."
        )
