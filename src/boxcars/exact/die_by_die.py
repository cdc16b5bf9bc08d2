"""The general method for steps that treat each die alone: follow one die and all that it adds."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias, cast

from boxcars.exact import series
from boxcars.exact.polynomials import ONE, Polynomial
from boxcars.exact.series import OneThrow, Points
from boxcars.exact.summaries import Summary, Summing, View, growth
from boxcars.exact.weights import Weights, crossed, mapped, mixed
from boxcars.exact.work import Work
from boxcars.model.dice import NO_DIE, UNMARKED, Die, Shown
from boxcars.model.kinds import worth_bounds
from boxcars.model.numbers import ANYTHING, Span, Value, ends, estimate
from boxcars.model.scores import Total
from boxcars.model.selectors import Condition
from boxcars.model.steps import Clamp, ThrowAgain, adds_dice

DieStep: TypeAlias = Clamp | ThrowAgain
Faces: TypeAlias = Mapping[Shown, int]
Summaries: TypeAlias = Mapping[Summary, int]
MERGE_EFFORT = 20
_ANY_FACE: Faces = {(ANYTHING, UNMARKED): 1}


def is_endless(step: DieStep) -> bool:
    return isinstance(step, ThrowAgain) and step.effect != "replace" and not step.once


def _added_if(added: bool, die: Shown) -> Shown:
    return (die[0], die[1].as_added()) if added else die


class DieByDie:
    """The odds of what becomes of single dice of one kind."""

    def __init__(self, die: Die, marks_added: bool, work: Work, marks_die: bool = False) -> None:
        work.hold(5 * len(die.faces))
        self.die, self.marks_added, self.work = die, marks_added, work
        self.fresh: Faces = die.weights(die if marks_die else NO_DIE)

    def split(self, faces: Faces, step: ThrowAgain) -> tuple[Faces, Faces, int]:
        """The faces that stop, those that go again, and the weight of those too vague to tell."""
        assert isinstance(step.selector, Condition)
        self.work.expect(8 * len(faces))
        parts: dict[Value, dict[Shown, int]] = defaultdict(dict)
        for die, weight in faces.items():
            parts[step.selector.truth(*die)][die] = weight
        return parts[0], parts[1], sum(parts[Span(0, 1)].values())

    def changed(self, faces: Faces, steps: Sequence[DieStep]) -> Faces:
        """One die after steps that add none."""
        for step in steps:
            if isinstance(step, Clamp):
                self.work.expect(15 * len(faces))
                op, limit = step.op, step.limit
                faces = mapped(faces, lambda die: (estimate(op, [die[0], limit]), die[1]))  # noqa: B023
                continue
            stop, again, vague = self.split(faces, step)
            if step.effect == "compound":
                again = crossed(
                    again, self._compounded(step).weights(), lambda die, n: (die[0] + n, die[1]), self.work
                )
            else:
                new = self.fresh if step.once else self.split(self.fresh, step)[0]
                renews = step.renews and self.marks_added
                added = mapped(again, lambda die: die[1].added or renews)  # noqa: B023
                again = crossed(added, new, _added_if, self.work)
            stopping, total = sum(stop.values()), sum(faces.values())
            faces = mixed(
                [(stopping, stop), (total - stopping - vague, again), (vague, _ANY_FACE)], self.work
            )
        return faces

    def loop(self, steps: Sequence[DieStep]) -> Polynomial:
        """The bottom of one die's ratio of polynomials, if it compounds upward."""
        if not (step := next((step for step in reversed(steps) if is_endless(step)), None)):
            return ONE
        again = mapped(self.added(cast(ThrowAgain, step))[1], lambda die: cast(int, die[0]))
        if min(again, default=0) <= 0:
            return ONE
        return {0: sum(self.fresh.values())} | {worth: -weight for worth, weight in again.items()}

    def _compounded(self, step: ThrowAgain) -> Weights:
        """What is added to a die that compounds."""
        summing = Summing([View((), Total())], worth_bounds(self.die, ()))
        later = self.later_throw(step, (), summing)
        if self.work.quick and series.direction(later):
            return series.one_score(later, later, 1, self.work)
        return Weights.of(
            mapped(self._offspring(step, (), summing), lambda last: cast(Value, summing.read(last)[0]))
        )

    def family(self, faces: Faces, steps: Sequence[DieStep], summing: Summing) -> Summaries:
        """One die, with all the dice that it adds, after the steps."""
        place = next((place for place, step in enumerate(steps) if adds_dice(step)), len(steps))
        faces = self.changed(faces, steps[:place])
        if place == len(steps) or not faces:
            self.work.expect(12 * len(faces))
            return mapped(faces, summing.of)
        step, rest = cast(ThrowAgain, steps[place]), steps[place + 1 :]
        stop, again, vague = self.split(faces, step)
        parts = [(sum(stop.values()), self.family(stop, rest, summing)), (vague, {summing.lost: 1})]
        if again:
            offspring = self._offspring(step, rest, summing)
            parts.append(
                (sum(again.values()), self.join(self.family(again, rest, summing), offspring, summing))
            )
        return mixed(parts, self.work)

    def added(self, step: ThrowAgain) -> tuple[Faces, Faces]:
        """A newly added die, apart for the faces that stop and those that go again."""
        stop, again, _ = (self.fresh, {}, 0) if step.once else self.split(self.fresh, step)
        stop, again = (
            mapped(part, lambda die: _added_if(self.marks_added, (die[0] + -step.penalty, die[1])))
            for part in (stop, again)
        )
        return stop, again

    def _offspring(self, step: ThrowAgain, rest: Sequence[DieStep], summing: Summing) -> Summaries:
        """Any number of dice that go again, and then the one that stops."""
        stop, again = self.added(step)
        last = self.family(stop, rest, summing)
        if not again:
            return last
        chance = Fraction(sum(again.values()), sum(self.fresh.values()))
        return self.join(self._run(self.family(again, rest, summing), chance, summing), last, summing)

    def _run(self, link: Summaries, chance: Fraction, summing: Summing) -> Summaries:
        """A run of dice, each followed by another with this chance.

        A die that leaves the summary as it was is a loop, and is divided out. So a run that only matters
        for its few highest dice ends by itself, and is exact.
        """
        ended: dict[Summary, Fraction] = defaultdict(Fraction)
        going, step = {summing.empty: Fraction(1)}, chance / sum(link.values())
        while going and (
            summing.is_bounded
            or not self.work.is_negligible(*sum(going.values(), Fraction()).as_integer_ratio())
        ):
            self.work.expect(len(going) * len(link) * 4 * MERGE_EFFORT)
            self.work.hold(5 * len(ended))
            before, going = going, defaultdict(Fraction)
            for summary, arriving in before.items():
                moves = crossed({summary: 1}, link, summing.merge, self.work)
                visits = arriving / (1 - step * moves.pop(summary, 0))
                ended[summary] += visits * (1 - chance)
                for after, weight in moves.items():
                    going[after] += visits * step * weight
        for summary, arriving in going.items():
            ended[summary._replace(more=True)] += arriving
        total = math.lcm(*(share.denominator for share in ended.values()))
        return {summary: share.numerator * (total // share.denominator) for summary, share in ended.items()}

    def join(self, a: Summaries, b: Summaries, summing: Summing) -> Summaries:
        return pruned(crossed(a, b, summing.merge, self.work, MERGE_EFFORT), summing, self.work)

    def one_throw(self, stop: Faces, again: Faces, rest: Sequence[DieStep], summing: Summing) -> OneThrow:
        """For `series`: the points of the two kinds of face, after finitely many more steps."""
        sides = [
            mapped(self.family(faces, rest, summing), lambda last: cast(Points, last.points))
            for faces in (stop, again)
        ]
        totals = [sum(side.values()) or 1 for side in sides]
        scales = [
            sum(faces.values()) * math.lcm(*totals) // total
            for faces, total in zip((stop, again), totals, strict=True)
        ]
        shared = math.gcd(
            *(weight * scale for side, scale in zip(sides, scales, strict=True) for weight in side.values())
        )
        return OneThrow(
            *(
                {key: weight * scale // shared for key, weight in side.items()}
                for side, scale in zip(sides, scales, strict=True)
            )
        )

    def later_throw(self, step: ThrowAgain, rest: Sequence[DieStep], summing: Summing) -> OneThrow:
        return self.one_throw(*self.added(step), rest, summing)


def pruned(summaries: dict[Summary, int], summing: Summing, work: Work) -> dict[Summary, int]:
    """In an endless roll, fold the unfinished states and the least likely into one, which bounds them all."""
    folded = [summary for summary in summaries if summary.more]
    if not folded:
        return summaries
    work.expect(10 * len(summaries))
    rises = bool(summing.scores) and all(growth(view, summing.worth).low == 0 for view in summing.views)
    others = [summary for summary in summaries if not summary.more]
    others.sort(key=(lambda summary: -ends(summary.points[0])[0]) if rises else summaries.__getitem__)
    weight, total = 0, sum(summaries.values())
    for summary in others:
        if not work.is_negligible(weight := weight + summaries[summary], total):
            break
        folded.append(summary)
    bound = summing.lost
    if rises and not any(summary.lost for summary in folded):
        least = zip(*(summary.points for summary in folded), strict=True)
        bound = Summary(
            (), tuple(cast(int, min(ends(value)[0] for value in score)) for score in least), more=True
        )
    weight = sum(map(summaries.pop, folded))
    summaries[bound] = weight
    return summaries
