"""A pool of dice that are all alike is solved for one die, and then the dice are joined one at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from boxcars.exact.algebra.weights import Found, Rows, as_rows, mapped, mixed
from boxcars.exact.general.die_by_die import DieByDie, DieStep, Summaries
from boxcars.exact.general.summaries import Summariser, View
from boxcars.exact.general.waves import Waves
from boxcars.exact.work import Work
from boxcars.model.dice import Die, Shows
from boxcars.model.kinds import worth_bounds
from boxcars.model.selectors import Matching
from boxcars.model.steps import Clamp, Keep, Step, ThrowAgain


def can_follow(steps: Sequence[Step]) -> bool:
    """Say whether `SameDice` has a method for these steps."""
    throws = [(place, step) for place, step in enumerate(steps) if isinstance(step, ThrowAgain)]
    return all(isinstance(step, Keep | Clamp | ThrowAgain) for step in steps) and all(
        step.is_die_by_die or (not place and isinstance(step.selector, Matching) and step.limit is None)
        for place, step in throws
    )


def matching_step(steps: Sequence[DieStep]) -> ThrowAgain | None:
    return next((s for s in steps if isinstance(s, ThrowAgain) and isinstance(s.selector, Matching)), None)


class Stage(NamedTuple):
    """Steps that treat each die alone, and then views that compare the dice. `4d6ro1kh3!` has two stages."""

    steps: list[DieStep]
    views: Sequence[View]


class SameDice:
    """The odds of some views of a pool, for any number of dice."""

    die_by_die: ClassVar[type[DieByDie]] = DieByDie

    def __init__(
        self, die: Die, steps: Sequence[Step], views: Sequence[View], work: Work, marks_added: bool = False
    ) -> None:
        self.die, self.steps, self.views, self.work, self.marks_added = die, steps, views, work, marks_added
        self.marks_die = any(view.score is None for view in views)

    @cached_property
    def each_die(self) -> DieByDie:
        return self.die_by_die(self.die, self.marks_added, self.work, self.marks_die)

    def of(self, n: int) -> Found:
        (first, *later), worth = self.stages, worth_bounds(self.die, self.steps)
        found = self.first_stage(n, first.steps, Summariser(first.views, worth))
        for stage in later:
            found = self.later_stage(as_rows(found), stage.steps, Summariser(stage.views, worth))
        return found

    @cached_property
    def stages(self) -> list[Stage]:
        stages: list[tuple[list[DieStep], list[Keep]]] = [([], [])]
        for step in self.steps:
            assert isinstance(step, Keep | Clamp | ThrowAgain)
            steps, keeps = stages[-1]
            # A clamp never changes which worths are the highest, so it can go before the keeps.
            keeps_order = isinstance(step, Clamp) and not (self.marks_added or self.die.symbols)
            if isinstance(step, Keep):
                keeps.append(step)
            elif matching_step(steps) or (keeps and not keeps_order):
                stages.append(([step], []))
            else:
                steps.append(step)
        *earlier, (steps, keeps) = stages
        last = Stage(steps, [View((*keeps, *view.keeps), view.score) for view in self.views])
        return [*(Stage(steps, [View(tuple(keeps), None)]) for steps, keeps in earlier), last]

    def first_stage(self, n: int, steps: list[DieStep], summariser: Summariser) -> Found:
        if n and (step := matching_step(steps)):
            ended = Waves(step, summariser, self.marks_added, self.work).from_dice(self.die, n)
            return mapped(ended, lambda end: end[0])
        summaries: Summaries = {summariser.empty: 1}
        family = self.each_die.family(self.each_die.fresh, steps, summariser) if n else {}
        for _ in self.work.each(range(n)):
            summaries = self.each_die.join(summaries, family, summariser)
        return mapped(summaries, summariser.read, self.work)

    def later_stage(self, hands: Rows, steps: list[DieStep], summariser: Summariser) -> Found:
        """Put each kept die through the steps by itself.

        One die is taken from every hand at a time, so that hands with the same dice left are merged.
        """
        known, vague = known_and_vague(hands)
        dice = {die for hand in known for die in hand}
        families = {die: self.each_die.family({die: 1}, steps, summariser) for die in dice}
        left: dict[Shows, list[tuple[int, Summaries]]]
        left = {hand: [(weight, {summariser.empty: 1})] for hand, weight in known.items()}
        while any(left):
            before, left = left, defaultdict(list)
            for hand, parts in self.work.each(before.items()):
                summaries: Summaries = mixed(parts, self.work)
                if hand:
                    summaries = self.each_die.join(summaries, families[hand[0]], summariser)
                left[hand[1:]].append((sum(share for share, _ in parts), summaries))
        ended = mixed([*left.get((), ()), (vague, {summariser.lost: 1})], self.work)
        return mapped(ended, summariser.read, self.work)


def known_and_vague(hands: Rows) -> tuple[dict[Shows, int], int]:
    """Return the hands that were followed to their end, and the weight of the others."""
    known = {hand: weight for (hand,), weight in hands.items() if isinstance(hand, tuple)}
    return known, sum(hands.values()) - sum(known.values())
