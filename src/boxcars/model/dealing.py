"""A roll whose draws share a deck, rewritten so that each draw names the cards that are left.

Play just remembers the cards that are out. The odds and the simulation need parts that depend on each other
only through names, so here those cards are passed from draw to draw (state-passing style):

    draw 1 from deck + draw 1 from deck

becomes

    let a = draw 1 from deck, b = draw 1 from (deck without a) in a + b

All draws go into one `let`, in the order in which play makes them. One that lies in a branch gets that
branch's conditions as its *guard*, and deals nothing unless they hold.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from boxcars.model import decks, facts
from boxcars.model.decks import NamedDeck
from boxcars.model.frozen import remembered
from boxcars.model.numbers import ANYTHING, Span
from boxcars.model.steps import ThrowAgain
from boxcars.model.tree import (
    Constant,
    Deck,
    Draw,
    Field,
    Given,
    If,
    KnownDice,
    Let,
    Loop,
    Mixed,
    Name,
    Node,
    Operation,
    Record,
    Redrawn,
    Stepped,
    Until,
    Without,
    rebuilt,
)

_Guard: TypeAlias = tuple[Node, ...]
"""The conditions that all hold where a node is played."""
_NO_CARDS = KnownDice(())
_ANY_CARDS = If(((Constant(Span(0, 1)), _NO_CARDS),), Constant(ANYTHING))


@remembered
def with_cards_passed_on(roll: Node) -> Node:
    """Return a roll with the same odds, in which no draw depends on another except through a name."""
    return _Scope().closed(roll) if decks.shares_a_deck(roll) else roll


class _Settled(NamedTuple):
    """What stands for a name of the written roll. It has been thrown wherever one of the guards holds."""

    value: Node
    guards: tuple[_Guard, ...] = ((),)


class _Shoe(NamedTuple):
    """The cards that one draw may take, with all the cards of each deck behind them."""

    cards: Node
    decks: dict[NamedDeck, Node]
    others: Node
    """The cards that belong to no named deck."""


class _Scope:
    """One `let` of the new roll: the whole of it, a turn of a loop, or one throw of a `given`."""

    def __init__(self, outer: _Scope | None = None) -> None:
        self.naming: list[tuple[Name, Node]] = []
        self.hands: list[Name] = []
        self.settled: dict[Name, _Settled] = {}
        self.out: dict[NamedDeck, Node] = {}
        if outer:
            self.settled = {name: _Settled(found.value) for name, found in outer.settled.items()}

    def closed(self, node: Node) -> Node:
        return self.around(self.rewritten(node, ()))

    def around(self, body: Node) -> Node:
        return Let(tuple(self.naming), body, tuple(self.hands)) if self.naming else body

    def named(self, node: Node) -> Node:
        if isinstance(node, Constant | Name | Deck | KnownDice):
            return node
        self.naming.append((name := Name("", node), node))
        return name

    def settle(self, names: Iterable[Name], values: Iterable[Node]) -> None:
        self.settled.update(zip(names, map(_Settled, values), strict=False))

    def rewritten(self, node: Node, guard: _Guard) -> Node:
        if not (decks.has_cards(node) or facts.mentions(node)):
            return node
        if isinstance(node, Name):
            return self._name(node, guard)
        if isinstance(node, Draw | Stepped) and _is_dealt(node):
            return self._hand(node, guard)[0]
        if isinstance(node, Given | Loop | Until) or (isinstance(node, Let) and node.shuffles):
            return self._apart(node, guard)
        if isinstance(node, Let):
            self._enter(node, guard)
            return self.rewritten(node.body, guard)
        if isinstance(node, If) and self._deals(node, guard):
            return self._branches(node, guard)
        if isinstance(node, Operation) and node.op in ("and", "or") and self._deals(node, guard):
            return self._logic(node, guard)
        return rebuilt(node, lambda child: self.rewritten(child, guard))

    # Names

    def _is_settled(self, name: Name, guard: _Guard) -> bool:
        return name in self.settled and any(guard[: len(own)] == own for own in self.settled[name].guards)

    def _deals(self, node: Node, guard: _Guard) -> bool:
        """Say whether playing it here may take cards from a deck that is named outside it."""
        hands = decks.hands_behind(node, lambda name: self._is_settled(name, guard))
        return bool(decks.draws(node)) or any(hands)

    def _enter(self, node: Let | Given, guard: _Guard) -> None:
        for name, _ in node.naming:
            self.settled.pop(name, None)
            self.out.pop(name, None)
        for name in node.first:
            self._name(name, guard)

    def _name(self, name: Name, guard: _Guard) -> Node:
        """A name is thrown where it is first needed, and only the dice tell which place that is."""
        if self._is_settled(name, guard):
            return self.settled[name].value
        while guard and not self._deals(name.like, guard[:-1]):  # then it is the same outside this branch
            guard = guard[:-1]
        if (earlier := self.settled.get(name)) is None:
            self.settled[name] = _Settled(self.named(self.rewritten(name.like, guard)), (guard,))
        else:
            was_thrown = self.named(Operation("or", (Constant(0), *map(_holds, earlier.guards))))
            new = self.rewritten(name.like, (*guard, _negated(was_thrown)))
            value = self.named(If(((was_thrown, earlier.value),), new))
            self.settled[name] = _Settled(value, (*earlier.guards, guard))
        return self.settled[name].value

    # Branches

    def _branches(self, node: If, guard: _Guard) -> Node:
        cases = []
        for when, then in node.cases:
            test = self.named(self.rewritten(when, guard))
            cases.append((test, self.rewritten(then, (*guard, test))))
            guard = (*guard, _negated(test))
        return If(tuple(cases), self.rewritten(node.otherwise, guard))

    def _logic(self, node: Operation, guard: _Guard) -> Node:
        tests = []
        for operand in node.operands:
            tests.append(test := self.named(self.rewritten(operand, guard)))
            guard = (*guard, test if node.op == "and" else _negated(test))
        return Operation(node.op, tuple(tests))

    # Draws

    def _hand(self, node: Node, guard: _Guard) -> tuple[Node, _Shoe]:
        """Return the cards of a draw after its steps, and what it may still draw."""
        if isinstance(node, Draw):
            count, shoe = self.rewritten(node.count, guard), self._shoe(node.deck, guard)
            drawn = self._dealt(_guarded(guard, Draw(count, self._left(shoe)), _NO_CARDS))
            return drawn, self._taken(drawn, shoe)
        assert isinstance(node, Stepped)
        hand, shoe = self._hand(node.pool, guard)
        numbers = tuple(self.rewritten(number, guard) for number in node.numbers)
        if not isinstance(node.step, ThrowAgain):
            return Stepped(hand, node.step, numbers), shoe
        redrawn = Redrawn(hand, self._left(shoe), node.step, numbers)
        both = self._dealt(_guarded(guard, redrawn, Record.of([_NO_CARDS, _NO_CARDS])))
        return Field(both, 0), self._taken(Field(both, 1), shoe)

    def _dealt(self, node: Node) -> Name:
        self.naming.append((name := Name("", node), node))
        self.hands.append(name)
        return name

    def _shoe(self, pool: Node, guard: _Guard) -> _Shoe:
        cards, origin = self.named(self.rewritten(pool, guard)), decks.origin_of(pool)
        wholes: dict[NamedDeck, Node] = {}
        for deck in origin.decks:
            parts = decks.origin_of(deck.like).decks if isinstance(deck, Name) else ()
            wholes[deck] = _without(self.rewritten(deck, guard), [wholes[part] for part in parts])
        return _Shoe(cards, wholes, _without(cards, wholes.values()) if origin.has_others else _NO_CARDS)

    def _left_of(self, deck: NamedDeck, shoe: _Shoe) -> Node:
        return _without(shoe.decks[deck], [self.out.get(deck, _NO_CARDS)])

    def _left(self, shoe: _Shoe) -> Node:
        """Return the cards of the shoe that are still in their decks."""
        if self.out.keys().isdisjoint(shoe.decks):
            return shoe.cards
        left = [self._left_of(deck, shoe) for deck in shoe.decks]
        for deck, whole in shoe.decks.items():
            source, missing = _taken_from(shoe.cards, whole)
            if len(left) == 1 and source == whole and missing <= Counter(_hands_in(self.out[deck])):
                return left[0]  # all that the shoe lacks is out, as in `deck without hand`
        return Without(shoe.cards, _without(shoe.cards, [*left, shoe.others]))

    def _taken(self, cards: Node, shoe: _Shoe) -> _Shoe:
        """Note that these cards are out. Of two decks that have the same card, the first gives it."""
        after = shoe._replace(cards=Without(shoe.cards, cards))
        for deck in shoe.decks:
            left = self._left_of(deck, shoe)
            self.out[deck] = Mixed((self.out[deck], cards)) if deck in self.out else cards
            cards = Without(cards, left)
        return after

    # Parts that repeat, or that start from full decks, have a scope of their own.

    def _apart(self, node: Given | Loop | Until | Let, guard: _Guard) -> Node:
        for name in (*decks.dealt_first(node), *facts.mentions(node)):
            self._name(name, guard)
        if isinstance(node, Let):
            return _Scope(self).closed(node.but(shuffles=False))
        if isinstance(node, Until):
            if decks.draws(node):
                return self.rewritten(_as_loop(node), guard)
            return rebuilt(node, lambda part: _Scope(self).closed(part))
        used = list(decks.draws(node))
        whole = self._given(node, used) if isinstance(node, Given) else self._loop(node, used, guard)
        both = self.named(whole)
        for place, deck in enumerate(used, 1):
            self.out[deck] = _guarded(guard, Field(both, place), self.out.get(deck, _NO_CARDS))
        return Field(both, 0)

    def _given(self, node: Given, used: Sequence[NamedDeck]) -> Node:
        """Return a record of its value and of the cards that are then out of each deck."""
        throw = _Scope(self)
        throw.out = dict(self.out)
        throw._enter(node, ())
        condition, first = throw.rewritten(node.condition, ()), tuple(throw.hands)
        body = Record.of([throw.rewritten(node.body, ()), *(throw.out.get(deck, _NO_CARDS) for deck in used)])
        return Given(tuple(throw.naming), condition, body, first)

    def _loop(self, node: Loop, used: Sequence[NamedDeck], guard: _Guard) -> Node:
        """Return a loop that has the cards that are out as more state, and in its result too.

        An `until` that draws is tried at the end of the turn before, and its answer is state as well.
        """
        written = [name for name, _ in node.state]
        names = [name.but() for name in written]
        starts = [self.named(self.rewritten(start, guard)) for _, start in node.state]
        out = [Name("", _ANY_CARDS, is_state=True) for _ in used]
        turn, between = _Scope(self), _Scope(self)
        for scope in (turn, between):
            scope.settle(written, names)
        turn.out = dict(zip(used, out, strict=True))
        following = turn.rewritten(node.turn, ())
        assert isinstance(following, Record)
        values = list(following.values)
        if decks.draws(node.stop):
            values = list(map(turn.named, values))
            self.settle(written, starts)
            turn.settle(written, values)
            starts.append(self.rewritten(node.stop, guard))
            values.append(turn.rewritten(node.stop, ()))
            names.append(Name("", Constant(ANYTHING), is_state=True))
            stop: Node = names[-1]
        else:
            stop = _Scope(between).closed(node.stop)
        starts += [self.out.get(deck, _NO_CARDS) for deck in used]
        values += [turn.out[deck] for deck in used]
        state = tuple(zip((*names, *out), starts, strict=True))
        return Loop(
            state, turn.around(Record.of(values)), stop, Record.of([between.closed(node.result), *out])
        )


def _taken_from(pool: Node, deck: Node) -> tuple[Node, Counter[Node]]:
    """Return what a pool was before hands were taken from it, going no further than the deck, and those."""
    taken = Counter[Node]()
    while pool != deck and isinstance(rest := pool.like if isinstance(pool, Name) else pool, Without):
        pool = rest.pool
        taken.update(_hands_in(rest.other))
    return pool, taken


def _hands_in(cards: Node) -> list[Node]:
    return [hand for pool in cards.pools for hand in _hands_in(pool)] if isinstance(cards, Mixed) else [cards]


def _is_dealt(pool: Node) -> bool:
    """Say whether it is a draw from a named deck, with any steps."""
    source = facts.steps_of(pool)[0]
    return isinstance(source, Draw) and bool(decks.origin_of(source.deck).decks)


def _as_loop(task: Until) -> Node:
    """Return the task as a loop over its progress and its rounds."""
    total, rounds = (Name("", Constant(ANYTHING), is_state=True) for _ in range(2))
    goal, *within = numbers = [Name("", number) for number in (task.goal, task.within) if number]
    reached = Operation(">=", (total, goal))
    loop = Loop(
        state=((total, Constant(0)), (rounds, Constant(0))),
        turn=Record.of([Operation("+", (total, *task.team)), Operation("+", (rounds, Constant(1)))]),
        stop=Operation("or", (reached, Operation(">=", (rounds, *within)))) if within else reached,
        result=reached if within else rounds,
    )
    return Let(tuple((name, name.like) for name in numbers), loop, tuple(numbers))


def _without(pool: Node, others: Iterable[Node]) -> Node:
    for other in others:
        if other is not _NO_CARDS:
            pool = Without(pool, other)
    return pool


def _holds(guard: _Guard) -> Node:
    return Operation("and", (Constant(1), *guard))


def _negated(test: Node) -> Node:
    return Operation("not", (test,))


def _guarded(guard: _Guard, node: Node, otherwise: Node) -> Node:
    return If(((_holds(guard), node),), otherwise) if guard else node
