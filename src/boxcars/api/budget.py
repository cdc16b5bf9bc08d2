"""The budget that a call is given for exact odds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boxcars.errors import BoxcarsError

if TYPE_CHECKING:  # it is imported late, so that a roll does not pay for it
    from boxcars.exact.work import Work


def new_work(budget: float, exact: bool) -> Work:
    from boxcars.exact.work import Work

    if not isinstance(budget, int | float) or not budget > 0:
        raise BoxcarsError("The budget is a number of seconds above 0, such as 60.")
    return Work(budget, exact)
