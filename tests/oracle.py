"""The odds by brute force: feed the player every throw, the likeliest first."""

import heapq
import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations_with_replacement, count, product

from boxcars import api
from boxcars.model import facts
from boxcars.play.sources import RealDice

# The most chance that may be left unplayed. With more, a comparison would say too little.
TOLERANCE = Fraction(1, 100)


class TooLarge(Exception):
    """The roll has too many throws to play them all."""


class _Needs(Exception):
    pass


def _waves(ask, most, in_order, given=()):
    """Each way that the wave can fall after the faces that are given, with its chance.

    Where order cannot matter, one order stands for all.
    """
    copies, n = Counter(dict(ask.die.listed())), ask.dice - len(given)
    if ask.die.is_deck:
        copies -= Counter(given)
    is_unordered = not in_order and len({(cause.face, cause.marks, cause.wave) for cause in ask.causes}) <= 1
    if (math.comb(max(len(copies) + n - 1, 0), n) if is_unordered else len(copies) ** n) > most:
        raise TooLarge
    for faces in combinations_with_replacement(copies, n) if is_unordered else product(copies, repeat=n):
        alike = Counter(faces)
        orders = math.factorial(n) // math.prod(map(math.factorial, alike.values())) if is_unordered else 1
        ways = math.perm if ask.die.is_deck else pow
        if weight := orders * math.prod(ways(copies[face], times) for face, times in alike.items()):
            yield (*given, *faces), Fraction(weight, ways(copies.total(), n))


def exhaust(text, games=(), plays=2500, enough=0, figure=lambda roll: roll.value, dialect=None, faces=()):
    """The chance of each value over the throws followed, and the chance of those not followed."""
    parts, order = api.parse(text, games, dialect), count()
    steps = [getattr(node, "step", None) for node in facts.walk(parts[0].rows[0].roll)]
    in_order = any(getattr(step, "in_order", False) for step in steps)
    chances, waiting, left = defaultdict(Fraction), [(-1.0, 0, Fraction(1), ())], Fraction(1)
    while waiting and (plays := plays - 1) and left > enough:
        _, _, chance, waves = heapq.heappop(waiting)
        given, real = iter(waves), RealDice(faces)

        def source(ask, given=given, real=real):
            thrown = real.at_most(ask)
            if (wave := next(given, None)) is None:
                raise _Needs(list(_waves(ask, 5000, in_order, thrown)))
            return list(wave)

        try:
            chances[figure(api.play(parts, source)[0])] += chance
            left -= chance
        except _Needs as needs:
            for wave, share in needs.args[0]:
                heapq.heappush(waiting, (-float(chance * share), next(order), chance * share, (*waves, wave)))
    return dict(chances), left


def assert_odds_match_play(text, games=(), plays=2500, dialect=None, budget=10, faces=()):
    """Equal as fractions where play ends, and within the little that is left unplayed where it does not."""
    played, unfollowed = exhaust(text, games, plays, enough=TOLERANCE / 1000, dialect=dialect, faces=faces)
    if unfollowed > TOLERANCE:
        raise TooLarge
    odds = api.odds_all(text, faces=faces, exact=True, budget=budget, games=games, dialect=dialect)[0]
    assert max(odds.unlisted, odds.error) <= 1e-12
    if not unfollowed:
        assert {value: odds.fraction(value) for value in odds} == played, text
        assert odds.mean is None or odds.mean_fraction == sum(v * p for v, p in played.items()), text
        return
    listed = dict(odds.items())
    for value in {*played, *listed}:
        chance = listed.get(value, 0)
        assert played.get(value, 0) - 2e-12 <= chance <= played.get(value, 0) + unfollowed + 2e-12, (
            text,
            value,
        )
    assert abs(sum(odds.values()) + odds.unlisted - 1) < 1e-11, text


def assert_simulation_matches(odds, simulation):
    for value in {*odds, *simulation}:
        chance, n = odds[value], simulation.n
        # Five standard errors, and room for the few hits that a rare value may get.
        assert abs(simulation[value] - chance) <= 5 * math.sqrt(chance * (1 - chance) / n) + 4 / n, (
            odds.text,
            value,
        )
        assert chance > 0
