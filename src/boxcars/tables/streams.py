"""Following a table's log.

A stream is a place in the log and a bell. When the bell rings it reads on from its place, so catching up and
keeping up are the same code, order is the log's own, and a slow phone queues nothing in memory. Another
process on the same folder, the bot, cannot ring the bell, so the ends of the logs are watched too.
"""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from boxcars.tables import limits, log
from boxcars.tables.database import Database
from boxcars.tables.log import Bulletin, Page
from boxcars.tables.refusals import NoSeat, Unavailable
from boxcars.tables.seat import Pass, Seat, digest

# Keeps proxies from closing a quiet stream, and lets a phone soon tell a quiet table from a dead line.
HEARTBEAT_SECONDS = 3.0
WATCH_SECONDS = 0.25


class Sign(Enum):
    SEATED = auto()
    STILL_HERE = auto()
    CHANGED = auto()
    """Something of this player's has changed with no event, such as their saved rolls."""


News: TypeAlias = Page | Sign


@dataclass(eq=False, slots=True)
class _Listener:
    token_hash: bytes
    player: int
    after: int
    due_at: float
    """When it will have been quiet for too long."""
    bell: asyncio.Event = field(default_factory=asyncio.Event)
    dismissed: bool = False
    has_changed: bool = False


class Streams:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._watch: asyncio.TimerHandle | None = None
        self._listeners: dict[str, list[_Listener]] = {}
        self._bulletins: dict[str, Bulletin] = {}
        """What was last read at each table since its bell rang, so that one read serves all of its phones."""
        self._closing = False

    def ring(self, table: str, changed_for: int | None = None) -> None:
        self._bulletins.pop(table, None)
        for listener in self._listeners.get(table, ()):
            listener.has_changed |= listener.player == changed_for
            listener.bell.set()

    def serves(self, who: Pass) -> bool:
        """Say whether this pass has a stream open, and so held a seat at its last heartbeat."""
        return digest(who.token) in [listener.token_hash for listener in self._listeners.get(who.table, ())]

    def hang_up(self) -> None:
        self._closing = True
        for table in self._listeners:
            self.ring(table)

    async def follow(self, who: Pass, player: int, after: int) -> AsyncGenerator[News]:
        me = _Listener(digest(who.token), player, after, time.monotonic() + HEARTBEAT_SECONDS)
        listeners = self._listeners.setdefault(who.table, [])
        listeners.append(me)
        self._bulletins.pop(who.table, None)
        if self._watch is None:
            self._watch_soon()
        # The oldest gives way, not the newest: it is most likely a phone that slept and never said goodbye.
        for stale in [other for other in listeners if other.player == player][: -limits.STREAMS]:
            stale.dismissed = True
            stale.bell.set()
        try:
            yield Sign.SEATED
            while not (me.dismissed or self._closing):
                # Cleared before the read, so that a commit just after it still rings.
                me.bell.clear()
                page, now = self._read(who, me), time.monotonic()
                if page.lines or now >= me.due_at:
                    me.after = page.lines[-1][0] if page.lines else me.after
                    me.due_at = now + HEARTBEAT_SECONDS
                    yield page if page.lines else Sign.STILL_HERE
                if me.has_changed:
                    me.has_changed = False
                    yield Sign.CHANGED
                await (asyncio.sleep(0) if page.more else me.bell.wait())
        except (NoSeat, Unavailable):
            # The player was removed, or the disk failed. Their next request says which.
            return
        finally:
            listeners.remove(me)
            if not listeners:
                del self._listeners[who.table]
                self._bulletins.pop(who.table, None)
            if self._watch and not self._listeners:
                self._watch.cancel()
                self._watch = None

    def _read(self, who: Pass, me: _Listener) -> Page:
        bulletin = self._bulletins.get(who.table)
        if bulletin is None or bulletin.after != me.after:
            bulletin = self._database.read(lambda db: log.bulletin(Seat.onlooker(db, who.table), me.after))
            self._bulletins[who.table] = bulletin
        if me.token_hash in bulletin.readers:
            return bulletin.page
        return self._database.read(lambda db: log.page(Seat.claim(db, who), me.after))

    def _watch_soon(self) -> None:
        self._watch = asyncio.get_running_loop().call_later(WATCH_SECONDS, self._ring_where_needed)

    def _ring_where_needed(self) -> None:
        self._watch_soon()
        ends: dict[str, int] = {}
        with suppress(Unavailable):
            ends = self._database.read(log.ends)
        now = time.monotonic()
        for table, listeners in self._listeners.items():
            end = ends.get(table, 0)
            if any((each.after < end or each.due_at <= now) and not each.bell.is_set() for each in listeners):
                self.ring(table)
