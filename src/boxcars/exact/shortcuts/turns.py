"""A loop's turn is compiled once, to a function from a state to the odds of the next.

The general method puts each state's values into the tree and solves that afresh. Here only the throws are
solved, once for each thing that they ask of the state: in `hp = hp - 1d6`, the d6 is solved once in all.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from boxcars.errors import OverBudget, Unplayable
from boxcars.exact.algebra.weights import crossed, mapped, mixed
from boxcars.exact.general.formulas import Formula, Formulas, Plain, largest_formulas
from boxcars.exact.general.hands import looked_at
from boxcars.exact.general.loops import InState, Solve, State, with_values_put_in
from boxcars.exact.general.simplify import folded, replaced, truth_of, vague
from boxcars.exact.work import Work
from boxcars.model import decks, facts
from boxcars.model.dice import Shown, dice_count, refuse_short_deck
from boxcars.model.frozen import remembered
from boxcars.model.kinds import Kind, kind_of
from boxcars.model.numbers import Span
from boxcars.model.steps import ThrowAgain
from boxcars.model.tree import (
    Beats,
    Draw,
    If,
    KnownDice,
    Let,
    Mixed,
    Name,
    Naming,
    Node,
    Operation,
    Record,
    Scored,
    Stepped,
    Text,
    Without,
    children,
    rebuilt,
)

Counted: TypeAlias = frozenset[tuple[Shown, int]]
"""A pool as each face with its copies, so that a shoe of six decks is no longer than one deck."""
_Names: TypeAlias = tuple[Name, ...]


class _InDoubt(Exception):
    """A value that decides what is thrown is known only by its bounds."""


def counted(kind: Kind, value: Any) -> Any:
    """Return a value of the solver's with each pool in it counted."""
    if not isinstance(value, tuple):
        return value
    if kind.form == "pool":
        return frozenset(Counter(value).items())
    return tuple(map(counted, kind.fields, value))


def listed(value: Any) -> Any:
    """Undo `counted`."""
    if isinstance(value, frozenset):
        return tuple([die for die, copies in sorted(value) for _ in range(copies)])
    return tuple(map(listed, value)) if isinstance(value, tuple) else value


@remembered
def is_worked_out(node: Node) -> bool:
    """Say whether it follows from the values of its names, by arithmetic and by looking at pools."""
    if isinstance(node, Scored | Stepped):
        throws = isinstance(node, Stepped) and isinstance(node.step, ThrowAgain)
        return not throws and not node.numbers and is_worked_out(node.pool)
    return isinstance(node, Plain | Mixed | Without | Beats) and all(map(is_worked_out, children(node)))


def worked_out(node: Node, parts: Sequence[Node]) -> Formula:
    """Return such a node's value as a function of the values of these parts of it."""
    return _PoolFormulas(parts).of(node)


def in_state(node: Node, names: Sequence[Name], solve: Solve, work: Work) -> InState:
    """Return the node's odds as a function of the names' values. Pools go in and come out counted."""
    compiled = _Compiler(solve, work).odds(node, tuple(names))
    if is_worked_out(node):
        return compiled
    general, as_counted = with_values_put_in(node, names, solve), partial(counted, kind_of(node))

    def odds(state: State) -> Mapping[Any, int]:
        try:
            return compiled(state)
        except OverBudget:
            raise
        except (Unplayable, _InDoubt):  # the fault may lie in a name that this state does not need
            return mapped(general(listed(state)), as_counted)

    return odds


class _PoolFormulas(Formulas):
    def built(self, node: Node) -> Formula:
        if isinstance(node, KnownDice):
            pool = counted(kind_of(node), node.shows)
            return lambda row: pool
        if isinstance(node, Plain):
            return super().built(node)
        parts, seen = [self.of(part) for part in children(node)], cache(partial(_seen, node))
        return lambda row: seen(*[part(row) for part in parts])


def _seen(node: Node, *pools: Counted | Span) -> Any:
    """Return the value of a node whose children are these pools."""
    known = [pool for pool in pools if isinstance(pool, frozenset)]
    if len(known) < len(pools):
        return vague(node)
    if isinstance(node, Without):
        return _without(*known)
    if isinstance(node, Mixed):
        return frozenset(_all_copies(known).items())
    return counted(kind_of(node), looked_at(node, dict(zip(children(node), map(listed, known), strict=True))))


