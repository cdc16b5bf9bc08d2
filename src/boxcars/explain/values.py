"""The engine's values as users see them."""

from fractions import Fraction
from typing import Any, TypeAlias, TypeGuard, cast

from boxcars.explain.view import Figure, ValueView
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.kinds import Kind
from boxcars.model.numbers import Number, spell_number
from boxcars.model.scores import Score
from boxcars.model.selectors import Condition
from boxcars.model.steps import Only
from boxcars.model.tree import Name, Node, Operation, Scored, Stepped, Until, Versus

Single: TypeAlias = int | Fraction | bool | str
Outcome: TypeAlias = Single | tuple[Single, ...]
"""A roll's value. A tuple is several tallies at once."""

SAFE = 2**53
"""From here on, a float cannot hold every whole number."""
ROUNDS = ("round", "rounds")


def outcome(value: Any, kind: Kind) -> Outcome:
    if type(value) is int and not kind.words:
        return value
    if kind.words:
        return kind.words[int(value)]
    if isinstance(value, tuple):
        return cast(Outcome, tuple(map(outcome, value, kind.fields)))
    return cast(Outcome, value if isinstance(value, int | str) or value.denominator > 1 else value.numerator)


def shown(value: Outcome) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return ", ".join(map(shown, value))
    return value if isinstance(value, str) else spell_number(value)


def is_number(value: Outcome) -> TypeGuard[Number]:
    return not isinstance(value, (bool, str, tuple))


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def spaced(name: str) -> str:
    """Return a name from a game file or a `let` as words."""
    return name.replace("_", " ")


def figure(number: Number) -> Figure:
    """Return a number as JSON holds it: as text if it is a fraction, or if JavaScript would round it."""
    if number.denominator == 1 and -SAFE < number < SAFE:
        return number.numerator
    return spell_number(number)


def value_view(value: Outcome) -> ValueView:
    if isinstance(value, (bool, str)):
        return value
    return list(map(value_view, value)) if isinstance(value, tuple) else figure(value)


@remembered
def unit_of(roll: Node) -> tuple[str, str] | None:
    """Return what the value counts, as the words for one and for many."""
    if game := facts.game_of(roll):
        return game.wording.unit
    match facts.unlabelled(roll):
        case Until(within=None):
            return ROUNDS
        case Versus(duel=False):
            return ("winner", "winners")
    return None


@remembered
def by_suit(node: Node) -> tuple[Node, Score, list[Condition]] | None:
    """Return the pool, the score and the suits of a score such as `hand run by suit`."""
    if not (isinstance(node, Operation) and node.op == "max"):
        return None
    looks, suits = set[tuple[Node, Score]](), []
    for operand in node.operands:
        match operand:
            case Scored(Stepped(pool, Only(Condition(symbols=(_,)) as suit, False)), score):
                looks.add((pool, score))
                suits.append(suit)
            case _:
                return None
    (pool, score), *others = looks
    return (pool, score, suits) if isinstance(pool, Name) and not others else None


def counted(value: Number, unit: tuple[str, str] | None) -> str:
    if unit is None:
        return spell_number(value)
    one, many = unit
    return f"{spell_number(value)} {one if value == 1 else many}"


def duration(rounds: Number, every: tuple[Number, str]) -> str:
    amount, unit = rounds * every[0], every[1]
    shown = amount.numerator if amount.denominator == 1 else round(float(amount), 2)
    return f"{shown:,} {unit}" if amount == 1 else f"{shown:,} {unit}s"
