"""/gm: running this channel's table. The table itself refuses anyone else."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

import discord
import msgspec
from discord import app_commands
from discord.app_commands import Range

from boxcars import api
from boxcars.bot import completion, playing, rolling, telling
from boxcars.bot.markup import Line, code, key, small
from boxcars.bot.messages import Button, Message
from boxcars.bot.sheet_commands import resource_choices, resource_named
from boxcars.bot.slash import Option, slash
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.tables import challenges, changeover, corrections, decks, resources, rolls, rounds
from boxcars.tables.commands import Command, Correction
from boxcars.tables.events import Event, Revealed, Rolled, TaskOpened
from boxcars.tables.initiative import EndInitiative

_RECENT = 100

gm = app_commands.Group(name="gm", description="Run this channel's table", guild_only=True)


async def _challenge(visit: Visit, command: Command[Any]) -> None:
    """Set a challenge, and say how to take part: by a name that tells it from any other."""

    def tell(events: Sequence[Event]) -> list[Line]:
        last, aims = events[-1], playing.aims(visit.host.state(visit.who))
        assert isinstance(last, Rolled | TaskOpened)
        assert last.challenge
        aim = code(f"toward:{playing.label_of(last.challenge, aims)}")
        return [*telling.events_lines(events), small("To take part, add ", aim, " to /roll or /sheet roll.")]

    await playing.play(visit, command, tell=tell)


@slash(gm, name="Such as The guard", text=Option("Their roll, such as hc 3", completion.roll_text))
async def opposed(
    visit: Visit, name: str, text: str, faces: str | None = None, dialect: str | None = None
) -> None:
    """Roll for an opponent, whom each player then rolls against."""
    request = rolling.request_for(visit, text, dialect)
    await _challenge(
        visit, rolls.CallOpposed(name, request.text or "", request.dialect, rolling.faces_in(faces))
    )


@slash(
    gm,
    name="Such as Search the ruins",
    goal="The successes needed",
    time="How long a round takes",
    unit="Of that time",
)
async def task(visit: Visit, name: str, goal: int, time: int = 1, unit: challenges.Unit = "hours") -> None:
    """Open a task, which rolls add up toward."""
    await _challenge(visit, challenges.OpenTask(name, goal, time, unit))


@slash(gm, faces="After a tie, to score real dice for the opponent: what they show")
async def round_(visit: Visit, faces: str | None = None) -> None:
    """Start the next round. After a tie, the opponent rolls again."""
    state = await visit.seated()
    if state.rematch and state.me.gm:
        rematch = rolls.Roll(**msgspec.structs.asdict(state.rematch), faces=rolling.faces_in(faces))
        await _challenge(visit, rematch)
    elif faces and state.me.gm:
        raise BoxcarsError("No one is tied, so the opponent does not roll again. Leave out faces.")
    else:
        await playing.play(visit, rounds.StartRound())


@slash(gm)
async def evening(visit: Visit) -> None:
    """Start a new evening: what the sheets spend comes back."""
    await playing.play(visit, rounds.StartEvening())


@slash(
    gm,
    player=Option("To whom", completion.players),
    amount="Below 0 takes back",
    resource=Option("Which, if not the sheet's first", resource_choices),
    beyond_full="Go past the usual limit",
)
async def award(
    visit: Visit, player: str, amount: int = 1, resource: str | None = None, beyond_full: bool = False
) -> None:
    """Give a player a point, or take one back."""
    target = playing.named(playing.players_in(await visit.seated()), player, "player").id
    name = await resource_named(visit, resource) if resource else None
    await playing.play(visit, resources.Award(target, name, amount, beyond_full))


def _recent(visit: Visit) -> list[playing.Choice]:
    """Return the latest rolls that this person may see. Only a private command may offer them."""
    after = max(visit.host.state(visit.who).seq - _RECENT, 0)
    events = visit.host.log(visit.who, after).events()
    revealed = {event.reveals for event in events if isinstance(event, Revealed)}
    return [
        playing.Choice(event.seq, _title(event, is_secret=event.hidden and event.seq not in revealed))
        for event in reversed(events)
        if isinstance(event, Rolled)
    ]


def _title(roll: Rolled, is_secret: bool) -> str:
    title = f"{roll.by}: {(roll.name or roll.text)[:40]}"
    if roll.rerolls:
        title += ", re-rolled"
    return f"{title}, hidden" if is_secret else title


async def _slips(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching(playing.labels(_recent(visit)), typed)


async def _propose(visit: Visit, correction: Correction, confirm: Button) -> None:
    """Show the GM what a correction would do, with a button that does it."""
    effect = await visit.host.rehearse(visit.who, correction)
    await visit.reply(Message([key(f"The log will say: {effect}")], [confirm]))


@slash(gm, is_private=True, roll=Option("The roll", _slips), refund="Give back what it cost")
async def strike(visit: Visit, roll: str, refund: bool = False) -> None:
    """Strike a roll from its challenge, undo a re-roll, or give back what a roll cost."""
    await visit.seated()
    seq = playing.named(_recent(visit), roll, "recent roll").id
    confirm = Button("Strike it", "strike", (visit.table, seq, refund))
    await _propose(visit, corrections.Strike(seq, refund), confirm)


@slash(
    gm,
    is_private=True,
    roll=Option("The roll", _slips),
    toward=Option("An opposed roll or a task", completion.aims),
    round="A task's round, if not the one it was rolled in",
)
async def count(visit: Visit, roll: str, toward: str, round: Range[int, 1] | None = None) -> None:
    """Count a roll that was not aimed at its challenge."""
    challenge = playing.named((await visit.seated()).challenges, toward, "challenge").id
    seq = playing.named(_recent(visit), roll, "recent roll").id
    confirm = Button("Count it", "count", (visit.table, seq, challenge, round or 0))
    await _propose(visit, corrections.Count(seq, challenge, round), confirm)


@slash(
    gm,
    task=Option("The task", completion.aims),
    to="Its progress",
    spent="The time spent, in the task's own unit",
)
async def progress(visit: Visit, task: str, to: int | None = None, spent: int | None = None) -> None:
    """Set a task's progress, or the time that it has taken."""
    found = playing.named((await visit.seated()).challenges, task, "task")
    if to is None and spent is None:
        raise BoxcarsError("Give the progress with to, the time with spent, or both.")
    await playing.play(visit, challenges.SetProgress(found.id, to, spent))


@slash(gm, what=Option("What to clear", completion.aims))
async def clear(visit: Visit, what: str) -> None:
    """Clear an opposed roll, a task or the initiative order."""
    aim = playing.named(playing.aims(await visit.seated()), what, "challenge").id
    await playing.play(visit, challenges.ClearChallenge(challenge=aim) if aim else EndInitiative())


@slash(gm, deck=Option("The deck", completion.from_state(lambda state: [each.name for each in state.decks])))
async def shuffle(visit: Visit, deck: str) -> None:
    """Shuffle every card back into a deck."""
    await playing.play(visit, decks.Shuffle(deck=deck))


async def _shipped(_visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.name for each in await asyncio.to_thread(api.shipped_games)), typed)


@slash(gm, name=Option("A game that comes with Boxcars", _shipped), file="Or a game file or a house rule")
async def game(visit: Visit, name: str | None = None, file: discord.Attachment | None = None) -> None:
    """Choose the table's game."""
    if (name is None) == (file is None):
        raise BoxcarsError("Give either the name of a game, or a game file.")
    text = (await visit.read_game(file))[0] if file else None
    await playing.play(visit, changeover.ChooseGame(name=name, file=text))
