"""`best`: the odds of the best play, the advice, and the same choices in a roll and a simulation."""

from collections import Counter, defaultdict
from fractions import Fraction as F

import pytest
from brute_force import D6, chances, exact, of_every_throw
from expressions import Grammar
from oracle import TooLarge, assert_odds_match_play, assert_simulation_matches, exhaust

import boxcars
from boxcars.errors import BoxcarsError, OverBudget

KEEP = "let a = 1d6 in best(a [keep], 1d6 [throw again])"
ATTACKS = (
    "let AC = 14..19 in best((dnd.attack 7 ac=(AC) damage=(2d6) plus=4) [attack], "
    "(dnd.attack 2 ac=(AC) damage=(2d6) plus=14) [power attack])"
)
GAME = boxcars.parse_game("""
format = 3
name = "gamble"
parameters.prize = { type = "roll", default = "1d6" }
rules = { first = "1d6", second = "1d6", third = "1d6", dealt = "draw 1 from pack" }
decks.pack.cards = [1, 2, 3, 10]
rolls.main.value = "let seen = first in best(seen [keep], second [throw again])"
rolls.blind.value = "best(first, second)"
rolls.both.value = "best(first, 7 - first)"
rolls.outside.value = "0 * first + best(first, second)"
rolls.thrown = { value = "best(first, second)", throws = ["first"] }
rolls.nested.value = "let a = first in best(a, let b = second in best(b, third))"
rolls.wager = { value = "best(3, prize)", takes = ["prize"] }
rolls.trade = { value = "best(dealt [hold], draw 1 from pack [swap])", throws = ["dealt"] }
rolls.burn = { value = "best(4 [stand], draw 1 from pack [draw])", throws = ["dealt"] }
rolls.one.value = "dealt"
rolls.swap.value = "let card = draw 1 from pack in best(card [hold], draw 1 from pack [swap])"
""")


def mean(text):
    return boxcars.odds(text, exact=True, games=[GAME]).mean_fraction


def advice(text, **options):
    return list(boxcars.odds_all(text, games=[GAME], **options)[0].notes)


def test_the_chooser_sees_named_dice_and_not_those_of_an_option():
    assert exact(KEEP) == of_every_throw([D6, D6], lambda a, b: a if a >= 4 else b)
    assert mean("best(1d6, 1d6)") == F(7, 2)


def test_choices_nest():
    assert mean("let a = 1d6 in best(a, let b = 1d6 in best(b, 1d6))") == mean("gamble.nested") == F(14, 3)


def test_it_seeks_its_own_best_value_and_not_that_of_the_text_around_it():
    assert mean("10 - (let a = 1d6 in best(a, 1d6))") == 10 - F(17, 4)


def test_of_equal_options_it_takes_the_first():
    assert exact("best(2, 1d3)") == {2: 1}
    assert exact("best(1d3, 2)") == dict.fromkeys((1, 2, 3), F(1, 3))
    assert exact("best(4.2, 1d6!)") == {F(21, 5): 1}  # the mean of an endless roll is known only so closely


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gamble", F(17, 4)),
        ("gamble.blind", F(7, 2)),
        ("gamble.both", F(7, 2)),
        ("gamble.outside", F(17, 4)),
        ("gamble.thrown", F(17, 4)),
        ("gamble.wager", F(7, 2)),
        ("let x = 1d6 in gamble.wager prize=(x)", 4),
    ],
)
def test_a_rule_that_is_used_only_inside_options_is_thrown_after_the_choice(text, expected):
    assert mean(text) == expected
    assert_odds_match_play(text, [GAME])


@pytest.mark.parametrize("text", ["gamble.swap", "gamble.trade"])
def test_a_card_in_the_hand_is_known_to_be_out_of_the_deck(text):
    pack = [1, 2, 3, 10]
    swapped = [(other, 1) for card in pack[:3] for other in pack if other != card]
    assert exact(text, [GAME]) == chances([*swapped, (10, 3)])
    assert advice(text, faces=[3])[-1] == "Best play: swap, as its mean is 4.33, against 3 for hold."


@pytest.mark.parametrize(
    ("names", "faces", "left"),
    [
        ("p = {1, 1, 4, 4, 4}, a = draw 1 from p", [4], "2.5"),
        ("p = {1, 1, 4, 4, 4}, h = draw 2 from p, a = h kh1", [4, 1], "3"),
        ("p = {1, 1, 4, 4, 4}, h = draw 1 from p, a = pool(h, draw 1 from p)", [4, 1], "3"),
        ("p = 3d4, a = draw 1 from p", [1, 2, 4, 4], "1.5"),
    ],
)
def test_an_option_draws_from_what_is_left_of_any_named_pool(names, faces, left):
    text = f"let {names} in best(a [hold], draw 1 from p [swap])"
    assert f"against {left} for swap" in str(boxcars.roll(text, faces=faces))
    assert_odds_match_play(text, [GAME])


