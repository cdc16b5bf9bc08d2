"""The routes that put a question to the engine: roll, odds and their kin."""

import asyncio
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boxcars import jobs
from boxcars.jobs.questions import Job
from boxcars.web.guards import address_of, read_body
from boxcars.workload.lanes import Lane, Workers

QUESTION_BYTES = 2_000_000  # a game file of 1 MB, with room for JSON's escapes
# A larger body holds a long game file. Reading that is slow work, which must not keep rolls waiting.
QUICK_BYTES = 32_000
QUICK_JOBS = ("roll", "read", "games", "page/games")
SLOW_JOBS = (
    *("odds", "odds.csv", "audit"),
    *("page/odds", "page/odds.csv", "page/forecast", "page/open", "page/examples"),
)
_STATUSES = {jobs.Ending.ANSWERED: 200, jobs.Ending.REFUSED: 400, jobs.Ending.FAULT: 500}


class Questions:
    """Rolls have a lane of their own, so no amount of work on odds can stand in front of one."""

    def __init__(self, workers: Workers, background: Workers) -> None:
        self._quick = Lane(workers, at_once=2, places=512, each=256, deadline=5)
        self._slow = Lane(background, at_once=2, places=24, each=12, deadline=8, advice=Job.advice)
        self.routes = [
            Route(f"/api/{job}", partial(self._ask, job), methods=["POST"]) for job in QUICK_JOBS + SLOW_JOBS
        ]
        self.routes.insert(0, Route("/api/games", self._shipped_games))

    async def warm_up(self) -> None:
        await self._quick.run(partial(jobs.answer, "read", b'{"text": "1d6"}'))

    async def _shipped_games(self, request: Request) -> Response:
        errand = partial(jobs.answer, "games", b"{}")
        return _response("games", await self._quick.run(errand, address_of(request.scope)))

    async def _ask(self, job: str, request: Request) -> Response:
        body = await read_body(request, QUESTION_BYTES)
        lane = self._quick if job in QUICK_JOBS and len(body) <= QUICK_BYTES else self._slow
        asking = asyncio.create_task(lane.run(partial(jobs.answer, job, body), address_of(request.scope)))
        # With the body read, the only message left to receive is that the client has gone.
        leaving = asyncio.ensure_future(request.receive())
        try:
            done, _ = await asyncio.wait((asking, leaving), return_when=asyncio.FIRST_COMPLETED)
        finally:
            asking.cancel()
            leaving.cancel()
        return _response(job, asking.result()) if asking in done else Response(status_code=408)


def _response(job: str, reply: jobs.Reply) -> Response:
    is_csv = job.endswith(".csv") and reply.ending is jobs.Ending.ANSWERED
    return Response(
        reply.body, _STATUSES[reply.ending], media_type="text/csv" if is_csv else "application/json"
    )
