"""Group play: an opposed roll against one opponent, and a cumulative task.

A challenge stays on the table until the GM clears it. The rolls that count toward it are rows of `counted`,
so that one can be struck or added later while the log stays as it was.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType

from boxcars.errors import BoxcarsError
from boxcars.explain.view import RollView
from boxcars.sheets import fields
from boxcars.tables import events, limits, log, rounds, throws
from boxcars.tables.commands import Command, Correction, Whole
from boxcars.tables.events import ChallengeNote, Event, Outcome, Rolled
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Clock, Seat, encode

Unit: TypeAlias = Literal["seconds", "minutes", "hours", "days", "weeks"]
_VERBS = {"win": "beats", "tie": "ties with", "lose": "loses to"}


class Opponent(Struct, omit_defaults=True):
    """The GM's latest roll for the opponent."""

    seq: int
    text: str
    summary: str
    dialect: str | None = None


class Bout(Struct):
    """How one player did against the opponent."""

    player: int
    name: str
    round: int
    outcome: Outcome
    why: str | None


class Opposed(Struct, kw_only=True, tag_field="kind", tag="opposed"):
    id: int
    name: str
    round: int
    entries: list[Bout]
    opponent: Opponent
    tied_in: Clock | UnsetType = UNSET

    @property
    def has_a_fresh_tie(self) -> bool:
        """Whether someone has tied with the opponent's latest roll, so that the opponent must roll again."""
        return any(bout.outcome == "tie" and bout.round == self.round for bout in self.entries)


class Share(Struct):
    """What one player added to a task in its latest round."""

    player: int
    name: str
    round: int
    gain: int


class Task(Struct, kw_only=True, tag_field="kind", tag="task"):
    id: int
    name: str
    round: int = 0
    entries: list[Share] = []
    goal: int
    time: int
    unit: str
    progress: int = 0
    last_played: Clock | None = None
    time_spent: str = ""
    extra_time: int = 0
    """What the GM has added to the time of its rounds, or taken off."""

    def spent_so_far(self) -> int:
        return max(self.time * self.round + self.extra_time, 0)

    def round_at(self, clock: Clock) -> int:
        """Return the task's own round that a roll made now would count in."""
        return self.round if self.last_played == clock else self.round + 1

    def in_units(self, amount: int) -> str:
        return f"{amount} {self.unit.removesuffix('s') if amount == 1 else self.unit}"


Challenge: TypeAlias = Opposed | Task
_DECODER: msgspec.json.Decoder[Challenge] = msgspec.json.Decoder(Challenge)


class _CountedRow(NamedTuple):
    challenge: int
    player: int
    name: str
    round: int
    gain: int


def on_table(seat: Seat) -> list[Challenge]:
    rows = seat.sql("SELECT state FROM challenges WHERE table_id = ? ORDER BY id")
    found = [_DECODER.decode(state) for (state,) in rows]
    for challenge in found:
        if isinstance(challenge, Opposed):
            # A tie is a promise to roll again, which a player who has been removed cannot keep.
            seated = {row.id for row in seat.player_rows()}
            challenge.entries = [
                bout for bout in challenge.entries if bout.outcome != "tie" or bout.player in seated
            ]
    return found


def opposed_rolls(seat: Seat) -> list[Opposed]:
    return [challenge for challenge in on_table(seat) if isinstance(challenge, Opposed)]


def find(seat: Seat, number: int) -> Challenge:
    for challenge in on_table(seat):
        if challenge.id == number:
            return challenge
    raise Conflict(f"Challenge {number} is not on the table. The GM may have cleared it.")


def counting(seat: Seat, seq: int) -> Challenge | None:
    """Return the challenge that a roll counts toward now."""
    return find(seat, row.challenge) if (row := _counted(seat, seq)) else None


def counted_toward(seat: Seat, challenge: Challenge) -> list[int]:
    """Return the seqs of the rolls that count, the latest first."""
    latest = "SELECT seq FROM counted WHERE table_id = ? AND challenge = ? ORDER BY seq DESC LIMIT ?"
    return [seq for (seq,) in seat.sql(latest, challenge.id, limits.PAGE_EVENTS)]


def note_on(challenge: Challenge) -> ChallengeNote:
    return ChallengeNote(challenge.id, "task" if isinstance(challenge, Task) else "opposed", challenge.name)


