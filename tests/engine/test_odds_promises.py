"""Odds are never cut short in silence, and never run away."""

from fractions import Fraction

import numpy as np
import pytest

import boxcars
from boxcars.render.figures import percent


def test_an_endless_list_accounts_for_what_it_leaves_off():
    odds = boxcars.odds("1d6!", exact=True)
    last = max(odds)
    assert 6 not in odds
    assert odds.fraction(61) == Fraction(1, 6**11)
    assert odds.unlisted == pytest.approx((6 - last % 6) / 6 ** (last // 6 + 1), rel=1e-9)
    assert (odds.error, odds.mean_fraction) == (0, Fraction(21, 5))


def test_a_bound_is_not_passed_off_as_a_fraction():
    entry = boxcars.odds("1d6! - 1d6!", exact=True).to_json()
    assert {outcome["fraction"] for outcome in entry["outcomes"]} == {None}
    assert 0 < entry["error"] <= 1e-12
    assert entry["mean_fraction"] == "0"


def test_exact_looks_deeper_until_the_fractions_are_true():
    odds = boxcars.odds("1d2! + 1d200", exact=True)
    assert odds.error == 0
    assert odds.fraction(4) == (Fraction(1, 2) + Fraction(1, 4)) / 200


def test_a_tiny_chance_is_not_zero_nor_a_near_certain_one_whole():
    odds = boxcars.odds("(1d6!) >= 601")
    assert odds[True] == pytest.approx(6.0**-100)
    assert odds[False] < 1
    assert boxcars.odds("1d6!")[601] == pytest.approx(6.0**-101)
    assert boxcars.odds("600d6")[600] > 0
    assert [percent(p) for p in (0, odds[True], odds[False], 1)] == ["0%", "<0.01%", ">99.99%", "100%"]


def test_fractions_longer_than_python_prints_are_given():
    fraction = boxcars.odds("6000d6 count=6 >= 6000", exact=True).to_json()["outcomes"][1]["fraction"]
    assert (fraction[:2], len(fraction)) == ("1/", 2 + 4669)  # 6000 log 6 is 4668.9


def test_a_long_task_stays_within_its_bounds():
    odds = boxcars.odds("1d6 count=6 until 80")
    assert odds.mean == pytest.approx(480, abs=1e-8)
    assert max(odds.error, odds.unlisted) <= 1e-12


def test_a_task_that_drifts_away_is_refused_unless_it_has_a_limit():
    with pytest.raises(boxcars.BoxcarsError, match="may never end"):
        boxcars.odds("1dF until 2")
    assert boxcars.odds("1dF until 2 within 3", exact=True).fraction(True) == Fraction(5, 27)


@pytest.mark.parametrize(
    "text",
    [
        "1000d1000",
        "100000d6",
        "hc 1000 vs hc 1000",
        "sensation 60",
        "1000d1000kh500",
        "1d1000000!",
        "1d1000 until 10000000",
    ],
)
def test_too_much_work_is_refused_and_offers_simulate(text):
    with pytest.raises(boxcars.BoxcarsError, match=r"limit.*simulate"):
        boxcars.odds(text)


def test_the_budget_can_be_set():
    with pytest.raises(boxcars.BoxcarsError, match=r"limit of 0\.001 seconds"):
        boxcars.odds("200d20kh100", budget=0.001)
    assert len(boxcars.odds("200d20kh100", budget=60)) == 1901


def test_a_long_shot_is_listed():
    assert boxcars.odds("hc 1 until 60 within 1")[True] == pytest.approx(2 / 6**60)
    assert 0 < boxcars.odds("1d6! vs 1d6! + 300").to_json()["win_eventually"] < 1e-30


def test_values_may_be_floats_or_numpy_integers():
    odds = boxcars.odds("1d6/10")
    assert (odds[0.1], odds.at_least(0.1), odds.get("a", 7)) == (1 / 6, 1, 7)
    assert boxcars.odds("1d6").at_least(np.int64(6)) == 1 / 6
    assert boxcars.roll("2d6", faces=np.array([1, 2])).value == 3


def test_halves_that_add_up_to_a_whole_number_are_a_number_in_json():
    outcomes = boxcars.odds("{1d2 / 2, 1d3 / 2, 0}kh2").to_json()["outcomes"]
    assert [outcome["value"] for outcome in outcomes] == [1, "3/2", 2, "5/2"]


@pytest.mark.parametrize("count", ["1d2 / 2", "1d2 - 2"])
def test_a_count_that_cannot_be_thrown_is_refused_before_any_wave(count):
    with pytest.raises(boxcars.BoxcarsError, match="Cannot throw"):
        boxcars.odds(f"({count})d6 ro lowest")
