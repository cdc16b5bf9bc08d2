"""Why a line is not TOML, in plain words, and the line that was likely meant."""

import re
from collections.abc import Iterator

import tomli

from boxcars import limits
from boxcars.errors import BoxcarsError

_LONG_NUMBER = re.compile(r"[0-9_]{600}")
_VALUE = re.compile(r"""(=\s*)([^\s"'\[{][^"\n,}#]*?)(\s*(?:[,}#]|$))""")
_BARE_ITEM = re.compile(r'([\[,]\s*)([A-Za-z][\w ]*?)(?=\s*[,\]](?:[^"]*"[^"]*")*[^"]*$)')
_LONGEST_LINE, _LONGEST_FILE = 300, 100_000


def _mends(line: str, heading: str) -> Iterator[tuple[str, str]]:
    """Yield each cause that may fit the line, and the line with it put right."""
    has_words_for_keys = heading.startswith("[bands") or ".rows" in heading
    yield 'text goes in "straight quotes"', re.sub("[“”]", '"', line)
    yield "a key takes one =", re.sub(r"^(\s*\w+\s*)==", r"\1=", line)
    if line.count('"') % 2:
        yield "a quote is never closed", re.sub(r"(\s*\}?\s*\]?,?\s*)$", r'"\1', line, count=1)
        yield "a quote is never opened", re.sub(r"""(=\s*)(?=[^\s"\[{][^"]*"[^"]*$)""", r'\1"', line, count=1)
        for end in re.finditer(r"\s*[,}\]]", line):
            yield "a quote is never closed", f'{line[: end.start()]}"{line[end.start() :]}'
        for start in re.finditer(r"[=,\[]\s*(?=\w)", line):
            yield "a quote is never opened", f'{line[: start.end()]}"{line[start.end() :]}'
    yield "a comma is missing", re.sub(r"""(["}0-9])\s+(?=["{]|[a-z_]+ *=)""", r"\1, ", line, count=1)
    for gap in re.finditer(r"""(?<=["}0-9])\s+(?=["{0-9]|[a-z_]+ *=)""", line):
        yield "a comma is missing", f"{line[: gap.start()]},{line[gap.start() :]}"
    yield "a comma is missing at the end", re.sub(r"\s*(#.*)?$", r", \1", line, count=1).rstrip()
    yield "a comma comes too many", re.sub(r",\s*(\}|$)", r" \1", line, count=1).rstrip()
    if not has_words_for_keys:
        yield (
            "this needs one number, the lowest that counts",
            re.sub(r"(=\s*[0-9]+)(?:\+| or (?:[0-9]+|more))(?=\s*(?:[,}#]|$))", r"\1", line),
        )
    yield (
        "a change is written out in full",
        re.sub(r'(\w+)\s*([-+*/])=\s*"?([^"]*)"?', r'\1 = "\1 \2 \3"', line),
    )
    yield (
        "true and false take small letters",
        re.sub(r"(=\s*)(True|False|TRUE|FALSE)\b", lambda m: m[0].lower(), line),
    )
    for value in _VALUE.finditer(line):
        yield "text and formulas go in quotes", f'{line[: value.start(2)]}"{value[2]}"{line[value.end(2) :]}'
    yield "each word in a list goes in quotes", _BARE_ITEM.sub(r'\1"\2"', line)
    if not has_words_for_keys:
        yield "a name has _ for a space", re.sub(r"^\s*\w[\w ]*\w(?=\s*=)", _joined_up, line)
    yield (
        "a name with spaces or signs goes in quotes",
        re.sub(r"^(\s*)([^=\"#\[{]*[^=\s])(\s*=)", r'\1"\2"\3', line),
    )
    yield "a key takes = and not a colon", re.sub(r"^(\s*\w+)\s*:", r"\1 =", line)
    yield "a key takes = and not a colon", re.sub(r"([{,]\s*\w+)\s*:", r"\1 =", line)
    yield "a bracket is never closed", line + "]"
    yield "a brace is never closed", re.sub(r"(,?\s*)$", r" }\1", line, count=1)


def _joined_up(name: re.Match[str]) -> str:
    return "_".join(name[0].lower().split())


def _fault(lines: list[str]) -> tuple[int, str] | None:
    """Return the line of the first mistake, and the reader's words for it."""
    try:
        tomli.loads("\n".join(lines))
    except tomli.TOMLDecodeError as error:
        return error.lineno, error.msg
    except (ValueError, RecursionError) as error:  # Python converts no integer of thousands of digits
        return next((n for n, line in enumerate(lines, 1) if _LONG_NUMBER.search(line)), 1), str(error)
    return None


def explained(text: str, source: str) -> BoxcarsError:
    """Return the error for a text that is not TOML."""
    lines = text.rstrip("\n").split("\n")
    number, said = _fault(lines) or (len(lines), "it ends too soon")
    if mend := len(text) < _LONGEST_FILE and _mended(lines, number):
        number, cause, meant = mend
        written = lines[number - 1].strip()
        found = BoxcarsError(
            f"{source}, line {number}: {cause}. Write: {meant}", written, 0, len(written), [meant]
        )
    else:
        found = BoxcarsError(f"{source}, line {number}: {_cause(lines, number, said)}.")
    found.line = number
    return found


def _mended(lines: list[str], number: int) -> tuple[int, str, str] | None:
    """Return the line at fault, the cause, and the first change to it with which the reader gets further."""
    # A lost comma or bracket shows only on the next line that is not blank.
    earlier = [n for n in range(1, number) if lines[n - 1].strip()[:1] not in ("", "#")][-1:]
    for place in [number, *earlier]:
        if len(written := lines[place - 1]) >= _LONGEST_LINE:
            continue
        for cause, mended in dict.fromkeys(_mends(written, _heading(lines, place))):
            if mended != written:
                later = _fault([*lines[: place - 1], mended, *lines[place:]])
                if later is None or later[0] > number + 1:
                    return place, cause, mended.strip()
    return None


def _heading(lines: list[str], number: int) -> str:
    return next((line.strip() for line in reversed(lines[:number]) if re.match(r"\s*\[+[a-z]", line)), "")


def _cause(lines: list[str], number: int, said: str) -> str:
    """Return the cause of a mistake that no change to one line mends."""
    line = lines[number - 1]
    if "Cannot overwrite" in said or "twice" in said:
        if _heading(lines, number).endswith(".turn]") and "=" in line:
            return (
                "a name comes only once in a turn. Give the earlier line a name of its own, and use that here"
            )
        return "this name or section is given twice. Take one out"
    if _LONG_NUMBER.search(line):
        return f"this number is past the limit of {limits.DIGITS} digits. Use a smaller one"
    if line.startswith("{\\rtf"):
        return "this is a word processor's document, not a game file. Save it as plain text"
    return f'this is not valid TOML ({said}). Check the "straight quotes", commas and brackets'
