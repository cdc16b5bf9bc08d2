"""Expected values come from the rules: a plain die is (4 + x) / (6 - x), with mean 2/5."""

from fractions import Fraction
from math import prod

import pytest
from oracle import exhaust

import boxcars


@pytest.mark.parametrize(
    ("text", "faces", "value"),
    [
        ("hellcrashers 3", [1, 5, 6, 2], 2),
        ("hc talented", [4, 4, 4], 0),
        ("hc 4 specialty -1[Shaken] -1[Bruised] -1[wrist] -1[wet rock] fortune", [5, 5, 1, 2], 2),
        ("hc 1 +2 -1", [5, 5], 2),
        ("hc 2 blessed", [4, 6, 4], 2),
        ("hc 2 cursed", [5, 6, 5], 2),
        ("hc 2 cursed blessed", [4, 5], 1),
        ("hc 0", [5], 0),
        ("hc inept", [6, 6, 5], 3),
        ("hc 0 blessed", [4], 0),
        ("hc 0 blessed", [5], 1),
        ("hc 0 cursed", [6], 1),
        ("hc 0 specialty", [5], 1),
        ("hc 1 -3", [5], 0),
        ("hc 1 -3 floor=fail", [], 0),
        ("hc 0 floor=fail", [6, 1], 1),
        ("hc 9", [5] * 9, 9),
        ("(hc 2) * 3", [5, 5], 6),
        ("hc 1 + hc 1", [5, 5], 2),
        ("hc 2 >= 2", [5, 1], False),
        ("hc 2 vs hc 3", [4, 6, 5, 1, 5, 6, 2], "win"),
        ("hc 2 vs hc 2", [5, 2, 2, 5], "tie"),
        ("hc 3 vs hc 1", [4, 4, 4, 5], "lose"),
        ("hc 1, hc 2, hc 1 vs hc 1", [5, 1, 2, 4, 4], 1),
        ("2x hc 2 until 3", [5, 1, 2, 3, 6, 1, 5, 1, 1], 2),
        ("5x hc 2 until 10 within 1 every 4h", [5] * 9 + [1], False),
        ("hc 1 until 1 within 9", [5], True),
    ],
)
def test_scores(text, faces, value):
    roll = boxcars.roll(text, faces=faces)
    assert (roll.value, type(roll.value), roll.faces) == (value, type(value), faces)


def test_the_trace_explains_an_opposed_roll():
    assert str(boxcars.roll("hc 2 vs hc 3", faces=[4, 6, 5, 1, 5, 6, 2])).splitlines()[-4:] == [
        "  first   4  6!*  -> 5*     = 2 successes, total 15",
        "  second  1  5*  6!*  -> 2  = 2 successes, total 14",
        "  * success   ! explodes",
        "First wins: level on successes, and 15 beats 14.",
    ]


def test_the_trace_shows_how_the_pool_was_made_up():
    trace = str(boxcars.roll("hc 4 -1[Shaken] fortune specialty[Climb]", seed=1))
    assert "pool 7 = 4 rating + 1 specialty (Climb) + 3 fortune - 1 Shaken" in trace


def test_a_task_shows_its_progress_and_time():
    entry = boxcars.roll("2x hc 1 until 3 every 4h", faces=[5, 5, 1, 5]).to_json()
    assert [(r["progress"], r["time"]) for r in entry["rounds"]] == [(2, "4 hours"), (3, "8 hours")]


@pytest.mark.parametrize(
    "text", ["hc 0", "hc 0 blessed", "hc 0 cursed", "hc 2", "hc 2 blessed", "hc 2 cursed"]
)
def test_each_chance_equals_exhaustive_play_as_a_fraction(text):
    # Each added die follows a success, so throws with up to 2 successes are all short, and all followed.
    played, _ = exhaust(text, plays=3000, enough=1e-9)
    odds = boxcars.odds(text, exact=True)
    assert [odds.fraction(n) for n in range(3)] == [played.get(n, 0) for n in range(3)]


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("hc 4", "8/5"),
        ("hc 50", "20"),
        ("hc 4 blessed", "34/15"),
        ("hc 4 cursed", "14/15"),
        ("hc 0 cursed", "1/6"),
    ],
)
def test_the_mean_has_no_depth_limit_behind_it(text, mean):
    assert boxcars.odds(text, exact=True).mean_fraction == Fraction(mean)


def test_a_chance_far_off_the_list_is_true_too():
    assert boxcars.odds("hc 1", exact=True).fraction(100, or_more=True) == Fraction(2, 6**100)


def test_a_team_faces_one_roll():
    sizes = (2, 4, 3, 3, 4)
    assert round(boxcars.odds(", ".join(f"hc {n}" for n in sizes) + " vs hc 3")[5], 3) == 0.135
    assert round(prod(boxcars.odds(f"hc {n} vs hc 3")["win"] for n in sizes), 3) == 0.028


def test_ties_rolled_again_split_a_mirror_match_evenly():
    assert boxcars.odds("hc 3 vs hc 3").to_json()["win_eventually"] == pytest.approx(0.5, abs=1e-12)


def test_rounds_to_one_success_are_geometric():
    odds = boxcars.odds("2x hc 1 until 1", exact=True)
    assert [odds.fraction(n) for n in (1, 2, 3)] == [Fraction(5, 9) * Fraction(4, 9) ** n for n in range(3)]
    assert odds.mean_fraction == Fraction(9, 5)
