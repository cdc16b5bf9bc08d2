"""The application: the page's files and the API's routes, behind the guards."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from boxcars.errors import BoxcarsError
from boxcars.web.guards import ERROR_HANDLERS, Guard
from boxcars.web.questions import Questions
from boxcars.web.tables import Tables
from boxcars.workload.lanes import Workers, lane_for_tables

STATIC = Path(__file__).parent / "static"
GAMES = Path(__file__).parent.parent / "games"


async def _page(folder: Path, _request: Request) -> Response:
    return FileResponse(folder / "index.html")


def create_app(data: Path) -> Starlette:
    """`data` is the folder for what the server stores."""
    # Windows' registry can call scripts text/plain, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    workers, background = Workers(), Workers(background=True)
    questions, tables = Questions(workers, background), Tables(data, lane_for_tables(workers).run)

    async def warm_up() -> None:
        """Have one worker load the engine, so that the first roll need not wait."""
        with suppress(BoxcarsError):
            await questions.warm_up()
            await tables.warm_up()

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        with closing(tables):
            async with aclosing(workers), aclosing(background), asyncio.TaskGroup() as tasks:
                warming = tasks.create_task(warm_up())
                yield
                warming.cancel()

    app = Starlette(
        routes=[
            Route("/", partial(_page, STATIC)),
            Route("/table", partial(_page, STATIC / "table")),
            *tables.routes,
            *questions.routes,
            Mount("/static/games", StaticFiles(directory=GAMES)),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers=ERROR_HANDLERS,
        lifespan=lifespan,
    )
    # Called as shutdown begins, to end responses that would otherwise stay open for ever.
    app.state.hang_up = tables.hang_up
    app.state.host_key = tables.host_key
    return app
