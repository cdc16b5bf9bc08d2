"""A view of odds, painted as a picture fit for a rulebook. Its lines can be told apart in greyscale too."""

from __future__ import annotations

import io
import os
import textwrap
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boxcars.errors import BoxcarsError
from boxcars.explain.values import SAFE, Outcome, is_number, shown
from boxcars.render.figures import percent
from boxcars.render.odds.view import OddsView
from boxcars.render.parts import Chart, Grid, key_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#000000", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "os^DvPX*"
_DASHES = ("-", "--", ":", "-.")
_MOST_NOTES = 12
_MOST_TICKS = 20
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label with dollar signs is text
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#dddddd",
    "legend.frameon": False,
    "svg.hashsalt": "boxcars",  # the same odds give the same file
}
_UNDATED: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
}


def chart_format(path: str | os.PathLike[str]) -> str:
    """Return the file's format, once it is clear that a chart can be drawn."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _UNDATED:
        raise BoxcarsError(
            f"Cannot tell the kind of chart from {os.fspath(path)}. End the name in .png, .svg or .pdf."
        )
    _need_matplotlib()
    return kind


def _need_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise BoxcarsError(
            'Charts need matplotlib. In the Boxcars folder, install it with: pip install ".[plot]"'
        )


def save_chart(view: OddsView, path: str | os.PathLike[str]) -> None:
    kind = chart_format(path)
    image = image_of(draw(view), kind)
    try:
        Path(path).write_bytes(image)
    except OSError as error:
        raise BoxcarsError(
            f"Cannot write the chart {os.fspath(path)}: {error.strerror}. Check the folder."
        ) from None


def image_of(figure: Figure, kind: str) -> bytes:
    import matplotlib

    image = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=kind, dpi=150, metadata=_UNDATED[kind])
    return image.getvalue()


def draw(view: OddsView) -> Figure:
    _need_matplotlib()
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(8, 4.6), layout="constrained")
        panels = view.pictured()
        for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
            if isinstance(panel, Grid):
                _heat_map(figure, axes, panel)
            else:
                _chart(axes, panel)
        _legend(figure)
        figure.suptitle(_wrapped(view.title, 75), fontweight="bold", fontsize=12)
        if view.notes:
            _footnote(figure, view.notes)
    # Without this a notebook shows the figure only once pyplot has been used.
    figure._repr_png_ = partial(image_of, figure, "png")  # type: ignore[attr-defined]
    return figure


def _footnote(figure: Figure, notes: Sequence[str]) -> None:
    lines = [_wrapped(note, 130) for note in notes[:_MOST_NOTES]]
    text = "\n".join([*lines, "..."] if len(notes) > len(lines) else lines)
    figure.set_figheight(figure.get_figheight() + 0.14 * (text.count("\n") + 1))
    if figure.legends:  # the foot has room for only one of the two
        figure.legends[0].set_title(text)
        figure.legends[0].get_title().set_fontsize(8)
    else:
        figure.supxlabel(text, fontsize=8)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder=" ...")


def _chart(axes: Axes, chart: Chart) -> None:
    scale = chart.scale()
    places = list(scale.values())
    gap = min((b - a for a, b in pairwise(places)), default=1.0)
    for n, series in enumerate(chart.series):
        xs, ys = [scale[key_of(value)] for value, _ in series.points], [y for _, y in series.points]
        if chart.as_bars and len(chart.series) == 1 and chart.is_chance:
            _bars(axes, xs, ys, gap)
        else:
            style = {"color": _COLOURS[n % 7], "marker": _MARKERS[n % 8], "linestyle": _DASHES[n % 4]}
            label, every = _wrapped(series.name, 42), max(len(xs) // 25, 1)
            axes.plot(xs, ys, label=label, markersize=5, markevery=every, **style)  # type: ignore[arg-type]
    width, most = max(places, default=0) - min(places, default=0), _MOST_TICKS // len(axes.figure.axes) + 1
    ticks = [(place, value) for (_, value), place in scale.items()]
    if chart.words or (gap >= 1 and width < most * gap and all(abs(place) < 1e4 for place in places)):
        _label_ticks(axes, ticks)
    elif any(is_number(value) and not -SAFE < value < SAFE for _, value in ticks):
        _label_ticks(axes, [ticks[0], ticks[-1]])  # a float would misname these
    else:
        axes.locator_params("x", nbins="auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    axes.set(xlabel=chart.across, ylabel=chart.title)
    axes.set_title("\n".join(_wrapped(line, 105) for line in chart.remarks), fontsize=9, color="#333333")
    axes.set_ylim(bottom=0 if chart.is_chance else min(axes.get_ylim()[0], 0))
    if chart.is_chance:
        axes.yaxis.set_major_formatter(lambda share, _: f"{share * 100:.6g}%")


def _label_ticks(axes: Axes, ticks: Sequence[tuple[float, Outcome]]) -> None:
    axes.set_xticks([place for place, _ in ticks], [_wrapped(shown(value), 14) for _, value in ticks])


def _bars(axes: Axes, places: Sequence[float], chances: Sequence[float], gap: float) -> None:
    colour = _COLOURS[0]
    if len(places) > 150:  # one patch for each of thousands of bars would take minutes
        axes.vlines(places, 0, chances, color=colour, linewidth=max(500 / len(places), 0.5))
    else:
        width = gap * (0.82 if len(places) <= 40 else 1)
        bars = axes.bar(places, chances, width, color=colour, edgecolor=colour, linewidth=0.5)
        if len(places) <= 18 and places[-1] - places[0] <= 18 * gap:
            axes.bar_label(bars, [percent(chance, 1) for chance in chances], fontsize=8, padding=2)
    axes.margins(y=0.08)


def _legend(figure: Figure) -> None:
    """Name the lines of the last panel, if it has several."""
    lines, names = figure.axes[-1].get_legend_handles_labels()
    if len(lines) > 1:
        columns = 5 if max(map(len, names)) <= 16 else 2
        figure.legend(lines, names, loc="outside lower center", ncols=columns, handlelength=3.5)
        if len(first := figure.axes[0].lines) == 1:
            first[0].set(color="#555555", marker="h")  # it is none of those that are named


def _heat_map(figure: Figure, axes: Axes, grid: Grid) -> None:
    figure.set_size_inches(8, 5.6)
    table, rows, (low, high) = grid.table, grid.table.figures(), grid.ends
    numbers = [[cell.number or 0 for cell in row] for row in rows]
    image = axes.imshow(numbers, "cividis", aspect="auto", vmin=low, vmax=high)
    key = figure.colorbar(image, label=table.caption)
    if grid.is_chance:
        key.ax.yaxis.set_major_formatter(lambda share, _: f"{share * 100:.3g}%")
    down, across = list(map(shown, table.rows)), [column.short for column in table.columns]
    for edge, labels in ((axes.xaxis, across), (axes.yaxis, down)):
        step = -(-len(labels) // _MOST_TICKS)
        edge.set_ticks(range(0, len(labels), step), labels[::step])
    for y, row in enumerate(rows if max(len(down), len(across)) <= _MOST_TICKS else ()):
        for x, cell in enumerate(row):
            text = str(cell.but(decimals=1 if len(across) <= 10 else 0))
            colour = "black" if numbers[y][x] > low + 0.55 * (high - low) else "white"
            size = 9 if len(across) <= 12 else 6
            axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=size)
    axes.set(ylabel=table.down[0], xlabel=grid.across, title=f"The {table.caption}")
    axes.grid(visible=False)
