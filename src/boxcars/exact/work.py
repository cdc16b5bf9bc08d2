"""The budget for one answer, and how deep it looks into endless rolls.

A method pays in three ways. It runs its long loops through `each`, which watches the clock and the memory and
refuses as soon as the pace shows that the rest cannot fit. It asks `hold` before it makes a table whose size
it knows. And the operations in `algebra/` ask `expect` before arithmetic that cannot be interrupted.
"""

import math
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from operator import length_hint
from time import perf_counter
from typing import Any, TypeVar

from boxcars.errors import FractionsOverBudget, OverBudget, OverMemory
from boxcars.model.numbers import Number

_T = TypeVar("_T")
_U = TypeVar("_U")
thread_time: Callable[[], float] = getattr(time, "thread_time", perf_counter)  # a browser has no threads

USUAL_DIGITS = 14
_MOST_DIGITS = 500

_LARGEST_TABLE_BYTES = 220_000_000
_KEPT_BYTES = 330_000_000
_BYTES_PER_ENTRY = 200
_OBJECTS_PER_ENTRY = 6
_PAST_MEMORY = "The exact odds would go past the memory limit of 1 GB."

_SECONDS_BETWEEN_CHECKS = 0.02
_SECONDS_PER_LAP = 0.08
_SECONDS_FOR_ANY_STEP = 0.4
_SECONDS_IN_ORDER, _SECONDS_TO_JUDGE = 0.3, 1.4
# A forecast may be too high, and what the budget would cover must not be refused: so only a share counts.
_SHARE_OF_A_COUNT, _SHARE_OF_A_PACE, _SHARE_OF_A_SAMPLE = 0.2, 0.7, 0.4
_GOLDEN_RATIO = 0.618034

_SECONDS_PER_STEP = 1.2e-7
_SECONDS_PER_BIT = 6e-11
_SECONDS_PER_BIT_PRODUCT = 1.2e-12
_KARATSUBA_BITS = 2100


def _seconds(steps: float, bits: float, by_bits: float) -> float:
    short, long = (bits, by_bits) if bits < by_bits else (by_bits, bits)
    if short > _KARATSUBA_BITS:  # Python multiplies long numbers by a quicker method
        short = _KARATSUBA_BITS * (short / _KARATSUBA_BITS) ** 0.585
    each = _SECONDS_PER_STEP + long * (_SECONDS_PER_BIT + short * _SECONDS_PER_BIT_PRODUCT)
    return min(steps, 1e30) * each


