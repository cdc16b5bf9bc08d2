"""The tables among some lines, each with its die, and with one row for every result of that die."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from boxcars import limits
from boxcars.errors import BoxcarsError
from boxcars.notation.dice import digit_by_digit, digit_results
from boxcars.notation.scanner import fold
from boxcars.rulebook.gm_tables.lines import Line, Run, is_row, row_within, runs_in

_TERM = r"([0-9]{0,2})\s?[dw]([0-9]{1,6}|%)"
_DICE = re.compile(rf"(?<![\w-]){_TERM}(?:\s*\+\s*{_TERM})*(?P<added>(?: ?\+ ?|-)[0-9]{{1,3}})?(?!\w)")
_DIGIT_DIE = re.compile(r"([468])\1\1?")
_DATE = re.compile(r"[0-9]{1,4}[-./ ]+[^\W\d]{3,4}\b|[^\W\d]{3,4}[-. ]+[0-9]|[0-9]+[-./][0-9]+[-./][0-9]+")
_NUMBER = re.compile(r"[0-9]{1,7}")
_LONGEST_TITLE = 60
_MOST_COLUMNS = 10


class TableDie(NamedTuple):
    name: str
    formula: str
    results: Sequence[int]


class Row(NamedTuple):
    line: int
    numbers: str
    """As they were typed."""
    run: Run
    text: str


class RandomTable(NamedTuple):
    title: str
    die: TableDie
    rows: list[Row]


class TableError(BoxcarsError):
    def __init__(self, source: str, line: int, cause: str) -> None:
        super().__init__(f"{source}, line {line}: {cause}")
        self.line = line


def tables_in(lines: list[Line], source: str) -> list[RandomTable]:
    return [_table(above, body, source) for above, body in _blocks(lines, source)]


def _start(line: Line) -> float:
    """Return a row's lowest number, with a lone 00 as 100."""
    return float(runs_in(line.cells[0])[0].low or 10 ** len(line.cells[0]))


def _blocks(lines: list[Line], source: str) -> Iterator[tuple[list[Line], list[Line]]]:
    """Yield each table's rows, with the lines above them. After text, numbers that restart begin another."""
    above: list[Line] = []
    body: list[Line] = []
    between: list[Line] = []
    for are_rows, group in groupby(lines, is_row):
        found = list(group)
        if not are_rows:
            between = found
            continue
        if len(found) > 2 and _start(found[0]) > _start(found[1]) < _start(found[2]) and _is_title(found[0]):
            between.append(found[0]._replace(cells=(" ".join(found.pop(0).cells),)))
        if body and _start(found[0]) > _start(body[-1]):
            body[-1] = _continued(body[-1], between, above, source)
            body += found
        else:
            if len(body) > 1:
                rest = _rest_of_last_row(body, between[:-1])
                yield above, [*body[:-1], _continued(body[-1], rest, above, source)]
                between = between[len(rest) :]
            above, body = between if len(body) > 1 else [*above, *between], found
        between = []
    if len(body) > 1:
        for line in between[:1]:
            _refuse_unread(line, above, source)
        yield above, [*body[:-1], _continued(body[-1], _rest_of_last_row(body, between), above, source)]


def _rest_of_last_row(body: list[Line], after: list[Line]) -> list[Line]:
    """Return the lines right under a table, if they go on with a sentence or other rows wrap too."""
    under = [
        line
        for number, line in enumerate(after, body[-1].number + 1)
        if line.number == number and len(line.cells) == 1 and not line.is_heading
    ]
    goes_on = any(line.cells[0][0].islower() or line.cells[0][0].isdigit() for line in under[:1])
    return under if goes_on or any(row.is_wrapped for row in body) else []


def _is_title(line: Line) -> bool:
    """Say whether a line above the first row may be a title such as "100 Trinkets"."""
    return line.cells[0].isdigit() and not line.cells[0].startswith("0")


def _continued(row: Line, lines: list[Line], above: list[Line], source: str) -> Line:
    """Add the lines that a long row was wrapped on to."""
    for line in lines:
        _refuse_unread(line, above, source)
    more = [line.cells[0] for line in lines if len(line.cells) == 1 and not line.is_heading]
    if not more or len(row.cells) != 2:
        return row
    return row._replace(cells=(row.cells[0], " ".join([row.cells[1], *more]).strip()), is_wrapped=True)


