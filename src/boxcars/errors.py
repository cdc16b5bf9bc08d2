"""The errors that a user can cause."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NotRequired, TypedDict
from unicodedata import category, east_asian_width

NO_PROGRESS = "This roll can never end: no round brings it nearer the goal. Add a limit, as in within 5."
NEVER_STOPS = (
    "This loop may never end: it can reach a state from which its until never holds. "
    "Change the turn, or stop after a number of turns."
)
IMPOSSIBLE = "The condition after given is impossible, so no throw can meet it. Change it."
FAULT = "Boxcars has a fault. The output of the program that runs it has the details."

_SHOWN_EACH_SIDE = 36
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Needs(TypedDict):
    """The real dice or cards that a roll is waiting for."""

    prompt: str
    who: str
    count: int
    die: str
    faces: list[int | str] | None
    """None for a die with too many to list."""
    left: list[int] | None
    """For a deck, the copies of each face."""
    low: int
    high: int


class ErrorView(TypedDict):
    kind: str
    """The name of the error's class. Programs tell errors apart by this, and never by the message."""
    message: str
    text: str | None
    start: int
    end: int
    fixes: list[str]
    line: int | None
    dialects: list[str]
    dialect: NotRequired[str]
    needs: NotRequired[Needs]


class BoxcarsError(Exception):
    """A mistake in a roll, a game file or an option: the cause, the place, and corrected texts to try."""

    line: int | None = None
    """The line of the game file that holds the mistake."""
    dialects: tuple[str, ...] = ()
    """Those that can read the text."""
    advice: ClassVar[str] = ""
    """The way out in a terminal. It is not in `message`, as the page and the bot have ways of their own."""

    def __init__(
        self, message: str, text: str | None = None, start: int = 0, end: int = 0, fixes: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.message = printable(message)
        self.text = text
        self.start = start
        self.end = end
        self.fixes = tuple(fixes)

    def _advised(self) -> str:
        if not self.dialects:
            return f"{self.message} {self.advice}".rstrip()
        *others, last = self.dialects
        names = f"{', '.join(others)} or {last}" if others else last
        return f"{self.message} Or choose the dialect {names}, as with --dialect {self.dialects[0]}."

    def __str__(self) -> str:
        if not self.text:
            return self._advised()
        text, start, end = printable(self.text), self.start, min(self.end, self.start + _SHOWN_EACH_SIDE)
        before = ("..." if start > _SHOWN_EACH_SIDE else "") + text[:start][-_SHOWN_EACH_SIDE:]
        after = text[end : end + _SHOWN_EACH_SIDE] + ("..." if len(text) > end + _SHOWN_EACH_SIDE else "")
        marks = " " * _columns(before) + "^" * max(_columns(text[start:end]), 1)
        return f"{self._advised()}\n  {before}{text[start:end]}{after}\n  {marks}"

    def to_json(self) -> ErrorView:
        return {
            "kind": type(self).__name__,
            "message": self.message,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "fixes": list(self.fixes),
            "line": self.line,
            "dialects": list(self.dialects),
        }

    @staticmethod
    def from_json(view: ErrorView) -> "BoxcarsError":
        """Rebuild an error that was raised in another process, all but its kind."""
        error = BoxcarsError(view["message"], view["text"], view["start"], view["end"], view["fixes"])
        error.line, error.dialects = view["line"], tuple(view["dialects"])
        return error


class Disputed(BoxcarsError):
    """Popular tools give this spelling different meanings."""


class AlwaysTrue(BoxcarsError):
    """A number stands alone after `or`, as in `face = 5 or 6`."""


class UnknownName(BoxcarsError):
    """A word is no name that the text or the game file defines."""


class Unplayable(BoxcarsError):
    """The text is clear, but with these numbers it cannot be rolled."""


class LimitError(Unplayable):
    """The request is past one of the stated limits."""


class OverBudget(LimitError):
    """Exact odds would take too much work. A simulation would do."""

    advice = "Use simulate for an estimate, or raise the limit with --budget."
    costliest: object = None
    """The node of the roll that is to blame, if one is."""


class FractionsOverBudget(OverBudget):
    advice = "Use simulate for an estimate, leave out --exact, or raise the limit with --budget."


class ChoiceOverBudget(OverBudget):
    advice = "Or raise the limit with --budget."


class OverMemory(OverBudget):
    advice = "Use simulate for an estimate."


class TooManyRolls(LimitError):
    """One roll is to be made more often than a text may ask."""

    advice = "Ask for fewer, or use simulate."


class NeverEnds(Unplayable):
    """The roll would go on for ever."""


class DeckRunsOut(Unplayable):
    """A draw wants more cards than are left."""


class Uncovered(Unplayable):
    """A roll can give a number for which its bands or rows have no result."""


class DiceNeeded(BoxcarsError):
    """The faces ran out before the roll did. `needs` says what to throw next."""

    needs: Needs

    def to_json(self) -> ErrorView:
        return {**super().to_json(), "needs": self.needs}


def pointing(
    kind: type[BoxcarsError], message: str, text: str, start: int, end: int, fixes: Sequence[str] = ()
) -> BoxcarsError:
    """Make an error about a part of the text. Each fix is something to put in that part's place."""
    return kind(message, text, start, end, [text[:start] + fix + text[end:] for fix in fixes])


def printable(text: str) -> str:
    """Return as many characters, with none that a terminal would obey or fail to encode."""
    if text.isprintable():
        return text
    return "".join(
        " " if char.isspace() else "\ufffd" if category(char) in ("Cc", "Cs") or char in _REORDERING else char
        for char in text
    )


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """Return the known word that `word` is most likely a slip for."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:100], list(known), 1, likeness)), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest known word, or else lists them."""
    known = list(known)
    if match := closest(word, known):
        return f'Did you mean "{match}"?'
    return f"Use one of: {', '.join(known[:30])}." if known else "Remove it."


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
