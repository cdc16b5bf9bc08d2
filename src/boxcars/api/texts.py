"""A user's text to the rolls that it stands for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from boxcars.anydice.dialect import ANYDICE, is_anydice, refuse_a_program
from boxcars.api.games import checked_games
from boxcars.binding.rows import Part
from boxcars.binding.texts import read_text
from boxcars.errors import BoxcarsError
from boxcars.notation import unfinished
from boxcars.notation.dialects import DIALECTS, dialect_named
from boxcars.notation.syntax import OpenCall
from boxcars.rulebook.game import Game
from boxcars.rulebook.library import Library

if TYPE_CHECKING:  # these are imported late, so that a roll pays for none of them
    pass


DIALECT_TITLES = {name: dialect.title for name, dialect in DIALECTS.items()} | {ANYDICE: "AnyDice"}
_LONGEST_REMEMBERED = 200


def parse(
    text: str, games: Iterable[Game] = (), dialect: str | None = None, lenient: bool = False
) -> tuple[Part, ...]:
    """Return the text's parts, each with its rolls. `lenient` lets in rolls that never end, for the audit."""
    _refuse_anydice(text, dialect)
    own = checked_games(games) if games else ()
    is_small = len(text) <= _LONGEST_REMEMBERED and ".." not in text
    return (_parse_again if is_small else _parse)(text, own, dialect, lenient, True)


def parse_for_table(text: str, game: Game, dialect: str | None = None) -> tuple[Part, ...]:
    """As `parse`, but with no ranges. Nothing is remembered, since a table goes by how long a roll takes."""
    _refuse_anydice(text, dialect)
    return _parse(text, (game,), dialect, lenient=False, ranges=False)


def _refuse_anydice(text: str, dialect: str | None) -> None:
    if is_program(text, dialect):
        raise BoxcarsError("This cannot be done with an AnyDice program. Ask for its odds.")


def _parse(
    text: str, games: tuple[Game, ...], dialect: str | None, lenient: bool, ranges: bool
) -> tuple[Part, ...]:
    try:
        return read_text(text, Library(games), dialect_named(dialect), lenient, ranges)
    except BoxcarsError:
        refuse_a_program(text)
        raise


def is_program(text: str, dialect: str | None) -> bool:
    if not isinstance(text, str):
        raise BoxcarsError(f'A roll is text, such as "3d6", not {type(text).__name__}.')
    return dialect is not None and is_anydice(dialect)


_parse_again = lru_cache(maxsize=256)(_parse)  # a program rolls the same few texts again and again


def blanks(text: str, games: Iterable[Game] = (), dialect: str | None = None) -> tuple[int, ...]:
    """Return the place of each `?` in the text that stands for a number, for `fill_blanks`."""
    return unfinished.find_blanks(text, Library(tuple(games)), dialect_named(dialect))


def open_call(text: str, games: Iterable[Game] = (), dialect: str | None = None) -> OpenCall | None:
    """Return the game roll that a word typed after the text would belong to, if there is one."""
    return unfinished.open_call(text, Library(tuple(games)), dialect_named(dialect))
