"""The audit: what a designer would want to be warned of, from the exact odds of any roll."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple, TypeAlias

from boxcars.binding.rows import Part, Row
from boxcars.errors import NeverEnds
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.dice_thrown import NoFormula, mean_throws
from boxcars.exact.listing import Listing, list_odds
from boxcars.exact.solver import Solver
from boxcars.explain import values
from boxcars.explain.reading import reading
from boxcars.explain.values import shown
from boxcars.model import facts
from boxcars.model.dice import Die, Face
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Number
from boxcars.model.tree import CONTEST, TRUTH, Constant, Dice, Node, Scored, Stepped
from boxcars.notation.spelling import spell
from boxcars.play.player import Player
from boxcars.play.sources import Ask, seeded_source
from boxcars.render.figures import decimal, percent
from boxcars.render.report import Finding
from boxcars.results.audit import Audit

_ALL_BUT_CERTAIN = 0.99
_NO_DIFFERENCE = 1e-11  # ten times the bound on any chance's error
_WORTH_SAYING = 1e-4
"""A fall at one number that is smaller than this would print as none."""
_SAMPLE_ROLLS = 500
_KINDS = (
    "never-ends",
    "worse-with-more",
    "worse-at-some",
    "no-change",
    "choices",
    "near-certain",
    "heaviness",
)
"""In the order in which they are listed."""
_Point: TypeAlias = tuple[int | str, ...]


class _Measured(NamedTuple):
    row: Row
    listing: Listing

    @property
    def table(self) -> Weights:
        return self.listing.table

    def chances(self) -> dict[object, float]:
        words, table = self.listing.words, self.table
        return {words[int(n)] if words else n: weight / table.total for n, weight in table.known.items()}

    def at_least(self, marks: Sequence[Number]) -> list[float]:
        """`marks` are in rising order, and hold each of its values."""
        weights = accumulate(self.table.known.get(mark, 0) for mark in reversed(marks))
        return [weight / self.table.total for weight in weights][::-1]

    def passing(self) -> float | None:
        if (mark := facts.pass_mark(self.row.roll)) is None:
            return None
        return sum(weight for value, weight in self.table.known.items() if value >= mark) / self.table.total

    def said(self, value: Number) -> str:
        words = self.listing.words
        return shown(values.outcome(words[int(value)] if words else value, kind_of(self.row.roll)))


def audit_parts(parts: Sequence[Part], solver: Solver) -> Audit:
    findings: list[Finding] = []
    for part in parts:
        measured: dict[_Point, _Measured] = {}
        for row in {row.at: row for row in part.rows}.values():
            try:
                if row.endless:
                    raise NeverEnds(row.endless)
                measured[row.at] = _Measured(row, list_odds(row.roll, solver))
            except NeverEnds as error:
                findings.append(Finding("never-ends", (row.text,), f"{row.text}: {error.message}"))
        for place, found in enumerate(part.ranges):
            is_choice = not (found.sense or isinstance(found.values, range))
            findings += (_among_choices if is_choice else _along_range)(part, place, measured)
        for one in measured.values():
            findings += [
                *_idle_modifiers(one.row, solver),
                *_near_certain(one),
                _dice_thrown(one.row, solver),
            ]
    rows = [row for part in parts for row in part.rows]
    heading = (
        reading(rows[0].roll) if len(rows) == 1 and not rows[0].endless else "; ".join(p.text for p in parts)
    )
    return Audit(heading, sorted(findings, key=lambda finding: _KINDS.index(finding.kind)), parts[0].hints)


class _Pair(NamedTuple):
    """Two rolls that differ only in one range."""

    first: _Measured
    second: _Measured
    others: _Point
    """The values that they share, of the other ranges."""


def _pairs(
    measured: dict[_Point, _Measured], place: int, first: int | str, second: int | str
) -> Iterator[_Pair]:
    for at, one in measured.items():
        if at[place] == first and (other := measured.get((*at[:place], second, *at[place + 1 :]))):
            yield _Pair(one, other, (*at[:place], *at[place + 1 :]))


def _along_range(part: Part, place: int, measured: dict[_Point, _Measured]) -> Iterator[Finding]:
    found = part.ranges[place]
    following: dict[int | str, int | str] = dict(zip(found.values, found.values[1:], strict=False))
    for at, before in measured.items():
        if not (after := measured.get((*at[:place], following.get(at[place], ""), *at[place + 1 :]))):
            continue
        rolls, better = (before.row.text, after.row.text), -1 if facts.is_rounds(before.row.roll) else 1
        if _alike(before, after):
            yield Finding("no-change", rolls, f"{rolls[0]} and {rolls[1]} have the same odds.")
        elif found.sense == better and not before.listing.words:
            losses, fall = list(_losses(before, after, better)), _fall(before, after, better)
            if losses:
                said = ", and ".join([*losses, *filter(None, [fall])])
                yield Finding("worse-with-more", rolls, f"{rolls[1]} is worse than {rolls[0]}: {said}.")
            elif fall:
                yield Finding("worse-at-some", rolls, f"From {rolls[0]} to {rolls[1]}, {fall}.")


def _alike(first: _Measured, second: _Measured) -> bool:
    a, b = first.chances(), second.chances()
    return all(abs(a.get(value, 0) - b.get(value, 0)) < _NO_DIFFERENCE for value in a | b)


def _losses(before: _Measured, after: _Measured, better: int) -> Iterator[str]:
    """Return what gets worse in the mean and at the pass mark, over a step that is meant to help."""
    words, unit = kind_of(before.row.roll).words, values.unit_of(before.row.roll)
    old, new = (float(side.table.known_mean()) for side in (before, after))
    passed, passes = before.passing(), after.passing()
    if better * (old - new) > _NO_DIFFERENCE * max(abs(old), 1) and words not in (TRUTH, CONTEST):
        what = "mean place among the outcomes" if words else "mean"
        change = f"{'falls' if better > 0 else 'rises'} from {decimal(old)} to {decimal(new)}"
        yield f"the {what} {change}{f' {unit[1]}' if unit else ''}"
    if passed is not None and passes is not None and passed - passes > _NO_DIFFERENCE:
        verb = "win" if words == CONTEST else "pass"
        yield f"the chance to {verb} falls from {percent(passed)} to {percent(passes)}"


def _gaps(first: _Measured, second: _Measured) -> list[tuple[Number, float, float]]:
    """Return each value, with both rolls' chances of at least that."""
    marks = sorted({*first.table.known, *second.table.known})
    return list(zip(marks, first.at_least(marks), second.at_least(marks), strict=True))


