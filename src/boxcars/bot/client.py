"""`boxcars discord`: connect, say how to add the bot to a server, and run until stopped."""

import asyncio
import logging
import signal
from contextlib import aclosing, closing, suppress
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.backoff import ExponentialBackoff
from discord.ext import tasks

from boxcars import api
from boxcars.bot import (
    buttons,
    dice_commands,
    gm_commands,
    initiative_commands,
    mentions,
    server_commands,
    sheet_commands,
    table_commands,
)
from boxcars.bot.relay import Relay
from boxcars.bot.visit import Services, admit
from boxcars.errors import BoxcarsError
from boxcars.tables.folder import Role
from boxcars.tables.host import Host
from boxcars.tables.refusals import Unavailable
from boxcars.workload.lanes import Workers, lane_for_tables

RELAY_SECONDS = 0.5
_BAD_TOKEN = 4004  # the code with which the gateway then closes
_NETWORK_ERRORS = (aiohttp.ClientError, OSError)
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
_COMMANDS: tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...] = (
    dice_commands.roll,
    dice_commands.odds,
    dice_commands.saved,
    table_commands.table,
    sheet_commands.sheet,
    gm_commands.gm,
    initiative_commands.initiative,
    server_commands.server,
)


class _Tree(app_commands.CommandTree):
    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return True
        if is_admitted := await admit(interaction):
            await mentions.put_into_words(interaction)
        return is_admitted


class Bot(discord.Client):
    def __init__(self, host: Host, address: str) -> None:
        # Commands and buttons need no intent. This one, which is not privileged, names the channels.
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.services = Services(host, Relay(self, host.database), address)
        self.tree = _Tree(self)
        for command in _COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await asyncio.to_thread(api.shipped_games)  # the first completion has no time to read them
        await self.tree.sync()
        self._relay.start()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if (
            interaction.type is discord.InteractionType.component
            and interaction.data
            and await admit(interaction)
        ):
            await buttons.press(interaction, str(interaction.data.get("custom_id")))

    @tasks.loop(seconds=RELAY_SECONDS)
    async def _relay(self) -> None:
        with suppress(Unavailable):  # the database has said why
            self.services.relay.catch_up()

    async def stay_connected(self) -> None:
        """Connect until stopped. discord.py tries again by itself, but only once it has got through."""
        waits = ExponentialBackoff()
        while True:
            try:
                return await self.connect()
            except AttributeError:  # it went to resume a connection that it never had
                if self.ws is not None:
                    raise
                await asyncio.sleep(waits.delay())

    async def close(self) -> None:
        self._relay.cancel()
        await self.services.relay.close()
        await self.services.engine.close()
        await super().close()


class _Discreet(logging.Formatter):
    """A library's error can quote the request that failed, with its headers."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and isinstance(error := record.exc_info[1], _NETWORK_ERRORS):
            # A traceback would say no more, and would look like a crash.
            record.msg, record.args, record.exc_info = f"{record.getMessage()}: {error}", None, None
        return super().format(record).replace(self._token, "[token]")


def run(token: str, data: Path, address: str) -> None:
    output = logging.StreamHandler()
    output.setFormatter(_Discreet(token))
    logging.basicConfig(level=logging.WARNING, handlers=[output])
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    workers = Workers()
    with (
        closing(Host(data, Role.BOT, lane_for_tables(workers).run)) as host,
        suppress(KeyboardInterrupt, asyncio.CancelledError),
    ):
        try:
            asyncio.run(_serve(host, workers, token, address))
        except (discord.DiscordException, *_NETWORK_ERRORS) as error:
            is_closed_for_token = isinstance(error, discord.ConnectionClosed) and error.code == _BAD_TOKEN
            if is_closed_for_token or isinstance(error, discord.LoginFailure):
                raise BoxcarsError(
                    "Discord does not accept the token in DISCORD_TOKEN. "
                    "In the Developer Portal, open Bot, press Reset Token, and use the new one."
                ) from None
            cause = str(error).replace(token, "[token]") or type(error).__name__
            raise BoxcarsError(
                f"Cannot reach Discord: {cause}. Check the network, and start again."
            ) from None


async def _serve(host: Host, workers: Workers, token: str, address: str) -> None:
    if serving := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no SIGTERM
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    async with aclosing(workers), Bot(host, address) as bot:
        await bot.login(token)
        invitation = discord.utils.oauth_url(bot.application_id or 0, permissions=PERMISSIONS)
        print(f"Boxcars is on Discord as {bot.user}. To add it to a server, open:\n{invitation}", flush=True)
        print("Press Ctrl-C to stop.", flush=True)
        await bot.stay_connected()
