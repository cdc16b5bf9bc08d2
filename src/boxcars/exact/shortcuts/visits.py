"""Any look at independent dice or cards is solved worth by worth, as in the Icepool algorithm (Liu, 2022).

Each worth is visited in order, asking how many of the remaining dice show it: for `3d6kh2`, how many show
6, then how many of the others show 5. Binomial weights serve for dice, and hypergeometric ones for cards.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby, product, starmap
from operator import add, call
from typing import Any, NamedTuple, TypeAlias

from boxcars.exact.algebra.weights import Rows, mapped
from boxcars.exact.general.names import Tests
from boxcars.exact.general.pools import source_and_steps
from boxcars.exact.general.summaries import View
from boxcars.exact.shortcuts import flows
from boxcars.exact.shortcuts.flows import LOST, Flow
from boxcars.exact.work import Work
from boxcars.model.dice import Shown
from boxcars.model.numbers import ANYTHING, Span, Value, ends, estimate
from boxcars.model.scores import Pattern, Points
from boxcars.model.steps import Keep, Only, window
from boxcars.model.tree import Beats, KnownDice, Mixed, Name, Node, Scored, Stepped, Without

_Place: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
"""The dice left in each block, and how far each keep has got."""
_Position: TypeAlias = _Place | None
"""It is `None` once the rest of the dice cannot matter."""
_Moves: TypeAlias = dict[tuple[_Position, tuple[Any, ...]], int]
"""The weight of each next position, with what each look gains on the way."""
_Layer: TypeAlias = dict[_Position, _Moves]
_Here: TypeAlias = list[tuple[int, int]]
"""A block's faces of the worth being visited: each one's digit, and its weight."""
_Option: TypeAlias = tuple[Any, int, int, int]
"""One way for a block to show some faces: the dice left, the weight, that weight if those left may show
anything, and how many show each face, as the digits of one number."""
_Choices: TypeAlias = dict[_Place, list[list[_Option]]]
_Stops: TypeAlias = list[tuple[int, float]]
"""Slots, each with the count at which a look has had all the dice that it keeps."""
_MANY_MOVES, _MANY_STATES = 1000, 200


class Block(NamedTuple):
    """So many dice alike or, with `drawn`, so many cards from these. No span overlaps another face."""

    dice: int
    faces: Mapping[Shown, int]
    drawn: bool = False


_Pools: TypeAlias = Mapping[Node, Sequence[Block]]


class _Unfit(Exception):
    """The look cannot be followed in this direction."""


def of_views(blocks: Sequence[Block], views: Sequence[View], work: Work) -> Rows:
    pool = Name("", KnownDice(()))
    rows = face_by_face({pool: blocks}, [view.of(pool) for view in views], (), work)
    assert rows is not None
    return rows


def face_by_face(
    pools: _Pools, looks: Sequence[Node], tests: Sequence[Tests], work: Work, from_one_deck: bool = False
) -> Rows | None:
    """Return the odds of some looks together. Each is a score, a `Beats`, or a pool whose dice are wanted."""
    plans = []
    for downward in (True, False):
        with suppress(_Unfit):
            plans.append((Deal if from_one_deck else Visit)(pools, looks, downward, work))
    # Start from the end that leaves the kept dice behind soonest: after that, the rest may show anything.
    return min(plans, key=lambda plan: plan.depth).rows(tests) if plans else None


class Visit:
    """One way through the worths, upward or downward."""

    def __init__(self, pools: _Pools, looks: Sequence[Node], downward: bool, work: Work) -> None:
        self.pools, self.looks, self.downward, self.work = pools, looks, downward, work
        self.blocks = [block for blocks in pools.values() for block in blocks]
        self.owners = [place for place, blocks in enumerate(pools.values()) for _ in blocks]
        self.slots, self.base = 0, 1 + sum(block.dice for block in self.blocks)
        self.flows: list[Flow] = []
        self.stops: list[_Stops] = []
        for look in looks:
            self.stops.append([])
            self.flows.append(self._flow(look.pool if isinstance(look, Scored) else look, self.stops[-1])[0])
        self.depth = max(min([stop for _, stop in stops], default=math.inf) for stops in self.stops)
        self.enough = max(map(_enough, looks, self.stops))
        self.bits = sum(block.dice * math.log2(sum(block.faces.values()) or 1) for block in self.blocks)

    def _slot(self) -> int:
        self.slots += 1
        return self.slots - 1

    def _flow(self, node: Node, stops: _Stops) -> tuple[Flow, int | None]:
        """Return what reaches this pool, and its size if that is fixed. It is empty past any of `stops`."""
        if node in self.pools:
            place = list(self.pools).index(node)
            return lambda shown, state: shown[place], sum(block.dice for block in self.pools[node])
        if isinstance(node, Mixed):
            parts, sizes = zip(*(self._flow(pool, []) for pool in node.pools), strict=True)
            return partial(flows.mixed, parts), None if None in sizes else sum(sizes)
        if isinstance(node, Without):
            ours, theirs = self._flow(node.pool, stops)[0], self._flow(node.other, [])[0]
            return lambda shown, state: flows.without(ours(shown, state), theirs(shown, state)), None
        if isinstance(node, Beats) and self.downward:
            ours, theirs = self._flow(node.pool, [])[0], self._flow(node.other, [])[0]
            return partial(flows.beaten, ours, theirs, self._slot()), None
        if isinstance(node, Stepped) and isinstance(node.step, Only):
            return partial(flows.only, self._flow(node.pool, stops)[0], node.step), None
        if not (isinstance(node, Stepped) and isinstance(keep := node.step, Keep)):
            raise _Unfit
        flow, size = self._flow(node.pool, stops)
        stop: float
        if size is not None:
            low, high = window([keep], size)
            (start, stop), size = (size - high, size - low) if self.downward else (low, high), high - low
        elif keep.highest == self.downward:
            start, stop = (keep.number, math.inf) if keep.drop else (0, keep.number)
        else:
            raise _Unfit
        stops.append((slot := self._slot(), stop))
        return partial(flows.keep, flow, slot, (start, stop), self.downward), size

    def _layers(self) -> Iterator[tuple[Value, _Layer]]:
        """Yield each worth, with the moves that it allows from each position that can be reached."""
        faces = [(*face, place) for place, block in enumerate(self.blocks) for face in block.faces.items()]
        faces.sort(key=lambda face: ends(face[0][0])[0], reverse=self.downward)
        unseen = [sum(block.faces.values()) for block in self.blocks]
        places: list[_Position] = [(tuple(block.dice for block in self.blocks), (0,) * self.slots)]
        lasts, gone = [_last_to_score(look, [face[0] for face in faces]) for look in self.looks], 0
        is_drawn = any(block.drawn for block in self.blocks)
        for worth, alike in groupby(faces, lambda face: face[0][0]):
            here: list[_Here] = [[] for _ in self.blocks]
            digits: dict[tuple[int, Shown], int] = {}
            for die, weight, block in sorted(alike, key=lambda face: face[0][1]):
                digit = digits.setdefault((self.owners[block], die), self.base ** len(digits))
                here[block].append((digit, weight))
                unseen[block] -= weight
                gone += 1
            stops = [stops for stops, last in zip(self.stops, lasts, strict=True) if last >= gone]
            effect = cache(partial(self._effect, list(digits), stops))
            choices = self._choices([place for place in places if place], here, unseen)
            if (moves := sum([math.prod(map(len, each)) for each in choices.values()])) > _MANY_MOVES:
                # Dice may all pass a face by, so as many moves come again while no look is over.
                layers = 1 if is_drawn else len({die[0] for die, _, _ in faces[gone : min(lasts)]}) + 1
                self.work.hold(moves * layers / 4, self.bits / 4)
                self.work.expect(40 * moves * layers)
            layer: _Layer = {
                place: self._moves(place[1], each, effect)
                for place, each in self.work.each(choices.items(), later=0.3)
            }
            yield worth, layer
            if not (places := list({after: None for moves in layer.values() for after, _ in moves if after})):
                return

    def _choices(self, places: list[_Place], here: list[_Here], unseen: list[int]) -> _Choices:
        """Return, for each position, the options of each block. The blocks are independent."""
        options = cache(lambda block, left: self._options(block, here[block], left, unseen[block]))
        return {place: [options(*each) for each in enumerate(place[0])] for place in places}

    def _left(self, rests: tuple[Any, ...]) -> tuple[int, ...]:
        """Return the dice that are left in each block, after one option from each list."""
        return rests

    def _options(self, place: int, here: _Here, left: int, unseen: int) -> list[_Option]:
        """Return each way that the dice left in one block can show the faces of this worth."""
        options, drawn = [(left, 1, 0)], self.blocks[place].drawn
        for digit, weight in here:
            most = min(left, weight) if drawn else left
            self.work.hold(len(options) * (most + 1), self.bits)
            options = [
                (
                    rest - n,
                    ways * (math.comb(weight, n) if drawn else math.comb(rest, n) * weight**n),
                    shown + n * digit,
                )
                for rest, ways, shown in options
                for n in self.work.each(range(min(rest, most) + 1))
            ]
        found = [
            (rest, ways, ways * (math.comb(unseen, rest) if drawn else unseen**rest), shown)
            for rest, ways, shown in options
            if rest <= unseen or (unseen and not drawn)
        ]
        if len(here) == 1 and (full := [option for option in found if left - option[0] >= self.enough]):
            return [*found[: -len(full)], (0, 0, sum(option[2] for option in full), full[0][3])]
        return found

    def _effect(
        self, faces: list[tuple[int, Shown]], stops: list[_Stops], before: tuple[int, ...], numbers: int
    ) -> tuple[tuple[int, ...] | None, tuple[Any, ...]]:
        """Return the slots after these dice, unless no later die can matter, and what each look gains."""
        self.work.check()
        shown: list[list[tuple[Shown, int]]] = [[] for _ in self.pools]
        for owner, die in faces:
            numbers, n = divmod(numbers, self.base)
            if n:
                shown[owner].append((die, n))
        state = list(before)
        gains = [flows.gained(*each, shown, state) for each in zip(self.looks, self.flows, strict=True)]
        is_over = all(any(state[slot] >= stop for slot, stop in each) for each in stops)
        return None if is_over else tuple(state), tuple(gains)

    def _moves(
        self, before: tuple[int, ...], options: list[list[_Option]], effect: Callable[..., Any]
    ) -> _Moves:
        moves: _Moves = defaultdict(int)
        if not all(options):
            return moves
        columns = starmap(product, zip(*(zip(*each, strict=True) for each in options), strict=True))
        for rests, ways, in_all, numbers in zip(*columns, strict=True):
            state, gains = effect(before, sum(numbers))
            if state is not None and any(left := self._left(rests)):
                moves[(left, state), gains] += math.prod(ways)
            else:
                moves[None, gains] += math.prod(in_all)
        return moves

    def rows(self, tests: Sequence[Tests]) -> Rows:
        """Run every look's state through the layers."""
        layers, work = list(self._layers()), self.work
        readers = [_LookState(look, self.downward) for look in self.looks]
        start = (0,) * len(readers)
        if not layers:
            return {tuple(map(_LookState.result, readers, start)): 1}
        for look, asked in enumerate(tests if len(readers) > 1 else ()):
            if asked:
                readers[look].merge_states(layers, look, asked, work)
        states: dict[_Position, dict[tuple[Any, ...], int]] = {next(iter(layers[0][1])): {start: 1}}
        are_sums = all(reader.is_sum and not reader.merged for reader in readers)
        keeps_growing = self.depth == math.inf and not any(tests) and not any(b.drawn for b in self.blocks)
        done: dict[tuple[Any, ...], int] = defaultdict(int)
        for number, (worth, layer) in enumerate(work.each(layers, later=0.7)):
            steps = sum(len(results) * len(layer[place]) for place, results in states.items())
            # While every die counts and may pass any face by, the states only grow in number.
            to_come = 6 * (len(layers) - number) if keeps_growing else 1 + (len(layers) - number) // 4
            work.expect(steps * (3 + len(readers)) * to_come, self.bits / 4, self.bits / 8)
            before, states = states, defaultdict(lambda: defaultdict(int))
            for place, results in work.each(before.items(), later=0.5):
                for (after, gains), ways in layer[place].items():
                    target = done if after is None else states[after]
                    if are_sums:
                        for result, so_far in results.items():
                            target[tuple(map(add, gains, result))] += so_far * ways
                        continue
                    if len(readers) == 1:
                        fold = readers[0].fold(number, place, after, worth, gains[0])
                        for (state,), so_far in results.items():
                            target[fold(state),] += so_far * ways
                        continue
                    folds = [
                        reader.fold(number, place, after, worth, gain)
                        for reader, gain in zip(readers, gains, strict=True)
                    ]
                    for result, so_far in results.items():
                        target[tuple(map(call, folds, result))] += so_far * ways
                if len(results) > _MANY_STATES:
                    entries = len(done) + sum(map(len, states.values()))
                    work.hold((2 + len(readers) / 4) * entries, self.bits)
        return mapped(done, lambda row: tuple(map(_LookState.result, readers, row)))


