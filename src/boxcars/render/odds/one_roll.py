"""The odds of one roll: its key figures, and the chance of each value."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from boxcars.errors import BoxcarsError
from boxcars.explain.values import Outcome, shown
from boxcars.render.figures import chance_in_words, decimal, percent, round_step, spoken
from boxcars.render.odds import measures, view
from boxcars.render.odds.view import MOST_ROWS, PRINTED_ROWS, PRINTED_TAIL, OddsView
from boxcars.render.parts import Block, Column, Figure, Panel, Paragraph, Table
from boxcars.render.report import Chance, Summary


class OneRoll(OddsView):
    @property
    def roll(self) -> Summary:
        return self.summaries[0]

    def _printed(self) -> Iterator[Block]:
        roll = self.roll
        yield Paragraph(f"{roll.name}: {roll.reading}" if roll.name else roll.reading, "reading")
        if roll.asked:
            value, chance, fraction = roll.asked
            exactly = "" if fraction is None else f" = {shown(fraction)}"
            yield Paragraph(f"at least {shown(value)}: {chance_in_words(chance)}{exactly}")
        else:
            yield from self._each_value()
        yield from (Paragraph(sentence, "reading") for sentence in self.reached())

    def _each_value(self) -> Iterator[Block]:
        roll = self.roll
        if runs := _folded(roll):
            yield self._table(runs)
        yield from map(Paragraph, _in_short(roll))
        if len(runs) < len(roll.chances) and not roll.goes_higher:
            shared = f"Some of the {len(roll.chances):,} values share a row"
            yield Paragraph(f"{shared}; --csv lists each.", "abridged")
        if roll.with_fractions and roll.unlisted:
            yield Paragraph(f"Values not listed have a chance of {roll.unlisted:.1g} in all.", "note")
        if roll.with_fractions and roll.error:
            yield Paragraph(f"A chance that is only bounded is within {roll.error:.1g} of the truth.", "note")

    def _table(self, runs: Sequence[Sequence[Chance]]) -> Table:
        """Return a table with a row for each run of values. Most runs are of one."""
        roll = self.roll
        shares = [measures.exactly(run[0].value, run[-1].value).figure(roll, 2) for run in runs]
        columns = [Column("Exactly", "exactly", shares)]
        if roll.n is not None:
            ends = [" to ".join(map(percent, run[0].interval or ())) if len(run) == 1 else "" for run in runs]
            columns = [Column("Came up", "came up", shares), Column("95% interval", "95% interval", ends)]
        if view.have_an_order([roll]):
            cells = [measures.at_least(run[0].value).figure(roll, 2) for run in runs]
            columns.append(Column("This or better" if roll.words else "At least", "at least", cells))
        if roll.with_fractions:
            fractions = [shown(run[0].fraction or "only bounded") for run in runs]
            columns.append(Column("Fraction", "fraction", fractions))
        lengths = [] if roll.with_fractions else [share.number or 0 for share in shares]
        longest = max(lengths, default=1)
        down, rows = roll.unit or ", ".join(roll.labels) or "result", [_span(roll, run) for run in runs]
        return Table(
            f"Odds of {view.name_of(self.sections[0])}",
            [down],
            rows,
            columns,
            bars=[length / longest for length in lengths],
        )

    def table(self) -> Table:
        """Return a row for each value. Those that the chart draws are the usual ones."""
        both = {each.value: each for side in view.with_shipped([self.roll])[::-1] for each in side.chances}
        chances = sorted(both.values(), key=lambda each: each.place)
        usual = set(view.drawn_values(self.summaries))
        places = [place for place, each in enumerate(chances) if each.value in usual] or [0]
        start = max(min(places[0], len(chances) - MOST_ROWS), 0)
        return self._listing(chances, start).but(usual=(places[0] - start, places[-1] + 1 - start))

    def _listing(self, chances: Sequence[Chance], start: int = 0) -> Table:
        table = self._table([[chance] for chance in chances[start : start + MOST_ROWS]])
        together = f"Together they have a chance of {self.roll.unlisted:.0e}."
        note = f"The very rarest outcomes are not listed. {together}" if self.roll.unlisted else ""
        return table.but(unlisted=len(chances) - len(table.rows), note=note)

    def key_figures(self) -> Iterator[tuple[str, Figure | str]]:
        roll = self.roll
        found = sorted(measures.overall([roll]), key=lambda each: not each.is_chance)
        if (every := roll.every) and roll.kind == "number":
            time, each_round = f"Mean time in {every[1]}s", float(every[0])
            found.append(measures.Measure(time, "", "", lambda each: (each.mean or 0) * each_round, False))
        yield from ((measure.name, measure.figure(roll)) for measure in found)
        low, high = (None if end is None else spoken(end) for end in (roll.lowest, roll.highest))
        if roll.kind == "number" and (low or high):
            yield "Range", f"{low} to {high}" if low and high else f"{low} and up" if low else f"up to {high}"

    def panels(self) -> Iterator[Panel]:
        return self.value_charts([self.title])

    def pictured(self) -> Sequence[Panel]:
        roll, drawn = self.roll, view.drawn(self.roll)
        if not drawn:
            raise BoxcarsError(f"{roll.text} has no outcome, so there is nothing to draw.")
        remarks = [roll.reading]
        if roll.kind == "number":
            remarks.append(f"mean {decimal(roll.mean)}, spread {decimal(roll.spread)}")
        if len(drawn) < len(roll.chances):
            undrawn = max(1 - sum(each.p for each in drawn), 1e-12)
            remarks[-1] += f"; values not drawn come up {percent(undrawn)} of the time"
        return [next(self.panels()).but(title="chance", remarks=remarks)]


def _folded(roll: Summary) -> Sequence[Sequence[Chance]]:
    """Return the values of each row. A long list folds each far tail into one, and its middle into bands."""
    chances = roll.chances
    if roll.words or roll.with_fractions or (len(chances) <= PRINTED_ROWS and not roll.unlisted):
        return [[chance] for chance in chances]
    middle = roll.likely(PRINTED_TAIL)
    start, bands = chances.index(middle[0]), [[chance] for chance in middle]
    if len(middle) > PRINTED_ROWS:
        width = round_step(middle[-1].place - middle[0].place, PRINTED_ROWS)
        bands = [list(band) for _, band in groupby(middle, lambda chance: chance.place // width)]
    return [run for run in (chances[:start], *bands, chances[start + len(middle) :]) if run]


def _span(roll: Summary, run: Sequence[Chance]) -> Outcome:
    if len(run) == 1:
        return run[0].value
    first, last = shown(run[0].value), shown(run[-1].value)
    if roll.goes_higher and run[-1] is roll.chances[-1]:
        return f"{first} or more"
    return f"{last} or less" if roll.goes_lower and run[0] is roll.chances[0] else f"{first} to {last}"


def _in_short(roll: Summary) -> Iterator[str]:
    if roll.kind == "number" and roll.mean is not None:
        said = [f"mean {decimal(roll.mean)}", f"spread {decimal(roll.spread)}"]
        if roll.mean_interval:
            said[0] += " (95%: {:.4f} to {:.4f})".format(*roll.mean_interval)
        ends = {"lowest": roll.lowest, "highest": roll.highest}
        yield ", ".join(said + [f"{end} {shown(value)}" for end, value in ends.items() if value is not None])
        if roll.mean_fraction is not None:
            yield f"exact mean {shown(roll.mean_fraction)}"
        if roll.every:
            yield f"mean time {decimal(roll.mean * roll.every[0])} {roll.every[1]}s"
    if roll.passing is not None and roll.kind != "truth" and not roll.is_duel:
        mark = "" if roll.words else f" (at least {roll.pass_at})"
        yield f"{measures.passing([roll]).title}{mark}: {chance_in_words(roll.passing)}"
    if roll.win_eventually is not None:
        yield f"If ties are rolled again, the first wins {percent(roll.win_eventually)} of the time."
