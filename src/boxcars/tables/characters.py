"""The sheets at a table, and the purses that go with them."""

import json
from contextlib import suppress
from functools import lru_cache, partial

import msgspec

from boxcars.errors import BoxcarsError
from boxcars.sheets.character import Character, checked
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.layout import Layout
from boxcars.sheets.merge import merged
from boxcars.sheets.purse import Purse, Stock
from boxcars.sheets.sheet import Sheet
from boxcars.tables import engine, events, games, limits, log
from boxcars.tables.commands import Command
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import PlayerRow, Seat, encode

# A seat has a purse for each game, so that changing the game and back refills nothing.
_PURSES = msgspec.json.Decoder(dict[str, dict[str, Stock]])


def sheet_of(row: PlayerRow) -> Sheet:
    return Sheet.from_json(json.loads(row.sheet)) if row.sheet else Sheet()


def character_of(layout: Layout | None, row: PlayerRow) -> Character | None:
    return _character(layout, row.sheet) if layout and row.sheet else None


@lru_cache(maxsize=256)  # each event sends every phone at the table for every character
def _character(layout: Layout, sheet: str) -> Character | None:
    stored = Sheet.from_json(json.loads(sheet)).characters.get(layout.name)
    return None if stored is None else Character(layout, stored)


def must_have_character(seat: Seat, row: PlayerRow, reason: str = "") -> Character:
    game, layout, _ = games.of(seat)
    if character := character_of(layout, row):
        return character
    advice = "A player makes one on their sheet." if layout else "This game has no sheet."
    raise Conflict(f"{row.name} has no {game.title} character{reason}. {advice}")


def stored_purse(layout: Layout, row: PlayerRow) -> Purse:
    return Purse(layout, _PURSES.decode(row.purse or "{}").get(layout.name, {}))


def purse_of(character: Character, row: PlayerRow) -> Purse:
    """Return a character's purse, with its starting stock of any resource that is new to it."""
    purse = stored_purse(character.layout, row)
    if any(purse.stocks[name].full is None for name in character.layout.resources):
        with suppress(BoxcarsError):  # the table's state shows it as the character's problem
            purse.fit(character)
    return purse


def store_purse(seat: Seat, row: PlayerRow, purse: Purse) -> None:
    purses = _PURSES.decode(row.purse or "{}") | {purse.layout.name: purse.stocks}
    seat.update_player(row.id, purse=encode(purses))


def export_sheet(seat: Seat) -> JsonObject:
    """Return this seat's sheet file. It always has a place for a character of the table's game."""
    file = sheet_of(seat.own_row()).to_json()
    if layout := games.of(seat).layout:
        file.setdefault(layout.name, None)
    return file


class EditSheet(Command[JsonObject]):
    """Change what differs between two sheet files, and leave the rest as another device may have made it."""

    before: JsonObject
    after: JsonObject

    def do(self, seat: Seat) -> JsonObject:
        sheets = Sheet.from_json(self.before), Sheet.from_json(self.after), sheet_of(seat.own_row())
        return _store_sheet(seat, merged(*(sheet.to_json() for sheet in sheets)), is_import=False)


class SaveSheet(Command[JsonObject]):
    """Replace one's sheet with a sheet file."""

    sheet: JsonObject

    def do(self, seat: Seat) -> JsonObject:
        return _store_sheet(seat, self.sheet, is_import=True)


def _store_sheet(seat: Seat, file: JsonObject, *, is_import: bool) -> JsonObject:
    row, (game, layout, _) = seat.own_row(), games.of(seat)
    old, new = sheet_of(row), Sheet.from_json(file)
    if new.characters and seat.is_gm:
        raise Conflict("The GM keeps saved rolls, but no character. Join as a player to play one.")
    if not seat.is_gm:  # a GM's exported rolls are a player's own once imported
        for roll in new.saved:
            roll.shared = False
    tried = {(roll.text, roll.dialect) for roll in old.saved}
    if untried := [roll for roll in new.saved if (roll.text, roll.dialect) not in tried]:
        seat.errands.ask(partial(engine.try_saved, game.text, untried))
    if layout and layout.name in new.characters:
        given, stored = new.characters[layout.name], old.characters.get(layout.name, {})
        new.characters[layout.name] = checked(layout, given, stored, is_import=is_import)
    if len(text := encode(new.to_json())) > limits.SHEET_BYTES:
        raise BoxcarsError(
            f"This sheet is past the limit of {limits.SHEET_BYTES // 1000} kB. Take something out."
        )
    seat.update_player(seat.player, sheet=text)
    was, now = character_of(layout, row), character_of(layout, seat.own_row())
    if now:
        store_purse(seat, row, purse_of(now, row).fit(now))
    if message := _news_of_sharing(old, new) if seat.is_gm else _news_of_edit(seat.name, was, now):
        log.append(seat, events.SheetChanged(message=message))
    return export_sheet(seat)


def _news_of_edit(name: str, was: Character | None, now: Character | None) -> str | None:
    if was and now:
        changes = now.changes_since(was)
        return f"{name}'s sheet: {', '.join(changes)}." if changes else None
    if now:
        return f"{name} brought a character."
    return f"{name} put away their character." if was else None


def _news_of_sharing(old: Sheet, new: Sheet) -> str | None:
    was, now = ([roll for roll in sheet.saved if roll.shared] for sheet in (old, new))
    if was == now:
        return None
    return f"The GM shares these rolls: {', '.join(roll.name for roll in now) or 'none'}."