class Deal(Visit):
    """The blocks are hands from one deck, so the copies of each card are shared out among them."""

    def _choices(self, places: list[_Place], here: list[_Here], unseen: list[int]) -> _Choices:
        options = cache(partial(self._shared_out, here, unseen[0]))
        return {place: [options(place[0])] for place in self.work.each(places)}

    def _left(self, rests: tuple[Any, ...]) -> tuple[int, ...]:
        return tuple(rests[0])

    def _shared_out(self, here: list[_Here], unseen: int, left: tuple[int, ...]) -> list[_Option]:
        options = [(left, 1, 0)]
        for card in zip(*here, strict=True):
            sharing = [(rest, ways, shown, card[0][1]) for rest, ways, shown in options]
            for hand, (digit, _) in enumerate(card):
                self.work.hold(len(sharing) * (left[hand] + 1))
                sharing = [
                    (_fewer(rest, hand, n), ways * math.comb(copies, n), shown + n * digit, copies - n)
                    for rest, ways, shown, copies in self.work.each(sharing)
                    for n in range(min(rest[hand], copies) + 1)
                ]
            options = [(rest, ways, shown) for rest, ways, shown, _ in sharing]
        return [
            (rest, ways, ways * math.perm(unseen, sum(rest)) // math.prod(map(math.factorial, rest)), shown)
            for rest, ways, shown in options
            if sum(rest) <= unseen
        ]


def _fewer(left: tuple[int, ...], hand: int, cards: int) -> tuple[int, ...]:
    return (*left[:hand], left[hand] - cards, *left[hand + 1 :])


class _LookState:
    """Keeps one look's state from worth to worth: its points, or the number given to its state, from 0."""

    def __init__(self, look: Node, downward: bool) -> None:
        score = look.score if isinstance(look, Scored) else None
        self.score = score if isinstance(score, Pattern) else None
        self.is_sum = isinstance(look, Beats) or isinstance(score, Points)
        self._states: list[Any] = [self.score.start if self.score else ()]
        self._numbers = {self._states[0]: 0}
        self.downward = downward
        self._visiting = cache(lambda worth, gain: cache(partial(self._next, worth, gain)))
        self.merged: dict[tuple[int, _Position, _Position, Any], dict[Any, Any]] = {}

    def fold(
        self, layer: int, place: _Position, after: _Position, worth: Value, gain: Any
    ) -> Callable[[Any], Any]:
        if self.merged:
            return self.merged[layer, place, after, gain].__getitem__
        return partial(add, gain) if self.is_sum else self._visiting(worth, gain)

    def _next(self, worth: Value, gain: Any, number: int) -> int:
        state = self._visit(worth, gain, self._states[number])
        if (found := self._numbers.setdefault(state, len(self._states))) == len(self._states):
            self._states.append(state)
        return found

    def _visit(self, worth: Value, gain: Any, state: Any) -> Any:
        if not gain:
            is_known = state != LOST and not isinstance(worth, Span)
            return self.score.passed(state, worth) if self.score and is_known else state
        if LOST in (gain, state) or (self.score and isinstance(worth, Span)):
            return LOST
        if self.score:
            return self.score.visit(state, worth, gain)
        return gain + state if self.downward else state + gain

    def result(self, state: Any) -> Any:
        if self.is_sum:
            return state
        state = self._states[state]
        return ANYTHING if state == LOST else self.score.result(state) if self.score else state

    def merge_states(
        self, layers: list[tuple[Value, _Layer]], look: int, tests: Sequence[tuple[str, Any]], work: Work
    ) -> None:
        """Make one of all the states that will answer the tests alike, whatever comes after.

        This is the minimisation of an acyclic automaton: forward to find the states, and backward to merge
        them.
        """
        edges: list[dict[_Position, dict[tuple[_Position, Any], dict[Any, Any]]]] = []
        reached: dict[_Position, dict[Any, None]] = {next(iter(layers[0][1])): {0: None}}
        for number, (worth, layer) in enumerate(layers):
            before, reached = reached, defaultdict(dict)
            edges.append({place: {} for place in layer})
            for place, moves in work.each(layer.items(), later=0.5):
                for after, gain in {(after, gains[look]): None for after, gains in moves}:
                    fold = self.fold(number, place, after, worth, gain)
                    edges[-1][place][after, gain] = table = {state: fold(state) for state in before[place]}
                    reached[after].update(dict.fromkeys(table.values()))
        firsts: dict[Hashable, Any] = {}

        @cache
        def ending(state: Any) -> Any:
            verdicts = tuple(estimate(sign, [self.result(state), number]) for sign, number in tests)
            return firsts.setdefault(verdicts, state)

        standing: dict[_Position, dict[Any, Any]] = {}
        for number in reversed(range(len(layers))):
            later, standing = standing, defaultdict(dict)
            for place, tables in edges[number].items():
                for (after, gain), table in tables.items():
                    stands_for = ending if after is None else later[after].__getitem__
                    table.update(zip(table, map(stands_for, table.values()), strict=True))
                    self.merged[number, place, after, gain] = table
                futures: dict[Hashable, Any] = {}
                for state in next(iter(tables.values()), {}):
                    future = tuple([table[state] for table in tables.values()])
                    standing[place][state] = futures.setdefault(future, state)


def _enough(look: Node, stops: _Stops) -> float:
    """Return how many dice on one face fill every place that the look keeps. More would change nothing."""
    source, steps = source_and_steps(look)
    pools = source.pools if isinstance(source, Mixed) else [source]
    are_whole = all(isinstance(pool, Name) for pool in pools)
    return max(stops[0][1], 1) if are_whole and steps and isinstance(steps[0], Keep) else math.inf


def _last_to_score(look: Node, faces: Sequence[Shown]) -> int:
    """Return the place of the last face that can change the look."""
    if not (isinstance(look, Scored) and isinstance(score := look.score, Points)):
        return len(faces)
    return next((place for place in reversed(range(len(faces))) if score.points(*faces[place]) != 0), -1)
