"""A flow says which dice pass through the steps of a look, of those that show the worth being visited."""

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

from boxcars.exact.general.hands import Copies, cards_without
from boxcars.model.dice import Shown
from boxcars.model.numbers import ANYTHING, Span, Value, estimate
from boxcars.model.scores import Points
from boxcars.model.steps import Only
from boxcars.model.tree import Beats, Node, Scored

Flow: TypeAlias = Callable[[Sequence[Copies], list[int]], Copies]
"""It is given each pool's dice of the worth being visited, in rising order, and the slots of the keeps."""
LOST = "lost"
"""The state of a look that has met a die whose worth is known only by its bounds."""
_COPIES: Callable[[tuple[Shown, int]], int] = itemgetter(1)


class _Vague(Exception):
    pass


def gained(look: Node, flow: Flow, shown: Sequence[Copies], state: list[int]) -> Any:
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
        return sum(map(_COPIES, dice))
    return tuple([die for die, n in dice for _ in range(n)])


def mixed(parts: Sequence[Flow], shown: Sequence[Copies], state: list[int]) -> Copies:
    return sorted([each for flow in parts for each in flow(shown, state)], key=lambda each: each[0][1])


def _refuse_vague(dice: Copies) -> None:
    [(worth, _), _] = dice[0]
    if isinstance(worth, Span):
        raise _Vague


def only(flow: Flow, step: Only, shown: Sequence[Copies], state: list[int]) -> Copies:
    dice = flow(shown, state)
    truths = [step.condition.truth(*die) for die, _ in dice]
    if Span(0, 1) in truths:
        raise _Vague
    return [each for each, truth in zip(dice, truths, strict=True) if truth != step.drop]


def without(ours: Copies, theirs: Copies) -> Copies:
    if not (ours and theirs):
        return ours
    _refuse_vague(ours)
    return cards_without(ours, theirs)


def beaten(ours: Flow, theirs: Flow, slot: int, shown: Sequence[Copies], state: list[int]) -> Copies:
    """Return their dice whose partners were higher.

    The slot holds how many more of ours than theirs have gone by.
    """
    first, second = ours(shown, state), theirs(shown, state)
    lead, waiting = state[slot], sum(map(_COPIES, second))
    state[slot] += sum(map(_COPIES, first)) - waiting
    if first and second:
        _refuse_vague(first)
    return [(second[0][0], min(lead, waiting))] if lead > 0 and waiting else []


def keep(
    flow: Flow, slot: int, ranks: tuple[int, float], downward: bool, shown: Sequence[Copies], state: list[int]
) -> Copies:
    """Return the dice whose ranks lie in a range. The slot holds how many have gone by."""
    dice, seen, (start, stop), kept = flow(shown, state), state[slot], ranks, []
    for die, n in reversed(dice) if downward else dice:
        if (number := int(min(seen + n, stop)) - max(seen, start)) > 0:
            kept.append((die, number))
        seen += n
    state[slot] = min(seen, start if stop == math.inf else int(stop))
    return kept[::-1] if downward else kept
