"""Syntax to tree: the choice of a binder for each kind of syntax, and those for names and operators."""

from collections.abc import Callable
from contextlib import suppress
from typing import assert_never

from boxcars import limits
from boxcars.binding import calls, contests, loops, pools, words
from boxcars.binding.context import VALUE, Context, Names, known, refuse_too_deep, single
from boxcars.binding.modifiers import Modifying
from boxcars.binding.revaluing import ByFaces
from boxcars.errors import (
    IMPOSSIBLE,
    BoxcarsError,
    LimitError,
    NeverEnds,
    Unplayable,
    closest,
    printable,
    suggestion,
)
from boxcars.model import decks, facts
from boxcars.model.dice import Die
from boxcars.model.kinds import bounds, inner, kind_of
from boxcars.model.numbers import COMPARISONS, ends
from boxcars.model.tree import (
    TRUTH,
    Beats,
    Constant,
    Deck,
    Field,
    Given,
    If,
    Labelled,
    Let,
    Mixed,
    Name,
    Node,
    Operation,
    Record,
    Without,
)
from boxcars.notation import syntax as written
from boxcars.notation.syntax import Apply, Dot, GivenText, LetText, Named, Piece, Syntax

_CHARACTERS_PER_NODE = 10


class Binder(Context):
    def bind(self, syntax: Syntax) -> Node:
        match syntax:
            case written.Ready():
                return syntax.node
            case written.Named():
                return _named(self, syntax)
            case written.Apply():
                return _apply(self, syntax)
            case written.Piece():
                return _piece(self, syntax)
            case written.DiceText():
                return pools.dice(self, syntax)
            case written.Modified():
                return _modified(self, syntax)
            case written.IfText():
                return words.branches(self, syntax)
            case written.BestText():
                from boxcars.binding.choices import best

                return best(self, syntax)
            case written.CallText():
                return calls.call(self, syntax)
            case written.Word():
                return words.word(self, syntax)
            case written.Quoted():
                return words.quoted(self, syntax)
            case written.BandsText():
                return words.bands(self, syntax)
            case written.AsWords():
                return words.ranked(self, syntax)
            case written.Faces():
                return pools.deck(self, syntax)
            case written.DrawText():
                return pools.draw(self, syntax)
            case written.GroupText():
                return pools.group(self, syntax)
            case written.Sweep():
                return _sweep(self, syntax)
            case written.Minus():
                return _minus(self, syntax)
            case written.Label():
                return Labelled(self.bind(syntax.roll), syntax.label)
            case written.Dot():
                return _dot(self, syntax)
            case written.LetText():
                return _let(self, syntax)
            case written.GivenText():
                return _given(self, syntax)
            case written.LoopText():
                return loops.loop(self, syntax)
            case written.VersusText():
                return contests.versus(self, syntax)
            case written.UntilText():
                return contests.until(self, syntax)
            case written.MemberText():
                raise AssertionError("A member is bound by its team or its row, which count its copies.")
            case _:
                assert_never(syntax)


def _sweep(ctx: Context, syntax: written.Sweep) -> Node:
    value = int(ctx.values[syntax.place])
    return Constant(abs(value) if syntax.unsigned else value)


def _minus(ctx: Context, syntax: written.Minus) -> Node:
    node = ctx.number(syntax.operand)
    return Operation("negative", (node,)) if int(ctx.values[syntax.place]) < 0 else node


def _named(ctx: Context, syntax: Named) -> Node:
    found = ctx.local.get(syntax.name) or ctx.scope.value(syntax.name)
    if not isinstance(found, Die):
        ctx.looked += facts.first_dice(found)
        if ctx.looked > limits.DICE_LOOKED_AT:
            limit = f"{limits.DICE_LOOKED_AT:,} dice in all"
            message = f"The looks at named dice are past the limit of {limit}. Look less often, or at fewer."
            raise ctx.error(message, syntax.at, kind=LimitError)
        return found
    if not found.is_deck:
        raise ctx.error(
            f"{found.name} is a die. To throw it, write 1d {found.name}.", syntax.at, [f"1d {found.name}"]
        )
    return Deck(found, is_named=True)


def _modified(ctx: Context, syntax: written.Modified) -> Node:
    node = (ByFaces if ctx.dialect.tests_faces else Modifying)(ctx, syntax).result()
    refuse_too_deep(node)
    return node


