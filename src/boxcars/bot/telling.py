"""A table's events and characters as lines for a chat. `traces` paints the rolls inside them."""

from collections.abc import Iterator, Sequence

from boxcars.bot import traces
from boxcars.bot.markup import Line, code, detail, key, strong
from boxcars.bot.messages import Button
from boxcars.tables import views
from boxcars.tables.events import Event, OrderChanged, Revealed, Rolled, Thrown, TurnPassed

_MANNERS = {None: "hidden", "whisper": "whispered to the GM", "blind": "blind"}


def remarks_on(roll: Rolled) -> Iterator[str]:
    if roll.rerolls:
        yield "a re-roll"
    if roll.hidden:
        yield _MANNERS[roll.privacy]
    if roll.real:
        yield "real dice"
    yield from (f"spent {_label(name)}" for name in roll.spent)


def event_lines(event: Event) -> list[Line]:
    if isinstance(event, Revealed):
        roller = event.roller.name if event.roller else event.by
        return _throw_lines(roller, event, ["revealed", "real dice"] if event.real else ["revealed"])
    if not isinstance(event, Rolled):
        return [key(event.message)]
    lines = _throw_lines(event.by, event, list(remarks_on(event)))
    if verdict := _table_verdict(event):
        first, *others = event.results
        if not others and first["form"] == "single":
            lines.pop()  # the roll's own pass mark decides nothing here
            summary = first["hands"][0]["summary"]
            if summary not in verdict and detail(summary) not in lines:
                lines.append(detail(summary))
        lines.append(key(strong(verdict)))
    return [*lines, *map(traces.hint_line, event.hints)]


def events_lines(events: Sequence[Event]) -> list[Line]:
    return [line for event in events for line in event_lines(event)]


def turn_buttons(table: str, event: Event) -> list[Button]:
    """Return the button that ends the turn which an event began, if it began one."""
    if isinstance(event, TurnPassed | OrderChanged) and event.turn:
        return [Button(f"End the turn of {event.turn}", "turn", (table, event.seq))]
    return []


def standing(player: views.Player) -> list[str]:
    """Return what a character has to spend and the conditions that hold, as the rest of a line."""
    if not (held := player.playing):
        return []
    said = [f"{_label(name)} {stock.left} of {stock.full}" for name, stock in held.resources.items()]
    said += [f"{each.name} {each.adds:+}" if each.adds else each.name for each in held.conditions]
    said += [f"{each.name} {each.value}" for each in held.values]
    return [f" · {each}" for each in (*said, held.problem) if each]


def _table_verdict(roll: Rolled) -> str | None:
    """Say what a roll did where it was aimed, if it was."""
    if roll.initiative:
        return f"Initiative: {', '.join(f'{each.name} at {each.value}' for each in roll.initiative)}."
    return roll.challenge.verdict if roll.challenge else None


def _throw_lines(roller: str, event: Thrown, remarks: list[str]) -> list[Line]:
    lead = f" · {event.name} · " if event.name else " · "
    heading = key(strong(roller), lead, code(event.text), *(f" · {each}" for each in remarks))
    return [heading, *traces.result_lines(event.results)]


def _label(resource: str) -> str:
    return resource.replace("_", " ").capitalize()
