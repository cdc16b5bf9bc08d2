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
from boxcars.bot.slash import slash
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.tables import channels, export, initiative, views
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


@slash(table, name="The table's name", link="To bring a table from the page: your seat link as its GM")
async def open_(visit: Visit, name: str | None = None, link: str | None = None) -> None:
    """Make this channel a table, with you as its GM."""
    # Discord shows a command's options to whoever sees its reply, and a link is a key.
    visit.private = link is not None
    if not await _can_post(visit.interaction):
        raise Conflict(f"A table needs the bot to post here. {visit.how_to_let_the_bot_post}")
    if link is None:
        visit.services.openings.spend(str(visit.user.id))
        name = name or getattr(visit.interaction.channel, "name", "")[:60] or "A table"
        await visit.rules()  # a game file is read before its turn at the writer
        await visit.write(channels.open_table, visit.channel, visit.user.id, name, visit.settings.game)
    else:
        await visit.write(channels.bring, visit.channel, visit.user.id, _pass_in(link))
    game = visit.host.look(visit.who, views.game)
    await visit.say(
        key("This channel is now the table ", strong((await visit.seated()).name), "."),
        detail(f"{visit.user.display_name} is the GM, and the game is {game.title}."),
        small("Roll to take a seat. /sheet set makes a character, and /table page opens a browser."),
    )


@slash(table, is_private=True, name="What the table calls you", link="Your seat link from the page")
async def join(visit: Visit, name: str | None = None, link: str | None = None) -> None:
    """Sit down under a name of your choice, or take your seat from the page."""
    if link is not None:
        await visit.write(channels.take, visit.who, _pass_in(link))
    else:
        await visit.write(channels.join, visit.who, name or visit.user.display_name)
    await visit.say(key("You play here as ", strong((await visit.seated()).me.name), "."))


@slash(table, is_private=True)
async def page(visit: Visit) -> None:
    """Get a private link to your seat on the page."""
    await visit.seated()
    await visit.say(
        _link(visit, await visit.write(channels.new_pass, visit.who)),
        small(
            "Whoever has this link plays as you, and any earlier one stops working. "
            "The page is there while the bot's host runs boxcars serve."
        ),
    )


@slash(table)
async def show(visit: Visit) -> None:
    """Show the players, challenges, initiative and decks."""
    await visit.say(*_state_lines(visit.public_state))


@slash(table)
async def turn(visit: Visit) -> None:
    """Pass the turn on, in the initiative order."""
    await playing.play(visit, initiative.NextTurn((await visit.seated()).initiative.since))


@slash(table, is_private=True, format="CSV opens in a spreadsheet, and JSON has every trace")
async def log(visit: Visit, format: Literal["csv", "json"] = "csv") -> None:
    """Get the whole log as a file, as you may see it."""
    visit.services.heavy.spend(str(visit.user.id))
    last, file = (await visit.seated()).seq, bytearray()
    for piece in visit.host.export(visit.who, export.as_csv if format == "csv" else export.as_json, last):
        file += piece.encode()
        if len(file) > visit.interaction.filesize_limit:
            raise BoxcarsError("This log is larger than Discord takes here. Save it from /table page.")
        await asyncio.sleep(0)
    said = key(f"This is the table's log, with {last:,} events.")
    await visit.reply(Message([said], files={f"log.{format}": bytes(file)}))


@slash(table, is_private=True)
async def close(visit: Visit) -> None:
    """Part this channel from its table, which is kept."""
    who, is_gm = visit.who, playing.is_gm(visit)
    if not (is_gm or visit.interaction.permissions.manage_guild):
        raise NotAllowed("Only the GM, or someone with the Manage Server permission, can close a table.")
    if is_gm:
        keep = key("Keep this new link. It opens the table on the page, and /table open takes it.")
        way_back = [keep, _link(visit, await visit.write(channels.new_pass, who))]
    else:
        recover = code(f"boxcars recover {who.table}")
        way_back = [key("The bot's host can give its GM a link to it, with ", recover, ".")]
    await visit.write(channels.part, visit.channel)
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
