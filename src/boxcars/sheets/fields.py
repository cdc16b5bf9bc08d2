"""Checks on what people type and send, which name the thing that is wrong.

A character's shape comes from a game file, so it has no type to decode into: its values are checked one by
one.
"""

import unicodedata
from typing import TypeAlias

from boxcars.errors import BoxcarsError

JsonObject: TypeAlias = dict[str, object]
"""An object on its way in or out. Nothing can be done with one of its values until it has been checked."""

MAX_NAME = 40
# Control characters, lone surrogates and line breaks, and the marks that reverse the text after them.
_UNSHOWABLE = {"Cc", "Cs", "Zl", "Zp"}
_REVERSING = {"LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI"}


def items(value: object, what: str, most: int) -> list[object]:
    if not isinstance(value, list) or len(value) > most:
        raise BoxcarsError(f"{what} must be a list of at most {most} entries.")
    return value


def number(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise BoxcarsError(f"{what} must be a whole number from {low} to {high:,}.")
    return value


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise BoxcarsError(f"{what} must be true or false.")
    return value


def line(value: object, what: str, longest: int = MAX_NAME) -> str:
    """Return one line of visible text, with its spaces tidied."""
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if 0 < len(text) <= longest and text.isprintable():
        return text
    if len(text) > longest or all(unicodedata.category(char) == "Cf" for char in text):
        raise BoxcarsError(f"{what} must be text of 1 to {longest} characters.")
    for char in text:
        if unicodedata.category(char) in _UNSHOWABLE or unicodedata.bidirectional(char) in _REVERSING:
            raise BoxcarsError(f"{what} holds the control character U+{ord(char):04X}. Take it out.")
    return text


def lines(value: str | None, what: str, longest: int) -> str:
    """Return the text of a roll, with each of its lines tidied. A line break can end a roll, so it stays."""
    line(value, what, longest)
    return "\n".join(" ".join(each.split()) for each in (value or "").splitlines() if each.strip())


def label(value: object, what: str) -> str:
    """Return a name that can stand between the brackets of a label without ending it."""
    text = line(value, what)
    if {"[", "]"} & set(unicodedata.normalize("NFKC", text)):
        raise BoxcarsError(f"{what} cannot hold square brackets. Use round ones.")
    return text
