"""The ways to show an answer. Each loads its painter when it is asked for."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

from boxcars.notation.syntax import Hint
from boxcars.render.screen import PLAIN, Screen, hint_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from boxcars.render.odds.view import OddsView
    from boxcars.render.parts import Block
    from boxcars.render.report import Report


class Printed(ABC):
    """An answer that prints as paragraphs and tables."""

    hints: tuple[Hint, ...]
    """Where the text was likely meant otherwise: a message, and the other spelling."""

    @abstractmethod
    def _blocks(self) -> Iterator[Block]: ...

    def to_text(self, screen: Screen = PLAIN) -> str:
        from boxcars.render.terminal import blocks_text

        return "\n".join([blocks_text(self._blocks(), screen), *hint_lines(self.hints)])

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from boxcars.render.parts import Paragraph
        from boxcars.render.terminal import blocks_html

        return blocks_html([*self._blocks(), *map(Paragraph, hint_lines(self.hints))])


class Reported(Printed):
    """Odds or a simulation, of one roll or of several."""

    @abstractmethod
    def report(self) -> Report: ...

    def view(self, shipped: Reported | None = None) -> OddsView:
        """Return what is painted. `shipped` answers the same question in the game before it was edited."""
        from boxcars.render.odds import view_of

        return view_of(self.report(), None if shipped is None else shipped.report())

    def _blocks(self) -> Iterator[Block]:
        return self.view().printed()

    def to_records(self) -> list[dict[str, Any]]:
        """Return a dict for each outcome of each roll, with its ranges' values, for `pandas.DataFrame`."""
        from boxcars.render.records import records

        return records(self.report())

    def to_csv(self) -> str:
        """Return the records as a table for a spreadsheet."""
        from boxcars.render.records import csv_text

        return csv_text(self.report())

    @overload
    def chart(self, path: None = None) -> Figure: ...
    @overload
    def chart(self, path: str | os.PathLike[str]) -> None: ...
    def chart(self, path: str | os.PathLike[str] | None = None) -> Figure | None:
        """Draw into a PNG, SVG or PDF file or, with no path, give a matplotlib figure."""
        from boxcars.render import charts

        if path is None:
            return charts.draw(self.view())
        charts.save_chart(self.view(), path)
        return None
