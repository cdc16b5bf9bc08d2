"""Every limit of the engine, in one place."""

import sys

from boxcars.errors import LimitError

TEXT_LENGTH = 10_000
PROGRAM_LENGTH = 100_000
NESTING = 100
# Of one thing worked out from another, through names and modifiers as well as brackets.
DEPTH = 1_000
DICE = 100_000
DICE_IN_ALL = 1_000_000
DICE_LOOKED_AT = 500_000
SIDES = 1_000_000
ROLLS = 1_000
TEAM = 1_000
ROUNDS = 100_000
TURNS = 10_000
DIGITS = 100
# Each row of a range is bound afresh, so a long text may have fewer rows.
CHARACTERS_IN_ALL = 300_000
GAME_FILE_BYTES = 1_000_000
GAME_FACES = 100_000
GAME_ROLL_PARTS = 50_000
BUDGET_SECONDS = 10.0
ESTIMATE_ROLLS = 1_000_000
FEWEST_ESTIMATE_ROLLS = 100


_ROOMY_STACK = 20 * DEPTH


def make_room_on_stack() -> None:
    """Raise Python's limit on recursion, as each level of a deep roll takes about a dozen frames."""
    if sys.getrecursionlimit() < _ROOMY_STACK:
        sys.setrecursionlimit(_ROOMY_STACK)


def too_many_dice(limit: int = DICE) -> LimitError:
    return LimitError(f"This roll went past the limit of {limit:,} dice, added ones included. Throw fewer.")


def too_many_rounds() -> LimitError:
    return LimitError(f"This roll went past the limit of {ROUNDS:,} rounds. Add a limit, as in within 10.")


def too_many_turns() -> LimitError:
    return LimitError(
        f"This loop went past the limit of {TURNS:,} turns, and may never end. Check its until."
    )
