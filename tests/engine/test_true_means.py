"""With `exact`, an endless roll's mean is a true fraction, and not the mean of the part that is listed."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import boxcars


def mean(text):
    return boxcars.odds(text, exact=True).mean_fraction


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3d6!!min3", "141/10"), ("abs(1d6! - 4)", "11/5"), ("max(hc 1, 1)", "16/15"), ("2d2!dl1", "5")],
)
def test_a_change_to_the_low_values(text, expected):
    # Each is the plain mean (21/5 a d6, 2/5 a game die, 3 a d2), corrected by hand for the low values.
    assert mean(text) == Fraction(expected)


def test_rounds_that_cannot_overshoot_the_goal():
    # A round gains 1/2 - 1/6 on average.
    assert mean("1d6 count>=4 fail=1 until 5") == 15


def die(sides, worth=lambda face: face):
    """A die that explodes on its top face, written out until under 1e-26 of its chance is left."""
    chances = Counter()
    for wave, face in product(range(math.ceil(26 / math.log10(sides))), range(1, sides)):
        chances[wave * worth(sides) + worth(face)] += Fraction(1, sides ** (wave + 1))
    return chances


def combined(score, *dice):
    chances = Counter()
    for throw in product(*(each.items() for each in dice)):
        chances[score(*(value for value, _ in throw))] += math.prod(chance for _, chance in throw)
    return chances


D3 = dict.fromkeys([1, 2, 3], Fraction(1, 3))
HIT = die(6, lambda face: face >= 5)
SIXES_AND_LAST = {(sixes, last): Fraction(1, 6 ** (sixes + 1)) for sixes in range(34) for last in range(1, 6)}


def hits(dice):
    return HIT if dice == 1 else combined(lambda a, b: a + b, HIT, hits(dice - 1))


@pytest.mark.parametrize(
    ("text", "score", "dice"),
    [
        ("floor(1d6! / 4)", lambda a: a // 4, [die(6)]),
        ("ceil((1d6! - 9) * 2 / 5)", lambda a: -((9 - a) * 2 // 5), [die(6)]),
        ("round(2d3! / 2)", lambda a, b: (a + b + 1) // 2, [die(3)] * 2),
        # Over four points, both of these dice fall off by a quarter.
        ("floor((1d4! + 1d2!) / 4)", lambda a, b: (a + b) // 4, [die(4), die(2)]),
        ("floor(1d4! * 1d3 / 2)", lambda a, b: a * b // 2, [die(4), D3]),
        ("floor({1d4!!, 1d3!!}kh1 / 4)", lambda a, b: max(a, b) // 4, [die(4), die(3)]),
        ("floor(2d3!!kl1 / 2)", lambda a, b: min(a, b) // 2, [die(3)] * 2),
        ("min(1d3! / 2, 1d2!)", lambda a, b: min(Fraction(a, 2), b), [die(3), die(2)]),
        ("{hc 2, hc 3}kh1", max, [hits(2), hits(3)]),
        ("{hc 1, hc 1, hc 2}kh2", lambda *three: sum(three) - min(three), [HIT, HIT, hits(2)]),
        # The re-roll comes after the compounding, so its die is a plain one.
        ("1d3!!ro<5", lambda first, second: second if first < 5 else first, [die(3), D3]),
        ("2d6! matches", lambda a, b: max(a[0] + b[0], 1 + (a[1] == b[1])), [SIXES_AND_LAST] * 2),
    ],
)
def test_against_dice_written_out_far_past_the_list(text, score, dice):
    expected = sum(value * chance for value, chance in combined(score, *dice).items())
    assert abs(mean(text) - expected) < 1e-22


def test_rounding_a_die_that_explodes_twice_over():
    assert mean("floor(1d6!ro1! / 2)") + mean("ceil(1d6!ro1! / 2)") == mean("1d6!ro1!")


def test_rounding_a_pool_whose_matches_are_thrown_again():
    # Halved and rounded both ways, any whole number adds up to itself.
    halves = mean("floor((sensation 4) / 2)") + mean("ceil((sensation 4) / 2)")
    assert halves == mean("sensation 4")


@pytest.mark.parametrize("text", ["floor(4d6!dl1 / 2)", "3d6!>=5 matches", "floor(1d6! / 1000000)"])
def test_the_odds_stand_where_no_true_mean_is_found(text):
    odds = boxcars.odds(text, exact=True)
    assert odds.mean_fraction is None
    assert odds.mean == pytest.approx(sum(value * p for value, p in odds.items()), abs=1e-9)
