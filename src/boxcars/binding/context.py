"""What every part of the binder needs: names in scope, errors, and the ways to ask for one kind of value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from boxcars import limits
from boxcars.errors import BoxcarsError, LimitError, NeverEnds, Unplayable, pointing, printable
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.kinds import bounds, kind_of, pool_bounds
from boxcars.model.numbers import TESTS, Number, Span, calculate, whole
from boxcars.model.scores import Which
from boxcars.model.tree import (
    TRUTH,
    Call,
    Constant,
    Field,
    GameRoll,
    Given,
    If,
    Labelled,
    Let,
    Member,
    Name,
    Node,
    Operation,
    Scored,
    Slot,
    Text,
)
from boxcars.notation.dialects import BOXCARS
from boxcars.notation.syntax import Hint, Place, Range, Syntax, Where

VALUE = ""
"""The label of a record's first field, where the record can stand for that one value."""
_NOTHING = Constant(0)
_SHALLOW = 40
_ONLY_WHOLE = "joint(...) is a whole result, and nothing more can be done with it."


class Scope(Protocol):
    """The games at hand and, inside a game file, its names."""

    checking: bool
    """Whether to look for mistakes in lines that do not apply, too."""

    def value(self, name: str) -> Node | Die: ...

    def names(self) -> Iterable[str]: ...

    def in_sight(self, options: Sequence[Syntax]) -> Mapping[Name, bool]:
        """Say of each name whether it is thrown before a choice which lies inside these options of others."""

    def game_roll(self, call: Call, arguments: Mapping[str, Node], modifiers: Sequence[Node]) -> GameRoll: ...

    def located(self, error: BoxcarsError, where: Where) -> BoxcarsError:
        """Return the error, with the file and the line."""


class Context(ABC):
    def __init__(
        self, scope: Scope, text: str = "", ranges: Sequence[Range] = (), values: Sequence[int | str] = ()
    ) -> None:
        self.scope, self.text, self.ranges, self.values = scope, text, ranges, values
        self.in_file = not text
        """A file's arithmetic on known numbers is done here. A user's is kept, for the trace to show."""
        self.dialect = BOXCARS
        self.local: Mapping[str, Node] = {}
        self.options: list[Syntax] = []
        """The options of `best` that are being bound, each inside the one before."""
        self.hints: list[Hint] = []
        self.endless: list[str] | None = None
        """If it is a list, why a roll can never end is noted there, and binding goes on."""
        self.afresh: Callable[[Syntax], Node] | None = None
        """In a file, binds a formula with new dice for every rule that it rests on."""
        self.copied = 0
        """The characters that each `5x` and `anew` would add if it were written out in full."""
        self.looked = 0
        """The dice of the named pools, counted again wherever a name stands."""

    @abstractmethod
    def bind(self, syntax: Syntax) -> Node: ...

    def result(self, syntax: Syntax) -> Node:
        """Bind one value, or several from `joint`."""
        result = single(node := self.bind(syntax))
        if has_only_words(node) and kind_of(result).form == "number":
            example = f"({self.written(syntax.at)}).{min(kind_of(node).dice[0].symbols)}"
            message = (
                f"Faces in words are worth 0, so their total is always 0. To count one, write {example}."
            )
            self.hint(f"{message} One die or card alone gives its words.", syntax.at, example)
        return result

    def value(self, syntax: Syntax) -> Node:
        """Bind a number, a word or a text."""
        node = self.result(syntax)
        if kind_of(node).form == "record":
            raise self.error(_ONLY_WHOLE, syntax.at)
        return node

    def number(self, syntax: Syntax) -> Node:
        return self.as_number(self.bind(syntax), syntax)

    def as_number(self, node: Node, syntax: Syntax) -> Node:
        """Read what some syntax was bound to as a number."""
        if type(node) is Constant and type(node.value) is int and node.words in (None, TRUTH):
            return node
        kind = kind_of(node := single(node))
        if kind.is_number:
            return node
        if kind.form == "record":
            raise self.error(_ONLY_WHOLE, syntax.at)
        words = [str(word) for word in kind.words or ["...".join(text) for text in kind.texts]]
        example = words[-1] if kind.words else f'"{words[-1]}"'
        listed = ", ".join(words[:8])
        raise self.error(
            f"This gives a word ({listed}), not a number. Compare it: (...) = {example}.", syntax.at
        )

    def pool(self, syntax: Syntax, what: str) -> Node:
        node = self.bind(syntax)
        if kind_of(node).form != "pool":
            raise self.error(
                f"This is not dice, and {what} only on dice. Put it on the dice themselves.", syntax.at
            )
        return node

    def whole(self, syntax: Syntax, what: str, least: int | None = None) -> int:
        """Bind a whole number that must be known before the throw."""
        if (number := known(self.number(syntax))) is None:
            raise self.error(
                f"{what} must be known before the throw, so it cannot depend on dice.", syntax.at
            )
        try:
            return whole(number, what, least)
        except Unplayable as error:
            raise self.pointed(error, syntax.at) from None

    def operate(self, op: str, operands: Sequence[Node], at: Place) -> Node:
        """Apply an operator. In a file, numbers that are known are worked out, and a sum loses its zeros."""
        values = [each.value for each in operands if type(each) is Constant] if self.in_file else ()
        if len(values) < len(operands):
            return _without_zeros(operands) if op == "+" and values else Operation(op, tuple(operands))
        try:
            return Constant(calculate(op, values), TRUTH if op in TESTS else None)
        except Unplayable as error:
            raise self.pointed(error, at) from None

    def written(self, at: Place) -> str:
        return self.text[at[0] : at[1]]

    def as_rolled(self, at: Place) -> str:
        """Return a part of the text, with this row's value in place of each range."""
        text = self.written(at)
        for found, value in reversed(list(zip(self.ranges, self.values, strict=True))):
            if at[0] <= found.at[0] and found.at[1] <= at[1]:
                text = text[: found.at[0] - at[0]] + found.spell(value) + text[found.at[1] - at[0] :]
        return text

    def hint(self, message: str, at: Place, other: str | None) -> None:
        if not self.in_file:
            fix = None if other is None else self.text[: at[0]] + other + self.text[at[1] :]
            self.hints.append((printable(message), fix))

    def error(
        self, message: str, at: Place, fixes: Sequence[str] = (), kind: type[BoxcarsError] = BoxcarsError
    ) -> BoxcarsError:
        return pointing(kind, message, self.text, *at, fixes)

    def pointed(self, error: BoxcarsError, at: Place) -> BoxcarsError:
        """Point an error from further in at a part of this text."""
        error.text, (error.start, error.end), error.fixes = self.text, at, ()
        return error

    def refuse(self, error: BoxcarsError) -> None:
        if self.endless is None or not isinstance(error, NeverEnds):
            raise error from None
        self.endless.append(error.message)