def _fall(before: _Measured, after: _Measured, better: int) -> str | None:
    """Return the largest fall at any number but the pass mark, and how many numbers have one."""
    mark = facts.pass_mark(before.row.roll)
    falls = [
        gap for gap in _gaps(before, after) if better * (gap[1] - gap[2]) > _WORTH_SAYING and gap[0] != mark
    ]
    if not falls:
        return None
    value, old, new = max(falls, key=lambda gap: abs(gap[1] - gap[2]))
    unit = values.unit_of(before.row.roll)
    said = f"the chance of at least {values.counted(value, unit) if unit else before.said(value)}"
    others = (
        f" (it is worse at each of {len(falls)} numbers, from "
        f"{before.said(falls[0][0])} to {before.said(falls[-1][0])})"
    )
    return (
        f"{said} {'falls' if better > 0 else 'rises'} from {percent(old)} "
        f"to {percent(new)}{others if len(falls) > 1 else ''}"
    )


def _among_choices(part: Part, place: int, measured: dict[_Point, _Measured]) -> Iterator[Finding]:
    """Find, for each two choices, whether one gives more at every number or it depends on the number."""
    found = part.ranges[place]
    along = " and ".join(each.name for each in part.ranges if each is not found)
    for first, second in combinations(found.values, 2):
        by_verdict: dict[str, list[_Pair]] = defaultdict(list)
        for pair in _pairs(measured, place, first, second):
            by_verdict[_compared(pair, f"{found.name}={first}", f"{found.name}={second}")].append(pair)
        for verdict, pairs in by_verdict.items():
            points, (one, other, _) = [" and ".join(map(str, pair.others)) for pair in pairs], pairs[-1]
            message = f"{verdict}, at {along} {', '.join(points)}." if along else f"{verdict}."
            if not (_alike(one, other) or kind_of(one.row.roll).words or one.listing.words):
                a, b = (decimal(float(side.table.known_mean())) for side in (one, other))
                lead = f"At {points[-1]} the" if points[1:] else "The"
                message += f" {lead} mean is {a} with {first}, and {b} with {second}."
            yield Finding("choices", (one.row.text, other.row.text), message)


def _compared(pair: _Pair, one: str, other: str) -> str:
    if _alike(pair.first, pair.second):
        return f"{one} and {other} have the same odds"
    leads = {a > b for _, a, b in _gaps(pair.first, pair.second) if abs(a - b) > _NO_DIFFERENCE}
    if len(leads) != 1 or pair.first.listing.words:
        return f"{one} and {other} each lead at some numbers"
    high, low = (one, other) if leads.pop() else (other, one)
    return f"{high} gives more than {low}, and is never behind at any number"


def _idle_modifiers(row: Row, solver: Solver) -> Iterator[Finding]:
    def measured(roll: Node) -> _Measured:
        return _Measured(row, Listing(solver.of(roll), [], 0, 0))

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
            if _alike(measured(scored), measured(scored.but(pool=without))):
                idle = step.spelling(dice.die).strip()
                message = f"In {spell(scored)}, {idle} changes nothing: the odds are the same without it."
                yield Finding("no-change", (row.text,), message)


def _near_certain(one: _Measured) -> Iterator[Finding]:
    text, table, passing = one.row.text, one.table, one.passing()
    value = max(table.known, key=table.known.__getitem__)
    certain = table.known[value] == table.total
    if (chance := table.known[value] / table.total) >= _ALL_BUT_CERTAIN:
        said = f"gives {one.said(value)}"
    elif passing is not None and (chance := max(passing, 1 - passing)) >= _ALL_BUT_CERTAIN:
        mark = facts.pass_mark(one.row.roll) or 0
        reach = table.ends()
        certain, said = reach.low >= mark or reach.high < mark, "passes" if passing > 0.5 else "fails"
    else:
        return
    how_often = "every time" if certain else f"{percent(min(chance, 1 - 1e-12))} of the time"
    yield Finding("near-certain", (text,), f"{text} {said} {how_often}.", {"p": chance})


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
