"""The real bot on a simulated Discord, with no network. Every message is held to limits that it misses."""

import re
from contextlib import closing

import discord
import pytest
import simcord

from boxcars.bot.client import RELAY_SECONDS, Bot
from boxcars.play.sources import RealDice
from boxcars.tables import engine
from boxcars.tables.folder import Role
from boxcars.tables.host import Host

FILE_BYTES = 10 * 2**20


class Club:
    """A Discord server with one channel, its owner Ann, and Vex and Moth."""

    def __init__(self, env, host):
        self.env, self.host = env, host
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("thursday")
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.ann = self.member("Ann", roles=[managers])
        self.vex, self.moth = self.member("Vex"), self.member("Moth")

    def member(self, name, **options):
        return Person(self, self.guild.add_member(self.env.create_user(name), **options))

    async def restart(self):
        await self.env.bot.close()
        await self.env.restart_bot(Bot(self.host, "https://dice.example.org"))

    async def relay(self):
        await self.env.advance_time(2 * RELAY_SECONDS)


class Person:
    def __init__(self, club, actor):
        self.club, self.actor = club, actor

    async def __call__(self, command, **options):
        return await self._answer(await self.actor.slash(self.club.channel, command, **options))

    async def press(self, message, label):
        return await self._answer(await self.actor.click(message, label=label))

    async def refused(self, command, **options):
        """The words of a reply that no one else sees."""
        reply = await self(command, **options)
        assert reply.ephemeral
        return as_read(reply.content)

    async def complete(self, command, option, typed, **filled):
        choices = await self.actor.autocomplete(self.club.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(1 <= len(choice[part]) <= 100 for choice in choices for part in ("name", "value"))
        return [choice["value"] for choice in choices]

    def sees(self):
        return self.club.channel.history(viewer=self.actor)

    async def _answer(self, result):
        [reply] = filter(None, [result.response, *result.followups])
        assert reply.content
        assert all(file.size <= FILE_BYTES for file in reply.attachments)
        return reply


def labels(message):
    return [button["label"] for row in message.components for button in row["components"]]


async def attached(message, name):
    return await next(file for file in message.attachments if file.filename == name).read()


def as_read(content):
    """What is left of a message's text once Discord has taken out its marks."""
    return re.sub(r"\\(\W|_)|\*\*|~~|`|\u200b", lambda found: found[1] or "", content)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
async def club(data):
    with closing(Host(data, Role.BOT)) as host:
        bot = Bot(host, "https://dice.example.org")
        async with simcord.run(bot, approved_intents=discord.Intents.none(), settle_timeout=60) as env:
            try:
                yield Club(env, host)
            finally:
                await env.bot.close()


@pytest.fixture
def throws(monkeypatch):
    """Sets the faces that a table throws next."""

    def load(*faces):
        monkeypatch.setattr(engine, "SYSTEM", RealDice(faces))

    return load
