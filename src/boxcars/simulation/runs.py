"""A long run as a row of batches, so that memory does not grow with its length."""

import math
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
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


class _Run(NamedTuple):
    """All the batches of one roll."""

    roll: Node
    counts: dict[Any, int]
    seeds: np.random.SeedSequence
    deadline: float
    chooser: Chooser


class _Order(NamedTuple):
    """A batch that is yet to be played. With a seed of its own, it gives the same in any thread."""

    run: _Run
    size: int
    seed: np.random.SeedSequence


class _Played(NamedTuple):
    order: _Order
    seen: list[tuple[Any, int]]
    widest: int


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
    seeds, deadline = np.random.SeedSequence(seed).spawn(len(rolls)), monotonic() + seconds
    runs = [_Run(*each, deadline, chooser) for each in zip(rolls, counts, seeds, strict=True)]
    outcomes = 0
    with suppress(OutOfTime):
        for order, seen, _ in _batches(runs, n):
            so_far = order.run.counts
            outcomes -= len(so_far)
            # One update, so that Ctrl-C finds a batch either counted whole or not at all.
            so_far.update({value: so_far.get(value, 0) + count for value, count in seen if count})
            outcomes += len(so_far)
            yield order.size
            if outcomes > _MOST_OUTCOMES:
                raise LimitError(
                    f"The results are past the limit of {_MOST_OUTCOMES:,} different values. "
                    "Use a smaller -n."
                )


def _batches(runs: Sequence[_Run], n: int) -> Iterator[_Played]:
    """Play small batches until it is known how many dice each roll throws, and then the rest."""
    sizes, left, growing = [1] * len(runs), [n] * len(runs), set(range(len(runs)))
    while growing:
        for place in sorted(growing):
            run, size = runs[place], sizes[place]
            yield (played := _play(_Order(run, size, *run.seeds.spawn(1))))
            left[place] -= size
            fitting = max(size * _ENTRIES_PER_BATCH // played.widest, 1)
            sizes[place] = min(_GROWTH * size, fitting, left[place])
            if sizes[place] == fitting or not left[place]:
                growing.remove(place)

    def orders() -> Iterator[_Order]:
        while any(left):
            for place, run in enumerate(runs):
                if size := min(sizes[place], left[place]):
                    left[place] -= size
                    yield _Order(run, size, *run.seeds.spawn(1))

    threads = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, _MOST_THREADS)
    yield from _in_threads(orders(), threads) if threads > 1 and any(left) else map(_play, orders())


def _in_threads(orders: Iterable[_Order], threads: int) -> Iterator[_Played]:
    """Play a few batches ahead, and yield them in order."""
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[_Played]]()
    try:
        for order in orders:
            waiting.append(pool.submit(_play, order))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _play(order: _Order) -> _Played:
    random = np.random.Generator(np.random.SFC64(order.seed))
    batch = Batch(random, order.size, order.run.deadline, order.run.chooser)
    column = batch.result(order.run.roll)
    seen = list(zip(column.values, np.bincount(column.places).tolist(), strict=False))
    return _Played(order, seen, batch.widest)
