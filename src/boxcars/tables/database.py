"""One SQLite file: a thread that writes, and a connection that reads without waiting for it."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from boxcars.errors import BoxcarsError
from boxcars.tables import earlier_games, schema, storage
from boxcars.tables.folder import FILE_NAME, Role, held, refuse_a_share
from boxcars.tables.refusals import Unavailable

MOST_IN_A_COMMIT = 32
JOURNAL_BYTES = 8_000_000
T = TypeVar("T")
P = ParamSpec("P")
Work: TypeAlias = Callable[Concatenate[sqlite3.Connection, P], T]
logger = logging.getLogger("boxcars.tables")


class Database:
    def __init__(self, folder: Path, role: Role = Role.SERVER) -> None:
        """Raises Unavailable if the disk takes no writes, and a BoxcarsError for the wrong folder or file."""
        self.path = folder.resolve() / FILE_NAME
        self._is_damaged = False
        refuse_a_share(self.path.parent)
        opening, closed = f"Cannot keep tables in {self.path}", "Tables are closed until the server restarts"
        with storage.explained(closed, self._report), ExitStack() as opened:
            try:
                # The folder holds hidden rolls, so a new one is for its owner alone.
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                opened.enter_context(held(self.path.parent, role))
                found = self.path.exists()
            except OSError as error:
                if error.errno in storage.FOLDER_TROUBLES:
                    raise self._report(f"{closed}: {storage.FOLDER_TROUBLES[error.errno]}.") from error
                raise BoxcarsError(
                    f"{opening}: {error.strerror}. Choose another folder with --data."
                ) from error
            if found:
                with storage.explained(opening, BoxcarsError):
                    self._peek()
            self._writer = opened.enter_context(closing(storage.connect(self.path, "rwc")))
            storage.use_a_log(self._writer)
            # The journal grows while a backup reads, and would otherwise stay that large.
            self._writer.execute(f"PRAGMA journal_size_limit = {JOURNAL_BYTES}")
            # FULL syncs the journal at every commit: what is acknowledged survives a power cut.
            self._writer.execute("PRAGMA synchronous = FULL")
            self._writer.execute("PRAGMA fullfsync = ON")
            # A savepoint's scratch copy must not depend on a second disk.
            self._writer.execute("PRAGMA temp_store = MEMORY")
            self._writer.execute("PRAGMA foreign_keys = ON")
            self._migrate()
            self._reader = opened.enter_context(closing(storage.connect(self.path, "ro")))
            self._opened = opened.pop_all()
        self._waiting: deque[tuple[Callable[[], object], Future[Any]]] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tables")

    def close(self) -> None:
        self._thread.shutdown()
        self._opened.close()

    def read(self, work: Work[P, T], *args: P.args, **named: P.kwargs) -> T:
        """Run `work` on one committed snapshot. Reads are short, so they run on the event loop."""
        with self._guarded("The table cannot be read"), _transaction(self._reader, "DEFERRED"):
            return work(self._reader, *args, **named)

    async def write(self, work: Work[P, T], *args: P.args, **named: P.kwargs) -> T:
        """Run `work` alone, all or nothing, and return once what it did is on the disk."""
        answer: Future[T] = Future()
        self._waiting.append((lambda: work(self._writer, *args, **named), answer))
        self._thread.submit(self._commit_waiting)
        return await asyncio.wrap_future(answer)

    def _commit_waiting(self) -> None:
        """Writes that queued up share one sync, so that a slow disk does not cap the rolls in a second."""
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), MOST_IN_A_COMMIT))]
        batch = [(work, answer) for work, answer in taken if answer.set_running_or_notify_cancel()]
        if not batch:
            return
        try:
            with self._guarded("Nothing was rolled or changed"), _transaction(self._writer, "IMMEDIATE"):
                if self._is_damaged:
                    raise storage.Damaged
                outcomes = [self._attempt(work) for work, _ in batch]
        except Exception as error:
            outcomes = [error] * len(batch)
        for (_, answer), outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)

    def _attempt(self, work: Callable[[], object]) -> object:
        """Run one piece of work. A refusal undoes only that, but a failure of SQLite's fails the commit."""
        self._writer.execute("SAVEPOINT work")
        try:
            outcome = work()
        except sqlite3.Error:
            raise
        except Exception as error:
            self._writer.execute("ROLLBACK TO work")
            outcome = error
        self._writer.execute("RELEASE work")
        return outcome

    @contextmanager
    def _guarded(self, outcome: str) -> Iterator[None]:
        """Once damage has shown, no roll is acknowledged: restoring a backup would lose it."""
        try:
            with storage.explained(outcome, self._report):
                yield
        except Unavailable as error:
            self._is_damaged |= storage.is_damage(error.__cause__)
            raise

    def _report(self, message: str) -> Exception:
        """Return the error for the player, and log it for the host with the name of the file."""
        logger.error("%s (%s)", message, self.path)
        return Unavailable(message)

    def _peek(self) -> None:
        """Check whose file this is and that it is whole, before anything can write to it."""
        try:
            self._check("ro")
        except sqlite3.OperationalError:
            # Even a reader of a write-ahead log makes a file beside it, which a read-only folder forbids.
            self._check("ro&immutable=1")

    def _check(self, mode: str) -> None:
        with closing(storage.connect(self.path, mode)) as db, _transaction(db, "DEFERRED"):
            storage.version(db, self.path)
            storage.check(db)

    def _migrate(self) -> None:
        self._writer.create_function("shipped_name", 1, earlier_games.name_of)
        with _transaction(self._writer, "IMMEDIATE"):
            for migration in schema.MIGRATIONS[storage.version(self._writer, self.path) :]:
                for statement in migration:
                    self._writer.execute(statement)
            # Written even when unchanged, so that a read-only file shows now and not at the first roll.
            self._writer.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")


@contextmanager
def _transaction(db: sqlite3.Connection, kind: str) -> Iterator[None]:
    db.execute(f"BEGIN {kind}")
    try:
        yield
        db.commit()
    finally:
        db.rollback()
