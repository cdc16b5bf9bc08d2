"""Odds and simulations as a tidy table: one record for each outcome of each roll."""

from collections.abc import Iterator
from fractions import Fraction

from boxcars.explain.values import Outcome, shown
from boxcars.render.report import Chance, Report, Summary
from boxcars.render.spreadsheet import csv_lines

Record = dict[str, object]


def records(report: Report[Summary]) -> list[Record]:
    """Return the records, which all have the same keys in the same order."""
    headings = [[f"range_{name.replace(' ', '_')}" for name in each.axis_names()] for each in report.sections]
    tallies = [heading for summary in report.answers() for heading in _tally_headings(summary)]
    blank = dict.fromkeys(["roll", *(heading for own in headings for heading in own), "value", *tallies])
    is_named = any(each.label for each in report.sections) or any(each.name for each in report.answers())
    is_edited = any(each.edited for each in report.answers())
    return [
        blank
        | {"roll": summary.text, **dict(zip(own, point, strict=True)), **dict(_figures(summary, chance))}
        | ({"name": summary.name or section.label} if is_named else {})
        | ({"edited_game": "; ".join(summary.edited) or None} if is_edited else {})
        for section, own in zip(report.sections, headings, strict=True)
        for summary, point in zip(section.answers, section.points, strict=True)
        for chance in summary.chances
    ]


def csv_text(report: Report[Summary]) -> str:
    rows = records(report)
    cells = ([shown(cell) if isinstance(cell, bool) else cell for cell in row.values()] for row in rows)
    return csv_lines([rows[0] if rows else ["roll", "value", "p", "at_least"], *cells])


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
    if summary.exact and summary.exact.with_fractions:
        parts = (None, None) if chance.fraction is None else chance.fraction.as_integer_ratio()
        yield from zip(("numerator", "denominator"), parts, strict=True)
    yield "mean", summary.mean
    if summary.exact:
        yield from (("unlisted", summary.exact.unlisted), ("error", summary.exact.error))
