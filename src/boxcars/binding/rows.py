"""A parsed line to the rolls that its `;`, ranges and `5x` stand for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple, Protocol

from boxcars import limits
from boxcars.binding.binder import Binder
from boxcars.binding.contests import copies_of, count_copies
from boxcars.binding.context import Scope
from boxcars.errors import BoxcarsError, LimitError, pointing, printable
from boxcars.model import facts
from boxcars.model.numbers import Number
from boxcars.model.tree import Node
from boxcars.notation.syntax import Hint, PartText, Range, Vocabulary, WholeText


class Games(Scope, Vocabulary, Protocol):
    @property
    def given(self) -> Mapping[str, Node]:
        """The names that have a value before the text starts."""


class Row(NamedTuple):
    """One of the rolls that a text stands for."""

    text: str
    roll: Node
    comment: str | None = None
    at: tuple[int | str, ...] = ()
    """Its value of each range."""
    endless: str | None = None
    """Why it can never end. Only a lenient reading gives such a row, and its tree means nothing."""
    hints: tuple[Hint, ...] = ()
    """Those of the whole text, where this is its only roll."""
    rest: Node | None = None
    """What is left of the roll, if some of its faces are known."""

    @property
    def to_come(self) -> Node:
        """The roll whose odds are wanted."""
        return self.rest or self.roll


class Part(NamedTuple):
    """What lies between two semicolons."""

    text: str
    rows: Sequence[Row]
    ranges: tuple[Range, ...]
    hints: tuple[Hint, ...] = ()
    wanted: Number | None = None
    """The chance that `for 80%` asks its range to reach."""


class _Sweep(Sequence[Row]):
    """All its rows are bound when any but the first is needed, so that a mistake in one comes before work."""

    def __init__(self, first: Row, size: int, bind: Callable[[], list[Row]]) -> None:
        self._first, self._size, self._bind = first, size, bind

    @cached_property
    def _rows(self) -> list[Row]:
        return self._bind()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, place: Any) -> Any:
        return self._first if place == 0 else self._rows[place]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._rows,)


def stands_for_several(parts: Sequence[Part]) -> bool:
    """Say whether the text has a `;`, a range or a `5x` that repeats."""
    return len(parts) > 1 or len(parts[0].rows) > 1 or bool(parts[0].ranges)


def bind_line(line: WholeText, games: Games, lenient: bool = False) -> list[Part]:
    return list(map(_LineBinder(line, games, lenient).part, line.parts))


class _LineBinder:
    """Its limits are those of the whole line."""

    def __init__(self, line: WholeText, games: Games, lenient: bool) -> None:
        self.line, self.games, self.lenient = line, games, lenient
        self.rolls = self.characters = 0

    def part(self, part: PartText) -> Part:
        rows: Sequence[Row]
        if part.ranges:
            rows, hints = self._sweep(part)
        else:
            ctx = self._binder(part, ())
            copies = self._count(part, copies_of(ctx, part.roll))
            rows, hints = (self._row(part, ctx, copies),) * copies, ctx.hints
        if part.wanted and facts.pass_mark(rows[0].roll) is None:
            message = "for needs a roll that passes or fails. Compare it with a number, as in >= 10."
            raise pointing(BoxcarsError, message, self.line.text, *part.at)
        text = printable(self.line.text[part.at[0] : part.at[1]])
        return Part(text, rows, part.ranges, tuple(hints), part.wanted)

    def _sweep(self, part: PartText) -> tuple[_Sweep, list[Hint]]:
        """Bind a sweep's two ends now. They show the mistakes in its text, and most in its values."""
        self._count(part, prod(len(each.values) for each in part.ranges))
        every = [self._binder(part, values) for values in product(*(each.values for each in part.ranges))]
        copies = [copies_of(ctx, part.roll) for ctx in every]
        self._count(part, sum(copies) - len(every))
        ends = {place: self._row(part, every[place], copies[place]) for place in (0, len(every) - 1)}

        def bind() -> list[Row]:
            rows = (ends.get(place) or self._row(part, ctx, copies[place]) for place, ctx in enumerate(every))
            return [row for row, times in zip(rows, copies, strict=True) for _ in range(times)]

        return _Sweep(ends[0], sum(copies), bind), every[0].hints or every[-1].hints

    def _binder(self, part: PartText, values: tuple[int | str, ...]) -> Binder:
        ctx = Binder(self.games, self.line.text, part.ranges, values)
        ctx.local = self.games.given
        ctx.dialect, ctx.endless = self.line.dialect, [] if self.lenient else None
        return ctx

    def _count(self, part: PartText, rolls: int) -> int:
        self.rolls += rolls
        if self.rolls > limits.ROLLS:
            raise self._too_many(f"{limits.ROLLS:,} rolls", part)
        return rolls

    def _row(self, part: PartText, ctx: Binder, copies: int) -> Row:
        roll = ctx.result(part.roll.roll)
        count_copies(ctx, part.roll, copies, 0)
        self.characters += part.at[1] - part.at[0] + ctx.copied
        if self.characters > limits.CHARACTERS_IN_ALL:
            raise self._too_many(f"{limits.CHARACTERS_IN_ALL:,} characters", part)
        text, endless = printable(ctx.as_rolled(part.roll.at)), next(iter(ctx.endless or ()), None)
        return Row(text, roll, part.comment, tuple(ctx.values), endless)

    def _too_many(self, limit: str, part: PartText) -> BoxcarsError:
        message = f"The rolls that this text stands for are past the limit of {limit} in all. Ask for fewer."
        return pointing(LimitError, message, self.line.text, *part.at)
