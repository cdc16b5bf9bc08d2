"""The engine at arm's length, in worker processes, so that no question holds up the bot."""

import json
from functools import partial
from typing import TypeVar

import msgspec

from boxcars import jobs
from boxcars.errors import BoxcarsError
from boxcars.jobs.chat import OddsInChat
from boxcars.jobs.questions import Job
from boxcars.workload.lanes import Lane, Workers

_Reply = TypeVar("_Reply")


class Engine:
    def __init__(self) -> None:
        self._quick = Lane(Workers(), at_once=2, places=64, each=3, deadline=8)
        # The first chart also builds matplotlib's list of fonts.
        self._slow = Lane(Workers(background=True), at_once=2, places=12, each=1, deadline=30)

    async def close(self) -> None:
        await self._quick.workers.aclose()
        await self._slow.workers.aclose()

    async def ask(self, job: Job[_Reply], user: int) -> _Reply:
        lane = self._slow if isinstance(job, OddsInChat) else self._quick
        ending, body = await lane.run(partial(jobs.answer, job.name, msgspec.json.encode(job)), str(user))
        if ending != jobs.Ending.ANSWERED:
            raise BoxcarsError.from_json(json.loads(body)["error"])
        reply: _Reply = json.loads(body)
        return reply
