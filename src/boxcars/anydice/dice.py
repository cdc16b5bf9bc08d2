"""AnyDice's dice: weights from `exact`, with the empty die and with what the depth limits cut off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from boxcars.anydice import cuts
from boxcars.anydice.cuts import UNCUT, Cut
from boxcars.exact.algebra import polynomials, weights
from boxcars.exact.algebra.arithmetic import Known
from boxcars.exact.algebra.polynomials import Polynomial, lowest_terms
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.shortcuts.keeping import total_by_rank
from boxcars.exact.work import Work

_MOST_BITS, _ROUNDED_BITS = 20_000, 4000


class Dice:
    """So many dice alike. They never change, so one that is met again is known by its identity."""

    __slots__ = ("_sum", "count", "cut", "faces", "total")

    def __init__(self, faces: Polynomial, cut: Cut = UNCUT, count: int | None = None) -> None:
        self.faces, self.cut, self.total = faces, cut, sum(faces.values())
        self.count = int(bool(faces)) if count is None else count
        self._sum: Dice | None = None

    def summed(self, work: Work) -> Dice:
        """Return one die with the odds of their total."""
        if self.count <= 1:
            return self
        if self._sum is None:
            self._sum = Dice(polynomials.power(self.faces, self.count, work), self.cut)
        return self._sum

    @property
    def table(self) -> Weights:
        """The odds of one of them."""
        return Weights(cast(Known, self.faces), self.total)

    @property
    def bits(self) -> int:
        return self.total.bit_length()


EMPTY = Dice({})


def rounded(dice: Dice, work: Work) -> Dice:
    """Shorten very long weights. A loop that feeds a die to itself doubles their length at each turn."""
    if work.exact or dice.bits <= _MOST_BITS:
        return dice
    shift = dice.bits - _ROUNDED_BITS
    faces = {face: weight >> shift or 1 for face, weight in dice.faces.items()}
    return Dice(faces, dice.cut._replace(by_rounding=1.0), dice.count)


def mapped(die: Dice, change: Callable[[int], int], work: Work) -> Dice:
    work.expect(2 * len(die.faces), die.bits)
    faces = dict(zip(map(change, die.faces), die.faces.values(), strict=True))
    if len(faces) < len(die.faces):  # some faces have become one
        faces = lowest_terms(weights.mapped(die.faces, change))
    return Dice(faces, die.cut)


def mixed(numbers: Mapping[int, int], branches: Mapping[Dice, int], choice: Cut, work: Work) -> Dice:
    """Return one of the numbers or dice, each as likely as its weight. An empty die drops out."""
    total = sum(numbers.values()) + sum(branches.values())
    cut = cuts.over_branches(choice, ((share, dice.cut) for dice, share in branches.items()), total)
    parts = [(share, dice.summed(work).faces) for dice, share in branches.items() if dice.faces]
    die = rounded(Dice(weights.mixed([(sum(numbers.values()), numbers), *parts], work), cut), work)
    work.expect(4, die.bits, die.bits)
    return Dice(lowest_terms(die.faces), die.cut)


def picked(dice: Dice, times: Sequence[int], work: Work) -> Dice:
    """Return the sum in which the highest die counts `times[0]` times, the next `times[1]`, and so on."""
    if not dice.faces or all(each == 1 for each in times):
        return dice.summed(work)
    return Dice(lowest_terms(total_by_rank(dice.faces, times, work)), dice.cut)


def exploded(dice: Dice, depth: int, work: Work) -> Dice:
    """Return `[explode]` of a die. The last throw that the depth allows keeps its top face, and stops."""
    if not (die := dice.summed(work)).faces:
        return die
    top, bits = max(die.faces), (depth + 1) * die.bits
    work.expect((depth + 1) * len(die.faces), bits, die.bits)
    work.hold((depth + 1) * len(die.faces), bits)
    faces: Polynomial = defaultdict(int)
    scale = die.total**depth
    for throws in range(depth + 1):
        for face, weight in die.faces.items():
            if face != top or throws == depth:
                faces[throws * top + face] += weight * scale
        scale = scale // die.total * die.faces[top]
    again = die.faces[top] / die.total
    further = sum(again**throws for throws in range(depth + 1))
    stopped = Cut(by_explode_depth=cuts.part(again ** (depth + 1), 1))
    inner = die.cut if die.cut is UNCUT else Cut(*(min(chance * further, 1.0) for chance in die.cut))
    return Dice(dict(faces), cuts.over_branches(inner, [(1, stopped)], 1))
