"""One interaction: who asks and where, and the way to answer in time."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeVar, cast

import discord
from msgspec.structs import replace

from boxcars import api
from boxcars.bot import memory
from boxcars.bot.engine import Engine
from boxcars.bot.markup import Line, Span, key
from boxcars.bot.memory import Settings
from boxcars.bot.messages import Button, Message
from boxcars.bot.relay import Relay
from boxcars.errors import FAULT, BoxcarsError
from boxcars.jobs.questions import Question, ReadText
from boxcars.rulebook.files import text_in
from boxcars.rulebook.game import Game
from boxcars.sheets.saved import SavedRoll
from boxcars.tables import channels, games, limits, views
from boxcars.tables.host import Host
from boxcars.tables.refusals import Conflict, NoSeat
from boxcars.tables.seat import Account
from boxcars.workload.rates import Busy, RateLimit

# Discord waits 3 seconds, there and back. A quicker answer needs no "thinking", and can still be private.
PATIENCE_SECONDS = 1.0
COMMANDS_AT_ONCE = 20
_AROUND_A_MISTAKE = 30
logger = logging.getLogger("boxcars.bot")
_Reply = TypeVar("_Reply")


def _pace(per_minute: float, burst: int, what: str) -> RateLimit:
    return RateLimit(per_minute / 60, burst, f"That is too many {what} at once. Wait a little.")


@dataclass
class Services:
    host: Host
    relay: Relay
    address: str
    """Where people reach the page."""
    engine: Engine = field(default_factory=Engine)
    commands: RateLimit = field(default_factory=lambda: _pace(30, COMMANDS_AT_ONCE, "commands"))
    heavy: RateLimit = field(default_factory=lambda: _pace(6, 6, "charts and files"))
    openings: RateLimit = field(default_factory=lambda: _pace(0.1, 5, "new tables"))


class _Bot(Protocol):
    services: Services


class Visit:
    def __init__(self, interaction: discord.Interaction, private: bool = False) -> None:
        self.interaction, self.private = interaction, private
        self.services = cast(_Bot, interaction.client).services
        self.host, self.user, self.channel = self.services.host, interaction.user, interaction.channel_id or 0
        self.read, self.write = self.host.database.read, self.host.database.write
        self._speaking = asyncio.Lock()
        self._thinks_privately: bool | None = None
        """While "thinking" is shown, whether it is to this person alone. That cannot be changed."""

    @property
    def settings(self) -> Settings:
        return self.read(memory.settings, self.interaction.guild_id)

    @property
    def table(self) -> str | None:
        return self.read(channels.table_of, self.channel)

    @property
    def who(self) -> Account:
        return Account(self.read(channels.onlooker, self.channel).table, self.user.id)

    @property
    def public_state(self) -> views.State:
        return self.read(channels.public_state, self.channel)

    @property
    def own_rolls(self) -> dict[str, SavedRoll]:
        return self.read(memory.saved, self.user.id)

    def state(self) -> views.State | None:
        """Return the table as this person sees it, if they have a seat at one."""
        with suppress(NoSeat):
            return self.host.state(self.who) if self.table else None
        return None

    async def seated(self) -> views.State:
        """Return the table, with a seat taken if need be: being in the channel is the invitation."""
        if (state := self.state()) is None:
            try:
                await self.write(channels.join, self.who, self.user.display_name)
            except BoxcarsError as error:
                if not self.table:
                    raise
                advice = "To choose a name or take a seat from the page, use /table join."
                raise Conflict(f"{error.message} {advice}") from error
        return state or self.host.state(self.who)

    @property
    def game_file(self) -> str | None:
        return self.read(channels.game_file, self.channel) or self.settings.game

    async def rules(self) -> games.Rules | None:
        return await asyncio.to_thread(games.load, file) if (file := self.game_file) else None

    async def own_games(self) -> list[Game]:
        return [rules.game] if (rules := await self.rules()) else []

    async def ask(self, question: Question[_Reply]) -> _Reply:
        """Put a question to the engine, with the game that is played here."""
        return await self.services.engine.ask(replace(question, game=self.game_file), self.user.id)

    async def read_file(self, file: discord.Attachment, most: int) -> str:
        if file.size > most:
            raise BoxcarsError(f"{file.filename} is past the limit of {most // 1000} kB.")
        self.services.heavy.spend(str(self.user.id))
        try:
            return text_in(await file.read(), file.filename)
        except discord.HTTPException:
            raise BoxcarsError(f"Discord did not hand over {file.filename}. Send it again.") from None

    async def read_game(self, file: discord.Attachment) -> tuple[str, games.Rules]:
        """Read and check an uploaded game file. A worker tries it first, under a deadline."""
        if not (text := await self.read_file(file, limits.GAME_BYTES)).strip():
            raise BoxcarsError(f"{file.filename} is empty. Send a game file.")
        await self.services.engine.ask(ReadText("1", game=text), self.user.id)
        return text, await asyncio.to_thread(games.load, text)

    async def say(self, *lines: Line) -> None:
        await self.reply(Message(lines))

    async def reply(self, message: Message, private: bool = False) -> None:
        await self._send(message, is_private=private or self.private)

    async def announce(self, message: Message) -> None:
        """Tell the whole channel. An interaction may do so even where the bot itself cannot post."""
        await self._send(message, is_private=False)

    async def _send(self, message: Message, is_private: bool) -> None:
        interaction, options = self.interaction, message.options()
        async with self._speaking:
            thinks_privately, self._thinks_privately = self._thinks_privately, None
            if not interaction.response.is_done():
                await interaction.response.send_message(**options, ephemeral=is_private)
            elif thinks_privately is None:
                await interaction.followup.send(**options, ephemeral=is_private)
            elif thinks_privately == is_private:
                await interaction.edit_original_response(
                    content=options["content"], attachments=options["files"], view=options.get("view")
                )
            else:
                # Until "thinking" has been replaced, Discord would show a followup in its place.
                await interaction.edit_original_response(content="…")
                await interaction.followup.send(**options, ephemeral=is_private)
                await interaction.delete_original_response()

    @property
    def how_to_let_the_bot_post(self) -> str:
        channel = self.interaction.channel
        if not isinstance(channel, discord.Thread):
            return "Give it View Channel, Send Messages and Attach Files."
        advice = "Give it View Channel, Send Messages in Threads and Attach Files."
        if channel.is_private():
            return f"This thread is private: add the bot to it, by mentioning it in a message here. {advice}"
        return advice

    async def refuse(self, error: BoxcarsError, buttons: Sequence[Button] = ()) -> None:
        lines = list(_mistake(error))
        if error.dialects and not buttons:
            options = " or ".join(f"dialect:{api.DIALECT_TITLES[each]}" for each in error.dialects)
            lines.append(key(f"To have it read as another tool does, add {options}."))
        await self.reply(Message(lines, buttons), private=True)

    async def think(self) -> None:
        await asyncio.sleep(PATIENCE_SECONDS)
        async with self._speaking:
            if not self.interaction.response.is_done():
                self._thinks_privately = self.private
                await self.interaction.response.defer(ephemeral=self.private, thinking=True)


async def admit(interaction: discord.Interaction) -> bool:
    """Say whether a command or a press is within its person's limit. If not, tell them."""
    visit = Visit(interaction)
    try:
        visit.services.commands.spend(str(visit.user.id))
    except Busy as error:
        await visit.refuse(error)
        return False
    return True


@asynccontextmanager
async def visiting(interaction: discord.Interaction, private: bool = False) -> AsyncIterator[Visit]:
    """Acknowledges in time, however long the work takes. A mistake is shown to its maker alone."""
    visit = Visit(interaction, private)
    thinking = asyncio.create_task(visit.think())
    try:
        yield visit
    except BoxcarsError as error:
        await visit.refuse(error)
    except discord.HTTPException as error:
        logger.warning("Discord refused a reply: %s", error)
    except Exception:
        await visit.refuse(BoxcarsError(FAULT))
        raise
    finally:
        thinking.cancel()
        with suppress(asyncio.CancelledError, discord.HTTPException):
            await thinking


def _mistake(error: BoxcarsError) -> Iterator[Line]:
    yield key(error.message)
    if text := error.text:
        before = text[: error.start].rpartition("\n")[2][-_AROUND_A_MISTAKE:]
        wrong = text[error.start : error.end][:_AROUND_A_MISTAKE]
        after = text[error.start + len(wrong) :].partition("\n")[0][:_AROUND_A_MISTAKE]
        for row in (before + wrong + after, " " * len(before) + "^" * max(len(wrong), 1)):
            yield Line([Span(row)], "table")
