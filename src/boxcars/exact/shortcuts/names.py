"""Shortcuts for a roll with names, each of which settles several of them in one go."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from boxcars.errors import OverBudget, Unplayable
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.general import names
from boxcars.exact.general.formulas import formula, largest_formulas
from boxcars.exact.general.names import Settled
from boxcars.exact.general.pools import Solving
from boxcars.exact.general.simplify import folded, is_vague, replaced, vague
from boxcars.exact.shortcuts import visits
from boxcars.exact.shortcuts.pools import without_idle_marks
from boxcars.exact.shortcuts.visits import Block
from boxcars.exact.work import Work
from boxcars.model import decks, facts
from boxcars.model.dice import Shows
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS, Span, between
from boxcars.model.scores import Pattern, Points
from boxcars.model.tree import (
    Constant,
    Draw,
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
    Scored,
    Text,
    Until,
    Without,
    rebuilt,
)

_MOST_RANKED = 10
_FEW_CASES = 2000


def dealt_together(let: Let, solver: Solving) -> Settled | None:
    """Settle several hands from one deck worth by worth, if only their scores are wanted."""
    if not decks.has_cards(let):
        return None
    let = _with_draws_named(names.with_all_pools_named(let))
    hands: dict[Name, int] = {}
    deck = None
    for name, value in let.naming:
        match value:
            case Draw(Constant(int(count)), cards) if count >= 0:
                source, taken = _taken_from(cards)
                if isinstance(source, KnownDice) and deck in (None, source) and taken == Counter(list(hands)):
                    hands[name], deck = count, source
    if deck is None or len(hands) < 2 or sum(hands.values()) > len(deck.shows):
        return None
    apart: dict[Name, Node] = {name: Draw(Constant(count), deck) for name, count in hands.items()}
    let = let.but(naming=tuple((dict(let.naming) | apart).items()))
    question = names.question_about(list(hands), apart, let)
    if any(kind_of(look).form == "pool" for look in question.looks):
        return None
    [whole] = without_idle_marks([Block(0, Counter(deck.shows), drawn=True)], question.looks)
    pools: dict[Node, list[Block]] = {name: [whole._replace(dice=count)] for name, count in hands.items()}
    rows = visits.face_by_face(pools, question.looks, question.tests, solver.work, from_one_deck=True)
    return None if rows is None else names.conditioned(let, question, rows, solver.work)


def _taken_from(cards: Node) -> tuple[Node, Counter[Node]]:
    """Return a deck, and the hands that have been taken from it."""
    waiting, taken = list[Node](), Counter[Node]()
    while isinstance(cards, Without):
        waiting.append(cards.other)
        cards = cards.pool
    while waiting:
        if isinstance(hand := waiting.pop(), Mixed):
            waiting += hand.pools
        else:
            taken[hand] += 1
    return cards, taken


def _with_draws_named(let: Let) -> Let:
    """Give a name to each draw from what the named hands have left."""
    own, naming = {name for name, _ in let.naming}, list[tuple[Name, Node]]()

    def lifted(node: Node) -> Node:
        mentioned = facts.mentions(node)
        if own.isdisjoint(mentioned) or not decks.has_cards(node) or isinstance(node, Loop | Until | Given):
            return node
        if not (isinstance(node, Draw) and own.issuperset(mentioned)):
            return rebuilt(node, lifted)
        naming.append((name := Name("", node), node))
        return name

    for name, value in let.naming:
        naming.append((name, value if isinstance(value, Draw) else lifted(value)))
    body = lifted(let.body)
    return Let(tuple(naming), body)


def wild_cards_first(let: Let, solver: Solving) -> Settled | None:
    """Settle a count of cards that is added to patterns before those are compared.

    Given one joker, `(plain run) + jokers >= 5` is `(plain run) >= 4`, which few hands so far can meet.
    """
    for look, _ in Counter(_added_to_patterns(let) if decks.has_cards(let) else ()).most_common(1):
        match look, dict[Node, Node](let.naming).get(look.pool):
            case Scored(Name(), Points() as score), Draw(Constant(int(count)), KnownDice(cards)):
                by_points = defaultdict(list)
                for card in cards:
                    by_points[score.points(*card)].append(card)
                if by_points.keys() == {0, 1} and 0 <= count <= len(cards):
                    return _by_wild_cards(let, look, count, tuple(by_points[0]), tuple(by_points[1])), False
    return None


def _by_wild_cards(let: Let, look: Scored, count: int, tame: Shows, wild: Shows) -> Counter[Node]:
    """Return what is left of the roll for each number of wild cards in the hand, which the look counts."""
    left = Counter[Node]()
    for n in range(max(count - len(tame), 0), min(count, len(wild)) + 1):
        hand = Mixed((Draw(Constant(count - n), KnownDice(tame)), Draw(Constant(n), KnownDice(wild))))
        known: dict[Node, Node] = {look: Constant(n)}
        naming = [(name, hand if name is look.pool else replaced(value, known)) for name, value in let.naming]
        ways = math.comb(len(wild), n) * math.comb(len(tame), count - n)
        left[folded(Let(tuple(naming), replaced(let.body, known)))] += ways
    return left


def _added_to_patterns(let: Let) -> Iterator[Scored]:
    def scored(parts: Iterable[Node], family: type) -> list[Scored]:
        return [part for part in parts if isinstance(part, Scored) and isinstance(part.score, family)]

    for node in facts.walk(let):
        match node:
            case Operation(op, (Operation("+", terms) as total, Constant())) if op in COMPARISONS:
                if scored(facts.walk(total), Pattern):
                    yield from (term for term in scored(terms, Points) if not term.numbers)


class _Unfit(Exception):
    """The roll reads more of its numbers than their order."""


def by_order(let: Let, solver: Solving) -> Settled | None:
    """Settle independent numbers that are only compared with each other, by the order that they fall in."""
    if sum(facts.throws(value) for _, value in let.naming) < 2:
        return None
    try:
        rivals = _Rivals(let)
        tables = [solver.weights(folded(Let(let.naming, roll))) for roll in rivals.rolls.values()]
        if math.prod(map(len, tables)) < _FEW_CASES:
            return None
        if solver.work.exact and any(table.unknown for table in tables):
            return None  # an endless tail has no rank here, though its bounds may settle a comparison
        ranks = list(rivals.rolls)
        uses = largest_formulas(rivals.rest, set(ranks))
        rows = _by_rank(tables, Record.of(uses), ranks, solver.work)
    except OverBudget:
        raise
    except (_Unfit, Unplayable):  # a fault may lie in a branch that is never taken
        return None
    question = names.Question(tuple(rivals.rolls.items()), tuple(uses))
    return names.conditioned(Let(question.naming, rivals.rest), question, rows, solver.work)


class _Rivals:
    """The numbers that a roll compares, and the rest of the roll with a new name in the place of each."""

    def __init__(self, let: Let) -> None:
        self.values = dict(let.naming)
        self.rolls: dict[Name, Node] = {}
        self._names: dict[Node, Name] = {}
        self._taken: set[Name] = set()
        self._done: dict[Node, Node] = {}
        self.rest = self._outside(let.body)
        if sum(not isinstance(roll, Constant) for roll in self.rolls.values()) < 3:
            raise _Unfit

    def _outside(self, node: Node) -> Node:
        if not facts.mentions(node):
            return node
        if isinstance(node, Name) and not facts.throws(self.values[node]):
            if node not in self._done:
                self._done[node] = self._outside(self.values[node])
            return self._done[node]
        if not isinstance(node, Operation | If | Record | Text):
            raise _Unfit
        is_test = isinstance(node, Operation) and node.op in COMPARISONS
        return rebuilt(node, self._side if is_test else self._outside)

    def _side(self, node: Node) -> Node:
        value = self.values.get(node, node) if isinstance(node, Name) else node
        if isinstance(value, Operation) and value.op in ("min", "max") and facts.mentions(value):
            if value is not node and facts.throws(value):
                return self._rival(node)
            if node not in self._done or facts.throws(node):
                self._done[node] = rebuilt(value, self._side)
            return self._done[node]
        return self._rival(node)

    def _rival(self, node: Node) -> Name:
        if facts.throws(node) or node not in self._names:
            behind = set(names.in_order_of_need(node, self.values, set()))
            if len(self.rolls) == _MOST_RANKED or not self._taken.isdisjoint(behind):
                raise _Unfit
            self._taken |= behind
            self._names[node] = name = Name("", Constant(Span(-math.inf, math.inf)))
            self.rolls[name] = node
        return self._names[node]


def _by_rank(
    tables: Sequence[Weights], asked: Record, ranks: Sequence[Name], work: Work
) -> Mapping[Any, int]:
    """Return the odds of what is asked, which rests only on how independent numbers rank.

    The values are visited from the highest down, and those who show one share the next rank. An order is
    followed only until it settles the answers: for "who is highest?", that is one rank.
    """
    value_of, size = formula(asked, ranks), len(tables)
    below = [sum(table.known.values()) for table in tables]
    orders: dict[tuple[int, ...], int] = {(0,) * size: 1}  # each one's rank from `size` down, or 0 so far
    answers: dict[tuple[int, ...], Any] = {}
    rows: dict[Any, int] = defaultdict(int)
    for value in work.each(sorted({value for table in tables for value in table.known}, reverse=True)):
        shown = {place: table.known[value] for place, table in enumerate(tables) if value in table.known}
        for place, weight in shown.items():
            below[place] -= weight
        for order, weight in work.each(list(orders.items())):
            rank, ties = min(filter(None, order), default=size + 1) - 1, {order: weight}
            for place in (place for place in shown if not order[place]):
                ties |= {(*tie[:place], rank, *tie[place + 1 :]): w * shown[place] for tie, w in ties.items()}
            for after, ways in ties.items():
                if after == order:
                    continue
                if after not in answers:
                    row = value_of(tuple(each or between(1, rank - 1) for each in after))
                    answers[after] = None if is_vague(row) and 0 in after else row
                if answers[after] is None:
                    orders[after] = orders.get(after, 0) + ways
                elif ways := ways * math.prod(below[place] for place in range(size) if not after[place]):
                    rows[answers[after]] += ways
    if unknown := math.prod(table.total for table in tables) - sum(rows.values()):
        rows[vague(asked)] += unknown
    return rows
