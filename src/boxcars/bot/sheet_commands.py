"""/sheet: a character at this channel's table."""

import json
from collections.abc import Iterable, Iterator, Sequence

import discord
import msgspec
from discord import app_commands

from boxcars.bot import completion, playing, rolling, sheet_words, telling
from boxcars.bot.dice_commands import AUDIENCES, FACES, TOWARD, WHO, toward_choices
from boxcars.bot.markup import Line, detail, key, strong
from boxcars.bot.messages import Message
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError
from boxcars.sheets.character import Character
from boxcars.sheets.layout import Layout
from boxcars.sheets.sheet import Sheet
from boxcars.tables import commands, limits, views
from boxcars.tables.channels import no_table
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict

sheet = app_commands.Group(
    name="sheet", description="Your character at this channel's table", guild_only=True
)


def players_in(state: views.State) -> list[views.Player]:
    return [player for player in state.players if not player.gm]


player_choices = completion.from_state(lambda state: [player.name for player in players_in(state)])


async def _layout(visit: Visit) -> Layout:
    if not visit.table:
        raise no_table()
    rules = await visit.rules()
    if not (rules and rules.layout):
        raise Conflict("This table's game has no sheet. Use /roll.")
    return rules.layout


async def _character(visit: Visit, *, or_blank: bool = False) -> Character:
    layout, state = await _layout(visit), visit.state()
    held = state.me.playing if state else None
    if not (held or or_blank):
        raise Conflict(f"You have no {layout.title} character. A player makes one with /sheet set.")
    return Character.stored(layout, held.fields if held else {})


async def _rewrite(visit: Visit, before: Character, after: Character) -> None:
    """Store only what differs, so that an edit made on the page meanwhile stays."""
    layout, is_new = before.layout, not (await visit.seated()).me.playing
    was = Sheet() if is_new else Sheet(characters={layout.name: before.to_json()})
    now = Sheet(characters={layout.name: after.to_json()})

    def tell(events: Sequence[Event]) -> list[Line]:
        lines = list(_sheet_lines(layout, visit.host.state(visit.who).me))
        return [*telling.events_lines(events), *(lines if is_new else lines[:1])]

    await playing.play(visit, commands.EditSheet(was.to_json(), now.to_json()), tell=tell)


