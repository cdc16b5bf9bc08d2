"""A text in any of the three forms, as lines of cells."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from boxcars.model.numbers import Bound
from boxcars.notation.scanner import fold

_N = r"[0-9]{1,7}"
_OR_MORE, _OR_LESS = r"\s*(\+|or (?:more|higher))", r"(-|\s*or (?:less|lower))"
_RUN = rf"(<=|≤|>=|≥)?\s*(-?{_N})(?:\s*(?:-+|to|\.\.)\s*({_N})|{_OR_MORE}|{_OR_LESS})?"
_NUMBERS = rf"{_RUN}(?:\s*(?:,|or|/|&)\s*{_RUN})*"
_BULLET = r"(?:[-*•]\s+)?"
_DASHED = re.compile(rf"{_BULLET}(?P<numbers>{_N}(?:-{_N}|\+)?)\s+-+\s+")
_NUMBERED = re.compile(
    rf"{_BULLET}[(\[]?(?P<numbers>{_NUMBERS})(?:[.):\]]+(?![0-9])\s*|\s+(?:[-=:]+\s+)?)(?=\S)"
)
_WITHIN = re.compile(rf",? (?P<numbers>{_N}(?:-{_N})?)[.):,]?(?= \S)")
_PREAMBLE = re.compile(r"\A(?:---\n(?:\w+:.*\n(?:[ -] .*\n)*)+---|sep=.)$", re.MULTILINE)
_MARKDOWN = re.compile(r"^(?:#{1,6} |[ >]*\|? *:?-+:? *\|)|\*\*\w", re.MULTILINE)


class Line(NamedTuple):
    number: int
    cells: tuple[str, ...]
    is_heading: bool = False
    is_wrapped: bool = False


class Run(NamedTuple):
    """The results of the die that give a row."""

    low: Bound
    high: Bound


def runs_in(cell: str) -> list[Run]:
    """Read a cell such as `7`, `01–05`, `9+` or `1, 3`. One that is anything else gives none.

    Zeros at the top of a run are a die's highest face, so `96–00` is 96 to 100.
    """
    text = fold(cell).strip(" .):")
    if not re.fullmatch(_NUMBERS, text):
        return []
    runs = []
    for sign, first, last, upward, downward in re.findall(_RUN, text):
        high = int(last or first) or (10 ** len(last) if last else 0)
        low = -math.inf if downward or sign in ("<=", "≤") else int(first)
        runs.append(Run(low, math.inf if upward or sign in (">=", "≥") else high))
    return runs


def row_within(text: str, start: Bound) -> tuple[str, str, str] | None:
    """Split `Rain 4-5 Snow` around the numbers of a row, if any begin at `start`."""
    for found in _WITHIN.finditer(fold(text)):
        if runs_in(found["numbers"])[0].low == start:
            return text[: found.start()], found["numbers"], text[found.end() :].strip()
    return None


def is_row(line: Line) -> bool:
    return not line.is_heading and len(line.cells) > 1 and bool(runs_in(line.cells[0]))


def lines_of(text: str) -> list[Line]:
    """Split the text in the way that finds the most rows. Front matter and Excel's `sep=;` are no title."""
    text = _PREAMBLE.sub(lambda found: "\n" * found[0].count("\n"), text)
    if _MARKDOWN.search(text) and any(map(is_row, marked_up := _tidy(_markdown(text)))):
        return marked_up
    plain = _plain(list(enumerate(text.split("\n"), 1)))
    ways = [*(_separated(text, separator) for separator in "\t;,|"), plain]
    return max(map(_tidy, ways), key=lambda lines: sum(map(is_row, lines)))


def _tidy(lines: Iterator[Line]) -> list[Line]:
    """Leave out empty lines, empty columns on the left, and spare spaces."""
    tidy = []
    for line in lines:
        cells = [" ".join(cell.split()) for cell in line.cells]
        if filled := [place for place, cell in enumerate(cells) if cell]:
            end = filled[-1] + 1 if len(filled) > 1 or not runs_in(cells[filled[0]]) else filled[0] + 2
            tidy.append(line._replace(cells=tuple([*cells, ""][filled[0] : end])))
    return tidy if any(map(is_row, tidy)) else _numbers_first(tidy)


def _numbers_first(lines: list[Line]) -> list[Line]:
    """Move the column that has the most numbers of rows to the front."""
    found = Counter(place for line in lines for place, cell in enumerate(line.cells) if runs_in(cell))
    [(at, _)] = found.most_common(1) or [(0, 0)]
    return [
        line._replace(cells=(*line.cells[at : at + 1], *line.cells[:at], *line.cells[at + 1 :]))
        for line in lines
    ]


def _separated(text: str, separator: str) -> Iterator[Line]:
    reader, start = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):  # then this is not its separator, or a quote is never closed
        for cells in reader:
            yield Line(start, tuple(cells))
            start = reader.line_num + 1


def _plain(lines: list[tuple[int, str]]) -> Iterator[Line]:
    """Split `1-3. Rain` after its numbers. If every row has a dash there, `1 - 3 wolves` is row 1."""
    typed = [(number, text.strip()) for number, text in lines]
    rows = [fold(text) for _, text in typed if _NUMBERED.match(fold(text))]
    pattern = _DASHED if all(map(_DASHED.match, rows)) else _NUMBERED
    for number, text in typed:
        found = pattern.match(fold(text))
        yield Line(number, (found["numbers"], text[found.end() :]) if found else (text,))


def _markdown(text: str) -> Iterator[Line]:
    cells: list[str] | None = None
    before, item = Token("", "", 0), ""
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
        first = token.map[0] + 1 if token.map else 0
        if token.type == "tr_open":
            cells, row = [], first
        elif token.type == "tr_close" and cells is not None:
            yield Line(row, tuple(cells))
            cells = None
        elif token.type == "list_item_open":
            item = token.info
        elif token.type == "inline" and cells is not None:
            cells.append(_words(token))
        elif token.type == "inline" and before.type == "heading_open":
            yield Line(first, (_words(token),), is_heading=True)
        elif token.type in ("inline", "fence", "code_block"):
            words = _words(token) if token.type == "inline" else token.content
            yield from _plain(list(enumerate((f"{item}. {words}" if item else words).split("\n"), first)))
            item = ""
        before = token


def _words(inline: Token) -> str:
    """Return the text without its emphasis, links and tags."""
    kept = {"softbreak": "\n", "hardbreak": "\n", "html_inline": " "}
    return "".join(kept.get(part.type, part.content) for part in inline.children or ())
