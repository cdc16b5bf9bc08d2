"""A player's sheet: saved rolls, and a character for each game. Its JSON is the file."""

from typing import Self

import msgspec

from boxcars import decoding
from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.saved import SavedRoll

FORMAT = 3
MAX_SAVED = 40
MAX_CHARACTERS = 10
_VERSION = "boxcars_sheet"


class Sheet(msgspec.Struct):
    saved: list[SavedRoll] = []
    characters: dict[str, JsonObject] = {}
    """Each is kept as JSON under the name of its layout, which alone can read it."""

    @classmethod
    def from_json(cls, file: JsonObject) -> Self:
        """Read a sheet file. An older format needs no upgrade, since each only added to the last."""
        version = file.get(_VERSION)
        if type(version) is not int or version < 1:
            raise BoxcarsError(f'This is not a sheet file: a sheet has "{_VERSION}": {FORMAT} at its top.')
        if version > FORMAT:
            raise BoxcarsError(
                f"This sheet is from a newer Boxcars: this one reads format {FORMAT}. Upgrade the server."
            )
        held = {
            key: each for key, each in file.items() if key not in (_VERSION, "saved") and each is not None
        }
        characters = {key: each for key, each in held.items() if isinstance(each, dict)}
        if len(held) > MAX_CHARACTERS or len(characters) < len(held):
            raise BoxcarsError(
                f"A sheet holds at most {MAX_CHARACTERS} characters, and each is a JSON object."
            )
        saved = fields.items(file.get("saved", []), "saved", MAX_SAVED)
        return cls([decoding.decoded(roll, SavedRoll, "A saved roll").tidied() for roll in saved], characters)

    def to_json(self) -> JsonObject:
        # Format 3 only adds a saved roll's dialect. Without one, the file still opens on an older server.
        version = FORMAT if any(roll.dialect for roll in self.saved) else 2
        return {_VERSION: version, "saved": msgspec.to_builtins(self.saved), **self.characters}
