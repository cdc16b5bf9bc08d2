"""Throwing a text's rolls, or scoring real dice."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from numbers import Integral
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

from boxcars import limits
from boxcars.anydice.dialect import is_anydice
from boxcars.api.texts import Names, is_program, is_short, parse
from boxcars.binding.rows import Part, Row, stands_for_several
from boxcars.choosing.chooser import BestChooser
from boxcars.errors import BoxcarsError, LimitError
from boxcars.model import facts
from boxcars.play.decks import HeldDecks
from boxcars.play.player import EFFORT_PER_DIE, Player
from boxcars.play.sources import SYSTEM, RealDice, Source, seeded_source
from boxcars.results.roll import Roll
from boxcars.results.several import Results
from boxcars.rulebook.game import Game

if TYPE_CHECKING:
    from random import Random

    from boxcars.exact.work import Work
    from boxcars.results.distribution import Distribution

Faces: TypeAlias = Sequence[int | str]
_R = TypeVar("_R")
_T = TypeVar("_T", bound="Roll | Distribution")


def roll(
    text: str,
    *,
    seed: int | Random | None = None,
    faces: Faces | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
) -> Roll:
    """Roll the text, or score the given faces. A text that stands for several rolls gives `Results`."""
    is_bare = seed is None and faces is None and dialect is None and not (games or names)
    if is_bare and type(text) is str and is_short(text) and (row := _lone_row(text)):
        return Roll(row, Player(row.roll, row.text, SYSTEM, BestChooser()))
    rolls = roll_all(text, seed=seed, faces=faces, games=games, dialect=dialect, names=names)
    return one_or_all(rolls, dialect)


@lru_cache(maxsize=256)
def _lone_row(text: str) -> Row | None:
    """Return a text's only roll. A bare text is the commonest call of all, and worth this short way."""
    return None if stands_for_several(parts := parse(text)) else parts[0].rows[0]


def one_or_all(results: Results[_T], dialect: str | None) -> _T:
    """Return one result or several, typed as one. For several, the `_all` forms have the true type."""
    return cast(_T, results) if is_anydice(dialect) or stands_for_several(results.parts) else results[0]


def roll_all(
    text: str,
    *,
    seed: int | Random | None = None,
    faces: Faces | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
    max_dice: int = limits.DICE_IN_ALL,
    budget: float = limits.BUDGET_SECONDS,
) -> Results[Roll]:
    """Roll as `roll` does, but always give a `Results`.

    `budget` limits the work on a choice or an AnyDice program.
    """
    if is_program(text, dialect):
        from boxcars.api import programs

        return _thrown(seed, faces, partial(programs.roll, text, new_work(budget)))
    parts = parse(text, games, dialect, names=names)
    return Results(_thrown(seed, faces, lambda source: play(parts, source, max_dice, budget=budget)), parts)


def _thrown(seed: int | Random | None, faces: Faces | None, throw: Callable[[Source], _R]) -> _R:
    if faces is None:
        return throw(SYSTEM if seed is None else seeded_source(checked_seed(seed)))
    if seed is not None:
        raise BoxcarsError("Real dice need no seed. Give faces or a seed, not both.")
    source = RealDice(faces)
    rolls = throw(source)
    source.finish()
    return rolls


def play(
    parts: Sequence[Part],
    source: Source,
    max_dice: int = limits.DICE_IN_ALL,
    held: HeldDecks | None = None,
    budget: float = limits.BUDGET_SECONDS,
) -> list[Roll]:
    rolls, left, effort, chooser = [], max_dice, 0, BestChooser(budget)
    too_many = f"These rolls are past the limit of {max_dice:,} dice in all. Ask for fewer."
    rows = [row for part in parts for row in part.rows]
    if len(rows) > 1 and sum(facts.fewest_dice(row.roll) for row in rows) > max_dice:
        raise LimitError(too_many)
    if len(rows) > 1 and sum(facts.fewest_rounds(row.roll) for row in rows) > limits.ROUNDS:
        raise LimitError(f"These rolls are past the limit of {limits.ROUNDS:,} rounds in all. Ask for fewer.")
    for row in rows:
        played = Player(row.roll, row.text, source, chooser, min(max_dice, limits.DICE), held)
        if (left := left - len(played.dice)) < 0:
            raise LimitError(too_many)
        if (effort := effort + played.effort) > EFFORT_PER_DIE * min(max_dice, limits.DICE):
            raise LimitError("These rolls are past the limit on rounds and turns in all. Ask for fewer.")
        rolls.append(Roll(row, played))
    return rolls


def new_work(budget: float, exact: bool = False) -> Work:
    from boxcars.exact.work import Work

    if not isinstance(budget, int | float) or not budget > 0:
        raise BoxcarsError("The budget is a number of seconds above 0, such as 60.")
    return Work(budget, exact)


def checked_seed(seed: int | Random) -> int:
    """Map each seed to its own number, 0 or more: one generator drops a sign, and one refuses it.

    A `Random` gives its next number, so that a stream of rolls from it can be repeated.
    """
    if isinstance(seed, Integral):
        number = int(seed)
        return 2 * number if number >= 0 else 1 - 2 * number
    from random import Random

    if not isinstance(seed, Random):
        raise BoxcarsError(f"A seed is a whole number or a random.Random, not {type(seed).__name__}.")
    return seed.getrandbits(128)
