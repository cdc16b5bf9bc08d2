"""The odds of several tallies of one roll: a grid for each pair of them, and a chart of each alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from boxcars.explain.values import Single, capital, is_number, shown
from boxcars.render.figures import percent, spoken
from boxcars.render.odds.measures import tally_names
from boxcars.render.odds.one_roll import OneRoll
from boxcars.render.odds.view import DRAWN_TAIL, PRINTED_ROWS, PRINTED_TAIL
from boxcars.render.parts import Block, Chart, Column, Detail, Figure, Grid, Panel, Paragraph, Series, Table
from boxcars.render.report import NEARLY_ALL, Summary

_MOST_PAIRS = 10
_WIDEST_GRID = 40


class JointRoll(OneRoll):
    def _each_value(self) -> Iterator[Block]:
        """Print two tallies as a grid, without the rows and columns that hardly ever come up."""
        names = self.roll.labels
        rows, columns = self._figures(0), self._figures(len(names) - 1)
        down, across = _usual(rows, PRINTED_TAIL), _usual(columns, PRINTED_TAIL)
        if len(names) != 2 or self.roll.with_fractions or not 0 < max(len(down), len(across)) <= PRINTED_ROWS:
            yield from super()._each_value()
            return
        both = self._figures(0, 1)
        cells = [Column("", shown(x), [*(both.get((y, x), "") for y in down), columns[x,]]) for x in across]
        yield Paragraph(f"The chance of each pair: {names[0]} down, {names[1]} across")
        yield Table("", [""], [*down, "all"], [*cells, Column("", "all", [*(rows[y,] for y in down), ""])])
        if len(down) * len(across) < len(rows) * len(columns):
            left_out = f"Values under {percent(PRINTED_TAIL)} have no row or column"
            yield Paragraph(f"{left_out}; --csv lists each pair.", "abridged")

    def table(self) -> Table:
        likeliest = sorted(self.roll.chances, key=lambda chance: -chance.p)
        usual = sum(each.p >= DRAWN_TAIL for each in likeliest) or len(likeliest)
        caption, down = "Each result, likeliest first", tally_names(self.roll)
        return self._listing(likeliest).but(caption=caption, down=down, usual=(0, usual))

    def panels(self) -> Iterator[Panel]:
        alone = list(map(self._figures, range(len(self.roll.labels))))
        usual = [_usual(figures, DRAWN_TAIL) for figures in alone]
        varied = [place for place, values in enumerate(usual) if 1 < len(values) <= _WIDEST_GRID]
        for first, second in list(combinations(varied, 2))[:_MOST_PAIRS]:
            yield self._grid(first, second, usual[first], usual[second])
        for name, figures, values in zip(tally_names(self.roll), alone, usual, strict=True):
            series = Series.of(name, [(value, figures[value,]) for value in values])
            words = [value for value in values if not is_number(value)]
            yield Chart(capital(name), "chance of exactly this", name, [series], as_bars=True, words=words)

    def pictured(self) -> Sequence[Panel]:
        """Return the grid of two tallies, or else a chart of each."""
        panels, count = list(self.panels()), len(self.roll.labels)
        return panels[:1] if count == 2 and isinstance(panels[0], Grid) else panels[-count:]

    def _grid(self, first: int, second: int, down: Sequence[Single], across: Sequence[Single]) -> Grid:
        one, other = (tally_names(self.roll)[place] for place in (first, second))
        both, rows, columns = self._figures(first, second), self._figures(first), self._figures(second)
        nothing = Figure(None if self.roll.unlisted or self.roll.n else 0)
        details = []
        for y, x in product(down, across):
            row, column = f"{one} {spoken(y)}", f"{other} {spoken(x)}"
            told = [("Both", both.get((y, x), nothing)), (row, rows[y,]), (column, columns[x,])]
            details.append(Detail(f"{row}, {column}", "", told))
        cells = [Column(spoken(x), shown(x), [both.get((y, x), nothing) for y in down]) for x in across]
        table = Table(f"chance of each pair of {one} and {other}", [one], down, cells)
        likeliest = max(figure.number or 0 for figure in both.values())
        return Grid(capital(f"{one} and {other}"), table, other, (0, likeliest), details=details)

    def _figures(self, *places: int) -> dict[tuple[Single, ...], Figure]:
        """Return the odds of the tallies at these places, whatever the others are."""
        now, shipped = _marginal(self.roll, places), self.roll.shipped
        if not shipped or shipped.labels != self.roll.labels:
            return {values: Figure(p) for values, p in now.items()}
        before = _marginal(shipped, places)
        return {key: Figure(now.get(key, 0), shipped=Figure(before.get(key, 0))) for key in now | before}


def _marginal(summary: Summary, places: Sequence[int]) -> dict[tuple[Single, ...], float]:
    chances: dict[tuple[Single, ...], float] = defaultdict(float)
    for chance in summary.chances:
        if isinstance(chance.value, tuple):
            chances[tuple(chance.value[place] for place in places)] += chance.p
    return {values: 1.0 if len(chances) == 1 else min(p, NEARLY_ALL) for values, p in chances.items()}


def _usual(figures: dict[tuple[Single, ...], Figure], least: float) -> list[Single]:
    """Return one tally's values, in order, that have at least this chance now or in the shipped game."""
    chances = {value: max(f.number or 0, (f.shipped or f).number or 0) for (value,), f in figures.items()}
    values = [value for value, p in chances.items() if p >= least] or list(chances)
    return values if any(isinstance(value, str) for value in values) else sorted(values)
