"""Charts fit for a rulebook. Lines differ by marker and dash as well as colour, so they hold in greyscale."""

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
from typing import TYPE_CHECKING, Any, NamedTuple, assert_never

from boxcars.errors import BoxcarsError
from boxcars.explain.values import shown
from boxcars.render import figures, measures
from boxcars.render.figures import decimal, percent
from boxcars.render.measures import Measure
from boxcars.render.odds_view import Entry, OddsView, view_of
from boxcars.render.report import Axis, Report, Section, Setting, Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#000000", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "os^DvPX*"
_DASHES = ("-", "--", ":", "-.")
_MOST_SERIES = 12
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


class _Series(NamedTuple):
    label: str
    xs: Sequence[float]
    ys: Sequence[float | None]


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


def save_chart(report: Report[Summary], path: str | os.PathLike[str]) -> None:
    kind = chart_format(path)
    image = _image(draw(report), kind)
    try:
        Path(path).write_bytes(image)
    except OSError as error:
        raise BoxcarsError(
            f"Cannot write the chart {os.fspath(path)}: {error.strerror}. Check the folder."
        ) from None


def _image(figure: Figure, kind: str) -> bytes:
    import matplotlib

    image = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=kind, dpi=150, metadata=_UNDATED[kind])
    return image.getvalue()


def draw(report: Report[Summary]) -> Figure:
    _need_matplotlib()
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(8, 4.6), layout="constrained")
        _fill(figure, view := view_of(report))
        title = view.comment or "; ".join(map(_name, view.sections))
        figure.suptitle(_wrapped(title, 75), fontweight="bold", fontsize=12)
        if view.notes:
            _footnote(figure, view.notes)
    # Without this a notebook shows the figure only once pyplot has been used.
    figure._repr_png_ = partial(_image, figure, "png")  # type: ignore[attr-defined]
    return figure


def _footnote(figure: Figure, notes: Sequence[str]) -> None:
    lines = [_wrapped(note, 130) for note in notes[:_MOST_SERIES]]
    text = "\n".join([*lines, "..."] if len(notes) > len(lines) else lines)
    figure.set_figheight(figure.get_figheight() + 0.14 * (text.count("\n") + 1))
    if figure.legends:  # the foot has room for only one of the two
        figure.legends[0].set_title(text)
        figure.legends[0].get_title().set_fontsize(8)
    else:
        figure.supxlabel(text, fontsize=8)


def _fill(figure: Figure, view: OddsView) -> None:
    if any(each.words != view.entries[0].now.words for each in view.summaries) and view.shape != "grid":
        raise BoxcarsError("These rolls have different kinds of result. Chart them apart.")
    match view.shape:
        case "single":
            _bars(figure.subplots(), view.summaries[0])
        case "compared":
            _comparison(figure, view.entries)
        case "sweeps":
            _sweep(figure, view)
        case "grid":
            _heat_map(figure, view.sections[0])
        case "mixed":
            raise BoxcarsError(
                "A chart shows single rolls, rolls with one range each, or one roll with two. Split the text."
            )
        case _:
            assert_never(view.shape)


def _name(section: Section[Entry]) -> str:
    return section.label or (None if section.axes else section.answers[0].now.name) or section.text


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder=" ...")


def _chance_axis(axes: Axes, label: str) -> None:
    axes.set_ylabel(label)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(lambda share, _: f"{share * 100:.6g}%")


def _value_axis(axes: Axes, summary: Summary) -> None:
    if summary.words:
        axes.set_xticks(range(len(summary.words)), [_wrapped(shown(word), 14) for word in summary.words])
    else:
        _whole_ticks(axes)
    axes.set_xlabel(summary.unit or "result")


def _whole_ticks(axes: Axes) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.xaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _points(summary: Summary, at_least: bool = False) -> tuple[list[float], list[float]]:
    is_short = len(summary.chances) <= 21 and not summary.unlisted
    chances = summary.chances if is_short else figures.likely(summary, 0.0002)
    return [float(each.place) for each in chances], [
        each.at_least if at_least else each.p for each in chances
    ]


def _bars(axes: Axes, summary: Summary) -> None:
    places, chances = _points(summary)
    if not places:
        raise BoxcarsError(f"{summary.text} has no outcome, so there is nothing to draw.")
    gap = min((b - a for a, b in pairwise(places)), default=1.0)
    if len(places) > 150:  # one patch for each of thousands of bars would take minutes
        axes.vlines(places, 0, chances, color=_COLOURS[0], linewidth=max(500 / len(places), 0.5))
    else:
        bars = axes.bar(
            places,
            chances,
            gap * (0.82 if len(places) <= 40 else 1),
            color=_COLOURS[0],
            edgecolor=_COLOURS[0],
            linewidth=0.5,
        )
        if len(places) <= 18 and places[-1] - places[0] <= 18 * gap:
            axes.bar_label(bars, [percent(chance, 1) for chance in chances], fontsize=8, padding=2)
    axes.margins(y=0.08)
    notes = [summary.reading]
    if summary.kind == "number":
        notes.append(f"mean {decimal(summary.mean)}, spread {decimal(summary.spread)}")
    if len(places) < len(summary.chances):
        notes[-1] += f"; values not drawn come up {percent(max(1 - sum(chances), 1e-12))} of the time"
    axes.set_title("\n".join(_wrapped(note, 105) for note in notes), fontsize=9, color="#333333")
    _value_axis(axes, summary)
    if (
        not summary.words
        and len(places) <= 21
        and gap >= 1
        and places[-1] - places[0] <= 21 * gap
        and places[-1] < 1e4
    ):
        axes.set_xticks(places)
    _chance_axis(axes, "chance")


