"""A table's throws: the engine makes them, and this module pays for them and keeps their cards out."""

from functools import partial

from boxcars.errors import DeckRunsOut, LimitError
from boxcars.explain.view import RollView
from boxcars.tables import decks, engine, games, resources
from boxcars.tables.engine import Wanted
from boxcars.tables.events import Outcome, Rolled
from boxcars.tables.refusals import Conflict
from boxcars.tables.seat import Seat


def throw(
    seat: Seat, wanted: Wanted, faces: list[int | str] | None, costs: list[str] | None = None
) -> tuple[Rolled, bool]:
    """Pay for a roll and make it. Return its event, not yet logged, and whether it may be re-rolled.

    With no `costs`, the roll costs what the options typed in it do.
    """
    game, layout, _ = games.of(seat)
    dealt = decks.dealt(seat) if game.decks and faces is None else {}
    sort = hash(game.text), wanted
    errand = partial(engine.throw, game.text, wanted, faces, dealt, is_quick=seat.errands.is_quick(sort))
    try:
        thrown = seat.errands.ask(errand, sort)
    except LimitError:
        # The roll's own failures come back in `thrown`. Here its worker was stopped, perhaps after a draw.
        seat.errands.has_dealt |= any(any(out.values()) for out in dealt.values())
        raise
    # Paying comes first, so that no one is asked for real dice that they cannot afford.
    if costs is None:
        costs = resources.typed_costs(layout, thrown.calls) if layout and not seat.is_gm else []
    resources.charge(seat, costs)
    if thrown.dealt is not None:
        seat.errands.has_dealt = True
    if isinstance(thrown.failure, DeckRunsOut):
        # These are the counts that everyone sees, and not what the roll had left when it failed.
        left = " and ".join(f"{name} has {count} left" for name, count in decks.cards_left(seat).items())
        raise Conflict(
            f"This roll needs cards that are not there: {left}. Draw fewer, or ask the GM to shuffle."
        )
    if thrown.failure:
        raise thrown.failure
    if thrown.dealt is not None:
        decks.store(seat, thrown.dealt)
    rolled = Rolled.of(wanted.text, list(thrown.results), list(thrown.hints), real=faces is not None)
    rolled.spent, rolled.dialect = costs, wanted.dialect
    return rolled, bool(layout and layout.is_own(thrown.lone_call) and layout.reroll_price)


def judge(seat: Seat, ours: Rolled, theirs: Rolled) -> tuple[Outcome, str | None] | None:
    """Say how one roll does against another, and why. Return None if they count different things."""
    faces = [face for roll in (ours, theirs) for face in faces_of(roll.results[0])]
    sides = Wanted(ours.text, ours.dialect), Wanted(theirs.text, theirs.dialect)
    return seat.errands.ask(partial(engine.judge, games.file_of(seat), *sides, faces))


def faces_of(result: RollView) -> list[int | str]:
    return [die["face"] for die in result["dice"]]


def spelt(value: object) -> str:
    """Put the value of a roll, as its JSON gives it, into words."""
    if isinstance(value, list):
        return " and ".join(map(spelt, value))
    if isinstance(value, bool):
        return "success" if value else "failure"
    return str(value)