def open_opposed(seat: Seat, name: str, roll: Rolled) -> ChallengeNote:
    """Put an opposed roll on the table. The opponent's `roll` is about to be logged."""
    opposed = Opposed(
        id=log.next_seq(seat), name=_new_name(seat, name), round=1, entries=[], opponent=_opponent(seat, roll)
    )
    return _announce_opponent(seat, opposed)


class OpenTask(Command[Event]):
    gm_only = "open a task"
    name: str
    goal: int
    time: int
    unit: str

    def do(self, seat: Seat) -> Event:
        if self.unit not in get_args(Unit):
            raise BoxcarsError(f'"unit" must be one of: {", ".join(get_args(Unit))}.')
        task = Task(
            id=log.next_seq(seat),
            name=_new_name(seat, self.name),
            goal=fields.number(self.goal, '"goal"', 1, limits.GOAL),
            time=fields.number(self.time, '"time"', 1, limits.GOAL),
            unit=self.unit,
        )
        _settle_task(seat, task)
        message = f"A task: {task.name}. The goal is {task.goal}, at {task.in_units(task.time)} a round."
        return log.append(seat, events.TaskOpened(note_on(task), message=message))


class SetProgress(Correction):
    gm_only = "set a task's progress"
    challenge: Whole
    progress: int | None = None
    spent: int | None = None
    """The time that the task has taken, in its own unit."""

    def do(self, seat: Seat) -> Event:
        task = find(seat, self.challenge)
        if not isinstance(task, Task):
            raise Conflict(f"{task.name} is an opposed roll, and only a task has progress.")
        changes = []
        if self.progress is not None:
            changes.append(f"the progress from {task.progress}")
            task.progress = fields.number(self.progress, '"progress"', 0, limits.GOAL)
        if self.spent is not None:
            changes.append(f"the time from {task.time_spent}")
            task.extra_time = (
                fields.number(self.spent, '"spent"', 0, limits.TIME_SPENT) - task.time * task.round
            )
        if not changes:
            raise BoxcarsError('Give the task\'s "progress", the time "spent" on it, or both.')
        note = ChallengeNote(task.id, "task", task.name, progress=task.progress)
        message = f"The GM changed {' and '.join(changes)}. {_settle_task(seat, task)}"
        return log.append(seat, events.ProgressSet(note, message=message))


class ClearChallenge(Command[Event]):
    gm_only = "clear a challenge"
    challenge: int

    def do(self, seat: Seat) -> Event:
        challenge = find(seat, self.challenge)
        seat.sql("DELETE FROM counted WHERE table_id = ? AND challenge = ?", challenge.id)
        seat.sql("DELETE FROM challenges WHERE table_id = ? AND id = ?", challenge.id)
        return log.append(
            seat, events.Cleared(note_on(challenge), message=f"The GM cleared {challenge.name}.")
        )


def objection(seat: Seat, challenge: Challenge) -> str | None:
    """Say why a roll from this seat is out of turn, if it is."""
    name = challenge.name
    if isinstance(challenge, Task):
        if challenge.progress >= challenge.goal:
            return f"{name} is finished: it needs no more rolls."
        has_rolled = any(share.player == seat.player for share in challenge.entries)
        # The GM rolls for any number of helpers who have no seat.
        if has_rolled and not seat.is_gm and challenge.last_played == seat.clock():
            return f"{seat.name} has rolled for {name} this round. The GM can start the next, or strike it."
        return None
    if seat.is_gm and all(bout.outcome != "tie" for bout in challenge.entries):
        return f"{name} rolls once, and again only after a tie. Call a new opposed roll."
    mine = next((bout for bout in challenge.entries if bout.player == seat.player), None)
    if mine and mine.outcome != "tie":
        return f"{seat.name}'s roll against {name} is settled. The GM can call another, or strike that roll."
    if mine and mine.round == challenge.round:
        return f"{seat.name} tied with {name}, and rolls again when the GM has rolled the next round."
    return None


def enter(seat: Seat, challenge: Challenge, seq: int, roll: Rolled, replaces: int | None) -> ChallengeNote:
    """Count a seat's roll toward a challenge, and return what an event says of that."""
    if isinstance(challenge, Task):
        challenge.round, challenge.last_played = challenge.round_at(seat.clock()), seat.clock()
        if replaces is not None:
            challenge.progress -= _uncount(seat, replaces).gain
        return _add_to_task(seat, challenge, seq, roll.results, challenge.round)
    if not seat.is_gm:
        return _face_opponent(seat, challenge, seq, roll)
    # A tie goes on in the next round, which the GM may have started already.
    if challenge.tied_in in (UNSET, seat.clock()):
        rounds.StartRound().do(seat)
    challenge.round += 1
    challenge.opponent, challenge.tied_in = _opponent(seat, roll), UNSET
    return _announce_opponent(seat, challenge)


