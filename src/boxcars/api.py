"""Text in, results out. The command and the web server use the `_all` forms, which always give a list."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar, cast

from boxcars import limits
from boxcars.anydice.dialect import ANYDICE, is_anydice, refuse_a_program
from boxcars.binding.rows import Part, Row, stands_for_several
from boxcars.binding.texts import read_text
from boxcars.errors import BoxcarsError, LimitError, suggestion
from boxcars.explain.reading import reading
from boxcars.model import facts
from boxcars.model.tree import Constant, Given, Loop, Member, Node, Versus
from boxcars.notation import unfinished
from boxcars.notation.contests import TIME_UNITS as TIME_UNITS
from boxcars.notation.dialects import DIALECTS, dialect_named
from boxcars.notation.scanner import fold as fold
from boxcars.notation.syntax import OpenCall
from boxcars.notation.unfinished import fill_blanks as fill_blanks
from boxcars.play.decks import HeldDecks
from boxcars.play.player import EFFORT_PER_DIE, Player
from boxcars.play.sources import SYSTEM, RealDice, Source, seeded_source
from boxcars.render.json_form import SCHEMA, hints_json
from boxcars.results.roll import Roll
from boxcars.results.several import Results
from boxcars.rulebook import shipped
from boxcars.rulebook.game import Game
from boxcars.rulebook.library import Library

if TYPE_CHECKING:  # these are imported late, so that a roll pays for none of them
    from boxcars.exact.listing import Listing
    from boxcars.exact.solver import Solver
    from boxcars.exact.work import Work
    from boxcars.results.audit import Audit
    from boxcars.results.odds import Odds
    from boxcars.results.simulation import Simulation

_R = TypeVar("_R")
_T = TypeVar("_T", "Odds", "Simulation")
DIALECT_TITLES = {name: dialect.title for name, dialect in DIALECTS.items()} | {ANYDICE: "AnyDice"}
_LONGEST_REMEMBERED = 200


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read and check a game file."""
    from boxcars.rulebook import loader
    from boxcars.rulebook.files import read_file

    if not isinstance(path, str | os.PathLike):
        raise BoxcarsError(f'A game file is named by its path, such as "my.toml", not {type(path).__name__}.')
    if "\n" in os.fspath(path):
        raise BoxcarsError("load_game takes the path of a file. For the text of one, use parse_game.")
    return loader.parse_game(read_file(path), os.fspath(path), os.path.dirname(path))


def parse_game(text: str, source: str = "pasted file") -> Game:
    """Check the text of a game file. `source` is what its errors call it."""
    from boxcars.rulebook import loader

    if not isinstance(text, str):
        raise BoxcarsError(f"parse_game takes text, not {type(text).__name__}. For a file, use load_game.")
    return loader.parse_game(text, source)


def shipped_games() -> list[Game]:
    return shipped.games()


def game_named(name: str, games: Iterable[Game] = ()) -> Game:
    """By its name, an alias or the name of one of its rolls."""
    own = _checked_games(games)
    if game := Library(own).game(name.lower().partition(".")[0]):
        return game
    known = [*(word for each in own for word in (each.name, *each.aliases)), *shipped.names()]
    raise BoxcarsError(f'There is no game "{name}". {suggestion(name.lower(), known)}')


def parse(
    text: str,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    lenient: bool = False,
    ranges: bool = True,
) -> tuple[Part, ...]:
    if _is_program(text, dialect):
        raise BoxcarsError("This cannot be done with an AnyDice program. Ask for its odds.")
    own = _checked_games(games) if games else ()
    return (_parse_again if _is_short(text) else _parse)(text, own, dialect, lenient, ranges)


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST_REMEMBERED and ".." not in text


def _parse(
    text: str, games: tuple[Game, ...], dialect: str | None, lenient: bool, ranges: bool
) -> tuple[Part, ...]:
    try:
        return read_text(text, Library(games), dialect_named(dialect), lenient, ranges)
    except BoxcarsError:
        refuse_a_program(text)
        raise


def _is_program(text: str, dialect: str | None) -> bool:
    if not isinstance(text, str):
        raise BoxcarsError(f'A roll is text, such as "3d6", not {type(text).__name__}.')
    return dialect is not None and is_anydice(dialect)


