"""Odds, simulations and audits laid out as paragraphs and tables, for a terminal or a notebook to dress."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, assert_never

from boxcars.explain.values import shown
from boxcars.render import figures, measures
from boxcars.render.figures import decimal, percent
from boxcars.render.odds_view import NEARLY_ALL, Entry, marginal, reached, usual_values, view_of
from boxcars.render.report import Chance, Finding, Report, Sampled, Section, Summary

_MOST_ROWS = 45
_TAIL = 0.0001
_SIDE_BY_SIDE = 3
_MOST_THRESHOLDS = 6
_GAIN = "B - A"
_LONGEST_LABEL = 40
_FINDINGS = {
    "never-ends": "Can never end",
    "worse-with-more": "Worse with more",
    "worse-at-some": "Worse at some numbers",
    "no-change": "Changes nothing",
    "choices": "Choices compared",
    "near-certain": "All but certain",
}


class Paragraph(NamedTuple):
    text: str
    role: Literal["figures", "reading", "item", "note", "abridged"] = "figures"
    """An "abridged" one says that a table leaves values out, and that the command's CSV has them all."""


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    bars: list[float] | None = None
    labels: int = 1
    """How many of the first columns name the row."""


Block = Paragraph | Grid
_IN_POINTS = Paragraph("A difference of two chances is in percentage points.", "note")


def lay_out(report: Report[Summary]) -> Iterator[Block]:
    view = view_of(report)
    match view.shape:
        case "single":
            yield from _single(view.summaries[0])
        case "compared":
            yield from _compared(view.summaries)
        case "sweeps" if _are_a_pair(view.sections):
            yield from _two_sweeps(*view.sections)
        case "sweeps" | "grid" | "mixed":
            for section in view.sections:
                if section is not view.sections[0]:
                    yield Paragraph("")
                yield from _ranged(section)
        case _:
            assert_never(view.shape)
    yield from (Paragraph(note, "item") for note in view.notes)
    yield from _simulated([summary.sampled for summary in view.summaries if summary.sampled])


def _simulated(samples: Sequence[Sampled]) -> Iterator[Paragraph]:
    if stopped := sum(sample.stopped for sample in samples):
        made = f"Stopped early, after {sum(sample.n for sample in samples):,} rolls"
        yield Paragraph(f"{made} in all." if stopped > 1 else f"{made}.")
    elif samples:
        n = samples[0].n
        of_each = f" of each. {figures.margin_of(n)}" if len(samples) > 1 else ""
        yield Paragraph(f"Simulated: {n:,} rolls{of_each}.", "note")


def _single(summary: Summary) -> Iterator[Block]:
    yield Paragraph(f"{summary.name}: {summary.reading}" if summary.name else summary.reading, "reading")
    if asked := summary.asked:
        fraction = "" if asked.fraction is None else f" = {shown(asked.fraction)}"
        yield Paragraph(f"at least {shown(asked.value)}: {figures.chance_in_words(asked.p)}{fraction}")
        return
    chances, exact = summary.chances, summary.exact
    with_fractions = bool(exact and exact.with_fractions)
    if len(summary.labels) == 2 and not with_fractions and (grid := list(_joint(summary))):
        yield from grid
        return
    groups = [[chance] for chance in chances] if with_fractions else _grouped(summary)
    if groups:
        yield _each_value(summary, groups, with_fractions)
    yield from _in_short(summary)
    if len(groups) < len(chances) and not summary.goes_higher:
        yield Paragraph(f"Some of the {len(chances):,} values share a row; --csv lists each.", "abridged")
    if exact and with_fractions and exact.unlisted:
        yield Paragraph(f"Values not listed have a chance of {exact.unlisted:.1g} in all.", "note")
    if exact and with_fractions and exact.error:
        yield Paragraph(f"A chance that is only bounded is within {exact.error:.1g} of the truth.", "note")


def _each_value(summary: Summary, groups: Sequence[Sequence[Chance]], with_fractions: bool) -> Grid:
    shares = [
        group[0].p if len(group) == 1 else min(sum(each.p for each in group), NEARLY_ALL) for group in groups
    ]
    columns = {
        summary.unit or ", ".join(summary.labels) or "result": [_span(summary, group) for group in groups],
        "came up" if summary.sampled else "exactly": [percent(share) for share in shares],
    }
    if summary.sampled:
        intervals = [group[0].interval if len(group) == 1 else None for group in groups]
        columns["95% interval"] = [" to ".join(map(percent, interval or ())) for interval in intervals]
    if summary.kind != "truth" and summary.is_ranked:
        columns["at least"] = [percent(group[0].at_least) for group in groups]
    if with_fractions:
        columns["fraction"] = [shown(chance.fraction or "only bounded") for chance in summary.chances]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Grid(list(columns), rows, None if with_fractions else shares)


