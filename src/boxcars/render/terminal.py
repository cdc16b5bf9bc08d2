"""Paragraphs and tables as text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from boxcars.render.layout import Block, Grid
from boxcars.render.screen import Screen

_BAR = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"


def blocks_text(blocks: Iterable[Block], screen: Screen) -> str:
    paint, width = screen.paint, screen.width
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, Grid):
            lines += _grid(block, screen)
        else:  # a long fraction stays on one line, so that it can be copied
            hang = "  " if block.role == "item" else ""
            wrapped = textwrap.wrap(
                block.text, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
            )
            lines += [
                paint(line, "note" if block.role == "abridged" else block.role) for line in wrapped
            ] or [""]
    return "\n".join(lines)


def _grid(grid: Grid, screen: Screen) -> Iterator[str]:
    """Yield a table's lines. Columns that do not fit go into another below, which repeats the labels."""
    paint, width, blocks = screen.paint, screen.width, screen.has_blocks
    table = [grid.header, *grid.rows]
    sizes = [
        0 if name == "fraction" else max(len(row[n]) for row in table) for n, name in enumerate(grid.header)
    ]
    labels, lead = list(range(grid.labels)), sum(size + 2 for size in sizes[: grid.labels])
    pages, used = [[*labels]], lead
    for column in range(grid.labels, len(sizes)):
        if used + sizes[column] + 2 > width and pages[-1] != labels and sizes[column]:
            pages.append([*labels])
            used = lead
        pages[-1].append(column)
        used += sizes[column] + 2
    room = min(_BAR, width - used - 2)
    bars = (
        ["", *(_bar(share / max(grid.bars) * room, blocks) for share in grid.bars)]
        if grid.bars and room > 0
        else []
    )
    for number, page in enumerate(pages):
        if number:
            yield ""
        for place, row in enumerate(table):
            line = "".join(f"  {row[column]:>{sizes[column]}}" for column in page)
            bar = bars[place] if bars and page is pages[-1] else ""
            yield (line if place else paint(line, "note")).rstrip() + (
                f"  {paint(bar, 'bar')}" if bar else ""
            )


def _bar(length: float, blocks: bool) -> str:
    whole, eighths = divmod(round(length * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip() if blocks else "#" * round(length)
