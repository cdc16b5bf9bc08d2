"""Dice that are thrown again are solved by trying every throw of each wave, while one is at all likely."""

from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple, TypeAlias

from boxcars.exact.algebra.weights import mapped, mixed
from boxcars.exact.general.summaries import Seen, Summariser, Summary
from boxcars.exact.work import Work
from boxcars.model.dice import Die, Shown, Shows, refuse_short_deck
from boxcars.model.numbers import Span
from boxcars.model.selectors import Condition
from boxcars.model.steps import ThrowAgain

CardsLeft: TypeAlias = tuple[tuple[Shown, int], ...] | None
"""What is left of a deck, with the copies of each card. Dice have none."""
Ended: TypeAlias = Mapping[tuple[tuple[Seen, ...], CardsLeft], int]
"""The weight of what the views see after the step, with the cards that are then left."""
_Die: TypeAlias = tuple[Shown, Shown]
"""A die as it now counts, and the face that it last showed."""
_Thrown: TypeAlias = dict[tuple[Summary, tuple[_Die, ...], CardsLeft], int]


class _Wave(NamedTuple):
    """A wave that is yet to be thrown. With no causes, the step is over."""

    causes: tuple[Shown, ...]
    held: tuple[_Die, ...]
    """The dice that stay on the table, where new ones are compared with them."""
    room: int | None
    cards: CardsLeft


def _without_card(cards: tuple[tuple[Shown, int], ...], place: int) -> CardsLeft:
    card, copies = cards[place]
    rest = [(card, copies - 1)] if copies > 1 else []
    return (*cards[:place], *rest, *cards[place + 1 :])


