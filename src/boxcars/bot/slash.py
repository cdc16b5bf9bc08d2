"""How a function that takes a `Visit` becomes a slash command."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeAlias

import discord
from discord import app_commands
from discord.app_commands import Choice

from boxcars import api
from boxcars.bot import completion, rolling
from boxcars.bot.visit import visiting

Slash: TypeAlias = app_commands.Command[Any, ..., None]
DIALECTS = [Choice(name=title, value=name) for name, title in api.DIALECT_TITLES.items()]
AUDIENCES = [Choice(name=label, value=name) for name, label in rolling.AUDIENCES.items()]


class Option(NamedTuple):
    description: str
    offers: completion.Offers | None = None
    choices: Sequence[Choice[str]] = ()


# These mean the same in every command that has them, unless it says otherwise.
_USUAL: dict[str, str | Option] = {
    "who": Option("Who sees it. The GM is that of this channel's table", choices=AUDIENCES),
    "toward": Option("An opposed roll, a task or initiative at this channel's table", completion.aims),
    "number": "For the ? in a saved roll",
    "faces": "To score real dice: what they show, such as 5 6 2",
    "dialect": Option("Another tool's notation, in place of this server's", choices=DIALECTS),
}


def slash(
    group: app_commands.Group | None, /, *, is_private: bool = False, **options: str | Option
) -> Callable[[Callable[..., Awaitable[None]]], Slash]:
    """Make a command with the function's name and docstring. Its other parameters are the `options`."""

    def register(function: Callable[..., Awaitable[None]]) -> Slash:
        @wraps(function)
        async def run(interaction: discord.Interaction, **given: object) -> None:
            async with visiting(interaction, is_private) as visit:
                await function(visit, **given)

        for name in list(inspect.signature(function).parameters)[1:]:
            _explain(run, name, options.get(name) or _USUAL[name])
        name, description = function.__name__.rstrip("_"), (function.__doc__ or "").removesuffix(".")
        return (group or app_commands).command(name=name, description=description)(run)

    return register


def _explain(run: object, name: str, option: str | Option) -> None:
    description, offers, choices = Option(option) if isinstance(option, str) else option
    app_commands.describe(**{name: description})(run)
    if choices:
        app_commands.choices(**{name: list(choices)})(run)
    if offers:

        async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
            return await completion.choices(offers, interaction, typed)

        app_commands.autocomplete(**{name: complete})(run)
