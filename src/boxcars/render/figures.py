"""Numbers as people read them, and small questions about a summary."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from boxcars.render.report import Chance, Section, Setting, Summary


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
    once_in = f"{1 / rarer:,.0f}" if rarer > 1e-12 else f"{1 / rarer:.2g}"
    return (
        f"{percent(chance)} (all but 1 in {once_in})"
        if chance > 0.5
        else f"{percent(chance)} (1 in {once_in})"
    )


def margin_of(rolls: int) -> str:
    """Say how far a simulation of this many rolls can be trusted."""
    return f"Chances are within {98 / rolls**0.5:.2g} points (95%)"


def decimal(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:.3g}" if 0 < abs(number) < 0.01 or abs(number) >= 1e15 else f"{number:.2f}"


def _first_from(summary: Summary, place: Fraction | int) -> Chance | None:
    found = bisect_left(summary.chances, place, key=lambda chance: chance.place)
    return summary.chances[found] if found < len(summary.chances) else None


def at_least(summary: Summary, place: Fraction | int) -> float:
    """Return the chance of this value or a better one. Past the end of an endless list it is tiny, not 0."""
    chance = _first_from(summary, place)
    if chance:
        return chance.at_least
    return summary.unlisted if summary.goes_higher else 0.0


def exactly(summary: Summary, place: Fraction | int) -> float:
    chance = _first_from(summary, place)
    if chance and chance.place == place:
        return chance.p
    beyond = summary.goes_lower and chance is summary.chances[0] if chance else summary.goes_higher
    return summary.unlisted if beyond else 0.0


def likely(summary: Summary, tail: float) -> Sequence[Chance]:
    """Return the outcomes without those at either end whose chances add up to less than `tail`."""
    middle = [each for each in summary.chances if min(each.at_least, 1 - each.at_least + each.p) >= tail]
    return middle or summary.chances


def thresholds(summaries: Sequence[Summary], most: int) -> list[int]:
    """Return values whose at-least chances tell the rolls apart: 1, 2, 3... for a count, else round steps."""
    seen = [likely(summary, 0.02) for summary in summaries if summary.chances]
    lows, highs = ([chances[end].place for chances in seen] or [0] for end in (0, -1))
    low, high = math.floor(min(lows)) + 1, math.ceil(max(highs))
    usual = sorted(highs)[(len(highs) - 1) // 2]
    if 0 <= low <= 2 and usual <= 2 * most and (summaries[0].unit or high <= 2 * most):
        return list(range(1, min(max(high, 1), most) + 1))
    marks = {summary.pass_at for summary in summaries if isinstance(summary.pass_at, int)}
    high = min(high, math.ceil(3 * usual)) if low > 0 else high  # one wide roll must not set the scale
    step = round_step(high - low, most - len(marks))
    return sorted({*marks, *range(-(-low // step) * step, high + 1, step)}) or [high]


def round_step(width: Fraction | int, most: int) -> int:
    """Return the least of 1, 2, 5, 10, 20... that crosses the width in fewer than `most` steps."""
    steps: Iterator[int] = (size * 10**power for power in count() for size in (1, 2, 5))
    return next(step for step in steps if width / step < max(most, 1))


def reaching(section: Section[Summary]) -> tuple[Setting, Summary] | None:
    """Return the least helpful value of a sweep that still gives the chance wanted."""
    found = list(section.by_point().items())[:: -1 if section.axes[0].more_is_worse else 1]
    # A float may fall a hair short of a chance that is met exactly.
    return next(
        ((at[0], each) for at, each in found if (each.passing or 0) >= (section.wanted or 0) - 1e-15), None
    )
