"""What happens behind the GM's screen, and bringing it out.

Everyone sees that something was rolled or drawn. What it was is for the GM alone if it is hidden (the
GM's own) or blind (a player's), and for the GM and its player if it is whispered.
"""

from boxcars.errors import BoxcarsError
from boxcars.tables import log
from boxcars.tables.commands import Command, Whole
from boxcars.tables.events import Event, Privacy, Revealed, Rolled, Roller, Screened, Thrown
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.seat import Seat
from boxcars.tables.throws import faces_of, spelt

_MANNERS = {
    "hidden": "behind the screen",
    "whisper": "in a whisper to the GM",
    "blind": "blind, for the GM alone",
}


class Private(Command[Event], kw_only=True):
    """Something that may happen behind the GM's screen."""

    hidden: bool = False
    whisper: bool = False
    blind: bool = False

    def privacy(self, seat: Seat) -> Privacy | None:
        flags: dict[Privacy, bool] = {"hidden": self.hidden, "whisper": self.whisper, "blind": self.blind}
        chosen = [name for name, is_set in flags.items() if is_set]
        if len(chosen) > 1:
            raise BoxcarsError(f'Give only one of "{chosen[0]}" and "{chosen[1]}".')
        if self.hidden:
            seat.must_be_gm("roll hidden. A player can whisper a roll to the GM, or roll blind")
        if not chosen:
            return None
        return "hidden" if seat.is_gm else chosen[0]


def append(seat: Seat, rolled: Rolled, privacy: Privacy | None) -> Event:
    """Log a roll, with a stand-in for those who may not see it."""
    verb = "drew" if rolled.deck else "re-rolled" if rolled.rerolls else "rolled"
    said = f"{verb} {_outcome(rolled)}"
    if rolled.challenge:
        said += f" {rolled.challenge.verdict}"
    if rolled.initiative:
        said += " That is for initiative."
    if privacy is None:
        rolled.message = f"{seat.name} {said}"
        return log.append(seat, rolled)
    rolled.hidden, rolled.privacy = True, None if seat.is_gm else privacy
    rolled.message = f"{_subject(seat)} secretly {said}"
    message = f"{_subject(seat)} {verb} {_MANNERS[privacy]}."
    screened = Screened(True, rolled.privacy, rolled.rerolls, message=message)
    return log.append(seat, screened, secret=rolled, is_confided=privacy == "whisper")


class Reveal(Command[Event]):
    seq: Whole

    def do(self, seat: Seat) -> Event:
        roll = log.event_at(seat, self.seq)
        is_own_whisper = isinstance(roll, Rolled) and roll.player == seat.player and roll.privacy == "whisper"
        if not (seat.is_gm or is_own_whisper):
            raise NotAllowed("Only the GM can reveal a roll, or a player one that they whispered.")
        if not (isinstance(roll, Rolled) and roll.hidden):
            raise Conflict(f"Event {roll.seq} is not a hidden roll.")
        if earlier := log.reveal_of(seat, roll.seq):
            return earlier
        revealed = Revealed(
            reveals=roll.seq,
            text=roll.text,
            name=roll.name,
            results=roll.results,
            real=roll.real,
            deck=roll.deck,
        )
        what = f"cards {_outcome(roll)}" if roll.deck else _outcome(roll)
        if roll.player != seat.player:
            what, revealed.roller = f"{roll.by}'s {what}", Roller(roll.player, roll.by)
        revealed.message = f"{_subject(seat)} revealed {what}"
        return log.append(seat, revealed)


def _subject(seat: Seat) -> str:
    return "The GM" if seat.is_gm else seat.name


def _outcome(roll: Thrown) -> str:
    """Put a roll into a few words, such as `2d6 with real dice: 7.`"""
    if roll.deck:
        return f"from {roll.deck}: {', '.join(map(str, faces_of(roll.results[0])))}."
    values = ", ".join(spelt(result["value"]) for result in roll.results)
    manner = " with real dice" if roll.real else ""
    title = roll.name or "; ".join(roll.text.splitlines())
    return f"{title}{manner}: {values.removesuffix('.')}."
