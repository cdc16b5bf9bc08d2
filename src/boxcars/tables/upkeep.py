"""What a host does from the command line, whether or not the server is running."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from boxcars.errors import BoxcarsError
from boxcars.tables import storage
from boxcars.tables.folder import FILE_NAME, refuse_a_share
from boxcars.tables.seat import Pass, digest, new_secret


class Listed(NamedTuple):
    id: str
    name: str
    players: int
    last_played: str


def list_tables(folder: Path) -> list[Listed]:
    with _opened(folder, "Cannot list the tables") as db:
        rows = db.execute(
            """SELECT id, name, (SELECT count(*) - 1 FROM players WHERE table_id = tables.id),
                substr(json_extract(public, '$.at'), 1, 10)
            FROM tables JOIN events ON table_id = id AND events.seq = tables.seq ORDER BY 4 DESC, 2"""
        )
        return [Listed(*row) for row in rows]


def recover_gm(folder: Path, table: str) -> Pass:
    """Make a new token for a table's GM. The old one stops working."""
    token = new_secret()
    with _opened(folder, "Nothing was changed") as db:
        changed = db.execute(
            "UPDATE players SET token_hash = ? WHERE table_id = ? AND is_gm", (digest(token), table)
        )
        if not changed.rowcount:
            raise BoxcarsError(f'There is no table "{table}" in {folder}. "boxcars recover" lists them.')
    return Pass(table, token)


def back_up(folder: Path, target: Path) -> int:
    """Copy one moment of the database, without holding up play. Gives the number of tables in the copy."""
    failed = f"No backup was made at {target}"
    try:
        if target.exists():
            raise BoxcarsError(f"{target} exists already. Give the backup a new file name.")
        # Made aside and then named, so that a copy that was cut short never looks like a backup.
        with _opened(folder, failed) as db, tempfile.TemporaryDirectory(dir=target.parent) as aside:
            copy = Path(aside, FILE_NAME).absolute()
            copy.touch(mode=0o600)  # it holds hidden rolls
            db.execute("VACUUM INTO ?", (str(copy),))
            with closing(sqlite3.connect(copy)) as made:
                storage.check(made)
                tables: int = made.execute("SELECT count(*) FROM tables").fetchone()[0]
            with copy.open("r+b") as written:
                os.fsync(written.fileno())
            copy.rename(target)
    except OSError as error:
        raise BoxcarsError(f"{failed}: {error.strerror}. Choose a folder that you can write to.") from error
    return tables


@contextmanager
def _opened(folder: Path, outcome: str) -> Iterator[sqlite3.Connection]:
    path = folder.resolve() / FILE_NAME
    refuse_a_share(path.parent)
    if not os.path.isfile(path):
        raise BoxcarsError(f"There are no tables in {path.parent}. Name the server's folder with --data.")
    with storage.explained(outcome, BoxcarsError), closing(storage.connect(path, "rw")) as db:
        if not storage.version(db, path):
            raise BoxcarsError(f"{path} is empty. Name the server's folder with --data.")
        yield db
