"""Odds from the dice that are already thrown."""

from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest
from brute_force import D6, of_every_throw
from expressions import rolls
from library_rolls import LIBRARY_ROLLS
from oracle import TooLarge, assert_odds_match_play, assert_simulation_matches
from test_cards import GAME as CARDS
from test_cards import generated as generated_deal

import boxcars
from boxcars.errors import BoxcarsError, OverBudget, Unplayable
from boxcars.play.pausing import CannotResume


def odds_after(text, *faces):
    odds = boxcars.odds(text, faces=faces, exact=True)
    return {value: odds.fraction(value) for value in odds}


def test_half_a_throw():
    assert odds_after("4d6kh3", 6, 6) == of_every_throw([D6, D6], lambda *rest: 12 + max(rest))


def test_a_push_throws_only_the_dice_that_may_go_again():
    assert odds_after("yearzero 3 push", 1, 3, 4) == {0: F(25, 36), 1: F(10, 36), 2: F(1, 36)}


def test_a_six_on_the_table_has_still_to_explode():
    odds = boxcars.odds("hc 2", faces=[4, 6])
    assert (odds[0], odds[1], odds[2]) == (0, pytest.approx(2 / 3), pytest.approx(5 / 18))
    assert odds[40] == pytest.approx(5 / 18 / 6**38, rel=1e-6)  # far off the list, and still from these faces


def test_one_side_of_a_contest():
    assert odds_after("1d6 vs 1d6", 5) == {"lose": F(1, 6), "tie": F(1, 6), "win": F(4, 6)}


def test_cards_that_are_given_leave_the_deck():
    assert odds_after("draw 2 from {1 to 4}", 4) == {5: F(1, 3), 6: F(1, 3), 7: F(1, 3)}


def test_complete_faces_give_a_certainty():
    assert odds_after("2d6 + 1 >= 8", 3, 4) == {True: 1}


def test_the_answer_names_the_faces():
    assert "Already thrown: 6, 6." in str(boxcars.odds("4d6kh3", faces=[6, 6]))
    assert "Already thrown: 6, 6." in str(boxcars.simulate("4d6kh3", 10, faces=[6, 6]))


@pytest.mark.parametrize("ask", [boxcars.odds, boxcars.simulate])
@pytest.mark.parametrize(
    ("text", "faces", "cause"),
    [
        ("2d6", [1, 2, 3], "Too many faces"),
        ("2d6", [7], "cannot show 7"),
        ("draw 2 from {1 to 4}", [4, 4], "no card comes twice"),
        ("1..3d6", [1], "one roll"),
        ("1d6; 1d6", [1], "one roll"),
        ("2x 1d6", [1], "one roll"),
    ],
)
def test_faces_that_do_not_fit_are_refused(ask, text, faces, cause):
    with pytest.raises(BoxcarsError, match=cause):
        ask(text, faces=faces)


def test_a_program_takes_no_faces():
    with pytest.raises(BoxcarsError, match="no faces"):
        boxcars.odds("output 2d6", dialect="anydice", faces=[1])


DEALS = [generated_deal(random) for random in [Random(1)] for _ in range(16)]


@pytest.mark.parametrize(
    ("texts", "dialect", "least"),
    [
        (lambda: rolls(90, 0), None, 45),
        (lambda: DEALS, None, 10),
        (lambda: LIBRARY_ROLLS, None, 15),
        (lambda: rolls(40, 0, "avrae"), "avrae", 15),
        (lambda: rolls(60, 0, "foundry"), "foundry", 35),
    ],
    ids=["rolls", "deals", "games", "avrae", "foundry"],
)
def test_the_odds_equal_every_way_to_finish_a_generated_roll(texts, dialect, least, counted_time):
    random, tally, given = Random(0), Counter(), {"games": [CARDS], "dialect": dialect}
    for text in texts():
        try:
            thrown = [die.face for die in boxcars.roll(text, seed=random, **given).dice]
            if len(thrown) > 1:
                faces = thrown[: random.randrange(1, len(thrown))]
                assert_odds_match_play(text, plays=200, budget=1, faces=faces, **given)
                simulation = boxcars.simulate(text, 500, seed=1, faces=faces, **given)
                assert_simulation_matches(boxcars.odds(text, faces=faces, **given), simulation)
                tally["compared"] += 1
        except CannotResume:
            tally["refused"] += 1
        except (TooLarge, OverBudget, Unplayable):
            continue
    assert tally["compared"] >= least
    assert tally["refused"] <= 2
