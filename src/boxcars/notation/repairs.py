"""Spellings from other tools and from plain speech. They are refused, and offered again in our own."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeAlias

from boxcars.errors import closest
from boxcars.notation.scanner import fold
from boxcars.notation.syntax import Vocabulary

LONGEST = 300
_MOST_TRIED = 80
_Repair: TypeAlias = tuple[str, str | Callable[[re.Match[str]], str]]

_COMMENT = re.compile("#.*")
_SMALL = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_HOW_MANY = rf"(\d+|{'|'.join(_SMALL)})"
_FACE = rf"(?:\d+|{'|'.join(_SMALL)})(?:e?s|'s)?\b"
_FACES = rf"({_FACE}(?:\s*(?:,|and|or|&)\s*{_FACE})*)"
_ENDS = {"highest": "h", "high": "h", "best": "h", "top": "h", "lowest": "l", "low": "l", "worst": "l"}
_DIE = r"d(?:\d+|%|f)"
_POOL = rf"(?:{_DIE}|d\{{[^{{}}]*\}})[!a-z<>=\d]*"
"""A die with the modifiers that touch it."""
_BONUS = r"((?:\s*[-+]\s*\d+)*)"
_NEW_ROLL = r"((?:^|\n)\s*(?:/r(?:oll)?\s+)?|;\s*)"
_ROLL_ENDS = r"(?=\s*(?:$|[;#\n]))"
_UNIT = r"(?:[smhdw]|(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|turn)s?)(?![a-z])"
_TIME = rf"((?:[\d.]+\s*{_UNIT}\s*)+)"
_ADVANTAGE = r"\b(?:with\s+)?(?:adv(?:antage)?|(dis(?:adv(?:antage)?)?))\b"
_MEANS_SOMETHING = re.compile(
    r"[0-9]|\b(?:(?:adv|dis|(?:dis)?advantage|drop|keep|highest|lowest|best|worst|twice|thrice|against|versus"
    rf"|vs|until|plus|minus|times|half|halved?|(?:doub|trip)led?|success(?:es)?|ac|dc|{'|'.join(_SMALL)})\b"
    r"|re-?roll|explod)",
    re.IGNORECASE,
)


def means_something(rest: str) -> bool:
    """Say whether words after a roll may have been meant to change it, so that a comment would lose them."""
    return bool(_MEANS_SOMETHING.search(rest))


def _number(word: str | None) -> int | str:
    return _SMALL.get(word.lower(), word) if word else 1


def _keep(found: re.Match[str]) -> str:
    return f"{found[1][0]}{_ENDS[found[3].lower()]}{_number(found[2] or found[4])}".lower()


def _faces(words: str) -> str:
    faces = [str(_number(word)) for word in re.findall(_HOW_MANY, words, re.IGNORECASE)]
    return f"{{{','.join(faces)}}}" if faces[1:] else faces[0]


def _parity(found: re.Match[str]) -> str:
    faces = range(2 if found[3].lower() == "even" else 1, int(found[2]) + 1, 2)
    return f"{found[1]}{{{','.join(map(str, faces))}}}"


def _advantage(found: re.Match[str]) -> str:
    """Give advantage to the d20 of its own roll or, if that has none, to its only die."""
    roll = found[1].rstrip() + found[3] if found[1].strip() else found[1] + found[3].lstrip()
    dice = list(re.finditer(rf"(?<![\w)])\d*({_DIE})\b", roll, re.IGNORECASE))
    dice = [die for die in dice if die[1].lower() == "d20"] or dice
    if len(dice) != 1 or not re.fullmatch(r"1?d.+|2d20", dice[0][0], re.IGNORECASE):
        return found[0]
    return f"{roll[: dice[0].start()]}2{dice[0][1]}k{'l' if found[2] else 'h'}1{roll[dice[0].end() :]}"


_SAME_ROLL = r"((?:(?!\bvs\b)[^;,#\n])*)"
_REPAIRS: tuple[_Repair, ...] = (
    (rf"(?:^|(?<=[;,\n])|(?<=\bvs)){_SAME_ROLL[:-1]}?){_ADVANTAGE}{_SAME_ROLL}", _advantage),
    (
        rf",?\s*\b(?:and\s+)?(drop|keep)(?:ping|ing)?\s+(?:the\s+)?{_HOW_MANY}?\s*({'|'.join(_ENDS)})\b"
        rf"(?:\s+{_HOW_MANY}\b)?(?:\s+(?:die|dice)\b)?",
        _keep,
    ),
    (
        rf"\b(?:the\s+)?({'|'.join(_ENDS)})\s+(?:{_HOW_MANY}\s+)?of\s+(\d+{_POOL})",
        lambda found: f"{found[3]}k{_ENDS[found[1].lower()]}{_number(found[2])}",
    ),
    (r"\s*\bkeep\s+(\d+)\b", r"kh\1"),
    (r"\s*\bdrop\s+(\d+)\b", r"dl\1"),
    (
        rf"({_POOL}){_BONUS}\s*[-−–]\s*(\d*)([lh])\b",
        lambda found: f"{found[1]}d{found[4].lower()}{found[3] or 1}{found[2]}",
    ),
    (rf",?\s*\bre-?roll(?:ing)?\s+{_FACES}(?:\s+once)?", lambda found: f"ro{_faces(found[1])}"),
    (rf",?\s*\bre-?roll(?:ing)?\s+{_FACES}(?!\s+once)", lambda found: f"rr{_faces(found[1])}"),
    (
        rf",?\s*\bexplod(?:e|es|ing)\b(?:\s+(?:on\s+)?{_FACES})?",
        lambda found: f"!{_faces(found[1]) if found[1] else ''}",
    ),
    (rf"({_POOL})((?:\s*[-+]\s*\d+)+)((?:k[hl]?|d[hl]|r[or])\d+|!\d*)", r"\1\3\2"),
    (rf"({_POOL})\s+(\d+)\+(?!\s*\w)", r"\1 count>=\2"),
    (r"(?:\b(?:against|versus|vs\.?)\s+)?\b[ad]c\s*(\d+)", r">= \1"),
    (r"\b(?:against|versus|vs\.|v\b\.?)", "vs"),
    (r"(d([1-9]|1\d|20)\b.*\bcount)\s*(even|odd)\b", _parity),
    (
        r"(?<![\w.])([a-z_]+)\s+in\s*\{([-\d,\s]+)\}",
        lambda found: "(" + " or ".join(f"{found[1]} = {n.strip()}" for n in found[2].split(",")) + ")",
    ),
    (r"([*/×÷]\s*\d+),(?!000\b)(?=\d+\b(?!\s*d))", r"\1."),
    (r"(?<![\w.,])(\d+),(?!000\b)(?=\d+\s*[*×])", r"\1."),
    (r"(?<![\w.])([1-9]\d{0,2}),(?=\d{3}\b)", r"\1"),
    (r"\bplus\b", "+"),
    (r"\bminus\b", "-"),
    (r"\s+(?:with|and)(?=\s+[a-z]{3})", ""),
    (rf"{_NEW_ROLL}!?roll\s+", r"\1"),
    (r"\btwice\b", "2x"),
    (rf"{_NEW_ROLL}([^;\n]*?)\s+doubled?{_ROLL_ENDS}", r"\1(\2) * 2"),
    (rf"{_NEW_ROLL}([^;\n]*?)\s+hal(?:f|ved){_ROLL_ENDS}", r"\1floor((\2) / 2)"),
    (
        rf"{_NEW_ROLL}([^;#\n]*?[a-z][^;#\n]*?)\s+(?:x\s*(\d+)|(\d+)\s*(?:x|times))(?=\s*(?:$|[;#\n]|until\b|vs\b))",
        r"\1\3\4x \2",
    ),
    (rf"{_NEW_ROLL}([^;#\n]*?[a-z][^;#\n]*?)\s+x\s*(\d+){_ROLL_ENDS}", r"\1(\2) * \3"),
    (rf"{_NEW_ROLL}x?(\d+)\s+(?=\d*{_DIE}|[a-z]{{2}})", r"\1\2x "),
    (rf"{_NEW_ROLL}(\d+)\s*(?=\()", r"\1\2x "),
    (r"(?<![\w)])(\d+)\s*(?=\()", r"\1 * "),
    (r"(?<=\))\s*(?=\(|\d+\b)", " * "),
    (r"(?<![a-z])\(((?:[^()]|\([^(),]*\))*,(?:[^()]|\([^(),]*\))*)\)", r"{\1}"),
    (r"(?:^|(?<=d))\[([^\[\]]*,[^\[\]]*)\]", r"{\1}"),
    (r"(?<=[{,])(\s*\d+)\s*(?:-|\.\.\.)\s*(\d+)(?=\s*[,}])", r"\1 to \2"),
    (r"(?<![{,\d])(\s\d+)\s*(?:to|\.\.\.)\s*(\d+)\b(?![^{]*\})", r"\1..\2"),
    (
        rf"{_NEW_ROLL}([^;\n]*\buntil\b[^;\n]*?)\s+vs\s+([^;\n]*\buntil\b[^;\n]*?){_ROLL_ENDS}",
        r"\1(\2) vs (\3)",
    ),
    (
        rf",?\s*(?:\b(?:at|taking|with)\s+)?(?<![\d.]){_TIME}(?:(?:a|an|per|each|/)\s*round|each)\b",
        lambda found: f" every {found[1].strip()}",
    ),
    (r"(\bevery\s+\d+)(?:h|:)(\d\d)\b", r"\1h\2m"),
    (r"(\bevery\s+)(\d*)[.,](\d+)", lambda found: f"{found[1]}{found[2] or 0}.{found[3]}"),
    (r"(\bevery\s+)(?:1/2|half)(?:\s+an?\b)?", r"\g<1>0.5"),
    (rf"({_UNIT})\s+and(?=\s+\d)", r"\1"),
    (r"\bin\s+(\d+)\s+rounds?\b", r"within \1"),
    (r"(\bwithin\s+\d+)\s+rounds?\b", r"\1"),
    (r"(\buntil\s+\d+)\s+(?:successes|hits|points)\b", r"\1"),
    (r"(?<=[\w\]])\s+\(\s*([^\W\d][^()]*?[-+−–]\s*\d+|[^\W\d][^()\d]*)\s*\)", r" \1"),
    (r"(?<=[^\W\d]):(?=\s*[-+−–])|,(?=\s*(?:[-+−–]\s*\d|[^\W\d][^\d,]*[-+−–]\s*\d))", ""),
)


def _without_average(found: re.Match[str]) -> str:
    """Take out the average, rounded down, that a stat block prints before its dice: `16 (3d8+3)`."""
    average, roll, count, sides, bonus, kind = found.groups()
    if int(average) != int(count) * (int(sides) + 1) // 2 + int(fold("".join((bonus or "0").split()))):
        return found[0]
    if kind:
        return f"({roll})[{kind}]"
    return roll if found[0] == found.string.strip() else f"({roll})"


_FOREIGN_DIE = "[wtkкдnzδζ]"
_HABITS: tuple[tuple[str, _Repair], ...] = (
    (
        "The letter for a die is d.",
        (rf"(?:(?<![\w)\]}}.])(\d+)|((?:^|[-+*/({{;,\n])\s*)){_FOREIGN_DIE}(?=\d|%)", r"\1\2d"),
    ),
    (
        "A die needs its sides, and games that leave them out mean a d6.",
        (r"(?<![\w.])(?<!every )(\d+d)(?=\s*(?:$|[-+−–*×/<>=;,)#\n]|vs\b))", r"\g<1>6"),
    ),
    (
        "In a stat block, the number before the dice is their average, and is not part of the roll.",
        (
            r"(?:hit:\s*)?(?<![\w)])(\d{1,9})\s*\(\s*((\d{1,9})d(\d{1,9})\s*([-+−–]\s*\d{1,9})?)\s*\)"
            r"(?:\s+(\w+)\s+damage\.?)?",
            _without_average,
        ),
    ),
)
"""Spellings that have only one meaning, each with the reason for its repair. They are repaired first."""


@cache
def _patterns() -> list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]]:
    return [(re.compile(pattern, re.IGNORECASE), change) for pattern, change in _REPAIRS]


def _labelled(text: str, games: Vocabulary) -> Iterator[str]:
    """Yield ways to write `Shaken -1` or `-1 Shaken` as `-1[Shaken]`. The game's own words stay."""
    rolls = [
        found for word in re.findall(r"[a-z][a-z_.-]*", text.lower()) if (found := games.signature(word))
    ]
    own = {
        name for roll in rolls for each in roll.parameters for name in (each.name, *each.names, *each.choices)
    }

    def plain(word: str) -> bool:
        word = word.lower()
        is_slip = len(word) > 3 and closest(word, own, likeness=0.8)
        return not (word in own or is_slip or means_something(word) or games.signature(word))

    def before(found: re.Match[str]) -> str:
        words = found[1].split()
        kept = max((place + 1 for place, word in enumerate(words) if not plain(word)), default=0)
        label = f"{found[2]}{found[3]}[{' '.join(words[kept:])}]"
        return " ".join([*words[:kept], label]) if words[kept:] else found[0]

    def after(found: re.Match[str]) -> str:
        words = found[3].split()
        kept = next((place for place, word in enumerate(words) if not plain(word)), len(words))
        label = f"{found[1]}{found[2]}[{' '.join(words[:kept])}]"
        return " ".join([label, *words[kept:]]) if kept else found[0]

    def bracketed(found: re.Match[str]) -> str:
        return f"[{found[1]}]" if all(map(plain, found[1].split())) else found[0]

    words, number = r"((?:[^\W\d_][^\W\d]*)(?:\s+[^\W\d_][^\W\d]*)*)", r"([-+−–])\s*(\d+(?:d\d+)?)\b"
    yield re.sub(rf"(?<=\s){words}\s*{number}(?!\[)", before, text)
    yield re.sub(rf"{number}\s+{words}(?![\w=])", after, text)
    yield re.sub(r"(?<=\d)\s+([^\W\d_]{3,})(?=\s*[-+])", bracketed, text)
    yield re.sub(rf"(?<=\d)\s*\({words}\)", bracketed, text)


