"""Where parsing starts: all that a user typed, line by line, or one formula of a game file."""

import re
from collections.abc import Iterable
from fractions import Fraction

from boxcars.errors import BoxcarsError, printable
from boxcars.model.tree import Constant
from boxcars.notation import avrae, words
from boxcars.notation.dialects import BOXCARS, Dialect
from boxcars.notation.parser import Parser
from boxcars.notation.syntax import (
    MemberText,
    Named,
    PartText,
    Piece,
    Place,
    Ready,
    Syntax,
    Vocabulary,
    Where,
    WholeText,
)

_COMMAND = re.compile(r"[/!]r(?:oll)?(?![a-ce-z])")
_SEVERAL = re.compile(r"!(?:rr|multiroll)\s+([0-9]+)")
_ANY_COMMAND = re.compile(r".[a-z]*\s*")
_NO_ROLLS = re.compile(r"(?:\s|#.*)*")
_WORDS = re.compile(r"\(?(?!d[0-9%])[^\W\d_]")
_PROSE = re.compile(r"""["'*_]*(?!d[0-9%f]|(?:floor|ceil|round|trunc|abs|min|max)\()[^\W\d_]""")
_JOINS_A_ROLL = re.compile(r"d\s*[0-9%f(\[]|(?:[-+*/%^<>=]+|vs|until)\s*(?:[-0-9({\[]|d[0-9%f]|[a-z]+\()|;")
_DICE = re.compile(r"(?<![\w.])[0-9]*d(?:[0-9]+|%|f\b)")
_OUR_MODIFIER = re.compile(r"(?:count|fail)\s*[<>=≥≤]|(?:min|max)[0-9]")
_PART_OF_A_ROLL = re.compile(r"[!^=<>0-9]|[a-z]{1,3}[<>=]*[0-9%]|(?:k[hl]|count|fail|drop|keep)\b")
_SMALL_NUMBER = re.compile(r"[0-9]{1,9}")
_CHANCE = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,12})?)\s*%")


def parse_text(typed: str, vocabulary: Vocabulary, dialect: Dialect, names: Iterable[str] = ()) -> WholeText:
    """Parse all that a user typed. `names` are in scope from the start."""
    text = Parser(typed, vocabulary, dialect)
    text.names += names
    return read_lines(text)


def read_lines(text: Parser) -> WholeText:
    parts: list[PartText] = []
    is_chat_command = False
    while _skip_to_a_roll(text, is_first=not parts):
        is_chat_command |= _skip_command(text)
        if not _ends_rolls(text):
            parts += _LineReader(text).read()
    if not parts:
        raise BoxcarsError("There is nothing to roll. Try 3d6, or the name of a game and a number.")
    bare = text.text
    for start, end in text.inner_comments:
        bare = bare[:start] + " " * (end - start) + bare[end:]
    return WholeText(bare, tuple(parts), tuple(text.hints), is_chat_command, text.dialect)


def _skip_to_a_roll(text: Parser, is_first: bool) -> bool:
    """Pass over empty lines, and those that hold only a comment. Say whether any text is left."""
    if text.next in ("#", ";") and (gap := text.sees(_NO_ROLLS)):
        text.prose.append(gap.span())
        text.go_to(gap.end())
    if not is_first and text.continues(text.at):
        message = (
            "This line goes on with the roll above, which has ended. Move it up, or put # before the comment."
        )
        raise text.error(message, text.at, text.line_end())
    return bool(text.next)


def _skip_command(text: Parser) -> bool:
    """Pass over `/r` or the like, and say whether it was there."""
    if not text.next or text.next not in text.dialect.command_marks:
        return False
    if several := text.sees(_SEVERAL):
        raise text.error(f"For several rolls, write {several[1]}x.", *several.span(), [f"{several[1]}x"])
    if not text.take(_COMMAND) and (command := text.sees(_ANY_COMMAND)):
        message = f"The only chat commands here are {text.next}r and {text.next}roll. Take this one out."
        raise text.error(message, *command.span(), [""])
    return True


def _closing(text: Parser, opening: int) -> int:
    if (closing := text.folded.find("]]", text.at, text.line_end())) < 0:
        raise text.error('This "[[" is never closed. Add a "]]".', opening, opening + 2)
    return closing


def _ends_rolls(text: Parser) -> bool:
    return text.next in ("", "#") or text.folded[text.at] == "\n"


