"""The language of one line, against each rule written out in Python and tried on every throw."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from oracle import exhaust

import boxcars
from boxcars import api


def throws(*sides):
    return list(product(*(range(1, each + 1) if isinstance(each, int) else each for each in sides)))


def best(dice, n):
    return sorted(dice, reverse=True)[:n]


def width_and_height(dice):
    return max(((n, face) for face, n in Counter(dice).items() if n > 1), default=(1, 0))


def longest_run(dice):
    return max(n for n in range(1, 7) for low in dice if set(range(low, low + n)) <= set(dice))


def limited(dice, spare):
    """Each 3 adds one of the spare dice, while there are any."""
    dice, spare = list(dice), list(spare)
    for face in dice:
        if face == 3 and spare:
            dice.append(spare.pop())
    return sum(dice)


def rerolled_unmatched(dice, spare):
    kept = max(dice, key=lambda face: (dice.count(face), face))
    return sum(face if face == kept else new for face, new in zip(dice, spare, strict=True))


DECK = [0] * 6 + [1] * 5 + [-1] * 5 + [2, -2]
# A text, throws that are all as likely, and the value of each. `None` is a throw that is turned down.
RULES = [
    ("let hit = 1d20 in hit + hit", throws(20), lambda hit: 2 * hit),
    ("let a = 1d4, b = a + 1d4 in a * b", throws(4, 4), lambda a, b: a * (a + b)),
    ("let d = 1d4 in d + d d2 * 0 + d4", throws(4, 4), lambda d, other: d + other),
    (
        "let pool = 4d4 in (pool kh1) * 10 + (pool count=1)",
        throws(4, 4, 4, 4),
        lambda *d: max(d) * 10 + d.count(1),
    ),
    (
        "let hit = 1d20 in if hit = 20 then 2d4 + 4 else if hit + 7 >= 15 then 1d4 + 4 else 0",
        throws(20, 4, 4),
        lambda hit, a, b: a + b + 4 if hit == 20 else a + 4 if hit >= 8 else 0,
    ),
    ("1d4 > 2 and not 1d6 = 1 or 1d3 = 3", throws(4, 6, 3), lambda a, b, c: (a > 2 and b != 1) or c == 3),
    (
        'let sum = 2d6 in if sum >= 10 then "full" else if sum >= 7 then "partial" else "miss"',
        throws(6, 6),
        lambda a, b: "full" if a + b >= 10 else "partial" if a + b >= 7 else "miss",
    ),
    ("1d6 as {2 or less: low, 3+: high}", throws(6), lambda a: "low" if a < 3 else "high"),
    (
        "let a = 1d6, b = 1d6 in a + b given a = 6 or b = 6",
        throws(6, 6),
        lambda *d: sum(d) if 6 in d else None,
    ),
    ("(hc 0 cursed).total", throws(6), lambda a: a),
    ("let c = hc 0 cursed in c.total + 10 * c.successes", throws(6), lambda a: a + 10 * (a == 6)),
    ("4d4kh(1d3)", throws(3, 4, 4, 4, 4), lambda n, *d: sum(best(d, n))),
    ("2d10 count<(1d6+4)", throws(6, 10, 10), lambda n, *d: sum(face < n + 4 for face in d)),
    ("2d(1d3)", throws(3, 6, 6), lambda n, a, b: a % n + b % n + 2),
    ("(1d2)d4", throws(2, 4, 4), lambda n, *d: sum(d[:n])),
    ("3d10 count>=7 count=10", throws(10, 10, 10), lambda *d: sum((face >= 7) + (face == 10) for face in d)),
    ("3d3! limit=2", throws(3, 3, 3, 3, 3), lambda *d: limited(d[:3], d[3:])),
    ("{3x 2d3kh1}kl1", throws(*[3] * 6), lambda *d: min(max(d[:2]), max(d[2:4]), max(d[4:]))),
    ("2d{1 to 9, 20}", throws(*[[*range(1, 10), 20]] * 2), lambda a, b: a + b),
    ("2d{0:3, 1:2, 5}", throws(*[[0, 0, 0, 1, 1, 5]] * 2), lambda a, b: a + b),
    ("draw 3 from {1 to 10}", list(combinations(range(1, 11), 3)), lambda *d: sum(d)),
    ("draw 2 from {0:6, 1:5, -1:5, 2, -2} kh1", list(combinations(DECK, 2)), max),
    (
        "draw 3 from {0:6, 1:5, -1:5, 2, -2} count>=1",
        list(combinations(DECK, 3)),
        lambda *d: sum(n > 0 for n in d),
    ),
    (
        "draw 4 from {0:6, 1:5, -1:5, 2, -2} matches",
        list(combinations(DECK, 4)),
        lambda *d: width_and_height(d)[0],
    ),
    ("let x = 1d4 in x * x + {2x x}", throws(4), lambda x: x * x + 2 * x),
    (
        "let pack = {1 to 4, 9:2} in draw 2 from pack",
        list(combinations([1, 2, 3, 4, 9, 9], 2)),
        lambda *d: sum(d),
    ),
    (
        '3d{"hit", "crit", "hit crit", "eye":2} count{hit, crit}',
        throws(5, 5, 5),
        lambda *d: sum(n < 4 for n in d),
    ),
    (
        '(2d{"claw", "heart", "bolt"} ro not claw).claw',
        throws(3, 3, 3, 3),
        lambda *d: (1 in d[:2]) + (1 in d[2:]),
    ),
    ('2d{"claw", "heart", "bolt"} rr{heart, bolt} count not {heart, bolt}', throws(1), lambda _: 2),
    ("pool(2d4, 1d6, 1d8)kh2", throws(4, 4, 6, 8), lambda *d: sum(best(d, 2))),
    ("let a = 1d6, b = 1d6 in (max(a, b) = 3) + 0 * (a + b)", throws(6, 6), lambda *d: int(max(d) == 3)),
    ("1d{-1, 3} until 2 within 2", throws((-1, 3), (-1, 3)), lambda a, b: a >= 2 or a + b >= 2),
    ("1d3rr1 throughout !o", throws((2, 3), (2, 3)), lambda a, b: a + b * (a == 3)),
    ("draw 1 from {1 to 3} !o", list(permutations((1, 2, 3), 2)), lambda a, b: a + b * (a == 3)),
    ("4d5 nth 2", throws(5, 5, 5, 5), lambda *d: best(d, 2)[1]),
    (
        "let p = 5d4 in 10 * (p matches) + (p height)",
        throws(*[4] * 5),
        lambda *d: 10 * width_and_height(d)[0] + width_and_height(d)[1],
    ),
    ("5d4 sets", throws(*[4] * 5), lambda *d: sum(n >= 2 for n in Counter(d).values())),
    ("6d3 sets 3", throws(*[3] * 6), lambda *d: sum(n >= 3 for n in Counter(d).values())),
    ("4d6 run", throws(6, 6, 6, 6), lambda *d: longest_run(d)),
    ("4d5 distinct", throws(5, 5, 5, 5), lambda *d: len(set(d))),
    ("3d4 ro lowest", throws(4, 4, 4, 4), lambda new, *d: sum(best(d, 2)) + new),
    ("3d3 ro unmatched", throws(*[3] * 6), lambda *d: rerolled_unmatched(d[:3], d[3:])),
    ("4d4 only>=3 size", throws(4, 4, 4, 4), lambda *d: sum(face >= 3 for face in d)),
    ("3d4 without 2d4", throws(*[4] * 5), lambda *d: sum((Counter(d[:3]) - Counter(d[3:])).elements())),
    ("3d4 beats 2d4", throws(*[4] * 5), lambda *d: sum(map(int.__gt__, best(d[:3], 2), best(d[3:], 2)))),
    ("let p = 3d4 in joint(p kh1, p count=1)", throws(4, 4, 4), lambda *d: (max(d), d.count(1))),
    ("(1d6 - 4) % 3 + 2 ^ 1d3", throws(6, 3), lambda a, b: (a - 4) % 3 + 2**b),
]


@pytest.mark.parametrize(("text", "every_throw", "rule"), RULES, ids=[rule[0] for rule in RULES])
def test_every_reading_follows_the_rule(text, every_throw, rule):
    counts = Counter(value for throw in every_throw if (value := rule(*throw)) is not None)
    chances = {value: Fraction(count, counts.total()) for value, count in counts.items()}
    odds, simulation = boxcars.odds(text, exact=True), boxcars.simulate(text, 20_000, seed=1)
    rolled = Counter(boxcars.roll(text, seed=seed).value for seed in range(200))
    assert {value: odds.fraction(value) for value in odds} == chances
    for value in {*chances, *simulation, *rolled}:
        spread = 5 * math.sqrt(chances[value] * (1 - chances[value]))
        assert abs(simulation[value] - chances[value]) <= spread / math.sqrt(20_000) + 1e-4
        assert abs(rolled[value] / 200 - chances[value]) <= spread / math.sqrt(200) + 0.01


@pytest.mark.parametrize(
    ("text", "faces", "value"),
    [
        ("let hit = 1d20 in if hit >= 10 then 2d6 else 0", [9], 0),
        ("let hit = 1d20, dmg = 2d6 in if hit >= 10 then dmg else 0", [9], 0),
        ("1d6 = 6 and 1d6 = 6", [5], False),
        ("1d6 = 6 or 1d6 = 6", [6], True),
        ("let a = 1d6 in a given a > 4", [1, 4, 5], 5),
        ("3d6! limit=1", [6, 6, 1, 6], 19),
        ("hc (1d4)", [2, 5, 1], 1),
    ],
)
def test_only_the_dice_that_matter_are_thrown(text, faces, value):
    assert boxcars.roll(text, faces=faces).value == value


def test_an_added_die_is_still_one_after_a_re_roll():
    assert boxcars.roll("1d6! ro1 count>=4 added>=5", faces=[6, 1, 4]).value == 1


def test_the_mean_of_a_product_of_endless_rolls_is_the_product_of_their_means():
    assert boxcars.odds("1d6! * 1d2!", exact=True).mean_fraction == Fraction(21, 5) * 3


def test_a_game_takes_a_rolled_number():
    assert boxcars.odds("hc (1d2)", exact=True).fraction(0) == (Fraction(2, 3) + Fraction(4, 9)) / 2


def test_the_odds_give_the_chance_of_the_condition():
    assert "30.56%" in str(boxcars.odds("let a = 1d6, b = 1d6 in a + b given a = 6 or b = 6"))  # 11 in 36


def test_one_range_may_stand_in_several_places():
    assert [odds.mean for odds in api.odds_all("let n = 1..3 in (n)d6 + n")] == [4.5, 9, 13.5]


def test_a_range_may_run_over_a_choice():
    texts = [odds.text for odds in api.odds_all("hc 1 blessed=no..yes")]
    chances = [odds.at_least(1) for odds in api.odds_all("hc 1 blessed=no..yes")]
    assert (texts, chances) == (["hc 1 blessed=no", "hc 1 blessed=yes"], pytest.approx([1 / 3, 1 / 2]))


def test_for_names_the_fewest_dice_that_reach_a_chance():
    # (2/3)^5 is over a tenth, and (2/3)^6 is under it.
    said = str(api.odds_all("1..9d6 count>=5 >= 1 for 90%")).splitlines()[-1]
    assert re.findall(r"[0-9.]+[0-9]|[0-9]", said) == ["90", "6", "91.22"]


@pytest.mark.parametrize("ask", [boxcars.roll, boxcars.odds, boxcars.simulate])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("let one = 1d6 in one given one > 6", "impossible"),
        ("draw 4 from {1, 2, 3}", "3 left"),
        ("if 1d2 = 1 then (pbta) else 0", "mix words and numbers"),
        ("(hc 4).totl", 'Did you mean "total"'),
        ("let fate = {1 to 5} in draw 1 from fates", 'no deck "fates". Did you mean "fate"'),
        ("let a = 1d6, b = 1d6 in a != b", "not A = B"),
        ("1d6 + 1 != 3", "not A = B"),
        ("let p = 3d6 in count(p >= 5)", "write p count"),
        ("cortex", "needs its dice"),
        ("{(1d3)x 1d6}kh1", "must be a plain number"),
        ("pbta + (1d4)", "its sign on a bracket"),
        ("3 / 2 as {1 or less: low, 2+: high}", "floor"),
        ("let d6 = 3 in d6", "already has a meaning"),
        ("let d = 1d6 in d % -2", "unclear"),
        ("let x = 1d6 in {2x + 1}", "unclear"),
        ('2d{"hit", "miss"} count{hit, mis}', 'Did you mean "miss"'),
    ],
)
def test_what_has_no_meaning_is_refused(ask, text, cause):
    with pytest.raises(boxcars.BoxcarsError, match=cause):
        ask(text)


@pytest.mark.parametrize(
    ("text", "ones"),
    [
        ("let a = 1d2 in (let b = 1d2 in b given b >= a)", Fraction(1, 4)),
        ("let a = 1d2 in let b = 1d2 in b given b >= a", Fraction(1, 3)),
        ("(let a = 1d2, b = 1d2 in b given b >= a)", Fraction(1, 3)),
    ],
)
def test_given_throws_again_only_the_let_within_its_brackets(text, ones):
    assert boxcars.odds(text, exact=True).fraction(1) == ones
    assert boxcars.simulate(text, 20_000, seed=1)[1] == pytest.approx(ones, abs=0.02)
    assert exhaust(text, enough=1e-4)[0][1] == pytest.approx(ones, abs=1e-3)
