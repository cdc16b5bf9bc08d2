"""Charts, grids and tables, in the JSON that the page draws."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from boxcars.explain.values import Outcome
from boxcars.render.json_form import Json
from boxcars.render.page.measures import Measure, is_number, spoken
from boxcars.render.report import Summary

MOST_SERIES = 12
"""As many as the page has markers and dashes for."""
MOST_ROWS = 2_000
TAIL = 0.0005
"""A chart leaves off the values at each end whose chances add up to less."""
_MOST_POINTS = 600

Cell: TypeAlias = str | tuple[str, str]
"""A figure or, where an edit has changed it, that and the shipped game's."""


class Entry(NamedTuple):
    """One roll's odds, and those that it has in the game that a designer started from."""

    name: str
    now: Summary
    before: Summary | None = None

    def cell(self, measure: Measure, decimals: int = 1) -> Cell:
        now, before = (measure.text(each or self.now, decimals) for each in (self.now, self.before))
        return now if now == before else (now, before)


class Point(NamedTuple):
    value: Outcome
    height: float
    text: str


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Json:
    return {"caption": caption, "headings": headings, "rows": list(rows)}


def chart(
    series: Sequence[Series], across: str, up: Measure, *, as_bars: bool, order: Sequence[Outcome]
) -> Json:
    """`order` has the words, if any. A line joins only whole numbers with none missing between them."""
    kept = [_thinned(each.points) for each in series]
    values = {
        (is_number(value), value): None
        for each, places in zip(series, kept, strict=True)
        for value in (each.points[place].value for place in places)
    }
    numbers = sorted(value for is_numeric, value in values if is_numeric)
    keys = [(True, number) for number in numbers] + [(False, word) for word in order]
    columns = {key: column for column, key in enumerate(keys)}
    scale: list[float] = [] if order else [_position(number) for number in numbers]
    if len(set(scale)) < len(keys) or not all(map(math.isfinite, scale)):
        scale = list(range(len(keys)))  # words, and numbers that a float cannot tell apart

    def points_json(points: Sequence[Point], places: Sequence[int]) -> list[Json]:
        return [
            {
                "column": columns[is_number(point.value), point.value],
                "height": point.height,
                "text": point.text,
                "joined": place > last and _steps(points[last].value, point.value) == place - last,
            }
            for last, place in zip([*places[:1], *places], places, strict=False)
            for point in [points[place]]
        ]

    return {
        "kind": "bars" if as_bars else "lines",
        "across": across,
        "up": up.name,
        "is_chance": up.is_chance,
        "columns": [{"at": at, "label": spoken(value)} for at, (_, value) in zip(scale, keys, strict=True)],
        "are_words": bool(order),
        "series": [
            {"name": each.name, "points": points_json(each.points, places)}
            for each, places in zip(series, kept, strict=True)
        ],
    }


def _thinned(points: Sequence[Point]) -> list[int]:
    """The place of the highest point in each stretch, so that no peak is lost."""
    step = -(-len(points) // _MOST_POINTS) or 1
    stretches = (range(start, min(start + step, len(points))) for start in range(0, len(points), step))
    return [max((points[place].height, place) for place in stretch)[1] for stretch in stretches]


def _position(value: Outcome) -> float:
    return math.inf if isinstance(value, str | tuple) or not -1e300 < value < 1e300 else float(value)


def _steps(first: Outcome, second: Outcome) -> int | None:
    return second - first if type(first) is int and type(second) is int else None


def grid(title: str, down: Json, across: Json, heats: Sequence[float], cells: Sequence[Cell]) -> Json:
    """Cells run across and then down. A heat is from 0 to 1."""
    return {
        "title": title,
        "down": down,
        "across": across,
        "heats": [round(heat, 3) for heat in heats],
        "cells": cells,
    }


def edge(name: str, values: Iterable[Outcome]) -> Json:
    return {"name": name, "labels": [spoken(value) for value in values]}
