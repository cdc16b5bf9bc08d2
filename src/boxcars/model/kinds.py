"""What kind of value a node gives, and between what bounds."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, assert_never

from boxcars.errors import Unplayable
from boxcars.model.dice import Die
from boxcars.model.frozen import remembered
from boxcars.model.numbers import (
    ANY_NUMBER_OF,
    ANYTHING,
    TESTS,
    Bound,
    Span,
    Value,
    between,
    ends,
    estimate,
    hull,
)
from boxcars.model.rolled import RolledNumber
from boxcars.model.steps import Step
from boxcars.model.tree import (
    CONTEST,
    TRUTH,
    Beats,
    Chosen,
    Constant,
    Deck,
    Dice,
    Draw,
    Field,
    GameRoll,
    Given,
    Group,
    If,
    KnownDice,
    Labelled,
    Let,
    Loop,
    Member,
    Mixed,
    Name,
    Node,
    Operation,
    Pool,
    Record,
    Redrawn,
    Refusal,
    Scored,
    Slot,
    Stepped,
    Text,
    Until,
    Versus,
    Without,
    Words,
)


class Kind(NamedTuple):
    form: Literal["number", "text", "pool", "record"]
    words: Words | None = None
    texts: tuple[tuple[str, ...], ...] = ()
    """Each text that it may give, in written order, as the pieces between its slots."""
    dice: tuple[Die, ...] = ()
    """Those of a pool, as far as they are known before the throw."""
    labels: tuple[str, ...] = ()
    fields: tuple[Kind, ...] = ()
    extras: int = 0
    compared: tuple[str, ...] = ()

    @property
    def ranks(self) -> Words | None:
        """Its words, unless they are just true and false."""
        return None if self.words == TRUTH else self.words

    @property
    def is_number(self) -> bool:
        """Whether arithmetic can be done with it, as it can with true and false."""
        return self.form == "number" and not self.ranks

    @property
    def reported(self) -> tuple[str, ...]:
        """The labels of a record's value and tallies, without its extras."""
        return self.labels[: len(self.labels) - self.extras]


NUMBER, YES_OR_NO, POOL = Kind("number"), Kind("number", TRUTH), Kind("pool")


def inner(node: Node) -> Node | None:
    """Return the node whose value this one hands on, if it only wraps one."""
    match node:
        case Name(like=found) | Labelled(roll=found) | Member(roll=found) | Loop(result=found):
            return found
        case Let(body=found) | Given(body=found) | GameRoll(body=found):
            return found
    return None


def _ranked_words(nodes: Iterable[Node]) -> Words | None:
    """Return the words that all these nodes give, unless they are just true and false."""
    words, *others = {kind_of(node).ranks for node in nodes}
    return None if others else words


def _branches(node: If) -> list[Node]:
    return [then for _, then in node.lines if not isinstance(then, Refusal)] or [Constant(0)]


@remembered
def kind_of(node: Node) -> Kind:
    match node:
        case Constant(value=str()):
            return Kind("text", texts=((node.value,),))
        case Constant():
            return Kind("number", node.words) if node.words else NUMBER
        case Scored() | Beats() | Refusal():
            return NUMBER
        case Chosen():
            return Kind("number", node.choice.labels)
        case Operation("max" | "min", operands) if words := _ranked_words(operands):
            return Kind("number", words)
        case Operation():
            return YES_OR_NO if node.op in TESTS else NUMBER
        case Dice(die=die) | Deck(cards=die):
            return Kind("pool", dice=(die,)) if isinstance(die, Die) else POOL
        case Stepped(pool=pool) | Without(pool=pool) | Draw(deck=pool):
            return kind_of(pool)._replace(form="pool")
        case Group() | KnownDice():
            return POOL
        case Mixed():
            return shared(map(kind_of, node.pools))
        case Text("", (Slot(words, None, ""),)) if words:
            return Kind("text", texts=tuple((str(word),) for word in words))
        case Text():
            return Kind("text", texts=((node.opening, *[slot.after for slot in node.slots]),))
        case If():
            return shared(map(kind_of, _branches(node)))
        case Record():
            return Kind(
                "record", labels=node.labels, fields=tuple(map(kind_of, node.values)), extras=node.extras
            )
        case Redrawn():
            return Kind("record", labels=("", ""), fields=(kind_of(node.pool), kind_of(node.deck)))
        case Field():
            fields = kind_of(node.record).fields
            return fields[node.place] if fields else NUMBER
        case GameRoll():
            return kind_of(node.body)._replace(compared=node.compared)
        case Versus():
            return Kind("number", CONTEST) if node.duel else NUMBER
        case Until():
            return NUMBER if node.within is None else YES_OR_NO
        case Name(like=found) | Labelled(roll=found) | Member(roll=found) | Loop(result=found):
            return kind_of(found)
        case Let(body=found) | Given(body=found):
            return kind_of(found)
        case _:
            assert_never(node)


def shared(kinds: Iterable[Kind]) -> Kind:
    """Return the kind of a value that may be any of these. True and false give way to numbers."""
    first, *others = all_of_them = list(kinds)
    if all(kind == first for kind in others):
        return first
    first = next((kind for kind in all_of_them if kind.form != "number"), first)
    alike = [kind for kind in all_of_them if kind.form == first.form]
    return first._replace(
        words=first.words if all(kind.words == first.words for kind in alike) else None,
        texts=tuple(dict.fromkeys(text for kind in alike for text in kind.texts)),
        dice=tuple(dict.fromkeys(die for kind in alike for die in kind.dice)),
        fields=tuple(map(shared, zip(*[kind.fields for kind in alike], strict=True))),
        compared=first.compared if all(kind.compared == first.compared for kind in alike) else (),
    )


