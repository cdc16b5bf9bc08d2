"""Numbers inside a step or a score that are rolled, as in `4d6kh(1d3)`."""

from collections.abc import Sequence
from typing import Any, TypeVar

from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Number, whole

_T = TypeVar("_T")


class RolledNumber(Frozen):
    """Stands in a step or a score until `filled` puts the number there. It prints as it was written."""

    place: int
    """Which of the node's `numbers` gives it."""
    what: str
    least: int | None
    text: str

    def __format__(self, spec: str) -> str:
        return self.text


def filled(part: _T, numbers: Sequence[Number]) -> _T:
    """Return the step or score with each rolled number in its place."""
    found: Any = part
    if isinstance(part, RolledNumber):
        found = whole(numbers[part.place], part.what, part.least)
    elif isinstance(part, Frozen):
        found = type(part)(*[filled(each, numbers) for each in part.contents()])
    elif type(part) is tuple:
        found = tuple(filled(each, numbers) for each in found)
    return found  # type: ignore[no-any-return]
