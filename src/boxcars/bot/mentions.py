"""Discord sends a typed @name as `<@123>`, and a server's emoji as `<:goblin:456>`.

Every command's options have their mentions put into words here, before the command sees them.
"""

import asyncio
import re
from contextlib import suppress
from typing import Any

import discord

from boxcars.bot.markup import emoji_as_names
from boxcars.bot.visit import Visit
from boxcars.tables.refusals import NoSeat
from boxcars.tables.seat import Account

_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{1,18}|[1-8][0-9]{18})>")  # an id fits in 63 bits
_ROUND_BRACKETS = str.maketrans("[]", "()")
# A command is not yet acknowledged, and Discord waits 3 seconds for that.
_PATIENCE_SECONDS = 0.8


async def put_into_words(interaction: discord.Interaction) -> None:
    sent: dict[str, Any] = dict(interaction.data or {})
    options = sent.get("options", [])
    while options and "options" in options[0]:  # a subcommand holds its own
        options = options[0]["options"]
    typed = [option for option in options if isinstance(option.get("value"), str)]
    found = {mention[0]: mention for option in typed for mention in _MENTION.finditer(option["value"])}
    deadline = asyncio.get_running_loop().time() + _PATIENCE_SECONDS
    names = {text: await _name_of(Visit(interaction), mention, deadline) for text, mention in found.items()}

    def in_a_text(mention: re.Match[str]) -> str:
        """A name keeps its sign and loses its square brackets, so that it never becomes part of a roll."""
        return mention[1][0] + names[mention[0]].translate(_ROUND_BRACKETS)

    for option in typed:
        words = names.get(option["value"].strip()) or _MENTION.sub(in_a_text, option["value"])
        # All but a roll's text is a name of some kind, which the page shows and people type again.
        option["value"] = words if option["name"] == "text" else emoji_as_names(words)


async def _name_of(visit: Visit, mention: re.Match[str], deadline: float) -> str:
    """Return what this channel's table calls a person, or else what Discord shows."""
    sign, number, guild = mention[1], int(mention[2]), visit.interaction.guild
    if sign == "#":
        channel = guild and guild.get_channel_or_thread(number)
        return channel.name if channel else "a channel"
    if sign == "@&":
        role = guild and guild.get_role(number)
        return role.name if role else "a role"
    if visit.table:
        with suppress(NoSeat):
            return visit.host.state(Account(visit.table, number)).me.name
    fetch = guild.fetch_member if guild else visit.interaction.client.fetch_user
    with suppress(discord.HTTPException, TimeoutError):
        async with asyncio.timeout_at(deadline):
            return (await fetch(number)).display_name
    return "someone"
