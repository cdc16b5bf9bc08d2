"""A loop whose names fall into independent parts is played turn by turn, with separate odds for each part.

While a duel goes on, what one side has left says nothing of the other, nor does the count of the rounds. So
two sides of 100 hit points are 200 states, and not 10,000 for each round.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from boxcars.exact.algebra.weights import crossed, mapped, mixed, of_fractions
from boxcars.exact.general.formulas import largest_formulas, largest_parts, rests_on
from boxcars.exact.general.loops import Solve, State, drifts, widened
from boxcars.exact.general.simplify import folded, replaced, truth_of
from boxcars.exact.shortcuts.turns import counted, in_state, is_test, is_worked_out, listed, worked_out
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import ANYTHING, Span, hull
from boxcars.model.tree import Let, Loop, Name, Naming, Node, Record

_States: TypeAlias = Mapping[State, int]
_BITS_BEFORE_ROUNDING = 300
_CASES_PER_TURN = 4


class _Split(NamedTuple):
    """One part's names, with the tests of earlier parts that its turn rests on, such as `rival > 0`."""

    names: frozenset[Name]
    heard: tuple[Node, ...]


class _Case(NamedTuple):
    """One way for the tests to come out in a turn. Given that, the parts are independent again."""

    chance: Fraction
    told: Mapping[Node, Any]
    """The answers to the tests that pass between the parts."""
    asked: tuple[Any, ...]
    """The values of what the loop's end asks of each part."""
    parts: tuple[_States, ...]


def independent_parts(loop: Loop) -> list[_Split] | None:
    """Return the loop's parts, each after those that it hears from, if it has two or more."""
    naming, record = _lines_of(loop)
    if len(loop.state) < 2 or not isinstance(record, Record):
        return None
    if not (is_worked_out(loop.stop) and is_worked_out(loop.result)):
        return None
    state = [name for name, _ in loop.state]
    lines = dict([*naming, *zip(state, record.values, strict=True)])
    part_of = {name: frozenset([name]) for name in lines}

    def tie(names: Iterable[Name]) -> None:
        joined = frozenset[Name]().union(*(part_of[name] for name in names))
        part_of.update(dict.fromkeys(joined, joined))

    def is_use(part: Node) -> bool:
        return isinstance(part, Name) or (is_test(part) and rests_on(part, lines.keys()))

    uses = {name: largest_parts(value, lines.keys(), is_use) for name, value in lines.items()}
    for use in largest_parts(loop.stop, lines.keys(), is_use):
        tie(facts.mentions(use))
    for name, used in uses.items():
        for use in used:
            tie([name, use] if isinstance(use, Name) else facts.mentions(use))
    for name, used in uses.items():  # a throw with no state behind it belongs to whatever tests it
        for other in (other for use in used for other in facts.mentions(use)):
            if part_of[other].isdisjoint(state):
                tie([name, other])
    heard: dict[frozenset[Name], dict[Node, None]] = {part_of[name]: {} for name in lines}
    for name, used in uses.items():
        from_others = [use for use in used if part_of[name].isdisjoint(facts.mentions(use))]
        heard[part_of[name]] |= dict.fromkeys(from_others)
    earlier = {part: [part_of[name] for name in facts.mentions(Record.of(heard[part]))] for part in heard}
    try:
        order = list(TopologicalSorter(earlier).static_order())
    except CycleError:
        return None
    return [_Split(part, tuple(heard[part])) for part in order] if len(order) > 1 else None


def _lines_of(loop: Loop) -> tuple[Naming, Node]:
    return (loop.turn.naming, loop.turn.body) if isinstance(loop.turn, Let) else ((), loop.turn)


class _Part:
    def __init__(self, loop: Loop, split: _Split, tests: Iterable[Node], solve: Solve, work: Work) -> None:
        naming, record = _lines_of(loop)
        assert isinstance(record, Record)
        own = [place for place, (name, _) in enumerate(loop.state) if name in split.names]
        self.names, self.heard, self.work = [loop.state[place][0] for place in own], split.heard, work
        self.tells = [test for test in tests if rests_on(test, split.names)]
        starts = Record.of([loop.state[place][1] for place in own])
        self.starts: _States = mapped(solve(starts), partial(counted, kind_of(starts)))
        answers: dict[Node, Name] = {test: Name("", test) for test in split.heard}
        following = Record.of([*(record.values[place] for place in own), *self.tells])
        turn = Let(tuple(pair for pair in naming if pair[0] in split.names), following)
        given = [*self.names, *answers.values()]
        self.turn = cache(in_state(folded(replaced(turn, answers)), given, solve, work))
        self.for_stop = largest_formulas(loop.stop, set(self.names))
        self.for_result = largest_formulas(loop.result, set(self.names))
        self.stop_asks = cache(worked_out(Record.of(self.for_stop), self.names))
        self.result_asks = worked_out(Record.of(self.for_result), self.names)

    def after_a_turn(self, states: _States, heard: tuple[Any, ...]) -> list[_Case]:
        moves = ((weight, self.turn(state + heard)) for state, weight in states.items())
        return self.cases(mixed(moves, self.work))

    def cases(self, rows: Mapping[tuple[Any, ...], int]) -> list[_Case]:
        """Sort its states by how they answer the tests. Each row is a state, and then what it tells."""
        found: dict[tuple[Any, Any], dict[State, int]] = defaultdict(dict)
        size, total = len(self.names), sum(rows.values())
        for row, weight in rows.items():
            found[row[size:], self.stop_asks(row[:size])][row[:size]] = weight
        cases = []
        for (told, asked), states in found.items():
            chance = Fraction(sum(states.values()), total)
            cases.append(_Case(chance, dict(zip(self.tells, told, strict=False)), asked, (states,)))
        return cases


