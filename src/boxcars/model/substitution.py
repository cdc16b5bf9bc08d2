"""Putting known values into a tree, in place of its names."""

from collections.abc import Mapping
from typing import Any

from boxcars.model import facts
from boxcars.model.kinds import Kind
from boxcars.model.scores import Size
from boxcars.model.tree import (
    Constant,
    Draw,
    Given,
    KnownDice,
    Let,
    Loop,
    Name,
    Naming,
    Node,
    Record,
    Scored,
    Without,
    is_node,
    rebuilt,
)


def standing_for(value: Any, kind: Kind) -> Node:
    """Return the node that gives this value."""
    if is_node(value):
        return value
    if not isinstance(value, tuple):
        return Constant(value)
    if kind.form == "pool":
        return KnownDice(value)
    return Record(kind.labels, tuple(map(standing_for, value, kind.fields)))


def substituted(node: Node, values: Mapping[Name, Node]) -> Node:
    """Return the node with a value in place of each of these names, wherever it means the one outside."""
    if values.keys().isdisjoint(facts.mentions(node)):
        return node
    match node:
        case Name():
            return values[node]
        case Let() | Given():
            return with_names(node, node.naming, values)
        case Loop():
            state = {name: name.but(like=substituted(name.like, values)) for name, _ in node.state}
            starts = tuple((state[name], substituted(start, values)) for name, start in node.state)
            parts = (substituted(part, {**values, **state}) for part in (node.turn, node.stop, node.result))
            return Loop(starts, *parts)
    return rebuilt(node, lambda child: substituted(child, values))


def with_names(node: Let | Given, naming: Naming, values: Mapping[Name, Node]) -> Let | Given:
    """Return the node with these definitions. A name holds its own definition, so each becomes a new one."""
    values, new = dict(values), dict[Name, Name]()
    for name, definition in naming:
        values[name] = new[name] = name.but(like=substituted(definition, values))
    node = node.but(
        naming=tuple((name, name.like) for name in new.values()),
        body=substituted(node.body, values),
        first=tuple(new[name] for name in node.first),
    )
    return node.but(condition=substituted(node.condition, values)) if isinstance(node, Given) else node


def dealt_out(deck: Node, cards: Node) -> Name:
    """Return a name that draws just these cards from a deck. No other draw can then give them."""
    among_them = Without(deck, Without(deck, cards))
    return Name("", Draw(Scored(among_them, Size()), among_them))