@completion.completer
async def _taps(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching(sheet_words.taps(await _character(visit)), typed)


@completion.completer
async def _extras(visit: Visit, typed: str) -> Iterable[str]:
    character = await _character(visit)
    return completion.continuing(
        sheet_words.extras_of(character, visit.interaction.namespace.what or ""), typed
    )


@sheet.command(description="Roll from your sheet, with its conditions and modifiers")
@app_commands.describe(
    what="What to roll",
    extras="For this roll alone, such as: Fortune, -1 wet rock",
    who=WHO,
    toward=TOWARD,
    faces=FACES,
)
@app_commands.rename(extras="with")
@app_commands.choices(who=AUDIENCES)
@app_commands.autocomplete(what=_taps, extras=_extras, toward=toward_choices)
async def roll(
    interaction: discord.Interaction,
    what: str,
    extras: app_commands.Range[str, 1, 500] = "",
    toward: app_commands.Range[str, 1, 100] | None = None,
    who: str = "everyone",
    faces: app_commands.Range[str, 1, 2000] | None = None,
) -> None:
    async with visiting(interaction, private=who != "everyone") as visit:
        action = sheet_words.action_for(await _character(visit), what, extras)
        request = rolling.Request(audience=who, toward=toward, action=action, faces=rolling.faces_in(faces))
        await rolling.roll(visit, request)


@sheet.command(description="Pay for a re-roll of your latest roll")
@app_commands.describe(faces=FACES)
async def reroll(interaction: discord.Interaction, faces: str | None = None) -> None:
    async with visiting(interaction) as visit:
        seq = (await visit.seated()).rerollable or 0  # with none, the table says why not
        visit.private = bool(seq) and getattr(visit.host.event(visit.who, seq), "hidden", False)
        await playing.play(visit, commands.Roll(reroll=seq, faces=rolling.faces_in(faces)))


@completion.completer
async def _changes(visit: Visit, typed: str) -> Iterable[str]:
    character = await _character(visit, or_blank=True)
    starts = [
        sheet_words.example(character.layout, field) if field.each and not rating else word
        for word, (field, rating) in sheet_words.places(character).items()
    ]
    return completion.continuing(starts, typed)


@sheet.command(name="set", description="Make or change your character")
@app_commands.describe(changes="Such as: Aim 3, Luck 4, stress +1, specialty Climb on Athletics")
@app_commands.autocomplete(changes=_changes)
async def set_(interaction: discord.Interaction, changes: app_commands.Range[str, 1, 2000]) -> None:
    async with visiting(interaction) as visit:
        before = await _character(visit, or_blank=True)
        await _rewrite(visit, before, sheet_words.changed(before, changes))


@completion.completer
async def _added(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching(sheet_words.removals(await _character(visit)), typed)


@sheet.command(description="Take something that you added off your sheet")
@app_commands.describe(what="What to take off")
@app_commands.autocomplete(what=_added)
async def remove(interaction: discord.Interaction, what: str) -> None:
    async with visiting(interaction) as visit:
        before = await _character(visit)
        await _rewrite(
            visit, before, sheet_words.pick(sheet_words.removals(before), what, "Your sheet has no")
        )


@completion.completer
async def resource_choices(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.label for each in (await _layout(visit)).resources.values()), typed)


async def resource_named(visit: Visit, label: str) -> str:
    known = {each.label: each.name for each in (await _layout(visit)).resources.values()}
    if not known:
        raise Conflict("This table's game has nothing to spend.")
    return sheet_words.pick(known, label, "This game has no resource")


@sheet.command(description="Spend a resource, apart from any roll")
@app_commands.describe(resource="What to spend", amount="How much")
@app_commands.autocomplete(resource=resource_choices)
async def spend(interaction: discord.Interaction, resource: str, amount: int = 1) -> None:
    async with visiting(interaction) as visit:
        await playing.play(
            visit, commands.Spend(resource=await resource_named(visit, resource), amount=amount)
        )


@sheet.command(description="Show a character, to you alone")
@app_commands.describe(player="Whose, if not yours")
@app_commands.autocomplete(player=player_choices)
async def show(interaction: discord.Interaction, player: str | None = None) -> None:
    async with visiting(interaction, private=True) as visit:
        layout = await _layout(visit)
        if player is None:
            await _character(visit)
            found = (await visit.seated()).me
        else:
            found = playing.named(
                players_in(visit.host.channels.public_state(visit.channel)), player, "player"
            )
        await visit.say(*_sheet_lines(layout, found))


async def _file(visit: Visit) -> bytes:
    await visit.seated()
    return json.dumps(visit.host.sheet(visit.who), indent=2).encode()


@sheet.command(description="Get your sheet as a file")
async def export(interaction: discord.Interaction) -> None:
    async with visiting(interaction, private=True) as visit:
        files = {"sheet.json": await _file(visit)}
        await visit.reply(Message([key("The page, and /sheet import, take this file.")], files=files))


@sheet.command(name="import", description="Replace your sheet with a sheet file")
@app_commands.describe(file="A file from /sheet export, or from the page")
async def import_(interaction: discord.Interaction, file: discord.Attachment) -> None:
    # It holds the player's saved rolls, which are their own business.
    async with visiting(interaction, private=True) as visit:
        try:
            given = msgspec.json.decode(await visit.read_file(file, limits.SHEET_BYTES), type=dict)
        except (msgspec.DecodeError, RecursionError):
            raise BoxcarsError(f"{file.filename} is not a sheet file. /sheet export makes one.") from None
        earlier = {"earlier-sheet.json": await _file(visit)}
        await playing.play(visit, commands.SaveSheet(sheet=given))
        await visit.reply(Message([key("This is the sheet that it replaced.")], files=earlier))


def _sheet_lines(layout: Layout, player: views.Player) -> Iterator[Line]:
    if not player.playing:
        raise Conflict(f"{player.name} has no {layout.title} character.")
    character = Character.stored(layout, player.playing.fields)
    yield key(strong(player.name), *telling.standing(player))
    for name, field in layout.fields.items():
        if field.type == "ratings":
            said = ", ".join(f"{rating} {number}" for rating, number in character.ratings[name].items())
        elif field.type == "list":
            said = ", ".join(map(sheet_words.entry_words, character.lists[name]))
        elif field.type == "flag":
            said = "yes" if character.singles[name] else "no"
        else:
            said = str(character.singles[name])
        if said:
            yield detail(strong(field.label), f" · {said}")
