"""A die that explodes more than once over, as in `1d6!ro1!`, still has a ratio as its generating function."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

from boxcars.exact.algebra.polynomials import ONE, Polynomial, times
from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.general.die_by_die import DieByDie, DieStep, Faces, is_endless
from boxcars.exact.shortcuts import series
from boxcars.exact.work import Work
from boxcars.model.numbers import Span
from boxcars.model.scores import Points, Total
from boxcars.model.steps import ThrowAgain, adds_dice


class _Ratio(NamedTuple):
    """The chance of each score is a coefficient of top / bottom."""

    top: Polynomial
    bottom: Polynomial


class _Falls(Exception):
    """A die can take points away, so the series has no first term."""


def one_score(
    dice: DieByDie, faces: Faces, steps: Sequence[DieStep], score: Points, n: int
) -> Weights | None:
    if score == Total() and isinstance(last := steps[-1], ThrowAgain) and last.effect == "compound":
        steps = [*steps[:-1], last.but(effect="add")]  # for a total, the two are the same
    if any(is_endless(step) and not adds_dice(step) for step in steps):
        return None
    try:
        top, bottom = _ratio(dice, faces, steps, score)
    except _Falls:
        return None
    return series.of_ratio(top, bottom, n, dice.work)


def _ratio(dice: DieByDie, faces: Faces, steps: Sequence[DieStep], score: Points) -> _Ratio:
    """Return the generating function of one die with all that it adds, built up step by step."""
    place = next((place for place, step in enumerate(steps) if adds_dice(step)), len(steps))
    faces, work = dice.changed(faces, steps[:place]), dice.work
    if place == len(steps) or not faces:
        points = mapped(faces, lambda die: score.points(*die)) or {0: 1}
        if any(isinstance(each, Span) or each < 0 for each in points):
            raise _Falls
        return _Ratio(cast(Polynomial, dict(points)), {0: sum(points.values())})
    step, rest = cast(ThrowAgain, steps[place]), steps[place + 1 :]
    parts = (*dice.split(faces, step)[:2], *dice.added(step))
    stop, again, last, link = (_ratio(dice, part, rest, score) for part in parts)
    stopping, going, ending, linking = (sum(part.values()) for part in parts)
    # Any number of added dice that go again: ending / (ending + linking - linking * link).
    run = _Ratio(_mix(link.bottom, ending), _mix(link.bottom, ending + linking, link.top, -linking))
    more = _product(_product(again, last, work), run, work)
    first, second = _product(stop, _Ratio(more.bottom, more.bottom), work), times(more.top, stop.bottom)
    top, bottom = _mix(first.top, stopping, second, going), _mix(first.bottom, stopping + going)
    shared = math.gcd(*top.values(), *bottom.values())
    return _Ratio(*({power: n // shared for power, n in side.items()} for side in (top, bottom)))


def _product(a: _Ratio, b: _Ratio, work: Work) -> _Ratio:
    work.expect(4 * len(a.top) * len(b.top), a.bottom[0].bit_length(), b.bottom[0].bit_length())
    return _Ratio(times(a.top, b.top), times(a.bottom, b.bottom))


def _mix(a: Polynomial, share: int, b: Polynomial = ONE, other_share: int = 0) -> Polynomial:
    """Return `a` times its share, plus `b` times its share."""
    both = {power: a.get(power, 0) * share + b.get(power, 0) * other_share for power in a.keys() | b.keys()}
    return {power: weight for power, weight in both.items() if weight}
