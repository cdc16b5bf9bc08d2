"""Rolling at a table. Paying, throwing, scoring and logging are one transaction: all happen, or none."""

from functools import partial

from msgspec import Struct

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.sheets.actions import Action, read_action
from boxcars.sheets.fields import Json
from boxcars.sheets.saved import MAX_TEXT, filled_in
from boxcars.tables import (
    challenges,
    characters,
    commands,
    decks,
    engine,
    games,
    initiative,
    limits,
    log,
    resources,
    screen,
    throws,
)
from boxcars.tables.challenges import Challenge
from boxcars.tables.engine import Wanted
from boxcars.tables.events import Event, Privacy, Rolled
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


class PreviewPart(Struct):
    name: str
    dice: int | None


class Preview(Struct):
    """What a roll would be, with nothing thrown or spent."""

    text: str
    parts: list[PreviewPart]
    draws: bool


def roll(seat: Seat, asked: commands.Roll) -> Event:
    if [asked.text, asked.action, asked.reroll].count(None) != 2:
        raise BoxcarsError('A roll needs "text", such as "3d6", or else one of "action" and "reroll".')
    if asked.number is not None and asked.text is None:
        raise BoxcarsError('"number" goes with a "text" that has a ?.')
    privacy = screen.privacy_of(seat, asked)
    if privacy and (asked.challenge is not None or asked.initiative):
        raise BoxcarsError(
            "A roll for a challenge or for initiative cannot be hidden: its outcome would give it away."
        )
    if privacy == "blind" and asked.faces is not None:
        raise BoxcarsError("A blind roll takes no real dice, since you would see them. Whisper it instead.")
    if asked.reroll is not None:
        return _reroll(seat, asked, asked.reroll, privacy)
    challenge = None if asked.challenge is None else challenges.find(seat, asked.challenge)
    if challenge and (objection := challenges.objection(seat, challenge)):
        raise Conflict(objection)
    if asked.action is None:
        rolled, may_reroll = throws.throw(seat, _typed(seat, asked), asked.faces)
    else:
        action = _action(seat, asked.action)
        rolled, may_reroll = throws.throw(
            seat, Wanted(action.text, call=action.call), asked.faces, action.costs
        )
        rolled.name = action.name
    _rename(rolled, asked.name)
    _count(seat, rolled, challenge, asked.initiative)
    return _log(seat, rolled, privacy, may_reroll)


def _reroll(seat: Seat, asked: commands.Roll, seq: int, privacy: Privacy | None) -> Event:
    """Throw a roll again. It takes the first one's place wherever that counts, and is as private."""
    price = resources.reroll_price(games.of(seat).layout)
    if seq != seat.own_row().rerollable or price is None:
        raise Conflict(
            "Only your latest roll of this round can be re-rolled, if it is one roll of the table's game."
        )
    first = log.roll_at(seat, seq)
    if privacy not in (None, first.privacy):
        raise BoxcarsError("A re-roll is as open or as hidden as the first roll.")
    rolled, may_reroll = throws.throw(seat, Wanted(first.text, first.dialect), asked.faces, [price.name])
    rolled.name, rolled.rerolls = first.name, seq
    _rename(rolled, asked.name)
    for_initiative = bool(first.initiative and initiative.order(seat).entries)
    _count(seat, rolled, challenges.counting(seat, seq), for_initiative)
    return _log(seat, rolled, first.privacy, may_reroll)


def call_opposed(seat: Seat, asked: commands.CallOpposed) -> Event:
    wanted = _typed(seat, commands.Roll(text=asked.text, dialect=asked.dialect))
    rolled, may_reroll = throws.throw(seat, wanted, asked.faces)
    rolled.challenge = challenges.open_opposed(seat, asked.name, rolled)
    rolled.name = rolled.challenge.name
    return _log(seat, rolled, None, may_reroll)


def draw(seat: Seat, asked: commands.Draw) -> Event:
    decks.must_exist(seat, asked.deck)
    count, privacy = fields.number(asked.count, '"count"', 1, limits.DICE), screen.privacy_of(seat, asked)
    if count > (left := decks.cards_left(seat)[asked.deck]):  # which everyone can see, so it is no peek
        raise Conflict(f"The deck {asked.deck} has {left} left. Draw fewer, or ask the GM to shuffle it.")
    rolled, _ = throws.throw(seat, Wanted(f"draw {count} from {asked.deck}"), None)
    rolled.deck = asked.deck
    return screen.append(seat, rolled, privacy)


def preview(seat: Seat, asked: commands.Roll) -> Preview:
    if asked.action is None:
        wanted, parts = _typed(seat, asked), []
    else:
        action = _action(seat, asked.action)
        wanted, parts = Wanted(action.text, call=action.call), action.parts
    game = games.of(seat).game
    draws = bool(game.decks) and seat.errands.ask(partial(engine.may_draw, game.text, wanted))
    return Preview(wanted.text, [PreviewPart(part.name, part.shown) for part in parts], draws)


def _typed(seat: Seat, asked: commands.Roll) -> Wanted:
    text = fields.lines(asked.text, "A roll at a table", MAX_TEXT)
    return Wanted(filled_in(text, asked.number, [games.of(seat).game], asked.dialect), asked.dialect)


def _action(seat: Seat, request: Json) -> Action:
    return read_action(characters.must_have_character(seat, seat.own_row()), request)


def _rename(rolled: Rolled, name: str | None) -> None:
    if name is not None:
        rolled.name = fields.line(name, "The roll's name", limits.NAME)


def _count(seat: Seat, rolled: Rolled, challenge: Challenge | None, for_initiative: bool) -> None:
    if challenge:
        rolled.challenge = challenges.enter(seat, challenge, log.next_seq(seat), rolled, rolled.rerolls)
    if for_initiative:
        rolled.initiative = initiative.enter(seat, rolled)


def _log(seat: Seat, rolled: Rolled, privacy: Privacy | None, may_reroll: bool) -> Event:
    event = screen.append(seat, rolled, privacy)
    if privacy != "hidden":
        seat.update_player(seat.player, rerollable=event.seq if may_reroll and privacy != "blind" else None)
    return event
