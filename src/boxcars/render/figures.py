"""Numbers as people read them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from boxcars.explain.values import Outcome, shown


def percent(chance: float | None, decimals: int = 2) -> str:
    """Return a chance as a percentage. Only the impossible is 0%, and only the certain is 100%."""
    if chance is None:
        return ""
    if chance in (0, 1):
        return f"{chance:.0%}"
    least = 10.0**-decimals
    if chance * 100 < least:
        return f"<{least:.{decimals}f}%"
    return f">{100 - least:.{decimals}f}%" if chance * 100 > 100 - least else f"{chance:.{decimals}%}"


def chance_in_words(chance: float) -> str:
    """Return a percentage and, where that says little, how rare the rarer side is."""
    rarer = min(chance, 1 - chance)
    if not 1e-300 < rarer < 0.01 or 1 - chance < 1e-14:
        return percent(chance)
    once_in = f"1 in {1 / rarer:,.0f}" if rarer > 1e-12 else f"1 in {1 / rarer:.2g}"
    return f"{percent(chance)} (all but {once_in})" if chance > 0.5 else f"{percent(chance)} ({once_in})"


def decimal(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:.3g}" if 0 < abs(number) < 0.01 or abs(number) >= 1e15 else f"{number:.2f}"


def spoken(value: Outcome) -> str:
    """Return a value as a page prints it: with yes and no, and a true minus sign."""
    if isinstance(value, tuple):
        return ", ".join(map(spoken, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else shown(value).replace("-", "−")


def round_step(width: Fraction | int, most: int) -> int:
    """Return the least of 1, 2, 5, 10, 20... that crosses the width in fewer than `most` steps."""
    steps: Iterator[int] = (size * 10**power for power in count() for size in (1, 2, 5))
    return next(step for step in steps if width / step < max(most, 1))