def add_late(seat: Seat, task: Task, roll: Rolled, chosen: int | None) -> ChallengeNote:
    """Count a roll toward a task afterwards, in a chosen round or else in the one in which it was made."""
    if task.progress >= task.goal:
        raise Conflict(f"{task.name} is finished: it needs no more rolls.")
    if chosen is None:
        its_round = _round_of(seat, task, roll.seq)
    else:
        its_round = fields.number(chosen, '"round"', 1, task.round_at(seat.clock()))
    if its_round > task.round:
        task.round, task.last_played = its_round, seat.clock()
    if not seat.is_gm and seat.player in [share.player for share in _shares(seat, task, its_round)]:
        raise Conflict(
            f"{seat.name} has a roll in round {its_round} of {task.name}. Strike it, or choose another round."
        )
    return _add_to_task(seat, task, roll.seq, roll.results, its_round)


def _round_of(seat: Seat, task: Task, seq: int) -> int:
    """Return the task's round in which a roll was made. If no one rolled for it then, make room for one."""
    then = log.round_around(seat, seq)
    if log.next_seq(seat) in then:
        return task.round_at(seat.clock())
    last = "SELECT max(round) FROM counted WHERE table_id = ? AND challenge = ? AND seq >= ? AND seq < ?"
    if shared := seat.sql(last, task.id, then.start, then.stop).fetchone()[0]:
        return int(shared)
    before: int = seat.sql(last, task.id, 0, then.start).fetchone()[0] or 0
    if before == task.round:
        task.last_played = None
    _shift_rounds(seat, task, after=before, by=1)
    return before + 1


def _shift_rounds(seat: Seat, task: Task, after: int, by: int) -> None:
    shift = "UPDATE counted SET round = round + ?4 WHERE table_id = ?1 AND challenge = ?2 AND round > ?3"
    seat.sql(shift, task.id, after, by)
    task.round += by


def restore(seat: Seat, challenge: Challenge, reroll: int, first: int, note: ChallengeNote) -> str:
    """Put a first roll back in its re-roll's place, as its `note` tells of it, and say how things stand."""
    row, gain = _uncount(seat, reroll), note.gain or 0
    _count(seat, first, row._replace(gain=gain))
    if isinstance(challenge, Task):
        challenge.progress = max(challenge.progress - row.gain + gain, min(challenge.progress, 0))
        return _settle_task(seat, challenge)
    assert note.outcome
    return _settle_bout(seat, challenge, Bout(row.player, row.name, row.round, note.outcome, note.why))


def strike(seat: Seat, challenge: Challenge, seq: int) -> str:
    """Take out a roll that counts, and say how the challenge stands."""
    row = _uncount(seat, seq)
    if isinstance(challenge, Opposed):
        challenge.entries = [bout for bout in challenge.entries if bout.player != row.player]
        _store(seat, challenge)
        return f"{row.name} may roll against {challenge.name} again."
    # No lower than 0, since the GM may have taken the gain off by hand already.
    challenge.progress = max(challenge.progress - row.gain, min(challenge.progress, 0))
    if not _shares(seat, challenge, row.round):
        # No one else rolled in that round, so it took none of the task's time.
        if row.round == challenge.round:
            challenge.last_played = None
        _shift_rounds(seat, challenge, after=row.round, by=-1)
    return _settle_task(seat, challenge)


def _one_side(roll: Rolled) -> RollView:
    results = roll.results
    if len(results) > 1:
        raise BoxcarsError(f"An opposed roll takes one roll at a time, and this text is {len(results)}.")
    if results[0]["form"] != "single":
        raise BoxcarsError("Each side of an opposed roll is one plain roll, with no `vs` or `until` in it.")
    return results[0]


def _opponent(seat: Seat, roll: Rolled) -> Opponent:
    result = _one_side(roll)
    return Opponent(log.next_seq(seat), result["text"], result["hands"][0]["summary"], roll.dialect)


def _announce_opponent(seat: Seat, opposed: Opposed) -> ChallengeNote:
    _store(seat, opposed)
    who = "Those who tied roll again" if opposed.entries else "Everyone rolls against that"
    verdict = f"{opposed.name} has {opposed.opponent.summary}. {who}."
    return ChallengeNote(opposed.id, "opposed", opposed.name, opposed.round, verdict=verdict)


