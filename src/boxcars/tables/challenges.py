"""Group play: an opposed roll against one opponent, and a cumulative task.

A challenge stays on the table until the GM clears it. The rolls that count toward it are rows of `counted`,
so that one can be struck or added later while the log stays as it was.
"""

from typing import NamedTuple, TypeAlias

import msgspec
from msgspec import UNSET, Struct, UnsetType

from boxcars.errors import BoxcarsError
from boxcars.explain.view import RollView
from boxcars.sheets import fields
from boxcars.tables import commands, events, limits, log, rounds, throws
from boxcars.tables.events import ChallengeNote, Event, Outcome, Rolled
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Clock, Seat, encode

UNITS = ("seconds", "minutes", "hours", "days", "weeks")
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

    def time_for(self, played: int) -> str:
        amount = self.time * played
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
    rows = seat.db.execute("SELECT state FROM challenges WHERE table_id = ? ORDER BY id", (seat.table,))
    return [_DECODER.decode(state) for (state,) in rows]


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
    return [seq for (seq,) in seat.db.execute(latest, (seat.table, challenge.id, limits.PAGE_EVENTS))]


def note_on(challenge: Challenge) -> ChallengeNote:
    return ChallengeNote(challenge.id, "task" if isinstance(challenge, Task) else "opposed", challenge.name)


def open_opposed(seat: Seat, name: str, roll: Rolled) -> ChallengeNote:
    """Put an opposed roll on the table. The opponent's `roll` is about to be logged."""
    opposed = Opposed(
        id=log.next_seq(seat), name=_new_name(seat, name), round=1, entries=[], opponent=_opponent(seat, roll)
    )
    return _announce_opponent(seat, opposed)


def open_task(seat: Seat, asked: commands.OpenTask) -> Event:
    if asked.unit not in UNITS:
        raise BoxcarsError(f'"unit" must be one of: {", ".join(UNITS)}.')
    task = Task(
        id=log.next_seq(seat),
        name=_new_name(seat, asked.name),
        goal=fields.number(asked.goal, '"goal"', 1, limits.GOAL),
        time=fields.number(asked.time, '"time"', 1, limits.GOAL),
        unit=asked.unit,
    )
    _settle_task(seat, task)
    message = f"A task: {task.name}. The goal is {task.goal}, at {task.time_for(1)} a round."
    return log.append(seat, events.TaskOpened(note_on(task), message=message))


def set_progress(seat: Seat, asked: commands.SetProgress) -> Event:
    task = find(seat, asked.challenge)
    if not isinstance(task, Task):
        raise Conflict(f"{task.name} is an opposed roll, and only a task has progress.")
    before, task.progress = task.progress, fields.number(asked.progress, '"progress"', 0, limits.GOAL)
    note = ChallengeNote(task.id, "task", task.name, progress=task.progress)
    message = f"The GM changed the progress from {before}. {_settle_task(seat, task)}"
    return log.append(seat, events.ProgressSet(note, message=message))


def clear(seat: Seat, asked: commands.ClearChallenge) -> Event:
    challenge = find(seat, asked.challenge)
    seat.db.execute("DELETE FROM counted WHERE table_id = ? AND challenge = ?", (seat.table, challenge.id))
    seat.db.execute("DELETE FROM challenges WHERE table_id = ? AND id = ?", (seat.table, challenge.id))
    return log.append(seat, events.Cleared(note_on(challenge), message=f"The GM cleared {challenge.name}."))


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
        return _add_to_task(seat, challenge, seq, roll.results, replaces)
    if not seat.is_gm:
        return _face_opponent(seat, challenge, seq, roll)
    # A tie goes on in the next round, which the GM may have started already.
    if challenge.tied_in in (UNSET, seat.clock()):
        rounds.start_round(seat)
    challenge.round += 1
    challenge.opponent, challenge.tied_in = _opponent(seat, roll), UNSET
    return _announce_opponent(seat, challenge)


