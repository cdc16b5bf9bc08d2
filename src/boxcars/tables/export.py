"""The whole log as a file, written a page at a time so that a long one takes little memory."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from boxcars.explain.view import RollView
from boxcars.render.spreadsheet import BYTE_ORDER_MARK, csv_lines
from boxcars.tables.events import Event, Revealed, Rolled, Thrown
from boxcars.tables.log import Overruled
from boxcars.tables.seat import encode
from boxcars.tables.throws import faces_of, spelt

COLUMNS = (
    *("seq", "at", "kind", "by", "message", "text", "value", "faces", "real", "hidden", "spent", "total"),
    *("status", "refers_to"),
)
_REFERENCES = ("strikes", "counts", "reveals", "rerolls")

Writer: TypeAlias = Callable[[Iterable[list[Event]], Overruled], Iterator[str]]


def as_json(pages: Iterable[list[Event]], _overruled: Overruled) -> Iterator[str]:
    yield '{"schema":1,"events":['
    for number, events in enumerate(pages):
        if number:
            yield ","
        yield ",".join(f"\n{encode(event.to_json())}" for event in events)
    yield "\n]}\n"


def as_csv(pages: Iterable[list[Event]], overruled: Overruled) -> Iterator[str]:
    yield BYTE_ORDER_MARK + csv_lines([COLUMNS])
    for events in pages:
        rows = (row for event in events for row in _rows(event, overruled))
        yield csv_lines([row.get(column) for column in COLUMNS] for row in rows)


def _rows(event: Event, overruled: Overruled) -> list[dict[str, object]]:
    """Return one row for an event, or one for each result of a text that stands for several rolls."""
    cells = event.to_json() | {"spent": " ".join(event.spent) if isinstance(event, Rolled) else ""}
    cells["status"] = overruled.get(event.reveals if isinstance(event, Revealed) else event.seq)
    cells["refers_to"] = next(filter(None, map(cells.get, _REFERENCES)), None)
    if not isinstance(event, Thrown):
        return [cells]
    return [cells | _cells(result) for result in event.results]


def _cells(result: RollView) -> dict[str, object]:
    """Return one result's cells. Its total is the number that a comparison judged, or else the roll's own."""
    faces, compared = faces_of(result), result["compared"]
    has_words = any(isinstance(face, str) for face in faces)
    return {
        "text": result["text"],
        "value": _number_or_word(result["value"]),
        "total": _number_or_word(compared[0] if compared else result["tallies"].get("total")),
        "faces": (", " if has_words else " ").join(map(str, faces)),
    }


def _number_or_word(value: object) -> object:
    """JSON spells a fraction, and a very long number, as a string."""
    if isinstance(value, bool | list):
        return spelt(value)
    try:
        return Fraction(value) if isinstance(value, str) else value
    except (ValueError, ZeroDivisionError):
        return value
