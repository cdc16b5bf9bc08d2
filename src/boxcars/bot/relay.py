"""Posts a table's log to its channel, as everyone may see it, wherever the play took place."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

import aiohttp
import discord

from boxcars.bot.markup import small
from boxcars.bot.messages import Button, Message
from boxcars.bot.telling import event_lines
from boxcars.tables.channels import Channels
from boxcars.tables.events import Event, Screened
from boxcars.tables.refusals import Unavailable

MOST_AT_ONCE = 8
logger = logging.getLogger("boxcars.bot")


class Relay:
    def __init__(self, client: discord.Client, channels: Channels) -> None:
        self._client, self._channels = client, channels
        self._turns = WeakValueDictionary[int, asyncio.Lock]()
        self._posting = set[asyncio.Task[None]]()

    def turn(self, channel: int) -> asyncio.Lock:
        """Return the lock that is held from a command to its reply, so that no event is posted twice."""
        return self._turns.setdefault(channel, asyncio.Lock())

    def catch_up(self) -> None:
        """Each channel has a task of its own, as Discord may make one wait."""
        for channel in self._channels.behind():
            if not self.turn(channel).locked():
                self._posting.add(task := asyncio.create_task(self._catch_up(channel)))
                task.add_done_callback(self._posting.discard)

    async def close(self) -> None:
        for task in self._posting:
            task.cancel()
        await asyncio.gather(*self._posting, return_exceptions=True)

    async def _catch_up(self, channel: int) -> None:
        async with self.turn(channel):
            with suppress(Unavailable):  # the database has said why
                await self.post(channel)

    async def post(self, channel: int, replied: Sequence[Event] = ()) -> None:
        """Post all but what a reply has shown. What a passing failure keeps back is posted next time."""
        if not ((news := self._channels.news(channel)) and news.events):
            return
        untold = [event for event in news.events if event not in replied]
        skipped = news.skipped + len(untold[:-MOST_AT_ONCE])
        try:
            for event in untold[-MOST_AT_ONCE:]:
                if not await self._send(channel, _message(news.table, event, skipped)):
                    break
                skipped = 0
                await self._channels.posted(channel, news, event.seq)
            await self._channels.posted(channel, news, news.events[-1].seq)
        except (discord.HTTPException, aiohttp.ClientError, OSError, Unavailable) as error:
            logger.warning("Posting in channel %d will be tried again: %s", channel, error)

    async def _send(self, channel: int, message: Message) -> bool:
        """Say whether Discord took it. Discord bans a bot that keeps asking for what it has refused."""
        try:
            await self._client.get_partial_messageable(channel).send(**message.options())
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            logger.warning("Cannot post in channel %d: %s", channel, error.text)
            return False
        return True


def _message(table: str, event: Event, skipped: int) -> Message:
    lines = event_lines(event)
    if skipped:
        lines.insert(0, small(f"{skipped:,} earlier event{'s are' if skipped > 1 else ' is'} on the page."))
    return Message(lines, [Button("Look", "look", (table, event.seq))] if isinstance(event, Screened) else [])
