"""A choice among rolls, and what the readings ask of whoever makes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Number

if TYPE_CHECKING:
    from boxcars.model.tree import Name, Node


class Choice(Frozen):
    """The options as the chooser weighs them. They use no name but those in `seen`."""

    seen: tuple[Name, ...]
    options: tuple[Node, ...]
    labels: tuple[str, ...]
    is_of_chances: bool
    """Whether the options are true or false, so that a mean is a chance."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


class Decision(NamedTuple):
    place: int
    """That of the option to take."""
    means: tuple[Number, ...]


Decisions: TypeAlias = dict[tuple[Any, ...], Decision]
"""What was decided at one choice, by what the chooser had seen."""


class Chooser(Protocol):
    def decide(self, choice: Choice, seen: tuple[Any, ...]) -> Decision:
        """Return the best option, given the value of each name that the chooser has seen."""