def _face_opponent(seat: Seat, opposed: Opposed, seq: int, roll: Rolled) -> ChallengeNote:
    text = _one_side(roll)["text"]
    judged = throws.judge(seat, roll, log.roll_at(seat, opposed.opponent.seq))
    if judged is None:
        raise BoxcarsError(
            f"{text} cannot be compared with the roll of {opposed.name}, {opposed.opponent.text}: "
            "they count different things. Roll like for like, or let this one count toward nothing."
        )
    outcome, why = judged
    if outcome == "tie":
        opposed.tied_in = seat.clock()
    seat.sql("DELETE FROM counted WHERE (table_id, challenge, player) = (?, ?, ?)", opposed.id, seat.player)
    _count(seat, seq, _CountedRow(opposed.id, seat.player, seat.name, opposed.round, 0))
    verdict = _settle_bout(seat, opposed, Bout(seat.player, seat.name, opposed.round, outcome, why))
    return ChallengeNote(opposed.id, "opposed", opposed.name, opposed.round, outcome, why, verdict=verdict)


def _settle_bout(seat: Seat, opposed: Opposed, bout: Bout) -> str:
    """Store a bout in place of its player's last, and say how it went."""
    opposed.entries = [*(other for other in opposed.entries if other.player != bout.player), bout]
    _store(seat, opposed)
    return f"{bout.name} {_VERBS[bout.outcome]} {opposed.name}: {bout.why}."


def _add_to_task(seat: Seat, task: Task, seq: int, results: list[RollView], its_round: int) -> ChallengeNote:
    if len(results) > 1 and not seat.is_gm:
        raise BoxcarsError(f"{task.name} takes one roll at a time, and this text is {len(results)}.")
    gain = 0
    for result in results:
        if not isinstance(result["value"], int) or abs(result["value"]) >= 2**48:
            raise BoxcarsError(f"{task.name} adds up whole numbers. Roll something that gives one.")
        gain += result["value"]
    task.progress += gain
    _count(seat, seq, _CountedRow(task.id, seat.player, seat.name, its_round, gain))
    verdict = _settle_task(seat, task)
    return ChallengeNote(
        task.id, "task", task.name, its_round, gain=gain, progress=task.progress, verdict=verdict
    )


def _shares(seat: Seat, task: Task, its_round: int) -> list[Share]:
    shares = """SELECT player, name, round, CAST(total(gain) AS INTEGER) FROM counted
        WHERE (table_id, challenge, round) = (?, ?, ?) GROUP BY player ORDER BY max(seq)"""
    return [Share(*share) for share in seat.sql(shares, task.id, its_round)]


def _settle_task(seat: Seat, task: Task) -> str:
    """Store a task with its latest round's shares and its time, and say how it stands."""
    task.entries, task.time_spent = _shares(seat, task, task.round), task.in_units(task.spent_so_far())
    _store(seat, task)
    state = "is finished, with" if task.progress >= task.goal else "stands at"
    return f"{task.name} {state} {task.progress} of {task.goal} after {task.time_spent}."


def _new_name(seat: Seat, name: str) -> str:
    """Check the name of a new challenge, and that the table has room for it."""
    name = fields.line(name, "The name", limits.NAME)
    if len(on_table(seat)) >= limits.CHALLENGES:
        raise Conflict(f"A table holds {limits.CHALLENGES} opposed rolls and tasks at once. Clear one first.")
    return name


def _count(seat: Seat, seq: int, row: _CountedRow) -> None:
    seat.sql("INSERT INTO counted VALUES (?, ?, ?, ?, ?, ?, ?)", seq, *row)


def _counted(seat: Seat, seq: int) -> _CountedRow | None:
    query = f"SELECT {', '.join(_CountedRow._fields)} FROM counted WHERE table_id = ? AND seq = ?"
    row = seat.sql(query, seq).fetchone()
    return _CountedRow(*row) if row else None


def _uncount(seat: Seat, seq: int) -> _CountedRow:
    row = _counted(seat, seq)
    assert row
    seat.sql("DELETE FROM counted WHERE table_id = ? AND seq = ?", seq)
    return row


def _store(seat: Seat, challenge: Challenge) -> None:
    seat.sql("INSERT OR REPLACE INTO challenges VALUES (?, ?, ?)", challenge.id, encode(challenge))
