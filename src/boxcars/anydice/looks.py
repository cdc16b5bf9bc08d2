"""A function that only asks `ROLL >= 8` cannot tell 1 from 7. Such faces are tried as one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from boxcars.anydice import syntax
from boxcars.anydice.dice import Dice
from boxcars.anydice.operators import COMPARISONS, MIRRORED, Value, as_sequence
from boxcars.anydice.syntax import Define, Expression, Variable
from boxcars.anydice.variables import Uses
from boxcars.errors import BoxcarsError
from boxcars.exact.work import Work

COUNT = ("count", syntax.SLOT, "in", syntax.SLOT)
_MOST_PARTS = 100


class Look(NamedTuple):
    """A comparison of a parameter's faces with something else, or a count of that something among them."""

    sign: str | None
    other: Callable[[], Value]
    reads: frozenset[str]


def looks_at(
    definition: Define, uses: Uses, compile: Callable[[Expression], Callable[[], Value]]
) -> dict[str, list[Look]]:
    """Return the parameters that the function's text uses only through looks, each with its looks."""
    types = dict(zip(definition.parameters[::-1], definition.types[::-1], strict=True))
    found: dict[str, list[Look]] = {name: [] for name in types}

    def noted(looked: Expression, sign: str | None, other: Expression) -> bool:
        match looked:
            case syntax.Binary("@", int(), Variable(name) as whole) if types.get(name) == "s":
                looked = whole  # faces are merged only with their neighbours, so the order stands
        if not (isinstance(looked, Variable) and looked.name in found):
            return False
        parts = list(islice(_within(other), _MOST_PARTS))
        if len(parts) == _MOST_PARTS or any(isinstance(part, syntax.Call) for part in parts):
            return False
        reads = frozenset(part.name for part in parts if isinstance(part, Variable))
        found[looked.name].append(Look(sign, compile(other), reads))
        visit(other)
        return True

    def visit(expression: Expression | None) -> None:
        match expression:
            case syntax.Binary(sign, left, right) if sign in COMPARISONS:
                if noted(left, sign, right) or noted(right, MIRRORED[sign], left):
                    return
            case syntax.Call(signature, (wanted, among)) if signature == COUNT and noted(among, None, wanted):
                return
            case syntax.Unary("#", Variable(name)) if types.get(name) == "s":
                return
            case Variable(name):
                found.pop(name, None)
        for part in syntax.parts_of(expression):
            visit(part)

    for expression in uses.expressions:
        visit(expression)
    return found


def merged(dice: Dice, looks: Sequence[Look], work: Work) -> Dice:
    """Return the dice with one face for each run of faces that no look tells apart."""
    try:
        others = [look.other() for look in looks]
    except BoxcarsError:  # which the function will meet itself, if it gets that far
        return dice
    columns, faces = [], sorted(dice.faces)
    for look, other in zip(work.each(looks), others, strict=True):
        if look.sign and isinstance(other, int):
            columns.append([int(COMPARISONS[look.sign](face, other)) for face in faces])
        elif not look.sign and not isinstance(other, Dice) and len(wanted := as_sequence(other)) < 100:
            columns.append([wanted.count(face) for face in faces])
        else:
            return dice
    rows = groupby(zip(faces, *columns, strict=True), lambda row: row[1:])
    runs = [[row[0] for row in run] for _, run in rows]
    return Dice({run[0]: sum(dice.faces[face] for face in run) for run in runs}, dice.cut, dice.count)


def _within(expression: Expression | None) -> Iterator[Expression | None]:
    waiting = [expression]
    while waiting:
        yield (part := waiting.pop())
        waiting += syntax.parts_of(part)
