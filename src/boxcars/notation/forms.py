"""The forms that name and branch: `let`, `if`, `best` and `repeat`."""

from collections.abc import Callable

from boxcars.errors import printable
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME
from boxcars.notation.syntax import BestText, IfText, LetText, LoopText, Namings, Syntax

_LET = "let hit = 1d20 in hit + hit"
_IF = "if 1d20 >= 10 then 2d6 else 0"
_BEST = "let a = 1d6 in best(a, 1d6)"
_LOOP = "from hp = 10, hits = 0 repeat hp = hp - 1d6, hits = hits + 1 until hp <= 0"
_LONGEST_LABEL = 24
_TAKEN = ("let", "in", "if", "then", "else", "given", "and", "or", "not", "vs", "until", "df")


def is_free_name(name: str) -> bool:
    """Say whether a user may give this name to something, as the notation has no need of it."""
    return bool(NAME.fullmatch(name)) and name not in _TAKEN and not (name[0] == "d" and name[1:2].isdigit())


def _read_naming(text: Reader, example: str) -> Namings:
    def one() -> tuple[str, Syntax]:
        text.carry_on()
        start, name = text.at, text.take(NAME)
        if not name or not text.skip("="):
            raise text.error(f"A name and = should come here, as in {example}.", start, text.at + 1)
        if not is_free_name(name[0]):
            message = f'"{name[0]}" already has a meaning in the notation. Choose another name.'
            raise text.error(message, *name.span())
        known = len(text.ranges)
        value = text.roll(alone=True)
        if (
            len(text.ranges) == known + 1
            and text.ranges[-1].at[1] == text.ended
            and text.ranges[-1].name == "number"
        ):
            text.ranges[-1] = text.ranges[-1].but(name=name[0], written=text.text[start : name.end()])
        text.names.append(name[0])
        return name[0], value

    return text.listed(one)


def read_let(text: Reader, start: int, body: Callable[[], Syntax]) -> LetText:
    known = len(text.names)
    with text.deeper():
        with text.across_lines():
            naming = _read_naming(text, _LET)
        text.expect("in", _LET)
        inside = body()
    del text.names[known:]
    return LetText(text.place(start), naming, inside)


def read_if(text: Reader, start: int) -> IfText:
    cases: list[tuple[Syntax, Syntax]] = []
    with text.deeper():
        while not cases or text.opener("if"):
            with text.across_lines():
                condition = text.at
                when = text.expression()
                text.turn_ranges(condition, 0)
                text.expect("then", _IF)
                cases.append((when, text.expression()))
            text.expect("else", _IF)
        otherwise = text.expression()
    return IfText(text.place(start), tuple(cases), otherwise)


def read_best(text: Reader, start: int) -> BestText:
    def option() -> tuple[Syntax, str | None]:
        begins, found = text.at, text.expression()
        written = printable(" ".join(text.since(begins).split()))
        text.label()  # one after a word, as in `= win [keep]`, belongs to no number
        return found, text.label_just_read() or (written if len(written) <= _LONGEST_LABEL else None)

    text.skip("best")
    if text.next != "(":
        raise text.error(f"best needs its options in brackets, as in {_BEST}.", start, text.ended)
    options, labels = zip(*text.between("(", ")", lambda: text.listed(option)), strict=True)
    if len(options) < 2:
        message = (
            f"best takes two or more options, as in {_BEST}. For the highest dice, write kh, as in 4d6kh3."
        )
        raise text.error(message, start, text.ended)
    return BestText(
        text.place(start), options, tuple(label or f"option {n}" for n, label in enumerate(labels, 1))
    )


def read_loop(text: Reader, start: int) -> LoopText:
    known, outer = len(text.names), text.in_loop
    with text.deeper():
        with text.across_lines():
            state = _read_naming(text, _LOOP)
            text.expect("repeat", _LOOP)
            own, text.in_loop = len(text.names), True
            turn = _read_naming(text, _LOOP)
        text.in_loop = outer
        del text.names[own:]
        text.expect("until", _LOOP)
        stop = text.expression()
    del text.names[known:]
    text.turn_ranges(start, 0)
    return LoopText(text.place(start), state, turn, stop)
