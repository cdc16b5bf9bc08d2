"""How a command has the engine work for it, without holding up the writer that all tables share.

A command that needs dice asks for an errand, in the middle of its transaction. The first time, that raises
`Pending`: the transaction is undone, the host has the errand run in a worker process, and the command starts
again. This time the answer is there. If the table has changed meanwhile, so that the command now asks for a
different errand, the old answer is dropped unseen.

A table rolls the same few things all evening, and the trip costs more than they do. So a roll that was quick
the last time is made on the spot, where the table's limit on dice and turns still bounds it. That holds only
if the last time was typical of the roll, which its answer says in `is_typical`.
"""

import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

from boxcars.errors import BoxcarsError, LimitError

T = TypeVar("T")
Errand: TypeAlias = partial[T]
"""A function of `engine` with its arguments. One that is given by keyword must not change the answer."""
Runner: TypeAlias = Callable[[Errand[Any]], Awaitable[Any]]

QUICK_SECONDS = 0.02
_MOST_REMEMBERED = 10_000


class Pending(Exception):
    """The command cannot go on until its latest errand has been run."""


class Errands:
    """The errands of one command, with the answers to those that have been run."""

    def __init__(self, quick: set[Hashable] | None = None) -> None:
        """`quick` holds the sorts of errand that were quick the last time. All commands share it."""
        self._quick = set() if quick is None else quick
        self._errands: list[Errand[Any]] = []
        self._answers: list[object] = []
        self._asked = 0
        self._sort: Hashable = None
        self.has_dealt = False
        """Whether the way that the command ends may depend on which cards are left."""

    def is_quick(self, sort: Hashable) -> bool:
        return sort in self._quick

    def ask(self, errand: Errand[T], sort: Hashable = None) -> T:
        """Return the errand's answer. Errands of the same `sort` are about as much work as each other."""
        place, self._asked = self._asked, self._asked + 1
        if place == len(self._answers) or not _is_same(self._errands[place], errand):
            self._errands[place:], self._answers[place:], self._sort = [errand], [], sort
            if not self.is_quick(sort):
                raise Pending
            found, seconds = _timed(errand)
            self._answers.append(found)
            if seconds >= QUICK_SECONDS:
                self._quick.discard(sort)
        if isinstance(answer := self._answers[place], BoxcarsError):
            raise answer
        return cast(T, answer)

    async def see_through(self, attempt: Callable[[], Awaitable[T]], run: Runner) -> T:
        """Attempt the command until it has every answer that it needs."""
        while True:
            self._asked, self.has_dealt = 0, False
            try:
                return await attempt()
            except Pending:
                pass
            try:
                self._note(*await run(partial(_timed, self._errands[-1])))
            except BoxcarsError as error:
                # If no worker came free, another table may have shown meanwhile that it needs none.
                if isinstance(error, LimitError) or not self.is_quick(self._sort):
                    self._answers.append(error)

    def _note(self, answer: object, seconds: float) -> None:
        """Keep a worker's answer. A slow one undoes no quick one, as its worker may have been cold."""
        self._answers.append(answer)
        if len(self._quick) > _MOST_REMEMBERED:
            self._quick.clear()
        if self._sort is not None and seconds < QUICK_SECONDS and getattr(answer, "is_typical", True):
            self._quick.add(self._sort)


async def run_here(errand: Errand[T]) -> T:
    """Run an errand in this process. That suits a program with one table, where no one else can wait."""
    return errand()


def _is_same(one: Errand[T], other: Errand[T]) -> bool:
    return (one.func, one.args) == (other.func, other.args)


def _timed(errand: Errand[T]) -> tuple[T, float]:
    start = time.thread_time()
    return errand(), time.thread_time() - start
