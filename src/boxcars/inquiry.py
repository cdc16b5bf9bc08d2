"""What a table asks of a roll beyond its result: which game rolls it calls, and how two throws compare."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from boxcars import api
from boxcars.binding.binder import Binder
from boxcars.binding.contests import opposed
from boxcars.binding.rows import Part, Row
from boxcars.errors import BoxcarsError, DeckRunsOut, Unplayable
from boxcars.model import facts
from boxcars.model.decks import file_decks
from boxcars.model.kinds import words_of
from boxcars.model.scores import Count
from boxcars.model.tree import (
    TRUTH,
    Constant,
    GameRoll,
    Given,
    Group,
    Loop,
    Member,
    Node,
    Scored,
    Until,
    children,
)
from boxcars.notation.lines import parse_formula
from boxcars.notation.syntax import Parameter as Parameter
from boxcars.notation.syntax import Where
from boxcars.play.decks import Dealt, HeldDecks
from boxcars.play.sources import SYSTEM, RealDice
from boxcars.render.json_form import hints_json
from boxcars.results.several import Results
from boxcars.rulebook.game import Game
from boxcars.rulebook.library import Library


class CardsPutBack(BoxcarsError):
    """The roll failed after it had drawn."""


class Formula:
    """Arithmetic on named numbers, with no dice."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text = text
        self._syntax = parse_formula(text, Library(), Where("", ""), names)
        with suppress(Unplayable):  # it may only suit other numbers
            self(dict.fromkeys(names, 1))

    def __call__(self, numbers: Mapping[str, int]) -> int:
        binder = Binder(Library())
        binder.local = {name: Constant(int(number)) for name, number in numbers.items()}
        if not isinstance(node := binder.number(self._syntax), Constant):
            raise BoxcarsError("A sheet's formula cannot throw dice.")
        return math.floor(node.value)  # type: ignore[no-any-return]


class GameCall(NamedTuple):
    name: str
    arguments: Mapping[str, object]
    repeats: bool
    """Whether it may be thrown more than once."""


class Parsed:
    """A roll's text, parsed once. It takes no range."""

    def __init__(self, text: str, games: Sequence[Game] = (), dialect: str | None = None) -> None:
        self.text, self.dialect = text, dialect
        self._decks = {name: deck for game in games for name, deck in game.decks.items()}
        self._parts = api.parse(text, games, dialect, ranges=False)
        self._rows = [row for part in self._parts for row in part.rows]

    @property
    def hints(self) -> list[dict[str, Any]]:
        return hints_json(self._parts[0].hints)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def lone_call(self) -> str | None:
        """The name of the game roll that is the whole text, if one is."""
        game = facts.game_of(self._rows[0].roll)
        return game.wording.call.name if game and len(self) == 1 else None

    def calls(self) -> Iterator[GameCall]:
        for part in self._parts:
            yield from _calls(part.rows[0].roll, repeats=len(part.rows) > 1)

    @property
    def draws(self) -> bool:
        """Whether it may draw from a deck of its games."""
        return any(not file_decks(row.roll).isdisjoint(self._decks.values()) for row in self._rows)

    def throw(self, faces: Sequence[int | str] | None, max_dice: int, dealt: Dealt) -> list[dict[str, Any]]:
        """Cards come from what is not `dealt`, and are added to it. Real ones come from a real deck."""
        if faces is not None:
            rolls = api.play(self._parts, real := RealDice(faces), max_dice)
            real.finish()
        else:
            held = HeldDecks(self._decks, dealt)
            try:
                rolls = api.play(self._parts, SYSTEM, max_dice, held)
            except BoxcarsError as error:
                if held.was_read and not isinstance(error, DeckRunsOut):
                    # Its words could name the cards, and so tell what is in other players' hands.
                    raise CardsPutBack(
                        "This roll could not be finished, so its cards were put back."
                    ) from None
                raise
            dealt.update(held.dealt)
        results: list[dict[str, Any]] = Results(rolls, self._parts).to_json()["results"]
        return results

    def compares_with(self, other: "Parsed") -> bool:
        """Whether both count the same thing. A plain number, such as a difficulty, suits any count."""
        ours, theirs = self._rows[0], other._rows[0]
        words = {None if words_of(row.roll) == TRUTH else words_of(row.roll) for row in (ours, theirs)}
        if words != {None}:
            return len(words) == 1
        units = [_units(row.roll) for row in (ours, theirs)]
        return not all(units) or units[0] == units[1]

    def against(self, other: "Parsed", faces: Sequence[int | str]) -> dict[str, Any]:
        """The result of `self vs other`, replayed from the faces of both."""
        rows = (self._rows[0], other._rows[0])
        ours, theirs = (Member(facts.game_of(row.roll) or row.roll, row.text) for row in rows)
        [judged] = api.play([Part("", (Row("", opposed([ours], theirs, duel=True)),), ())], RealDice(faces))
        return dict(judged.to_json())


def _calls(node: Node, repeats: bool) -> Iterator[GameCall]:
    if isinstance(node, GameRoll):
        yield GameCall(node.wording.call.name, dict(node.wording.call.arguments), repeats)
        call = node.wording.call
        if not any(
            isinstance(value, str) and "(" in value
            for value in (*dict(call.arguments).values(), *dict(call.modifiers))
        ):
            return  # no argument is itself a roll, so all that is inside is the game's own
    for child in children(node):
        is_copied = sum(child is other for other in children(node)) > 1
        yield from _calls(child, repeats or is_copied or isinstance(node, Until | Loop | Given))


def _units(roll: Node) -> set[str]:
    """What the dice of a roll count."""
    units = set()
    for node in facts.walk(roll, into_games=False):
        if isinstance(node, GameRoll):
            units.add(node.wording.unit[1] if node.wording.unit else "total")
        elif isinstance(node, Scored) and not isinstance(facts.steps_of(node.pool)[0], Group):
            units.add("successes" if isinstance(node.score, Count) else "total")
    return units