def _without_zeros(operands: Sequence[Node]) -> Node:
    """Return their sum. A lone true or false keeps its zeros, as adding is what makes it a number."""
    terms = tuple(each for each in operands if each != _NOTHING)
    if len(terms) > 1:
        return Operation("+", terms)
    return Operation("+", tuple(operands)) if kind_of(terms[0]).words else terms[0]


def known(node: Node) -> Number | None:
    """Return the number, if it is arithmetic that needs no dice."""
    if type(node) is Constant:
        return None if isinstance(node.value, str) else node.value
    is_arithmetic = isinstance(facts.unlabelled(node), Operation | Constant)
    if not is_arithmetic or facts.throws(node) or facts.mentions(node):
        return None
    return None if isinstance(value := bounds(node), Span) else value


def refuse_too_deep(node: Node) -> None:
    if (depth := facts.depth(node)) > limits.DEPTH:
        raise LimitError(
            f"This chain of names and modifiers is past the limit of {limits.DEPTH:,} parts. Shorten it."
        )
    if depth > _SHALLOW:
        limits.make_room_on_stack()


def has_only_words(pool: Node) -> bool:
    """Say whether its faces are words, and all worth 0."""
    dice = kind_of(pool).dice
    return bool(dice) and all(die.copies and die.symbols and die.lowest == die.highest == 0 for die in dice)


def single(node: Node) -> Node:
    """Read a node as one value: a pool's total, or the value of a game roll or a loop.

    A lone die or card that has only words is those words.
    """
    if kind_of(node).form == "number":
        return node
    if not has_only_words(node) or pool_bounds(node) != (1, 0):
        return _read(node, Scored)
    faces = {(str(face.shows), face.symbols) for die in kind_of(node).dice for face in die.showing.values()}
    words, symbols = zip(*sorted(faces), strict=True)
    if len(set(symbols)) < len(symbols):  # the odds tell faces apart only by their symbols
        return _read(node, Scored)
    return _read(node, lambda pool: Text("", (Slot(words, None, ""),), (Scored(pool, Which(symbols)),)))


def _read(node: Node, of_pool: Callable[[Node], Node]) -> Node:
    kind = kind_of(node)
    if kind.form in ("number", "text") or (kind.form == "record" and kind.labels[0] != VALUE):
        return node
    match node:
        case Labelled() | Member():
            return node.but(roll=_read(node.roll, of_pool))
        case Let() | Given():
            return node.but(body=_read(node.body, of_pool))
        case If():
            cases = tuple((when, _read(then, of_pool)) for when, then in node.cases)
            return If(cases, _read(node.otherwise, of_pool))
    return of_pool(node) if kind.form == "pool" else _read(Field(node, 0), Scored)


class Names:
    """The names that one `let`, turn or game roll defines."""

    def __init__(self, written: Sequence[str] = ()) -> None:
        self.naming: list[tuple[Name, Node]] = []
        self.written = written
        """The order of a file's rules, which are bound as they are needed. Other names come before them."""

    def define(self, label: str, node: Node) -> Node:
        """Return what stands for the node from now on. What is known before the throw needs no name."""
        if type(node) in (Constant, Name):
            return node
        if (number := known(node)) is not None:
            return Constant(number, kind_of(node).words)
        refuse_too_deep(node)
        self.naming.append((name := Name(label, node), node))
        return name

    def used_by(self, body: Node) -> set[Name]:
        used = set(facts.mentions(body))
        for name, node in reversed(self.naming):
            if name in used:
                used.update(facts.mentions(node))
        return used

    def around(self, body: Node, order: Sequence[Name] = ()) -> Node:
        """Return the body, with the names that it uses.

        Dice that it is sure to need are thrown first, as people would, in written order. Those in `order`
        come before them, needed or not.
        """
        used = self.used_by(body)
        if not (own := tuple([pair for pair in self.naming if pair[0] in used])):
            return body
        needed = [name for name, node in own if facts.throws(node) and name in facts.needs(body)]
        needed.sort(key=lambda name: self.written.index(name.label) if name.label in self.written else -1)
        first = tuple(dict.fromkeys([*order, *needed]))
        if isinstance(body, Given) and not body.is_closed:  # all the names are thrown again
            return Given(own + body.naming, body.condition, body.body, first + body.first)
        return Let(own, body, first)