def in_order(values: Iterable[Any], kind: Kind) -> list[Any]:
    """Return texts or records in the order in which to list them, with each text that is written whole."""
    written = [text[0] for text in kind.texts if len(text) == 1]
    places = {text: place for place, text in enumerate(kind.texts)}
    by_ends: dict[tuple[str, str], list[tuple[str, ...]]] = {}  # so that a long table is not searched whole
    for text in kind.texts:
        if 1 < len(text) < 6:
            by_ends.setdefault((text[0], text[-1]), []).append(text)
    lengths = {(len(first), len(last)) for first, last in by_ends}

    def place_of(value: str) -> int:
        if (value,) in places:
            return places[value,]
        near = (text for a, b in lengths for text in by_ends.get((value[:a], value[len(value) - b :]), ()))
        fitting = (text for text in near if re.fullmatch(".*".join(map(re.escape, text)), value, re.DOTALL))
        return min(map(places.__getitem__, fitting), default=len(places))

    def key(value: Any) -> Any:
        if isinstance(value, tuple):
            return [key(each) if isinstance(each, str) else each for each in value]
        return place_of(value), [
            int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,100})", value))
        ]

    return sorted({*values, *written}, key=key)


def words_of(node: Node) -> Words | None:
    """Return the words that its values stand for, from worst to best, if they are not plain numbers."""
    return kind_of(node).words


def bounds(node: Node) -> Value:
    """Return bounds on a number, which may be wider than the truth but never narrower."""
    return reach(node)  # type: ignore[no-any-return]


def highest(node: Node) -> Bound:
    return ends(bounds(node))[1]


def pool_bounds(node: Node) -> tuple[Value, Value]:
    """Return bounds on a pool's size, and on the worth of each of its dice."""
    found = reach(node)
    return found if isinstance(found, tuple) else (ANY_NUMBER_OF, ANYTHING)


@remembered
def reach(node: Node) -> Any:
    """Return bounds of any kind. A pool has two, and a record those of each field."""
    match node:
        case Constant():
            return ANYTHING if isinstance(node.value, str) else node.value
        case Text() | Refusal() | Redrawn():
            return ANYTHING
        case Operation():
            try:
                return estimate(node.op, [bounds(operand) for operand in node.operands])
            except Unplayable:
                return ANYTHING
        case Scored():
            return node.score.bounds(*pool_bounds(node.pool))
        case Beats():
            return hull([0, estimate("min", [pool_bounds(node.pool)[0], pool_bounds(node.other)[0]])])
        case If():
            return _widest(list(map(reach, _branches(node))))
        case Record():
            return tuple(map(reach, node.values))
        case Field():
            found = reach(node.record)
            return found[node.place] if isinstance(found, tuple) else ANYTHING
        case Chosen():
            return Span(0, len(node.choice.options) - 1)
        case Versus():
            return Span(0, 2 if node.duel else len(node.team))
        case Until():
            return Span(0, math.inf if node.within is None else 1)
        case Name(like=part) | Labelled(roll=part) | Member(roll=part) | Loop(result=part):
            return reach(part)
        case Let(body=part) | Given(body=part) | GameRoll(body=part):
            return reach(part)
        case _:
            return _pool_reach(node)


def _widest(options: Sequence[Any]) -> Any:
    if not any(isinstance(option, tuple) for option in options):
        return hull(options)
    if not all(isinstance(option, tuple) for option in options):
        return ANYTHING
    return tuple(map(_widest, zip(*options, strict=True)))


def _pool_reach(node: Pool) -> tuple[Value, Value]:
    match node:
        case Dice(count, die):
            low, high = (die.lowest, die.highest) if isinstance(die, Die) else (1, max(highest(die), 1))
            return estimate("max", [bounds(count), 0]), between(low, high)
        case Deck(cards):
            return cards.sides, between(cards.lowest, cards.highest)
        case Draw():
            return estimate("max", [bounds(node.count), 0]), pool_bounds(node.deck)[1]
        case KnownDice():
            return len(node.shows), hull([worth for worth, _ in node.shows] or [0])
        case Group():
            return len(node.members), hull([bounds(member) for member in node.members] or [0])
        case Mixed():
            sizes, worths = zip(*map(pool_bounds, node.pools), strict=True)
            return estimate("+", sizes), hull(worths)
        case Without():
            size, worth = pool_bounds(node.pool)
            return hull([0, size]), worth
        case Stepped():
            return _after_step(node)
        case _:
            assert_never(node)


def _after_step(node: Stepped) -> tuple[Value, Value]:
    size, worth = pool_bounds(node.pool)
    fresh = [between(die.lowest, die.highest) for die in kind_of(node).dice]

    def bounded(number: int | RolledNumber) -> Value:
        return bounds(node.numbers[number.place]) if isinstance(number, RolledNumber) else number

    return node.step.bounds(size, worth, hull(fresh or [worth, 1]), bounded)


def worth_bounds(die: Die, steps: Iterable[Step]) -> Value:
    """Return bounds on what one die of a pool is worth after the steps."""
    worth = fresh = between(die.lowest, die.highest)
    for step in steps:
        worth = step.bounds(1, worth, fresh, int)[1]
    return worth
