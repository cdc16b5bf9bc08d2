"""The GM puts a slip right. The roll stays in the log as it was, and a new event says what became of it."""

from boxcars.tables import challenges, events, initiative, log, resources
from boxcars.tables.commands import Correction, Whole
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


class Strike(Correction):
    gm_only = "strike a roll"
    seq: Whole
    refund: bool = False

    def do(self, seat: Seat) -> Event:
        roll = log.roll_at(seat, self.seq)
        challenge = challenges.counting(seat, roll.seq)
        stands = roll.seq not in log.overruled(seat, roll.seq)
        first = log.roll_at(seat, roll.rerolls) if roll.rerolls and stands else None
        if not (challenge or first or self.refund):
            if any(opposed.opponent.seq == roll.seq for opposed in challenges.opposed_rolls(seat)):
                raise Conflict(
                    "The others are judged by the opponent's roll. Clear the challenge, and call it again."
                )
            raise Conflict(
                "That roll counts toward no challenge on the table, so there is nothing to strike."
            )
        struck, deed = events.Struck(roll.seq, challenge=None), f"The GM struck {_title(seat, roll)}"
        said = [f"{deed}."]
        if self.refund:
            try:
                said = [f"{deed}, and gave back its {resources.refund(seat, roll)}."]
                struck.refunds = roll.seq
            except Conflict as refusal:
                if not (challenge or first):
                    raise
                said.append(refusal.message)
        if first:
            struck.restores = first.seq
            said.append("The first roll stands.")
        if challenge:
            struck.challenge = challenges.note_on(challenge)
            if first and (note := _last_note(seat, first)) and roll.challenge and note.id == challenge.id:
                said.append(challenges.restore(seat, challenge, roll.seq, first.seq, note))
            else:
                said.append(challenges.strike(seat, challenge, roll.seq))
        handing_back = "UPDATE players SET rerollable = ?3 WHERE table_id = ?1 AND rerollable = ?2"
        seat.sql(handing_back, roll.seq, struck.restores)
        struck.message = " ".join(said)
        log.append(seat, struck)
        if first:
            initiative.take_back(seat, roll, first)
        return struck


class Count(Correction):
    gm_only = "count a roll afterwards"
    seq: Whole
    challenge: Whole
    round: int | None = None
    """One of a task's own rounds. Without it, the roll counts in the round in which it was made."""

    def do(self, seat: Seat) -> Event:
        roll, challenge = log.roll_at(seat, self.seq), challenges.find(seat, self.challenge)
        roller = seat.seat_of(seat.player_row(roll.player))
        if _is_secret(seat, roll):
            raise Conflict("A hidden roll cannot count: its outcome would give it away. Reveal it first.")
        if other := challenges.counting(seat, roll.seq):
            raise Conflict(f"That roll counts toward {other.name} already. Strike it there first.")
        if roll.rerolls and (other := challenges.counting(seat, roll.rerolls)):
            raise Conflict(
                f"That is a re-roll, and the first roll counts toward {other.name}. Strike that first."
            )
        if log.overruled(seat, roll.seq).get(roll.seq) == "replaced":
            raise Conflict("That roll was replaced by a re-roll. Count the re-roll instead, or strike it.")
        if isinstance(challenge, challenges.Task):
            note = challenges.add_late(roller, challenge, roll, self.round)
            message = f"The GM counted {_title(seat, roll)} in round {note.round}. {note.verdict}"
        else:
            if self.round is not None:
                raise Conflict(
                    f"{challenge.name} is an opposed roll. Only a task takes a roll in an earlier round."
                )
            if roller.is_gm:
                raise Conflict(f"Only a player's roll can count against {challenge.name}.")
            if log.latest(seat, roll.seq, "kind", "game"):
                raise Conflict(
                    "That roll was made before the table's game changed, so it cannot be compared."
                )
            if objection := challenges.objection(roller, challenge):
                raise Conflict(objection)
            note = challenges.enter(roller, challenge, roll.seq, roll, replaces=None)
            message = f"The GM counted {_title(seat, roll)}. {note.verdict}"
        return log.append(seat, events.Counted(roll.seq, note, roll.rerolls, message=message))


def _last_note(seat: Seat, roll: events.Rolled) -> events.ChallengeNote | None:
    """Return what a roll did to a challenge when it last counted."""
    counted = log.latest(seat, roll.seq, "counts", roll.seq)
    return counted.challenge if isinstance(counted, events.Counted) else roll.challenge


def _is_secret(seat: Seat, roll: events.Rolled) -> bool:
    return roll.hidden and not log.reveal_of(seat, roll.seq)


def _title(seat: Seat, roll: events.Rolled) -> str:
    """Everyone reads this, so it does not say what a hidden roll was."""
    if _is_secret(seat, roll):
        return f"a hidden roll of {roll.by}'s"
    return f"{roll.by}'s {'re-roll' if roll.rerolls else 'roll'} of {roll.name or roll.text}"
