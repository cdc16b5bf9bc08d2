"""What came up in many rolls."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from boxcars.binding.rows import Row
from boxcars.exact.algebra.weights import Weights
from boxcars.explain.values import Outcome
from boxcars.model.kinds import in_order
from boxcars.model.numbers import Number
from boxcars.render.report import Chance, Summary
from boxcars.results.distribution import Distribution

_Z_95 = 1.959964


class Simulation(Distribution):
    """A mapping from each value to the share of the rolls that gave it."""

    def __init__(
        self, row: Row, counts: Mapping[Any, int], wanted: int, notes: Sequence[str], name: str | None = None
    ) -> None:
        super().__init__(row, notes, name)
        self.n, self._wanted = sum(counts.values()), wanted
        """The number of rolls made."""
        if not self._is_ranked:
            self._unranked = in_order(counts, self._kind)
            counts = {place: counts[value] for place, value in enumerate(self._unranked) if value in counts}
        self._table, self._listed = Weights(dict(counts), self.n), sorted(counts)

    @property
    def counts(self) -> dict[Outcome, int]:
        """How often each value came up."""
        return {self._outcome(value): self._table.known[value] for value in self._listed}

    @property
    def mean(self) -> float | None:
        """The mean of the rolls made. Words have none."""
        if self._is_words or not self.n:
            return None
        sums = [value * count for value, count in self._table.known.items()]
        whole = Fraction(sum(each for each in sums if isinstance(each, int)), self.n)
        # Fractions are added as floats, since their common denominator can be vast.
        return float(whole) + math.fsum(each for each in sums if not isinstance(each, int)) / self.n

    def interval(self, value: Outcome) -> tuple[float, float]:
        """Return the 95% confidence interval for the true chance of a value."""
        return _wilson(self._table.known.get(self._number(value), 0), self.n)

    def _listed_chance(self, place: Number, p: float, at_least: float) -> Chance:
        times = self._table.known[place]
        return Chance(self._outcome(place), place, p, at_least, times=times, interval=_wilson(times, self.n))

    def summary(self, at_least: Outcome | None = None) -> Summary:
        summary, around_mean = super().summary(at_least), None
        # One roll says nothing about the spread, and so nothing about the mean's interval.
        if summary.mean is not None and self.n > 1:
            margin = _Z_95 * (summary.spread or 0) / math.sqrt(self.n - 1)
            around_mean = summary.mean - margin, summary.mean + margin
        return summary.but(n=self.n, stopped=self.n < self._wanted, mean_interval=around_mean)


def _wilson(count: int, n: int) -> tuple[float, float]:
    """Return Wilson's interval, which stays sensible for a value that came up seldom or never."""
    middle, scale = count + _Z_95**2 / 2, n + _Z_95**2
    margin = _Z_95 * math.sqrt(count * (n - count) / n + _Z_95**2 / 4)
    return (middle - margin) / scale if count else 0.0, (middle + margin) / scale if count < n else 1.0
