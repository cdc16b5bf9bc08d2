"""Rules as a designer first writes them: their methods, against the general one and play."""

import math
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest
from expressions import LONGER
from oracle import TooLarge, assert_odds_match_play
from test_readings_agree import assert_fast_equals_general

import boxcars
from boxcars import limits
from boxcars.errors import NeverEnds, OverBudget, Unplayable
from boxcars.exact import planner
from boxcars.exact.shortcuts import merging, names, races


@pytest.fixture
def at_any_size(monkeypatch):
    """The methods for large rolls are used on small ones too."""
    monkeypatch.setattr(planner, "_FEW_MOVES", 0)
    monkeypatch.setattr(names, "_FEW_CASES", 0)


def race(pick):
    hit = ["1d2", "1d2", "1d3 - 1", "(if 1d8 > 1 then 1d2 else 0)", "min(1d3!, 4)"]
    second = pick(
        "b - {0}",
        "if a > 0 then b - {0} else b",
        "if n % 2 = 0 then b - {0} else b - 1",
        "b - ({0}) * (a > 1)",
    )
    a, b = pick("2", "3", "1d3"), pick("2", "4")
    stop = pick(
        "a <= 0 or b <= 0", "min(a, b) < 1", "a < 1 or b < 1 or n = 3", "a < 1 and b < 1", "a + b < 2"
    )
    first = pick("{0}", "{0}", "if b > 0 then {0} else 0").format(pick(*hit))
    turn = f"n = n + 1, a = a - ({first}), b = {second.format('(' + pick(*hit) + ')')}"
    return f"(from a = {a}, b = {b}, n = 0 repeat {turn} until {stop}){pick('.a', '.n', '.b > 0')}"


def only_tested(pick):
    count = pick("n + 1", "n + 1 + (r = 2)", "min(n + r, 5)")
    roll = pick("1d4", "2d2 - 1", "3d2 count=1", "if r > 2 then 1d3 else 1d4")
    stop = pick("r = 1", "r % 3 = 0 and n > 0", "r >= 3 or r = 1", "r + 1 = 3")
    start, result = pick("0", "1d4", "2"), pick("n", "n", "r")
    return f"(from r = {start}, n = 0 repeat n = {count}, r = {roll} until {stop}).{result}"


def deck(pick):
    return pick("{1 to 4:2}", "{1:3, 2, 3, 4:2}", "{1 to 6}")


def read(pick, hand):
    return pick(
        "({0} count>=3)", "({0} count=1)", "({0} matches)", "({0} kh1)", "({0} size)", "({0} only>1 count<4)",
        "({0} max2)", "({0} run)", "({0} count=1)", "({0} count>=3)",
    ).format(hand)  # fmt: skip


def card_loop(pick):
    draw, rest = pick(
        ("draw 1 from left", "left without got"),
        ("draw 1 from left", "left without got"),
        ("draw 2 from left", "left without got"),
        ("draw 1 from d", "left"),
        ("draw 1 from d", "left without got"),
        ("draw 1 from left", "left without pool(1d3)"),
    )
    return (
        f"let d = {deck(pick)} in (from left = d, card = 0, n = 0 repeat got = {draw}, left = {rest}, "
        f"card = {pick('got + 0', 'min(got, 2)', read(pick, 'got'))}, n = n + 1 "
        f"until {pick('card = 1', 'card >= 3', read(pick, 'left') + ' < 2')} or n = 3)"
        + pick(".n", ".n", ".card")
    )


def hands(pick):
    source = pick("d", "(d without a)", "(d only>1)", "(d kh5)", "(d without pool(1d4))", "(pool(d, {7, 8}))")
    third = pick(
        "0", "0", "(draw 1 from d count=1)", "((a without b) size)", "((d without pool(a, b)) count=1)"
    )
    body = pick("{0} + 5 * {1} + 25 * {2}", "if {0} > 1 then {1} else {2}", "({0} > {1}) + 2 * {2}")
    return (
        f"let d = {deck(pick)}, a = draw 2 from d{pick('', '', ' ro1', ' dl1')}, b = draw 2 from {source} in "
        + body.format(read(pick, "a"), pick(read(pick, "b"), "(a beats b)", read(pick, "pool(a, b)")), third)
    )


