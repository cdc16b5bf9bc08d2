"""A roll's odds become the list that a user sees here, with an honest account of what is left off it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from boxcars.errors import OverBudget
from boxcars.exact import planner
from boxcars.exact.algebra.weights import Weights
from boxcars.exact.general.simplify import is_vague
from boxcars.exact.solver import Solver
from boxcars.exact.work import Work
from boxcars.model.kinds import Kind, in_order, kind_of
from boxcars.model.numbers import Number, Span, Value
from boxcars.model.tree import Given, Node

_TRIMMED_PER_END = 10**13
_PROMISED = 10**12
_MOST_PAIRS = 100_000


class Listing(NamedTuple):
    table: Weights
    values: list[Number]
    """The outcomes listed, in rising order."""
    unlisted: int
    error: int
    """The weight that may belong to listed outcomes, but is not known to."""
    words: Sequence[Any] | None = None
    """For texts and records: what each value, counted from 0, stands for."""
    given: Weights | None = None
    """The odds of the condition after `given`."""

    def keeps_promise(self) -> bool:
        return max(self.unlisted, self.error) * _PROMISED <= self.table.total


def list_odds(roll: Node, solver: Solver) -> Listing:
    """Return the odds of a roll, followed so deep that at most 1e-12 of its chance is in doubt."""

    def find() -> Listing:
        node = planner.prepared(roll, solver)
        outcomes, given = solver.given(node) if isinstance(node, Given) else (None, None)
        if (kind := kind_of(roll)).form == "number":
            listing = _listed(solver.weights(node) if outcomes is None else Weights.of(outcomes))
        else:
            listing = _numbered(solver.outcomes(node) if outcomes is None else outcomes, kind)
        return listing._replace(given=given) if given else listing

    def progress(found: Listing) -> object:
        if not found.keeps_promise():
            return solver.work.digits
        if found.error and solver.work.exact:  # deeper is worth a try only if it moves a span off the list
            first, last = found.values[0], found.values[-1]
            movable = all(span.low > first or span.high < last for span in found.table.unknown)
            return found.table.reach() if movable else None
        return None

    try:
        listing = solver.work.deepen(find, progress)
        if solver.work.has_rounded and not solver.work.exact and _doubts_a_word(listing, kind_of(roll)):
            listing = solver.work.without_rounding(lambda: solver.work.deepen(find, progress)) or listing
    except RecursionError:  # Python 3.12 has a fixed limit of its own on hashing a deep tree
        raise OverBudget("This roll is nested past this Python's limit.") from None
    if not listing.keeps_promise():
        raise OverBudget("These odds cannot be bounded to 1e-12 within the work limit.")
    pay_to_show(len(listing.values), listing.table.total, solver.work)
    return listing


def pay_to_show(outcomes: int, total: int, work: Work) -> None:
    """Charge for a list that is kept for the user, whose fractions have yet to be reduced and printed."""
    bits = total.bit_length()
    work.hold(outcomes, 4 * bits if work.exact else bits, keep=True)
    if work.exact:
        work.expect(4 * outcomes, bits, bits)


def _doubts_a_word(listing: Listing, kind: Kind) -> bool:
    """Say whether a result such as true or a tie was not found, and yet is not known to be impossible."""
    unseen = [place for place in range(len(kind.words or ())) if place not in listing.table.known]
    return any(span.low <= place <= span.high for span in listing.table.unknown for place in unseen)


def _numbered(outcomes: Mapping[Any, int], kind: Kind) -> Listing:
    """List texts or records. One that is partly known by its bounds casts doubt only on those it could be."""

    def could_be(value: Any, known: Any) -> bool:
        if isinstance(value, tuple):
            return all(map(could_be, value, known))
        return value == known or (
            isinstance(value, Span) and (isinstance(known, str) or value.low <= known <= value.high)
        )

    words = in_order([value for value in outcomes if not is_vague(value)], kind)
    weights: dict[Value, int] = {place: outcomes.get(word, 0) for place, word in enumerate(words)}
    unsure = [value for value in outcomes if is_vague(value)]
    touches = len(unsure) * len(words) > _MOST_PAIRS or any(
        could_be(value, word) for value in unsure for word in words
    )
    weights[Span(0 if touches else len(words), len(words) + 1)] = sum(outcomes[value] for value in unsure)
    return _listed(Weights.of(weights))._replace(words=words)


def _listed(table: Weights) -> Listing:
    """List numbers, without the far ends of an endless list."""
    values = sorted(table.known)
    if not table.unknown or not values:
        return Listing(table, values, sum(table.unknown.values()), 0)
    trimmed = 0
    reach, allowed = table.ends(), table.total // _TRIMMED_PER_END
    above = reach.high > values[-1] and math.inf in (reach.high, -reach.low)
    for end, endless in ((-1, above), (0, reach.low == -math.inf)):
        cut = 0
        while endless and len(values) > 1 and cut + table.known[values[end]] <= allowed:
            cut += table.known[values.pop(end)]
        trimmed += cut
    first, last = values[0], values[-1]
    error = sum(weight for span, weight in table.unknown.items() if span.low <= last and span.high >= first)
    complete = reach.low >= first and reach.high <= last and len(values) == last - first + 1
    return Listing(table, values, trimmed + (0 if complete else sum(table.unknown.values())), error)
