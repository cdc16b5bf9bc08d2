"""The GM changes the table's game. The log stays as it was, and so do dealt cards and other characters."""

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.tables import challenges, characters, commands, decks, events, games, limits, log
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


def file_of(asked: commands.ChooseGame) -> str:
    if asked.name is not None and asked.file is None:
        return api.game_named(asked.name[: limits.NAME]).text
    if asked.file is not None and asked.name is None:
        return asked.file
    raise BoxcarsError(
        'Give either "name", for a game that comes with Boxcars, or "file", the text of a game file.'
    )


def choose_game(seat: Seat, asked: commands.ChooseGame) -> events.Event:
    file = file_of(asked)
    if opposed := challenges.opposed_rolls(seat):
        raise Conflict(f"{opposed[0].name} has rolled by the present rules. Clear that opposed roll first.")
    # Stored again with every card listed, as the earlier releases listed only those that were out.
    decks.store(seat, decks.dealt(seat))
    game, layout, warning = games.store(seat, file, since=log.next_seq(seat))
    for row in seat.player_rows():
        seat.update_player(row.id, rerollable=None)
        if character := characters.character_of(layout, row):
            try:
                characters.store_purse(seat, row, characters.purse_of(character, row).fit(character))
            except BoxcarsError as error:
                raise BoxcarsError(
                    f"This game cannot work out {row.name}'s sheet. {error.message}"
                ) from error
    message = f"The GM {'chose' if asked.name else 'brought a file for'} the table's game: {game.title}."
    return log.append(seat, events.GameChosen(game.name, message=f"{message} {warning or ''}".strip()))