def wild_cards(pick):
    wild = pick("1", "4")
    return (
        f"let h = draw {pick('3', '4')} from {deck(pick)}, w = h count={wild}, p = h except={wild} in "
        f"((p {pick('run', 'matches')}) + w >= 3) + 2 * (max(p distinct, p sets) + w > {pick('1', '2')})"
    )


def pushed(pick):
    step = pick("ro<4", "ro{2, 3}", "!o4", "ro lowest", "rr1", "!o", "ro<3 limit=1", "ro matching")
    return (
        f"let a = {pick('2d4', '3d4', '2d{1, 2, 2, 4}')}, b = 1d4, "
        f"c = if {read(pick, 'pool(a, b)')} < 2 then pool(a {step}, 1d4) else a "
        f"in {read(pick, 'c')} + 5 * {read(pick, 'b')}"
    )


def rivals(pick):
    def roll():
        return pick("1d4", "2d3kh1", "1d2 + 1d3", "1d6 / 2", "3", "1d3!")

    body = pick(
        "if a >= max(b, c) then 1 else if b > c then 2 else 1d2",
        "(a > b) + 2 * (b = c) + 4 * (min(a, c) >= 2)",
        "(max(a, b) > c) + (a = b) + (c > 1d3)",
        "(a > b) + (b > c) + a",
        "(a + b > c) + (a > b) + (b > c)",
    )
    return f"let a = {roll()}, b = {roll()}, c = {roll()} in {body}"


def table(pick):
    rows = ", ".join(f"{2 * n} to {2 * n + 1}: {pick('miss', 'hit', 'graze')}" for n in range(1, 11))
    return f"({pick('1d20 + 1', '2d10', '1d10 * 2', '2d10 + 1d2 / 2', '1d30')}) as {{{rows}}}"


@pytest.mark.parametrize("kind", [race, only_tested, card_loop, hands, wild_cards, pushed, rivals, table])
def test_each_method_equals_the_general_one_and_play(kind, at_any_size):
    random, compared, played = Random(1), 0, 0
    texts = {kind(lambda *options: random.choice(options)): None for _ in range(10 * LONGER)}
    for text in texts:
        try:
            assert_fast_equals_general(text, budget=0.7)
        except OverBudget:
            continue
        except Unplayable as error:
            compared += 1
            with pytest.raises(type(error)):
                [boxcars.roll(text, seed=seed) for seed in range(2000)]
            continue
        compared += 1
        if played < 2 * LONGER:
            try:
                assert_odds_match_play(text, plays=600)
                played += 1
            except TooLarge:
                continue
    assert compared > 0.7 * len(texts)
    assert played


@pytest.mark.parametrize(
    ("module", "method", "text"),
    [
        (races.Race, "ends", "(from a = 3, b = 3 repeat a = a - 1d2, b = b - 1d2 until min(a, b) < 1).a"),
        (
            planner,
            "dealt_together",
            "let d = {1 to 4:2} in (draw 2 from d matches) > (draw 2 from d matches)",
        ),
        (planner, "wild_cards_first", "let h = draw 3 from {1 to 6} in (h except=1 run) + (h count=1) >= 3"),
        (planner, "by_order", "let a = 1d4, b = 1d4, c = 1d4 in (a > b) + (b > c) + (c > a)"),
        (merging, "_standing", "let p = 3d6 in (p count=1) + (p ro<6 count=6)"),
    ],
)
def test_those_rolls_do_reach_the_methods(module, method, text, at_any_size, monkeypatch):
    own, found = getattr(module, method), []
    monkeypatch.setattr(module, method, lambda *given: found.append(own(*given)) or found[-1])
    boxcars.odds(text)
    assert any(found)


