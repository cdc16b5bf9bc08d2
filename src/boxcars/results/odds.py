"""The exact odds of one roll."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

from boxcars.exact.algebra.weights import Weights
from boxcars.exact.listing import Listing
from boxcars.explain import values
from boxcars.explain.values import Outcome
from boxcars.model.numbers import COMPARISONS, Number, Span, ends, estimate
from boxcars.model.tree import Node
from boxcars.render.figures import chance_in_words
from boxcars.render.report import Asked, Chance, Exact, Summary
from boxcars.results.distribution import Distribution
from boxcars.results.subject import Row, Subject, compared

_SMALLEST, _LARGEST = math.nextafter(0, 1), math.nextafter(1, 0)


def _share(weight: int, total: int) -> float:
    """What is possible is never 0 and what is uncertain never 1, even where a float would round to it."""
    return float(weight == total) if weight in (0, total) else min(weight / total or _SMALLEST, _LARGEST)


class Odds(Distribution):
    """A mapping from each value that can come up to its probability."""

    def __init__(
        self,
        row: Row | Subject,
        listing: Listing,
        exact: bool,
        solve: Callable[[Node], Listing] | None,
        name: str | None = None,
        notes: Sequence[str] = (),
        advice: Sequence[str] = (),
    ) -> None:
        super().__init__(row, name, [*notes, *advice])
        self.advice = tuple(advice)
        """What to do at each choice of `best`. These lines are among the notes too."""
        self._listing, self._table, self._exact, self._solve = listing, listing.table, exact, solve
        if given := listing.given:
            chance = _share(given.known.get(1, 0), given.total)
            self.notes += (f"The condition after given holds {chance_in_words(chance)} of the time.",)

    def _unranked(self) -> Sequence[Any]:
        return self._listing.words or ()

    @staticmethod
    def of_weights(
        subject: Subject,
        weights: Mapping[int, int],
        exact: bool,
        is_rounded: bool,
        name: str,
        notes: Sequence[str],
    ) -> Odds:
        """Return odds that are known whole. Rounded weights get a trace of doubt, and so give no fraction."""
        known: dict[Number, int] = dict(weights.items())
        doubt = {Span(min(known), max(known)): 1} if is_rounded and len(known) > 1 else {}
        table = Weights(known, sum(known.values()) + len(doubt) or 1, doubt)
        return Odds(subject, Listing(table, sorted(known), 0, len(doubt)), exact, None, name, notes)

    def _find_chances(self) -> dict[Outcome, float]:
        known, total, listed = self._table.known, self._table.total, self._listing.values
        weights = list(map(known.__getitem__, listed))
        # Long division is half of a large sum's time, so a symmetric table has only one half divided.
        mirrored = len(weights) // 2 if weights == weights[::-1] else 0
        chances = [weight / total or _SMALLEST for weight in weights[: len(weights) - mirrored]]
        chances += reversed(chances[:mirrored])
        if 1.0 in chances:
            chances = [_share(known[value], total) for value in listed]
        return dict(
            zip([self._words[int(v)] for v in listed] if self._words else listed, chances, strict=True)
        )

    def _chance(self, sign: str, number: Number) -> float:
        return _share(*self._weight(sign, number, wants_fraction=False)[:2])

    @property
    def unlisted(self) -> float:
        """The chance of the outcomes left off an endless list."""
        return _share(self._listing.unlisted, self._table.total)

    @property
    def error(self) -> float:
        """How far any probability can be from the truth."""
        return _share(self._listing.error, self._table.total)

    @property
    def mean_fraction(self) -> Fraction | None:
        """The true mean, where it is known. With `exact=True` it is known wherever it can be."""
        mean = None if self._is_words or not self._table.known else self._table.mean()
        return None if mean is None else Fraction(mean)

    @cached_property
    def mean(self) -> float | None:
        """The mean of the whole distribution. Words have none; for true or false it is the chance of true."""
        if self._is_words or not self._table.known:
            return None
        mean = self._table.mean()
        return float(self._table.known_mean() if mean is None else mean)

    @property
    def spread(self) -> float | None:
        """The standard deviation."""
        return None if self.mean is None else values.spread(self._table.known, self._table.total, self.mean)

    def fraction(self, value: Outcome, *, or_more: bool = False) -> Fraction | None:
        """Return the true chance of a value, or `None` where only a bound is known."""
        weight, total, sure = self._weight(">=" if or_more else "=", self._number(value))
        return Fraction(weight, total) if sure else None

    def _weight(self, sign: str, number: Number, wants_fraction: bool = True) -> tuple[int, int, bool]:
        """Return the weight that passes a test, its total, and whether that is all of it."""
        table, listed = self._table, self._listing.values
        if not self._is_ranked and number < 0:
            return sum(table.unknown.values()), table.total, not table.unknown
        verdicts = {span: estimate(sign, [span, number]) for span in table.unknown}
        sure = not any(isinstance(verdict, Span) for verdict in verdicts.values())
        known = (
            table.known.get(number, 0)
            if sign == "="
            else sum(w for v, w in table.known.items() if COMPARISONS[sign](v, number))
        )
        # Off the list, a tiny chance needs a deeper look.
        is_enough = (
            sure or listed[0] <= number <= listed[-1] or (2 * known > table.total and not wants_fraction)
        )
        if not is_enough and self._solve and isinstance(self._row, Row):
            table = self._solve(compared(self._row, sign, number)).table
            return table.known.get(1, 0) or sum(table.unknown.values()), table.total, not table.unknown
        return known + sum(table.unknown[span] for span in verdicts if verdicts[span] == 1), table.total, sure

    def _quantile(self, share: Fraction) -> Number | None:
        table = self._table
        if share in (0, 1):
            return self._ends()[int(share)]
        if min(share, 1 - share) * table.total <= sum(table.unknown.values()):
            return None
        below = 0
        for value in sorted(table.known):
            below += table.known[value]
            # Weight that may lie here counts, or rounding would move the median of an even split.
            if (
                below + sum(w for span, w in table.unknown.items() if span.low <= value)
                >= share * table.total
            ):
                return value
        return None

    def _ends(self) -> list[Number | None]:
        """Return the least and the greatest value, unless it is endless or lies among the unknown."""
        known = self._table.known
        reach = ends(self._table.ends()) if known else (-math.inf, math.inf)
        return [None if isinstance(end, float) or end not in known else end for end in reach]

    def _asked(self, value: Outcome) -> Asked:
        return Asked(value, self.at_least(value), self.fraction(value, or_more=True) if self._exact else None)

    def summary(self, at_least: Outcome | None = None) -> Summary:
        table, listed, is_duel = self._table, self._listing.values, self._subject.is_duel
        beyond = sum(weight for value, weight in table.items() if ends(value)[0] > listed[-1])
        above = list(accumulate(table.known[value] for value in reversed(listed)))
        above = [weight + beyond for weight in reversed(above)]
        if above:
            above[0] += sum(w for span, w in table.unknown.items() if listed[0] <= span.low <= listed[-1])
        chances = [
            Chance(self._outcome(place), place, p, _share(weight, table.total), self._listed_fraction(place))
            for place, p, weight in zip(listed, self._chances.values(), above, strict=True)
        ]
        lowest, highest = (None if end is None else self._outcome(end) for end in self._ends())
        exact = Exact(
            lowest=lowest,
            highest=highest,
            unlisted=self.unlisted,
            error=self.error,
            with_fractions=self._exact,
            mean_fraction=self.mean_fraction if self._exact else None,
            win_eventually=self._win_eventually() if is_duel else None,
        )
        return self._summary(chances, at_least)._replace(exact=exact, given=self._given())

    def _given(self) -> tuple[float, Fraction | None] | None:
        if not (given := self._listing.given):
            return None
        met = given.known.get(1, 0)
        return _share(met, given.total), Fraction(
            met, given.total
        ) if self._exact and not given.unknown else None

    def _listed_fraction(self, value: Number) -> Fraction | None:
        table = self._table
        if not self._exact or any(span.low <= value <= span.high for span in table.unknown):
            return None
        return Fraction(table.known[value], table.total)

    def _win_eventually(self) -> float | None:
        # An outcome too rare to have been found is not yet known to be impossible.
        lose, win = (self._table.known.get(n) or sum(self._table.unknown.values()) for n in (0, 2))
        return _share(win, win + lose) if win + lose else None
