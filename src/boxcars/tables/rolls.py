"""Rolling at a table. Paying, throwing, scoring and logging are one transaction: all happen, or none."""

from functools import partial

from msgspec import Struct

from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.sheets.actions import Action, read_action
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.saved import MAX_TEXT, filled_in
from boxcars.tables import challenges, characters, decks, engine, games, initiative, limits, log, screen
from boxcars.tables.commands import Command, Whole
from boxcars.tables.engine import Wanted
from boxcars.tables.events import Event, Privacy, Rolled
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat
from boxcars.tables.throws import throw


class PreviewPart(Struct):
    name: str
    dice: int | None


class Preview(Struct):
    """What a roll would be, with nothing thrown or spent."""

    text: str
    parts: list[PreviewPart]
    draws: bool


class Roll(screen.Private):
    """Roll one of three things: a text, an action on one's sheet, or an earlier roll again."""

    text: str | None = None
    dialect: str | None = None
    number: Whole | None = None
    action: JsonObject | None = None
    """Its fields are named by the game's sheet, so `sheets.actions` reads it."""
    reroll: Whole | None = None
    faces: list[int | str] | None = None
    name: str | None = None
    challenge: Whole | None = None
    initiative: bool = False

    def do(self, seat: Seat) -> Event:
        if [self.text, self.action, self.reroll].count(None) != 2:
            raise BoxcarsError('A roll needs "text", such as "3d6", or else one of "action" and "reroll".')
        if self.number is not None and self.text is None:
            raise BoxcarsError('"number" goes with a "text" that has a ?.')
        privacy = self.privacy(seat)
        if privacy and (self.challenge is not None or self.initiative):
            raise BoxcarsError(
                "A roll for a challenge or for initiative cannot be hidden: its outcome would give it away."
            )
        if privacy == "blind" and self.faces is not None:
            raise BoxcarsError(
                "A blind roll takes no real dice, since you would see them. Whisper it instead."
            )
        if self.reroll is None:
            challenge = None if self.challenge is None else challenges.find(seat, self.challenge)
            if challenge and (objection := challenges.objection(seat, challenge)):
                raise Conflict(objection)
            wanted, action = self.wanted(seat)
            rolled, may_reroll = throw(seat, wanted, self.faces, action.costs if action else None)
            rolled.name, for_initiative = action.name if action else None, self.initiative
        else:  # it takes the first roll's place wherever that counts, and is as private
            first, price = _to_reroll(seat, self.reroll)
            challenge = challenges.counting(seat, first.seq)
            as_it_stands = None if challenge else first.privacy  # one that counts has been revealed
            if privacy not in (None, as_it_stands):
                raise BoxcarsError("A re-roll is as open or as hidden as the first roll.")
            rolled, may_reroll = throw(seat, Wanted(first.text, first.dialect), self.faces, [price])
            rolled.name, rolled.rerolls, privacy = first.name, first.seq, as_it_stands
            for_initiative = bool(first.initiative and initiative.order(seat).entries)
        if self.name is not None:
            rolled.name = fields.line(self.name, "The roll's name", limits.NAME)
        if challenge:
            rolled.challenge = challenges.enter(seat, challenge, log.next_seq(seat), rolled, rolled.rerolls)
        if for_initiative:
            rolled.initiative = initiative.entries_for(seat, rolled)
        event = _log(seat, rolled, privacy, may_reroll)
        if for_initiative:
            initiative.enter(seat, rolled.initiative)
        return event

    def preview(self, seat: Seat) -> Preview:
        (wanted, action), game = self.wanted(seat), games.of(seat).game
        parts = [PreviewPart(part.name, part.shown) for part in action.parts] if action else []
        draws = bool(game.decks) and seat.errands.ask(partial(engine.may_draw, game.text, wanted))
        return Preview(wanted.text, parts, draws)

    def wanted(self, seat: Seat) -> tuple[Wanted, Action | None]:
        """Return the roll to make, and the tap on a sheet that it comes from, if it does."""
        if self.action is not None:
            action = read_action(characters.must_have_character(seat, seat.own_row()), self.action)
            return Wanted(action.text, call=action.call), action
        text = fields.lines(self.text, "A roll at a table", MAX_TEXT)
        return Wanted(filled_in(text, self.number, [games.of(seat).game], self.dialect), self.dialect), None


class CallOpposed(Command[Event]):
    gm_only = "call an opposed roll"
    name: str
    text: str
    dialect: str | None = None
    faces: list[int | str] | None = None

    def do(self, seat: Seat) -> Event:
        wanted, _ = Roll(self.text, self.dialect).wanted(seat)
        rolled, may_reroll = throw(seat, wanted, self.faces)
        rolled.challenge = challenges.open_opposed(seat, self.name, rolled)
        rolled.name = rolled.challenge.name
        return _log(seat, rolled, None, may_reroll)


class Draw(screen.Private):
    deck: str
    count: int = 1

    def do(self, seat: Seat) -> Event:
        decks.must_exist(seat, self.deck)
        count, privacy = fields.number(self.count, '"count"', 1, limits.DICE), self.privacy(seat)
        if count > (left := decks.cards_left(seat)[self.deck]):  # which everyone can see, so it is no peek
            raise Conflict(f"The deck {self.deck} has {left} left. Draw fewer, or ask the GM to shuffle it.")
        rolled, _ = throw(seat, Wanted(f"draw {count} from {self.deck}"), None)
        rolled.deck = self.deck
        return screen.append(seat, rolled, privacy)


def _to_reroll(seat: Seat, seq: int) -> tuple[Rolled, str]:
    """Return a roll that this seat may throw again, and the resource that pays for it."""
    layout = games.of(seat).layout
    if seq != seat.own_row().rerollable or not (layout and layout.reroll_price):
        raise Conflict(
            "Only your latest roll of this round can be re-rolled, if it is one roll of the table's game."
        )
    return log.roll_at(seat, seq), layout.reroll_price.name


def _log(seat: Seat, rolled: Rolled, privacy: Privacy | None, may_reroll: bool) -> Event:
    event = screen.append(seat, rolled, privacy)
    if privacy != "hidden":
        seat.update_player(seat.player, rerollable=event.seq if may_reroll and privacy != "blind" else None)
    return event
