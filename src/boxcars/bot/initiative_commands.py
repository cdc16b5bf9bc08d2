"""/initiative: the GM edits the order of turns."""

import re

from discord import app_commands
from discord.app_commands import Range
from msgspec.structs import replace

from boxcars.bot import completion, playing, rolling
from boxcars.bot.slash import Option, slash
from boxcars.bot.visit import Visit
from boxcars.tables.initiative import SetInitiative, StepBack
from boxcars.tables.refusals import NotAllowed

initiative = app_commands.Group(name="initiative", description="Edit the order of turns", guild_only=True)
_names = completion.from_state(lambda state: state.initiative.names)


async def _in_order(visit: Visit, name: str) -> str:
    """Return a name as the order spells it."""
    state = await visit.seated()
    players = {player.name.casefold(): player.id for player in state.players}
    if (player := players.get(name.casefold())) and (entry := state.initiative.entry_of(player)):
        return entry.name
    choices = [playing.Choice(*each) for each in enumerate(state.initiative.names, 1)]
    return playing.named(choices, name, "combatant").name


@slash(initiative, name="Such as Goblin", at="A number, or a roll such as d20+2, or 3x d20+2 for three")
async def add(visit: Visit, name: str, at: Range[str, 1, 500]) -> None:
    """Add someone. One more of the same name gets a number."""
    if re.fullmatch(r"-?[0-9]{1,9}", at.strip()):
        await playing.play(visit, SetInitiative(name, int(at), add=True))
    elif playing.is_gm(visit):
        request = rolling.request_for(visit, at)
        await rolling.roll(visit, replace(request, name=name, toward=playing.INITIATIVE.name))
    else:
        raise NotAllowed("Only the GM can add to the order. For your own place, add toward: to /roll.")


@slash(initiative, name=Option("Whom to move", _names), to="Their new initiative")
async def move(visit: Visit, name: str, to: int) -> None:
    """Move someone. On their own turn, a lower number delays it."""
    await playing.play(visit, SetInitiative(await _in_order(visit, name), to))


@slash(initiative, name=Option("Whom to rename", _names), to="Their new name")
async def rename(visit: Visit, name: str, to: str) -> None:
    """Give someone in the order another name."""
    await playing.play(visit, SetInitiative(await _in_order(visit, name), rename=to))


@slash(initiative, name=Option("Whom to take out", _names))
async def remove(visit: Visit, name: str) -> None:
    """Take someone out of the order."""
    await playing.play(visit, SetInitiative(await _in_order(visit, name)))


@slash(initiative)
async def back(visit: Visit) -> None:
    """Go back a turn."""
    await playing.play(visit, StepBack((await visit.seated()).initiative.since))
