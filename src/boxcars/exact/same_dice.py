"""The odds of a pool of dice that are all alike: the quickest method that fits, or else the general one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import cast

from boxcars.exact import arithmetic, chained, joint, keeping, matching, means, polynomials, ranks, series
from boxcars.exact.decay import Decay, Loop
from boxcars.exact.die_by_die import MERGE_EFFORT, DieByDie, DieStep, Faces, Summaries, is_endless
from boxcars.exact.summaries import Summing, View
from boxcars.exact.visits import Block
from boxcars.exact.waves import Waves
from boxcars.exact.weights import Found, Rows, Weights, as_rows, as_weights, mapped, mixed, mixed_weights
from boxcars.exact.work import Work
from boxcars.model.dice import Die, Shown, Shows
from boxcars.model.kinds import worth_bounds
from boxcars.model.numbers import ANYTHING, Number, Span, Value
from boxcars.model.scores import Matches, Points, Score, Total
from boxcars.model.selectors import Condition, Matching
from boxcars.model.steps import Clamp, Keep, Step, ThrowAgain, adds_dice, window


def can_follow(steps: Sequence[Step]) -> bool:
    """Whether `SameDice` has a method for these steps."""
    throws = [(place, step) for place, step in enumerate(steps) if isinstance(step, ThrowAgain)]
    return all(isinstance(step, Keep | Clamp | ThrowAgain) for step in steps) and all(
        step.is_die_by_die or (not place and isinstance(step.selector, Matching) and step.limit is None)
        for place, step in throws
    )


def thrown_once(die: Die, n: int, view: View, work: Work) -> Weights | None:
    """Dice that are thrown once need no record of each face."""
    faces = die.faces
    is_fair = isinstance(faces, range) and not die.rerolls
    if isinstance(view.score, Matches) and not view.keeps and is_fair and n:
        return Weights.of(ranks.matches_by_ceiling(len(faces), n, work))
    if not isinstance(view.score, Total):
        return None
    start, stop = window(view.keeps, n)
    if is_fair and (kept := stop - start) and (start == 0 or stop == n):
        sides = len(faces)
        if kept == n:
            weights = polynomials.sums_of_fair(sides, n, work)
        else:
            weights = ranks.highest_of_fair(sides, n, kept, work)[:: 1 if stop == n else -1]
        mean = Fraction(n * (die.lowest + die.highest), 2) if kept == n else None
        return Weights(dict(enumerate(weights, kept * die.lowest)), sides**n, whole_mean=mean)
    work.hold(len(faces) * (n if not view.keeps else 1))
    ways = dict.fromkeys(faces, 1) if is_fair else dict(mapped(die.weights(), lambda shown: shown[0]))
    return keeping.total_of_alike(
        Weights(cast(arithmetic.Known, ways), sum(ways.values())), n, view.keeps, work
    )


class SameDice:
    """A pool goes through stages: steps that treat each die alone, and then keeps that compare them."""

    def __init__(
        self, die: Die, steps: Sequence[Step], views: Sequence[View], work: Work, marks_added: bool = False
    ) -> None:
        self.die, self.steps, self.views, self.work, self.marks_added = die, steps, views, work, marks_added
        self.marks_die = any(view.score is None for view in views)

    @cached_property
    def each_die(self) -> DieByDie:
        return DieByDie(self.die, self.marks_added, self.work, self.marks_die)

    def of(self, n: int) -> Found:
        (steps, views), *later = self._stages()
        if (
            self.work.quick
            and not (steps or later)
            and len(views) == 1
            and (table := thrown_once(self.die, n, views[0], self.work))
        ):
            return table
        worth = worth_bounds(self.die, self.steps)
        summing = Summing(views, worth)
        answer = (self._quickly(n, steps, summing) if n and self.work.quick else None) or self._generally(
            n, steps, summing
        )
        for more, views in later:
            answer = self._later_stage(as_rows(answer), more, Summing(views, worth))
        if later or len(views) > 1 or views[0].score is None:
            return answer
        table = as_weights(answer)
        if self.work.exact and table.unknown:
            table.decay = table.decay or self.work.if_affordable(lambda: self._decay(n, steps, views[0]))
            if table.mean() is None:
                table.whole_mean = self._mean(n, steps, views[0])
            if table.mean() is None:
                table.whole_mean = means.of_decaying(table, self.work)
        return table

    def _stages(self) -> list[tuple[list[DieStep], list[View]]]:
        stages: list[tuple[list[DieStep], list[Keep]]] = [([], [])]
        for step in self.steps:
            steps, keeps = stages[-1]
            if isinstance(step, Keep):
                keeps.append(step)
            elif _matching_step(steps) or (
                keeps and (self.marks_added or self.die.symbols or not isinstance(step, Clamp))
            ):
                stages.append(([cast(DieStep, step)], []))
            else:
                steps.append(
                    cast(DieStep, step)
                )  # a clamp never changes which dice are the highest, so it can go first
        *earlier, (steps, keeps) = stages
        last = [View((*keeps, *view.keeps), view.score) for view in self.views]
        return [*((steps, [View(tuple(keeps), None)]) for steps, keeps in earlier), (steps, last)]

    def _quickly(self, n: int, steps: list[DieStep], summing: Summing) -> Found | None:
        views, additive = summing.views, all(view.is_additive for view in summing.views)
        if step := _matching_step(steps):
            if additive and len(views) == 1:
                return matching.score_by_chain(self.die, n, step, cast(Points, views[0].score), self.work)
            return None
        each_die = self.each_die
        if additive:
            return self._additive(each_die.fresh, n, steps, summing)
        if not any(map(adds_dice, steps)):
            return self._ranked(n, steps, views)
        match steps:
            case [ThrowAgain(once=False, penalty=0) as step] if not self.marks_added:
                stop, again, _ = each_die.split(each_die.fresh, step)
                return keeping.by_number_of_explosions(n, stop, again, summing, self.work)
        return None

    def _ranked(self, n: int, steps: list[DieStep], views: Sequence[View]) -> Found | None:
        each_die, work = self.each_die, self.work

        def block() -> Block:
            key = (self.die, *steps, self.marks_added, self.marks_die)
            return Block(n, work.remembered(key, lambda: each_die.changed(each_die.fresh, steps)))

        depth = keeping.depth_for(block(), views, work)
        return work.at_depth(
            depth, lambda: keeping.among_blocks([block()], views, work, each_die.loop(steps))
        )

    def _generally(self, n: int, steps: list[DieStep], summing: Summing) -> Rows:
        summaries: Summaries = {summing.empty: 1}
        if n and (step := _matching_step(steps)):
            ended = Waves(step, summing, self.marks_added, self.work).from_dice(self.die, n)
            summaries = mapped(ended, lambda end: end[0])
        elif n:
            family = self.each_die.family(self.each_die.fresh, steps, summing)
            for thrown in range(n):
                self.work.expect(len(summaries) * len(family) * MERGE_EFFORT * (n - thrown))
                summaries = self.each_die.join(summaries, family, summing)
        return mapped(summaries, summing.read)

    def _additive(self, faces: Faces, n: int, steps: list[DieStep], summing: Summing) -> Found | None:
        """Dice that score alone: the pool is a power of one die's polynomial."""
        each_die, single = self.each_die, len(summing.views) == 1
        endless = [place for place, step in enumerate(steps) if is_endless(step)]
        if len(endless) == 1 and not any(map(adds_dice, before := steps[: endless[0]])):
            step, rest = cast(ThrowAgain, steps[endless[0]]), steps[endless[0] + 1 :]
            # For a total, a die that compounds is a die that explodes.
            if step.effect == "add" or (not rest and all(score == Total() for score in summing.scores)):
                self.work.expect(70 * len(faces))
                stop, again, _ = each_die.split(each_die.changed(faces, before), step)
                later = each_die.later_throw(step, rest, summing)
                if series.direction(later) and not any(isinstance(worth, Span) for worth, _ in faces):
                    first = each_die.one_throw(stop, again, rest, summing)
                    return (series.one_score if single else joint.several_scores)(first, later, n, self.work)
        last = steps[-1] if steps else None
        if (
            endless
            and isinstance(last, Clamp)
            and summing.scores == (Total(),)
            and not any(map(adds_dice, steps))
        ):
            die = as_weights(
                self._additive(faces, 1, steps[:-1], summing) or {}
            )  # this way keeps its true mean
            die = arithmetic.operate(last.op, [die, Weights.certain(last.limit)], self.work)
            return arithmetic.repeated(die, n, self.work)
        if (
            single
            and len(endless) > 1
            and (found := chained.one_score(each_die, faces, steps, summing.scores[0], n))
        ):
            return found
        if single:
            table = as_weights(mapped(each_die.family(faces, steps, summing), summing.read))
            return arithmetic.repeated(table, n, self.work)
        if endless:
            return None
        fork = each_die.one_throw(faces, {}, steps, summing)
        return joint.several_scores(fork, fork, n, self.work)

    def _later_stage(self, hands: Rows, steps: list[DieStep], summing: Summing) -> Found:
        """The kept dice are known, and each goes through the steps by itself."""
        work = self.work
        vague = sum(weight for (hand,), weight in hands.items() if isinstance(hand, Span))
        known = {hand: weight for (hand,), weight in hands.items() if isinstance(hand, tuple)}
        dice = {die for hand in known for die in hand}
        if work.quick and len(summing.views) == 1 and summing.views[0].is_additive:
            tables = {die: as_weights(self._additive({die: 1}, 1, steps, summing) or {}) for die in dice}
            unknown = [(vague, Weights.certain(ANYTHING))] if vague else []
            return mixed_weights([*_sums_of(known, tables, work), *unknown], work)
        each = {die: self.each_die.family({die: 1}, steps, summing) for die in dice}
        # Take one die from every hand at a time, so that hands with the same dice left are merged.
        left: dict[Shows, list[tuple[int, Summaries]]]
        left = {hand: [(weight, {summing.empty: 1})] for hand, weight in known.items()}
        while any(left):
            before, left, held = left, defaultdict(list), 0
            for hand, parts in before.items():
                summaries: Summaries = mixed(parts, work)
                if hand:
                    summaries = self.each_die.join(summaries, each[hand[0]], summing)
                left[hand[1:]].append((sum(share for share, _ in parts), summaries))
                work.hold(held := held + 4 * len(summaries))
        return mapped(mixed([*left.get((), ()), (vague, {summing.lost: 1})], work), summing.read)

    def _part(self, n: int, steps: Sequence[DieStep], keeps: Sequence[Keep], score: Score | None) -> Weights:
        return as_weights(
            SameDice(self.die, steps, [View(tuple(keeps), score)], self.work, self.marks_added).of(n)
        )

    def _decay(self, n: int, steps: list[DieStep], view: View) -> Decay | None:
        """For pools that have the tail of a simpler one."""
        match steps, view:
            case [ThrowAgain(Condition() as test, "add", False, 0)], View((), Matches()):
                # Only the dice that exploded can make a set of more than n.
                faces = self.each_die.fresh
                if len(again := [weight for die, weight in faces.items() if test.truth(*die)]) == 1:
                    return Decay(n, Counter({Loop.of({1: again[0]}, sum(faces.values())): n}))
            case [*earlier, ThrowAgain(Condition(tests), "replace")], View((), Total()):
                # A re-roll treats all values alike above the numbers that it names.
                if not any(map(adds_dice, earlier)) and (die := self._part(1, earlier, (), Total()).tail()):
                    start = max(die.start, self.die.highest, *(number for _, number in tests))
                    return reduce(Decay.plus, [Decay(start, die.loops)] * n)
            case _, View(keeps, Total()) if n > 1 and not any(map(adds_dice, steps)):
                start, stop = window(keeps, n)
                if stop - start == 1 and (die := self._part(1, steps, (), Total()).tail()):
                    return reduce(lambda a, b: a.both(b, self.work).either(b), [die] * n)
        return None

    def _mean(self, n: int, steps: list[DieStep], view: View) -> Number | None:
        """The true mean of an endless pool that keeps some of its dice, where a formula gives it."""

        def part(dice: int, keeps: Sequence[Keep]) -> Weights:
            return self._part(dice, steps, keeps, view.score)

        if not view.keeps or not isinstance(view.score, Points) or _matching_step(steps):
            return None
        if not any(map(adds_dice, steps)):
            return (
                means.of_ranked([part(1, ())] * n, view.keeps, self.work) if view.score == Total() else None
            )
        if not all(keep.drop for keep in view.keeps) or sum(keep.number for keep in view.keeps) > n:
            return None
        # What is dropped from each end is bounded, so its mean is known: take it from the whole pool's.
        ends = (
            Keep(sum(k.number for k in view.keeps if k.highest == end), end, False) for end in (False, True)
        )
        whole, *dropped = (table.mean() for table in (part(n, ()), *(part(n, [end]) for end in ends)))
        return None if whole is None or None in dropped else whole - sum(filter(None, dropped))


