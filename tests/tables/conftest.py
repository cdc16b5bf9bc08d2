"""The table routes in this process, with no socket. Tests that need a real server are in tests/web."""

import asyncio
from contextlib import closing, contextmanager

import httpx
import pytest
from starlette.applications import Starlette
from tables.party import Gm

from boxcars.tables.errands import run_here
from boxcars.web.guards import ERROR_HANDLERS
from boxcars.web.tables import Tables


@pytest.fixture
def open_tables(tmp_path):
    @contextmanager
    def running():
        tables = Tables(tmp_path, run_here)
        app = httpx.ASGITransport(Starlette(routes=tables.routes, exception_handlers=ERROR_HANDLERS))

        async def answer(request):
            response = await app.handle_async_request(request)
            return httpx.Response(
                response.status_code, headers=response.headers, content=await response.aread()
            )

        with closing(tables), asyncio.Runner() as runner:
            transport = httpx.MockTransport(lambda request: runner.run(answer(request)))
            with httpx.Client(transport=transport, base_url="http://localhost") as client:
                client.tables = tables
                yield client

    return running


@pytest.fixture
def http(open_tables):
    with open_tables() as client:
        yield client


@pytest.fixture
def gm(http):
    return Gm(http)


@pytest.fixture
def vex(gm):
    return gm.seat("Vex")


@pytest.fixture
def moth(gm):
    return gm.seat("Moth")
