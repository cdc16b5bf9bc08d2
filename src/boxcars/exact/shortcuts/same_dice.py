"""A pool of dice that are all alike is handed to the closed form or the series that fits it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import itemgetter
from typing import Any, cast

from boxcars.exact.algebra import arithmetic, means, polynomials
from boxcars.exact.algebra.tails import Cycle, Tail
from boxcars.exact.algebra.weights import Found, Rows, Weights, as_weights, kept, mapped, mixed_weights
from boxcars.exact.general.die_by_die import DieStep, Faces, is_endless
from boxcars.exact.general.same_dice import SameDice, known_and_vague, matching_step
from boxcars.exact.general.summaries import Summariser, View
from boxcars.exact.shortcuts import joint, keeping, matching, ranks, series
from boxcars.exact.shortcuts.series import SeriesDieByDie
from boxcars.exact.shortcuts.visits import Block
from boxcars.exact.work import Work
from boxcars.model.dice import Die, Shown, Shows
from boxcars.model.numbers import ANYTHING, Number, Value
from boxcars.model.scores import TOTAL, Matches, Points, Score, Total
from boxcars.model.selectors import Condition
from boxcars.model.steps import Clamp, Keep, ThrowAgain, adds_dice, window


def thrown_once(die: Die, n: int, view: View, work: Work) -> Weights | None:
    """Return the odds of a score of dice that go through no step but keeps, if a closed form has it."""
    faces = die.faces
    is_fair = isinstance(faces, range) and not die.rerolls
    if isinstance(view.score, Matches) and not view.keeps and is_fair and n:
        return Weights.of(ranks.matches_by_ceiling(len(faces), n, work))
    if not isinstance(view.score, Total):
        return None
    start, stop = window(view.keeps, n)
    if is_fair and (number := stop - start) and (start == 0 or stop == n):
        sides = len(faces)
        if number == n:
            weights = polynomials.sums_of_fair(sides, n, work)
        else:
            weights = ranks.highest_of_fair(sides, n, number, work)[:: 1 if stop == n else -1]
        mean = Fraction(n * (die.lowest + die.highest), 2) if number == n else None
        return Weights(dict(enumerate(weights, number * die.lowest)), sides**n, true_mean=mean)
    work.hold(len(faces))
    ways: Mapping[Any, int] = dict.fromkeys(faces, 1) if is_fair else mapped(die.weights(), itemgetter(0))
    return keeping.total_of_alike(Weights.of(ways), n, view.keeps, work)


class QuickSameDice(SameDice):
    """Tries the closed forms and series before the general method, and finds true means."""

    die_by_die = SeriesDieByDie
    each_die: SeriesDieByDie

    def of(self, n: int) -> Found:
        (steps, views), *later = self.stages
        if later or len(views) > 1 or views[0].score is None:
            return super().of(n)
        if not steps and (table := thrown_once(self.die, n, views[0], self.work)):
            return table
        table = as_weights(super().of(n))
        if self.work.exact and table.unknown:
            table.tail = table.tail or self.work.if_affordable(lambda: self._tail(n, steps, views[0]))
            if table.mean() is None:
                table.true_mean = self._mean(n, steps, views[0])
            if table.mean() is None:
                table.true_mean = means.of_ranked([table], (), self.work)
        return table

    def first_stage(self, n: int, steps: list[DieStep], summariser: Summariser) -> Found:
        found = self._quickly(n, steps, summariser) if n else None
        return found or super().first_stage(n, steps, summariser)

    def later_stage(self, hands: Rows, steps: list[DieStep], summariser: Summariser) -> Found:
        if len(summariser.views) > 1 or not summariser.views[0].is_additive:
            return super().later_stage(hands, steps, summariser)
        known, vague = known_and_vague(hands)
        dice = {die for hand in known for die in hand}
        tables = {die: as_weights(self._additive({die: 1}, 1, steps, summariser) or {}) for die in dice}
        unknown = [(vague, Weights.certain(ANYTHING))] if vague else []
        return mixed_weights([*_sums_of(known, tables, self.work), *unknown], self.work)

    def _quickly(self, n: int, steps: list[DieStep], summariser: Summariser) -> Found | None:
        views, additive = summariser.views, all(view.is_additive for view in summariser.views)
        if step := matching_step(steps):
            if additive and len(views) == 1:
                return matching.score_by_chain(self.die, n, step, cast(Points, views[0].score), self.work)
            return None
        each_die = self.each_die
        if additive:
            return self._additive(each_die.fresh, n, steps, summariser)
        if not any(map(adds_dice, steps)):
            return self._ranked(n, steps, views)
        match steps:
            case [ThrowAgain(once=False, penalty=0) as step] if not self.marks_added:
                stop, again, _ = each_die.split(each_die.fresh, step)
                return keeping.by_number_of_explosions(n, stop, again, summariser, self.work)
        return None

    def _ranked(self, n: int, steps: list[DieStep], views: Sequence[View]) -> Found | None:
        """Solve dice that are changed one by one and then ranked."""
        each_die, work = self.each_die, self.work

        def block() -> Block:
            key = (self.die, *steps, self.marks_added, self.marks_die)
            return Block(n, work.remembered(key, lambda: each_die.changed(each_die.fresh, steps)))

        depth, bottom = keeping.depth_for(block(), views, work), each_die.denominator(steps)
        return work.at_depth(depth, lambda: keeping.among_blocks([block()], views, work, bottom))

    def _additive(self, faces: Faces, n: int, steps: list[DieStep], summariser: Summariser) -> Found | None:
        """Solve dice that score alone: the pool is a power of one die's generating function."""
        each_die, scores = self.each_die, summariser.scores
        if len(scores) > 1:
            return joint.several_scores(each_die, faces, steps, scores, n)
        if any(map(is_endless, steps)):
            if table := series.one_score(each_die, faces, steps, scores[0], n):
                return table
            if isinstance(last := steps[-1], Clamp) and scores == (TOTAL,) and not any(map(adds_dice, steps)):
                # The clamp is done on the die's table, which keeps its true mean.
                die = as_weights(self._additive(faces, 1, steps[:-1], summariser) or {})
                die = arithmetic.operate(last.op, [die, Weights.certain(last.limit)], self.work)
                return arithmetic.repeated(die, n, self.work)
        die = as_weights(mapped(each_die.family(faces, steps, summariser), summariser.read))
        return arithmetic.repeated(die, n, self.work)

    def _part(self, n: int, steps: Sequence[DieStep], keeps: Sequence[Keep], score: Score | None) -> Weights:
        view = View(tuple(keeps), score)
        return as_weights(QuickSameDice(self.die, steps, [view], self.work, self.marks_added).of(n))

    def _tail(self, n: int, steps: list[DieStep], view: View) -> Tail | None:
        """Return the tail of a pool that has that of a simpler one."""
        match steps, view:
            case [ThrowAgain(Condition() as test, "add", False, 0)], View((), Matches()):
                # Only the dice that exploded can make a set of more than n.
                faces = self.each_die.fresh
                if len(again := [weight for die, weight in faces.items() if test.truth(*die)]) == 1:
                    return Tail(n, Counter({Cycle.of({1: again[0]}, sum(faces.values())): n}))
            case [*earlier, ThrowAgain(Condition(tests), "replace")], View((), Total()):
                # A re-roll treats all values alike above the numbers that it names.
                if die := self._tail_of_one(earlier):
                    start = max(die.start, self.die.highest, *(number for _, number in tests))
                    return reduce(Tail.of_sum, [Tail(start, die.cycles)] * n)
            case _, View(keeps, Total()) if n > 1:
                start, stop = window(keeps, n)
                if stop - start == 1 and (die := self._tail_of_one(steps)):
                    return reduce(lambda a, b: a.of_both(b, self.work).of_either(b), [die] * n)
        return None

    def _tail_of_one(self, steps: Sequence[DieStep]) -> Tail | None:
        return None if any(map(adds_dice, steps)) else self._part(1, steps, (), TOTAL).known_tail()

    def _mean(self, n: int, steps: list[DieStep], view: View) -> Number | None:
        """Return the true mean of an endless pool that keeps some of its dice, where a formula gives it."""

        def part(dice: int, keeps: Sequence[Keep]) -> Weights:
            return self._part(dice, steps, keeps, view.score)

        if not view.keeps or not isinstance(view.score, Points) or matching_step(steps):
            return None
        if not any(map(adds_dice, steps)):
            return means.of_ranked([part(1, ())] * n, view.keeps, self.work) if view.score == TOTAL else None
        if not all(keep.drop for keep in view.keeps) or sum(keep.number for keep in view.keeps) > n:
            return None
        # What is dropped from each end is bounded, so its mean is known: take it from the whole pool's.
        ends = (
            Keep(sum(k.number for k in view.keeps if k.highest == end), end, False) for end in (False, True)
        )
        whole, *dropped = (table.mean() for table in (part(n, ()), *(part(n, [end]) for end in ends)))
        return None if whole is None or None in dropped else whole - sum(filter(None, dropped))


def _sums_of(
    hands: Mapping[Shows, int], tables: Mapping[Shown, Weights], work: Work
) -> Iterator[tuple[int, Weights]]:
    """Yield the total of each hand, with its weight.

    Dice with one possible score only shift the sum, so hands that differ in those alone share the rest.
    """
    fixed = {die: min(table.known) for die, table in tables.items() if len(table) == len(table.known) == 1}
    shifts: dict[Shows, dict[Value, int]] = defaultdict(lambda: defaultdict(int))
    for hand, weight in work.each(hands.items()):
        rest = tuple(die for die in hand if die not in fixed)
        shifts[rest][sum(fixed.get(die, 0) for die in hand)] += weight
    sums: dict[Shows, Weights] = {(): Weights.certain(0)}
    for rest, shift in work.each(shifts.items()):
        for size in range(1, len(rest) + 1):
            if rest[:size] not in sums:
                table = arithmetic.operate("+", [sums[rest[: size - 1]], tables[rest[size - 1]]], work)
                sums[rest[:size]] = kept(table, work)
        yield sum(shift.values()), arithmetic.operate("+", [Weights.of(shift), sums[rest]], work)
