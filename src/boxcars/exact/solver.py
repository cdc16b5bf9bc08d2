"""The odds of a tree, node by node."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

from boxcars import limits
from boxcars.errors import IMPOSSIBLE, NeverEnds
from boxcars.exact import arithmetic, contests, loops, names, questions, rounds
from boxcars.exact.contests import Ranking
from boxcars.exact.hands import is_vague, redrawn
from boxcars.exact.names import Question
from boxcars.exact.same_dice import thrown_once
from boxcars.exact.simplify import folded, picked, simplified, truth_of, vague
from boxcars.exact.summaries import View
from boxcars.exact.weights import (
    Found,
    Rows,
    Weights,
    as_rows,
    as_weights,
    crossed,
    mapped,
    mixed,
    mixed_weights,
)
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dealing import with_cards_passed_on
from boxcars.model.dice import Die, dice_count
from boxcars.model.kinds import bounds, highest, kind_of
from boxcars.model.numbers import ANYTHING, COMPARISONS, Span, estimate, whole
from boxcars.model.steps import Keep
from boxcars.model.tree import (
    Beats,
    Constant,
    Dice,
    Field,
    Given,
    If,
    Laid,
    Let,
    Loop,
    Name,
    Node,
    Operation,
    Record,
    Redrawn,
    Refusal,
    Scored,
    Stepped,
    Text,
    Until,
    Versus,
)

Spread: TypeAlias = Mapping[Any, int]
"""A weight for each value of any kind: numbers, texts, hands of dice or records."""


class Solver:
    """It works on trees that are simplified and that use no name from outside."""

    def __init__(self, work: Work) -> None:
        self.work = work

    def of(self, roll: Node) -> Weights:
        """The odds of any number."""
        return self.weights(simplified(with_cards_passed_on(roll)))

    def weights(self, node: Node) -> Weights:
        found = self._odds(node)
        table = found if isinstance(found, Weights) else Weights.of(found)
        return table.within(bounds(node)) if table.unknown else table

    def spread(self, node: Node) -> Spread:
        found = self._odds(node)
        return found.weights() if isinstance(found, Weights) else found

    def answer(self, question: Question) -> Found:
        return questions.answer(question, self)

    def _odds(self, node: Node) -> Weights | Spread:
        match node:
            case Constant(value=value) | Laid(shows=value):
                return {value: 1}
            case Scored() if self.work.quick and (table := self._at_once(node)):
                return table
            case Scored() | Beats():
                return as_weights(self.answer(Question((), (node,))))
            case Operation():
                return self._operation(node)
            case Refusal():
                raise node.error()
            case Record():
                return self._together(node.values)
            case Text():
                return mapped(
                    self._together(node.values),
                    lambda row: ANYTHING if Span in map(type, row) else node.said(row),
                )
            case Redrawn():
                cases = self._together((node.pool, node.deck, *node.numbers))
                return mixed(
                    ((weight, redrawn(node.step, *case, work=self.work)) for case, weight in cases.items()),
                    self.work,
                )
            case If():
                return self._if(node)
            case Let():
                return self.work.remembered(node, lambda: self._let(node))
            case Given():
                return self.given(node)[0]
            case Loop():
                return self.work.remembered(node, lambda: loops.loop_odds(node, self.spread, self.work))
            case Versus():
                return self._versus(node)
            case Until():
                return self._until(node)
        return mapped(self._rows(Question((), (node,))), lambda row: row[0])

    def _at_once(self, node: Scored) -> Weights | None:
        """For dice that are only kept and scored, planning would take longer than the answer."""
        dice, steps = facts.plain_dice(node), facts.steps_of(node.pool)[1]
        keeps = tuple([step for step in steps if isinstance(step, Keep)])
        if not dice or len(keeps) < len(steps):
            return None
        die, n = cast("Die", dice.die), dice_count(cast("Constant", dice.count).value)
        find = partial(thrown_once, die, n, View(keeps, node.score), self.work)
        return self.work.remembered(node, lambda: (table := find()) and questions.kept(table, self.work))

    def _mixed(self, parts: Iterable[tuple[int, Node]], like: Node) -> Weights | Spread:
        parts = list(parts)
        if len(parts) == 1:
            return self._odds(parts[0][1])
        if kind_of(like).form == "number":
            return mixed_weights(((weight, self.weights(part)) for weight, part in parts), self.work)
        wide = vague(like)  # a record that is wholly unknown still has all its fields
        spreads = (
            (weight, {wide: 1} if part == Constant(ANYTHING) else self.spread(part)) for weight, part in parts
        )
        return mixed(spreads, self.work)

    def _together(self, nodes: Sequence[Node]) -> Rows:
        rows: Rows = {(): 1}
        for node in nodes:
            rows = crossed(rows, self.spread(node), lambda row, value: (*row, value), self.work)
        return rows

    def _rows(self, question: Question) -> Rows:
        looks = question.looks
        name, value = question.naming[0] if question.naming else (None, looks[0])
        if name is None or kind_of(name).form == "pool":
            rows = as_rows(self.answer(question))
            hands = [place for place, look in enumerate(looks) if kind_of(look).form == "pool"]
            if not hands:
                return rows
            return mapped(
                rows,
                lambda row: tuple(
                    ANYTHING if n in hands and is_vague(each) else each for n, each in enumerate(row)
                ),
            )
        if looks == (name,):
            return self._together([value])
        places = [cast(Field, look).place for look in looks]
        if isinstance(value, Redrawn):
            return mapped(self.spread(value), lambda both: tuple([both[place] for place in places]))
        return self.spread(picked(value, places))

    def _let(self, let: Let) -> Weights | Spread:
        self.work.expect(0)
        found, are_values = names.settle(let, self._rows, self.work)
        self.work.hold(len(found), max(found.values()).bit_length(), keep=True)
        return found if are_values else self._mixed(((weight, rest) for rest, weight in found.items()), let)

    def _if(self, node: If) -> Weights | Spread:
        parts, reached = list[tuple[int, Node]](), 1
        for when, then in node.lines:
            truths = mapped(self.spread(when), truth_of)
            total = sum(truths.values())
            parts = [(share * total, part) for share, part in parts]
            if taken := truths.get(1):
                parts.append((reached * taken, then))
            if unsure := truths.get(Span(0, 1)):
                parts.append((reached * unsure, Constant(vague(node))))
            if not (reached := reached * truths.get(0, 0)):
                break
        return self._mixed(parts, node)

    def given(self, node: Given) -> tuple[Spread, Weights]:
        """The odds among the throws that meet the condition, and the odds of the condition."""
        met, missed = (
            Record(("", ""), pair) for pair in ((Constant(1), node.body), (Constant(0), Constant(0)))
        )
        tried = self.spread(folded(Let(node.naming, folded(If(((node.condition, met),), missed)))))
        condition, found = Weights.of(mapped(tried, lambda row: row[0])), Counter[Any]()
        for (holds, value), weight in tried.items():
            if holds != 0:
                found[value if holds == 1 else vague(node.body)] += weight
        if not found:
            raise NeverEnds(IMPOSSIBLE)
        return found, condition

    def _operation(self, node: Operation) -> Weights | Spread:
        op, operands = node.op, node.operands
        if op == "+":
            return self._sum(operands)
        if op in COMPARISONS:
            return self._duel(operands[0], operands[1], False).mapped(lambda level: estimate(op, [level, 1]))
        if op == "same":
            return mapped(self._together(operands), lambda row: estimate(op, row))
        if op in ("and", "or"):  # the later sides may be refused where they are not reached
            settled = Constant(int(op == "or"))
            tests = operands if op == "or" else [Operation("not", (operand,)) for operand in operands]
            return self._if(If(tuple((test, settled) for test in tests), Constant(1 - settled.value)))
        return arithmetic.operate(op, [self.weights(operand) for operand in operands], self.work)

    def _sum(self, terms: Sequence[Node]) -> Weights:
        tables = sorted((self._copies(term, copies) for term, copies in Counter(terms).items()), key=len)
        return arithmetic.operate("+", tables, self.work)

    def _copies(self, node: Node, copies: int) -> Weights:
        """The sum of several rolls alike. Pools whose dice each score alone are just one larger pool."""

        def larger(pool: Node) -> Node | None:
            if isinstance(pool, Scored | Stepped):
                return (inner := larger(pool.pool)) and pool.but(pool=inner)
            assert isinstance(pool, Dice)
            is_whole = isinstance(pool.count, Constant) and isinstance(pool.count.value, int)
            count = cast(Constant, pool.count).value * copies if is_whole else math.inf
            return pool.but(count=Constant(count)) if count <= limits.DICE else None

        if (
            copies > 1
            and self.work.quick
            and questions.scores_each_die(node)
            and (whole_pool := larger(node))
        ):
            return self.weights(whole_pool)
        return arithmetic.repeated(self.weights(node), copies, self.work)

    def _ranking(self, node: Node, has_tiebreak: bool) -> Ranking:
        def find() -> Ranking:
            if has_tiebreak:
                return Ranking.of_records(self.spread(node), self.work)
            return Ranking.of_weights(self.weights(node), self.work)

        return find() if isinstance(node, Constant) else self.work.remembered((node, Ranking), find)

    def _duel(self, first: Node, second: Node, has_tiebreak: bool) -> Weights:
        """A grid holds each pair of rolls both ways round, and one answer serves for both."""
        pair = (frozenset((first, second)), has_tiebreak)
        ahead, table = self.work.remembered(pair, lambda: (first, self._levels(first, second, has_tiebreak)))
        return table if ahead == first else table.mapped(lambda level: estimate("negative", [level + -2]))

    def _levels(self, first: Node, second: Node, has_tiebreak: bool) -> Weights:
        def find() -> tuple[Weights, list[Ranking]]:
            sides = [self._ranking(side, has_tiebreak) for side in (first, second)]
            return contests.duel(sides[0], sides[1], self.work), sides

        def progress(found: tuple[Weights, list[Ranking]]) -> object:
            """Deeper settles an endless roll against a finite one, and finds a long shot's chance."""
            unsure = [[entry[:2] for entry in side.vague] for side in found[1]]
            outcomes = found[0].known.keys()
            settles = not all(unsure) and (self.work.exact or len(outcomes) < 3)
            return unsure if found[0].unknown and (settles or not outcomes >= {0, 2}) else None

        # Two endless rolls are in doubt only where their tails meet, so half the depth is often enough.
        if all(highest(Field(side, 0) if has_tiebreak else side) == math.inf for side in (first, second)):
            table = self.work.at_depth(self.work.digits // 2, find)[0]
            if len(table.known) == 3 and self.work.is_negligible(sum(table.unknown.values()), table.total):
                return table
        return self.work.deepen(find, progress)[0]

    def _versus(self, contest: Versus) -> Weights:
        has_tiebreak = bool(contest.compared)
        *team, opponent = (
            side if contest.best == "highest" else _negated(side)
            for side in (*contest.team, contest.opponent)
        )
        if contest.duel:
            return self._duel(team[0], opponent, has_tiebreak)
        members = [(self._ranking(roll, has_tiebreak), copies) for roll, copies in Counter(team).items()]
        return contests.team_wins(members, self._ranking(opponent, has_tiebreak), self.work)

    def _until(self, task: Until) -> Weights | Spread:
        for field in ("goal", "within"):
            if (number := getattr(task, field)) and not (
                isinstance(number, Constant) and not isinstance(number.value, Span)
            ):
                cases = self.spread(number).items()
                parts = (
                    (w, Constant(vague(task)) if isinstance(n, Span) else task.but(**{field: Constant(n)}))
                    for n, w in cases
                )
                return self._mixed(parts, task)
        table, within = self.rounds(task), cast(Constant | None, task.within)
        return (
            table if within is None else table.mapped(lambda played: estimate("<=", [played, within.value]))
        )

    def rounds(self, task: Until) -> Weights:
        """The rounds that a task takes. With `within`, all that take longer count as one round more."""
        goal = whole(cast(Constant, task.goal).value, "The goal", 0)
        within = (
            whole(task.within.value, "The number of rounds", 0) if isinstance(task.within, Constant) else None
        )
        if goal == 0 or within == 0:
            return Weights.certain(min(goal, 1))

        def gain() -> Weights:
            table = self._sum(task.team)
            # If progress is never lost, passing the goal is the same as meeting it.
            return (
                table if table.ends().low < 0 else table.mapped(lambda value: estimate("min", [value, goal]))
            )

        def progress(found: Weights) -> object:
            wanted = self.work.exact or within is not None  # a long shot may lie wholly in the tail
            return found.reach() if wanted and found.ends().low >= 0 else None

        depth = self.work.digits + len(str(goal)) - 1  # each round adds its own doubt
        table = self.work.at_depth(depth, lambda: self.work.deepen(gain, progress))
        return rounds.rounds_to_reach(table, goal, within, self.work)


def _negated(side: Node) -> Node:
    """Its value turned round. A tie-break still goes to the higher."""
    if not (labels := kind_of(side).labels):
        return Operation("negative", (side,))
    name = Name("", side)
    fields: list[Node] = [Field(name, place) for place in range(len(labels))]
    return Let(((name, side),), Record(labels, (Operation("negative", (fields[0],)), *fields[1:])))
