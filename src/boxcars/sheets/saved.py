"""Saved rolls. A ? in one stands for a number that is given each time it is rolled."""

from collections.abc import Sequence
from typing import Self

import msgspec

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.rulebook.game import Game
from boxcars.sheets import fields

MAX_TEXT = 500


class SavedRoll(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    text: str
    shared: bool = False
    dialect: str | None = None

    def tidied(self) -> Self:
        name = fields.line(self.name, "A saved roll's name")
        return type(self)(
            name, fields.lines(self.text, f"The roll of {name}", MAX_TEXT), self.shared, self.dialect
        )


def takes_a_number(roll: SavedRoll, games: Sequence[Game]) -> bool:
    return bool(_blanks(roll.text, games, roll.dialect))


def trial_texts(text: str, games: Sequence[Game], dialect: str | None = None) -> list[str]:
    """Return the texts of which one must be a roll: a check may start at 1, and a die at 2 sides."""
    blanks = _blanks(text, games, dialect)
    return [api.fill_blanks(text, blanks, number) for number in (2, 10, 0)] if blanks else [text]


def filled_in(text: str, number: int | None, games: Sequence[Game], dialect: str | None) -> str:
    if number is None:
        if _blanks(text, games, dialect):
            raise BoxcarsError("This roll takes a number in place of its ?. Give one.")
        return text
    if not (blanks := api.blanks(text, games, dialect)):
        raise BoxcarsError('This roll has no ? for "number" to stand in. Add one, as in 1d20 + ?.')
    return api.fill_blanks(text, blanks, number)


def _blanks(text: str, games: Sequence[Game], dialect: str | None) -> tuple[int, ...]:
    """Find the blanks, or none if the text is no roll. Rolling it then explains the mistake, with fixes."""
    try:
        return api.blanks(text, games, dialect)
    except BoxcarsError:
        return ()
