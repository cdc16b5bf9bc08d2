"""A long run as a row of batches, so that memory does not grow with its length."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import call
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from boxcars.errors import LimitError
from boxcars.model.choices import Chooser
from boxcars.model.tree import Node
from boxcars.simulation.batch import Batch
from boxcars.simulation.dice import OutOfTime

# Arrays of this length are long enough to hide Python's own time, during which only one thread can run.
_ENTRIES_PER_BATCH = 1_200_000
_MOST_OUTCOMES = 1_000_000
_MOST_THREADS = 4
_GROWTH = 32


class _Played(NamedTuple):
    run: "_Run"
    size: int
    seen: list[tuple[Any, int]]
    widest: int


@dataclass
class _Run:
    """All the batches of one roll."""

    roll: Node
    counts: dict[Any, int]
    seeds: np.random.SeedSequence
    new_batch: Callable[[np.random.Generator, int], Batch]
    left: int
    size: int = 1

    def next_batch(self) -> Callable[[], _Played]:
        """Return a batch that is yet to be played. With a seed of its own, it is the same in any thread."""
        size = min(self.size, self.left)
        self.left -= size
        return partial(self._play, size, *self.seeds.spawn(1))

    def _play(self, size: int, seed: np.random.SeedSequence) -> _Played:
        batch = self.new_batch(np.random.Generator(np.random.SFC64(seed)), size)
        column = batch.result(self.roll)
        seen = list(zip(column.values, np.bincount(column.places).tolist(), strict=False))
        return _Played(self, size, seen, batch.widest)


def count_outcomes(
    rolls: Sequence[Node],
    counts: Sequence[dict[Any, int]],
    n: int,
    seed: int | None,
    chooser: Chooser,
    seconds: float = math.inf,
) -> Iterator[int]:
    """Fill in `counts`, and yield the size of each batch. The rolls take turns, so all have some early.

    After `seconds` on the wall clock it stops with what it has, even in the middle of a batch.
    """
    # Once glibc has seen a block this large freed, it keeps smaller ones for reuse. Without that it hands
    # each batch's arrays back to the system, and half the time goes on getting them again.
    np.empty(30_000_000, np.uint8)
    seeds = np.random.SeedSequence(seed).spawn(len(rolls))
    new_batch = partial(Batch, deadline=monotonic() + seconds, chooser=chooser, choosing=Lock())
    runs = [_Run(*each, new_batch, n) for each in zip(rolls, counts, seeds, strict=True)]
    outcomes = 0
    with suppress(OutOfTime):
        for run, size, seen, _ in _batches(runs):
            so_far = run.counts
            outcomes -= len(so_far)
            # One update, so that Ctrl-C finds a batch either counted whole or not at all.
            so_far.update({value: so_far.get(value, 0) + count for value, count in seen if count})
            outcomes += len(so_far)
            yield size
            if outcomes > _MOST_OUTCOMES:
                raise LimitError(
                    f"The results are past the limit of {_MOST_OUTCOMES:,} different values. "
                    "Use a smaller -n."
                )


def _batches(runs: Sequence[_Run]) -> Iterator[_Played]:
    """Play small batches until it is known how many dice each roll throws, and then the rest."""
    growing = runs
    while growing:
        before, growing = growing, []
        for run in before:
            yield (played := run.next_batch()())
            fitting = max(played.size * _ENTRIES_PER_BATCH // played.widest, 1)
            run.size = min(_GROWTH * played.size, fitting, run.left)
            if run.left and run.size != fitting:
                growing.append(run)
    turns = max(math.ceil(run.left / (run.size or 1)) for run in runs)
    rest = (run.next_batch() for _ in range(turns) for run in runs if run.left)
    threads = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, _MOST_THREADS)
    yield from _in_threads(rest, threads) if threads > 1 and turns else map(call, rest)


def _in_threads(batches: Iterable[Callable[[], _Played]], threads: int) -> Iterator[_Played]:
    """Play a few batches ahead, and yield them in order."""
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[_Played]]()
    try:
        for batch in batches:
            waiting.append(pool.submit(batch))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
