"""Draws from one named deck never give the same card twice, in play, in the odds and in a simulation."""

from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest
from oracle import TooLarge, assert_odds_match_play, assert_simulation_matches, exhaust

import boxcars
from boxcars import api
from boxcars.errors import DeckRunsOut, OverBudget
from boxcars.play.decks import HeldDecks
from boxcars.play.sources import seeded_source

GAME = boxcars.parse_game("""
format = 2
name = "trio"
decks.pack.cards = [1, 2, 3]
decks.spare.cards = [7, 8]
decks.signs.cards = ["太陽", "月", "星"]
rules = { card = "draw 1 from pack", shoe = "pool(pack, draw 1 from spare)" }
rolls.main.value = "card"
rolls.twice.value = "card = anew(card)"
rolls.shoe.value = "(draw 2 from shoe) + (draw 2 from shoe)"
""")
ONE = "(draw 1 from pack)"
THIRDS = {1: F(1, 3), 2: F(1, 3), 3: F(1, 3)}
SAME_BY_CHANCE = {True: F(1, 3), False: F(2, 3)}

CASES = {
    f"{ONE} = {ONE}": {False: 1},
    "let deck = {1 to 3}, a = draw 1 from deck, b = draw 1 from deck in a = b": {False: 1},
    "let deck = {1, 2, 3} in (draw 1 from deck) = (draw 1 from deck)": {False: 1},
    "(draw 1 from {1 to 3}) = (draw 1 from {1 to 3})": SAME_BY_CHANCE,
    "trio vs trio": {"win": F(1, 2), "lose": F(1, 2)},
    "2x trio vs trio": {0: F(1, 3), 1: F(1, 3), 2: F(1, 3)},
    "{3x trio}": {6: 1},
    "trio until 4": {2: F(2, 3), 3: F(1, 3)},
    "trio until 5 within 2": {True: F(1, 3), False: F(2, 3)},
    "trio.twice": SAME_BY_CHANCE,
    "trio.shoe": {13: F(1, 2), 14: F(1, 2)},
    f"let a = {ONE} in a = anew(a)": SAME_BY_CHANCE,
    f"0 * anew({ONE}) + (draw 3 from pack)": {6: 1},
    f"0 * (draw 1 from (pack only=3)) + {ONE}": {1: F(1, 2), 2: F(1, 2)},
    f"let high = pack only>=2 in 0 * (draw 2 from high) + {ONE}": {1: 1},
    f"(draw 2 from (pack max2)) + {ONE} max2": {5: 1},
    "let d = {1:2, 2:2}, a = draw 1 from d, b = draw 1 from (d without a) in a = b": SAME_BY_CHANCE,
    "let d = {1:4}, a = draw 1 from d, b = draw 1 from d in a + b + (draw 2 from (d without a))": {4: 1},
    "(if 1d2 = 1 then (draw 1 from (pack only=3)) * 0 else 0) + " + ONE: {
        1: F(5, 12),
        2: F(5, 12),
        3: F(1, 6),
    },
    "let a = draw 3 from pack in if 1d2 = 1 then a else draw 3 from pack": {6: 1},
    "let a = {1 to 2}, b = {1 to 2} in 0 * (draw 2 from (if 1d1 = 2 then a else b)) + draw 2 from a": {3: 1},
    f"(from n = 0, c = 0 repeat c = {ONE}, n = n + 1 until c = 3).n": THIRDS,
    f"(from n = 1 repeat n = n + 1 until {ONE} = 3).n": THIRDS,
    f"(from n = 0, t = 0 repeat t = t + {ONE}, n = n + 1 until n = 2).t + {ONE}": {6: 1},
    "(from n = 0, t = 0 repeat t = t + (let d = {1:2} in draw 2 from d), n = n + 1 until n = 2).t": {4: 1},
    "(from left = {1:2}, n = 0 repeat n = n + (draw 2 from left) until n = 4).n": {4: 1},
    f"let l = (from left = pack, n = 0 repeat n = 1 until n = 1) in (draw 2 from (l.left)) + {ONE}": {6: 1},
    f"(let a = draw 1 from pack in a given a > 1) * 0 + {ONE}": {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)},
    f"0 * (draw 1 from (pack only>=2) ro>=2) + {ONE}": {1: 1},
    f"{ONE} + (draw 1 from pack !o>=1)": {6: 1},
    "let hand = draw 2 from pack in (draw 1 from hand) + (draw 1 from hand) = hand": {True: 1},
    "let shoe = pool(pack, pack) in (draw 3 from shoe) + (draw 3 from shoe)": {12: 1},
    "let a = draw 1 from signs in (a size) + (draw 2 from (signs without a) size)": {3: 1},
}