SHOE = """
format = 3
name = "table"
[decks.shoe]
suits = ["clubs", "diamonds", "hearts", "spades"]
ranks = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, { shows = "jack", value = 10 }, { shows = "queen", value = 10 }]
[loops.dealer]
start = { left = "shoe", total = 0 }
until = "total >= 12"
[loops.dealer.turn]
card = "draw 1 from left"
left = "left without card"
total = "total + card"
[rolls.main]
value = "dealer.total"
[rolls.flush]
value = "let a = draw 5 from shoe, b = draw 5 from shoe in a.hearts = 5 and b.spades = 5"
"""


def test_a_dealer_draws_from_a_suited_deck():
    @cache
    def reaches(goal, left, total):
        if total >= 12:
            return Fraction(total == goal)
        return sum(
            Fraction(copies, sum(left))
            * reaches(goal, (*left[:n], copies - 1, *left[n + 1 :]), total + n + 1)
            for n, copies in enumerate(left)
            if copies
        )

    odds = boxcars.odds("table", games=[boxcars.parse_game(SHOE)])
    assert [odds.fraction(goal) for goal in (12, 21)] == [
        reaches(goal, (4,) * 9 + (12,), 0) for goal in (12, 21)
    ]


def test_suits_that_are_read_stay_apart():
    odds = boxcars.odds("table.flush", games=[boxcars.parse_game(SHOE)])
    assert odds.fraction(True) == Fraction(math.comb(12, 5) ** 2, math.comb(48, 5) * math.comb(43, 5))


def test_the_first_ace_of_six_decks_lies_where_symmetry_puts_it():
    odds = boxcars.odds(
        "(from left = {1 to 13:24}, card = 0, n = 0 "
        "repeat got = draw 1 from left, left = left without got, card = got + 0, n = n + 1 until card = 1).n"
    )
    assert odds.mean_fraction == Fraction(313, 25)


def test_a_long_duel_is_a_race_of_two_tasks():
    fight = (
        "from a = 90, b = 80, n = 0 repeat n = n + 1, b = b - 1d8 + 1, a = if b > 0 then a - 1d8 + 1 else a"
    )
    first, second = (boxcars.odds(f"1d8 - 1 until {goal}") for goal in (80, 90))
    rounds = boxcars.odds(f"({fight} until a <= 0 or b <= 0).n")
    assert boxcars.odds(f"({fight} until a <= 0 or b <= 0).b <= 0")[True] == pytest.approx(
        sum(chance * second.at_least(n) for n, chance in first.items()), abs=1e-11
    )
    assert rounds.at_least(25) == pytest.approx(first.at_least(25) * second.at_least(25), abs=1e-11)
    assert min(rounds) == 12


def test_a_large_die_is_thrown_until_it_passes():
    odds = boxcars.odds("(from r = 1d2000 repeat r = 1d2000 until r > 1990).r")
    assert {value: odds.fraction(value) for value in odds} == dict.fromkeys(
        range(1991, 2001), Fraction(1, 10)
    )


def test_the_highest_of_five_large_dice():
    odds = boxcars.odds(
        "let a = 1d100, b = 1d100, c = 1d100, d = 1d100, e = 1d100 in "
        "if a >= max(b, c, d, e) then 1 else if b >= max(c, d, e) then 2 "
        "else if c >= max(d, e) then 3 else d >= e"
    )
    assert odds.fraction(3) == Fraction(sum((n - 1) ** 2 * n**2 for n in range(1, 101)), 100**5)


def test_endless_rolls_that_are_only_compared_keep_their_fractions(at_any_size):
    odds = boxcars.odds("let a = 1d6!, b = 1d4, c = 1d4 in (a > b) + (a > c) + 0 * (b > c)", exact=True)
    assert odds.fraction(0) == Fraction(1 + 4 + 9 + 16, 6 * 16)


