"""`best(A, B)`: branches that are taken by a choice, and the options as the chooser sees them."""

from collections.abc import Collection, Iterable, Mapping

from boxcars.binding.context import Context, Names, single
from boxcars.binding.words import either
from boxcars.model import decks, facts
from boxcars.model.choices import Choice
from boxcars.model.kinds import kind_of
from boxcars.model.steps import ThrowAgain, adds_dice
from boxcars.model.substitution import dealt_out, substituted, with_names
from boxcars.model.tree import (
    TRUTH,
    Chosen,
    Constant,
    Field,
    Given,
    Let,
    Mixed,
    Name,
    Node,
    Operation,
    Scored,
    Stepped,
    Without,
    children,
    rebuilt,
)
from boxcars.notation.spelling import Unspellable, spell
from boxcars.notation.syntax import BestText, Syntax


def best(ctx: Context, syntax: BestText) -> Node:
    def bound(option: Syntax) -> Node:
        ctx.options.append(option)
        try:
            return ctx.bind(option)
        finally:
            ctx.options.pop()

    options = list(map(bound, syntax.options))
    values = list(map(single, options))
    for value, written in zip(values, syntax.options, strict=True):
        if not (kind := kind_of(value)).is_number:
            example = f"({ctx.written(written.at)}) = {kind.words[-1]}" if kind.words else "(...) >= 3"
            raise ctx.error(f"best weighs numbers or chances, not words. Compare it: {example}.", written.at)
    if len({kind_of(value).words for value in values}) > 1:
        message = "These options are of different kinds. Make them all numbers, or all true or false."
        raise ctx.error(message, syntax.at)
    local = {name: True for name in ctx.local.values() if isinstance(name, Name)}
    sight = _Sight({**local, **ctx.scope.in_sight(ctx.options)})
    if name := sight.hiding_cards(values):
        message = (
            f"An option draws from a deck, and best cannot see which of its cards went into {name.label}."
        )
        raise ctx.error(f"{message} Name the cards themselves, as in card = draw 1 from deck.", syntax.at)
    names, weighed = Names(), []
    for place, (value, label) in enumerate(zip(values, syntax.labels, strict=True)):
        if sight.is_settled(value):  # only its value matters, and that is worked out once
            value = options[place] = names.define(label, value)
        weighed.append(sight.option(value))
    choice = Choice(
        tuple(sight.names.values()), tuple(weighed), syntax.labels, kind_of(values[0]).words == TRUTH
    )
    taken = names.define("choice", Chosen(tuple(sight.names), choice))
    cases = [(Operation("=", (taken, Constant(place))), option) for place, option in enumerate(options)]
    return names.around(either(ctx, cases[:-1], options[-1], syntax.at))


