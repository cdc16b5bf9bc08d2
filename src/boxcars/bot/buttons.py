"""A press of one of the bot's buttons, which is known by its id alone."""

import discord

from boxcars.bot import chances, memory, playing, rolling, telling
from boxcars.bot.messages import Button, Message
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError
from boxcars.tables import corrections, initiative, log, rolls, screen
from boxcars.tables.events import Rolled
from boxcars.tables.refusals import Conflict, NotAllowed


async def press(interaction: discord.Interaction, name: str) -> None:
    deed, *about = name.split(":")
    is_on_a_private_message = bool(interaction.message and interaction.message.flags.ephemeral)
    async with visiting(
        interaction, private=deed == "look" or (deed == "reroll" and is_on_a_private_message)
    ) as visit:
        match deed, about:
            case "roll" | "odds", [key]:
                request = visit.read(memory.recall, key)
                visit.private = request.audience != "everyone"
                await (rolling.roll if deed == "roll" else chances.answer)(visit, request)
            case _, [table, *_] if table != visit.table:
                raise Conflict("This button belongs to a table that is no longer in this channel.")
            case "reroll", [_, seq]:
                await playing.play(visit, rolls.Roll(reroll=int(seq)))
            case "reveal", [_, seq]:
                await playing.play(visit, screen.Reveal(seq=int(seq)))
            case "turn", [_, seq]:
                await playing.play(visit, initiative.NextTurn(int(seq)))
            case "strike", [_, seq, refund]:
                await playing.play(visit, corrections.Strike(int(seq), refund == "True"))
            case "count", [_, seq, challenge, its_round]:
                await playing.play(visit, corrections.Count(int(seq), int(challenge), int(its_round) or None))
            case "look", [table, seq]:
                await _look(visit, table, int(seq))
            case _:
                raise BoxcarsError("This button is from another release of Boxcars. Use /roll.")


async def _look(visit: Visit, table: str, seq: int) -> None:
    event = visit.host.look(visit.who, log.event_at, seq) if visit.state() else None
    if not isinstance(event, Rolled):
        raise NotAllowed("Only the GM can see that roll, or a player one that they whispered.")
    await visit.reply(Message(telling.event_lines(event), [Button("Reveal", "reveal", (table, seq))]))
