"""A summary is what must be remembered about some dice in order to score them later, and no more.

For `10d6kh2` it is the two highest so far, and for a total it is only the points.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, cast

from boxcars.model.dice import Shown, Shows
from boxcars.model.numbers import ANYTHING, Bound, Span, Value, between, ends, hull
from boxcars.model.scores import Points, Score
from boxcars.model.steps import Keep, window
from boxcars.model.tree import Node, Scored, Stepped

Seen: TypeAlias = Value | Shows


class View(NamedTuple):
    """One thing to find out about a pool. With no score, it is the kept dice themselves."""

    keeps: tuple[Keep, ...]
    score: Score | None

    @property
    def is_additive(self) -> bool:
        return not self.keeps and isinstance(self.score, Points)

    def of(self, pool: Node) -> Node:
        """Return the view as a look at a pool."""
        for keep in self.keeps:
            pool = Stepped(pool, keep)
        return pool if self.score is None else Scored(pool, self.score)


WHOLE_HAND = View((), None)


def ranked(dice: Shows) -> Shows:
    """Sort dice. With spans, the k-th die lies between the k-th low end and the k-th high end."""
    try:
        return tuple(sorted(dice))
    except TypeError:
        by_low = sorted(dice, key=lambda die: (ends(die[0])[0], die[1]))
        highs = sorted(ends(worth)[1] for worth, _ in dice)
        pairs = zip(by_low, highs, strict=True)
        return tuple((between(ends(worth)[0], high), marks) for (worth, marks), high in pairs)


def scored(view: View, dice: Shows) -> Seen:
    start, stop = window(view.keeps, len(dice))
    kept = dice[start:stop]
    if view.score is None:
        return kept
    if isinstance(view.score, Points):
        return sum([view.score.points(*die) for die in kept], 0)
    if any(isinstance(worth, Span) for worth, _ in kept):
        return view.score.bounds(len(kept), hull(worth for worth, _ in kept))
    return cast(Value, view.score.of(kept))


def growth(view: View, worth: Value) -> Span:
    """Return bounds on how a score can change when more dice, each within `worth`, join the pool."""
    if isinstance(view.score, Points):
        rises = ends(view.score.bounds(1, worth))[0] >= 0 and all(keep.drop for keep in view.keeps)
    else:
        rises = bool(view.score and view.score.rises and not view.keeps)
    return Span(0, math.inf) if rises else ANYTHING


class Summary(NamedTuple):
    dice: Shows
    """The dice whose rank may yet matter."""
    points: tuple[Value, ...]
    """The scores of the others."""
    more: bool = False
    """Whether there may be more dice than these, too unlikely to be followed."""
    lost: bool = False
    """Whether nothing at all is known."""


class Summariser:
    """Sums up dice for some views, so that hands which will score alike become one state."""

    def __init__(self, views: Sequence[View], worth: Value) -> None:
        self.views, self.worth = views, worth
        self.lowest: Bound = math.inf
        self.highest: Bound = 0
        """So many dice are remembered from each end."""
        self.scores: tuple[Points, ...] = ()
        keeps = views[0].keeps
        keep_alike = all(view.keeps == keeps for view in views)
        if keep_alike and (first := next((keep for keep in keeps if not keep.drop), None)):
            needed = sum(keep.number for keep in keeps[: keeps.index(first) + 1])
            self.lowest, self.highest = (0, needed) if first.highest else (needed, 0)
        elif keep_alike and all(isinstance(view.score, Points) for view in views):
            self.lowest = sum(keep.number for keep in keeps if not keep.highest)
            self.highest = sum(keep.number for keep in keeps if keep.highest)
            self.scores = tuple(cast(Points, view.score) for view in views)
        self.is_bounded = not self.scores and self.lowest < math.inf
        self.empty = Summary((), (0,) * len(self.scores))
        self.lost = self.empty._replace(more=True, lost=True)

    def of(self, die: Shown) -> Summary:
        if self.lowest or self.highest:
            return Summary((die,), self.empty.points)
        return Summary((), tuple([score.points(*die) for score in self.scores]))

    def merge(self, a: Summary, b: Summary) -> Summary:
        if a.lost or b.lost:
            return self.lost
        dice, sums = ranked(a.dice + b.dice), [x + y for x, y in zip(a.points, b.points, strict=True)]
        if len(dice) > self.lowest + self.highest:
            start, stop = int(self.lowest), len(dice) - int(self.highest)
            for place, score in enumerate(self.scores):
                sums[place] += sum((score.points(*die) for die in dice[start:stop]), 0)
            dice = dice[:start] + dice[stop:]
        return Summary(dice, tuple(sums), a.more or b.more)

    def read(self, summary: Summary) -> tuple[Seen, ...]:
        if summary.lost:
            return (ANYTHING,) * len(self.views)
        results = [scored(view, summary.dice) for view in self.views]
        for place, extra in enumerate(summary.points):
            results[place] = cast(Value, results[place]) + extra
        return with_more(self.views, tuple(results), self.worth) if summary.more else tuple(results)


def with_more(views: Sequence[View], results: tuple[Seen, ...], worth: Value) -> tuple[Seen, ...]:
    """Return bounds on the results, given that the pool may hold more dice than were scored."""
    return tuple(
        ANYTHING if isinstance(result, tuple) else result + growth(view, worth)
        for view, result in zip(views, results, strict=True)
    )
