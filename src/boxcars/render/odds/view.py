"""What the view of any odds offers its painters, and what it says whatever the shape of the question."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TypedDict

from boxcars.explain.values import Outcome
from boxcars.render.figures import percent
from boxcars.render.odds import measures
from boxcars.render.parts import Block, Chart, Detail, Figure, Panel, Paragraph, Series, Table
from boxcars.render.report import Chance, Report, Section, Summary

PRINTED_ROWS, PRINTED_TAIL = 45, 0.0001
"""A printed table keeps to about so many rows, and gives no row to a value in a tail as thin as this."""
MOST_ROWS, DRAWN_TAIL = 2_000, 0.0005
"""The same for a table that can be scrolled, and for a chart."""
_FEW_VALUES = 21
_MOST_PAIRED_BARS = 24
_HEIGHTS = (("Exactly", attrgetter("p")), ("At least", attrgetter("at_least")))


class Headline(TypedDict):
    figure: str
    caption: str
    shipped: str | None


class OddsView(ABC):
    """Each part is made only when a painter asks for it. There is a subclass for each shape of question."""

    def __init__(self, report: Report, shipped: Report | None) -> None:
        self.notes = _notes(report.summaries)
        """What must be said beside the figures, however they are shown."""
        if shipped and _rounded(shipped) == _rounded(report):
            self.notes.insert(0, "The shipped game gives the same odds.")
        elif shipped and [s.kind for s in shipped.summaries] != [s.kind for s in report.summaries]:
            self.notes.insert(0, "The shipped game gives results of another kind.")
        elif shipped:
            report = _set_against(report, iter(shipped.summaries))
        self.sections, self.summaries, self.hints = report.sections, report.summaries, report.hints
        self.title = report.comment or "; ".join(map(name_of, self.sections))

    @abstractmethod
    def _printed(self) -> Iterator[Block]: ...

    @abstractmethod
    def panels(self) -> Iterator[Panel]:
        """Yield each way to draw the odds, for a painter that lets its user choose."""

    @abstractmethod
    def pictured(self) -> Sequence[Panel]:
        """Return the panels that stand side by side in a picture."""

    def table(self) -> Table | None:
        """Return the table that goes with every panel."""
        return None

    def key_figures(self) -> Iterator[tuple[str, Figure | str]]:
        yield from ()

    def details(self) -> Iterator[Detail]:
        """Yield what each cell tells, if every panel is a grid of the same rolls."""
        yield from ()

    def printed(self) -> Iterator[Block]:
        """Yield the whole answer for a painter that has only text."""
        yield from self._printed()
        yield from (Paragraph(note, "item") for note in self.notes)
        counts = [each.n for each in self.summaries if each.n is not None]
        if stopped := sum(each.stopped for each in self.summaries):
            yield Paragraph(f"Stopped early, after {sum(counts):,} rolls{' in all' if stopped > 1 else ''}.")
        elif counts:
            of_each = f" of each. {_margin(counts[0])}" if len(counts) > 1 else ""
            yield Paragraph(f"Simulated: {counts[0]:,} rolls{of_each}.", "note")

    def estimate(self) -> str | None:
        """Say that the figures are simulated, to someone who had asked for exact odds."""
        if not (counts := [each.n for each in self.summaries if each.n]):
            return None
        of_each = " or more of each" if len(counts) > 1 else ""
        return f"An estimate, from {min(counts):,} simulated rolls{of_each}. {_margin(min(counts))}."

    def reached(self) -> list[str]:
        return [reached(section) for section in self.sections if section.part.wanted]

    def headline(self) -> Headline:
        """Return the one figure that is worth seeing before a throw, or its range over several rolls."""
        (measure, caption), count = measures.before_a_throw(self.summaries), len(self.summaries)
        if count > 1 and None in map(measure.of, self.summaries):
            return Headline(figure=f"{count:,}", caption="rolls", shipped=None)

        def span(summaries: Sequence[Summary]) -> str:
            ranked = sorted(summaries, key=lambda each: measure.of(each) or 0)
            ends = (measure.figure(ranked[end], 1 if count == 1 else 0).typeset() for end in (0, -1))
            said = " to ".join(dict.fromkeys(end.removesuffix(".00") for end in ends))
            return f"≈{said}" if ranked[0].n else said

        shipped = [each.shipped for each in self.summaries if each.shipped]
        return Headline(
            figure=span(self.summaries),
            caption=caption if count == 1 else f"{caption}, over {count:,} rolls",
            shipped=span(shipped) if shipped else None,
        )

    def value_charts(self, names: Sequence[str]) -> Iterator[Chart]:
        """Yield a chart of the chance of exactly each value and, if they have an order, of at least each."""
        rolls = self.summaries[: Chart.MOST_SERIES]
        values, words = drawn_values(rolls), measures.words_of(with_shipped(rolls))
        is_one = len(rolls) == 1 and (not rolls[0].shipped or len(values) <= _MOST_PAIRED_BARS)
        as_bars, across = is_one or len(words) == len(values), measures.unit_of(rolls)
        for name, height in _HEIGHTS if have_an_order(with_shipped(rolls)) else _HEIGHTS[:1]:
            series = []
            for label, roll in zip(names, rolls, strict=False):
                sides = (
                    [(each.value, height(each)) for each in drawn(side)] for side in with_shipped([roll])
                )
                series.append(Series(label, *sides))
            yield Chart(name, f"chance of {name.lower()} this", across, series, as_bars, words)


def _set_against(report: Report, shipped: Iterator[Summary]) -> Report:
    sections = [
        section.but(summaries=[each.but(shipped=next(shipped)) for each in section.summaries])
        for section in report.sections
    ]
    return Report(sections, report.hints)


def _rounded(report: Report) -> list[object]:
    return [[(c.value, round(c.p, 9)) for c in each.chances if c.p > 1e-9] for each in report.summaries]


def _notes(summaries: Sequence[Summary]) -> list[str]:
    """Return each note once. One that is not on every roll says which roll it is on."""
    edited = (f"These are the odds of {game}." for each in summaries for game in each.edited)
    shared = [note for note in summaries[0].notes if all(note in each.notes for each in summaries)]
    own = (
        f"{each.name or each.text}: {note}" for each in summaries for note in each.notes if note not in shared
    )
    return list(dict.fromkeys([*edited, *shared, *own]))


def _margin(rolls: int) -> str:
    return f"Chances are within {98 / rolls**0.5:.2g} points (95%)"


def name_of(section: Section) -> str:
    return section.label or section.summaries[0].name or section.part.text


def reached(section: Section) -> str:
    """Say which value of a sweep first gives the chance that it was asked for."""
    along, wanted = section.part.ranges[0], f"{float(section.part.wanted or 0) * 100:g}%"
    if not (found := section.reaching()):
        best = max(each.passing or 0 for each in section.summaries)
        return f"None of these reaches {wanted}. The best is {percent(best)}."
    end, chance = "most" if along.sense < 0 else "least", percent(found.passing)
    return f"The {end} that reaches {wanted} here is {along.name} {found.row.at[0]}, with {chance}."


def drawn(summary: Summary) -> Sequence[Chance]:
    """Return the outcomes that a chart has room for."""
    is_short = summary.words or (len(summary.chances) <= _FEW_VALUES and not summary.unlisted)
    return summary.chances if is_short else summary.likely(DRAWN_TAIL)


def with_shipped(summaries: Sequence[Summary]) -> list[Summary]:
    return [*summaries, *(each.shipped for each in summaries if each.shipped)]


def drawn_values(summaries: Sequence[Summary]) -> list[Outcome]:
    """Return the values across a chart of these rolls: the numbers in order, and then the words."""
    both = with_shipped(summaries)
    numbers = {chance.place for each in both if not each.words for chance in drawn(each)}
    return [*sorted(numbers), *measures.words_of(both)]


def have_an_order(summaries: Sequence[Summary]) -> bool:
    """Say whether "at least" means the same for all these rolls, and more than "exactly" does."""
    first = summaries[0]
    return first.is_ranked and first.kind != "truth" and all(each.words == first.words for each in summaries)