def _refuse_unread(line: Line, above: list[Line], source: str) -> None:
    """Refuse what looks like a row but has no numbers. A header that is repeated is no row."""
    if (
        len(line.cells) > 1
        and re.search("[0-9]", line.cells[0])
        and line.cells not in [each.cells for each in above]
    ):
        advice = "Write them as 7, 1-5 or 9+."
        if _DATE.match(line.cells[0]):
            advice = (
                "A spreadsheet may have made a date of them: format that column as text, and type them again."
            )
        raise TableError(
            source, line.number, f'cannot read "{line.cells[0]}" as the numbers of a row. {advice}'
        )


def _table(above: list[Line], body: list[Line], source: str) -> RandomTable:
    headers = [line for line in above if len(line.cells) > 1]
    if above and _DATE.match(above[-1].cells[0]) and not _DICE.search(fold(above[-1].cells[0])):
        _refuse_unread(above[-1], [], source)
    header = (
        above[-1].cells if above and (above[-1] in headers or _DICE.match(fold(above[-1].cells[0]))) else ()
    )
    texts = above[:-1] if header else above
    titles = [line for line in texts if line.is_heading][-1:] or [
        line for line in texts if len(line.cells) == 1 and len(line.cells[0]) <= _LONGEST_TITLE
    ]
    title = titles[0].cells[0] if titles else ""
    header, body = _with_ends_joined(header, body)
    rows = _with_top_face([row for line in body for row in _rows(line, header, source)])
    if all(row.run == (1, 1) for row in rows):  # a Markdown list may number every item 1
        rows = [row._replace(run=Run(n, n)) for n, row in enumerate(rows, 1)]
    rows.sort(key=lambda row: row.run)
    if (unfolded := _unfolded(rows)) and not _die_above(above, rows):
        if not _die_above(above, unfolded):
            cause = (
                f"row {unfolded[len(rows)].numbers} may stand beside row {rows[0].numbers}, or be its text."
            )
            raise TableError(source, rows[0].line, f"{cause} Name the die above the first row, as in d20.")
        rows = unfolded
    die = _stated_die(header[0] if header else "", rows) or _die_above(texts, rows) or _die_of(rows, source)
    _refuse_gaps_and_overlaps(rows, die, source)
    return RandomTable(title or (header[1] if len(header) == 2 else ""), die, rows)


def _with_ends_joined(header: tuple[str, ...], body: list[Line]) -> tuple[tuple[str, ...], list[Line]]:
    """Read two columns such as From and To as one, if each row starts just after the last one's end."""
    if not all(len(line.cells) > 2 and all(map(_NUMBER.fullmatch, line.cells[:2])) for line in body):
        return header, body
    ends = [(int(line.cells[0]), int(line.cells[1])) for line in body]
    if all(low == high for low, high in ends) or any(a[1] + 1 != b[0] for a, b in pairwise(ends)):
        return header, body
    joined = [line._replace(cells=("-".join(line.cells[:2]), *line.cells[2:])) for line in body]
    return header[:1] + header[2:], joined


def _unfolded(rows: list[Row], columns: int = _MOST_COLUMNS) -> list[Row]:
    """Return the rows of a table that is printed in columns, as in `1 Rain 4 Snow`, or none if it is not."""
    left, right, last = list(rows), list[Row](), rows[-1].run.high
    for place, row in enumerate(rows):
        if not (found := row_within(row.text, last + 1)):
            break
        own, numbers, beside = found
        left[place] = row._replace(text=own)
        right.append(Row(row.line, numbers, runs_in(numbers)[0], beside))
        last = right[-1].run.high
    if columns < 2 or len(right) < max(len(rows) - 1, 2):
        return []
    return left + (_unfolded(right, columns - 1) or right)


