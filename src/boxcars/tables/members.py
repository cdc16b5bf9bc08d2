"""Opening and deleting a table, and who sits at it."""

import secrets
import sqlite3
import unicodedata
from contextlib import suppress

from msgspec import Struct

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.tables import events, initiative, limits, log
from boxcars.tables.commands import Command
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.seat import Pass, Seat, digest, new_secret

_GM_TITLES = ("gm", "thegm", "gamemaster", "thegamemaster")


def open_table(db: sqlite3.Connection, name: str, token: str | None) -> tuple[Pass, str]:
    name = fields.line(name, "The table's name", limits.NAME)
    if token is not None and (held := _seat_of(db, token)):
        if not held.is_gm:
            raise _in_use()
        return Pass(held.table, token), _new_invitation(held)
    if db.execute("SELECT count(*) FROM tables").fetchone()[0] >= limits.TABLES:
        raise Conflict(
            f"This server holds its limit of {limits.TABLES:,} tables. A GM can delete one to make room."
        )
    gm = Seat(db, secrets.token_hex(8), 1, "GM", is_gm=True)
    db.execute("INSERT INTO tables (id, name, invite_hash) VALUES (?, ?, '')", (gm.table, name))
    log.append(gm, events.Opened(name, message=f"The GM opened {name}."))
    return _sit(gm, token), _new_invitation(gm)


class DeleteTable(Command[None]):
    gm_only = "delete the table"

    def do(self, seat: Seat) -> None:
        # Players first: the database keeps a log for as long as anyone has a seat.
        for rows in ("players", "events", "keys", "counted", "challenges", "games", "channels"):
            seat.sql(f"DELETE FROM {rows} WHERE table_id = ?")
        seat.sql("DELETE FROM tables WHERE id = ?")


def join(db: sqlite3.Connection, table: str, invite: str, name: str, token: str | None) -> Pass:
    held = None if token is None else _seat_of(db, token)
    if token and held and held.table == table:
        return Pass(table, token)
    if not is_invitation(db, table, invite):
        raise NotAllowed("This invitation is wrong, or has been renewed. Ask the GM for the current one.")
    if held:
        raise _in_use()
    return seat_player(db, table, name, token)


def seat_player(db: sqlite3.Connection, table: str, name: str, token: str | None) -> Pass:
    player = db.execute("SELECT seq + 1 FROM tables WHERE id = ?", (table,)).fetchone()[0]
    seat = Seat(db, table, player, fields.line(name, "Your name"), is_gm=False)
    seated = seat.player_rows()
    if len(seated) > limits.PLAYERS:
        raise Conflict(f"This table has its limit of {limits.PLAYERS} players. The GM can remove one.")
    if "".join(filter(str.isalnum, _as_seen(seat.name))) in _GM_TITLES:
        raise Conflict(f"{seat.name} is what the table calls its GM. Choose another name.")
    if _as_seen(seat.name) in {_as_seen(other.name) for other in seated}:
        raise Conflict(
            f"{seat.name} is at this table already. If that is you, ask the GM for a new link to your seat. "
            "If not, choose another name."
        )
    log.append(seat, events.Joined(message=f"{seat.name} joined."))
    return _sit(seat, token)


class RemovePlayer(Command[Event]):
    gm_only = "remove a player"
    player: int

    def do(self, seat: Seat) -> Event:
        row = seat.player_row(self.player)
        if row.is_gm:
            raise Conflict("The GM cannot be removed: the table would have no one to run it.")
        seat.sql("DELETE FROM players WHERE table_id = ? AND id = ?", row.id)
        removed = log.append(seat, events.Removed(row.id, message=f"The GM removed {row.name}."))
        with suppress(Conflict):  # a full log has no room for the turn that their leaving may begin
            initiative.leave(seat, row.id)
        return removed


class SeatToken(Struct):
    token: str


class RenewSeat(Command[SeatToken]):
    """Make a new token for a player who lost theirs. It is logged, since the GM could sit there with it."""

    gm_only = "give a player a new link"
    player: int

    def do(self, seat: Seat) -> SeatToken:
        row = seat.player_row(self.player)
        if row.is_gm:
            raise Conflict("Only the host can give the GM a new link, with boxcars recover.")
        log.append(seat, events.SeatRenewed(row.id, message=f"The GM made a new link to {row.name}'s seat."))
        return SeatToken(seat.seat_of(row).new_pass().token)


class Invitation(Struct):
    invite: str


class RenewInvite(Command[Invitation]):
    gm_only = "renew the invitation"

    def do(self, seat: Seat) -> Invitation:
        return Invitation(_new_invitation(seat))


def is_invitation(db: sqlite3.Connection, table: str, invite: str) -> bool:
    row = db.execute("SELECT invite_hash FROM tables WHERE id = ?", (table,)).fetchone()
    return row is not None and secrets.compare_digest(row["invite_hash"], digest(invite))


def _new_invitation(seat: Seat) -> str:
    invite = new_secret()
    seat.update_table(invite_hash=digest(invite))
    return invite


def _seat_of(db: sqlite3.Connection, token: str) -> Seat | None:
    """Return the seat that a token of the caller's own making holds already, because an answer was lost."""
    if not (len(token) in limits.TOKEN and token.isascii() and token.isprintable() and " " not in token):
        raise BoxcarsError(
            f'A "token" of your own is {limits.TOKEN[0]} to {limits.TOKEN[-1]} random letters and digits. '
            "Leave it out to be given one."
        )
    row = db.execute("SELECT table_id FROM players WHERE token_hash = ?", (digest(token),)).fetchone()
    return Seat.claim(db, Pass(row["table_id"], token)) if row else None


def _in_use() -> Conflict:
    return Conflict("This token holds another seat. Make a new one for each seat.")


def _sit(seat: Seat, token: str | None) -> Pass:
    token = token or new_secret()
    seat.sql(
        "INSERT INTO players (table_id, id, name, is_gm, token_hash) VALUES (?, ?, ?, ?, ?)",
        seat.player,
        seat.name,
        seat.is_gm,
        digest(token),
    )
    return Pass(seat.table, token)


def _as_seen(name: str) -> str:
    """Names that differ only in case, width or invisible characters are one name."""
    return "".join(
        c for c in unicodedata.normalize("NFKC", name).casefold() if unicodedata.category(c) != "Cf"
    )
