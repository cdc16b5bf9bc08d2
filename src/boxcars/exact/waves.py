"""The general method for throwing dice again: every throw of every wave, until another is too unlikely."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from boxcars.exact.die_by_die import MERGE_EFFORT
from boxcars.exact.summaries import Summary, Summing
from boxcars.exact.weights import mapped, mixed
from boxcars.exact.work import Work
from boxcars.model.dice import Die, Shown, Shows, refuse_short_deck
from boxcars.model.selectors import Condition
from boxcars.model.steps import ThrowAgain

Cards: TypeAlias = tuple[tuple[Shown, int], ...] | None
"""What is left of a deck, with the copies of each card. Dice have none."""
Ended: TypeAlias = Mapping[tuple[Summary, Cards], int]
_Place: TypeAlias = tuple[Shown, Shown]
"""A die as it now counts, and the face that it last showed."""
_Thrown: TypeAlias = dict[tuple[Summary, tuple[_Place, ...], Cards], int]


class _Going(NamedTuple):
    causes: tuple[Shown, ...]
    held: tuple[_Place, ...]
    room: int | None
    cards: Cards


def without_card(cards: Cards, place: int) -> Cards:
    assert cards is not None
    card, copies = cards[place]
    return (*cards[:place], *[(card, copies - 1)] * (copies > 1), *cards[place + 1 :])


class Waves:
    def __init__(self, step: ThrowAgain, summing: Summing, marks_added: bool, work: Work) -> None:
        self.step, self.summing, self.marks_added, self.work = step, summing, marks_added, work
        self.fresh: dict[Die, list[tuple[Shown, int]]] = {}
        self.following: dict[_Going, dict[tuple[Summary, _Going], int]] = {}

    def from_dice(self, die: Die, count: int, cards: Cards = None) -> Ended:
        """Throws the first wave too."""
        if cards is None:
            self.step.refuse_endless(die, count)
        going = _Going(((0, die.marks),) * count, (), self.step.limit, cards)
        return self._run(self._settled(self._throw(going, first=True), going, may_go=True))

    def from_hands(self, hands: Mapping[tuple[Shows, Cards], int]) -> Ended:
        thrown: _Thrown = defaultdict(int)
        for (dice, cards), weight in hands.items():
            self.work.expect(MERGE_EFFORT * len(dice))
            summary, places = self.summing.empty, tuple[_Place, ...]()
            for die in dice:
                summary, places = self._arrive(summary, places, (die, die), self.step.limit, may_go=True)
            thrown[summary, places, cards] += weight
            for kind in {marks.die for _, marks in dice} if cards is None else ():
                self.step.refuse_endless(kind, len(dice))
        return self._run(self._settled(thrown, _Going((), (), self.step.limit, None), may_go=True))

    def _run(self, states: Mapping[tuple[Summary, _Going], int]) -> Ended:
        work, merge = self.work, self.summing.merge
        while going := {state: weight for state, weight in states.items() if state[1].causes}:
            ended = {state: weight for state, weight in states.items() if not state[1].causes}
            is_endless = not self.step.once and all(
                wave.room is None and wave.cards is None for _, wave in going
            )
            if is_endless and work.is_negligible(sum(going.values()), sum(states.values())):
                break
            for _, wave in going:
                if wave not in self.following:
                    self.following[wave] = self._settled(
                        self._throw(wave, first=False), wave, not self.step.once
                    )
            work.expect(MERGE_EFFORT * sum(len(self.following[wave]) for _, wave in going))
            work.hold(4 * len(states))
            parts = (
                (weight, mapped(self.following[wave], lambda after: (merge(summary, after[0]), after[1])))  # noqa: B023
                for (summary, wave), weight in going.items()
            )
            states = mixed([(sum(ended.values()), ended), *parts], work)
        adds = self.step.effect == "add"
        unfinished = self.summing.lost
        return mapped(
            states,
            lambda state: (
                state[0]
                if not state[1].causes
                else state[0]._replace(more=True)
                if adds or not state[1].held
                else unfinished,
                state[1].cards,
            ),
        )

    def _arrive(
        self, summary: Summary, places: tuple[_Place, ...], place: _Place, room: int | None, may_go: bool
    ) -> tuple[Summary, tuple[_Place, ...]]:
        """One more die of a wave. It is summed up as soon as it is sure to stay as it is."""
        step, summing = self.step, self.summing
        is_judged_alone = isinstance(step.selector, Condition)
        stays = not may_go or room == 0 or (is_judged_alone and not step.selector.picks([place[1]]))
        if stays or step.effect == "add":
            summary = summing.merge(summary, summing.of(place[0]))
        if stays:
            return summary, places
        if step.in_order and len(places) == room:
            return summing.merge(summary, summing.of(place[0])), places
        places = tuple(sorted((*places, (place[1], place[1]) if step.effect == "add" else place)))
        if is_judged_alone and room is not None and len(places) > room:
            spare, places = (places[-1], places[:-1]) if step.effect == "replace" else (places[0], places[1:])
            summary = summary if step.effect == "add" else summing.merge(summary, summing.of(spare[0]))
        return summary, places

    def _throw(self, wave: _Going, first: bool) -> _Thrown:
        step, may_go = self.step, first or not self.step.once
        thrown: _Thrown = {(self.summing.empty, (), wave.cards): 1}
        if wave.cards is not None:
            refuse_short_deck(len(wave.causes), sum(copies for _, copies in wave.cards))
        for number, (worth, marks) in enumerate(wave.causes):
            if wave.cards is None and marks.die not in self.fresh:
                self.fresh[marks.die] = list(marks.die.weights(marks.die).items())
            added = not first and self.marks_added and (marks.added or step.marks_added)
            faces = len(wave.cards or self.fresh.get(marks.die, ()))
            self.work.expect(len(thrown) * faces * MERGE_EFFORT * (len(wave.causes) - number))
            self.work.hold(4 * len(thrown) * min(faces, 3))
            before, thrown = thrown, defaultdict(int)
            for (summary, places, cards), weight in before.items():
                for index, (shown, ways) in enumerate(self.fresh[marks.die] if cards is None else cards):
                    shown = (shown[0], shown[1].as_added()) if added else shown
                    counts = shown if first else (shown[0] + -step.penalty, shown[1])
                    if step.effect == "compound" and not first:
                        counts = (worth + counts[0], marks)
                    after = self._arrive(summary, places, (counts, shown), wave.room, may_go)
                    thrown[(*after, cards and without_card(cards, index))] += weight * ways
        return thrown

    def _settled(self, thrown: _Thrown, wave: _Going, may_go: bool) -> dict[tuple[Summary, _Going], int]:
        """Which dice go again."""
        step, summing = self.step, self.summing
        states: dict[tuple[Summary, _Going], int] = defaultdict(int)
        self.work.expect(len(thrown) * MERGE_EFFORT * 3)
        for (summary, just, cards), weight in thrown.items():
            places = (*wave.held, *just)
            picked = (
                step.picks([place[1] for place in places], wave.room, [place[0] for place in places])
                if may_go
                else []
            )
            others = [place for number, place in enumerate(places) if number not in picked]
            held = tuple(sorted(others)) if picked and step.compares_held else ()
            if step.ranks_among_all:  # a die that is not picked now can never keep a later one from it
                ranked, picked = [places[n] for n in picked], [n for n in picked if n >= len(wave.held)]
                held = tuple(sorted(ranked)) if picked and not step.once else ()
            for counts, _ in () if held or step.effect == "add" else others:
                summary = summing.merge(summary, summing.of(counts))
            dice = [places[number][0] for number in picked]
            causes = (
                dice if step.effect == "compound" else [(0, marks._replace(symbols=())) for _, marks in dice]
            )
            room = wave.room and wave.room - len(picked) if picked else None
            states[summary, _Going(tuple(sorted(causes)), held, room, cards)] += weight
        return states
