"""The table's clock: evenings, and the rounds within one. Resources, ties and tasks all go by it."""

from boxcars.tables import commands, events, log, resources
from boxcars.tables.seat import Seat


def start_round(seat: Seat, _command: commands.StartRound | None = None) -> events.Event:
    now = seat.clock()
    began = events.RoundBegan(now.evening, now.round + 1, message=f"Round {now.round + 1} begins.")
    return _advance(seat, began)


def start_evening(seat: Seat, _command: commands.StartEvening) -> events.Event:
    evening = seat.clock().evening + 1
    return _advance(seat, events.EveningBegan(evening, 1, message=f"Evening {evening} begins."))


def _advance(seat: Seat, began: events.RoundBegan | events.EveningBegan) -> events.Event:
    seat.update_table(evening=began.evening, round=began.round)
    seat.db.execute("UPDATE players SET rerollable = NULL WHERE table_id = ?", (seat.table,))
    resources.refresh(seat, is_evening=isinstance(began, events.EveningBegan))
    return log.append(seat, began)
