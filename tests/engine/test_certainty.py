"""What is impossible has the chance 0, and what is certain 1, though weights are rounded on the way."""

import pytest

import boxcars


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sensation 1 >= 2", False),
        ("sensation 1 match=pool >= 2", False),
        ("sensation 1 + sensation 1 <= 2", True),
        ("sensation 1 vs 2", "lose"),
        ("(sensation 3) * 2 = 3", False),
        ("(sensation 2 target=1) = 3", False),  # two dice succeed in each wave
        ("(sensation 4 rerolls=replace) <= 4", True),
        ("sensation 1 until 5 within 4", False),
        ("1d6 until 3000 within 499", False),
        ("1d6 until 600 within 600", True),
        ("(3d6!! matches) <= 3", True),
        ("(3d4 rr matching held) >= 3", True),
        ("(1d6!, 0 vs 1d6!) < 2", True),
        ("(sensation 9) + 1000 >= 1000", True),
    ],
)
def test_a_certain_result_has_no_doubt(text, value):
    odds = boxcars.odds(text)
    assert (dict(odds), odds.unlisted, odds.error) == ({value: 1}, 0, 0)


@pytest.mark.parametrize(
    ("text", "beyond"),
    [("sensation 1", 2), ("-1d6!", 0), ("min(sensation 3, 2) * 2", 5), ("1d6!, 0 vs 1d6!", 2)],
)
def test_a_value_past_the_highest_is_impossible(text, beyond):
    odds = boxcars.odds(text)
    summary = odds.summary()
    shown = summary.at_least(beyond), summary.within(beyond, beyond)
    assert (odds.at_least(beyond), odds[beyond], odds.at_most(beyond - 1), *shown) == (0, 0, 1, 0, 0)


def test_odds_print_even_if_a_closer_look_at_a_long_shot_is_past_the_budget(monkeypatch):
    odds = boxcars.odds(f"hc 1 until {10**20} within 2")

    def refuse(*_):
        raise boxcars.OverBudget("No time is left.")

    monkeypatch.setattr("boxcars.exact.listing.list_odds", refuse)
    with pytest.raises(boxcars.OverBudget):
        odds.at_least(True)
    assert 0 < odds.to_json()["pass"] <= 1e-12


def test_a_sweep_and_its_csv_have_no_trace_of_rounding():
    sweep = boxcars.odds_all("sensation 1..3")
    assert "<" not in next(line for line in str(sweep).splitlines() if line.split()[:1] == ["1"])
    assert "e-" not in "".join(line for line in sweep.to_csv().splitlines() if line.startswith("sensation 1"))


@pytest.mark.parametrize("text", ["sensation 2 >= 60", "(1d6!) >= 200", "1d6 until 600 within 100"])
def test_a_long_shot_is_not_called_impossible(text):
    assert 0 < boxcars.odds(text)[True] < 1e-15
