"""Dice and decks, and what one die shows."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from boxcars import limits
from boxcars.errors import DeckRunsOut, LimitError, Unplayable
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Number, Value, spell_number, whole

_SIDES_WORTH_LISTING = 100
Symbols: TypeAlias = tuple[tuple[str, int], ...]
"""How many of each symbol, in order of their names."""


class Face(NamedTuple):
    worth: int
    symbols: Symbols
    shows: int | str


class Die(Frozen):
    """A die, or the cards of a deck."""

    name: str
    faces: range | tuple[Face, ...]
    """All different, and in rising order."""
    copies: tuple[int, ...] = ()
    """How often each listed face comes."""
    is_deck: bool = False
    rerolls: tuple[Any, ...] = ()
    """`ThrowAgain` steps that every throw of it goes through, those of added dice too."""

    @staticmethod
    def of(name: str, faces: Mapping[Face, int], is_deck: bool = False) -> Die:
        order = sorted(faces, key=lambda face: (face.worth, face.symbols, str(face.shows)))
        return Die(name, tuple(order), tuple(map(faces.__getitem__, order)), is_deck)

    @staticmethod
    def numbered(name: str, weights: Mapping[int, int]) -> Die:
        return Die.of(name, {Face(worth, (), worth): weight for worth, weight in weights.items()})

    @staticmethod
    def with_sides(number: Number) -> Die:
        if (sides := whole(number, "The number of sides")) < 1:
            raise Unplayable("A die needs at least 1 side, as in d6.")
        if sides > limits.SIDES:
            raise LimitError(f"{sides:,} sides are past the limit of {limits.SIDES:,}. Use a smaller die.")
        return Die(f"d{sides}", range(1, sides + 1))

    def __lt__(self, other: Die) -> bool:
        return self.name < other.name

    @cached_property
    def sides(self) -> int:
        return sum(self.copies) or len(self.faces)

    @cached_property
    def lowest(self) -> int:
        return self.faces.start if isinstance(self.faces, range) else self.faces[0].worth

    @cached_property
    def highest(self) -> int:
        return self.faces.stop - 1 if isinstance(self.faces, range) else self.faces[-1].worth

    @cached_property
    def marks(self) -> Marks:
        """The marks of a face that has no symbols."""
        return Marks(die=self)

    @cached_property
    def showing(self) -> dict[int | str, Face]:
        """The listed faces, by what they show."""
        return {} if isinstance(self.faces, range) else {face.shows: face for face in self.faces}

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(name for face in self.showing.values() for name, _ in face.symbols)

    @cached_property
    def by_side(self) -> Callable[[int], Face]:
        """Gives the face on each side, counted from 0."""
        if self.sides <= _SIDES_WORTH_LISTING:
            return self.every_side().__getitem__
        faces, ends = self.faces, list(accumulate(self.copies))
        if isinstance(faces, range):
            return lambda side: Face(faces[side], (), faces[side])
        return lambda side: faces[bisect_right(ends, side)]

    def listed(self) -> Iterable[tuple[Face, int]]:
        """Return each face, and how often it comes."""
        if isinstance(self.faces, range):
            return ((Face(worth, (), worth), 1) for worth in self.faces)
        return zip(self.faces, self.copies, strict=True)

    def every_side(self) -> list[Face]:
        """Return the face on each side, or each card of a deck."""
        return [face for face, copies in self.listed() for _ in range(copies)]

    def weights(self, which: Die | None = None) -> dict[Shown, int]:
        """Return what one throw ends up showing, marked as being of the die `which`, if that matters."""
        plain = Marks(die=which or NO_DIE)
        fresh: dict[Shown, int] = {}
        if isinstance(self.faces, range):
            fresh = {(worth, plain): 1 for worth in self.faces}
        else:
            for face, copies in self.listed():
                shown = (face.worth, plain._replace(symbols=face.symbols) if face.symbols else plain)
                fresh[shown] = fresh.get(shown, 0) + copies
        weights = fresh
        for step in self.rerolls:
            picked = {shown for shown in fresh if step.selector.met_by(*shown)}
            again = sum(weights.get(shown, 0) for shown in picked)
            new = fresh if step.once else {shown: n for shown, n in fresh.items() if shown not in picked}
            total = sum(new.values())
            standing = {shown: n * total for shown, n in weights.items() if shown not in picked}
            weights = {shown: standing.get(shown, 0) + again * n for shown, n in new.items()}
        return {shown: weight for shown, weight in weights.items() if weight} if self.rerolls else weights


NO_DIE = Die("", range(0))


class Marks(NamedTuple):
    """All that tells apart two dice of the same worth. Of those, the one with lower marks ranks lower."""

    symbols: Symbols = ()
    die: Die = NO_DIE
    added: bool = False
    """Last in rank, so that the odds may forget it wherever no score asks for it."""

    def as_added(self) -> Marks:
        return Marks(self.symbols, self.die, True)

    def amount(self, symbol: str) -> int:
        return next((amount for name, amount in self.symbols if name == symbol), 0)


UNMARKED = Marks()
Shown: TypeAlias = tuple[Value, Marks]
"""A die's worth and its marks."""
Shows: TypeAlias = tuple[Shown, ...]
"""What the dice of a pool show, in rising order."""


def without(dice: Shows, others: Shows) -> Shows:
    """Return the dice that are left when each of the others takes away one that shows the same."""
    taken, left = Counter((worth, marks.symbols) for worth, marks in others), []
    for worth, marks in dice:
        if taken[worth, marks.symbols]:
            taken[worth, marks.symbols] -= 1
        else:
            left.append((worth, marks))
    return tuple(left)


def symbols_in(shows: str) -> Symbols:
    """Count the symbols on a face. Each word is one of its symbol."""
    return tuple(sorted(Counter(re.findall(r"[a-z][a-z0-9_]*", shows.lower())).items()))


def dice_count(count: Number) -> int:
    """Return the size of a pool, refused if it cannot be thrown."""
    if count.denominator > 1 or count < 0:
        raise Unplayable(
            f"Cannot throw {spell_number(count)} dice. "
            "The number of dice must be whole and at least 0: use floor(...) or max(0, ...)."
        )
    if count > limits.DICE:
        raise LimitError(f"{count:,} dice are past the limit of {limits.DICE:,} in one roll. Throw fewer.")
    return count.numerator


def refuse_short_deck(wanted: int, left: int) -> None:
    if wanted > left:
        raise DeckRunsOut(
            f"Cannot draw {wanted:,} from a deck with {left:,} left. Draw fewer, or add cards to the deck."
        )
