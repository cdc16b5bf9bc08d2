"""What to say about text that fits nowhere. It is imported late, so that a good text does not wait for it."""

import re
from collections.abc import Iterable

from boxcars.errors import AlwaysTrue, BoxcarsError, UnknownName, closest
from boxcars.notation import dice
from boxcars.notation.contests import UNITS
from boxcars.notation.reader import Reader
from boxcars.notation.repairs import means_something
from boxcars.notation.scanner import NAME, WORD
from boxcars.notation.syntax import Modified, Ready, Syntax

_STRAY = re.compile(r"\w+|.", re.DOTALL)
_OR_MORE = re.compile(r"\s*(?:>?=\s*)?(?<![0-9a-z])([0-9]+)\+$")
_ENDS_IN_A_FACE = re.compile(r"(?:(?<![<>=])=|(?<=count)|(?<=ro)|(?<=rr)|(?<=!))\s*([0-9]+)$")
_AFTER_WITHIN = re.compile(r"\bwithin\s*[0-9]+\s*$")
_FROM_A_DIGIT = re.compile(r"[0-9].*")
_GLUED_DIE = re.compile(r"(\w+?)(d[0-9]+)")
_COUNT_FIRST = re.compile(rf"count(?:\s+|\s*(\()\s*)([0-9]*{NAME.pattern})")
_HIGHEST, _LOWEST = ("highest", "high", "top", "max"), ("lowest", "low", "worst", "min")
_POOL_FUNCTION = re.compile(
    rf"({'|'.join((*_HIGHEST, *_LOWEST))}|sum|total)\s*\(\s*(?:([0-9]+)\s*,)?"
    r"(\s*(?:\(\w+\))?\w*[a-z][\w!]*\s*)(?:,\s*([0-9]+)\s*)?\)"
)
_DIE_NAME = re.compile(rf"(?:d\s*)?({NAME.pattern})")
_IN_WORDS = re.compile(
    r"(?:is\s+)?([0-9]+)(?:(\+(?!\s*[\w(])|\s+or\s+(?:more|higher))|(\s+or\s+(?:less|lower)))?"
)
_TIMES_DICE = re.compile(r"x\s+[0-9]*d[0-9%f{(]")
_JOINING = re.compile(r"(?:and|or|then)\b")
_FOLLOWS = {
    **dict.fromkeys(("count", "fail", "matches"), "dice"),
    **dict.fromkeys(("within", "every"), "until"),
    "until": "a whole roll, once",
    **dict.fromkeys(("then", "else"), "if"),
}


def as_comment(text: Reader, start: int, known: Iterable[str] = ()) -> list[str]:
    """Offer to make a comment of the rest of the text, unless that would lose a part of the roll."""
    rest, word = text.folded[start:].partition("#")[0], _STRAY.match(text.text, start)
    is_glued = text.folded[start - 1 : start].isalnum()
    if not word or is_glued or means_something(rest) or ";" in rest or set(known) & set(NAME.findall(rest)):
        return []
    return [f"# {word[0]}"]


def refuse_uncovered(text: Reader) -> None:
    for spelling, why in text.dialect.uncovered.items():
        if text.folded.startswith(spelling, text.at):
            raise text.error(why, text.at, text.at + len(spelling))


def no_roll(text: Reader, functions: Iterable[str]) -> BoxcarsError:
    """Explain what stands where a number or dice should have come."""
    refuse_uncovered(text)
    start = text.at
    if text.folded.startswith("[[", start):
        return text.error("[[ ]] is for Roll20 and Foundry. Use round brackets.", start, start + 2)
    if text.next in "<>" and text.next and text.folded[: text.ended].endswith("="):
        return text.error(f"Write the signs as {text.next}=.", text.ended - 1, start + 1, [f"{text.next}="])
    if plus := _OR_MORE.search(text.folded, 0, text.ended):
        before = text.folded[: plus.start()].rstrip()
        fix = f" >= {plus[1]}" if "=" in plus[0] or before.endswith(("count", "!")) else f" {plus[1]}"
        if not text.sees(NAME) or text.sees(_JOINING):
            message = f'For "{plus[1]} or more", write {fix.strip()}. A + needs a number after it.'
            return text.error(message, plus.start(), text.ended, [fix.lstrip() if not before else fix])
    if not (word := text.sees(NAME if text.formula else WORD)):
        found = f'before "{text.text[start]}"' if text.next else "at the end"
        return text.error(f"A number or dice, such as 3 or 2d6, should come {found}.", start, start + 1)
    if word[0] == "d":
        return text.error("A die needs its sides, as in d6.", start, word.end())
    title = word[0].partition(".")[0]
    if rolls := [name for name in text.vocabulary.names() if name.partition(".")[0] == title]:
        message = f'There is no roll "{word[0]}". That game has: {", ".join(rolls)}.'
        return text.error(
            message,
            start,
            word.end(),
            list(filter(None, [closest(word[0], rolls)])) if "." in word[0] else rolls,
        )
    missing = f'There is no {"name" if text.formula else "game or word"} "{word[0]}".'
    if (glued := _GLUED_DIE.fullmatch(word[0])) and text.defines(glued[1]):
        fix = f"({glued[1]}){glued[2]}"
        return text.error(f"{missing} For so many dice, write {fix}.", start, word.end(), [fix])
    if word[0] == "count" and (counted := _COUNT_FIRST.match(text.folded, start)):
        fix = f"{counted[2]} count"
        return text.error(
            f"count follows its dice: write {fix}.", *counted.span(), [(counted[1] or "") + fix]
        )
    if error := pool_function(text, start):
        return error
    if match := closest(word[0], [*text.names, *text.vocabulary.names(), *functions]):
        return text.error(f'{missing} Did you mean "{match}"?', start, word.end(), [match], UnknownName)
    advice = "Try dice such as 3d6, or a game's name."
    if text.formula:
        advice = (
            f'For a number that is given with each roll, add [parameters.{word[0]}], and "{word[0]}" to the '
            "roll's takes. Define it under [rules] if it is worked out."
        )
    if text.folded[:start].rstrip().endswith(("then", "else")):
        fix = f'"{text.text[start : word.end()]}"'
        return text.error(f"{missing} For a word as a result, write {fix}.", start, word.end(), [fix])
    return text.error(f"{missing} {advice}", start, word.end(), kind=UnknownName)


