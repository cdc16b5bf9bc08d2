"""Each expression is compiled to a closure that gives its value, as a body may be run a million times."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias, assert_never

from boxcars import limits
from boxcars.anydice import operators, syntax
from boxcars.anydice.calls import Calls
from boxcars.anydice.dice import Dice
from boxcars.anydice.library import BUILT_IN
from boxcars.anydice.operators import Numbers, Value, as_number
from boxcars.anydice.state import State
from boxcars.anydice.syntax import SLOT, Expression, ProgramError
from boxcars.errors import LimitError, closest, suggestion

Find: TypeAlias = Callable[[], Value]

_LONG = 2000


class Expressions:
    def __init__(self, text: str, state: State, calls: Calls) -> None:
        self._text, self._state, self._calls = text, state, calls

    def compile(self, expression: Expression) -> Find:
        match expression:
            case int():
                return lambda: expression
            case syntax.Variable():
                return self._variable(expression)
            case syntax.Unary():
                return self._unary(expression)
            case syntax.Binary(sign="@"):
                return self._at(expression)
            case syntax.Binary(sign="d"):
                return self._dice(expression)
            case syntax.Binary(sign=sign):
                return (self._comparison if sign in operators.COMPARISONS else self._arithmetic)(expression)
            case syntax.Listed():
                return self._listed(expression)
            case syntax.Call():
                return self._call(expression)
        assert_never(expression)

    def _variable(self, variable: syntax.Variable) -> Find:
        name, variables = variable.name, self._state.variables

        def find() -> Value:
            try:
                return variables[name]
            except KeyError:
                known = [each for each in variables if not each[0].isdigit()]
                advice = suggestion(name, known) if known else f"Give it one first, as in {name}: 3."
                message = f"{name} has no value here. {advice}"
                raise ProgramError.at(message, self._text, variable.place) from None

        return find

    def _unary(self, unary: syntax.Unary) -> Find:
        sign, operand, state = unary.sign, self.compile(unary.operand), self._state

        def find() -> Value:
            value = operand()
            if sign == "#" and isinstance(value, tuple):
                return len(value)
            if sign == "-" and isinstance(value, int):
                return -value
            state.work.check()
            return operators.prefixed(sign, value, state.work)

        return find

    def _operands(self, binary: syntax.Binary) -> tuple[Find, Find, str, str]:
        """Return each side's closure, and its key among the variables if it has one, which saves a call."""
        sides = binary.left, binary.right
        self._state.variables.update({f"{side}.": side for side in sides if isinstance(side, int)})
        keys = [
            f"{side}." if isinstance(side, int) else side.name if isinstance(side, syntax.Variable) else ""
            for side in sides
        ]
        return self.compile(binary.left), self.compile(binary.right), keys[0], keys[1]

    def _arithmetic(self, binary: syntax.Binary) -> Find:
        sign, operate, held = binary.sign, self._state.operate, self._state.variables
        (left, right, x, y), join = self._operands(binary), operators.ON_NUMBERS[sign]

        def find() -> Value:
            a, b = held[x] if x in held else left(), held[y] if y in held else right()
            return join(a, b) if type(a) is int and type(b) is int else operate(sign, a, b)

        return find

    def _comparison(self, binary: syntax.Binary) -> Find:
        sign, operate, held = binary.sign, self._state.operate, self._state.variables
        (left, right, x, y), test = self._operands(binary), operators.COMPARISONS[sign]
        count, count_mirrored = operators.COUNTS[sign], operators.COUNTS[operators.MIRRORED[sign]]

        def find() -> Value:
            a, b = held[x] if x in held else left(), held[y] if y in held else right()
            if type(b) is int:
                if type(a) is int:
                    return 1 if test(a, b) else 0
                if type(a) is tuple and len(a) < _LONG:
                    return count(a, b)
            elif type(a) is int and type(b) is tuple and len(b) < _LONG:
                return count_mirrored(b, a)
            return operate(sign, a, b)

        return find

    def _at(self, binary: syntax.Binary) -> Find:
        operate, held = self._state.operate, self._state.variables
        left, right, x, y = self._operands(binary)

        def find() -> Value:
            position, items = held[x] if x in held else left(), held[y] if y in held else right()
            if type(position) is int and type(items) is tuple:
                return items[position - 1] if 0 < position <= len(items) else 0
            return operate("@", position, items)

        return find

    def _dice(self, binary: syntax.Binary) -> Find:
        count, sides, operate = self.compile(binary.left), self.compile(binary.right), self._state.operate
        return lambda: operate("d", count(), sides())

    def _listed(self, listed: syntax.Listed) -> Find:
        items, state = [self._item(item) for item in listed.items], self._state

        def find() -> Numbers:
            found: Numbers = ()
            for item in items:
                value = item()
                found += (value,) if type(value) is int else _spread(value, state)
                if len(found) > _LONG:
                    _check_length(len(found))
                    state.work.check()
            if len(found) > _LONG:
                state.work.hold(len(found) / 20, keep=len(found) > 10 * _LONG)
            return found

        return cache(find) if all(isinstance(part, int | None) for part in syntax.parts_of(listed)) else find

    def _item(self, item: syntax.Item) -> Find:
        first, state = self.compile(item.first), self._state
        if item.last is not None:
            first = _range(first, self.compile(item.last))
        if item.times is None:
            return first
        times = self.compile(item.times)

        def repeated() -> Numbers:
            value, count = first(), max(as_number(times(), "The count after a colon"), 0)
            once = _spread(value, state)
            _check_length(len(once) * count)
            return once * count if once else ()

        return repeated

    def _call(self, call: syntax.Call) -> Find:
        arguments, signature = [self.compile(argument) for argument in call.arguments], call.signature
        functions, run = self._calls.functions, self._calls.call

        def find() -> Value:
            if not (function := functions.get(signature) or self._calls.built_in(signature)):
                name = " ".join(signature)[:80]
                near = closest(name, map(" ".join, [*functions, *BUILT_IN]))
                advice = f'Did you mean "{near}"?' if near else "Define it above this line."
                key = ", where ? is an argument" if SLOT in signature else ""
                message = f'There is no function "{name}"{key}. {advice}'
                raise ProgramError.at(message, self._text, call.place)
            values = []
            for argument in arguments:  # a comprehension would be one more call
                values.append(argument())
            return run(function, values)

        return find


def _spread(value: Value, state: State) -> Numbers:
    if isinstance(value, tuple):
        return value
    return tuple(state.faces_of(value)) if isinstance(value, Dice) else (value,)


def _range(first: Find, last: Find) -> Find:
    def find() -> Numbers:
        low, high = first(), last()
        if type(low) is not int or type(high) is not int:
            low, high = as_number(low, "The start of a range"), as_number(high, "The end of a range")
        if high - low >= _LONG:
            _check_length(high - low + 1)
        return tuple(range(low, high + 1))

    return find


def _check_length(length: int) -> None:
    if length > limits.SIDES:
        raise LimitError(f"This sequence is past the limit of {limits.SIDES:,} numbers. Use a shorter one.")
