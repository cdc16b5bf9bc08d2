"""What a terminal can show, and the hints that follow any answer on it."""

from collections.abc import Callable, Sequence

from boxcars.model.frozen import Frozen
from boxcars.notation.syntax import Hint


def _unpainted(text: str, role: str) -> str:
    return text


Paint = Callable[[str, str], str]
"""Dresses a text in a role, such as "reading" or "note"."""


class Screen(Frozen):
    paint: Paint = _unpainted
    width: int = 80
    has_blocks: bool = True
    shows_working: bool = False
    """Whether a game roll's trace is its whole working, and not the steps that its players see."""


PLAIN = Screen()


def hint_lines(hints: Sequence[Hint]) -> list[str]:
    """Return a line for each hint. It is never wrapped, so that the fix can be copied."""
    return [f"Hint: {said} Try: {fix}" if fix and fix not in said else f"Hint: {said}" for said, fix in hints]
