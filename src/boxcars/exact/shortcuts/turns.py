"""A loop's turn is compiled once, to a function from a state to the odds of the next.

The general method puts each state's values into the tree and solves that afresh. Here only the throws are
solved, once for each thing that they ask of the state: in `hp = hp - 1d6`, the d6 is solved once in all.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, partial, reduce
from typing import Any, TypeAlias, TypeGuard

from boxcars.errors import OverBudget, Unplayable
from boxcars.exact.algebra.polynomials import mixture
from boxcars.exact.algebra.weights import mapped, mixed, together
from boxcars.exact.general.formulas import Formula, Formulas, Plain, largest_formulas, largest_parts, rests_on
from boxcars.exact.general.hands import cards_without, draws, looked_at
from boxcars.exact.general.loops import InState, Solve, State, with_values_put_in
from boxcars.exact.general.simplify import folded, replaced, truth_of, vague
from boxcars.exact.work import Work
from boxcars.model import decks, facts
from boxcars.model.dice import Shown, dice_count, refuse_short_deck
from boxcars.model.frozen import remembered
from boxcars.model.kinds import Kind, kind_of
from boxcars.model.numbers import COMPARISONS, Span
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


def is_test(node: Node) -> TypeGuard[Operation]:
    """Say whether it is a comparison that throws nothing."""
    return isinstance(node, Operation) and node.op in COMPARISONS and is_worked_out(node)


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
    if isinstance(node, Without | Mixed):
        return reduce(partial(_joined, isinstance(node, Mixed)), known)
    return counted(kind_of(node), looked_at(node, dict(zip(children(node), map(listed, known), strict=True))))


def _joined(adds: bool, pool: Counted, other: Counted) -> Counted:
    """Return a pool with the other's dice added or taken away. Only those of the same worths are touched."""
    worths = {worth for (worth, _), _ in other}
    if not (touched := [each for each in pool if each[0][0] in worths]):
        return pool | other if adds else pool
    if adds:
        return pool.difference(touched).union(mixture((1, dict(touched)), (1, dict(other))).items())
    return pool.difference(touched).union(cards_without(sorted(touched), other))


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
        case_of, solved = worked_out(Record.of(asked), names), with_values_put_in(node, asked, self.solve)
        in_case = cache(lambda case: mapped(solved(listed(case)), partial(counted, kind_of(node))))
        return lambda row: in_case(case_of(row))

    def _then(self, first: InState, rest: Node, names: _Names) -> InState:
        """Return the odds of the rest. `first` gives the values of the last of the names, as rows."""
        if not is_worked_out(rest):
            later = self.odds(rest, names)
            return lambda row: mixed(((w, later(row + more)) for more, w in first(row).items()), self.work)
        value = worked_out(rest, names)
        return lambda row: mapped(first(row), lambda more: value(row + more))

    def _together(self, parts: Sequence[Node], names: _Names) -> InState:
        """Return the odds of the values of independent parts, as rows."""
        if not any(map(_follows_the_state, parts)):
            return self._solved(Record.of(parts), names)
        each = [self.odds(part, names) for part in parts]
        return lambda row: together([odds(row) for odds in each], self.work)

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
        if _is_followed_whole(value):
            rest = Let(tuple(later), body) if later else body
            return self._then(self._together([value], names), rest, (*names, name))
        # Of dice and records, only what the rest asks of them is kept.
        ready = {name: v for name, v in naming if rests_on(v, set(names)) and not _is_followed_whole(v)}
        rest = Let(tuple(pair for pair in naming if pair[0] not in ready), body)

        def only_reads(part: Node) -> bool:
            """A score of the thrown names may use the outer ones too."""
            allowed = {*ready, *names} if isinstance(part, Scored | Beats) else ready.keys()
            return rests_on(part, allowed) and not facts.throws(part)

        looks: dict[Node, Name] = {
            look: Name("", look) for look in largest_parts(rest, ready.keys(), only_reads)
        }
        seen = folded(Let(tuple(ready.items()), Record.of(looks)))
        return self._then(self._solved(seen, names), replaced(rest, looks), (*names, *looks.values()))

    def _if(self, node: If, names: _Names) -> InState:
        cases = []
        for place, (when, then) in enumerate(node.cases):
            if not is_worked_out(when):
                name = Name("", when)
                rest = If(((name, then), *node.cases[place + 1 :]), node.otherwise)
                last = self._then(self._together([when], names), rest, (*names, name))
                break
            cases.append((worked_out(when, names), self.odds(then, names)))
        else:
            last = self.odds(node.otherwise, names)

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
        return {frozenset(hand): ways for hand, ways in draws(deck, count, self.work)}


def _follows_the_state(node: Node) -> bool:
    """Say whether the compiler can take it apart, and that is of use because it rests on a name."""
    return bool(facts.mentions(node)) and (is_worked_out(node) or not isinstance(node, Scored | Beats))


def _is_followed_whole(value: Node) -> bool:
    """Say whether a name's value is best found as it stands, as a number or cards from the state are."""
    form = kind_of(value).form
    is_plain = form != "record" and (form != "pool" or decks.has_cards(value))
    return is_worked_out(value) or (is_plain and bool(facts.mentions(value)))


def _in_two_throws(total: Operation) -> Operation:
    """Regroup a sum so that at most two of its terms throw. Those that rest on no name go together."""
    known = [term for term in total.operands if is_worked_out(term)]
    throws = [term for term in total.operands if not is_worked_out(term)]
    alone = [term for term in throws if not facts.mentions(term)]
    first = alone or throws[:1]
    others = [term for term in throws if facts.mentions(term)] if alone else throws[1:]
    sums = [Operation("+", tuple(terms)) if terms[1:] else terms[0] for terms in (first, others) if terms]
    return Operation("+", (*known, *sums))
