"""The table's log. Events are numbered from 1 with no gaps, and never change."""

import json
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from boxcars.errors import BoxcarsError
from boxcars.explain import view
from boxcars.tables import events, limits
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat, digest, encode
from boxcars.tables.storage import Damaged

# The only way in which events are read, so that a hidden roll has one way out.
_VISIBLE = """SELECT seq, CASE WHEN :gm OR confidant = :player THEN coalesce(secret, public) ELSE public END
    FROM events WHERE table_id = :table"""
_KEY = "FROM keys WHERE (table_id, player, key) = (?, ?, ?)"

Overruled: TypeAlias = dict[int, Literal["struck", "replaced"]]


class Page(NamedTuple):
    lines: list[tuple[int, str]]
    """Each event's seq and its JSON text, which a stream sends on to everyone without reading it."""
    more: bool

    def events(self) -> list[Event]:
        return [events.decode(text) for _, text in self.lines]


class Bulletin(NamedTuple):
    """The page that follows a seq, as an onlooker sees it."""

    after: int
    page: Page
    readers: set[bytes]
    """The digests of the tokens whose seats see just that. If the page hides anything, there are none."""


class Key(NamedTuple):
    """Names one attempt at a command, so that sending it again does nothing more."""

    text: str
    request: str = ""
    """What was asked for, in any spelling that stays the same. A key is refused for another request."""


def next_seq(seat: Seat) -> int:
    return seat.table_row().seq + 1


def ends(db: sqlite3.Connection) -> dict[str, int]:
    """Return the seq of each table's latest event."""
    return dict(db.execute("SELECT id, seq FROM tables").fetchall())


def append(seat: Seat, event: Event, *, secret: Event | None = None, is_confided: bool = False) -> Event:
    """Add an event, and return it as its author sees it.

    The GM sees `secret` in its place, and so does the author if it `is_confided`.
    """
    table = seat.table_row()
    # A full table must still be able to show someone the door.
    if table.log_bytes >= limits.LOG_BYTES and not isinstance(event, events.Removed):
        raise Conflict(
            f"This table's log is full, at {limits.LOG_BYTES // 1_000_000} MB. "
            "Export the log and the sheets, and open a new table."
        )
    at = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    for each in (event, secret or event):
        each.seq, each.at, each.player, each.by = table.seq + 1, at, seat.player, seat.name
    public, whole = encode(event.to_json()), encode(secret.to_json()) if secret else None
    reveals = event.reveals if isinstance(event, events.Revealed) else None
    seat.sql(
        "INSERT INTO events (table_id, seq, public, secret, reveals, confidant) VALUES (?, ?, ?, ?, ?, ?)",
        event.seq,
        public,
        whole,
        reveals,
        seat.player if is_confided else None,
    )
    seat.update_table(seq=event.seq, log_bytes=table.log_bytes + len(public) + len(whole or ""))
    return secret if secret and (seat.is_gm or is_confided) else event


def _visible(seat: Seat, condition: str, seq: int) -> sqlite3.Cursor:
    values = {"gm": seat.is_gm, "player": seat.player, "table": seat.table, "seq": seq}
    return seat.db.execute(f"{_VISIBLE} AND {condition}", values)


def _upgraded(stored: str) -> str:
    """Return an event's JSON in today's form. Nearly all are in it already, and are not parsed."""
    if view.is_current(stored):
        return stored
    event = json.loads(stored)
    if event["kind"] == "roll" and "spent" not in event:  # a hidden roll of the first release
        event |= {"spent": [], "rerolls": None, "challenge": None}
    return encode(event | {"results": [view.upgraded(result) for result in event["results"]]})


def page(seat: Seat, after: int) -> Page:
    rows = _visible(seat, "seq > :seq ORDER BY seq", after)
    lines: list[tuple[int, str]] = []
    size = 0
    for seq, text in rows:
        if len(lines) == limits.PAGE_EVENTS or size >= limits.PAGE_BYTES:
            rows.close()
            return Page(lines, more=True)
        lines.append((seq, _upgraded(text)))
        size += len(text)
    return Page(lines, more=False)


def bulletin(onlooker: Seat, after: int) -> Bulletin:
    found = page(onlooker, after)
    readers = onlooker.db.execute(
        """SELECT token_hash FROM players WHERE table_id = :table AND NOT EXISTS (SELECT 1 FROM events
            WHERE table_id = :table AND seq > :after AND seq <= :last AND secret IS NOT NULL)""",
        {"table": onlooker.table, "after": after, "last": found.lines[-1][0] if found.lines else after},
    )
    return Bulletin(after, found, {token_hash for (token_hash,) in readers})


