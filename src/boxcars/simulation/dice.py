"""One pool's dice in many rolls are flat arrays with an entry for each die. New ones come from the bag."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from boxcars import limits
from boxcars.model.dice import UNMARKED, Die, Marks, Shows, refuse_short_deck
from boxcars.model.numbers import COMPARISONS
from boxcars.model.selectors import Condition
from boxcars.simulation.columns import Array, Column, numbered

_SAFE_IN_64_BITS = 10**12
_SMALL_SIDES = 2**12
_MOST_DICE_IN_A_WAVE = 20_000_000


class Pools(NamedTuple):
    rolls: int
    roll: Array
    """Which roll each die belongs to."""
    worth: Array
    mark: Array
    """Each die's place in `Bag.marks`."""
    deck: Pools | None = None
    """The cards that are left to draw, shuffled, and in order of their rolls."""
    rows: int = 0
    """The arrays start with this many rows of one die for each roll, which are quick to add up."""

    def only_dice(self, which: Array) -> Pools:
        return Pools(self.rolls, self.roll[which], self.worth[which], self.mark[which], self.deck)

    def only(self, rolls: Array) -> Pools:
        places = np.full(self.rolls, -1, np.int32)
        places[rolls] = np.arange(rolls.size)
        kept = places[self.roll] >= 0
        deck = self.deck and self.deck.only(rolls)
        return Pools(rolls.size, places[self.roll[kept]], self.worth[kept], self.mark[kept], deck)

    @staticmethod
    def mixed(pools: Sequence[Pools]) -> Pools:
        """Return, for each roll, the dice of all the pools."""
        roll, worth, mark = map(np.concatenate, zip(*(pool[1:4] for pool in pools), strict=True))
        return Pools(pools[0].rolls, roll, worth, mark, rows=pools[0].rows)

    @staticmethod
    def joined(pools: Sequence[Pools]) -> Pools:
        """Return the rolls of one pool after those of another."""
        starts = np.cumsum([0, *(pool.rolls for pool in pools)])
        moved = [
            pool._replace(rolls=int(starts[-1]), roll=pool.roll + start, rows=0)
            for pool, start in zip(pools, starts, strict=False)
        ]
        decks = [pool.deck for pool in pools if pool.deck]
        return Pools.mixed(moved)._replace(deck=Pools.joined(decks) if len(decks) == len(pools) else None)

    def sums(self, points: Array) -> Array:
        """Add up a number for each die, roll by roll."""
        even, wide = self.rows * self.rolls, np.promote_types(points.dtype, np.int64)
        narrow = np.int32 if points.dtype == np.int16 else wide
        totals = points[:even].reshape(self.rows, self.rolls).sum(0, narrow).astype(wide, copy=False)
        np.add.at(totals, self.roll[even:], points[even:].astype(wide, copy=False))
        return totals  # type: ignore[no-any-return]

    def sizes(self) -> Array:
        return np.bincount(self.roll, minlength=self.rolls)


def places_in_runs(keys: Array) -> Array:
    """Return how many equal keys come before each of some sorted ones: 4, 4, 7, 7, 7 gives 0, 1, 0, 1, 2."""
    index = np.arange(keys.size)
    return index - np.maximum.accumulate(np.where(np.r_[True, keys[1:] != keys[:-1]][: keys.size], index, 0))


def exact_array(numbers: Sequence[Any]) -> Array:
    """Return the numbers as an array, which holds Python's own wherever 64 bits could overflow or round."""
    is_small = all(type(number) is int and abs(number) < _SAFE_IN_64_BITS for number in numbers)
    return np.array(numbers, np.int64 if is_small else object)


class OutOfTime(Exception):
    """The run's time is up, and this batch is given up."""


