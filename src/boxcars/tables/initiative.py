"""The order of turns: highest first, and among equals whoever came first.

The turn goes to the highest who has not acted this round, so no change to the order loses or doubles one.
"""

from itertools import count, islice

import msgspec

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.tables import events, limits, log, rounds
from boxcars.tables.commands import Command
from boxcars.tables.events import Combatant, Event
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.seat import Seat, encode

_LONGEST_NAME = limits.NAME + 4  # with room for a number after it


class Order(msgspec.Struct, omit_defaults=True):
    entries: list[Combatant]
    turn: str | None
    """The name of the one whose turn it is, or None before the first turn."""
    since: int = 0
    """The seq of the event that began the turn. A name would not tell it from that of another round."""
    acted: list[str] = []
    """Those who have had their turn this round, the latest last."""
    late: list[str] = []
    """Those who came in above the turn, and so wait for the next round."""
    last_round: list[str] = []
    """Those who acted in the round before, so that a step back can return to it."""
    is_behind: bool = False
    """Whether a step back has returned to the round before. The table's clock does not go back with it."""

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.names if name not in self.acted and name not in self.late]

    def is_above_the_turn(self, name: str) -> bool:
        return self.turn is not None and self.names.index(name) < self.names.index(self.turn)

    def entry(self, name: str | None) -> Combatant | None:
        return next((entry for entry in self.entries if entry.name == name), None)

    def entry_of(self, player: int) -> Combatant | None:
        return next((entry for entry in self.entries if entry.player == player), None)


def order(seat: Seat) -> Order:
    stored = seat.table_row().initiative
    return msgspec.json.decode(stored, type=Order) if stored else Order([], None)


def entries_for(seat: Seat, roll: events.Rolled) -> list[Combatant]:
    """Return the places that a roll gives. The GM's go by its name or comment, as in `3x d20 # Goblin`."""
    values = [result["value"] for result in roll.results if type(result["value"]) is int]
    if len(values) < len(roll.results):
        raise BoxcarsError("Initiative goes by a whole number. Roll something that gives one.")
    if seat.is_gm:
        name = " ".join((roll.name or roll.results[0]["comment"] or "Creature")[: limits.NAME].split())
        return _newcomers(seat, name, values)
    if len(values) > 1:
        raise BoxcarsError(f"Initiative takes one roll from a player, and this text is {len(values)}.")
    if (own := order(seat).entry_of(seat.player)) is None:
        return _newcomers(seat, seat.name, values)
    if not roll.rerolls:
        raise Conflict("You are in the initiative order already. The GM can change your place.")
    return [Combatant(own.name, values[0], own.player)]


def enter(seat: Seat, entries: list[Combatant]) -> None:
    now = order(seat)
    for entry in entries:
        _place(seat, now, entry)
    _store_and_tell(seat, now)


def take_back(seat: Seat, reroll: events.Rolled, first: events.Rolled) -> None:
    """Return a player to the place that their first roll gave, unless they have been moved since."""
    entry = order(seat).entry_of(reroll.player)
    if entry and reroll.initiative and entry.value == reroll.initiative[0].value:
        enter(seat, [msgspec.structs.replace(entry, value=first.initiative[0].value)])


class SetInitiative(Command[Event]):
    """Put a name at a `value`, or `rename` it. With neither, this takes it out of the order."""

    gm_only = "change the initiative order"
    name: str
    value: int | None = None
    rename: str | None = None
    add: bool = False
    """Whether this is one more of its name, which gets a number, and not a move of the one that is there."""

    def do(self, seat: Seat) -> Event:
        name, now = fields.line(self.name, "The name", _LONGEST_NAME), order(seat)
        entry = now.entry(name)
        if self.value is not None:
            fields.number(self.value, '"value"', -limits.GOAL, limits.GOAL)
        if self.add or entry is None:
            if self.value is None or self.rename is not None:
                raise Conflict(f'{name} is not in the initiative order. To add them, give only a "value".')
            [entry] = _newcomers(seat, name, [self.value])
            _place(seat, now, entry)
            said = [f"The GM put {entry.name} in the initiative order at {entry.value}."]
        elif self.value is None and self.rename is None:
            _take_out(seat, now, name)
            said = [f"{name} left the initiative order."]
        else:
            said = []
            if self.rename is not None:
                _rename(seat, now, entry, fields.line(self.rename, "The new name", _LONGEST_NAME))
                said.append(f"{name} is now called {entry.name}.")
            if self.value is not None:
                _place(seat, now, Combatant(entry.name, self.value, entry.player))
                said.append(f"The GM moved {entry.name} from {entry.value} to {self.value} in the order.")
        _store(seat, now)
        changed = events.OrderChanged(message=" ".join(said))
        if _is_turn_untold(seat, now):
            changed.turn = now.turn
            changed.message += f" It is the turn of {now.turn}."
        return log.append(seat, changed)


def leave(seat: Seat, player: int) -> None:
    now = order(seat)
    for name in [entry.name for entry in now.entries if entry.player == player]:
        _take_out(seat, now, name)
    _store_and_tell(seat, now)


class Step(Command[Event]):
    """A step names the turn that it `ends`, so that two people who press together pass it only once."""

    ends: int | None = None
    """The order's `since`. Without it, the step ends any turn."""


class NextTurn(Step):
    def do(self, seat: Seat) -> Event:
        now = _order_at(seat, self)
        current = now.entry(now.turn)
        if not (seat.is_gm or (current and current.player == seat.player)):
            raise NotAllowed("Only the GM, or the player whose turn it is, can pass the turn on.")
        if current:
            now.acted.append(current.name)
        _pass_on(seat, now)
        return _announce(seat, now, f"It is the turn of {now.turn}.")


