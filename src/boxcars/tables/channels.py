"""A chat's channel as a table. The chat vouches for its accounts, so their seats need no token.

Each function is a piece of work for `Database.read` or `Database.write`.
"""

from sqlite3 import Connection
from typing import NamedTuple

from boxcars.tables import games, log, members, views
from boxcars.tables.changeover import ChooseGame
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Account, Pass, Seat

_LATEST = 40


class Backlog(NamedTuple):
    """What a channel has yet to be told, as everyone may see it."""

    table: str
    after: int
    events: list[Event]
    """The latest, and every private roll before them."""


def table_of(db: Connection, channel: int) -> str | None:
    row = db.execute("SELECT table_id FROM channels WHERE id = ?", (channel,)).fetchone()
    return str(row["table_id"]) if row else None


def onlooker(db: Connection, channel: int) -> Seat:
    if (table := table_of(db, channel)) is None:
        raise Conflict("This channel is not a table. Whoever is to be the GM can use /table open.")
    return Seat.onlooker(db, table)


def game_file(db: Connection, channel: int) -> str | None:
    return table_of(db, channel) and games.file_of(onlooker(db, channel))


def public_state(db: Connection, channel: int) -> views.State:
    return views.state(onlooker(db, channel))


def open_table(db: Connection, channel: int, gm: int, name: str, game: str | None) -> None:
    held, _ = members.open_table(db, name, None)
    if game:
        ChooseGame(file=game).do(Seat.claim(db, held))
    bring(db, channel, gm, held)


def bring(db: Connection, channel: int, account: int, held: Pass) -> None:
    """Move a table here, from the page or from another channel."""
    gm = Seat.claim(db, held)
    gm.must_be_gm("bring a table to a channel")
    if table_of(db, channel) not in (None, gm.table):
        raise Conflict("This channel is a table already. Its GM can use /table close.")
    db.execute("INSERT OR REPLACE INTO channels VALUES (?, ?, ?)", (channel, gm.table, gm.table_row().seq))
    _own(gm, account)


def part(db: Connection, channel: int) -> None:
    db.execute("DELETE FROM channels WHERE id = ?", (channel,))


def join(db: Connection, who: Account, name: str) -> None:
    if held := db.execute("SELECT name FROM players WHERE (table_id, account) = (?, ?)", who).fetchone():
        raise Conflict(f"You have a seat here already, as {held['name']}.")
    _own(Seat.claim(db, members.seat_player(db, who.table, name, None)), who.account)


def take(db: Connection, who: Account, held: Pass) -> None:
    """Play in the chat from a seat that was taken on the page."""
    if held.table != who.table:
        raise Conflict("That seat is at another table than this channel's.")
    seat = Seat.claim(db, held)
    gm = "SELECT 1 FROM players WHERE (table_id, account) = (?, ?) AND is_gm"
    if not seat.is_gm and db.execute(gm, who).fetchone():
        raise Conflict(f"You are the GM here. As {seat.name}, you would have no way back to that seat.")
    _own(seat, who.account)


def new_pass(db: Connection, who: Account) -> Pass:
    return Seat.claim(db, who).new_pass()


def behind(db: Connection) -> list[int]:
    """Return the channels that have a backlog."""
    query = "SELECT channels.id FROM channels JOIN tables ON tables.id = table_id WHERE seq > posted"
    return [channel for (channel,) in db.execute(query)]


def backlog(db: Connection, channel: int) -> Backlog | None:
    if (row := db.execute("SELECT * FROM channels WHERE id = ?", (channel,)).fetchone()) is None:
        return None
    seat = onlooker(db, channel)
    return Backlog(seat.table, row["posted"], log.latest_and_private(seat, row["posted"], _LATEST))


def posted(db: Connection, channel: int, table: str, seq: int) -> None:
    db.execute(
        "UPDATE channels SET posted = max(posted, ?) WHERE (id, table_id) = (?, ?)", (seq, channel, table)
    )


def _own(seat: Seat, account: int) -> None:
    """Give an account this seat, in place of any other that it has at the table."""
    seat.sql("UPDATE players SET account = NULL WHERE (table_id, account) = (?, ?)", account)
    seat.update_player(seat.player, account=account)
