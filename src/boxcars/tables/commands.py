"""Everything that can be done at a table. A command's type argument is what it gives back.

Over HTTP, a command's fields are those of the request's JSON.
"""

from typing import Annotated, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

from boxcars.sheets.fields import Json
from boxcars.tables.events import Event

_Answer = TypeVar("_Answer")
# SQLite takes no whole number of more than 64 bits.
Whole: TypeAlias = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Command(Struct, Generic[_Answer], forbid_unknown_fields=True):
    gm_only: ClassVar[str | None] = None
    """For a deed that is the GM's alone, the end of the sentence "Only the GM can"."""


class Private(Command[Event], kw_only=True):
    """Something that may happen behind the GM's screen."""

    hidden: bool = False
    whisper: bool = False
    blind: bool = False


class Roll(Private):
    """Roll one of three things: a text, an action on one's sheet, or an earlier roll again."""

    text: str | None = None
    dialect: str | None = None
    number: Whole | None = None
    action: Json | None = None
    """Its fields are named by the game's sheet, so `sheets.actions` reads it."""
    reroll: Whole | None = None
    faces: list[int | str] | None = None
    name: str | None = None
    challenge: Whole | None = None
    initiative: bool = False


class Draw(Private):
    deck: str
    count: int = 1


class Shuffle(Command[Event]):
    gm_only = "shuffle a deck"
    deck: str


class ChooseGame(Command[Event]):
    """Give the `name` of a shipped game, or the text of a game `file`."""

    gm_only = "choose the table's game"
    name: str | None = None
    file: str | None = None


class Reveal(Command[Event]):
    seq: Whole


class Correction(Command[Event]):
    """It throws no dice, so a rehearsal can tell what it would do."""


class Strike(Correction):
    gm_only = "strike a roll"
    seq: Whole
    refund: bool = False


class Count(Correction):
    gm_only = "count a roll afterwards"
    seq: Whole
    challenge: Whole
    round: int | None = None
    """One of a task's own rounds. Without it, the roll counts in the round in which it was made."""


class SetProgress(Correction):
    gm_only = "set a task's progress"
    challenge: Whole
    progress: int | None = None
    spent: int | None = None
    """The time that the task has taken, in its own unit."""


class CallOpposed(Command[Event]):
    gm_only = "call an opposed roll"
    name: str
    text: str
    dialect: str | None = None
    faces: list[int | str] | None = None


class OpenTask(Command[Event]):
    gm_only = "open a task"
    name: str
    goal: int
    time: int
    unit: str


class ClearChallenge(Command[Event]):
    gm_only = "clear a challenge"
    challenge: int


class StartRound(Command[Event]):
    gm_only = "start a round"


class StartEvening(Command[Event]):
    gm_only = "start an evening"


class Award(Command[Event]):
    """Without `resource`, this awards the sheet's first. An `amount` below 0 takes back."""

    gm_only = "award a resource, or take one back"
    player: Whole
    resource: str | None = None
    amount: Whole = 1
    beyond_full: bool = False


class Spend(Command[Event]):
    resource: str
    amount: int = 1


class SetInitiative(Command[Event]):
    """Put a name at a `value`, or `rename` it. With neither, this takes it out of the order."""

    gm_only = "change the initiative order"
    name: str
    value: int | None = None
    rename: str | None = None
    add: bool = False
    """Whether this is one more of its name, which gets a number, and not a move of the one that is there."""


class Step(Command[Event]):
    """A step names the turn that it `ends`, so that two people who press together pass it only once."""

    ends: str | None = None
    """Whose turn it is, or "" before the first. Without it, the step ends any turn."""


class NextTurn(Step):
    pass


class StepBack(Step):
    gm_only = "go back a turn"


class EndInitiative(Command[Event]):
    gm_only = "end the initiative order"


class SaveSheet(Command[Json]):
    """Replace one's sheet with a sheet file."""

    sheet: Json


class EditSheet(Command[Json]):
    """Change what differs between two sheet files, and leave the rest as another device may have made it."""

    before: Json
    after: Json


class RemovePlayer(Command[Event]):
    gm_only = "remove a player"
    player: int


class SeatToken(Struct):
    token: str


class RenewSeat(Command[SeatToken]):
    gm_only = "give a player a new link"
    player: int


class Invitation(Struct):
    invite: str


class RenewInvite(Command[Invitation]):
    gm_only = "renew the invitation"


class DeleteTable(Command[None]):
    gm_only = "delete the table"
