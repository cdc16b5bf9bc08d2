"""The odds of several rolls: side by side, along a range, or over two ranges."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from boxcars.errors import BoxcarsError
from boxcars.explain.values import Outcome
from boxcars.render.odds import measures, view
from boxcars.render.odds.measures import Measure
from boxcars.render.odds.view import MOST_ROWS, PRINTED_ROWS, PRINTED_TAIL, OddsView, name_of, reached
from boxcars.render.parts import Block, Chart, Column, Detail, Figure, Grid, Panel, Paragraph, Series, Table
from boxcars.render.report import Section, Summary

_SIDE_BY_SIDE = 3
_FEW = 6
"""So many thresholds fit a table, and so many lines are easy to read."""
_MOST_THRESHOLDS = 12
_MOST_MEASURES = 36
_MOST_NAMED_BARS = 60
_LONGEST_LABEL = 40
_GAIN, _SHORT_GAIN = "2nd−1st", "B - A"
_IN_POINTS = "A difference of two chances is in percentage points."


class Several(OddsView):
    """Rolls with any mix of ranges. Each part is printed by itself, and each roll is drawn by itself."""

    @cached_property
    def names(self) -> list[str]:
        """What is compared: here, each roll."""
        return [
            name_of(section) if len(section.summaries) == 1 else roll.text
            for section in self.sections
            for roll in section.summaries
        ]

    @cached_property
    def are_alike(self) -> bool:
        return all(each.words == self.summaries[0].words for each in self.summaries)

    @property
    def is_pair(self) -> bool:
        """Whether two things are compared that have a difference."""
        return len(self.names) == 2 and self.are_alike

    def _printed(self) -> Iterator[Block]:
        for section in self.sections:
            if section is not self.sections[0]:
                yield Paragraph("")
            yield from _section(section)

    def table(self) -> Table | None:
        rolls, found = self.summaries, measures.overall(self.summaries)
        if not found or len(rolls) > Chart.MOST_SERIES:  # otherwise each chart's table gives the values
            found = _choices(rolls, _FEW)
        table = _each_roll(["roll"], self.names, rolls, found)
        return _with_gain(table, _GAIN) if self.is_pair else table

    def panels(self) -> Iterator[Panel]:
        rolls = self.summaries
        if not (are_joint := any(each.labels for each in rolls)):
            values, charts = view.drawn_values(rolls[: Chart.MOST_SERIES]), self.value_charts(self.names)
            rows = values[:MOST_ROWS]
            for chart, measure_of in zip(charts, (measures.exactly, measures.at_least), strict=False):
                columns = self._columns(self._each(list(map(measure_of, rows))), "")
                yield self._with_table(chart, rows, columns, len(values) - len(rows))
        if are_joint or _FEW < len(rolls) <= _MOST_NAMED_BARS:  # so many lines are hard to read
            names = [f"{number}. {name}" for number, name in enumerate(self.names, 1)]
            for measure in _choices(rolls, _FEW):
                bars = Series.of(measure.name, zip(names, map(measure.figure, rolls), strict=True))
                yield Chart(measure.name, measure.title, "roll", [bars], True, names, measure.is_chance)

    def _each(self, found: Sequence[Measure]) -> list[list[Figure]]:
        return [
            [measure.figure(roll, 2) for measure in found] for roll in self.summaries[: Chart.MOST_SERIES]
        ]

    def _columns(self, figures: Sequence[Sequence[Figure]], what: str) -> list[Column]:
        """Return a column for each thing that is compared and, for a pair, one of their difference."""
        columns = [Column(self.names[n], f"{_letter(n)} {what}", cells) for n, cells in enumerate(figures)]
        if self.is_pair:
            columns.append(Column(_GAIN, _SHORT_GAIN, list(map(Figure.less, figures[1], figures[0]))))
        return columns

    def _with_table(self, chart: Chart, rows: Sequence[Outcome], columns: list[Column], more: int) -> Chart:
        note = _IN_POINTS if self.is_pair and chart.is_chance else ""
        table = Table(chart.title, [chart.across], rows, columns, note, unlisted=more)
        return chart.but(table=table, left_out=len(self.names) - len(chart.series))

    def pictured(self) -> Sequence[Panel]:
        raise BoxcarsError(
            "A chart shows single rolls, rolls with one range each, or one roll with two. Split the text."
        )

    def _refuse_what_no_picture_holds(self) -> None:
        if not self.are_alike:
            raise BoxcarsError("These rolls have different kinds of result. Chart them apart.")
        Chart.refuse_a_crowd(len(self.names))


class Compared(Several):
    """Rolls with no range."""

    def _printed(self) -> Iterator[Block]:
        rolls, names = self.summaries, [each.name or "" for each in self.summaries]
        fit = all(0 < len(name) <= _LONGEST_LABEL for name in names)
        if not (fit and len(set(names)) == len(names) > _SIDE_BY_SIDE):
            names = [_letter(n) if len(rolls) <= 26 else str(n + 1) for n in range(len(rolls))]
            for name, each in zip(names, rolls, strict=True):
                yield Paragraph(f"{name}  {each.name or each.text}: {each.reading}", "item")
        if len(rolls) <= _SIDE_BY_SIDE and all(each.chances for each in rolls) and _have_thresholds(rolls):
            yield from self._side_by_side()
        else:
            yield from _printed_rolls([""], names, rolls, self.is_pair)

    def _side_by_side(self) -> Iterator[Block]:
        """Print the tables of both charts as one, with the mean and the spread at its foot."""
        rolls, foot = self.summaries, measures.mean_and_spread(self.summaries)
        values = sorted({chance.place for each in rolls for chance in each.likely(PRINTED_TAIL)})
        values = values[:: -(-len(values) // PRINTED_ROWS)]
        exactly = self._columns(self._each([*map(measures.exactly, values), *foot]), "exactly")
        at_least = self._columns(self._each([*map(measures.at_least, values), *foot]), "at least")
        footless = [each.but(cells=[*each.cells[: len(values)], "", ""]) for each in at_least[: len(rolls)]]
        columns = exactly[: len(rolls)] + footless + at_least[len(rolls) :]
        yield Table("", [""], [*values, *(measure.short for measure in foot)], columns)
        if self.is_pair:
            compares = "compares the chances of at least each value"
            yield Paragraph(f"{_SHORT_GAIN} {compares}, in percentage points.", "note")
        if not all({chance.place for chance in each.chances} <= set(values) for each in rolls):
            yield Paragraph("Not every value has a row; --csv lists each.", "abridged")

    def pictured(self) -> Sequence[Panel]:
        self._refuse_what_no_picture_holds()
        return list(self.value_charts(self.names))


class Sweeps(Several):
    """Rolls with one range each."""

    @cached_property
    def names(self) -> list[str]:
        return list(map(name_of, self.sections))

    @cached_property
    def across(self) -> str:
        return " or ".join(dict.fromkeys(section.part.ranges[0].name for section in self.sections))

    @cached_property
    def steps(self) -> list[int | str]:
        """The values of all the ranges: the numbers in order, and then the words as they were given."""
        steps = dict.fromkeys(step for section in self.sections for step in section.part.ranges[0].values)
        return [*sorted(s for s in steps if isinstance(s, int)), *(s for s in steps if isinstance(s, str))]

    def _along(self, measure: Measure) -> list[list[Figure]]:
        """Return each sweep's figure at each step."""
        sweeps = [section.by_point() for section in self.sections[: Chart.MOST_SERIES]]
        return [[measure.figure(rolls.get((step,)), 2) for step in self.steps] for rolls in sweeps]

    def _printed(self) -> Iterator[Block]:
        points = {tuple(roll.row.at for roll in section.summaries) for section in self.sections}
        if not (self.is_pair and len(points) == 1):
            yield from super()._printed()
            return
        for n, sweep in enumerate(self.sections):
            start = sweep.summaries[0]
            yield Paragraph(f"{_letter(n)}  {name_of(sweep)}, from {start.text} ({start.reading})", "item")
        leading = measures.leading(self.summaries)
        columns = [column for each in leading for column in self._columns(self._along(each), each.short)]
        yield Table("", [self.across], self.steps, columns)
        if leading[-1].is_chance:
            yield Paragraph(_IN_POINTS, "note")
        for n, sweep in enumerate(self.sections):
            if sweep.part.wanted:
                yield Paragraph(f"{_letter(n)}: {reached(sweep)}", "reading")

    def table(self) -> Table | None:
        if len(self.sections) > 1:
            return None
        rolls = self.sections[0].by_point()
        return _each_roll([self.across], [*rolls], [*rolls.values()], _choices(self.summaries, _FEW))

    def panels(self) -> Iterator[Panel]:
        first, choices = self.summaries[0], _choices(self.summaries, _MOST_THRESHOLDS)
        has_few_words = 2 < len(measures.words_of(self.summaries)) <= _FEW and not first.labels
        if self.reached():
            choices.sort(key=lambda measure: measure.of is not measures.PASSING.of)
        elif len(self.sections) == 1 and has_few_words and not first.shipped:
            yield self._every_result()
        yield from map(self._chart_of, choices)

    def pictured(self) -> Sequence[Panel]:
        self._refuse_what_no_picture_holds()
        if len(self.sections) > 1:
            return list(map(self._chart_of, measures.leading(self.summaries)))
        if self.summaries[0].kind == "word":
            return [self._every_result()]
        chief = self._chart_of(measures.chief(self.summaries))
        return [chief] if self.summaries[0].words else [chief, self._every_result()]

    def _chart_of(self, measure: Measure) -> Chart:
        chart = self._chart(measure, self.names, figures := self._along(measure))
        return self._with_table(chart, self.steps, self._columns(figures, ""), 0) if figures[1:] else chart

    def _every_result(self) -> Chart:
        """Return a lone sweep's chart with a line for each word or tally, or for each of a few thresholds."""
        found = measures.by_value(self.summaries, 5) or measures.overall(self.summaries)
        Chart.refuse_a_crowd(len(found))
        every = found[0]._replace(name="Every result", title="chance" if found[0].is_chance else "mean")
        return self._chart(every, [each.name for each in found], [self._along(each)[0] for each in found])

    def _chart(self, measure: Measure, names: Sequence[str], figures: Sequence[Sequence[Figure]]) -> Chart:
        series = [Series.of(names[n], zip(self.steps, line, strict=True)) for n, line in enumerate(figures)]
        words = [step for step in self.steps if isinstance(step, str)]
        return Chart(measure.name, measure.title, self.across, series, bool(words), words, measure.is_chance)


