"""The solver goes through a tree node by node. Its parts are independent, except through names."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import call
from typing import Any, TypeAlias, assert_never, cast

from boxcars.errors import IMPOSSIBLE, NeverEnds, OverBudget
from boxcars.exact import planner
from boxcars.exact.algebra import arithmetic, contests
from boxcars.exact.algebra.contests import Ranking
from boxcars.exact.algebra.weights import (
    Found,
    Rows,
    Weights,
    as_rows,
    as_weights,
    kept,
    mapped,
    mixed,
    mixed_weights,
    together,
)
from boxcars.exact.general.hands import as_hand, redrawn
from boxcars.exact.general.names import Question
from boxcars.exact.general.simplify import folded, is_vague, picked, said, truth_of, vague
from boxcars.exact.work import Work
from boxcars.model import facts, tree
from boxcars.model.choices import Chooser
from boxcars.model.kinds import bounds, highest, kind_of
from boxcars.model.numbers import ANYTHING, COMPARISONS, Span, Value, estimate, whole
from boxcars.model.tree import Constant, Field, If, Let, Name, Node, Operation, Record, Until, Versus

_LOWER, _LEVEL, _HIGHER = range(3)
Outcomes: TypeAlias = Mapping[Any, int]
"""A weight for each value of any kind: numbers, texts, hands of dice or records."""


class Solver:
    """Finds the odds of trees that are simplified, and that use no name from outside."""

    def __init__(self, work: Work, chooser: Chooser) -> None:
        self.work, self.chooser = work, chooser
        self.compares_cards = False

    def of(self, roll: Node) -> Weights:
        """Return the odds of any number as it was bound, simplified or not."""
        return self.weights(planner.prepared(roll, self))

    def weights(self, node: Node) -> Weights:
        """Return the odds of a number."""
        found = self._odds(node)
        table = found if isinstance(found, Weights) else Weights.of(found)
        return table.within(bounds(node)) if table.unknown else table

    def outcomes(self, node: Node) -> Outcomes:
        """Return the odds of a value of any kind."""
        found = self._odds(node)
        return found.weights() if isinstance(found, Weights) else found

    def answer(self, question: Question) -> Found:
        return planner.answer(question, self)

    def _odds(self, node: Node) -> Weights | Outcomes:
        started = self.work.now()
        try:
            return self._by_kind(node)
        except OverBudget as error:
            if error.costliest is None and self.work.is_to_blame(started):
                error.costliest = node
            raise

    def _by_kind(self, node: Node) -> Weights | Outcomes:
        match node:
            case Constant(value=value) | tree.KnownDice(shows=value):
                return {value: 1}
            case tree.Scored():
                return planner.closed_form(node, self.work) or as_weights(self.answer(Question((), (node,))))
            case Operation():
                return self._operation(node)
            case tree.Beats():
                return as_weights(self.answer(Question((), (node,))))
            case tree.Dice() | tree.Draw() | tree.Group() | tree.Mixed() | tree.Without() | tree.Stepped():
                return mapped(self._rows(Question((), (node,))), lambda row: row[0])
            case tree.Redrawn():
                cases = self._together((node.pool, node.deck, *node.numbers))
                parts = ((ways, redrawn(node.step, *case, work=self.work)) for case, ways in cases.items())
                return mixed(parts, self.work)
            case tree.Refusal():
                raise node.error()
            case Record():
                return self._together(node.values)
            case tree.Text():
                return mapped(self._together(node.values), partial(said, node), self.work)
            case tree.Chosen():
                return mapped(self._together(node.seen), partial(self._chosen, node), self.work)
            case If():
                return self._if(node)
            case Let():
                return self.work.remembered(node, lambda: self._let(node))
            case tree.Given():
                return self.given(node)[0]
            case tree.Loop():
                return self.work.remembered(node, lambda: planner.loop_odds(node, self))
            case Versus():
                return self._versus(node)
            case Until():
                return self._until(node)
            case Name() | Field() | tree.Deck() | tree.Labelled() | tree.Member() | tree.GameRoll():
                raise AssertionError(f"No {type(node).__name__} is left in a simplified and settled roll.")
            case _:
                assert_never(node)

    def _mixed(self, parts: Iterable[tuple[int, Node]], like: Node) -> Weights | Outcomes:
        """Return the odds of one of several rolls, each as likely as its weight. All are of `like`'s kind."""
        parts = list(parts)
        if len(parts) == 1:
            return self._odds(parts[0][1])
        if kind_of(like).form == "number":
            return mixed_weights(((weight, self.weights(part)) for weight, part in parts), self.work)
        wide = vague(like)  # a record that is wholly unknown still has all its fields
        tables = (
            (weight, {wide: 1} if part == Constant(ANYTHING) else self.outcomes(part))
            for weight, part in parts
        )
        return mixed(tables, self.work)

    def _together(self, nodes: Sequence[Node]) -> Rows:
        return together(list(map(self.outcomes, nodes)), self.work)

    def _rows(self, question: Question) -> Rows:
        """Answer what is asked of a name of any kind, or of a pool."""
        looks = question.looks
        name, value = question.naming[0] if question.naming else (None, looks[0])
        if name is None or kind_of(name).form == "pool":
            rows, are_hands = as_rows(self.answer(question)), [kind_of(look).form == "pool" for look in looks]
            if not any(are_hands):
                return rows
            readers = [as_hand if is_hand else lambda seen: seen for is_hand in are_hands]
            return mapped(rows, lambda row: tuple(map(call, readers, row)), self.work)
        if looks == (name,):
            return self._together([value])
        places = [cast(Field, look).place for look in looks]
        if isinstance(value, tree.Redrawn):
            return mapped(self.outcomes(value), lambda both: tuple([both[place] for place in places]))
        return self.outcomes(picked(value, places))

    def _let(self, let: Let) -> Weights | Outcomes:
        self.work.check()
        found, are_values = planner.settle(let, self._rows, self)
        kept(found, self.work)
        return found if are_values else self._mixed(((weight, rest) for rest, weight in found.items()), let)

    def _chosen(self, node: tree.Chosen, seen: tuple[Any, ...]) -> Value:
        """Return the place of the option that is taken. In the far tail of an endless roll, it may be any."""
        if is_vague(seen):
            return bounds(node)
        return self.chooser.decide(node.choice, seen).place

    def _if(self, node: If) -> Weights | Outcomes:
        parts, reached = list[tuple[int, Node]](), 1
        for when, then in node.lines:
            truths = mapped(self.outcomes(when), truth_of)
            total = sum(truths.values())
            parts = [(share * total, part) for share, part in parts]
            if taken := truths.get(1):
                parts.append((reached * taken, then))
            if unsure := truths.get(Span(0, 1)):
                parts.append((reached * unsure, Constant(vague(node))))
            if not (reached := reached * truths.get(0, 0)):
                break
        return self._mixed(parts, node)

    def given(self, node: tree.Given) -> tuple[Outcomes, Weights]:
        """Return the odds among the throws that meet the condition, and the odds of the condition."""
        met, missed = Record.of([Constant(1), node.body]), Record.of([Constant(0), Constant(0)])
        tried = self.outcomes(folded(Let(node.naming, folded(If(((node.condition, met),), missed)))))
        condition, found = Weights.of(mapped(tried, lambda row: row[0])), Counter[Any]()
        for (holds, value), weight in tried.items():
            if holds != 0:
                found[value if holds == 1 else vague(node.body)] += weight
        if not found:
            raise NeverEnds(IMPOSSIBLE)
        return found, condition

    def _operation(self, node: Operation) -> Weights | Outcomes:
        self.work.check()
        op, operands = node.op, node.operands
        if op == "+":
            return self._sum(operands)
        if op in COMPARISONS:
            duel = self._duel(operands[0], operands[1], by_fields=False)
            return duel.mapped(lambda level: estimate(op, [level, _LEVEL]))
        if op == "same":
            return mapped(self._together(operands), lambda row: estimate(op, row))
        if op in ("and", "or"):  # the later sides may be refused where they are not reached
            return self._if(facts.as_branches(node))
        return arithmetic.operate(op, [self.weights(operand) for operand in operands], self.work)

    def _sum(self, terms: Sequence[Node]) -> Weights:
        tables = [planner.sum_of_copies(term, copies, self) for term, copies in Counter(terms).items()]
        return arithmetic.operate("+", sorted(tables, key=len), self.work)

    def _ranking(self, node: Node, by_fields: bool) -> Ranking:
        def find() -> Ranking:
            return Ranking(self.outcomes(node) if by_fields else self.weights(node), self.work)

        return find() if isinstance(node, Constant) else self.work.remembered((node, Ranking), find)

    def _duel(self, first: Node, second: Node, by_fields: bool) -> Weights:
        """Return the odds that the first is lower, level or higher. One answer serves both ways round."""
        pair = (frozenset((first, second)), by_fields)
        ahead, table = self.work.remembered(pair, lambda: (first, self._levels(first, second, by_fields)))
        return table if ahead == first else table.mapped(_seen_from_the_other_side)

    def _levels(self, first: Node, second: Node, by_fields: bool) -> Weights:
        """Rank each side's results, with any tie-break, and compare them at the least depth that will do."""

        def find() -> tuple[Weights, list[Ranking]]:
            sides = [self._ranking(side, by_fields) for side in (first, second)]
            return contests.duel(sides[0], sides[1], self.work), sides

        def progress(found: tuple[Weights, list[Ranking]]) -> object:
            """Deeper settles an endless roll against a finite one, and finds a long shot's chance."""
            unsure = [[entry[:2] for entry in side.vague] for side in found[1]]
            outcomes = found[0].known.keys()
            settles = not all(unsure) and (self.work.exact or len(outcomes) < 3)
            return unsure if found[0].unknown and (settles or not outcomes >= {_LOWER, _HIGHER}) else None

        # Two endless rolls are in doubt only where their tails meet, so half the depth is often enough.
        if all(highest(Field(side, 0) if by_fields else side) == math.inf for side in (first, second)):
            table = self.work.at_depth(self.work.digits // 2, find)[0]
            if len(table.known) == 3 and self.work.is_negligible(sum(table.unknown.values()), table.total):
                return table
        return self.work.deepen(find, progress)[0]

    def _versus(self, contest: Versus) -> Weights:
        by_fields = bool(contest.compared)
        sides = (*contest.team, contest.opponent)
        *team, opponent = sides if contest.best == "highest" else map(_negated, sides)
        if contest.duel:
            return self._duel(team[0], opponent, by_fields)
        members = [(self._ranking(roll, by_fields), copies) for roll, copies in Counter(team).items()]
        return contests.team_wins(members, self._ranking(opponent, by_fields), self.work)

    def _until(self, task: Until) -> Weights | Outcomes:
        def for_number(field: str, n: Value) -> Node:
            return Constant(vague(task)) if isinstance(n, Span) else task.but(**{field: Constant(n)})

        for field, number in (("goal", task.goal), ("within", task.within)):
            if number and (not isinstance(number, Constant) or isinstance(number.value, Span)):
                return self._mixed(
                    ((w, for_number(field, n)) for n, w in self.outcomes(number).items()), task
                )
        if isinstance(within := task.within, Constant):
            return self.rounds(task).mapped(lambda played: estimate("<=", [played, within.value]))
        return self.rounds(task)

    def rounds(self, task: Until) -> Weights:
        """Return the rounds that a task takes. With `within`, all that take longer count as one more."""
        goal = whole(cast(Constant, task.goal).value, "The goal", 0)
        within = whole(cast(Constant, task.within).value, "The number of rounds", 0) if task.within else None
        if goal == 0 or within == 0:
            return Weights.certain(min(goal, 1))

        def gain() -> Weights:
            if (table := self._sum(task.team)).ends().low < 0:
                return table
            # As progress is never lost, passing the goal is the same as meeting it.
            return table.mapped(lambda value: estimate("min", [value, goal]))

        def progress(found: Weights) -> object:
            wanted = self.work.exact or within is not None  # a long shot may lie wholly in the tail
            return found.reach() if wanted and found.ends().low >= 0 else None

        depth = self.work.digits + len(str(goal)) - 1  # each round adds its own doubt
        table = self.work.at_depth(depth, lambda: self.work.deepen(gain, progress))
        return planner.task_odds(table, goal, within, self.work)


def _seen_from_the_other_side(level: Value) -> Value:
    """Turn a duel's lower into higher, and higher into lower."""
    return estimate("negative", [level]) + _HIGHER


def _negated(side: Node) -> Node:
    """Return a side with its value turned round. Any further fields still go to the higher."""
    if not (labels := kind_of(side).labels):
        return Operation("negative", (side,))
    name = Name("", side)
    fields: list[Node] = [Field(name, place) for place in range(len(labels))]
    return Let(((name, side),), Record(labels, (Operation("negative", (fields[0],)), *fields[1:])))
