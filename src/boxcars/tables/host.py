"""The tables of one data folder. Each command is one transaction, and is on the disk before its answer."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.sheets.fields import Json
from boxcars.tables import (
    challenges,
    changeover,
    characters,
    commands,
    corrections,
    decks,
    engine,
    games,
    initiative,
    log,
    members,
    resources,
    rolls,
    rounds,
    screen,
    views,
)
from boxcars.tables.channels import Channels
from boxcars.tables.commands import Command
from boxcars.tables.database import Database
from boxcars.tables.errands import Errands, Runner, run_here
from boxcars.tables.events import Event
from boxcars.tables.export import Writer
from boxcars.tables.folder import Role
from boxcars.tables.log import Key, Page
from boxcars.tables.seat import Pass, Seat, Who
from boxcars.tables.streams import News, Streams

T = TypeVar("T")

_DEEDS: dict[type, Callable[[Seat, Any], Any]] = {
    commands.Roll: rolls.roll,
    commands.Draw: rolls.draw,
    commands.Shuffle: decks.shuffle,
    commands.ChooseGame: changeover.choose_game,
    commands.Reveal: screen.reveal,
    commands.Strike: corrections.strike,
    commands.Count: corrections.count,
    commands.SetProgress: challenges.set_progress,
    commands.CallOpposed: rolls.call_opposed,
    commands.OpenTask: challenges.open_task,
    commands.ClearChallenge: challenges.clear,
    commands.StartRound: rounds.start_round,
    commands.StartEvening: rounds.start_evening,
    commands.Award: resources.award,
    commands.Spend: resources.spend,
    commands.SetInitiative: initiative.set_place,
    commands.NextTurn: initiative.next_turn,
    commands.StepBack: initiative.step_back,
    commands.EndInitiative: initiative.end,
    commands.SaveSheet: characters.save_sheet,
    commands.EditSheet: characters.edit_sheet,
    commands.RemovePlayer: members.remove,
    commands.RenewSeat: members.renew_seat,
    commands.RenewInvite: members.renew_invite,
    commands.DeleteTable: members.delete_table,
}


class _Rehearsed(Exception):
    """Undoes a command that went well."""


def _do(seat: Seat, command: Command[Any]) -> Any:
    if command.gm_only:
        seat.must_be_gm(command.gm_only)
    return _DEEDS[type(command)](seat, command)


class Host:
    def __init__(self, folder: Path, role: Role = Role.SERVER, run: Runner = run_here) -> None:
        """`run` has the engine's errands run, as a lane of `workload` does in other processes.

        Raises Unavailable if the disk takes no writes, and a BoxcarsError for the wrong folder or file.
        """
        self.database = Database(folder, role)
        self.channels = Channels(self.database)
        self._streams = Streams(self.database)
        self._run = run
        self._quick: set[Hashable] = set()
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def warm_up(self) -> None:
        """Have a worker load the engine and the usual game, so that the first roll need not wait."""
        file = api.game_named(games.USUAL).text
        await self._run(partial(engine.throw, file, engine.Wanted("1d6"), None, {}))
        await asyncio.to_thread(games.load, file)

    def close(self) -> None:
        self.database.close()

    def hang_up(self) -> None:
        """End every `follow`."""
        self._streams.hang_up()

    async def open(self, name: str, token: str | None = None) -> tuple[Pass, str]:
        """Open a table, and return the GM's pass and the invitation. The same `token` finds it again."""
        return await self.database.write(lambda db: members.open_table(db, name, token))

    async def join(self, table: str, invite: str, name: str, token: str | None = None) -> Pass:
        """Seat a new player. The same `token` finds the seat again."""
        seated = await self.database.write(lambda db: members.join(db, table, invite, name, token))
        self._streams.ring(table)
        return seated

    async def do(self, who: Who, command: Command[T], key: Key | None = None) -> T:
        """Do all of a command, or none. With a `key`, one that gives an event is done at most once."""

        def work(seat: Seat) -> tuple[int, Any]:
            deed = partial(_do, seat, command)
            return seat.player, log.once(seat, key, deed) if key else deed()

        await self._prepare(who, command)
        answer: T
        player, answer = await self._write(who, work)
        self._streams.ring(who.table, changed_for=None if isinstance(answer, Event) else player)
        return answer

    async def do_all(self, who: Who, several: Sequence[Command[Any]]) -> list[Any]:
        """Do all of the commands in their order, or none."""
        for command in several:
            await self._prepare(who, command)
        answers = await self._write(who, lambda seat: [_do(seat, each) for each in several])
        self._streams.ring(who.table)
        return answers

    async def rehearse(self, who: Who, command: Command[Event]) -> str | None:
        """Raise whatever `do` would, and keep nothing. For a correction, return what the log would say."""
        if isinstance(command, commands.Private) and getattr(command, "faces", None) is None:
            raise BoxcarsError('Only real dice can be rehearsed. Send their "faces".')
        said: list[str] = []

        def work(seat: Seat) -> None:
            said.append(_do(seat, command).message)
            raise _Rehearsed

        await self._prepare(who, command)
        with suppress(_Rehearsed):
            await self._write(who, work)
        return said[0] if isinstance(command, commands.Correction) else None

    def player(self, who: Who) -> int:
        return self._look(who, lambda seat: seat.player)

    def state(self, who: Who) -> views.State:
        return self._look(who, views.state)

    def sheet(self, who: Who) -> Json:
        return self._look(who, characters.export_sheet)

    def game(self, who: Who) -> views.Game:
        return self._look(who, views.game)

    async def preview(self, who: Who, roll: commands.Roll) -> rolls.Preview:
        errands = Errands(self._quick)

        async def attempt() -> rolls.Preview:
            return self.database.read(lambda db: rolls.preview(Seat.claim(db, who, errands), roll))

        async with self._turn(who):
            return await errands.see_through(attempt, self._run)

    def is_invitation(self, who: Who, invite: str) -> bool:
        return self._look(who, lambda seat: members.is_invitation(seat.db, seat.table, invite))

    def receipt(self, who: Who, key: str) -> Event | None:
        """Return the event that this player's key led to, if it has been used."""
        return self._look(who, lambda seat: log.receipt(seat, key))

    def event(self, who: Who, seq: int) -> Event:
        return self._look(who, lambda seat: log.event_at(seat, seq))

    def log(self, who: Who, after: int) -> Page:
        return self._look(who, lambda seat: log.page(seat, after))

    def export(self, who: Who, write: Writer, last: int) -> Iterator[str]:
        """Yield a file of the events up to `last`, piece by piece. Raises Unavailable if any is damaged."""
        return write(self._pages(who, last), self._look(who, partial(log.overruled, last=last)))

    def _pages(self, who: Who, last: int) -> Iterator[list[Event]]:
        after = 0
        while after < last:
            events = self._look(who, partial(log.checked_page, after=after, last=last))
            after = events[-1].seq
            yield events

    def follow(self, who: Pass, after: int) -> AsyncGenerator[News]:
        """Yield the log from `after` on, and then each new event, until the seat or the host goes."""
        return self._streams.follow(who, self.player(who), after)

    def _turn(self, who: Who) -> asyncio.Lock:
        """Return the lock by which a table does one command at a time, and so uses one worker at most."""
        return self._turns.setdefault(who.table, asyncio.Lock())

    async def _write(self, who: Who, work: Callable[[Seat], T]) -> T:
        errands = Errands(self._quick)
        attempt = partial(self.database.write, lambda db: work(Seat.claim(db, who, errands)))
        async with self._turn(who):
            try:
                return await errands.see_through(attempt, self._run)
            except BoxcarsError:
                # Whatever refused it, that it came so far can tell the player which cards are left.
                if errands.has_dealt:
                    await self.database.write(lambda db: decks.tell_of_put_back(Seat.claim(db, who)))
                    self._streams.ring(who.table)
                raise

    async def _prepare(self, who: Who, command: Command[Any]) -> None:
        """Read a new game file before its turn at the writer: first in a worker, which has a deadline."""
        if isinstance(command, commands.ChooseGame) and self._look(who, lambda seat: seat.is_gm):
            file = changeover.file_of(command)
            async with self._turn(who):
                await self._run(partial(engine.check, file))
                await asyncio.to_thread(games.load, file)

    def _look(self, who: Who, view: Callable[[Seat], T]) -> T:
        return self.database.read(lambda db: view(Seat.claim(db, who)))
