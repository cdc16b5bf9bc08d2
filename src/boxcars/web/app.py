"""The application: the page's files and the API's routes, behind the guards."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from boxcars.web.guards import ERROR_HANDLERS, Guard
from boxcars.web.questions import Questions
from boxcars.web.tables import Tables
from boxcars.workload.errands import Workers

STATIC = Path(__file__).parent / "static"
GAMES = Path(__file__).parent.parent / "games"


async def _page(_request: Request) -> Response:
    return FileResponse(STATIC / "index.html")


def create_app(data: Path) -> Starlette:
    """`data` is the folder for what the server stores."""
    # Windows' registry can call scripts text/plain, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    questions = Questions()
    workers = Workers()
    tables = Tables(data, workers.run)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        async with aclosing(workers), tables.lifespan(), questions.lifespan():
            yield

    app = Starlette(
        routes=[
            Route("/", _page),
            *questions.routes,
            *tables.routes,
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
