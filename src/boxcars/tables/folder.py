"""The data folder: where it is, and that it has one server and one bot at most."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path, PurePath

import platformdirs

from boxcars.errors import BoxcarsError

FILE_NAME = "tables.sqlite3"


class Role(Enum):
    SERVER = "is serving the tables"
    BOT = "is running a bot on the tables"


def default_folder() -> Path:
    return platformdirs.user_data_path("boxcars", appauthor=False)


def refuse_a_share(folder: PurePath) -> None:
    r"""`folder` is resolved, so a mapped drive shows as \\server\share. \\?\C: is a local disk."""
    if folder.drive.startswith("\\\\") and not folder.drive.endswith(":"):
        raise BoxcarsError(
            f"Cannot keep tables in {folder}: it is on a network share, where SQLite can lose rolls. "
            "Choose a folder on this computer's own disk with --data."
        )


@contextmanager
def held(folder: Path, role: Role) -> Iterator[None]:
    """Lock the folder against a second server or a second bot. The system lets go if the process dies."""
    try:
        handle = _lock(folder, role)
    except BlockingIOError:
        raise BoxcarsError(
            f"Another Boxcars {role.value} in {folder}. Stop it, or choose another folder with --data."
        ) from None
    try:
        yield
    finally:
        os.close(handle)


def _lock(folder: Path, role: Role) -> int:
    file = folder / f"{role.name.lower()}.lock"
    if sys.platform == "win32":
        import msvcrt

        handle = os.open(file, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        try:
            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        except OSError:
            os.close(handle)
            raise BlockingIOError from None
    else:
        import fcntl

        # The server locks the folder itself, which it can do even where it cannot write.
        handle = (
            os.open(folder, os.O_RDONLY)
            if role is Role.SERVER
            else os.open(file, os.O_CREAT | os.O_RDWR, 0o600)
        )
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(handle)
            raise
    return handle
