"""A roll, from what was typed to the reply: alone or inside a sentence, at a table or not."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from boxcars import api
from boxcars.bot import memory, playing, telling, traces
from boxcars.bot.markup import Line, Span, emoji_as_names, key, small, strong
from boxcars.bot.memory import Request
from boxcars.bot.messages import Button, Message
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.jobs.chat import RollInChat
from boxcars.jobs.questions import ReadText
from boxcars.sheets import saved
from boxcars.tables import rolls, views
from boxcars.tables.events import Event, Rolled
from boxcars.tables.refusals import Conflict, Unavailable
from boxcars.tables.throws import spelt

MOST_IN_A_SENTENCE = 10
AUDIENCES = {"everyone": "Everyone", "me": "Only me", "whisper": "The GM and me", "blind": "Only the GM"}


def faces_in(typed: str | None) -> list[int | str] | None:
    return None if typed is None else api.split_faces(typed)


async def filled_in(visit: Visit, request: Request) -> str:
    return saved.filled_in(request.text or "", request.number, await visit.own_games(), request.dialect)


def saved_rolls(visit: Visit) -> list[views.Saved | saved.SavedRoll]:
    """Return those of the table, where the GM may share some, and then the person's own."""
    at_table = (visit.state() or visit.public_state).saved if visit.table else []
    return [*at_table, *visit.own_rolls.values()]


def request_for(visit: Visit, typed: str, dialect: str | None = None) -> Request:
    """Return the saved roll that has this name, or else the text in this dialect or in the server's."""
    for each in saved_rolls(visit):
        if each.name.casefold() == typed.strip().casefold():
            return Request(each.text, each.dialect, name=each.name)
    return Request(typed.strip(), dialect or visit.settings.dialect)


async def roll(visit: Visit, request: Request) -> None:
    try:
        await _roll(visit, request)
    except BoxcarsError as error:
        await refuse(visit, error, request, "roll")


async def refuse(visit: Visit, error: BoxcarsError, request: Request, deed: str) -> None:
    """Explain a mistake, with a button for each fix and for each dialect that can read the text."""
    # The fixes are to the text with its number put in.
    offers = {fix: replace(request, text=fix, number=None) for fix in error.fixes[:3] if error.text}
    for dialect in error.dialects:
        offers[f"Read it as {api.DIALECT_TITLES[dialect]}"] = replace(request, dialect=dialect)
    buttons = []
    for label, offered in offers.items():
        buttons += await _button(visit, label, offered, deed)
    await visit.refuse(error, buttons)


async def _button(visit: Visit, label: str, request: Request, deed: str = "roll") -> list[Button]:
    try:
        return [Button(label, deed, [await visit.write(memory.keep, request)])]
    except Unavailable:  # a roll needs no disk
        return []


async def _roll(visit: Visit, request: Request) -> None:
    pieces = await sentence_in(visit, request)
    if pieces and (request.toward or request.number is not None):
        raise BoxcarsError("A sentence takes no number, and counts toward nothing. Make that roll alone.")
    if pieces and request.faces is not None:
        raise BoxcarsError("Real dice are scored one roll at a time. Make that roll alone.")
    is_off_the_record = request.audience == "me" and not request.action and not playing.is_gm(visit)
    needs_a_table = request.toward or request.action or request.audience in ("whisper", "blind")
    if needs_a_table or (visit.table and not is_off_the_record):
        await _at_table(visit, request, pieces)
    else:
        await _away_from_a_table(visit, request, pieces)


async def _away_from_a_table(visit: Visit, request: Request, pieces: list[str]) -> None:
    thrown = []
    for text in pieces[1::2] or [await filled_in(visit, request)]:
        reply = await visit.ask(RollInChat(text, request.dialect, faces=request.faces))
        rolled = Rolled.of(text, reply["results"], reply["hints"], real=request.faces is not None)
        thrown.append(replace(rolled, by=visit.user.display_name, name=request.name))
    lines = _told(pieces, thrown)
    buttons = await _button(visit, "Roll again", request) if request.faces is None else []
    for hint in [] if pieces else thrown[0].hints:
        if hint["fix"] and hint["fix"] != request.text:
            buttons += await _button(visit, hint["fix"], replace(request, text=hint["fix"], number=None))
    if visit.table:
        lines.append(small("This is not in the table's log, and spends nothing."))
    await visit.reply(Message(lines, list({tuple(each.about): each for each in buttons}.values())))


async def _at_table(visit: Visit, request: Request, pieces: list[str]) -> None:
    state = await visit.seated()
    if request.audience == "me" and not state.me.gm:
        raise Conflict("A roll that counts at the table is not for you alone. Whisper it to the GM instead.")
    aim = playing.named(playing.aims(state), request.toward, "challenge") if request.toward else None
    roll_of = partial(
        rolls.Roll,
        hidden=request.audience == "me",
        whisper=request.audience == "whisper",
        blind=request.audience == "blind",
        challenge=aim.id if aim and aim is not playing.INITIATIVE else None,
        initiative=aim is playing.INITIATIVE,
        dialect=request.dialect,
        name=request.name,
        number=request.number,
        action=request.action,
        faces=request.faces,
    )
    # The page shows the log too, and cannot draw a server's emoji.
    texts: Sequence[str | None] = pieces[1::2]
    asked = [roll_of(text and emoji_as_names(text)) for text in texts or [request.text]]
    again = await _button(visit, "Roll again", request)
    await playing.play(visit, *asked, tell=partial(_told, pieces), again=again)


async def sentence_in(visit: Visit, request: Request) -> list[str]:
    """Return words and rolls by turns, or nothing if the text is one roll, as [[1d4]]d6 is in Roll20."""
    text = request.text or ""
    if "[[" not in text:
        return []
    with suppress(BoxcarsError):
        results = (await visit.ask(ReadText(text, request.dialect)))["results"]
        if not any(result["comment"] for result in results):
            return []
    places = api.split_sentence(text, await visit.own_games(), request.dialect)
    if len(places) // 2 > MOST_IN_A_SENTENCE:
        raise BoxcarsError(f"A sentence holds at most {MOST_IN_A_SENTENCE} rolls. Split it in two.")
    for start, end in places[1::2]:
        try:
            await visit.ask(ReadText(text[start:end], request.dialect))
        except BoxcarsError as error:
            if error.text == text[start:end]:
                error.text, error.fixes = text, tuple(text[:start] + fix + text[end:] for fix in error.fixes)
                error.start, error.end = start + error.start, start + error.end
            raise
    return [text[start:end] for start, end in places]


def _told(pieces: list[str], events: Sequence[Event]) -> list[Line]:
    """Return the sentence with its values put in, and how each came about. With none, tell of the events."""
    thrown = [event for event in events if isinstance(event, Rolled)]
    if not len(thrown) == len(events) == len(pieces) // 2:  # a blind roll has no values to put in
        return telling.events_lines(events)
    spans: list[Span | str] = [strong(thrown[0].by), " · ", pieces[0]]
    for rolled, words in zip(thrown, pieces[2::2], strict=True):
        spans += [strong(", ".join(spelt(result["value"]) for result in rolled.results)), words]
    spans += dict.fromkeys(f" · {remark}" for each in thrown for remark in telling.remarks_on(each))
    lines = [key(*spans), *traces.brief_lines([result for each in thrown for result in each.results])]
    return lines + [traces.hint_line(hint) for each in thrown for hint in each.hints]
