"""Spending and regaining what a sheet counts. A roll is charged in the transaction that logs it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.sheets.layout import Layout
from boxcars.sheets.purse import CannotSpend, Purse
from boxcars.tables import characters, events, games, limits, log
from boxcars.tables.commands import Command, Whole
from boxcars.tables.engine import GameCall
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import PlayerRow, Seat


@contextmanager
def _open_purse(seat: Seat, row: PlayerRow, reason: str = "") -> Iterator[Purse]:
    """Lend a player's purse, and store it afterwards. Only a player with a character has one."""
    purse = characters.purse_of(characters.must_have_character(seat, row, reason), row)
    try:
        yield purse
    except CannotSpend as error:
        raise Conflict(error.message) from error
    characters.store_purse(seat, row, purse)


def charge(seat: Seat, costs: list[str]) -> None:
    if costs:
        with _open_purse(seat, seat.own_row(), f", and so no {costs[0]} to spend") as purse:
            for name in costs:
                purse.spend(name)


def typed_costs(layout: Layout, calls: Iterable[GameCall]) -> list[str]:
    """Return what a typed roll costs. A player who types an option pays as one who taps it does."""
    return [cost for call in calls if layout.is_own(call.name) for cost in _costs(layout, call)]


def _costs(layout: Layout, call: GameCall) -> Iterator[str]:
    for name, advice in layout.refuses.items():
        if name in call.arguments:
            raise BoxcarsError(f"A table does not take {name} in a roll. {advice}")
    for option in layout.options:
        is_paid = option.is_entered and not option.free_if_typed
        if option.spends and is_paid and call.arguments.get(option.effect.gives):
            if option.effect.gives in call.rolled:
                raise BoxcarsError(
                    f"{option.label} is paid for beforehand, so dice cannot decide it. "
                    "Write it plainly, or leave it out."
                )
            if call.repeats:
                raise BoxcarsError(
                    f"{option.label} is paid for one throw, beforehand. Roll it alone, with no 3x or until."
                )
            yield option.spends


class Spend(Command[Event]):
    resource: str
    amount: int = 1

    def do(self, seat: Seat) -> Event:
        with _open_purse(seat, seat.own_row()) as purse:
            purse.spend(self.resource, fields.number(self.amount, '"amount"', 1, limits.GOAL))
        message = f"{seat.name} spent {_amount(purse, self.resource, self.amount)}"
        return log.append(seat, events.Spent(self.resource, self.amount, message=message))


class Award(Command[Event]):
    """Without `resource`, this awards the sheet's first. An `amount` below 0 takes back."""

    gm_only = "award a resource, or take one back"
    player: Whole
    resource: str | None = None
    amount: Whole = 1
    beyond_full: bool = False

    def do(self, seat: Seat) -> Event:
        row = seat.player_row(self.player)
        with _open_purse(seat, row) as purse:
            if not self.amount:
                raise BoxcarsError('"amount" cannot be 0. Above 0 gives, and below 0 takes back.')
            name = self.resource or next(iter(purse.layout.resources), "")
            purse.award(name, self.amount, beyond_full=self.beyond_full)
        deed = f"gave {row.name}" if self.amount > 0 else f"took back from {row.name}"
        message = f"The GM {deed} {_amount(purse, name, abs(self.amount))}"
        return log.append(seat, events.Awarded(row.id, name, self.amount, message=message))


def _amount(purse: Purse, name: str, amount: int) -> str:
    return f"{amount} {purse.resource(name).label}, which leaves {purse.stocks[name].left}."


def refund(seat: Seat, roll: events.Rolled) -> str:
    """Give back what a roll cost, and say what that was."""
    row = seat.player_row(roll.player)
    if not roll.spent:
        raise Conflict("That roll cost nothing, so there is nothing to give back.")
    if log.latest(seat, roll.seq, "refunds", roll.seq):
        raise Conflict("What that roll cost has been given back already.")
    if log.latest(seat, roll.seq, "kind", "evening", "game"):
        raise Conflict(
            "That roll was paid for on another evening, or in another game, so nothing is given back."
        )
    this_round = not log.latest(seat, roll.seq, "kind", "round")
    with _open_purse(seat, row) as purse:
        for name in roll.spent:
            if this_round or purse.resource(name).refresh != "round":
                purse.refund(name, this_round=this_round)
    return " and ".join(purse.resource(name).label for name in dict.fromkeys(roll.spent))


def refresh(seat: Seat, *, is_evening: bool) -> None:
    """Refill what comes back with a new round or evening, even for a character that is put away."""
    if layout := games.of(seat).layout:
        for row in seat.player_rows():
            if row.purse:
                purse = characters.stored_purse(layout, row)
                purse.refresh(is_evening=is_evening)
                characters.store_purse(seat, row, purse)
