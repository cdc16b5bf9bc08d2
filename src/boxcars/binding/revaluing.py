"""Modifiers that say what each die counts as, where a later one overwrites an earlier, as in Foundry."""

from typing import TypeAlias

from boxcars.binding.context import known, single
from boxcars.binding.modifiers import Modifying
from boxcars.errors import printable
from boxcars.model import facts
from boxcars.model.scores import Case, Count, NotAdded, Parity, Revalued, Score, Test
from boxcars.model.selectors import Condition
from boxcars.model.steps import AtLeast, AtMost, Keep, Step, ThrowAgain, adds_dice
from boxcars.model.tree import Node, Operation, Scored
from boxcars.notation.dialects import Action, Meaning, Throwing
from boxcars.notation.syntax import Modifier, Tests

_REVALUING = (
    AtLeast,
    AtMost,
    Action.SUCCESSES,
    Action.FAILURES,
    Action.EVEN,
    Action.ODD,
    Action.DEDUCT,
    Action.SUBTRACT,
)
_OPPOSITES = {">=": ("<",), "<=": (">",), ">": ("<=",), "<": (">=",), "=": ("<", ">")}
_Dice: TypeAlias = list[tuple[Test, ...]]
"""Those that pass all the tests of any one entry."""


class ByFaces(Modifying):
    """Every modifier tests the face that a die shows. So what the dice count as can be settled last."""

    def result(self) -> Node:
        margins = [each for each in self.syntax.modifiers if each.meaning is Action.MARGIN]
        if margins[1:]:
            raise self.ctx.error("These dice have two margins. Take one out.", margins[0].at)
        modifiers = [each for each in self.syntax.modifiers if each.meaning is not Action.MARGIN]
        values = [each for each in modifiers if each.meaning in _REVALUING]
        throws = [each for each in modifiers if isinstance(each.meaning, Throwing)]
        later = [each for each in throws if values and each.at > values[0].at]
        for modifier in modifiers:
            if modifier.meaning not in _REVALUING:
                self._apply(self._checked_step(modifier, values, later), modifier)
        total = self._revalued(values, later)
        if not (margins and isinstance(mark := margins[0].picks, Tests)):
            return total
        [(sign, number)] = mark.tests
        target, total = self.ctx.number(number), single(total)
        if sign[0] == "<":
            terms = (target, Operation("negative", (total,)))
            return Operation("+", terms[::-1] if facts.throws(target) else terms)  # dice go in written order
        return Operation("+", (total, Operation("negative", (target,))))

    def _checked_step(self, modifier: Modifier, values: list[Modifier], later: list[Modifier]) -> Step:
        """Bind a step, and refuse one that rests on the order in which the dice fell.

        The odds follow that order only in a pool's first step.
        """
        step, earlier = self._step(modifier), facts.steps_of(self.pool)[1]
        if later and modifier.at >= later[0].at:
            mixes = any(later[0].at < each.at < later[-1].at for each in values)
            mixes |= modifier is later[0] and any(map(adds_dice, earlier))
            if mixes or (isinstance(step, Keep) and step.highest == step.drop):
                first = self.ctx.written(values[0].at)
                message = (
                    f"{first} misses the dice thrown after it, and here the result would depend on which "
                    f"those are. Put {first} after the re-rolls and explosions."
                )
                raise self.ctx.error(message, values[0].at)
        if not isinstance(step, ThrowAgain) or step.effect != "replace":
            return step
        assert isinstance(step.selector, Condition)
        in_order = step.limit is not None and step.selector.tests[0][0] != "="
        if in_order and earlier:
            message = "This re-rolls the first dice that match, so it must come straight after the dice."
            raise self.ctx.error(message, modifier.at)
        return step.but(in_order=in_order, renews=modifier in later)

    def _revalued(self, values: list[Modifier], later: list[Modifier]) -> Node:
        ctx, meanings = self.ctx, [each.meaning for each in values]
        ends = {each.meaning: known(ctx.number(each.number)) for each in values if each.number}
        low, high = ends.get(AtLeast), ends.get(AtMost)
        is_range = len(values) == 2 and low is not None and high is not None and low <= high
        if not values or (not later and (is_range or meanings in ([AtLeast], [AtMost]))):
            for modifier in values:
                self._apply(self._step(modifier), modifier)
            return self.pool
        revaluing = _Revaluing()
        for modifier, following in zip(values, [*values[1:], None], strict=True):
            condition = self._condition(modifier) if modifier.picks else None
            if modifier.number:
                sign = "<" if modifier.meaning is AtLeast else ">"
                condition = Condition(((sign, self._amount(modifier.number, "A face")),))
            revaluing.apply(modifier.meaning, condition)
            if later and modifier.at < later[0].at and not (following and following.at < later[0].at):
                revaluing.spare_new_dice()
        if not revaluing.cases:
            typed = ctx.written(values[0].at)
            ctx.hint(
                f"{typed} alone follows cs or cf, so here it changes nothing.", values[0].at, f"{typed}1"
            )
            return self.pool
        said = [
            ctx.as_rolled(each.at) + (" (first dice)" if later and each.at < later[0].at else "")
            for each in values
        ]
        return Scored(self.pool, revaluing.score(printable(" ".join(said))), self._taken())


