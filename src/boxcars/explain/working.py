"""The arithmetic of a roll, and the reasons for its branches, from the values that play recorded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from boxcars.explain.values import Outcome, by_suit, outcome, shown, spaced
from boxcars.model import facts
from boxcars.model.choices import Choice
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import LOGIC, Number, spell_number
from boxcars.model.scores import Which
from boxcars.model.tree import (
    TRUTH,
    Chosen,
    Constant,
    Field,
    If,
    Labelled,
    Name,
    Node,
    Operation,
    Refusal,
    Scored,
    Text,
    Until,
    Versus,
)
from boxcars.notation.spelling import WHOLE, joined, number_part, spell
from boxcars.play.trace import Decided, Tray, Worked

_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "is not", "same": "is not"}
_MOST_REASONS = 3
_MOST_ROUNDS = 12
MOST_CARDS_SHOWN = 10


def value_of(worked: Worked) -> Outcome:
    """Return a node's value. A side of a contest may be a game roll's whole record, which starts with it."""
    kind = kind_of(worked.node)
    if kind.form == "record" and not kind.labels[0]:
        return outcome(worked.value[0], kind.fields[0])
    return outcome(worked.value, kind)


def value_text(worked: Worked) -> str:
    return value_of_tray(worked.value) if isinstance(worked.value, Tray) else shown(value_of(worked))


def value_of_tray(tray: Tray) -> str:
    count = len(tray.kept)
    if not 0 < count <= MOST_CARDS_SHOWN:
        return f"{count} {'cards' if any(die.marks.die.is_deck for die in tray.dice) else 'dice'}"
    return " ".join(str(die.face.shows).replace(" ", "-") for die in tray.kept)


def behind(worked: Worked, *kinds: type[Node]) -> Worked:
    """Return what a value came from, past any nodes of these kinds, which only hand one on."""
    while isinstance(worked.node, kinds) and worked.parts:
        worked = worked.parts[-1]
    return worked


def below(roots: Iterable[Worked], enters: Callable[[Worked], bool] = bool) -> Iterator[Worked]:
    """Yield these values and all that they came from, each once, as far as `enters` allows."""
    waiting, seen = list(roots), set[int]()
    while waiting:
        if id(worked := waiting.pop()) not in seen and enters(worked):
            seen.add(id(worked))
            yield worked
            waiting += worked.parts


def settled(worked: Worked) -> Worked:
    """Return what a value came to, past any labels and branches."""
    worked = behind(worked, Labelled, If)
    return best_suit(worked) or worked


def best_suit(worked: Worked) -> Worked | None:
    """Return the look at the suit that gave a score such as `hand run by suit`."""
    return max(worked.parts, key=lambda part: part.value) if by_suit(worked.node) else None


def record_of(game: Worked) -> Worked:
    """Return a game roll's value and tallies."""
    return settled(game.parts[0])


def arithmetic(worked: Worked) -> str:
    """Return the arithmetic, with each roll's value in its place: `14 + 5`."""
    worked = settled(worked)
    if isinstance(worked.node, Versus):
        *team, opponent = map(value_text, worked.parts)
        return f"{', '.join(team)} vs {opponent}"
    if isinstance(worked.node, Until):
        goal, *progress = (spell_number(part.value) for part in worked.parts)
        if len(progress) > _MOST_ROUNDS:
            progress = ["...", *progress[-_MOST_ROUNDS:]]
        return f"{', '.join(progress) or 'no rounds'} of {goal}"
    return _part(worked, False)[0] if isinstance(worked.node, Operation) else value_text(worked)


def _part(worked: Worked, with_names: bool, is_number: bool = False) -> tuple[str, int, str]:
    """Return a value or its arithmetic as an operand for `joined`. With names, it reads `hits (2) + 1`."""
    node = (worked := settled(worked)).node
    if isinstance(node, Operation) and len(worked.parts) == len(node.operands):
        is_sum = not kind_of(node).words
        return joined(node.op, [_part(part, with_names, is_sum) for part in worked.parts])
    if isinstance(node, Constant) and isinstance(node.value, Fraction) and node.value.numerator == 1:
        # A file's `/ 2` was folded to 1/2.
        return joined("inverse", [number_part(str(node.value.denominator))])
    text = spell_number(worked.value) if is_number else value_text(worked)
    if with_names and (name := _name(worked)):
        return f"{name} ({text})", WHOLE, ""
    return (text, WHOLE, "") if kind_of(node).ranks else number_part(text)


