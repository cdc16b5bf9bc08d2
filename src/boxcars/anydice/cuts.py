"""A cut says how much of a roll's chance the two depth limits touched."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_SMALLEST = math.nextafter(0, 1)


class Cut(NamedTuple):
    """The chance that each limit stopped some part of a roll. It is never understated."""

    by_explode_depth: float = 0.0
    by_function_depth: float = 0.0
    by_rounding: float = 0.0
    """Above 0 if weights were rounded on the way, which is only done where no fraction is asked for."""


UNCUT = Cut()


def either(first: Cut, second: Cut) -> Cut:
    """Return the cut of a result that rests on two independent rolls."""
    if first is UNCUT or second is UNCUT:
        return second if first is UNCUT else first
    return Cut(*(a + b - a * b for a, b in zip(first, second, strict=True)))


def in_any(cut: Cut, rolls: int) -> Cut:
    """Return the cut of a result that rests on so many independent rolls alike."""
    if cut is UNCUT or not rolls:
        return UNCUT
    return Cut(*(-math.expm1(rolls * math.log1p(-chance)) if chance < 1 else 1.0 for chance in cut))


def over_branches(choice: Cut, branches: Iterable[tuple[int, Cut]], total: int) -> Cut:
    """Return the cut of a roll that picks a branch. A throw that is cut in both counts twice."""
    shares = [(weight / total, cut) for weight, cut in branches if cut is not UNCUT]
    if not shares:
        return choice
    inside = (math.fsum(part(share, cut[kind]) for share, cut in shares) for kind in range(len(choice)))
    return Cut(*(min(own + more, 1.0) for own, more in zip(choice, inside, strict=True)))


def part(share: float, chance: float) -> float:
    """Return a share of a chance. What is possible is never 0, even where a float would round to it."""
    return max(share * chance, _SMALLEST) if chance else 0.0
