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
    if role is Role.SERVER and sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)  # which works even where it cannot write
    else:
        flags = os.O_CREAT | os.O_RDWR | getattr(os, "O_TEMPORARY", 0)
        handle = os.open(folder / f"{role.name.lower()}.lock", flags, 0o600)
    try:
        if not _locks(handle):
            raise BoxcarsError(
                f"Another Boxcars {role.value} in {folder}. Stop it, or choose another folder with --data."
            )
        yield
    finally:
        os.close(handle)


def _locks(handle: int) -> bool:
    """Take the lock on a file, unless another process has it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
