"""Odds and simulations as tables for a spreadsheet or a data frame."""

from collections.abc import Iterator
from fractions import Fraction

from boxcars.explain.values import Outcome, capital, shown
from boxcars.render.odds import measures
from boxcars.render.report import Chance, Report, Summary
from boxcars.render.spreadsheet import csv_lines

Record = dict[str, object]
_THRESHOLDS = 20


def records(report: Report) -> list[Record]:
    """Return a record for each outcome of each roll. All have the same keys in the same order."""
    headings = [[f"range_{name.replace(' ', '_')}" for name in s.range_names()] for s in report.sections]
    tallies = [heading for summary in report.summaries for heading in _tally_headings(summary)]
    blank = dict.fromkeys(["roll", *(heading for own in headings for heading in own), "value", *tallies])
    is_named = any(each.label for each in report.sections) or any(each.name for each in report.summaries)
    is_edited = any(each.edited for each in report.summaries)
    return [
        blank
        | {"roll": roll.text, **dict(zip(own, roll.row.at, strict=False)), **dict(_figures(roll, chance))}
        | ({"name": roll.name or section.label} if is_named else {})
        | ({"edited_game": "; ".join(roll.edited) or None} if is_edited else {})
        for section, own in zip(report.sections, headings, strict=True)
        for roll in section.summaries
        for chance in roll.chances
    ]


def csv_text(report: Report) -> str:
    rows = records(report)
    cells = ([shown(cell) if isinstance(cell, bool) else cell for cell in row.values()] for row in rows)
    return csv_lines([rows[0] if rows else ["roll", "value", "p", "at_least"], *cells])


def summary_csv(report: Report) -> str:
    """Return a table with one row for each roll."""
    rolls = report.summaries
    found = measures.overall(rolls) or measures.mean_and_spread(rolls)
    at = [
        dict(zip(section.range_names(), roll.row.at, strict=True))
        for section in report.sections
        for roll in section.summaries
    ]
    columns: list[list[object]] = [["Roll", *(roll.name or roll.text for roll in rolls)]]
    for name in dict.fromkeys(name for point in at for name in point):
        columns.append([capital(name), *(point.get(name) for point in at)])
    columns += [[each.name, *map(each.of, rolls)] for each in found + measures.by_value(rolls, _THRESHOLDS)]
    if rolls[0].n:
        columns.append(["Simulated rolls", *(roll.n for roll in rolls)])
    if any(roll.edited for roll in rolls):
        columns.append(["Edited game", *("; ".join(roll.edited) for roll in rolls)])
    return csv_lines(zip(*columns, strict=True))


def _tally_headings(summary: Summary) -> list[str]:
    """Return a column for each joint tally: by its name or, if not all have one, by its place."""
    labels = summary.labels
    are_names = len(set(labels)) == len(labels) and all(map(str.isidentifier, labels))
    return [f"value_{label if are_names else place}" for place, label in enumerate(labels, 1)]


def _cell(value: Outcome) -> object:
    return (
        shown(value) if isinstance(value, tuple) else float(value) if isinstance(value, Fraction) else value
    )


def _figures(summary: Summary, chance: Chance) -> Iterator[tuple[str, object]]:
    yield "value", _cell(chance.value)
    if isinstance(chance.value, tuple):
        yield from zip(_tally_headings(summary), map(_cell, chance.value), strict=True)
    yield from (("p", chance.p), ("at_least", chance.at_least if summary.is_ranked else None))
    if chance.interval:
        yield from zip(("count", "low", "high"), (chance.times, *chance.interval), strict=True)
    if summary.with_fractions:
        parts = (None, None) if chance.fraction is None else chance.fraction.as_integer_ratio()
        yield from zip(("numerator", "denominator"), parts, strict=True)
    yield "mean", summary.mean
    if summary.n is None:
        yield from (("unlisted", summary.unlisted), ("error", summary.error))
