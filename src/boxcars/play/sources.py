"""A source gives the faces of each wave: from random bytes, or from real dice."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Protocol, TypeAlias

from boxcars import limits
from boxcars.errors import BoxcarsError, DiceNeeded, printable
from boxcars.model import facts
from boxcars.model.dice import Die, Face
from boxcars.play.trace import Hand, Thrown

_DICE_PER_DRAW = 24
_FACES_WORTH_LISTING = 100
_SHORT_CARD = re.compile("([0-9]+|[a-z])([a-z])")
_DIGITS = re.compile("[0-9]{1,9}")
_FATE_FACES = {"+": 1, "plus": 1, "-": -1, "−": -1, "–": -1, "minus": -1, "": 0, "blank": 0}


class Thrower(Protocol):
    hand: Hand
    turn: str | None
    naming: str | None


class Ask:
    """One wave to throw: the die or what is left of the deck, how many, and the dice that caused it."""

    __slots__ = ("causes", "dice", "die", "thrower")

    def __init__(self, die: Die, dice: int, causes: Sequence[Thrown], thrower: Thrower) -> None:
        self.die, self.dice, self.causes, self.thrower = die, dice, causes, thrower

    @property
    def who(self) -> str:
        """Whose dice they are."""
        hand, name = self.thrower.hand, self.thrower.naming
        style = facts.style_of(hand.roll)
        if name not in style.labels and self.die.name in style.labels:
            name = self.die.name
        if (called := name and style.called(name)) == self.die.name:
            called = None
        parts = hand.round and f"round {hand.round}", hand.name, self.thrower.turn, called
        return ", ".join(map(str, filter(None, parts)))

    def prompt(self) -> str:
        return f"{self.who}: {self._wanted()}" if self.who else self._wanted()

    def _wanted(self) -> str:
        if not self.causes:
            verb, one, many = ("draw", "card", "cards") if self.die.is_deck else ("throw", "die", "dice")
            return f"{verb} {self.dice} {one if self.dice == 1 else many} ({self.die.name})"
        faces = sorted({cause.face for cause in self.causes}, key=lambda face: face[:2])
        shown = _listed(faces, 6)
        if self.causes[0].again == "matches":
            return f"{self.dice} more for the matching {shown}"
        return f"{self.dice} more for the {shown}{'s' if self.dice > 1 and len(faces) == 1 else ''}"

    @property
    def has_words(self) -> bool:
        return any(isinstance(shows, str) for shows in self.die.showing)

    def face(self, typed: int | str, so_far: Sequence[Face]) -> Face:
        """Return the face that a person means. Words may come in any order, and may be cut short."""
        die, faces = self.die, self.die.faces
        typed = _as_printed(typed, die)
        if isinstance(faces, range):
            if isinstance(typed, int) and typed in faces:
                return Face(typed, (), typed)
            if isinstance(typed, str):
                raise BoxcarsError(f'"{typed}" is not a face. Give whole numbers, as in 1,5,6.')
            raise BoxcarsError(f"A {die.name} cannot show {typed}: its faces are {faces[0]} to {faces[-1]}.")
        fitting = [die.showing[typed]] if typed in die.showing else _meant(str(typed), faces)
        if len(fitting) != 1:
            listed = _listed(fitting or faces, 30)
            if fitting:
                raise BoxcarsError(f'"{typed}" could be any of: {listed}. Type more of it.')
            if die.is_deck:
                raise BoxcarsError(f"The deck has no {typed} left: its cards are {listed}.")
            name = f"{die.name} die" if self.has_words else die.name
            raise BoxcarsError(f"A {name} cannot show {typed}: its faces are {listed}.")
        if die.is_deck and so_far.count(fitting[0]) >= die.copies[faces.index(fitting[0])]:
            raise BoxcarsError(f"The deck has no more of {fitting[0].shows}: no card comes twice.")
        return fitting[0]


def _listed(faces: Sequence[Face], most: int) -> str:
    listed = ", ".join(str(face.shows) for face in faces[:most])
    return f"{listed}, ..." if len(faces) > most else listed


def _as_printed(typed: int | str, die: Die) -> int | str:
    """Read a face as real dice have it: 0 on a d10, 00 on d%, and a sign or nothing on a Fate die."""
    if typed in die.showing or die.is_deck:
        return typed
    if isinstance(typed, str) and _DIGITS.fullmatch(typed):
        typed = int(typed)
    if (die.lowest, die.highest) == (-1, 1) and isinstance(typed, str) and not die.symbols:
        return _FATE_FACES.get(typed.strip().lower(), typed)
    if typed == 0 and die.lowest == 1 and die.highest == die.sides and die.sides in (10, 100, 1000):
        return die.highest
    return typed


def _words(shows: object) -> list[str]:
    words = re.split(r"[\s+]+|(?<=\w)-", str(shows).casefold())
    return sorted(word for word in words if word not in ("", "of")) or ["blank"]


def _meant(typed: str, faces: Sequence[Face]) -> list[Face]:
    words = _words("blank" if typed == "-" else typed)

    def fits(word: str, whole: str) -> bool:
        return word == whole or (word.isalpha() and whole.startswith(word))

    alike = [(face, whole) for face in faces if len(whole := _words(face.shows)) == len(words)]
    exact = [face for face, whole in alike if whole == words]
    found = exact or [face for face, whole in alike if all(map(fits, words, whole))]
    if not found and (card := _SHORT_CARD.fullmatch(typed.casefold())):
        ranked = [(face, str(face.shows).casefold().partition(" of ")) for face in faces]
        return [face for face, (rank, _, suit) in ranked if fits(card[1], rank) and suit.startswith(card[2])]
    return found


Source: TypeAlias = Callable[[Ask], Sequence[Face]]


@lru_cache(maxsize=256)
def _draw_for(bound: int) -> tuple[int, int]:
    """Return how many bytes to draw, and the least draw that is made afresh (rejection sampling).

    A spare byte makes the last, short run of values rare. To fold that in would favour the low faces.
    """
    size = bound.bit_length() // 8 + 2
    return size, 256**size // bound * bound


def random_source(random_bytes: Callable[[int], bytes]) -> Source:
    def below(bound: int) -> int:
        size, fair = _draw_for(bound)
        while (draw := int.from_bytes(random_bytes(size))) >= fair:
            pass
        return draw

    def throw(ask: Ask) -> list[Face]:
        count, sides, face, thrown = ask.dice, ask.die.sides, ask.die.by_side, []
        if ask.die.is_deck:
            moved: dict[int, int] = {}  # a shuffle of only the places that are drawn
            for left in range(sides, sides - count, -1):
                place = below(left) % left
                thrown.append(face(moved.get(place, place)))
                moved[place] = moved.get(left - 1, left - 1)
            return thrown
        if count == 1:
            return [face(below(sides) % sides)]
        while count:  # one draw is the digits of a handful of dice
            handful = count if count < _DICE_PER_DRAW else _DICE_PER_DRAW
            draw = below(sides**handful)
            for _ in range(handful):
                thrown.append(face(draw % sides))
                draw //= sides
            count -= handful
        return thrown

    return throw


SYSTEM = random_source(os.urandom)


def seeded_source(seed: int) -> Source:
    from random import Random

    return random_source(Random(seed).randbytes)


class RealDice:
    """A source that hands out given faces in order."""

    def __init__(self, faces: Sequence[int | str]) -> None:
        given = list(faces) if isinstance(faces, Iterable) and not isinstance(faces, str) else [None]
        words = [face for face in given if isinstance(face, str) and len(face) <= limits.TEXT_LENGTH]
        numbers = [face for face in given if isinstance(face, Integral) and abs(face) <= 10**limits.DIGITS]
        if len(words) + len(numbers) < len(given):
            raise BoxcarsError("Faces must be whole numbers or words that a die can show, as in [1, 5, 6].")
        self.faces = [printable(face) if isinstance(face, str) else int(face or 0) for face in given]
        self.used = 0

    def __call__(self, ask: Ask) -> list[Face]:
        wave = self.at_most(ask)
        if len(wave) < ask.dice:
            raise self._too_few(ask, wave)
        return wave

    def at_most(self, ask: Ask) -> list[Face]:
        """Return as much of the wave as has been given."""
        wave: list[Face] = []
        for typed in self.faces[self.used : self.used + ask.dice]:
            self.used += 1
            try:
                wave.append(ask.face(typed, wave))
            except BoxcarsError as error:
                raise BoxcarsError(f"{error.message} Correct face number {self.used}.") from None
        return wave

    def _too_few(self, ask: Ask, wave: list[Face]) -> DiceNeeded:
        die, missing = ask.die, ask.dice - len(wave)
        error = DiceNeeded(
            f"Too few faces: {len(self.faces)} given. Add {missing} more for this step: {ask.prompt()}."
        )
        is_listed = isinstance(die.faces, tuple) or len(die.faces) <= _FACES_WORTH_LISTING
        drawn = wave if die.is_deck else []
        left = [(face, n - drawn.count(face)) for face, n in die.listed()] if is_listed else []
        error.needs = {
            "prompt": ask.prompt(),
            "who": ask.who,
            "count": missing,
            "die": die.name,
            "faces": [face.shows for face, copies in left if copies] if is_listed else None,
            "left": [copies for _, copies in left if copies] if die.is_deck else None,
            "low": die.lowest,
            "high": die.highest,
        }
        return error

    def finish(self) -> None:
        if spare := len(self.faces) - self.used:
            raise BoxcarsError(
                f"Too many faces: the roll ended after {self.used} of the {len(self.faces)} given. "
                f"Take off the last {spare}, or check the roll."
            )