class Grids(Several):
    """One roll with two ranges."""

    def table(self) -> None:
        return None

    def panels(self) -> Iterator[Panel]:
        whose = ", for the roll before “vs”" if self.summaries[0].is_duel else ""
        for measure in _choices(self.summaries, _MOST_THRESHOLDS):
            yield _grid(self.sections[0], measure._replace(title=measure.title + whose))

    def pictured(self) -> Sequence[Panel]:
        return [_grid(self.sections[0], measures.chief(self.summaries))]

    def details(self) -> Iterator[Detail]:
        for roll in self.sections[0].by_point().values():
            yield Detail(roll.text, roll.reading, [(m.name, m.figure(roll)) for m in _choices([roll], 4)])


def _letter(place: int) -> str:
    return chr(ord("A") + place)


def _choices(rolls: Sequence[Summary], thresholds: int) -> list[Measure]:
    return measures.all_of(rolls, thresholds)[:_MOST_MEASURES]


def _have_thresholds(rolls: Sequence[Summary]) -> bool:
    return not any(roll.words or roll.asked for roll in rolls)


def _section(section: Section) -> Iterator[Block]:
    names, rolls = section.range_names(), section.by_point()
    yield Paragraph(section.part.text, "reading")
    ends = section.summaries[:: max(len(section.summaries) - 1, 1)]
    for lead, roll in zip(("From", "to"), ends, strict=False):
        yield Paragraph(f"{lead} {roll.text} ({roll.reading})" if names else roll.reading, "item")
    if len(names) == 2:
        table = _grid(section, measures.chief(section.summaries)).table
        yield Paragraph(f"The {table.caption}: {names[0]} down, {names[1]} across")
        yield table.but(down=[""])
    else:
        yield from _printed_rolls(names or [""], [*rolls], [*rolls.values()], with_gain=False)
    if section.part.wanted:
        yield Paragraph(reached(section), "reading")