class Race:
    def __init__(self, loop: Loop, splits: Sequence[_Split], solve: Solve, work: Work) -> None:
        tests = {test: None for split in splits for test in split.heard}
        self.loop, self.work = loop, work
        self.parts = [_Part(loop, split, tests, solve, work) for split in splits]
        self.stop = worked_out(loop.stop, [each for part in self.parts for each in part.for_stop])
        self.result = worked_out(loop.result, [each for part in self.parts for each in part.for_result])

    def ends(self) -> Mapping[Any, int] | None:
        """Return the odds of the loop's result, or `None` if it is stuck or its parts prove too entangled.

        A test that turns true once and for all, such as "bloodied", adds only one case in each turn.
        """
        ends: dict[Any, Fraction] = defaultdict(Fraction)
        going, doubt = [_Case(Fraction(1), {}, (), tuple(part.starts for part in self.parts))], None
        for turns in count():
            before, ended, going = going, Fraction(0), []
            for case in (case for each in self.work.each(before) for case in self._cases(each, not turns)):
                if (stops := truth_of(self.stop(case.asked))) == 1:
                    for value, chance in self._results(case):
                        ends[value] += chance
                        ended += chance
                elif stops == 0 and Span not in map(type, case.told.values()):
                    going.append(self._shortened(case))
            going = [case for case in going if case.chance]
            if doubt is None and ended + _chance_of(going) < _chance_of(before):
                doubt = self._bounds(before)
            if self.work.is_negligible(_chance_of(going)):
                break
            is_stuck = turns and not ended and _states_in(going) == _states_in(before)
            if is_stuck or len(going) > _CASES_PER_TURN * (turns + 1):
                return None
        if left := 1 - sum(ends.values()):
            ends[self._bounds(going) if doubt is None else doubt] += left
        return mapped(of_fractions({value: chance for value, chance in ends.items() if chance}), listed)

    def _cases(self, going: _Case, is_first: bool) -> list[_Case]:
        """Return each way that the next turn can go or, at first, that the loop can start."""
        cases = [_Case(going.chance, {}, (), ())]
        for part, states in zip(self.parts, going.parts, strict=True):
            moved = cache(partial(part.after_a_turn, states))
            cases = [
                _Case(a.chance * b.chance, {**a.told, **b.told}, a.asked + b.asked, a.parts + b.parts)
                for a in self.work.each(cases)
                for b in (part.cases(states) if is_first else moved(tuple(a.told[t] for t in part.heard)))
            ]
        return cases

    def _results(self, case: _Case) -> Iterator[tuple[Any, Fraction]]:
        rows: Mapping[tuple[Any, ...], int] = {(): 1}
        for part, states in zip(self.parts, case.parts, strict=True):
            if part.for_result:
                rows = crossed(rows, mapped(states, part.result_asks), tuple.__add__, self.work)
        share = case.chance / sum(rows.values())
        for value, weight in mapped(rows, self.result).items():
            yield value, self._rounded_down(share * weight)

    def _rounded_down(self, chance: Fraction) -> Fraction:
        if self.work.exact or chance.denominator.bit_length() < _BITS_BEFORE_ROUNDING + 4 * self.work.digits:
            return chance
        unit = self.work.rounding_unit()
        return Fraction(chance.numerator * unit // chance.denominator, unit)

    def _shortened(self, case: _Case) -> _Case:
        """Leave out the states that are known only by their bounds, and round long weights down."""
        chance, parts = case.chance, []
        for states in case.parts:
            total, cut = sum(states.values()), 0
            if not self.work.exact and total.bit_length() > _BITS_BEFORE_ROUNDING + 4 * self.work.digits:
                cut = total.bit_length() - self.work.rounding_unit().bit_length()
            kept = {s: w >> cut for s, w in states.items() if w >> cut and Span not in map(type, s)}
            chance *= Fraction(sum(kept.values()) << cut, total)
            parts.append(kept)
        return case._replace(chance=self._rounded_down(chance), parts=tuple(parts))

    def _bounds(self, going: Sequence[_Case]) -> Any:
        """Return bounds on the result, whatever the turns from here on do."""
        now = {
            name: hull(values) if kind_of(name).form == "number" else ANYTHING
            for part, states in zip(self.parts, _states_in(going), strict=True)
            for name, values in zip(part.names, zip(*states, strict=True), strict=False)
        }
        names = [name for name, _ in self.loop.state]
        wide = widened(tuple(now[name] for name in names), drifts(self.loop))
        return worked_out(self.loop.result, names)(wide)


def _chance_of(cases: Sequence[_Case]) -> Fraction:
    return sum((case.chance for case in cases), Fraction(0))


def _states_in(cases: Sequence[_Case]) -> list[set[State]]:
    """Return, for each part, the states that it has in any of the cases."""
    return [set().union(*states) for states in zip(*(case.parts for case in cases), strict=True)]
