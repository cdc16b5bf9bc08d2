"""Loading a user's game, and finding a shipped one."""

from __future__ import annotations

import os
from collections.abc import Iterable

from boxcars.errors import BoxcarsError, suggestion
from boxcars.rulebook import shipped
from boxcars.rulebook.game import Game
from boxcars.rulebook.library import Library


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read and check a game file."""
    from boxcars.rulebook import loader
    from boxcars.rulebook.files import read_file

    if not isinstance(path, str | os.PathLike):
        raise BoxcarsError(f'A game file is named by its path, such as "my.toml", not {type(path).__name__}.')
    if "\n" in os.fspath(path):
        raise BoxcarsError("load_game takes the path of a file. For the text of one, use parse_game.")
    return loader.parse_game(read_file(path), os.fspath(path), os.path.dirname(path))


def parse_game(text: str, source: str = "pasted file") -> Game:
    """Check the text of a game file. `source` is what its errors call it."""
    from boxcars.rulebook import loader

    if not isinstance(text, str):
        raise BoxcarsError(f"parse_game takes text, not {type(text).__name__}. For a file, use load_game.")
    return loader.parse_game(text, source)


def shipped_games() -> list[Game]:
    return shipped.games()


def game_named(name: str, games: Iterable[Game] = ()) -> Game:
    """Find a game by its name, an alias or the name of one of its rolls."""
    own = checked_games(games)
    if game := Library(own).game(name.lower().partition(".")[0]):
        return game
    known = [*(word for each in own for word in (each.name, *each.aliases)), *shipped.names()]
    raise BoxcarsError(f'There is no game "{name}". {suggestion(name.lower(), known)}')


def checked_games(games: Iterable[Game]) -> tuple[Game, ...]:
    own = tuple(games) if isinstance(games, Iterable) else (games,)
    if not all(isinstance(game, Game) for game in own):
        raise BoxcarsError('games takes a list of loaded games, as in games=[load_game("my.toml")].')
    return own
