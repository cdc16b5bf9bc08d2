"""A number that is rolled for a pool, as in `(1d4)d6`, is settled before a method is picked for the pool."""

from collections.abc import Callable
from typing import Any

from boxcars.exact.algebra.weights import Found, as_rows, as_weights, mixed, mixed_weights
from boxcars.exact.general.names import Question
from boxcars.exact.general.pools import Solving, treats_dice_alone
from boxcars.exact.general.simplify import folded, replaced, vague
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import ANYTHING, Span
from boxcars.model.scores import Points
from boxcars.model.substitution import standing_for
from boxcars.model.tree import (
    Beats,
    Constant,
    Dice,
    Draw,
    Group,
    If,
    KnownDice,
    Name,
    Node,
    Operation,
    Pool,
    Record,
    Refusal,
    Scored,
    Stepped,
    children,
    rebuilt,
)


def by_first_rolled(question: Question, solver: Solving) -> Found | None:
    """Answer as a mixture over the values of the first number that is rolled, if any is."""
    if not (rolled := _first_rolled(Record((), (*(value for _, value in question.naming), *question.looks)))):
        return None
    number, put = rolled

    def given(value: Any) -> Found:
        solver.work.check()
        parts = put(standing_for(value, kind_of(number)))
        if isinstance(parts, Refusal):
            raise parts.error()
        assert isinstance(parts, Record)
        naming = tuple((name, part) for (name, _), part in zip(question.naming, parts.values, strict=False))
        looks = parts.values[len(naming) :]
        if isinstance(value, Span):
            return {tuple(vague(replaced(look, dict(naming))) for look in looks): 1}
        return solver.answer(question._replace(naming=naming, looks=looks))

    # The largest first, so that a hopeless request is refused at once.
    values, look = solver.outcomes(number), question.looks[0]
    parts = ((values[n], given(n)) for n in sorted(values, key=lambda n: -n if isinstance(n, int) else 1))
    if len(question.looks) > 1 or kind_of(look).form == "pool":
        return mixed(((weight, as_rows(part)) for weight, part in parts), solver.work)
    found = mixed_weights(((weight, as_weights(part)) for weight, part in parts), solver.work)
    dice = None if question.naming else dice_scored_alone(look)
    if found.unknown and dice and dice.count is number:  # Wald's identity gives the mean
        count, each = solver.weights(number).mean(), as_weights(given(1)).mean()
        if count is not None and each is not None:
            found.true_mean = count * each
    return found


def dice_scored_alone(look: Node) -> Dice | None:
    """Return the dice, if a look is a sum over dice alike of which each goes its own way."""
    if not (isinstance(look, Scored) and isinstance(look.score, Points)) or look.numbers:
        return None
    pool = look.pool
    while isinstance(pool, Stepped) and not pool.numbers and treats_dice_alone(pool.step):
        pool = pool.pool
    return pool if isinstance(pool, Dice) and isinstance(pool.die, Die) else None


def _first_rolled(node: Node) -> tuple[Node, Callable[[Node], Node]] | None:
    """Return the first thing that must be known before a method is picked, and how to put its value in."""
    if isinstance(node, If):
        test, rest = node.cases[0][0], node.cases[1:]
        other = If(rest, node.otherwise) if rest else node.otherwise
        branches: dict[Node, Node] = {Constant(0): node.cases[0][1], Constant(1): other}
        return Operation("not", (test,)), lambda untrue: branches.get(untrue, Constant(ANYTHING))
    if not isinstance(node, Pool | Name | Scored | Beats | Record):
        return node, lambda value: value
    for place, part in enumerate(() if isinstance(node, Group) else children(node)):
        if isinstance(part, Constant) and not isinstance(part.value, Span):
            continue
        is_wanted_whole = kind_of(part).form != "pool" and not isinstance(node, Record)
        is_wanted_whole |= isinstance(node, Draw) and not isinstance(part, KnownDice)
        if found := (part, lambda value: value) if is_wanted_whole else _first_rolled(part):
            return found[0], lambda value: _with_child(node, place, found[1](value))  # noqa: B023
    return None


def _with_child(node: Node, place: int, child: Node) -> Node:
    places = iter(range(len(children(node))))
    return folded(rebuilt(node, lambda old: child if next(places) == place else old))
