"""All that the page says of some odds."""

from collections.abc import Iterator, Sequence

from boxcars.render import figures, measures
from boxcars.render.json_form import Json, hints_json
from boxcars.render.measures import Measure, spoken
from boxcars.render.odds_view import Entry, reached, view_of
from boxcars.render.page.panels import lay_out
from boxcars.render.page.parts import Cell, cell, typeset
from boxcars.render.report import Report, Summary
from boxcars.render.spreadsheet import csv_lines

_CSV_THRESHOLDS = 20


def answer_json(
    report: Report[Summary], shipped: Report[Summary] | None = None, *, brief: bool = False
) -> Json:
    """Return what the page draws. `shipped` answers the same question in the game before it was edited."""
    view = view_of(report, shipped)
    entries = view.entries
    answer: Json = {
        "hints": hints_json(view.hints),
        "headline": _headline(entries),
        "estimate": _estimate(view.summaries),
        "reached": [reached(section) for section in view.sections if section.wanted],
    }
    if brief:
        return answer
    panels = lay_out(view)
    answer |= panels._asdict() | {"notes": [*view.notes, *panels.notes], "figures": [], "footnote": None}
    if len(entries) == 1:
        answer["figures"] = list(_figures(entries[0]))
        if rarest := entries[0].now.unlisted:
            answer["footnote"] = (
                f"The very rarest outcomes are not listed. Together they have a chance of {rarest:.0e}."
            )
    return answer


def _key_measure(summaries: Sequence[Summary]) -> tuple[Measure, str]:
    first = summaries[0]
    if all(each.passing is not None for each in summaries):
        if first.is_duel:
            return measures.PASSING, "to win"
        return measures.PASSING, f"{first.pass_at} or better" if first.kind == "word" else "to pass"
    if first.kind == "number" or not first.chances:
        return measures.MEAN, f"mean {first.unit}" if first.unit else "on average"
    if first.labels and (tallies := measures.overall([first])):
        return tallies[0], tallies[0].name.lower()
    likeliest = max(first.chances, key=lambda chance: chance.p).value
    return measures.exactly(likeliest), spoken(likeliest)


def _headline(entries: Sequence[Entry]) -> dict[str, str | None]:
    """Return the one figure that is worth seeing before a throw, or its range over several rolls."""
    measure, caption = _key_measure([entry.now for entry in entries])
    if len(entries) > 1 and any(measure.of(entry.now) is None for entry in entries):
        return {"figure": f"{len(entries):,}", "caption": "rolls", "shipped": None}

    def span(summaries: Sequence[Summary]) -> str:
        ranked = sorted(summaries, key=lambda each: measure.of(each) or 0)
        decimals = 1 if len(ranked) == 1 else 0
        ends = dict.fromkeys(typeset(measure, ranked[end], decimals).removesuffix(".00") for end in (0, -1))
        return ("≈" if ranked[0].sampled else "") + " to ".join(ends)

    figure, before = (
        span([entry.now for entry in entries]),
        [entry.before for entry in entries if entry.before],
    )
    return {
        "figure": figure,
        "caption": caption if len(entries) == 1 else f"{caption}, over {len(entries):,} rolls",
        "shipped": span(before) if before else None,
    }


def _estimate(summaries: Sequence[Summary]) -> str | None:
    counts = [each.sampled.n for each in summaries if each.sampled]
    if not counts:
        return None
    rolls = f"{min(counts):,} simulated rolls" + (" or more of each" if len(counts) > 1 else "")
    return f"An estimate, from {rolls}. {figures.margin_of(min(counts))}."


def _figures(entry: Entry) -> Iterator[tuple[str, Cell]]:
    summary = entry.now
    for measure in sorted(measures.overall([summary]), key=lambda each: not each.is_chance):
        yield measure.name, cell(entry, measure)
    if summary.every and summary.kind == "number":
        each_round, unit = summary.every
        time = Measure(f"Mean time in {unit}s", lambda each: (each.mean or 0) * each_round, is_chance=False)
        yield time.name, cell(entry, time)
    if summary.kind == "number" and summary.exact:
        low, high = (
            None if end is None else spoken(end) for end in (summary.exact.lowest, summary.exact.highest)
        )
        if low or high:
            yield "Range", f"{low} to {high}" if low and high else f"{low} and up" if low else f"up to {high}"


def summary_csv(report: Report[Summary]) -> str:
    """Return a table with one row for each roll."""
    summaries = list(report.answers())
    columns = measures.overall(summaries) or [measures.MEAN, measures.SPREAD]
    columns += measures.by_value(summaries, _CSV_THRESHOLDS)
    ranges = list(dict.fromkeys(name for section in report.sections for name in section.axis_names()))
    is_sampled = any(each.sampled for each in summaries)
    headings = ["Roll", *map(measures.capital, ranges), *(column.name for column in columns)]
    if is_sampled:
        headings.append("Simulated rolls")
    if is_edited := any(each.edited for each in summaries):
        headings.append("Edited game")
    rows = (
        [
            summary.name or summary.text,
            *map(dict(zip(section.axis_names(), point, strict=True)).get, ranges),
            *(column.of(summary) for column in columns),
            *([summary.sampled.n] if summary.sampled else []),
            *(["; ".join(summary.edited)] if is_edited else []),
        ]
        for section in report.sections
        for summary, point in zip(section.answers, section.points, strict=True)
    )
    return csv_lines([headings, *rows])