def checked_page(seat: Seat, after: int, last: int) -> list[Event]:
    """Return the next events up to `last`. Raises Damaged if one is missing or cannot be read."""
    try:
        found = page(seat, after).events()[: last - after]
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged from error
    if not found or found[-1].seq != after + len(found):
        raise Damaged
    return found


def latest_and_private(seat: Seat, after: int, count: int) -> list[Event]:
    """Return the latest events after a seq, and every private roll between that seq and them."""
    wanted = f"seq > :seq AND (seq >= {next_seq(seat) - count} OR secret IS NOT NULL) ORDER BY seq"
    return _events(seat, wanted, after)


def _events(seat: Seat, condition: str, seq: int) -> list[Event]:
    return [events.decode(_upgraded(text)) for _, text in _visible(seat, condition, seq)]


def event_at(seat: Seat, seq: int) -> Event:
    if not (found := _events(seat, "seq = :seq", seq)):
        raise Conflict(f"This table's log has no event {seq}.")
    return found[0]


def roll_at(seat: Seat, seq: int) -> events.Rolled:
    if not isinstance(event := event_at(seat, seq), events.Rolled):
        raise Conflict(f"Event {seq} is not a roll.")
    return event


def reveal_of(seat: Seat, seq: int) -> Event | None:
    return next(iter(_events(seat, "reveals = :seq", seq)), None)


def latest(seat: Seat, after: int, field: str, *values: object) -> Event | None:
    """Return the latest event after a seq that has one of these values in a field that everyone sees."""
    [seq] = seat.sql(
        f"""SELECT max(seq) FROM events WHERE table_id = ? AND seq > ?
        AND json_extract(public, ?) IN ({", ".join("?" * len(values))})""",
        after,
        f"$.{field}",
        *values,
    ).fetchone()
    return event_at(seat, seq) if seq else None


def round_around(seat: Seat, seq: int) -> range:
    """Return the seqs of the table's round in which an event happened, up to the event that is next."""
    beginning = """SELECT seq FROM events WHERE table_id = ? AND seq {} ?
        AND json_extract(public, '$.kind') IN ('round', 'evening') ORDER BY seq {} LIMIT 1"""
    start = seat.sql(beginning.format("<", "DESC"), seq).fetchone()
    end = seat.sql(beginning.format(">", "ASC"), seq).fetchone()
    return range(start["seq"] if start else 1, end["seq"] if end else next_seq(seat) + 1)


def overruled(seat: Seat, after: int = 0, last: int | None = None) -> Overruled:
    """Return the rolls that no longer stand, by what the events from `after` to `last` have done."""
    rows = seat.sql(
        """SELECT json_extract(public, '$.strikes'), json_extract(public, '$.rerolls'),
            coalesce(json_extract(public, '$.restores'), json_extract(public, '$.counts'))
        FROM events WHERE table_id = ? AND seq > ? AND seq <= ? AND json_valid(public) ORDER BY seq""",
        after,
        last or next_seq(seat),
    )
    found: Overruled = {}
    for struck, replaced, restored in rows:
        found.pop(restored, None)
        if struck:
            found.setdefault(struck, "struck")
        if replaced:
            found[replaced] = "replaced"
    return found


def once(seat: Seat, key: Key, deed: Callable[[], Event]) -> Event:
    """Do a deed, unless this player has sent its key before: then repeat the event that it gave."""
    if not 0 < len(key.text) <= limits.KEY:
        raise BoxcarsError(
            f'A "key" has 1 to {limits.KEY} characters. Send a new one each time, such as a random UUID.'
        )
    used = seat.table, seat.player, key.text, digest(key.request)
    if (event := receipt(seat, key.text)) is None:
        event = deed()
        seat.db.execute("INSERT INTO keys VALUES (?, ?, ?, ?, ?)", (*used, event.seq))
    elif not seat.db.execute(f"SELECT 1 {_KEY} AND request_hash = ?", used).fetchone():
        raise Conflict(f"You used this key for a different request, event {event.seq}. Send a new key.")
    return event


def receipt(seat: Seat, key: str) -> Event | None:
    """Return the event that this player's key led to, if it has been used."""
    used = seat.sql(f"SELECT seq {_KEY}", seat.player, key).fetchone()
    return event_at(seat, used["seq"]) if used else None
