"""Game files of older formats, as today's. No other module knows that they differ.

Format 2 is format 3 without its newest keys, so only format 1 needs any change of its own.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from boxcars.errors import AlwaysTrue
from boxcars.notation.syntax import Apply, Branch, CallText, Dot, Label, Piece, Syntax, Where
from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.game import FORMAT, MODIFIERS, Game, Mechanic, Rule
from boxcars.rulebook.library import Library
from boxcars.rulebook.pieces import Parse, Pieces
from boxcars.rulebook.sections import Clause, Formula, Section

_SECTIONS_SINCE = dict.fromkeys((*READERS.keys() - {"rules"}, "sheet"), 2) | dict.fromkeys(
    ("keywords", "labels", "legend", "signs"), 3
)
_KEYS_SINCE = {
    "parameters": dict.fromkeys(("label", "labels", "alone"), 2) | {"values": 3},
    "rolls": dict.fromkeys(("label", "again", "refuse"), 2)
    | dict.fromkeys(("without", "needs_one_of", "compare", "verdict", "spends", "throws"), 3)
    | dict.fromkeys(("steps", "marks", "contests"), 3),
}


def format_of(top: Section) -> int:
    """Return the file's format. Its number says which releases can open it, so newer keys are refused."""
    written = top.entries.get("format")
    version = int(written) if written in ("1", "2", "3") else top.need("format", str(FORMAT), int)
    if not 1 <= version <= FORMAT:
        advice = "Update Boxcars to open it." if version > FORMAT else f"Write format = {FORMAT}."
        raise top.error("format", f"this Boxcars reads formats 1 to {FORMAT}, not {version}. {advice}")
    for key, since in _first_formats(top).items():
        if since > version:
            raise top.error(key, f"this needs a newer format. Write format = {since} at the top of the file.")
    return version


def _first_formats(top: Section) -> dict[str, int]:
    """Return each key of the file that format 1 lacks, with the format that brought it."""
    since = {key: version for key, version in _SECTIONS_SINCE.items() if key in top.entries}
    for kind, keys in _KEYS_SINCE.items():
        for name, entries in top.section(kind).entries.items():
            if isinstance(entries, dict):
                since |= {f"{kind}.{name}.{key}": keys[key] for key in keys if key in entries}
                if entries.get("type") in ("roll", "pool"):
                    since[f"{kind}.{name}.type"] = 2
    return since


def as_base_of(top: Section, base: Section) -> Section:
    """Return what a house rule inherits. One of format 1 may use the later words for something else."""
    if format_of(top) > 1:
        return base
    parameters = {
        name: each for name, each in base.section("parameters").entries.items() if "alone" not in each
    }
    rolls = {
        name: _without(roll, "again", "refuse", "spends")
        | {"takes": [each for each in roll.get("takes", ()) if each in (*parameters, MODIFIERS)]}
        for name, roll in base.section("rolls").entries.items()
    }
    sheet = _without(base.section("sheet").entries, "refuses")
    return Section(
        {**base.entries, "parameters": parameters, "rolls": rolls, "sheet": sheet}, base.source, base.text
    )


def _without(entries: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if key not in keys}


def upgraded(game: Game, own: Section) -> Game:
    """Return the game with the meaning that it had in the format of its own file."""
    if format_of(own) > 1:
        return game
    order = (*game.parameters, *game.definitions)
    mechanics = {key: _upgraded_roll(mechanic, order) for key, mechanic in game.mechanics.items()}
    definitions = dict(game.definitions)
    if any(mechanics[key].takes != mechanic.takes for key, mechanic in game.mechanics.items()):
        definitions[MODIFIERS] = Rule((Clause(None, Formula("0", MODIFIERS)),))
    game = game.but(mechanics=mechanics, definitions=definitions)
    _Format1Pieces(game, Library([game])).parse_all()  # the game keeps them, so none is parsed today's way
    return game


def _upgraded_roll(roll: Mechanic, order: tuple[str, ...]) -> Mechanic:
    """Format 1 throws all its named dice. A roll with no parameters adds a signed number to its result."""
    signature = roll.signature if roll.signature.parameters else roll.signature.but(takes_modifiers=False)
    without = tuple((target, form.but(throws=order)) for target, form in roll.without)
    return roll.but(signature=signature, throws=order, without=without)


class _Format1Pieces(Pieces):
    def parse(self, read: Parse, text: str, where: Where, local: Sequence[str]) -> Piece:
        """Parse a formula as format 1 meant it, with a warning where today it would be refused."""
        warnings = []
        while True:
            try:
                piece = read(text, self, where, local)
                break
            except AlwaysTrue as error:
                # A number that is not alone is let through. The error of a blank points into that blank.
                end = text.index(str(error.text)) + error.end
                text = f"{text[:end]} + 0{text[end:]}"
                warnings.append((error.message, None))
        syntax = _throwing_all(piece.syntax)
        if where.key.startswith("rules.") and _is_call(syntax):
            syntax = Dot(syntax.at, syntax, "")  # the rule is the game roll's value, without its tallies
        return piece.but(syntax=syntax, hints=(*piece.hints, *warnings))


def _is_call(syntax: Syntax) -> bool:
    return _is_call(syntax.roll) if isinstance(syntax, Label) else isinstance(syntax, CallText)


def _throwing_all(part: Any) -> Any:
    """Return a part of some syntax, in which `and` and `or` throw the dice of every side."""
    if type(part) is tuple:
        return tuple(map(_throwing_all, part))
    if not isinstance(part, Branch):
        return part
    part = type(part)(*map(_throwing_all, part.contents()))
    if isinstance(part, Apply) and part.op in ("and", "or"):
        return part.but(op="both" if part.op == "and" else "either")
    return part
