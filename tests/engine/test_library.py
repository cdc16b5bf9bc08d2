"""The library as a notebook user meets it."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import boxcars

GAME = 'format = 1\nname = "my"\nrolls.main.value = "2d4 + 1"'


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: boxcars.roll("hc 3 vs hc 2"),
        lambda: boxcars.roll("1..2d6; 3d6!kh2", seed=1),
        lambda: boxcars.roll("2d6", faces=[1, 2]),
        lambda: boxcars.odds("hc 2 vs hc 3", exact=True),
        lambda: boxcars.odds("hc 1..2; 1d6/2 # two"),
        lambda: boxcars.simulate("sensation 1..2", 50),
        lambda: boxcars.audit("sensation 4..5"),
        lambda: boxcars.parse_game(GAME),
    ],
)
def test_answers_pickle(ask):
    answer = ask()
    assert copied(answer).to_json() == answer.to_json()


def test_pickled_odds_can_still_look_past_their_list():
    assert copied(boxcars.odds("1d2!")).at_least(201) == pytest.approx(2.0**-100, rel=1e-9, abs=0)


def test_a_process_pool_carries_odds_and_errors():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        game = boxcars.parse_game(GAME)
        assert pool.submit(boxcars.odds, "my", games=[game]).result().mean == 6
        with pytest.raises(boxcars.BoxcarsError) as refusal:
            pool.submit(boxcars.odds, "4d6r1").result()
    assert (refusal.value.text, refusal.value.fixes) == ("4d6r1", ("4d6ro1", "4d6rr1"))


def test_quantiles_are_those_of_every_throw_in_order():
    throws = sorted(sum(sorted(faces)[1:]) for faces in product(range(1, 6), repeat=3))
    odds = boxcars.odds("3d5kh2")
    assert [odds.quantile(Fraction(n, 125)) for n in range(1, 126)] == throws
    assert [odds.at_most(n) for n in range(12)] == [sum(t <= n for t in throws) / 125 for n in range(12)]
    assert odds.quantile(0) == 2


@pytest.mark.parametrize(
    ("text", "median"),
    [
        ("1d6", 3),
        ("1d6!", 3),
        ("-1d2!", -3),
        ("1d6 vs 1d6", "tie"),
        ("1d3/3", Fraction(2, 3)),
        ("301d2", 451),
    ],
)
def test_the_median(text, median):
    assert boxcars.odds(text).median == median


def test_a_tenth_is_a_tenth():
    assert [boxcars.odds("1d10").quantile(n / 10) for n in range(1, 11)] == list(range(1, 11))


def test_at_most_on_endless_rolls_and_words():
    assert boxcars.odds("-1d2!").at_most(-201) == pytest.approx(2.0**-100, rel=1e-9, abs=0)
    assert boxcars.odds("1d6!").at_most(7) == pytest.approx(31 / 36)
    assert boxcars.odds("1d2 vs 1d2").at_most("tie") == 0.75


@pytest.mark.parametrize("share", [1, 1 - Fraction(1, 10**40), 50, -0.1, float("nan"), "half"])
def test_a_quantile_that_is_not_there_is_refused(share):
    with pytest.raises(boxcars.BoxcarsError):
        boxcars.odds("1d6!").quantile(share)


def test_a_simulation_has_quantiles_too():
    run = boxcars.simulate("1d20", n=1e2, seed=1)
    rolls = sorted(value for value, count in run.counts.items() for _ in range(count))
    assert (run.n, run.median, run.quantile(0.9), run.quantile(1)) == (100, rolls[49], rolls[89], rolls[99])
    assert run.at_most(7) == sum(roll <= 7 for roll in rolls) / 100


@pytest.mark.parametrize("n", [0, 2.5, float("inf"), float("nan"), "100"])
def test_a_count_that_is_not_whole_is_refused(n):
    with pytest.raises(boxcars.BoxcarsError, match="whole number"):
        boxcars.simulate("1d6", n)


def test_a_games_text_and_its_path_are_not_confused():
    with pytest.raises(boxcars.BoxcarsError, match="parse_game"):
        boxcars.load_game(GAME)
    with pytest.raises(boxcars.BoxcarsError, match="load_game"):
        boxcars.parse_game(Path("my.toml"))


def test_a_chart_with_no_path_is_a_figure_that_a_notebook_shows():
    figure = boxcars.odds("2d2 # Two coins").chart()
    assert (type(figure).__name__, figure.get_suptitle()) == ("Figure", "Two coins")
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_records_carry_a_sweeps_labels():
    records = boxcars.odds("(1d1..2)[small]; 1d1 / 2").to_records()
    assert [(r["name"], r["range_sides"], r["value"], r["p"]) for r in records] == [
        ("small", 1, 1, 1),
        ("small", 2, 1, 0.5),
        ("small", 2, 2, 0.5),
        (None, None, 0.5, 1),
    ]


def test_records_have_a_column_for_each_joint_tally():
    first, *_, last = boxcars.odds("joint(ironsworn 2); joint(1d1, 1d1 / 2)").to_records()
    columns = ["value", "value_result", "value_match", "value_1", "value_2", "at_least"]
    assert [first[key] for key in columns] == ["miss, false", "miss", False, None, None, None]
    assert [last[key] for key in columns] == ["1, 1/2", None, None, 1, 0.5, None]
    assert list(first) == list(last)


def test_a_type_checker_sees_each_result(tmp_path):
    (tmp_path / "use.py").write_text(
        "from typing import assert_type\nimport boxcars as b\n"
        "assert_type(b.roll('d6'), b.Roll)\nassert_type(b.odds('d6'), b.Odds)\n"
        "assert_type(b.simulate('d6', 1e4), b.Simulation)\nassert_type(b.odds_all('1..2d6')[0], b.Odds)\n"
    )
    # Skipping the two large libraries saves ten seconds.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\n[mypy-numpy.*,matplotlib.*]\nfollow_imports = skip\nfollow_imports_for_stubs = true\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "use.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


SIZES = """format = 3
name = "my"
parameters.dice = {}
parameters.size = { choices = ["large", "tiny", "small"] }
rolls.main.takes = ["dice", "size"]
rolls.main.value = 'if size = "large" then (dice)d8 else if size = "tiny" then (dice)d2 else (dice)d4'
"""


def swept(text):
    return boxcars.odds_all(text, games=[boxcars.parse_game(SIZES)])


def test_a_sweep_over_words_keeps_their_order():
    sweep = swept("my 1 size=large..small")
    rows = [line.split()[:2] for line in str(sweep).splitlines()[-4:-1]]
    assert rows == [["large", "4.50"], ["tiny", "1.50"], ["small", "2.50"]]
    assert sweep.to_csv().splitlines()[9].startswith("my 1 size=tiny,tiny,1,0.5,")
    assert json.dumps(sweep.to_json()["results"][1]["at"]) == '["tiny"]'
    means = sweep.chart().axes[0]
    assert [tick.get_text() for tick in means.get_xticklabels()] == ["large", "tiny", "small"]
    assert means.lines[0].get_xydata().tolist() == [[0, 4.5], [1, 1.5], [2, 2.5]]


def test_a_grid_of_numbers_and_words():
    sweep = swept("my 1..2 size=large..tiny")
    rows = [line.split() for line in str(sweep).splitlines()[-3:]]
    assert rows == [["large", "tiny"], ["1", "4.50", "1.50"], ["2", "9.00", "3.00"]]
    grid = sweep.chart().axes[0]
    assert grid.images[0].get_array().tolist() == [[4.5, 1.5], [9, 3]]
    assert [tick.get_text() for tick in grid.get_xticklabels()] == ["large", "tiny"]


@pytest.mark.parametrize(
    "ask", [boxcars.roll_all, boxcars.odds_all, lambda text: boxcars.simulate_all(text, 5), boxcars.audit]
)
def test_hints_are_shown_and_an_ordinary_roll_has_none(ask):
    answer = ask("1d6")
    assert (answer.hints, answer.to_json()["hints"], "Hint" in str(answer)) == ((), [], False)
    object.__setattr__(answer, "hints", (("This is one die.", "2d6"),))
    assert answer.to_json()["hints"] == [{"message": "This is one die.", "fix": "2d6"}]
    assert str(answer).splitlines()[-1] == "Hint: This is one die. Try: 2d6"
    assert "This is one die." in answer._repr_html_()


def test_a_name_and_notes_go_with_their_roll():
    results = boxcars.odds("1d2; 1d4")
    results[0].name, results[0].notes, results[1].notes = "coin", ("Bent.", "Thrown."), ("Thrown.",)
    assert str(results).splitlines()[-2:] == ["Thrown.", "coin: Bent."]
    assert [(entry["name"], entry["notes"]) for entry in results.to_json()["results"]] == [
        ("coin", ["Bent.", "Thrown."]),
        (None, ["Thrown."]),
    ]
    assert [line.get_label() for line in results.chart().axes[0].lines] == ["coin", "1d4"]


def test_a_roll_pickles_with_its_reading_before_that_was_read():
    again = pickle.loads(pickle.dumps(boxcars.roll("hc 17 cursed", seed=1)))
    assert again.reading.startswith("Hellcrashers: 17 dice, cursed")
