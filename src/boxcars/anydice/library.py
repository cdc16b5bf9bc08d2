"""The built-in functions. One that takes dice whole, as `?`, has a quicker way than trying each throw."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from boxcars.anydice.dice import Dice, exploded, mapped, picked
from boxcars.anydice.operators import ON_NUMBERS, Numbers, Value, as_dice, as_sequence
from boxcars.anydice.state import State
from boxcars.anydice.syntax import Signature
from boxcars.exact.algebra.polynomials import lowest_terms


def _absolute(state: State, value: Value) -> Value:
    if isinstance(value, Dice):
        return mapped(value.summed(state.work), abs, state.work)
    return abs(value) if isinstance(value, int) else as_dice(abs(sum(value)))


def _contains(state: State, among: Value, number: int) -> Value:
    if not isinstance(among, Dice):
        return int(number in as_sequence(among))
    state.work.expect(2, among.count * among.bits, among.count * among.bits)
    missing = (among.total - among.faces.get(number, 0)) ** among.count
    faces = {0: missing, 1: among.total**among.count - missing} if among.faces else {}
    return Dice(lowest_terms(faces), among.cut)


def _count(state: State, wanted: Numbers, among: Value) -> Value:
    if isinstance(among, tuple) and len(wanted) < 20:
        return among.count(wanted[0]) if len(wanted) == 1 else sum(map(among.count, wanted))
    points = Counter(wanted)
    if not isinstance(among, Dice):
        return sum(points[item] for item in as_sequence(among))
    one_die = mapped(among, points.__getitem__, state.work)
    return Dice(one_die.faces, among.cut, among.count).summed(state.work)


def _window(start: Callable[[int, int], int]) -> Callable[[State, int, Dice], Value]:
    """Return a function that adds up dice of neighbouring ranks, such as `[middle 2 of 4d6]`.

    `start` gives the first place kept, counting from 0 at the highest, of so many dice kept and thrown.
    """

    def keep(state: State, kept: int, dice: Dice) -> Value:
        first = start(min(kept, dice.count), dice.count)
        return picked(dice, [int(first <= place < first + kept) for place in range(dice.count)], state.work)

    return keep


def _of_two(which: str) -> Callable[[State, Value, Value], Value]:
    pick = ON_NUMBERS[which]
    return lambda state, a, b: (
        pick(a, b) if type(a) is int and type(b) is int else state.operate(which, as_dice(a), b)
    )


def _of_both(is_highest: bool) -> Callable[[State, int, Numbers, Numbers], Value]:
    return lambda state, kept, a, b: sum(sorted(a + b, reverse=is_highest)[: max(kept, 0)])


def _reordered(order: Callable[[State, Numbers], Any]) -> Callable[[State, Value], Value]:
    """Each throw of dice gives a sequence, which counts as its sum: no order changes that."""
    return lambda state, value: (
        value.summed(state.work) if isinstance(value, Dice) else tuple(order(state, as_sequence(value)))
    )


_LIBRARY: dict[str, tuple[str, Callable[..., Value]]] = {
    "absolute ?": ("?", _absolute),
    "? contains ?": ("?n", _contains),
    "count ? in ?": ("s?", _count),
    "explode ?": ("d", lambda state, dice: exploded(dice, state.explode_depth, state.work)),
    "highest ? of ?": ("nd", _window(lambda kept, thrown: 0)),
    "lowest ? of ?": ("nd", _window(lambda kept, thrown: thrown - kept)),
    "middle ? of ?": ("nd", _window(lambda kept, thrown: (thrown - kept) // 2)),
    "highest of ? and ?": ("??", _of_two("highest")),
    "lowest of ? and ?": ("??", _of_two("lowest")),
    "highest ? of ? and ?": ("nss", _of_both(is_highest=True)),
    "lowest ? of ? and ?": ("nss", _of_both(is_highest=False)),
    "maximum of ?": ("d", lambda state, dice: max(state.faces_of(dice), default=0)),
    "reverse ?": ("?", _reordered(lambda state, items: reversed(items))),
    "sort ?": ("?", _reordered(lambda state, items: sorted(items, reverse=state.highest_first))),
}
BUILT_IN: dict[Signature, tuple[str, Callable[..., Value]]] = {
    tuple(name.split()): entry for name, entry in _LIBRARY.items()
}
"""The types of each one's parameters, and what it does."""
