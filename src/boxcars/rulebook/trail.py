"""The rules and rolls that are being bound, across games, so that a circle or a runaway is caught."""

from collections.abc import Iterator
from contextlib import contextmanager

from boxcars import limits
from boxcars.rulebook.sections import Section

_DEEPEST_RULE = 30
_MOST_RULES_BOUND = 50_000


class Trail:
    def __init__(self) -> None:
        self.steps: list[tuple[str, str]] = []
        """Each roll or rule, with the roll that a rule is bound for."""
        self.bound = 0

    @contextmanager
    def following(self, name: str, file: Section, key: str, roll: str = "") -> Iterator[None]:
        """Hold a name on the trail while it is bound. `key` is where the file defines it."""
        if (step := (name, roll)) in self.steps:
            circle = " -> ".join(each for each, _ in (*self.steps[self.steps.index(step) :], step))
            raise file.error(key, f"these refer to each other in a circle: {circle}. Break it.")
        if len(self.steps) > _DEEPEST_RULE:
            message = f"rules that lean on rules are past the limit of {_DEEPEST_RULE} deep. Merge some."
            raise file.error(key, message)
        self.bound += 1
        if self.bound > _MOST_RULES_BOUND:
            raise file.error(
                key, "working out this roll is past the limit on a game file's size. Simplify it."
            )
        if len(self.steps) > 5:
            limits.make_room_on_stack()
        self.steps.append(step)
        try:
            yield
        finally:
            self.steps.pop()