_parse_again = lru_cache(maxsize=256)(_parse)  # a table rolls the same few texts all evening


def _checked_games(games: Iterable[Game]) -> tuple[Game, ...]:
    own = tuple(games) if isinstance(games, Iterable) else (games,)
    if not all(isinstance(game, Game) for game in own):
        raise BoxcarsError('games takes a list of loaded games, as in games=[load_game("my.toml")].')
    return own


def blanks(text: str, games: Iterable[Game] = (), dialect: str | None = None) -> tuple[int, ...]:
    """Return the place of each `?` in the text that stands for a number, for `fill_blanks`."""
    return unfinished.find_blanks(text, Library(tuple(games)), dialect_named(dialect))


def open_call(text: str, games: Iterable[Game] = (), dialect: str | None = None) -> OpenCall | None:
    """Return the game roll that a word typed after the text would belong to, if there is one."""
    return unfinished.open_call(text, Library(tuple(games)), dialect_named(dialect))


def read(text: str, *, games: Iterable[Game] = (), dialect: str | None = None) -> dict[str, Any]:
    """What a text means, without rolling it."""
    if _is_program(text, dialect):
        from boxcars.anydice.parser import parse as parse_program

        parse_program(text)
        entry = {
            "text": text,
            "reading": "An AnyDice program",
            "call": None,
            "contest": None,
            "comment": None,
        }
        return {"schema": SCHEMA, "results": [entry]}
    parts = parse(text, games, dialect)
    results = [
        {
            "text": row.text,
            "reading": reading(row.roll),
            "call": _call_json(row.roll),
            "contest": _contest_json(row.roll),
            "comment": row.comment,
        }
        for part in parts
        for row in part.rows
    ]
    return {"schema": SCHEMA, "hints": hints_json(parts[0].hints), "results": results}


def _contest_json(roll: Node) -> dict[str, Any] | None:
    def member_json(member: Node) -> dict[str, Any]:
        return {"text": cast(Member, member).text, "call": _call_json(member)}

    if (contest := facts.contest_of(roll)) is not roll or contest is None:
        return None
    alike = [list(members) for _, members in groupby(contest.team, lambda member: cast(Member, member).text)]
    team = [member_json(members[0]) | {"count": len(members)} for members in alike]
    if isinstance(contest, Versus):
        return {
            "form": "opposed" if contest.duel else "team",
            "team": team,
            "opponent": member_json(contest.opponent),
        }
    goal, within = (part and cast(Constant, part).value for part in (contest.goal, contest.within))
    every = contest.every and {"amount": float(contest.every[0]), "unit": contest.every[1]}
    return {"form": "cumulative", "team": team, "goal": goal, "within": within, "every": every}


def _call_json(roll: Node) -> dict[str, Any] | None:
    if not (game := facts.game_of(roll)):
        return None
    call = game.wording.call
    modifiers = [{"value": value, "label": label} for value, label in call.modifiers]
    return {
        "roll": call.name,
        "arguments": dict(call.arguments),
        "modifiers": modifiers,
        "labels": dict(call.labels),
    }


