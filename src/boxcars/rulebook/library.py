"""The games at hand: the user's own, in front of the shipped ones.

The code that reads and binds game files is imported late, so that plain dice do not wait for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from boxcars.errors import BoxcarsError
from boxcars.model.dice import Die
from boxcars.model.numbers import Number
from boxcars.model.tree import Call, Constant, GameRoll, Name, Node
from boxcars.notation.syntax import Signature, Syntax, Where
from boxcars.rulebook import shipped
from boxcars.rulebook.game import MAIN, Game, Mechanic

if TYPE_CHECKING:
    from boxcars.rulebook.rolls import RollScope
    from boxcars.rulebook.trail import Trail


class Library:
    """The parser's vocabulary and the binder's scope for a user's text."""

    checking = False
    words: Iterable[str] = ()

    def __init__(
        self, games: Sequence[Game] = (), numbers: Iterable[tuple[str, Number]] = (), verdicts: bool = True
    ) -> None:
        self.games = games
        self.verdicts = verdicts
        """Whether a shipped game's roll gets its verdict, which its odds have no use for."""
        self.given = {name: Constant(number) for name, number in numbers}
        """The names to which a program has given numbers."""
        self._built: dict[Call, GameRoll] = {}
        self._own: dict[str, Game] = {}
        self._dice = {name: die for game in reversed(games) for name, die in game.dice.items()}
        """A text may throw the dice, and draw from the decks, of the user's own games."""
        for game in games:
            for name in (game.name, *game.aliases):
                if (other := self._own.setdefault(name, game)) is not game:
                    raise BoxcarsError(f'{other.source} and {game.source} both define "{name}". Rename one.')

    def game(self, name: str) -> Game | None:
        if not (game := self._own.get(name)) and (full := shipped.names().get(name)):
            # A user's game of that name takes the aliases too.
            return self._own.get(full) or shipped.game(full)
        return game

    def find(self, name: str) -> tuple[Game, Mechanic] | None:
        title, _, key = name.partition(".")
        game = self.game(title)
        mechanic = game.mechanics.get(key or MAIN) if game else None
        return (game, mechanic) if game and mechanic else None

    def in_sight(self, options: Sequence[Syntax]) -> Mapping[Name, bool]:
        return {}

    def signature(self, name: str) -> Signature | None:
        found = self.find(name)
        return found[1].signature if found else None

    def scope(
        self, game: Game, mechanic: Mechanic, trail: Trail | None = None, checking: bool = False
    ) -> RollScope:
        from boxcars.rulebook.pieces import Pieces
        from boxcars.rulebook.rolls import RollScope
        from boxcars.rulebook.trail import Trail

        # A file sees itself and the shipped games only, so it means the same whatever else is loaded.
        own = [game] if game in self.games else []
        games = self if own == list(self.games) else Library(own, verdicts=self.verdicts)
        return RollScope(Pieces(game, games), mechanic, games, trail or Trail(), checking)

    def game_roll(
        self, call: Call, arguments: Mapping[str, Node], modifiers: Sequence[Node], trail: Trail | None = None
    ) -> GameRoll:
        if roll := self._built.get(call):
            return roll
        found = self.find(call.name)
        assert found
        game, mechanic = found
        scope = self.scope(game, mechanic.form_for(arguments), trail)
        scope.take(arguments, modifiers)
        roll = scope.roll(call)
        if all(isinstance(node, Constant) for node in (*arguments.values(), *modifiers)):
            self._built[call] = roll
        return roll

    def defines(self, name: str) -> bool:
        return name in self._dice

    def value(self, name: str) -> Die:
        return self._dice[name]

    @property
    def symbols(self) -> Iterable[str]:
        return [name for die in self._dice.values() for name in die.symbols]

    def located(self, error: BoxcarsError, where: Where) -> BoxcarsError:
        return error

    def names(self) -> Iterable[str]:
        for game in (*self.games, *shipped.games()):
            for name in (game.name, *game.aliases):
                yield from (name if key == MAIN else f"{name}.{key}" for key in game.mechanics)
