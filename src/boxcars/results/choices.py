"""The advice that goes with the odds of a text's rolls."""

from collections.abc import Iterator, Mapping

from boxcars.binding.rows import Part
from boxcars.explain.advice import advice_for, advice_over_range, choices_in
from boxcars.model.choices import Choice, Decisions


def advice_by_row(part: Part, made: Mapping[Choice, Decisions]) -> list[list[str]]:
    """Return each row's lines. Along one range all have the same, which say where the best play changes."""
    choices = [choices_in(row.roll) if made else [] for row in part.rows]
    if len(part.ranges) == 1 and len({tuple(choice.labels for choice in each) for each in choices}) == 1:
        return [list(_over_range(part, choices, made))] * len(choices)
    lines = (
        [line for choice in each for line in advice_for(choice, made.get(choice, {}))] for each in choices
    )
    return [list(dict.fromkeys(each)) for each in lines]


def _over_range(part: Part, choices: list[list[Choice]], made: Mapping[Choice, Decisions]) -> Iterator[str]:
    for alike in zip(*choices, strict=True):
        rows = [
            (row.at[0], choice, made[choice])
            for row, choice in zip(part.rows, alike, strict=True)
            if choice in made
        ]
        if rows:
            yield from advice_over_range(part.ranges[0].written or part.ranges[0].name, rows)
