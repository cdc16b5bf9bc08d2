"""/initiative: the GM edits the order of turns."""

import re

import discord
from discord import app_commands

from boxcars.bot import completion, playing, rolling
from boxcars.bot.visit import Visit, visiting
from boxcars.tables import commands
from boxcars.tables.refusals import NotAllowed

initiative = app_commands.Group(name="initiative", description="Edit the order of turns", guild_only=True)
_names = completion.from_state(lambda state: state.initiative.names)


async def _in_order(visit: Visit, name: str) -> str:
    """Return a name as the order spells it."""
    state = await visit.seated()
    players = {player.name.casefold(): player.id for player in state.players}
    for entry in state.initiative.entries:
        if entry.player == players.get(name.casefold(), 0):
            return entry.name
    choices = [playing.Choice(*each) for each in enumerate(state.initiative.names, 1)]
    return playing.named(choices, name, "combatant").name


@initiative.command(description="Add someone. One more of the same name gets a number")
@app_commands.describe(name="Such as Goblin", at="A number, or a roll such as d20+2, or 3x d20+2 for three")
async def add(interaction: discord.Interaction, name: str, at: app_commands.Range[str, 1, 500]) -> None:
    async with visiting(interaction) as visit:
        if re.fullmatch(r"-?[0-9]{1,9}", at.strip()):
            await playing.play(visit, commands.SetInitiative(name, int(at), add=True))
        elif playing.is_gm(visit):
            request = rolling.request_for(visit, at, visit.settings.dialect)
            await rolling.roll(visit, request._replace(name=name, toward=playing.INITIATIVE.name))
        else:
            raise NotAllowed("Only the GM can add to the order. For your own place, add toward: to /roll.")


@initiative.command(description="Move someone. On their own turn, a lower number delays it")
@app_commands.describe(name="Whom to move", to="Their new initiative")
@app_commands.autocomplete(name=_names)
async def move(interaction: discord.Interaction, name: str, to: int) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.SetInitiative(await _in_order(visit, name), to))


@initiative.command(description="Give someone in the order another name")
@app_commands.describe(name="Whom to rename", to="Their new name")
@app_commands.autocomplete(name=_names)
async def rename(interaction: discord.Interaction, name: str, to: str) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.SetInitiative(await _in_order(visit, name), rename=to))


@initiative.command(description="Take someone out of the order")
@app_commands.describe(name="Whom to take out")
@app_commands.autocomplete(name=_names)
async def remove(interaction: discord.Interaction, name: str) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.SetInitiative(await _in_order(visit, name)))


@initiative.command(description="Go back a turn")
async def back(interaction: discord.Interaction) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.StepBack((await visit.seated()).initiative.turn))
