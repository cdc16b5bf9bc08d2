"""A trace is the record of what happened in a roll, as data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from boxcars.model.choices import Decision
from boxcars.model.dice import Face, Marks
from boxcars.model.numbers import Number
from boxcars.model.scores import Score
from boxcars.model.steps import Step
from boxcars.model.tree import Node
from boxcars.play.decks import Shoe


class Thrown:
    """One die as it fell. `worth` is what it counts for after clamping, compounding or penetration."""

    fate: Literal["kept", "dropped", "rerolled", "merged"] = "kept"
    again: Literal["explodes", "matches", "rerolled"] | None = None
    points: int | None = None
    origin: Thrown | None = None
    """The die of a named pool that this is another look at."""

    def __init__(self, face: Face, marks: Marks, wave: int) -> None:
        self.face, self.worth = face, face.worth
        self.marks, self.wave = marks, wave


class Copy(Thrown):
    """A die of a named pool as one look sees it, and may mark it."""

    def __init__(self, origin: Thrown) -> None:
        self.face, self.worth = origin.face, origin.worth
        self.marks, self.wave, self.origin = origin.marks, 0, origin


class Tray:
    """The dice of one pool, with what became of each.

    A named pool's tray is never changed. Each look at it has a tray of its own, with copies of the dice, so
    that its marks are true of that look.
    """

    name: str | None = None
    label: str | None = None
    is_shared = False
    parents: tuple[Tray, ...] = ()
    steps: tuple[Step, ...] = ()
    score: Score | None = None
    value: Number | None = None
    shoe: Shoe | None = None
    """What a hand draws its next cards from."""
    is_aside = False
    """Whether it only gives a tally or a number of dice, and so is not what the result rests on."""

    def __init__(self, source: Node, dice: list[Thrown]) -> None:
        self.source, self.count = source, len(dice)
        self.dice = self.kept = dice


class Worked:
    """A node's value, and the values that it came from."""

    __slots__ = ("node", "parts", "value")

    def __init__(self, node: Node, value: Any, parts: Sequence[Worked] = ()) -> None:
        self.node, self.value, self.parts = node, value, parts


class Decided(Worked):
    """A choice that was made. Its parts are what the chooser saw."""

    def __init__(self, node: Node, decision: Decision, seen: Sequence[Worked]) -> None:
        super().__init__(node, decision.place, seen)
        self.means = decision.means


def plain_value(value: Any) -> Any:
    """Return a value as the odds know it, in which a pool is only what its dice show."""
    if isinstance(value, Tray):
        return tuple(sorted((die.worth, die.marks) for die in value.kept))
    return tuple(map(plain_value, value)) if isinstance(value, tuple) else value


class Named:
    """A step that has a name."""

    def __init__(self, name: str, worked: Worked) -> None:
        self.name, self.worked = name, worked


class Pass:
    """One turn of a loop, or one throw that `given` turned down."""

    def __init__(
        self, title: str, entries: list[Entry], before: Sequence[Any] = (), state: Worked | None = None
    ) -> None:
        self.title, self.entries, self.before, self.state = title, entries, before, state


Entry: TypeAlias = Tray | Named | Pass


class Hand:
    """One roller's part in a roll, in one round."""

    worked: Worked
    outcome: int | None = None
    """In a contest, how it did against the opponent: a place in `tree.CONTEST`."""

    def __init__(self, name: str, text: str, roll: Node, number: int | None = None) -> None:
        self.name, self.text = name, text
        self.roll, self.round = roll, number
        self.entries: list[Entry] = []
