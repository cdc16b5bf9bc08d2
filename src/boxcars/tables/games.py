"""The game that a table plays.

For a shipped game the table keeps only the name, so it plays by this release's rules. It keeps a copy of
any other file.
"""

from functools import lru_cache
from typing import NamedTuple

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.rulebook.game import Game
from boxcars.sheets.layout import Layout
from boxcars.sheets.section import layout_or_warning
from boxcars.tables import earlier_games, limits
from boxcars.tables.seat import Seat

USUAL = "hellcrashers"
"""The game of a table whose GM has chosen none."""


class Rules(NamedTuple):
    game: Game
    layout: Layout | None
    warning: str | None


def of(seat: Seat) -> Rules:
    return load(file_of(seat))


def file_of(seat: Seat) -> str:
    if seat.game_file is None:
        row = seat.sql("SELECT shipped, file FROM games WHERE table_id = ?").fetchone()
        shipped, file = row or (USUAL, None)
        seat.game_file = api.game_named(shipped).text if shipped else str(file)
    return seat.game_file


def since(seat: Seat) -> int:
    """Return the seq of the event that brought the table's game."""
    row = seat.sql("SELECT since FROM games WHERE table_id = ?").fetchone()
    return int(row["since"]) if row else 1


def store(seat: Seat, file: str, since: int) -> Rules:
    shipped = earlier_games.name_of(file) or _shipped_today(load(file).game)
    seat.sql("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?)", since, shipped, None if shipped else file)
    seat.game_file = None
    return of(seat)


@lru_cache(maxsize=128)
def load(file: str) -> Rules:
    """Check a game file and its sheet. Tables with the same file share the result."""
    if len(file.encode()) > limits.GAME_BYTES:
        raise BoxcarsError(f"A table takes a game file of at most {limits.GAME_BYTES // 1000} kB.")
    game = api.parse_game(file, "The game file")
    return Rules(game, *layout_or_warning(game))


def _shipped_today(game: Game) -> str | None:
    """Return the name of the shipped game that this is an unedited copy of."""
    try:
        shipped = api.game_named(game.name)
    except BoxcarsError:
        return None
    is_unedited = earlier_games.fingerprint(shipped.text) == earlier_games.fingerprint(game.text)
    return shipped.name if is_unedited else None
