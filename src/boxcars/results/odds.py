"""The exact odds of one roll."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

from boxcars.binding.rows import Row
from boxcars.exact.listing import Listing
from boxcars.explain.values import Outcome
from boxcars.model.numbers import Number, Span, estimate
from boxcars.model.tree import Constant, Node, Operation
from boxcars.render.figures import chance_in_words
from boxcars.render.report import Chance, Summary
from boxcars.results.distribution import Distribution, share


class Odds(Distribution):
    """A mapping from each value that can come up to its probability."""

    def __init__(
        self,
        row: Row,
        listing: Listing,
        exact: bool = False,
        solve: Callable[[Node], Listing] | None = None,
        notes: Sequence[str] = (),
        advice: Sequence[str] = (),
        name: str | None = None,
    ) -> None:
        super().__init__(row, [*notes, *advice], name)
        self._table, self._listed, self._unranked = listing.table, listing.values, listing.words or ()
        self._given, self._exact, self._solve = listing.given, exact, solve
        self.advice = tuple(advice)
        """What to do at each choice of `best`. These lines are among the notes too."""
        self.unlisted = share(listing.unlisted, listing.table.total)
        """The chance of the outcomes left off an endless list."""
        self.error = share(listing.error, listing.table.total)
        """How far any probability can be from the truth."""
        if given := self._chance_of_given():
            self.notes += (f"The condition after given holds {chance_in_words(given[0])} of the time.",)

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

    def fraction(self, value: Outcome, *, or_more: bool = False) -> Fraction | None:
        """Return the true chance of a value, or `None` where only a bound is known."""
        weight, total, sure = self._weight(">=" if or_more else "=", self._number(value))
        return Fraction(weight, total) if sure else None

    def _chance(self, sign: str, number: Number) -> float:
        return share(*self._weight(sign, number, wants_fraction=False)[:2])

    def _weight(self, sign: str, number: Number, wants_fraction: bool = True) -> tuple[int, int, bool]:
        """Return the weight that passes a test, its total, and whether that is all of it."""
        table, listed = self._table, self._listed
        if not self._is_ranked and number < 0:
            return sum(table.unknown.values()), table.total, not table.unknown
        verdicts = {span: estimate(sign, [span, number]) for span in table.unknown}
        sure = not any(isinstance(verdict, Span) for verdict in verdicts.values())
        known = self._known_weight(sign, number)
        is_large = 2 * known > table.total and not wants_fraction
        # Off the list, a tiny chance needs a deeper look.
        if self._solve and not (sure or is_large or listed[0] <= number <= listed[-1]):
            table = self._solve(Operation(sign, (self._row.to_come, Constant(number)))).table
            return table.known.get(1, 0) or sum(table.unknown.values()), table.total, not table.unknown
        return known + sum(table.unknown[span] for span in verdicts if verdicts[span] == 1), table.total, sure

    def _listed_chance(self, place: Number, p: float, at_least: float) -> Chance:
        table = self._table
        is_known = self._exact and not any(span.low <= place <= span.high for span in table.unknown)
        fraction = Fraction(table.known[place], table.total) if is_known else None
        return Chance(self._outcome(place), place, p, at_least, fraction)

    def summary(self, at_least: Outcome | None = None) -> Summary:
        summary = super().summary(at_least)
        if self._exact and summary.asked:
            value, chance, _ = summary.asked
            summary = summary.but(asked=(value, chance, self.fraction(value, or_more=True)))
        lowest, highest = (None if end is None else self._outcome(end) for end in self._ends())
        return summary.but(
            lowest=lowest,
            highest=highest,
            unlisted=self.unlisted,
            error=self.error,
            with_fractions=self._exact,
            mean_fraction=self.mean_fraction if self._exact else None,
            win_eventually=self._win_eventually() if summary.is_duel else None,
            given=self._chance_of_given(),
        )

    def _chance_of_given(self) -> tuple[float, Fraction | None] | None:
        if not (given := self._given):
            return None
        met, is_known = given.known.get(1, 0), self._exact and not given.unknown
        return share(met, given.total), Fraction(met, given.total) if is_known else None

    def _win_eventually(self) -> float | None:
        # An outcome too rare to have been found is not yet known to be impossible.
        lose, win = (self._table.known.get(n) or sum(self._table.unknown.values()) for n in (0, 2))
        return share(win, win + lose) if win + lose else None
