"""A running program holds its settings, its variables and the answers that it remembers."""

from collections.abc import Hashable
from typing import Any

from boxcars.anydice import cuts, operators
from boxcars.anydice.cuts import UNCUT, Cut
from boxcars.anydice.dice import Dice
from boxcars.anydice.operators import Value, as_dice
from boxcars.exact.work import Work

_REMEMBERED_BYTES = 100_000_000


class State:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.variables: dict[str, Value] = {}
        """Scope is dynamic: a call sets its variables here, and puts the old values back when it ends."""
        self.explode_depth, self.function_depth, self.highest_first = 2, 10, True
        self.loose_cut = UNCUT
        """A cut that has reached a plain number or sequence, and so may be in anything that follows."""
        self.remembered: dict[Hashable, Any] = {}
        self._bytes = 0

    def remember(self, key: Hashable, entry: object, *held: Value | None, size: int = 300) -> None:
        self._bytes += size
        for value in held:
            if isinstance(value, Dice):  # their sum may yet be worked out, and then stays with them
                self._bytes += value.count * len(value.faces) * (100 + value.count * value.bits // 8)
            elif isinstance(value, tuple):
                self._bytes += 8 * len(value)
        if self._bytes > _REMEMBERED_BYTES:
            self.forget()
        self.remembered[key] = entry

    def forget(self) -> None:
        self.remembered.clear()
        self._bytes = 0

    def faces_of(self, dice: Dice) -> list[int]:
        """Return their totals in rising order, without the odds."""
        self._loosen(dice.cut)
        return sorted(dice.summed(self.work).faces)

    def _loosen(self, cut: Cut) -> None:
        if cut.by_explode_depth or cut.by_function_depth:
            reached = Cut(float(cut.by_explode_depth > 0), float(cut.by_function_depth > 0))
            self.loose_cut = cuts.either(self.loose_cut, reached)

    def operate(self, sign: str, a: Value, b: Value) -> Value:
        self.work.check()
        if not (isinstance(a, Dice) or isinstance(b, Dice) or sign == "d"):
            if sign == "@":
                return operators.at(a, b, self.highest_first, self.work)
            return operators.without_dice(sign, a, b)
        if sign in operators.PASSING_EMPTY and isinstance(a, Dice) != isinstance(b, Dice):
            dice = as_dice(a if isinstance(a, Dice) else b)
            if not dice.faces:  # beside a number, the empty die is the number 0
                self._loosen(dice.cut)
                return self.operate(sign, 0, b) if dice is a else self.operate(sign, a, 0)
        found: Value | None = self.remembered.get((sign, a, b))
        if found is None:
            if sign == "d":
                found = operators.rolled(a, b, self.work)
            elif sign == "@":
                found = operators.at(a, b, self.highest_first, self.work)
            else:
                found = operators.with_dice(sign, a, b, self.work)
            self.remember((sign, a, b), found, a, b, found)
        return found
