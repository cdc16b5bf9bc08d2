"""An AnyDice program's outputs as results, with a note on whatever its depth limits cut off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from boxcars.anydice.interpreter import Output, run_program
from boxcars.anydice.syntax import EXPLODE_DEPTH, FUNCTION_DEPTH
from boxcars.errors import BoxcarsError
from boxcars.exact.work import Work
from boxcars.model.numbers import Number
from boxcars.play.sources import Source
from boxcars.results.drawn import Drawn
from boxcars.results.odds import Odds
from boxcars.results.several import Results
from boxcars.results.simulation import Simulation
from boxcars.results.subject import Subject

if TYPE_CHECKING:
    from numpy.random import Generator

_DRAWN = "Drawn from the output's exact odds: the program's own dice were not thrown."
_DRAWS_AT_ONCE = 10**12


def odds(text: str, work: Work) -> Results[Odds]:
    return Results(
        [
            Odds.of_weights(
                _subject(each),
                each.weights,
                work.exact,
                each.cut.by_rounding > 0,
                each.name,
                list(_notes(each)),
            )
            for each in run_program(text, work)
        ]
    )


def roll(text: str, source: Source, work: Work) -> Results[Drawn]:
    outputs = _drawable(text, work)
    return Results(
        [Drawn(each.text, each.weights, source, each.name, [_DRAWN, *_notes(each)]) for each in outputs]
    )


def start_simulation(
    text: str, n: int, seed: int | None, work: Work
) -> tuple[Results[Simulation], Iterator[int]]:
    from numpy.random import default_rng

    outputs = _drawable(text, work)
    counts: list[dict[Number, int]] = [{} for _ in outputs]
    results = [
        Simulation(_subject(output), seen, n, output.name, [*_notes(output), _DRAWN])
        for output, seen in zip(outputs, counts, strict=True)
    ]
    return Results(results), _draw(outputs, counts, n, default_rng(seed))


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


def _subject(output: Output) -> Subject:
    return Subject(text=output.text, reading=output.text)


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
