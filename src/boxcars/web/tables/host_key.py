"""Who may open a table: someone at this machine, or whoever has the host's key."""

import ipaddress
import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from starlette.requests import Request

from boxcars.tables.seat import digest, new_secret
from boxcars.web.tables.requests import bearer_of

FILE_NAME = "host.key"
_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-forwarded-", "cf-connecting-ip", "true-client-ip")


def load(folder: Path) -> str:
    """Return the folder's key, which is made the first time. Where it cannot be kept, it lasts one run."""
    file, key = folder / FILE_NAME, new_secret()
    try:
        if file.exists() and (kept := file.read_text("ascii", "ignore").strip()):
            return kept
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as written:
            written.write(f"{key}\n")
    except OSError:
        pass
    return key


def admits(request: Request, key: str) -> bool:
    return _is_local(request) or secrets.compare_digest(digest(bearer_of(request)), digest(key))


def _is_local(request: Request) -> bool:
    """Say whether a request began on this machine.

    A loopback address is not enough: a proxy has one, and so has a page whose name was rebound to it.
    """
    headers = request.headers
    # An nginx with no settings adds no header, but it speaks HTTP/1.0.
    if request.scope["http_version"] == "1.0" or any(name.startswith(_PROXY_HEADERS) for name in headers):
        return False
    try:
        host = urlsplit(f"//{headers.get('host', '')}").hostname
        origin = urlsplit(headers["origin"]).hostname if "origin" in headers else host
        return all(map(_is_loopback, [request.client.host if request.client else None, host, origin]))
    except ValueError:  # it is neither localhost nor an address
        return False


def _is_loopback(name: str | None) -> bool:
    if name == "localhost":
        return True
    address = ipaddress.ip_address(name or "")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
