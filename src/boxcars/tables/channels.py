"""A chat's channel as a table. The chat vouches for its accounts, so their seats need no token."""

import asyncio
import sqlite3
from typing import NamedTuple

from boxcars.tables import changeover, commands, games, log, members, views
from boxcars.tables.database import Database
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Account, Pass, Seat, digest, new_secret

_LATEST = 40


class News(NamedTuple):
    """What a channel has yet to be told, as everyone may see it."""

    table: str
    skipped: int
    events: list[Event]


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def table_of(self, channel: int) -> str | None:
        return self._database.read(lambda db: _table_of(db, channel))

    def game_file(self, channel: int) -> str | None:
        return self._database.read(
            lambda db: _table_of(db, channel) and games.file_of(_onlooker(db, channel))
        )

    def public_state(self, channel: int) -> views.State:
        return self._database.read(lambda db: views.state(_onlooker(db, channel)))

    async def open(self, channel: int, gm: int, name: str, game: str | None) -> None:
        def work(db: sqlite3.Connection) -> None:
            seat = Seat.claim(db, members.open_table(db, name, None)[0])
            if game:
                changeover.choose_game(seat, commands.ChooseGame(file=game))
            _bind(seat, channel, gm)

        if game:
            await asyncio.to_thread(games.load, game)
        await self._database.write(work)

    async def bring(self, channel: int, gm: int, held: Pass) -> None:
        """Move a table here, from the page or from another channel."""
        await self._database.write(lambda db: _bind(Seat.claim(db, held), channel, gm))

    async def part(self, channel: int) -> None:
        await self._change("DELETE FROM channels WHERE id = ?", channel)

    async def join(self, who: Account, name: str) -> None:
        def work(db: sqlite3.Connection) -> None:
            mine = "SELECT name FROM players WHERE table_id = ? AND account = ?"
            if held := db.execute(mine, who).fetchone():
                raise Conflict(f"You have a seat here already, as {held['name']}.")
            _own(Seat.claim(db, members.seat_player(db, who.table, name, None)), who.account)

        await self._database.write(work)

    async def take(self, who: Account, held: Pass) -> None:
        """Play in the chat from a seat that was taken on the page."""
        if held.table != who.table:
            raise Conflict("That seat is at another table than this channel's.")

        def work(db: sqlite3.Connection) -> None:
            seat = Seat.claim(db, held)
            gm = "SELECT 1 FROM players WHERE (table_id, account) = (?, ?) AND is_gm"
            if not seat.is_gm and db.execute(gm, who).fetchone():
                raise Conflict(
                    f"You are the GM here. As {seat.name}, you would have no way back to that seat."
                )
            _own(seat, who.account)

        await self._database.write(work)

    async def new_pass(self, who: Account) -> Pass:
        """Make a token for an account's seat. Only its hash is kept, so it replaces the last."""
        token = new_secret()

        def work(db: sqlite3.Connection) -> None:
            seat = Seat.claim(db, who)
            seat.update_player(seat.player, token_hash=digest(token))

        await self._database.write(work)
        return Pass(who.table, token)

    def behind(self) -> list[int]:
        """Return the channels that have news."""
        query = "SELECT channels.id FROM channels JOIN tables ON tables.id = table_id WHERE seq > posted"
        return self._database.read(lambda db: [channel for (channel,) in db.execute(query)])

    def news(self, channel: int) -> News | None:
        def look(db: sqlite3.Connection) -> News | None:
            if (row := db.execute("SELECT * FROM channels WHERE id = ?", (channel,)).fetchone()) is None:
                return None
            seat = _onlooker(db, channel)
            after = max(row["posted"], log.next_seq(seat) - 1 - _LATEST)
            events: list[Event] = []
            while (page := log.page(seat, events[-1].seq if events else after)).lines:
                events += page.events()
            return News(seat.table, after - row["posted"], events)

        return self._database.read(look)

    async def posted(self, channel: int, news: News, seq: int) -> None:
        statement = "UPDATE channels SET posted = max(posted, ?) WHERE id = ? AND table_id = ?"
        await self._change(statement, seq, channel, news.table)

    async def _change(self, statement: str, *values: object) -> None:
        await self._database.write(lambda db: db.execute(statement, values).rowcount)


def no_table() -> Conflict:
    return Conflict("This channel is not a table. Whoever is to be the GM can use /table open.")


def _table_of(db: sqlite3.Connection, channel: int) -> str | None:
    row = db.execute("SELECT table_id FROM channels WHERE id = ?", (channel,)).fetchone()
    return str(row["table_id"]) if row else None


def _onlooker(db: sqlite3.Connection, channel: int) -> Seat:
    if (table := _table_of(db, channel)) is None:
        raise no_table()
    return Seat.onlooker(db, table)


def _bind(gm: Seat, channel: int, account: int) -> None:
    gm.must_be_gm("bring a table to a channel")
    if _table_of(gm.db, channel) not in (None, gm.table):
        raise Conflict("This channel is a table already. Its GM can use /table close.")
    gm.db.execute(
        "INSERT OR REPLACE INTO channels VALUES (?, ?, ?)", (channel, gm.table, log.next_seq(gm) - 1)
    )
    _own(gm, account)


def _own(seat: Seat, account: int) -> None:
    """Give an account this seat, in place of any other that it has at the table."""
    seat.db.execute(
        "UPDATE players SET account = NULL WHERE table_id = ? AND account = ?", (seat.table, account)
    )
    seat.update_player(seat.player, account=account)
