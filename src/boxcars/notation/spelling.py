"""A tree as text in our own notation, for traces and for fixes."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from boxcars.model.dice import Die
from boxcars.model.numbers import COMPARISONS, spell_number
from boxcars.model.scores import Total
from boxcars.model.tree import (
    Beats,
    Call,
    Constant,
    Deck,
    Dice,
    Draw,
    Field,
    GameRoll,
    Group,
    Labelled,
    Member,
    Mixed,
    Name,
    Node,
    Operation,
    Scored,
    Stepped,
    Without,
)

_AFTER_A_WORD = re.compile(r" [a-z]+\S*$|(?:est|sets) [0-9]+$|^(?!d[0-9])[a-z_]\w*$")
_SIGNS = {"same": "=", "both": "and", "either": "or"}
_TIGHTNESS = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "negative": 5}
_TIGHTNESS |= {"*": 6, "inverse": 6, "%": 6, "^": 7}
WHOLE = 9
"""The tightness of what needs no brackets."""


class Unspellable(Exception):
    """The tree has a part that only a game file or a longer form can say."""


def joined(op: str, operands: Sequence[tuple[str, int, str]]) -> tuple[str, int, str]:
    """Spell an operation in symbols.

    Each operand, and the result, is a text, its tightness and its operator.
    """
    op = _SIGNS.get(op, op)
    if (level := _TIGHTNESS.get(op)) is None:
        return f"{op}({', '.join(text for text, _, _ in operands)})", WHOLE, op
    texts = [text if tightness > level else f"({text})" for text, tightness, _ in operands]
    if len(operands) == 1:
        return {"negative": "-", "inverse": "1 / ", "not": "not "}[op] + texts[0], level, op
    said = operands[0][0] if (op, operands[0][2]) == ("+", "negative") else texts[0]
    for text, (bare, _, inner) in zip(texts[1:], operands[1:], strict=True):
        undoes = (op, inner) in (("+", "negative"), ("*", "inverse"))
        said += (f" - {bare[1:]}" if op == "+" else bare[1:]) if undoes else f" {op} {text}"
    return said, level, op


def number_part(text: str) -> tuple[str, int, str]:
    """Return a value, as an operand for `joined`."""
    return (text, 5, "negative") if text[:1] == "-" else (text, 6, "") if "/" in text else (text, WHOLE, "")


def spell(node: Node) -> str:
    return _part(node)[0]


def _part(node: Node) -> tuple[str, int, str]:
    match node:
        case Constant():
            value = node.words[node.value] if node.words else node.value
            return number_part(f'"{value}"' if isinstance(value, str) else spell_number(value))
        case Operation():
            parts = list(map(_part, node.operands))
            if (
                node.op in COMPARISONS
                and isinstance(left := node.operands[0], Scored)
                and left.score == Total()
            ):
                is_one = isinstance(left.pool, Dice) and left.pool.count == Constant(1)
                parts[0] = parts[0] if is_one else (parts[0][0], 0, "")
            return joined(node.op, parts)
        case Labelled():
            return f"{_tight(node.roll)}[{node.label}]", WHOLE, ""
        case Member():
            return _part(node.roll)
        case Field(GameRoll() as game, 0):
            return spell_call(game.wording.call), 0, ""
        case Without() | Beats():
            return f"{_tight(node.pool)} {type(node).__name__.lower()} {_tight(node.other)}", 8, ""
    return _pool(node), WHOLE, ""


def _tight(node: Node) -> str:
    text, tightness, _ = _part(node)
    return text if tightness == WHOLE else f"({text})"


def _amount(node: Node) -> str:
    return _tight(node) if isinstance(node, Constant) else f"({spell(node)})"


def _pool(node: Node) -> str:
    match node:
        case Name():
            return node.label
        case Dice(count, Die() as die):
            return _amount(count) + spell_die(die)
        case Dice(count, sides) if not isinstance(sides, Die):
            return f"{_amount(count)}d{_amount(sides)}"
        case Deck():
            return node.cards.name
        case Draw():
            return f"draw {_amount(node.count)} from {_tight(node.deck)}"
        case Group():
            return "{" + ", ".join(in_runs(map(spell, node.members))) + "}"
        case Mixed():
            return f"pool({', '.join(map(spell, node.pools))})"
        case Stepped():
            source = node.pool
            while isinstance(source, Stepped):
                source = source.pool
            known = source.die if isinstance(source, Dice) and isinstance(source.die, Die) else None
            return after(_tight(node.pool), node.step.spelling(known))
        case Scored():
            return _tight(node.pool) + node.score.spelling()
    raise Unspellable


def after(pool: str, modifier: str) -> str:
    """Put a modifier after a pool. It touches dice, but not a word."""
    is_word = (pool[-1:].isalpha() and pool[-2:] != "dF") or bool(_AFTER_A_WORD.search(pool))
    return f"{pool} {modifier}" if is_word and modifier[:1] != " " else pool + modifier


def in_runs(texts: Iterable[str]) -> list[str]:
    runs = [(text, len(list(run))) for text, run in groupby(texts)]
    return [
        part for text, copies in runs for part in ([text] * copies if copies < 3 else [f"{copies}x {text}"])
    ]


def spell_call(call: Call) -> str:
    words = [call.name]
    for name, value in call.arguments:
        words.append(name if value is True else f"{name}={'no' if value is False else value}")
    return " ".join([*words, *(f"{n:+}" if isinstance(n, int) else f"+{n}" for n, _ in call.modifiers)])


def spell_die(die: Die) -> str:
    name = die.name if die.name[0] == "d" and not die.name[1:2].islower() else f"d {die.name}"
    return name + "".join(f"{step.spelling(die)} throughout" for step in die.rerolls)
