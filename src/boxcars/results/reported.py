"""The ways to show odds or a simulation, of one roll or of several. Each loads its renderer when asked."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, overload

from boxcars.render.report import Report, Summary
from boxcars.render.screen import PLAIN, Screen, hint_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Reported(ABC):
    @abstractmethod
    def _report(self) -> Report[Summary]: ...

    def to_records(self) -> list[dict[str, Any]]:
        """Return a dict for each outcome of each roll, with its ranges' values, for `pandas.DataFrame`."""
        from boxcars.render.records import records

        return records(self._report())

    def to_csv(self) -> str:
        """Return the records as a table for a spreadsheet."""
        from boxcars.render.records import csv_text

        return csv_text(self._report())

    def remarks(self) -> list[str]:
        """Return the notes and hints, for which a table has no place."""
        from boxcars.render.odds_view import view_of

        view = view_of(self._report())
        return [*view.notes, *hint_lines(view.hints)]

    @overload
    def chart(self, path: None = None) -> Figure: ...
    @overload
    def chart(self, path: str | os.PathLike[str]) -> None: ...
    def chart(self, path: str | os.PathLike[str] | None = None) -> Figure | None:
        """Draw into a PNG, SVG or PDF file or, with no path, give a matplotlib figure."""
        from boxcars.render import charts

        if path is None:
            return charts.draw(self._report())
        charts.save_chart(self._report(), path)
        return None

    def to_text(self, screen: Screen = PLAIN) -> str:
        from boxcars.render.layout import lay_out
        from boxcars.render.terminal import blocks_text

        report = self._report()
        return "\n".join([blocks_text(lay_out(report), screen), *hint_lines(report.hints)])

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from boxcars.render.layout import Paragraph, lay_out
        from boxcars.render.notebook import blocks_html

        report = self._report()
        return blocks_html([*lay_out(report), *map(Paragraph, hint_lines(report.hints))])


def report_from(answer: Reported) -> Report[Summary]:
    """Return an answer's report, for a painter that is no part of the public surface."""
    return answer._report()
