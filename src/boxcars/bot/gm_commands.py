"""/gm: running this channel's table. The table itself refuses anyone else."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

import discord
import msgspec
from discord import app_commands

from boxcars import api
from boxcars.bot import completion, playing, rolling, telling
from boxcars.bot.dice_commands import DIALECT, DIALECTS, toward_choices
from boxcars.bot.markup import Line, code, small
from boxcars.bot.sheet_commands import player_choices, players_in, resource_choices, resource_named
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError
from boxcars.tables import challenges, commands, views
from boxcars.tables.events import Event, Rolled, TaskOpened

_RECENT = 100

gm = app_commands.Group(name="gm", description="Run this channel's table", guild_only=True)


async def _challenge(visit: Visit, command: commands.Command[Any]) -> None:
    """Set a challenge, and say how to take part: by a name that tells it from any other."""

    def tell(events: Sequence[Event]) -> list[Line]:
        last, aims = events[-1], playing.aims(visit.host.state(visit.who))
        assert isinstance(last, Rolled | TaskOpened)
        assert last.challenge
        aim = code(f"toward:{playing.label_of(last.challenge, aims)}")
        return [*telling.events_lines(events), small("To take part, add ", aim, " to /roll or /sheet roll.")]

    await playing.play(visit, command, tell=tell)


@gm.command(description="Roll for an opponent, whom each player then rolls against")
@app_commands.describe(name="Such as The guard", text="Their roll, such as hc 3", dialect=DIALECT)
@app_commands.choices(dialect=DIALECTS)
@app_commands.autocomplete(text=completion.roll_text)
async def opposed(interaction: discord.Interaction, name: str, text: str, dialect: str | None = None) -> None:
    async with visiting(interaction) as visit:
        request = rolling.request_for(visit, text, dialect or visit.settings.dialect)
        await _challenge(visit, commands.CallOpposed(name, request.text or "", request.dialect))


@gm.command(description="Open a task, which rolls add up toward")
@app_commands.describe(
    name="Such as Search the ruins",
    goal="The successes needed",
    time="How long a round takes",
    unit="Of that time",
)
@app_commands.choices(unit=[app_commands.Choice(name=unit, value=unit) for unit in challenges.UNITS])
async def task(
    interaction: discord.Interaction, name: str, goal: int, time: int = 1, unit: str = "hours"
) -> None:
    async with visiting(interaction) as visit:
        await _challenge(visit, commands.OpenTask(name=name, goal=goal, time=time, unit=unit))


@gm.command(name="round", description="Start the next round. After a tie, the opponent rolls again")
async def round_(interaction: discord.Interaction) -> None:
    async with visiting(interaction) as visit:
        state = await visit.seated()
        if state.rematch and state.me.gm:
            await _challenge(visit, commands.Roll(**msgspec.structs.asdict(state.rematch)))
        else:
            await playing.play(visit, commands.StartRound())


@gm.command(description="Start a new evening: what the sheets spend comes back")
async def evening(interaction: discord.Interaction) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.StartEvening())


@gm.command(description="Give a player a point, or take one back")
@app_commands.describe(
    player="To whom",
    amount="Below 0 takes back",
    resource="Which, if not the sheet's first",
    beyond_full="Go past the usual limit",
)
@app_commands.autocomplete(player=player_choices, resource=resource_choices)
async def award(
    interaction: discord.Interaction,
    player: str,
    amount: int = 1,
    resource: str | None = None,
    beyond_full: bool = False,
) -> None:
    async with visiting(interaction) as visit:
        target = playing.named(players_in(await visit.seated()), player, "player").id
        name = await resource_named(visit, resource) if resource else None
        await playing.play(
            visit, commands.Award(player=target, resource=name, amount=amount, beyond_full=beyond_full)
        )


def _strikable(visit: Visit, state: views.State) -> list[playing.Choice]:
    """Return the latest open rolls that count or cost something. The choice is shown with the reply."""
    counted = {seq for challenge in state.challenges for seq in challenge.counted}
    return [
        playing.Choice(event.seq, f"{event.by}: {(event.name or event.text)[:40]}")
        for event in reversed(visit.host.log(visit.who, max(state.seq - _RECENT, 0)).events())
        if isinstance(event, Rolled) and not event.hidden and (event.seq in counted or event.spent)
    ]


@completion.completer
async def _slips(visit: Visit, typed: str) -> Iterable[str]:
    rolls = _strikable(visit, visit.host.state(visit.who))
    return completion.matching((playing.label_of(each, rolls) for each in rolls), typed)


@gm.command(description="Strike a roll from its challenge, or give back what it cost")
@app_commands.describe(roll="The roll", refund="Give back what it cost")
@app_commands.autocomplete(roll=_slips)
async def strike(interaction: discord.Interaction, roll: str, refund: bool = False) -> None:
    async with visiting(interaction) as visit:
        seq = playing.named(_strikable(visit, await visit.seated()), roll, "recent roll").id
        await playing.play(visit, commands.Strike(seq=seq, refund=refund))


@gm.command(description="Set a task's progress")
@app_commands.describe(task="The task", to="Its progress")
@app_commands.autocomplete(task=toward_choices)
async def progress(interaction: discord.Interaction, task: str, to: int) -> None:
    async with visiting(interaction) as visit:
        found = playing.named((await visit.seated()).challenges, task, "task")
        await playing.play(visit, commands.SetProgress(challenge=found.id, progress=to))


@gm.command(description="Clear an opposed roll, a task or the initiative order")
@app_commands.describe(what="What to clear")
@app_commands.autocomplete(what=toward_choices)
async def clear(interaction: discord.Interaction, what: str) -> None:
    async with visiting(interaction) as visit:
        aim = playing.named(playing.aims(await visit.seated()), what, "challenge").id
        await playing.play(visit, commands.ClearChallenge(challenge=aim) if aim else commands.EndInitiative())


@gm.command(description="Shuffle every card back into a deck")
@app_commands.describe(deck="The deck")
@app_commands.autocomplete(deck=completion.from_state(lambda state: [each.name for each in state.decks]))
async def shuffle(interaction: discord.Interaction, deck: str) -> None:
    async with visiting(interaction) as visit:
        await playing.play(visit, commands.Shuffle(deck=deck))


@completion.completer
async def _shipped(_visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.name for each in await asyncio.to_thread(api.shipped_games)), typed)


@gm.command(description="Choose the table's game")
@app_commands.describe(name="A game that comes with Boxcars", file="Or a game file or a house rule")
@app_commands.autocomplete(name=_shipped)
async def game(
    interaction: discord.Interaction, name: str | None = None, file: discord.Attachment | None = None
) -> None:
    async with visiting(interaction) as visit:
        if (name is None) == (file is None):
            raise BoxcarsError("Give either the name of a game, or a game file.")
        text = (await visit.read_game(file))[0] if file else None
        await playing.play(visit, commands.ChooseGame(name=name, file=text))