def _joint(summary: Summary) -> Iterator[Block]:
    """Yield two tallies as a grid, without the rows and columns that hardly ever come up."""
    cells, rows, columns = (marginal(summary, places) for places in ([0, 1], [0], [1]))
    down, across = (usual_values([summary], place, _TAIL) for place in (0, 1))
    if not 0 < max(len(down), len(across)) <= _MOST_ROWS:
        return
    yield Paragraph(f"The chance of each pair: {summary.labels[0]} down, {summary.labels[1]} across")
    table = [[shown(y), *(percent(cells.get((y, x)), 1) for x in across), percent(rows[y,], 1)] for y in down]
    table.append(["all", *(percent(columns[x,], 1) for x in across), ""])
    yield Grid(["", *map(shown, across), "all"], table)
    if len(down) * len(across) < len(rows) * len(columns):
        yield Paragraph(
            f"Values under {percent(_TAIL)} have no row or column; --csv lists each pair.", "abridged"
        )


def _grouped(summary: Summary) -> Sequence[Sequence[Chance]]:
    """Return the values of each row. A long list folds each far tail into one, and its middle into bands."""
    chances = summary.chances
    if not summary.is_ranked or (len(chances) <= _MOST_ROWS and (not summary.unlisted or summary.words)):
        return [[chance] for chance in chances]
    middle = figures.likely(summary, _TAIL)
    start = chances.index(middle[0])
    bands = [[chance] for chance in middle]
    if len(middle) > _MOST_ROWS:
        width = figures.round_step(middle[-1].place - middle[0].place, _MOST_ROWS)
        bands = [list(band) for _, band in groupby(middle, lambda chance: chance.place // width)]
    return [group for group in (chances[:start], *bands, chances[start + len(middle) :]) if group]


def _span(summary: Summary, group: Sequence[Chance]) -> str:
    first, last = shown(group[0].value), shown(group[-1].value)
    if len(group) == 1:
        return first
    if summary.goes_higher and group[-1] is summary.chances[-1]:
        return f"{first} or more"
    return (
        f"{last} or less" if summary.goes_lower and group[0] is summary.chances[0] else f"{first} to {last}"
    )


def _in_short(summary: Summary) -> Iterator[Paragraph]:
    exact, sampled = summary.exact, summary.sampled
    if summary.kind == "number" and summary.mean is not None:
        said = [f"mean {decimal(summary.mean)}", f"spread {decimal(summary.spread)}"]
        if sampled and sampled.mean_interval:
            said[0] += " (95%: {:.4f} to {:.4f})".format(*sampled.mean_interval)
        ends = {"lowest": exact.lowest, "highest": exact.highest} if exact else {}
        said += [f"{end} {shown(value)}" for end, value in ends.items() if value is not None]
        yield Paragraph(", ".join(said))
        if exact and exact.mean_fraction is not None:
            yield Paragraph(f"exact mean {shown(exact.mean_fraction)}")
        if every := summary.every:
            yield Paragraph(f"mean time {decimal(summary.mean * every[0])} {every[1]}s")
    if summary.passing is not None and summary.kind != "truth" and not summary.is_duel:
        yield Paragraph(f"{measures.pass_name(summary)}: {figures.chance_in_words(summary.passing)}")
    if exact and exact.win_eventually is not None:
        yield Paragraph(
            f"If ties are rolled again, the first wins {percent(exact.win_eventually)} of the time."
        )


def _ranged(section: Section[Entry]) -> Iterator[Block]:
    names, found = section.axis_names(), {point: entry.now for point, entry in section.by_point().items()}
    yield Paragraph(section.text, "reading")
    ends = section.answers[:: max(len(section.answers) - 1, 1)]
    for lead, (_, summary, _) in zip(("From", "to"), ends, strict=False):
        yield Paragraph(f"{lead} {summary.text} ({summary.reading})" if names else summary.reading, "item")
    summaries = list(found.values())
    if len(names) == 2:
        measure, (down, across) = measures.headline(summaries), (axis.values for axis in section.axes)
        yield Paragraph(f"The {measure.name}: {names[0]} down, {names[1]} across")
        yield Grid(
            ["", *map(str, across)], [[str(y), *(measure.text(found[y, x]) for x in across)] for y in down]
        )
    else:
        yield from _rows(summaries, names or [""], [list(map(str, point)) or [""] for point in found])
    if section.wanted:
        yield Paragraph(reached(section), "reading")


def _are_a_pair(sweeps: Sequence[Section[Entry]]) -> bool:
    """Return whether these are two sweeps over the same range, with results of one kind."""
    kinds = {tuple(entry.now.words or ()) for sweep in sweeps for entry in sweep.answers}
    return len(sweeps) == 2 and len(kinds) == 1 and list(sweeps[0].points) == list(sweeps[1].points)


def _two_sweeps(first: Section[Entry], second: Section[Entry]) -> Iterator[Block]:
    for label, sweep in (("A", first), ("B", second)):
        start = sweep.answers[0].now
        yield Paragraph(f"{label}  {sweep.label or sweep.text}, from {start.text} ({start.reading})", "item")
    columns = measures.leading([entry.now for entry in (*first.answers, *second.answers)])
    header = [" or ".join(dict.fromkeys(sweep.axes[0].name for sweep in (first, second)))]
    for measure in columns:
        header += [f"A {measure.short}", f"B {measure.short}", _GAIN]
    rows, others = [], second.by_point()
    for point, entry in first.by_point().items():
        a, b = entry.now, others[point].now
        cells = (cell for each in columns for cell in (each.text(a, 2), each.text(b, 2), each.gain(a, b)))
        rows.append([str(point[0]), *cells])
    yield Grid(header, rows)
    if columns[-1].is_chance:
        yield _IN_POINTS
    for label, sweep in (("A", first), ("B", second)):
        if sweep.wanted:
            yield Paragraph(f"{label}: {reached(sweep)}", "reading")


def _rows(
    summaries: Sequence[Summary], names: list[str], labels: list[list[str]], with_gain: bool = False
) -> Iterator[Block]:
    """Yield a table with a row for each roll and, for two, their difference if that is wanted."""
    columns = measures.in_columns(summaries, _MOST_THRESHOLDS)
    has_thresholds = not (summaries[0].asked or any(each.words for each in summaries))
    decimals = [1 if has_thresholds and measure.is_chance else 2 for measure in columns]
    rows = [
        [*label, *(measure.text(summary, places) for measure, places in zip(columns, decimals, strict=True))]
        for label, summary in zip(labels, summaries, strict=True)
    ]
    if with_gain:
        rows.append([_GAIN, *(measure.gain(summaries[0], summaries[1]) for measure in columns)])
    yield Grid([*names, *(measure.short for measure in columns)], rows, labels=len(names))
    if has_thresholds:
        first = columns[2]
        yield Paragraph(f"{first.short} is the {first.title.lower()}, and so on.", "note")
    if with_gain:
        yield _IN_POINTS


def _compared(summaries: Sequence[Summary]) -> Iterator[Block]:
    names = [each.name or "" for each in summaries]
    if len(set(names)) == len(names) > _SIDE_BY_SIDE and all(
        0 < len(name) <= _LONGEST_LABEL for name in names
    ):
        yield from _rows(summaries, [""], [[name] for name in names])
        return
    labels = [chr(ord("A") + n) if len(summaries) <= 26 else str(n + 1) for n in range(len(summaries))]
    for label, each in zip(labels, summaries, strict=True):
        yield Paragraph(f"{label}  {each.name or each.text}: {each.reading}", "item")
    is_pair = len(summaries) == 2 and summaries[0].words == summaries[1].words
    numbers = all(each.kind == "number" and each.chances for each in summaries)
    if len(summaries) > _SIDE_BY_SIDE or not numbers or summaries[0].asked:
        yield from _rows(summaries, [""], [[label] for label in labels], with_gain=is_pair)
        return
    places = sorted({chance.place for each in summaries for chance in figures.likely(each, _TAIL)})
    places = places[:: -(-len(places) // _MOST_ROWS)]
    header = ["", *(f"{label} {what}" for what in ("exactly", "at least") for label in labels)]
    rows, gains = list[list[str]](), list[measures.Measure]()
    for place in places:
        both = (measures.exactly(place), measures.at_least(place))
        rows.append([shown(place), *(measure.text(each, 2) for measure in both for each in summaries)])
        gains.append(both[1])
    for measure in (measures.MEAN, measures.SPREAD):
        rows.append([measure.short, *map(measure.text, summaries), *[""] * len(summaries)])
        gains.append(measure)
    if is_pair:
        first, second = summaries
        cells = [[*row, measure.gain(first, second)] for row, measure in zip(rows, gains, strict=True)]
        yield Grid([*header, _GAIN], cells)
        yield Paragraph(f"{_GAIN} compares the chances of at least each value, in percentage points.", "note")
    else:
        yield Grid(header, rows)
    if not all({chance.place for chance in each.chances} <= set(places) for each in summaries):
        yield Paragraph("Not every value has a row; --csv lists each.", "abridged")


def lay_out_audit(reading: str, findings: Sequence[Finding]) -> Iterator[Block]:
    yield Paragraph(reading, "reading")
    if not any(finding.kind in _FINDINGS for finding in findings):
        yield Paragraph("Nothing to warn of.")
    for kind, found in groupby(findings, lambda finding: finding.kind):
        yield Paragraph("")
        yield Paragraph(_FINDINGS.get(kind, "How heavy, on average"), "reading")
        if kind in _FINDINGS:
            yield from (Paragraph(f"- {finding.message}", "item") for finding in found)
        else:
            rows = [
                [
                    f.rolls[0] + (" (estimate)" if "sampled" in f.figures else ""),
                    f"{f.figures['dice']:,.1f}",
                    f"{f.figures['waves']:,.1f}",
                ]
                for f in found
            ]
            yield Grid(["", "dice thrown", "waves"], rows)
