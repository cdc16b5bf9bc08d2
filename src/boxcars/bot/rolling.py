"""A roll, from what was typed to the reply: alone or inside a sentence, at a table or not."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from boxcars import api
from boxcars.bot import playing, telling, traces
from boxcars.bot.markup import Line, Span, emoji_as_names, key, small, strong
from boxcars.bot.memory import Saved
from boxcars.bot.messages import Button, Message
from boxcars.bot.visit import Visit
from boxcars.errors import BoxcarsError
from boxcars.explain.view import RollView
from boxcars.jobs.chat import RollInChat
from boxcars.jobs.questions import ReadText
from boxcars.sheets import saved
from boxcars.sheets.fields import Json
from boxcars.tables import commands
from boxcars.tables.events import Event, Rolled
from boxcars.tables.refusals import Conflict, Unavailable
from boxcars.tables.throws import spelt

MOST_IN_A_SENTENCE = 10
AUDIENCES = {"everyone": "Everyone", "me": "Only me", "whisper": "The GM and me", "blind": "Only the GM"}


class Request(NamedTuple):
    """A roll, or its odds, as asked for. A button keeps one."""

    text: str | None = None
    dialect: str | None = None
    audience: str = "everyone"
    name: str | None = None
    number: int | None = None
    toward: str | None = None
    action: Json | None = None
    at_least: int | None = None
    faces: list[int | str] | None = None


def faces_in(typed: str | None) -> list[int | str] | None:
    return None if typed is None else api.split_faces(typed)


async def filled_in(visit: Visit, request: Request) -> str:
    return saved.filled_in(request.text or "", request.number, await visit.own_games(), request.dialect)


def saved_rolls(visit: Visit) -> list[Saved]:
    """Return those of the table, where the GM may share some, and then the person's own."""
    at_table = []
    if visit.table:
        state = visit.state() or visit.host.channels.public_state(visit.channel)
        at_table = [Saved(each.name, each.text, None) for each in state.saved]
    return [*at_table, *visit.services.memory.saved(visit.user.id)]


def request_for(visit: Visit, typed: str, dialect: str | None) -> Request:
    for each in saved_rolls(visit):
        if each.name.casefold() == typed.strip().casefold():
            return Request(each.text, each.dialect, name=each.name)
    return Request(typed.strip(), dialect)


async def roll(visit: Visit, request: Request) -> None:
    try:
        await _roll(visit, request)
    except BoxcarsError as error:
        await refuse(visit, error, request, "roll")


async def refuse(visit: Visit, error: BoxcarsError, request: Request, deed: str) -> None:
    """Explain a mistake, with a button for each fix and for each dialect that can read the text."""
    # The fixes are to the text with its number put in.
    offers = {fix: request._replace(text=fix, number=None) for fix in error.fixes[:3] if error.text}
    for dialect in error.dialects:
        offers[f"Read it as {api.DIALECT_TITLES[dialect]}"] = request._replace(dialect=dialect)
    buttons = []
    for label, offered in offers.items():
        buttons += await _button(visit, label, offered, deed)
    await visit.refuse(error, buttons)


async def _button(visit: Visit, label: str, request: Request, deed: str = "roll") -> list[Button]:
    try:
        return [Button(label, deed, [await visit.services.memory.keep(request._asdict())])]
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
    texts = pieces[1::2] or [await filled_in(visit, request)]
    replies = [await visit.ask(RollInChat(text, request.dialect, faces=request.faces)) for text in texts]
    rolls, roller = [reply["results"] for reply in replies], visit.user.display_name
    if pieces:
        lines = _told(roller, pieces, rolls, ())
    else:
        remarks = [] if request.faces is None else ["real dice"]
        lines = [telling.heading(roller, request.name, texts[0], remarks), *traces.result_lines(rolls[0])]
    buttons = await _button(visit, "Roll again", request) if request.faces is None else []
    for hint in (hint for reply in replies for hint in reply["hints"]):
        lines.append(traces.hint_line(hint))
        if hint["fix"] and not pieces and hint["fix"] != request.text:
            buttons += await _button(visit, hint["fix"], request._replace(text=hint["fix"], number=None))
    if visit.table:
        lines.append(small("This is not in the table's log, and spends nothing."))
    await visit.reply(Message(lines, list({tuple(each.about): each for each in buttons}.values())))


async def _at_table(visit: Visit, request: Request, pieces: list[str]) -> None:
    state = await visit.seated()
    if request.audience == "me" and not state.me.gm:
        raise Conflict("A roll that counts at the table is not for you alone. Whisper it to the GM instead.")
    aim = playing.named(playing.aims(state), request.toward, "challenge") if request.toward else None
    roll_of = partial(
        commands.Roll,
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
    rolls = [roll_of(emoji_as_names(text)) for text in pieces[1::2]]
    rolls = rolls or [roll_of(request.text and emoji_as_names(request.text))]
    tell = partial(_told_at_table, pieces) if pieces else telling.events_lines
    await playing.play(visit, *rolls, tell=tell, again=await _button(visit, "Roll again", request))


def _told_at_table(pieces: list[str], events: Sequence[Event]) -> list[Line]:
    rolls = [event for event in events if isinstance(event, Rolled)]
    if not len(rolls) == len(events) == len(pieces) // 2:  # a blind roll has no values to put in
        return telling.events_lines(events)
    remarks = dict.fromkeys(remark for each in rolls for remark in telling.remarks_on(each))
    hints = [traces.hint_line(hint) for each in rolls for hint in each.hints]
    return _told(rolls[0].by, pieces, [each.results for each in rolls], list(remarks)) + hints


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


def _told(roller: str, pieces: list[str], rolls: list[list[RollView]], remarks: Sequence[str]) -> list[Line]:
    """Return the sentence with its values put in, and how each came about."""
    spans: list[Span | str] = [strong(roller), " · ", pieces[0]]
    for results, words in zip(rolls, pieces[2::2], strict=True):
        spans += [strong(", ".join(spelt(result["value"]) for result in results)), words]
    every = [result for results in rolls for result in results]
    return [key(*spans, *(f" · {remark}" for remark in remarks)), *traces.brief_lines(every)]
