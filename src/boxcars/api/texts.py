"""A user's text to the rolls that it stands for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Real
from typing import TypeAlias

from boxcars import limits
from boxcars.anydice.dialect import ANYDICE, is_anydice, refuse_a_program
from boxcars.api.games import checked_games
from boxcars.binding.rows import Part
from boxcars.binding.texts import read_text
from boxcars.errors import BoxcarsError
from boxcars.model.numbers import Number, tidy
from boxcars.notation import lines, unfinished
from boxcars.notation.dialects import DIALECTS, dialect_named
from boxcars.notation.forms import is_free_name
from boxcars.notation.syntax import OpenCall, Place
from boxcars.rulebook.game import Game
from boxcars.rulebook.library import Library

DIALECT_TITLES = {name: dialect.title for name, dialect in DIALECTS.items()} | {ANYDICE: "AnyDice"}
_LONGEST_REMEMBERED = 200
Names: TypeAlias = Mapping[str, int | float | Fraction]
_Numbers: TypeAlias = tuple[tuple[str, Number], ...]


def parse(
    text: str,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    lenient: bool = False,
    names: Names | None = None,
    verdicts: bool = True,
) -> tuple[Part, ...]:
    """Return the text's parts, each with its rolls.

    `lenient` lets in rolls that never end, for the audit. Rolls that are never played need no `verdicts`.
    """
    _refuse_anydice(text, dialect)
    own = checked_games(games) if games else ()
    numbers = _numbers(names) if names else ()
    return (_parse_again if is_short(text) else _parse)(text, own, dialect, lenient, True, numbers, verdicts)


def is_short(text: str) -> bool:
    """Say whether what the text stands for is small enough to remember."""
    return len(text) <= _LONGEST_REMEMBERED and ".." not in text


def parse_for_table(text: str, game: Game, dialect: str | None = None) -> tuple[Part, ...]:
    """As `parse`, but with no ranges. Nothing is remembered, since a table goes by how long a roll takes."""
    _refuse_anydice(text, dialect)
    return _parse(text, (game,), dialect, lenient=False, ranges=False, numbers=(), verdicts=True)


def _refuse_anydice(text: str, dialect: str | None) -> None:
    if is_program(text, dialect):
        raise BoxcarsError("This cannot be done with an AnyDice program. Ask for its odds.")


def _parse(
    text: str,
    games: tuple[Game, ...],
    dialect: str | None,
    lenient: bool,
    ranges: bool,
    numbers: _Numbers,
    verdicts: bool,
) -> tuple[Part, ...]:
    try:
        return read_text(text, Library(games, numbers, verdicts), dialect_named(dialect), lenient, ranges)
    except BoxcarsError:
        refuse_a_program(text)
        raise


def _numbers(names: Names) -> _Numbers:
    """Check a program's names and their numbers. A float is taken as it prints, so 0.1 is a tenth."""
    if not isinstance(names, Mapping):
        raise BoxcarsError('names takes a dict, as in names={"bonus": -1}.')
    numbers = []
    for name, number in names.items():
        if not (isinstance(name, str) and is_free_name(name.lower())):
            raise BoxcarsError(f'"{name}" cannot be a name in a roll. Use a word of your own, such as bonus.')
        if not (isinstance(number, Real) and abs(number) < 10**limits.DIGITS):
            raise BoxcarsError(f"The name {name} needs a number, of at most {limits.DIGITS} digits.")
        exact = Fraction(int(number)) if isinstance(number, Integral) else Fraction(str(number))
        numbers.append((name.lower(), tidy(exact)))
    return tuple(numbers)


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


def split_sentence(text: str, games: Iterable[Game] = (), dialect: str | None = None) -> list[Place]:
    """Return the places of a sentence's words and of its `[[rolls]]`, by turns."""
    _refuse_anydice(text, dialect)
    return lines.split_sentence(text, Library(tuple(games)), dialect_named(dialect))