class Work:
    """The clock is this thread's processor time: a busy machine slows an answer, but does not refuse it."""

    def __init__(self, seconds: float, exact: bool, quick: bool = True) -> None:
        self.seconds, self.exact = seconds, exact
        self.quick = quick
        """Whether shortcuts may be taken. The tests turn them off, to compare with the general method."""
        self.digits = USUAL_DIGITS
        """An endless roll is followed until less than 10 ** -digits of its chance is left."""
        self.has_rounded = False
        """Whether any weights have been rounded down."""
        now, wall = thread_time(), perf_counter()
        self._deadline, self._lead, self._due = now + seconds, wall - now, wall + _SECONDS_BETWEEN_CHECKS
        self._kept, self._objects = 0.0, 0
        self._started, self._has_foreseen = wall, False
        self._memory: dict[Hashable, Any] = {}

    def remembered(self, key: Hashable, find: Callable[[], _T]) -> _T:
        """Find a part only once, though a sweep or a loop meets it many times."""
        if (found := self._memory.get(key := (key, self.digits, self.exact))) is None:
            found = self._memory[key] = find()
        return found

    # Paying

    def check(self) -> None:
        """Refuse if the time or the memory is used up. This is cheap enough for any outer loop."""
        if (now := perf_counter()) > self._due:
            self._due = now + _SECONDS_BETWEEN_CHECKS
            self._need(0)
            objects = sys.getallocatedblocks()
            self._objects = self._objects or objects
            if (objects - self._objects) / _OBJECTS_PER_ENTRY * _BYTES_PER_ENTRY > _LARGEST_TABLE_BYTES:
                self._has_foreseen = False
                raise OverMemory(_PAST_MEMORY)

    def each(self, items: Iterable[_T], later: float = 1, count: int | None = None) -> Iterator[_T]:
        """Yield the items, and refuse as soon as those left cannot fit.

        Each is taken to need `later` times as long as the latest did. The pace is the quicker of the last two
        laps, so that one pause refuses nothing.
        """
        lap_ends, timed, clock, pace = perf_counter() + _SECONDS_PER_LAP, 0, math.inf, 0.0
        for done, item in enumerate(items, 1):
            yield item
            if (now := perf_counter()) > self._due:
                self.check()
            if now > lap_ends:
                before, clock = clock, thread_time()  # it is slow to read, so the first lap goes untimed
                earlier, pace = pace, max(clock - before, 0) / (done - timed)
                left = max((count or length_hint(items)) - done, 0)
                self._need(min(earlier, pace) * later * min(left, 1e30) * _SHARE_OF_A_PACE)
                lap_ends, timed = now + _SECONDS_PER_LAP, done

    def in_shares(self, items: Sequence[_T], step: Callable[[_T], _U], later: float = 1) -> list[_U]:
        """Take a few long steps, and refuse within the first that shows that those left cannot fit.

        Each is taken to need `later` times as long as the one in hand.
        """
        found, deadline = [], self._deadline
        try:
            for done, item in enumerate(items, 1):
                now = thread_time()
                share = (deadline - now) / (1 + later * (len(items) - done) * _SHARE_OF_A_PACE)
                self._deadline = min(deadline, now + max(share, _SECONDS_FOR_ANY_STEP))
                found.append(step(item))
        finally:
            self._deadline = deadline
        return found

    def sampled(self, rolls: int) -> Iterator[int]:
        """Yield the places of a sweep's rolls, and refuse as soon as those left cannot fit.

        Once it proves slow, the rest come scattered, so that their pace forecasts the whole. The first few of
        those also pay for what all share, and are no guide.
        """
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
                self._need(recent[(len(recent) - 1) // 2] * (rolls - done - len(took)) * _SHARE_OF_A_SAMPLE)

    def hold(self, entries: float, bits: float = 0, keep: bool = False) -> None:
        """Refuse unless a table of this size fits: for a moment or, with `keep`, to the end of the answer."""
        size = min(entries, 1e30) * (_BYTES_PER_ENTRY + bits / 7.5)
        if size > _LARGEST_TABLE_BYTES or (keep and self._kept + size > _KEPT_BYTES):
            self._has_foreseen = not keep
            raise OverMemory(_PAST_MEMORY)
        if keep:
            self._kept += size

    def expect(self, steps: float, bits: float = 0, by_bits: float = 0) -> None:
        """Refuse unless there is time for so many steps, each multiplying `bits` by `by_bits`."""
        self._need(_seconds(steps, bits, by_bits) * _SHARE_OF_A_COUNT)

    def affords(self, steps: float, bits: float, by_bits: float) -> bool:
        """Whether such steps surely fit. Work that has a cheaper way out gets no benefit of the doubt."""
        return _seconds(steps, bits, by_bits) < self.seconds

    def _need(self, seconds: float) -> None:
        latest = self._deadline - seconds
        # The wall clock is cheaper to read, and is never behind the processor's.
        if perf_counter() - self._lead > latest and thread_time() > latest:
            kind = FractionsOverBudget if self.exact else OverBudget
            self._has_foreseen = seconds > self.seconds / 4
            raise kind(f"The exact odds are past the work limit of {self.limit}.")

    @property
    def limit(self) -> str:
        return "1 second" if self.seconds == 1 else f"{self.seconds:g} seconds"

    def now(self) -> float:
        return perf_counter()

    def is_to_blame(self, since: float) -> bool:
        """Whether a refusal is due to a part that was begun at this time, as `now` gave it.

        It is if the part has had most of the time so far, or has foreseen that it cannot fit.
        """
        now = perf_counter()
        return self._has_foreseen or now - since >= (now - self._started) / 2

    # Extras, which an answer can do without

    def if_affordable(self, find: Callable[[], _T], share: float = 0.25) -> _T | None:
        """Find a true mean or the like, if fractions are wanted and this share of the time left will do."""
        return self._within_share(share, find) if self.exact else None

    def without_rounding(self, find: Callable[[], _T]) -> _T | None:
        """Find an answer again in true fractions, if a quarter of the time left will do."""
        exact, self.exact = self.exact, True
        try:
            return self.if_affordable(find)
        finally:
            self.exact = exact

    def _within_share(self, share: float, find: Callable[[], _T]) -> _T | None:
        deadline = self._deadline
        self._deadline -= (deadline - thread_time()) * (1 - share)
        try:
            return find()
        except OverBudget:
            return None
        finally:
            self._deadline = deadline

    # Depth

    def deepen(self, find: Callable[[], _T], progress: Callable[[_T], object | None]) -> _T:
        """Find an answer, and again at twice the depth for as long as that helps and half the time lasts.

        `progress` gives `None` for an answer that is good enough. For any other it gives a mark of how far
        the answer reaches: the same mark twice means that depth does not help.
        """
        best = find()
        if (reached := progress(best)) is None:
            return best

        def go_deeper() -> None:
            nonlocal best, reached
            while reached is not None and self.digits < _MOST_DIGITS:
                self.digits *= 2
                best, before = find(), reached
                if (reached := progress(best)) == before:
                    return

        self.at_depth(self.digits, lambda: self._within_share(0.5, go_deeper))
        return best

    def at_depth(self, digits: int, find: Callable[[], _T]) -> _T:
        digits, self.digits = self.digits, digits
        try:
            return find()
        finally:
            self.digits = digits

    def is_negligible(self, weight: Number, total: int = 1) -> bool:
        return bool(weight * 10**self.digits <= total)

    def rounding_unit(self) -> int:
        """Return a total so fine that rounding weights down to it loses far less than is negligible."""
        self.has_rounded = True
        return 1 << (4 * self.digits + 50)