@pytest.mark.parametrize(("text", "chances"), CASES.items())
def test_every_draw_takes_from_what_is_left(text, chances):
    played, unfollowed = exhaust(text, [GAME], enough=F(1, 10**4))
    assert all(
        0 <= chances.get(value, 0) - played.get(value, 0) <= unfollowed for value in {*played, *chances}
    )
    assert unfollowed < 0.001
    odds = boxcars.odds(text, exact=True, games=[GAME])
    assert {value: odds.fraction(value) for value in odds} == chances
    assert_simulation_matches(odds, boxcars.simulate(text, 3000, seed=1, games=[GAME]))


@pytest.mark.parametrize(
    "text", ["(draw 2 from pack) + (draw 2 from pack)", "3x trio vs trio", "trio until 7"]
)
@pytest.mark.parametrize("ask", [boxcars.roll, boxcars.odds, boxcars.simulate])
def test_running_out_is_an_error(ask, text):
    with pytest.raises(DeckRunsOut, match="left"):
        ask(text, games=[GAME])


def test_a_real_card_cannot_come_twice():
    with pytest.raises(boxcars.BoxcarsError, match="no 2 left"):
        boxcars.roll("trio vs trio", faces=[2, 2], games=[GAME])


@pytest.mark.parametrize(
    "text", ["3x draw 3 from pack", "draw 3 from pack; draw 3 from pack", "draw 3 from pack + 0..0"]
)
def test_away_from_a_table_each_roll_starts_from_the_full_deck(text):
    assert {roll.value for roll in boxcars.roll_all(text, games=[GAME])} == {6}


def at_table(text, dealt):
    held = HeldDecks(GAME.decks, dealt)
    rolls = api.play(api.parse(text, [GAME]), seeded_source(0), held=held)
    return sum(roll.value for roll in rolls), held.dealt


@pytest.mark.parametrize("text", ["2x trio", "trio; trio", f"let a = {ONE} in a + anew(a)"])
def test_at_a_table_all_draw_from_what_is_left(text):
    dealt = {"pack": Counter({"2": 1, "a card since taken out": 1})}
    assert at_table(text, dealt) == (4, {"pack": dealt["pack"] + Counter("13")})


def test_at_a_table_a_filter_runs_out():
    with pytest.raises(DeckRunsOut, match="pack has 2 left"):
        at_table("2x draw 1 from (pack only=3)", {})


def generated(random):
    def deck():
        return random.choice(
            ["d", "d", "d", "(d only>=2)", "(d without 1d2)", "e", "(pool(d, {1:2}))", "(d kh4)"]
        )

    def draw():
        return f"(draw 1 from {deck()}{random.choice(['', '', '', '', ' ro=1', ' !o=2'])})"

    def number(depth, names):
        def part():
            return number(depth - 1, names)

        forms = [draw, lambda: random.choice([*names, "1d2"])]
        if depth:
            forms += [
                lambda: f"({part()} + 4 * {part()})",
                lambda: f"(if {part()} = 2 then {part()} else {part()})",
                lambda: f"({part()} = 1 {random.choice(['and', 'or'])} {part()} = 2)",
                lambda: f"(let n{depth} = {part()} in {number(depth - 1, [*names, f'n{depth}'])} + {part()})",
                lambda: f"(from t = 0, k = 0 repeat t = t + {part()}, k = k + 1 until k = 2 or t = 2).t",
                lambda: f"(let g = {draw()} in g + {part()} given g < 3)",
                lambda: f"anew({draw()} + {part()})",
                lambda: f"({part()} until 3 within 2)",
            ]
        return random.choice(forms)()

    decks = "d = {1:3, 2:3, 3:2}, e = pool(d, {2:1})"
    return f"let {decks}, a = {draw()} in {number(2, ['a'])} + 9 * {number(1, ['a'])}"


def test_the_readings_agree_on_generated_deals(counted_time):
    random, compared = Random(0), 0
    for text in [generated(random) for _ in range(40)]:
        try:
            assert_odds_match_play(text, plays=250, budget=1)
        except (TooLarge, OverBudget, DeckRunsOut):
            continue
        assert_simulation_matches(boxcars.odds(text), boxcars.simulate(text, 1500, seed=1))
        compared += 1
    assert compared >= 24


@pytest.mark.parametrize("joined", ["pool(d, {1, 2})", "pool({1, 2}, d)", "pool(d, {1:1, 2})"])
def test_loose_cards_that_equal_a_decks_mean_the_same_in_play_and_in_the_odds(joined):
    assert_odds_match_play(f"let d = {{1:3, 2:2, 3:2}} in 0 * (draw 2 from ({joined})) + (draw 1 from d)")
