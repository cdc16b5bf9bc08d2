"""What is offered as someone types. A choice reads as its value, since Discord sends what the box shows."""

import asyncio
import string
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence

import discord
from discord.app_commands import Choice

from boxcars import api
from boxcars.bot import playing, rolling
from boxcars.bot.markup import length
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.notation.syntax import OpenCall
from boxcars.rulebook.game import Game
from boxcars.tables import views

CHOICES = 25
CHOICE = 100
_PATIENCE_SECONDS = 2.0
_IN_A_WORD = string.ascii_letters + string.digits + "_.=-"

Offers = Callable[[Visit, str], Awaitable[Iterable[str]]]


async def choices(offers: Offers, interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):  # completion cannot be deferred
            found = dict.fromkeys(await offers(Visit(interaction), typed))
    except (BoxcarsError, TimeoutError):
        return []
    fitting = [each for each in found if each.strip() and length(each) <= CHOICE]
    return [Choice(name=each, value=each) for each in fitting[:CHOICES]]


def matching(known: Iterable[str], typed: str) -> list[str]:
    """Return those that hold what is typed, and first those that start with it."""
    part = typed.strip().casefold()
    found = [each for each in known if part in each.casefold()]
    return sorted(found, key=lambda each: not each.casefold().startswith(part))


def continuing(known: Iterable[str], typed: str) -> list[str]:
    """Finish a list with commas. What is typed comes first, as Enter takes the first choice."""
    done, comma, last = typed.rpartition(",")
    found = [f"{done}{comma} {each}".strip() for each in matching(known, last) if each not in done]
    return [typed, *found] if length(typed) <= CHOICE else []


def from_state(names: Callable[[views.State], Iterable[str]]) -> Offers:
    async def offers(visit: Visit, typed: str) -> Iterable[str]:
        return matching(names(visit.public_state), typed)

    return offers


players = from_state(lambda state: [player.name for player in playing.players_in(state)])
aims = from_state(lambda state: playing.labels(playing.aims(state)))


async def roll_text(visit: Visit, typed: str) -> Iterable[str]:
    if length(typed) > CHOICE:
        return []
    own, shipped = await visit.own_games(), await asyncio.to_thread(api.shipped_games)
    saved = matching((each.name for each in rolling.saved_rolls(visit)), typed)
    return [typed, *saved, *_texts(own, shipped, typed)]


def _texts(own: Sequence[Game], shipped: Sequence[Game], typed: str) -> Iterator[str]:
    """Yield the text with its last word finished: a word of the game roll that it is in, or else a game."""
    before = typed.rstrip(_IN_A_WORD)
    part = typed[len(before) :].casefold()
    if call := api.open_call(before, own):
        yield from (before + word for word in _words(call) if word.startswith(part))
        return
    for game in [*own, *(game for game in shipped if all(game.name != each.name for each in own))]:
        is_in_title = len(part) > 2 and part in game.title.casefold()
        is_meant = is_in_title or any(alias.startswith(part) for alias in game.aliases)
        for mechanic in game.mechanics.values():
            if is_meant or mechanic.signature.name.startswith(part):
                yield before + mechanic.signature.name


def _words(call: OpenCall) -> Iterator[str]:
    for place, parameter in enumerate(call.signature.parameters):
        lead, words = f"{parameter.name}=", (*parameter.choices, *parameter.names)
        if parameter.name in call.given:
            continue
        if parameter.type == "flag":
            yield parameter.name
        elif place > 0:
            yield from [lead + word for word in words] or [lead]
        elif not call.given:  # the first is written bare
            yield from words
