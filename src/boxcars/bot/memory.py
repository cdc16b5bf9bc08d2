"""What the bot keeps apart from any table. It shares the tables' database, and so their backups."""

import hashlib
import json
import sqlite3
from typing import NamedTuple

from boxcars.errors import BoxcarsError
from boxcars.sheets.fields import Json
from boxcars.sheets.sheet import MAX_SAVED
from boxcars.tables.database import Database

BUTTONS = 20_000


class Settings(NamedTuple):
    """What a server's manager has chosen."""

    dialect: str | None = None
    game: str | None = None


class Saved(NamedTuple):
    name: str
    text: str
    dialect: str | None
    """The one that it was written in, so that it means the same on any server."""


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def settings(self, server: int | None) -> Settings:
        rows = self._rows("SELECT dialect, game FROM servers WHERE id = ?", server)
        return Settings(*rows[0]) if rows else Settings()

    async def change(self, server: int, setting: str, value: str | None) -> None:
        assert setting in Settings._fields
        statement = f"""INSERT INTO servers (id, {setting}) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET {setting} = ?"""
        await self._database.write(lambda db: db.execute(statement, (server, value, value)).rowcount)

    def saved(self, account: int) -> list[Saved]:
        rows = self._rows("SELECT name, text, dialect FROM saved WHERE account = ? ORDER BY folded", account)
        return [Saved(*row) for row in rows]

    async def save(self, account: int, roll: Saved) -> None:
        def work(db: sqlite3.Connection) -> None:
            db.execute(
                "INSERT OR REPLACE INTO saved VALUES (?, ?, ?, ?, ?)", (account, roll.name.casefold(), *roll)
            )
            if (
                db.execute("SELECT count(*) FROM saved WHERE account = ?", (account,)).fetchone()[0]
                > MAX_SAVED
            ):
                raise BoxcarsError(f"You can save {MAX_SAVED} rolls. Make room with /saved forget.")

        await self._database.write(work)

    async def forget(self, account: int, name: str) -> None:
        statement = "DELETE FROM saved WHERE account = ? AND folded = ?"
        await self._database.write(lambda db: db.execute(statement, (account, name.casefold())).rowcount)

    async def keep(self, request: Json) -> str:
        """Store what a button asks for, which its 100 characters could not hold. Gives the key to it."""
        text = json.dumps(request, sort_keys=True)
        key = hashlib.sha256(text.encode()).hexdigest()[:32]

        def work(db: sqlite3.Connection) -> None:
            db.execute("INSERT OR REPLACE INTO buttons (key, request) VALUES (?, ?)", (key, text))
            [count] = db.execute("SELECT count(*) FROM buttons").fetchone()
            oldest = "SELECT id FROM buttons ORDER BY id LIMIT ?"
            db.execute(f"DELETE FROM buttons WHERE id IN ({oldest})", (max(count - BUTTONS, 0),))

        await self._database.write(work)
        return key

    def recall(self, key: str) -> Json:
        if not (rows := self._rows("SELECT request FROM buttons WHERE key = ?", key)):
            raise BoxcarsError("This button is too old: the bot no longer has its roll. Use /roll.")
        request: Json = json.loads(rows[0]["request"])
        return request

    def _rows(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return self._database.read(lambda db: db.execute(statement, values).fetchall())
