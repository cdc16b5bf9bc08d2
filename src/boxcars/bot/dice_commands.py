"""/roll, /odds and /saved, which need no table."""

from collections.abc import Iterable

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from boxcars import api
from boxcars.bot import chances, completion, playing, rolling
from boxcars.bot.markup import code, key, strong
from boxcars.bot.memory import Saved
from boxcars.bot.visit import Visit, visiting
from boxcars.errors import BoxcarsError, suggestion
from boxcars.jobs.questions import ReadText
from boxcars.sheets import fields
from boxcars.sheets.saved import MAX_TEXT, trial_texts

DIALECTS = [Choice(name=title, value=name) for name, title in api.DIALECT_TITLES.items()]
AUDIENCES = [Choice(name=label, value=name) for name, label in rolling.AUDIENCES.items()]
WHO = "Who sees it. The GM is that of this channel's table"
TOWARD = "An opposed roll, a task or initiative at this channel's table"
FACES = "To score real dice: what they show, such as 5 6 2"
DIALECT = "Another tool's notation, in place of this server's"

toward_choices = completion.from_state(
    lambda state: [playing.label_of(each, playing.aims(state)) for each in playing.aims(state)]
)


@app_commands.command(description="Roll dice, a saved roll, or each [[roll]] in a sentence")
@app_commands.describe(
    text="Such as 4d6kh3, hc 4 specialty, or I attack [[1d20+5]] for [[1d8]]",
    who=WHO,
    toward=TOWARD,
    number="For the ? in a saved roll",
    faces=FACES,
    dialect=DIALECT,
)
@app_commands.choices(who=AUDIENCES, dialect=DIALECTS)
@app_commands.autocomplete(text=completion.roll_text, toward=toward_choices)
async def roll(
    interaction: discord.Interaction,
    text: Range[str, 1, 2000],
    who: str = "everyone",
    toward: Range[str, 1, 100] | None = None,
    number: int | None = None,
    faces: Range[str, 1, 2000] | None = None,
    dialect: str | None = None,
) -> None:
    async with visiting(interaction, private=who != "everyone") as visit:
        request = rolling.request_for(visit, text, dialect or visit.settings.dialect)
        request = request._replace(audience=who, toward=toward, number=number, faces=rolling.faces_in(faces))
        await rolling.roll(visit, request)


@app_commands.command(description="The exact odds of a roll, with a chart")
@app_commands.describe(
    text="Such as hc 4, 2d20kh1 + 5 >= 15, or hc 1..6 vs hc 3",
    at_least="Give the chance of this or more",
    private="Show it to you alone",
    number="For the ? in a saved roll",
    dialect=DIALECT,
)
@app_commands.choices(dialect=DIALECTS)
@app_commands.autocomplete(text=completion.roll_text)
async def odds(
    interaction: discord.Interaction,
    text: str,
    at_least: int | None = None,
    private: bool = False,
    number: int | None = None,
    dialect: str | None = None,
) -> None:
    async with visiting(interaction, private) as visit:
        request = rolling.request_for(visit, text, dialect or visit.settings.dialect)
        audience = "me" if private else "everyone"
        await chances.answer(visit, request._replace(audience=audience, number=number, at_least=at_least))


saved = app_commands.Group(name="saved", description="Your own saved rolls, which /roll takes by name")


@completion.completer
async def _own_names(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.name for each in visit.services.memory.saved(visit.user.id)), typed)


def _own(visit: Visit) -> dict[str, Saved]:
    return {each.name.casefold(): each for each in visit.services.memory.saved(visit.user.id)}


@saved.command(description="Save a roll under a name")
@app_commands.describe(
    name="Such as Attack",
    text="A roll or a sentence. Outside a sentence, a ? takes a number each time, as in 1d20 + ?",
    replace="Replace the roll that has this name",
    dialect=DIALECT,
)
@app_commands.choices(dialect=DIALECTS)
async def add(
    interaction: discord.Interaction, name: str, text: str, replace: bool = False, dialect: str | None = None
) -> None:
    async with visiting(interaction, private=True) as visit:
        name, text = fields.line(name, "The name"), fields.lines(text, "The roll", MAX_TEXT)
        new = Saved(name, text, dialect or visit.settings.dialect)
        if await _reads(visit, name, None):
            raise BoxcarsError(f'"{name}" is a roll already, which this would hide. Choose another name.')
        if (old := _own(visit).get(new.name.casefold())) and not replace:
            raise BoxcarsError(f"{old.name} is {old.text} now. Choose another name, or add replace:True.")
        if not await rolling.sentence_in(visit, rolling.Request(new.text, new.dialect)):
            await _try_out(visit, new)
        await visit.services.memory.save(visit.user.id, new)
        await visit.say(key("Saved ", code(new.text), ". Roll it with ", code(f"/roll text:{new.name}"), "."))


async def _try_out(visit: Visit, roll: Saved) -> None:
    first, *others = trial_texts(roll.text, await visit.own_games(), roll.dialect)
    for text in others:
        if await _reads(visit, text, roll.dialect):
            return
    await visit.ask(ReadText(first, roll.dialect))


async def _reads(visit: Visit, text: str, dialect: str | None) -> bool:
    try:
        await visit.ask(ReadText(text, dialect))
    except BoxcarsError:
        return False
    return True


@saved.command(description="Forget a saved roll")
@app_commands.describe(name="The roll to forget")
@app_commands.autocomplete(name=_own_names)
async def forget(interaction: discord.Interaction, name: str) -> None:
    async with visiting(interaction, private=True) as visit:
        own = _own(visit)
        if not (old := own.get(name.strip().casefold())):
            advice = suggestion(name, (each.name for each in own.values())) if own else "You have none."
            raise BoxcarsError(f'You have no saved roll "{name}". {advice}')
        await visit.services.memory.forget(visit.user.id, old.name)
        await visit.say(key(f"Forgot {old.name}, which was ", code(old.text), "."))


@saved.command(name="list", description="Show the saved rolls that you can use here")
async def list_(interaction: discord.Interaction) -> None:
    async with visiting(interaction, private=True) as visit:
        lines = [key(strong(each.name), " · ", code(each.text)) for each in rolling.saved_rolls(visit)]
        await visit.say(*lines or [key("You have no saved roll. Make one with /saved add.")])
