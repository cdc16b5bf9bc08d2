"""The ways to look at some odds: a panel for each choice under the page's Show."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import assert_never

from boxcars.explain.values import Outcome
from boxcars.render import figures, measures
from boxcars.render.figures import percent
from boxcars.render.measures import Measure, capital, spoken
from boxcars.render.odds_view import Entry, OddsView
from boxcars.render.page.joint import lay_out_joint
from boxcars.render.page.parts import (
    EXACTLY,
    MOST_ROWS,
    MOST_SERIES,
    TAIL,
    Detail,
    Panel,
    Panels,
    Point,
    Series,
    Table,
    cell,
    chart,
    edge,
    grid,
    table,
    typeset,
)
from boxcars.render.report import Chance, Section, Setting, Summary

_FEW_VALUES = 12
_MOST_PAIRED_BARS = 24
_MOST_NAMED_BARS = 60
_MOST_CHOICES = 12
_MOST_COLUMNS = 6


def lay_out(view: OddsView) -> Panels:
    entries = view.entries
    shape = "single" if len(entries) == 1 else view.shape  # a range of one value would be a chart of one dot
    match shape:
        case "single" if entries[0].now.labels:
            return lay_out_joint(entries[0])
        case "single":
            return Panels(list(_by_value(entries)), [_single_table(entries[0])])
        case "sweeps":
            return _sweeps(view.sections) if len(view.sections) <= MOST_SERIES else _compared(entries)
        case "grid":
            return _grids(view.sections[0])
        case "compared" | "mixed":
            return _compared(entries)
        case _:
            assert_never(shape)


def _drawn(summary: Summary) -> Sequence[Chance]:
    is_short = summary.words or (len(summary.chances) <= _FEW_VALUES and not summary.unlisted)
    return summary.chances if is_short else figures.likely(summary, TAIL)


def _sides(entries: Sequence[Entry]) -> list[tuple[str, Summary]]:
    """Return a name for each roll and, where there is room, for the same roll in the shipped game."""
    if len(entries) == 1 and entries[0].before:
        return [("edited", entries[0].now), ("shipped", entries[0].before)]
    before = [(f"{each.name} (shipped)", each.before) for each in entries if each.before]
    now = [(each.name, each.now) for each in entries[:MOST_SERIES]]
    return now + before if len(now) + len(before) <= _MOST_COLUMNS else now


def _value_name(summaries: Sequence[Summary]) -> str:
    units = {each.unit for each in summaries}
    return capital((units.pop() if len(units) == 1 else None) or "result")


def _values(summaries: Sequence[Summary]) -> list[Outcome]:
    numbers = {chance.place for each in summaries if not each.words for chance in _drawn(each)}
    return [*sorted(numbers), *measures.words_of(summaries)]


def _by_value(entries: Sequence[Entry]) -> Iterator[Panel]:
    sides = _sides(entries)
    summaries = [summary for _, summary in sides]
    values, words = _values(summaries), measures.words_of(summaries)
    is_paired = len(entries) == 1 and len(values) <= _MOST_PAIRED_BARS
    as_bars = len(sides) == 1 or is_paired or len(words) == len(values)
    kinds = [("Exactly", EXACTLY, measures.exactly, attrgetter("p"))]
    if not words:
        kinds.append(("At least", "Chance of at least this", measures.at_least, attrgetter("at_least")))
    for name, up, measure_of, height in kinds:
        series = [
            Series(
                label, [Point(each.value, height(each), percent(height(each), 1)) for each in _drawn(summary)]
            )
            for label, summary in sides
        ]
        panel: Panel = {
            "name": name,
            "chart": chart(series, _value_name(summaries), up, as_bars=as_bars, order=words),
        }
        if len(entries) > 1:
            shown = entries[:MOST_SERIES]
            rows = (
                [spoken(v), *(cell(each, measure_of(v), 2) for each in shown)] for v in values[:MOST_ROWS]
            )
            headings = [_value_name(summaries), *(each.name for each in shown)]
            panel["table"] = table(up, headings, rows, max(len(values) - MOST_ROWS, 0))
        yield panel


def _single_table(entry: Entry) -> Table:
    summaries = [entry.now, *filter(None, [entry.before])]
    kind, drawn = entry.now.kind, _values(summaries)
    everything = measures.words_of(summaries) or sorted({c.place for s in summaries for c in s.chances})
    first = everything.index(drawn[0]) if drawn else 0
    start = max(min(first, len(everything) - MOST_ROWS), 0)
    listed = everything[start : start + MOST_ROWS]
    columns = {"Exactly": measures.exactly}
    if kind != "truth" and entry.now.is_ranked:
        columns["At least" if kind == "number" else "This or better"] = measures.at_least
    rows = ([spoken(value), *(cell(entry, of(value), 2) for of in columns.values())] for value in listed)
    last = everything.index(drawn[-1]) if drawn else 0
    whole = table(
        f"Odds of {entry.name}", [_value_name(summaries), *columns], rows, len(everything) - len(listed)
    )
    whole["usual"] = first - start, last + 1 - start
    return whole


def _summary_table(heading: str, entries: Sequence[Entry], *, by_value: bool) -> Table:
    summaries = [entry.now for entry in entries]
    columns = measures.overall(summaries)
    if by_value or not columns:
        columns = measures.all_of(summaries, _MOST_COLUMNS)
    rows = ([entry.name, *(cell(entry, column) for column in columns)] for entry in entries)
    return table("Summary of each roll", [heading, *(column.name for column in columns)], rows)


def _compared(entries: Sequence[Entry]) -> Panels:
    panels = [] if any(entry.now.labels for entry in entries) else list(_by_value(entries))
    is_cut = bool(panels) and len(entries) > MOST_SERIES
    if not panels or _MOST_COLUMNS < len(entries) <= _MOST_NAMED_BARS:  # so many lines are hard to read
        names = [f"{number}. {entry.name}" for number, entry in enumerate(entries, 1)]
        summaries = [entry.now for entry in entries]
        for measure in measures.all_of(summaries, _MOST_COLUMNS):
            bars = [_series(measure.name, dict(zip(names, summaries, strict=True)), measure)]
            drawn = chart(
                bars,
                "Roll",
                _title(measure, summaries),
                as_bars=True,
                order=names,
                is_chance=measure.is_chance,
            )
            panels.append({"name": measure.name, "chart": drawn})
    notes = (
        [f"A chart of each result shows the first {MOST_SERIES} of {len(entries):,} rolls."] if is_cut else []
    )
    return Panels(panels, [_summary_table("Roll", entries, by_value=is_cut)], notes=notes)


def _series(name: str, summaries: Mapping[Setting, Summary], measure: Measure) -> Series:
    points = [(step, measure.of(summary), typeset(measure, summary)) for step, summary in summaries.items()]
    return Series(name, [Point(step, height, text) for step, height, text in points if height is not None])


def _sweeps(sections: Sequence[Section[Entry]]) -> Panels:
    across = capital(" or ".join(dict.fromkeys(section.axes[0].name for section in sections)))
    steps = list(dict.fromkeys(step for section in sections for step in section.axes[0].values))
    words = [step for step in steps if isinstance(step, str)]
    steps = [*sorted(step for step in steps if isinstance(step, int)), *words]
    found = [{point[0]: entry for point, entry in section.by_point().items()} for section in sections]
    names = [section.label or section.text for section in sections]
    summaries = [entry.now for each in found for entry in each.values()]
    lines = [(name, {s: e.now for s, e in each.items()}) for name, each in zip(names, found, strict=True)]
    if 2 * len(lines) <= _MOST_COLUMNS:
        for name, each in zip(names, found, strict=True):
            if before := {step: entry.before for step, entry in each.items() if entry.before}:
                lines.append((f"{name} (shipped)", before))

    def panel(name: str, up: str, drawn: Sequence[Series], is_chance: bool = True) -> Panel:
        return {
            "name": name,
            "chart": chart(drawn, across, up, as_bars=bool(words), order=words, is_chance=is_chance),
        }

    panels = []
    choices = measures.all_of(summaries, _MOST_CHOICES)
    if any(section.wanted for section in sections):
        choices.sort(key=lambda measure: measure.of is not measures.PASSING.of)
    for measure in choices:
        drawn = [_series(*line, measure) for line in lines]
        panels.append(panel(measure.name, _title(measure, summaries), drawn, measure.is_chance))
        if len(sections) > 1:
            rows = (
                [spoken(s), *(cell(each[s], measure) if s in each else "–" for each in found)] for s in steps
            )
            panels[-1]["table"] = table(measure.name, [across, *names], rows)
    if len(sections) > 1:
        return Panels(panels)
    if (
        len(lines) == 1
        and not (summaries[0].labels or sections[0].wanted)
        and 2 < len(measures.words_of(summaries)) <= _MOST_COLUMNS
    ):
        each_word = [_series(word.name, lines[0][1], word) for word in measures.by_value(summaries, 0)]
        panels.insert(0, panel("Every result", "Chance", each_word))
    entries = [entry._replace(name=spoken(step)) for step, entry in found[0].items()]
    return Panels(panels, [_summary_table(across, entries, by_value=True)])


def _title(measure: Measure, summaries: Sequence[Summary]) -> str:
    """Return a name for the measure that can be read on a chart alone."""
    if measure is measures.MEAN:
        return f"Mean {_value_name(summaries).lower()}"
    if measure is measures.SPREAD:
        return f"Spread of {_value_name(summaries).lower()}"
    return measure.title or measure.name


def _grids(section: Section[Entry]) -> Panels:
    found = section.by_point()
    down, across = section.axes
    entries = [found[y, x] for y in down.values for x in across.values]
    summaries = [entry.now for entry in entries]
    edges = [
        edge(capital(name), axis.values)
        for name, axis in zip(section.axis_names(), section.axes, strict=True)
    ]
    whose = ", for the roll before “vs”" if summaries[0].is_duel else ""
    choices = measures.all_of(summaries, _MOST_CHOICES)

    def panel(measure: Measure) -> Panel:
        numbers = [measure.of(summary) or 0 for summary in summaries]
        low, high = (0, 1) if measure.is_chance else (min(numbers), max(numbers))
        heats = [(number - low) / (high - low or 1) for number in numbers]
        cells = [cell(entry, measure) for entry in entries]
        return {
            "name": measure.name,
            "grid": grid(_title(measure, summaries) + whose, edges[0], edges[1], heats, cells),
        }

    def detail(entry: Entry) -> Detail:
        told = measures.all_of([entry.now], 4)
        cells = [(each.name, cell(entry, each)) for each in told]
        return {"text": entry.now.text, "reading": capital(entry.now.reading), "figures": cells}

    return Panels(list(map(panel, choices)), details=list(map(detail, entries)))
