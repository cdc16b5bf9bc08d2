"""What a table asks of the dice engine. Each public function is an errand, which a worker process may run.

An errand names its game by the text of the file, and gives back plain values.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

from boxcars import api
from boxcars.binding.contests import opposed
from boxcars.binding.rows import Part, Row
from boxcars.binding.texts import bind_call
from boxcars.errors import BoxcarsError, DeckRunsOut
from boxcars.explain.view import HintView, RollView
from boxcars.model import facts, tree
from boxcars.model.decks import draws, file_decks
from boxcars.model.kinds import kind_of
from boxcars.model.scores import Count
from boxcars.play.decks import HeldDecks
from boxcars.play.sources import SYSTEM, RealDice
from boxcars.results.several import Results
from boxcars.rulebook.library import Library
from boxcars.sheets.saved import SavedRoll, trial_texts
from boxcars.tables import games, limits
from boxcars.tables.decks import Dealt
from boxcars.tables.events import Outcome
from boxcars.tables.seat import encode


class Wanted(NamedTuple):
    """A roll to make. A sheet gives its `call`, and then `text` is only what the log shows."""

    text: str
    dialect: str | None = None
    call: tree.Call | None = None


class GameCall(NamedTuple):
    """One game roll inside a text, as the table needs it to work out the cost."""

    name: str
    arguments: Mapping[str, object]
    rolled: Sequence[str]
    """The arguments that dice decide."""
    repeats: bool
    """Whether it may be thrown more than once."""


@dataclass
class Throw:
    """What became of a roll. One that was read and then failed still says what it would have cost."""

    calls: Sequence[GameCall] = ()
    lone_call: str | None = None
    """The name of the game roll that is the whole text, if one is."""
    results: Sequence[RollView] = ()
    hints: Sequence[HintView] = ()
    failure: BoxcarsError | None = None
    dealt: Dealt | None = None
    """The cards that are out now, or None if the roll looked at no deck of the table's."""
    is_typical: bool = False
    """Whether the next throw will be about as much work. One that failed may have stopped early, and one
    with `best` may next come to a choice that needs seconds of exact odds."""


def check(file: str) -> None:
    """Check a game file, and keep it ready."""
    games.load(file)


def throw(
    file: str, wanted: Wanted, faces: list[int | str] | None, dealt: Dealt, *, is_quick: bool = False
) -> Throw:
    """Make a roll. With `faces`, the dice are real, and so are any cards.

    Only a roll that is known to be quick is read from a cache, or a slow one would seem quick too.
    """
    thrown = Throw()
    held = HeldDecks(games.load(file).game.decks, {name: Counter(out) for name, out in dealt.items()})
    try:
        parts = (_read_again if is_quick else _read)(file, wanted)
        thrown.calls = [call for part in parts for call in _calls(part.rows[0].roll, len(part.rows) > 1)]
        if len(_rows(parts)) == 1 and (lone := facts.game_of(parts[0].rows[0].roll)):
            thrown.lone_call = lone.wording.call.name
        thrown.results, thrown.hints = _play(parts, faces, held)
        thrown.is_typical = is_quick or not any(_chooses(row.roll) for row in _rows(parts))
    except BoxcarsError as error:
        thrown.failure = error
        if held.was_read and not isinstance(error, DeckRunsOut):
            # Its words could name the cards, and so tell what is in other players' hands.
            thrown.failure = BoxcarsError("This roll could not be finished, so its cards were put back.")
    if held.was_read:
        thrown.dealt = {name: dict(out) for name, out in held.dealt.items()}
    return thrown


def _play(
    parts: Sequence[Part], faces: list[int | str] | None, held: HeldDecks
) -> tuple[list[RollView], list[HintView]]:
    if faces is None:
        rolls = api.play(parts, SYSTEM, limits.DICE, held)
    else:
        rolls = api.play(parts, real := RealDice(faces), limits.DICE)
        real.finish()
    played = Results(rolls, parts).to_json()
    if len(encode(played)) > limits.TRACE_BYTES:
        raise BoxcarsError(
            f"This roll's trace is past a table's limit of {limits.TRACE_BYTES // 1000} kB. Roll less."
        )
    return played["results"], played["hints"]


