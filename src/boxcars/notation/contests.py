"""The forms that work on any roll: teams, `vs`, `until` and `5x`."""

import re
from fractions import Fraction

from boxcars.model.numbers import tidy
from boxcars.model.tree import Constant
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME, WORD
from boxcars.notation.syntax import Apply, MemberText, Ready, Syntax, UntilText, VersusText

_COPIES = r"[0-9]+(?:\s*\.\.\s*[0-9]+)?[^\S\n]*"
_LEADS_TO_DICE = (
    r"(?:[-+*/({,0-9]|[^\S\n]|floor|ceil|round|abs|min|max|pool)*(?:d[0-9%({]|df\b|draw\b.*\bfrom\b|let\b.*=)"
)
REPEAT = re.compile(rf"{_COPIES}x(?![a-ce-gi-z_]|d[a-eg-z])|{_COPIES}#(?={_LEADS_TO_DICE})")
_ROLLED_REPEAT = re.compile(r"\([a-z_][a-z0-9_]*\)\s*x(?![a-z_0-9])")
_AFTER_X = re.compile(r"[({]|(?!(?:and|or|mod|in|then|else|vs|until|given|as)\b)[a-z]")
_HASH = re.compile(rf"({_COPIES})#[^\S\n]*")
_STARTS_A_ROLL = re.compile(r"[-0-9({\[]|d\s*[0-9%]|df\b|(?:floor|ceil|round|abs|min|max)\(")
_UNIT = re.compile(r"[a-z_]+")
_TIME = re.compile(r"[0-9][0-9.]*[^\S\n]*([a-z_]+)")
_DICE_OR_DAYS = re.compile(r"([0-9]+d)(?=[0-9])")
UNITS = {
    spelling: unit
    for unit, short in {
        "second": "s sec secs",
        "minute": "m min mins",
        "hour": "h hr hrs",
        "day": "d",
        "week": "w",
        "month": "",
        "year": "y",
        "turn": "",
    }.items()
    for spelling in (unit, f"{unit}s", *short.split())
}
TIME_UNITS = tuple(dict.fromkeys(UNITS.values()))
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}


def read_contest(text: Reader, alone: bool, may_repeat: bool = False) -> Syntax:
    """Read a roll, or a team with its `vs` or `until`.

    With `may_repeat`, a lone `5x A` is given back as one member with its copies.
    """
    start = text.at
    team = (read_member(text),) if alone else text.listed(lambda: read_member(text))
    is_team = len(team) > 1 or team[0].copies is not None
    if text.next == "v" and _skip_keyword(text, "vs"):
        return _read_versus(text, team, not is_team, alone, start)
    if text.next == "u" and not text.in_loop and _skip_keyword(text, "until"):
        return _read_until(text, team, start)
    if not is_team:
        return team[0].roll
    if may_repeat and len(team) == 1:
        return team[0]
    fix = "; ".join(part.strip() for part in _between_commas(text, team, start))
    message = "A team needs vs or until after it. For separate rolls, part them with ; and for a sum, with +."
    raise text.error(message, start, fixes=[fix] if may_repeat else [])


def _between_commas(text: Reader, team: tuple[MemberText, ...], start: int) -> list[str]:
    starts = [start, *(text.folded.index(",", member.at[1]) + 1 for member in team[:-1])]
    return [text.text[first : member.at[1]] for first, member in zip(starts, team, strict=True)]


def _skip_keyword(text: Reader, word: str) -> bool:
    """Move past `vs` or `until`, unless it starts a comment, as `vs goblin` does in some dialects."""
    before = text.ended
    if not text.skip_word(word):
        return False
    if text.dialect.words_are_comment and not (text.sees(_STARTS_A_ROLL) or _at_whole_call(text)):
        text.go_to(before)
        return False
    return True


def _at_whole_call(text: Reader) -> bool:
    """Say whether a game roll starts here, and not a comment that starts with a game's name."""
    if not (found := text.call_here()):
        return False
    rest = text.folded[found[1] : text.line_end()].lstrip()
    word, parameters = WORD.match(rest), found[0].parameters
    known = [name for each in parameters for name in (each.name, *each.names, *each.choices)]
    return word[0] in known if word else bool(rest) or not any(each.required for each in parameters)


