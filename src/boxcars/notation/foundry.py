"""Foundry's way to write modifiers, in which a number before the condition is a cap: `r2=1`."""

from boxcars.model.steps import AtLeast, AtMost
from boxcars.model.tree import Constant
from boxcars.notation.dialects import REROLL, REROLL_ONCE, Action, Keeping, Throwing
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import SIGN
from boxcars.notation.syntax import Apply, DiceText, GroupText, Modifier, Ready, Syntax, Tests

_ON_GROUPS = ("k", "kh", "kl", "d", "dh", "dl", "cs", "cf")
_ON_FATE_DICE = ("k", "kh", "kl", "d", "dh", "dl", "r", "rr")


def read_modifiers(text: Reader, pool: Syntax) -> tuple[Modifier, ...]:
    if not isinstance(pool, DiceText | GroupText) or pool.at[1] != text.ended:
        return ()
    is_fate = isinstance(pool, DiceText) and pool.die is text.dialect.dice["f"]
    allowed = _ON_FATE_DICE if is_fate else _ON_GROUPS if isinstance(pool, GroupText) else None
    spellings, found = sorted(text.dialect.modifiers, key=len, reverse=True), []
    while (at := text.at) == text.ended and (spelling := next(filter(text.skip, spellings), None)):
        if allowed and spelling not in allowed:
            what = "Fate dice" if is_fate else "a group"
            message = f"{text.dialect.title} skips {spelling} on {what}. Use only {', '.join(allowed)} there."
            raise text.error(message, at)
        found.append(_read_modifier(text, spelling, at).but(at=text.place(at)))
        text.go_deeper()
    return tuple(found)


def _number(text: Reader, name: str) -> Syntax | None:
    return text.amount(name, 0) if text.at == text.ended and (text.at_digit() or text.next == "(") else None


def _read_modifier(text: Reader, spelling: str, at: int) -> Modifier:
    meaning, one = text.dialect.modifiers[spelling], Ready((at, at), Constant(1))
    if meaning in (Action.EVEN, Action.ODD):
        return Modifier(meaning, (at, at))
    if isinstance(meaning, Keeping):
        kept = _number(text, meaning.verb)
        return Modifier(meaning, (at, at), kept and Apply(kept.at, "max", (kept, one)))  # 0 is taken for 1
    number = _number(text, "face")
    if meaning in (AtLeast, AtMost):
        if number is None:
            raise text.error(f"{spelling} needs a number, as in {spelling}2.", at)
        return Modifier(meaning, (at, at), number)
    cap, sign = None, "="
    if text.at == text.ended and (isinstance(meaning, Throwing) or not number) and (typed := text.take(SIGN)):
        cap, sign, number = number, text.dialect.signs.get(typed[0], ""), _number(text, "face")
        if not (sign and number):
            raise text.error(f"Write one of = < <= > >= and a whole number, as in {spelling}>=5.", at)
    if number is None and meaning in (REROLL, REROLL_ONCE):
        number = one
    if number is None and meaning is Action.MARGIN:
        raise text.error(f"Give it a number, as in {spelling}>=5.", at)
    if number is None and meaning in (Action.SUCCESSES, Action.FAILURES):
        why = f"{text.dialect.title}'s notes and its code disagree on a bare {spelling}."
        example = spelling + ("=1" if meaning is Action.FAILURES else ">=5")
        raise text.error(f"{why} Give it a number, as in {example}.", at)
    return Modifier(meaning, (at, at), picks=Tests(((sign, number),)) if number else None, limit=cap)
