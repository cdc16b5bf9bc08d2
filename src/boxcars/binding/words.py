"""Results that are words or texts, and the branches that choose among results."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from boxcars.binding.context import Context, Names, known, single
from boxcars.errors import Uncovered, UnknownName, Unplayable, closest, suggestion
from boxcars.model.kinds import bounds, kind_of
from boxcars.model.numbers import ends
from boxcars.model.tree import Constant, Given, If, Let, Node, Operation, Refusal, Slot, Text, Words
from boxcars.notation.syntax import Apply, AsWords, Band, BandsText, IfText, Named, Place, Quoted, Word
from boxcars.notation.words import spell_band


def quoted(ctx: Context, syntax: Quoted) -> Node:
    if not syntax.blanks:
        return Constant(syntax.opening)
    values = [ctx.value(blank) for blank, _, _ in syntax.blanks]
    slots = [
        Slot(kind_of(value).words, *blank[1:]) for value, blank in zip(values, syntax.blanks, strict=True)
    ]
    text = Text(syntax.opening, tuple(slots), tuple(values))
    fixed = [value.value for value in values if isinstance(value, Constant)]
    return Constant(text.said(fixed)) if len(fixed) == len(values) else text


def word(ctx: Context, syntax: Word) -> Node:
    """Refuse a bare word that has no result to be compared with."""
    missing = f'There is no {"name" if ctx.in_file else "game or word"} "{syntax.text}".'
    if syntax.text in ("win", "tie", "lose"):
        raise ctx.error(f"Put the contest in brackets, as in (A vs B) = {syntax.text}.", syntax.at)
    if match := closest(syntax.text, [*ctx.local, *ctx.scope.names()]):
        raise ctx.error(f'{missing} Did you mean "{match}"?', syntax.at, [match], UnknownName)
    raise ctx.error(
        f"{missing} This result is a number, so compare it with one.", syntax.at, kind=UnknownName
    )


def place_of(ctx: Context, text: str, words: Sequence[object], at: Place, quotes: str = "") -> int:
    names = [str(word).lower() for word in words]
    if text.lower() in names:
        return names.index(text.lower())
    match = closest(text.lower(), names)
    message = f'This result has no word "{text}". {suggestion(text.lower(), names)}'
    raise ctx.error(message, at, [quotes + match + quotes] if match else [])


def compared(ctx: Context, syntax: Apply) -> Node:
    (first, second), op = syntax.operands, syntax.op
    left = ctx.value(first)
    kind = kind_of(left)
    text = second.text if isinstance(second, Word) else None
    if ranks := kind.ranks:
        if isinstance(second, Named) and second.name in map(str.lower, map(str, ranks)):
            text = second.name
        if text is None:
            right = as_words(ctx, ctx.value(second), ranks, second.at)
        else:
            right = Constant(place_of(ctx, text, ranks, second.at), ranks)
        return ctx.operate(op, [left, right], syntax.at)
    if kind.form == "number":
        return ctx.operate(op, [left, ctx.number(second)], syntax.at)
    right = ctx.value(second) if text is None else Constant(text)
    if words := kind_of(right).ranks:
        return ctx.operate(op, [as_words(ctx, left, words, first.at), right], syntax.at)
    if op != "=" or kind_of(right).form != "text":
        message = "Words in quotes have no order, so they can only be compared with = to other words."
        raise ctx.error(f"{message} To rank them, give them bands, with as.", syntax.at)
    are_all_known = all(len(pieces) == 1 for pieces in kind.texts)
    if isinstance(right, Constant) and not isinstance(left, Constant) and are_all_known:
        possible = [each for (each,) in kind.texts]
        if right.value not in possible:
            quotes = '"' if text is None else ""
            right = Constant(possible[place_of(ctx, right.value, possible, second.at, quotes)])
    return ctx.operate("same", [left, right], syntax.at)


def as_words(ctx: Context, node: Node, words: Words, at: Place) -> Node:
    """Return the node, with each word that it gives in quotes as one of these."""
    if kind_of(node).words == words or isinstance(node, Refusal):
        return node
    match node:
        case Constant(value=str()):
            return Constant(place_of(ctx, node.value, words, at, '"'), words)
        case If():
            cases = tuple((when, as_words(ctx, then, words, at)) for when, then in node.cases)
            return If(cases, as_words(ctx, node.otherwise, words, at))
        case Let() | Given():
            return node.but(body=as_words(ctx, node.body, words, at))
    raise ctx.error(f"This result needs one of: {', '.join(map(str, words))}.", at)


def extreme(ctx: Context, syntax: Apply) -> Node:
    """Bind `max` or `min`. Of ranked words, it is the best or the worst."""
    bound = [(single(ctx.bind(operand)), operand) for operand in syntax.operands]
    ranks = next((words for node, _ in bound if (words := kind_of(node).ranks)), None)
    if ranks is None:
        return ctx.operate(syntax.op, [ctx.as_number(*each) for each in bound], syntax.at)
    picked = ctx.operate(syntax.op, [as_words(ctx, node, ranks, each.at) for node, each in bound], syntax.at)
    return Constant(picked.value, ranks) if isinstance(picked, Constant) else picked


def ranked(ctx: Context, syntax: AsWords) -> Node:
    return as_words(ctx, ctx.value(syntax.roll), syntax.words, syntax.roll.at)


def branches(ctx: Context, syntax: IfText) -> Node:
    cases: list[tuple[Node, Node]] = []
    otherwise = None
    for when, then in (*syntax.cases, (None, syntax.otherwise)):
        if otherwise is not None and not ctx.scope.checking:
            break
        condition = Constant(1) if when is None else ctx.number(when)
        if otherwise is not None or (holds := known(condition)) == 0:
            if ctx.scope.checking:
                with suppress(Unplayable):  # this line may only apply to other numbers
                    ctx.bind(then)
        elif holds is None:
            cases.append((condition, ctx.bind(then)))
        else:
            otherwise = ctx.bind(then)
    assert otherwise is not None
    return either(ctx, cases, otherwise, syntax.at)


def either(ctx: Context, cases: Sequence[tuple[Node, Node]], otherwise: Node, at: Place) -> Node:
    """Return an `If` whose results are all of one kind."""
    if not cases:
        return otherwise
    results = [*(then for _, then in cases), otherwise]
    if _differ(results):
        results = list(map(single, results))
    if {(kind.form, kind.words) for kind in map(kind_of, results)} == {("text", None), ("number", None)}:
        results = list(map(_as_text, results))  # as in "botch", or else the successes
    if _differ(results):
        kinds = [kind_of(node) for node in results if not isinstance(node, Refusal)]
        words = next((kind.ranks for kind in kinds if kind.ranks), None)
        if not words or any(kind.is_number for kind in kinds):
            message = 'These results mix words and numbers. Give one kind, such as 0 or "{2d6} damage".'
            raise ctx.error(message, at)
        results = [as_words(ctx, node, words, at) for node in results]
    return If(tuple(zip([when for when, _ in cases], results, strict=False)), results[-1])


def _differ(results: Sequence[Node]) -> bool:
    """Say whether they are of different kinds. True and false pass for numbers, a refusal for any."""
    kinds = (kind_of(node) for node in results if not isinstance(node, Refusal))
    return len({(kind.form, kind.labels, kind.ranks, *(f.ranks for f in kind.fields)) for kind in kinds}) > 1


def _as_text(node: Node) -> Node:
    if kind_of(node).form == "text" or isinstance(node, Refusal):
        return node
    text = Text("", (Slot(None, None, ""),), (node,))
    return Constant(text.said([node.value])) if isinstance(node, Constant) else text


def bands(ctx: Context, syntax: BandsText) -> Node:
    names, order = Names(), sorted(syntax.bands, key=lambda band: band.ends)
    number = names.define("", ctx.number(syntax.roll))
    for band, following in zip(order, [*order[1:], None], strict=True):
        if band.high < band.low:
            raise ctx.error(
                f"The band {spell_band(*band.ends)} runs downward. Put the lower number first.", syntax.at
            )
        if following and following.low <= band.high:
            both = f"{spell_band(*band.ends)} and {spell_band(*following.ends)}"
            raise ctx.error(f"The bands {both} overlap. Give each number one.", syntax.at)

    def result(band: Band) -> Node:
        node = ctx.bind(band.result)
        return as_words(ctx, node, syntax.words, syntax.at) if syntax.words else node

    low, high = ends(bounds(number))
    edges = [(-math.inf, -math.inf), *(band.ends for band in order), (math.inf, math.inf)]
    gaps = [(max(a[1] + 1, low), min(b[0] - 1, high)) for a, b in pairwise(edges) if a[1] < b[0]]
    missing = ", ".join([spell_band(*gap) for gap in gaps if gap[0] <= gap[1]][:8])
    advice = (
        f"{missing}. Add one" if missing else "a number between two of them. Round it, as with floor(...)"
    )
    refusal = Refusal(f"This roll can give a number that no band or row covers, such as {advice}.", Uncovered)
    cases = [(_within(number, band), result(band)) for band in order]
    if isinstance(number, Constant):
        if found := next((then for when, then in cases if known(when)), None):
            return found
        raise ctx.error(refusal.message, syntax.at, kind=Uncovered)
    return names.around(either(ctx, cases, refusal, syntax.at))


def _within(number: Node, band: Band) -> Node:
    if band.low == band.high:
        return Operation("=", (number, Constant(band.low)))
    limits = ((">=", band.low), ("<=", band.high))
    tests = tuple(
        Operation(sign, (number, Constant(end))) for sign, end in limits if not isinstance(end, float)
    )
    return Operation("and", tests) if tests[1:] else tests[0]
