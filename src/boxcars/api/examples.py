"""What `check` tries of a game file: each of its rolls, and its worked examples."""

from collections.abc import Iterator
from fractions import Fraction

from boxcars import api
from boxcars.errors import BoxcarsError, NeverEnds, OverBudget, Uncovered, Unplayable
from boxcars.explain.values import Outcome, shown
from boxcars.rulebook.examples import Example
from boxcars.rulebook.game import Game, Mechanic, Turns
from boxcars.rulebook.samples import sample_text

_MAY_JUMP = "See that until is sure to be met: a turn can jump past an =, but not past a <=."
_SECONDS_A_TRIAL = 1
_ROLLS_A_TRIAL = 10
_OTHER_SAMPLE = 12


def faults(game: Game, example: Example) -> list[str]:
    """Return how the example differs from what the file says of it."""
    try:
        return list(_faults(game, example))
    except BoxcarsError as error:
        return [error.message]


def unplayable(game: Game) -> list[str]:
    """Try each roll with sample numbers, and name those that never end, have a gap or are always refused."""
    found = []
    for mechanic in game.forms:
        text = sample_text(game, mechanic)
        for asked in (text, *(f"({text}).{tally}" for tally in mechanic.tallies)):
            if cause := _why_unplayable(game, mechanic, asked):
                found.append(f"{asked}: {cause}")
                break
    return found


def _why_unplayable(game: Game, mechanic: Mechanic, text: str) -> str | None:
    has_loop = any(isinstance(each, Turns) for each in game.definitions.values())
    try:
        api.odds_all(text, budget=_SECONDS_A_TRIAL, games=[game])
    except NeverEnds as error:
        return f"{error.message} {_MAY_JUMP}" if has_loop else error.message
    except Uncovered as error:
        return error.message
    except OverBudget:
        # A loop that runs away has no end of states, so only rolling it can tell.
        if has_loop and (cause := _refusal(game, text)):
            return f"{cause} {_MAY_JUMP}"
    except Unplayable as error:
        others = sample_text(game, mechanic, _OTHER_SAMPLE)
        if not mechanic.refuse and _refusal(game, others) == error.message:
            return error.message  # so the sample numbers were not at fault
    return None


def _refusal(game: Game, text: str) -> str | None:
    try:
        for seed in range(_ROLLS_A_TRIAL):
            api.roll_all(text, seed=seed, games=[game])
    except Unplayable as error:
        return error.message
    return None


def _faults(game: Game, example: Example) -> Iterator[str]:
    rolls = sum(len(part.rows) for part in api.parse(example.text, [game]))
    if rolls > 1 and (example.value is not None or example.odds or example.mean):
        yield "it stands for several rolls, so its result cannot be checked. Give each its own example."
        return
    if example.value is not None:
        value = api.roll_all(example.text, faces=example.faces, games=[game])[0].value
        if shown(value) != shown(example.value):
            yield f"the value is {shown(value)}, not {shown(example.value)}."
    if example.odds or example.mean:
        odds = api.odds_all(example.text, exact=True, games=[game])[0]
        for key, written in example.odds.items():
            value = key if odds.mean is None else _value(key)
            yield from _compare(f"the chance of {key}", odds.fraction(value), odds[value], written)
        if example.mean:
            yield from _compare("the mean", odds.mean_fraction, odds.mean, example.mean)


def _value(key: str) -> Outcome:
    try:
        return Fraction(key) if key[:1] in "-0123456789" and "e" not in key.lower() else key
    except (ValueError, ZeroDivisionError):
        return key


def _compare(what: str, exact: Fraction | None, rounded: float | None, written: str) -> Iterator[str]:
    """Yield a fault unless a written fraction is exact, or a written decimal right to its last digit."""
    if rounded is None:
        yield f"{what} cannot be given, as the results are words. Take it out."
        return
    digits, sign, _ = written.partition("%")
    scale = 100 if sign else 1
    if is_rounded := "/" not in digits and bool(sign or "." in digits):
        slack = Fraction(1, 2 * 10 ** len(digits.partition(".")[2]))
    else:
        slack = Fraction(1, 10**9) if exact is None else Fraction(0)
    found = Fraction(rounded) if exact is None else exact
    if abs(found * scale - Fraction(digits)) > slack:
        said = f"{rounded * scale:.6g}{sign}" if exact is None or is_rounded else shown(exact)
        yield f"{what} is {said}, not {written}."
