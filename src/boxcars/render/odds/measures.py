"""The figures that rolls can be compared by. Every table, grid and chart of odds is filled from these."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from boxcars.explain.values import Outcome, capital, is_number, shown
from boxcars.render.figures import round_step, spoken
from boxcars.render.parts import Figure
from boxcars.render.report import Summary


class Measure(NamedTuple):
    name: str
    title: str
    """A name that can be read alone, as on the axis of a chart."""
    short: str
    """A name for the head of a narrow column, if it deserves one."""
    of: Callable[[Summary], float | None]
    is_chance: bool = True

    def figure(self, summary: Summary | None, decimals: int = 1) -> Figure:
        shipped = self.figure(summary.shipped, decimals) if summary and summary.shipped else None
        return Figure(self.of(summary) if summary else None, self.is_chance, decimals, shipped)


PASSING = Measure("Chance to pass", "chance to pass", "passes", attrgetter("passing"))
_IN_THE_END = Measure(
    "If ties are rolled again",
    "chance to win if ties are rolled again",
    "wins in the end",
    attrgetter("win_eventually"),
)
_GIVEN = Measure("Chance of what is given", "chance of what is given", "", lambda s: s.given and s.given[0])


def unit_of(summaries: Sequence[Summary]) -> str:
    """Return what the values of all these rolls are called."""
    units = {each.unit for each in summaries}
    return (units.pop() if len(units) == 1 else None) or "result"


def words_of(summaries: Sequence[Summary]) -> list[Outcome]:
    return list(dict.fromkeys(word for each in summaries for word in each.words or ()))


def mean_and_spread(summaries: Sequence[Summary]) -> list[Measure]:
    unit = unit_of(summaries)
    return [
        Measure("Mean", f"mean {unit}", "mean", attrgetter("mean"), is_chance=False),
        Measure("Spread", f"spread of {unit}", "spread", attrgetter("spread"), is_chance=False),
    ]


def passing(summaries: Sequence[Summary]) -> Measure:
    """Return the chance to pass, in the rolls' own words if they share any."""
    first = summaries[0]
    if any(each.kind != "word" or each.pass_at != first.pass_at for each in summaries):
        return PASSING
    title = "chance to win" if first.is_duel else f"chance of {first.pass_at} or better"
    return Measure(capital(title), title, "wins" if first.is_duel else PASSING.short, PASSING.of)


def exactly(value: Outcome, up_to: Outcome | None = None) -> Measure:
    """Return the chance of one value or, with `up_to`, of a run of them."""

    def chance(summary: Summary) -> float | None:
        low, high = summary.place_of(value), summary.place_of(value if up_to is None else up_to)
        return None if low is None or high is None else summary.within(low, high)

    return Measure(capital(spoken(value)), f"chance of {spoken(value)}", shown(value), chance)


def at_least(value: Outcome) -> Measure:
    def chance(summary: Summary) -> float | None:
        return None if (place := summary.place_of(value)) is None else summary.at_least(place)

    said = spoken(value)
    return Measure(f"At least {said}", f"chance of at least {said}", f"{shown(value)}+", chance)


def tally_names(summary: Summary) -> Sequence[str]:
    """Return the names of joint tallies, numbered where two are alike, as in joint(1d6, 1d6)."""
    if len(set(summary.labels)) == len(summary.labels):
        return summary.labels
    return [f"{label} ({number})" for number, label in enumerate(summary.labels, 1)]


def _tally_mean(place: int, summary: Summary) -> float | None:
    tallies = [(each.value[place], each.p) for each in summary.chances if isinstance(each.value, tuple)]
    if not tallies or place >= len(summary.labels) or isinstance(tallies[0][0], str):
        return None
    return math.fsum(p * value for value, p in tallies if not isinstance(value, str))


def _of_tallies(summary: Summary) -> Iterator[Measure]:
    """Yield the mean of each joint tally that is a number, and the chance of each that is yes or no."""
    first = summary.chances[0].value if summary.chances else None
    for place, value in enumerate(first if isinstance(first, tuple) else ()):
        if not isinstance(value, str):
            title = f"{'mean' if is_number(value) else 'chance of'} {tally_names(summary)[place]}"
            yield Measure(capital(title), title, title, partial(_tally_mean, place), not is_number(value))