def _piece(ctx: Context, syntax: Piece) -> Node:
    outer, ctx.text = ctx.text, syntax.text
    try:
        return ctx.bind(syntax.syntax)
    except BoxcarsError as error:
        is_too_long = len(syntax.text) > limits.TEXT_LENGTH  # which no numbers of the user's can mend
        if isinstance(error, Unplayable) and not is_too_long:
            error.text = None  # the cause is the user's numbers, so the caller points at those
            raise
        raise ctx.scope.located(error, syntax.where) from None
    finally:
        ctx.text = outer


def _apply(ctx: Context, syntax: Apply) -> Node:
    op, operands = syntax.op, syntax.operands
    if op in _OPERATORS:
        return _OPERATORS[op](ctx, syntax)
    if op in ("min", "max"):
        return words.extreme(ctx, syntax)
    nodes = [ctx.number(operand) for operand in operands]
    if op == "rem" and all(ends(bounds(node))[0] >= 0 for node in nodes):
        op = "%"
    elif op == "pow" and facts.is_whole(nodes[-1]):
        op = "^"
    if op in ("inverse", "%", "rem") and bounds(nodes[-1]) == 0:
        raise ctx.error("This divides by zero. Use another divisor.", syntax.at, kind=Unplayable)
    return ctx.operate(op, nodes, syntax.at)


def _total(ctx: Context, syntax: Apply) -> Node:
    """Bind a whole result as a tool that has only whole numbers gives it."""
    kind = kind_of(node := ctx.bind(syntax.operands[0]))
    pools.refuse_past_tool(ctx, facts.fewest_dice(node), syntax.at)
    if kind.words == TRUTH and isinstance(facts.unlabelled(node), Operation):
        return If(((node, Constant(1)),), Constant(0))
    if kind.form not in ("number", "pool") or facts.is_whole(node):
        return node
    return Operation("floor" if ends(bounds(node := single(node)))[0] >= 0 else "trunc", (node,))


def _logic(ctx: Context, syntax: Apply) -> Node:
    settles = syntax.op == "or"
    nodes = []
    for place, operand in enumerate(syntax.operands, 1):
        node = ctx.number(operand)
        if not (ctx.in_file and type(node) is Constant):
            nodes.append(node)
        elif bool(node.value) == settles:
            for rest in syntax.operands[place:] if ctx.scope.checking else ():
                with suppress(Unplayable):
                    ctx.number(rest)
            return Constant(int(settles), TRUTH)
    if not nodes:
        return Constant(int(not settles), TRUTH)
    if len(nodes) == 1 and kind_of(nodes[0]).words == TRUTH:
        return nodes[0]
    return Operation(syntax.op, tuple(nodes) if nodes[1:] else (nodes[0], Constant(int(not settles), TRUTH)))


def _logic_of_all(ctx: Context, syntax: Apply) -> Node:
    """Bind `both` or `either`, which throw the dice of every side. With none, they may stop early."""
    nodes = [ctx.number(operand) for operand in syntax.operands]
    if any(map(facts.throws, nodes[1:])):
        return ctx.operate(syntax.op, nodes, syntax.at)
    return ctx.operate("and" if syntax.op == "both" else "or", nodes, syntax.at)


def _two_pools(ctx: Context, syntax: Apply) -> Node:
    first, second = (ctx.pool(operand, f"{syntax.op} works") for operand in syntax.operands)
    return Without(first, second) if syntax.op == "without" else Beats(first, second)


def _mixed(ctx: Context, syntax: Apply) -> Node:
    pool = Mixed(tuple(ctx.pool(operand, "pool(...) works") for operand in syntax.operands))
    if facts.first_dice(pool) > limits.DICE:
        message = f"This pool is past the limit of {limits.DICE:,} dice. Make it smaller."
        raise ctx.error(message, syntax.at, kind=LimitError)
    return pool


