"""The general method for pools: list every hand that each can show, and look at each."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, assert_never

from boxcars.exact.summaries import Summary, Summing, View, scored
from boxcars.exact.waves import Cards, Waves, without_card
from boxcars.exact.weights import Rows, crossed, mapped, mixed
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dice import Die, Marks, Shows, without
from boxcars.model.kinds import pool_bounds
from boxcars.model.numbers import ANYTHING, Span, Value, estimate, hull
from boxcars.model.rolled import filled
from boxcars.model.scores import Points
from boxcars.model.steps import Change, Clamp, Filter, Keep, Only, Step, ThrowAgain, window
from boxcars.model.tree import Beats, Constant, Dice, Draw, Laid, Mixed, Node, Scored, Stepped, Without

Known: TypeAlias = Callable[[Node, Sequence[View]], Rows | None]
_ALL = (View((), None),)


class Through(Points):
    """A die's points after steps that treat it alone."""

    steps: tuple[Only | Clamp, ...]
    score: Points

    def points(self, worth: Value, marks: Marks) -> Value:
        kept: Value = 1
        for step in self.steps:
            if isinstance(step, Clamp):
                worth = estimate(step.op, [worth, step.limit])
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


def is_vague(hand: Any) -> bool:
    return not isinstance(hand, tuple) or any(isinstance(worth, Span) for worth, _ in hand)


def hands_of(pool: Node, views: Sequence[View], known: Known, marks_added: bool, work: Work) -> Rows:
    """`known` gives the pools that have a method of their own."""
    return mapped(_with_cards(pool, views, known, marks_added, work), lambda found: found[0])


def _with_cards(
    pool: Node, views: Sequence[View], known: Known, marks_added: bool, work: Work
) -> Mapping[tuple[tuple[Any, ...], Cards], int]:
    def seen(hand: Any) -> tuple[Any, ...]:
        return (ANYTHING,) * len(views) if is_vague(hand) else tuple([scored(view, hand) for view in views])

    if rows := known(pool, views):
        return mapped(rows, lambda row: (row, None))
    if isinstance(pool, Laid):
        return {(seen(pool.shows), None): 1}
    if isinstance(pool, Draw):
        return mapped(_drawn(pool, work), lambda found: (seen(found[0]), found[1]))
    assert isinstance(pool, Stepped)
    step, source = pool.step, pool.pool
    if not isinstance(step, ThrowAgain):
        before = _with_cards(source, _ALL, known, marks_added, work)
        work.expect(30 * len(before))
        return mapped(
            before,
            lambda found: (seen(ANYTHING if is_vague(found[0][0]) else _after(step, found[0][0])), found[1]),
        )
    summing = Summing(views, pool_bounds(pool)[1])
    waves = Waves(step, summing, marks_added, work)
    if isinstance(source, Dice) and isinstance(source.die, Die) and isinstance(source.count, Constant):
        ended = waves.from_dice(source.die, source.count.value)
    else:
        before = _with_cards(source, _ALL, known, marks_added, work)
        hands = {(row[0], cards): weight for (row, cards), weight in before.items() if not is_vague(row[0])}
        sure, lost = sum(hands.values()), dict[tuple[Summary, Cards], int]({(summing.lost, None): 1})
        ended = mixed([(sure, waves.from_hands(hands)), (sum(before.values()) - sure, lost)], work)
    return mapped(ended, lambda end: (summing.read(end[0]), end[1]))


def redrawn(step: ThrowAgain, hand: Any, deck: Any, *numbers: Any, work: Work) -> Rows:
    """Return the odds of a known hand after a step that draws again, with the cards that the step draws."""
    if is_vague(hand) or is_vague(deck) or Span in map(type, numbers):
        return {(ANYTHING, ANYTHING): 1}
    summing, before = Summing(_ALL, ANYTHING), Counter(deck)
    ended = Waves(filled(step, numbers), summing, True, work).from_hands({(hand, tuple(before.items())): 1})
    return mapped(
        ended, lambda end: (*summing.read(end[0]), tuple((before - Counter(dict(end[1] or ()))).elements()))
    )


def _drawn(draw: Draw, work: Work) -> Mapping[tuple[Shows, Cards], int]:
    assert isinstance(draw.count, Constant)
    assert isinstance(draw.deck, Laid)
    hands: dict[tuple[Shows, Cards], int] = {((), tuple(Counter(draw.deck.shows).items())): 1}
    for left in range(draw.count.value, 0, -1):
        kinds = len(next(iter(hands))[1] or ())
        work.expect(len(hands) * kinds * (20 + kinds) * left)
        work.hold(len(hands) * kinds * (2 + kinds / 20))
        before, hands = hands, Counter()
        for (hand, cards), weight in before.items():
            for place, (card, copies) in enumerate(cards or ()):
                hands[tuple(sorted((*hand, card))), without_card(cards, place)] += weight * copies
    return hands


def _after(step: Step, hand: Shows) -> Shows:
    match step:
        case Keep():  # a hand is already in order
            return hand[slice(*window([step], len(hand)))]
        case Filter():
            gone = set(step.left_out(hand))
            return tuple(die for place, die in enumerate(hand) if place not in gone)
        case Change():
            return tuple(sorted((step.changed(*die), die[1]) for die in hand))
        case ThrowAgain():
            raise AssertionError("A step that throws dice makes a pool of its own, and is never a look.")
        case _:
            assert_never(step)


def kept_of_both(keep: Keep, first: tuple[Any], second: tuple[Any]) -> tuple[Any]:
    if is_vague(first[0]) or is_vague(second[0]):
        return (ANYTHING,)
    return (_after(keep, tuple(sorted(first[0] + second[0]))),)


def every_hand(pools: Mapping[Node, Rows], looks: Sequence[Node], work: Work) -> Rows:
    rows: Rows = {(): 1}
    for hands in pools.values():
        plain = mapped(hands, lambda row: (ANYTHING,) if is_vague(row[0]) else row)
        rows = crossed(rows, plain, tuple.__add__, work, 10 * sum(map(facts.effort, looks)))

    def seen(row: tuple[Any, ...]) -> tuple[Any, ...]:
        hands = dict(zip(pools, row, strict=True))
        return (ANYTHING,) * len(looks) if ANYTHING in row else tuple([_look(look, hands) for look in looks])

    work.expect(len(rows) * 20 * sum(map(facts.effort, looks)))
    return mapped(rows, seen)


def _look(node: Node, hands: Mapping[Node, Shows]) -> Any:
    match node:
        case Scored():
            return node.score.of(_look(node.pool, hands))
        case Stepped():
            return _after(node.step, _look(node.pool, hands))
        case Mixed():
            return tuple(sorted(die for pool in node.pools for die in _look(pool, hands)))
        case Beats():
            pairs = zip(_look(node.pool, hands)[::-1], _look(node.other, hands)[::-1], strict=False)
            return sum(ours[0] > theirs[0] for ours, theirs in pairs)
        case Without():
            return without(_look(node.pool, hands), _look(node.other, hands))
    return hands[node]
