"""A batch plays a tree for many rolls at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from threading import Lock
from typing import Any, TypeAlias, assert_never

import numpy as np

from boxcars import limits
from boxcars.errors import LimitError
from boxcars.model import facts, tree
from boxcars.model.choices import Chooser
from boxcars.model.dealing import with_cards_passed_on
from boxcars.model.dice import Die, dice_count
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import BINARY, UNARY, Number, whole
from boxcars.model.rolled import filled
from boxcars.model.tree import Field, Given, If, Let, Name, Node, Record
from boxcars.simulation import steps
from boxcars.simulation.columns import Array, Column
from boxcars.simulation.dice import Bag, Pools, dealt, exact_array

Values: TypeAlias = Any
"""One for each roll: a `Column`, `Pools`, or a list of these for the fields of a record."""


def _only(values: Values, places: Array) -> Values:
    return [_only(field, places) for field in values] if isinstance(values, list) else values.only(places)


def _joined(parts: Sequence[Values]) -> Values:
    if isinstance(parts[0], list):
        return [_joined(fields) for fields in zip(*parts, strict=True)]
    return parts[0] if len(parts) == 1 else type(parts[0]).joined(parts)


def _gathered(parts: Sequence[tuple[Array, Values]]) -> Values:
    """Put back in order the values that were found for some of the rolls at a time, each with its places."""
    places, values = zip(*parts, strict=True)
    return values[0] if len(parts) == 1 else _only(_joined(values), np.argsort(np.concatenate(places)))


@remembered
def _field_alone(field: Field) -> Node | None:
    """Return the same value one step nearer to its record, so that the other fields are never played."""
    record, place = field.record, field.place
    if isinstance(record, Record):
        return record.values[place]
    if isinstance(record, Let | Given | tree.GameRoll):
        return record.but(body=Field(record.body, place))
    if isinstance(record, If):
        cases = tuple((when, Field(then, place)) for when, then in record.cases)
        return If(cases, Field(record.otherwise, place))
    return Field(record.roll, place) if isinstance(record, tree.Labelled | tree.Member) else None


def _sign_of_lead(ours: Number, theirs: Number) -> int:
    if ours == theirs:
        return 0
    return 1 if ours > theirs else -1


class Batch:
    def __init__(
        self, random: np.random.Generator, size: int, deadline: float, chooser: Chooser, choosing: Lock
    ) -> None:
        self.bag, self.size, self.chooser = Bag(random, size, deadline), size, chooser
        self.choosing = choosing
        """The batches share one chooser, which serves one thread at a time."""
        self.known: dict[Name, tuple[Array, Values]] = {}
        self.widest = size
        """The most entries that one array has held, which sets the size of the next batch."""

    def result(self, roll: Node) -> Column:
        return self._plain(self.play(with_cards_passed_on(roll), np.arange(self.size)), self.size)

    def play(self, node: Node, rolls: Array) -> Values:
        """Return the node's value in each of the rolls that reach it. `rolls` has their numbers."""
        self.bag.check_time()
        match node:
            case tree.Constant():
                return Column.repeating(node.value, rolls.size)
            case Name():
                return self._name(node, rolls)
            case tree.Operation():
                return self._operation(node, rolls)
            case tree.Scored():
                return self._with_numbers(node, node.score, steps.score_dice, rolls)
            case (
                tree.Dice()
                | tree.Deck()
                | tree.Draw()
                | tree.KnownDice()
                | tree.Group()
                | tree.Mixed()
                | tree.Without()
                | tree.Stepped()
            ):
                pools = self._pools(node, rolls)
                self.widest = max(self.widest, pools.roll.size + (pools.deck.roll.size if pools.deck else 0))
                return pools
            case tree.Beats():
                return steps.beats(self.play(node.pool, rolls), self.play(node.other, rolls), self.bag)
            case tree.Redrawn():
                return self._redrawn(node, rolls)
            case tree.Text():
                return self._together(node.values, rolls).mapped(node.said)
            case tree.Chosen():
                seen = self._plain([self.play(each, rolls) for each in node.seen], rolls.size)
                with self.choosing:
                    return seen.mapped(lambda values: self.chooser.decide(node.choice, values).place)
            case If():
                return self._if(node.lines, rolls)
            case Record():
                return [self.play(value, rolls) for value in node.values]
            case Field():
                if (alone := _field_alone(node)) is not None:
                    return self.play(alone, rolls)
                return self.play(node.record, rolls)[node.place]
            case tree.Refusal():
                raise node.error()
            case tree.Labelled(roll=inner) | tree.Member(roll=inner) | tree.GameRoll(body=inner):
                return self.play(inner, rolls)
            case Let():
                self._enter(node, rolls)
                return self.play(node.body, rolls)
            case Given():
                return self._given(node, rolls)
            case tree.Loop():
                return self._loop(node, rolls)
            case tree.Versus():
                return self._versus(node, rolls)
            case tree.Until():
                return self._until(node, rolls)
            case _:
                assert_never(node)

    def _together(self, nodes: Sequence[Node], rolls: Array) -> Column:
        return Column.together([self.play(node, rolls) for node in nodes], rolls.size)

    def _plain(self, values: Values, size: int) -> Column:
        """Return values of any kind as one column, in which a pool is what its dice show."""
        if isinstance(values, list):
            return Column.together([self._plain(field, size) for field in values], size)
        return values if isinstance(values, Column) else self.bag.hands(values)

    def _by_value(self, column: Column, find: Callable[[Any, Array], Values]) -> Values:
        """Split the rolls by a value. `find` is given each that comes up, with the places of its rolls."""
        order = np.argsort(column.places, kind="stable")
        alike = zip(column.values, np.split(order, np.cumsum(np.bincount(column.places))), strict=False)
        return _gathered([(places, find(value, places)) for value, places in alike if places.size])

    def _with_numbers(
        self,
        node: tree.Scored | tree.Stepped,
        part: Any,
        apply: Callable[[Any, Pools, Bag], Values],
        rolls: Array,
    ) -> Values:
        """Apply a step or a score, to all the rolls at once that have the same rolled numbers for it."""
        pools = self.play(node.pool, rolls)
        if not node.numbers:
            return apply(part, pools, self.bag)
        numbers = self._together(node.numbers, rolls)
        return self._by_value(numbers, lambda row, at: apply(filled(part, row), pools.only(at), self.bag))

    def _redrawn(self, node: tree.Redrawn, rolls: Array) -> Values:
        hands, decks = self.play(node.pool, rolls), self.bag.shuffled(self.play(node.deck, rolls))

        def redrawn(numbers: tuple[Any, ...], places: Array) -> list[Pools]:
            deck = decks.only(places)
            step, before = filled(node.step, numbers), hands.only(places)._replace(deck=deck)
            hand = steps.apply_step(step, before, self.bag)
            return [hand._replace(deck=None), steps.without(deck, hand.deck or deck, self.bag)]

        return self._by_value(self._together(node.numbers, rolls), redrawn)

    def _pools(self, node: tree.Pool, rolls: Array) -> Values:
        match node:
            case tree.Stepped():
                return self._with_numbers(node, node.step, steps.apply_step, rolls)
            case tree.Dice():
                counts = self.play(node.count, rolls)
                if isinstance(node.die, Die):
                    return self._dice(node.die, counts)
                sides = self.play(node.die, rolls)
                return self._by_value(sides, lambda n, at: self._dice(Die.with_sides(n), counts.only(at)))
            case tree.Deck():
                return self.bag.whole_deck(node.cards, rolls.size)
            case tree.KnownDice():
                return self.bag.known_dice(node.shows, rolls.size)
            case tree.Draw():
                counts = self.play(node.count, rolls).array(dice_count)
                return dealt(self.bag.shuffled(self.play(node.deck, rolls)), counts)
            case tree.Mixed():
                return Pools.mixed([self.play(pool, rolls) for pool in node.pools])
            case tree.Without():
                return steps.without(self.play(node.pool, rolls), self.play(node.other, rolls), self.bag)
            case tree.Group():
                members = Column.joined([self.play(member, rolls) for member in node.members])
                owners = np.tile(np.arange(rolls.size), len(node.members))
                worths = exact_array(members.values)[members.places]
                return Pools(rolls.size, owners, worths, np.zeros(owners.size, np.int32))
            case _:
                assert_never(node)

    def _dice(self, die: Die, counts: Column) -> Pools:
        sizes, each = counts.array(dice_count), np.arange(counts.places.size, dtype=np.int32)
        thrown = self.bag.throw(die, int(sizes.sum()))
        if len(counts.values) > 1:
            return Pools(each.size, np.repeat(each, sizes), *thrown)
        return Pools(each.size, np.tile(each, sizes[0]), *thrown, rows=int(sizes[0]))

    def _operation(self, node: tree.Operation, rolls: Array) -> Values:
        if node.op in ("and", "or"):
            return self._if(facts.as_branches(node).lines, rolls)
        operands = (self.play(operand, rolls) for operand in node.operands)
        if node.op in UNARY:
            return next(operands).mapped(UNARY[node.op])
        return reduce(lambda a, b: a.paired(b, BINARY[node.op]), operands)

    def _holds(self, test: Node, rolls: Array) -> Array:
        return self.play(test, rolls).array(bool) > 0  # type: ignore[no-any-return]

    def _if(self, lines: Sequence[tuple[Node, Node]], rolls: Array) -> Values:
        def some(places: Array) -> Array:
            return rolls if places.size == rolls.size else rolls[places]  # `_name` is quick on the same array

        parts, waiting = [], np.arange(rolls.size)
        for when, then in lines:
            holds = self._holds(when, some(waiting))
            if (chosen := waiting[holds]).size:
                parts.append((chosen, self.play(then, some(chosen))))
            if not (waiting := waiting[~holds]).size:
                break
        return _gathered(parts)

    def _name(self, name: Name, rolls: Array) -> Values:
        """Return a name's values, throwing its dice only for the rolls that have not needed them yet."""
        if name not in self.known:
            self.known[name] = rolls, self.play(name.like, rolls)
            self.widest = max(self.widest, rolls.size * len(self.known) // 4)
        have, values = self.known[name]
        if have is rolls:
            return values
        places = np.full(self.size, -1)
        places[have] = np.arange(have.size)
        if (missing := rolls[places[rolls] < 0]).size:
            places[missing] = have.size + np.arange(missing.size)
            values = _joined([values, self.play(name.like, missing)])
            self.known[name] = np.concatenate([have, missing]), values
        return _only(values, places[rolls])

    def _enter(self, node: Let | Given, rolls: Array) -> None:
        for name, _ in node.naming:
            self.known.pop(name, None)
        for name in node.first:
            self._name(name, rolls)

    def _given(self, node: Given, rolls: Array) -> Values:
        parts, waiting = [], np.arange(rolls.size)
        for _ in range(limits.DICE_IN_ALL):
            self._enter(node, trying := rolls[waiting])
            if (holds := self._holds(node.condition, trying)).any():
                parts.append((waiting[holds], self.play(node.body, trying[holds])))
            if not (waiting := waiting[~holds]).size:
                return _gathered(parts)
        raise LimitError("The condition after given is impossible, or past the limit on how rare it may be.")

    def _loop(self, node: tree.Loop, rolls: Array) -> Values:
        parts, going, state = [], np.arange(rolls.size), [self.play(start, rolls) for _, start in node.state]
        for _ in range(limits.TURNS + 1):
            playing = rolls[going]
            for (name, _), values in zip(node.state, state, strict=True):
                self.known[name] = playing, values
            if (stops := self._holds(node.stop, playing)).any():
                parts.append((going[stops], self.play(node.result, playing[stops])))
                going, playing = going[~stops], playing[~stops]
            if not going.size:
                return _gathered(parts)
            state = self.play(node.turn, playing)
        raise limits.too_many_turns()

    def _versus(self, contest: tree.Versus, rolls: Array) -> Column:
        def standing(side: Node) -> list[Column]:
            values, labels = self.play(side, rolls), kind_of(side).labels
            first, *others = [values[labels.index(name)] for name in contest.compared] if labels else [values]
            return [first if contest.best == "highest" else first.mapped(UNARY["negative"]), *others]

        theirs, wins = standing(contest.opponent), np.zeros(rolls.size, np.int64)
        for member in contest.team:
            lead = np.zeros(rolls.size, np.int64)
            for ours, other in zip(standing(member), theirs, strict=True):
                lead = np.where(lead, lead, ours.paired(other, _sign_of_lead).array())
            wins += lead + 1 if contest.duel else lead > 0
        return Column.of(wins)

    def _until(self, task: tree.Until, rolls: Array) -> Column:
        short = self.play(task.goal, rolls).mapped(lambda goal: whole(goal, "The goal", 0))
        within = np.full(rolls.size, limits.ROUNDS + 1)
        if task.within:
            allowed = self.play(task.within, rolls)
            within = allowed.array(lambda n: min(whole(n, "The number of rounds", 0), limits.ROUNDS + 1))
        rounds, done = np.zeros((2, rolls.size), np.int64)
        going = np.arange(rolls.size)
        for played in range(limits.ROUNDS + 1):
            reached = short.array(lambda left: left <= 0) > 0
            rounds[going], done[going[reached]] = played, 1
            more = ~reached & (within[going] > played)
            if not (going := going[more]).size:
                return Column.of(rounds if task.within is None else done)
            short, playing = short.only(more), rolls[going]
            for member in task.team:
                short = short.paired(self.play(member, playing), lambda left, gain: BINARY["+"](left, -gain))
        raise limits.too_many_rounds()
