"""/table: a channel as a table, and the way between it and the page."""

import asyncio
from collections.abc import Iterator
from typing import Literal
from urllib.parse import parse_qs, urlencode, urlsplit

import discord
from discord import app_commands

from boxcars.bot import playing, telling
from boxcars.bot.markup import Line, Span, code, detail, key, small, strong
from boxcars.bot.messages import Message
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError
from boxcars.tables import commands, export, views
from boxcars.tables.refusals import Conflict, NotAllowed
from boxcars.tables.seat import Pass

_OUTCOMES = {"win": "wins", "tie": "ties", "lose": "loses"}

table = app_commands.Group(name="table", description="This channel as a shared table", guild_only=True)


def _pass_in(link: str) -> Pass:
    try:
        given = parse_qs(urlsplit(link.strip("<> ")).fragment)
        return Pass(given["id"][0], given["seat"][0])
    except (KeyError, ValueError):
        raise BoxcarsError(
            'That is not a seat link. On the page, press "Use my seat on another device" under People.'
        ) from None


def _link(visit: Visit, seat: Pass) -> Line:
    address = (
        f"{visit.services.address.rstrip('/')}/table#{urlencode({'id': seat.table, 'seat': seat.token})}"
    )
    return key(Span(address, "link"))


async def _can_post(interaction: discord.Interaction) -> bool:
    allowed, channel = interaction.app_permissions, interaction.channel
    if not (allowed.view_channel and allowed.attach_files):
        return False
    if not isinstance(channel, discord.Thread):
        return allowed.send_messages
    try:
        # Commands reach the bot even from a private thread that it is not in, with the parent's permissions.
        await interaction.client.fetch_channel(channel.id)
    except (discord.Forbidden, discord.NotFound):
        return False
    return allowed.send_messages_in_threads


@table.command(name="open", description="Make this channel a table, with you as its GM")
@app_commands.describe(
    name="The table's name", link="To bring a table from the page: your seat link as its GM"
)
async def open_(interaction: discord.Interaction, name: str | None = None, link: str | None = None) -> None:
    # Discord shows a command's options to whoever sees its reply, and a link is a key.
    async with visiting(interaction, private=link is not None) as visit:
        channels = visit.host.channels
        if not await _can_post(interaction):
            raise Conflict(f"A table needs the bot to post here. {visit.how_to_let_the_bot_post}")
        if link is None:
            visit.services.openings.spend(str(visit.user.id))
            name = name or getattr(interaction.channel, "name", "")[:60] or "A table"
            await channels.open(visit.channel, visit.user.id, name, visit.settings.game)
        else:
            await channels.bring(visit.channel, visit.user.id, _pass_in(link))
        await visit.say(
            key("This channel is now the table ", strong((await visit.seated()).name), "."),
            detail(
                f"{visit.user.display_name} is the GM, and the game is {visit.host.game(visit.who).title}."
            ),
            small("Roll to take a seat. /sheet set makes a character, and /table page opens a browser."),
        )


@table.command(description="Sit down under a name of your choice, or take your seat from the page")
@app_commands.describe(name="What the table calls you", link="Your seat link from the page")
async def join(interaction: discord.Interaction, name: str | None = None, link: str | None = None) -> None:
    async with visiting(interaction, private=True) as visit:
        if link is not None:
            await visit.host.channels.take(visit.who, _pass_in(link))
        else:
            await visit.host.channels.join(visit.who, name or visit.user.display_name)
        await visit.say(key("You play here as ", strong((await visit.seated()).me.name), "."))


@table.command(description="Get a private link to your seat on the page")
async def page(interaction: discord.Interaction) -> None:
    async with visiting(interaction, private=True) as visit:
        await visit.seated()
        await visit.say(
            _link(visit, await visit.host.channels.new_pass(visit.who)),
            small(
                "Whoever has this link plays as you, and any earlier one stops working. "
                "The page is there while the bot's host runs boxcars serve."
            ),
        )


@table.command(description="Show the players, challenges, initiative and decks")
async def show(interaction: discord.Interaction) -> None:
    async with visiting(interaction) as visit:
        await visit.say(*_state_lines(visit.host.channels.public_state(visit.channel)))


@table.command(description="Pass the turn on, in the initiative order")
async def turn(interaction: discord.Interaction) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.NextTurn((await visit.seated()).initiative.turn or ""))


@table.command(description="Get the whole log as a file, as you may see it")
@app_commands.describe(format="CSV opens in a spreadsheet, and JSON has every trace")
async def log(interaction: discord.Interaction, format: Literal["csv", "json"] = "csv") -> None:
    async with visiting(interaction, private=True) as visit:
        visit.services.heavy.spend(str(visit.user.id))
        last, file = (await visit.seated()).seq, bytearray()
        for piece in visit.host.export(visit.who, export.as_csv if format == "csv" else export.as_json, last):
            file += piece.encode()
            if len(file) > interaction.filesize_limit:
                raise BoxcarsError("This log is larger than Discord takes here. Save it from /table page.")
            await asyncio.sleep(0)
        said = key(f"This is the table's log, with {last:,} events.")
        await visit.reply(Message([said], files={f"log.{format}": bytes(file)}))


@table.command(description="Part this channel from its table, which is kept")
async def close(interaction: discord.Interaction) -> None:
    async with visiting(interaction, private=True) as visit:
        who, is_gm = visit.who, playing.is_gm(visit)
        if not (is_gm or interaction.permissions.manage_guild):
            raise NotAllowed("Only the GM, or someone with the Manage Server permission, can close a table.")
        if is_gm:
            keep = key("Keep this new link. It opens the table on the page, and /table open takes it.")
            way_back = [keep, _link(visit, await visit.host.channels.new_pass(who))]
        else:
            recover = code(f"boxcars recover {who.table}")
            way_back = [key("The bot's host can give its GM a link to it, with ", recover, ".")]
        await visit.host.channels.part(visit.channel)
        await visit.say(key("This channel is no longer a table. The log and the sheets are kept."), *way_back)


def _state_lines(state: views.State) -> Iterator[Line]:
    yield key(strong(state.name), f" · evening {state.evening}, round {state.round}")
    for challenge in state.challenges:
        if isinstance(challenge, views.Task):
            stands = f"{challenge.progress} of {challenge.goal} after {challenge.time_spent}"
        else:
            met = [f"{bout.name} {_OUTCOMES[bout.outcome]}" for bout in challenge.entries]
            stands = " · ".join([challenge.opponent.summary, *met])
        yield key(strong(challenge.name), f" · {stands}")
    if entries := state.initiative.entries:
        now = state.initiative.turn
        order = (f"{'▶ ' if each.name == now else ''}{each.name} {each.value}" for each in entries)
        yield key(strong(playing.INITIATIVE.name), " · ", ", ".join(order))
    for deck in state.decks:
        yield detail(strong(deck.name), f" · {deck.left} of {deck.cards} cards left")
    for player in state.players:
        if not player.gm:
            yield detail(strong(player.name), *telling.standing(player))