class _Sight:
    """Rewrites options so that each look at dice which are already thrown is a name of the choice.

    The fewer values those looks can have, the fewer cases there are to weigh: for `let p = 9d6 in best(p
    count=6, ...)` the chooser sees one count, and not nine dice.
    """

    def __init__(self, in_sight: Mapping[Name, bool]) -> None:
        self.in_scope = list(in_sight)
        self.unseen = {name for name, is_seen in in_sight.items() if not is_seen}
        self.names: dict[Node, Name] = {}
        """For each look, the name that stands for it."""
        self.called: dict[Node, str] = {}
        """The looks that are a game file's rules, with their names."""
        self.seen: set[Name] = set()

    def is_settled(self, option: Node) -> bool:
        """Say whether an option only combines several looks at dice that are seen."""
        self.seen = set(facts.mentions(option))
        return not facts.throws(self._with_unseen(option)) and len(set(self._looks(option))) > 1

    def _with_unseen(self, option: Node) -> Let:
        return Let(tuple((name, name.like) for name in self._behind(option, {})), option)

    def option(self, option: Node) -> Node:
        self.seen = set(facts.mentions(inside := self._with_unseen(option)))
        self.called |= {look: name.label for name, look in inside.naming}
        gone = [dealt_out(deck, hand) for deck in _decks_of(inside) for hand in self._hands_from(deck)]
        naming = (*inside.naming, *((name, name.like) for name in gone))
        whole = Let(naming, option, tuple(gone))
        # A pool that is seen arrives as a list of dice. It needs a name again, to be one deck for every draw.
        if named := {deck: Name(deck.label, deck) for deck in decks.draws(whole) if isinstance(deck, Name)}:
            whole = Let(tuple((new, deck) for deck, new in named.items()), substituted(whole, named))
        self.seen = set(facts.mentions(whole))
        return self._rewritten(whole)

    def _behind(self, node: Node, found: dict[Name, None]) -> list[Name]:
        """Return the names that are thrown only after the choice, each after those that it uses."""
        for name in facts.mentions(node):
            if name not in found and not name.is_state and (name in self.unseen or _is_deck(name)):
                self._behind(name.like, found)
                found[name] = None
        return list(found)

    def hiding_cards(self, options: Iterable[Node]) -> Name | None:
        """Return a name whose value the chooser sees without its cards, though an option could draw them."""
        shared = {deck for option in options for deck in _decks_of(self._with_unseen(option))}
        drawing = (name for deck in shared for name in self._drawing_from(deck))
        return next((name for name in drawing if _hides_cards(name)), None)

    def _hands_from(self, deck: decks.NamedDeck) -> list[Node]:
        """Return the cards from a deck that the chooser has seen, as one pool, if there are any."""
        hands = self._drawing_from(deck)
        return [Mixed(tuple(_new_cards(hand, hands) for hand in hands))] if hands else []

    def _drawing_from(self, deck: decks.NamedDeck) -> list[Name]:
        behind = (each for name in (*self.in_scope, *self.seen) for each in (name, *decks.hands_behind(name)))
        seen = (name for name in dict.fromkeys(behind) if name not in self.unseen)
        return [name for name in seen if deck in decks.draws(name.like)]

    def _is_look(self, node: Node) -> bool:
        if isinstance(node, Field):
            return self._is_look(node.record)
        if isinstance(node, Scored | Stepped):
            throws = isinstance(node, Stepped) and isinstance(node.step, ThrowAgain)
            return not throws and not node.numbers and self._is_look(node.pool)
        return node in self.seen

    def _looks(self, node: Node) -> list[Node]:
        if self.seen.isdisjoint(facts.mentions(node)):
            return []
        return (
            [node] if self._is_look(node) else [look for part in children(node) for look in self._looks(part)]
        )

    def _rewritten(self, node: Node) -> Node:
        """Return the node with the choice's name in place of each look."""
        if self.seen.isdisjoint(facts.mentions(node)):
            return node
        if self._is_look(node):
            return self.names.setdefault(node, Name(self.called.get(node) or _label(node), node))
        changed = rebuilt(node, self._rewritten)
        return with_names(changed, changed.naming, {}) if isinstance(changed, Let | Given) else changed


def _is_deck(name: Name) -> bool:
    """Say whether it is a pool that no dice decide."""
    is_fixed = not facts.throws(name.like) and all(map(_is_deck, facts.mentions(name.like)))
    return kind_of(name).form == "pool" and is_fixed and not name.is_state


def _decks_of(option: Let) -> list[decks.NamedDeck]:
    """Return the decks that an option draws from, also those that it has been given a copy of."""
    return list(dict.fromkeys(deck for part in children(option) for deck in decks.draws(part)))


def _new_cards(hand: Name, hands: Collection[Name]) -> Node:
    """Return a hand less the other hands that it holds, as `pool(first, draw 1 from deck)` holds `first`."""
    held = tuple(other for other in decks.origin_of(hand.like).decks if other in hands)
    return Without(hand, Mixed(held)) if held else hand


def _hides_cards(name: Name) -> bool:
    """Say whether it is no pool, or leaves out some of the cards that were drawn for it."""
    parts = facts.walk(name.like)
    sifted = (part for part in parts if isinstance(part, Stepped) and not adds_dice(part.step))
    return kind_of(name).form != "pool" or any(map(decks.draws, sifted))


def _label(look: Node) -> str:
    """Return what to call a look in advice: the name of its dice, with any score, or its tally."""
    if isinstance(look, Field):
        return kind_of(look.record).labels[look.place] or _label(look.record)
    try:
        return spell(look).replace("_", " ")
    except Unspellable:
        return next(iter(facts.mentions(look))).label