def roll(
    text: str,
    *,
    seed: int | None = None,
    faces: Sequence[int | str] | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Roll:
    """Roll the text, or score the given faces. A text that stands for several rolls gives `Results`."""
    if (
        seed is None is faces
        and dialect is None
        and games == ()
        and type(text) is str
        and (row := _alone(text))
    ):
        return Roll(row, Player(row.roll, row.text, SYSTEM))
    if dialect and _is_program(text, dialect):
        return cast(Roll, roll_all(text, seed=seed, faces=faces, dialect=dialect))
    parts = parse(text, games, dialect)
    if stands_for_several(parts):
        return cast(Roll, Results(_play(parts, seed, faces, limits.DICE_IN_ALL), parts))
    return _play(parts, seed, faces, limits.DICE_IN_ALL)[0]


@lru_cache(maxsize=256)
def _alone(text: str) -> Row | None:
    """The commonest call of all, which is worth a way of its own."""
    return parts[0].rows[0] if _is_short(text) and not stands_for_several(parts := parse(text)) else None


def roll_all(
    text: str,
    *,
    seed: int | None = None,
    faces: Sequence[int | str] | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    max_dice: int = limits.DICE_IN_ALL,
    budget: float = limits.BUDGET_SECONDS,
) -> Results[Roll]:
    """As `roll`, but always a `Results`. `budget` limits the work on an AnyDice program."""
    if _is_program(text, dialect):
        from boxcars import programs

        return _thrown(seed, faces, lambda source: programs.roll(text, source, _work(budget, exact=False)))
    parts = parse(text, games, dialect)
    return Results(_play(parts, seed, faces, max_dice), parts)


def _play(
    parts: Sequence[Part], seed: int | None, faces: Sequence[int | str] | None, max_dice: int
) -> list[Roll]:
    return _thrown(seed, faces, lambda source: play(parts, source, max_dice))


def _thrown(seed: int | None, faces: Sequence[int | str] | None, throw: Callable[[Source], _R]) -> _R:
    if faces is None:
        return throw(SYSTEM if seed is None else seeded_source(_checked_seed(seed)))
    if seed is not None:
        raise BoxcarsError("Real dice need no seed. Give faces or a seed, not both.")
    source = RealDice(faces)
    rolls = throw(source)
    source.finish()
    return rolls


def play(
    parts: Sequence[Part], source: Source, max_dice: int = limits.DICE_IN_ALL, held: HeldDecks | None = None
) -> list[Roll]:
    rolls, left, effort = [], max_dice, 0
    too_many = f"These rolls are past the limit of {max_dice:,} dice in all. Ask for fewer."
    rows = [row for part in parts for row in part.rows]
    if len(rows) > 1 and sum(facts.fewest_dice(row.roll) for row in rows) > max_dice:
        raise LimitError(too_many)
    if len(rows) > 1 and sum(facts.fewest_rounds(row.roll) for row in rows) > limits.ROUNDS:
        raise LimitError(f"These rolls are past the limit of {limits.ROUNDS:,} rounds in all. Ask for fewer.")
    for row in rows:
        played = Player(row.roll, row.text, source, min(max_dice, limits.DICE), held)
        if (left := left - len(played.dice)) < 0:
            raise LimitError(too_many)
        if (effort := effort + played.effort) > EFFORT_PER_DIE * min(max_dice, limits.DICE):
            raise LimitError("These rolls are past the limit on rounds and turns in all. Ask for fewer.")
        rolls.append(Roll(row, played))
    return rolls


def odds(
    text: str,
    *,
    exact: bool = False,
    budget: float = limits.BUDGET_SECONDS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Odds:
    """The exact odds. `exact` finds true fractions wherever it can; `budget` is the limit in seconds."""
    return _one_or_all(odds_all(text, exact=exact, budget=budget, games=games, dialect=dialect))


def odds_all(
    text: str,
    *,
    exact: bool = False,
    budget: float = limits.BUDGET_SECONDS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Results[Odds]:
    """As `odds`, but always a `Results`."""
    return watched_odds(text, exact, budget, games, dialect, lambda done, wanted: None)


def watched_odds(
    text: str,
    exact: bool,
    budget: float,
    games: Iterable[Game],
    dialect: str | None,
    watch: Callable[[int, int], None],
) -> Results[Odds]:
    """`watch` is told how many of the rolls are done, and of how many."""
    if _is_program(text, dialect):
        from boxcars import programs

        return programs.odds(text, _work(budget, exact))
    from boxcars.exact.listing import list_odds
    from boxcars.results.odds import Odds

    parts, solver = parse(text, games, dialect), _solver(budget, exact)
    solve, rows = partial(_list_odds, budget, exact), [row for part in parts for row in part.rows]
    found: dict[int, Odds] = {}
    for place in solver.work.sampled(len(rows)):
        watch(len(found), len(rows))
        found[place] = Odds(rows[place], list_odds(rows[place].roll, solver), exact, solve)
    return Results([found[place] for place in range(len(rows))], parts)


def _list_odds(budget: float, exact: bool, roll: Node) -> Listing:
    from boxcars.exact.listing import list_odds

    return list_odds(roll, _solver(budget, exact))


def simulate(
    text: str,
    n: float = 1_000_000,
    *,
    seed: int | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Simulation:
    """Roll the text `n` times, and count what comes up."""
    return _one_or_all(simulate_all(text, n, seed=seed, games=games, dialect=dialect))


def simulate_all(
    text: str,
    n: float = 1_000_000,
    *,
    seed: int | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Results[Simulation]:
    """As `simulate`, but always a `Results`."""
    results, run = start_simulation(text, n, seed=seed, games=games, dialect=dialect)
    for _ in run:
        pass
    return results


def start_simulation(
    text: str,
    n: float,
    *,
    seed: int | None = None,
    games: Iterable[Game] = (),
    dialect: str | None = None,
    budget: float = limits.BUDGET_SECONDS,
    seconds: float = float("inf"),
) -> tuple[Results[Simulation], Iterator[int]]:
    """Results that fill up as the iterator runs. It yields the rolls made at each step, and may be left."""
    if not (isinstance(n, int | float | Real) and n >= 1 and n % 1 == 0):
        raise BoxcarsError("The number of rolls must be a whole number, 1 or more.")
    n, seed = int(n), None if seed is None else _checked_seed(seed)
    if _is_program(text, dialect):
        from boxcars import programs

        return programs.start_simulation(text, n, seed, _work(budget, exact=False))
    parts = parse(text, games, dialect)
    from boxcars.results.simulation import Simulation
    from boxcars.simulation.runs import count_outcomes

    rows = [row for part in parts for row in part.rows]
    for row in rows:  # on arrays, it would take far longer to find that a loop does not end
        if any(isinstance(node, Loop | Given) for node in facts.walk(row.roll)):
            Player(row.roll, row.text, seeded_source(0))
    counts: list[dict[Any, int]] = [{} for _ in rows]
    run = count_outcomes([row.roll for row in rows], counts, n, seed, seconds)
    return Results([Simulation(row, seen, n) for row, seen in zip(rows, counts, strict=True)], parts), run


def estimate(
    text: str,
    *,
    seconds: float,
    n: int = limits.ESTIMATE_ROLLS,
    games: Iterable[Game] = (),
    dialect: str | None = None,
) -> Results[Simulation]:
    """Simulate for so many seconds, or `n` times if that is sooner. Too few rolls to trust are refused."""
    results, run = start_simulation(text, n, games=games, dialect=dialect, budget=seconds, seconds=seconds)
    for _ in run:
        pass
    if min(each.n for each in results) < limits.FEWEST_ESTIMATE_ROLLS:
        raise LimitError("This is past the limit on time, even for an estimate. Try a smaller roll.")
    return results


def can_estimate(
    text: str, *, seconds: float, games: Iterable[Game] = (), dialect: str | None = None
) -> bool:
    """Whether `estimate` will answer in time. To find out, it makes the fewest rolls that will do."""
    if _is_program(text, dialect):  # a program's simulation needs its exact odds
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
) -> Audit:
    """What a designer would want to be warned of, worked out from the exact odds."""
    from boxcars.results.findings import audit_parts

    return audit_parts(parse(text, games, dialect, lenient=True), _solver(budget, exact=False))


def _solver(budget: float, exact: bool) -> Solver:
    from boxcars.exact.solver import Solver

    return Solver(_work(budget, exact))


def _work(budget: float, exact: bool) -> Work:
    from boxcars.exact.work import Work

    if not isinstance(budget, int | float) or not budget > 0:
        raise BoxcarsError("The budget is a number of seconds above 0, such as 60.")
    return Work(budget, exact)


def _one_or_all(results: Results[_T]) -> _T:
    """Typed as the common case, one roll. For a text of several, the `_all` forms have the true type."""
    return cast(_T, results) if results.is_several else results[0]


def _checked_seed(seed: int) -> int:
    """A different whole number, 0 or more, for each seed: one generator drops a sign, and one refuses it."""
    if not isinstance(seed, Integral):
        raise BoxcarsError(f"A seed is a whole number, such as 1, not {type(seed).__name__}.")
    return 2 * abs(int(seed)) + int(seed < 0)
