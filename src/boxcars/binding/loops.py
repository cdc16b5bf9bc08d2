"""Loops: their state, their turn and their end."""

from boxcars.binding import words
from boxcars.binding.context import VALUE, Context, Names
from boxcars.errors import NEVER_STOPS, NeverEnds
from boxcars.model import facts
from boxcars.model.kinds import bounds, kind_of
from boxcars.model.numbers import ANYTHING, Span
from boxcars.model.tree import Constant, If, Loop, Mixed, Name, Node, Record, Slot, Text
from boxcars.notation.syntax import LoopText, Syntax


def loop(ctx: Context, syntax: LoopText) -> Node:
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
    """Bind a loop's starting value. Dice are their total here, unless they are cards or `pool(...)`."""
    node = ctx.bind(syntax)
    behind = facts.steps_of(node)[0]
    keeps_dice = kind_of(node).form == "pool" and (
        isinstance(behind, Mixed) or any(d.is_deck for d in kind_of(node).dice)
    )
    return node if keeps_dice else ctx.value(syntax)


def _like(ctx: Context, syntax: Syntax, state: Name) -> Node:
    """Bind a state's next value, which must be of the kind that it started as."""
    kind = kind_of(state)
    if kind.form == "pool":
        return ctx.pool(syntax, f"{state.label} starts as dice, so it goes on")
    if kind.is_number:
        return ctx.number(syntax)
    node = ctx.value(syntax)
    if kind.words:
        return words.as_words(ctx, node, kind.words, syntax.at)
    if kind_of(node).form != "text":
        raise ctx.error(f"{state.label} starts as a word, so it must stay one.", syntax.at)
    return node


def _unbounded(start: Node) -> Node:
    """Return a node of the same kind, with bounds that hold whatever the turns do."""
    kind = kind_of(start)
    if kind.form == "pool":
        return If(((Constant(Span(0, 1)), start),), Constant(ANYTHING))
    if kind.form == "text":
        return Text("", (Slot(None, None, ""),), (start,))
    return Constant(Span(0, len(kind.ranks) - 1) if kind.ranks else ANYTHING, kind.words)
