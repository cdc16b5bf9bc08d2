"""Any pool can be solved by listing every hand that it can show, and looking at each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, assert_never

from boxcars.exact.algebra.weights import Rows, Weights, crossed, mapped, together
from boxcars.exact.general.simplify import is_vague
from boxcars.exact.general.summaries import WHOLE_HAND, Summariser, View
from boxcars.exact.general.waves import CardsLeft, Waves
from boxcars.exact.work import Work
from boxcars.model.dice import UNMARKED, Shown, Shows, without
from boxcars.model.numbers import ANYTHING, Span
from boxcars.model.rolled import filled
from boxcars.model.steps import Change, Filter, Keep, Step, ThrowAgain, window
from boxcars.model.tree import Beats, Mixed, Node, Scored, Stepped, Without

Hand: TypeAlias = Shows | Span
"""If any of its dice is known only by its bounds, the whole hand is `ANYTHING`."""
Copies: TypeAlias = Sequence[tuple[Shown, int]]
"""A pool as each of its faces, with how many show it."""


def as_hand(dice: Any) -> Hand:
    return ANYTHING if is_vague(dice) else dice


def draws(deck: Iterable[tuple[Shown, int]], count: int, work: Work) -> list[tuple[Copies, int]]:
    """Return each way to draw so many cards, with its hypergeometric weight."""
    hands: list[tuple[Copies, int, int]] = [((), count, 1)]
    for card, copies in work.each(deck):
        hands += [
            ((*hand, (card, taken)), wanted - taken, ways * math.comb(copies, taken))
            for hand, wanted, ways in work.each(hands)
            for taken in range(1, min(wanted, copies) + 1)
        ]
        work.hold(3 * len(hands))
    return [(hand, ways) for hand, wanted, ways in hands if not wanted]


def dealt(cards: Shows, count: int, work: Work) -> dict[tuple[Hand, CardsLeft], int]:
    """Return the odds of each hand from a deck, with the cards that it leaves."""
    deck, found = Counter(cards), dict[tuple[Hand, CardsLeft], int]()
    for drawn, ways in work.each(draws(deck.items(), count, work)):
        hand = Counter(dict(drawn))
        found[tuple(sorted(hand.elements())), tuple((deck - hand).items())] = ways
    return found


def cards_without(cards: Copies, others: Iterable[tuple[Shown, int]]) -> Copies:
    """Return what `without` does, for pools that are counted. The first is in rising order."""
    taken, left = defaultdict[Any, int](int), []
    for (worth, marks), copies in others:
        taken[worth, marks.symbols] += copies
    for (worth, marks), copies in cards:
        gone = min(copies, taken[worth, marks.symbols])
        taken[worth, marks.symbols] -= gone
        if copies > gone:
            left.append(((worth, marks), copies - gone))
    return left


def redrawn(step: ThrowAgain, hand: Any, deck: Any, *numbers: Any, work: Work) -> Rows:
    """Return the odds of a known hand after a step that draws again, with the cards that it draws."""
    if Span in map(type, (hand, deck, *numbers)):
        return {(ANYTHING, ANYTHING): 1}
    waves, before = (
        Waves(filled(step, numbers), Summariser([WHOLE_HAND], ANYTHING), True, work),
        Counter(deck),
    )
    ended = waves.from_hands({(hand, tuple(before.items())): 1})
    return mapped(ended, lambda end: (*end[0], tuple((before - Counter(dict(end[1] or ()))).elements())))


def after_step(step: Step, hand: Hand) -> Hand:
    if isinstance(hand, Span):
        return hand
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


def every_hand(pools: Mapping[Node, Mapping[Hand, int]], looks: Sequence[Node], work: Work) -> Rows:
    """Return the odds of some looks at independent pools, given each pool's hands."""

    def seen(row: tuple[Any, ...]) -> tuple[Any, ...]:
        if Span in map(type, row):
            return (ANYTHING,) * len(looks)
        hands = dict(zip(pools, row, strict=True))
        return tuple([looked_at(look, hands) for look in looks])

    return mapped(together(list(pools.values()), work), seen, work)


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
