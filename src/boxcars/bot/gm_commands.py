"""/gm: running this channel's table. The table itself refuses anyone else."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

import discord
import msgspec
from discord import app_commands

from boxcars import api
from boxcars.bot import completion, playing, rolling, telling
from boxcars.bot.dice_commands import DIALECT, DIALECTS, FACES, toward_choices
from boxcars.bot.markup import Line, code, key, small
from boxcars.bot.messages import Button, Message
from boxcars.bot.sheet_commands import player_choices, players_in, resource_choices, resource_named
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError
from boxcars.tables import challenges, commands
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
@app_commands.describe(
    name="Such as The guard", text="Their roll, such as hc 3", faces=FACES, dialect=DIALECT
)
@app_commands.choices(dialect=DIALECTS)
@app_commands.autocomplete(text=completion.roll_text)
async def opposed(
    interaction: discord.Interaction,
    name: str,
    text: str,
    faces: str | None = None,
    dialect: str | None = None,
) -> None:
    async with visiting(interaction) as visit:
        request = rolling.request_for(visit, text, dialect or visit.settings.dialect)
        await _challenge(
            visit, commands.CallOpposed(name, request.text or "", request.dialect, rolling.faces_in(faces))
        )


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
@app_commands.describe(faces="After a tie, to score real dice for the opponent: what they show")
async def round_(interaction: discord.Interaction, faces: str | None = None) -> None:
    async with visiting(interaction) as visit:
        state = await visit.seated()
        if state.rematch and state.me.gm:
            rematch = commands.Roll(**msgspec.structs.asdict(state.rematch), faces=rolling.faces_in(faces))
            await _challenge(visit, rematch)
        elif faces and state.me.gm:
            raise BoxcarsError("No one is tied, so the opponent does not roll again. Leave out faces.")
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


def _recent(visit: Visit) -> list[playing.Choice]:
    """Return the latest open rolls. A choice is shown with the reply, so it tells nothing of a hidden one."""
    after = max(visit.host.state(visit.who).seq - _RECENT, 0)
    return [
        playing.Choice(
            event.seq,
            f"{event.by}: {(event.name or event.text)[:40]}{', re-rolled' if event.rerolls else ''}",
        )
        for event in reversed(visit.host.log(visit.who, after).events())
        if isinstance(event, Rolled) and not event.hidden
    ]


@completion.completer
async def _slips(visit: Visit, typed: str) -> Iterable[str]:
    rolls = _recent(visit)
    return completion.matching((playing.label_of(each, rolls) for each in rolls), typed)


async def _propose(visit: Visit, correction: commands.Correction, confirm: Button) -> None:
    """Show the GM what a correction would do, with a button that does it."""
    effect = await visit.host.rehearse(visit.who, correction)
    await visit.reply(Message([key(f"The log will say: {effect}")], [confirm]))


@gm.command(description="Strike a roll from its challenge, undo a re-roll, or give back what a roll cost")
@app_commands.describe(roll="The roll", refund="Give back what it cost")
@app_commands.autocomplete(roll=_slips)
async def strike(interaction: discord.Interaction, roll: str, refund: bool = False) -> None:
    async with visiting(interaction, private=True) as visit:
        await visit.seated()
        seq = playing.named(_recent(visit), roll, "recent roll").id
        confirm = Button("Strike it", "strike", (visit.table, seq, refund))
        await _propose(visit, commands.Strike(seq, refund), confirm)


@gm.command(description="Count a roll that was not aimed at its challenge")
@app_commands.describe(
    roll="The roll",
    toward="An opposed roll or a task",
    round="A task's round, if not the one it was rolled in",
)
@app_commands.autocomplete(roll=_slips, toward=toward_choices)
async def count(
    interaction: discord.Interaction, roll: str, toward: str, round: app_commands.Range[int, 1] | None = None
) -> None:
    async with visiting(interaction, private=True) as visit:
        challenge = playing.named((await visit.seated()).challenges, toward, "challenge").id
        seq = playing.named(_recent(visit), roll, "recent roll").id
        confirm = Button("Count it", "count", (visit.table, seq, challenge, round or 0))
        await _propose(visit, commands.Count(seq, challenge, round), confirm)


@gm.command(description="Set a task's progress, or the time that it has taken")
@app_commands.describe(task="The task", to="Its progress", spent="The time spent, in the task's own unit")
@app_commands.autocomplete(task=toward_choices)
async def progress(
    interaction: discord.Interaction, task: str, to: int | None = None, spent: int | None = None
) -> None:
    async with visiting(interaction) as visit:
        found = playing.named((await visit.seated()).challenges, task, "task")
        if to is None and spent is None:
            raise BoxcarsError("Give the progress with to, the time with spent, or both.")
        await playing.play(visit, commands.SetProgress(found.id, to, spent))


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
