"""The exact odds of a text's rolls, their simulation and their audit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

from boxcars import limits
from boxcars.api.rolling import Faces, checked_seed, new_work, one_or_all
from boxcars.api.texts import Names, is_program, parse
from boxcars.binding.rows import Part, stands_for_several
from boxcars.choosing.chooser import BestChooser
from boxcars.errors import BoxcarsError, LimitError, OverBudget
from boxcars.model import facts
from boxcars.model.choices import Chooser
from boxcars.model.tree import Given, Loop, Node
from boxcars.play.player import Player
from boxcars.play.sources import RealDice, seeded_source
from boxcars.results.several import Results
from boxcars.rulebook.game import Game

if TYPE_CHECKING:  # these are imported late, so that a roll pays for none of them
    from random import Random

    from boxcars.exact.listing import Listing
    from boxcars.exact.solver import Solver
    from boxcars.results.audit import Audit
    from boxcars.results.odds import Odds
    from boxcars.results.simulation import Simulation


def odds(
    text: str,
    *,
    faces: Faces | None = None,
    exact: bool = False,
    budget: float = limits.BUDGET_SECONDS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
) -> Odds:
    """Work out the exact odds.

    `faces` are those of the dice that are already thrown, in the order in which `roll` takes them.
    `exact` finds true fractions wherever it can, and `budget` is the limit in seconds.
    """
    found = odds_all(text, faces=faces, exact=exact, budget=budget, games=games, dialect=dialect, names=names)
    return one_or_all(found, dialect)


def odds_all(
    text: str,
    *,
    faces: Faces | None = None,
    exact: bool = False,
    budget: float = limits.BUDGET_SECONDS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
    watch: Callable[[int, int], None] = lambda done, wanted: None,
) -> Results[Odds]:
    """Work out odds as `odds` does, but always give a `Results`.

    `watch` is told how many of the rolls are done, and of how many.
    """
    if is_program(text, dialect):
        from boxcars.api import programs

        _refuse_faces(faces)
        return programs.odds(text, new_work(budget, exact))
    from boxcars.results.odds import Odds

    solver = _solver(budget, exact, chooser := BestChooser(budget))
    parts, so_far = _to_come(text, faces, games, dialect, names, chooser)
    rows, found = [row for part in parts for row in part.rows], dict[int, "Listing"]()
    for place in solver.work.sampled(len(rows)):
        watch(len(found), len(rows))
        found[place] = _listed(rows[place].to_come, solver)
    solve = partial(_listed_afresh, budget, exact)
    advice: Sequence[Sequence[str]] = [()] * len(rows)
    if chooser.made:
        from boxcars.explain.advice import advice_by_row

        advice = [lines for part in parts for lines in advice_by_row(part, chooser.made)]
    return Results(
        [Odds(row, found[n], exact, solve, so_far, advice[n]) for n, row in enumerate(rows)], parts
    )


def _to_come(
    text: str,
    faces: Faces | None,
    games: Iterable[Game],
    dialect: str | None,
    names: Names | None,
    chooser: Chooser,
) -> tuple[Sequence[Part], list[str]]:
    """Return the text's parts with what is left of the roll after these faces, and a note that says so."""
    parts = parse(text, games, dialect, names=names, verdicts=faces is not None)
    if faces is None or not (real := RealDice(faces)).faces:
        return parts, []
    if stands_for_several(parts):
        raise BoxcarsError(
            "Faces belong to one roll. Take out the range, the ; or the repeat, and ask again."
        )
    from boxcars.play.resuming import rest_of

    [row] = parts[0].rows
    rows = [row._replace(rest=rest_of(row.roll, real, chooser))]
    return [parts[0]._replace(rows=rows)], [f"Already thrown: {', '.join(map(str, real.faces))}."]


def _refuse_faces(faces: Faces | None) -> None:
    if faces:
        raise BoxcarsError("An AnyDice program throws no dice, so its odds take no faces. Leave them out.")


def _listed(roll: Node, solver: Solver) -> Listing:
    from boxcars.exact.listing import list_odds

    try:
        return list_odds(roll, solver)
    except OverBudget as error:
        from boxcars.explain.costs import with_its_cause

        raise with_its_cause(error, roll) from None


