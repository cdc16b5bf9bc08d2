"""What every request passes: limits on rate and size, the same-site check and the security headers."""

import asyncio
import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from boxcars.errors import FAULT, BoxcarsError
from boxcars.tables import refusals
from boxcars.workload.rates import Busy, RateLimit

BODY_BYTES = 128_000  # the longest roll fits, even with every character escaped
BODY_SECONDS = 15
# Generous, because a whole club can sit behind one address and reconnect at the same moment.
REQUESTS_PER_SECOND = 300
REQUEST_BURST = 3_000

_POLICIES = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
SECURITY_HEADERS = Headers(_POLICIES).raw
_STATUSES: dict[type[BoxcarsError], int] = {
    refusals.NoSeat: 401,
    refusals.NotAllowed: 403,
    refusals.Conflict: 409,
    Busy: 429,
    refusals.Unavailable: 503,
}
# HTTP requires these. Routes name their own methods, and only the static files do not.
_REQUIRED_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "GET, HEAD"}}


def address_of(scope: Scope) -> str:
    """Say whom to count a request against. One IPv6 household has a whole /64 to choose from."""
    host: str = (scope.get("client") or ("unknown",))[0]
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _from_another_site(headers: Headers) -> bool:
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    # Browsers leave that header out over plain HTTP on a home network. Programs send neither.
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


class Guard:
    """Middleware that applies the rate limit and the same-site check, and adds the security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._rate = RateLimit(
            REQUESTS_PER_SECOND,
            REQUEST_BURST,
            f"Too many requests: the limit is {REQUESTS_PER_SECOND} a second from one address. Slow down.",
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_api = scope["path"].startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Files are revalidated, so that an upgrade never mixes old scripts with new ones.
                caching = b"cache-control", b"no-store" if is_api else b"no-cache"
                message["headers"] = [*message["headers"], *SECURITY_HEADERS, caching]
            await send(message)

        app = self._app
        try:
            self._rate.spend(address_of(scope))
            if is_api and _from_another_site(Headers(scope=scope)):
                raise HTTPException(
                    403, "Another site's page may not use this server. Open Boxcars' own page."
                )
        except (HTTPException, Busy) as refusal:
            app = error_response(refusal)
        await app(scope, receive, send_with_headers)


async def read_body(request: Request, limit: int = BODY_BYTES) -> bytes:
    """Return the request's bytes. Reading stops at the limit, whatever length the client declared."""
    too_large = HTTPException(413, f"The request is too large: the limit is {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"The request did not arrive whole within {BODY_SECONDS} seconds.") from None
    return bytes(body)


def error_response(error: Exception) -> Response:
    """Every failure has one shape: {"error": {"message": ...}}."""
    said: Mapping[str, object]
    match error:
        case BoxcarsError():
            status, said = _STATUSES.get(type(error), 400), error.to_json()
            headers = {"Retry-After": str(error.retry_after)} if isinstance(error, Busy) else {}
        case HTTPException():
            status, said, headers = error.status_code, {"message": error.detail}, dict(error.headers or {})
        case _:
            status, said, headers = 500, {"message": FAULT}, {}
    return JSONResponse({"error": said}, status, _REQUIRED_HEADERS.get(status, {}) | headers)


async def _handle(_request: Request, error: Exception) -> Response:
    return error_response(error)


ERROR_HANDLERS = dict.fromkeys((BoxcarsError, HTTPException, Exception), _handle)
