"""A request, read as what the tables take: a pass, a command and its key."""

import json
from typing import TypeVar

from msgspec import Struct
from starlette.requests import Request

from boxcars.decoding import decoded, fields_in
from boxcars.errors import BoxcarsError
from boxcars.sheets.fields import JsonObject
from boxcars.tables.commands import Command
from boxcars.tables.events import Event
from boxcars.tables.log import Key
from boxcars.tables.seat import Pass
from boxcars.web.guards import read_body

BODY_BYTES = 400_000  # a game file with room for JSON's escapes, or a sheet before and after an edit
_Struct = TypeVar("_Struct", bound=Struct)


class Opening(Struct, forbid_unknown_fields=True):
    name: str
    token: str | None = None


class Joining(Struct, forbid_unknown_fields=True):
    invite: str
    name: str
    token: str | None = None


class InviteCheck(Struct, forbid_unknown_fields=True):
    invite: str


class CommonFields(Struct):
    """The fields that any command which gives an event may have beside its own."""

    key: str | None = None
    rehearse: bool = False


def bearer_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def pass_of(request: Request) -> Pass:
    return Pass(request.path_params["table"], bearer_of(request))


async def fields_of(request: Request, limit: int = BODY_BYTES) -> JsonObject:
    return fields_in(await read_body(request, limit))


def read(fields: JsonObject, kind: type[_Struct]) -> _Struct:
    return decoded(fields, kind, "The request")


def deed_in(fields: JsonObject, kind: type[Command[Event]]) -> tuple[Command[Event], CommonFields]:
    own = {name: value for name, value in fields.items() if name not in CommonFields.__struct_fields__}
    common = {name: value for name, value in fields.items() if name not in own}
    return read(own, kind), read(common, CommonFields)


def key_for(key: str, route: str, fields: JsonObject) -> Key:
    # Leaving out "hidden" and sending it as false are the same request. Stored keys depend on this spelling.
    meant = {name: value for name, value in fields.items() if value is not False}
    return Key(key, json.dumps([route, meant], sort_keys=True))


def after_of(request: Request) -> int:
    return count(request.headers.get("last-event-id") or request.query_params.get("after", "0"), '"after"')


def count(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise BoxcarsError(f"{what} must be a whole number, 0 or more, of at most 18 digits.")
    return int(text)