def test_highs_ranks_pools_by_their_highest_dice_and_then_the_next():
    throws = [[sorted(dice, reverse=True) for dice in product(range(1, 5), repeat=n)] for n in (3, 2)]
    wins = sum(ours > theirs for ours, theirs in product(*throws))
    assert boxcars.odds("(3d4 highs) > (2d4 highs)").fraction(True) == Fraction(wins, 4**5)
    assert boxcars.roll("4d12 highs 3", faces=[2, 12, 1, 5]).value == 120502
    with pytest.raises(Unplayable, match="0 to 100"):
        boxcars.odds("2dF highs")


def test_a_long_table_with_rows_that_roll():
    rows = ", ".join(f'"{{1d2}} of kind {n}"' if n % 2 else f'"thing {n}"' for n in range(1500))
    game = boxcars.parse_game(f'format = 3\nname = "loot"\n[tables.main]\nrows = [{rows}]')
    odds = boxcars.odds("loot", games=[game])
    assert list(odds)[:4] == ["thing 0", "1 of kind 1", "2 of kind 1", "thing 2"]
    assert [odds.fraction(text) for text in ("thing 1498", "2 of kind 7")] == [
        Fraction(1, 1500),
        Fraction(1, 3000),
    ]


def test_a_named_roll_is_kept_or_thrown_again_for_a_contest():
    game = boxcars.parse_game(
        'format = 3\nname = "pair"\n[rules]\np = "2d3"\ntop = "p kh1"\nsum = "p + 0"\n'
        '[rolls.main]\nvalue = "top"\ntallies = ["top", "sum"]\ntiebreak = ["sum"]'
    )
    throws = [(max(dice), sum(dice)) for dice in product((1, 2, 3), repeat=2)]
    won = sum((a if a[0] >= b[0] else c) > b for a, b, c in product(throws, repeat=3))
    odds = boxcars.odds("let b = pair, a = pair in (if a >= b then a else pair) vs b", games=[game])
    assert odds.fraction("win") == Fraction(won, 9**3)


@pytest.mark.parametrize(
    "text",
    [
        "from a = 0 repeat a = a + 1 until a < 0",
        "from a = 0 repeat a = a + 2 until a = 5",
        "from a = 1, b = 1 repeat a = a + 1d20, b = b + 1d20 until a < 0 or b < 0",
        "from a = 0, b = 0 repeat a = 1d100, b = 1d100 until a > 100 or b > 100",
    ],
)
def test_a_loop_that_never_ends_is_called_that(text):
    with pytest.raises(NeverEnds):
        boxcars.odds(text)


def test_a_loop_that_drifts_away_is_said_to_go_on(counted_time):
    with pytest.raises(OverBudget, match=r"still goes on 100% of the time, so it may never end"):
        boxcars.odds("from a = 0 repeat a = a + 1d{-1:3, 1} until a > 20", budget=1)


def test_a_loop_whose_end_cannot_be_found_is_refused_by_its_turns(monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 500)
    with pytest.raises(Unplayable, match="cannot end within"):
        boxcars.odds("from a = 0 repeat a = a + 2 until a % 2 = 1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d6 + 200d20dl50dh50", "200d20dl50dh50.*one end only"),
        ("let big = 5000d20 matches, small = 1d6 in big + small", "5000d20 matches, in big"),
        ("1000d1000!!kh500", "1000d1000!!kh500.*keeping fewer"),
        ("1d1000 until 100000", "rounds of until.*within"),
        ("(from a = 0, b = 0 repeat a = a + 1d999, b = b + a until b > 9999999).a", "loop over a and b"),
    ],
)
def test_a_refusal_names_the_costly_part(text, cause):
    with pytest.raises(OverBudget, match=cause):
        boxcars.odds(text, budget=0.3)
