"""The one view of some odds, which the terminal, the page, the bot and the charts all start from.

It says which shape the question has and what must be said beside the figures. The figures themselves are the
measures of `measures.py`, of which a painter takes as many as it has room for.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from boxcars.explain.values import Single
from boxcars.render import figures
from boxcars.render.report import Hint, Report, Section, Summary

Shape: TypeAlias = Literal["single", "compared", "sweeps", "grid", "mixed"]
"""One roll; rolls side by side; rolls with a range each; one roll with two ranges; or any other mix."""

NEARLY_ALL = 1 - 1e-12
"""Chances that are added up as floats may reach 1. A sum that is not the whole is kept under this."""


class Entry(NamedTuple):
    """One roll's odds, and those that it has in the game that a designer started from, if they differ."""

    name: str
    now: Summary
    before: Summary | None = None


class OddsView(NamedTuple):
    shape: Shape
    sections: Sequence[Section[Entry]]
    notes: list[str]
    comment: str | None
    hints: Sequence[Hint]

    @property
    def entries(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.answers]

    @property
    def summaries(self) -> list[Summary]:
        return [entry.now for entry in self.entries]


def view_of(report: Report[Summary], shipped: Report[Summary] | None = None) -> OddsView:
    """Return the view of a report. `shipped` answers the same question in the game before it was edited."""
    now, before = list(report.answers()), list(shipped.answers() if shipped else ())
    notes = _notes(now)
    if shipped and _rounded(before) == _rounded(now):
        before, notes = [], ["The shipped game gives the same odds.", *notes]
    elif shipped and [each.kind for each in before] != [each.kind for each in now]:
        before, notes = [], ["The shipped game gives results of another kind.", *notes]
    others, sections = iter(before), []
    for section in report.sections:
        label = section.label if len(section.answers) == 1 else None
        entries = [
            Entry(each.name or label or each.text, each, next(others, None)) for each in section.answers
        ]
        sections.append(Section(section.text, entries, *section[2:]))
    return OddsView(_shape(report), sections, notes, report.comment, report.hints)


def _shape(report: Report[Summary]) -> Shape:
    ranges = {len(section.axes) for section in report.sections}
    if ranges == {0}:
        return "single" if len(list(report.answers())) == 1 else "compared"
    if ranges == {1}:
        return "sweeps"
    return "grid" if ranges == {2} and len(report.sections) == 1 else "mixed"


def _rounded(summaries: Sequence[Summary]) -> list[object]:
    return [[(each.value, round(each.p, 9)) for each in one.chances if each.p > 1e-9] for one in summaries]


def _notes(summaries: Sequence[Summary]) -> list[str]:
    """Return each note once. One that is not on every roll says which roll it is on."""
    edited = (f"These are the odds of {game}." for each in summaries for game in each.edited)
    shared = [note for note in summaries[0].notes if all(note in each.notes for each in summaries)]
    own = (
        f"{each.name or each.text}: {note}" for each in summaries for note in each.notes if note not in shared
    )
    return list(dict.fromkeys([*edited, *shared, *own]))


def reached(section: Section[Entry]) -> str:
    """Say which value of a sweep first gives the chance that it was asked for."""
    sweep = Section(section.text, [entry.now for entry in section.answers], *section[2:])
    axis, wanted = section.axes[0], f"{(section.wanted or 0) * 100:g}%"
    if not (found := figures.reaching(sweep)):
        best = max(each.passing or 0 for each in sweep.answers)
        return f"None of these reaches {wanted}. The best is {figures.percent(best)}."
    end, chance = "most" if axis.more_is_worse else "least", figures.percent(found[1].passing)
    return f"The {end} that reaches {wanted} here is {axis.name} {found[0]}, with {chance}."


def marginal(summary: Summary, places: Sequence[int]) -> dict[tuple[Single, ...], float]:
    """Return the odds of some of a joint roll's tallies, whatever the others are."""
    chances: dict[tuple[Single, ...], float] = defaultdict(float)
    for chance in summary.chances:
        if isinstance(chance.value, tuple):
            chances[tuple(chance.value[place] for place in places)] += chance.p
    return {values: 1.0 if len(chances) == 1 else min(p, NEARLY_ALL) for values, p in chances.items()}


def usual_values(summaries: Sequence[Summary], place: int, least: float) -> list[Single]:
    """Return the values of one joint tally that have at least this chance in any of the rolls, in order."""
    sides = [marginal(each, [place]) for each in summaries]
    values = list(dict.fromkeys(value for side in sides for (value,), p in side.items() if p >= least))
    values = values or [value for (value,) in sides[0]]
    return values if any(isinstance(value, str) for value in values) else sorted(values)
