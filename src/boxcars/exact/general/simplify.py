"""A tree is simplified by leaving out what only a trace needs, and working out all that is known.

Once a name's value is put in, what is left of the roll is its state: throws that leave equal trees are
merged.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from boxcars import limits
from boxcars.errors import OverBudget, Unplayable
from boxcars.model import facts
from boxcars.model.dice import Die, Marks, without
from boxcars.model.frozen import remembered
from boxcars.model.kinds import Kind, kind_of, reach
from boxcars.model.numbers import ANYTHING, COMPARISONS, Bound, Span, estimate
from boxcars.model.rolled import filled
from boxcars.model.steps import Clamp, ThrowAgain
from boxcars.model.tree import (
    Constant,
    Deck,
    Dice,
    Field,
    GameRoll,
    Given,
    If,
    KnownDice,
    Labelled,
    Let,
    Loop,
    Member,
    Mixed,
    Name,
    Naming,
    Node,
    Operation,
    Record,
    Redrawn,
    Refusal,
    Scored,
    Stepped,
    Text,
    Until,
    Versus,
    Without,
    children,
    rebuilt,
)

_SMALL_ENOUGH_TO_REPEAT = 12
_FEW_BANDS = 8
_GATHERED = {"+": 0, "*": 1, "min": None, "max": None}
"""The operators whose constants can be joined into one, each with the constant that changes nothing."""


@remembered
def simplified(node: Node) -> Node:
    if facts.plain_dice(node):
        return node
    match node:
        case Labelled(roll=inner) | Member(roll=inner) | GameRoll(body=inner):
            return simplified(inner)
        case Field(GameRoll(Let(naming, Record(values=values))), place):  # the other tallies are not needed
            return simplified(Let(_live(naming, values[place])[0], values[place]))
        case Constant():
            return Constant(node.value) if node.words else node
        case Deck(cards):
            faces = cards.every_side()
            return KnownDice(tuple([(face.worth, Marks(face.symbols, cards)) for face in faces]))
        case If() if len(node.cases) > _FEW_BANDS:
            return _searched(folded(rebuilt(node, simplified)))
        case Versus(compared=compared) if compared:
            ranked = {id(side): side for side in (*node.team, node.opponent)}
            for key, side in ranked.items():
                ranked[key] = picked(simplified(side), list(map(kind_of(side).labels.index, compared)))
            team = tuple(ranked[id(side)] for side in node.team)
            return folded(node.but(team=team, opponent=ranked[id(node.opponent)]))
    return folded(rebuilt(node, simplified))


def _searched(node: Node) -> Node:
    """Return the node as a binary search, if its cases are bands of one number, as a table's rows are."""
    if not isinstance(node, If):
        return node
    bands = [band for when, _ in node.cases if (band := _band(when))]
    if len(bands) < len(node.cases) or facts.throws(number := bands[0][0]):
        return node
    if any(before[0] != after[0] or before[2] >= after[1] for before, after in pairwise(bands)):
        return node

    is_whole = facts.is_whole(number)

    def among(start: int, stop: int) -> Node:
        if stop - start == 1:
            has_no_gap = start > 0 and stop < len(bands) and bands[start][2] + 1 == bands[stop][1]
            return node.cases[start][1] if has_no_gap and is_whole else node.but(cases=(node.cases[start],))
        middle = (start + stop) // 2
        is_lower = Operation("<", (number, Constant(bands[middle][1])))
        return If(((is_lower, among(start, middle)),), among(middle, stop))

    return among(0, len(bands))


def _band(test: Node) -> tuple[Node, Bound, Bound] | None:
    """Return the number that a test is about, with the least and the most that pass."""
    match test:
        case Operation("=" | ">=" | "<=" as sign, (number, Constant(int(mark)))):
            return number, -math.inf if sign == "<=" else mark, math.inf if sign == ">=" else mark
        case Operation("and", (Operation(">=") as first, Operation("<=") as second)):
            low, high = _band(first), _band(second)
            if low and high and low[0] == high[0] and low[1] <= high[2]:
                return low[0], low[1], high[2]
    return None


def replaced(node: Node, found: Mapping[Node, Node]) -> Node:
    """Return the node with some parts replaced, and simplified. Each of those parts mentions a name."""
    names, done = {name for key in found for name in facts.mentions(key)}, dict[int, Node]()

    def replace(part: Node) -> Node:
        if names.isdisjoint(facts.mentions(part)):
            return part
        if (new := found.get(part) or done.get(id(part))) is None:
            new = _if(part, replace) if isinstance(part, If) else folded(rebuilt(part, replace))
            done[id(part)] = new
        return new

    return replace(node) if found else node


def vague(node: Node) -> Any:
    """Return a value that stands for any that the node can give."""

    def widest(bounds: Any, kind: Kind) -> Any:
        if kind.form != "record":
            return bounds if kind.form == "number" else ANYTHING
        fields = bounds if isinstance(bounds, tuple) else [ANYTHING] * len(kind.fields)
        return tuple(map(widest, fields, kind.fields))

    return widest(reach(node), kind_of(node))