def _grid(section: Section, measure: Measure) -> Grid:
    rolls, names = section.by_point(), section.range_names()
    down, across = (each.values for each in section.part.ranges)
    columns = [Column(str(x), str(x), [measure.figure(rolls[y, x]) for y in down]) for x in across]
    numbers = [0, 1] if measure.is_chance else [measure.of(roll) or 0 for roll in rolls.values()]
    table = Table(measure.title, names[:1], down, columns)
    return Grid(measure.name, table, names[1], (min(numbers), max(numbers)), measure.is_chance)


def _each_roll(down: list[str], rows: Sequence[Outcome], rolls: list[Summary], found: list[Measure]) -> Table:
    decimals = 1 if _have_thresholds(rolls) else 2
    columns = [Column(m.name, m.short, [m.figure(roll, decimals) for roll in rolls]) for m in found]
    return Table("Summary of each roll", down, rows, columns)


def _with_gain(table: Table, name: str) -> Table:
    """Return a table of two rolls with a last row, of their difference."""
    gains = map(Figure.less, *reversed(table.figures()))
    columns = [each.but(cells=[*each.cells, gain]) for each, gain in zip(table.columns, gains, strict=True)]
    return table.but(rows=[*table.rows, name], columns=columns)


def _printed_rolls(
    down: list[str], rows: Sequence[Outcome], rolls: list[Summary], with_gain: bool
) -> Iterator[Block]:
    table = _each_roll(down, rows, rolls, found := measures.all_of(rolls, _FEW))
    yield _with_gain(table, _SHORT_GAIN) if with_gain else table
    if _have_thresholds(rolls):
        first = next(measure for measure in found if measure.is_chance and measure.short)
        yield Paragraph(f"{first.short} is the {first.title}, and so on.", "note")
    if with_gain:
        yield Paragraph(_IN_POINTS, "note")
