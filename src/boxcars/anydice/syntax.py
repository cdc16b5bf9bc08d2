"""The tree of a program, and the error that points into its text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from boxcars.errors import BoxcarsError, ErrorView, LimitError

Place: TypeAlias = tuple[int, int]
Signature: TypeAlias = tuple[str, ...]
"""The words of a function's name, with `SLOT` where an argument goes."""
SLOT = "?"


class ProgramError(BoxcarsError):
    """Shows only the line that is at fault."""

    @classmethod
    def at(cls, message: str, text: str, place: Place, fixes: Sequence[str] = ()) -> ProgramError:
        return cls(f"Line {_line(text, place[0])}: {message}", text, *place, fixes)

    def __str__(self) -> str:
        text = self.text or ""
        first = text.rfind("\n", 0, self.start) + 1
        line = text[first:].partition("\n")[0].rstrip()
        return str(BoxcarsError(self.message, line, self.start - first, min(self.end - first, len(line))))

    def to_json(self) -> ErrorView:
        return {**super().to_json(), "line": _line(self.text or "", self.start)}


class ProgramLimit(ProgramError, LimitError):
    pass


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


class Variable(NamedTuple):
    name: str
    place: Place


class Unary(NamedTuple):
    sign: str
    operand: Expression


class Binary(NamedTuple):
    sign: str
    left: Expression
    right: Expression


class Item(NamedTuple):
    """`first..last:times` in a sequence."""

    first: Expression
    last: Expression | None
    times: Expression | None


class Listed(NamedTuple):
    items: tuple[Item, ...]


class Call(NamedTuple):
    signature: Signature
    arguments: tuple[Expression, ...]
    place: Place


Expression: TypeAlias = int | Variable | Unary | Binary | Listed | Call


def parts_of(expression: Expression | None) -> Sequence[Expression | None]:
    match expression:
        case Unary(_, operand):
            return [operand]
        case Binary(_, left, right):
            return [left, right]
        case Listed(items):
            return [part for item in items for part in item]
        case Call(_, arguments):
            return arguments
    return []


class Assign(NamedTuple):
    name: str
    value: Expression
    place: Place


class Result(NamedTuple):
    value: Expression
    place: Place


class If(NamedTuple):
    value: Expression
    then: Block
    otherwise: Block
    place: Place


class LoopOver(NamedTuple):
    name: str
    value: Expression
    body: Block
    place: Place


class Show(NamedTuple):
    """An `output`."""

    value: Expression
    text: str
    name: tuple[str | Variable, ...] | None
    place: Place


class Set(NamedTuple):
    setting: str
    value: Expression
    place: Place


class Define(NamedTuple):
    signature: Signature
    parameters: tuple[str, ...]
    types: str
    """A letter for each parameter: n, s, d, or ? for any."""
    body: Block
    place: Place


Statement: TypeAlias = Assign | Result | If | LoopOver | Show | Set | Define
Block: TypeAlias = tuple[Statement, ...]

EXPLODE_DEPTH, FUNCTION_DEPTH, POSITION_ORDER = "explode depth", "maximum function depth", "position order"