class _LineReader:
    """Reads the rolls of one line, which share its comment."""

    def __init__(self, text: Parser) -> None:
        self.text, self.start = text, text.at
        self.parts: list[PartText] = []
        self.comments: list[str] = []

    def read(self) -> list[PartText]:
        text = self.text
        if self._next_inline_roll() is None or not self._starts_a_sentence():
            self._read_rolls()
        while (inline := self._next_inline_roll()) is not None:
            self._read_prose(inline)
            if not self._read_inline_roll():
                self._read_rolls()
            elif self._next_inline_roll() is None:
                self._read_prose(text.line_end())
        if not _ends_rolls(text) or text.next == "#":
            self._read_comment(text.line_end())
        inner = [
            text.text[start + 1 : end] for start, end in sorted(text.inner_comments) if start > self.start
        ]
        if said := [printable(words).strip() for words in (*inner, *self.comments) if words.strip()]:
            return [part.but(comment=" ... ".join(said)) for part in self.parts]
        return self.parts

    def _read_rolls(self) -> None:
        self._read_roll()
        while self.text.skip(";") and not _ends_rolls(self.text):
            self._read_roll()

    def _read_roll(self) -> None:
        text = self.text
        if text.dialect.advantage:
            avrae.take_advantage(text)
        start, text.ranges = text.at, []
        roll = text.roll(may_repeat=True)
        if unused := text.advantage:
            message = (
                f"{unused[0]} changes nothing: {text.dialect.title} doubles only a 1d20 that comes first."
            )
            text.hint(message, *unused.span(), None)
        member = roll if isinstance(roll, MemberText) else MemberText(text.place(start), roll)
        wanted = self._read_wanted() if text.next == "f" and text.keyword("for") else None
        self.parts.append(PartText(member, text.place(start), tuple(text.ranges), wanted))

    def _read_wanted(self) -> Fraction:
        text = self.text
        start, chance = text.ended - len("for"), text.take(_CHANCE)
        if not chance or not 0 < Fraction(chance[1]) <= 100 or len(text.ranges) != 1:
            message = "for asks which value of one range reaches a chance, as in 1d20 + 0..10 >= 15 for 75%."
            raise text.error(f"{message} For a comment, put # before it.", start)
        return Fraction(chance[1]) / 100

    def _next_inline_roll(self) -> int | None:
        text = self.text
        if not text.dialect.inline_rolls or text.next == "#":
            return None
        start = text.folded.find("[[", text.at, text.line_end())
        return None if start < 0 else start

    def _starts_a_sentence(self) -> bool:
        text = self.text
        return text.folded.startswith("[[", text.at) or bool(text.sees(_PROSE) and not text.call_here())

    def _read_inline_roll(self) -> bool:
        """Read `[[1d20+5]]` as a roll of its own, unless it is a part of one, as in `[[1d4]]d6`."""
        text, before, known = self.text, self.text.ended, (len(self.parts), len(self.comments))
        opening = text.at
        text.skip("[[")
        _skip_command(text)
        self._read_roll()
        if text.at < (closing := _closing(text, opening)):
            self._read_comment(closing)
        text.skip("]]")
        if not (text.dialect.inline_rolls and text.sees(_JOINS_A_ROLL)):
            return True
        del self.parts[known[0] :], self.comments[known[1] :]
        text.go_to(before)
        return False

    def pass_inline_roll(self) -> Place:
        """Go past the roll that opens here, and return its place, without any brackets around all of it."""
        text, opening = self.text, self.text.at
        try:
            if not self._read_inline_roll():
                text.go_to(opening)
                self._read_roll()
                return opening, text.ended
        except BoxcarsError:  # reading that roll alone explains the mistake, with fixes that have been tried
            text.go_to(opening)
            text.go_to(_closing(text, opening) + 2)
        return opening + 2, text.ended - 2

    def _read_prose(self, end: int) -> None:
        """Take the words of a sentence, between its inline rolls, for a comment."""
        if self.text.at < end:
            self._take_comment(end, is_suspect=False)

    def _read_comment(self, end: int) -> None:
        text, dialect = self.text, self.text.dialect
        if text.next == "#" or (dialect.words_are_comment and text.next == "\\"):
            text.at += 1
            self.comments.append(text.words_until(end))
        elif dialect.comments == "all":
            self._take_comment(end, is_suspect=text.at == text.ended or bool(text.sees(_PART_OF_A_ROLL)))
        elif not (dialect.words_are_comment and text.at > text.ended and text.sees(_WORDS)):
            raise text.stray()
        elif ours := text.sees(_OUR_MODIFIER):
            message = "This dialect would take that for a comment. Leave out the dialect, or put # first."
            raise text.error(message, *ours.span())
        else:
            self._take_comment(end, is_suspect=False)

    def _take_comment(self, end: int, is_suspect: bool) -> None:
        """Take words that have no `#`. If they look like a part of the roll, say that they are left out."""
        text, start = self.text, self.text.at
        self.comments.append(said := text.words_until(end))
        if is_suspect or _DICE.search(text.folded, start, end):
            message = f'{text.dialect.title} takes "{said}" for a comment, so it changes nothing.'
            text.hint(message, start, end, None)


def split_sentence(typed: str, vocabulary: Vocabulary, dialect: Dialect) -> list[Place]:
    """Return the places of the words and the rolls, by turns, in `I hit for [[1d8]]`, in any dialect."""
    text, places, done = Parser(typed, vocabulary, dialect), [], 0
    while (opening := text.folded.find("[[", done)) >= 0:
        text.go_to(opening)
        places += [(done, opening), _LineReader(text).pass_inline_roll()]
        done = text.ended
    return [*places, (done, len(typed))]


def parse_formula(typed: str, vocabulary: Vocabulary, where: Where, names: Iterable[str] = ()) -> Piece:
    """Parse one formula of a game file. `names` are in scope beside the file's own."""
    whole = (0, len(typed))
    # Half of a file's formulas are one number or one name, and need no parser.
    if _SMALL_NUMBER.fullmatch(typed):
        return Piece(whole, Ready(whole, Constant(int(typed))), typed, where)
    if vocabulary.defines(typed):
        return Piece(whole, Named(whole, typed), typed, where)
    text = Parser(typed, vocabulary, BOXCARS, formula=True)
    text.names += names
    syntax = text.roll()
    if text.ranges:
        raise text.error("A formula cannot hold a range. Use one number.", *text.ranges[0].at)
    if text.next not in ("", "#"):
        raise text.stray()
    return Piece(whole, syntax, typed, where, tuple(text.hints))


def parse_template(typed: str, vocabulary: Vocabulary, where: Where, names: Iterable[str] = ()) -> Piece:
    """Parse a game file's text, which has a formula in each pair of braces."""

    def read(start: int, end: int) -> Syntax:
        return parse_formula(typed[start:end], vocabulary, where, names)

    return Piece((0, len(typed)), words.template(typed, 0, len(typed), read), typed, where)
