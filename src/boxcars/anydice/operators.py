"""Each sign of a program has a meaning here for numbers, for sequences and for dice."""

import operator
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeAlias, cast

from boxcars import limits
from boxcars.anydice import cuts
from boxcars.anydice.dice import EMPTY, Dice, mapped, mixed, picked, rounded
from boxcars.errors import BoxcarsError, LimitError
from boxcars.exact.algebra import arithmetic, contests, polynomials, weights
from boxcars.exact.algebra.polynomials import Polynomial, lowest_terms
from boxcars.exact.work import Work
from boxcars.model import numbers

Numbers: TypeAlias = tuple[int, ...]
Value: TypeAlias = int | Numbers | Dice

_LARGEST = 10**limits.DIGITS
_ZERO = Dice({0: 1})


def checked(number: int) -> int:
    if -_LARGEST < number < _LARGEST:
        return number
    raise LimitError(f"A number here is past the limit of {limits.DIGITS} digits. Use smaller numbers.")


def _divide(a: int, b: int) -> int:
    """Divide as AnyDice does: toward 0, and with 0 for a divisor of 0."""
    if not b:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: int, exponent: int) -> int:
    if exponent < 0 and not base:
        raise BoxcarsError(
            "0 has no negative power. Keep the base from 0, or the exponent from going below it."
        )
    if abs(base) == 1:
        return base if exponent % 2 else 1
    if exponent < 0:
        return 0
    return checked(checked(base) ** min(exponent, 4 * limits.DIGITS))


def _as_1_or_0(test: Callable[[int, int], bool]) -> Callable[[int, int], int]:
    return lambda a, b: 1 if test(a, b) else 0


COMPARISONS = numbers.COMPARISONS | {"!=": operator.ne}
PASSING_EMPTY = ("+", "-", "|")
"""With any other sign, the empty die on one side makes the result empty."""
MIRRORED = {"=": "=", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
COUNTS: dict[str, Callable[[Numbers, int], int]] = {
    "=": tuple.count,
    "!=": lambda items, number: len(items) - items.count(number),
    "<": lambda items, number: bisect_left(sorted(items), number),
    ">": lambda items, number: len(items) - bisect_right(sorted(items), number),
    "<=": lambda items, number: bisect_right(sorted(items), number),
    ">=": lambda items, number: len(items) - bisect_left(sorted(items), number),
}
"""How many items of a sequence pass each comparison with a number."""
ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda a, b: product if -_LARGEST < (product := a * b) < _LARGEST else checked(product),
    "/": _divide,
    "^": _power,
    "&": lambda a, b: 1 if a and b else 0,
    "|": lambda a, b: 1 if a or b else 0,
    **{sign: _as_1_or_0(test) for sign, test in COMPARISONS.items()},
    "highest": max,
    "lowest": min,
}


def kind_of(value: Value) -> str:
    return "a number" if isinstance(value, int) else "a sequence" if isinstance(value, tuple) else "dice"


def as_number(value: Value, what: str) -> int:
    if isinstance(value, Dice):
        raise BoxcarsError(
            f"{what} must be a number, not dice. To go by what they roll, pass them to a function "
            "that takes a number, as in function: check ROLL:n { ... }."
        )
    return value if isinstance(value, int) else sum(value)


def as_sequence(value: int | Numbers) -> Numbers:
    return value if isinstance(value, tuple) else (value,)


def as_dice(value: Value) -> Dice:
    """Return dice as they are, and a number or a sequence's sum as a die that shows nothing else."""
    return value if isinstance(value, Dice) else Dice({value if isinstance(value, int) else sum(value): 1})


def without_dice(sign: str, a: int | Numbers, b: int | Numbers) -> int:
    """A sequence is its sum, unless it is compared: with a number item by item, with its like in order."""
    if not (test := COMPARISONS.get(sign)):
        return ON_NUMBERS[sign](a if isinstance(a, int) else sum(a), b if isinstance(b, int) else sum(b))
    if isinstance(a, tuple) and isinstance(b, int):
        return COUNTS[sign](a, b)
    return COUNTS[MIRRORED[sign]](b, a) if isinstance(a, int) and isinstance(b, tuple) else int(test(a, b))


