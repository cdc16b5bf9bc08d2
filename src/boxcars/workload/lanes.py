"""The engine runs in worker processes, so that no question can hold up others or outlast its time.

A worker calls any function that can be pickled. A lane is one kind of work, with its own queue and limits.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from asyncio.subprocess import PIPE, Process
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from boxcars.errors import BoxcarsError, LimitError
from boxcars.workload.rates import Busy
from boxcars.workload.worker import MEMORY_BYTES

T = TypeVar("T")
# Time to finish for a question whose asker has left. Typing leaves many, and a new worker costs more.
GRACE_SECONDS = 0.4
# Rolls go first. At the lowest priority, any other busy program would starve even the lightest odds.
NICENESS = 10


class Workers:
    """Processes that are started on demand. Lanes may share them, so that a quiet server needs only one."""

    def __init__(self, *, background: bool = False) -> None:
        self._background = background
        self._all: set[Process] = set()
        # Last in, first out, since the latest is the warmest.
        self._idle: asyncio.LifoQueue[Process] = asyncio.LifoQueue()
        self._wanted = 0

    async def ask(self, message: bytes, patience: float) -> bytes:
        """Have a worker answer. If all are busy for `patience` seconds, another is started."""
        self._wanted += 1
        process = None
        try:
            process = await self._idle_one(patience if self._wanted > 1 else 0) or await self._start()
            assert process.stdin
            assert process.stdout
            process.stdin.write(b"%d\n%b" % (len(message), message))
            reply = await process.stdout.readexactly(int(await process.stdout.readuntil()))
        except BaseException:  # whatever it writes next would be taken for the next question's answer
            if process:
                await self._stop(process)
            raise
        finally:
            self._wanted -= 1
        self._idle.put_nowait(process)
        return reply

    async def aclose(self) -> None:
        for process in list(self._all):
            await self._stop(process)

    async def _idle_one(self, patience: float) -> Process | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while (process := await self._idle.get()).returncode is not None:
                    self._all.discard(process)
                return process
        return None

    async def _start(self) -> Process:
        process = await asyncio.create_subprocess_exec(
            # -P: a stray numpy.py in the folder that the server was started from is not imported.
            *(sys.executable, "-P", "-m", "boxcars.workload.worker"),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
            # Ctrl-C goes to a whole group of processes, and is the server's alone to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._all.add(process)
        if self._background and sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
        return process

    async def _stop(self, process: Process) -> None:
        if process in self._all:
            self._all.remove(process)
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


@dataclass
class Lane:
    """A bounded queue for `at_once` workers at most. One asker may hold `each` of its places."""

    workers: Workers
    at_once: int
    places: int
    each: int
    deadline: int
    patience: float = 0
    advice: str = "Try a smaller roll."

    def __post_init__(self) -> None:
        self._turns = asyncio.Semaphore(self.at_once)
        self._held: Counter[str] = Counter()

    async def run(self, errand: Callable[[], T], asker: str = "") -> T:
        """Have a worker call the errand. Cancel the call to give up the place or the worker."""
        busy = Busy("The server is busy with other questions. Try again in a moment.", retry_after=2)
        if self._held.total() >= self.places or self._held[asker] >= self.each:
            raise busy
        self._held[asker] += 1
        try:
            async with asyncio.timeout(2 * self.deadline) as waiting, self._turns:
                waiting.reschedule(None)
                outcome: T | BoxcarsError = pickle.loads(await self._ask(errand))
        except TimeoutError:
            raise busy from None
        finally:
            self._held -= Counter([asker])
        if isinstance(outcome, BoxcarsError):
            raise outcome
        return outcome

    async def _ask(self, errand: Callable[[], object]) -> bytes:
        asking = self.workers.ask(pickle.dumps((self.deadline, errand)), self.patience)
        work = asyncio.create_task(asyncio.wait_for(asking, self.deadline))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            with suppress(TimeoutError, EOFError):
                await asyncio.wait_for(work, GRACE_SECONDS)
            raise
        except TimeoutError:
            limit = f"its limit of {self.deadline} seconds"
        except EOFError:
            limit = f"one of its limits, {self.deadline} seconds or {MEMORY_BYTES >> 30} GB of memory"
        raise LimitError(f"The server stopped this question at {limit}. {self.advice}")


def lane_for_tables(workers: Workers) -> Lane:
    """A table's errand takes about a millisecond, so waiting a little is quicker than starting a process."""
    return Lane(workers, at_once=3, places=1000, each=1000, deadline=5, patience=0.3)