def _lines(axes: Axes, series: Sequence[_Series]) -> None:
    if len(series) > _MOST_SERIES:
        raise BoxcarsError(
            f"{len(series)} lines cannot be told apart. Chart at most {_MOST_SERIES} rolls, or use a range."
        )
    for n, (label, xs, ys) in enumerate(series):
        style = {"color": _COLOURS[n % 7], "marker": _MARKERS[n % 8], "linestyle": _DASHES[n % 4]}
        axes.plot(xs, ys, label=_wrapped(label, 42), markersize=5, markevery=max(len(xs) // 25, 1), **style)  # type: ignore[arg-type]


def _legend(figure: Figure, axes: Axes, columns: int) -> None:
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, handlelength=3.5
    )


def _comparison(figure: Figure, entries: Sequence[Entry]) -> None:
    panels = figure.subplots(1, 2)
    for axes, label, at_least in zip(panels, ("exactly", "at least"), (False, True), strict=True):
        _lines(axes, [_Series(entry.name, *_points(entry.now, at_least)) for entry in entries])
        _value_axis(axes, entries[0].now)
        _chance_axis(axes, f"chance of {label} this")
    _legend(figure, panels[0], 2)


def _scale(ranges: Sequence[Axis]) -> dict[Setting, int]:
    """Return where each value of the ranges lies. Words stand a step apart, in the order given."""
    values = dict.fromkeys(value for axis in ranges for value in axis.values)
    numbers = sorted(value for value in values if isinstance(value, int))
    if len(numbers) == len(values):
        return {number: number for number in numbers}
    return {value: place for place, value in enumerate(values)}


def _sweep_panels(view: OddsView, scale: dict[Setting, int]) -> list[tuple[str, bool, list[_Series]]]:
    """Return each panel's title, whether it shows chances, and its lines. The headline figure comes first."""

    def line(label: str, section: Section[Entry], measure: Measure) -> _Series:
        steps = [scale[point[0]] for point in section.points]
        return _Series(label, steps, [measure.of(entry.now) for entry in section.answers])

    sections, summaries = view.sections, view.summaries
    if len(sections) > 1:
        lead = measures.leading(summaries)
        return [(each.name, each.is_chance, [line(_name(s), s, each) for s in sections]) for each in lead]
    [only], first, headline = sections, summaries[0], measures.headline(summaries)
    if first.kind == "word":
        words = reversed(first.words or ())
        return [("chance", True, [line(shown(word), only, measures.exactly(word)) for word in words])]
    panels = [(headline.name, headline.is_chance, [line(_name(only), only, headline)])]
    if first.kind == "number":
        steps = measures.by_value(summaries, 5)
        panels.append(("chance", True, [line(each.name.lower(), only, each) for each in steps]))
    return panels


def _sweep(figure: Figure, view: OddsView) -> None:
    sections = view.sections
    ranges = [section.axes[0] for section in sections]
    scale = _scale(ranges)
    panels = _sweep_panels(view, scale)
    for axes, (label, chances, series) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
    ):
        _lines(axes, series)
        _whole_ticks(axes)
        if len(scale) <= 12 or _has_words(scale):
            axes.set_xticks(list(scale.values()), list(map(str, scale)))
        axes.set(xlabel=" or ".join(dict.fromkeys(axis.name for axis in ranges)), ylabel=label)
        if chances:
            _chance_axis(axes, label)
        else:
            axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    if len(sections) == 1 and len(panels) == 2:
        figure.axes[0].lines[0].set(color="#555555", marker="h")  # not to be taken for "at least 1"
    if len(panels[-1][2]) > 1:
        _legend(figure, figure.axes[-1], 5 if len(sections) == 1 else 2)


def _has_words(scale: dict[Setting, int]) -> bool:
    return any(isinstance(value, str) for value in scale)


def _heat_map(figure: Figure, section: Section[Entry]) -> None:
    measure = measures.headline([entry.now for entry in section.answers])
    title, are_chances = measure.name, measure.is_chance
    cells = {point: measure.of(entry.now) or 0.0 for point, entry in section.by_point().items()}
    down, across = (_scale([axis]) for axis in section.axes)
    figure.set_size_inches(8, 5.6)
    axes = figure.subplots()
    xs, ys = list(across.values()), list(down.values())
    image = axes.imshow(
        [[cells[y, x] for x in across] for y in down],
        "cividis",
        aspect="auto",
        extent=(xs[0] - 0.5, xs[-1] + 0.5, ys[-1] + 0.5, ys[0] - 0.5),
        vmin=0 if are_chances else None,
        vmax=1 if are_chances else None,
    )
    key = figure.colorbar(image, label=title)
    if are_chances:
        key.ax.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    low, high = image.get_clim()
    is_small = max(len(down), len(across)) <= 20
    for edge, scale in ((axes.xaxis, across), (axes.yaxis, down)):
        if is_small or _has_words(scale):
            edge.set_ticks(list(scale.values()), list(map(str, scale)))
    for (y, x), number in cells.items() if is_small else ():
        text = percent(number, 1 if len(across) <= 10 else 0) if are_chances else decimal(number)
        colour = "black" if number > low + 0.55 * (high - low) else "white"
        size = 9 if len(across) <= 12 else 6
        axes.text(across[x], down[y], text, ha="center", va="center", color=colour, fontsize=size)
    names = section.axis_names()
    axes.set(ylabel=names[0], xlabel=names[1], title=f"The {title}")
    axes.grid(visible=False)
