"""What to do at a choice, in a few plain lines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from boxcars.binding.rows import Part
from boxcars.explain.values import outcome, shown, spaced
from boxcars.explain.working import reason_for
from boxcars.model import facts
from boxcars.model.choices import Choice, Decisions
from boxcars.model.kinds import Kind, kind_of
from boxcars.model.numbers import Number
from boxcars.model.tree import TRUTH, Chosen, Words

_MOST_LINES = 8
_MOST_RUNS = 6
_MOST_FACES = 12


class _Figure(NamedTuple):
    """A number that the chooser can read off what it has seen, and that advice may go by."""

    label: str
    words: Words | None
    values: Sequence[Number]
    """One for each case."""

    def said(self, value: Number) -> str:
        return shown(outcome(value, Kind("number", self.words)))


class _Run(NamedTuple):
    """Values next to each other that all lead to the same advice."""

    advice: str
    low: str
    high: str

    @property
    def span(self) -> str:
        return self.low if self.low == self.high else f"{self.low} to {self.high}"


def _runs(advised: Iterable[tuple[str, str]]) -> list[_Run]:
    """Join values, each given with its advice, into runs."""
    alike = ((advice, [value for value, _ in run]) for advice, run in groupby(advised, lambda pair: pair[1]))
    return [_Run(advice, values[0], values[-1]) for advice, values in alike]


def advice_by_row(part: Part, made: Mapping[Choice, Decisions]) -> list[list[str]]:
    """Return each row's lines. Along one range all have the same, which say where the best play changes."""
    choices = [
        list(dict.fromkeys(node.choice for node in facts.walk(row.roll) if isinstance(node, Chosen)))
        for row in part.rows
    ]
    if len(part.ranges) != 1 or len({tuple(choice.labels for choice in own) for own in choices}) > 1:
        said = ([line for c in own for line in _at_one(c, made.get(c, {}))] for own in choices)
        return [list(dict.fromkeys(lines)) for lines in said]
    lines, name = [], part.ranges[0].written or part.ranges[0].name
    for alike in zip(*choices, strict=True):
        if rows := [(row.at[0], c, made[c]) for row, c in zip(part.rows, alike, strict=True) if c in made]:
            lines += _over_range(name, rows)
    return [lines] * len(choices)


def _at_one(choice: Choice, made: Decisions) -> list[str]:
    """Return the rule that the decisions follow, or the one decision with its reason."""
    if len(made) > 1:
        return [f"Best play{line}." for line in _rule(choice, made)]
    return [
        f"Best play: {choice.labels[place]}, as {reason_for(choice, place, means)}."
        for place, means in made.values()
    ]


def _over_range(name: str, rows: Sequence[tuple[int | str, Choice, Decisions]]) -> list[str]:
    """Return where the lead changes along a range: `power attack up to AC 17, attack from AC 18`."""
    if all(len({place for place, _ in made.values()}) == 1 for _, _, made in rows):
        runs = _runs((str(at), choice.labels[min(made.values()).place]) for at, choice, made in rows)
        spans = _spans(name, runs, [at for at, _, _ in rows])
        lines = [": " + ", ".join(f"{run.advice} {span}" for run, span in zip(runs, spans, strict=True))]
    else:
        runs = _runs((str(at), "; ".join(_rule(choice, made))) for at, choice, made in rows)
        spans = _spans(name, runs, [at for at, _, _ in rows])
        lines = [f" {span}{run.advice}" for run, span in zip(runs, spans, strict=True)]
    if len(runs) > _MOST_LINES:
        return [f"The best play changes {len(runs) - 1} times along {name}. Ask about one value of it."]
    return [f"Best play{line}." for line in lines]


def _spans(name: str, runs: Sequence[_Run], values: Sequence[int | str]) -> list[str]:
    if len(runs) == 1:
        return [f"at every {name}"]
    spans = [f"at {name} {run.span}" for run in runs]
    if isinstance(values[0], int) and list(values) == sorted(values):
        spans[0], spans[-1] = f"up to {name} {runs[0].high}", f"from {name} {runs[-1].low}"
    return spans


