"""The routes that put a question to the engine: roll, odds and their kin."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boxcars import jobs
from boxcars.jobs.questions import Job
from boxcars.web.guards import address_of, read_body
from boxcars.workload.lanes import Answer, Lane

QUESTION_BYTES = 2_000_000  # a game file of 1 MB, with room for JSON's escapes
# A larger body holds a long game file. Reading that is slow work, which must not keep rolls waiting.
QUICK_BYTES = 32_000
QUICK_JOBS = ("roll", "read", "games", "page/games")
SLOW_JOBS = (
    "odds",
    "odds.csv",
    "audit",
    "page/odds",
    "page/odds.csv",
    "page/forecast",
    "page/open",
    "page/examples",
)
_STATUSES = {jobs.Ending.ANSWERED: 200, jobs.Ending.REFUSED: 400, jobs.Ending.FAULT: 500}


class Questions:
    """Rolls have a lane of their own, so no amount of work on odds can stand in front of one."""

    def __init__(self) -> None:
        lane = partial(Lane, jobs.__name__, workers=2)
        self.quick = lane(places=512, each=256, deadline=5, background=False, advice="Try a smaller roll.")
        self.slow = lane(places=24, each=12, deadline=8, background=True, advice=Job.advice)
        self.routes = [
            Route("/api/games", self._shipped_games),
            *(
                Route(f"/api/{job}", partial(self._ask, job), methods=["POST"])
                for job in QUICK_JOBS + SLOW_JOBS
            ),
        ]

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        await self.quick.warm_up()
        try:
            yield
        finally:
            await self.quick.close()
            await self.slow.close()

    async def _shipped_games(self, request: Request) -> Response:
        return _response("games", await self.quick.ask("games", b"{}", address_of(request.scope)))

    async def _ask(self, job: str, request: Request) -> Response:
        body = await read_body(request, QUESTION_BYTES)
        lane = self.quick if job in QUICK_JOBS and len(body) <= QUICK_BYTES else self.slow
        asking = asyncio.create_task(lane.ask(job, body, address_of(request.scope)))
        # With the body read, the only message left to receive is that the client has gone.
        leaving = asyncio.ensure_future(request.receive())
        try:
            done, _ = await asyncio.wait((asking, leaving), return_when=asyncio.FIRST_COMPLETED)
        finally:
            asking.cancel()
            leaving.cancel()
        return _response(job, asking.result()) if asking in done else Response(status_code=408)


def _response(job: str, answer: Answer) -> Response:
    ending = jobs.Ending(answer.ending)
    is_csv = job.endswith(".csv") and ending is jobs.Ending.ANSWERED
    return Response(answer.body, _STATUSES[ending], media_type="text/csv" if is_csv else "application/json")