def _matching_step(steps: Sequence[DieStep]) -> ThrowAgain | None:
    return next((s for s in steps if isinstance(s, ThrowAgain) and isinstance(s.selector, Matching)), None)


def _sums_of(
    hands: Mapping[Shows, int], tables: Mapping[Shown, Weights], work: Work
) -> Iterator[tuple[int, Weights]]:
    """Dice with one possible score only shift the sum, so hands that differ in those alone share the rest."""
    fixed = {die: min(table.known) for die, table in tables.items() if len(table) == len(table.known) == 1}
    shifts: dict[Shows, dict[Value, int]] = defaultdict(lambda: defaultdict(int))
    work.expect(sum(map(len, hands)) * 3)
    for hand, weight in hands.items():
        rest = tuple(die for die in hand if die not in fixed)
        shifts[rest][sum(fixed.get(die, 0) for die in hand)] += weight
    sums: dict[Shows, Weights] = {(): Weights.certain(0)}
    for rest, shift in shifts.items():
        for size in range(1, len(rest) + 1):
            if rest[:size] not in sums:
                table = arithmetic.operate("+", [sums[rest[: size - 1]], tables[rest[size - 1]]], work)
                work.hold(2 * len(sums) * len(table), table.total.bit_length())
                sums[rest[:size]] = table
        yield sum(shift.values()), arithmetic.operate("+", [Weights.of(shift), sums[rest]], work)