def strike(seat: Seat, challenge: Challenge, seq: int) -> str:
    """Take out a roll that counts, and say how the challenge stands."""
    row = _uncount(seat, seq)
    if isinstance(challenge, Opposed):
        challenge.entries = [bout for bout in challenge.entries if bout.player != row.player]
        _store(seat, challenge)
        return f"{row.name} may roll against {challenge.name} again."
    # No lower than 0, since the GM may have taken the gain off by hand already.
    challenge.progress = max(challenge.progress - row.gain, min(challenge.progress, 0))
    its_round = (seat.table, challenge.id, row.round)
    others = seat.db.execute(
        "SELECT 1 FROM counted WHERE (table_id, challenge, round) = (?, ?, ?)", its_round
    )
    if not others.fetchone():
        # No one else rolled in that round, so it took none of the task's time.
        seat.db.execute(
            "UPDATE counted SET round = round - 1 WHERE table_id = ? AND challenge = ? AND round > ?",
            its_round,
        )
        if row.round == challenge.round:
            challenge.last_played = None
        challenge.round -= 1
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
    others = [bout for bout in opposed.entries if bout.player != seat.player]
    opposed.entries = [*others, Bout(seat.player, seat.name, opposed.round, outcome, why)]
    seat.db.execute(
        "DELETE FROM counted WHERE (table_id, challenge, player) = (?, ?, ?)",
        (seat.table, opposed.id, seat.player),
    )
    _count(seat, opposed, seq, 0)
    _store(seat, opposed)
    verdict = f"{seat.name} {_VERBS[outcome]} {opposed.name}: {why}."
    return ChallengeNote(opposed.id, "opposed", opposed.name, opposed.round, outcome, why, verdict=verdict)


def _add_to_task(
    seat: Seat, task: Task, seq: int, results: list[RollView], replaces: int | None
) -> ChallengeNote:
    if len(results) > 1 and not seat.is_gm:
        raise BoxcarsError(f"{task.name} takes one roll at a time, and this text is {len(results)}.")
    gain = 0
    for result in results:
        if not isinstance(result["value"], int) or abs(result["value"]) >= 2**48:
            raise BoxcarsError(f"{task.name} adds up whole numbers. Roll something that gives one.")
        gain += result["value"]
    if task.last_played != seat.clock():
        task.round, task.last_played = task.round + 1, seat.clock()
    if replaces is not None:
        task.progress -= _uncount(seat, replaces).gain
    task.progress += gain
    _count(seat, task, seq, gain)
    verdict = _settle_task(seat, task)
    return ChallengeNote(
        task.id, "task", task.name, task.round, gain=gain, progress=task.progress, verdict=verdict
    )


def _settle_task(seat: Seat, task: Task) -> str:
    """Store a task with its latest round's shares and its time, and say how it stands."""
    shares = seat.db.execute(
        """SELECT player, name, round, CAST(total(gain) AS INTEGER) FROM counted
        WHERE (table_id, challenge, round) = (?, ?, ?) GROUP BY player ORDER BY max(seq)""",
        (seat.table, task.id, task.round),
    )
    task.entries, task.time_spent = [Share(*share) for share in shares], task.time_for(task.round)
    _store(seat, task)
    state = "is finished, with" if task.progress >= task.goal else "stands at"
    return f"{task.name} {state} {task.progress} of {task.goal} after {task.time_spent}."


def _new_name(seat: Seat, name: str) -> str:
    """Check the name of a new challenge, and that the table has room for it."""
    name = fields.line(name, "The name", limits.NAME)
    if len(on_table(seat)) >= limits.CHALLENGES:
        raise Conflict(f"A table holds {limits.CHALLENGES} opposed rolls and tasks at once. Clear one first.")
    return name


def _count(seat: Seat, challenge: Challenge, seq: int, gain: int) -> None:
    seat.db.execute(
        "INSERT INTO counted VALUES (?, ?, ?, ?, ?, ?, ?)",
        (seat.table, seq, challenge.id, seat.player, seat.name, challenge.round, gain),
    )


def _counted(seat: Seat, seq: int) -> _CountedRow | None:
    query = f"SELECT {', '.join(_CountedRow._fields)} FROM counted WHERE table_id = ? AND seq = ?"
    row = seat.db.execute(query, (seat.table, seq)).fetchone()
    return _CountedRow(*row) if row else None


def _uncount(seat: Seat, seq: int) -> _CountedRow:
    row = _counted(seat, seq)
    assert row
    seat.db.execute("DELETE FROM counted WHERE table_id = ? AND seq = ?", (seat.table, seq))
    return row


def _store(seat: Seat, challenge: Challenge) -> None:
    seat.db.execute(
        "INSERT OR REPLACE INTO challenges VALUES (?, ?, ?)", (seat.table, challenge.id, encode(challenge))
    )
