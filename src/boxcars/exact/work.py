"""The budget for one answer, and how deep it looks into endless rolls."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from time import perf_counter
from typing import Any, TypeVar

from boxcars.errors import FractionsOverBudget, OverBudget, OverMemory
from boxcars.model.numbers import Number

_T = TypeVar("_T")
thread_time: Callable[[], float] = getattr(time, "thread_time", perf_counter)  # a browser has no threads

USUAL_DIGITS = 14
_MOST_DIGITS = 500
_LARGEST_TABLE_BYTES = 220_000_000
_KEPT_BYTES = 330_000_000
_BYTES_PER_ENTRY = 200
_KARATSUBA_BITS = 2100
# A forecast may be several times too high, and what the budget would cover must not be refused.
_SURE_SHARE = 0.2
_WORTH_TIMING = 0.03
_SECONDS_IN_ORDER, _SECONDS_TO_JUDGE = 0.3, 1.4
_GOLDEN_RATIO = 0.618034
_SECONDS_PER_STEP = 1.2e-7
_SECONDS_PER_BIT = 6e-11
_SECONDS_PER_BIT_PRODUCT = 1.2e-12


def _seconds(steps: float, bits: float, by_bits: float) -> float:
    short, long = (bits, by_bits) if bits < by_bits else (by_bits, bits)
    if short > _KARATSUBA_BITS:  # Python multiplies long numbers by a quicker method
        short = _KARATSUBA_BITS * (short / _KARATSUBA_BITS) ** 0.585
    return min(steps, 1e30) * (
        _SECONDS_PER_STEP + long * (_SECONDS_PER_BIT + short * _SECONDS_PER_BIT_PRODUCT)
    )


class Work:
    """Costs are forecast before they are paid, so that a hopeless request is refused at once.

    The clock is this thread's processor time: a busy machine slows an answer, but does not refuse it.
    """

    def __init__(self, seconds: float, exact: bool, quick: bool = True) -> None:
        self.seconds, self.exact = seconds, exact
        self.quick = quick
        """Whether fast paths may be taken. The tests turn them off, to compare with the general ones."""
        now = thread_time()
        self.deadline, self._lead = now + seconds, perf_counter() - now
        self.digits = USUAL_DIGITS
        """An endless roll is followed until less than 10 ** -digits of its chance is left."""
        self.has_rounded = False
        """Whether any weights have been rounded down."""
        self._kept = 0.0
        self._memory: dict[Hashable, Any] = {}

    def remembered(self, key: Hashable, find: Callable[[], _T]) -> _T:
        """A sweep or a loop meets the same roll many times. The memory lasts for one answer."""
        if (found := self._memory.get(key := (key, self.digits, self.exact))) is None:
            found = self._memory[key] = find()
        return found

    def expect(self, steps: float, bits: float = 0, by_bits: float = 0) -> None:
        """About to take so many steps, each multiplying a number of `bits` by one of `by_bits`."""
        latest = self.deadline - _seconds(steps, bits, by_bits) * _SURE_SHARE if steps else self.deadline
        # The wall clock is cheaper to read, and is never behind the processor's.
        if perf_counter() - self._lead > latest and thread_time() > latest:
            limit = f"{self.seconds:g} second{'' if self.seconds == 1 else 's'}"
            kind = FractionsOverBudget if self.exact else OverBudget
            raise kind(f"The exact odds are past the work limit of {limit}.")

    def expect_surely(self, steps: float) -> None:
        """As `expect`, for a forecast that is known to be close."""
        self.expect(steps * 0.8 / _SURE_SHARE)

    def affords(self, steps: float, bits: float, by_bits: float) -> bool:
        """As `expect`, for work that has a cheaper way out, and so gets no benefit of the doubt."""
        return _seconds(steps, bits, by_bits) < self.seconds

    def expect_fractions(self, steps: float, like: Number) -> None:
        """About to take so many steps on fractions like this one. Each step reduces its result."""
        bits = like.denominator.bit_length()
        self.expect(20 * steps, bits / 2, bits / 2)

    def if_affordable(self, find: Callable[[], _T]) -> _T | None:
        """For a true mean, which the odds can do without: it gets a quarter of the time that is left."""
        if not self.exact:
            return None
        deadline = self.deadline
        self.deadline -= (deadline - thread_time()) * 0.75
        try:
            return find()
        except OverBudget:
            return None
        finally:
            self.deadline = deadline

    def without_rounding(self, find: Callable[[], _T]) -> _T | None:
        """Find an answer again in true fractions, if a quarter of the time that is left will do."""
        exact, self.exact = self.exact, True
        try:
            return self.if_affordable(find)
        finally:
            self.exact = exact

    def paced(self, turns: Sequence[_T], later: float = 1) -> Iterator[_T]:
        """Refuses as soon as the turns left cannot fit, if each takes `later` times as long as the latest."""
        timed, since = 0, perf_counter()
        clock = None  # the processor's is slow to read, and most loops are over before it matters
        for done, turn in enumerate(turns, 1):
            yield turn
            if perf_counter() - since > _WORTH_TIMING:
                before, clock = clock, thread_time()
                pace = 0 if before is None else (clock - before) / (done - timed)
                self.expect_surely(pace * later * (len(turns) - done) / _SECONDS_PER_STEP)
                timed, since = done, perf_counter()

    def sampled(self, rolls: int) -> Iterator[int]:
        """The places of a sweep's rolls. Once it proves slow, the rest come scattered, so that their pace
        forecasts the whole. The first few of those also pay for what all share, and are no guide."""
        started, done, took = thread_time(), 0, list[float]()
        while done < rolls and (done < 2 or thread_time() - started < _SECONDS_IN_ORDER):
            yield done
            done += 1
        for place in sorted(range(done, rolls), key=lambda place: place * _GOLDEN_RATIO % 1):
            before = thread_time()
            yield place
            took.append((now := thread_time()) - before)
            if now - started > _SECONDS_TO_JUDGE and len(took) > 2:
                recent = sorted(took[len(took) // 2 :][-50:])
                self.expect(
                    recent[(len(recent) - 1) // 2] * (rolls - done - len(took)) / _SECONDS_PER_STEP * 2
                )

    def hold(self, entries: float, bits: float = 0, keep: bool = False) -> None:
        """About to hold a table of this size: for a moment or, with `keep`, until the answer is given."""
        size = min(entries, 1e30) * (_BYTES_PER_ENTRY + bits / 7.5)
        if size > _LARGEST_TABLE_BYTES or self._kept + size > _KEPT_BYTES + _LARGEST_TABLE_BYTES * (not keep):
            raise OverMemory("The exact odds are past the memory limit of 1 GB.")
        self._kept += size * keep

    def deepen(self, find: Callable[[], _T], progress: Callable[[_T], object | None]) -> _T:
        """Find an answer, and again at twice the depth for as long as that helps and the budget allows.

        `progress` gives `None` for an answer that is good enough. For any other it gives a mark of how far
        the answer reaches: the same mark twice means that depth does not help.
        """
        best, digits, deadline = find(), self.digits, self.deadline
        if (reached := progress(best)) is None:
            return best
        self.deadline -= (deadline - thread_time()) / 2  # what follows still needs its share
        try:
            while reached is not None and self.digits < _MOST_DIGITS:
                self.digits *= 2
                best, before = find(), reached
                if (reached := progress(best)) == before:
                    break
        except OverBudget:
            pass  # the shallower answer stands, with its bounds
        finally:
            self.digits, self.deadline = digits, deadline
        return best

    def at_depth(self, digits: int, find: Callable[[], _T]) -> _T:
        digits, self.digits = self.digits, digits
        try:
            return find()
        finally:
            self.digits = digits

    def is_negligible(self, weight: int, total: int) -> bool:
        return bool(weight * 10**self.digits <= total)

    @property
    def fixed_point(self) -> int:
        """A total so fine that rounding weights down to it loses far less than is negligible."""
        self.has_rounded = True
        return 1 << (4 * self.digits + 50)
