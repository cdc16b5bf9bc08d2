"""/sheet: a character at this channel's table."""

import asyncio
import json
from collections.abc import Iterable, Iterator, Sequence

import discord
import msgspec
from discord import app_commands
from discord.app_commands import Range

from boxcars.bot import completion, playing, rolling, sheet_words, telling
from boxcars.bot.markup import Line, detail, key, strong
from boxcars.bot.memory import Request
from boxcars.bot.messages import Message
from boxcars.bot.slash import Option, slash
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.sheets.character import Character
from boxcars.sheets.layout import Layout
from boxcars.sheets.sheet import Sheet
from boxcars.tables import channels, characters, games, limits, log, resources, rolls, views
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict

sheet = app_commands.Group(
    name="sheet", description="Your character at this channel's table", guild_only=True
)


async def _layout(visit: Visit) -> Layout:
    file = visit.read(lambda db: games.file_of(channels.onlooker(db, visit.channel)))
    if not (layout := (await asyncio.to_thread(games.load, file)).layout):
        raise Conflict("This table's game has no sheet. Use /roll.")
    return layout


async def _character(visit: Visit, *, or_blank: bool = False) -> Character:
    layout, state = await _layout(visit), visit.state()
    held = state.me.playing if state else None
    if not (held or or_blank):
        raise Conflict(f"You have no {layout.title} character. A player makes one with /sheet set.")
    return held.fields if held else Character(layout, {})


async def _rewrite(visit: Visit, before: Character, after: Character) -> None:
    """Store only what differs, so that an edit made on the page meanwhile stays."""
    layout, is_new = before.layout, not (await visit.seated()).me.playing
    was = Sheet() if is_new else Sheet(characters={layout.name: before.to_json()})
    now = Sheet(characters={layout.name: after.to_json()})

    def tell(events: Sequence[Event]) -> list[Line]:
        lines = list(_sheet_lines(layout, visit.host.state(visit.who).me))
        return [*telling.events_lines(events), *(lines if is_new else lines[:1])]

    await playing.play(visit, characters.EditSheet(was.to_json(), now.to_json()), tell=tell)


async def _taps(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching(sheet_words.taps(await _character(visit)), typed)


async def _extras(visit: Visit, typed: str) -> Iterable[str]:
    character = await _character(visit)
    return completion.continuing(
        sheet_words.extras_of(character, visit.interaction.namespace.what or ""), typed
    )


@slash(
    sheet,
    what=Option("What to roll", _taps),
    extras=Option("For this roll alone, such as: Fortune, -1 wet rock", _extras),
)
@app_commands.rename(extras="with")
async def roll(
    visit: Visit,
    what: str,
    extras: Range[str, 1, 500] = "",
    toward: Range[str, 1, 100] | None = None,
    who: str = "everyone",
    faces: Range[str, 1, 2000] | None = None,
) -> None:
    """Roll from your sheet, with its conditions and modifiers."""
    visit.private = who != "everyone"
    action = sheet_words.action_for(await _character(visit), what, extras)
    request = Request(audience=who, toward=toward, action=action, faces=rolling.faces_in(faces))
    await rolling.roll(visit, request)


@slash(sheet)
async def reroll(visit: Visit, faces: str | None = None) -> None:
    """Pay for a re-roll of your latest roll."""
    seq = (await visit.seated()).rerollable or 0  # with none, the table says why not
    visit.private = bool(seq) and getattr(visit.host.look(visit.who, log.event_at, seq), "hidden", False)
    await playing.play(visit, rolls.Roll(reroll=seq, faces=rolling.faces_in(faces)))


async def _changes(visit: Visit, typed: str) -> Iterable[str]:
    character = await _character(visit, or_blank=True)
    starts = [
        sheet_words.example(character.layout, field) if field.each and not rating else word
        for word, (field, rating) in sheet_words.places(character).items()
    ]
    return completion.continuing(starts, typed)


@slash(sheet, changes=Option("Such as: Aim 3, Luck 4, stress +1, specialty Climb on Athletics", _changes))
async def set_(visit: Visit, changes: Range[str, 1, 2000]) -> None:
    """Make or change your character."""
    before = await _character(visit, or_blank=True)
    await _rewrite(visit, before, sheet_words.changed(before, changes))


async def _added(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching(sheet_words.removals(await _character(visit)), typed)


@slash(sheet, what=Option("What to take off", _added))
async def remove(visit: Visit, what: str) -> None:
    """Take something that you added off your sheet."""
    before = await _character(visit)
    await _rewrite(visit, before, sheet_words.pick(sheet_words.removals(before), what, "Your sheet has no"))


async def resource_choices(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.label for each in (await _layout(visit)).resources.values()), typed)


async def resource_named(visit: Visit, label: str) -> str:
    known = {each.label: each.name for each in (await _layout(visit)).resources.values()}
    if not known:
        raise Conflict("This table's game has nothing to spend.")
    return sheet_words.pick(known, label, "This game has no resource")


@slash(sheet, resource=Option("What to spend", resource_choices), amount="How much")
async def spend(visit: Visit, resource: str, amount: int = 1) -> None:
    """Spend a resource, apart from any roll."""
    await playing.play(visit, resources.Spend(resource=await resource_named(visit, resource), amount=amount))


@slash(sheet, is_private=True, player=Option("Whose, if not yours", completion.players))
async def show(visit: Visit, player: str | None = None) -> None:
    """Show a character, to you alone."""
    layout = await _layout(visit)
    if player is None:
        await _character(visit)
        found = (await visit.seated()).me
    else:
        found = playing.named(playing.players_in(visit.public_state), player, "player")
    await visit.say(*_sheet_lines(layout, found))


async def _file(visit: Visit) -> bytes:
    await visit.seated()
    return json.dumps(visit.host.look(visit.who, characters.export_sheet), indent=2).encode()


@slash(sheet, is_private=True)
async def export(visit: Visit) -> None:
    """Get your sheet as a file."""
    files = {"sheet.json": await _file(visit)}
    await visit.reply(Message([key("The page, and /sheet import, take this file.")], files=files))


@slash(sheet, is_private=True, file="A file from /sheet export, or from the page")
async def import_(visit: Visit, file: discord.Attachment) -> None:
    """Replace your sheet with a sheet file."""
    # It holds the player's saved rolls, which are their own business.
    try:
        given = msgspec.json.decode(await visit.read_file(file, limits.SHEET_BYTES), type=dict)
    except (msgspec.DecodeError, RecursionError):
        raise BoxcarsError(f"{file.filename} is not a sheet file. /sheet export makes one.") from None
    earlier = {"earlier-sheet.json": await _file(visit)}
    await playing.play(visit, characters.SaveSheet(sheet=given))
    await visit.reply(Message([key("This is the sheet that it replaced.")], files=earlier))


def _sheet_lines(layout: Layout, player: views.Player) -> Iterator[Line]:
    if not player.playing:
        raise Conflict(f"{player.name} has no {layout.title} character.")
    character = player.playing.fields
    yield key(strong(player.name), *telling.standing(player))
    for name, field in layout.fields.items():
        if field.type == "ratings":
            said = ", ".join(f"{rating} {number}" for rating, number in character.ratings[name].items())
        elif field.type == "list":
            said = ", ".join(map(str, character.lists[name]))
        elif field.type == "flag":
            said = "yes" if character.singles[name] else "no"
        else:
            said = str(character.singles[name])
        if said:
            yield detail(strong(field.label), f" · {said}")
