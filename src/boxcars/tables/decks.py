"""The game's decks, which stay dealt until a shuffle that the log shows, whatever becomes of the game.

For each deck the table stores how many of each card are out. A card is picked as it is drawn, so there is
no order to leak.
"""

from typing import TypeAlias

import msgspec

from boxcars.errors import BoxcarsError
from boxcars.rulebook.game import Game
from boxcars.tables import events, games, log
from boxcars.tables.commands import Command
from boxcars.tables.events import Event
from boxcars.tables.seat import Seat, encode

Dealt: TypeAlias = dict[str, dict[str, int]]
"""For each deck, how many of each card are out, by what the card shows."""


def dealt(seat: Seat) -> Dealt:
    """Return what is out of each deck, with the cards spelt as the present game spells them."""
    stored = msgspec.json.decode(seat.table_row().dealt or "{}", type=Dealt)
    for name, cards in _whole(games.of(seat).game).items():
        stored[name] = _respelt(stored.get(name, {}), list(cards))
    return stored


def _respelt(out: dict[str, int], cards: list[str]) -> dict[str, int]:
    """Return a count for every card, out or not, of a deck that may have been edited since `out` was stored.

    A card that has come takes the place of one that has gone, in order: if "the crow" is out and the deck
    now has "the owl" instead, the owl is out. A card that has only gone keeps its count, in case it returns.
    """
    present = dict.fromkeys(cards, 0)
    gone = [card for card in out if card not in present]
    come = [card for card in cards if card not in out]
    successor = dict(zip(gone, come, strict=False))
    return present | {successor.get(card, card): count for card, count in out.items()}


def _whole(game: Game) -> dict[str, dict[str, int]]:
    """Return how many copies of each card each deck has."""
    return {
        name: {str(face.shows): copies for face, copies in deck.listed()} for name, deck in game.decks.items()
    }


def cards_left(seat: Seat) -> dict[str, int]:
    out = dealt(seat)
    return {
        name: sum(max(0, copies - out[name][card]) for card, copies in cards.items())
        for name, cards in _whole(games.of(seat).game).items()
    }


def store(seat: Seat, out: Dealt) -> None:
    seat.update_table(dealt=encode({name: cards for name, cards in out.items() if any(cards.values())}))


def must_exist(seat: Seat, name: str) -> None:
    if name not in (game := games.of(seat).game).decks:
        raise BoxcarsError(
            f"{game.title} has no deck {name[:40]!a}. It has: {', '.join(game.decks) or 'none'}."
        )


def tell_of_put_back(seat: Seat) -> None:
    """Log a refused roll that looked at a deck: it may have been built to learn which cards are left."""
    if not seat.is_gm:
        message = f"A roll of {seat.name}'s drew cards and failed, so they went back."
        log.append(seat, events.CardsPutBack(message=message))


class Shuffle(Command[Event]):
    gm_only = "shuffle a deck"
    deck: str

    def do(self, seat: Seat) -> Event:
        must_exist(seat, self.deck)
        store(seat, {name: out for name, out in dealt(seat).items() if name != self.deck})
        message = f"The GM shuffled every card back into {self.deck}."
        return log.append(seat, events.Shuffled(self.deck, message=message))