def test_a_card_that_no_option_uses_is_out_of_the_deck_too():
    assert mean("gamble.burn") == (F(15, 3) + F(14, 3) + F(13, 3) + 4) / 4


@pytest.mark.parametrize(
    "text",
    [
        "let x = gamble.one in best(x, gamble.one)",
        "let p = {1, 2, 3, 4}, x = (draw 2 from p) kh1 in best(x, draw 1 from p)",
    ],
)
def test_a_value_whose_cards_the_chooser_cannot_see_is_refused(text):
    with pytest.raises(boxcars.BoxcarsError, match="which of its cards went into x"):
        mean(text)


def test_a_choice_in_each_turn_of_a_loop():
    text = "(from sum = 0, n = 0 repeat a = 1d6, sum = sum + best(a, 1d6), n = n + 1 until n = 2).sum"
    assert mean(text) == F(17, 2)
    gamble = "from pot = 0, n = 0 repeat pot = best(pot, 1d6), n = n + 1 until n = 2"
    assert mean(gamble) == F(17, 4)
    assert mean("let a = 1d6 in best(a, (from t = 0 repeat t = t + a + 1 until t > 0) - 2)") == F(7, 2)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (KEEP, ["Best play, by a: keep on 4 or more, otherwise throw again."]),
        ("gamble", ["Best play, by first: keep on 4 or more, otherwise throw again."]),
        (
            "let a = 1d6 in best(7 - a [low], 1d6 [again])",
            ["Best play, by a: low on 3 or less, otherwise again."],
        ),
        ("let a = 1d6 in best(a + 6, 1d6)", ["Best play: always a + 6."]),
        ("best(2d6, 1d12)", ["Best play: 2d6, as its mean is 7, against 6.5 for 1d12."]),
        (ATTACKS, ["Best play: power attack up to AC 17, attack from AC 18."]),
        (
            "let a = 1d6, b = 1d2 in best(a [keep], 1d6 + 2 * b - 3 [again])",
            [
                "Best play with b at 1, by a: keep on 3 or more, otherwise again.",
                "Best play with b at 2, by a: keep on 5 or more, otherwise again.",
            ],
        ),
    ],
)
def test_the_odds_say_what_to_do(text, lines):
    assert advice(text) == lines


def test_the_trace_says_which_was_taken_and_why():
    rolled = boxcars.roll(KEEP, faces=[3, 1])
    assert rolled.value == 1
    assert "throw again, as its mean is 3.5, against 3 for keep" in str(rolled)
    assert boxcars.roll(KEEP, faces=[4]).value == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("best(1d6)", "two or more options"),
        ("best(1d6, 1d6 > 3)", "different kinds"),
        ('best("a", "b")', "not words"),
        ("best((1d6 vs 1d6), 1)", "not words"),
    ],
)
def test_options_that_cannot_be_weighed_are_refused(text, cause):
    with pytest.raises(BoxcarsError, match=cause):
        boxcars.roll(text)


@pytest.mark.parametrize("ask", [boxcars.odds, boxcars.roll_all])
def test_a_choice_that_is_too_heavy_says_so(ask, counted_time):
    with pytest.raises(OverBudget, match="To choose, best needs") as refusal:
        ask("best(300d100!!kh150, 1)", budget=0.05)
    assert "simulate" not in str(refusal.value)


def test_a_name_may_still_be_best():
    assert boxcars.roll("let best = 2 in best(best, 1)").value == 2


NAMES = "let p = 2d3, q = 1d2 + 0 in "


def by_hand(option):
    """For each way that the named dice can fall, the chance of it together with each value of the option."""

    def faces_and_value(roll):
        return tuple(sorted(die.face for die in roll.dice[:2])), roll.dice[2].face, roll.value

    played, unfollowed = exhaust(f"{NAMES}0 * p + 0 * q + ({option})", plays=500, figure=faces_and_value)
    if unfollowed:
        raise TooLarge
    found = defaultdict(Counter)
    for (*hand, value), chance in played.items():
        found[tuple(hand)][value] += chance
    return found


def test_generated_choices_equal_the_best_play_by_brute_force(counted_time):
    grammar, compared = Grammar(0), 0
    grammar.pools, grammar.numbers = ["p"], ["q"]
    for _ in range(60):
        options = [f"({grammar.number(1)}) + 0" for _ in range(grammar.any(2, 2, 3))]
        try:
            tables = list(map(by_hand, options))
        except (TooLarge, BoxcarsError):
            continue
        expected = Counter()
        for hand in tables[0]:
            expected.update(
                max((each[hand] for each in tables), key=lambda got: sum(v * p for v, p in got.items()))
            )
        text = f"{NAMES}best({', '.join(options)})"
        assert exact(text) == expected, text
        assert_odds_match_play(text)
        assert_simulation_matches(boxcars.odds(text), boxcars.simulate(text, 1000, seed=1))
        compared += 1
    assert compared >= 20
