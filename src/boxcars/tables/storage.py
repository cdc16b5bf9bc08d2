"""The SQLite file itself: whose it is, whether it is whole, and its failures in words."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from boxcars.errors import BoxcarsError
from boxcars.tables import schema

_UNWRITABLE = "the data folder is read-only or cannot be opened. The host must make it writable"
_DAMAGED = "the database file is damaged. The host must restore a backup"
_NO_LOCKS = "the data folder has no working locks, as on a network share. The host must use a local disk"
_TROUBLES = {
    sqlite3.SQLITE_FULL: "the disk is full. The host must free some space",
    sqlite3.SQLITE_IOERR: "the disk failed, and may be full or read-only. The host must check it",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_BUSY: "another program has locked the database. The host must close that program",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_PROTOCOL: _NO_LOCKS,
    sqlite3.SQLITE_IOERR_LOCK: _NO_LOCKS,
    sqlite3.SQLITE_IOERR_SHMLOCK: _NO_LOCKS,
}
FOLDER_TROUBLES = {
    errno.ENOSPC: _TROUBLES[sqlite3.SQLITE_FULL],
    errno.ENOLCK: _NO_LOCKS,
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _UNWRITABLE),
}


class Damaged(sqlite3.DatabaseError):
    """Damage that SQLite does not report by itself."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.as_uri()}?mode={mode}"
    db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    return db


def use_a_log(db: sqlite3.Connection) -> None:
    """Here SQLite does not wait its turn, and a server and a bot may be starting on a new file together."""
    deadline = time.monotonic() + 5
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def version(db: sqlite3.Connection, path: Path) -> int:
    """Return the schema's version, or 0 for an empty file. Refuse a file that this release cannot read."""
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
    if not ours and (found or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise BoxcarsError(f"{path} is not a Boxcars database. Choose another folder with --data.")
    if found > len(schema.MIGRATIONS):
        raise BoxcarsError(
            f"{path} is from a newer Boxcars: its schema is version {found}, and this release "
            f"knows up to {len(schema.MIGRATIONS)}. It was left untouched. "
            "Upgrade Boxcars, or choose another folder with --data."
        )
    return found


def check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise Damaged
    # The last page of a long text has no structure for SQLite to check, but the text is JSON.
    for rows, columns in schema.JSON_COLUMNS.items():
        present = {column[1] for column in db.execute(f"PRAGMA table_info({rows})")}
        broken = " OR ".join(f"NOT json_valid(coalesce({name}, 0))" for name in columns if name in present)
        if broken and db.execute(f"SELECT 1 FROM {rows} WHERE {broken}").fetchone():
            raise Damaged


def is_damage(error: BaseException | None) -> bool:
    return _trouble(error) == _DAMAGED


@contextmanager
def explained(outcome: str, failure: Callable[[str], Exception]) -> Iterator[None]:
    """Put the failures of a disk into words. Any other SQLite error is a bug, and passes through."""
    try:
        yield
    except sqlite3.Error as error:
        if (trouble := _trouble(error)) is None:
            raise
        raise failure(f"{outcome}: {trouble}.") from error


def _trouble(error: BaseException | None) -> str | None:
    code = getattr(error, "sqlite_errorcode", 0)
    return _TROUBLES.get(code) or _TROUBLES.get(code & 0xFF)
