"""A game roll's own words: its reading, its costs, its verdict, and how its pool was made up."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

from boxcars.binding.context import Context, known
from boxcars.model.kinds import NUMBER, kind_of
from boxcars.model.numbers import Number, spell_number
from boxcars.model.tree import Call, Constant, If, Node, Operation, Text
from boxcars.notation.syntax import Apply, Named, Piece, Quoted
from boxcars.rulebook.game import MODIFIERS, VERDICT, WITH, Mechanic
from boxcars.rulebook.pieces import Pieces, parts_of
from boxcars.rulebook.sections import Clause, Formula

_UNSAID = Constant("")


class Deferred(Sequence[str]):
    """Lines that are worded when they are first read. Those of most rolls in a sweep never are."""

    def __init__(self, find: Callable[[], tuple[str, ...]], lock: Lock) -> None:
        self._find, self._lock = cache(find), lock

    def _lines(self) -> tuple[str, ...]:
        with self._lock:  # a parsed roll is shared, and its binder serves one thread at a time
            return self._find()

    def __getitem__(self, place: Any) -> Any:
        return self._lines()[place]

    def __len__(self) -> int:
        return len(self._lines())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._lines() == tuple(other)

    def __hash__(self) -> int:
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._lines(),)


def worded(
    ctx: Context, pieces: Pieces, mechanic: Mechanic, call: Call, can_wait: bool
) -> list[Sequence[str]]:
    """Return a roll's reading, working and costs: now or, if they can wait, when they are first read."""
    lock = Lock()
    finders = [partial(find, ctx, pieces, mechanic, call) for find in (_reading, _working, _spends)]
    return [Deferred(find, lock) if can_wait else find() for find in finders]


def said(ctx: Context, pieces: Pieces, text: Formula) -> str | None:
    """Return the text with its blanks filled in, unless one of them depends on the dice."""
    if "{" not in text.text:
        return text.text
    node = ctx.bind(pieces.template(text))
    return str(node.value) if isinstance(node, Constant) else None


def _reading(ctx: Context, pieces: Pieces, mechanic: Mechanic, call: Call) -> tuple[str, ...]:
    """Return every line of the reading that applies. A roll given as an argument is said as it was typed."""
    given = dict(call.arguments)
    typed, rolled = dict[str, Node](), list[str]()
    for parameter in mechanic.signature.parameters:
        name, value = parameter.name, str(given.get(parameter.name, parameter.default))
        if parameter.type == "roll":
            typed[name] = Constant(value[1:-1] if name in call.rolled else value)  # without its brackets
        elif name in call.rolled:
            rolled.append(f"{name} {value}")
    more = [f"a modifier of {value[1:-1]}" for value, _ in call.modifiers if isinstance(value, str)]
    if more:  # the file's lines speak of the others
        typed[MODIFIERS] = Constant(sum(value for value, _ in call.modifiers if isinstance(value, int)))
    lines, is_whole = [], True
    for when, text in mechanic.speech.reading:
        holds = Constant(1) if when is None else ctx.number(pieces.formula(when))
        if isinstance(holds, Constant) and not (holds.value or ctx.scope.checking):
            continue
        ctx.local = typed
        line = said(ctx, pieces, text)
        ctx.local = {}
        if line is not None and isinstance(holds, Constant):
            if holds.value:
                lines.append(line)
        elif not (rolled or more):
            raise _too_early(pieces, text if line is None or when is None else when)
        else:
            is_whole = False
    if not is_whole:  # the lines that would have given these numbers hang on the dice
        rolled[:0] = [f"{name} {value}" for name, value in given.items() if type(value) is int]
        more += [f"a modifier of {value:+}" for value, _ in call.modifiers if isinstance(value, int)]
    lines += [f"{name} is not used" for name in given if name not in mechanic.takes]
    return (*rolled, *lines, *more) if mechanic.speech.reading else ()