def _rows(line: Line, header: tuple[str, ...], source: str) -> Iterator[Row]:
    """Yield a line's rows. Where the header repeats its die, the table goes on in further columns."""
    starts = [place for place, name in enumerate(header) if name == header[0]] or [0]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        if not any(cells := line.cells[start:end]):
            continue
        names = [name for name in header[start:end][1:] if name]
        said = [cell for cell in cells[1:] if cell]
        if len(names) > 1 and len(cells) <= len(header[start:end]):
            pairs = zip(header[start:end][1:], cells[1:], strict=False)
            said = ["; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)]
        if not any(said):
            raise TableError(
                source, line.number, f"row {cells[0]} has no result. Give it one, such as Nothing."
            )
        if not (runs := runs_in(cells[0])):
            raise TableError(source, line.number, f'cannot read "{cells[0]}" as the numbers of a row.')
        for run in runs:
            if run.low > run.high:
                raise TableError(
                    source, line.number, f"row {cells[0]} runs downward. Put the lower number first."
                )
            yield Row(line.number, cells[0], run, ", ".join(said))


def _with_top_face(rows: list[Row]) -> list[Row]:
    """Read a last row of 0 or 00 as the highest face."""
    *others, last = rows
    top = max(row.run.high for row in others) + 1
    return (
        [*others, last._replace(run=Run(top, top))] if last.run == (0, 0) and top in (10, 100, 1000) else rows
    )


def _stated_die(text: str, rows: list[Row]) -> TableDie | None:
    if not (found := _DICE.search(fold(text))):
        return None
    terms = [
        (int(count or 1), 100 if sides in ("%", "00") else int(sides))
        for count, sides in re.findall(_TERM, found[0])
    ]
    if not all(count and sides for count, sides in terms):
        return None
    count, sides = terms[0]
    added = int((found["added"] or "0").replace(" ", ""))
    if (count, len(terms), added) == (1, 1, 0):
        if _DIGIT_DIE.fullmatch(str(sides)) and rows[0].run.low != 1:
            return _digit_die(str(sides))
        if sides in (10, 100, 1000) and (rows[0].run.low, rows[-1].run.high) == (0, sides - 1):
            return _from_zero(sides)
    return _sum_of(terms, added)


def _sum_of(terms: list[tuple[int, int]], added: int = 0) -> TableDie:
    formula = " + ".join(f"{count}d{sides}" for count, sides in terms) + (f"{added:+}" if added else "")
    dice, highest = sum(count for count, _ in terms), sum(count * sides for count, sides in terms)
    name = formula.removeprefix("1") if dice == 1 else formula
    return TableDie(name, formula, range(dice + added, highest + added + 1))


def _from_zero(sides: int) -> TableDie:
    return TableDie(f"d{sides}", f"1d{{0 to {sides - 1}}}", range(sides))


def _digit_die(digits: str) -> TableDie:
    return TableDie(f"d{digits}", digit_by_digit(digits), digit_results(digits))


def _die_above(lines: list[Line], rows: list[Row]) -> TableDie | None:
    """Return a die that the title or the prose names, if the rows start and end as it does."""
    first, last = rows[0].run, rows[-1].run
    named = (found[0] for line in reversed(lines) for found in _DICE.finditer(fold(" ".join(line.cells))))
    for die in filter(None, (_stated_die(text, rows) for text in named)):
        starts = first.low == die.results[0] or (first.low == -math.inf and die.results[0] <= first.high)
        ends = last.high == die.results[-1] or last.high == math.inf
        if starts and ends:
            return die
    return None


def _die_of(rows: list[Row], source: str) -> TableDie:
    """Return the die that gives just these numbers: 1 to 8 is a d8, 2 to 12 is 2d6, and 11 to 66 is d66."""
    low, high = rows[0].run.low, rows[-1].run.high
    if isinstance(low, int) and isinstance(high, int) and high <= limits.SIDES:
        if _DIGIT_DIE.fullmatch(str(high)) and str(low) == "1" * len(str(high)):
            return _digit_die(str(high))
        if low == 0 and high in (9, 99, 999):
            return _from_zero(high + 1)
        if low == 1 or (1 < low <= 4 and high % low == 0 and high // low in (4, 6, 8, 10, 12, 20)):
            return _sum_of([(low, high // low)])
    ends = f"{rows[0].numbers} to {rows[-1].numbers}"
    message = f"rows from {ends} do not say which dice to roll. Name them above the first row, as in 2d6."
    raise TableError(source, rows[0].line, message)


def _refuse_gaps_and_overlaps(rows: list[Row], die: TableDie, source: str) -> None:
    for before, row in zip([None, *rows], [*rows, None], strict=True):
        if before and row and row.run.low <= before.run.high:
            cause = f"row {row.numbers} overlaps row {before.numbers}, in line {before.line}."
            raise TableError(source, row.line, f"{cause} Give each number one row.")
        after = bisect_right(die.results, before.run.high) if before else 0
        if missing := die.results[after : bisect_left(die.results, row.run.low) if row else None]:
            numbers = f"{missing[0]} to {missing[-1]}" if len(missing) > 1 else missing[0]
            near = row or rows[-1]
            cause = f"there is a gap {'before' if row else 'after'} row {near.numbers}"
            raise TableError(
                source, near.line, f"{cause}: {die.name} can give {numbers}. Add a row, or widen one."
            )
