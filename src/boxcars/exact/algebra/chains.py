"""An absorbing Markov chain is solved by state elimination."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from boxcars.exact.work import Work

_S = TypeVar("_S", bound=Hashable)
_N = TypeVar("_N", float, Fraction)
POINTS = object()
"""In a state's row this is no move, but the mean points that the state scores."""


def postorder(start: _S, onward: Callable[[_S], Iterable[_S]]) -> list[_S]:
    """Return the states that can be reached, each after those that it leads to, wherever that can be."""
    order, path, seen = [], [(start, iter(onward(start)))], {start}
    while path:
        for to in path[-1][1]:
            if to not in seen:
                seen.add(to)
                path.append((to, iter(onward(to))))
                break
        else:
            order.append(path.pop()[0])
    return order


def eliminated(rows: dict[Any, dict[Any, _N]], order: Sequence[Any], work: Work) -> Mapping[Any, _N]:
    """Return the chance of each end, and any `POINTS`, from the first state. `rows` is used up.

    Each of the other states is taken out in turn, and its moves are handed to the states that lead to it.
    """
    sources = defaultdict[Any, set[Any]](set)
    for state, row in rows.items():
        for to in row:
            sources[to].add(state)
    for state in work.each(order[1:], later=0.4):
        row = _without_staying(state, rows.pop(state))
        for source in work.each(sources.pop(state, set()) & rows.keys()):
            onward = rows[source]
            share = onward.pop(state)
            for to, chance in row.items():
                onward[to] = onward.get(to, 0) + share * chance
                sources[to].add(source)
    return _without_staying(order[0], rows[order[0]])


def _without_staying(state: Any, row: dict[Any, _N]) -> dict[Any, _N]:
    if not row.pop(state, 0):
        return row
    # Not 1 less the chance to stay: in floats that could cancel to nothing.
    leaving: Any = sum(chance for to, chance in row.items() if to is not POINTS) or 1e-300
    return {to: chance / leaving for to, chance in row.items()}
