"""The GM puts a slip right. The roll stays in the log as it was, and a new event says what became of it."""

from boxcars.tables import challenges, commands, events, log, resources
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


def strike(seat: Seat, asked: commands.Strike) -> events.Event:
    roll = log.roll_at(seat, asked.seq)
    challenge = challenges.counting(seat, roll.seq)
    if not (challenge or asked.refund):
        if any(opposed.opponent.seq == roll.seq for opposed in challenges.opposed_rolls(seat)):
            raise Conflict(
                "The others are judged by the opponent's roll. Clear the challenge, and call it again."
            )
        raise Conflict("That roll counts toward no challenge on the table, so there is nothing to strike.")
    struck = events.Struck(roll.seq, challenge=None, message=f"The GM struck {_title(roll)}")
    if asked.refund:
        struck.refunds = roll.seq
        struck.message += f", and gave back its {resources.refund(seat, roll)}"
    struck.message += "."
    if challenge:
        struck.challenge = challenges.note_on(challenge)
        struck.message += f" {challenges.strike(seat, challenge, roll.seq)}"
    seat.db.execute(
        "UPDATE players SET rerollable = NULL WHERE table_id = ? AND rerollable = ?", (seat.table, roll.seq)
    )
    return log.append(seat, struck)


def count(seat: Seat, asked: commands.Count) -> events.Event:
    roll, challenge = log.roll_at(seat, asked.seq), challenges.find(seat, asked.challenge)
    roller = seat.seat_of(seat.player_row(roll.player))
    if roll.hidden and not log.reveal_of(seat, roll.seq):
        raise Conflict("A hidden roll cannot count: its outcome would give it away. Reveal it first.")
    if other := challenges.counting(seat, roll.seq):
        raise Conflict(f"That roll counts toward {other.name} already. Strike it there first.")
    if log.any_since(seat, roll.seq, "rerolls", roll.seq):
        raise Conflict("That roll was replaced by a re-roll. Count the re-roll instead.")
    if isinstance(challenge, challenges.Opposed):
        if roller.is_gm:
            raise Conflict(f"Only a player's roll can count against {challenge.name}.")
        if log.any_since(seat, roll.seq, "kind", "game"):
            raise Conflict("That roll was made before the table's game changed, so it cannot be compared.")
    if objection := challenges.objection(roller, challenge):
        raise Conflict(objection)
    note = challenges.enter(roller, challenge, roll.seq, roll, replaces=None)
    message = f"The GM counted {_title(roll)}. {note.verdict}"
    return log.append(seat, events.Counted(roll.seq, note, message=message))


def _title(roll: events.Rolled) -> str:
    """Everyone reads this, so it does not say what a hidden roll was."""
    if roll.hidden:
        return f"a hidden roll of {roll.by}'s"
    return f"{roll.by}'s roll of {roll.name or roll.text}"
