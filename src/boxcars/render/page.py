"""A view of odds, painted as the JSON that the page draws. `web/static/page/odds.js` reads it."""

from collections.abc import Iterable
from itertools import pairwise

from boxcars.explain.values import Outcome, capital
from boxcars.render.figures import spoken
from boxcars.render.json_form import Json, hint_views
from boxcars.render.odds.view import OddsView
from boxcars.render.parts import Chart, Detail, Figure, Grid, Panel, Points, Series, Table, key_of

_MOST_POINTS = 600
_FEW_SERIES = 3
"""Up to so many are drawn with those of the shipped game."""


def page_json(view: OddsView, *, brief: bool) -> Json:
    """Return all that the page draws or, if it is to be `brief`, only what it says before a throw."""
    answer: Json = {"hints": hint_views(view.hints), "headline": view.headline(), "estimate": view.estimate()}
    if brief:
        return answer
    return answer | {
        "reached": view.reached(),
        "notes": view.notes,
        "figures": _figures(view.key_figures()),
        "panels": list(map(_panel, view.panels())),
        "details": list(map(_detail, view.details())),
        "table": _table(view.table()),
    }


def _cell(cell: Figure | str) -> str | list[str]:
    """Return a figure or, where an edit has changed it, that and the shipped game's."""
    if isinstance(cell, str):
        return cell.replace("-", "−")
    now, before = cell.typeset(), (cell.shipped or cell).typeset()
    return now if now == before else [now, before]


def _figures(named: Iterable[tuple[str, Figure | str]]) -> list[object]:
    return [(capital(name), _cell(figure)) for name, figure in named]


def _detail(detail: Detail) -> Json:
    return {"text": detail.text, "reading": capital(detail.reading), "figures": _figures(detail.figures)}


def _table(table: Table | None) -> Json | None:
    if table is None:
        return None
    return {
        "caption": capital(table.caption),
        "headings": [*map(capital, table.down), *(column.name for column in table.columns)],
        "rows": [
            [*map(spoken, table.labels_of(row)), *(_cell(column.cells[place]) for column in table.columns)]
            for place, row in enumerate(table.rows)
        ],
        "usual": table.usual,
        "unlisted": table.unlisted,
        "note": table.note,
    }


def _panel(panel: Panel) -> Json:
    if isinstance(panel, Grid):
        return {"name": panel.name, "grid": _grid(panel), "details": list(map(_detail, panel.details))}
    shown = len(panel.series)
    cut = f"This has the first {shown} of {shown + panel.left_out:,} rolls." if panel.left_out else ""
    return {"name": panel.name, "chart": _chart(panel), "note": cut, "table": _table(panel.table)}


def _grid(grid: Grid) -> Json:
    """Return a grid whose cells run across and then down, each with a heat from 0 to 1."""
    table, (low, high) = grid.table, grid.ends
    cells = [cell for row in table.figures() for cell in row]
    return {
        "title": capital(table.caption),
        "down": {"name": capital(table.down[0]), "labels": list(map(spoken, table.rows))},
        "across": {"name": capital(grid.across), "labels": [column.name for column in table.columns]},
        "heats": [round(((cell.number or 0) - low) / (high - low or 1), 3) for cell in cells],
        "cells": list(map(_cell, cells)),
    }


def _chart(chart: Chart) -> Json:
    lines = _with_shipped(chart)
    kept = [_thinned(each.points) for each in lines]
    thinned = [Series(s.name, [s.points[n] for n in places]) for s, places in zip(lines, kept, strict=True)]
    scale = chart.but(series=thinned).scale()
    columns = {key: column for column, key in enumerate(scale)}

    def dot(points: Points, last: int, place: int) -> Json:
        """Return a point. A line joins it to the last one only if no whole number between them is missing."""
        value, height = points[place]
        return {
            "column": columns[key_of(value)],
            "height": height,
            "text": Figure(height, chart.is_chance).typeset(),
            "joined": place > last and _steps(points[last][0], value) == place - last,
        }

    return {
        "kind": "bars" if chart.as_bars else "lines",
        "across": capital(chart.across),
        "up": capital(chart.title),
        "is_chance": chart.is_chance,
        "columns": [{"at": at, "label": spoken(value)} for (_, value), at in scale.items()],
        "are_words": bool(chart.words),
        "series": [
            {"name": s.name, "points": [dot(s.points, *pair) for pair in pairwise([*places[:1], *places])]}
            for s, places in zip(lines, kept, strict=True)
        ],
    }


def _with_shipped(chart: Chart) -> list[Series]:
    shipped = [Series(f"{each.name} (shipped)", each.shipped) for each in chart.series if each.shipped]
    if shipped and len(chart.series) == 1:
        return [chart.series[0].but(name="edited"), shipped[0].but(name="shipped")]
    return [*chart.series, *shipped] if len(chart.series) <= _FEW_SERIES else [*chart.series]


def _thinned(points: Points) -> list[int]:
    """Return the place of the highest point in each stretch, so that no peak is lost."""
    step = -(-len(points) // _MOST_POINTS) or 1
    stretches = (range(start, min(start + step, len(points))) for start in range(0, len(points), step))
    return [max((points[place][1], place) for place in stretch)[1] for stretch in stretches]


def _steps(first: Outcome, second: Outcome) -> int | None:
    return second - first if type(first) is int and type(second) is int else None
