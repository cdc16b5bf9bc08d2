"""What every part of the parser needs: names in scope, brackets, and numbers that may be rolled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from boxcars import limits
from boxcars.errors import BoxcarsError, LimitError
from boxcars.notation.dialects import Dialect
from boxcars.notation.scanner import NAME, WORD, Scanner
from boxcars.notation.syntax import Apply, Minus, Named, OpenCall, Signature, Syntax, Vocabulary

_T = TypeVar("_T")
_MOST_IN_A_ROW = 4 * limits.NESTING
_PLAIN_DIE = re.compile(r"d(?:[0-9]|f?$)")


class Reader(Scanner, ABC):
    """Reads one text. With `formula`, it is a game file's."""

    def __init__(self, text: str, vocabulary: Vocabulary, dialect: Dialect, formula: bool = False) -> None:
        super().__init__(text, has_lines=not formula)
        self.vocabulary, self.dialect, self.formula = vocabulary, dialect, formula
        self.depth = self.brackets = 0
        self.advantage: re.Match[str] | None = None
        """An `adv` or `dis` that has not yet found its d20."""
        self.in_loop = False
        """Whether `until` ends a turn here, and so starts no task."""
        self.names: list[str] = []
        """Those that `let` and `repeat` have defined."""
        self.words = set(vocabulary.words)
        self.symbols = set(vocabulary.symbols)
        self.open_call: OpenCall | None = None
        """The game roll that a word at the cursor would belong to."""

    @abstractmethod
    def roll(self, alone: bool = False) -> Syntax:
        """Read a whole roll. `alone` says that a comma ends it, so that it has no team."""

    @abstractmethod
    def expression(self, above: int = 0) -> Syntax:
        """Read as much as holds together by operators that bind tighter than `above`."""

    @abstractmethod
    def primary(self, signed: bool = False) -> Syntax:
        """Read a number, dice, a name or the like, with its modifiers."""

    @abstractmethod
    def stray(self) -> BoxcarsError:
        """Return the error for text that fits nowhere."""

    def defines(self, name: str) -> bool:
        return name in self.names or self.vocabulary.defines(name)

    def call_here(self) -> tuple[Signature, int] | None:
        """Return the game roll named here and the end of its name.

        `hc4` is `hc 4`, unless a game is called that.
        """
        word = self.sees(WORD)
        if word is None or _PLAIN_DIE.match(word[0]):  # plain dice never pay for loading the games
            return None
        for name in (word[0], word[0].rstrip("0123456789"), word[0].rpartition(".")[0]):
            if signature := self.vocabulary.signature(name):
                is_tally = name != word[0] and word[0][len(name)] == "."
                if not is_tally or not (signature.parameters or self.defines(name)):
                    return signature, word.start() + len(name)
        return None

    def keyword(self, word: str) -> bool:
        """Move past a word that joins two parts, unless the dialect takes words for a comment."""
        return not self.dialect.words_are_comment and self.skip_word(word)

    def opener(self, word: str) -> bool:
        """Move past a word that starts a roll, unless the user has a name or a game called that."""
        name = self.sees(NAME)
        return (
            bool(name and name[0] == word)
            and not (self.defines(word) or self.call_here())
            and self.skip(word)
        )

    @contextmanager
    def across_lines(self) -> Iterator[None]:
        """Read a part that must be followed by more, so that a line break inside it is only a space."""
        self.unfinished += 1
        self.go_to(self.ended)
        yield
        self.unfinished -= 1

    def expect(self, word: str, example: str) -> None:
        self.carry_on()
        if not self.skip_word(word):
            found = f'before "{self.text[self.at : self.at + 20].split()[0]}"' if self.next else "at the end"
            raise self.error(f'"{word}" should come {found}, as in {example}.', self.at, self.at + 1)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        """Count one more level of nesting while brackets or a form such as `let` are read."""
        self.brackets += 1
        if self.brackets > limits.NESTING:
            message = f"The brackets are past the limit of {limits.NESTING} deep. Take some out."
            raise self.error(message, self.at, kind=LimitError)
        if self.brackets > 5:
            limits.make_room_on_stack()
        yield
        self.brackets -= 1

    def go_deeper(self) -> None:
        """Count one more operator or modifier over all that came before it, as in `a % b % c`."""
        self.depth += 1
        if self.depth > _MOST_IN_A_ROW:
            message = f"The operators and modifiers are past the limit of {_MOST_IN_A_ROW} deep. Use fewer."
            raise self.error(message, self.at, kind=LimitError)
        if self.depth > 10:
            limits.make_room_on_stack()

    def between(self, opening: str, closing: str, read: Callable[[], _T]) -> _T:
        start, in_loop, self.in_loop = self.at, self.in_loop, False
        self.skip(opening)
        with self.deeper(), self.across_lines():
            inside = read()
        self.in_loop = in_loop
        self.carry_on()
        if self.skip(closing):
            return inside
        if self.next in ("", "#", ";", ")", "}"):
            message = f'This "{opening}" is never closed. Add a "{closing}".'
            raise self.error(message, start, fixes=[self.since(start) + closing])
        raise self.stray()

    def listed(self, read: Callable[[], _T]) -> tuple[_T, ...]:
        items = [read()]
        while self.skip(","):
            items.append(read())
        return tuple(items)

    def amount(self, name: str, sense: int) -> Syntax | None:
        """Read a number inside another spelling: digits, a range, a name, or a roll in brackets."""
        start = self.at
        if self.at_digit():
            return self.integer(name, sense, signed=True)
        if self.next == "(":
            inside = self.between("(", ")", self.roll)
            self.turn_ranges(start, sense)
            return inside
        if (word := self.sees(NAME)) and self.defines(word[0]):
            self.go_to(word.end())
            return Named(word.span(), word[0])
        return None

    def signed_amount(self, name: str, sense: int) -> Syntax | None:
        self.carry_on()
        before, start, sign = self.ended, self.at, self.next
        if sign in ("+", "-"):
            self.go_to(start + 1)
            self.carry_on()
        if (amount := self.amount(name, sense)) is None:
            self.go_to(before)
            return None
        return self.negated(amount, [start]) if sign == "-" else amount

    def negated(self, operand: Syntax, minuses: Sequence[int]) -> Syntax:
        """Return the operand after the minus signs at these places."""
        at = self.place(minuses[0])
        own = next((place for place, found in enumerate(self.ranges) if found.at[0] == minuses[-1]), None)
        if own is not None:
            operand, minuses = Minus(at, operand, own), minuses[:-1]
        return Apply(at, "negative", (operand,)) if len(minuses) % 2 else operand