def _anew(ctx: Context, syntax: Apply) -> Node:
    node = ctx.bind(operand := syntax.operands[0])
    is_local = isinstance(operand, Named) and operand.name in ctx.local
    if ctx.afresh and not is_local and facts.mentions(node.like if isinstance(node, Name) else node):
        return _from_full_decks(ctx.afresh(operand))
    if isinstance(node, Name) and not facts.throws(node.like):
        raise ctx.error(
            f"{node.label} throws no dice of its own. Use anew on the name of the dice.", syntax.at
        )
    fresh = node.like if isinstance(node, Name) else node
    ctx.copied += _CHARACTERS_PER_NODE * facts.size(fresh)
    if ctx.copied > limits.CHARACTERS_IN_ALL and not ctx.in_file:  # a file has a limit for each rule
        limit = f"{limits.CHARACTERS_IN_ALL:,} characters"
        message = f"Written out in full, this is past the limit of {limit}. Use anew less often."
        raise ctx.error(message, syntax.at, kind=LimitError)
    if shared := [name.label for name in facts.mentions(fresh) if name.label and facts.throws(name.like)]:
        ctx.hint(
            f"{ctx.written(syntax.at)} keeps the dice of {shared[0]}, which are thrown once.", syntax.at, None
        )
    return _from_full_decks(fresh)


def _from_full_decks(node: Node) -> Node:
    return Let((), node, shuffles=True) if decks.draws(node) else node


def _joint(ctx: Context, syntax: Apply) -> Node:
    if len(syntax.operands) > 1:
        labels = (part.name if isinstance(part, Dot) else ctx.written(part.at) for part in syntax.operands)
        return Record(tuple(map(printable, labels)), tuple(map(ctx.value, syntax.operands)))
    names = Names()
    kind = kind_of(whole := names.define("", roll := ctx.bind(syntax.operands[0])))
    places = range(1 if _is_tallied(roll) else 0, len(kind.reported))
    if len(places) < 2:
        raise ctx.error("joint takes two or more values, or one game roll that has tallies.", syntax.at)
    values = tuple(single(Field(whole, place)) for place in places)
    return names.around(Record(tuple(kind.labels[place] or "result" for place in places), values))


def _is_tallied(roll: Node) -> bool:
    """Say whether the value of a game roll or a loop is one of its tallies too."""
    while not isinstance(roll, Record):
        if (within := roll.otherwise if isinstance(roll, If) else inner(roll)) is None:
            return True
        roll = within
    return roll.values[0] in roll.values[1 : len(kind_of(roll).reported)]


def _dot(ctx: Context, syntax: Dot) -> Node:
    kind = kind_of(node := ctx.bind(syntax.roll))
    if kind.form == "pool":
        return pools.symbol(ctx, node, syntax.name, syntax)
    if syntax.name in kind.labels:
        return Field(node, kind.labels.index(syntax.name))
    tallies = [label for label in kind.reported if label != VALUE]
    advice = suggestion(syntax.name, tallies) if tallies else "Only a game roll or a loop has tallies."
    match, at = closest(syntax.name, tallies), (syntax.at[1] - len(syntax.name), syntax.at[1])
    raise ctx.error(f'This has no tally "{syntax.name}". {advice}', at, [match] if match else [])


def _let(ctx: Context, syntax: LetText) -> Node:
    outer, names = ctx.local, Names()
    try:
        for name, value in syntax.naming:
            ctx.local = {**ctx.local, name: names.define(name, ctx.bind(value))}
        node = names.around(ctx.bind(syntax.body))
        return node.but(is_closed=True) if syntax.is_bracketed and isinstance(node, Given) else node
    finally:
        ctx.local = outer


def _given(ctx: Context, syntax: GivenText) -> Node:
    roll, condition = ctx.bind(syntax.roll), ctx.number(syntax.condition)
    if bounds(condition) == 0:
        raise ctx.error(IMPOSSIBLE, syntax.condition.at, kind=NeverEnds)
    if known(condition) is not None:
        return roll
    if not facts.mentions(condition):
        own, test = ctx.written(syntax.roll.at), ctx.written(syntax.condition.at)
        other = f"let roll = {own} in roll given {test.replace(own, 'roll', 1)}" if own in test else None
        message = "The dice after given are new ones, so they change nothing. Name the dice with let"
        ctx.hint(f"{message}: {other}." if other else f"{message}.", syntax.at, other)
    return Given((), condition, roll)


_OPERATORS: dict[str, Callable[[Context, Apply], Node]] = {
    **dict.fromkeys(COMPARISONS, words.compared),
    **dict.fromkeys(("and", "or"), _logic),
    **dict.fromkeys(("both", "either"), _logic_of_all),
    **dict.fromkeys(("without", "beats"), _two_pools),
    "pool": _mixed,
    "anew": _anew,
    "total": _total,
    "joint": _joint,
}
