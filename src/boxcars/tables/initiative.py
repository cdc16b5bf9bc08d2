"""The order of turns: highest first, and among equals whoever came first."""

from itertools import count, islice

import msgspec

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.tables import commands, events, limits, log, rounds
from boxcars.tables.events import Combatant, Event
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.seat import Seat, encode


class Order(msgspec.Struct, omit_defaults=True):
    entries: list[Combatant]
    turn: str | None
    """The name of the one whose turn it is, or None before the first turn."""
    is_last: bool = False
    """Whether the last in the order left on their own turn, so that the next turn begins a round."""

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]


def order(seat: Seat) -> Order:
    stored = seat.table_row().initiative
    return msgspec.json.decode(stored, type=Order) if stored else Order([], None)


def enter(seat: Seat, roll: events.Rolled) -> list[Combatant]:
    """Put a roll in the order. The GM's roll goes by its name, and may be several, as in 3x d20."""
    values = [result["value"] for result in roll.results if type(result["value"]) is int]
    if len(values) < len(roll.results):
        raise BoxcarsError("Initiative goes by a whole number. Roll something that gives one.")
    if seat.is_gm:
        stem, player = roll.name or "The GM", None
    else:
        stem, player = seat.name, seat.player
        if len(values) > 1:
            raise BoxcarsError(f"Initiative takes one roll from a player, and this text is {len(values)}.")
        if roll.rerolls is None and any(entry.player == player for entry in order(seat).entries):
            raise Conflict("You are in the initiative order already. The GM can change your place.")
    names = _free_names(seat, stem, len(values))
    entries = [Combatant(name, value, player) for name, value in zip(names, values, strict=True)]
    _place(seat, entries)
    return entries


def _free_names(seat: Seat, stem: str, wanted: int) -> list[str]:
    """Return ["Goblin"] if one is wanted and no one else has that name, or else "Goblin 1" and so on."""
    taken = {entry.name for entry in order(seat).entries if entry.player != seat.player}
    taken |= {row.name for row in seat.player_rows() if row.id != seat.player}
    if wanted == 1 and stem not in taken:
        return [stem]
    numbered = (f"{stem} {number}" for number in count(1))
    return list(islice((name for name in numbered if name not in taken), wanted))


def set_place(seat: Seat, asked: commands.SetInitiative) -> Event:
    name = fields.line(asked.name, "The name", limits.NAME + 4)  # with room for a number after it
    if asked.value is None:
        if name not in order(seat).names:
            raise Conflict(f"{name} is not in the initiative order.")
        leave(seat, name)
        return log.append(seat, events.OrderChanged(message=f"{name} left the initiative order."))
    player = next((row.id for row in seat.player_rows() if row.name == name and not row.is_gm), None)
    value = fields.number(asked.value, '"value"', -limits.GOAL, limits.GOAL)
    _place(seat, [Combatant(name, value, player)])
    message = f"The GM put {name} in the initiative order at {value}."
    return log.append(seat, events.OrderChanged(message=message))


def leave(seat: Seat, name: str) -> None:
    """Take a name out of the order. If it was their turn, it passes to the next."""
    now = order(seat)
    if now.turn == name:
        later = now.names[now.names.index(name) + 1 :]
        now.turn, now.is_last = (later[0], False) if later else (None, True)
    now.entries = [entry for entry in now.entries if entry.name != name]
    _store(seat, now)


def next_turn(seat: Seat, _command: commands.NextTurn) -> Event:
    now = order(seat)
    if not now.entries:
        raise Conflict("No one is in the initiative order. Roll for it first.")
    place = -1 if now.turn is None else now.names.index(now.turn)
    if not seat.is_gm and (place < 0 or now.entries[place].player != seat.player):
        raise NotAllowed("Only the GM, or the player whose turn it is, can pass the turn on.")
    if place + 1 == len(now.entries) or now.is_last:
        rounds.start_round(seat)
    turn = now.entries[(place + 1) % len(now.entries)]
    _store(seat, Order(now.entries, turn.name))
    return log.append(seat, events.TurnPassed(turn.player, message=f"It is the turn of {turn.name}."))


def end(seat: Seat, _command: commands.EndInitiative) -> Event:
    seat.update_table(initiative=None)
    return log.append(seat, events.OrderChanged(message="The GM ended the initiative order."))


def _place(seat: Seat, entries: list[Combatant]) -> None:
    """Put these in the order, each in place of any that has its name."""
    now, names = order(seat), [entry.name for entry in entries]
    now.entries = [entry for entry in now.entries if entry.name not in names] + entries
    if len(now.entries) > limits.INITIATIVE:
        raise Conflict(f"The initiative order holds {limits.INITIATIVE} at most. Take someone out first.")
    now.entries.sort(key=lambda entry: -entry.value)
    _store(seat, now)


def _store(seat: Seat, now: Order) -> None:
    seat.update_table(initiative=encode(now) if now.entries else None)
