"""The GM changes the table's game. The log stays as it was, and so do dealt cards and other characters."""

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.tables import challenges, characters, decks, events, games, limits, log
from boxcars.tables.commands import Command
from boxcars.tables.events import Event
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


class ChooseGame(Command[Event]):
    """Give the `name` of a shipped game, or the text of a game `file`."""

    gm_only = "choose the table's game"
    name: str | None = None
    file: str | None = None

    def text(self) -> str:
        if self.name is not None and self.file is None:
            return api.game_named(self.name[: limits.NAME]).text
        if self.file is not None and self.name is None:
            return self.file
        raise BoxcarsError(
            'Give either "name", for a game that comes with Boxcars, or "file", the text of a game file.'
        )

    def do(self, seat: Seat) -> Event:
        file = self.text()
        if opposed := challenges.opposed_rolls(seat):
            raise Conflict(
                f"{opposed[0].name} has rolled by the present rules. Clear that opposed roll first."
            )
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
        message = f"The GM {'chose' if self.name else 'brought a file for'} the table's game: {game.title}."
        return log.append(seat, events.GameChosen(game.name, message=f"{message} {warning or ''}".strip()))
