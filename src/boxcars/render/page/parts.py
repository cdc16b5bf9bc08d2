"""Charts, grids and tables, in the JSON that the page draws."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from boxcars.explain.values import Outcome
from boxcars.render.measures import Measure, is_number, spoken
from boxcars.render.odds_view import Entry
from boxcars.render.report import Summary

MOST_SERIES = 12
"""As many as the page has markers and dashes for."""
MOST_ROWS = 2_000
TAIL = 0.0005
"""A chart leaves off the values at each end whose chances add up to less."""
_MOST_POINTS = 600
EXACTLY = "Chance of exactly this"

Cell: TypeAlias = str | tuple[str, str]
"""A figure or, where an edit has changed it, that and the shipped game's."""


class Table(TypedDict):
    caption: str
    headings: Sequence[str]
    rows: list[Sequence[Cell]]
    usual: NotRequired[tuple[int, int]]
    """The run of rows that the chart draws. The rest are a tap away."""
    unlisted: int


class Column(TypedDict):
    at: float
    label: str


class Dot(TypedDict):
    column: int
    height: float
    text: str
    joined: bool


class Curve(TypedDict):
    name: str
    points: list[Dot]


class Chart(TypedDict):
    kind: Literal["bars", "lines"]
    across: str
    up: str
    is_chance: bool
    columns: list[Column]
    are_words: bool
    series: list[Curve]


class Edge(TypedDict):
    name: str
    labels: list[str]


class HeatGrid(TypedDict):
    """Its cells run across and then down, and each has a heat from 0 to 1."""

    title: str
    down: Edge
    across: Edge
    heats: list[float]
    cells: Sequence[Cell]


class Detail(TypedDict):
    """What a tap on one cell of a grid tells."""

    text: str
    reading: str | None
    figures: Sequence[tuple[str, Cell]]


class Panel(TypedDict):
    name: str
    chart: NotRequired[Chart]
    grid: NotRequired[HeatGrid]
    table: NotRequired[Table]
    details: NotRequired[list[Detail]]


class Panels(NamedTuple):
    """The panels to choose from, and the tables, details and notes that go with all of them."""

    panels: list[Panel]
    tables: Sequence[Table] = ()
    details: list[Detail] | None = None
    notes: Sequence[str] = ()


class Point(NamedTuple):
    value: Outcome
    height: float
    text: str


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


def typeset(measure: Measure, summary: Summary, decimals: int = 1) -> str:
    return measure.text(summary, decimals).replace("-", "−") or "–"


def cell(entry: Entry, measure: Measure, decimals: int = 1) -> Cell:
    now, before = (typeset(measure, each or entry.now, decimals) for each in (entry.now, entry.before))
    return now if now == before else (now, before)


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], unlisted: int = 0) -> Table:
    return {"caption": caption, "headings": headings, "rows": list(rows), "unlisted": unlisted}


def chart(
    series: Sequence[Series],
    across: str,
    up: str,
    *,
    as_bars: bool,
    order: Sequence[Outcome],
    is_chance: bool = True,
) -> Chart:
    """Return a chart. `order` has the words, if any. A line joins only whole numbers with no gap between."""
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

    def points_json(points: Sequence[Point], places: Sequence[int]) -> list[Dot]:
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
        "up": up,
        "is_chance": is_chance,
        "columns": [{"at": at, "label": spoken(value)} for at, (_, value) in zip(scale, keys, strict=True)],
        "are_words": bool(order),
        "series": [
            {"name": each.name, "points": points_json(each.points, places)}
            for each, places in zip(series, kept, strict=True)
        ],
    }


def _thinned(points: Sequence[Point]) -> list[int]:
    """Return the place of the highest point in each stretch, so that no peak is lost."""
    step = -(-len(points) // _MOST_POINTS) or 1
    stretches = (range(start, min(start + step, len(points))) for start in range(0, len(points), step))
    return [max((points[place].height, place) for place in stretch)[1] for stretch in stretches]


def _position(value: Outcome) -> float:
    return math.inf if isinstance(value, str | tuple) or not -1e300 < value < 1e300 else float(value)


def _steps(first: Outcome, second: Outcome) -> int | None:
    return second - first if type(first) is int and type(second) is int else None


def grid(title: str, down: Edge, across: Edge, heats: Sequence[float], cells: Sequence[Cell]) -> HeatGrid:
    return {
        "title": title,
        "down": down,
        "across": across,
        "heats": [round(heat, 3) for heat in heats],
        "cells": cells,
    }


def edge(name: str, values: Iterable[Outcome]) -> Edge:
    return {"name": name, "labels": [spoken(value) for value in values]}
