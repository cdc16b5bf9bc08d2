"""The table's HTTP routes. Each turns a request into one command or one look, and the answer into JSON."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from boxcars.sheets.fields import JsonObject
from boxcars.tables import (
    challenges,
    changeover,
    characters,
    corrections,
    decks,
    export,
    initiative,
    limits,
    log,
    members,
    resources,
    rolls,
    rounds,
    screen,
    views,
)
from boxcars.tables.commands import Command
from boxcars.tables.errands import Runner
from boxcars.tables.events import Event
from boxcars.tables.host import Host
from boxcars.tables.log import Page
from boxcars.tables.refusals import NotAllowed, Unavailable
from boxcars.tables.seat import Pass, Seat, encode
from boxcars.tables.streams import News
from boxcars.web.guards import BODY_BYTES, address_of
from boxcars.web.tables import host_key, requests
from boxcars.web.tables.requests import after_of, fields_of, pass_of, read
from boxcars.workload.rates import RateLimit

T = TypeVar("T")
Handler = Callable[[Request], Awaitable[object]]
"""It gives a response, or a value to send as JSON."""

# A deed is a command that gives an event. Each is a POST to its name, and takes a "key".
DEEDS: dict[str, type[Command[Event]]] = {
    "rolls": rolls.Roll,
    "draws": rolls.Draw,
    "shuffles": decks.Shuffle,
    "games": changeover.ChooseGame,
    "reveals": screen.Reveal,
    "opposed": rolls.CallOpposed,
    "tasks": challenges.OpenTask,
    "rounds": rounds.StartRound,
    "evenings": rounds.StartEvening,
    "awards": resources.Award,
    "spends": resources.Spend,
    "strikes": corrections.Strike,
    "counts": corrections.Count,
    "progress": challenges.SetProgress,
    "initiative": initiative.SetInitiative,
    "initiative/turns": initiative.NextTurn,
    "initiative/back": initiative.StepBack,
    "initiative/end": initiative.EndInitiative,
}


class Tables:
    def __init__(self, data: Path, run: Runner) -> None:
        self.host_key: str | None = None
        """What it takes to open a table. It is None while tables are closed."""
        self.routes = list[Route]()
        self.hang_up: Callable[[], None] = lambda: None
        """Ends the event streams, which would otherwise hold up a shutdown."""
        try:
            # Opened here, not in the lifespan, so that a wrong file is a plain error at the start.
            host = self._host = Host(data, run=run)
        except Unavailable as closed:
            # Rolls and odds need no disk, so the rest of the server goes on.
            refuse = partial(_refuse, closed.message)
            methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
            self.routes.append(Route("/api/tables{rest:path}", refuse, methods=methods))
            return
        self.hang_up, self.host_key = host.streams.hang_up, host_key.load(data)
        self._openings = RateLimit(
            1 / 60,
            limits.NEW_TABLES,
            f"One address can open {limits.NEW_TABLES} tables at once, and then one a minute. Wait a little.",
        )
        at_table: dict[str, dict[str, Handler]] = {
            **{f"/{name}": {"POST": partial(self._deed, name)} for name in DEEDS},
            "": {
                "GET": partial(self._look, views.state),
                "DELETE": partial(self._by_path, members.DeleteTable),
            },
            "/log": {"GET": self._log},
            "/log.json": {"GET": partial(self._export, export.as_json, "application/json")},
            "/log.csv": {"GET": partial(self._export, export.as_csv, "text/csv")},
            "/events": {"GET": self._events},
            "/receipt": {"GET": self._receipt},
            "/players": {"POST": self._join},
            "/players/{number}": {"DELETE": partial(self._by_path, members.RemovePlayer)},
            "/players/{number}/seat": {"POST": partial(self._by_path, members.RenewSeat)},
            "/challenges/{number}": {"DELETE": partial(self._by_path, challenges.ClearChallenge)},
            "/invite": {"POST": partial(self._by_path, members.RenewInvite)},
            "/invite/check": {"POST": self._check_invite},
            "/sheet": {
                "GET": partial(self._look, characters.export_sheet),
                "PUT": partial(self._by_body, host.do, characters.SaveSheet),
                "PATCH": partial(self._by_body, host.do, partial(read, kind=characters.EditSheet)),
            },
            "/game": {"GET": partial(self._look, views.game)},
            "/pool": {"POST": partial(self._by_body, host.preview, lambda fields: rolls.Roll(action=fields))},
            "/preview": {"POST": partial(self._by_body, host.preview, partial(read, kind=rolls.Roll))},
        }
        self.routes += [
            _route("/api/tables", {"POST": self._open}),
            *(_route("/api/tables/{table}" + path, handlers) for path, handlers in at_table.items()),
        ]

    async def warm_up(self) -> None:
        if self.host_key:
            await self._host.warm_up()

    def close(self) -> None:
        if self.host_key:
            self._host.close()

    async def _open(self, request: Request) -> object:
        if not (self.host_key and host_key.admits(request, self.host_key)):
            raise NotAllowed(
                "Opening a table here takes the host's key. It is in the link that boxcars serve prints "
                "as it starts. To join a table, you need only its invitation."
            )
        asked = read(await fields_of(request, BODY_BYTES), requests.Opening)
        self._openings.spend(address_of(request.scope))
        gm, invite = await self._host.open(asked.name, asked.token)
        return {"id": gm.table, "invite": invite, "token": gm.token}

    async def _join(self, request: Request) -> object:
        asked = read(await fields_of(request, BODY_BYTES), requests.Joining)
        seated = await self._host.join(request.path_params["table"], asked.invite, asked.name, asked.token)
        return {"token": seated.token}

    async def _deed(self, name: str, request: Request) -> object:
        who, fields = await self._seated(request)
        command, common = requests.deed_in(fields, DEEDS[name])
        if common.rehearse:
            message = await self._host.rehearse(who, command)
            return {"message": message} if message else {}
        key = None if common.key is None else requests.key_for(common.key, name, fields)
        return await self._host.do(who, command, key)

    async def _by_path(self, kind: Callable[..., Command[Any]], request: Request) -> object:
        """Do a command that has no field but the number in its path, if that."""
        self._host.seat(who := pass_of(request))
        number = request.path_params.get("number")
        command = kind() if number is None else kind(requests.count(number, "The id"))
        return await self._host.do(who, command) or {}

    async def _by_body(
        self,
        act: Callable[[Pass, T], Awaitable[object]],
        command_in: Callable[[JsonObject], T],
        request: Request,
    ) -> object:
        who, fields = await self._seated(request)
        return await act(who, command_in(fields))

    async def _look(self, view: Callable[[Seat], object], request: Request) -> object:
        return self._host.look(pass_of(request), view)

    async def _check_invite(self, request: Request) -> object:
        who, fields = await self._seated(request)
        invite = read(fields, requests.InviteCheck).invite
        return {"current": self._host.database.read(members.is_invitation, who.table, invite)}

    async def _receipt(self, request: Request) -> object:
        event = self._host.look(pass_of(request), log.receipt, request.query_params.get("key", ""))
        return {"event": event and event.to_json()}

    async def _log(self, request: Request) -> Response:
        page = self._host.log(pass_of(request), after_of(request))
        events = ",".join(text for _, text in page.lines)
        return Response(
            f'{{"events":[{events}],"more":{str(page.more).lower()}}}', media_type="application/json"
        )

    async def _events(self, request: Request) -> Response:
        news = self._host.follow(pass_of(request), after_of(request))
        stream = iter(()) if request.method == "HEAD" else _as_server_sent(news)
        # The header stops nginx from holding events back in its buffer.
        return StreamingResponse(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

    async def _export(self, write: export.Writer, media_type: str, request: Request) -> Response:
        """Send the log as a file. It is made twice and never held: first to see that it is whole."""
        who = pass_of(request)
        last = self._host.state(who).seq

        async def file() -> AsyncIterator[bytes]:
            for text in self._host.export(who, write, last):
                yield text.encode()
                await asyncio.sleep(0)

        size = sum([len(piece) async for piece in file()])
        return StreamingResponse(file(), media_type=media_type, headers={"Content-Length": str(size)})

    async def _seated(self, request: Request) -> tuple[Pass, JsonObject]:
        """Read a member's request. A stranger is turned away before they can take a turn at the writer."""
        if not self._host.streams.serves(who := pass_of(request)):
            self._host.seat(who)
        return who, await fields_of(request)


async def _refuse(message: str, _request: Request) -> Response:
    raise Unavailable(message)


def _route(path: str, handlers: dict[str, Handler]) -> Route:
    """Make one route for all the methods of a path, so that a 405 names them all."""

    async def respond(request: Request) -> Response:
        answer = await handlers["GET" if request.method == "HEAD" else request.method](request)
        if isinstance(answer, Response):
            return answer
        text = encode(answer.to_json() if isinstance(answer, Event) else answer)
        return Response(text, media_type="application/json")

    return Route(path, respond, methods=list(handlers))


async def _as_server_sent(stream: AsyncGenerator[News]) -> AsyncIterator[str]:
    async with aclosing(stream):
        async for news in stream:
            if isinstance(news, Page):
                yield "".join(f"id: {seq}\ndata: {text}\n\n" for seq, text in news.lines)
            else:
                yield f": {news.name.lower().replace('_', ' ')}\n\n"
