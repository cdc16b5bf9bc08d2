"""A player that stops where the given faces run out, and keeps what it was in the middle of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from boxcars.errors import BoxcarsError
from boxcars.model.choices import Chooser
from boxcars.model.dice import Die, Face
from boxcars.model.steps import ThrowAgain
from boxcars.model.tree import Let, Name, Node
from boxcars.play.player import Player
from boxcars.play.sources import Ask, RealDice
from boxcars.play.trace import Thrown, Tray, Worked, plain_value


class CannotResume(BoxcarsError):
    def __init__(self, where: str) -> None:
        super().__init__(f"The odds cannot start from {where}. Give fewer faces, or enough to get past it.")


class Paused(Exception):
    """The faces ran out in a wave, of which `faces` had been given."""

    def __init__(self, ask: Ask, faces: list[Face]) -> None:
        self.ask, self.faces = ask, faces

    def next_faces(self) -> Iterable[tuple[Face, int]]:
        """Return each face that may come next, with its copies."""
        copies = Counter(dict(self.ask.die.listed()))
        return (copies - Counter(self.faces) if self.ask.die.is_deck else copies).items()


@dataclass
class Waves:
    """How far a step has got with throwing dice again."""

    tray: Tray
    causes: list[Thrown] = field(default_factory=list)
    """The dice for which the present wave is thrown."""
    start: int = 0
    """The place of that wave's first die among all the roll's."""
    earlier: list[Thrown] = field(default_factory=list)
    """The causes of the waves before it."""
    first_of: dict[Thrown, Thrown] = field(default_factory=dict)
    """For each new die, the one of the pool that it goes back to."""


@dataclass
class Frame:
    """A node that is being played, with the parts that it has finished and their values."""

    node: Node
    done: list[tuple[Node, Any]] = field(default_factory=list)
    waves: Waves | None = None


class PausingPlayer(Player):
    """A player that keeps a stack of what it is playing, which is still there when the faces run out."""

    paused: Paused | None = None
    is_rerolling = False
    """Whether it is in the re-rolls that a die has of its own."""

    def __init__(self, roll: Node, real: RealDice, chooser: Chooser) -> None:
        def throw(ask: Ask) -> list[Face]:
            if len(wave := real.at_most(ask)) < ask.dice:
                raise Paused(ask, wave)
            return wave

        self.stack = [Frame(whole := Let((), roll))]  # in a `Let`, a contest is played like any other node
        try:
            super().__init__(whole, "", throw, chooser)
            real.finish()
        except Paused as paused:
            self.paused = paused

    def play(self, node: Node) -> Worked:
        self.stack.append(Frame(node))
        worked = super().play(node)
        self.stack.pop()
        self.stack[-1].done.append((node, plain_value(worked.value)))
        return worked

    def _name(self, name: Name) -> Worked:
        """Throw a name ahead of its use. It is then no part of the node that asked for it."""
        worked = self.play(name)
        self.stack[-1].done.pop()
        return worked

    def _next_wave(self, tray: Tray, causes: list[Thrown]) -> list[Thrown]:
        waves = self.stack[-1].waves = self.stack[-1].waves or Waves(tray)
        waves.earlier += waves.causes
        waves.causes, waves.start = causes, len(self.dice)
        wave = super()._next_wave(tray, causes)
        for die, cause in zip(wave, causes, strict=True):
            waves.first_of[die] = waves.first_of.get(cause, cause)
        return wave

    def _drawn(
        self, tray: Tray, deck: Die, count: int, causes: Sequence[Thrown], number: int
    ) -> list[Thrown]:
        try:
            return super()._drawn(tray, deck, count, causes, number)
        except Paused as paused:
            assert tray.shoe
            tray.shoe.take(paused.faces, self.out)
            raise

    def _rerolled(self, step: ThrowAgain, wave: list[Thrown], plain: Die) -> list[Thrown]:
        self.is_rerolling = True
        wave, self.is_rerolling = super()._rerolled(step, wave, plain), False
        return wave
