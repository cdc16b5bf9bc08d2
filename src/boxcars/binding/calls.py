"""The arguments of a game roll."""

from boxcars.binding.context import VALUE, Context, Names, known, single
from boxcars.errors import BoxcarsError, Unplayable, printable
from boxcars.model.kinds import bounds, kind_of
from boxcars.model.numbers import ends
from boxcars.model.tree import TRUTH, Call, Constant, If, Node, Operation, Record, Refusal
from boxcars.notation.calls import ANSWERS
from boxcars.notation.syntax import CallText, Parameter, Sweep, Syntax, Word


def call(ctx: Context, syntax: CallText) -> Node:
    def as_typed(node: Node, written: Syntax) -> int | bool | str:
        if not isinstance(node, Constant):
            return f"({printable(ctx.as_rolled(written.at))})"
        return node.words[node.value] if node.words else node.value  # type: ignore[no-any-return]

    arguments = {each.name: _argument(ctx, each, value) for each, value in syntax.arguments}
    modifiers = [_whole(ctx, value, "A modifier") for value, _ in syntax.modifiers]
    rolled = [name for name, node in arguments.items() if not isinstance(node, Constant)]
    if not all(isinstance(node, Constant) for node in modifiers):
        rolled.append("modifiers")
    asked = Call(
        syntax.signature.name,
        tuple([(each.name, as_typed(arguments[each.name], value)) for each, value in syntax.arguments]),
        tuple(
            [
                (as_typed(n, value), label)
                for n, (value, label) in zip(modifiers, syntax.modifiers, strict=True)
            ]
        ),
        syntax.labels,
        tuple(rolled),
    )
    try:
        roll = ctx.scope.game_roll(asked, arguments, modifiers)
    except BoxcarsError as error:
        ctx.refuse(error if error.text or error.line else ctx.pointed(error, syntax.at))
        return Record((VALUE,), (Constant(0),))  # only to go on: a row that never ends is not worked out
    if syntax.overrun:
        raise _unclear(ctx, syntax, gives_a_number=not kind_of(single(roll)).words)
    return roll


def _unclear(ctx: Context, syntax: CallText, gives_a_number: bool) -> BoxcarsError:
    """Refuse an operator that could work on a game roll's numbers or on its result, as in `hc 4 * 3`."""
    signature, typed, is_sum = syntax.signature, ctx.written(syntax.at), syntax.overrun in ("+", "-")
    said, fixes = [], []
    if signature.takes_modifiers:
        said.append("Only a signed whole number is a modifier.")
    elif is_sum:
        said.append(f"{signature.name} takes no modifiers.")
    if gives_a_number:
        fixes.append(f"({typed})")
        verb = "add to or subtract from" if is_sum else "multiply or divide"
        said.append(f"To {verb} the result, put the roll in brackets: ({typed}).")
    else:
        said.append("Its result is not a number, so change the numbers that it is given.")
    if signature.takes_modifiers and is_sum:
        said.append(f"For a modifier that is rolled, put its sign on a bracket: {typed} +(1d4).")
    return ctx.error(" ".join(said), syntax.at, fixes)


def _whole(ctx: Context, syntax: Syntax, what: str) -> Node:
    node = ctx.number(syntax)
    if (number := known(node)) is None:
        return node
    return Constant(number if isinstance(number, int) else ctx.whole(syntax, what))


def _argument(ctx: Context, parameter: Parameter, syntax: Syntax) -> Node:
    word: int | str | None = syntax.text if isinstance(syntax, Word) else None
    if isinstance(syntax, Sweep):
        word = ctx.values[syntax.place]
    if parameter.type == "roll":
        node = ctx.bind(syntax)
        return node if kind_of(node).form == "pool" else ctx.number(syntax)
    if parameter.type == "choice":
        if isinstance(word, str):
            return Constant(parameter.choices.index(word), parameter.choices)
        if kind_of(node := ctx.value(syntax)).words != parameter.choices:
            raise ctx.error(f"{parameter.name} needs one of: {', '.join(parameter.choices)}.", syntax.at)
        return node
    if isinstance(word, str):
        node = Constant(ANSWERS[word] if parameter.type == "flag" else parameter.names[word])
    else:
        node = _whole(ctx, syntax, f"The {parameter.name}")
    if parameter.type != "flag":
        return _checked(ctx, parameter, node, syntax)
    if isinstance(node, Constant):
        return Constant(int(bool(node.value)), TRUTH)
    return Operation("not", (Operation("not", (node,)),))


def _allowed(parameter: Parameter) -> str:
    if parameter.values:
        *others, last = parameter.spelt_values
        return f"{', '.join(others)} or {last}" if others else last
    if parameter.min is None:
        return f"at most {parameter.max}"
    return f"{parameter.min} or more" if parameter.max is None else f"{parameter.min} to {parameter.max}"


def _checked(ctx: Context, parameter: Parameter, node: Node, syntax: Syntax) -> Node:
    """Refuse a number that the parameter cannot be: now or, if it is rolled, when it comes."""
    (low, high), past = ends(bounds(node)), []
    if parameter.min is not None and low < parameter.min:
        past.append(("<", parameter.min))
    if parameter.max is not None and high > parameter.max:
        past.append((">", parameter.max))
    if isinstance(node, Constant):
        if past or (parameter.values and node.value not in parameter.values):
            message = f"The {parameter.name} cannot be {node.value}. Use {_allowed(parameter)}."
            raise ctx.error(message, syntax.at, kind=Unplayable)
        return node
    if not (past or parameter.values):
        return node
    refusal = Refusal(f"The rolled {parameter.name} must be {_allowed(parameter)}. Keep it so.")
    names = Names()
    rolled = names.define("", node)
    if parameter.values:
        cases = tuple((Operation("=", (rolled, value)), value) for value in map(Constant, parameter.values))
        return names.around(If(cases, refusal))
    refused = tuple((Operation(sign, (rolled, Constant(end))), refusal) for sign, end in past)
    return names.around(If(refused, rolled))
