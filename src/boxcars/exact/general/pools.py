"""What is asked of some pools, and the method that serves for any of them: every hand of every pool."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from boxcars.exact.algebra.weights import Found, Weights, as_rows, mapped
from boxcars.exact.general import hands
from boxcars.exact.general.hands import Hand, as_hand
from boxcars.exact.general.names import Question
from boxcars.exact.general.same_dice import SameDice, can_follow
from boxcars.exact.general.summaries import WHOLE_HAND, Summariser, View
from boxcars.exact.general.waves import CardsLeft, Ended, Waves
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dice import Die, Marks, dice_count, refuse_short_deck
from boxcars.model.kinds import pool_bounds
from boxcars.model.numbers import Value, estimate, hull
from boxcars.model.scores import Count, NotAdded, Points, Revalued
from boxcars.model.selectors import Condition
from boxcars.model.steps import Clamp, Keep, Only, Step, ThrowAgain
from boxcars.model.tree import (
    Constant,
    Dice,
    Draw,
    Group,
    KnownDice,
    Name,
    Node,
    Scored,
    Stepped,
    Without,
    rebuilt,
)


class Solving(Protocol):
    """What a method may ask of the solver, for the parts of its own problem."""

    work: Work
    compares_cards: bool
    """Whether any roll so far may ask if two cards are the same one."""

    def weights(self, node: Node) -> Weights: ...

    def outcomes(self, node: Node) -> Mapping[Any, int]: ...

    def answer(self, question: Question) -> Found: ...


class PointsAfterSteps(Points):
    """A die's points after steps that treat it alone."""

    steps: tuple[Only | Clamp, ...]
    score: Points

    def points(self, worth: Value, marks: Marks) -> Value:
        kept: Value = 1
        for step in self.steps:
            if isinstance(step, Clamp):
                worth = step.changed(worth, marks)
            else:
                truth = step.condition.truth(worth, marks)
                kept = estimate("*", [kept, estimate("not", [truth]) if step.drop else truth])
        return estimate("*", [kept, self.score.points(worth, marks)])

    def bounds(self, size: Value, worth: Value) -> Value:
        limits = [step.limit for step in self.steps if isinstance(step, Clamp)]
        return self.score.bounds(hull([0, size]), hull([worth, *limits]))

    def spelling(self) -> str:
        return "".join(step.spelling(None) for step in self.steps) + self.score.spelling()

    def phrase(self) -> str:
        return ", ".join(part.phrase() for part in (*self.steps, self.score))


