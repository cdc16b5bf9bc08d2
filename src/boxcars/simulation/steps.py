"""Each step and score is done here to the dice of many rolls at once."""

from collections.abc import Callable
from typing import assert_never

import numpy as np

from boxcars import limits
from boxcars.model.dice import Marks
from boxcars.model.numbers import Value
from boxcars.model.scores import Pattern, Points, Score, Total
from boxcars.model.selectors import AnyOf, Condition, Matching, Ranked, Selector, Unmatched
from boxcars.model.steps import Change, Filter, Step, ThrowAgain
from boxcars.simulation.columns import Array, Column, numbered
from boxcars.simulation.dice import Bag, Pools, dealt, exact_array, places_in_runs

_WAVES_BEFORE_DOUBT = 20


def apply_step(step: Step, pools: Pools, bag: Bag) -> Pools:
    match step:
        case Filter():
            selector, drop = step.selection()
            return pools.only_dice(_picked(selector, pools, bag) != drop)
        case Change():
            return pools._replace(worth=_for_each_die(step.changed, pools, bag))
        case ThrowAgain():
            return _throw_again(step, pools, bag)
        case _:
            assert_never(step)


def _for_each_die(find: Callable[[Value, Marks], Value], pools: Pools, bag: Bag) -> Array:
    """Work a number out for every die, calling `find` once for each worth and marks that occur."""
    worths, rank = numbered(pools.worth)
    kinds, kind = numbered(rank * len(bag.marks) + pools.mark)
    found = [find(worths[n // len(bag.marks)], bag.marks[n % len(bag.marks)]) for n in kinds]
    return exact_array(found).take(kind)


def _from_the_end(pools: Pools, highest: bool, bag: Bag) -> Array:
    """Return how many dice of its roll rank beyond each."""
    order = bag.in_order(pools)[:: -1 if highest else 1]
    places = np.empty(order.size, np.intp)
    places[order] = places_in_runs(pools.roll[order])
    return places


def _earlier(rolls: Array, rank: Array) -> Array:
    """Return how many dice of its roll rank lower than each, or the same and were thrown before it."""
    order, places = np.lexsort((rank, rolls)), np.empty(rolls.size, np.intp)
    places[order] = places_in_runs(rolls[order])
    return places


def _picked(selector: Selector, showing: Pools, bag: Bag) -> Array:
    """Return whether the selector picks each die."""
    if isinstance(selector, Condition):
        return bag.met(selector, showing.worth, showing.mark)
    if isinstance(selector, Ranked):
        return _from_the_end(showing, selector.highest, bag) < min(selector.number, limits.DICE_IN_ALL)
    worths, rank = numbered(showing.worth)
    if isinstance(selector, AnyOf):
        met = _picked(selector.condition, showing, bag) if selector.condition else False
        high, low = (min(number, limits.DICE_IN_ALL) for number in (selector.highest, selector.lowest))
        return (_earlier(showing.roll, -rank) < high) | (_earlier(showing.roll, rank) < low) | met
    sets = numbered(showing.roll * np.int64(len(worths)) + rank)[1]
    widths = np.bincount(sets)[sets]
    if isinstance(selector, Matching):
        return widths > 1
    if not isinstance(selector, Unmatched):
        assert_never(selector)
    best, standing = np.zeros(showing.rolls, np.int64), widths * len(worths) + rank
    np.maximum.at(best, showing.roll, standing)
    return standing < best[showing.roll]


def _throw_again(step: ThrowAgain, pools: Pools, bag: Bag) -> Pools:
    """Throw wave after wave until the step picks no die.

    Each die of the pool has a place, which the dice thrown for it take over in turn. `counting` is what
    each place now counts for, `latest` what it last showed, and `showing` the dice that are judged next.
    """
    adds, deck, waves = step.effect == "add", pools.deck, [pools]
    counting = pools if adds else _copied(pools)
    latest = _copied(pools) if step.compares_held else pools
    room = None if step.limit is None else np.full(pools.rolls, min(step.limit, limits.DICE_IN_ALL))
    compared, showing, number = None, pools, 0
    while True:
        among = Pools.mixed(waves) if step.ranks_among_all else showing
        picked = np.flatnonzero(_picked(step.selector, among, bag)[among.roll.size - showing.roll.size :])
        if not picked.size:
            break
        going, causes = picked if compared is None else compared[picked], showing.only_dice(picked)
        if room is not None:
            ranked = counting.only_dice(going) if step.effect == "compound" else causes
            if step.in_order:
                fits = _earlier(causes.roll, np.zeros_like(causes.roll)) < room[causes.roll]
            else:
                fits = _from_the_end(ranked, step.effect != "replace", bag) < room[causes.roll]
            going, causes = going[fits], causes.only_dice(fits)
            room -= causes.sizes()
        if (number := number + 1) == _WAVES_BEFORE_DOUBT:  # a number that was rolled may have made it endless
            for mark in np.unique(causes.mark):
                step.refuse_endless(bag.marks[mark].die, int(pools.sizes()[causes.roll].max()))
        new, deck = _new_dice(causes, deck, bag)
        marks = bag.as_added(new.mark)
        if not step.marks_added:
            marks = np.where(bag.of_marks(lambda marks: marks.added, causes.mark), marks, new.mark)
        new = new._replace(mark=marks)
        if adds:
            waves.append(new._replace(worth=new.worth - step.penalty) if step.penalty else new)
        else:
            wide = np.promote_types(counting.worth.dtype, new.worth.dtype)
            counting = counting._replace(worth=counting.worth.astype(wide, copy=False))
            if step.effect == "replace":
                counting.worth[going], counting.mark[going] = new.worth, new.mark
            else:
                counting.worth[going] += new.worth - step.penalty
        if step.once or not going.size:
            break
        compared, showing = going, new
        if step.compares_held:
            latest.worth[going], latest.mark[going] = new.worth, new.mark
            compared = np.flatnonzero(np.isin(pools.roll, new.roll))
            showing = latest.only_dice(compared)
    return (Pools.mixed(waves) if adds else counting)._replace(deck=deck)


def _copied(pools: Pools) -> Pools:
    """Return the dice in arrays that may be written to, and that are wide enough for any sum."""
    wide = np.promote_types(pools.worth.dtype, np.int64)
    return pools._replace(worth=pools.worth.astype(wide), mark=pools.mark.copy())


def _new_dice(causes: Pools, deck: Pools | None, bag: Bag) -> tuple[Pools, Pools | None]:
    """Return a new die of the same kind for each cause, and what is then left of the deck."""
    if deck:
        cards, places = dealt(deck, causes.sizes()), np.argsort(np.argsort(causes.roll, kind="stable"))
        return cards.only_dice(places)._replace(deck=None), cards.deck
    if len(kinds := list({marks.die for marks in bag.marks[1:]})) > 1:
        kinds = list(dict.fromkeys(bag.marks[mark].die for mark in np.flatnonzero(np.bincount(causes.mark))))
    if len(kinds) == 1:
        return Pools(causes.rolls, causes.roll, *bag.throw(kinds[0], causes.roll.size)), None
    own = [np.flatnonzero(bag.of_marks(lambda marks: marks.die == die, causes.mark)) for die in kinds]  # noqa: B023
    thrown = [
        Pools(causes.rolls, causes.roll[which], *bag.throw(die, which.size))
        for die, which in zip(kinds, own, strict=True)
    ]
    return (Pools.mixed(thrown).only_dice(np.argsort(np.concatenate(own))) if kinds else causes), None


def score_dice(score: Score, pools: Pools, bag: Bag) -> Column:
    match score:
        case Total():
            return Column.of(pools.sums(pools.worth))
        case Points():
            return Column.of(pools.sums(_for_each_die(score.points, pools, bag)))
        case Pattern():
            return _visited(score, pools, *numbered(pools.worth))
        case _:
            assert_never(score)


def _visited(score: Pattern, pools: Pools, worths: list[int], rank: Array) -> Column:
    """Run the score's machine on each roll's first set, then on each one's second, and so on.

    It is called once for each state, worth and width that occur together.
    """
    keys, sizes = np.unique(pools.roll * np.int64(len(worths)) + rank, return_counts=True)
    rolls, ranks = np.divmod(keys, max(len(worths), 1))
    turns, widest = places_in_runs(rolls), int(sizes.max(initial=0)) + 1
    states, state = {score.start: 0}, np.zeros(pools.rolls, np.int64)
    order = np.argsort(turns, kind="stable")
    for now in np.split(order, np.cumsum(np.bincount(turns))[:-1]) if keys.size else ():
        known = list(states)
        cases, case = numbered((state[rolls[now]] * len(worths) + ranks[now]) * widest + sizes[now])
        after = (
            score.visit(known[n // widest // len(worths)], worths[n // widest % len(worths)], n % widest)
            for n in cases
        )
        state[rolls[now]] = np.array([states.setdefault(each, len(states)) for each in after])[case]
    return Column.picking(list(map(score.result, states)), state)


def without(pools: Pools, others: Pools, bag: Bag) -> Pools:
    both = Pools.mixed([pools, others])
    symbols = sorted({marks.symbols for marks in bag.marks})
    worths, rank = numbered(both.worth)
    kind = bag.of_marks(lambda marks: symbols.index(marks.symbols), both.mark)
    keys = numbered((both.roll * np.int64(len(worths)) + rank) * len(symbols) + kind)[1]
    taken = np.bincount(keys[pools.roll.size :], minlength=keys.size)
    order = bag.in_order(pools)
    order = order[np.argsort(keys[order], kind="stable")]
    return pools.only_dice(order[places_in_runs(keys[order]) >= taken[keys[order]]])._replace(deck=None)


def beats(pools: Pools, others: Pools, bag: Bag) -> Column:
    place, sizes = _from_the_end(pools, True, bag), others.sizes()
    paired = place < sizes[pools.roll]
    partners = others.worth[bag.in_order(others)][np.cumsum(sizes)[pools.roll[paired]] - 1 - place[paired]]
    return Column.of(np.bincount(pools.roll[paired][pools.worth[paired] > partners], minlength=pools.rolls))
