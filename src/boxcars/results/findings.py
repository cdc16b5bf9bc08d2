"""The audit: what a designer would want to be warned of, from the exact odds of any roll."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

from boxcars.binding.rows import Part, Row
from boxcars.errors import NeverEnds
from boxcars.exact.dice_thrown import NoFormula, mean_throws
from boxcars.exact.listing import list_odds
from boxcars.exact.solver import Solver
from boxcars.explain.reading import reading
from boxcars.explain.values import counted, shown, unit_of
from boxcars.model import facts
from boxcars.model.dice import Die, Face
from boxcars.model.numbers import Number
from boxcars.model.tree import CONTEST, TRUTH, Constant, Dice, Node, Scored, Stepped
from boxcars.notation.spelling import spell
from boxcars.play.player import Player
from boxcars.play.sources import Ask, seeded_source
from boxcars.render.figures import decimal, percent
from boxcars.render.report import NEARLY_ALL, Summary
from boxcars.results.audit import HEADINGS, Audit, Finding
from boxcars.results.odds import Odds

_ALL_BUT_CERTAIN = 0.99
_NO_DIFFERENCE = 1e-11  # ten times the bound on any chance's error
_WORTH_SAYING = 1e-4
"""A fall at one number that is smaller than this would print as none."""
_SAMPLE_ROLLS = 500
_Rolls: TypeAlias = dict[tuple[int | str, ...], Summary]
"""The odds at each value of the ranges."""


def audit_parts(parts: Sequence[Part], solver: Solver) -> Audit:
    findings, solve = list[Finding](), partial(list_odds, solver=solver)
    for part in parts:
        rolls: _Rolls = {}
        for row in {row.at: row for row in part.rows}.values():
            try:
                if row.endless:
                    raise NeverEnds(row.endless)
                rolls[row.at] = Odds(row, solve(row.roll), solve=solve).summary()
            except NeverEnds as error:
                findings.append(Finding("never-ends", (row.text,), f"{row.text}: {error.message}"))
        for place, found in enumerate(part.ranges):
            is_choice = not (found.sense or isinstance(found.values, range))
            findings += (_among_choices if is_choice else _along_range)(part, place, rolls)
        for one in rolls.values():
            findings += [
                *_idle_modifiers(one.row, solver),
                *_near_certain(one),
                _dice_thrown(one.row, solver),
            ]
    first, *others = (row for part in parts for row in part.rows)
    heading = "; ".join(part.text for part in parts) if others or first.endless else reading(first.roll)
    return Audit(heading, sorted(findings, key=lambda each: [*HEADINGS].index(each.kind)), parts[0].hints)


def _pairs(
    rolls: _Rolls, place: int, following: dict[int | str, int | str]
) -> Iterator[tuple[Summary, Summary]]:
    """Yield each roll with the one that differs from it only in having the following value of one range."""
    for at, one in rolls.items():
        if other := rolls.get((*at[:place], following.get(at[place], ""), *at[place + 1 :])):
            yield one, other


def _along_range(part: Part, place: int, rolls: _Rolls) -> Iterator[Finding]:
    found = part.ranges[place]
    for before, after in _pairs(rolls, place, dict(zip(found.values, found.values[1:], strict=False))):
        texts, better = (before.text, after.text), -1 if facts.is_rounds(before.row.roll) else 1
        if _alike(before, after):
            yield Finding("no-change", texts, f"{before.text} and {after.text} have the same odds.")
        elif found.sense == better and before.is_ranked:
            losses, fall = list(_losses(before, after, better)), _fall(before, after, better)
            if losses:
                said = ", and ".join([*losses, *filter(None, [fall])])
                yield Finding("worse-with-more", texts, f"{after.text} is worse than {before.text}: {said}.")
            elif fall:
                yield Finding("worse-at-some", texts, f"From {before.text} to {after.text}, {fall}.")


def _alike(first: Summary, second: Summary) -> bool:
    if not math.isclose(first.mean or 0, second.mean or 0, rel_tol=1e-3, abs_tol=1e-3):
        return False  # which is far quicker to see
    return _are_equal(*({each.value: each.p for each in side.chances} for side in (first, second)))


def _are_equal(a: Mapping[Any, float], b: Mapping[Any, float]) -> bool:
    return all(abs(a.get(value, 0) - b.get(value, 0)) < _NO_DIFFERENCE for value in {*a, *b})


def _losses(before: Summary, after: Summary, better: int) -> Iterator[str]:
    """Return what gets worse in the mean and at the pass mark, over a step that is meant to help."""
    old, new = (side.mean or sum(each.place * each.p for each in side.chances) for side in (before, after))
    if better * (old - new) > _NO_DIFFERENCE * max(abs(old), 1) and before.words not in (TRUTH, CONTEST):
        what = "mean place among the outcomes" if before.words else "mean"
        change = f"{'falls' if better > 0 else 'rises'} from {decimal(old)} to {decimal(new)}"
        yield f"the {what} {change} {before.unit or ''}".rstrip()
    if before.passing and after.passing is not None and before.passing - after.passing > _NO_DIFFERENCE:
        verb = "win" if before.words == CONTEST else "pass"
        yield f"the chance to {verb} falls from {percent(before.passing)} to {percent(after.passing)}"


def _gaps(first: Summary, second: Summary) -> list[tuple[Number, float, float]]:
    """Return each value, with both rolls' chances of at least that."""
    a, b = ({each.place: each.at_least for each in side.chances} for side in (first, second))
    return [(n, a.get(n) or first.at_least(n), b.get(n) or second.at_least(n)) for n in sorted(a | b)]


