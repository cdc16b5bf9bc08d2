"""Worker processes that run any function which can be pickled. The tables throw their dice in them."""

import asyncio
import pickle
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import TypeVar

from boxcars.errors import BoxcarsError
from boxcars.workload.lanes import Lane

T = TypeVar("T")
SECONDS = 5
# An errand takes about a millisecond, so waiting a little is quicker than starting another process.
PATIENCE_SECONDS = 0.3


class Workers:
    def __init__(self) -> None:
        advice = "Try a smaller roll."
        self._lane = Lane(
            __name__, workers=3, places=1000, each=1000, deadline=SECONDS, background=False, advice=advice
        )
        self._first = asyncio.Lock()
        self._overdue_at = 0.0

    async def run(self, errand: Callable[[], T]) -> T:
        """Run an errand. One worker does them all, until one keeps it too long: then others step in."""
        clock = asyncio.get_running_loop().time
        async with AsyncExitStack() as held:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._overdue_at):
                    await held.enter_async_context(self._first)
                self._overdue_at = clock() + PATIENCE_SECONDS
            reply = await self._lane.ask("errand", pickle.dumps(errand), "tables")
        outcome: T | BoxcarsError = pickle.loads(reply.body)
        if isinstance(outcome, BoxcarsError):
            raise outcome
        return outcome

    async def aclose(self) -> None:
        await self._lane.close()


def answer(_job: str, errand: bytes) -> tuple[int, bytes]:
    """Run one errand, inside a worker. Only the process that started the worker can write to it."""
    try:
        return 0, pickle.dumps(pickle.loads(errand)())
    except BoxcarsError as error:
        return 0, pickle.dumps(error)
