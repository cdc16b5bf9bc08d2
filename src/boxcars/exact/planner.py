"""Picks the method for a pool, a loop or a task: the first shortcut that fits, or else the general one.

To see why a roll is slow, find the first method here that does not return `None` for it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from boxcars import limits
from boxcars.exact.algebra import arithmetic
from boxcars.exact.algebra.weights import Found, Weights, kept
from boxcars.exact.general import loops, rolled, rounds
from boxcars.exact.general.names import Question
from boxcars.exact.general.pools import Pools, Solving, count_of
from boxcars.exact.general.same_dice import SameDice
from boxcars.exact.general.summaries import View
from boxcars.exact.shortcuts import pools, strides
from boxcars.exact.shortcuts.loops import QuickChain, by_running_total
from boxcars.exact.shortcuts.same_dice import QuickSameDice, thrown_once
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.steps import Keep
from boxcars.model.tree import Constant, Dice, Loop, Node, Scored, rebuilt


class Method(NamedTuple):
    solve: Callable[[Pools], Found | None]
    is_shortcut: bool


POOL_METHODS: Sequence[Method] = (
    Method(pools.compared_looks, is_shortcut=True),
    Method(Pools.dice_alike, is_shortcut=False),
    Method(pools.group, is_shortcut=True),
    Method(pools.pool_by_pool, is_shortcut=True),
    Method(pools.best_of_each, is_shortcut=True),
    Method(pools.face_by_face, is_shortcut=True),
    Method(Pools.wave_by_wave, is_shortcut=False),
    Method(pools.one_kind_at_a_time, is_shortcut=True),
)
"""These are in order of cost. `Pools.hand_by_hand` serves where none of them does."""


def answer(question: Question, solver: Solving) -> Found:
    """Return a weight for each way that the looks can come out together."""
    work = solver.work

    def by_first_method() -> Found:
        asked = Pools(question, solver, QuickSameDice if work.quick else SameDice)
        for solve, is_shortcut in POOL_METHODS:
            if (work.quick or not is_shortcut) and (found := solve(asked)) is not None:
                return found
        return asked.hand_by_hand()

    if (mixture := rolled.by_first_rolled(question, solver)) is not None:
        return mixture
    return work.remembered(question, lambda: kept(by_first_method(), work))


def closed_form(look: Scored, work: Work) -> Weights | None:
    """Solve dice that are only kept and scored, for which planning would take longer than the answer."""
    dice, steps = facts.plain_dice(look), facts.steps_of(look.pool)[1]
    keeps = tuple([step for step in steps if isinstance(step, Keep)])
    if not (work.quick and dice and isinstance(die := dice.die, Die) and len(keeps) == len(steps)):
        return None

    def find() -> Weights | None:
        table = thrown_once(die, count_of(dice), View(keeps, look.score), work)
        return table and kept(table, work)

    return work.remembered(look, find)


def sum_of_copies(roll: Node, copies: int, solver: Solving) -> Weights:
    """Return the sum of several rolls alike. Pools whose dice each score alone are just one larger pool."""
    match rolled.dice_scored_alone(roll) if copies > 1 and solver.work.quick else None:
        case Dice(Constant(int(count)), die) if count * copies <= limits.DICE:

            def larger(part: Node) -> Node:
                return (
                    Dice(Constant(count * copies), die) if isinstance(part, Dice) else rebuilt(part, larger)
                )

            return solver.weights(larger(roll))
    return arithmetic.repeated(solver.weights(roll), copies, solver.work)


def loop_odds(loop: Loop, solver: Solving) -> Weights | Mapping[Any, int]:
    loop, work = loops.without_idle_state(loop), solver.work
    if not work.quick:
        return loops.Chain(loop, solver.spread, work).ends()
    return by_running_total(loop, solver.spread, work) or QuickChain(loop, solver.spread, work).ends()


def task_odds(gain: Weights, goal: int, within: int | None, work: Work) -> Weights:
    is_long = work.quick and strides.fits(gain, goal, within, work)
    return rounds.rounds_to_reach(
        gain, goal, within, work, strides.in_strides if is_long else rounds.round_by_round
    )