class Waves:
    def __init__(self, step: ThrowAgain, summariser: Summariser, marks_added: bool, work: Work) -> None:
        self.step, self.summariser, self.marks_added, self.work = step, summariser, marks_added, work
        self.fresh: dict[Die, list[tuple[Shown, int]]] = {}
        self.following: dict[_Wave, dict[tuple[Summary, _Wave], int]] = {}

    def from_dice(self, die: Die, count: int) -> Ended:
        """Return the odds of new dice after the step."""
        self.step.refuse_endless(die, count)
        going = _Wave(((0, die.marks),) * count, (), self.step.limit, None)
        return self._run(self._settled(self._throw(going, first=True), going, may_go=True))

    def from_hands(self, hands: Mapping[tuple[Shows | Span, CardsLeft], int]) -> Ended:
        """Return the odds of dice that are already thrown after the step."""
        thrown: _Thrown = defaultdict(int)
        for (dice, cards), weight in self.work.each(hands.items()):
            if isinstance(dice, Span):
                thrown[self.summariser.lost, (), None] += weight
                continue
            summary, waiting = self.summariser.empty, tuple[_Die, ...]()
            for die in dice:
                summary, waiting = self._arrive(summary, waiting, (die, die), self.step.limit, may_go=True)
            thrown[summary, waiting, cards] += weight
            for kind in {marks.die for _, marks in dice} if cards is None else ():
                self.step.refuse_endless(kind, len(dice))
        return self._run(self._settled(thrown, _Wave((), (), self.step.limit, None), may_go=True))

    def _run(self, states: Mapping[tuple[Summary, _Wave], int]) -> Ended:
        work, merge = self.work, self.summariser.merge
        while going := {state: weight for state, weight in states.items() if state[1].causes}:
            ended = {state: weight for state, weight in states.items() if not state[1].causes}
            is_unlimited = all(wave.room is None and wave.cards is None for _, wave in going)
            is_endless = is_unlimited and not self.step.once
            if is_endless and work.is_negligible(sum(going.values()), sum(states.values())):
                break
            for _, wave in work.each(going, later=0):
                if wave not in self.following:
                    thrown = self._throw(wave, first=False)
                    self.following[wave] = self._settled(thrown, wave, may_go=not self.step.once)
            parts = (
                (weight, mapped(self.following[wave], lambda after: (merge(summary, after[0]), after[1])))  # noqa: B023
                for (summary, wave), weight in work.each(going.items())
            )
            states = mixed([(sum(ended.values()), ended), *parts], work)
        read = self.summariser.read
        return mapped(states, lambda state: (read(self._at_the_end(*state)), state[1].cards), work)

    def _at_the_end(self, summary: Summary, wave: _Wave) -> Summary:
        """Return what is known of a pool, given that this wave of it is not followed."""
        if not wave.causes:
            return summary
        if self.step.effect == "add" or not wave.held:
            return summary._replace(more=True)
        return self.summariser.lost

    def _arrive(
        self, summary: Summary, waiting: tuple[_Die, ...], place: _Die, room: int | None, may_go: bool
    ) -> tuple[Summary, tuple[_Die, ...]]:
        """Take in one more die of a wave. It is summed up as soon as it is sure to stay as it is."""
        step = self.step
        is_judged_alone = isinstance(step.selector, Condition)
        stays = not may_go or room == 0 or (is_judged_alone and not step.selector.picks([place[1]]))
        if stays or (step.in_order and len(waiting) == room):
            return self._summed_up(summary, place), waiting
        if step.effect == "add":
            summary, place = self._summed_up(summary, place), (place[1], place[1])
        waiting = tuple(sorted((*waiting, place)))
        if is_judged_alone and room is not None and len(waiting) > room:
            if step.effect == "replace":
                return self._summed_up(summary, waiting[-1]), waiting[:-1]
            return summary if step.effect == "add" else self._summed_up(summary, waiting[0]), waiting[1:]
        return summary, waiting

    def _summed_up(self, summary: Summary, die: _Die) -> Summary:
        return self.summariser.merge(summary, self.summariser.of(die[0]))

    def _throw(self, wave: _Wave, first: bool) -> _Thrown:
        """Throw one die for each cause."""
        step, may_go = self.step, first or not self.step.once
        thrown: _Thrown = {(self.summariser.empty, (), wave.cards): 1}
        if wave.cards is not None:
            refuse_short_deck(len(wave.causes), sum(copies for _, copies in wave.cards))
        for done, (worth, marks) in enumerate(wave.causes):
            if wave.cards is None and marks.die not in self.fresh:
                self.fresh[marks.die] = list(marks.die.weights(marks.die).items())
            added = not first and self.marks_added and (marks.added or step.marks_added)
            before, thrown, to_come = thrown, defaultdict(int), len(wave.causes) - done
            for (summary, waiting, cards), weight in self.work.each(before.items(), later=to_come):
                for index, (shown, ways) in enumerate(self.fresh[marks.die] if cards is None else cards):
                    shown = (shown[0], shown[1].as_added()) if added else shown
                    counts = shown if first else (shown[0] + -step.penalty, shown[1])
                    if step.effect == "compound" and not first:
                        counts = (worth + counts[0], marks)
                    after = self._arrive(summary, waiting, (counts, shown), wave.room, may_go)
                    thrown[(*after, cards and _without_card(cards, index))] += weight * ways
        return thrown

    def _settled(self, thrown: _Thrown, wave: _Wave, may_go: bool) -> dict[tuple[Summary, _Wave], int]:
        """Pick the dice that go again, and sum up the others."""
        step = self.step
        states: dict[tuple[Summary, _Wave], int] = defaultdict(int)
        for (summary, just, cards), weight in self.work.each(thrown.items()):
            waiting = (*wave.held, *just)
            counts, shown = [die[0] for die in waiting], [die[1] for die in waiting]
            picked = step.picks(shown, wave.room, counts) if may_go else []
            others = [place for number, place in enumerate(waiting) if number not in picked]
            held = tuple(sorted(others)) if picked and step.compares_held else ()
            if step.ranks_among_all:  # a die that is not picked now can never keep a later one from it
                ranked, picked = [waiting[n] for n in picked], [n for n in picked if n >= len(wave.held)]
                held = tuple(sorted(ranked)) if picked and not step.once else ()
            if not held and step.effect != "add":
                summary = reduce(self._summed_up, others, summary)
            causes = [counts[number] for number in picked]
            if step.effect != "compound":
                causes = [(0, marks._replace(symbols=())) for _, marks in causes]
            room = wave.room and wave.room - len(picked) if picked else None
            states[summary, _Wave(tuple(sorted(causes)), held, room, cards)] += weight
        return states
