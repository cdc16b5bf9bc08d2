"""A file's rolls bound with sample arguments, so that a mistake in any formula shows on loading."""

from collections.abc import Iterator
from contextlib import suppress

from boxcars.errors import Unplayable
from boxcars.model.dice import Die
from boxcars.model.tree import Call, Constant, Dice, GameRoll, Node
from boxcars.notation.syntax import Parameter
from boxcars.rulebook.game import Game, Mechanic
from boxcars.rulebook.library import Library
from boxcars.rulebook.rolls import RollScope
from boxcars.rulebook.trail import Trail


def sample(parameter: Parameter, number: int = 2) -> int | str:
    """Return a value with which to try a roll, as near to the number as is allowed."""
    if parameter.choices:
        return parameter.choices[0]
    if parameter.type == "roll":
        return f"({number}d6)"
    if parameter.values:
        return min(parameter.values, key=lambda value: abs(value - number))
    number = number if parameter.min is None else max(parameter.min, number)
    return number if parameter.max is None else min(parameter.max, number)


def _needed(game: Game, form: Mechanic) -> list[Parameter]:
    """Return the parameters that must be given for the roll to take this form."""
    roll = game.mechanics[form.key]
    return [
        each
        for each in form.signature.parameters
        if game.parameters[each.name].required or each.name in (*dict(roll.without), *roll.needs_one_of[:1])
    ]


def sample_text(game: Game, form: Mechanic, number: int | None = None) -> str:
    """Return a text that rolls this form. With a number, every parameter that is one is given too."""
    needed = _needed(game, form)
    given = [
        each for each in form.signature.parameters if each in needed or (number and each.type == "number")
    ]
    return " ".join([form.signature.name, *(f"{each.name}={sample(each, number or 2)}" for each in given)])


def _sample_node(parameter: Parameter) -> Node:
    if parameter.type == "roll":
        return Dice(Constant(2), Die.with_sides(6))
    return Constant(0, parameter.choices) if parameter.choices else Constant(sample(parameter))


def tried_rolls(game: Game) -> Iterator[GameRoll]:
    """Bind each roll, with every line of its rules, and then each rule that no roll uses."""
    library, trail, reached = Library([game]), Trail(), set[str]()

    def scope_of(mechanic: Mechanic) -> tuple[RollScope, Call]:
        required = _needed(game, mechanic)
        scope = library.scope(game, mechanic, trail, checking=True)
        scope.take({each.name: _sample_node(each) for each in required}, ())
        return scope, Call(mechanic.signature.name, tuple((each.name, sample(each)) for each in required))

    for mechanic in game.forms:
        scope, call = scope_of(mechanic)
        with suppress(Unplayable):
            yield scope.roll(call)
        reached |= scope.known.keys()
    first = next(iter(game.mechanics.values()))
    takes_all = first.signature.but(parameters=tuple(game.parameters.values()), takes_modifiers=True)
    scope, _ = scope_of(first.but(signature=takes_all))
    for name in game.definitions:
        if name not in reached:
            with suppress(Unplayable):
                scope.value(name)
