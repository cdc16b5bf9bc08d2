"""Paragraphs and tables, painted as text for a terminal or as HTML for a notebook."""

import textwrap
from collections.abc import Iterable, Iterator

from boxcars.render.parts import Block, Paragraph, Table
from boxcars.render.screen import Screen

_BAR = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"


def blocks_text(blocks: Iterable[Block], screen: Screen) -> str:
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            lines += table_lines(block, screen)
            continue
        hang = "  " if block.role == "item" else ""
        wrapped = textwrap.wrap(  # a long fraction stays on one line, so that it can be copied
            block.text, screen.width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
        )
        lines += [screen.paint(line, block.role) for line in wrapped] or [""]
    return "\n".join(lines)


def table_lines(table: Table, screen: Screen) -> Iterator[str]:
    """Yield a table's lines. Columns that do not fit go into another below, which repeats the labels."""
    rows, labels = table.narrow(), list(range(len(table.down)))
    sizes = [0 if name == "fraction" else max(len(row[n]) for row in rows) for n, name in enumerate(rows[0])]
    lead = sum(sizes[label] + 2 for label in labels)
    pages, used = [[*labels]], lead
    for column in range(len(labels), len(sizes)):
        if used + sizes[column] + 2 > screen.width and pages[-1] != labels and sizes[column]:
            pages.append([*labels])
            used = lead
        pages[-1].append(column)
        used += sizes[column] + 2
    room = max(min(_BAR, screen.width - used - 2), 0)
    for page in pages:
        if page is not pages[0]:
            yield ""
        header, *lines = ("".join(f"  {row[n]:>{sizes[n]}}" for n in page).rstrip() for row in rows)
        yield screen.paint(header, "note")
        for place, line in enumerate(lines):
            bar = _bar(table.bars[place] * room, screen) if table.bars and page is pages[-1] else ""
            yield f"{line}  {screen.paint(bar, 'bar')}" if bar else line


def _bar(length: float, screen: Screen) -> str:
    whole, eighths = divmod(round(length * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip() if screen.has_blocks else "#" * round(length)


def blocks_html(blocks: Iterable[Block]) -> str:
    # The classes stop Jupyter from reading a label between dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    from html import escape

    if isinstance(block, Paragraph):
        return f"<p>{escape(block.text)}</p>"
    headings, *cells = block.narrow()
    rows = ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in cells]
    for place, length in enumerate(block.bars):
        rows[place] += f'<td><div style="width:{12 * length:.2f}em;height:1em;background:#0072b2"></div></td>'
    header = "".join(f"<th>{escape(name)}</th>" for name in headings)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
