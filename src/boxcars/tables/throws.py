"""The engine, held to a table's limits. All tables share one writer, so no text may keep it long."""

from boxcars.errors import BoxcarsError, DeckRunsOut
from boxcars.inquiry import Parsed
from boxcars.tables import decks, games, limits, log
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Json, Seat


def read(seat: Seat, text: str, dialect: str | None = None) -> Parsed:
    parsed = Parsed(text, [games.of(seat).game], dialect)
    if len(parsed) > limits.RESULTS:
        raise BoxcarsError(f"At a table, a text stands for at most {limits.RESULTS} rolls. Roll fewer.")
    return parsed


def read_again(seat: Seat, thrown: Json) -> Parsed:
    return read(seat, thrown["text"], thrown.get("dialect"))


def throw(seat: Seat, parsed: Parsed, faces: list[int | str] | None) -> list[Json]:
    dealt = decks.dealt(seat) if (draws := parsed.draws) else {}
    try:
        results = parsed.throw(faces, limits.DICE, dealt)
    except DeckRunsOut as error:
        raise Conflict(error.message) from error
    if draws:
        decks.store(seat, dealt)
    if len(log.dump({"results": results})) > limits.TRACE_BYTES:
        raise BoxcarsError(
            f"This roll's trace is past a table's limit of {limits.TRACE_BYTES // 1000} kB. Roll less."
        )
    return results


def outcome(thrown: Json) -> str:
    """A roll's event in a few words."""
    if deck := thrown.get("deck"):
        return f"from {deck}: {', '.join(str(card['face']) for card in thrown['results'][0]['dice'])}."
    values = ", ".join(spelt(result["value"]) for result in thrown["results"])
    manner = " with real dice" if thrown["real"] else ""
    return f"{thrown['name'] or thrown['text']}{manner}: {values.removesuffix('.')}."


def spelt(value: object) -> str:
    if isinstance(value, list):
        return " and ".join(map(spelt, value))
    return ("success" if value else "failure") if isinstance(value, bool) else str(value)
