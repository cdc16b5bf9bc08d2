"""A roll as it is written: names, ranges and game rolls are not yet looked up."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias

from boxcars.model.dice import Die
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Bound, Number
from boxcars.model.selectors import Matching, Unmatched
from boxcars.model.steps import Change
from boxcars.model.tree import Node, Words
from boxcars.notation.dialects import Action, Dialect, Meaning

Place: TypeAlias = tuple[int, int]
"""Where in the text something starts and ends."""
Hint: TypeAlias = tuple[str, str | None]
"""What a text may have been meant to say, and the text that says it."""


class Parameter(Frozen):
    name: str
    type: Literal["number", "flag", "choice", "roll"]
    help: str
    label: str
    min: int | None = None
    max: int | None = None
    names: Mapping[str, int] = {}
    choices: tuple[str, ...] = ()
    default: int | str | None = None
    optional: bool = False
    more_is_worse: bool = False
    alone: int | None = None
    """The number that its word gives with no `=`."""
    choice_labels: Mapping[str, str] = {}
    values: tuple[int, ...] = ()
    """The only numbers that it can be, if not every one from `min` to `max` exists."""

    @property
    def spelt_values(self) -> list[str]:
        """Its `values`, each by its name if it has one."""
        words = {number: word for word, number in self.names.items()}
        return [words.get(value, str(value)) for value in self.values]

    @property
    def required(self) -> bool:
        return self.type != "flag" and self.default is None and not self.optional


class Signature(Frozen):
    """How a game roll is written."""

    name: str
    parameters: tuple[Parameter, ...]
    takes_modifiers: bool
    words: tuple[str, ...] = ()
    """Those that its results may be compared with."""
    idle: tuple[str, ...] = ()
    """Parameters that it takes, but that change nothing."""


class OpenCall(Frozen):
    """A game roll that is still being written, and the names of the parameters that it has been given."""

    signature: Signature
    given: Collection[str]


class Vocabulary(Protocol):
    """What the parser must know of the games, as the meaning of a word decides what may follow it."""

    def signature(self, name: str) -> Signature | None:
        """Return the game roll with this name or alias."""

    def defines(self, name: str) -> bool:
        """Say whether this is a name in the game file whose formula is being read."""

    def names(self) -> Iterable[str]:
        """Return every name, to suggest for a misspelt one."""

    @property
    def words(self) -> Iterable[str]:
        """The file's outcomes and choices."""

    @property
    def symbols(self) -> Iterable[str]:
        """Those on the file's dice and cards."""


class Branch(Frozen):
    """A part of a syntax tree: syntax itself, or something that only holds some, as a modifier does."""


class Written(Branch):
    """The base of all syntax. `Syntax`, below, lists it, so that mypy can tell when a `match` lacks one."""

    at: Place


class Ready(Written):
    """Needs no looking up."""

    node: Node


class Sweep(Written):
    """The value of one of the text's ranges. After a minus that is the range's own sign, it has no sign."""

    place: int
    unsigned: bool = False


class Minus(Written):
    """The minus of a range such as `-2..2`, which applies only to its values below 0."""

    operand: Syntax
    place: int


class Word(Written):
    text: str


class Quoted(Written):
    """Each blank is a roll, its noun for one and for many, and the text after it."""

    opening: str
    blanks: tuple[tuple[Syntax, tuple[str, str] | None, str], ...] = ()


class Named(Written):
    name: str


class Apply(Written):
    """An operator or a function."""

    op: str
    operands: tuple[Syntax, ...]


class Label(Written):
    roll: Syntax
    label: str


class Dot(Written):
    roll: Syntax
    name: str


class Faces(Written):
    """Each item is a face, the last face of its run, and how many times over."""

    items: tuple[tuple[Syntax, Syntax | None, Syntax | None], ...]


class DiceText(Written):
    count: Syntax
    die: Syntax | Die


class DrawText(Written):
    count: Syntax
    deck: Syntax


class MemberText(Written):
    roll: Syntax
    copies: Syntax | None = None


class GroupText(Written):
    members: tuple[MemberText, ...]


class Tests(Branch):
    """A condition: comparisons with numbers, a list of faces, or symbols."""

    tests: tuple[tuple[str, Syntax], ...] = ()
    faces: Faces | None = None
    symbols: tuple[str, ...] = ()
    lacks: bool = False
    """Whether it picks the faces that have none of the symbols."""
    ranks: tuple[tuple[bool, Syntax], ...] = ()
    """So many of the highest dice, or of the lowest, as well."""