def _listed_afresh(budget: float, exact: bool, roll: Node) -> Listing:
    return _listed(roll, _solver(budget, exact, BestChooser(budget)))


def _solver(budget: float, exact: bool, chooser: Chooser) -> Solver:
    from boxcars.exact.solver import Solver

    return Solver(new_work(budget, exact), chooser)


def simulate(
    text: str,
    n: float = 1_000_000,
    *,
    seed: int | Random | None = None,
    faces: Faces | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
) -> Simulation:
    """Roll the text `n` times, and count what comes up."""
    found = simulate_all(text, n, seed=seed, faces=faces, games=games, dialect=dialect, names=names)
    return one_or_all(found, dialect)


def simulate_all(
    text: str,
    n: float = 1_000_000,
    *,
    seed: int | Random | None = None,
    faces: Faces | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
) -> Results[Simulation]:
    """Simulate as `simulate` does, but always give a `Results`."""
    return _finished(*start_simulation(text, n, seed, faces, games, dialect, names))


def _finished(so_far: Callable[[], Results[Simulation]], run: Iterator[int]) -> Results[Simulation]:
    for _ in run:
        pass
    return so_far()


def start_simulation(
    text: str,
    n: float,
    seed: int | Random | None = None,
    faces: Faces | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
    budget: float = limits.BUDGET_SECONDS,
    seconds: float = float("inf"),
) -> tuple[Callable[[], Results[Simulation]], Iterator[int]]:
    """Return a function that gives the results so far, and an iterator that rolls, and may be left.

    It yields the number of rolls made at each step.
    """
    if not (isinstance(n, int | float | Real) and n >= 1 and n % 1 == 0):
        raise BoxcarsError("The number of rolls must be a whole number, 1 or more.")
    n, seed = int(n), None if seed is None else checked_seed(seed)
    if is_program(text, dialect):
        from boxcars.api import programs

        _refuse_faces(faces)
        return programs.start_simulation(text, n, seed, new_work(budget))
    chooser = BestChooser(budget)
    parts, notes = _to_come(text, faces, games, dialect, names, chooser)
    from boxcars.results.simulation import Simulation
    from boxcars.simulation.runs import count_outcomes

    rows = [row for part in parts for row in part.rows]
    for row in rows:  # on arrays, it would take far longer to find that a loop does not end
        if any(isinstance(node, Loop | Given) for node in facts.walk(row.roll)):
            Player(row.roll, row.text, seeded_source(0), chooser)
    counts: list[dict[Any, int]] = [{} for _ in rows]

    def so_far() -> Results[Simulation]:
        return Results(
            [Simulation(row, seen, n, notes) for row, seen in zip(rows, counts, strict=True)], parts
        )

    return so_far, count_outcomes([row.to_come for row in rows], counts, n, seed, chooser, seconds)


def estimate(
    text: str,
    *,
    seconds: float,
    n: int = limits.ESTIMATE_ROLLS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Results[Simulation]:
    """Simulate for so many seconds, or `n` times if that is sooner. Too few rolls to trust are refused."""
    started = start_simulation(text, n, games=games, dialect=dialect, budget=seconds, seconds=seconds)
    results = _finished(*started)
    if min(each.n for each in results) < limits.FEWEST_ESTIMATE_ROLLS:
        raise LimitError("This is past the limit on time, even for an estimate. Try a smaller roll.")
    return results


def can_estimate(
    text: str, *, seconds: float, games: Iterable[Game] = (), dialect: str | None = None
) -> bool:
    """Say whether `estimate` will answer in time. To find out, it makes the fewest rolls that will do."""
    if is_program(text, dialect):  # a program's simulation needs its exact odds
        return False
    try:
        estimate(text, seconds=seconds / 2, n=limits.FEWEST_ESTIMATE_ROLLS, games=games, dialect=dialect)
    except BoxcarsError:
        return False
    return True


def audit(
    text: str,
    *,
    budget: float = limits.BUDGET_SECONDS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    names: Names | None = None,
) -> Audit:
    """Find what a designer would want to be warned of, from the exact odds."""
    from boxcars.results.findings import audit_parts

    parts = parse(text, games, dialect, lenient=True, names=names)
    return audit_parts(parts, _solver(budget, False, BestChooser(budget)))
