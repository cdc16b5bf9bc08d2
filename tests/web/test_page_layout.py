"""The odds as the server lays them out for the page."""

import json
from fractions import Fraction

import pytest

from boxcars.jobs import Ending, answer

HOUSE_RULE = 'format = 1\nname = "easy"\nextends = "hellcrashers"\n[rules]\nneeds = {needs}\n'
SHAPES = [
    *("joint(1d6, 1d2 = 1)", "joint(1d99, 1d99)", "joint(1d2, 1d2); 1d6", "joint(ore 2..3)", "joint(1, 2)"),
    *(
        'if 1d2 = 1 then "a" else "b"',
        "sensation 2 rerolls=add..none",
        "joint(1d2..3, 1d2..3)",
        "hc 1..2 for 99%",
    ),
    *(
        "1d6 / 2",
        "4dF - 9",
        "1d6! - 1d6!",
        f"1d6 + {10**30}",
        "1d20 >= 11",
        "hc 2 until 5 every 4h",
        "2x hc 1..4",
    ),
    *(
        "1d6; 1d6 >= 4; 1d2 vs 1d2",
        "1..2d1..3 + 1..2",
        "1d20000; 1d6 >= 1",
        "1..3d6 >= 20",
        "20x d6",
        "70x d6",
    ),
    "; ".join(f"1..2d{sides}" for sides in range(2, 17)),
    *("1..2d6; 1d6", "1..3d6 - 20; 2..5d2 >= 4", "1..2d6 vs 1..2d4; 1d4", "2x 1..2d1..2", "1d6[a]; 1d8[b]"),
]
PROGRAMS = ["output d{}", "output d{} output d6", "output 1", "loop N over {1..30} { output Nd2 }"]


def laid_out(text, **fields):
    ending, reply = answer("page/odds", json.dumps({"text": text, **fields}).encode())
    assert ending is Ending.ANSWERED, reply
    return json.loads(reply, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("text", "dialect"), [*((t, None) for t in SHAPES), *((p, "anydice") for p in PROGRAMS)]
)
def test_any_answer_has_tables_and_charts_that_hold_together(text, dialect):
    odds = laid_out(text, dialect=dialect)
    assert len({panel["name"] for panel in odds["panels"]}) == len(odds["panels"]) > 0
    for table in filter(None, (each.get("table") for each in (odds, *odds["panels"]))):
        assert {len(row) for row in table["rows"]} <= {len(table["headings"])}
    for chart in (panel["chart"] for panel in odds["panels"] if "chart" in panel):
        places = [column["at"] for column in chart["columns"]]
        assert places == sorted(set(places))
        assert all(point["column"] < len(places) for each in chart["series"] for point in each["points"])


def test_joint_odds_are_a_grid_of_both_and_a_chart_of_each():
    both, highest, _ = laid_out("let p = 2d2 in joint(p kh1, p kl1)")["panels"]
    assert both["grid"]["cells"] == ["25.0%", "0%", "50.0%", "25.0%"]
    assert [point["height"] for point in highest["chart"]["series"][0]["points"]] == [0.25, 0.75]


def test_two_rolls_or_two_sweeps_have_their_difference():
    odds = laid_out("1d4; 1d6")
    assert odds["table"]["rows"][-1][:2] == ["2nd−1st", "+1.00"]
    # At least 3 is 1/2 on a d4, and 2/3 on a d6.
    assert odds["panels"][1]["table"]["rows"][2] == ["3", "50.00%", "66.67%", "+16.67"]
    means = laid_out("1..2d6; 2..3d4")["panels"][0]["table"]
    assert means["rows"] == [["1", "3.50", "–", ""], ["2", "7.00", "5.00", "−2.00"], ["3", "–", "7.50", ""]]
    assert "2nd" not in json.dumps([laid_out(text) for text in ("1d4; 1d6; 1d8", "1d4 > 1; 1d6")])


def test_the_chance_of_a_condition_and_the_number_that_reaches_a_chance_are_said():
    assert ["Chance of what is given", "25.0%"] in laid_out("let a = 1d4 in a given a = 4")["figures"]
    odds = laid_out("1d4 + 0..3 >= 4 for 75%")
    assert "2, with 75" in odds["reached"][0]


def test_every_form_starts_from_a_roll_that_has_odds():
    rolls = [roll for game in json.loads(answer("page/games", b"{}")[1])["games"] for roll in game["rolls"]]
    for roll in rolls:
        text = " ".join([roll["name"], *(f"{name}={value}" for name, value in roll["start"].items())])
        assert laid_out(text)["panels"], text
    assert len(rolls) > 20


def test_a_long_chart_is_thinned_but_keeps_its_peak():
    [series] = laid_out("max(1d5000, 2501)")["panels"][0]["chart"]["series"]
    assert len(series["points"]) <= 600
    assert series["points"][0]["height"] == pytest.approx(Fraction(2501, 5000))


def test_an_edit_is_set_against_the_shipped_game_only_where_it_changes_the_odds():
    changed, same = (
        laid_out("easy 1", shipped="hc 1", game=HOUSE_RULE.format(needs=needs)) for needs in (4, 5)
    )
    assert changed["headline"] == {"figure": "50.0%", "caption": "to pass", "shipped": "33.3%"}
    assert changed["figures"][0] == ["Chance to pass", ["50.0%", "33.3%"]]
    assert (same["headline"]["shipped"], same["notes"]) == (None, ["The shipped game gives the same odds."])


def test_an_estimate_says_so_in_its_key_figure():
    odds = laid_out("1d4 >= 4", estimate=True)
    figure = odds["headline"]["figure"]
    assert figure[0] == "≈"
    assert float(figure[1:-1]) == pytest.approx(25, abs=2)
    assert "simulated rolls" in odds["estimate"]
