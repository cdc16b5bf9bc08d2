"""Odds, simulations and audits laid out as lines and tables, for a terminal or a notebook to dress."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from boxcars.explain.values import shown
from boxcars.render import figures
from boxcars.render.figures import decimal, percent
from boxcars.render.report import Chance, Finding, Report, Section, Summary

_MOST_ROWS = 45
_TAIL = 0.0001
_SIDE_BY_SIDE = 3
_LONGEST_LABEL = 40
_FINDINGS = {
    "never-ends": "Can never end",
    "worse-with-more": "Worse with more",
    "worse-at-some": "Worse at some numbers",
    "no-change": "Changes nothing",
    "choices": "Choices compared",
    "near-certain": "All but certain",
}


class Line(NamedTuple):
    text: str
    role: str = ""
    """"reading", "note", "item" or nothing."""


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    bars: list[float] | None = None
    labels: int = 1
    """How many of the first columns name the row."""


Block = Line | Grid


def lay_out(report: Report[Summary]) -> Iterator[Block]:
    summaries = list(report.answers())
    if any(section.axes for section in report.sections):
        for number, section in enumerate(report.sections):
            yield from [Line("")] * bool(number)
            yield from _ranged(section)
            yield from [Line(figures.reached_in_words(section), "reading")] if section.wanted else ()
    elif len(summaries) == 1:
        yield from _single(summaries[0])
    else:
        yield from _compared(summaries)
    yield from (Line(note, "item") for note in figures.notes(summaries))
    samples = [summary.sampled for summary in summaries if summary.sampled]
    if stopped := sum(sample.stopped for sample in samples):
        made = sum(sample.n for sample in samples)
        yield Line(f"Stopped early, after {made:,} rolls{' in all' * (stopped > 1)}.")
    elif samples:
        n = samples[0].n
        of_each = f" of each. {figures.margin_of(n)}" * (len(samples) > 1)
        yield Line(f"Simulated: {n:,} rolls{of_each}.", "note")


def _single(summary: Summary) -> Iterator[Block]:
    yield Line(f"{summary.name}: {summary.reading}" if summary.name else summary.reading, "reading")
    if asked := summary.asked:
        fraction = "" if asked.fraction is None else f" = {shown(asked.fraction)}"
        yield Line(f"at least {shown(asked.value)}: {figures.chance_in_words(asked.p)}{fraction}")
        return
    chances, exact = summary.chances, summary.exact
    with_fractions = bool(exact and exact.with_fractions)
    groups = [[chance] for chance in chances] if with_fractions else _grouped(summary)
    shares = [min(sum(each.p for each in group), 1 - 1e-12 * (len(group) > 1)) for group in groups]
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
        columns["fraction"] = [shown(chance.fraction or "only bounded") for chance in chances]
    if len(summary.labels) == 2 and not with_fractions and (grid := list(_joint(summary))):
        yield from grid
        return
    if chances:
        rows = [list(row) for row in zip(*columns.values(), strict=True)]
        yield Grid(list(columns), rows, None if with_fractions else shares)
    yield from _in_short(summary)
    if len(groups) < len(chances) and not summary.goes_higher:
        yield Line(f"Some of the {len(chances):,} values share a row; --csv lists each.", "note")
    if exact and with_fractions and exact.unlisted:
        yield Line(f"Values not listed have a chance of {exact.unlisted:.1g} in all.", "note")
    if exact and with_fractions and exact.error:
        yield Line(f"A chance that is only bounded is within {exact.error:.1g} of the truth.", "note")


def _joint(summary: Summary) -> Iterator[Block]:
    """Two tallies as a grid, without the rows and columns that hardly ever come up."""
    cells = {chance.value: chance.p for chance in summary.chances if isinstance(chance.value, tuple)}
    margins: list[dict[Any, float]] = [defaultdict(float), defaultdict(float)]
    for pair, chance in cells.items():
        for margin, value in zip(margins, pair, strict=True):
            margin[value] += chance
    down, across = ([value for value, chance in margin.items() if chance >= _TAIL] for margin in margins)
    across = across if isinstance(next(iter(across), ""), str) else sorted(across)
    if not (down and across) or max(len(down), len(across)) > _MOST_ROWS:
        return
    yield Line(f"The chance of each pair: {summary.labels[0]} down, {summary.labels[1]} across")
    rows = [
        [shown(y), *(percent(cells.get((y, x)), 1) for x in across), percent(margins[0][y], 1)] for y in down
    ]
    yield Grid(
        ["", *map(shown, across), "all"], [*rows, ["all", *(percent(margins[1][x], 1) for x in across), ""]]
    )
    if len(down) * len(across) < len(margins[0]) * len(margins[1]):
        yield Line(f"Values under {percent(_TAIL)} have no row or column; --csv lists each pair.", "note")


def _grouped(summary: Summary) -> Sequence[Sequence[Chance]]:
    """A long list folds each far tail into one row, and if need be its middle into bands."""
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


def _in_short(summary: Summary) -> Iterator[Line]:
    exact, sampled = summary.exact, summary.sampled
    if summary.kind == "number" and summary.mean is not None:
        said = [f"mean {decimal(summary.mean)}", f"spread {decimal(summary.spread)}"]
        if sampled and sampled.mean_interval:
            said[0] += " (95%: {:.4f} to {:.4f})".format(*sampled.mean_interval)
        ends = {"lowest": exact.lowest, "highest": exact.highest} if exact else {}
        said += [f"{end} {shown(value)}" for end, value in ends.items() if value is not None]
        yield Line(", ".join(said))
        if exact and exact.mean_fraction is not None:
            yield Line(f"exact mean {shown(exact.mean_fraction)}")
        if every := summary.every:
            yield Line(f"mean time {decimal(summary.mean * every[0])} {every[1]}s")
    if summary.passing is not None and summary.kind != "truth" and summary.pass_at != "win":
        yield Line(f"{figures.pass_name(summary)}: {figures.chance_in_words(summary.passing)}")
    if exact and exact.win_eventually is not None:
        yield Line(f"If ties are rolled again, the first wins {percent(exact.win_eventually)} of the time.")


def _ranged(section: Section[Summary]) -> Iterator[Block]:
    names, found = section.axis_names(), section.by_point()
    yield Line(section.text, "reading")
    ends = section.answers[:: max(len(section.answers) - 1, 1)]
    for lead, summary in zip(("From", "to"), ends, strict=False):
        yield Line(f"{lead} {summary.text} ({summary.reading})" if names else summary.reading, "item")
    summaries = list(found.values())
    if len(names) != 2:
        yield from _rows(summaries, names or [""], [list(map(str, point)) or [""] for point in found])
        return
    title, numbers, are_chances = figures.headline(summaries)
    cells = dict(zip(found, (percent(n, 1) if are_chances else decimal(n) for n in numbers), strict=True))
    down, across = (axis.values for axis in section.axes)
    yield Line(f"The {title}: {names[0]} down, {names[1]} across")
    yield Grid(["", *map(str, across)], [[str(y), *(cells[y, x] for x in across)] for y in down])


def _rows(summaries: Sequence[Summary], names: list[str], labels: list[list[str]]) -> Iterator[Block]:
    """A row for each roll."""
    first, steps = summaries[0], list[int]()
    if first.asked:
        columns = {f"at least {shown(first.asked.value)}": list(map(percent, figures.headline(summaries)[1]))}
    elif first.words and all(each.words == first.words for each in summaries):
        columns = {word: list(map(percent, chances)) for word, chances in figures.by_word(summaries).items()}
        if first.exact and first.exact.is_duel:
            columns["wins in the end"] = [
                percent(each.exact and each.exact.win_eventually) for each in summaries
            ]
    else:
        columns = {
            "mean": [decimal(each.mean) for each in summaries],
            "spread": [decimal(each.spread) for each in summaries],
        }
        if any(each.words for each in summaries):
            columns["passes"] = [percent(each.passing) for each in summaries]
        else:
            steps = figures.thresholds(summaries, 6)
        columns |= {f"{n}+": [percent(figures.at_least(each, n), 1) for each in summaries] for n in steps}
    rows = zip(labels, zip(*columns.values(), strict=True), strict=True)
    yield Grid([*names, *columns], [[*label, *cells] for label, cells in rows], labels=len(names))
    if steps:
        yield Line(f"{steps[0]}+ is the chance of at least {steps[0]}, and so on.", "note")


def _compared(summaries: Sequence[Summary]) -> Iterator[Block]:
    names = [each.name or "" for each in summaries]
    if len(set(names)) == len(names) > _SIDE_BY_SIDE and all(
        0 < len(name) <= _LONGEST_LABEL for name in names
    ):
        yield from _rows(summaries, [""], [[name] for name in names])
        return
    labels = [chr(ord("A") + n) if len(summaries) <= 26 else str(n + 1) for n in range(len(summaries))]
    for label, each in zip(labels, summaries, strict=True):
        yield Line(f"{label}  {each.name or each.text}: {each.reading}", "item")
    numbers = all(each.kind == "number" and each.chances for each in summaries)
    if len(summaries) > _SIDE_BY_SIDE or not numbers or summaries[0].asked:
        yield from _rows(summaries, [""], [[label] for label in labels])
        return
    places = sorted({chance.place for each in summaries for chance in figures.likely(each, _TAIL)})
    places = places[:: -(-len(places) // _MOST_ROWS)]
    rows = [
        [
            shown(place),
            *(percent(figures.exactly(each, place)) for each in summaries),
            *(percent(figures.at_least(each, place)) for each in summaries),
        ]
        for place in places
    ]
    rows.append(["mean", *(decimal(each.mean) for each in summaries), *[""] * len(summaries)])
    rows.append(["spread", *(decimal(each.spread) for each in summaries), *[""] * len(summaries)])
    yield Grid(["", *(f"{label} {what}" for what in ("exactly", "at least") for label in labels)], rows)
    if not all({chance.place for chance in each.chances} <= set(places) for each in summaries):
        yield Line("Not every value has a row; --csv lists each.", "note")


def lay_out_audit(reading: str, findings: Sequence[Finding]) -> Iterator[Block]:
    yield Line(reading, "reading")
    if not any(finding.kind in _FINDINGS for finding in findings):
        yield Line("Nothing to warn of.")
    for kind, found in groupby(findings, lambda finding: finding.kind):
        yield Line("")
        yield Line(_FINDINGS.get(kind, "How heavy, on average"), "reading")
        if kind in _FINDINGS:
            yield from (Line(f"- {finding.message}", "item") for finding in found)
        else:
            rows = [
                [
                    f.rolls[0] + " (estimate)" * ("sampled" in f.figures),
                    f"{f.figures['dice']:,.1f}",
                    f"{f.figures['waves']:,.1f}",
                ]
                for f in found
            ]
            yield Grid(["", "dice thrown", "waves"], rows)
