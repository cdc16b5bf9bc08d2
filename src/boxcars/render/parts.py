"""What a view of odds is made of: paragraphs and tables to read, and charts and grids to draw."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal, TypeAlias

from boxcars.errors import BoxcarsError
from boxcars.explain.values import Outcome, is_number, shown
from boxcars.model.frozen import Frozen
from boxcars.render.figures import decimal, percent


class Paragraph(Frozen):
    text: str
    role: Literal["figures", "reading", "item", "note", "abridged"] = "figures"
    """An "abridged" one says that a table leaves values out, and that the command's CSV has them all."""


class Figure(Frozen):
    """A chance or another number. Where a roll has no such figure, it is `None`."""

    number: float | None
    is_chance: bool = True
    decimals: int = 1
    shipped: Figure | None = None
    """The same figure in the game that a designer started from."""

    def __str__(self) -> str:
        return percent(self.number, self.decimals) if self.is_chance else decimal(self.number)

    def typeset(self) -> str:
        return str(self).replace("-", "−") or "–"

    def less(self, other: Figure) -> str:
        """Return the difference, with its sign. That of two chances is in percentage points."""
        if self.number is None or other.number is None:
            return ""
        gain = round((self.number - other.number) * (100 if self.is_chance else 1), 2)
        return f"{gain:+.2f}" if gain else "0.00"


class Column(Frozen):
    name: str
    short: str
    """Its heading in a narrow table, which leaves it out if it has none."""
    cells: Sequence[Figure | str]


class Table(Frozen):
    caption: str
    down: Sequence[str]
    """What the rows are. If there are several headings, each row is a tuple with a value for each."""
    rows: Sequence[Outcome]
    columns: Sequence[Column]
    note: str = ""
    """What a page says under it."""
    bars: Sequence[float] = ()
    """A length for each row, of which the longest is 1."""
    usual: tuple[int, int] | None = None
    """The run of rows to show at first, where the rest can be a tap away."""
    unlisted: int = 0
    """How many rows it leaves out."""

    def labels_of(self, row: Outcome) -> Sequence[Outcome]:
        return row if isinstance(row, tuple) and len(self.down) > 1 else [row]

    def figures(self) -> list[list[Figure]]:
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return [[cell for cell in row if isinstance(cell, Figure)] for row in rows]

    def narrow(self) -> list[list[str]]:
        """Return the short headings and then each row, as plain text."""
        columns = [column for column in self.columns if column.short]
        lines = [[*self.down, *(column.short for column in columns)]]
        for place, row in enumerate(self.rows):
            lines.append([*map(shown, self.labels_of(row)), *(str(each.cells[place]) for each in columns)])
        return lines


Block: TypeAlias = Paragraph | Table
Points: TypeAlias = Sequence[tuple[Outcome, float]]


class Series(Frozen):
    name: str
    points: Points
    shipped: Points = ()

    @staticmethod
    def of(name: str, figures: Iterable[tuple[Outcome, Figure]]) -> Series:
        known = [(value, f.number, f.shipped) for value, f in figures if f.number is not None]
        shipped = [(value, old.number) for value, _, old in known if old and old.number is not None]
        return Series(name, [(value, number) for value, number, _ in known], shipped)


class Chart(Frozen):
    MOST_SERIES: ClassVar[int] = 12
    """As many as there are markers and dashes for."""

    name: str
    """What it is called in a list of panels."""
    title: str
    across: str
    series: Sequence[Series]
    as_bars: bool
    words: Sequence[Outcome] = ()
    """The values that are not numbers, in their order."""
    is_chance: bool = True
    table: Table | None = None
    """Its figures, unless the view's own table has them."""
    remarks: Sequence[str] = ()
    """What a picture of it says under its title."""
    left_out: int = 0
    """How many more series there would be, but for `MOST_SERIES`."""

    @classmethod
    def refuse_a_crowd(cls, lines: int) -> None:
        if lines > cls.MOST_SERIES:
            advice = f"Chart at most {cls.MOST_SERIES} rolls, or use a range."
            raise BoxcarsError(f"{lines} lines cannot be told apart. {advice}")

    def scale(self) -> dict[tuple[bool, Outcome], float]:
        """Return where each value lies across, from left to right. `key_of` gives a value's key."""
        numbers = sorted({value for each in self.series for value, _ in each.points if is_number(value)})
        places = [float(number) if -1e300 < number < 1e300 else math.inf for number in numbers]
        keys = [key_of(value) for value in (*numbers, *self.words)]
        if len(set(places) - {math.inf}) < len(keys):  # words, and numbers that a float cannot tell apart
            places = list(range(len(keys)))
        return dict(zip(keys, places, strict=True))


def key_of(value: Outcome) -> tuple[bool, Outcome]:
    """Return a key that tells true from 1, as a dict does not."""
    return isinstance(value, bool), value


class Detail(Frozen):
    """What a tap on one cell of a grid tells."""

    text: str
    reading: str
    figures: Sequence[tuple[str, Figure | str]]


class Grid(Frozen):
    """A table that is shaded by its figures, from the first of its `ends` to the second."""

    name: str
    table: Table
    across: str
    ends: tuple[float, float]
    is_chance: bool = True
    details: Sequence[Detail] = ()
    """One for each cell, across and then down, unless the view has them."""


Panel: TypeAlias = Chart | Grid
