"""Independent dice, or a group's members, are ranked here by the quickest method that fits."""

import math
from collections.abc import Sequence
from typing import cast

from boxcars.exact.algebra import arithmetic, means
from boxcars.exact.algebra.polynomials import ONE, Polynomial
from boxcars.exact.algebra.weights import Found, Rows, Weights, as_weights, is_whole, mapped, mixed
from boxcars.exact.general.die_by_die import Faces
from boxcars.exact.general.hands import of_members
from boxcars.exact.general.summaries import Summariser, View, with_more
from boxcars.exact.shortcuts import ranks, visits
from boxcars.exact.shortcuts.visits import Block
from boxcars.exact.work import Work
from boxcars.model.dice import UNMARKED
from boxcars.model.numbers import Span, ends
from boxcars.model.scores import Points, Total
from boxcars.model.steps import Keep, window

MOST_BLOCKS = 7
_MOST_FOLDED = 1e-4
_FEW_KEPT = 1


def with_one_tail(blocks: Sequence[Block]) -> Sequence[Block] | None:
    """Fold whatever is as high as the lowest endless tail into it, as one face above all the others."""
    if not (spans := [worth for block in blocks for worth, _ in block.faces if isinstance(worth, Span)]):
        return blocks
    tail = (Span(low := min(span.low for span in spans), math.inf), UNMARKED)
    has_marks = any(marks != UNMARKED for block in blocks for _, marks in block.faces)
    if has_marks or low == -math.inf or any(span.high < math.inf for span in spans):
        return None
    folded = [mapped(faces, lambda die: tail if ends(die[0])[1] >= low else die) for _, faces, _ in blocks]
    if any(faces.get(tail, 0) / sum(faces.values()) > _MOST_FOLDED for faces in folded):
        return None
    return [block._replace(faces=faces) for block, faces in zip(blocks, folded, strict=True)]


def among_blocks(
    written: Sequence[Block], views: Sequence[View], work: Work, denominator: Polynomial = ONE
) -> Found | None:
    """Return the odds of some views of a few kinds of dice, if their faces can be put in one order."""
    if len(written) > MOST_BLOCKS or (blocks := with_one_tail(written)) is None:
        return None
    if len(blocks) == len(views) == 1 and isinstance(views[0].score, Total):
        die = Weights.of(mapped(blocks[0].faces, lambda die: die[0]))
        if table := total_of_alike(die, blocks[0].dice, views[0].keeps, work, denominator):
            return table
    return visits.of_views(blocks, views, work)


def depth_for(block: Block, views: Sequence[View], work: Work) -> int:
    """Return how deep an endless die must be followed, as one die alone may make the total of the highest.

    For any t, that total is at most t for each die kept plus all that lies above t, which Chernoff's bound
    limits. Only the speed rests on this.
    """
    start, stop = window(views[0].keeps, n := block.dice)
    if len(views) > 1 or views[0].score != Total() or stop < n or stop - start < 2 or not start:
        return work.digits
    if not (folded := with_one_tail([block])) or folded[0] is block:
        return work.digits
    sides, kept = sum(block.faces.values()), stop - start
    faces = sorted((ends(worth)[0], weight / sides) for (worth, _), weight in folded[0].faces.items())
    low, high, rarity = faces[0][0], faces[-1][0], work.digits * math.log(10)
    if high == low:
        return work.digits
    bounds, share, beyond = list[float](), kept / n, 1.0
    for place, (t, chance) in enumerate(faces):
        if (beyond := beyond - chance) <= share and len(bounds) < 20:
            share = beyond / 3
            for rate in (rarity / (high - low) * part for part in (0.9, 0.7, 0.45, 0.2)):
                gain = sum(p * math.expm1((face - t) * rate) for face, p in faces[place:])
                bounds.append(kept * (t - low) + (n * math.log1p(gain) + rarity) / rate)
    depth = min(bounds, default=0) / (high - low) * 1.1
    work.hold(kept * (high - low) * depth / 25)  # the totals, before the die is followed that far for nothing
    return work.digits * max(math.ceil(2 * depth), 2) // 2


def total_of_alike(
    die: Weights, n: int, keeps: Sequence[Keep], work: Work, denominator: Polynomial = ONE
) -> Weights | None:
    """Return the total of the dice that are kept of n alike. A span must be above every face."""
    start, stop = window(keeps, n)
    if (kept := stop - start) in (0, n):
        return arithmetic.repeated(die, kept, work)
    # A die beyond the table counts as the least that it can be. Totals that it cannot reach are still true.
    faces = cast(Polynomial, die.known | {span.low: weight for span, weight in die.unknown.items()})
    low, high = min(faces), max(faces)
    if not is_whole(faces):
        return None
    if (start > 0 and stop < n) or high - low > 8 * len(faces):
        if die.unknown:
            return None
        return Weights.of(ranks.total_by_rank(faces, [0] * (n - stop) + [1] * kept + [0] * start, work))
    if stop < n:
        return _lowest(faces, n, kept, bool(die.unknown), work)
    horizon = high + (kept - 1) * low if die.unknown else kept * high + 1
    known, total = ranks.highest_by_last_kept(faces, n, kept, horizon, work, denominator)
    unknown = {Span(horizon, math.inf): total - sum(known.values())} if die.unknown else {}
    return Weights(cast(arithmetic.Known, known), total, unknown)


