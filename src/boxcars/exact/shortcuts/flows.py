"""A flow says which dice pass through the steps of a look, of those that show the worth being visited."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from boxcars.model.dice import Shown
from boxcars.model.numbers import ANYTHING, Span, Value, estimate
from boxcars.model.scores import Points
from boxcars.model.steps import Only
from boxcars.model.tree import Beats, Node, Scored

Showing: TypeAlias = list[tuple[Shown, int]]
"""The dice of a pool that have the worth being visited, in rising order, each with how many."""
Flow: TypeAlias = Callable[[Sequence[Showing], list[int]], Showing]
LOST = "lost"
"""The state of a look that has met a die whose worth is known only by its bounds."""


class _Vague(Exception):
    pass


def gained(look: Node, flow: Flow, shown: Sequence[Showing], state: list[int]) -> Any:
    """Return what the dice of one worth add to a look: points, a number of dice, or the dice themselves."""
    score = look.score if isinstance(look, Scored) else None
    try:
        dice = flow(shown, state)
    except _Vague:
        return ANYTHING if isinstance(score, Points) or isinstance(look, Beats) else LOST
    if isinstance(score, Points):
        gain: Value = 0
        for die, n in dice:
            each = score.points(*die)
            gain += estimate("*", [each, n]) if isinstance(each, Span) else each * n
        return gain
    if score or isinstance(look, Beats):
        return sum([n for _, n in dice])
    return tuple([die for die, n in dice for _ in range(n)])


def in_order(dice: Showing) -> Showing:
    return sorted(dice, key=lambda each: each[0][1])


def _refuse_vague(*pools: Showing) -> None:
    if all(pools) and isinstance(pools[0][0][0][0], Span):
        raise _Vague


def only(flow: Flow, step: Only, shown: Sequence[Showing], state: list[int]) -> Showing:
    dice = flow(shown, state)
    truths = [step.condition.truth(*die) for die, _ in dice]
    if Span(0, 1) in truths:
        raise _Vague
    return [each for each, truth in zip(dice, truths, strict=True) if truth != step.drop]


def without(ours: Showing, theirs: Showing) -> Showing:
    _refuse_vague(ours, theirs)
    taken, left = defaultdict[Any, int](int), []
    for (_, marks), n in theirs:
        taken[marks.symbols] += n
    for die, n in ours:
        gone = min(n, taken[die[1].symbols])
        taken[die[1].symbols] -= gone
        if n > gone:
            left.append((die, n - gone))
    return left


def beaten(ours: Flow, theirs: Flow, slot: int, shown: Sequence[Showing], state: list[int]) -> Showing:
    """Return their dice whose partners were higher.

    The slot holds how many more of ours than theirs have gone by.
    """
    first, second = ours(shown, state), theirs(shown, state)
    lead, waiting = state[slot], sum(n for _, n in second)
    state[slot] += sum(n for _, n in first) - waiting
    _refuse_vague(first, second)
    return [(second[0][0], min(lead, waiting))] if lead > 0 and waiting else []


def keep(
    flow: Flow,
    slot: int,
    start: int,
    stop: float,
    downward: bool,
    shown: Sequence[Showing],
    state: list[int],
) -> Showing:
    """Return the dice whose ranks lie from `start` to `stop`. The slot holds how many have gone by."""
    dice, seen, kept = flow(shown, state), state[slot], []
    for die, n in reversed(dice) if downward else dice:
        if (number := int(min(seen + n, stop)) - max(seen, start)) > 0:
            kept.append((die, number))
        seen += n
    state[slot] = min(seen, start if stop == math.inf else int(stop))
    return kept[::-1] if downward else kept
