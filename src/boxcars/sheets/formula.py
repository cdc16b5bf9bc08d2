"""A sheet's formulas: arithmetic in the notation, on named numbers and with no dice."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

from boxcars.binding.binder import Binder
from boxcars.errors import BoxcarsError, Unplayable
from boxcars.model.tree import Constant
from boxcars.notation.lines import parse_formula
from boxcars.notation.syntax import Where
from boxcars.rulebook.library import Library


class Formula:
    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text = text
        self._syntax = parse_formula(text, Library(), Where("", ""), names)
        with suppress(Unplayable):  # it may only suit other numbers
            self(dict.fromkeys(names, 1))

    def __call__(self, numbers: Mapping[str, int]) -> int:
        """Return the formula's value for these numbers, rounded down."""
        binder = Binder(Library())
        binder.local = {name: Constant(int(number)) for name, number in numbers.items()}
        if not isinstance(node := binder.number(self._syntax), Constant):
            raise BoxcarsError("A sheet's formula cannot throw dice.")
        return math.floor(node.value)  # type: ignore[no-any-return]
