"""Dice, lists of faces and draws from a deck."""

import re
from itertools import product

from boxcars.errors import closest
from boxcars.model.dice import Die
from boxcars.model.tree import Constant
from boxcars.notation import words
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME
from boxcars.notation.syntax import DiceText, DrawText, Faces, Quoted, Ready, Syntax

COUNTED = re.compile(r"[0-9]+\s*\.\.[-+\s]*[0-9]+\s*d")
DECK = re.compile(r"\{(?:[-+\s0-9,]|\"[^\"{}]*\")*(?:\bto\b|:)")
_DIE = re.compile(r"d\s*(?:[0-9%({]|f(?![aeiou]\w)|f(?=added))")
_FATE = re.compile(r"df\b")
_NAMED_DIE = re.compile(rf"d\s+({NAME.pattern})")
_FUNCTION = re.compile(r"([a-z]+)\((?:[^()]|\([^()]*\))*\)")
_LONE_RANGE = re.compile(r"\{\s*([-+]?)\s*([0-9]{1,99})\s*\.\.\s*([-+]?)\s*([0-9]{1,99})\s*\}")
_DIGIT_DICE = re.compile(r"([0-9]{0,3})\s*d\s*(([468])\3\3?)")


def at_die(text: Reader) -> bool:
    if text.next != "d":
        return False
    return bool(text.sees(_DIE) or ((named := text.sees(_NAMED_DIE)) and text.defines(named[1])))


def read_dice(text: Reader, count: Syntax, start: int) -> DiceText:
    die: Syntax | Die | None
    is_fate = text.sees(_FATE)  # even where f is a name
    text.go_to((letter := text.at) + 1)
    text.carry_on()
    if text.next == "{":
        die = read_faces(text)
    elif is_fate or (die := text.amount("sides", 1)) is None:
        if (die := text.dialect.dice.get(text.next)) is None:
            raise text.error(text.dialect.uncovered[f"d{text.next}"], letter, text.at + 1)
        text.go_to(text.at + 1)
    elif digits := _DIGIT_DICE.fullmatch(text.folded, start, text.ended):
        one = digit_by_digit(digits[2], count="")
        other = f"({one})" if digits[1] in ("", "1") else f"{{{digits[1]}x {one}}}"
        message = f"This is one die with {digits[2]} sides. For a d{digits[3]} as each digit, write {other}."
        text.hint(message, start, text.ended, other)
    return DiceText(text.place(start), count, die)


def digit_by_digit(sides: str, count: str = "1") -> str:
    """Spell a die such as d66, which is one small die for each digit."""
    return " + ".join(f"{place}{count}d{sides[0]}" for place in ("100 * ", "10 * ", "")[-len(sides) :])


def digit_results(sides: str) -> list[int]:
    """Return what such a die can give: 11 to 16, 21 to 26 and so on."""
    return [int("".join(faces)) for faces in product("12345678"[: int(sides[0])], repeat=len(sides))]


def read_faces(text: Reader) -> Faces:
    start = text.at
    if lone := text.take(_LONE_RANGE):
        first, last = (Ready(lone.span(), Constant(int(lone[n] + lone[n + 1]))) for n in (1, 3))
        return Faces(lone.span(), ((first, last, None),))
    text.skip("{")
    with text.across_lines():
        items = text.listed(lambda: _read_face(text, start))
    if not text.skip("}"):
        raise _not_faces(text, start)
    return Faces(text.place(start), items)


def _read_face(text: Reader, start: int) -> tuple[Syntax, Syntax | None, Syntax | None]:
    face: Syntax | None
    last = copies = None
    known = len(text.ranges)
    if text.next in words.QUOTES:
        face = words.read_quoted(text)
        text.symbols.update(NAME.findall(face.opening.lower()))
    elif (face := text.signed_amount("face", 1)) is None:
        raise _not_faces(text, start)
    for found in text.ranges[known:] if text.folded[face.at[1] - 1] != ")" else ():
        run = f"{found.values[0]} to {found.values[-1]}"
        text.hint(f"This range makes a roll for each value. For a run of faces, write {run}.", *found.at, run)
    if not isinstance(face, Quoted) and text.skip_word("to") and not (last := text.signed_amount("face", 1)):
        raise _not_faces(text, start)
    if text.skip(":") and not (copies := text.amount("copies", 0)):
        raise _not_faces(text, start)
    return face, last, copies


def _not_faces(text: Reader, start: int) -> Exception:
    message = (
        'List the faces as whole numbers or words in quotes, as in {1, 1, 2}, {1 to 9, 20} or {"hit":2, 0:4}.'
    )
    return text.error(message, start, text.at + 1)


def _refuse_function(text: Reader) -> None:
    if (call := text.sees(_FUNCTION)) and call[1] != "from":
        fix = f"({text.text[call.start() : call.end()]})"
        raise text.error(f"In a draw, this needs brackets of its own: {fix}.", *call.span(), [fix])


def read_draw(text: Reader, start: int) -> DrawText:
    example = "draw 3 from {1 to 10}"
    _refuse_function(text)
    count = text.amount("cards", 1) or Ready(text.place(start), Constant(1))
    text.expect("from", example)
    _refuse_function(text)
    deck = read_faces(text) if text.next == "{" else text.amount("deck", 0)
    if deck is None and (name := text.sees(NAME)):
        match = closest(name[0], filter(text.defines, [*text.names, *text.vocabulary.names()]))
        advice = (
            f'Did you mean "{match}"?'
            if match
            else f"Name one of a game file's, or list its cards: {example}."
        )
        raise text.error(f'There is no deck "{name[0]}". {advice}', *name.span(), [match] if match else [])
    if deck is None:
        raise text.error(f"The cards should come here, as in {example}.", text.at, text.at + 1)
    return DrawText(text.place(start), count, deck)
