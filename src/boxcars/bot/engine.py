"""The engine at arm's length, in worker processes, so that no question holds up the bot."""

import json
from typing import TypeVar

import msgspec

from boxcars import jobs
from boxcars.errors import BoxcarsError
from boxcars.jobs.chat import OddsInChat
from boxcars.jobs.questions import Job
from boxcars.workload.lanes import Lane

_ADVICE = "Try a smaller roll."
_Reply = TypeVar("_Reply")


class Engine:
    def __init__(self) -> None:
        self._quick = Lane(
            jobs.__name__, workers=2, places=64, each=3, deadline=8, background=False, advice=_ADVICE
        )
        # The first chart also builds matplotlib's list of fonts.
        self._slow = Lane(
            jobs.__name__, workers=2, places=12, each=1, deadline=30, background=True, advice=_ADVICE
        )

    async def close(self) -> None:
        await self._quick.close()
        await self._slow.close()

    async def ask(self, job: Job[_Reply], user: int) -> _Reply:
        lane = self._slow if isinstance(job, OddsInChat) else self._quick
        ending, body = await lane.ask(job.name, msgspec.json.encode(job), str(user))
        if ending != jobs.Ending.ANSWERED:
            raise BoxcarsError.from_json(json.loads(body)["error"])
        reply: _Reply = json.loads(body)
        return reply
