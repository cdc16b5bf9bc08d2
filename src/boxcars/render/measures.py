"""The figures that rolls can be compared by. Every table, grid and chart of odds is filled from these."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from boxcars.explain.values import Outcome, shown
from boxcars.render import figures
from boxcars.render.report import Summary


class Measure(NamedTuple):
    name: str
    of: Callable[[Summary], float | None]
    is_chance: bool = True
    title: str = ""
    """A name that can be read alone, as on the axis of a chart."""
    short: str = ""
    """A name for the head of a narrow column."""

    def text(self, summary: Summary, decimals: int = 1) -> str:
        figure = self.of(summary)
        return figures.percent(figure, decimals) if self.is_chance else figures.decimal(figure)

    def gain(self, first: Summary, second: Summary, decimals: int = 2) -> str:
        """Return the second roll's figure less the first's. That of two chances is in percentage points."""
        before, after = self.of(first), self.of(second)
        if before is None or after is None:
            return ""
        gain = round((after - before) * (100 if self.is_chance else 1), decimals)
        return f"{gain:+.{decimals}f}" if gain else f"{0:.{decimals}f}"


MEAN = Measure("Mean", lambda summary: summary.mean, is_chance=False, short="mean")
SPREAD = Measure("Spread", lambda summary: summary.spread, is_chance=False, short="spread")
PASSING = Measure("Chance to pass", lambda summary: summary.passing, short="passes")
IN_THE_END = Measure(
    "If ties are rolled again",
    lambda each: each.exact and each.exact.win_eventually,
    title="Chance to win if ties are rolled again",
    short="wins in the end",
)
_GIVEN = Measure("Chance of what is given", lambda each: each.given[0] if each.given else None)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def spoken(value: Outcome) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(spoken, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else shown(value).replace("-", "−")


def passing(summary: Summary) -> Measure:
    return PASSING._replace(name=capital(pass_name(summary))) if summary.kind == "word" else PASSING


def pass_name(summary: Summary) -> str:
    if summary.kind == "number":
        return f"chance to pass (at least {summary.pass_at})"
    if summary.kind == "truth":
        return "chance of true"
    return "chance to win" if summary.is_duel else f"chance of {summary.pass_at} or better"


def headline(summaries: Sequence[Summary]) -> Measure:
    """Return the one figure to show of each of these rolls, where there is room for no other."""
    first = summaries[0]
    if first.asked:
        asked = f"at least {shown(first.asked.value)}"
        return Measure(f"chance of {asked}", lambda each: each.asked and each.asked.p, short=asked)
    if all(each.kind == "number" for each in summaries):
        return MEAN._replace(name=f"mean {first.unit or 'result'}")
    if first.passing is None and first.words:
        return exactly(first.words[-1])._replace(name=f"chance of {shown(first.words[-1])}")
    return PASSING._replace(name=pass_name(first), short="wins" if first.is_duel else PASSING.short)


def leading(summaries: Sequence[Summary]) -> list[Measure]:
    """Return the headline and, beside a mean, the chance to pass if all of these rolls have one."""
    first = headline(summaries)
    if first.is_chance or any(each.passing is None for each in summaries):
        return [first]
    return [first, PASSING._replace(name=PASSING.name.lower())]


def in_columns(summaries: Sequence[Summary], most: int) -> list[Measure]:
    """Return the measures of a table that has a row for each of these rolls."""
    first = summaries[0]
    if first.asked:
        return [headline(summaries)]
    if not any(each.words for each in summaries):
        return [MEAN, SPREAD, *by_value(summaries, most)]
    if any(each.words != first.words for each in summaries):
        return [MEAN, SPREAD, PASSING]
    words = [exactly(word) for word in reversed(first.words or ())]
    return [*words, IN_THE_END] if first.exact and first.is_duel else words


def _place(summary: Summary, value: Outcome) -> Fraction | int | None:
    if summary.words:
        return summary.words.index(value) if value in summary.words and not is_number(value) else None
    return value if isinstance(value, int | Fraction) and is_number(value) else None


def is_number(value: Outcome) -> bool:
    return not isinstance(value, bool | str | tuple)


def _chance(
    find: Callable[[Summary, Fraction | int], float], value: Outcome, summary: Summary
) -> float | None:
    place = _place(summary, value)
    return None if place is None else find(summary, place)


def exactly(value: Outcome) -> Measure:
    said = spoken(value)
    return Measure(
        capital(said), partial(_chance, figures.exactly, value), title=f"Chance of {said}", short=shown(value)
    )


def at_least(value: Outcome) -> Measure:
    said = spoken(value)
    return Measure(
        f"At least {said}",
        partial(_chance, figures.at_least, value),
        title=f"Chance of at least {said}",
        short=f"{shown(value)}+",
    )


def tally_names(summary: Summary) -> Sequence[str]:
    """Return the names of joint tallies, numbered where two are alike, as in joint(1d6, 1d6)."""
    labels = summary.labels
    return (
        labels if len(set(labels)) == len(labels) else [f"{each} ({n})" for n, each in enumerate(labels, 1)]
    )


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
            name = f"{'Mean' if is_number(value) else 'Chance of'} {tally_names(summary)[place]}"
            yield Measure(name, partial(_tally_mean, place), is_chance=not is_number(value))


def overall(summaries: Sequence[Summary]) -> list[Measure]:
    """Return the measures that sum a roll up, as far as every one of these rolls has them."""
    found = [MEAN, SPREAD] if all(each.kind == "number" for each in summaries) else []
    if all(each.labels == summaries[0].labels for each in summaries):
        found += _of_tallies(summaries[0])
    if all(each.passing is not None for each in summaries):
        names = {(measure := passing(each)).name for each in summaries}
        found.append(measure if len(names) == 1 else PASSING)
    return found + [
        other for other in (IN_THE_END, _GIVEN) if all(other.of(each) is not None for each in summaries)
    ]


def by_value(summaries: Sequence[Summary], most: int) -> list[Measure]:
    """Return the chance of each word, best first, or else of reaching about `most` telling numbers."""
    if all(each.kind == "number" for each in summaries):
        return [at_least(number) for number in figures.thresholds(summaries, most)]
    if summaries[0].labels and overall(summaries):
        return []
    return [exactly(word) for word in reversed(words_of(summaries))]


def all_of(summaries: Sequence[Summary], most: int) -> list[Measure]:
    """Return the measures of both kinds. A best word that is also the pass mark comes only once."""
    values = by_value(summaries, most)[: 2 * most + 8]
    is_repeated = all(
        each.words and each.pass_at == each.words[-1] == summaries[0].pass_at for each in summaries
    )
    return overall(summaries) + (values[1:] if is_repeated else values)


def words_of(summaries: Sequence[Summary]) -> list[Outcome]:
    return list(dict.fromkeys(word for each in summaries for word in each.words or ()))
