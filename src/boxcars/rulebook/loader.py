"""A user's game file, and any that it extends, to a `Game` with every formula checked."""

import os
from collections.abc import Callable
from contextlib import suppress

from boxcars.errors import BoxcarsError, suggestion
from boxcars.rulebook import shipped
from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.examples import read_example
from boxcars.rulebook.extending import extended
from boxcars.rulebook.files import as_game_file, read_file, read_toml
from boxcars.rulebook.game import FORMAT, Game
from boxcars.rulebook.idle import refuse_idle_rules, with_warnings
from boxcars.rulebook.library import Library
from boxcars.rulebook.pieces import Pieces
from boxcars.rulebook.samples import tried_rolls
from boxcars.rulebook.schema import read_game
from boxcars.rulebook.sections import Section
from boxcars.rulebook.upgrade import as_base_of, format_of, upgraded

_DEEPEST_EXTENDS = 10


def parse_game(text: str, source: str, folder: str | None = None) -> Game:
    """Read and check a file's text. Without the `folder` in which it lies, it can extend no other file."""
    own = read_toml(as_game_file(text, source, is_file=folder is not None), source)
    base = _base(own, folder, shipped.file)
    if base is None or format_of(own) == FORMAT:
        return _checked(own, base)
    # An older house rule may clash with what the shipped game has gained since it was written.
    earlier = _base(own, folder, shipped.file_of_format_2)
    if earlier and not _names(own) & (_names(base) - _names(earlier)):
        with suppress(BoxcarsError):
            return _checked(own, base)
    return _checked(own, earlier)


def _names(top: Section) -> set[str]:
    return {name for kind in ("parameters", *READERS) for name in top.section(kind).entries}


def _checked(own: Section, base: Section | None) -> Game:
    game = upgraded(_read_whole(_over(own, base)), own)
    game = game.but(is_edited=_could_pass_for_shipped(game))
    pieces = Pieces(game, Library([game]))
    pieces.parse_all()
    if base:
        refuse_idle_rules(pieces, base)
    return with_warnings(pieces, own, list(tried_rolls(game)))


def _read_whole(top: Section) -> Game:
    """Read a game with the parts that would otherwise wait until they are needed, to find their mistakes."""
    game = read_game(top)
    for form in game.forms:
        form.read_speech()
    for section in top.sections("examples"):
        read_example(section)
    return game


def _over(top: Section, base: Section | None) -> Section:
    return extended(top, as_base_of(top, base)) if base else top


def _could_pass_for_shipped(game: Game) -> bool:
    """Return whether the game has a name or the title of a shipped one, and is not that one."""
    known = shipped.names()
    names = {known[name] for name in (game.name, *game.aliases) if name in known} | shipped.titled(game.title)
    own = {**game.file.entries, "format": FORMAT}
    return any(own != shipped.file(name).entries for name in names)


def _base(
    top: Section, folder: str | None, shipped_file: Callable[[str], Section], depth: int = 0
) -> Section | None:
    """Return all that a file extends, as one."""
    format_of(top)
    if (name := top.get("extends", str)) is None:
        return None
    if not name.lower().endswith(".toml"):
        if not (full := shipped.names().get(name.lower())):
            advice = suggestion(name, dict.fromkeys(shipped.names().values()))
            raise top.error("extends", f'"{name}" is not a shipped game or a .toml file. {advice}')
        return shipped_file(full)
    if folder is None:
        raise top.error(
            "extends", f"only a file on disk can extend another. Paste the rules of {name} into this one."
        )
    if depth == _DEEPEST_EXTENDS:
        raise top.error(
            "extends", f"these files extend each other in a circle, or over {depth} deep. Break the chain."
        )
    path = os.path.join(folder, name)
    try:
        text = read_file(path)
    except BoxcarsError as error:
        raise top.error("extends", error.message) from None
    base = _base(other := read_toml(text, path), os.path.dirname(path), shipped_file, depth + 1)
    _read_whole(other := _over(other, base))  # so that its mistakes name its own lines
    return other
