"""Pools in which matching dice are thrown again."""

import math
from collections import defaultdict
from typing import NamedTuple, TypeAlias, cast

from boxcars.exact import markov
from boxcars.exact.descent import Descent
from boxcars.exact.weights import Weights, mapped
from boxcars.exact.work import USUAL_DIGITS, Work
from boxcars.model.dice import Die
from boxcars.model.scores import Points
from boxcars.model.selectors import Matching
from boxcars.model.steps import ThrowAgain


class _Kind(NamedTuple):
    """Faces with the same weight and points can stand for each other, which saves most of the states."""

    weight: int
    first: int
    later: int


_State: TypeAlias = tuple[int, tuple[_Kind, ...], bool]
"""The dice to throw, the dice held, and whether it is the first wave (if that scores differently)."""
_Wave: TypeAlias = dict[tuple[int, tuple[_Kind, ...], int], int]
"""The weight of each (dice that go again, dice held, points)."""


def score_by_chain(die: Die, n: int, step: ThrowAgain, score: Points, work: Work) -> Weights | None:
    """Waves as a Markov chain on the dice still going. It serves where no die takes points away."""
    adds = step.effect == "add"
    work.expect(30 * len(die.faces))
    kinds = sorted(
        _Kind(weight, *(cast(int, score.points(worth, m)) for m in (marks, marks._replace(added=adds))))
        for (worth, marks), weight in die.weights().items()
    )
    if step.once or die.symbols or min(min(kind.first, kind.later) for kind in kinds) < 0:
        return None
    held = cast(Matching, step.selector).held
    if n == 1:  # a lone die has nothing to match
        return Weights.of(mapped(die.weights(), lambda shown: score.points(*shown)))
    if held or not adds or len(kinds) < 2 or any(kind.first != kind.later for kind in kinds):
        return markov.total_points(_chain(kinds, n, adds, held, work), adds, work)

    def rounded() -> Weights:
        """With nothing held, the dice still going are the whole state, and they never grow in number."""
        waves = _waves(kinds, (n, (), False), adds, held, work)
        rows = [{(going, scored): w for (going, _, scored), w in wave.items()} for wave in waves[1 : n + 1]]
        return work.remembered((Descent, *kinds), lambda: Descent(work)).odds(rows)

    if work.exact or not any(kind.first for kind in kinds):
        return markov.total_points(_chain(kinds, n, adds, held, work), adds, work, rounded)
    return work.at_depth(max(work.digits, USUAL_DIGITS), rounded)


def mean_dice_and_waves(die: Die, n: int, step: ThrowAgain, work: Work) -> tuple[float, float]:
    """How much is thrown after the first wave."""
    kinds = sorted(_Kind(weight, 0, 1) for weight in mapped(die.weights(), lambda shown: shown[0]).values())
    chain = _chain(kinds, n, True, cast(Matching, step.selector).held, work)
    if step.once:  # a later state's points are its dice, whatever they show
        going, total = [0, *(next(iter(row))[1] for row in chain[1:]), 0], sum(chain[0].values())
        moves = [(going[state], weight / total) for (state, _), weight in chain[0].items()]
        return sum(dice * chance for dice, chance in moves), sum(chance for dice, chance in moves if dice)
    waves = [mapped(row, lambda move: (move[0], 1)) for row in chain]
    return markov.mean_points(chain, work, float), markov.mean_points(waves, work, float) - 1


def _chain(kinds: list[_Kind], n: int, adds: bool, held: bool, work: Work) -> list[markov.Moves]:
    start: _State = (n, (), any(kind.first != kind.later for kind in kinds))
    moves: dict[_State, dict[tuple[_State | None, int], int]] = {}
    waiting = [start]
    while waiting:
        if (state := waiting.pop()) in moves:
            continue
        row = moves[state] = defaultdict(int)
        for (going, holding, scored), weight in _waves(kinds, state, adds, held, work)[state[0]].items():
            if going:
                row[(going, holding, False), scored] += weight
                waiting.append((going, holding, False))
            else:
                row[None, scored + sum(kind.first for kind in holding) * (not adds)] += weight
    order = [start, *sorted(moves.keys() - {start}, reverse=True)]  # so that most moves lead onward
    places = {state: place for place, state in enumerate([*order, None])}
    return [
        {(places[to], scored): weight for (to, scored), weight in moves[state].items()} for state in order
    ]


def _waves(kinds: list[_Kind], state: _State, adds: bool, held: bool, work: Work) -> list[_Wave]:
    """A wave for each number of dice thrown, up to the state's at least. The faces are taken in turn."""
    most, holding, is_first = state
    layers: list[list[_Wave]] = work.remembered(
        (_waves, *kinds, holding, is_first, adds, held), lambda: [[] for _ in range(len(kinds) + 1)]
    )
    if len(layers[-1]) > most:
        return layers[-1]
    scores = 1 + most / 12 * (adds and len({kind.first if is_first else kind.later for kind in kinds}) > 1)
    new = most**2 - len(layers[-1]) ** 2
    work.expect(new * min(len(kinds), most) ** 2 * scores, most * math.log2(len(kinds) + 1), most)
    layers[0][:] = [{(0, (), 0): 1}, *[{}] * most]
    unmet = list(holding)
    for kind, before, waves in zip(kinds, layers, layers[1:], strict=False):
        if already := kind in unmet:
            unmet.remove(kind)
        each = kind.first if is_first else kind.later
        for thrown in range(len(waves), most + 1):
            wave: _Wave = defaultdict(int)
            for showing, outcomes in enumerate(before[thrown::-1]):
                if not outcomes:
                    continue
                ways, alike = math.comb(thrown, showing) * kind.weight**showing, showing + already
                more = alike if alike > 1 else 0
                stays = (kind,) if held and alike == 1 else ()
                gain = showing * each if adds or (alike == 1 and not held) else 0
                for (going, kept, scored), weight in outcomes.items():
                    wave[going + more, kept + stays, scored + gain] += weight * ways
            work.expect(0)
            work.hold(len(wave), 3 * most, keep=True)
            waves.append(wave)
    return layers[-1]
