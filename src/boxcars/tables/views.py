"""A table as it stands, as one seat sees it. docs/tables.md describes the JSON."""

from msgspec import Struct, structs

from boxcars import api
from boxcars.anydice.dialect import is_anydice
from boxcars.errors import BoxcarsError
from boxcars.sheets.character import Character
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.layout import Layout
from boxcars.sheets.saved import takes_a_number
from boxcars.tables import challenges, characters, decks, games, initiative
from boxcars.tables.seat import PlayerRow, Seat


class Resource(Struct):
    left: int
    full: int
    objection: str | None
    """Why a point cannot be spent now, if it cannot."""


class Value(Struct):
    name: str
    value: int


class Condition(Struct):
    name: str
    adds: int | None


class Playing(Struct):
    """What everyone may see of a sheet: the character, but not the saved rolls."""

    fields: Character
    """Its JSON is the character as a sheet file holds it."""
    resources: dict[str, Resource]
    values: list[Value] = []
    conditions: list[Condition] = []
    problem: str | None = None


class Player(Struct):
    id: int
    name: str
    gm: bool
    playing: Playing | None


class Deck(Struct):
    name: str
    cards: int
    left: int


class Saved(Struct):
    name: str
    text: str
    shared: bool
    takes_number: bool
    dialect: str | None


class Opposed(challenges.Opposed, kw_only=True):
    counted: list[int]
    awaits: list[int]
    """The players who may roll for it now."""
    is_tied: bool


class Task(challenges.Task, kw_only=True):
    counted: list[int]
    awaits: list[int]
    spent: int
    """The time that it has taken, in its unit."""
    round_now: int
    """Its own round that a roll made now would count in."""
    is_tied: bool = False


class Rematch(Struct):
    """After a tie, the next round begins with the opponent's roll. These are the fields of that command."""

    challenge: int
    name: str
    text: str
    dialect: str | None


class State(Struct):
    name: str
    seq: int
    evening: int
    round: int
    game: int
    decks: list[Deck]
    players: list[Player]
    challenges: list[Opposed | Task]
    rematch: Rematch | None
    saved: list[Saved]
    initiative: initiative.Order
    you: int
    rerollable: int | None

    @property
    def me(self) -> Player:
        return next(player for player in self.players if player.id == self.you)


class RandomTable(Struct):
    label: str
    text: str


class Game(Struct):
    since: int
    name: str
    title: str
    example: str | None
    file: str
    tables: list[RandomTable]
    sheet: JsonObject | None
    dialects: dict[str, str]
    """The title of each dialect that a roll may be typed in."""


def state(seat: Seat) -> State:
    """Describe the table to a seat. That may be an onlooker's, which is none of the players."""
    table, rows, (game, layout, _) = seat.table_row(), seat.player_rows(), games.of(seat)
    return State(
        name=table.name,
        seq=table.seq,
        evening=table.evening,
        round=table.round,
        game=games.since(seat),
        decks=[Deck(name, game.decks[name].sides, left) for name, left in decks.cards_left(seat).items()],
        players=[Player(row.id, row.name, bool(row.is_gm), _playing(layout, row)) for row in rows],
        challenges=[_challenge(seat, challenge, rows) for challenge in challenges.on_table(seat)],
        rematch=_rematch(seat),
        saved=[
            Saved(roll.name, roll.text, roll.shared, takes_a_number(roll, [game]), roll.dialect)
            for row in rows
            if row.is_gm or row.id == seat.player
            for roll in characters.sheet_of(row).saved
            if roll.shared or row.id == seat.player
        ],
        initiative=initiative.order(seat),
        you=seat.player,
        rerollable=next((row.rerollable for row in rows if row.id == seat.player), None),
    )


def game(seat: Seat) -> Game:
    game, layout, _ = games.of(seat)
    tables = [roll for roll in game.mechanics.values() if roll.signature.name in game.tables]
    return Game(
        since=games.since(seat),
        name=game.name,
        title=game.title,
        example=next((example.text for example in game.examples), None),
        file=game.text,
        tables=[RandomTable(roll.label, roll.signature.name) for roll in tables],
        sheet=layout.to_json() if layout else None,
        dialects={name: title for name, title in api.DIALECT_TITLES.items() if not is_anydice(name)},
    )


def _playing(layout: Layout | None, row: PlayerRow) -> Playing | None:
    if not (character := characters.character_of(layout, row)):
        return None
    purse, playing = characters.purse_of(character, row), Playing(character, {})
    for name in character.layout.resources:
        stock = purse.stocks[name]
        playing.resources[name] = Resource(stock.left, stock.full or 0, purse.objection(name))
    try:
        playing.conditions = [Condition(name, adds) for name, adds, _ in character.conditions]
        shown = [value for value in character.layout.values if value.label]
        playing.values = [Value(str(value.label), character.numbers[value.name]) for value in shown]
    except BoxcarsError as error:  # such as a division by 0, which must not take the whole table down
        playing.problem = error.message
    return playing


def _challenge(seat: Seat, challenge: challenges.Challenge, rows: list[PlayerRow]) -> Opposed | Task:
    counted = challenges.counted_toward(seat, challenge)
    ready = [row for row in rows if not challenges.objection(seat.seat_of(row), challenge)]
    if isinstance(challenge, challenges.Task):
        return Task(
            **structs.asdict(challenge),
            counted=counted,
            awaits=[row.id for row in ready],
            spent=challenge.spent_so_far(),
            round_now=challenge.round_at(seat.clock()),
        )
    awaits = [row.id for row in ready if not row.is_gm]  # the GM's turn comes as the `rematch`
    return Opposed(
        **structs.asdict(challenge), counted=counted, awaits=awaits, is_tied=challenge.has_a_fresh_tie
    )


def _rematch(seat: Seat) -> Rematch | None:
    for opposed in challenges.opposed_rolls(seat):
        if opposed.has_a_fresh_tie:
            return Rematch(opposed.id, opposed.name, opposed.opponent.text, opposed.opponent.dialect)
    return None
