"""Answers as the JSON that `--json` prints and the server sends."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from boxcars.explain.values import Outcome, value_view
from boxcars.explain.view import HintView, ValueView
from boxcars.model.numbers import spell_number
from boxcars.render.figures import reaching
from boxcars.render.report import Chance, Finding, Hint, Report, Section, Summary

SCHEMA = 1
Json = dict[str, Any]

_T = TypeVar("_T")


def _value_json(value: Outcome | None) -> ValueView | None:
    return None if value is None else value_view(value)


def report_json(report: Report[_T], entry_json: Callable[[_T], Mapping[str, object]]) -> Json:
    sections = report.sections
    return {
        "schema": SCHEMA,
        "hints": hints_json(report.hints),
        "results": [
            {**entry_json(answer), "part": number, "at": list(point)}
            for number, section in enumerate(sections)
            for answer, point in zip(section.answers, section.points, strict=True)
        ],
        "parts": [
            {"text": section.text, "label": section.label, "ranges": [axis.name for axis in section.axes]}
            | _reached_json(section)
            for section in sections
        ],
        "axes": [
            {"name": axis.name, "text": f"{axis.values[0]}..{axis.values[-1]}", "values": list(axis.values)}
            for axis in (sections[0].axes if len(sections) == 1 else ())
        ],
        "comment": report.comment,
    }


def _reached_json(section: Section[Any]) -> Json:
    if section.wanted is None or not isinstance(section.answers[0], Summary):
        return {}
    found = reaching(section)
    return {
        "wanted": section.wanted,
        "reached": found and {"at": found[0], "text": found[1].text, "p": found[1].passing},
    }


def audit_json(reading: str, findings: Sequence[Finding], hints: Sequence[Hint]) -> Json:
    found = [{"kind": f.kind, "rolls": list(f.rolls), "message": f.message, **f.figures} for f in findings]
    return {"schema": SCHEMA, "hints": hints_json(hints), "reading": reading, "findings": found}


def summary_json(summary: Summary) -> Json:
    exact, sampled, asked = summary.exact, summary.sampled, summary.asked
    with_fractions = bool(exact and exact.with_fractions)
    entry: Json = {
        "text": summary.text,
        "reading": summary.reading,
        "name": summary.name,
        "notes": list(summary.notes),
        "kind": summary.kind,
        "ranked": summary.is_ranked,
        "labels": list(summary.labels),
        "words": list(map(_value_json, summary.words)) if summary.words else None,
        "unit": summary.unit,
        "mean": summary.mean,
        "spread": summary.spread,
        "pass_at": _value_json(summary.pass_at),
        "pass": summary.passing,
        "outcomes": [_chance_json(chance, with_fractions) for chance in summary.chances],
    }
    if summary.every:
        entry["every"] = {"amount": summary.every[0], "unit": summary.every[1]}
    if exact:
        entry |= {"min": _value_json(exact.lowest), "max": _value_json(exact.highest)}
        entry |= {"unlisted": exact.unlisted, "error": exact.error}
        if with_fractions:
            entry["mean_fraction"] = _fraction_json(exact.mean_fraction)
        if summary.is_duel:
            entry["win_eventually"] = exact.win_eventually
    if summary.given:
        entry["given"] = {"p": summary.given[0], "fraction": _fraction_json(summary.given[1])}
    if sampled:
        low, high = sampled.mean_interval or (None, None)
        entry |= {"n": sampled.n, "stopped": sampled.stopped, "mean_low": low, "mean_high": high}
    if asked:
        entry["asked"] = {"value": _value_json(asked.value), "p": asked.p}
        if with_fractions:
            entry["asked"]["fraction"] = _fraction_json(asked.fraction)
    return entry


def _chance_json(chance: Chance, with_fraction: bool) -> Json:
    outcome: Json = {"value": _value_json(chance.value), "p": chance.p, "at_least": chance.at_least}
    if with_fraction:
        outcome["fraction"] = _fraction_json(chance.fraction)
    if chance.interval:
        outcome |= {"count": chance.times, "low": chance.interval[0], "high": chance.interval[1]}
    return outcome


def _fraction_json(fraction: Fraction | None) -> str | None:
    return None if fraction is None else spell_number(fraction)


def hints_json(hints: Sequence[Hint]) -> list[HintView]:
    return [HintView(message=message, fix=fix) for message, fix in hints]
