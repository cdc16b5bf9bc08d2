"""The games that come with Boxcars. Each file is read only when it is used."""

import os
from functools import cache

from boxcars.rulebook.game import Game
from boxcars.rulebook.sections import Section

_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "games")


@cache
def names() -> dict[str, str]:
    """Return the game that each name and alias stands for, in the order in which games are listed."""
    with open(os.path.join(_FOLDER, "index.txt"), encoding="utf-8") as index:
        return {name: line.split()[0] for line in index if line[0] != "#" for name in line.split()}


def _text(name: str, folder: str = "") -> str:
    with open(os.path.join(_FOLDER, folder, f"{name}.toml"), encoding="utf-8") as toml:
        return toml.read()


def titled(title: str) -> set[str]:
    """Return the games with this title. Only a file that has those words in it is parsed."""
    likely = (name for name in set(names().values()) if title in _text(name))
    return {name for name in likely if file(name).entries["title"] == title}


@cache
def file(name: str, folder: str = "") -> Section:
    from boxcars.rulebook.extending import extended
    from boxcars.rulebook.files import read_toml

    top = read_toml(_text(name, folder), f"{name}.toml")
    return extended(top, file(base, folder)) if (base := top.get("extends", str)) else top


def file_of_format_2(name: str) -> Section:
    """Return the file as house rules of formats 1 and 2 knew it, if the game shipped then."""
    return file(name, "format2" if os.path.exists(os.path.join(_FOLDER, "format2", f"{name}.toml")) else "")


@cache
def game(name: str) -> Game:
    from boxcars.rulebook.schema import read_game

    return read_game(file(name))


def games() -> list[Game]:
    return [game(name) for name in dict.fromkeys(names().values())]
