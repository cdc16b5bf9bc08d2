"""Answers as the JSON that `--json` prints and the server sends. This is where it leaves the engine."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Generic, TypedDict, TypeVar

from boxcars.explain.values import Outcome, value_view
from boxcars.explain.view import HintView, ValueView
from boxcars.model.numbers import spell_number
from boxcars.notation.syntax import Hint
from boxcars.render.report import Chance, Report, Section, Summary

SCHEMA = 1
Json = dict[str, Any]
_Entry = TypeVar("_Entry")


class Answers(TypedDict, Generic[_Entry]):
    """The answer to a whole text, with an entry for each of its rolls."""

    schema: int
    hints: list[HintView]
    results: list[_Entry]
    parts: list[Json]
    axes: list[Json]
    comment: str | None


def report_json(report: Report, entries: Iterable[Any]) -> Answers[Any]:
    parts = [section.part for section in report.sections]
    places = ({"part": number, "at": list(row.at)} for number, part in enumerate(parts) for row in part.rows)
    return {
        "schema": SCHEMA,
        "hints": hint_views(report.hints),
        "results": [entry | place for entry, place in zip(entries, places, strict=True)],
        "parts": list(map(_part_json, report.sections)),
        "axes": [
            {"name": each.name, "text": f"{each.values[0]}..{each.values[-1]}", "values": list(each.values)}
            for each in (parts[0].ranges if len(parts) == 1 else ())
        ],
        "comment": report.comment,
    }


def _part_json(section: Section) -> Json:
    part = section.part
    entry: Json = {"text": part.text, "label": section.label, "ranges": [each.name for each in part.ranges]}
    if part.wanted and section.summaries:
        found = section.reaching()
        entry["wanted"] = float(part.wanted)
        entry["reached"] = found and {"at": found.row.at[0], "text": found.text, "p": found.passing}
    return entry


def summary_json(summary: Summary) -> Json:
    entry: Json = {
        "text": summary.text,
        "reading": summary.reading,
        "name": summary.name,
        "notes": list(summary.notes),
        "kind": summary.kind,
        "ranked": summary.is_ranked,
        "labels": list(summary.labels),
        "words": list(map(value_view, summary.words)) if summary.words else None,
        "unit": summary.unit,
        "mean": summary.mean,
        "spread": summary.spread,
        "pass_at": _value_json(summary.pass_at),
        "pass": summary.passing,
        "outcomes": [_chance_json(chance, summary.with_fractions) for chance in summary.chances],
    }
    if summary.every:
        entry["every"] = {"amount": float(summary.every[0]), "unit": summary.every[1]}
    if summary.n is None:
        entry |= {"min": _value_json(summary.lowest), "max": _value_json(summary.highest)}
        entry |= {"unlisted": summary.unlisted, "error": summary.error}
        if summary.with_fractions:
            entry["mean_fraction"] = _fraction_json(summary.mean_fraction)
        if summary.is_duel:
            entry["win_eventually"] = summary.win_eventually
    else:
        low, high = summary.mean_interval or (None, None)
        entry |= {"n": summary.n, "stopped": summary.stopped, "mean_low": low, "mean_high": high}
    if summary.given:
        entry["given"] = {"p": summary.given[0], "fraction": _fraction_json(summary.given[1])}
    if summary.asked:
        value, chance, fraction = summary.asked
        entry["asked"] = {"value": value_view(value), "p": chance}
        if summary.with_fractions:
            entry["asked"]["fraction"] = _fraction_json(fraction)
    return entry


def _chance_json(chance: Chance, with_fraction: bool) -> Json:
    outcome: Json = {"value": value_view(chance.value), "p": chance.p, "at_least": chance.at_least}
    if with_fraction:
        outcome["fraction"] = _fraction_json(chance.fraction)
    if chance.interval:
        outcome |= {"count": chance.times, "low": chance.interval[0], "high": chance.interval[1]}
    return outcome


def _value_json(value: Outcome | None) -> ValueView | None:
    return None if value is None else value_view(value)


def _fraction_json(fraction: Fraction | None) -> str | None:
    return None if fraction is None else spell_number(fraction)


def hint_views(hints: Iterable[Hint]) -> list[HintView]:
    return [HintView(message=message, fix=fix) for message, fix in hints]