def _all_copies(pools: Sequence[Counted]) -> dict[Shown, int]:
    copies: dict[Shown, int] = {}
    for pool in pools:
        for die, more in pool:
            copies[die] = copies.get(die, 0) + more
    return copies


def _without(pool: Counted, other: Counted) -> Counted:
    taken: dict[Any, int] = {}
    for (worth, marks), copies in other:
        taken[worth, marks.symbols] = taken.get((worth, marks.symbols), 0) + copies
    touched = [each for each in pool if (each[0][0], each[0][1].symbols) in taken]
    left = []
    for (worth, marks), copies in sorted(touched):
        gone = min(copies, taken[worth, marks.symbols])
        taken[worth, marks.symbols] -= gone
        if copies > gone:
            left.append(((worth, marks), copies - gone))
    return pool.difference(touched).union(left)


class _Compiler:
    """Each method gives a node's odds as a function of a row, which has the value of each of the names."""

    def __init__(self, solve: Solve, work: Work) -> None:
        self.solve, self.work = solve, work

    def odds(self, node: Node, names: _Names) -> InState:
        self.work.check()
        if is_worked_out(node):
            value = worked_out(node, names)
            return lambda row: {value(row): 1}
        if not facts.mentions(node):
            return self._solved(node, names)
        match node:
            case Let():
                return self._let(node.naming, node.body, names)
            case If():
                return self._if(node, names)
            case Operation(op="and" | "or"):
                return self._if(facts.as_branches(node), names)
            case Operation("+"):
                return self._of_parts(_in_two_throws(node), names)
            case Operation() | Record() | Text() | Mixed() | Without():
                return self._of_parts(node, names)
            case Draw(count, deck) if is_worked_out(count) and is_worked_out(deck):
                wanted, cards = worked_out(count, names), worked_out(deck, names)
                return lambda row: self._drawn(wanted(row), cards(row))
        return self._solved(node, names)

    def _solved(self, node: Node, names: _Names) -> InState:
        """Hand a throw to the solver, once for each set of values that it asks for."""
        asked = largest_formulas(node, set(names))
        case_of, solved = (
            worked_out(Record((), tuple(asked)), names),
            with_values_put_in(node, asked, self.solve),
        )
        in_case = cache(lambda case: mapped(solved(listed(case)), partial(counted, kind_of(node))))
        return lambda row: in_case(case_of(row))

    def _then(self, first: InState, rest: Node, names: _Names) -> InState:
        """Return the odds of the rest. `first` gives the values of the last of the names, as rows."""
        if not is_worked_out(rest):
            later = self.odds(rest, names)
            return lambda row: mixed(((w, later(row + more)) for more, w in first(row).items()), self.work)
        value = worked_out(rest, names)

        def odds(row: State) -> Mapping[Any, int]:
            found: dict[Any, int] = {}
            for more, weight in first(row).items():
                result = value(row + more)
                found[result] = found.get(result, 0) + weight
            return found

        return odds

    def _together(self, parts: Sequence[Node], names: _Names) -> InState:
        """Return the odds of the values of independent parts, as rows."""
        record = Record(("",) * len(parts), tuple(parts))
        if not any(map(_follows_the_state, parts)):
            return self._solved(record, names)
        first, *others = [self.odds(part, names) for part in parts]

        def odds(row: State) -> Mapping[Any, int]:
            rows = {(value,): weight for value, weight in first(row).items()}
            for part in others:
                rows = crossed(rows, part(row), lambda so_far, value: (*so_far, value), self.work)
            return rows

        return odds

    def _of_parts(self, node: Node, names: _Names) -> InState:
        thrown: dict[Name, Node] = {}

        def named(part: Node) -> Node:
            if is_worked_out(part):
                return part
            thrown[name := Name("", part)] = part
            return name

        rest = rebuilt(node, named)
        return self._then(self._together(list(thrown.values()), names), rest, (*names, *thrown))

    def _let(self, naming: Naming, body: Node, names: _Names) -> InState:
        (name, value), *later = naming
        if is_worked_out(value) or _is_followed_whole(value):
            rest = Let(tuple(later), body) if later else body
            return self._then(self._together([value], names), rest, (*names, name))
        # Of dice and records, only what the rest asks of them is kept.
        ready = {
            name: value
            for name, value in naming
            if facts.mentions(value).keys() <= set(names)
            and not (is_worked_out(value) or _is_followed_whole(value))
        }
        rest = Let(tuple(pair for pair in naming if pair[0] not in ready), body)
        looks: dict[Node, Name] = {
            look: Name("", look) for look in _looks(rest, set(ready), set(names), set())
        }
        seen = folded(Let(tuple(ready.items()), Record(("",) * len(looks), tuple(looks))))
        return self._then(self._solved(seen, names), replaced(rest, looks), (*names, *looks.values()))

    def _if(self, node: If, names: _Names) -> InState:
        cases, otherwise = [], node.otherwise
        for place, (when, then) in enumerate(node.cases):
            if not is_worked_out(when):
                name = Name("", when)
                rest = If(((name, then), *node.cases[place + 1 :]), node.otherwise)
                last = self._then(self._together([when], names), rest, (*names, name))
                break
            cases.append((worked_out(when, names), self.odds(then, names)))
        else:
            last = self.odds(otherwise, names)

        def odds(row: State) -> Mapping[Any, int]:
            for when, then in cases:
                if isinstance(truth := truth_of(when(row)), Span):
                    raise _InDoubt
                if truth:
                    return then(row)
            return last(row)

        return odds

    def _drawn(self, count: Any, deck: Counted | Span) -> Mapping[Counted, int]:
        """Return each hand that can be drawn, with its hypergeometric weight."""
        if isinstance(count, Span) or isinstance(deck, Span):
            raise _InDoubt
        refuse_short_deck(count := dice_count(count), sum(copies for _, copies in deck))
        if count == 1:
            return {frozenset([(card, 1)]): copies for card, copies in deck}
        hands: list[tuple[tuple[tuple[Shown, int], ...], int, int]] = [((), count, 1)]
        for card, copies in self.work.each(deck):
            hands += [
                ((*hand, (card, taken)), wanted - taken, ways * math.comb(copies, taken))
                for hand, wanted, ways in hands
                for taken in range(1, min(wanted, copies) + 1)
            ]
            self.work.hold(3 * len(hands))
        return {frozenset(hand): ways for hand, wanted, ways in hands if not wanted}