def _rule(choice: Choice, made: Decisions) -> list[str]:
    """Return lines that follow "Best play". They go by one figure if they can, and else by two."""
    columns = zip(choice.seen, zip(*made, strict=True), strict=True)
    figures = [
        each for name, values in columns for each in _figures(spaced(name.label), kind_of(name), values)
    ]
    cases = _Cases(choice.labels, [decision.place for decision in made.values()], figures)
    if line := cases.by_one(range(len(made))):
        return [line]
    if fitting := [lines for lines in map(cases.by_two, figures) if 0 < len(lines) <= _MOST_LINES]:
        return min(fitting, key=len)
    counts = Counter(choice.labels[place] for place in sorted(cases.taken))
    split = ", ".join(f"{label} in {count:,}" for label, count in counts.items())
    return [f" turns on the dice: of {len(made):,} cases, {split}. Give the faces to be told which"]


def _figures(label: str, kind: Kind, values: Sequence[Any]) -> Iterator[_Figure]:
    """Yield a number as it is, a record's fields, or a pool's total and its count of each face."""
    if kind.form == "number":
        yield _Figure(label, kind.words, values)
    elif kind.form == "record":
        for tally, field, column in zip(kind.labels, kind.fields, zip(*values, strict=True), strict=True):
            yield from _figures(f"{label}'s {spaced(tally)}" if tally else label, field, column)
    elif kind.form == "pool":
        hands = [[worth for worth, _ in hand] for hand in values]
        yield _Figure(label, None, list(map(sum, hands)))
        faces = sorted({worth for hand in hands for worth in hand}, reverse=True)
        for face in faces if len(faces) <= _MOST_FACES else ():
            yield _Figure(f"the {face}s", None, [hand.count(face) for hand in hands])


class _Cases(NamedTuple):
    """All that the chooser has decided. A case is a place in `taken`, and in each figure's values."""

    labels: Sequence[str]
    taken: Sequence[int]
    figures: Sequence[_Figure]

    def by_two(self, outer: _Figure) -> list[str]:
        """Return a line for each run of a figure's values, or none if no second figure settles the rest."""
        advised, value_in = [], outer.values.__getitem__
        for value, cases in groupby(sorted(range(len(self.taken)), key=value_in), value_in):
            if not (line := self.by_one(list(cases))):
                return []
            advised.append((outer.said(value), line))
        runs = _runs(advised)
        spans = zip(_ends_open(runs, outer), runs, strict=True)
        return [f" with {outer.label} at {span}{run.advice}" for span, run in spans]

    def by_one(self, cases: Sequence[int]) -> str | None:
        """Return advice that goes by one figure, if any settles these cases in a few runs."""
        if len(places := {self.taken[case] for case in cases}) == 1:
            return f": always {self.labels[places.pop()]}"
        fitting = []
        for figure in self.figures:
            pairs = {(figure.values[case], self.taken[case]) for case in cases}
            if len(dict(pairs)) == len(pairs):
                fitting.append(
                    (figure, _runs((figure.said(n), self.labels[place]) for n, place in sorted(pairs)))
                )
        if not (fitting := [each for each in fitting if 1 < len(each[1]) <= _MOST_RUNS]):
            return None
        figure, runs = min(fitting, key=lambda each: len(each[1]))
        by = "" if figure.label == self.labels[min(places)] else f", by {figure.label}"
        return f"{by}: {self._on_values(figure, runs)}"

    def _on_values(self, figure: _Figure, runs: list[_Run]) -> str:
        """Word the runs as `keep on 4 or more, otherwise throw again`, with the options in written order."""
        lead = "if it is" if figure.words == TRUTH else "on"
        spans = list(zip(_ends_open(runs, figure), runs, strict=True))
        *labels, otherwise = sorted({run.advice for run in runs}, key=self.labels.index)
        said = [
            f"{label} {lead} {' or '.join(span for span, run in spans if run.advice == label)}"
            for label in labels
        ]
        return ", ".join([*said, f"otherwise {otherwise}"])


def _ends_open(runs: Sequence[_Run], figure: _Figure) -> list[str]:
    """Return the span of each run, with `3 or less` for the first and `4 or more` for the last."""
    less, more = ("worse", "better") if figure.words else ("less", "more")
    spans, first, last = [run.span for run in runs], runs[0], runs[-1]
    if first.low != first.high:
        spans[0] = f"{first.high} or {less}"
    if last.low != last.high:
        spans[-1] = f"{last.low} or {more}"
    return spans
