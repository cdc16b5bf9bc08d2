"""The mean number of dice that a roll throws, and of its waves, tell how much work it is at the table."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from boxcars.exact.general.same_dice import can_follow
from boxcars.exact.general.simplify import simplified
from boxcars.exact.shortcuts import matching
from boxcars.exact.solver import Solver
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.numbers import Number
from boxcars.model.scores import Count
from boxcars.model.selectors import Condition
from boxcars.model.steps import ThrowAgain
from boxcars.model.tree import (
    Constant,
    Dice,
    Draw,
    Given,
    If,
    Let,
    Loop,
    Naming,
    Node,
    Operation,
    Scored,
    Stepped,
    Until,
    children,
)

_NEGLIGIBLE = 1e-12
_NOT_REACHED = -1


class Throws(NamedTuple):
    dice: float = 0.0
    waves: float = 0.0


class NoFormula(Exception):
    """What is thrown depends on earlier dice in a way that only playing it shows."""


def _weighted(parts: Iterable[tuple[float, Throws]]) -> Throws:
    dice = waves = 0.0
    for share, throws in parts:
        dice, waves = dice + share * throws.dice, waves + share * throws.waves
    return Throws(dice, waves)


class _Reached(NamedTuple):
    """Where a node stands: the names around it, and the conditions under which it is played."""

    naming: Naming = ()
    conditions: tuple[Node, ...] = ()

    def odds(self, node: Node, solver: Solver) -> list[tuple[Number, float]]:
        """Return each value that the node can give here, with the chance that it is played and gives it."""
        if self.conditions:
            node = If(((Operation("and", (Constant(1), *self.conditions)), node),), Constant(_NOT_REACHED))
        table = solver.of(Let(self.naming, node))
        return [(value, n / table.total) for value, n in table.known.items() if value != _NOT_REACHED]


def mean_throws(node: Node, solver: Solver, where: _Reached = _Reached()) -> Throws:  # noqa: B008
    """Return the mean dice and waves of a node, counting only the rolls that reach it."""
    if not facts.throws(node):
        return Throws()
    if isinstance(node, If):
        parts = []
        for when, then in node.lines:
            if not where.odds(Constant(1), solver):
                break
            taken = where._replace(conditions=(*where.conditions, when))
            parts += [mean_throws(when, solver, where), mean_throws(then, solver, taken)]
            where = where._replace(conditions=(*where.conditions, Operation("not", (when,))))
        return _weighted((1, part) for part in parts)
    if isinstance(node, Dice | Stepped) and isinstance(facts.steps_of(node)[0], Dice):
        return _pool(node, solver, where)
    if isinstance(node, Let):
        where = where._replace(naming=where.naming + node.naming)
    if not _plays_all_its_dice(node):
        raise NoFormula
    inner = _weighted((1, mean_throws(child, solver, where)) for child in children(node))
    # By Wald's identity, a task throws its mean rounds times what one round does.
    return _weighted([(_rounds_played(node, solver), inner)]) if isinstance(node, Until) else inner


def _plays_all_its_dice(node: Node) -> bool:
    match node:
        case Let():
            return all(name in node.first for name, value in node.naming if facts.throws(value))
        case Operation(op="and" | "or"):
            return not any(map(facts.throws, node.operands[1:]))
        case Stepped(step=ThrowAgain()) | Loop() | Given() | Draw():
            return False
    return True


def _rounds_played(task: Until, solver: Solver) -> float:
    if facts.mentions(task) or not facts.contest_of(task) or not isinstance(plain := simplified(task), Until):
        raise NoFormula
    most = task.within.value if isinstance(task.within, Constant) else math.inf
    rounds = solver.rounds(plain)
    return float(sum(min(played, most) * weight for played, weight in rounds.known.items()) / rounds.total)


def _pool(pool: Node, solver: Solver, where: _Reached) -> Throws:
    dice, steps = facts.steps_of(pool)
    assert isinstance(dice, Dice)
    is_rolled = any(isinstance(part, Stepped) and part.numbers for part in facts.walk(pool))
    if is_rolled or not can_follow(steps) or not isinstance(die := dice.die, Die) or die.rerolls:
        raise NoFormula
    parts = [(1.0, mean_throws(dice.count, solver, where))]
    for count, share in where.odds(dice.count, solver):
        n = int(count)
        so_far: Node = Dice(Constant(n), die)
        parts.append((share, Throws(n, min(n, 1))))
        for step in steps:
            if n and isinstance(step, ThrowAgain) and isinstance(step.selector, Condition):
                condition = step.selector.for_die(die)
                parts.append((share, _throwing_again(so_far, die, condition, step.once, solver)))
            elif n and isinstance(step, ThrowAgain):
                parts.append((share, Throws(*matching.mean_dice_and_waves(die, n, step, solver.work))))
            so_far = Stepped(so_far, step)
    return _weighted(parts)


def _throwing_again(pool: Node, die: Die, selector: Condition, once: bool, solver: Solver) -> Throws:
    """Return what a step adds. Each picked die starts a run, and the longest run gives the waves."""
    table, faces = solver.of(Scored(pool, Count((selector,)))), die.weights()
    chances = [(int(count), weight / table.total) for count, weight in table.known.items()]
    again = 0 if once else sum(n for shown, n in faces.items() if selector.truth(*shown)) / die.sides
    waves, still = 0.0, 1.0
    while still > _NEGLIGIBLE:
        solver.work.check()
        waves += sum(chance * (1 - (1 - still) ** count) for count, chance in chances)
        still *= again
    return Throws(sum(count * chance for count, chance in chances) / (1 - again), waves)