def judge(
    file: str, ours: Wanted, theirs: Wanted, faces: list[int | str]
) -> tuple[Outcome, str | None] | None:
    """Say how one roll does against another, and why. Return None if they count different things."""
    rows = [_read(file, side)[0].rows[0] for side in (ours, theirs)]
    if not _are_comparable(rows[0].roll, rows[1].roll):
        return None
    # Both are replayed as one `vs`, so that the game's own tie-break decides.
    duel = Part("", (Row("", opposed([_side(rows[0])], _side(rows[1]), duel=True)),), ())
    [judged] = api.play([duel], RealDice(faces))
    return cast(Outcome, judged.value), judged.to_json()["hands"][0]["why"]


def may_draw(file: str, wanted: Wanted) -> bool:
    """Say whether a roll may draw from a deck of the table's game."""
    held = games.load(file).game.decks.values()
    return any(not file_decks(row.roll).isdisjoint(held) for row in _rows(_read(file, wanted)))


def try_saved(file: str, rolls: list[SavedRoll]) -> None:
    """Refuse any of these rolls that cannot be read, whatever number stands in its blanks."""
    for roll in rolls:
        failures = []
        for text in trial_texts(roll.text, [games.load(file).game], roll.dialect):
            try:
                _read(file, Wanted(text, roll.dialect))
                break
            except BoxcarsError as error:
                failures.append(error)
        else:
            raise BoxcarsError(f"The roll {roll.name} cannot be saved. {failures[0].message}")


def _read(file: str, wanted: Wanted) -> Sequence[Part]:
    game = games.load(file).game
    if wanted.call:
        return bind_call(wanted.call, wanted.text, Library([game]))
    parts = api.parse_for_table(wanted.text, game, wanted.dialect)
    if len(_rows(parts)) > limits.RESULTS:
        raise BoxcarsError(f"At a table, a text stands for at most {limits.RESULTS} rolls. Roll fewer.")
    return parts


_read_again = lru_cache(maxsize=256)(_read)


def _rows(parts: Sequence[Part]) -> list[Row]:
    return [row for part in parts for row in part.rows]


def _chooses(roll: tree.Node) -> bool:
    return any(isinstance(node, tree.Chosen) for node in facts.walk(roll))


def _calls(node: tree.Node, repeats: bool) -> Iterator[GameCall]:
    if isinstance(node, tree.GameRoll):
        call = node.wording.call
        yield GameCall(call.name, dict(call.arguments), call.rolled, repeats)
        if not call.rolled:
            return  # no argument is itself a roll, so all that is inside is the game's own
    repeats |= isinstance(node, tree.Until | tree.Loop | tree.Given)
    for child in tree.children(node):
        is_copied = sum(child is other for other in tree.children(node)) > 1
        yield from _calls(child, repeats or is_copied)


def _side(row: Row) -> tree.Member:
    """Make one side of a duel. It has decks of its own, since a shuffle may have come between the two."""
    roll = facts.game_of(row.roll) or row.roll
    return tree.Member(tree.Let((), roll, shuffles=True) if draws(roll) else roll, row.text)


def _are_comparable(ours: tree.Node, theirs: tree.Node) -> bool:
    """Say whether both count the same thing. A plain number, such as a difficulty, suits any count."""
    words = {kind_of(roll).ranks for roll in (ours, theirs)}
    if words != {None}:
        return len(words) == 1
    units = [_units(ours), _units(theirs)]
    return not all(units) or units[0] == units[1]


def _units(roll: tree.Node) -> set[str]:
    """Return what the dice of a roll count."""
    units = set()
    for node in facts.walk(roll, into_games=False):
        if isinstance(node, tree.GameRoll):
            units.add(node.wording.unit[1] if node.wording.unit else "total")
        elif isinstance(node, tree.Scored) and not isinstance(facts.steps_of(node.pool)[0], tree.Group):
            units.add("successes" if isinstance(node.score, Count) else "total")
    return units
