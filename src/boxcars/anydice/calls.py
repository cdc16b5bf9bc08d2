"""A function is called once, or once for each way that the dice among its arguments can fall."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from boxcars.anydice import cuts
from boxcars.anydice.cuts import UNCUT, Cut
from boxcars.anydice.dice import EMPTY, Dice, mixed
from boxcars.anydice.library import BUILT_IN
from boxcars.anydice.looks import COUNT, Look, merged
from boxcars.anydice.operators import Value, as_dice
from boxcars.anydice.state import State
from boxcars.anydice.syntax import Define, Signature
from boxcars.anydice.variables import Uses, outer_reads
from boxcars.exact.shortcuts.ranks import every_throw

Body: TypeAlias = Callable[[], Value | None]
_Falls: TypeAlias = Sequence[tuple[Value, int]]

_TOO_DEEP = Dice({}, Cut(by_function_depth=1.0))
_STEPS_PER_TRY = 3
_TRIES_PER_CHECK = 16
_WORTH_A_CHECK = 100
_WORTH_MERGING = 6


@dataclass(frozen=True, slots=True)
class Function:
    signature: Signature
    parameters: tuple[str, ...]
    types: tuple[tuple[int, str], ...]
    """The place of each parameter, and its letter."""
    body: Body
    """Finds its arguments among the variables."""
    sets: tuple[str, ...] = ()
    """The variables that its body may set."""
    makes_calls: bool = False
    """Whether it calls any but the built-in functions."""
    act: Callable[..., Value] | None = None
    """A built-in one needs no variables, and can be given its arguments as they are."""


class Calls:
    def __init__(self, state: State) -> None:
        self.functions = dict[Signature, Function]()
        self._state, self._depth = state, 0
        self._deepest = 0
        """The depth that the present call has reached, or tried to."""
        self._uses: dict[Signature, Uses] = {}
        self._looks: dict[Signature, Mapping[str, Sequence[Look]]] = {}
        self._reads: dict[Signature, tuple[str, ...]] | None = None

    def define(self, definition: Define, uses: Uses, looks: Mapping[str, Sequence[Look]], body: Body) -> None:
        signature, names = definition.signature, definition.parameters
        # Where two parameters have one name, the first has it.
        names = tuple(name if name not in names[:n] else str(n) for n, name in enumerate(names))
        types, makes_calls = tuple(enumerate(definition.types)), not uses.calls.keys() <= BUILT_IN.keys()
        self.functions[signature] = Function(signature, names, types, body, tuple(uses.sets), makes_calls)
        self._uses[signature], self._looks[signature], self._reads = uses, looks, None
        self._state.forget()

    def built_in(self, signature: Signature) -> Function | None:
        if signature not in BUILT_IN:
            return None
        (types, act), state = BUILT_IN[signature], self._state
        names = tuple(map(str, range(len(types))))

        def body() -> Value:
            return act(state, *[state.variables[name] for name in names])

        self.functions[signature] = Function(signature, names, tuple(enumerate(types)), body, act=act)
        return self.functions[signature]

    def _outer_reads(self, signature: Signature) -> tuple[str, ...]:
        if self._reads is None:
            self._reads = {each: tuple(names) for each, names in outer_reads(self._uses).items()}
        return self._reads.get(signature, ())

    def call(self, function: Function, arguments: list[Value]) -> Value:
        """Return a call's result, after turning each argument into the type that its parameter wants."""
        state, depth = self._state, self._depth + 1
        if depth > self._deepest:
            self._deepest = depth
        if depth > state.function_depth:
            return _TOO_DEEP
        has_dice, has_sum, falls = False, False, []
        for place, wanted in function.types:
            given = arguments[place]
            if type(given) is int:
                if wanted in "sd":
                    arguments[place] = (given,) if wanted == "s" else as_dice(given)
            elif type(given) is not tuple:
                has_dice = True
                if wanted in "ns":
                    falls.append(place)
            elif wanted in "nd":
                arguments[place] = sum(given) if wanted == "n" else as_dice(given)
                has_sum = has_sum or wanted == "n"
            elif len(given) > _WORTH_A_CHECK:
                state.work.check()
        if function.act and not (has_dice or has_sum):
            return function.act(state, *arguments)
        state.work.check()
        is_worth_keeping = has_dice or function.sets or function.makes_calls
        result = (self._recall if is_worth_keeping else self._run)(function, arguments, falls)
        # AnyDice takes a sequence's sum for a die with one face, so the result is a die too.
        return as_dice(result).summed(state.work) if has_sum else result

    def _recall(self, function: Function, arguments: list[Value], falls: list[int]) -> Value:
        """Run a call, or remember its answer.

        An answer that met the depth limit holds only at its own depth. Another holds wherever it fits.
        """
        state, depth = self._state, self._depth
        held = (*arguments, *map(state.variables.get, self._outer_reads(function.signature)))
        key = (function.body, held)
        found: tuple[Value, int, Cut] | None = state.remembered.get(key)
        if found is None or depth + found[1] > state.function_depth:
            found = state.remembered.get((key, depth))
        if found is None:
            around, self._deepest = self._deepest, depth + 1
            loose, state.loose_cut = state.loose_cut, UNCUT
            found = self._run(function, arguments, falls), self._deepest - depth, state.loose_cut
            met_limit = self._deepest > state.function_depth
            state.remember((key, depth) if met_limit else key, found, found[0], *held)
            self._deepest, state.loose_cut = around, loose
        state.loose_cut = cuts.either(state.loose_cut, found[2])
        self._deepest = max(self._deepest, depth + found[1])
        return found[0]

    def _run(self, function: Function, arguments: list[Value], falls: list[int]) -> Value:
        variables, names = self._state.variables, function.parameters + function.sets
        before = [variables.get(name) for name in names]
        variables.update(zip(function.parameters, arguments, strict=True))
        self._depth += 1
        result = self._try_each(function, arguments, falls) if falls else function.body()
        self._depth -= 1
        for name, value in zip(names, before, strict=True):
            if value is None:
                variables.pop(name, None)
            else:
                variables[name] = value
        return EMPTY if result is None else result

    def _plain_looks(self, function: Function, name: str, tried: Sequence[str]) -> Sequence[Look] | None:
        """Return the looks at a parameter, if they are all that sees it and are the same in every try."""
        looks = self._looks.get(function.signature, {}).get(name)
        if looks is None or name in function.sets or COUNT in self._uses or self._carries_over(function):
            return None
        if any(name in self._outer_reads(called) for called in self._uses[function.signature].calls):
            return None
        return looks if all(look.reads.isdisjoint((*function.sets, *tried)) for look in looks) else None

    def _falls(self, dice: Dice, wanted: str, looks: Sequence[Look] | None) -> _Falls:
        state = self._state
        dice = dice.summed(state.work) if wanted == "n" else dice
        if looks is not None and (dice.count > 1 or len(dice.faces) > _WORTH_MERGING):
            dice = merged(dice, looks, state.work)
        if wanted == "n":
            return sorted(dice.faces.items())
        found: _Falls | None = state.remembered.get(dice)
        if found is None:
            found = every_throw(dice.faces, dice.count, state.highest_first, state.work) if dice.faces else []
            state.remember(dice, found, dice, size=len(found) * (150 + 8 * dice.count))
        return found

    def _try_each(self, function: Function, arguments: list[Value], places: list[int]) -> Dice:
        """Run the body for each way that the dice can fall, and mix the results.

        The first argument changes fastest. All variables but the parameters carry over between tries.
        """
        state, cut, ways = self._state, UNCUT, []
        names = first, *others = [function.parameters[place] for place in places]
        for place, name in zip(places, names, strict=True):
            dice = as_dice(arguments[place])
            cut = cuts.either(cut, dice.cut)
            ways.append(self._falls(dice, function.types[place][1], self._plain_looks(function, name, names)))
        state.work.expect(_STEPS_PER_TRY * math.prod(map(len, ways)))
        variables, check, body = state.variables, state.work.check, self._body_of(function)
        given = dict(zip(function.parameters, arguments, strict=True))
        tried, resets = 0, not given.keys().isdisjoint(function.sets)
        numbers: dict[int, int] = defaultdict(int)
        branches: dict[Dice, int] = defaultdict(int)
        around, state.loose_cut, touched = state.loose_cut, UNCUT, Counter[Cut]()
        for fallen in state.work.each(product(*ways[:0:-1]), later=0):
            share = 1
            for name, (value, weight) in zip(reversed(others), fallen, strict=True):
                given[name], share = value, share * weight
            variables.update(given)
            for value, weight in ways[0]:
                if resets:
                    variables.update(given)
                if not (tried := tried + 1) % _TRIES_PER_CHECK:
                    check()
                variables[first] = value
                result = body()
                if state.loose_cut is not UNCUT:
                    touched[state.loose_cut] += share * weight
                    state.loose_cut = state.loose_cut if self._carries_over(function) else UNCUT
                if type(result) is int:
                    numbers[result] += share * weight
                elif isinstance(result, tuple):
                    numbers[sum(result)] += share * weight
                else:
                    branches[result if isinstance(result, Dice) else EMPTY] += share * weight
            if len(numbers) + len(branches) > 10_000:
                state.work.hold(len(numbers) + 5 * len(branches))
        state.loose_cut, total = around, sum(numbers.values()) + sum(branches.values())
        cut = cuts.over_branches(cut, ((weight, each) for each, weight in touched.items()), total)
        return mixed(numbers, branches, cut, state.work)

    def _carries_over(self, function: Function) -> bool:
        """Say whether one try may read what another has set."""
        return not set(function.sets).isdisjoint(self._outer_reads(function.signature))

    def _body_of(self, function: Function) -> Body:
        """Return the body for each try. A recursion meets the same numbers often, so it remembers them."""
        if self._depth < 2 or not function.makes_calls or self._carries_over(function):
            return function.body
        variables = self._state.variables

        def recall() -> Value:
            self._depth -= 1
            result = self._recall(function, [variables[name] for name in function.parameters], [])
            self._depth += 1
            return result

        return recall