def _follows_the_state(node: Node) -> bool:
    """Say whether the compiler can take it apart, and that is of use because it rests on a name."""
    return bool(facts.mentions(node)) and (is_worked_out(node) or not isinstance(node, Scored | Beats))


def _is_followed_whole(value: Node) -> bool:
    """Say whether a name is best thrown as it stands: a number that rests on the state, or cards from it."""
    form = kind_of(value).form
    return bool(facts.mentions(value)) and form != "record" and (form != "pool" or decks.has_cards(value))


def _in_two_throws(total: Operation) -> Operation:
    """Regroup a sum so that at most two of its terms throw. Those that rest on no name go together."""
    known = [term for term in total.operands if is_worked_out(term)]
    throws = [term for term in total.operands if not is_worked_out(term)]
    alone = [term for term in throws if not facts.mentions(term)]
    first = alone or throws[:1]
    others = [term for term in throws if facts.mentions(term)] if alone else throws[1:]
    sums = [Operation("+", tuple(terms)) if terms[1:] else terms[0] for terms in (first, others) if terms]
    return Operation("+", (*known, *sums))


def _looks(node: Node, thrown: set[Name], outer: set[Name], seen: set[int]) -> Iterator[Node]:
    """Yield the largest parts that only read the thrown names. A score may use the outer ones too."""
    mentioned = facts.mentions(node).keys()
    if thrown.isdisjoint(mentioned) or id(node) in seen:
        return
    seen.add(id(node))
    allowed = thrown | outer if isinstance(node, Scored | Beats) else thrown
    if mentioned <= allowed and not facts.throws(node):
        yield node
    else:
        for part in children(node):
            yield from _looks(part, thrown, outer, seen)
