"""Everything that a table's log can hold. docs/tables.md describes the JSON of each kind.

A field that has a default is left out of the JSON while it holds that default.
"""

import json
from functools import partial
from typing import TYPE_CHECKING, Literal, Self, TypeAlias

import msgspec
from msgspec import Struct

from boxcars.explain.view import HintView
from boxcars.sheets.fields import JsonObject

Privacy: TypeAlias = Literal["hidden", "whisper", "blind"]
Outcome: TypeAlias = Literal["win", "tie", "lose"]

if TYPE_CHECKING:
    from boxcars.explain.view import RollView
else:
    # The log passes a roll on whole. Decoding it as the typed dict would drop any field that is not listed.
    RollView = dict


class ChallengeNote(Struct, omit_defaults=True):
    """Which challenge an event belongs to, and what the event did to it."""

    id: int
    kind: Literal["opposed", "task"]
    name: str
    round: int | None = None
    outcome: Outcome | None = None
    why: str | None = None
    gain: int | None = None
    progress: int | None = None
    verdict: str | None = None


class Combatant(Struct):
    """One name in the initiative order. The GM's creatures have no `player`."""

    name: str
    value: int
    player: int | None


class Roller(Struct):
    id: int
    name: str


class Event(Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    """Something that happened, as one seat may see it. `log.append` fills in the first four fields."""

    seq: int = 0
    at: str = ""
    player: int = 0
    by: str = ""
    message: str = ""

    def to_json(self) -> JsonObject:
        fields: JsonObject = msgspec.to_builtins(self)
        return {name: fields[name] for name in ("seq", "at", "kind", "player", "by", "message")} | fields


class Thrown(Event, kw_only=True):
    """An event that shows dice or cards."""

    text: str
    name: str | None
    results: list[RollView]
    real: bool
    deck: str | None = None


class Rolled(Thrown, kw_only=True, tag="roll"):
    hidden: bool
    spent: list[str]
    rerolls: int | None
    challenge: ChallengeNote | None
    dialect: str | None = None
    hints: list[HintView] = []
    initiative: list[Combatant] = []
    privacy: Privacy | None = None
    """Only a player's private roll has this. The GM's is just `hidden`."""

    @classmethod
    def of(cls, text: str, results: list[RollView], hints: list[HintView], *, real: bool) -> Self:
        """Make a roll that is open and free, and counts toward nothing."""
        plain = partial(cls, name=None, hidden=False, spent=[], rerolls=None, challenge=None)
        return plain(text=text, results=results, hints=hints, real=real)


class Screened(Event, tag="roll"):
    """A private roll, as it looks to those who may not see it."""

    hidden: bool
    privacy: Privacy | None = None
    rerolls: int | None = None


class Revealed(Thrown, kw_only=True, tag="reveal"):
    reveals: int
    roller: Roller | None = None


class Struck(Event, tag="strike"):
    strikes: int
    challenge: ChallengeNote | None
    refunds: int | None = None
    restores: int | None = None
    """The roll that stands again, now that its re-roll is struck."""


class Counted(Event, tag="count"):
    counts: int
    challenge: ChallengeNote
    rerolls: int | None = None


class TaskOpened(Event, tag="task"):
    challenge: ChallengeNote


class ProgressSet(Event, tag="progress"):
    challenge: ChallengeNote


class Cleared(Event, tag="cleared"):
    challenge: ChallengeNote


class Awarded(Event, tag="award"):
    """The first release's awards name only their target."""

    target: int
    resource: str | None = None
    amount: int | None = None


class Spent(Event, tag="spend"):
    resource: str
    amount: int


class RoundBegan(Event, tag="round"):
    evening: int
    round: int


class EveningBegan(Event, tag="evening"):
    evening: int
    round: int


class TurnPassed(Event, tag="turn"):
    target: int | None
    turn: str | None = None


class Removed(Event, tag="removed"):
    target: int


class SeatRenewed(Event, tag="seat"):
    target: int


class Shuffled(Event, tag="shuffle"):
    deck: str


class Opened(Event, tag="opened"):
    name: str


class GameChosen(Event, tag="game"):
    name: str


class Joined(Event, tag="joined"):
    pass


class SheetChanged(Event, tag="sheet"):
    pass


class OrderChanged(Event, tag="initiative"):
    turn: str | None = None
    """Whose turn it is, if the change passed it on."""


class CardsPutBack(Event, tag="put_back"):
    pass


_BY_KIND: dict[object, type[Event]] = {
    kind.__struct_config__.tag: kind for kind in (*Event.__subclasses__(), *Thrown.__subclasses__())
}


def decode(text: str) -> Event:
    """Read one event from the JSON text that the log stores."""
    fields = json.loads(text)
    if fields["kind"] == "roll":
        return msgspec.convert(fields, Rolled if "results" in fields else Screened)
    return msgspec.convert(fields, _BY_KIND[fields["kind"]])
