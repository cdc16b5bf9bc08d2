"""/roll, /odds and /saved, which need no table."""

from collections.abc import Iterable

from discord import app_commands
from discord.app_commands import Range
from msgspec import structs

from boxcars.bot import chances, completion, memory, rolling
from boxcars.bot.markup import code, key, strong
from boxcars.bot.memory import Request
from boxcars.bot.slash import Option, slash
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError, suggestion
from boxcars.jobs.questions import ReadText
from boxcars.sheets import fields
from boxcars.sheets.saved import MAX_TEXT, SavedRoll, trial_texts


@slash(
    None,
    text=Option("Such as 4d6kh3, hc 4 specialty, or I attack [[1d20+5]] for [[1d8]]", completion.roll_text),
)
async def roll(
    visit: Visit,
    text: Range[str, 1, 2000],
    who: str = "everyone",
    toward: Range[str, 1, 100] | None = None,
    number: int | None = None,
    faces: Range[str, 1, 2000] | None = None,
    dialect: str | None = None,
) -> None:
    """Roll dice, a saved roll, or each [[roll]] in a sentence."""
    visit.private = who != "everyone"
    request = rolling.request_for(visit, text, dialect)
    request = structs.replace(
        request, audience=who, toward=toward, number=number, faces=rolling.faces_in(faces)
    )
    await rolling.roll(visit, request)


@slash(
    None,
    text=Option("Such as hc 4, 2d20kh1 + 5 >= 15, or hc 1..6 vs hc 3", completion.roll_text),
    at_least="Give the chance of this or more",
    private="Show it to you alone",
)
async def odds(
    visit: Visit,
    text: str,
    at_least: int | None = None,
    private: bool = False,
    number: int | None = None,
    dialect: str | None = None,
) -> None:
    """The exact odds of a roll, with a chart."""
    visit.private = private
    request = rolling.request_for(visit, text, dialect)
    audience = "me" if private else "everyone"
    await chances.answer(visit, structs.replace(request, audience=audience, number=number, at_least=at_least))


saved = app_commands.Group(name="saved", description="Your own saved rolls, which /roll takes by name")


async def _own_names(visit: Visit, typed: str) -> Iterable[str]:
    return completion.matching((each.name for each in visit.own_rolls.values()), typed)


@slash(
    saved,
    is_private=True,
    name="Such as Attack",
    text="A roll or a sentence. Outside a sentence, a ? takes a number each time, as in 1d20 + ?",
    replace="Replace the roll that has this name",
)
async def add(visit: Visit, name: str, text: str, replace: bool = False, dialect: str | None = None) -> None:
    """Save a roll under a name."""
    name, text = fields.line(name, "The name"), fields.lines(text, "The roll", MAX_TEXT)
    new = SavedRoll(name, text, dialect=dialect or visit.settings.dialect)
    if await _reads(visit, name, None):
        raise BoxcarsError(f'"{name}" is a roll already, which this would hide. Choose another name.')
    if (old := visit.own_rolls.get(new.name.casefold())) and not replace:
        raise BoxcarsError(f"{old.name} is {old.text} now. Choose another name, or add replace:True.")
    if not await rolling.sentence_in(visit, Request(new.text, new.dialect)):
        await _try_out(visit, new)
    await visit.write(memory.save, visit.user.id, new)
    await visit.say(key("Saved ", code(new.text), ". Roll it with ", code(f"/roll text:{new.name}"), "."))


async def _try_out(visit: Visit, roll: SavedRoll) -> None:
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


@slash(saved, is_private=True, name=Option("The roll to forget", _own_names))
async def forget(visit: Visit, name: str) -> None:
    """Forget a saved roll."""
    own = visit.own_rolls
    if not (old := own.get(name.strip().casefold())):
        advice = suggestion(name, (each.name for each in own.values())) if own else "You have none."
        raise BoxcarsError(f'You have no saved roll "{name}". {advice}')
    await visit.write(memory.forget, visit.user.id, old.name)
    await visit.say(key(f"Forgot {old.name}, which was ", code(old.text), "."))


@slash(saved, is_private=True)
async def list_(visit: Visit) -> None:
    """Show the saved rolls that you can use here."""
    lines = [key(strong(each.name), " · ", code(each.text)) for each in rolling.saved_rolls(visit)]
    await visit.say(*lines or [key("You have no saved roll. Make one with /saved add.")])
