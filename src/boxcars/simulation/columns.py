"""A column holds one value for each of many rolls, and keeps it exact."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def numbered(array: Array) -> tuple[list[int], Array]:
    """Return the different integers in rising order, and each entry's place among them."""
    if array.dtype != object and array.size and int(array.max()) - (low := int(array.min())) < 4 * array.size:
        shifted = np.subtract(array, low, dtype=np.intp)
        present = np.bincount(shifted) > 0  # counting is far quicker than sorting
        return (np.flatnonzero(present) + low).tolist(), (np.cumsum(present) - 1)[shifted]
    values, places = np.unique(array, return_inverse=True)
    return values.tolist(), places


class Column(NamedTuple):
    """Each roll holds a place in a list of values (dictionary encoding).

    Arithmetic is done once for each value, in Python, so fractions stay exact and nothing overflows.
    """

    values: Sequence[Any]
    """All different, and in rising order."""
    places: Array

    @staticmethod
    def of(array: Array) -> Column:
        return Column(*numbered(array))

    @staticmethod
    def repeating(value: Any, size: int) -> Column:
        return Column([value], np.zeros(size, np.intp))

    @staticmethod
    def picking(values: Sequence[Any], places: Array) -> Column:
        """Return a column of places among values that are in any order, with repeats."""
        order = {value: place for place, value in enumerate(sorted(set(values)))}
        return Column(list(order), np.array([order[value] for value in values], np.intp)[places])

    @staticmethod
    def joined(columns: Sequence[Column]) -> Column:
        """Return the rolls of one column after those of another."""
        starts = np.cumsum([0, *(len(column.values) for column in columns)])
        places = np.concatenate(
            [column.places + start for column, start in zip(columns, starts, strict=False)]
        )
        return Column.picking([value for column in columns for value in column.values], places)

    @staticmethod
    def together(columns: Sequence[Column], size: int) -> Column:
        """Return each roll's values as a tuple."""
        rows = Column.repeating((), size)
        for column in columns:
            rows = rows.paired(column, lambda row, value: (*row, value))
        return rows

    def only(self, rolls: Array) -> Column:
        """Return some of the rolls, without the values that no longer come up: those may divide by zero."""
        used, places = numbered(self.places[rolls])
        return Column([self.values[place] for place in used], places)

    def mapped(self, change: Callable[[Any], Any]) -> Column:
        return Column.picking([change(value) for value in self.values], self.places)

    def paired(self, other: Column, join: Callable[[Any, Any], Any]) -> Column:
        width = len(other.values)
        pairs, places = numbered(self.places * width + other.places)
        values = [join(self.values[pair // width], other.values[pair % width]) for pair in pairs]
        return Column.picking(values, places)

    def array(self, change: Callable[[Any], int] = int) -> Array:
        return np.array([change(value) for value in self.values], np.int64)[self.places]
