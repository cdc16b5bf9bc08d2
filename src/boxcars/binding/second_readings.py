"""What else a text may have been meant to say: in another dialect, or after a repair."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from boxcars.binding.rows import Games, Part, bind_line
from boxcars.errors import BoxcarsError, Disputed
from boxcars.model import facts
from boxcars.model.kinds import words_of
from boxcars.model.numbers import TESTS
from boxcars.model.tree import TRUTH, GameRoll, Operation
from boxcars.notation import repairs
from boxcars.notation.dialects import BOXCARS, DIALECTS, ROLL20, Dialect
from boxcars.notation.lines import parse_text
from boxcars.notation.spelling import Unspellable, spell
from boxcars.notation.syntax import Hint

_MOST_MISTAKES = 3
_NOT_OURS = "This is not the notation's spelling."


def _read(typed: str, games: Games, dialect: Dialect) -> list[Part] | BoxcarsError:
    try:
        return bind_line(parse_text(typed, games, dialect, games.given), games)
    except BoxcarsError as error:
        return error


def _spelt(parts: Sequence[Part]) -> str | None:
    if any(part.ranges for part in parts):
        return None
    lines = []
    for comment, rows in groupby((row for part in parts for row in part.rows), lambda row: row.comment):
        try:
            runs = [(spell(roll), len(list(run))) for roll, run in groupby(row.roll for row in rows)]
        except Unspellable:
            return None
        text = "; ".join(f"{copies}x {roll}" if copies > 1 else roll for roll, copies in runs)
        lines.append(f"{text} # {comment}" if comment else text)
    return "\n".join(lines)


def _in_ours(parts: Sequence[Part], games: Games) -> str | None:
    """Return the text of these rolls in our notation, if it has one."""
    text = _spelt(parts)
    again = text and _read(text, games, BOXCARS)
    return text if isinstance(again, list) and _spelt(again) == text else None


def as_roll20(typed: str, games: Games, ours: Sequence[Part]) -> list[Hint]:
    theirs = _read(typed, games, ROLL20)
    if isinstance(theirs, BoxcarsError):
        return []
    if _spelt(theirs) == _spelt(ours) and (_spelt(ours) or _outline(theirs) == _outline(ours)):
        return []
    if fix := _in_ours(theirs, games):
        return [(f"Roll20 reads this as {fix}. For its meaning, write that, or use the roll20 dialect.", fix)]
    return [("Roll20 reads this otherwise. For its meaning, use the roll20 dialect.", None)]


def _outline(parts: Sequence[Part]) -> list[object]:
    """Return what two readings of one text can differ in. Trees that have names are never equal."""
    nodes = (node for part in parts for node in facts.walk(part.rows[0].roll, into_games=False))
    return [[getattr(node, field, None) for field in ("op", "step", "score")] for node in nodes]


def with_better_fixes(error: BoxcarsError, typed: str, games: Games, dialect: Dialect) -> BoxcarsError:
    """Look for what the user meant: a spelling from another tool, or from plain speech."""

    def reads(text: str, mistakes: int = 0) -> bool:
        """Say whether the text can be read, now or once so many more mistakes are fixed."""
        found = _read(text, games, dialect)
        if not isinstance(found, BoxcarsError):
            return not any(map(_counts_with_a_verdict, found))
        return mistakes > 0 and any(reads(fix, mistakes - 1) for fix in found.fixes[:2])

    if error.text != typed or len(typed) > repairs.LONGEST:
        return error
    others = _other_readings(typed, games, dialect)
    fixes, reasons = repairs.repaired(typed, games, reads, habits_only=dialect is not BOXCARS)
    if fixes:
        message = f"{' '.join(reasons) or _NOT_OURS} Did you mean {' or '.join(fixes)}?"
        error = BoxcarsError(message, typed, error.start, error.end, fixes)
    else:
        error.fixes = tuple(fix for fix in error.fixes if reads(fix, _MOST_MISTAKES))
        if dialect is BOXCARS and (meanings := _translated(others, games)):
            # A whole translation is better than a fix that only leads to the next mistake.
            error.fixes = tuple(filter(reads, error.fixes))
            _offer_translations(error, meanings)
    if others:
        error.dialects = tuple(others)
    return error


def _counts_with_a_verdict(part: Part) -> bool:
    """Say whether it does arithmetic on a game's pass or fail. That is allowed, but no slip means it."""
    return any(
        facts.game_of(operand) and words_of(operand) == TRUTH
        for node in facts.walk(part.rows[0].roll, into_games=False)
        if isinstance(node, Operation) and node.op not in TESTS
        for operand in node.operands
    )


def _other_readings(typed: str, games: Games, own: Dialect) -> dict[str, list[Part]]:
    """Return the rolls of the text in each other dialect that makes sense of all of it."""
    found = {}
    for name, dialect in DIALECTS.items():
        with suppress(BoxcarsError):
            if dialect is not own and not (line := parse_text(typed, games, dialect, games.given)).hints:
                parts = bind_line(line, games)
                words = "" if "#" in typed else line.parts[-1].comment or ""
                is_lost = words and (
                    not words[0].isalpha() or repairs.means_something(words) or _has_game(parts)
                )
                if not (is_lost or any(part.hints for part in parts)):
                    found[name] = parts
    return found


def _has_game(parts: Sequence[Part]) -> bool:
    return any(isinstance(node, GameRoll) for part in parts for node in facts.walk(part.rows[0].roll))


def _translated(readings: Mapping[str, list[Part]], games: Games) -> dict[str, list[str]]:
    """Return each meaning in our notation, with the tools that give it."""
    found: dict[str, list[str]] = {}
    for name, parts in readings.items():
        if text := _in_ours(parts, games):
            found.setdefault(text, []).append(DIALECTS[name].title)
    return found


def _offer_translations(error: BoxcarsError, meanings: Mapping[str, list[str]]) -> None:
    """Give the error each tool's meaning as a fix, if it has no fix or the text is a chat command."""
    is_chat_command = (error.text or "").lstrip().startswith("/")
    if error.fixes and not is_chat_command:
        return
    cause = "Tools disagree on this." if isinstance(error, Disputed) else _NOT_OURS
    said = (f"In {' and '.join(tools)} it means {text}." for text, tools in meanings.items())
    error.message, error.fixes = " ".join([cause, *said]), tuple(meanings)
