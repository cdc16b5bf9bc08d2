"""Posts a table's log to its channel, as everyone may see it, wherever the play took place."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from weakref import WeakValueDictionary

import aiohttp
import discord

from boxcars.bot.markup import small
from boxcars.bot.messages import Button, Message
from boxcars.bot.telling import event_lines, turn_buttons
from boxcars.tables.channels import Channels
from boxcars.tables.events import Event, Screened
from boxcars.tables.refusals import Unavailable

MOST_AT_ONCE = 8
# Discord bans a bot that keeps asking for what it has refused, so each wait is twice the last.
FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 300
logger = logging.getLogger("boxcars.bot")


class Relay:
    def __init__(self, client: discord.Client, channels: Channels) -> None:
        self._client, self._channels = client, channels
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
        for channel in self._channels.behind():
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
        if not ((news := self._channels.news(channel)) and news.events):
            return
        untold = [event for event in news.events if event not in replied]
        # A private roll is always posted, since its Look button is the only way to it from here.
        told: list[Event] = [event for event in untold[:-MOST_AT_ONCE] if isinstance(event, Screened)]
        told += untold[-MOST_AT_ONCE:]
        skipped = news.skipped + len(untold) - len(told)
        for event in told:
            await send(_message(news.table, event, skipped))
            skipped = 0
            await self._channels.posted(channel, news, event.seq)
        await self._channels.posted(channel, news, news.events[-1].seq)

    async def _send(self, channel: int, message: Message) -> None:
        await self._client.get_partial_messageable(channel).send(**message.options())


def _message(table: str, event: Event, skipped: int) -> Message:
    lines = event_lines(event)
    if skipped:
        lines.insert(0, small(f"{skipped:,} earlier event{'s are' if skipped > 1 else ' is'} on the page."))
    if isinstance(event, Screened):
        return Message(lines, [Button("Look", "look", (table, event.seq))])
    return Message(lines, turn_buttons(table, event))
