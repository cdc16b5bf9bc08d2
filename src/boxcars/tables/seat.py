"""A member's place at a table, for the length of one transaction."""

import hashlib
import json
import re
import secrets
import sqlite3
from dataclasses import dataclass, field
from operator import methodcaller
from typing import NamedTuple, Self

import msgspec

from boxcars.tables.errands import Errands
from boxcars.tables.refusals import Conflict, NoSeat, NotAllowed

_ENCODER = msgspec.json.Encoder(enc_hook=methodcaller("to_json"))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest(secret: str) -> bytes:
    """Hash a secret. A fast, unsalted hash is enough for 192 random bits, which are no password."""
    return hashlib.sha256(secret.encode()).digest()


def encode(value: object) -> str:
    """Write a typed value as JSON. It is all ASCII, so no reader of a stream finds a line break in it."""
    text = _ENCODER.encode(value).decode()
    return text if text.isascii() else _NOT_ASCII.sub(lambda run: json.dumps(run[0]).strip('"'), text)


class Pass(NamedTuple):
    """What a member holds between commands."""

    table: str
    token: str


class Account(NamedTuple):
    """A member whom a chat vouches for. No request over HTTP is ever read as one."""

    table: str
    account: int


Who = Pass | Account


class Clock(msgspec.Struct):
    evening: int
    round: int


class TableRow(NamedTuple):
    name: str
    seq: int
    evening: int
    round: int
    log_bytes: int
    initiative: str | None
    dealt: str | None


class PlayerRow(NamedTuple):
    id: int
    name: str
    is_gm: int
    sheet: str | None
    purse: str | None
    rerollable: int | None


_TABLE = f"SELECT {', '.join(TableRow._fields)} FROM tables WHERE id = ?"
_PLAYERS = f"SELECT {', '.join(PlayerRow._fields)} FROM players WHERE table_id = ?"


@dataclass(slots=True)
class Seat:
    """Everything that reads or writes a table takes a Seat."""

    db: sqlite3.Connection
    table: str
    player: int
    name: str
    is_gm: bool
    errands: Errands = field(default_factory=Errands)
    game_file: str | None = None
    """The table's game file, once `games` has looked it up."""

    @classmethod
    def claim(cls, db: sqlite3.Connection, who: Who, errands: Errands | None = None) -> Self:
        column, proof = (
            ("token_hash", digest(who.token)) if isinstance(who, Pass) else ("account", who.account)
        )
        row = db.execute(
            f"SELECT id, name, is_gm FROM players WHERE {column} = ? AND table_id = ?", (proof, who.table)
        ).fetchone()
        if row is None:
            # The same answer whether or not the table exists, so that no one can look for tables.
            raise NoSeat(
                "You have no seat at this table: its link or token is not one that this server knows. "
                "Ask the GM for an invitation."
            )
        return cls(db, who.table, row["id"], row["name"], bool(row["is_gm"]), errands or Errands())

    @classmethod
    def onlooker(cls, db: sqlite3.Connection, table: str) -> Self:
        """No player has the id 0, so no secret is confided to this seat."""
        return cls(db, table, 0, "", is_gm=False)

    def seat_of(self, row: PlayerRow) -> Self:
        return type(self)(self.db, self.table, row.id, row.name, bool(row.is_gm), self.errands)

    def new_pass(self) -> Pass:
        """Make a token for this seat. Only its hash is kept, so it replaces the last."""
        token = new_secret()
        self.update_player(self.player, token_hash=digest(token))
        return Pass(self.table, token)

    def must_be_gm(self, deed: str) -> None:
        if not self.is_gm:
            raise NotAllowed(f"Only the GM can {deed}.")

    def sql(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Run a statement about this table, whose id stands for the first ?, or for ?1."""
        return self.db.execute(statement, (self.table, *values))

    def table_row(self) -> TableRow:
        return TableRow(*self.sql(_TABLE).fetchone())

    def clock(self) -> Clock:
        table = self.table_row()
        return Clock(table.evening, table.round)

    def player_rows(self) -> list[PlayerRow]:
        return [PlayerRow(*row) for row in self.sql(f"{_PLAYERS} ORDER BY id")]

    def player_row(self, player: int) -> PlayerRow:
        row = self.sql(f"{_PLAYERS} AND id = ?", player).fetchone()
        if row is None:
            raise Conflict(f"There is no player {player} at this table. They may have been removed.")
        return PlayerRow(*row)

    def own_row(self) -> PlayerRow:
        return self.player_row(self.player)

    def update_table(self, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(f"UPDATE tables SET {changes} WHERE id = ?", (*columns.values(), self.table))

    def update_player(self, player: int, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(
            f"UPDATE players SET {changes} WHERE table_id = ? AND id = ?",
            (*columns.values(), self.table, player),
        )
