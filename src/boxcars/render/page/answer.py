"""All that the page says of some odds."""

from collections.abc import Iterator, Sequence

from boxcars.render import figures
from boxcars.render.json_form import Json
from boxcars.render.page import measures
from boxcars.render.page.measures import Measure, spoken
from boxcars.render.page.panels import lay_out
from boxcars.render.page.parts import Cell, Entry
from boxcars.render.report import Report, Section, Summary
from boxcars.render.spreadsheet import csv_lines

_CSV_THRESHOLDS = 20


def answer_json(
    report: Report[Summary], shipped: Report[Summary] | None = None, *, brief: bool = False
) -> Json:
    """`shipped` is the same question, put to the game that the designer's came from."""
    sections = _paired(report, shipped)
    entries = [entry for section in sections for entry in section.answers]
    summaries = [entry.now for entry in entries]
    reached = [figures.reached_in_words(section) for section in report.sections if section.wanted]
    answer = {
        "hints": [{"message": message, "fix": fix} for message, fix in report.hints],
        "headline": _headline(entries),
        "estimate": _estimate(summaries),
        "reached": reached,
    }
    if brief:
        return answer
    layout = lay_out(sections)
    notes = [*layout.pop("notes", ()), *figures.notes(summaries)]
    if shipped and not any(entry.before for entry in entries):
        is_same = _odds_in(shipped) == _odds_in(report)
        notes.insert(
            0, f"The shipped game gives {'the same odds' if is_same else 'results of another kind'}."
        )
    in_short = list(_figures(entries[0])) if len(entries) == 1 else []
    rarest = summaries[0].unlisted if len(entries) == 1 else 0
    footnote = f"The very rarest outcomes are not listed. Together they have a chance of {rarest:.0e}."
    return answer | layout | {"figures": in_short, "notes": notes, "footnote": footnote if rarest else None}


def _odds_in(report: Report[Summary]) -> list[object]:
    return [
        [(each.value, round(each.p, 9)) for each in summary.chances if each.p > 1e-9]
        for summary in report.answers()
    ]


def _paired(report: Report[Summary], shipped: Report[Summary] | None) -> list[Section[Entry]]:
    now, before = list(report.answers()), list(shipped.answers() if shipped else ())
    is_alike = [each.kind for each in now] == [each.kind for each in before]
    others = iter(before if shipped and is_alike and _odds_in(shipped) != _odds_in(report) else ())

    def entry(summary: Summary, section: Section[Summary]) -> Entry:
        label = section.label if len(section.answers) == 1 else None
        return Entry(summary.name or label or summary.text, summary, next(others, None))

    return [
        Section(each.text, [entry(summary, each) for summary in each.answers], *each[2:])
        for each in report.sections
    ]


def _key_measure(summaries: Sequence[Summary]) -> tuple[Measure, str]:
    first = summaries[0]
    if all(each.passing is not None for each in summaries):
        word = first.pass_at if first.kind == "word" else None
        return measures.passing(
            first
        ), "to win" if word == "win" else f"{word} or better" if word else "to pass"
    if first.kind == "number" or not first.chances:
        return measures.MEAN, f"mean {first.unit}" if first.unit else "on average"
    if first.labels and (tallies := measures.overall([first])):
        return tallies[0], tallies[0].name.lower()
    likeliest = max(first.chances, key=lambda chance: chance.p).value
    return measures.exactly(likeliest), spoken(likeliest)


def _headline(entries: Sequence[Entry]) -> Json:
    """The one figure that is worth seeing before a throw, or its least and greatest over several rolls."""
    measure, caption = _key_measure([entry.now for entry in entries])
    if len(entries) > 1 and any(measure.of(entry.now) is None for entry in entries):
        return {"figure": f"{len(entries):,}", "caption": "rolls", "shipped": None}

    def span(summaries: Sequence[Summary]) -> str:
        ranked = sorted(summaries, key=lambda each: measure.of(each) or 0)
        ends = dict.fromkeys(
            measure.text(ranked[end], int(len(ranked) == 1)).removesuffix(".00") for end in (0, -1)
        )
        return "≈" * bool(ranked[0].sampled) + " to ".join(ends)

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
    rolls = f"{min(counts):,} simulated rolls" + " or more of each" * (len(counts) > 1)
    return f"An estimate, from {rolls}. {figures.margin_of(min(counts))}."


def _figures(entry: Entry) -> Iterator[tuple[str, Cell]]:
    summary = entry.now
    for measure in sorted(measures.overall([summary]), key=lambda each: not each.is_chance):
        yield measure.name, entry.cell(measure)
    if summary.every and summary.kind == "number":
        each_round, unit = summary.every
        time = Measure(f"Mean time in {unit}s", lambda each: (each.mean or 0) * each_round, is_chance=False)
        yield time.name, entry.cell(time)
    if summary.kind == "number" and summary.exact:
        low, high = (
            None if end is None else spoken(end) for end in (summary.exact.lowest, summary.exact.highest)
        )
        if low or high:
            yield "Range", f"{low} to {high}" if low and high else f"{low} and up" if low else f"up to {high}"


def summary_csv(report: Report[Summary]) -> str:
    """One row for each roll."""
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