def _opposite(test: Condition | Parity) -> Condition | Parity:
    if isinstance(test, Parity):
        return Parity(not test.is_odd)
    [(sign, number)] = test.tests
    return Condition(tuple((other, number) for other in _OPPOSITES[sign]))


def _also(dice: _Dice, test: Test) -> _Dice:
    return [(*tests, test) for tests in dice]


class _Revaluing:
    def __init__(self) -> None:
        self.cases: list[Case] = []
        self.failed: _Dice = []
        self.missed: _Dice = []
        """The dice that did not succeed, and that nothing has yet made failures."""

    def apply(self, meaning: Meaning, condition: Condition | None) -> None:
        test = Parity(meaning is Action.ODD) if meaning in (Action.EVEN, Action.ODD) else condition
        if meaning in (Action.DEDUCT, Action.SUBTRACT):
            self.failed += [(test,)] if test else self.missed
            self.missed = _also(self.missed, _opposite(test)) if test else []
            times, plus = (0, -1) if meaning is Action.DEDUCT else (-1, 0)
            older = [case for case in self.cases if case.tests not in self.failed]
            self.cases = older + [Case(tests, times, plus) for tests in self.failed]
            return
        assert test
        if meaning in (AtLeast, AtMost):
            assert condition
            self.cases.append(Case((test,), 0, condition.tests[0][1]))
            return
        self.cases = [Case((), 0, 0), Case((test,), 0, 1)]
        if meaning is Action.FAILURES:
            self.failed, self.missed = [(test,)], _also(self.missed, _opposite(test))
        else:
            self.failed = _also(self.failed, _opposite(test)) if meaning is Action.SUCCESSES else self.failed
            self.missed = [(_opposite(test),)]

    def spare_new_dice(self) -> None:
        """Confine the cases so far to the first dice, as more are about to be thrown."""
        self.cases = [case.but(tests=(*case.tests, NotAdded())) for case in self.cases]
        self.failed, self.missed = _also(self.failed, NotAdded()), _also(self.missed, NotAdded())

    def score(self, text: str) -> Score:
        """Return a plain count, where that is the same."""
        match self.cases:
            case [Case(()), Case((Condition() as hit,), 0, 1)]:
                return Count((hit,))
            case [Case(()), Case((Condition() as hit,), 0, 1), Case((Condition() as miss,), 0, -1)]:
                if _are_apart(hit, miss):
                    return Count((hit,), (miss,))
        return Revalued(tuple(self.cases), text)


def _are_apart(first: Condition, second: Condition) -> bool:
    numbers = [number for _, number in first.tests + second.tests]
    near = (number + step for number in numbers for step in (-1, 0, 1))
    return all(isinstance(n, int) for n in numbers) and not any(
        first.met_by(n) and second.met_by(n) for n in near
    )
