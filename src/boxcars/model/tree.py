"""The nodes of a roll. `kinds.py` tells what kind of value each gives: a number, text, a pool or a record."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeGuard

from boxcars import limits
from boxcars.errors import LimitError, Unplayable
from boxcars.model.choices import Choice
from boxcars.model.dice import Die, Shows
from boxcars.model.frozen import Frozen, remembered
from boxcars.model.numbers import Number, spell_number
from boxcars.model.scores import TOTAL, Score
from boxcars.model.steps import Step, ThrowAgain
from boxcars.model.style import NO_STYLE, Style

Words: TypeAlias = tuple[str, ...] | tuple[bool, ...]
"""Results such as lose, tie and win. They are numbered from worst to best, and the number is the value."""
TRUTH: Words = (False, True)
CONTEST: Words = ("lose", "tie", "win")


class _Node(Frozen):
    """The base of all nodes. `Node`, below, lists them, so that mypy can tell when a `match` lacks one."""


class Constant(_Node):
    value: Any
    """A number or a text. While odds are worked out, it may also be a `Span`."""
    words: Words | None = None


class Operation(_Node):
    """An operator of `numbers.UNARY` or `numbers.BINARY`. A long sum is one node, so it is never deep."""

    op: str
    operands: tuple[Node, ...]


class Slot(NamedTuple):
    """How a value is put into a text, and what follows it there."""

    words: Words | None
    noun: tuple[str, str] | None
    after: str

    def said(self, value: Number | str) -> str:
        if self.words:
            value = str(self.words[int(value)])
        shown = value if isinstance(value, str) else spell_number(value)
        if self.noun is None:
            return shown + self.after
        if self.noun == ("+", "-") and not isinstance(value, str):  # a term of a sum, as in d20 + 3
            sign = "+" if value > 0 else "-"
            return f" {sign} {shown.removeprefix('-')}{self.after}" if value else self.after
        one, many = self.noun
        if value == 1 and one.startswith(("a ", "an ")):  # "a raise" needs no 1
            return one + self.after
        return f"{shown} {one if value == 1 else many}{self.after}"


class Text(_Node):
    opening: str
    slots: tuple[Slot, ...]
    values: tuple[Node, ...]

    def said(self, values: Sequence[Number | str]) -> str:
        text = self.opening + "".join(map(Slot.said, self.slots, values))
        if len(text) > limits.TEXT_LENGTH:
            raise LimitError(
                f"This result is past the limit of {limits.TEXT_LENGTH:,} characters. Shorten it."
            )
        return text


class Labelled(_Node):
    roll: Node
    label: str


class Refusal(_Node):
    """A roll that reaches this cannot be played."""

    message: str
    kind: type[Unplayable] = Unplayable

    def error(self) -> Unplayable:
        return self.kind(self.message)


class If(_Node):
    """The second node of the first case whose first node is true. Only the nodes reached are thrown."""

    cases: tuple[tuple[Node, Node], ...]
    otherwise: Node

    @property
    def lines(self) -> tuple[tuple[Node, Node], ...]:
        """The cases, and `otherwise` as a last one that is always true."""
        return (*self.cases, (Constant(1), self.otherwise))


class Chosen(_Node):
    """The place of the option that `best` takes. `seen` gives the value of each name of the choice."""

    seen: tuple[Node, ...]
    choice: Choice


class Name(_Node):
    """The same dice wherever it stands.

    Two names are equal only if they are one object, so none can clash.
    """

    label: str
    like: Node
    """What it names, or a node of the same kind with bounds as wide."""
    is_state: bool = False
    """Whether it is a loop's, and so has a new value in each turn."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Name({self.label})"


Naming: TypeAlias = tuple[tuple[Name, "Node"], ...]
"""Names and what they stand for. Each may use earlier ones."""


class Let(_Node):
    """A name's dice are thrown once, when it is first needed. Those in `first` are thrown before all else."""

    naming: Naming
    body: Node
    first: tuple[Name, ...] = ()
    shuffles: bool = False
    """Whether its draws start from full decks and leave the rest of the roll's alone, as in `anew`."""


class Given(_Node):
    """A `Let` that is thrown again until its condition holds."""

    naming: Naming
    condition: Node
    body: Node
    first: tuple[Name, ...] = ()
    is_closed: bool = False
    """Whether its `let` stands in brackets, so that a `let` around those is not thrown again with it."""


class Record(_Node):
    labels: tuple[str, ...]
    values: tuple[Node, ...]
    extras: int = 0
    """How many of the last fields are no tallies, but only serve a game roll's contests or its verdict."""

    @staticmethod
    def of(values: Iterable[Node]) -> Record:
        """Return a record with no labels, so that several values can be handled together."""
        values = tuple(values)
        return Record(("",) * len(values), values)


class Field(_Node):
    record: Node
    place: int


class Loop(_Node):
    """Until `stop` holds, `turn` gives the next state, as a record. `result` reads the last state."""

    state: Naming
    turn: Node
    stop: Node
    result: Node


class Dice(_Node):
    count: Node
    die: Die | Node
    """A node gives the number of sides."""


class Deck(_Node):
    """All of its cards, as a pool."""

    cards: Die
    is_named: bool = False
    """Whether it is a game file's, and so the same deck wherever it stands."""


class Draw(_Node):
    count: Node
    deck: Node


