"""Text that is not yet a whole roll: one with a `?` for a number, and one that is still being typed."""

import re
from contextlib import suppress

from boxcars.errors import BoxcarsError
from boxcars.notation.dialects import Dialect
from boxcars.notation.lines import read_lines
from boxcars.notation.parser import Parser
from boxcars.notation.scanner import fold
from boxcars.notation.syntax import OpenCall, Vocabulary

_BLANK = re.compile(r"\?(?!\{)")
_ANY_NUMBER = "2"


def find_blanks(typed: str, vocabulary: Vocabulary, dialect: Dialect) -> tuple[int, ...]:
    """Return the place of each `?` that stands for a number. One in a label, a quote or a comment does not.

    A text that would be no roll, whatever the number, is refused.
    """
    if not (marks := [found.start() for found in _BLANK.finditer(fold(typed))]):
        return ()
    text = Parser(typed, vocabulary, dialect)
    text.read_as(0, _BLANK.sub(_ANY_NUMBER, text.folded))
    read_lines(text)
    prose = {place for start, end in (*text.prose, *text.inner_comments) for place in range(start, end)}
    blanks = tuple(place for place in marks if place not in prose)
    for place in blanks:
        if any(
            char.isdigit()
            for char in text.folded[max(place - 1, 0) : place] + text.folded[place + 1 : place + 2]
        ):
            message = "A ? stands for a whole number, and cannot touch another. Put a sign between."
            raise text.error(message, place, place + 1)
    return blanks


def fill_blanks(typed: str, blanks: tuple[int, ...], number: int) -> str:
    """Write the number in each blank. Below 0, it turns the sign before it, as a game roll takes no `+-1`."""
    for place in reversed(blanks):
        before, after = typed[:place], typed[place + 1 :]
        sign = len(before.rstrip()) - 1
        if number < 0 and (turned := {"+": "-", "-": "+"}.get(fold(before[sign : sign + 1]))):
            typed = f"{before[:sign]}{turned}{before[sign + 1 :]}{-number}{after}"
        else:
            typed = f"{before}{number}{after}"
    return typed


def open_call(typed: str, vocabulary: Vocabulary, dialect: Dialect) -> OpenCall | None:
    """Return the game roll that a word typed after this text would belong to, if there is one."""
    text = Parser(typed, vocabulary, dialect)
    with suppress(BoxcarsError):
        read_lines(text)
    return None if text.next else text.open_call
