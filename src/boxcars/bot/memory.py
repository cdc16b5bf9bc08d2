"""What the bot keeps apart from any table. It shares the tables' database, and so their backups.

Each function is a piece of work for `Database.read` or `Database.write`.
"""

from sqlite3 import Connection
from typing import NamedTuple

import msgspec

from boxcars.errors import BoxcarsError
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.saved import SavedRoll
from boxcars.sheets.sheet import MAX_SAVED
from boxcars.tables.seat import digest, encode

BUTTONS = 20_000


class Settings(NamedTuple):
    """What a server's manager has chosen."""

    dialect: str | None = None
    game: str | None = None


class Request(msgspec.Struct):
    """A roll, or its odds, as asked for. A button keeps one, which its 100 characters could not hold."""

    text: str | None = None
    dialect: str | None = None
    audience: str = "everyone"
    name: str | None = None
    number: int | None = None
    toward: str | None = None
    action: JsonObject | None = None
    at_least: int | None = None
    faces: list[int | str] | None = None


def settings(db: Connection, server: int | None) -> Settings:
    return Settings(*db.execute("SELECT dialect, game FROM servers WHERE id = ?", (server,)).fetchone() or ())


def change(db: Connection, /, server: int, **changes: str | None) -> None:
    now = settings(db, server)._replace(**changes)
    db.execute("INSERT OR REPLACE INTO servers VALUES (?, ?, ?)", (server, *now))


def saved(db: Connection, account: int) -> dict[str, SavedRoll]:
    """Return a person's rolls by their names in one case. Each means the same on any server."""
    rows = db.execute("SELECT * FROM saved WHERE account = ? ORDER BY folded", (account,))
    return {row["folded"]: SavedRoll(row["name"], row["text"], dialect=row["dialect"]) for row in rows}


def save(db: Connection, account: int, roll: SavedRoll) -> None:
    row = account, roll.name.casefold(), roll.name, roll.text, roll.dialect
    db.execute("INSERT OR REPLACE INTO saved VALUES (?, ?, ?, ?, ?)", row)
    if len(saved(db, account)) > MAX_SAVED:
        raise BoxcarsError(f"You can save {MAX_SAVED} rolls. Make room with /saved forget.")


def forget(db: Connection, account: int, name: str) -> None:
    db.execute("DELETE FROM saved WHERE account = ? AND folded = ?", (account, name.casefold()))


def keep(db: Connection, request: Request) -> str:
    """Store what a button asks for, and return the key to it."""
    text = encode(request)
    key = digest(text).hex()[:32]
    db.execute("INSERT OR REPLACE INTO buttons (key, request) VALUES (?, ?)", (key, text))
    [count] = db.execute("SELECT count(*) FROM buttons").fetchone()
    oldest = "SELECT id FROM buttons ORDER BY id LIMIT ?"
    db.execute(f"DELETE FROM buttons WHERE id IN ({oldest})", (max(count - BUTTONS, 0),))
    return key


def recall(db: Connection, key: str) -> Request:
    if not (row := db.execute("SELECT request FROM buttons WHERE key = ?", (key,)).fetchone()):
        raise BoxcarsError("This button is too old: the bot no longer has its roll. Use /roll.")
    return msgspec.json.decode(row["request"], type=Request)