def repaired(
    typed: str, games: Vocabulary, reads: Callable[[str], bool], habits_only: bool
) -> tuple[list[str], list[str]]:
    """Return the texts that the fewest repairs make readable, and the reasons that are known."""
    text, reasons = _COMMENT.sub("#", typed), []
    for reason, (pattern, change) in _HABITS:
        if (changed := re.sub(pattern, change, text, flags=re.IGNORECASE)) != text:
            text = changed
            reasons.append(reason)

    def with_comments(text: str) -> str:
        first, *others = re.sub(" +", " ", text).split("#")
        return first + "".join(map(str.__add__, _COMMENT.findall(typed), others))

    if reasons and reads(text):
        return [with_comments(text)], reasons
    fixes = [] if habits_only else _nearest_readable(text, games, reads)
    return list(map(with_comments, fixes)), reasons


def _nearest_readable(typed: str, games: Vocabulary, reads: Callable[[str], bool]) -> list[str]:
    """Search breadth first, with one more repair at each level."""
    level, seen = [typed], {typed}
    while level and len(seen) < _MOST_TRIED:
        changed = [pattern.sub(change, text) for text in level for pattern, change in _patterns()]
        labelled = [other for text in level for other in _labelled(text, games)]
        level = [text for text in dict.fromkeys([*changed, *labelled]) if text not in seen]
        seen.update(level)
        if fixes := list(filter(reads, level)):
            # Of two ways to label, the first is enough, and a word that means something is never a label.
            return [fixes[0], *(fix for fix in fixes[1:] if fix.count("[") == typed.count("["))][:3]
    return []
