"""The interpreter runs a program's statements, and gathers its outputs."""

import gc
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, assert_never

from boxcars import limits
from boxcars.anydice import cuts, operators, syntax
from boxcars.anydice.calls import Body, Calls
from boxcars.anydice.cuts import Cut
from boxcars.anydice.dice import Dice
from boxcars.anydice.expressions import Expressions
from boxcars.anydice.looks import looks_at
from boxcars.anydice.operators import Value
from boxcars.anydice.parser import parse
from boxcars.anydice.state import State
from boxcars.anydice.syntax import Block, Place, ProgramError, ProgramLimit, Statement
from boxcars.anydice.variables import Uses
from boxcars.errors import BoxcarsError, LimitError, OverBudget, printable
from boxcars.exact.listing import pay_to_show
from boxcars.exact.work import Work

# Each statement and sign takes a frame. None is called from C, so they need no room on its stack.
_FRAMES = 50_000
_FAULTS = (BoxcarsError, RecursionError)


class Output(NamedTuple):
    name: str
    text: str
    """The expression, as it was written."""
    weights: Mapping[int, int]
    """In rising order of value. The empty die has none."""
    cut: Cut
    explode_depth: int
    function_depth: int


@contextmanager
def _room_to_run() -> Iterator[None]:
    """A program makes millions of tuples and no cycles of them, so the collector would only slow it."""
    frames, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(frames, _FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if was_collecting:
            gc.enable()


def run_program(text: str, work: Work) -> list[Output]:
    interpreter = _Interpreter(text, work)
    try:
        with _room_to_run():
            interpreter.run()
    except RecursionError:
        raise LimitError("This program is nested too deeply to read. Split its longest expression.") from None
    if not interpreter.outputs:
        raise BoxcarsError("This program shows nothing. Give it an output, as in: output 3d6")
    return interpreter.outputs


class _Interpreter:
    """Each statement becomes a closure that runs the rest of its block too, and gives the result, if any."""

    def __init__(self, text: str, work: Work) -> None:
        self.outputs: list[Output] = []
        self._text, self._state = text, State(work)
        self._calls = Calls(self._state)
        self._compile = Expressions(text, self._state, self._calls).compile

    def run(self) -> None:
        try:
            self.block(parse(self._text))()
        finally:
            self._state.forget()  # or the closures, which do form cycles, would keep it all for a while

    def block(self, block: Block) -> Body:
        rest = None
        for statement in reversed(block):
            rest = self._statement(statement, rest)
        return rest or (lambda: None)

    def _placed(self, error: BoxcarsError | RecursionError, place: Place) -> ProgramError:
        if isinstance(error, ProgramError):
            return error
        if isinstance(error, RecursionError):
            message = (
                f'These calls nest past the limit of what can be held. Lower the "{syntax.FUNCTION_DEPTH}".'
            )
        elif isinstance(error, OverBudget):  # its own advice is to simulate, which would need these odds too
            message = (
                f"The program is past the work limit of {self._state.work.limit} and 1 GB. "
                "Use fewer dice, loops or calls. In a terminal, --budget gives it longer."
            )
        else:
            message = error.message
        is_limit = isinstance(error, LimitError | RecursionError)
        return (ProgramLimit if is_limit else ProgramError).at(message, self._text, place)

    def _statement(self, statement: Statement, rest: Body | None) -> Body:
        match statement:
            case syntax.Result(int() | syntax.Variable() as value):
                return self._compile(value)  # whose only error knows its place
            case syntax.Result(value):
                return self._step(self._compile(value), statement.place, None)
            case syntax.Assign():
                return self._assign(statement, rest)
            case syntax.If():
                return self._if(statement, rest)
            case syntax.LoopOver():
                return self._step(self._loop(statement), statement.place, rest)
            case syntax.Show():
                return self._step(self._show(statement), statement.place, rest)
            case syntax.Set(setting, value):
                find = self._compile(value)
                return self._step(lambda: self._set(setting, find()), statement.place, rest)
            case syntax.Define():
                uses, body = Uses(statement), self.block(statement.body)
                looks = looks_at(statement, uses, self._compile)
                define = partial(self._calls.define, statement, uses, looks, body)
                return self._step(define, statement.place, rest)
        assert_never(statement)

    def _step(self, step: Body, place: Place, rest: Body | None) -> Body:
        def run() -> Value | None:
            try:
                result = step()
            except _FAULTS as error:
                raise self._placed(error, place) from None
            return rest() if result is None and rest else result

        return run

    def _assign(self, assign: syntax.Assign, rest: Body | None) -> Body:
        name, find, variables = assign.name, self._compile(assign.value), self._state.variables

        def run() -> Value | None:
            try:
                variables[name] = find()
            except _FAULTS as error:
                raise self._placed(error, assign.place) from None
            return rest() if rest else None

        return run

    def _if(self, statement: syntax.If, rest: Body | None) -> Body:
        condition, then = self._compile(statement.value), self.block(statement.then)
        otherwise = self.block(statement.otherwise) if statement.otherwise else None

        def run() -> Value | None:
            try:
                if type(holds := condition()) is not int:
                    operators.as_number(holds, "A condition")
                    raise BoxcarsError(
                        "A condition must be a number, not a sequence. Compare it, as in S = 6 or #S > 0."
                    )
            except _FAULTS as error:
                raise self._placed(error, statement.place) from None
            branch = then if holds else otherwise
            result = branch() if branch else None
            return rest() if result is None and rest else result

        return run

    def _loop(self, loop: syntax.LoopOver) -> Body:
        name, over, body = loop.name, self._compile(loop.value), self.block(loop.body)
        variables, check = self._state.variables, self._state.work.check

        def run() -> Value | None:
            if not isinstance(numbers := over(), tuple):
                kind = operators.kind_of(numbers)
                raise BoxcarsError(
                    f"A loop goes over a sequence, not {kind}. Use braces, as in {{1..6}} or {{d6}}."
                )
            check()
            is_long = len(numbers) > 16
            for number in numbers:
                if is_long:
                    check()
                variables[name] = number
                if (result := body()) is not None:
                    return result
            return None

        return run

    def _show(self, show: syntax.Show) -> Callable[[], None]:
        find, state, work = self._compile(show.value), self._state, self._state.work
        pieces = [piece if isinstance(piece, str) else self._compile(piece) for piece in show.name or ()]

        def run() -> None:
            if len(self.outputs) == limits.ROLLS:
                raise LimitError(f"The program is past the limit of {limits.ROLLS:,} outputs. Ask for fewer.")
            before, value = state.loose_cut, find()
            dice = operators.die_of(value) if isinstance(value, tuple) else operators.as_dice(value)
            die: Dice = dice.summed(work)
            for end in (min, max):
                operators.checked(end(die.faces, default=0))
            pay_to_show(len(die.faces), die.total, work)
            work.hold(2 * len(die.faces), keep=True)
            name = "".join(piece if isinstance(piece, str) else operators.spelt(piece()) for piece in pieces)
            output = Output(
                f"output {len(self.outputs) + 1}" if show.name is None else printable(name),
                show.text,
                dict(sorted(die.faces.items())),
                cuts.either(die.cut, state.loose_cut),
                state.explode_depth,
                state.function_depth,
            )
            self.outputs.append(output)
            state.loose_cut = before  # an output sets no variable, so it passes nothing on

        return run

    def _set(self, setting: str, value: Value) -> None:
        state = self._state
        if setting == syntax.POSITION_ORDER:
            state.highest_first = bool(value)
        elif not isinstance(value, int) or value < 1:
            raise BoxcarsError(
                f'The "{setting}" is a number, 1 or more. Write it as in set "{setting}" to 5.'
            )
        elif setting == syntax.EXPLODE_DEPTH:
            state.explode_depth = operators.checked(value)
        else:
            state.function_depth = operators.checked(value)
        state.forget()