def overall(summaries: Sequence[Summary]) -> list[Measure]:
    """Return the measures that sum a roll up, as far as every one of these rolls has them."""
    found = mean_and_spread(summaries) if all(each.kind == "number" for each in summaries) else []
    if all(each.labels == summaries[0].labels for each in summaries):
        found += _of_tallies(summaries[0])
    if all(each.passing is not None for each in summaries):
        found.append(passing(summaries))
    return found + [each for each in (_IN_THE_END, _GIVEN) if all(each.of(s) is not None for s in summaries)]


def by_value(summaries: Sequence[Summary], most: int) -> list[Measure]:
    """Return the chance of each word, best first, or else of reaching about `most` telling numbers."""
    if all(each.kind == "number" for each in summaries):
        return list(map(at_least, _thresholds(summaries, most)))
    if summaries[0].labels and overall(summaries):
        return []
    return list(map(exactly, reversed(words_of(summaries))))


def _thresholds(summaries: Sequence[Summary], most: int) -> list[int]:
    """Return values whose at-least chances tell the rolls apart: 1, 2, 3... for a count, else round steps."""
    seen = [summary.likely(0.02) for summary in summaries if summary.chances]
    lows, highs = ([chances[end].place for chances in seen] or [0] for end in (0, -1))
    low, high = math.floor(min(lows)) + 1, math.ceil(max(highs))
    usual = sorted(highs)[(len(highs) - 1) // 2]
    if 0 <= low <= 2 and usual <= 2 * most and (summaries[0].unit or high <= 2 * most):
        return list(range(1, min(max(high, 1), most) + 1))
    marks = {summary.pass_at for summary in summaries if isinstance(summary.pass_at, int)}
    high = min(high, math.ceil(3 * usual)) if low > 0 else high  # one wide roll must not set the scale
    step = round_step(high - low, most - len(marks))
    return sorted({*marks, *range(-(-low // step) * step, high + 1, step)}) or [high]


def all_of(summaries: Sequence[Summary], most: int) -> list[Measure]:
    """Return all that these rolls can be compared by, with about `most` thresholds if they are numbers."""
    first = summaries[0]
    if first.asked:
        return [chief(summaries)]
    found, values = overall(summaries), by_value(summaries, most)
    if any(each.words != first.words for each in summaries) and any(each.is_ranked for each in summaries):
        # Rolls of several kinds share little, so a narrow table has a blank wherever one lacks a figure.
        return [*mean_and_spread(summaries), PASSING, *(word._replace(short="") for word in values)]
    if (to_pass := passing(summaries)) in found:
        # The chances by value say this too. A best word that is also the pass mark comes only once.
        is_best = first.words and all(each.pass_at == first.words[-1] for each in summaries)
        found[found.index(to_pass)] = to_pass._replace(short=values.pop(0).short if is_best else "")
    return sorted(found + values, key=lambda measure: measure in (_IN_THE_END, _GIVEN))


def chief(summaries: Sequence[Summary]) -> Measure:
    """Return the one figure to show of each of these rolls, where there is room for no other."""
    first = summaries[0]
    if first.asked:
        asked = at_least(first.asked[0])._replace(short=f"at least {shown(first.asked[0])}")
        return asked._replace(of=lambda each: each.asked and each.asked[1])
    if all(each.kind == "number" for each in summaries):
        return mean_and_spread(summaries)[0]
    if first.passing is None and first.words:
        return exactly(first.words[-1])
    return PASSING._replace(title="chance of true") if first.kind == "truth" else passing(summaries)


def leading(summaries: Sequence[Summary]) -> list[Measure]:
    """Return the chief figure and, beside a mean, the chance to pass if all of these rolls have one."""
    first = chief(summaries)
    return [first] if first.is_chance or any(each.passing is None for each in summaries) else [first, PASSING]


def before_a_throw(summaries: Sequence[Summary]) -> tuple[Measure, str]:
    """Return the figure that a player most wants to know, and the words that follow it."""
    first = summaries[0]
    if all(each.passing is not None for each in summaries):
        if first.is_duel:
            return PASSING, "to win"
        return PASSING, f"{first.pass_at} or better" if first.kind == "word" else "to pass"
    if first.kind == "number" or not first.chances:
        return mean_and_spread(summaries)[0], f"mean {first.unit}" if first.unit else "on average"
    if first.labels and (tallies := overall([first])):
        return tallies[0], tallies[0].name.lower()
    likeliest = max(first.chances, key=lambda chance: chance.p).value
    return exactly(likeliest), spoken(likeliest)
