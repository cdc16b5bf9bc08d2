"""The engine runs in worker processes, so that no question can hold up others or outlast its time."""

import asyncio
import os
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from boxcars.errors import LimitError
from boxcars.workload.rates import Busy
from boxcars.workload.worker import MEMORY_BYTES

# Time to finish for a question whose asker has left. Typing leaves many, and a new worker costs more.
GRACE_SECONDS = 0.4
# Rolls go first. At the lowest priority, any other busy program would starve even the lightest odds.
NICENESS = 10


class Answer(NamedTuple):
    ending: int
    """How the job ended, in the numbers of the module that ran it."""
    body: bytes


class Worker:
    """One process, started on demand and again after it has been stopped."""

    def __init__(self, jobs: str, deadline: int, background: bool) -> None:
        self._jobs = jobs
        self._deadline = deadline
        self._background = background
        self._process: asyncio.subprocess.Process | None = None

    async def start(self) -> asyncio.subprocess.Process:
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                # -P: a stray numpy.py in the folder that the server was started from is not imported.
                *(sys.executable, "-P", "-m", "boxcars.workload.worker", self._jobs, str(self._deadline)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
                **_own_group(),
            )
            if self._background:
                _lower_priority(self._process.pid)
        return self._process

    async def ask(self, job: str, body: bytes) -> Answer:
        process = await self.start()
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(b"%b %d\n%b" % (job.encode(), len(body), body))
            ending, length = (await process.stdout.readuntil()).split()
            return Answer(int(ending), await process.stdout.readexactly(int(length)))
        except BaseException:  # whatever it writes next would be taken for the next question's answer
            await self.stop()
            raise

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _own_group() -> dict[str, Any]:
    """Ctrl-C goes to a whole group of processes, and is the server's alone to handle."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _lower_priority(pid: int) -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, pid, NICENESS)


class Lane:
    """A few workers and a bounded queue for them."""

    def __init__(
        self, jobs: str, *, workers: int, places: int, each: int, deadline: int, background: bool, advice: str
    ) -> None:
        """`jobs` names the module whose `answer` the workers run. One asker may hold `each` of the places."""
        self._workers = [Worker(jobs, deadline, background) for _ in range(workers)]
        # Last in, first out: a quiet server keeps using one warm process and never starts the others.
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in self._workers:
            self._idle.put_nowait(worker)
        self._places, self._each = places, each
        self._deadline = deadline
        self._advice = advice
        self._held: Counter[str] = Counter()

    async def ask(self, job: str, body: bytes, asker: str) -> Answer:
        """Run a job on a JSON body. Cancel the call to give up the place or the worker."""
        if self._held.total() >= self._places or self._held[asker] >= self._each:
            raise self._busy()
        self._held[asker] += 1
        try:
            worker = await self._wait_for_worker()
            try:
                return await self._run(worker, job, body)
            finally:
                self._idle.put_nowait(worker)
        finally:
            self._held -= Counter([asker])

    async def warm_up(self) -> None:
        await self._workers[-1].start()

    async def close(self) -> None:
        for worker in self._workers:
            await worker.stop()

    async def _wait_for_worker(self) -> Worker:
        try:
            async with asyncio.timeout(2 * self._deadline):
                return await self._idle.get()
        except TimeoutError:
            raise self._busy() from None

    async def _run(self, worker: Worker, job: str, body: bytes) -> Answer:
        work = asyncio.create_task(asyncio.wait_for(worker.ask(job, body), self._deadline))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            with suppress(TimeoutError, EOFError):
                await asyncio.wait_for(work, GRACE_SECONDS)
            raise
        except TimeoutError:
            limit = f"its limit of {self._deadline} seconds"
        except EOFError:
            limit = f"one of its limits, {self._deadline} seconds or {MEMORY_BYTES >> 30} GB of memory"
        raise LimitError(f"The server stopped this question at {limit}. {self._advice}")

    def _busy(self) -> Busy:
        return Busy("The server is busy with other questions. Try again in a moment.", retry_after=2)
