"""The tables of one data folder. Each command is one transaction, and is on the disk before its answer."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.tables import decks, engine, games, log, members, rolls, screen, views
from boxcars.tables.changeover import ChooseGame
from boxcars.tables.commands import Command, Correction
from boxcars.tables.database import Database
from boxcars.tables.errands import Errands, Runner, run_here
from boxcars.tables.events import Event
from boxcars.tables.export import Writer
from boxcars.tables.folder import Role
from boxcars.tables.log import Key, Page
from boxcars.tables.seat import Pass, Seat, Who
from boxcars.tables.streams import News, Streams

T = TypeVar("T")
P = ParamSpec("P")


class _Rehearsed(Exception):
    """Undoes a command that went well."""


class Host:
    def __init__(self, folder: Path, role: Role = Role.SERVER, run: Runner = run_here) -> None:
        """`run` has the engine's errands run, as a lane of `workload` does in other processes.

        Raises Unavailable if the disk takes no writes, and a BoxcarsError for the wrong folder or file.
        """
        self.database = Database(folder, role)
        self.streams = Streams(self.database)
        self._run = run
        self._quick: set[Hashable] = set()
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def warm_up(self) -> None:
        """Load the engine and the usual game, here and in a worker, so that the first roll need not wait."""
        file = api.game_named(games.USUAL).text
        await self._run(partial(engine.throw, file, engine.Wanted("1d6"), None, {}))
        await asyncio.to_thread(games.load, file)

    def close(self) -> None:
        self.database.close()

    async def open(self, name: str, token: str | None = None) -> tuple[Pass, str]:
        """Open a table, and return the GM's pass and the invitation. The same `token` finds it again."""
        return await self.database.write(members.open_table, name, token)

    async def join(self, table: str, invite: str, name: str, token: str | None = None) -> Pass:
        """Seat a new player. The same `token` finds the seat again."""
        seated = await self.database.write(members.join, table, invite, name, token)
        self.streams.ring(table)
        return seated

    async def do(self, who: Who, command: Command[T], key: Key | None = None) -> T:
        """Do all of a command, or none. With a `key`, one that gives an event is done at most once."""

        def work(seat: Seat) -> tuple[int, Any]:
            deed: Callable[[], Any] = partial(command.do_if_allowed, seat)
            return seat.player, log.once(seat, key, deed) if key else deed()

        answer: T
        player, answer = await self._write(who, [command], work)
        self.streams.ring(who.table, changed_for=None if isinstance(answer, Event) else player)
        await asyncio.sleep(0)  # the whole table hears of it before its one author is answered
        return answer

    async def do_all(self, who: Who, several: Sequence[Command[Any]]) -> list[object]:
        """Do all of the commands in their order, or none."""
        answers = await self._write(who, several, lambda seat: [each.do_if_allowed(seat) for each in several])
        self.streams.ring(who.table)
        return answers

    async def rehearse(self, who: Who, command: Command[Event]) -> str | None:
        """Raise whatever `do` would, and keep nothing. For a correction, return what the log would say."""
        if isinstance(command, screen.Private) and getattr(command, "faces", None) is None:
            raise BoxcarsError('Only real dice can be rehearsed. Send their "faces".')
        said: list[str] = []

        def work(seat: Seat) -> None:
            said.append(command.do_if_allowed(seat).message)
            raise _Rehearsed

        with suppress(_Rehearsed):
            await self._write(who, [command], work)
        return said[0] if isinstance(command, Correction) else None

    def look(self, who: Who, view: Callable[Concatenate[Seat, P], T], *args: P.args, **named: P.kwargs) -> T:
        """Call a function that only reads, such as `views.game`, with this member's seat."""
        return self.database.read(lambda db: view(Seat.claim(db, who), *args, **named))

    def seat(self, who: Who) -> Seat:
        return self.database.read(Seat.claim, who)

    def state(self, who: Who) -> views.State:
        return self.look(who, views.state)

    def log(self, who: Who, after: int) -> Page:
        return self.look(who, log.page, after)

    async def preview(self, who: Who, roll: rolls.Roll) -> rolls.Preview:
        errands = Errands(self._quick)

        async def attempt() -> rolls.Preview:
            return self.database.read(lambda db: roll.preview(Seat.claim(db, who, errands)))

        async with self._turn(who):
            return await errands.see_through(attempt, self._run)

    def export(self, who: Who, write: Writer, last: int) -> Iterator[str]:
        """Yield a file of the events up to `last`, piece by piece. Raises Unavailable if any is damaged."""
        return write(self._pages(who, last), self.look(who, log.overruled, last=last))

    def _pages(self, who: Who, last: int) -> Iterator[list[Event]]:
        after = 0
        while after < last:
            events = self.look(who, log.checked_page, after, last)
            after = events[-1].seq
            yield events

    def follow(self, who: Pass, after: int) -> AsyncGenerator[News]:
        """Yield the log from `after` on, and then each new event, until the seat or the host goes."""
        return self.streams.follow(who, self.seat(who).player, after)

    def _turn(self, who: Who) -> asyncio.Lock:
        """Return the lock by which a table does one command at a time, and so uses one worker at most."""
        return self._turns.setdefault(who.table, asyncio.Lock())

    async def _write(self, who: Who, commands: Sequence[Command[Any]], work: Callable[[Seat], T]) -> T:
        errands = Errands(self._quick)
        attempt = partial(self.database.write, lambda db: work(Seat.claim(db, who, errands)))
        async with self._turn(who):
            for command in commands:
                # A new game file is read before its turn at the writer: first in a worker, with a deadline.
                if isinstance(command, ChooseGame) and self.seat(who).is_gm:
                    await self._run(partial(engine.check, command.text()))
                    await asyncio.to_thread(games.load, command.text())
            try:
                return await errands.see_through(attempt, self._run)
            except BoxcarsError:
                # Whatever refused it, that it came so far can tell the player which cards are left.
                if errands.has_dealt:
                    await self.database.write(lambda db: decks.tell_of_put_back(Seat.claim(db, who)))
                    self.streams.ring(who.table)
                raise