def _fall(before: Summary, after: Summary, better: int) -> str | None:
    """Return the largest fall at any number but the pass mark, and how many numbers have one."""
    mark, unit, words = facts.pass_mark(before.row.roll), unit_of(before.row.roll), before.words
    falls = [
        gap for gap in _gaps(before, after) if better * (gap[1] - gap[2]) > _WORTH_SAYING and gap[0] != mark
    ]
    if not falls:
        return None
    value, old, new = max(falls, key=lambda gap: abs(gap[1] - gap[2]))
    at, low, high = (shown(words[int(n)] if words else n) for n in (value, falls[0][0], falls[-1][0]))
    chance = f"the chance of at least {counted(value, unit) if unit else at}"
    others = f" (it is worse at each of {len(falls)} numbers, from {low} to {high})" if falls[1:] else ""
    return f"{chance} {'falls' if better > 0 else 'rises'} from {percent(old)} to {percent(new)}{others}"


def _among_choices(part: Part, place: int, rolls: _Rolls) -> Iterator[Finding]:
    """Find, for each two choices, whether one gives more at every number or it depends on the number."""
    found = part.ranges[place]
    along = " and ".join(each.name for each in part.ranges if each is not found)
    for first, second in combinations(found.values, 2):
        by_verdict: dict[str, list[tuple[Summary, Summary]]] = defaultdict(list)
        for pair in _pairs(rolls, place, {first: second}):
            by_verdict[_compared(*pair, f"{found.name}={first}", f"{found.name}={second}")].append(pair)
        for verdict, pairs in by_verdict.items():
            points = [" and ".join(str(v) for n, v in enumerate(a.row.at) if n != place) for a, _ in pairs]
            message = f"{verdict}, at {along} {', '.join(points)}." if along else f"{verdict}."
            one, other = pairs[-1]
            if not (_alike(one, other) or one.words):
                message += f" At {points[-1]} the mean is" if points[1:] else " The mean is"
                message += f" {decimal(one.mean)} with {first}, and {decimal(other.mean)} with {second}."
            yield Finding("choices", (one.text, other.text), message)


def _compared(first: Summary, second: Summary, one: str, other: str) -> str:
    if _alike(first, second):
        return f"{one} and {other} have the same odds"
    leads = {a > b for _, a, b in _gaps(first, second) if abs(a - b) > _NO_DIFFERENCE}
    if len(leads) != 1 or not first.is_ranked:
        return f"{one} and {other} each lead at some numbers"
    high, low = (one, other) if leads.pop() else (other, one)
    return f"{high} gives more than {low}, and is never behind at any number"


def _idle_modifiers(row: Row, solver: Solver) -> Iterator[Finding]:
    scores = (node for node in facts.walk(row.roll, into_games=False) if isinstance(node, Scored))
    for scored in dict.fromkeys(scores):
        dice, steps = facts.steps_of(scored.pool)
        if not (isinstance(dice, Dice) and isinstance(dice.count, Constant) and isinstance(dice.die, Die)):
            continue
        if any(isinstance(part, Stepped | Scored) and part.numbers for part in facts.walk(scored)):
            continue
        for place, step in enumerate(steps):
            without: Node = dice
            for other in steps[:place] + steps[place + 1 :]:
                without = Stepped(without, other)
            tables = solver.of(scored), solver.of(scored.but(pool=without))
            if _are_equal(*({n: weight / t.total for n, weight in t.known.items()} for t in tables)):
                idle = step.spelling(dice.die).strip()
                message = f"In {spell(scored)}, {idle} changes nothing: the odds are the same without it."
                yield Finding("no-change", (row.text,), message)


def _near_certain(one: Summary) -> Iterator[Finding]:
    likeliest = max(one.chances, key=lambda each: each.p)
    if (chance := likeliest.p) >= _ALL_BUT_CERTAIN:
        said, is_certain = f"gives {shown(likeliest.value)}", chance == 1
    elif one.passing is not None and (chance := max(one.passing, 1 - one.passing)) >= _ALL_BUT_CERTAIN:
        said, is_certain = "passes" if one.passing > 0.5 else "fails", one.passing in (0, 1)
    else:
        return
    how_often = "every time" if is_certain else f"{percent(min(chance, NEARLY_ALL))} of the time"
    yield Finding("near-certain", (one.text,), f"{one.text} {said} {how_often}.", {"p": chance})


def _dice_thrown(row: Row, solver: Solver) -> Finding:
    try:
        (dice, waves), sampled = mean_throws(row.roll, solver), {}
    except NoFormula:
        (dice, waves), sampled = _sampled_throws(row, solver), {"sampled": _SAMPLE_ROLLS}
    estimate = f" (an estimate, from {_SAMPLE_ROLLS} rolls)" if sampled else ""
    load = f"{_about(dice, 'die', 'dice')} on average, in {_about(waves, 'wave', 'waves')}"
    figures = {"dice": dice, "waves": waves, **sampled}
    return Finding("heaviness", (row.text,), f"{row.text} throws {load}{estimate}.", figures)


def _sampled_throws(row: Row, solver: Solver) -> tuple[float, float]:
    """Return the dice and the waves of an average roll."""
    source, waves = seeded_source(0), list[int]()

    def counting(ask: Ask) -> Sequence[Face]:
        solver.work.check()
        waves.append(ask.dice)
        return source(ask)

    for _ in range(_SAMPLE_ROLLS):
        Player(row.roll, row.text, counting, solver.chooser)
    return sum(waves) / _SAMPLE_ROLLS, len(waves) / _SAMPLE_ROLLS


def _about(number: float, one: str, many: str) -> str:
    figure = f"{number:,.1f}".removesuffix(".0")
    return f"{figure} {one if figure == '1' else many}"
