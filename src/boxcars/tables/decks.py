"""The game's decks, which stay dealt until they are shuffled.

Only the cards that are out are stored. Each card is picked as it is drawn, so there is no order to leak.
"""

import json
from collections import Counter
from collections.abc import Collection

from boxcars.errors import BoxcarsError
from boxcars.play.decks import Dealt
from boxcars.tables import commands, games, log
from boxcars.tables.log import Event
from boxcars.tables.seat import Json, Seat


def dealt(seat: Seat) -> Dealt:
    return {name: Counter(cards) for name, cards in json.loads(seat.table_row()["dealt"] or "{}").items()}


def store(seat: Seat, out: Dealt) -> None:
    seat.update_table(dealt=log.dump(out))


def keep_only(seat: Seat, names: Collection[str]) -> None:
    store(seat, {name: cards for name, cards in dealt(seat).items() if name in names})


def describe(seat: Seat) -> list[Json]:
    out = dealt(seat)
    return [
        {"name": name, "cards": deck.sides, "left": deck.sides - out.get(name, Counter()).total()}
        for name, deck in games.of(seat).game.decks.items()
    ]


def must_exist(seat: Seat, name: str) -> None:
    if name not in (game := games.of(seat).game).decks:
        raise BoxcarsError(
            f"{game.title} has no deck {name[:40]!a}. It has: {', '.join(game.decks) or 'none'}."
        )


def tell_of_put_back(seat: Seat) -> None:
    """A roll can be built to fail unless a card is left. The table should know of such a peek."""
    if not seat.is_gm:
        log.append(seat, "put_back", f"A roll of {seat.name}'s drew cards and failed, so they went back.", {})


def shuffle(seat: Seat, asked: commands.Shuffle) -> Event:
    must_exist(seat, asked.deck)
    keep_only(seat, dealt(seat).keys() - {asked.deck})
    return log.append(
        seat, "shuffle", f"The GM shuffled every card back into {asked.deck}.", {"deck": asked.deck}
    )
