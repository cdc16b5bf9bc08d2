"""The table's clock: evenings, and the rounds within one. Resources, ties and tasks all go by it."""

from boxcars.tables import events, log, resources
from boxcars.tables.commands import Command
from boxcars.tables.events import Event
from boxcars.tables.seat import Seat


class StartRound(Command[Event]):
    gm_only = "start a round"

    def do(self, seat: Seat) -> Event:
        now = seat.clock()
        began = events.RoundBegan(now.evening, now.round + 1, message=f"Round {now.round + 1} begins.")
        return _advance(seat, began)


class StartEvening(Command[Event]):
    gm_only = "start an evening"

    def do(self, seat: Seat) -> Event:
        evening = seat.clock().evening + 1
        return _advance(seat, events.EveningBegan(evening, 1, message=f"Evening {evening} begins."))


def _advance(seat: Seat, began: events.RoundBegan | events.EveningBegan) -> Event:
    seat.update_table(evening=began.evening, round=began.round)
    seat.sql("UPDATE players SET rerollable = NULL WHERE table_id = ?")
    resources.refresh(seat, is_evening=isinstance(began, events.EveningBegan))
    return log.append(seat, began)
