"""/server: what a manager sets for every channel."""

import discord
from discord import app_commands

from boxcars.anydice.dialect import is_anydice
from boxcars.bot import memory
from boxcars.bot.markup import code, key, small
from boxcars.bot.messages import Message
from boxcars.bot.slash import DIALECTS, Option, slash
from boxcars.bot.visit import Visit
from boxcars.tables.refusals import NotAllowed

server = app_commands.Group(
    name="server",
    description="Settings for this whole server",
    guild_only=True,
    default_permissions=discord.Permissions(manage_guild=True),
)


def _managed(visit: Visit) -> int:
    """Discord hides these commands from others only by default."""
    if not (visit.interaction.permissions.manage_guild and visit.interaction.guild_id):
        raise NotAllowed("Only someone with the Manage Server permission can change this.")
    return visit.interaction.guild_id


@slash(
    server,
    name=Option(
        "The tool whose notation your group types",
        choices=[each for each in DIALECTS if not is_anydice(each.value)],
    ),
)
async def dialect(visit: Visit, name: app_commands.Choice[str]) -> None:
    """Choose the notation in which rolls are read."""
    await visit.write(memory.change, _managed(visit), dialect=name.value)
    await visit.say(key(f"This server now reads rolls as {name.name} does. Saved rolls stay as they were."))


@slash(server, file="A game file", remove="Take the present one away")
async def game(visit: Visit, file: discord.Attachment | None = None, remove: bool = False) -> None:
    """Upload this server's game file or house rule."""
    managed, held = _managed(visit), visit.settings.game
    if file:
        text, (found, _, warning) = await visit.read_game(file)
        await visit.write(memory.change, managed, game=text)
        example = next((each.text for each in found.examples), found.name)
        await visit.say(
            key(f"This server now has {found.title}. Try ", code(f"/roll {example}"), "."),
            small("New tables start with it. An open one keeps its game until its GM uses /gm game."),
            *map(small, filter(None, [*found.warnings, warning])),
        )
        return
    if remove:
        await visit.write(memory.change, managed, game=None)
    if not held:
        await visit.say(key("This server has no game file."))
        return
    said = "no game file any more. It was this" if remove else "this game file"
    await visit.reply(Message([key(f"This server has {said}.")], files={"game.toml": held.encode()}))
