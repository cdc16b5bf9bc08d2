"""Tables as the text of a game file."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import PurePath

import tomli_w

from boxcars.errors import BoxcarsError
from boxcars.notation.parser import FUNCTIONS
from boxcars.notation.scanner import fold
from boxcars.notation.words import spell_band
from boxcars.rulebook.game import FORMAT
from boxcars.rulebook.gm_tables.lines import lines_of
from boxcars.rulebook.gm_tables.tables import RandomTable, tables_in
from boxcars.rulebook.sections import WORD, is_reserved

_DIE = r"(?:(?:[1-9][0-9]{0,2})?d|[1-9][0-9]{0,2}w)(?:[1-9][0-9]{0,3}|%)(?:k[hl][0-9])?"
_AMOUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})(?![.,]?[0-9]|-[a-z])"
_UNIT = r"(?:[cegpsxh]p|ft|lbs?)\b"
_DICE_IN_A_ROW = re.compile(
    rf"(?<![\w.]){_DIE}(?:\s*[-+]\s*(?:{_DIE}|{_AMOUNT})|\s*[*x]\s*{_AMOUNT})*(?:(?={_UNIT})|(?![\w%]))"
)
_SUFFIXES = (".md", ".markdown", ".csv", ".tsv")


def game_file_of(text: str, source: str, is_file: bool) -> str | None:
    """Return a game file with the text's tables, or None if it has none.

    The first table is the main roll. The game is named after the file or, for pasted text, after that table.
    """
    path = PurePath(source)
    if not (tables := tables_in(lines_of(text), source)):
        if path.suffix.lower() not in _SUFFIXES:
            return None
        raise BoxcarsError(
            f"{source} has no table to roll on. Start each row with its numbers, as in 1-5 or 6."
        )
    called = path.stem if is_file or path.suffix else tables[0].title
    sections: dict[str, object] = {}
    for table in tables:
        sections[_name(table.title, "_", taken={"main", *sections}) if sections else "main"] = _section(table)
    title = tables[0].title or called or "Random table"
    return tomli_w.dumps({"format": FORMAT, "name": _name(called, "-"), "title": title, "tables": sections})


def _name(words: str, joint: str, taken: Collection[str] = ()) -> str:
    """Make a name that the notation can read: "100 Wild Encounters" is wild-encounters."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    plain = re.sub(r"^(?:[\W_]|[0-9]*d[0-9]+|[0-9])+|\([0-9]*d[0-9%]+\)", "", plain)
    stem = joint.join(re.findall(r"[a-z][a-z0-9_]*", re.sub(r"[^a-z0-9]+(?=[0-9])", "_", plain)))[:40].strip(
        "-_"
    )
    names = [
        stem,
        f"{stem}{joint}table".lstrip(joint),
        *(f"{stem or 'table'}_{n + 2}" for n in range(len(taken))),
    ]
    return next(
        name
        for name in names
        if WORD.fullmatch(name) and not is_reserved(name) and name not in (*taken, *FUNCTIONS)
    )


def _section(table: RandomTable) -> dict[str, object]:
    """Rows that the die alone cannot reach are there for modifiers, so then the roll takes them."""
    die, rows = table.die, table.rows
    section: dict[str, object] = {"label": table.title} if table.title else {}
    section["roll"] = die.formula
    if rows[0].run.low < die.results[0] or rows[-1].run.high > die.results[-1]:
        section |= {"roll": f"{die.formula} + modifiers", "takes": ["modifiers"]}
    return section | {"rows": {spell_band(*row.run): _template(row.text) for row in rows}}


def _template(text: str) -> str:
    """Put each roll in braces. The text's own braces would be taken for one, so they become round."""
    text = text.translate(str.maketrans("{}", "()"))
    for dice in reversed(list(_DICE_IN_A_ROW.finditer(fold(text)))):
        formula = dice[0].translate(str.maketrans("xw", "*d", ","))
        formula = re.sub(r"\bd66\b", "(10*d6+d6)", formula)
        text = f"{text[: dice.start()]}{{{formula}}}{text[dice.end() :]}"
    return text
