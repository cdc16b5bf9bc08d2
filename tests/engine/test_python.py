"""The library as a typed program uses it."""

import doctest
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import boxcars

ROOT = Path(__file__).parents[2]


def test_the_manuals_examples_pass_mypy(tmp_path):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    for page in pages:
        blocks = re.findall(
            r"^```pycon\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
        )
        lines = [
            example.source for block in blocks for example in doctest.DocTestParser().get_examples(block)
        ]
        if lines:
            (tmp_path / f"{page.stem.replace('-', '_')}_page.py").write_text("".join(lines), encoding="utf-8")
    assert (tmp_path / "python_page.py").exists()
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", ROOT / ".mypy_cache", "."]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_a_roll_is_a_number_only_if_its_value_is():
    half = boxcars.roll("1d6 / 2", faces=[3])
    assert (float(half), int(boxcars.roll("1d6 >= 1"))) == (1.5, 1)
    with pytest.raises(boxcars.BoxcarsError, match="not whole"):
        int(half)
    with pytest.raises(boxcars.BoxcarsError, match="not a number"):
        float(boxcars.roll("1d6 vs 1d6"))
    with pytest.raises(boxcars.BoxcarsError, match="no mean"):
        _ = boxcars.odds("1d6 vs 1d6").numeric_mean


def test_dice_say_what_became_of_them():
    dice = boxcars.roll("2d6ro1! + 1d4", faces=[1, 6, 3, 2, 4]).dice
    assert dice == [
        (1, "d6", False, 0),
        (6, "d6", True, 0),
        (3, "d6", True, 1),
        (2, "d6", True, 2),
        (4, "d4", True, 0),
    ]


@pytest.mark.parametrize(
    ("text", "names", "mean"),
    [
        ("1d20 - bonus", {"bonus": -1}, 11.5),
        ("(n)d(sides) kh keep", {"n": 1, "sides": 8, "keep": 1}, 4.5),
        ("hc Rating +penalty", {"Rating": 6, "penalty": -1}, 2),
        ("hc 5 blessed=lucky", {"lucky": False}, 2),
        ("10 * share + risk", {"share": 0.1, "risk": Fraction(1, 2)}, 1.5),
        ("let n = n + 1 in n", {"n": 2}, 3),
    ],
)
def test_names_stand_for_their_numbers(text, names, mean):
    assert boxcars.odds(text, names=names).numeric_mean == pytest.approx(mean)
    assert boxcars.simulate(text, 20_000, seed=1, names=names).numeric_mean == pytest.approx(mean, abs=0.2)


def test_the_same_text_takes_other_numbers():
    assert [boxcars.roll("n + 1", names={"n": n}).value for n in (1, 2, 1)] == [2, 3, 2]


@pytest.mark.parametrize(
    "names", [{"d6": 1}, {"two words": 1}, {"n": "1d6"}, {"n": float("nan")}, [("n", 1)]]
)
def test_a_bad_name_or_number_is_refused(names):
    with pytest.raises(boxcars.BoxcarsError, match="name"):
        boxcars.roll("1", names=names)


def test_a_generator_gives_a_stream_that_can_be_repeated():
    def stream(generator):
        rolls = [boxcars.roll("10d20", seed=generator).faces for _ in range(3)]
        return [*rolls, boxcars.simulate("d20", 100, seed=generator).counts]

    first = stream(Random(5))
    assert first == stream(Random(5))
    assert first[0] != first[1]


def test_odds_past_the_budget_have_a_kind_of_their_own():
    with pytest.raises(boxcars.OverBudget):
        boxcars.odds("100000d1000000")