def read_member(text: Reader) -> MemberText:
    text.carry_on()
    copies = None
    may_repeat = text.next in "(0123456789" and ("x" in text.folded or "#" in text.folded)
    if may_repeat and (text.sees(REPEAT) or text.sees(_ROLLED_REPEAT) or _at_repeated_call(text)):
        if hashed := text.sees(_HASH):
            text.read_as(hashed.end(1), "x")  # so that it is not passed over as a comment
        copies = text.amount("members", 1)
        text.go_to((mark := text.at) + 1)
        text.carry_on()
        if not hashed and "x" in text.names and not (text.at_digit() or text.sees(_AFTER_X)):
            raise text.error("With a name x, this is unclear. To multiply, write * x.", mark, fixes=[" * x"])
    start = text.at
    roll = text.expression()
    if text.dialect.whole_totals and not text.brackets:
        roll = Apply(roll.at, "total", (roll,))
    return MemberText(text.place(start), roll, copies)


def _at_repeated_call(text: Reader) -> bool:
    if not (text.at_digit() and (mark := text.sees(_HASH))):
        return False
    before = text.ended
    text.go_to(mark.end())
    found = text.sees(NAME) and _at_whole_call(text)
    text.go_to(before)
    return bool(found)


def _read_versus(
    text: Reader, team: tuple[MemberText, ...], duel: bool, alone: bool, start: int
) -> VersusText:
    middle, opponent = text.at, read_member(text)
    text.turn_ranges(middle)
    if opponent.copies or (text.next == "," and not alone):
        raise text.error("The opponent is one roll. Put the team before vs.", middle, text.at + 1)
    return VersusText(text.place(start), team, opponent, duel)


def _read_until(text: Reader, team: tuple[MemberText, ...], start: int) -> UntilText:
    goal = _read_count(text, "goal", "until needs a goal, as in until 10.", -1)
    within = every = deadline = None
    while True:
        if not (within or deadline) and text.skip_word("within"):
            if (time := text.sees(_TIME)) and time[1] in UNITS:
                deadline = _read_time(text, "within")
            else:
                within = _read_count(text, "rounds", "within needs a number of rounds, as in within 2.", 1)
        elif every is None and text.skip_word("every"):
            every = _read_time(text, "every")
        else:
            break
    if deadline:
        within = _rounds_within(text, deadline, every)
    if within is None:
        text.turn_ranges(start)  # the value is rounds, and fewer are better
    return UntilText(text.place(start), team, goal, within, every)


def _rounds_within(text: Reader, deadline: tuple[Syntax, str], every: tuple[Syntax, str] | None) -> Syntax:
    """Return how many whole rounds fit in a time: 2 for `within 9h every 4h`."""
    amount, unit = deadline
    if every is None:
        raise text.error("For a time after within, say how long a round is, as in every 1h.", *amount.at)
    if unit != every[1] and not (unit in _SECONDS and every[1] in _SECONDS):
        raise text.error(f"Give this time in {every[1]}s, as the time of a round is.", *amount.at)
    scale = Ready(amount.at, Constant(tidy(Fraction(_SECONDS.get(unit, 1), _SECONDS.get(every[1], 1)))))
    rounds = Apply(amount.at, "*", (amount, scale, Apply(every[0].at, "inverse", (every[0],))))
    return Apply(amount.at, "floor", (rounds,))


def _read_count(text: Reader, name: str, missing: str, sense: int) -> Syntax:
    if (number := text.amount(name, sense)) is None:
        raise text.error(missing, text.at, text.at + 1)
    return number


def _read_time(text: Reader, word: str) -> tuple[Syntax, str]:
    """Read `4h`, `1.5 days` or `1h30m`. Several units are added up in the first."""
    start, parts = text.at, list[tuple[Syntax, str | None]]()
    if days := text.sees(_DICE_OR_DAYS):
        message = f"The time of a round cannot be rolled. If {days[1]} is days, put a space after it."
        raise text.error(message, *days.span())
    while not parts or text.at_digit():
        amount = text.number("time") if text.at_digit() else Ready((start, start), Constant(1))
        parts.append((amount, UNITS.get(unit[0]) if (unit := text.take(_UNIT)) else None))
    text.turn_ranges(start, 0)
    (amount, first), *others = parts
    numbers = [
        Fraction(part.node.value * _SECONDS[unit], _SECONDS[first])
        for part, unit in parts
        if isinstance(part, Ready)
        and isinstance(part.node, Constant)
        and unit in _SECONDS
        and first in _SECONDS
    ]
    if first is None or (others and len(numbers) < len(parts)):
        message = f"{word} needs a time, as in 4h, 90m, 1h30m or 2 days."
        raise text.error(message, start, max(text.ended, start + 1))
    return Ready(text.place(start), Constant(tidy(sum(numbers, Fraction())))) if others else amount, first
