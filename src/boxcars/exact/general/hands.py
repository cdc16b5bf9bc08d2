"""Any pool can be solved by listing every hand that it can show, and looking at each."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, assert_never

from boxcars.exact.algebra.weights import Rows, Weights, crossed, mapped, mixed
from boxcars.exact.general.summaries import Summariser, Summary, View, scored
from boxcars.exact.general.waves import CardsLeft, Waves, without_card
from boxcars.exact.work import Work
from boxcars.model.dice import UNMARKED, Die, Shows, dice_count, without
from boxcars.model.kinds import pool_bounds
from boxcars.model.numbers import ANYTHING, Span
from boxcars.model.rolled import filled
from boxcars.model.steps import Change, Filter, Keep, Step, ThrowAgain, window
from boxcars.model.tree import Beats, Constant, Dice, Draw, KnownDice, Mixed, Node, Scored, Stepped, Without

OwnMethod: TypeAlias = Callable[[Node, Sequence[View]], Rows | None]
_ALL = (View((), None),)


def is_vague(hand: Any) -> bool:
    """Say whether any die of a hand is known only by its bounds."""
    return not isinstance(hand, tuple) or any(isinstance(worth, Span) for worth, _ in hand)


def hands_of(pool: Node, views: Sequence[View], own_method: OwnMethod, marks_added: bool, work: Work) -> Rows:
    """Return the odds of some views of a pool. `own_method` solves the parts that need no list of hands."""
    return mapped(_with_cards(pool, views, own_method, marks_added, work), lambda found: found[0])


def _with_cards(
    pool: Node, views: Sequence[View], own_method: OwnMethod, marks_added: bool, work: Work
) -> Mapping[tuple[tuple[Any, ...], CardsLeft], int]:
    """Return those odds together with the cards that are left, from which a later step may draw."""

    def seen(hand: Any) -> tuple[Any, ...]:
        return (ANYTHING,) * len(views) if is_vague(hand) else tuple([scored(view, hand) for view in views])

    if rows := own_method(pool, views):
        return mapped(rows, lambda row: (row, None))
    if isinstance(pool, KnownDice):
        return {(seen(pool.shows), None): 1}
    if isinstance(pool, Draw):
        return mapped(_drawn(pool, work), lambda found: (seen(found[0]), found[1]), work)
    assert isinstance(pool, Stepped)
    step, source = pool.step, pool.pool
    if not isinstance(step, ThrowAgain):
        before = _with_cards(source, _ALL, own_method, marks_added, work)

        def stepped(found: tuple[tuple[Any, ...], CardsLeft]) -> tuple[tuple[Any, ...], CardsLeft]:
            (hand,), cards = found
            return seen(ANYTHING if is_vague(hand) else after_step(step, hand)), cards

        return mapped(before, stepped, work)
    summariser = Summariser(views, pool_bounds(pool)[1])
    waves = Waves(step, summariser, marks_added, work)
    if isinstance(source, Dice) and isinstance(source.die, Die) and isinstance(source.count, Constant):
        ended = waves.from_dice(source.die, dice_count(source.count.value))
    else:
        before = _with_cards(source, _ALL, own_method, marks_added, work)
        hands = {(row[0], cards): weight for (row, cards), weight in before.items() if not is_vague(row[0])}
        sure, lost = sum(hands.values()), dict[tuple[Summary, CardsLeft], int]({(summariser.lost, None): 1})
        ended = mixed([(sure, waves.from_hands(hands)), (sum(before.values()) - sure, lost)], work)
    return mapped(ended, lambda end: (summariser.read(end[0]), end[1]), work)


def redrawn(step: ThrowAgain, hand: Any, deck: Any, *numbers: Any, work: Work) -> Rows:
    """Return the odds of a known hand after a step that draws again, with the cards that it draws."""
    if is_vague(hand) or is_vague(deck) or Span in map(type, numbers):
        return {(ANYTHING, ANYTHING): 1}
    summariser, before = Summariser(_ALL, ANYTHING), Counter(deck)
    ended = Waves(filled(step, numbers), summariser, True, work).from_hands(
        {(hand, tuple(before.items())): 1}
    )
    return mapped(
        ended,
        lambda end: (*summariser.read(end[0]), tuple((before - Counter(dict(end[1] or ()))).elements())),
    )


def _drawn(draw: Draw, work: Work) -> Mapping[tuple[Shows, CardsLeft], int]:
    assert isinstance(draw.count, Constant)
    assert isinstance(draw.deck, KnownDice)
    hands: dict[tuple[Shows, CardsLeft], int] = {((), tuple(Counter(draw.deck.shows).items())): 1}
    for _ in work.each(range(draw.count.value)):
        before, hands = hands, Counter()
        for (hand, cards), weight in work.each(before.items()):
            for place, (card, copies) in enumerate(cards or ()):
                hands[tuple(sorted((*hand, card))), without_card(cards, place)] += weight * copies
    return hands


def after_step(step: Step, hand: Shows) -> Shows:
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


def every_hand(pools: Mapping[Node, Rows], looks: Sequence[Node], work: Work) -> Rows:
    """Return the odds of some looks at independent pools, given each pool's hands."""
    rows: Rows = {(): 1}
    for hands in pools.values():
        plain = mapped(hands, lambda row: (ANYTHING,) if is_vague(row[0]) else row)
        rows = crossed(rows, plain, tuple.__add__, work)

    def seen(row: tuple[Any, ...]) -> tuple[Any, ...]:
        hands = dict(zip(pools, row, strict=True))
        return (
            (ANYTHING,) * len(looks) if ANYTHING in row else tuple([looked_at(look, hands) for look in looks])
        )

    return mapped(rows, seen, work)


def looked_at(node: Node, hands: Mapping[Node, Shows]) -> Any:
    """Return what a look sees, given the hand of each pool that it is made of."""
    if node in hands:
        return hands[node]
    assert isinstance(node, Scored | Stepped | Mixed | Beats | Without)
    match node:
        case Scored():
            return node.score.of(looked_at(node.pool, hands))
        case Stepped():
            return after_step(node.step, looked_at(node.pool, hands))
        case Mixed():
            return tuple(sorted(die for pool in node.pools for die in looked_at(pool, hands)))
        case Beats():
            pairs = zip(looked_at(node.pool, hands)[::-1], looked_at(node.other, hands)[::-1], strict=False)
            return sum(ours[0] > theirs[0] for ours, theirs in pairs)
        case Without():
            return without(looked_at(node.pool, hands), looked_at(node.other, hands))
        case _:
            assert_never(node)


def of_members(members: Sequence[Weights], views: Sequence[View], work: Work) -> Rows:
    """Return the odds of some views of a group, whose members are summed up one at a time."""
    summariser = Summariser(views, ANYTHING)
    summaries = {summariser.empty: 1}
    for table in work.each(members):
        member = mapped(table.weights(), lambda value: summariser.of((value, UNMARKED)))
        summaries = crossed(summaries, member, summariser.merge, work)
    return mapped(summaries, summariser.read, work)
