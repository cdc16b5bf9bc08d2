"""A place in the text, and the smallest things read from it: signs, words, numbers, ranges and labels.

There is no separate list of tokens, as what a run of letters means depends on what came before it.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from boxcars import limits
from boxcars.errors import BoxcarsError, LimitError, pointing, printable
from boxcars.model.numbers import tidy
from boxcars.model.tree import Constant
from boxcars.notation.syntax import Hint, Place, Range, Ready, Sweep, Syntax

# One character for one, so that a place in the folded text is the same place in what the user typed.
_FOLDS = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u200b\u2060\ufeff"), " "),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    ord("×"): "*",
    ord("÷"): "/",
}
_DIGITS = re.compile(r"[0-9]+")
_DECIMALS = re.compile(r"\.([0-9]+)")
_RANGE_END = re.compile(r"\s*\.\.\s*([+-]?)\s*([0-9]+)")
_LABEL = re.compile(r"\[([^\[\]]*)\]")
NAME = re.compile(r"[a-z_][a-z0-9_]*")
WORD = re.compile(r"[a-z_][a-z0-9_]*(?:[-.][a-z][a-z0-9_]*)*")
SIGN = re.compile(r">=|<=|==|[<>=≥≤]")
_LINE_BREAK = re.compile("[\r\v\f\x85\u2028\u2029]")
_BETWEEN_LINES = re.compile(r"(?:(?:#.*)?\n\s*)+")
_COMMENT = re.compile(r"#(.*)")
_CONTINUES = re.compile(
    r"[-+*%^<>=≥≤,]|!=|/(?![a-ce-z])"
    r"|(?:and|or|mod|without|beats|vs|until|within|every|given|else|as|for)\b"
)
_DIE = re.compile(r"d[0-9%]")


def fold(text: str) -> str:
    """Return the text in small letters, plain digits and plain signs, at the same length."""
    return text.lower() if text.isascii() else text.translate(_FOLDS)


class Scanner:
    """A cursor that always rests on something other than a space.

    With `has_lines`, it also rests on a line break that may end a roll, and `next` is then `;`.
    """

    def __init__(self, text: str, has_lines: bool) -> None:
        if len(text) > limits.TEXT_LENGTH:
            raise LimitError(f"The text is past the limit of {limits.TEXT_LENGTH:,} characters. Shorten it.")
        self.text = text
        self.folded = fold(text if text.isprintable() else _LINE_BREAK.sub("\n", text))
        self.has_lines = has_lines and "\n" in self.folded
        self.unfinished = 0
        """How many brackets and forms such as `let` are open, so that no line break ends the roll."""
        self.ranges: list[Range] = []
        self.hints: list[Hint] = []
        self.prose: list[Place] = []
        """Where the text has the user's own words: labels, quotes and comments."""
        self.inner_comments: set[Place] = set()
        """The comments that stand inside a roll of several lines, each with its `#`."""
        self.at = self.ended = 0
        self.next = ""
        self.go_to(0)

    def go_to(self, place: int) -> None:
        """Move past what ends at `place`."""
        self.ended = at = place
        while (following := self.folded[at : at + 1]).isspace():
            if following == "\n" and self.has_lines:
                following = ";"
                break
            at += 1
        self.at, self.next = at, following
        if self.has_lines and following in ("#", ";") and self._next_line_continues():
            self.carry_on()

    def _next_line_continues(self) -> bool:
        if not (gap := self.sees(_BETWEEN_LINES)):
            return False
        if self.unfinished:  # a die that starts a line never takes its count from the line above
            return not _DIE.match(self.folded, gap.end())
        return self.continues(gap.end())

    def continues(self, start: int) -> bool:
        """Say whether the line that starts here goes on with the roll above it, as `+ 2` does."""
        return bool(_CONTINUES.match(self.folded, start))

    def carry_on(self) -> None:
        """Move on to the next line, if this one ends here while the roll needs more."""
        if self.has_lines and (gap := self.sees(_BETWEEN_LINES)):
            self.inner_comments.update(found.span() for found in _COMMENT.finditer(self.folded, *gap.span()))
            self.at, self.next = gap.end(), self.folded[gap.end() : gap.end() + 1]

    def line_end(self) -> int:
        end = self.folded.find("\n", self.at)
        return len(self.folded) if end < 0 else end

    def read_as(self, start: int, other: str) -> None:
        """Read other characters in place of as many that start here, which must not be behind the cursor."""
        self.folded = self.folded[:start] + other + self.folded[start + len(other) :]
        self.go_to(self.ended)

    def words_until(self, end: int) -> str:
        """Take the text from here to `end` as the user's own words, less any that are read as spaces."""
        pairs = zip(self.text[self.at : end], self.folded[self.at : end], strict=True)
        words = "".join(typed for typed, read in pairs if read != " " or not typed.isalpha())
        self.prose.append((self.at, end))
        self.go_to(end)
        return printable(words).strip()

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.folded, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.folded, self.at):
            self.go_to(match.end())
        return match

    def skip(self, sign: str) -> bool:
        if found := self.folded.startswith(sign, self.at):
            self.go_to(self.at + len(sign))
        return found

    def sees_word(self, word: str) -> bool:
        after = self.folded[self.at + len(word) : self.at + len(word) + 1]
        return self.folded.startswith(word, self.at) and not (after.isalpha() or after == "_")

    def skip_word(self, word: str) -> bool:
        """Move past a word of the notation, which always has more after it."""
        if found := self.sees_word(word) and self.skip(word):
            self.carry_on()
        return found

    def since(self, start: int) -> str:
        return self.text[start : self.ended]

    def place(self, start: int) -> Place:
        return start, self.ended

    def at_digit(self) -> bool:
        return "0" <= self.next <= "9"

    def at_number(self) -> bool:
        return "0" <= self.next <= "9" or (self.next == "." and bool(self.sees(_DECIMALS)))

    def label(self) -> str | None:
        if self.next == "[" and (match := self.take(_LABEL)):
            self.prose.append(match.span())
            return printable(self.text[match.start(1) : match.end(1)]).strip()
        return None

    def label_just_read(self) -> str | None:
        """Return the label that ends what has been read, if one does."""
        start, end = self.prose[-1] if self.prose else (0, 0)
        is_last = end == self.ended and self.text[start] == "["
        return printable(self.text[start + 1 : end - 1]).strip() if is_last else None

    def integer(self, name: str, sense: int, signed: bool = False) -> Syntax:
        """Read the digits here, or the range that starts with them.

        `signed` says that a minus before the digits is the number's own sign, and not a subtraction.
        """
        start = self.at
        first = self.digits()
        if self.next == "." and (end := self.take(_RANGE_END)):
            return self._range(start, first, end, name, sense, signed)
        return Ready(self.place(start), Constant(first))

    def number(self, name: str, signed: bool = False) -> Syntax:
        """Read an integer or a decimal."""
        if self.next == ".":
            self.ended = self.at
        whole = Ready(self.place(self.at), Constant(0)) if self.next == "." else self.integer(name, 1, signed)
        if self.at != self.ended or not isinstance(whole, Ready) or not (decimals := self.take(_DECIMALS)):
            return whole
        assert isinstance(whole.node, Constant)
        part = Fraction(self._whole(f"0{decimals[1]}", whole.at[0]), 10 ** len(decimals[1]))
        return Ready(self.place(whole.at[0]), Constant(tidy(whole.node.value + part)))

    def digits(self) -> int:
        start, digits = self.at, self.take(_DIGITS)
        assert digits
        return self._whole(digits[0], start)

    def _whole(self, digits: str, start: int) -> int:
        if len(digits) > limits.DIGITS:
            message = f"This number is past the limit of {limits.DIGITS} digits. Use a smaller one."
            raise self.error(message, start, kind=LimitError)
        return int(digits)

    def _range(
        self, start: int, first: int, end: re.Match[str], name: str, sense: int, signed: bool
    ) -> Sweep:
        last, digits = self._whole(end[2], start) * (-1 if end[1] == "-" else 1), start
        before = self.folded[:start].rstrip()
        with_sign = False
        if before.endswith("-"):
            if end[1] or first >= last or (signed and first):  # -2..2 runs from -2, but 1d20-1..3 subtracts
                start, first = len(before) - 1, -first
                with_sign = bool(re.search(r"[\w)\]}%!]\s*-$", before))
                sense = sense if signed else -sense  # the parser turns it back with the rest of the term
            elif signed:
                sense = -sense
        if first > last:
            upward = f"{last}..{first}"
            raise self.error(f"A range runs upward: write {upward}.", start, fixes=[upward])
        if last - first >= limits.ROLLS:
            message = f"This range is past the limit of {limits.ROLLS:,} rolls in one text. Narrow it."
            raise self.error(message, start, kind=LimitError)
        self.ranges.append(Range(self.place(start), range(first, last + 1), name, with_sign, sense))
        return Sweep(self.place(digits), len(self.ranges) - 1, unsigned=start < digits)

    def turn_ranges(self, start: int, by: int = -1, end: int | None = None) -> None:
        """Reverse, or with `by=0` forget, whether more is better for the ranges in this part of the text."""
        for place, found in enumerate(self.ranges):
            if start < found.at[1] <= (self.ended if end is None else end):
                self.ranges[place] = found.but(sense=found.sense * by)

    def hint(self, message: str, start: int, end: int, other: str | None) -> None:
        fix = None if other is None else self.text[:start] + other + self.text[end:]
        self.hints.append((printable(message), fix))

    def error(
        self,
        message: str,
        start: int,
        end: int | None = None,
        fixes: Sequence[str] = (),
        kind: type[BoxcarsError] = BoxcarsError,
    ) -> BoxcarsError:
        """Return an error about the text from `start` to here."""
        return pointing(
            kind, message, self.text, start, max(self.ended, start) if end is None else end, fixes
        )
