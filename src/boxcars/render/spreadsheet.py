"""CSV that a spreadsheet opens as it was written: it runs no formula, sees no date and loses no digit."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

BYTE_ORDER_MARK = "\ufeff"
"""Without this at the start of a file, Excel misreads whatever is not ASCII."""

_MOST_DIGITS = 15
_PLAIN_NUMBER = re.compile(rf"-?(0|[1-9][0-9]{{0,{_MOST_DIGITS - 1}}})(\.[0-9]+)?")
_FORMULA = r"\s*[=+\-@＝＋－＠]"  # noqa: RUF001
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_NUMBER_OR_DATE = (
    r"([0-9]+ )?[0-9]+( ?[-/:.] ?[0-9]+)+|[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+|%)?|\([0-9]+\)"
    rf"|[0-9]+[-/ ]{_MONTH}|{_MONTH}[-/ ]?[0-9]+"
)
_MISREAD = re.compile(rf"[\t\r]|{_FORMULA}|\s*({_NUMBER_OR_DATE})\s*$", re.IGNORECASE)
# Where semicolons part the cells, quotes that open in mid-line are ignored, and this is a cell of its own.
_FORMULA_WITHIN = re.compile(rf"(?<=;)(?={_FORMULA}[^;]*;)")
_SEPARATOR = re.compile(r'[",;\t\r\n]')


def csv_lines(rows: Iterable[Iterable[object]], end: str = "\n") -> str:
    """Return rows as CSV. Only `int`, `float` and `Fraction` are numbers, and `None` is an empty cell."""
    return "".join(",".join(map(_cell, row)) + end for row in rows)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Fraction):  # 1/2 would be a date
        value = value.numerator if value.denominator == 1 else float(value)
    if isinstance(value, float):
        return repr(value)
    text = f"{Decimal(value):f}" if type(value) is int else str(value)  # str refuses a very long integer
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    guard = "'" if _MISREAD.match(text) else ""
    text = guard + _FORMULA_WITHIN.sub("'", text)
    return '"' + text.replace('"', '""') + '"' if _SEPARATOR.search(text) else text
