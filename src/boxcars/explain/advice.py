"""What to do at a choice, in a few plain lines."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from boxcars.explain.values import outcome, shown, spaced
from boxcars.model import facts
from boxcars.model.choices import Choice, Decisions
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Number
from boxcars.model.tree import TRUTH, Chosen, Name, Node

_Taken: TypeAlias = Mapping[tuple[Any, ...], int]
"""The place of the option that is taken, by what the chooser has seen."""
_MOST_LINES = 8
_MOST_RUNS = 6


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


def choices_in(roll: Node) -> list[Choice]:
    """Return a roll's choices in written order."""
    return list(dict.fromkeys(node.choice for node in facts.walk(roll) if isinstance(node, Chosen)))


def reason_for(choice: Choice, place: int, means: Sequence[Number]) -> str:
    """Say why an option is the best: `its mean is 4, against 3.5 for throw again`."""
    figures = _figures(means, choice.is_of_chances)
    others = " and ".join(f"{figures[n]} for {label}" for n, label in enumerate(choice.labels) if n != place)
    tie = ", and it comes first" if means.count(means[place]) > 1 else ""
    return f"its {'chance' if choice.is_of_chances else 'mean'} is {figures[place]}, against {others}{tie}"


def _figures(means: Sequence[Number], are_chances: bool) -> list[str]:
    """Give the means to two places, or to as many as it takes to tell them apart."""
    scale, sign = (100, "%") if are_chances else (1, "")
    for places in range(2, 12):
        figures = [f"{float(mean * scale):.{places}f}".rstrip("0").rstrip(".") + sign for mean in means]
        if len(set(figures)) == len(set(means)):
            break
    return figures


def advice_for(choice: Choice, made: Decisions) -> list[str]:
    """Return the rule that the decisions follow, or the one decision with its reason."""
    if len(made) > 1:
        return [f"Best play{line}." for line in _rule(choice, made)]
    return [
        f"Best play: {choice.labels[place]}, as {reason_for(choice, place, means)}."
        for place, means in made.values()
    ]


def advice_over_range(name: str, rows: Sequence[tuple[int | str, Choice, Decisions]]) -> list[str]:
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
    """Return lines that follow "Best play". They go by one thing seen if they can, and else by two."""
    taken = {seen: decision.place for seen, decision in made.items()}
    if line := _by_one(choice, taken):
        return [line]
    tables = (_by_two(choice, taken, place) for place, name in enumerate(choice.seen) if _is_ranked(name))
    if fitting := [lines for lines in tables if 0 < len(lines) <= _MOST_LINES]:
        return min(fitting, key=len)
    counts = Counter(choice.labels[place] for place in sorted(taken.values()))
    cases = ", ".join(f"{label} in {count:,}" for label, count in counts.items())
    return [f" turns on the dice: of {len(taken):,} cases, {cases}. Give the faces to be told which"]


def _by_two(choice: Choice, taken: _Taken, outer: int) -> list[str]:
    """Return a line for each run of values of one thing seen, or none if one other cannot settle the rest."""
    name, advised = choice.seen[outer], []
    for value, cases in groupby(sorted(taken, key=lambda seen: seen[outer]), lambda seen: seen[outer]):
        if not (line := _by_one(choice, {seen: taken[seen] for seen in cases})):
            return []
        advised.append((_said(value, name), line))
    *runs, last = _runs(advised)
    spans = [*(run.span for run in runs), last.low if last.low == last.high else f"{last.low} or more"]
    return [
        f" with {spaced(name.label)} {span}{run.advice}"
        for span, run in zip(spans, [*runs, last], strict=True)
    ]


def _by_one(choice: Choice, taken: _Taken) -> str | None:
    """Return advice that goes by one thing seen, if one settles it in a few runs."""
    if len(places := set(taken.values())) == 1:
        return f": always {choice.labels[places.pop()]}"
    for column, name in enumerate(choice.seen):
        pairs = {(seen[column], place) for seen, place in taken.items()}
        if _is_ranked(name) and len(dict(pairs)) == len(pairs):
            runs = _runs((_said(value, name), choice.labels[place]) for value, place in sorted(pairs))
            if 1 < len(runs) <= _MOST_RUNS:
                by = "" if name.label in choice.labels else f", by {spaced(name.label)}"
                return f"{by}: {_on_values(choice, name, runs)}"
    return None


def _on_values(choice: Choice, name: Name, runs: list[_Run]) -> str:
    """Word the runs as `keep on 4 or more, otherwise throw again`, with the options in written order."""
    words = kind_of(name).words
    less, more = ("worse", "better") if words else ("less", "more")
    spans = [f"on {run.span}" for run in runs]
    if words == TRUTH:
        spans = ["if it is false", "if it is true"]
    else:
        spans[0] = f"on {runs[0].high} or {less}" if runs[0].low != runs[0].high else spans[0]
        spans[-1] = f"on {runs[-1].low} or {more}" if runs[-1].low != runs[-1].high else spans[-1]
    *labels, otherwise = sorted({run.advice for run in runs}, key=choice.labels.index)
    when = (
        " or ".join(span for span, run in zip(spans, runs, strict=True) if run.advice == each)
        for each in labels
    )
    return ", ".join(
        [*(f"{label} {span}" for label, span in zip(labels, when, strict=True)), f"otherwise {otherwise}"]
    )


def _is_ranked(name: Name) -> bool:
    return kind_of(name).form == "number"


def _said(value: Any, name: Name) -> str:
    return shown(outcome(value, kind_of(name)))
