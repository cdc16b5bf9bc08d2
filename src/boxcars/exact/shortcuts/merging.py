"""Faces that nothing in a roll tells apart are made one, before any hand is listed.

Blackjack reads only a card's worth, so its 52 cards are 10 kinds. A pool that re-rolls all but its 6s, and
counts those and its 1s, has three. Each score and step names the traits that it reads, and those are passed
back to the dice and the decks that can reach it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from boxcars.errors import Unplayable
from boxcars.exact.general.formulas import formula
from boxcars.exact.work import Work
from boxcars.model import decks, facts
from boxcars.model.dice import Die, Face, Marks, Shown
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import ends
from boxcars.model.scores import Count, Pattern, Size, Symbol, Total, Which
from boxcars.model.selectors import Condition, Matching, Unmatched
from boxcars.model.steps import Change, Filter, Keep, Only, ThrowAgain
from boxcars.model.tree import (
    Beats,
    Constant,
    Deck,
    Dice,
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
    Scored,
    Stepped,
    Without,
    children,
    rebuilt,
)


class _Reads(Enum):
    WORTH = auto()
    RANK = auto()
    """The worth and, between dice of equal worth, their symbols if anything reads those."""
    EVERYTHING = auto()


class _Formula(NamedTuple):
    """Arithmetic on the worth of a lone card, such as `min(card, 10)`."""

    whole: Node
    card: Node


_Trait: TypeAlias = _Reads | Condition | Symbol | Which | _Formula


@remembered
def may_list_hands(node: Node) -> bool:
    """Say whether merging can pay. Other pools are only ever summed up by their scores."""
    if isinstance(node, Stepped) and isinstance(node.step, ThrowAgain):
        if not isinstance(facts.steps_of(node)[0], Dice):
            return True
    elif isinstance(node, Loop) and any(kind_of(name).form == "pool" for name, _ in node.state):
        return True
    return isinstance(node, Draw | Redrawn) or any(map(may_list_hands, children(node)))


def with_faces_merged(roll: Node, compares_cards: bool, work: Work) -> Node:
    """Return a simplified roll with the same odds, in which one face stands for all that are read alike."""
    if not may_list_hands(roll):
        return roll
    traits = _Traits(roll, compares_cards, work)
    standing = cache(lambda die: _standing(die, traits.of_cards[die], work))
    done: dict[int, Node] = {}

    def card(shown: Shown) -> Shown:
        worth, marks = shown
        other = standing(marks.die).get((worth, marks.symbols))
        return shown if other is None else (other.worth, marks._replace(symbols=other.symbols))

    def merged(node: Node) -> Node:
        if id(node) not in done:
            new = rebuilt(node, merged)
            if isinstance(new, KnownDice):
                new = KnownDice(tuple(sorted(map(cache(card), new.shows))))
            elif isinstance(new, Dice) and isinstance(new.die, Die) and not new.die.rerolls:
                new = new.but(die=_merged_die(new.die, traits.of_dice[id(node)], work))
            done[id(node)] = new
        return done[id(node)]

    return merged(roll)


def _merged_die(die: Die, traits: set[_Trait], work: Work) -> Die:
    standing, faces = _standing(die, traits, work), Counter[Face]()
    if len(set(standing.values())) == len(standing):
        return die
    for face, copies in die.listed():
        faces[standing[face.worth, face.symbols]] += copies
    return Die.of(die.name, faces)


def _standing(die: Die, traits: set[_Trait], work: Work) -> dict[tuple[Any, Any], Face]:
    """Return the face that stands for each: the highest of its kind, so that the top face stays."""
    reads_worth = not traits.isdisjoint((_Reads.WORTH, _Reads.RANK))
    if _Reads.EVERYTHING in traits or (_Reads.RANK in traits and any(map(_names_symbols, traits))):
        return {}
    if reads_worth and not die.symbols:
        return {}
    readers = [_reader(trait) for trait in traits]
    kinds: dict[Hashable, list[Face]] = defaultdict(list)
    for face, _ in work.each(die.listed(), count=len(die.faces)):
        marks = Marks(face.symbols, die)
        kinds[tuple([read(face.worth, marks) for read in readers])].append(face)
    return {(face.worth, face.symbols): alike[-1] for alike in kinds.values() for face in alike}


def _names_symbols(trait: _Trait) -> bool:
    return isinstance(trait, Symbol | Which) or (isinstance(trait, Condition) and bool(trait.symbols))


def reads_symbols(look: Node) -> bool:
    """Say whether a look may tell apart two dice of one worth by their symbols."""
    traits = (trait for part in facts.walk(look) if children(part) for trait in _read_by(part, True))
    return any(trait is _Reads.EVERYTHING or _names_symbols(trait) for trait in traits)


def _reader(trait: _Trait) -> Callable[[int, Marks], Hashable]:
    if isinstance(trait, _Reads):
        return lambda worth, marks: worth
    if not isinstance(trait, _Formula):
        return trait.truth if isinstance(trait, Condition) else trait.points
    value = formula(trait.whole, [trait.card])

    def read(worth: int, marks: Marks) -> Any:
        try:
            return value((worth,))
        except Unplayable as error:
            return error

    return read


class _Traits:
    """What is read of each node that throws dice, and of the known cards of each deck."""

    def __init__(self, roll: Node, compares_cards: bool, work: Work) -> None:
        self.of_dice: dict[int, set[_Trait]] = defaultdict(set)
        self.of_cards: dict[Die, set[_Trait]] = defaultdict(set)
        self._values: dict[Name, list[Node]] = defaultdict(list)
        self._passed: set[tuple[int, _Trait]] = set()
        for node in facts.walk(roll):
            if isinstance(node, Let | Given):
                for name, value in node.naming:
                    self._values[name].append(value)
            elif isinstance(node, Loop):
                for name, start in node.state:
                    self._values[name] += [start, node.turn]
        self._pass_back(roll, _Reads.EVERYTHING)
        waiting, seen = [roll], set[int]()
        while waiting:
            work.check()
            if id(node := waiting.pop()) in seen:
                continue
            seen.add(id(node))
            if (card := _lone_card(node)) and card is not node:
                self._pass_back(card.pool, _Formula(node, card))
                waiting.append(card.pool)
                continue
            waiting += children(node)
            for trait in _read_by(node, compares_cards):
                for part in children(node):
                    self._pass_back(part, trait)

    def _pass_back(self, node: Node, trait: _Trait) -> None:
        if kind_of(node).form in ("number", "text") or (id(node), trait) in self._passed:
            return
        self._passed.add((id(node), trait))
        sources: Iterable[Node] = ()
        match node:
            case Dice():
                self.of_dice[id(node)].add(trait)
            case KnownDice():
                for die in _dice_behind(node):
                    self.of_cards[die].add(trait)
            case Name():
                sources = self._values[node]
            case Let(body=part) | Given(body=part) | Loop(result=part):
                sources = [part]
            case _:
                sources = children(node)
        for source in sources:
            self._pass_back(source, trait)


@remembered
def _dice_behind(pool: KnownDice) -> set[Die]:
    return {marks.die for _, marks in pool.shows}


@remembered
def _lone_card(node: Node) -> Scored | None:
    """Return the total of one card or die, if the node is arithmetic on that and on nothing else."""
    if isinstance(node, Scored):
        return node if isinstance(node.score, Total) and ends(pool_bounds(node.pool)[0])[1] <= 1 else None
    if not isinstance(node, Operation | If):
        return None
    parts = [part for part in children(node) if not isinstance(part, Constant)]
    cards = set(map(_lone_card, parts))
    return cards.pop() if len(cards) == 1 and (len(parts) == 1 or not facts.throws(node)) else None


def _read_by(node: Node, compares_cards: bool) -> Iterable[_Trait]:
    """Return what a node reads of the pools that it is given. What is not known here reads everything."""
    match node:
        case Scored(_, part, numbers) | Stepped(_, part, numbers) | Redrawn(_, _, part, numbers):
            return [_blind_to_numbers(trait) if numbers else trait for trait in _traits_of(part)]
        case Beats():
            return [_Reads.WORTH]
        case Without() if not compares_cards:
            return []
        case Draw() | Mixed() | If() | Let() | Given() | Loop() | Record() | Field():
            return []
    return [_Reads.EVERYTHING]


def _blind_to_numbers(trait: _Trait) -> _Trait:
    """Return a trait that covers a condition whose number is yet to be rolled."""
    if not isinstance(trait, Condition):
        return trait
    return _Reads.EVERYTHING if trait.symbols else _Reads.WORTH


def _traits_of(part: object) -> list[_Trait]:
    match part:
        case Size():
            return []
        case Symbol() | Which() | Condition():
            return [part]
        case Total() | Pattern() | Change() | Matching() | Unmatched():
            return [_Reads.WORTH]
        case Keep():
            return [_Reads.RANK]
        case Only():
            return [part.condition]
        case Count(added=None):
            return [*part.successes, *part.failures]
        case ThrowAgain(limit=None):
            keeps_worth = part.effect != "compound" and not part.penalty
            return _traits_of(part.selector) + ([] if keeps_worth else [_Reads.WORTH])
        case ThrowAgain():
            return [_Reads.RANK, *_traits_of(part.selector)]
    return [_Reads.EVERYTHING]


def compares_cards(roll: Node) -> bool:
    """Say whether a roll, as it was bound, may ask if two cards are the same one.

    Taking drawn cards from their own deck does not: they are there, whatever else looks like them.
    """
    nodes = list(facts.walk(roll))
    values = {name: values for loop in nodes if isinstance(loop, Loop) for name, values in _states_of(loop)}
    removals = [node for node in nodes if isinstance(node, Without)]
    if removals and any(isinstance(node, Let) and node.shuffles for node in nodes):
        return True
    draws = [node for node in nodes if isinstance(node, Draw) and decks.origin_of(node.deck).decks]
    are_plain = all(_deck_behind(draw.deck, values) for draw in draws)
    return not (are_plain and all(_takes_drawn_cards(node, values) for node in removals))


def _states_of(loop: Loop) -> Iterator[tuple[Name, list[Node]]]:
    """Yield each name of a loop with its first value and its next."""
    record = loop.turn.body if isinstance(loop.turn, Let) else loop.turn
    for place, (name, start) in enumerate(loop.state):
        yield name, [start, record.values[place] if isinstance(record, Record) else record]


def _deck_behind(pool: Node, values: dict[Name, list[Node]]) -> Node | None:
    """Return the one named deck of which the pool is what is left, or whole kinds of that."""
    found, waiting, seen = set[Node](), [pool], set[int]()
    while waiting:
        if id(node := facts.unlabelled(waiting.pop())) in seen:
            continue
        seen.add(id(node))
        match node:
            case Deck() | Name() if decks.origin_of(node).decks == (node,):
                found.add(node)
            case Name():
                waiting += values.get(node) or [node.like]
            case Without(pool=part) | Stepped(part, Only()):
                waiting.append(part)
            case If():
                waiting += [then for _, then in node.lines]
            case _:
                return None
    return found.pop() if len(found) == 1 else None


def _takes_drawn_cards(removal: Without, values: dict[Name, list[Node]]) -> bool:
    """Say whether the cards taken away were drawn from the pool, or are separate hands from its deck."""
    match _hands(removal.other):
        case [Draw(deck=deck)] if deck == removal.pool and not facts.throws(deck):
            return True
    pool: Node = removal
    hands: list[Node] = []
    while isinstance(pool, Without) or (isinstance(pool, Name) and isinstance(pool.like, Without)):
        if isinstance(pool, Without):
            hands += _hands(pool.other)
        pool = pool.pool if isinstance(pool, Without) else pool.like
    return len(set(map(id, hands))) == len(hands) and all(
        isinstance(hand, Draw) and _deck_behind(hand.deck, values) == pool for hand in hands
    )


def _hands(cards: Node) -> list[Node]:
    """Return the draw, or each draw of a mixture, that some cards come from."""
    whole = _before_filters(cards)
    return list(map(_before_filters, whole.pools)) if isinstance(whole, Mixed) else [whole]


def _before_filters(cards: Node) -> Node:
    match cards := facts.unlabelled(cards):
        case Name(like=part, is_state=False) | Stepped(part, Filter()):
            return _before_filters(part)
    return cards
