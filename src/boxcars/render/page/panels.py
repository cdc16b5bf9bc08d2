"""The ways to look at some odds: a panel for each choice under the page's Show."""

from collections.abc import Iterator, Mapping, Sequence

from boxcars.explain.values import Outcome
from boxcars.render import figures
from boxcars.render.figures import percent
from boxcars.render.json_form import Json
from boxcars.render.page import measures
from boxcars.render.page.joint import lay_out_joint
from boxcars.render.page.measures import EXACTLY, Measure, capital, spoken
from boxcars.render.page.parts import (
    MOST_ROWS,
    MOST_SERIES,
    TAIL,
    Cell,
    Entry,
    Point,
    Series,
    chart,
    edge,
    grid,
    table,
)
from boxcars.render.report import Chance, Section, Setting, Summary

_FEW_VALUES = 12
_MOST_PAIRED_BARS = 24
_MOST_NAMED_BARS = 60
_MOST_CHOICES = 12
_MOST_COLUMNS = 6
_AT_LEAST = Measure("Chance of at least this", lambda _: None)


def lay_out(sections: Sequence[Section[Entry]]) -> Json:
    """`panels` to choose from, `tables` that go with all of them, and the `details` of a grid's cells."""
    entries = [entry for section in sections for entry in section.answers]
    ranges = {len(section.axes) for section in sections}
    if len(entries) == 1 and entries[0].now.labels:
        return lay_out_joint(entries[0])
    if len(entries) == 1:
        return {"panels": list(_by_value(entries)), "tables": [_single_table(entries[0])]}
    if ranges == {2} and len(sections) == 1:
        return _grids(sections[0])
    if ranges == {1} and len(sections) <= MOST_SERIES:
        return _sweeps(sections)
    return _compared(entries)


def _drawn(summary: Summary) -> Sequence[Chance]:
    is_short = summary.words or (len(summary.chances) <= _FEW_VALUES and not summary.unlisted)
    return summary.chances if is_short else figures.likely(summary, TAIL)


def _sides(entries: Sequence[Entry]) -> list[tuple[str, Summary]]:
    """A series for each roll and, where there is room, for the same roll in the shipped game."""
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


def _by_value(entries: Sequence[Entry]) -> Iterator[Json]:
    sides = _sides(entries)
    summaries = [summary for _, summary in sides]
    values, words = _values(summaries), measures.words_of(summaries)
    is_paired = len(entries) == 1 and len(values) <= _MOST_PAIRED_BARS
    as_bars = len(sides) == 1 or is_paired or len(words) == len(values)
    for name, up, measure_of in [
        ("Exactly", EXACTLY, measures.exactly),
        ("At least", _AT_LEAST, measures.at_least),
    ]:
        if up is _AT_LEAST and words:
            return
        heights = [[(c.value, c.p if up is EXACTLY else c.at_least) for c in _drawn(s)] for s in summaries]
        series = [
            Series(label, [Point(value, height, percent(height, 1)) for value, height in own])
            for (label, _), own in zip(sides, heights, strict=True)
        ]
        panel = {
            "name": name,
            "chart": chart(series, _value_name(summaries), up, as_bars=as_bars, order=words),
        }
        if len(entries) > 1:
            shown = entries[:MOST_SERIES]
            rows = ([spoken(v), *(each.cell(measure_of(v), 2) for each in shown)] for v in values[:MOST_ROWS])
            headings = [_value_name(summaries), *(each.name for each in shown)]
            panel["table"] = table(up.name, headings, rows) | {"unlisted": max(len(values) - MOST_ROWS, 0)}
        yield panel


def _single_table(entry: Entry) -> Json:
    """`usual` is the run of rows that the chart draws. The rest are a tap away."""
    summaries = [entry.now, *filter(None, [entry.before])]
    kind, drawn = entry.now.kind, _values(summaries)
    everything = measures.words_of(summaries) or sorted({c.place for s in summaries for c in s.chances})
    first = everything.index(drawn[0]) if drawn else 0
    start = max(min(first, len(everything) - MOST_ROWS), 0)
    listed = everything[start : start + MOST_ROWS]
    columns = {"Exactly": measures.exactly}
    if kind != "truth" and entry.now.is_ranked:
        columns["At least" if kind == "number" else "This or better"] = measures.at_least
    rows = ([spoken(value), *(entry.cell(of(value), 2) for of in columns.values())] for value in listed)
    last = everything.index(drawn[-1]) if drawn else 0
    return table(f"Odds of {entry.name}", [_value_name(summaries), *columns], rows) | {
        "usual": [first - start, last + 1 - start],
        "unlisted": len(everything) - len(listed),
    }


def _summary_table(heading: str, entries: Sequence[Entry], *, by_value: bool) -> Json:
    summaries = [entry.now for entry in entries]
    columns = measures.overall(summaries)
    if by_value or not columns:
        columns = measures.all_of(summaries, _MOST_COLUMNS)
    rows = ([entry.name, *map(entry.cell, columns)] for entry in entries)
    return table("Summary of each roll", [heading, *(column.name for column in columns)], rows)