def total_by_rank(die: Polynomial, counts: Sequence[int], work: Work) -> Polynomial:
    """Return `ranks.total_by_rank`, by a closed form where many dice at one end count once each."""
    n, kept = len(counts), sum(counts)
    for highest, end in ((True, counts[:kept]), (False, counts[n - kept :])):
        if kept > _FEW_KEPT and end.count(1) == kept:
            keeps = [Keep(kept, highest, drop=False)]
            if table := total_of_alike(Weights.of(die), n, keeps, work):
                return cast(Polynomial, table.known)
    return ranks.total_by_rank(die, counts, work)


def _lowest(faces: Polynomial, n: int, kept: int, is_endless: bool, work: Work) -> Weights:
    """Return the total of the lowest. An endless die is followed as far as a kept die may well reach."""
    order, sides, beyond = sorted(faces), sum(faces.values()), 0
    if is_endless:
        others = n - kept + 1  # so many must all reach a face, for it to be kept
        rare = 0 if work.exact else 10 ** -((work.digits + 2 + math.log10(math.comb(n, others))) / others)
        beyond = faces[order.pop()]
        while order[1:] and (beyond + faces[order[-1]]) / sides < rare:
            beyond += faces[order.pop()]
    mirrored = {-face: faces[face] for face in order}
    totals, total = ranks.highest_by_last_kept(mirrored, n, kept, 1 - kept * order[0], work, lower=beyond)
    table = Weights({-value: weight for value, weight in totals.items()}, total)
    if beyond:
        cut = min(face for face in faces if face > order[-1])
        table.unknown[Span(cut + (kept - 1) * order[0], math.inf)] = total - sum(totals.values())
    return table


def by_number_of_explosions(
    n: int, stop: Faces, again: Faces, summariser: Summariser, work: Work
) -> Rows | None:
    """Solve an exploded pool as a mixture over its number of explosions, which is negative binomial.

    Given that number, the pool is n dice that stopped and, independently, so many that went again.
    """
    if not again or (summariser.is_bounded and len(again) > 1):
        return None
    stopping, going = sum(stop.values()), sum(again.values())
    sides, shares = stopping + going, [stopping**n]  # m explosions have shares[m] / sides ** (n + m)
    left, unit = sides**n - shares[0], sides**n

    def enough() -> bool:
        """Once exploded dice alike fill every place that is kept, more of them change nothing."""
        places = summariser.lowest + summariser.highest
        return len(shares) > places if summariser.is_bounded else work.is_negligible(left, unit)

    while not enough():
        work.hold(len(shares), unit.bit_length())
        shares.append(shares[-1] * going * (n + len(shares) - 1) // len(shares))
        left, unit = left * sides - shares[-1], unit * sides

    def given(exploded: int) -> Rows:
        return visits.of_views([Block(n, stop), Block(exploded, again)], summariser.views, work)

    work.expect(30 * len(shares) ** 2)
    results = work.in_shares(range(len(shares)), given)
    beyond = results[-1]
    if not summariser.is_bounded:
        beyond = mapped(beyond, lambda row: with_more(summariser.views, row, summariser.worth))
    weights = [share * sides ** (len(shares) - 1 - exploded) for exploded, share in enumerate(shares)]
    return mixed([*zip(weights, results, strict=True), (left, beyond)], work)


def as_block(die: Weights, n: int) -> Block:
    return Block(n, mapped(die.weights(), lambda value: (value, UNMARKED)))


def among_members(kinds: Sequence[tuple[Weights, int]], view: View, work: Work) -> Weights:
    """Return the odds of a view of a group, given the odds of each kind of member and its copies."""
    members = [table for table, copies in kinds for _ in range(copies)]
    start, stop = window(view.keeps, size := len(members))
    score, is_total = view.score, isinstance(view.score, Total)
    if isinstance(score, Points) and stop - start == size:
        if not is_total:
            kinds = [(table.mapped(lambda worth: score.points(worth, UNMARKED)), n) for table, n in kinds]
        return arithmetic.operate("+", [arithmetic.repeated(table, n, work) for table, n in kinds], work)
    if is_total and (start, stop) in ((0, 1), (size - 1, size)):
        return arithmetic.operate("min" if start == 0 else "max", members, work)
    blocks = [as_block(*kind) for kind in kinds]
    table = as_weights(among_blocks(blocks, [view], work) or of_members(members, [view], work))
    if is_total and table.mean() is None:
        table.true_mean = means.of_ranked(members, view.keeps, work)
    return table
