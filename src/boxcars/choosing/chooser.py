"""Makes each choice once, by the exact mean of its options."""

from __future__ import annotations

from fractions import Fraction
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from boxcars import limits
from boxcars.errors import ChoiceOverBudget, OverBudget
from boxcars.model import facts
from boxcars.model.choices import Choice, Decision, Decisions
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import Number
from boxcars.model.substitution import standing_for, substituted
from boxcars.model.tree import Node

if TYPE_CHECKING:  # a roll with no choice never loads the odds
    from boxcars.exact.solver import Solver

# The mean of an endless roll is known only so closely. Means that differ by less are equal.
_LEVEL = Fraction(1, 10**11)


class _Mean(NamedTuple):
    value: Number
    is_exact: bool


class BestChooser:
    """Takes the option with the highest mean, or the first of those that are level."""

    _solver: Solver | None = None
    """It is there only while an option is weighed, and serves the choices inside that option too."""
    _seconds_spent = 0.0

    def __init__(self, budget: float = limits.BUDGET_SECONDS) -> None:
        self.budget = budget
        self.made: dict[Choice, Decisions] = {}
        """The decisions that a reading has asked for."""

    def decide(self, choice: Choice, seen: tuple[Any, ...]) -> Decision:
        decision = _best_of([self._mean(choice, option, seen) for option in choice.options])
        if self._solver is None:
            self.made.setdefault(choice, {})[seen] = decision
        return decision

    def _mean(self, choice: Choice, option: Node, seen: tuple[Any, ...]) -> _Mean:
        """Return an option's mean. Only what the option uses tells two cases apart."""
        mentioned = facts.mentions(option)
        used = {name: value for name, value in zip(choice.seen, seen, strict=True) if name in mentioned}
        if (case := (option, *used.values())) not in (means := _means_so_far(choice)):
            values = {name: standing_for(value, kind_of(name)) for name, value in used.items()}
            means[case] = self._solved(substituted(option, values))
        return means[case]

    def _solved(self, option: Node) -> _Mean:
        from boxcars.exact.listing import list_odds
        from boxcars.exact.solver import Solver
        from boxcars.exact.work import Work

        started, outer = perf_counter(), self._solver
        self._solver = outer or Solver(Work(max(self.budget - self._seconds_spent, 1e-9), exact=False), self)
        try:
            table = list_odds(option, self._solver).table
        except OverBudget:
            raise ChoiceOverBudget(
                "To choose, best needs the exact odds of each option in each case, and those are past the "
                f"work limit of {self.budget:g} s. Make the options smaller, or let them look at fewer dice."
            ) from None
        finally:
            self._solver = outer
            if not outer:
                self._seconds_spent += perf_counter() - started
        return _Mean(table.known_mean(), is_exact=not table.unknown)


@remembered
def _means_so_far(choice: Choice) -> dict[tuple[Any, ...], _Mean]:
    """These stay with the choice, so that a text which is rolled again is not weighed again."""
    return {}


def _best_of(means: list[_Mean]) -> Decision:
    highest = max(mean.value for mean in means)
    slack = 0 if all(mean.is_exact for mean in means) else _LEVEL * max(highest, -highest, 1)
    place = next(place for place, mean in enumerate(means) if mean.value >= highest - slack)
    return Decision(place, tuple(mean.value for mean in means))