def is_vague(value: Any) -> bool:
    """Say whether any part of a value is known only by its bounds."""
    return any(map(is_vague, value)) if type(value) is tuple else isinstance(value, Span)


def said(text: Text, values: Sequence[Any]) -> Any:
    """Return the text with its values put in. If one is known only by its bounds, so is the text."""
    return ANYTHING if Span in map(type, values) else text.said(values)


def refusal(error: Unplayable) -> Refusal:
    """Return an error as a node, since it matters only if the roll gets there."""
    if isinstance(error, OverBudget):
        raise error
    return Refusal(error.message, type(error))


def picked(record: Node, places: Sequence[int]) -> Node:
    """Return a record of only these fields."""
    labels = tuple(map(str, places))
    return inside(record, lambda whole: Record(labels, tuple(_field(whole, place) for place in places)))


def _field(record: Node, place: int) -> Node:
    if isinstance(record, Record):
        return record.values[place]
    return record if isinstance(record, Constant) else Field(record, place)


def inside(node: Node, change: Callable[[Node], Node]) -> Node:
    """Change what the node gives, inside any names and branches."""
    match node:
        case Let():
            return _let(node.naming, inside(node.body, change))
        case Given():
            return node.but(body=inside(node.body, change))
        case Redrawn():  # its fields come from one throw, so they must not each get a copy of it
            name = Name("", node)
            return Let(((name, node),), change(name))
        case Loop():
            return node.but(result=inside(node.result, change))
        case If():
            cases = tuple((when, inside(then, change)) for when, then in node.cases)
            return If(cases, inside(node.otherwise, change))
    return node if isinstance(node, Refusal) else change(node)


def folded(node: Node) -> Node:
    """Simplify a node whose children are simplified already."""
    if isinstance(node, Let):
        return _let(node.naming, node.body)
    if isinstance(node, If):
        return _if(node, lambda part: part)
    for part in facts.always_played(node):
        if isinstance(part, Refusal):
            return part
    try:
        return _operation(node) if isinstance(node, Operation) else _worked_out(node)
    except Unplayable as error:
        return refusal(error)


def _worked_out(node: Node) -> Node:
    match node:
        case Field(record, place):
            return inside(record, lambda whole: _field(whole, place))
        case Text() if len(values := _constants(node.values)) == len(node.values):
            return Constant(said(node, values))
        case Dice(count, Constant(value=sides)) if not isinstance(sides, Span):
            return Dice(count, Die.with_sides(sides))
        case Without(KnownDice(dice), KnownDice(others)):
            return KnownDice(without(dice, others))
        case Mixed((KnownDice(dice), KnownDice(others))):
            return KnownDice(tuple(sorted(dice + others)))
        case Versus((side,), opponent, duel=True) if not facts.throws(opponent):
            return _duel(node, side, opponent)
        case Mixed(pools):
            return _gathered(pools)
        case Stepped(pool, part, numbers) | Scored(pool, part, numbers):
            if numbers and len(values := _constants(numbers)) == len(numbers) and not is_vague(values):
                return _worked_out(type(node)(pool, filled(part, values)))  # type: ignore[arg-type]
            if isinstance(pool, Let):
                return _let(pool.naming, folded(node.but(pool=pool.body)))
            if isinstance(pool, Loop) and not (numbers or isinstance(part, ThrowAgain)):
                return pool.but(result=folded(node.but(pool=pool.result)))
            is_die_by_die = isinstance(part, Clamp) or (isinstance(part, ThrowAgain) and part.is_die_by_die)
            if isinstance(pool, Mixed) and is_die_by_die and not numbers:
                return Mixed(tuple(folded(node.but(pool=each)) for each in pool.pools))
    return node


def _constants(nodes: Iterable[Node]) -> tuple[Any, ...]:
    return tuple([node.value for node in nodes if isinstance(node, Constant)])


def _duel(contest: Versus, side: Node, opponent: Node) -> Node:
    """Return a duel against named dice as plain comparisons, as far as its other side allows."""
    if isinstance(side, If) and facts.mentions(side):
        *cases, (_, otherwise) = [(when, folded(contest.but(team=(then,)))) for when, then in side.lines]
        return If(tuple(cases), otherwise)
    if facts.throws(side) or not (facts.mentions(side) or facts.mentions(opponent)):
        return contest
    pairs = [(side, opponent)]
    if contest.compared:
        pairs = [(folded(Field(side, n)), folded(Field(opponent, n))) for n in range(len(contest.compared))]
    if contest.best == "lowest":  # any further fields still go to the higher
        pairs[0] = pairs[0][::-1]
    cases = [
        (Operation(sign, pair), Constant(level)) for pair in pairs for sign, level in ((">", 2), ("<", 0))
    ]
    return _if(If(tuple(cases), Constant(1)), folded)


def _gathered(pools: Sequence[Node]) -> Node:
    """Return the mixture of some pools, in which new dice alike are one pool wherever they stand."""
    counts, others = Counter[Die](), list[Node]()
    for pool in pools:
        match pool:
            case Dice(Constant(int(count)), Die() as die) if 0 <= count <= limits.DICE - counts[die]:
                counts[die] += count
            case _:
                others.append(pool)
    return Mixed((*[Dice(Constant(count), die) for die, count in counts.items()], *others))


