"""One function for each kind of syntax."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from boxcars import limits
from boxcars.binding import calls, contests, pools, words
from boxcars.binding.context import VALUE, Context, Names, known, refuse_too_deep, single
from boxcars.binding.modifiers import Modifying
from boxcars.binding.revaluing import ByFaces
from boxcars.errors import (
    IMPOSSIBLE,
    NEVER_STOPS,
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
from boxcars.model.numbers import ANYTHING, COMPARISONS, Span, ends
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
    Loop,
    Mixed,
    Name,
    Node,
    Operation,
    Record,
    Slot,
    Text,
    Without,
)
from boxcars.notation import syntax as written
from boxcars.notation.syntax import Apply, Dot, GivenText, LetText, LoopText, Named, Piece, Syntax

_CHARACTERS_PER_NODE = 10


class Binder(Context):
    def bind(self, syntax: Syntax) -> Node:
        return _BINDERS[type(syntax)](self, syntax)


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
        if isinstance(error, Unplayable) and len(syntax.text) <= limits.TEXT_LENGTH:
            error.text = None  # the cause is the user's numbers, so the caller points at those
            raise
        raise ctx.scope.located(error, syntax.where) from None
    finally:
        ctx.text = outer


def _apply(ctx: Context, syntax: Apply) -> Node:
    op, operands = syntax.op, syntax.operands
    if op in _OPERATORS:
        return _OPERATORS[op](ctx, syntax)
    nodes = [ctx.number(operand) for operand in operands]
    if op == "rem" and all(ends(bounds(node))[0] >= 0 for node in nodes):
        op = "%"
    elif op == "pow" and facts.is_whole(nodes[-1]):
        op = "^"
    if op in ("inverse", "%", "rem") and bounds(nodes[-1]) == 0:
        raise ctx.error("This divides by zero. Use another divisor.", syntax.at, kind=Unplayable)
    return ctx.operate(op, nodes, syntax.at)


def _total(ctx: Context, syntax: Apply) -> Node:
    """As a tool that gives only whole numbers gives it."""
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
    places = range(_is_tallied(roll), len(kind.reported))
    if len(places) < 2:
        raise ctx.error("joint takes two or more values, or one game roll that has tallies.", syntax.at)
    values = tuple(single(Field(whole, place)) for place in places)
    return names.around(Record(tuple(kind.labels[place] or "result" for place in places), values))


def _is_tallied(roll: Node) -> bool:
    """Whether the value of a game roll or a loop is one of its tallies too."""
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


def _loop(ctx: Context, syntax: LoopText) -> Node:
    outer, starting, state = ctx.local, Names(), dict[str, tuple[Name, Node]]()
    try:
        for label, value in syntax.state:
            if label in state:
                raise ctx.error(f"{label} starts twice. Take one out.", value.at)
            start = starting.define(label, node := _state(ctx, value))
            ctx.local = {**ctx.local, label: start}
            state[label] = Name(label, _unbounded(node), is_state=True), start
        ctx.local = {**outer, **{label: name for label, (name, _) in state.items()}}
        stop, current, turn = ctx.number(syntax.stop), dict(ctx.local), Names()
        for label, value in syntax.turn:
            node = _like(ctx, value, state[label][0]) if label in state else ctx.bind(value)
            ctx.local = current = {**current, label: turn.define(label, node)}
    finally:
        ctx.local = outer
    if bounds(stop) == 0:
        ctx.refuse(ctx.error(NEVER_STOPS, syntax.stop.at, kind=NeverEnds))
    names = tuple(name for name, _ in state.values())
    following = turn.around(Record(tuple(state), tuple(current[label] for label in state)))
    last = Record((VALUE, *state), (names[0], *names))
    return starting.around(Loop(tuple(state.values()), following, stop, last))


def _state(ctx: Context, syntax: Syntax) -> Node:
    """Dice are their total here, unless they are cards or are written as a pool."""
    node = ctx.bind(syntax)
    behind = facts.steps_of(node)[0]
    keeps_dice = kind_of(node).form == "pool" and (
        isinstance(behind, Mixed) or any(d.is_deck for d in kind_of(node).dice)
    )
    return node if keeps_dice else ctx.value(syntax)


def _like(ctx: Context, syntax: Syntax, state: Name) -> Node:
    """A state's next value, which must be of the kind that it started as."""
    kind = kind_of(state)
    if kind.form == "pool":
        return ctx.pool(syntax, f"{state.label} starts as dice, so it goes on")
    if kind.form == "number" and kind.words in (None, TRUTH):
        return ctx.number(syntax)
    node = ctx.value(syntax)
    if kind.words:
        return words.as_words(ctx, node, kind.words, syntax.at)
    if kind_of(node).form != "text":
        raise ctx.error(f"{state.label} starts as a word, so it must stay one.", syntax.at)
    return node


def _unbounded(start: Node) -> Node:
    """A node of the same kind, with bounds that hold whatever the turns do."""
    kind = kind_of(start)
    if kind.form == "pool":
        return If(((Constant(Span(0, 1)), start),), Constant(ANYTHING))
    if kind.form == "text":
        return Text("", (Slot(None, None, ""),), (start,))
    return Constant(ANYTHING if kind.words in (None, TRUTH) else Span(0, len(kind.words) - 1), kind.words)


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
_BINDERS: dict[type[Syntax], Callable[[Context, Any], Node]] = {
    written.Ready: lambda ctx, syntax: syntax.node,
    written.Sweep: _sweep,
    written.Minus: _minus,
    written.Named: _named,
    written.Piece: _piece,
    written.Apply: _apply,
    written.Label: lambda ctx, syntax: Labelled(ctx.bind(syntax.roll), syntax.label),
    written.Dot: _dot,
    written.LetText: _let,
    written.GivenText: _given,
    written.LoopText: _loop,
    written.Word: words.word,
    written.Quoted: words.quoted,
    written.IfText: words.branches,
    written.BandsText: words.bands,
    written.AsWords: words.ranked,
    written.DiceText: pools.dice,
    written.Faces: pools.deck,
    written.DrawText: pools.draw,
    written.GroupText: pools.group,
    written.Modified: _modified,
    written.CallText: calls.call,
    written.VersusText: contests.versus,
    written.UntilText: contests.until,
}
