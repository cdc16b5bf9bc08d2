"""Results that are words: in quotes, after a comparison, and as bands of a number."""

import math
import re
from collections.abc import Callable, Iterable

from boxcars.errors import printable
from boxcars.model.numbers import Bound
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME, WORD, fold
from boxcars.notation.syntax import Band, BandsText, Quoted, Syntax, Word

QUOTES = ('"', "'")
_BLANK = re.compile(r"\{([^{}|]+(?:\{[^{}]*\}[^{}|]*)*)(?:\|([^{}|]*)\|([^{}|]*))?\}")
_N = r"([-+]?[0-9]{1,18})"
_BAND = re.compile(
    rf"(?:(<=|>=|≤|≥)\s*)?{_N}(?:\s*(?:to|-|\.\.)\s*{_N}|\s*(\+|or "
    r"(?:more|higher|above))|\s*(-|or (?:less|lower|below)))?"
)
_PLAIN_WORDS = re.compile(r"[^\W\d][^,{}]*")
_STARTS_A_ROLL = re.compile(r"[^\S\n]*[(0-9]")


def template(text: str, start: int, end: int, read: Callable[[int, int], Syntax]) -> Quoted:
    """Read the text from `start` to `end`. `read` parses what stands in each pair of braces."""
    found = list(_BLANK.finditer(text, start, end))
    edges = [start, *(edge for blank in found for edge in blank.span()), end]
    opening, *after = (printable(text[edges[n] : edges[n + 1]]) for n in range(0, len(edges), 2))
    nouns = [None if blank[2] is None else (printable(blank[2]), printable(blank[3])) for blank in found]
    blanks = tuple(zip([read(*blank.span(1)) for blank in found], nouns, after, strict=True))
    return Quoted((start, end), opening, blanks)


def read_quoted(text: Reader) -> Quoted:
    start = text.at
    if (end := text.folded.find(text.next, start + 1)) < 0:
        raise text.error(f"This quote is never closed. Add a {text.next} after the words.", start, start + 1)

    edges = [start]

    def read(first: int, last: int) -> Syntax:
        edges.extend((first, last))
        text.go_to(first)
        with text.deeper(), text.across_lines():
            blank = text.roll(alone=True)
        if text.at != last:
            raise text.stray()
        return blank

    quoted = template(text.text, start + 1, end, read)
    text.go_to(end + 1)
    text.prose += zip(edges[::2], [*edges[1::2], end], strict=True)
    if not quoted.blanks:
        text.words.add(quoted.opening)
    return quoted.but(at=text.place(start))


def known_word(text: Reader, known: Iterable[str]) -> str | None:
    """Return the longest of the words that stands here. They may hold spaces."""
    return next(
        (word for word in sorted(known, key=len, reverse=True) if word and text.sees_word(fold(word))), None
    )


def read_compared_word(text: Reader) -> Word | None:
    """Read a word with no quotes, which may stand after a comparison."""
    if not text.next.isalpha():
        return None
    start, word = text.at, known_word(text, text.words)
    if word is None:
        found, name = text.sees(WORD), text.sees(NAME)
        is_roll = (
            not (found and name) or text.defines(name[0]) or text.call_here() or _starts_roll(text, name)
        )
        word = None if is_roll or not found else found[0]
    elif text.defines(word.lower()) or _STARTS_A_ROLL.match(text.folded, start + len(word)):
        word = None
    if word is None:
        return None
    text.go_to(start + len(word))
    return Word(text.place(start), word)


def _starts_roll(text: Reader, name: re.Match[str]) -> bool:
    is_die = re.match(r"d(?:$|[0-9]|f(?![aeiou]))", name[0])
    return bool(
        is_die or name[0] in ("if", "let", "draw", "not") or _STARTS_A_ROLL.match(text.folded, name.end())
    )


def band_ends(found: re.Match[str]) -> tuple[Bound, Bound]:
    sign, first, last, upward, downward = found.groups()
    low: Bound = -math.inf if downward or sign in ("<=", "≤") else int(first)
    return low, math.inf if upward or sign in (">=", "≥") else int(last or first)


def read_band(written: str) -> tuple[Bound, Bound] | None:
    """Read `3`, `2 to 6`, `2-6`, `10+`, `10 or more` or `6 or less` as its two ends."""
    found = _BAND.fullmatch(fold(written).strip())
    return band_ends(found) if found else None


def spell_band(low: Bound, high: Bound) -> str:
    if isinstance(low, float):
        return f"{high} or less"
    if isinstance(high, float):
        return f"{low} or more"
    return f"{low}" if low == high else f"{low} to {high}"


def read_bands(text: Reader, roll: Syntax) -> BandsText:
    example = "2d6 as {6 or less: miss, 7 to 9: partial, 10 or more: full}"

    def band() -> Band:
        if not (found := text.take(_BAND)) or not text.skip(":"):
            raise text.error(
                f"Give each band its numbers and its word, as in {example}.", text.at, text.at + 1
            )
        if text.next in QUOTES:
            return Band(*band_ends(found), read_quoted(text))
        if not (plain := text.sees(_PLAIN_WORDS)):
            raise text.error(f"A word should come here, as in {example}.", text.at, text.at + 1)
        return Band(*band_ends(found), Quoted(plain.span(), text.words_until(plain.end())))

    if text.next != "{":
        raise text.error(f"The bands should come here, as in {example}.", text.at, text.at + 1)
    bands = text.between("{", "}", lambda: text.listed(band))
    results = [band.result for band in bands if isinstance(band.result, Quoted) and not band.result.blanks]
    words = tuple(dict.fromkeys(result.opening for result in results))
    text.words.update(words)
    return BandsText(text.place(roll.at[0]), roll, bands, words if len(results) == len(bands) else None)