def _operation(node: Operation) -> Node:
    op, operands = node.op, node.operands
    if op in ("and", "or"):
        return _logic(op, operands)
    if len(numbers := _constants(operands)) == len(operands):
        return Constant(estimate(op, numbers))
    if op in _GATHERED:
        parts: list[Node] = []
        for each in operands:
            parts += each.operands if isinstance(each, Operation) and each.op == op else (each,)
        numbers = _constants(parts)
        rolls: list[Node] = [part for part in parts if not isinstance(part, Constant)]
        if numbers and (number := estimate(op, numbers)) != _GATHERED[op]:
            rolls.append(Constant(number))
        return Operation(op, tuple(rolls)) if rolls[1:] else rolls[0]
    return _comparison(node) if op in COMPARISONS else node


def _comparison(test: Operation) -> Node:
    """Bring a comparison with a constant as near to the dice as it will go, where less of them is needed."""
    match test:
        case Operation(op, (Operation("+", (*terms, Constant(int(added)))), Constant(int(mark)))):
            rest = Operation("+", tuple(terms)) if terms[1:] else terms[0]
            return _operation(Operation(op, (rest, Constant(mark - added))))
        case Operation(">=" | ">" as op, (Operation("max", several), Constant() as end)) | Operation(
            "<=" | "<" as op, (Operation("min", several), Constant() as end)
        ) if not facts.throws(test):
            return _logic("or", [_operation(Operation(op, (each, end))) for each in several])
    return test


def _logic(op: str, operands: Sequence[Node]) -> Node:
    settles, kept = int(op == "or"), list[Node]()
    for operand in operands:
        truth = truth_of(operand.value) if isinstance(operand, Constant) else None
        if truth != 1 - settles:
            kept.append(operand)
        if truth == settles:
            break
    if len(numbers := _constants(kept)) == len(kept):
        return Constant(estimate(op, [1 - settles, *numbers]))
    if isinstance(kept[0], Refusal):
        return kept[0]
    if len(kept) == 1:  # it must still be turned into 1 or 0
        kept.append(Constant(1 - settles))
    return Operation(op, tuple(kept))


def truth_of(value: Any) -> Any:
    """Return 1, 0, or a span of both."""
    return estimate("not", [estimate("not", [value])]) if type(value) is Span else 1 if value else 0


def _if(node: If, change: Callable[[Node], Node]) -> Node:
    """Change the parts of an `if`. Branches that cannot be taken are dropped unchanged."""
    cases: list[tuple[Node, Node]] = []
    for when, then in node.lines:
        when = change(when)
        truth = truth_of(when.value) if isinstance(when, Constant) else None
        if truth == 1 or isinstance(when, Refusal):
            otherwise = when if isinstance(when, Refusal) else change(then)
            return If(tuple(cases), otherwise) if cases else otherwise
        if truth != 0:
            cases.append((when, change(then)))
    raise AssertionError


def _live(naming: Naming, body: Node) -> tuple[Naming, Counter[Name]]:
    """Return the names that the body rests on, and how often each is used."""
    uses, live = Counter(facts.mentions(body)), []
    for name, value in reversed(naming):
        if uses[name]:
            live.append((name, value))
            uses.update(facts.mentions(value))
    return tuple(live[::-1]), uses


def _let(naming: Naming, body: Node) -> Node:
    """Forget each name that nothing uses, and put in each that is used once: it is as good as new dice."""
    while True:
        live, uses = _live(naming, body)
        found: dict[Node, Node] = {}
        parts = [body, *(value for _, value in live)]
        kept: list[tuple[Name, Node]] = []
        for name, value in live:
            value = replaced(value, found)
            is_small = not facts.throws(value) and facts.effort(value) <= _SMALL_ENOUGH_TO_REPEAT
            if is_small or (uses[name] == 1 and not isinstance(value, Redrawn)):
                found[name] = value
            elif fields := _only_use(name, value, uses[name], parts):
                found[fields] = picked(value, _places_in(fields))
            else:
                kept.append((name, value))
        if not found:
            return Let(tuple(kept), body) if kept else body
        naming, body = tuple(kept), replaced(body, found)


def _only_use(name: Name, value: Node, uses: int, parts: Sequence[Node]) -> Record | None:
    """Return the one record of its fields, if that is all that is asked of a name, as by a side of `vs`."""
    if kind_of(name).form != "record" or isinstance(value, Redrawn):
        return None
    node = next(part for part in parts if name in facts.mentions(part))
    while facts.mentions(node)[name] == uses and not isinstance(node, Loop | Until | Given | Name):
        if isinstance(node, Record) and node == picked(name, _places_in(node)):
            return node
        node = next(part for part in children(node) if name in facts.mentions(part))
    return None


def _places_in(fields: Record) -> list[int]:
    return [each.place for each in fields.values if isinstance(each, Field)]