class Bag:
    """Throws the dice of one batch, and numbers their marks."""

    def __init__(self, random: np.random.Generator, rolls: int, deadline: float) -> None:
        self.deadline = deadline
        self.random, self.most, self.thrown = random, limits.DICE * rolls, 0
        self.marks = [UNMARKED]
        self._places = {UNMARKED: 0}
        self._faces: dict[Die, tuple[Array, Array, Array]] = {}

    def check_time(self) -> None:
        if monotonic() > self.deadline:
            raise OutOfTime

    def mark(self, marks: Marks) -> int:
        if marks not in self._places:
            self._places[marks] = len(self.marks)
            self.marks.append(marks)
        return self._places[marks]

    def of_marks(self, find: Callable[[Marks], Any], mark: Array) -> Array:
        return np.array([find(marks) for marks in list(self.marks)]).take(mark)

    def as_added(self, mark: Array) -> Array:
        return self.of_marks(lambda marks: np.int32(self.mark(marks.as_added())), mark)

    def met(self, condition: Condition, worth: Array, mark: Array) -> Array:
        if condition.symbols:
            return self.of_marks(lambda marks: condition.met_by(0, marks), mark)
        if not condition.tests:
            return worth == exact_array([marks.die.highest for marks in self.marks])[mark]  # type: ignore[no-any-return]
        return reduce(np.logical_or, (COMPARISONS[sign](worth, number) for sign, number in condition.tests))  # type: ignore[no-any-return]

    def in_order(self, pools: Pools) -> Array:
        """Return the places of the dice, by roll and then from the lowest in rank."""
        worths, rank = numbered(pools.worth)
        ranks = np.argsort(sorted(range(len(self.marks)), key=self.marks.__getitem__))
        return np.argsort((pools.roll * np.int64(len(worths)) + rank) * len(ranks) + ranks[pools.mark])

    def hands(self, pools: Pools) -> Column:
        """Return what each roll's dice show, from the lowest up."""
        dice = pools.only_dice(self.in_order(pools))
        worths, worth = numbered(dice.worth)
        table = np.full((pools.rolls, max(pools.sizes().max(), 1)), -1)  # a row for each roll
        table[dice.roll, places_in_runs(dice.roll)] = worth * len(self.marks) + dice.mark
        rows, places = np.unique(table, axis=0, return_inverse=True)
        shown = [(each, marks) for each in worths for marks in self.marks]
        hands = [tuple(shown[code] for code in row if code >= 0) for row in rows.tolist()]
        return Column.picking(hands, places.ravel())

    def count(self, dice: int) -> int:
        self.check_time()
        self.thrown += dice
        if self.thrown > self.most or dice > _MOST_DICE_IN_A_WAVE:
            raise limits.too_many_dice()
        return dice

    def faces(self, die: Die) -> tuple[Array, Array, Array]:
        """Return each face's worth, mark and copies."""
        if die not in self._faces:
            faces, copies = zip(*die.listed(), strict=True)
            marks = [self.mark(die.marks._replace(symbols=face.symbols)) for face in faces]
            worths = exact_array([face.worth for face in faces])
            self._faces[die] = worths, np.array(marks, np.int32), exact_array(copies)
        return self._faces[die]

    def throw(self, die: Die, count: int) -> tuple[Array, Array]:
        worth, mark = self._plain_throw(die, count)
        for step in die.rerolls:
            going = np.flatnonzero(self.met(step.selector, worth, mark))
            while going.size:
                worth[going], mark[going] = self._plain_throw(die, going.size)
                if step.once:
                    break
                going = going[self.met(step.selector, worth[going], mark[going])]
        return worth, mark

    def _plain_throw(self, die: Die, count: int) -> tuple[Array, Array]:
        self.count(count)
        if isinstance(die.faces, range) and (largest := max(-die.lowest, die.highest)) < _SAFE_IN_64_BITS:
            if largest < _SMALL_SIDES:
                worth = self._small(die.faces, count)
            else:
                worth = self.random.integers(die.lowest, die.highest + 1, count)
            return worth, np.full(count, self.mark(die.marks), np.int32)
        worths, marks, copies = self.faces(die)
        if die.sides < _SAFE_IN_64_BITS:
            places = np.searchsorted(np.cumsum(copies), self.random.integers(0, die.sides, count), "right")
        else:  # each chance is then right to 16 digits
            places = self.random.choice(len(copies), count, p=[n / die.sides for n in copies.tolist()])
        return worths[places], marks[places]

    def _small(self, faces: range, count: int) -> Array:
        """Throw by Lemire's method on 16 bits a die, which is several times as quick as NumPy's own."""
        bits = self.random.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        scaled = np.multiply(bits, len(faces), dtype=np.uint32)
        unfair = np.flatnonzero(bits * np.uint16(len(faces)) < 2**16 % len(faces))
        worth: Array = np.right_shift(scaled, 16, out=scaled).astype(np.int16)
        worth += faces.start
        if unfair.size:
            worth[unfair] = self._small(faces, unfair.size)
        return worth

    def whole_deck(self, cards: Die, rolls: int) -> Pools:
        worths, marks, copies = self.faces(cards)
        if cards.sides * rolls > _MOST_DICE_IN_A_WAVE:
            raise limits.too_many_dice()
        return _in_every_roll(np.repeat(worths, copies), np.repeat(marks, copies), rolls)

    def known_dice(self, shows: Shows, rolls: int) -> Pools:
        marks = np.array([self.mark(marks) for _, marks in shows], np.int32)
        return _in_every_roll(exact_array([worth for worth, _ in shows]), marks, rolls)

    def shuffled(self, cards: Pools) -> Pools:
        draws = self.random.integers(0, 1 << 40, cards.roll.size)
        return cards.only_dice(np.argsort(cards.roll.astype(np.int64) << 40 | draws))


def _in_every_roll(worths: Array, marks: Array, rolls: int) -> Pools:
    owners = np.repeat(np.arange(rolls, dtype=np.int32), worths.size)
    return Pools(rolls, owners, np.tile(worths, rolls), np.tile(marks, rolls))


def dealt(deck: Pools, counts: Array) -> Pools:
    """Return the top cards for each roll, in order of their rolls, with the rest as their deck."""
    deck = deck._replace(deck=None).only_dice(np.argsort(deck.roll, kind="stable"))
    if (short := np.flatnonzero(counts > (sizes := deck.sizes()))).size:
        refuse_short_deck(int(counts[short[0]]), int(sizes[short[0]]))
    is_drawn = places_in_runs(deck.roll) < counts[deck.roll]
    return deck.only_dice(is_drawn)._replace(deck=deck.only_dice(~is_drawn))
