"""Steps that treat each die alone are solved by following one die, with all the dice that it adds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias, cast

from boxcars.exact.algebra.weights import Weights, as_weights, crossed, mapped, mixed, of_fractions
from boxcars.exact.general.summaries import Summariser, Summary, View, growth
from boxcars.exact.work import Work
from boxcars.model.dice import NO_DIE, UNMARKED, Die, Shown
from boxcars.model.kinds import worth_bounds
from boxcars.model.numbers import ANYTHING, Span, Value, ends, hull
from boxcars.model.scores import Total
from boxcars.model.selectors import Condition
from boxcars.model.steps import Clamp, ThrowAgain, adds_dice

DieStep: TypeAlias = Clamp | ThrowAgain
Faces: TypeAlias = Mapping[Shown, int]
Summaries: TypeAlias = Mapping[Summary, int]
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
        """Return the faces that stop, those that go again, and the weight of those too vague to tell."""
        assert isinstance(step.selector, Condition)
        parts: dict[Value, dict[Shown, int]] = defaultdict(dict)
        for die, weight in self.work.each(faces.items()):
            parts[step.selector.truth(*die)][die] = weight
        return parts[0], parts[1], sum(parts[Span(0, 1)].values())

    def changed(self, faces: Faces, steps: Sequence[DieStep]) -> Faces:
        """Return the odds of one die after steps that add none."""
        for step in steps:
            faces = self._clamped(faces, step) if isinstance(step, Clamp) else self._thrown_again(faces, step)
        return faces

    def _clamped(self, faces: Faces, step: Clamp) -> Faces:
        return mapped(faces, lambda die: (step.changed(*die), die[1]), self.work)

    def _thrown_again(self, faces: Faces, step: ThrowAgain) -> Faces:
        stop, again, vague = self.split(faces, step)
        if step.effect == "compound":
            more = self._compounded(step).weights()
            again = crossed(again, more, lambda die, n: (die[0] + n, die[1]), self.work)
        else:
            new = self.fresh if step.once else self.split(self.fresh, step)[0]
            added = mapped(again, lambda die: die[1].added or (step.renews and self.marks_added))
            again = crossed(added, new, _added_if, self.work)
        stopping, total = sum(stop.values()), sum(faces.values())
        return mixed([(stopping, stop), (total - stopping - vague, again), (vague, _ANY_FACE)], self.work)

    def _compounded(self, step: ThrowAgain) -> Weights:
        """Return the odds of what is added to a die that compounds."""
        summariser = Summariser([View((), Total())], worth_bounds(self.die, ()))
        return as_weights(mapped(self._offspring(step, (), summariser), summariser.read))

    def family(self, faces: Faces, steps: Sequence[DieStep], summariser: Summariser) -> Summaries:
        """Return the odds of one die, with all the dice that it adds, after the steps."""
        place = next((place for place, step in enumerate(steps) if adds_dice(step)), len(steps))
        faces = self.changed(faces, steps[:place])
        if place == len(steps) or not faces:
            return mapped(faces, summariser.of, self.work)
        step, rest = cast(ThrowAgain, steps[place]), steps[place + 1 :]
        stop, again, vague = self.split(faces, step)
        parts = [(sum(stop.values()), self.family(stop, rest, summariser)), (vague, {summariser.lost: 1})]
        if again:
            offspring = self._offspring(step, rest, summariser)
            both = self.join(self.family(again, rest, summariser), offspring, summariser)
            parts.append((sum(again.values()), both))
        return mixed(parts, self.work)

    def added(self, step: ThrowAgain) -> tuple[Faces, Faces]:
        """Return the faces of a newly added die: those that stop, and those that go again."""
        stop, again, _ = (self.fresh, {}, 0) if step.once else self.split(self.fresh, step)
        if not (self.marks_added or step.penalty):
            return stop, again

        def as_added(die: Shown) -> Shown:
            return _added_if(self.marks_added, (die[0] + -step.penalty, die[1]))

        return mapped(stop, as_added), mapped(again, as_added)

    def _offspring(self, step: ThrowAgain, rest: Sequence[DieStep], summariser: Summariser) -> Summaries:
        """Return the odds of what one explosion adds: any dice that go again, and then one that stops."""
        stop, again = self.added(step)
        last = self.family(stop, rest, summariser)
        if not again:
            return last
        chance = Fraction(sum(again.values()), sum(self.fresh.values()))
        run = self._run(self.family(again, rest, summariser), chance, summariser)
        return self.join(run, last, summariser)

    def _run(self, link: Summaries, chance: Fraction, summariser: Summariser) -> Summaries:
        """Return the odds of a run of dice, each followed by another with this chance.

        A die that leaves the summary as it was is a self-loop, and is divided out. So a run that only
        matters for its few highest dice ends by itself, and is exact.
        """
        ended: dict[Summary, Fraction] = defaultdict(Fraction)
        going, step = {summariser.empty: Fraction(1)}, chance / sum(link.values())
        while going:
            if not summariser.is_bounded and self.work.is_negligible(sum(going.values())):
                break
            before, going = going, defaultdict(Fraction)
            for summary, arriving in self.work.each(before.items()):
                moves = crossed({summary: 1}, link, summariser.merge, self.work)
                visits = arriving / (1 - step * moves.pop(summary, 0))
                ended[summary] += visits * (1 - chance)
                for after, weight in moves.items():
                    going[after] += visits * step * weight
        for summary, arriving in going.items():
            ended[summary._replace(more=True)] += arriving
        return of_fractions(ended)

    def join(self, a: Summaries, b: Summaries, summariser: Summariser) -> Summaries:
        return _pruned(crossed(a, b, summariser.merge, self.work), summariser, self.work)


def _pruned(summaries: dict[Summary, int], summariser: Summariser, work: Work) -> dict[Summary, int]:
    """In an endless roll, fold the unfinished states and the least likely into one that bounds them all."""
    folded = [summary for summary in summaries if summary.more]
    if not folded:
        return summaries
    changes = (growth(view, summariser.worth) for view in summariser.views)
    rises = bool(summariser.scores) and all(change.low == 0 for change in changes)
    others = [summary for summary in summaries if not summary.more]
    others.sort(key=(lambda summary: -ends(summary.points[0])[0]) if rises else summaries.__getitem__)
    weight, total = 0, sum(summaries.values())
    for summary in others:
        if not work.is_negligible(weight := weight + summaries[summary], total):
            break
        folded.append(summary)
    bound = summariser.lost
    if rises and not any(summary.lost for summary in folded):
        scores = zip(*(summary.points for summary in folded), strict=True)
        bound = Summary((), tuple(cast(int, ends(hull(points))[0]) for points in scores), more=True)
    weight = sum(map(summaries.pop, folded))
    summaries[bound] = weight
    return summaries
