"""Exact arithmetic, on numbers and on spans that stand for a number known only by its bounds."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias, cast

from boxcars import limits
from boxcars.errors import LimitError, Unplayable
from boxcars.model.frozen import Frozen

Number: TypeAlias = int | Fraction
Bound: TypeAlias = int | Fraction | float  # the only floats are the two infinities

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
# "and" and "or" stop as soon as the answer is known. "both" and "either" throw every side's dice.
LOGIC = ("and", "or", "both", "either", "not")
TESTS = frozenset((*COMPARISONS, *LOGIC, "same"))
ROOT_PLACES = 12
_LARGEST = 10**limits.DIGITS


class Span(Frozen):
    """Some number from `low` to `high`."""

    low: Bound
    high: Bound

    def __add__(self, other: "Value") -> "Span":
        low, high = ends(other)
        return Span(self.low + low, self.high + high)

    __radd__ = __add__


Value: TypeAlias = Number | Span
ANYTHING = Span(-math.inf, math.inf)
ANY_NUMBER_OF = Span(0, math.inf)


def ends(value: Value) -> tuple[Bound, Bound]:
    return (value.low, value.high) if isinstance(value, Span) else (value, value)


def between(low: Bound, high: Bound) -> Value:
    return cast(Number, low) if low == high else Span(low, high)


def hull(values: Iterable[Value]) -> Value:
    lows, highs = zip(*map(ends, values), strict=True)
    return between(min(lows), max(highs))


def tidy(number: Number) -> Number:
    """Whole numbers as `int`, and none so long that arithmetic on it could hang."""
    if abs(number.numerator) >= _LARGEST or number.denominator >= _LARGEST:
        raise LimitError(f"A number here is past the limit of {limits.DIGITS} digits. Use smaller numbers.")
    return number.numerator if number.denominator == 1 else number


def whole(number: Number, what: str, least: int | None = None) -> int:
    """Return the number, if it can stand for so many dice, sides or the like."""
    if number.denominator > 1 or (least is not None and number < least):
        need = (
            "whole: use floor(...)" if number.denominator > 1 else f"{least} or more: use max({least}, ...)"
        )
        raise Unplayable(f"{what} cannot be {spell_number(number)}. It must be {need}.")
    return number.numerator


def spell_number(number: Number) -> str:
    """Spell `7` or `7/2`, however long: `str` refuses integers of over 4,300 digits."""
    if type(number) is int and -_LARGEST < number < _LARGEST:
        return str(number)
    top = format(Decimal(number.numerator), "f")
    return top if number.denominator == 1 else f"{top}/{Decimal(number.denominator):f}"


def _inverse(number: Number) -> Number:
    if number == 0:
        raise Unplayable("This roll can divide by zero. Keep the divisor from 0, as with max(1, ...).")
    return tidy(1 / Fraction(number))


def _remainder(number: Number, divisor: Number) -> Number:
    _inverse(divisor)
    return tidy(number % divisor)


def _signed_remainder(number: Number, divisor: Number) -> Number:
    return _remainder(number, -divisor if (number < 0) != (divisor < 0) else divisor)


def _any_power(base: Number, exponent: Number) -> Number:
    """Raise to any power. A root is seldom a fraction, so it is rounded."""
    if exponent.denominator == 1 or base == 0:
        return _power(base, exponent if base or not exponent else 1 if exponent > 0 else -1)
    if base < 0:
        raise Unplayable("A number below 0 has no root. Keep it from there, as with max(0, ...).")
    _power(base, math.floor(exponent))  # refuses one past the limit
    with localcontext(prec=2 * limits.DIGITS + 2 * ROOT_PLACES):
        low, high = (Decimal(number.numerator) / number.denominator for number in (base, exponent))
        return tidy(round(Fraction(low**high), ROOT_PLACES))


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator > 1:
        raise Unplayable("A power must be a whole number. Round it with floor(...).")
    if exponent < 0:
        base, exponent = _inverse(base), -exponent
    # Any base but 0, 1 and -1 is past the limit by this power, so there is no need to go higher.
    return tidy(base ** int(min(exponent, 4 * limits.DIGITS + exponent % 2)))


def _truth_of(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], int]:
    return lambda a, b: 1 if test(a, b) else 0


UNARY: dict[str, Callable[[Any], Number]] = {
    "negative": operator.neg,
    "inverse": _inverse,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda number: (2 * number + 1) // 2,
    "abs": abs,
    "not": lambda number: 0 if number else 1,
}
BINARY: dict[str, Callable[[Any, Any], Number]] = {
    "+": lambda a, b: total if type(total := a + b) is int else tidy(total),
    "*": lambda a, b: tidy(a * b),
    "min": min,
    "max": max,
    "%": _remainder,
    "rem": _signed_remainder,
    "^": _power,
    "pow": _any_power,
    **dict.fromkeys(("and", "both"), lambda a, b: 1 if a and b else 0),
    **dict.fromkeys(("or", "either"), lambda a, b: 1 if a or b else 0),
    "same": _truth_of(operator.eq),  # of two texts
    **{sign: _truth_of(test) for sign, test in COMPARISONS.items()},
}


def calculate(op: str, operands: Sequence[Number]) -> Number:
    if op == "+" and type(total := sum(operands)) is int:
        return total
    return UNARY[op](operands[0]) if op in UNARY else reduce(BINARY[op], operands)


def estimate(op: str, operands: Sequence[Value]) -> Value:
    """Calculate with operands that may be spans. The result holds whatever they turn out to be."""
    if not any(isinstance(operand, Span) for operand in operands):
        return calculate(op, cast(Sequence[Number], operands))
    if op in UNARY:
        return _estimate_unary(op, cast(Span, operands[0]))
    return reduce(lambda a, b: _estimate_binary(op, a, b), operands)


def _estimate_unary(op: str, span: Span) -> Value:
    low, high = span.low, span.high
    holds_zero = low <= 0 <= high
    if op == "negative":
        return Span(-high, -low)
    if op == "not":
        return Span(0, 1) if holds_zero else 0
    if op == "abs":
        return Span(max(low, -high, 0), max(-low, high))
    if op == "inverse":
        top, bottom = (0 if isinstance(end, float) or holds_zero else _inverse(end) for end in (low, high))
        return ANYTHING if holds_zero else Span(bottom, top)
    return between(*(end if isinstance(end, float) else UNARY[op](end) for end in (low, high)))


def _estimate_binary(op: str, a: Value, b: Value) -> Value:
    if op == "+":
        return a + b
    if op == "same":
        return Span(0, 1)
    (a_low, a_high), (b_low, b_high) = ends(a), ends(b)
    if op == "%":
        return Span(min(b_low, 0), max(b_high, 0))
    if op == "rem":
        largest = max(-b_low, b_high)
        return Span(-largest if a_low < 0 else 0, largest if a_high > 0 else 0)
    if op == "pow":
        return Span(0, math.inf) if a_low >= 0 else ANYTHING
    if op == "^":
        return Span(a_low if a_low >= 1 and b_low >= 1 else 0, math.inf) if a_low >= 0 else ANYTHING
    if op == "*":
        corners = [_times(x, y) for x in (a_low, a_high) for y in (b_low, b_high)]
        return between(min(corners), max(corners))
    if op in ("min", "max"):
        return between(BINARY[op](a_low, b_low), BINARY[op](a_high, b_high))
    if op in LOGIC:
        truths = [estimate("not", [estimate("not", [side])]) for side in (a, b)]
        return estimate("min" if op in ("and", "both") else "max", truths)
    if op == "=":
        return (
            0 if a_high < b_low or b_high < a_low else 1 if a_low == a_high == b_low == b_high else Span(0, 1)
        )
    return hull([BINARY[op](a_low, b_high), BINARY[op](a_high, b_low)])


def _times(a: Bound, b: Bound) -> Bound:
    product = a * b if a and b else 0  # nothing times infinity is nothing here
    return product if isinstance(product, float) else tidy(product)
