"""The table's log. Events are numbered from 1 with no gaps, and never change."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Self

from boxcars.errors import BoxcarsError
from boxcars.explain import view
from boxcars.tables import limits
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Json, Seat, digest
from boxcars.tables.storage import Damaged

# The only way in which events are read, so that a hidden roll has one way out.
_VISIBLE = """SELECT seq, CASE WHEN :gm OR confidant = :player THEN coalesce(secret, public) ELSE public END
    FROM events"""
_HEADING = ("seq", "at", "kind", "player", "by", "message")


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened, as one seat may see it."""

    seq: int
    at: str
    kind: str
    player: int
    by: str
    message: str
    details: Json

    @classmethod
    def from_json(cls, given: Json) -> Self:
        details = dict(given)
        return cls(**{name: details.pop(name) for name in _HEADING}, details=details)

    def to_json(self) -> Json:
        return {name: getattr(self, name) for name in _HEADING} | self.details


class Page(NamedTuple):
    lines: list[tuple[int, str]]
    """Each event's seq and its JSON text, which a stream sends on to everyone without reading it."""
    more: bool

    def events(self) -> list[Event]:
        return [Event.from_json(json.loads(text)) for _, text in self.lines]


class Key(NamedTuple):
    """Names one attempt at a command, so that sending it again does nothing more."""

    text: str
    request: str = ""
    """What was asked for, in any spelling that stays the same. A key is refused for another request."""


def next_seq(seat: Seat) -> int:
    return int(seat.table_row()["seq"]) + 1


def ends(db: sqlite3.Connection) -> dict[str, int]:
    """The seq of each table's latest event."""
    return dict(db.execute("SELECT id, seq FROM tables").fetchall())


def append(
    seat: Seat,
    kind: str,
    message: str,
    details: Json,
    *,
    secret: Json | None = None,
    is_confided: bool = False,
) -> Event:
    """Add an event, and return it as its author sees it.

    `secret` holds the fields that only the GM sees, and the author too if it `is_confided`.
    """
    table = seat.table_row()
    # A full table must still be able to show someone the door.
    if table["log_bytes"] >= limits.LOG_BYTES and kind != "removed":
        raise Conflict(
            f"This table's log is full, at {limits.LOG_BYTES // 1_000_000} MB. "
            "Export the log and the sheets, and open a new table."
        )
    at = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    event = Event(table["seq"] + 1, at, kind, seat.player, seat.name, message, details).to_json()
    public = dump(event)
    whole = dump(event | secret) if secret else None
    seat.db.execute(
        "INSERT INTO events (table_id, seq, public, secret, reveals, confidant) VALUES (?, ?, ?, ?, ?, ?)",
        (
            seat.table,
            event["seq"],
            public,
            whole,
            details.get("reveals"),
            seat.player if is_confided else None,
        ),
    )
    seat.db.execute(
        "UPDATE tables SET seq = ?, log_bytes = log_bytes + ? WHERE id = ?",
        (event["seq"], len(public) + len(whole or ""), seat.table),
    )
    return Event.from_json(event | secret if secret and (seat.is_gm or is_confided) else event)


def page(seat: Seat, after: int) -> Page:
    rows = seat.db.execute(
        f"{_VISIBLE} WHERE table_id = :table AND seq > :after ORDER BY seq",
        {"gm": seat.is_gm, "player": seat.player, "table": seat.table, "after": after},
    )
    lines: list[tuple[int, str]] = []
    size = 0
    for seq, text in rows:
        if len(lines) == limits.PAGE_EVENTS or size >= limits.PAGE_BYTES:
            rows.close()
            return Page(lines, more=True)
        lines.append((seq, _upgraded(text)))
        size += len(text)
    return Page(lines, more=False)


def _upgraded(stored: str) -> str:
    """Return an event's JSON with its rolls as today's view. Nearly all are already, and are not parsed."""
    if view.is_current(stored):
        return stored
    event = json.loads(stored)
    return dump(event | {"results": list(map(view.upgraded, event["results"]))})


def checked_page(seat: Seat, after: int, last: int) -> list[Event]:
    try:
        events = page(seat, after).events()[: last - after]
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged from error
    if not events or events[-1].seq != after + len(events):
        raise Damaged
    return events


def event_at(seat: Seat, seq: int) -> Event:
    row = seat.db.execute(
        f"{_VISIBLE} WHERE table_id = :table AND seq = :seq",
        {"gm": seat.is_gm, "player": seat.player, "table": seat.table, "seq": seq},
    ).fetchone()
    if row is None:
        raise Conflict(f"This table's log has no event {seq}.")
    return Event.from_json(json.loads(_upgraded(row[1])))


def any_since(seat: Seat, seq: int, field: str, *values: object) -> bool:
    """Whether a later event has one of these values in a field that everyone sees."""
    found = seat.db.execute(
        f"""SELECT 1 FROM events WHERE table_id = ? AND seq > ?
        AND json_extract(public, ?) IN ({", ".join("?" * len(values))})""",
        (seat.table, seq, f"$.{field}", *values),
    )
    return found.fetchone() is not None


def once(seat: Seat, key: Key, deed: Callable[[], Event]) -> Event:
    """Do a deed, unless this player has sent its key before: then repeat the event that it gave."""
    if not 0 < len(key.text) <= limits.KEY:
        raise BoxcarsError(
            f'A "key" has 1 to {limits.KEY} characters. Send a new one each time, such as a random UUID.'
        )
    used = _key_row(seat, key.text)
    if used is None:
        event = deed()
        seat.db.execute(
            "INSERT INTO keys VALUES (?, ?, ?, ?, ?)",
            (seat.table, seat.player, key.text, digest(key.request), event.seq),
        )
        return event
    if used["request_hash"] != digest(key.request):
        raise Conflict(f"You used this key for a different request, event {used['seq']}. Send a new key.")
    return event_at(seat, used["seq"])


def receipt(seat: Seat, key: str) -> Event | None:
    return event_at(seat, used["seq"]) if (used := _key_row(seat, key)) else None


def _key_row(seat: Seat, key: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = seat.db.execute(
        "SELECT * FROM keys WHERE table_id = ? AND player = ? AND key = ?", (seat.table, seat.player, key)
    ).fetchone()
    return row


def dump(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