def _name(worked: Worked) -> str:
    """Return what to call a name, a look at a named pool, or a tally. Anything else has no name."""
    match worked.node:
        case Name(label=name):
            return spaced(name)
        case Scored(pool, _, ()) if isinstance(source := facts.steps_of(pool)[0], Name) and source.label:
            return spaced(spell(worked.node))
        case Text(values=(Scored(_, Which()),)):
            return _name(worked.parts[0])
        case Field(record, place):
            return spaced(kind_of(record).labels[place]) or _name(worked.parts[0])
    return ""


def because(worked: Worked) -> str | None:
    """Say why a test came out as it did, or why this branch was taken."""
    worked = behind(worked, Labelled)
    if isinstance(worked, Decided) and isinstance(worked.node, Chosen):
        return reason_for(worked.node.choice, worked.value, worked.means)
    if isinstance(worked.node, If):
        *tried, _ = worked.parts
        if any(isinstance(name.like, Chosen) for name in facts.mentions(tried[0].node)):
            return None  # the choice has a line of its own
        if not tried[-1].value:
            return _all_of(
                [*(test for test, later in pairwise(tried) if not _are_rungs(test, later)), tried[-1]]
            )
        is_ladder = len(tried) > 1 and not isinstance(worked.node.otherwise, Refusal)
        return _all_of(tried[-2:] if is_ladder and _are_rungs(*tried[-2:]) else tried[-1:])
    return _reason(worked) if is_test(worked) else None


def reason_for(choice: Choice, place: int, means: Sequence[Number]) -> str:
    """Say why an option is the best: `its mean is 4, against 3.5 for throw again`."""
    figures = _rounded(means, choice.is_of_chances)
    others = " and ".join(f"{figures[n]} for {label}" for n, label in enumerate(choice.labels) if n != place)
    tie = ", and it comes first" if means.count(means[place]) > 1 else ""
    return f"its {'chance' if choice.is_of_chances else 'mean'} is {figures[place]}, against {others}{tie}"


def _rounded(means: Sequence[Number], are_chances: bool) -> list[str]:
    """Give the means to two places, or to as many as it takes to tell them apart."""
    scale, sign = (100, "%") if are_chances else (1, "")
    for places in range(2, 12):
        figures = [f"{float(mean * scale):.{places}f}".rstrip("0").rstrip(".") + sign for mean in means]
        if len(set(figures)) == len(set(means)):
            break
    return figures


def _are_rungs(*tests: Worked) -> bool:
    """Return whether two tests hold one value to limits on the same side, as the lines of a ladder do."""
    first, second = (test.node for test in tests)
    if not (isinstance(first, Operation) and isinstance(second, Operation)):
        return False
    return first.op[0] == second.op[0] in "<>" and first.operands[0] == second.operands[0]


def is_test(worked: Worked) -> bool:
    return isinstance(worked.node, Operation) and kind_of(worked.node).words == TRUTH


def _all_of(tests: list[Worked]) -> str:
    return " and ".join(list(dict.fromkeys(map(_reason, tests)))[-_MOST_REASONS:])


def _reason(test: Worked) -> str:
    """Return a statement that is true, and that settles the test."""
    node = (test := settled(test)).node
    if isinstance(node, Operation) and node.op in _OPPOSITES:
        if _value_says_all(node, test) and (name := _name(test.parts[0])):
            return f"{name} is {value_text(test.parts[0])}"
        left, right = (
            text if level > 4 else f"({text})" for text, level, _ in (_part(p, True) for p in test.parts)
        )
        return f"{left} {node.op.replace('same', '=') if test.value else _OPPOSITES[node.op]} {right}"
    match node:
        case Operation("and", (Operation(">=", (one, Constant())), Operation("<=", (other, Constant())))):
            if test.value and one == other:  # as a band's test is
                (number, low), (_, high) = (bound.parts for bound in test.parts)
                return f"{_part(number, True)[0]} is {value_text(low)} to {value_text(high)}"
    if isinstance(node, Operation) and node.op in LOGIC:
        return _all_of(
            [part for part in test.parts if node.op == "not" or bool(part.value) == bool(test.value)]
        )
    if kind_of(node).words == TRUTH and (name := _name(test)):
        return name if test.value else f"not {name}"
    if name := _name(test):
        return f"{name} is {value_text(test)}"
    return f"{_part(test, True)[0]} is {'not 0' if test.value else '0'}"


def _value_says_all(comparison: Operation, test: Worked) -> bool:
    """Return whether `hits is 0` will do, in place of `hits (0) <= 0` or `attack (miss) is not hit`."""
    left, right = comparison.operands
    if not isinstance(right, Constant):
        return False
    if comparison.op in ("=", "same"):
        return bool(test.value) or comparison.op == "same" or bool(kind_of(left).words)
    return bool(test.parts[0].value == right.value == 0)
