"""Pools in which matching dice are thrown again are solved as a Markov chain on the dice still going."""

import math
from collections import defaultdict
from typing import NamedTuple, TypeAlias, cast

from boxcars.exact.algebra.weights import Weights, mapped
from boxcars.exact.shortcuts import markov
from boxcars.exact.shortcuts.descent import Descent
from boxcars.exact.work import USUAL_DIGITS, Work
from boxcars.model.dice import Die
from boxcars.model.scores import Points
from boxcars.model.selectors import Matching
from boxcars.model.steps import ThrowAgain


class _Face(NamedTuple):
    """Faces with the same weight and points can stand for each other, which saves most of the states."""

    weight: int
    first: int
    later: int


_State: TypeAlias = tuple[int, tuple[_Face, ...], bool]
"""The dice to throw, the dice held, and whether it is the first wave (if that scores differently)."""
_Wave: TypeAlias = dict[tuple[int, tuple[_Face, ...], int], int]
"""The weight of each (dice that go again, dice held, points)."""


def score_by_chain(die: Die, n: int, step: ThrowAgain, score: Points, work: Work) -> Weights | None:
    """Return the odds of the pool's points. This serves where no die takes points away."""
    adds = step.effect == "add"
    work.hold(5 * len(die.faces))
    faces = sorted(
        _Face(weight, *(cast(int, score.points(worth, m)) for m in (marks, marks._replace(added=adds))))
        for (worth, marks), weight in die.weights().items()
    )
    if step.once or die.symbols or min(min(face.first, face.later) for face in faces) < 0:
        return None
    held = cast(Matching, step.selector).held
    if n == 1:  # a lone die has nothing to match
        return Weights.of(mapped(die.weights(), lambda shown: score.points(*shown)))
    if held or not adds or len(faces) < 2 or any(face.first != face.later for face in faces):
        return markov.total_points(_chain(faces, n, adds, held, work), adds, work)

    def rounded() -> Weights:
        """With nothing held, the dice still going are the whole state, and they never grow in number."""
        waves = _waves(faces, (n, (), False), adds, held, work)
        rows = [{(going, scored): w for (going, _, scored), w in wave.items()} for wave in waves[1 : n + 1]]
        return work.remembered((Descent, *faces), lambda: Descent(work)).odds(rows)

    if work.exact or not any(face.first for face in faces):
        return markov.total_points(_chain(faces, n, adds, held, work), adds, work, rounded)
    return work.at_depth(max(work.digits, USUAL_DIGITS), rounded)


def mean_dice_and_waves(die: Die, n: int, step: ThrowAgain, work: Work) -> tuple[float, float]:
    """Return the mean number of dice and of waves that are thrown after the first wave."""
    faces = sorted(_Face(weight, 0, 1) for weight in mapped(die.weights(), lambda shown: shown[0]).values())
    chain = _chain(faces, n, True, cast(Matching, step.selector).held, work)
    if step.once:  # a later state's points are its dice, whatever they show
        going, total = [0, *(next(iter(row))[1] for row in chain[1:]), 0], sum(chain[0].values())
        moves = [(going[state], weight / total) for (state, _), weight in chain[0].items()]
        return sum(dice * chance for dice, chance in moves), sum(chance for dice, chance in moves if dice)
    waves = [mapped(row, lambda move: (move[0], 1)) for row in chain]
    return markov.mean_points(chain, work, float), markov.mean_points(waves, work, float) - 1


def _chain(faces: list[_Face], n: int, adds: bool, held: bool, work: Work) -> list[markov.Moves]:
    start: _State = (n, (), any(face.first != face.later for face in faces))
    moves: dict[_State, dict[tuple[_State | None, int], int]] = {}
    waiting = [start]
    while waiting:
        if (state := waiting.pop()) in moves:
            continue
        work.check()
        row = moves[state] = defaultdict(int)
        for (going, holding, scored), weight in _waves(faces, state, adds, held, work)[state[0]].items():
            if going:
                row[(going, holding, False), scored] += weight
                waiting.append((going, holding, False))
            else:
                row[None, scored if adds else scored + sum(face.first for face in holding)] += weight
    order = [start, *sorted(moves.keys() - {start}, reverse=True)]  # so that most moves lead onward
    places = {state: place for place, state in enumerate([*order, None])}
    return [mapped(moves[state], lambda move: (places[move[0]], move[1])) for state in order]


def _waves(faces: list[_Face], state: _State, adds: bool, held: bool, work: Work) -> list[_Wave]:
    """Return a wave for each number of dice, up to the state's at least. The faces are taken in turn."""
    most, holding, is_first = state
    layers: list[list[_Wave]] = work.remembered(
        (_waves, *faces, holding, is_first, adds, held), lambda: [[] for _ in range(len(faces) + 1)]
    )
    if len(layers[-1]) > most:
        return layers[-1]
    steps = (most**2 - len(layers[-1]) ** 2) * min(len(faces), most) ** 2
    work.expect(steps, most * math.log2(len(faces)), most)
    layers[0][:] = [{(0, (), 0): 1}, *[{}] * most]
    unmet = list(holding)
    for face, before, waves in zip(work.each(faces, later=3), layers, layers[1:], strict=False):
        if already := face in unmet:
            unmet.remove(face)
        each = face.first if is_first else face.later
        for thrown in work.each(range(len(waves), most + 1), later=len(faces) / 2):
            wave: _Wave = defaultdict(int)
            for showing, outcomes in enumerate(before[thrown::-1]):
                if not outcomes:
                    continue
                ways, alike = math.comb(thrown, showing) * face.weight**showing, showing + already
                more = alike if alike > 1 else 0
                stays = (face,) if held and alike == 1 else ()
                gain = showing * each if adds or (alike == 1 and not held) else 0
                for (going, kept, scored), weight in outcomes.items():
                    wave[going + more, kept + stays, scored + gain] += weight * ways
            work.hold(len(wave), 3 * most, keep=True)
            waves.append(wave)
    return layers[-1]