def _compared(entries: Sequence[Entry]) -> Json:
    panels = [] if any(entry.now.labels for entry in entries) else list(_by_value(entries))
    is_cut = bool(panels) and len(entries) > MOST_SERIES
    if not panels or _MOST_COLUMNS < len(entries) <= _MOST_NAMED_BARS:  # so many lines are hard to read
        names = [f"{number}. {entry.name}" for number, entry in enumerate(entries, 1)]
        summaries = [entry.now for entry in entries]
        for measure in measures.all_of(summaries, _MOST_COLUMNS):
            bars = [_series(measure.name, dict(zip(names, summaries, strict=True)), measure)]
            drawn = chart(bars, "Roll", _titled(measure, summaries), as_bars=True, order=names)
            panels.append({"name": measure.name, "chart": drawn})
    return {
        "panels": panels,
        "tables": [_summary_table("Roll", entries, by_value=is_cut)],
        "notes": [f"A chart of each result shows the first {MOST_SERIES} of {len(entries):,} rolls."]
        * is_cut,
    }


def _series(name: str, summaries: Mapping[Setting, Summary], measure: Measure) -> Series:
    points = [(step, measure.of(summary), measure.text(summary)) for step, summary in summaries.items()]
    return Series(name, [Point(step, height, text) for step, height, text in points if height is not None])


def _sweeps(sections: Sequence[Section[Entry]]) -> Json:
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

    def panel(name: str, up: Measure, drawn: Sequence[Series]) -> Json:
        return {"name": name, "chart": chart(drawn, across, up, as_bars=bool(words), order=words)}

    panels = []
    for measure in measures.all_of(summaries, _MOST_CHOICES):
        panels.append(
            panel(measure.name, _titled(measure, summaries), [_series(*line, measure) for line in lines])
        )
        if len(sections) > 1:
            rows = (
                [spoken(s), *(each[s].cell(measure) if s in each else "–" for each in found)] for s in steps
            )
            panels[-1]["table"] = table(measure.name, [across, *names], rows)
    if any(section.wanted for section in sections):
        panels.sort(key=lambda each: each["name"] != measures.passing(summaries[0]).name)
    if len(sections) > 1:
        return {"panels": panels, "tables": []}
    if (
        len(lines) == 1
        and not (summaries[0].labels or sections[0].wanted)
        and 2 < len(measures.words_of(summaries)) <= _MOST_COLUMNS
    ):
        each_word = [_series(word.name, lines[0][1], word) for word in measures.by_value(summaries, 0)]
        panels.insert(0, panel("Every result", EXACTLY._replace(name="Chance"), each_word))
    entries = [entry._replace(name=spoken(step)) for step, entry in found[0].items()]
    return {"panels": panels, "tables": [_summary_table(across, entries, by_value=True)]}


def _titled(measure: Measure, summaries: Sequence[Summary]) -> Measure:
    """Named so that it can be read on a chart alone."""
    if measure in (measures.MEAN, measures.SPREAD):
        of = " of" * (measure is measures.SPREAD)
        return measure._replace(name=f"{measure.name}{of} {_value_name(summaries).lower()}")
    if not measure.is_chance or measure.name.startswith("Chance"):
        return measure
    if measure is measures.IN_THE_END:
        return measure._replace(name="Chance to win if ties are rolled again")
    return measure._replace(name=f"Chance of {measure.name[:1].lower()}{measure.name[1:]}")


def _grids(section: Section[Entry]) -> Json:
    found = section.by_point()
    down, across = section.axes
    entries = [found[y, x] for y in down.values for x in across.values]
    summaries = [entry.now for entry in entries]
    edges = [
        edge(capital(name), axis.values)
        for name, axis in zip(section.axis_names(), section.axes, strict=True)
    ]
    whose = ", for the roll before “vs”" if "win" in (summaries[0].words or ()) else ""
    choices = measures.all_of(summaries, _MOST_CHOICES)

    def panel(measure: Measure) -> Json:
        numbers = [measure.of(summary) or 0 for summary in summaries]
        low, high = (0, 1) if measure.is_chance else (min(numbers), max(numbers))
        heats = [(number - low) / (high - low or 1) for number in numbers]
        cells = [entry.cell(measure) for entry in entries]
        return {
            "name": measure.name,
            "grid": grid(_titled(measure, summaries).name + whose, edges[0], edges[1], heats, cells),
        }

    def detail(entry: Entry) -> Json:
        told = measures.all_of([entry.now], 4)
        cells: list[tuple[str, Cell]] = [(each.name, entry.cell(each)) for each in told]
        return {"text": entry.now.text, "reading": capital(entry.now.reading), "figures": cells}

    return {"panels": [panel(each) for each in choices], "tables": [], "details": list(map(detail, entries))}