class KnownDice(_Node):
    """Dice that are already on the table. The odds put these in place of a named pool."""

    shows: Shows


class Redrawn(_Node):
    """A record of a hand after a step that draws again from `deck`, and of all the cards that the step drew.

    Only `dealing.py` makes these, so play never meets one.
    """

    pool: Node
    deck: Node
    step: ThrowAgain
    numbers: tuple[Node, ...] = ()


class Group(_Node):
    """The values of its members, as if they were dice."""

    members: tuple[Node, ...]


class Mixed(_Node):
    """The dice of several pools, as one."""

    pools: tuple[Node, ...]


class Without(_Node):
    """Each of the other's dice takes away one that shows the same."""

    pool: Node
    other: Node


class Stepped(_Node):
    """A pool after one step. `numbers` are rolled for the step's blanks."""

    pool: Node
    step: Step
    numbers: tuple[Node, ...] = ()


class Scored(_Node):
    """A pool read as a number. `numbers` are rolled for the score's blanks."""

    pool: Node
    score: Score = TOTAL
    numbers: tuple[Node, ...] = ()


class Beats(_Node):
    """The pools are paired off from the highest dice down. This is how many pairs the first wins."""

    pool: Node
    other: Node


class Call(NamedTuple):
    """A game roll as the user asked for it. A value that is rolled is given as its text."""

    name: str
    arguments: tuple[tuple[str, int | bool | str], ...] = ()
    modifiers: tuple[tuple[int | str, str | None], ...] = ()
    labels: tuple[tuple[str, str], ...] = ()
    rolled: tuple[str, ...] = ()
    """The names of the arguments that dice decide, and "modifiers" if they decide one of those."""


class Wording(NamedTuple):
    """What a game file says about one of its rolls."""

    call: Call
    title: str
    reading: Sequence[str]
    notes: Sequence[str]
    unit: tuple[str, str] | None  # singular and plural
    spends: Sequence[str] = ()
    """What each throw of the roll costs the player."""
    edited_in: str | None = None
    """The user's file, if its game goes by the name of a shipped one."""
    style: Style = NO_STYLE


class GameRoll(_Node):
    """Its body gives a record: the value, and then the tallies."""

    body: Node
    compared: tuple[str, ...]
    """The labels of the fields that `vs` compares, in order. With none, it compares the value alone."""
    pass_at: int | None
    wording: Wording


class Member(_Node):
    roll: Node
    text: str


class Versus(_Node):
    """Each member against the opponent's one roll. A team scores its wins; a duel is won, tied or lost.

    With labels in `compared`, each roll is a record, and the first of those fields that differs decides.
    """

    team: tuple[Node, ...]
    opponent: Node
    duel: bool
    compared: tuple[str, ...] = ()
    best: Literal["highest", "lowest"] = "highest"


class Until(_Node):
    """The rounds that a team takes to reach a goal or, with `within`, whether it does so in time."""

    team: tuple[Node, ...]
    goal: Node
    within: Node | None = None
    every: tuple[Number, str] | None = None


Pool: TypeAlias = Dice | Deck | Draw | KnownDice | Group | Mixed | Without | Stepped
"""The nodes that always give dice or cards."""
Node: TypeAlias = (
    Pool
    | Constant
    | Operation
    | Text
    | Labelled
    | Refusal
    | If
    | Chosen
    | Name
    | Let
    | Given
    | Record
    | Field
    | Loop
    | Redrawn
    | Scored
    | Beats
    | GameRoll
    | Member
    | Versus
    | Until
)


def is_node(part: object) -> TypeGuard[Node]:
    return isinstance(part, _Node)


_LEAVES, _NAMERS = (Constant, Name, KnownDice), (Let, Given, Loop)


def _nodes_in(parts: Sequence[Any], found: list[Node]) -> list[Node]:
    for part in parts:
        if is_node(part):
            found.append(part)
        elif type(part) is tuple:
            _nodes_in(part, found)
    return found


@remembered
def children(node: Node) -> tuple[Node, ...]:
    """Return the parts in written order. The names that a node defines are not among them."""
    if isinstance(node, _LEAVES):
        return ()
    if not isinstance(node, _NAMERS):
        return tuple(_nodes_in(node.contents(), []))
    if isinstance(node, Loop):
        return (*[value for _, value in node.state], node.stop, node.turn, node.result)
    tests = [node.condition] if isinstance(node, Given) else []
    return (*[value for _, value in node.naming], *tests, node.body)


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    """Return the node with each child changed. If none is, the same node keeps all that is known of it."""
    if isinstance(node, _LEAVES):
        return node
    parts = node.contents()
    if isinstance(node, _NAMERS):
        naming = tuple([(name, change(value)) for name, value in parts[0]])
        rest: list[Any] = [change(part) if is_node(part) else part for part in parts[1:]]
        return type(node)(naming, *rest)
    return node if (new := _changed(parts, change)) is parts else type(node)(*new)


def _changed(parts: tuple[Any, ...], change: Callable[[Node], Node]) -> tuple[Any, ...]:
    new, is_same = list[Any](), True
    for part in parts:
        if is_node(part):
            new.append(change(part))
        else:
            new.append(_changed(part, change) if part and type(part) is tuple else part)
        is_same = is_same and new[-1] is part
    return parts if is_same else tuple(new)
