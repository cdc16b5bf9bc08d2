"""Numbers as people read them, and small questions about a summary."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from boxcars.explain.values import shown
from boxcars.render.report import Chance, Section, Setting, Summary


def percent(chance: float | None, decimals: int = 2) -> str:
    """Only the impossible is 0%, and only the certain is 100%."""
    if chance is None:
        return ""
    if chance in (0, 1):
        return f"{chance:.0%}"
    least = 10.0**-decimals
    if chance * 100 < least:
        return f"<{least:.{decimals}f}%"
    return f">{100 - least:.{decimals}f}%" if chance * 100 > 100 - least else f"{chance:.{decimals}%}"


def chance_in_words(chance: float) -> str:
    """A percentage and, where that says little, how rare the rarer side is."""
    rarer = min(chance, 1 - chance)
    if not 1e-300 < rarer < 0.01 or 1 - chance < 1e-14:
        return percent(chance)
    once_in = f"{1 / rarer:,.0f}" if rarer > 1e-12 else f"{1 / rarer:.2g}"
    return f"{percent(chance)} ({'all but ' * (chance > 0.5)}1 in {once_in})"


def margin_of(rolls: int) -> str:
    """How far a simulation of this many rolls can be trusted."""
    return f"Chances are within {98 / rolls**0.5:.2g} points (95%)"


def decimal(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:.3g}" if 0 < abs(number) < 0.01 or abs(number) >= 1e15 else f"{number:.2f}"


def _first_from(summary: Summary, place: Fraction | int) -> Chance | None:
    found = bisect_left(summary.chances, place, key=lambda chance: chance.place)
    return summary.chances[found] if found < len(summary.chances) else None


def at_least(summary: Summary, place: Fraction | int) -> float:
    """Past the end of an endless list the chance is tiny, but it is not 0."""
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
    """The outcomes without those at either end whose chances add up to less than `tail`."""
    middle = [each for each in summary.chances if min(each.at_least, 1 - each.at_least + each.p) >= tail]
    return middle or summary.chances


def thresholds(summaries: Sequence[Summary], most: int) -> list[int]:
    """Values whose at-least chances tell the rolls apart: 1, 2, 3... for a count, else round steps."""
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
    """The least of 1, 2, 5, 10, 20... that crosses the width in fewer than `most` steps."""
    steps: Iterator[int] = (size * 10**power for power in count() for size in (1, 2, 5))
    return next(step for step in steps if width / step < max(most, 1))


def headline(summaries: Sequence[Summary]) -> tuple[str, list[float | None], bool]:
    """The one figure to show for each roll of a grid: its name, the figures, and whether they are chances."""
    first = summaries[0]
    if first.asked:
        asked = [each.asked.p if each.asked else None for each in summaries]
        return f"chance of at least {shown(first.asked.value)}", asked, True
    if all(each.kind == "number" for each in summaries):
        return f"mean {first.unit or 'result'}", [each.mean for each in summaries], False
    if first.passing is None and first.words:
        best = len(first.words) - 1
        return f"chance of {first.words[best]}", [exactly(each, best) for each in summaries], True
    return pass_name(first), [each.passing for each in summaries], True


def reaching(section: Section[Summary]) -> tuple[Setting, Summary] | None:
    """The least helpful value of a sweep that still gives the chance wanted."""
    found = list(section.by_point().items())[:: -1 if section.axes[0].more_is_worse else 1]
    # A float may fall a hair short of a chance that is met exactly.
    return next(
        ((at[0], each) for at, each in found if (each.passing or 0) >= (section.wanted or 0) - 1e-15), None
    )


def reached_in_words(section: Section[Summary]) -> str:
    axis, wanted = section.axes[0], f"{(section.wanted or 0) * 100:g}%"
    if not (found := reaching(section)):
        best = max(each.passing or 0 for each in section.answers)
        return f"None of these reaches {wanted}. The best is {percent(best)}."
    end = "most" if axis.more_is_worse else "least"
    return (
        f"The {end} that reaches {wanted} here is {axis.name} {found[0]}, with {percent(found[1].passing)}."
    )


def pass_name(summary: Summary) -> str:
    if summary.kind == "number":
        return f"chance to pass (at least {summary.pass_at})"
    if summary.kind == "truth":
        return "chance of true"
    return "chance to win" if summary.pass_at == "win" else f"chance of {summary.pass_at} or better"


def by_word(summaries: Sequence[Summary]) -> dict[str, list[float]]:
    """Each roll's chance of each word, from the best word down."""
    words = list(enumerate(summaries[0].words or ()))
    return {shown(word): [exactly(each, place) for each in summaries] for place, word in reversed(words)}


def notes(summaries: Sequence[Summary]) -> list[str]:
    """A note on every roll is said once. Any other says which roll it is on."""
    shared = [note for note in summaries[0].notes if all(note in each.notes for each in summaries)]
    own = (
        f"{each.name or each.text}: {note}" for each in summaries for note in each.notes if note not in shared
    )
    edited = (f"These are the odds of {game}." for each in summaries for game in each.edited)
    return list(dict.fromkeys([*edited, *shared, *own]))