def with_dice(sign: str, left: Value, right: Value, work: Work) -> Dice:
    """Return `left sign right`, where one side or both are dice."""
    a, b, join = as_dice(left).summed(work), as_dice(right).summed(work), ON_NUMBERS[sign]
    cut = cuts.either(a.cut, b.cut)
    if not (a.faces and b.faces):
        if sign not in PASSING_EMPTY or not (a.faces or b.faces):
            return Dice({}, cut)
        if (other := as_dice(left if a.faces else right)).count > 1:  # AnyDice passes several dice through
            return Dice(other.faces, cut, other.count)
        a, b = (side if side.faces else _ZERO for side in (a, b))
    if sign == "+" and len(b.faces) == 1:
        a, b = b, a
    if len(a.faces) == 1:
        faces = mapped(b, partial(join, *a.faces), work).faces
    elif len(b.faces) == 1:
        (second,) = b.faces
        faces = mapped(a, lambda face: join(face, second), work).faces
    elif sign in ("+", "-"):
        faces = polynomials.product(a.faces, b.faces if sign == "+" else _negated(b).faces, work)
    elif sign in COMPARISONS:
        ours, theirs = (contests.Ranking(side.table, work) for side in (a, b))
        levels = contests.duel(ours, theirs, work)
        faces = lowest_terms(weights.mapped(levels.known, lambda level: join(int(level), 1)))
    elif sign in ("highest", "lowest"):
        table = arithmetic.operate("max" if sign == "highest" else "min", [a.table, b.table], work)
        faces = lowest_terms(cast(Polynomial, table.known))
    else:
        faces = lowest_terms(weights.crossed(a.faces, b.faces, join, work))
    return rounded(Dice(faces, cut), work)


def _negated(dice: Dice) -> Dice:
    return Dice({-face: weight for face, weight in dice.faces.items()}, dice.cut, dice.count)


def prefixed(sign: str, value: Value, work: Work) -> Value:
    if sign == "+":
        return value
    if sign == "#":
        if isinstance(value, Dice):
            return value.count
        return len(_digits(value) if isinstance(value, int) else value)
    if not isinstance(value, Dice):
        number = value if isinstance(value, int) else sum(value)
        return -number if sign == "-" else int(not number)
    return _negated(value) if sign == "-" else mapped(value.summed(work), lambda face: int(not face), work)


def _digits(number: int) -> Numbers:
    return tuple(int(digit) * (-1 if number < 0 else 1) for digit in str(abs(checked(number))))


def at(positions: Value, value: Value, highest_first: bool, work: Work) -> Value:
    """Return `positions @ value`. A position that is not there adds nothing."""
    wanted = positions if isinstance(positions, tuple) else (as_number(positions, "The position before @"),)
    if isinstance(value, Dice):
        counts = Counter(wanted)
        times = [counts[place] for place in range(1, value.count + 1)]
        return picked(value, times if highest_first else times[::-1], work)
    items = value if isinstance(value, tuple) else _digits(value)[:: 1 if highest_first else -1]
    return sum([items[place - 1] for place in wanted if 0 < place <= len(items)])


def rolled(count: Value, sides: Value, work: Work) -> Dice:
    """Return `count d sides`."""
    dice = sides if isinstance(sides, Dice) else die_of(sides)
    if not isinstance(count, Dice):
        n = count if isinstance(count, int) else sum(count)
        return dice if n == 1 else _several(n, dice.summed(work))
    die, counts = dice.summed(work), count.summed(work)
    branches = Counter[Dice]()
    for n, weight in work.each(counts.faces.items()):
        branches[_several(n, die)] += weight
    mixture = mixed({}, branches, counts.cut, work)
    return Dice(mixture.faces, mixture.cut, 1)


def die_of(sides: int | Numbers) -> Dice:
    """Return a die with a sequence's faces, or with those from 1 up or from -1 down to a number."""
    if isinstance(sides, tuple):
        return Dice(lowest_terms(Counter(sides)))
    if abs(sides) > limits.SIDES:
        raise LimitError(f"This die is past the limit of {limits.SIDES:,} sides. Use a smaller one.")
    return Dice(dict.fromkeys(range(1, sides + 1) if sides > 0 else range(sides, 0), 1)) if sides else _ZERO


def _several(n: int, die: Dice) -> Dice:
    if abs(n) > limits.DICE:
        raise LimitError(f"This is past the limit of {limits.DICE:,} dice. Throw fewer.")
    if not die.faces:
        return Dice({}, die.cut) if n else EMPTY
    return Dice((die if n > 0 else _negated(die)).faces, cuts.in_any(die.cut, abs(n)), abs(n)) if n else _ZERO


def spelt(value: Value) -> str:
    """Return a variable as it shows in an output's name."""
    if not isinstance(value, Dice):
        return str(checked(value)) if isinstance(value, int) else "{?}" if value else "{}"
    sides = len(value.faces)
    is_plain = sides and value.faces == dict.fromkeys(range(1, sides + 1), 1)
    return f"{value.count if value.count > 1 else ''}d{sides if is_plain else '{?}' if sides else '{}'}"
