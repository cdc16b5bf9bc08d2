"""`boxcars serve`: listen, say where, and run until Ctrl-C."""

import asyncio
import errno
import gc
import ipaddress
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.h11_impl import H11Protocol

from boxcars.errors import BoxcarsError
from boxcars.tables.folder import default_folder
from boxcars.web.app import create_app

OPEN_FILES = 8192
HEAD_SECONDS = 10.0
STOP_SECONDS = 2.0
# With Python's own 700, every few requests are moved on to the older objects, whose sweep stalls all tables.
YOUNG_OBJECTS = 10_000


class _Connection(H11Protocol):
    """Closes when no request comes in time. Uvicorn's timer waits for a reply, and any byte stops it."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(HEAD_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


class _Server(uvicorn.Server):
    def __init__(self, app: Starlette, greeting: str) -> None:
        # No access log: an address can hold an invitation, or a question that is nobody else's business.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            lifespan="on",
            loop="asyncio",  # or uvicorn takes uvloop wherever that happens to be installed
            ws="none",
            http=_Connection,
            workers=1,  # or uvicorn reads WEB_CONCURRENCY, which is meant for other programs
            timeout_graceful_shutdown=int(3 * STOP_SECONDS),
        )
        super().__init__(config)
        self._app = app
        self._greeting = greeting

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            print(self._greeting, flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.hang_up()
        asyncio.get_running_loop().call_later(STOP_SECONDS, self._cut_off)
        await super().shutdown(sockets)

    def _cut_off(self) -> None:
        """Drop every connection, since a reply to someone who has stopped reading never ends by itself."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BoxcarsError(f"There is no port {port}. Choose one from 1 to 65535, or 0 for any free port.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                problem = f"Port {port} is in use. Choose another with --port, or --port 0 for any free one."
            case errno.EACCES:
                problem = f"This user may not open port {port}. Choose one above 1023 with --port."
            case _:
                problem = (
                    f'"{host}" is not an address of this machine. '
                    "Use --host 127.0.0.1 for yourself, or --host 0.0.0.0 for your network."
                )
        raise BoxcarsError(problem) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greeting(listener: socket.socket, host_key: str | None) -> str:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    shown = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    lines = [f"Boxcars is at http://{shown}:{port}/"]
    if address.is_unspecified:
        lines.append(f"Others on your network can reach it at this machine's address, on port {port}.")
    if host_key:
        lines.append(f"To open tables, use http://{shown}:{port}/table#host={host_key}")
        lines.append("That link holds the host's key. Give it only to GMs, with the address that they use.")
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _allow_many_connections() -> None:
    """Each connected player is an open file, and some systems start a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve(host: str = "127.0.0.1", port: int = 8000, data: Path | None = None) -> None:
    """Serve the page until interrupted. Port 0 picks a free one; `data` defaults to a per-user folder."""
    _allow_many_connections()
    gc.set_threshold(YOUNG_OBJECTS)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        app = create_app(data or default_folder())
        _Server(app, _greeting(listener, app.state.host_key)).run([listener])