class Pools:
    """A question in its plainest form: looks, over pools that are independent and that no look changes.

    In `(4d6! kh3) beats 2d8`, the pools are `4d6!` and `2d8`. The one look has a name in the place of each.
    """

    def __init__(self, question: Question, solver: Solving, same_dice: type[SameDice]) -> None:
        self.solver, self.work, self.tests, self._same_dice = solver, solver.work, question.tests, same_dice
        self.pools: dict[Node, Node] = {}
        self._named: dict[Node, Node] = {}
        for name, value in question.naming:
            self._named[name] = self._over_pools(value)
        self.looks = [self._over_pools(look) for look in question.looks]
        scores = [look.score for look in self.looks if isinstance(look, Scored)]
        self._refuse_too_many_hands()
        self.marks_added = question.marks_added or any(map(_counts_added, scores))

    def _over_pools(self, node: Node) -> Node:
        self.work.check()
        if isinstance(node, Name):
            return self._named[node]
        if not _is_pool(node):
            return rebuilt(node, self._over_pools)
        if isinstance(source := facts.steps_of(node)[0], Draw) and isinstance(source.deck, KnownDice):
            refuse_short_deck(count_of(source), len(source.deck.shows))
        self.pools[name := Name("", node)] = node
        return name

    def _refuse_too_many_hands(self) -> None:
        """Where the rest of a deck is wanted, each hand that can be drawn from it is a case of its own."""
        for look in self.looks:
            if not (isinstance(look, Without) and isinstance(draw := self.pools.get(look.other), Draw)):
                continue
            if isinstance(draw.deck, KnownDice) and self.pools.get(look.pool) == draw.deck:
                self.work.hold(math.comb(len(set(draw.deck.shows)), count_of(draw)))

    def views(self) -> tuple[Node, list[View]] | None:
        """Return the one pool and the looks as views, if each only keeps some of its dice and scores them."""
        if len(self.pools) != 1:
            return None
        views = []
        for look in self.looks:
            source, steps = source_and_steps(look)
            keeps = tuple([step for step in steps if isinstance(step, Keep)])
            rest = tuple([step for step in steps[len(keeps) :] if isinstance(step, Only | Clamp)])
            score = look.score if isinstance(look, Scored) else None
            if source not in self.pools or [*keeps, *rest] != steps:
                return None
            if rest:
                if not isinstance(score, Points):
                    return None
                score = PointsAfterSteps(rest, score)
            views.append(View(keeps, score))
        return self.pools[source], views

    def dice_alike(self) -> Found | None:
        """Solve one pool of dice that are all alike, die by die."""
        return self._of_dice_alike(*found) if (found := self.views()) else None

    def summed_up(self) -> Found | None:
        """Solve one group member by member, or one pool wave by wave, without listing its hands."""
        match self.views():
            case Group(members), views:
                return hands.of_members(list(map(self.solver.weights, members)), views, self.work)
            case Stepped(step=ThrowAgain() as step) as pool, views:
                return mapped(self._after_waves(pool, step, views), lambda end: end[0])
        return None

    def hand_by_hand(self) -> Found:
        """Solve any question, by listing every hand of every pool."""
        pools = {name: mapped(self._hands(pool), lambda end: end[0]) for name, pool in self.pools.items()}
        return hands.every_hand(pools, self.looks, self.work)

    def hands_of(self, pool: Node) -> Mapping[Hand, int]:
        """Return the odds of each hand of some other pool, by the method that suits it best."""
        found = self.solver.answer(Question((), (pool,), (), self.marks_added))
        return mapped(as_rows(found), lambda row: as_hand(row[0]), self.work)

    def _hands(self, pool: Node) -> Mapping[tuple[Hand, CardsLeft], int]:
        """Return the odds of each hand with the cards that are left, from which a later step may draw."""
        if found := self._of_dice_alike(pool, [WHOLE_HAND]):
            return mapped(as_rows(found), lambda row: (as_hand(row[0]), None), self.work)
        match pool:
            case KnownDice():
                return {(as_hand(pool.shows), None): 1}
            case Draw(deck=KnownDice(cards)):
                return hands.dealt(cards, count_of(pool), self.work)
            case Stepped(step=ThrowAgain() as step):
                ended = self._after_waves(pool, step, [WHOLE_HAND])
                return mapped(ended, lambda end: (as_hand(end[0][0]), end[1]), self.work)
            case Stepped(source, step):
                before = self._hands(source)
                return mapped(before, lambda end: (hands.after_step(step, end[0]), end[1]), self.work)
        return mapped(self.hands_of(pool), lambda hand: (hand, None))

    def _after_waves(self, pool: Stepped, step: ThrowAgain, views: Sequence[View]) -> Ended:
        waves = Waves(step, Summariser(views, pool_bounds(pool)[1]), self.marks_added, self.work)
        if isinstance(dice := pool.pool, Dice) and isinstance(dice.die, Die):
            return waves.from_dice(dice.die, count_of(dice))
        return waves.from_hands(self._hands(pool.pool))

    def _of_dice_alike(self, pool: Node, views: Sequence[View]) -> Found | None:
        dice, steps = facts.steps_of(pool)
        if not (isinstance(dice, Dice) and isinstance(dice.die, Die) and can_follow(steps)):
            return None
        steps = steps_for(dice.die, count := count_of(dice), steps)
        return self._same_dice(dice.die, steps, views, self.work, self.marks_added).of(count)


def source_and_steps(look: Node) -> tuple[Node, list[Step]]:
    return facts.steps_of(look.pool if isinstance(look, Scored) else look)


def treats_dice_alone(step: Step) -> bool:
    return isinstance(step, Clamp | Only) or (isinstance(step, ThrowAgain) and step.is_die_by_die)


def count_of(source: Dice | Draw) -> int:
    assert isinstance(source.count, Constant)
    return dice_count(source.count.value)


def steps_for(die: Die, count: int, written: Sequence[Step]) -> list[Step]:
    """Return the steps with the die's top face put in. One that could never end is refused."""
    steps = []
    for step in written:
        if isinstance(step, ThrowAgain) and isinstance(step.selector, Condition):
            step = step.but(selector=step.selector.for_die(die))
        if isinstance(step, ThrowAgain) and count:
            step.refuse_endless(die, count)
        steps.append(step)
    return steps


def _is_pool(node: Node) -> bool:
    """Say whether it throws or changes dice. A filter only looks at them, as does a clamp on a mixture."""
    if isinstance(node, Stepped) and isinstance(node.step, Clamp):
        node = facts.steps_of(node)[0]
    if isinstance(node, Stepped):
        return isinstance(node.step, ThrowAgain)
    return isinstance(node, Dice | Draw | Group | KnownDice)


def _counts_added(score: object) -> bool:
    if isinstance(score, Revalued):
        return any(NotAdded() in case.tests for case in score.cases)
    if isinstance(score, PointsAfterSteps):
        return _counts_added(score.score)
    return isinstance(score, Count) and bool(score.added)
