"""The engine at arm's length, in worker processes, so that no question holds up the bot."""

import json
from typing import NamedTuple

from boxcars.errors import BoxcarsError
from boxcars.sheets.fields import Json
from boxcars.workload.lanes import Lane

_JOBS = "boxcars.bot.jobs"
_ADVICE = "Try a smaller roll."


class Question(NamedTuple):
    text: str
    dialect: str | None
    game: str | None
    """The text of a game file."""
    at_least: int | None = None


class Engine:
    def __init__(self) -> None:
        self._quick = Lane(_JOBS, workers=2, places=64, each=3, deadline=8, background=False, advice=_ADVICE)
        # The first chart also builds matplotlib's list of fonts.
        self._slow = Lane(_JOBS, workers=2, places=12, each=1, deadline=30, background=True, advice=_ADVICE)

    async def close(self) -> None:
        await self._quick.close()
        await self._slow.close()

    async def ask(self, job: str, question: Question, user: int) -> Json:
        lane = self._slow if job == "odds" else self._quick
        status, body = await lane.ask(job, json.dumps(question._asdict()).encode(), str(user))
        reply: Json = json.loads(body)
        if status == 200:
            return reply
        error = BoxcarsError(*(reply[part] for part in ("message", "text", "start", "end", "fixes")))
        error.line, error.dialects = reply["line"], tuple(reply["dialects"])
        raise error