def _spends(ctx: Context, pieces: Pieces, mechanic: Mechanic, call: Call) -> tuple[str, ...]:
    """Return what each throw costs. A cost that hangs on a rolled argument is given too."""
    return tuple(
        said(ctx, pieces, text) or text.text
        for when, text in mechanic.speech.spends
        if when is None or known(ctx.number(pieces.formula(when))) != 0
    )


def condition(ctx: Context, pieces: Pieces, line: Clause) -> Node | None:
    """Return the line's condition, unless it cannot hold."""
    when = ctx.number(pieces.formula(line.when)) if line.when else Constant(1)
    return None if isinstance(when, Constant) and not when.value else when


def verdict(ctx: Context, pieces: Pieces, mechanic: Mechanic) -> Iterator[tuple[str, Node]]:
    """Yield a field of the roll's record for each phrase of its verdict. One that does not apply is empty."""
    for label, lines in ((VERDICT, mechanic.speech.verdict), (WITH, mechanic.speech.verdict_with)):
        for line in lines:
            if not ((when := condition(ctx, pieces, line)) or ctx.scope.checking):
                continue
            piece = pieces.template(line.then)
            phrase = _unless_zero(ctx, piece) if label == WITH else ctx.bind(piece)
            if when:
                yield label, phrase if isinstance(when, Constant) else If(((when, phrase),), _UNSAID)


def _unless_zero(ctx: Context, piece: Piece) -> Node:
    """Bind a phrase that is left out where its first number is 0 or less."""
    if isinstance(phrase := ctx.bind(piece), Text):
        first = phrase.values[0]
    elif isinstance(piece.syntax, Quoted) and (blanks := piece.syntax.blanks):
        first = ctx.bind(piece.but(syntax=blanks[0][0]))
    else:
        return phrase
    if kind_of(first) != NUMBER:
        return phrase
    return If(((Operation(">", (first, Constant(0))), phrase),), _UNSAID)


class _Term(NamedTuple):
    size: Number
    words: str
    is_labelled: bool = False


def _working(ctx: Context, pieces: Pieces, mechanic: Mechanic, call: Call) -> tuple[str, ...]:
    """Return each rule in the roll's `working`, term by term: `pool 4 = 5 rating - 1 Shaken`."""
    notes = []
    for name in mechanic.working:
        total = ctx.scope.value(name)
        if not isinstance(total, Constant) or isinstance(total.value, str):
            if call.rolled:
                continue
            raise _too_early(pieces, Formula(name, f"{mechanic.place}.working"))
        terms = [] if total.words else list(_terms(ctx, pieces.definition(name), call))
        if len(terms) > 1 or any(term.is_labelled for term in terms):
            sums = " ".join(
                f"{'-' if size < 0 else '+'} {spell_number(max(size, -size))} {what}".strip()
                for size, what, _ in terms
            )
            notes.append(f"{name} {spell_number(total.value)} = {sums.removeprefix('+ ')}")
    return tuple(notes)


def _terms(ctx: Context, rule: Piece, call: Call) -> Iterator[_Term]:
    """Yield each term of a sum that is not 0, with the names or the label that it goes by."""
    if not rule.text:  # it has several lines, or is no formula at all
        return
    labels, whole = dict(call.labels), rule.syntax
    terms = whole.operands if isinstance(whole, Apply) and whole.op == "+" else (whole,)
    for place, term in enumerate(terms):
        if isinstance(term, Named) and term.name == MODIFIERS:
            for size, label in call.modifiers:
                yield _Term(int(size), label or ("penalty" if int(size) < 0 else "bonus"))
        elif isinstance(amount := ctx.bind(term), Constant) and (amount.value or place == 0):
            names = [part.name for part in parts_of(term) if isinstance(part, Named)]
            words = " ".join(f"{name} ({labels[name]})" if name in labels else name for name in names)
            yield _Term(amount.value, words, any(name in labels for name in names))


def _too_early(pieces: Pieces, formula: Formula) -> Exception:
    message = f'"{formula.text}" depends on the dice, but is shown before the throw. Take it out.'
    return pieces.game.file.error(formula.key, message)
