"""Posts a table's log to its channel, as everyone may see it, wherever the play took place."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from weakref import WeakValueDictionary

import aiohttp
import discord

from boxcars.bot.markup import key, small
from boxcars.bot.messages import BUTTONS, Button, Message
from boxcars.bot.telling import event_lines, turn_buttons
from boxcars.tables import channels
from boxcars.tables.database import Database
from boxcars.tables.events import Event, Screened
from boxcars.tables.refusals import Unavailable

MOST_AT_ONCE = 8
# Discord bans a bot that keeps asking for what it has refused, so each wait is twice the last.
FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 300
logger = logging.getLogger("boxcars.bot")


class Relay:
    def __init__(self, client: discord.Client, database: Database) -> None:
        self._client, self._database = client, database
        self._turns = WeakValueDictionary[int, asyncio.Lock]()
        self._posting: dict[int, asyncio.Task[None]] = {}
        self._waits: dict[int, tuple[float, float]] = {}
        """For each channel whose last post failed, how long to wait, and until when."""

    def turn(self, channel: int) -> asyncio.Lock:
        """Return the lock that is held from a command to its reply, so that no event is posted twice."""
        return self._turns.setdefault(channel, asyncio.Lock())

    def catch_up(self) -> None:
        """Each channel has a task of its own, as Discord may make one wait."""
        now = asyncio.get_running_loop().time()
        for channel in self._database.read(channels.behind):
            _, until = self._waits.get(channel, (0, now))
            if until <= now and channel not in self._posting:
                self._posting[channel] = asyncio.create_task(self._catch_up(channel))

    async def close(self) -> None:
        for task in self._posting.values():
            task.cancel()
        await asyncio.gather(*self._posting.values(), return_exceptions=True)

    async def _catch_up(self, channel: int) -> None:
        try:
            async with self.turn(channel):
                await self.post(channel)
        finally:
            del self._posting[channel]

    async def post(
        self,
        channel: int,
        replied: Sequence[Event] = (),
        send: Callable[[Message], Awaitable[None]] | None = None,
    ) -> bool:
        """Post all but what a reply has shown, and say whether that worked. What fails is kept for later."""
        try:
            await self._post(channel, replied, send or partial(self._send, channel))
        except (discord.HTTPException, aiohttp.ClientError, OSError, Unavailable) as error:
            last, _ = self._waits.get(channel, (0, 0))
            wait = min(2 * last or FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS)
            self._waits[channel] = wait, asyncio.get_running_loop().time() + wait
            logger.warning("Posting in channel %d will be tried again in %d s: %s", channel, wait, error)
            return False
        self._waits.pop(channel, None)
        return True

    async def _post(
        self, channel: int, replied: Sequence[Event], send: Callable[[Message], Awaitable[None]]
    ) -> None:
        if not ((backlog := self._database.read(channels.backlog, channel)) and backlog.events):
            return
        untold = [event for event in backlog.events if event not in replied]
        # A private roll is always posted, since its Look button is the only way to it from here.
        private = [event for event in untold[:-MOST_AT_ONCE] if isinstance(event, Screened)]
        posts: list[Sequence[Event]] = [private[at : at + BUTTONS] for at in range(0, len(private), BUTTONS)]
        posts += [[event] for event in untold[-MOST_AT_ONCE:]]
        last, told = backlog.events[-1].seq, len(backlog.events) - len(untold)
        skipped = last - backlog.after - told - sum(map(len, posts))
        for events in posts:
            await send(_message(backlog.table, events, skipped))
            skipped = 0
            await self._database.write(channels.posted, channel, backlog.table, events[-1].seq)
        await self._database.write(channels.posted, channel, backlog.table, last)

    async def _send(self, channel: int, message: Message) -> None:
        await self._client.get_partial_messageable(channel).send(**message.options())


def _message(table: str, events: Sequence[Event], skipped: int) -> Message:
    """Tell of one event, or of several private rolls."""
    first, *others = events
    if others:
        lines = [key(f"Event {each.seq}: {each.message}") for each in events]
        buttons = [Button(f"Look at {each.seq}", "look", (table, each.seq)) for each in events]
    elif isinstance(first, Screened):
        lines, buttons = event_lines(first), [Button("Look", "look", (table, first.seq))]
    else:
        lines, buttons = event_lines(first), turn_buttons(table, first)
    if skipped:
        lines.insert(0, small(f"{skipped:,} earlier event{'s are' if skipped > 1 else ' is'} on the page."))
    return Message(lines, buttons)
