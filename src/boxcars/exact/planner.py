"""Picks the method for a pool, a loop or a task: the first shortcut that fits, or else the general one.

To see why a roll is slow, find the first method here that does not return `None` for it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from boxcars import limits
from boxcars.exact.algebra import arithmetic
from boxcars.exact.algebra.weights import Found, Weights, kept
from boxcars.exact.general import loops, names, rolled, rounds
from boxcars.exact.general.names import Question
from boxcars.exact.general.pools import Pools, Solving, count_of
from boxcars.exact.general.same_dice import SameDice
from boxcars.exact.general.simplify import simplified
from boxcars.exact.general.summaries import View
from boxcars.exact.shortcuts import merging, pools, races, strides
from boxcars.exact.shortcuts.loops import (
    QuickChain,
    by_running_total,
    knowing_it_goes_on,
    with_tests_as_state,
)
from boxcars.exact.shortcuts.names import by_order, dealt_together, wild_cards_first
from boxcars.exact.shortcuts.same_dice import QuickSameDice, thrown_once
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dealing import with_cards_passed_on
from boxcars.model.dice import Die
from boxcars.model.steps import Keep
from boxcars.model.tree import Constant, Dice, Let, Loop, Node, Scored, rebuilt

_FEW_MOVES = 3000
_LARGE_LOOK, _STEPS_PER_NODE = 1000, 1500


POOL_METHODS: Sequence[Callable[[Pools], Found | None]] = (
    pools.compared_looks,
    Pools.dice_alike,
    pools.group,
    pools.pool_by_pool,
    pools.best_of_each,
    pools.face_by_face,
    Pools.summed_up,
    pools.one_kind_at_a_time,
)
"""These are in order of cost. `Pools.hand_by_hand` serves where none of them does."""
_GENERAL_METHODS = (Pools.dice_alike, Pools.summed_up)


def answer(question: Question, solver: Solving) -> Found:
    """Return a weight for each way that the looks can come out together."""
    work = solver.work

    def by_first_method() -> Found:
        asked = Pools(question, solver, QuickSameDice if work.quick else SameDice)
        for solve in POOL_METHODS if work.quick else _GENERAL_METHODS:
            if (found := solve(asked)) is not None:
                return found
        return asked.hand_by_hand()

    # Names that are built on each other can double a look's size at each step.
    if (size := sum(map(facts.size, question.looks))) > _LARGE_LOOK:
        work.expect(_STEPS_PER_NODE * size)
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

    def larger(part: Node) -> Node:
        return part.but(count=Constant(count * copies)) if isinstance(part, Dice) else rebuilt(part, larger)

    match rolled.dice_scored_alone(roll) if copies > 1 and solver.work.quick else None:
        case Dice(Constant(int(count))) if count * copies <= limits.DICE:
            return solver.weights(larger(roll))
    return arithmetic.repeated(solver.weights(roll), copies, solver.work)


def prepared(roll: Node, solver: Solving) -> Node:
    """Return a roll as it was bound, ready to be solved."""
    if facts.plain_dice(roll) or not merging.may_list_hands(simplified(roll)):
        return simplified(roll)
    node = simplified(with_cards_passed_on(roll))
    if not solver.work.quick:
        return node
    solver.compares_cards = solver.compares_cards or merging.compares_cards(roll)
    return merging.with_faces_merged(node, solver.compares_cards, solver.work)


def settle(let: Let, answer: names.Answers, solver: Solving) -> names.Settled:
    """Settle the next of a roll's names, or several."""
    for shortcut in (dealt_together, wild_cards_first, by_order) if solver.work.quick else ():
        if found := shortcut(let, solver):
            return found
    return names.settle(let, answer, solver.work)


def loop_odds(loop: Loop, solver: Solving) -> Weights | Mapping[Any, int]:
    loop, solve, work = loops.without_idle_state(loop), solver.outcomes, solver.work
    if not work.quick:
        return loops.Chain(loop, solve, work).ends()
    loop = with_tests_as_state(knowing_it_goes_on(loop))
    merged = merging.with_faces_merged(loop, solver.compares_cards, work)
    assert isinstance(merged, Loop)

    def by_chain(most_moves: float = math.inf) -> Weights | Mapping[Any, int]:
        total = by_running_total(merged, solve, work, most_moves)
        return total or QuickChain(merged, solve, work, most_moves).ends()

    if not (parts := races.independent_parts(merged)):
        return by_chain()
    # Only the chain finds true fractions where a turn may change nothing, so it goes first while it is cheap.
    with suppress(loops.TooManyMoves):
        if found := work.if_affordable(by_chain, share=0.7) if work.exact else by_chain(_FEW_MOVES):
            return found
    return races.Race(merged, parts, solve, work).ends() or by_chain()


def task_odds(gain: Weights, goal: int, within: int | None, work: Work) -> Weights:
    is_long = work.quick and strides.fits(gain, goal, within, work)
    method = strides.in_strides if is_long else rounds.round_by_round
    return rounds.rounds_to_reach(gain, goal, within, work, method)