class Modifier(Branch):
    meaning: Meaning
    at: Place
    number: Syntax | None = None
    picks: Tests | Matching | Unmatched | None = None
    """Which dice it is for. After `by`, the one symbol to sort them by."""
    limit: Syntax | None = None
    throughout: bool = False

    @property
    def is_score(self) -> bool:
        """Whether it ends the dice, and gives a number."""
        if isinstance(self.meaning, type):
            return not issubclass(self.meaning, Change)
        return self.meaning in (*COUNTS, Action.NTH, Action.BY)


COUNTS = (Action.COUNT, Action.FAIL, Action.ADDED)


class Dispute(Frozen):
    """A comparison straight after dice. It is refused if a die can show its number."""

    number: int
    end: int
    counted: str
    summed: str


class Modified(Written):
    pool: Syntax
    modifiers: tuple[Modifier, ...]
    dispute: Dispute | None = None
    spreads: bool = False
    """Whether the dice of a group's one member are the pool, and not its value."""


class CallText(Written):
    signature: Signature
    arguments: tuple[tuple[Parameter, Syntax], ...]
    modifiers: tuple[tuple[Syntax, str | None], ...]
    labels: tuple[tuple[str, str], ...]
    overrun: str | None = None
    """An operator after it that could belong to its numbers or to its result. The binder refuses it."""


Namings: TypeAlias = tuple[tuple[str, "Syntax"], ...]


class LetText(Written):
    naming: Namings
    body: Syntax
    is_bracketed: bool = False


class GivenText(Written):
    roll: Syntax
    condition: Syntax


class IfText(Written):
    cases: tuple[tuple[Syntax, Syntax], ...]
    otherwise: Syntax


class BestText(Written):
    """An option with no label of its own goes by its text."""

    options: tuple[Syntax, ...]
    labels: tuple[str, ...]


class Band(Branch):
    low: Bound
    high: Bound
    result: Syntax

    @property
    def ends(self) -> tuple[Bound, Bound]:
        return self.low, self.high


class BandsText(Written):
    """With `words`, the results are those, from worst to best."""

    roll: Syntax
    bands: tuple[Band, ...]
    words: Words | None


class AsWords(Written):
    roll: Syntax
    words: Words


class LoopText(Written):
    state: Namings
    turn: Namings
    stop: Syntax


class VersusText(Written):
    team: tuple[MemberText, ...]
    opponent: MemberText
    duel: bool


class UntilText(Written):
    team: tuple[MemberText, ...]
    goal: Syntax
    within: Syntax | None
    every: tuple[Syntax, str] | None


class Where(Frozen):
    """A place in a game file."""

    source: str
    key: str


class Piece(Written):
    """One formula of a game file, whose places are in its own text."""

    syntax: Syntax
    text: str
    where: Where
    hints: tuple[Hint, ...] = ()


Syntax: TypeAlias = (
    Ready
    | Sweep
    | Minus
    | Word
    | Quoted
    | Named
    | Apply
    | Label
    | Dot
    | Faces
    | DiceText
    | DrawText
    | MemberText
    | GroupText
    | Modified
    | CallText
    | LetText
    | GivenText
    | IfText
    | BestText
    | BandsText
    | AsWords
    | LoopText
    | VersusText
    | UntilText
    | Piece
)


class Range(Frozen):
    """A range in the text, such as `0..6` or `add..none`."""

    at: Place
    values: Sequence[int | str]
    name: str
    with_sign: bool
    sense: int
    """1 where more should be better for the roller, -1 where it should be worse, 0 where it is neither."""
    written: str | None = None
    """The name that a `let` gives it, with the user's capitals."""

    def spell(self, value: int | str) -> str:
        return f"{value:+}" if self.with_sign else str(value)


class PartText(Frozen):
    """What lies between two semicolons or line breaks."""

    roll: MemberText
    at: Place
    ranges: tuple[Range, ...]
    wanted: Number | None = None
    """The chance that `for 80%` asks a range to reach."""
    comment: str | None = None


class WholeText(Frozen):
    """All that a user typed. In `text`, a comment inside a roll of several lines has become spaces."""

    text: str
    parts: tuple[PartText, ...]
    hints: tuple[Hint, ...]
    is_chat_command: bool
    dialect: Dialect
