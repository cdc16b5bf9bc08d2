"""Two rolls are compared by sorting each once and keeping a running sum."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count
from operator import mul, ne
from typing import Any, TypeAlias

from boxcars.exact.algebra.polynomials import Polynomial, binomials, times
from boxcars.exact.algebra.weights import Rows, Weights
from boxcars.exact.work import Work
from boxcars.model.numbers import Span, Value, between, ends

Standing: TypeAlias = Any
"""What a side is ranked by: a number, or a tuple of the fields that are compared in turn."""
_STRETCH = 256
_WORTH_ROUNDING = 20_000_000


class Ranking:
    """A roll's standings in rising order, with the weight that lies below each."""

    def __init__(self, odds: Weights | Rows, work: Work) -> None:
        self.vague: list[tuple[Standing, Standing, int]] = []
        """Each standing that is known only by its bounds, as its lowest, its highest and its weight."""
        known: dict[Standing, int]
        if isinstance(odds, Weights):
            known, self.vague = odds.known, [(*ends(span), weight) for span, weight in odds.unknown.items()]
        else:
            known = dict(odds)
            for row in {each for each in odds for value in each if type(value) is Span}:
                lows, highs = zip(*map(ends, row), strict=True)
                self.vague.append((lows, highs, known.pop(row)))
        self.standings = sorted(known)
        self.weights = list(map(known.__getitem__, self.standings))
        self.below = [0, *accumulate(self.weights)]
        self.total = self.below[-1] + sum(weight for _, _, weight in self.vague)
        work.hold(len(known), 2 * self.total.bit_length(), keep=True)

    def entries(self) -> Iterator[tuple[Standing, Standing, int]]:
        yield from zip(self.standings, self.standings, self.weights, strict=True)
        yield from self.vague

    def ends(self) -> tuple[Standing, Standing]:
        """Return the lowest and the highest that its standing can be."""
        lows, highs = self.standings[:1], self.standings[-1:]
        return min(lows + [low for low, _, _ in self.vague]), max(highs + [high for _, high, _ in self.vague])

    def surely_above(self, standing: Standing) -> int:
        known = self.below[-1] - self.below[bisect_right(self.standings, standing)]
        return known + sum(weight for low, _, weight in self.vague if low > standing)

    def surely_up_to(self, standing: Standing) -> int:
        known = self.below[bisect_right(self.standings, standing)]
        return known + sum(weight for _, high, weight in self.vague if high <= standing)

    def surely_below(self, standing: Standing) -> int:
        known = self.below[bisect_left(self.standings, standing)]
        return known + sum(weight for _, high, weight in self.vague if high < standing)


def duel(first: Ranking, second: Ranking, work: Work) -> Weights:
    """Return the odds of 0 where the first is lower, 1 where they are level and 2 where it is higher."""
    pairs = min(len(first.standings), len(second.standings))
    work.expect(2 * pairs, first.total.bit_length() / 2, second.total.bit_length() / 2)
    win, tie = _above_and_level(first, second)
    lose = first.below[-1] * second.below[-1] - win - tie
    for low, high, weight in first.vague:
        win += weight * second.surely_below(low)
        lose += weight * second.surely_above(high)
    for low, high, weight in second.vague:
        win += weight * (first.below[-1] - first.below[bisect_right(first.standings, high)])
        lose += weight * first.below[bisect_left(first.standings, low)]
    weights: dict[Value, int] = {0: lose, 1: tie, 2: win}
    weights[Span(0, 2)] = first.total * second.total - win - tie - lose
    return Weights.of(weights)


def _above_and_level(first: Ranking, second: Ranking) -> tuple[int, int]:
    """Return the weights of a win and of a tie.

    It merges the sorted lists a stretch at a time: of standings that only one side has, or that both have.
    """
    ours, theirs = first.standings, second.standings
    win = tie = here = there = 0
    while here < len(ours) and there < len(theirs):
        if ours[here] < theirs[there]:
            start, here = here, bisect_left(ours, theirs[there], here)
            win += (first.below[here] - first.below[start]) * second.below[there]
        elif ours[here] > theirs[there]:
            there = bisect_left(theirs, ours[here], there)
        else:
            differ = map(ne, ours[here : here + _STRETCH], theirs[there : there + _STRETCH])
            length = next(compress(count(), differ), min(_STRETCH, len(ours) - here, len(theirs) - there))
            weights = first.weights[here : here + length]
            win += sum(map(mul, weights, second.below[there : there + length]))
            tie += sum(map(mul, weights, second.weights[there : there + length]))
            here, there = here + length, there + length
    return win + (first.below[-1] - first.below[here]) * second.below[-1], tie


def team_wins(team: Sequence[tuple[Ranking, int]], opponent: Ranking, work: Work) -> Weights:
    """Return the odds of how many members beat one roll. Given that roll, they are independent."""
    size = sum(copies for _, copies in team)
    cases: dict[tuple[tuple[int, int], ...], int] = defaultdict(int)
    for low, high, weight in work.each(opponent.entries(), count=len(opponent.standings)):
        cases[tuple([(member.surely_up_to(low), member.surely_above(high)) for member, _ in team])] += weight
    bits = sum(copies * member.total.bit_length() for member, copies in team)
    places = 0
    if not work.exact and len(cases) * size * bits > _WORTH_ROUNDING:
        fine = work.rounding_unit().bit_length() + size
        places = fine if bits > 4 * fine else 0
    bits = places * len(team) or bits
    work.expect(len(cases) * size * (3 + size * (len(team) - 1) / 4), bits / 2, bits / 4)
    wins = [0] * (size + 1)
    for chances, weight in work.each(cases.items()):
        table = {0: weight}
        for (member, copies), (loses, beats) in zip(team, chances, strict=True):
            table = times(table, _binomial(loses, beats, member.total, copies, places))
        for number, ways in table.items():
            wins[number] += ways
    totals = (1 << places if places else member.total**copies for member, copies in team)
    found: dict[Value, int] = dict(enumerate(wins))
    found[Span(0, size)] = opponent.total * math.prod(totals) - sum(wins)
    low, high = opponent.ends()
    fewest = sum(copies for member, copies in team if member.ends()[0] > high)
    most = sum(copies for member, copies in team if member.ends()[1] > low)
    return Weights.of(found).within(between(fewest, most))


def _binomial(loses: int, wins: int, total: int, n: int, places: int) -> Polynomial:
    """Return the weights of 0 to n wins: over `total` ** n or, rounded down to binary `places`, over 1."""
    if places:
        loses, wins = (loses << places) // total, (wins << places) // total
    lost, won = (
        [*accumulate([chance] * n, lambda a, b: a * b >> places, initial=1 << places)]
        for chance in (loses, wins)
    )
    return {k: orders * won[k] * lost[n - k] >> places for k, orders in enumerate(binomials(n, n + 1))}