def pool_function(text: Reader, start: int) -> BoxcarsError | None:
    """Explain a function of a pool, such as `highest(dice)`, which is a modifier here, if one starts here."""
    if not (found := _POOL_FUNCTION.match(text.folded, start)):
        return None
    name, before, _, after = found.groups()
    pool = text.text[found.start(3) : found.end(3)].strip()
    fix = (
        pool
        if name in ("sum", "total")
        else f"{pool} k{'h' if name in _HIGHEST else 'l'}{before or after or 1}"
    )
    return text.error(f"What is done to a pool follows it: write {fix}.", *found.span(), [fix])


def or_a_number(text: Reader, before: Syntax, number: Syntax) -> None:
    """Refuse `face = 5 or 6`, in which the 6 stands alone, and so is always true."""
    start, end, last = before.at[0], number.at[1], text.text[number.at[0] : number.at[1]]
    found = _ENDS_IN_A_FACE.search(text.folded, start, before.at[1])
    if found:
        left = text.text[start : found.start()].rstrip()
        is_faces = isinstance(before, Modified)
        fix = f"{left}{{{found[1]}, {last}}}" if is_faces else f"{left} = {found[1]} or {left} = {last}"
        message = f"A number alone after or is always true. Write {fix}."
    elif isinstance(before, Ready):
        fix = text.text[start : before.at[1]]
        message = (
            f"Two numbers with or between are always true. Give one, such as {fix}, and compare with >=."
        )
    else:
        return
    raise text.error(message, start, end, [fix], AlwaysTrue)


def _slip(text: Reader) -> BoxcarsError | None:
    """Explain a comparison in words, or a named die without its `d` and its space, if one is here."""
    if words := text.sees(_IN_WORDS):
        number, more, less = words.groups()
        test = f"{'>=' if more else '<=' if less else '='} {number}"
        if more or less or words[0].startswith("is"):
            message = f"To compare a value, write {test}. To count dice, write count {test}."
            return text.error(message, *words.span(), [test, f"count {test}"])
    if text.folded[text.ended - 1] in "0123456789)" and (die := text.sees(_DIE_NAME)):
        known = [*text.names, *text.vocabulary.names()] if text.formula else []
        name = next(filter(text.defines, (die[0], die[1])), None) or closest(die[1], known, 0.75)
        if name and text.defines(name):
            message = (
                f"To throw a die that has a name, write d and a space first: 2d {name}. To multiply, use *."
            )
            return text.error(message, text.ended, die.end(), [f"d {name}"])
    return None


def stray(text: Reader) -> BoxcarsError:
    """Explain the text that is left over after a whole roll."""
    refuse_uncovered(text)
    found = text.sees(_STRAY)
    assert found
    start, end = found.span()
    typed = text.text[start:end]
    fixes = []
    if slip := _slip(text):
        return slip
    if text.at_digit() or text.next in "({" or dice.at_die(text):
        message = f'An operator is missing before "{typed}". Add one, such as +, or take out the gap.'
        fixes = [f"+ {typed}"]
    elif text.folded[: text.ended].endswith("]") and found[0].rstrip("0123456789") in text.dialect.modifiers:
        message = "A label comes after all of the dice's modifiers. Move it to the end."
    elif text.dialect.conditions == "caps" and _FROM_A_DIGIT.sub("", found[0]) in text.dialect.modifiers:
        message = f"In {text.dialect.title}, a modifier touches its dice or its braces. Put it there."
    elif text.next in ")}]":
        message, fixes = f'This "{typed}" closes nothing. Take it out.', [""]
    elif text.next == "[":
        message = 'A label needs a closing "]", and holds no square brackets.'
    elif found[0].rstrip("0123456789") == "f":
        message = "f is Roll20's. Write count and fail, as in 5d10 count>=8 fail=1."
    elif text.folded[text.ended - 1] == ")" and text.sees(_TIMES_DICE):
        message = 'How often a roll is repeated must be a plain number, as in 3x. To multiply, write "*".'
    elif text.folded.startswith("!=", start):
        message = 'There is no "not equal". For that, write not A = B.'
    elif found[0].rstrip("0123456789") == "x":
        message, fixes, end = 'To multiply, write "*". To repeat a roll, put 5x before it.', ["*"], start + 1
    elif found[0] in UNITS and _AFTER_WITHIN.search(text.folded, 0, start):
        message = "within takes a number of rounds. For a time, divide it by the time that one round takes."
    elif found[0] in _FOLLOWS:
        message = f'"{typed}" can only follow {_FOLLOWS[found[0]]}. Move it, or take it out.'
    elif match := closest(found[0], [word for word in _FOLLOWS if len(word) > 4]):
        message = f'Cannot read "{typed}". Did you mean "{match}"? For a comment, put # before it.'
        fixes = [match, *as_comment(text, start)]
    else:
        message = f'Cannot read "{typed}" here. For a comment, put # before it; for a label, put it in [ ].'
        fixes = as_comment(text, start)
    return text.error(message, start, end, fixes)
