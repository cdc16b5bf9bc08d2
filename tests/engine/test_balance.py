"""The designers' questions: Fortune's two uses, whether another die can hurt, and which choice gives more."""

from fractions import Fraction

import pytest
from click.testing import CliRunner

import boxcars
from boxcars import api
from boxcars.cli.commands import boxcars as command


def found(text, *kinds, games=()):
    return [finding for finding in boxcars.audit(text, games=games).findings if finding.kind in kinds]


@pytest.mark.parametrize(
    ("text", "faces", "value", "total"),
    [
        ("hc 2 reroll", [5, 1], 1, 6),
        ("hc 2 reroll", [4, 1, 6, 2, 5], 2, 13),
        ("hc 2 reroll=2", [5, 1, 3, 4], 0, 7),  # the second throw stands, though it is worse
        ("hc 0 reroll", [5, 6, 1], 1, 7),
    ],
)
def test_a_reroll_is_made_once_when_the_pool_falls_short(text, faces, value, total):
    assert boxcars.roll(text, faces=faces).tallies == {"successes": value, "total": total}


@pytest.mark.parametrize("needed", [1, 2, 3])
def test_a_reroll_is_a_second_chance(needed):
    once = boxcars.odds("hc 3", exact=True).fraction(needed, or_more=True)
    twice = boxcars.odds(f"hc 3 reroll={needed}", exact=True).fraction(needed, or_more=True)
    assert twice == 1 - (1 - once) ** 2


def test_a_reroll_keeps_the_tie_break():
    assert boxcars.roll("hc 2 reroll vs hc 2", faces=[1, 2, 5, 4, 5, 1]).value == "win"
    # One die that is re-rolled shows each of 1 to 4 a ninth of the time, and 5 or 6 five times in 18 each.
    # Two dice tie on the same face, and two 6s tie as often as two fresh dice do: one time in seven.
    tie = Fraction(4, 9) / 6 + Fraction(5, 18) / 6 + Fraction(5, 18) / 6 / 7
    assert boxcars.odds("hc 1 reroll vs hc 1")["tie"] == pytest.approx(tie, abs=1e-12)


def test_one_point_of_fortune_does_not_buy_both():
    with pytest.raises(boxcars.BoxcarsError, match="three dice or a re-roll, not both"):
        boxcars.roll("hc 2 reroll fortune")


def test_the_balanced_house_rule_never_punishes_another_die():
    assert found("balanced 1..12", "worse-with-more", "worse-at-some") == []
    # Matching favours no face, so the mean is the dice thrown times each one's chance.
    for size, needs in [(1, 3), (2, 4), (3, 5), (9, 5)]:
        thrown = found(f"sensation {size}", "heaviness")[0].figures["dice"]
        assert boxcars.odds(f"balanced {size}").mean == pytest.approx(thrown * (7 - needs) / 6)
    assert boxcars.roll("balanced 3 target=2", faces=[1, 2, 3]).value == 2


def test_the_audit_finds_a_fall_that_the_mean_hides():
    file = """
    format = 2
    name = "steady"
    parameters.skill.min = 1
    rolls.main = { takes = ["skill"], value = "if skill = 1 then 1d6 else 1d2 + 3", pass_at = 4 }
    """
    (fall,) = found("steady 1..2", "worse-with-more", "worse-at-some", games=[boxcars.parse_game(file)])
    assert fall.kind == "worse-at-some"
    assert "the chance of at least 6 falls from 16.67% to 0%" in fall.message


def test_the_audit_compares_choices():
    messages = [finding.message for finding in found("sensation 1..2 rerolls=add..none", "choices")]
    assert "rerolls=add and rerolls=none have the same odds, at dice 1." in messages
    assert (
        "rerolls=add gives more than rerolls=none, and is never behind at any number, at dice 2. "
        "The mean is 1.60 with add, and 1.33 with none."
    ) in messages
    assert any(said.startswith("rerolls=replace and rerolls=none each lead at some") for said in messages)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("1..9d6 count>=5 >= 1 for 90%", "The least that reaches 90% here is dice 6, with 91.22%."),
        ("1..2d6 count>=5 >= 1 for 90%", "None of these reaches 90%. The best is 55.56%."),
        ("pathfinder 0 dc=5..15 for 50%", "The most that reaches 50% here is dc 11, with 50.00%."),
    ],
)
def test_the_question_turned_round(text, answer):
    assert str(boxcars.odds(text)).endswith(answer)


def test_games_lists_each_briefly_and_prints_a_file_that_loads():
    listed = CliRunner().invoke(command, ["games"]).output.splitlines()
    for game in api.shipped_games():
        assert sum(line.startswith((f"{game.name} ", f"{game.name},")) for line in listed) == 1
    printed = CliRunner().invoke(command, ["games", "blades", "--file"]).output
    own = boxcars.parse_game(printed.replace('"face >= 4"', '"face >= 5"'))
    assert boxcars.roll("blades 1", faces=[4], games=[own]).value == "failure"


def test_a_re_roll_prints_the_total_that_a_tie_would_go_by():
    assert "= 1 success, total 8" in str(boxcars.roll("hc 2 reroll", faces=[1, 2, 5, 3]))