class StepBack(Step):
    gm_only = "go back a turn"

    def do(self, seat: Seat) -> Event:
        now = _order_at(seat, self)
        if not now.acted:
            if not now.last_round:
                raise Conflict("There is no earlier turn to go back to.")
            now.acted, now.last_round, now.is_behind = now.last_round, [], True
            now.late = [name for name in now.names if name not in now.acted]
        _begin_turn(seat, now, now.acted.pop())
        now.late = list(filter(now.is_above_the_turn, now.late))
        return _announce(seat, now, f"The GM went back to the turn of {now.turn}.")


class EndInitiative(Command[Event]):
    gm_only = "end the initiative order"

    def do(self, seat: Seat) -> Event:
        seat.update_table(initiative=None)
        return log.append(seat, events.OrderChanged(message="The GM ended the initiative order."))


def _order_at(seat: Seat, step: Step) -> Order:
    """Return the order, if it is still at the turn that a step means to end."""
    now = order(seat)
    if not now.entries:
        raise Conflict("No one is in the initiative order. Roll for it first.")
    if step.ends not in (None, now.since):
        raise Conflict(f"That was for an earlier turn. It is now the turn of {now.turn or 'no one'}.")
    return now


def _pass_on(seat: Seat, now: Order) -> None:
    if not now.waiting:
        if not now.is_behind:
            rounds.StartRound().do(seat)
        now.last_round, now.is_behind = now.acted, False
        now.acted, now.late = [], []
    _begin_turn(seat, now, now.waiting[0])


def _begin_turn(seat: Seat, now: Order, name: str) -> None:
    now.turn, now.since = name, log.next_seq(seat)


def _is_turn_untold(seat: Seat, now: Order) -> bool:
    """Say whether a turn has just begun, and so waits for the event that tells of it."""
    return now.since == log.next_seq(seat)


def _store_and_tell(seat: Seat, now: Order) -> None:
    """Store the order after the event that changed it. If that has passed the turn on, the log says so."""
    if _is_turn_untold(seat, now):
        _announce(seat, now, f"It is the turn of {now.turn}.")
    else:
        _store(seat, now)


def _announce(seat: Seat, now: Order, message: str) -> Event:
    _store(seat, now)
    current = now.entry(now.turn)
    assert current
    return log.append(seat, events.TurnPassed(current.player, current.name, message=message))


def _place(seat: Seat, now: Order, entry: Combatant) -> None:
    """Put an entry in the order, in place of any that has its name."""
    before = now.names
    now.entries = [other for other in now.entries if other.name != entry.name] + [entry]
    if len(now.entries) > limits.INITIATIVE:
        raise Conflict(f"The initiative order holds {limits.INITIATIVE} at most. Take someone out first.")
    now.entries.sort(key=lambda other: -other.value)
    if entry.name == now.turn and now.names.index(entry.name) > before.index(entry.name):
        if now.waiting[0] != now.turn:  # they delay, and act when the turn reaches their new place
            _begin_turn(seat, now, now.waiting[0])
    elif entry.name not in before or entry.name in now.late:
        now.late = [name for name in now.late if name != entry.name]
        if now.is_above_the_turn(entry.name):
            now.late.append(entry.name)


def _take_out(seat: Seat, now: Order, name: str) -> None:
    now.entries = [entry for entry in now.entries if entry.name != name]
    for names in (now.acted, now.late, now.last_round):
        if name in names:
            names.remove(name)
    if now.turn == name:
        now.turn = None
        if now.entries:
            _pass_on(seat, now)


def _rename(seat: Seat, now: Order, entry: Combatant, name: str) -> None:
    if name.casefold() in _taken(seat, entry.player) - {entry.name.casefold()}:
        raise Conflict(f"Someone else here is called {name}. Choose another name.")
    for names in (now.acted, now.late, now.last_round):
        if entry.name in names:
            names[names.index(entry.name)] = name
    if now.turn == entry.name:
        now.turn = name
    entry.name = name


def _newcomers(seat: Seat, name: str, values: list[int]) -> list[Combatant]:
    """Make an entry for each value. A lone one is that of the player who has this name, if any does."""
    players = {row.name.casefold(): row for row in seat.player_rows() if not row.is_gm}
    if len(values) > 1 or not (row := players.get(name.casefold())):
        names = _free_names(seat, name, len(values))
        return [Combatant(each, value, None) for each, value in zip(names, values, strict=True)]
    if order(seat).entry_of(row.id):
        raise Conflict(f"{row.name} is in the initiative order already. Move them instead.")
    return [Combatant(_free_names(seat.seat_of(row), row.name, 1)[0], values[0], row.id)]


def _free_names(seat: Seat, stem: str, wanted: int) -> list[str]:
    """Return ["Goblin"] if one is wanted and it is the first of its name, or else "Goblin 2" and so on."""
    taken = _taken(seat, seat.player)
    is_first = taken.isdisjoint({stem.casefold(), f"{stem} 1".casefold()})
    if is_first and wanted == 1:
        return [stem]
    numbered = (f"{stem} {number}" for number in count(1 if is_first else 2))
    return list(islice((name for name in numbered if name.casefold() not in taken), wanted))


def _taken(seat: Seat, player: int | None) -> set[str]:
    """Return the names, in one case, of those in the order and of every player but this one."""
    others = [row.name for row in seat.player_rows() if row.id != player]
    return {name.casefold() for name in (*order(seat).names, *others)}


def _store(seat: Seat, now: Order) -> None:
    seat.update_table(initiative=encode(now) if now.entries else None)
