"""Which named decks a roll draws from.

A named deck is a game file's, or any pool that has a name. Every draw from it, or from a filter of it, takes
from what the roll has left. A list of cards with no name is a fresh deck at each draw.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.frozen import remembered
from boxcars.model.kinds import inner
from boxcars.model.steps import Filter
from boxcars.model.tree import (
    Deck,
    Draw,
    Field,
    Given,
    If,
    Let,
    Loop,
    Mixed,
    Name,
    Node,
    Record,
    Stepped,
    Until,
    Without,
    children,
)

NamedDeck: TypeAlias = Deck | Name


class Origin(NamedTuple):
    """Where the cards of a pool come from."""

    decks: tuple[NamedDeck, ...] = ()
    has_others: bool = True
    """Whether it may also hold cards that belong to none of those decks."""


@remembered
def origin_of(pool: Node) -> Origin:
    """Return the named decks behind a pool.

    `fate only cups` comes from `fate`. A hand has left its deck, so a named hand is a deck of its own.
    """
    if isinstance(pool, Deck):
        return Origin((pool,), has_others=False) if pool.is_named else Origin()
    if isinstance(pool, Name):
        origin = origin_of(pool.like)
        if pool.is_state:  # a turn may put any cards there, and they last only until the next
            return Origin(origin.decks)
        return Origin((*origin.decks, pool), has_others=False) if origin.has_others else origin
    if isinstance(pool, Without) or (isinstance(pool, Stepped) and isinstance(pool.step, Filter)):
        return origin_of(pool.pool)
    if isinstance(pool, Mixed | If):
        parts = pool.pools if isinstance(pool, Mixed) else [then for _, then in pool.lines]
        return Origin(tuple(dict.fromkeys(deck for part in parts for deck in origin_of(part).decks)))
    return _origin_within(pool) if isinstance(pool, Field) or inner(pool) else Origin()


def _origin_within(pool: Node) -> Origin:
    """Look inside a `let`, a label or a loop's result. A deck that is named only there does not count."""
    node, hidden = pool.record if isinstance(pool, Field) else pool, set[Name]()
    while (within := inner(node)) and (isinstance(pool, Field) or not isinstance(node, Name)):
        hidden.update(_names_defined(node))
        node = within
    if isinstance(pool, Field) and isinstance(node, Record):
        node = node.values[pool.place]
    return Origin(tuple(deck for deck in origin_of(node).decks if deck not in hidden))


def _names_defined(node: Node) -> list[Name]:
    return [name for name, _ in node.naming] if isinstance(node, Let | Given) else []


@remembered
def draws(node: Node) -> Counter[NamedDeck]:
    """Count its draws from each deck that is named outside it. A draw that repeats counts as two."""
    if isinstance(node, Let) and node.shuffles:
        return Counter()
    own = _names_defined(node)
    return Counter({deck: count for deck, count in _draws_within(node).items() if deck not in own})


def _draws_within(node: Node) -> Counter[NamedDeck]:
    if isinstance(node, If):
        branches = reduce(or_, (draws(then) for _, then in node.lines))
        return sum((draws(when) for when, _ in node.cases), branches)
    parts = children(node)
    if isinstance(node, Loop):
        parts += (node.stop, node.turn)
    elif isinstance(node, Until):
        parts += node.team
    own = origin_of(node.deck).decks if isinstance(node, Draw) else ()
    return sum(map(draws, parts), Counter(own))


@remembered
def has_cards(node: Node) -> bool:
    """Say whether any part of it draws."""
    return isinstance(node, Draw) or any(map(has_cards, children(node)))


def shares_a_deck(roll: Node) -> bool:
    """Say whether two of its draws may take from one deck."""
    return has_cards(roll) and any(
        count > 1 for node in facts.walk(roll) for count in _draws_within(node).values()
    )


def file_decks(roll: Node) -> set[Die]:
    """Return the decks of game files that a roll may draw from."""
    origins = (origin_of(node.deck) for node in facts.walk(roll) if isinstance(node, Draw))
    return {deck.cards for origin in origins for deck in origin.decks if isinstance(deck, Deck)}


def hands_behind(node: Node, is_settled: Callable[[Name], bool] = lambda name: False) -> Iterator[Name]:
    """Yield the names from outside that draw from a named deck, and that the node rests on."""
    waiting, seen = list(facts.mentions(node))[::-1], set[Name]()
    while waiting:
        name = waiting.pop()
        if name in seen or name.is_state or is_settled(name):
            continue
        seen.add(name)
        if draws(name.like):
            yield name
        waiting += list(facts.mentions(name.like))[::-1]


@remembered
def dealt_first(node: Node) -> tuple[Name, ...]:
    """Return the hands that are dealt before a loop, a task, a `given` or an `anew` that uses them.

    Each is dealt once, so it must not go back with the cards of a throw that `given` turns down.
    """
    return tuple(hands_behind(node))
