"""Avrae's way to write modifiers, as in `kh1` and `rol1`; its sets; and its words for advantage."""

import re

from boxcars.model.steps import AtLeast, AtMost
from boxcars.model.tree import Constant
from boxcars.notation.dialects import EXPLODE_ONCE, Action
from boxcars.notation.reader import Reader
from boxcars.notation.syntax import DiceText, GroupText, MemberText, Modifier, Ready, Syntax, Tests

_OPERATOR = re.compile(r"r[roa]|m[ia]|[ekp]")
_SELECTOR = re.compile(r"([hl<>]?)(?=[0-9])")
_ADVANTAGE = re.compile(r"(?<!\S)(?:adv|dis)(?![^\s;])")
_FIRST_D20 = re.compile(r"(?:^|[;\n])(?:\s*[/!]r(?:oll)?)?(?:\s*[0-9]+\s*[x#])?[-+(\s]*1?d20$")
_ON_SETS = (Action.ONLY, Action.EXCEPT)


def take_advantage(text: Reader) -> None:
    """Take `adv` or `dis` out of the text before the roll is read, as it may stand anywhere in it."""
    end = text.at + len(text.folded[text.at : text.line_end()].partition(";")[0])
    # As typed, since Avrae knows it only in small letters: Dis Pater is a name.
    text.advantage = found = _ADVANTAGE.search(text.text, text.at, end)
    if found:
        text.read_as(found.start(), " " * len(found[0]))


def read_set(text: Reader) -> Syntax:
    """Read round brackets: `(a, b)` and `(a,)` are groups, and `(a)` is just a."""
    start, members, is_group = text.at, list[MemberText](), False

    def read() -> None:
        nonlocal is_group
        while text.next != ")" and (not members or is_group):
            roll = text.roll(alone=True)
            members.append(MemberText(roll.at, roll))
            if not text.skip(","):
                return
            is_group = True

    text.between("(", ")", read)
    if not members:
        return Ready(text.place(start), Constant(0))
    return GroupText(text.place(start), tuple(members)) if is_group else members[0].roll


def read_modifiers(text: Reader, pool: Syntax) -> tuple[Modifier, ...]:
    """Read the modifiers that touch a pool. Neighbours of one kind, but for clamps, are one selection."""
    is_dice = isinstance(pool, DiceText) and pool.at[1] == text.ended
    first = _with_advantage(text, pool) if is_dice else ()
    found: list[Modifier] = []
    while text.at == text.ended and (operator := text.sees(_OPERATOR)):
        if not is_dice and text.dialect.modifiers[operator[0]] not in _ON_SETS:
            break
        modifier = _read_modifier(text, operator)
        if found and found[-1].meaning == modifier.meaning and isinstance(new := modifier.picks, Tests):
            last = found.pop()
            assert isinstance(last.picks, Tests)
            picks = Tests(last.picks.tests + new.tests, ranks=last.picks.ranks + new.ranks)
            modifier = last.but(at=text.place(last.at[0]), picks=picks)
        found.append(modifier)
        text.go_deeper()
    start = pool.at[0] if is_dice else found[0].at[0] if found else text.ended
    if (typed := text.since(start)) != typed.lower():
        message = f"{text.dialect.title} reads only small letters here. Write {typed.lower()}."
        raise text.error(message, start, fixes=[typed.lower()])
    return (*first, *found)


def _with_advantage(text: Reader, pool: Syntax) -> tuple[Modifier, ...]:
    if not (word := text.advantage) or not _FIRST_D20.search(text.folded, 0, pool.at[1]):
        return ()
    text.advantage = None
    return (Modifier(Action(word[0]), word.span()),)


def _read_modifier(text: Reader, operator: re.Match[str]) -> Modifier:
    at, spelling, meaning = text.at, operator[0], text.dialect.modifiers[operator[0]]
    selector, is_clamp = _SELECTOR.match(text.folded, operator.end()), meaning in (AtLeast, AtMost)
    if not selector or (is_clamp and selector[1]):
        examples = f"{spelling}2" if is_clamp else f"{spelling}1, {spelling}<3, {spelling}h1 or {spelling}l1"
        message = f"{spelling} needs a number, as in {examples}. For a comment, put a space before it."
        raise text.error(message, at, operator.end() + 1)
    text.go_to(selector.end())
    number, kind = text.integer("dice" if selector[1].isalpha() else "face", 0), selector[1]
    if is_clamp:
        return Modifier(meaning, text.place(at), number)
    picks = Tests(ranks=((kind == "h", number),)) if kind.isalpha() else Tests(((kind or "=", number),))
    limit = Ready(text.place(at), Constant(1)) if meaning == EXPLODE_ONCE else None
    return Modifier(meaning, text.place(at), picks=picks, limit=limit)
