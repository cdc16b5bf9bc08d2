"""An AnyDice program's outputs as results, with a note on whatever its depth limits cut off."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from boxcars.anydice.interpreter import Output, run_program
from boxcars.anydice.syntax import EXPLODE_DEPTH, FUNCTION_DEPTH
from boxcars.binding.rows import Part, Row
from boxcars.choosing.chooser import BestChooser
from boxcars.errors import BoxcarsError
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.listing import Listing
from boxcars.exact.work import Work
from boxcars.explain.view import RollView
from boxcars.model.dice import Die
from boxcars.model.numbers import Number, Span
from boxcars.model.tree import Constant, Dice, Scored
from boxcars.play.player import Player
from boxcars.play.sources import Source
from boxcars.results.odds import Odds
from boxcars.results.roll import Roll
from boxcars.results.several import Results
from boxcars.results.simulation import Simulation

if TYPE_CHECKING:
    from numpy.random import Generator

_DRAWN = "Drawn from the output's exact odds: the program's own dice were not thrown."
_DRAWS_AT_ONCE = 10**12


class Drawn(Roll):
    """An output has no dice, so its roll is one throw of a die that is weighted as its values are."""

    __slots__ = ("name", "notes")

    def __init__(self, output: Output, source: Source) -> None:
        roll = Scored(Dice(Constant(1), Die.numbered("d{odds}", output.weights)))
        super().__init__(Row(output.text, roll), Player(roll, output.text, source, BestChooser()))
        self.name, self.notes = output.name, (_DRAWN, *_notes(output))

    @property
    def reading(self) -> str:
        return f"{self.name}: {self.text}"

    def to_json(self) -> RollView:
        view = super().to_json()
        view["reading"], view["name"] = self.reading, self.name
        view["notes"] = view["hands"][0]["notes"] = list(self.notes)
        return view

    def __str__(self) -> str:
        return self.to_text()  # its text has its name too, which no frame holds


def odds(text: str, work: Work) -> Results[Odds]:
    outputs = run_program(text, work)
    found = [Odds(_row(o), _listing(o), work.exact, notes=[*_notes(o)], name=o.name) for o in outputs]
    return Results(found, _parts(outputs))


def _listing(output: Output) -> Listing:
    """Rounded weights get a trace of doubt, and so give no fraction."""
    known: dict[Number, int] = dict(output.weights.items())
    doubt = {Span(min(known), max(known)): 1} if output.cut.by_rounding and len(known) > 1 else {}
    return Listing(Weights(known, sum(known.values()) + len(doubt) or 1, doubt), sorted(known), 0, len(doubt))


def roll(text: str, work: Work, source: Source) -> Results[Drawn]:
    outputs = _drawable(text, work)
    return Results([Drawn(output, source) for output in outputs], _parts(outputs))


def start_simulation(
    text: str, n: int, seed: int | None, work: Work
) -> tuple[Callable[[], Results[Simulation]], Iterator[int]]:
    from numpy.random import default_rng

    outputs = _drawable(text, work)
    counts: list[dict[Number, int]] = [{} for _ in outputs]

    def so_far() -> Results[Simulation]:
        counted = zip(outputs, counts, strict=True)
        found = [Simulation(_row(o), seen, n, [*_notes(o), _DRAWN], o.name) for o, seen in counted]
        return Results(found, _parts(outputs))

    return so_far, _draw(outputs, counts, n, default_rng(seed))


def _draw(
    outputs: Sequence[Output], counts: Sequence[dict[Number, int]], n: int, random: Generator
) -> Iterator[int]:
    while size := min(n, _DRAWS_AT_ONCE):
        for output, seen in zip(outputs, counts, strict=True):
            total = sum(output.weights.values())
            drawn = random.multinomial(size, [weight / total for weight in output.weights.values()]).tolist()
            seen.update(
                {v: seen.get(v, 0) + more for v, more in zip(output.weights, drawn, strict=True) if more}
            )
            yield size
        n -= size


def _drawable(text: str, work: Work) -> list[Output]:
    outputs = run_program(text, work)
    if empty := next((output for output in outputs if not output.weights), None):
        raise BoxcarsError(
            f'"{empty.name}" is the empty die, so it cannot be rolled. Use odds, or take it out.'
        )
    return outputs


def _row(output: Output) -> Row:
    """An output has no tree. A constant stands in for one, as it too has no unit and no pass mark."""
    return Row(output.text, Constant(0))


def _parts(outputs: Sequence[Output]) -> list[Part]:
    return [Part(output.text, [_row(output)], ()) for output in outputs]


def _notes(output: Output) -> Iterator[str]:
    if not output.weights:
        yield "This is the empty die: it has no outcome."
    for setting, depth, chance in (
        (EXPLODE_DEPTH, output.explode_depth, output.cut.by_explode_depth),
        (FUNCTION_DEPTH, output.function_depth, output.cut.by_function_depth),
    ):
        if chance:
            once_in = f" (1 in {1 / chance:,.0f})" if 1e-12 < chance < 0.01 else ""
            yield f'The "{setting}" of {depth} cut short up to {100 * chance:.3g}% of the rolls{once_in}.'
    if output.cut.by_rounding:
        yield "The weights grew past 6,000 digits, and were rounded to 1,200."
