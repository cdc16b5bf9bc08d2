"""What came up in many rolls."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from boxcars.explain import values
from boxcars.explain.values import Outcome
from boxcars.model.kinds import in_order
from boxcars.model.numbers import COMPARISONS, Number
from boxcars.render.report import Chance, Sampled, Summary
from boxcars.results.distribution import Distribution
from boxcars.results.subject import Row, Subject

_Z_95 = 1.959964


class Simulation(Distribution):
    """A mapping from each value to the share of the rolls that gave it."""

    def __init__(
        self,
        row: Row | Subject,
        counts: Mapping[Any, int],
        wanted: int,
        name: str | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(row, name, notes)
        self._seen, self._wanted = counts, wanted

    def _unranked(self) -> Sequence[Any]:
        return in_order(self._seen, self._kind)

    @property
    def _counts(self) -> Mapping[Number, int]:
        if self._is_ranked:
            return self._seen
        return {
            place: self._seen[value] for place, value in enumerate(self._unranked()) if value in self._seen
        }

    @property
    def n(self) -> int:
        """The number of rolls made."""
        return sum(self._seen.values())

    @property
    def counts(self) -> dict[Outcome, int]:
        """How often each value came up."""
        return {self._outcome(value): count for value, count in sorted(self._counts.items())}

    def _find_chances(self) -> dict[Outcome, float]:
        n = self.n
        return {value: count / n for value, count in self.counts.items()}

    def _chance(self, sign: str, number: Number) -> float:
        passes = COMPARISONS[sign]
        return sum(count for value, count in self._counts.items() if passes(value, number)) / self.n

    @property
    def mean(self) -> float | None:
        """The mean of the rolls made. Words have none."""
        if self._is_words or not self._counts:
            return None
        whole = sum(value * count for value, count in self._counts.items() if isinstance(value, int))
        parts = math.fsum(
            value * count for value, count in self._counts.items() if not isinstance(value, int)
        )
        return float(Fraction(whole, self.n)) + parts / self.n

    @property
    def spread(self) -> float | None:
        """The standard deviation."""
        return None if self.mean is None else values.spread(self._counts, self.n, self.mean)

    def interval(self, value: Outcome) -> tuple[float, float]:
        """Return the 95% confidence interval for the true chance of a value."""
        return _wilson(self._counts.get(self._number(value), 0), self.n)

    def _quantile(self, share: Fraction) -> Number | None:
        wanted, below = share * self.n, 0
        for value, count in sorted(self._counts.items()):
            if (below := below + count) >= wanted:
                return value
        return None

    def summary(self, at_least: Outcome | None = None) -> Summary:
        n = left = self.n
        chances = []
        for place, times in sorted(self._counts.items()):
            value, interval = self._outcome(place), _wilson(times, n)
            chances.append(Chance(value, place, times / n, left / n, times=times, interval=interval))
            left -= times
        summary, around_mean = self._summary(chances, at_least), None
        # One roll says nothing about the spread, and so nothing about the mean's interval.
        if summary.mean is not None and n > 1:
            margin = _Z_95 * (summary.spread or 0) / math.sqrt(n - 1)
            around_mean = summary.mean - margin, summary.mean + margin
        return summary._replace(sampled=Sampled(n, n < self._wanted, around_mean))


def _wilson(count: int, n: int) -> tuple[float, float]:
    """Return Wilson's interval, which stays sensible for a value that came up seldom or never."""
    middle, scale = count + _Z_95**2 / 2, n + _Z_95**2
    margin = _Z_95 * math.sqrt(count * (n - count) / n + _Z_95**2 / 4)
    return (middle - margin) / scale if count else 0.0, (middle + margin) / scale if count < n else 1.0
