"""How a command has the engine work for it, without holding up the writer that all tables share.

A command that needs dice asks for an errand, in the middle of its transaction. The first time, that raises
`Pending`: the transaction is undone, the host has the errand run in a worker process, and the command starts
again. This time the answer is there. If the table has changed meanwhile, so that the command now asks for a
different errand, the old answer is dropped unseen.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias, TypeVar, cast

from boxcars.errors import BoxcarsError

T = TypeVar("T")
Errand: TypeAlias = Callable[[], T]
"""It must pickle, and equal any other that asks the same. Those in `engine` are dataclasses."""
Runner: TypeAlias = Callable[[Errand[Any]], Awaitable[Any]]


class Pending(Exception):
    """The command cannot go on until its latest errand has been run."""


class Errands:
    """The errands of one command, with the answers to those that have been run."""

    def __init__(self) -> None:
        self._errands: list[Errand[object]] = []
        self._answers: list[object] = []
        self._asked = 0
        self.has_dealt = False
        """Whether the way that the command ends may depend on which cards are left."""

    def ask(self, errand: Errand[T]) -> T:
        place, self._asked = self._asked, self._asked + 1
        if place == len(self._answers) or self._errands[place] != errand:
            self._errands[place:], self._answers[place:] = [errand], []
            raise Pending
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
                self._answers.append(await run(self._errands[-1]))
            except BoxcarsError as error:
                self._answers.append(error)


async def run_here(errand: Errand[T]) -> T:
    """Run an errand in this process. That suits a program with one table, where no one else can wait."""
    return errand()
