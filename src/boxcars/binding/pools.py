"""Dice, decks and groups: where the dice of a pool come from."""

from collections import Counter

from boxcars import limits
from boxcars.binding.contests import members
from boxcars.binding.context import Context, known
from boxcars.errors import LimitError, Unplayable, suggestion
from boxcars.model import facts
from boxcars.model.decks import origin_of
from boxcars.model.dice import Die, Face, dice_count, refuse_short_deck, symbols_in
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import ends
from boxcars.model.scores import Symbol
from boxcars.model.steps import Clamp
from boxcars.model.tree import Constant, Deck, Dice, Draw, Group, If, Node, Operation, Scored, Stepped
from boxcars.notation.syntax import DiceText, DrawText, Faces, GroupText, Named, Place, Quoted, Syntax


def listed_faces(ctx: Context, faces: Faces, most: int) -> tuple[str, list[tuple[range | str, int]]]:
    """Return the list's name, and each run of faces or quoted face with its copies."""
    items: list[tuple[range | str, int]] = []
    said = []
    for face, last, times in faces.items:
        copies = 1 if times is None else ctx.whole(times, "A face's copies", 0)
        if isinstance(face, Quoted):
            if face.blanks or "," in face.opening or not face.opening.strip():
                raise ctx.error("A face is one or more words, with no comma or braces.", face.at)
            items.append((" ".join(face.opening.split()), copies))
            said.append(f'"{items[-1][0]}"')
        else:
            low = ctx.whole(face, "A face")
            high = low if last is None else ctx.whole(last, "A face")
            if high < low:
                raise ctx.error(f"A run of faces goes upward: write {high} to {low}.", faces.at)
            items.append((range(low, high + 1), copies))
            said.append(f"{low}" if last is None else f"{low} to {high}")
        if copies != 1:
            said[-1] += f":{copies}"
    if sum(1 if isinstance(run, str) else run.stop - run.start for run, _ in items) > most:
        raise ctx.error(f"These faces are past the limit of {most:,}. List fewer.", faces.at, kind=LimitError)
    if not any(copies for _, copies in items):
        raise ctx.error("No face is left here. Give at least one a copy.", faces.at, kind=Unplayable)
    return "{" + ",".join(said) + "}", items


def _die_of(ctx: Context, faces: Faces, is_deck: bool) -> Die:
    most = limits.DICE if is_deck else limits.SIDES
    name, items = listed_faces(ctx, faces, most)
    if len(items) == 1 and isinstance(run := items[0][0], range) and not is_deck:
        return Die(f"d{name}", run)
    weights = Counter[Face]()
    for run, copies in items:
        if isinstance(run, str):
            weights[Face(0, symbols_in(run), run)] += copies
        else:
            weights.update({Face(number, (), number): copies for number in run})
    if weights.total() > most:
        raise ctx.error(f"These faces are past the limit of {most:,}. List fewer.", faces.at, kind=LimitError)
    return Die.of(name if is_deck else f"d{name}", +weights, is_deck)


def _die_or_sides(ctx: Context, syntax: Syntax | Die) -> Die | Node:
    """Bind what follows the `d`: a die, or else the number of its sides."""
    if isinstance(syntax, Die):
        return syntax
    if isinstance(syntax, Faces):
        return _die_of(ctx, syntax, is_deck=False)
    if isinstance(syntax, Named) and syntax.name not in ctx.local:
        named = ctx.scope.value(syntax.name)
        if isinstance(named, Die):
            return named
    return _counted(ctx, syntax)


def _counted(ctx: Context, syntax: Syntax) -> Node:
    node = ctx.number(syntax)
    if not ctx.dialect.rounds_dice or facts.is_whole(node):
        return node
    number = known(node := Operation("round", (node,)))
    return node if number is None else Constant(number)


def refuse_past_tool(ctx: Context, dice: int, at: Place) -> None:
    if (most := ctx.dialect.most_dice) and dice > most:
        message = f"{dice:,} dice are past {ctx.dialect.title}'s limit of {most:,}. Throw fewer."
        raise ctx.error(message, at, kind=LimitError)


def dice(ctx: Context, syntax: DiceText) -> Node:
    count, die = _counted(ctx, syntax.count), _die_or_sides(ctx, syntax.die)
    if isinstance(die, Die) and die.is_deck:
        raise ctx.error(f"{die.name} is a deck. Write draw 1 from {die.name}.", syntax.at)
    try:
        if not isinstance(die, Die) and (number := known(die)) is not None:
            die = Die.with_sides(number)
        if isinstance(count, Constant):
            refuse_past_tool(ctx, dice_count(count.value), syntax.at)
    except Unplayable as error:
        if error.text:
            raise
        raise ctx.pointed(error, syntax.at) from None
    return Dice(count, die)


def deck(ctx: Context, syntax: Faces) -> Node:
    return Deck(_die_of(ctx, syntax, is_deck=True))


def draw(ctx: Context, syntax: DrawText) -> Node:
    count, deck = ctx.number(syntax.count), ctx.pool(syntax.deck, "draw works")
    if (number := known(count)) is not None:
        try:
            refuse_short_deck(dice_count(number), int(min(ends(pool_bounds(deck)[0])[1], limits.DICE)))
        except Unplayable as error:
            raise ctx.pointed(error, syntax.at) from None
    return _drawn(count, deck) if origin_of(_unclamped(deck)).decks else Draw(count, deck)


def _drawn(count: Node, deck: Node) -> Node:
    """Put the draw inside any choice of deck or change of worth, where its cards are known."""
    if isinstance(deck, If):
        return If(
            tuple((when, _drawn(count, then)) for when, then in deck.cases), _drawn(count, deck.otherwise)
        )
    if isinstance(deck, Stepped) and isinstance(deck.step, Clamp):
        return deck.but(pool=_drawn(count, deck.pool))
    return Draw(count, deck)


def _unclamped(deck: Node) -> Node:
    return _unclamped(deck.pool) if isinstance(deck, Stepped) and isinstance(deck.step, Clamp) else deck


def group(ctx: Context, syntax: GroupText) -> Node:
    return Group(tuple(members(ctx, syntax.members, syntax.at, ctx.number)))


def symbol(ctx: Context, pool: Node, name: str, syntax: Syntax) -> Node:
    amounts = symbol_amounts(ctx, pool, name, syntax)
    return Scored(pool, Symbol(name, min(0, *amounts), max(0, *amounts)))


def symbol_amounts(ctx: Context, pool: Node, name: str, syntax: Syntax) -> list[int]:
    """Return how many of a symbol the faces have."""
    faces = [face for die in kind_of(pool).dice for face in die.showing.values()]
    if amounts := {amount for face in faces for each, amount in face.symbols if each == name}:
        return sorted(amounts)
    symbols = sorted({each for face in faces for each, _ in face.symbols})
    advice = suggestion(name, symbols) if symbols else "They have only numbers."
    raise ctx.error(f'These dice have no symbol "{name}". {advice}', syntax.at)
