"""The cookbook's recipes, against their rules written out in plain Python."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from pathlib import Path

import pytest
from brute_force import D6, chances, die, exact, games_of, of_every_throw

import boxcars
from boxcars import api

PAGE = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text(encoding="utf-8")
LINES = dict(re.findall(r"^\| ([^|]+) \| `(.*)` \|$", PAGE, re.MULTILINE))


def recipe(name):
    return [api.parse_game(re.search(rf"```toml\n(# {name}\.toml\n.*?)```", PAGE, re.DOTALL)[1])]


def throws(throw, count, sides=6):
    return [throw(die(sides)) for _ in range(count)]


def open_ended(throw, sides):
    face = throw(die(sides))
    return face + (open_ended(throw, sides) if face == sides else 0)


def doubles_roll_over(throw):
    a, b = throws(throw, 2)
    return a + b + (doubles_roll_over(throw) if a == b else 0)


def through_three_rolls(throw):
    passes = [True] * 3
    for faces in (4, 3, 4):
        passes = [throw([True] * faces + [False] * (6 - faces)) for _ in range(sum(passes))]
    return sum(passes)


def beats_the_best(throw):
    ours, theirs = throws(throw, 3), throws(throw, 2)
    return sum(face > max(theirs) for face in ours)


def wild_die(throw):
    rest, wild = throws(throw, 2), open_ended(throw, 6)
    return min(rest) if wild == 1 else sum(rest) + wild


def roll_and_keep(throw):
    """Faces from 3 to 9 are one, as only totals up to 5 are compared."""
    return sum(sorted(throw([1, 2, *[3] * 8]) for _ in range(5))[2:])


def successes(throw):
    return sum((face >= 7) + (face == 10) - (face == 1) for face in throws(throw, 4, 10))


def invoked(throw):
    """A re-roll has some chance, so it is taken whenever 2 more would fall short."""
    return sum(throw([-1, 0, 1]) for _ in range(4)) + 2 >= 1 or sum(throw([-1, 0, 1]) for _ in range(4)) >= 1


def countdown(throw, dice=3):
    return dice and 1 + countdown(throw, sum(throw([0, 1, 1, 1, 1, 1]) for _ in range(dice)))


# The start of each rule's words, the rule, the most dice to follow, and the highest value that they settle.
ONE_LINERS = [
    ("Roll four dice", lambda throw: sum(sorted(throws(throw, 4))[1:]), 4, 18),
    ("Advantage", lambda throw: max(throws(throw, 2, 20)) + 5 >= 15, 2, 1),
    ("The middle one", lambda throw: sorted(throw(die(sides)) for sides in (6, 8, 10))[1], 3, 8),
    ("Roll and keep", roll_and_keep, 5, 4),
    ("Successes", successes, 4, 8),
    ("Throw again", lambda throw: sum(throw([1, 0, 0]) or throw([1, 0, 0]) for _ in range(3)), 6, 3),
    ("Doubles add", doubles_roll_over, 6, 8),
    ("Hit, wound", through_three_rolls, 9, 3),
    ("Dice that beat", beats_the_best, 5, 3),
    ("A wild die", wild_die, 4, 14),
    ("Doubles on", lambda throw: throw(die(10)) == throw(die(10)), 2, 1),
    ("Damage", lambda throw: sum(throws(throw, 1 + (throw(range(12, 21)) == 20))), 3, 12),
    ("Fate: invoke", invoked, 8, 1),
    ("A countdown", countdown, 9, 3),
]


@pytest.mark.parametrize(
    ("words", "rule", "most_dice", "highest"), ONE_LINERS, ids=[r[0] for r in ONE_LINERS]
)
def test_a_recipe_on_one_line(words, rule, most_dice, highest):
    (text,) = [text for said, text in LINES.items() if said.startswith(words)]
    wanted = Counter()
    for _, chance, value in games_of(rule, most_dice):
        if value <= highest:
            wanted[value] += chance
    assert {value: chance for value, chance in exact(text).items() if value <= highest} == wanted


def botch_or_successes(throw):
    faces = [throw([1, 2, 2, 2, 2, 6, 6, 6, 6, 6]) for _ in range(4)]
    return "botch" if faces.count(1) > faces.count(6) else str(faces.count(6))


def better_move(throw):
    total = max(sum(throws(throw, 2)), sum(throws(throw, 2))) + 1
    return "full" if total >= 10 else "partial" if total >= 7 else "miss"


IN_WORDS = {
    "A botch, or else the successes": botch_or_successes,
    "The better of two moves": better_move,
    "A bonus that is rolled": lambda throw: "success" if throw(die(4)) + throw(die(20)) >= 10 else "failure",
}


@pytest.mark.parametrize("words", IN_WORDS)
def test_a_recipe_on_one_line_that_gives_words(words):
    assert exact(LINES[words]) == chances((value, chance) for _, chance, value in games_of(IN_WORDS[words]))


def test_every_recipe_on_one_line_is_tried():
    assert len(LINES) == len(ONE_LINERS) + len(IN_WORDS)


def test_whether_to_push():
    def worth(first):
        sixes, banes = first.count(6), first.count(1)
        pushes = list(product(D6, repeat=len(first) - sixes - banes))
        pushed = sum(
            min(sixes + again.count(6), 1) - Fraction(3, 10) * (banes + again.count(1)) for again in pushes
        )
        return max(min(sixes, 1), pushed / len(pushes))

    mean = sum(map(worth, product(D6, repeat=3))) / 6**3
    assert boxcars.odds("push 3", exact=True, games=recipe("push")).mean_fraction == mean


def test_fortune_is_spent_on_any_loss_or_tie():
    """Against each roll of the opponent's, it gives two tries where there was one."""
    two_tries = "let theirs = hc 2 in (hc 1 vs theirs) = win or (hc 1 vs theirs) = win"
    odds = boxcars.odds("fortune 1 against=2", games=recipe("fortune"))
    assert odds[True] == pytest.approx(boxcars.odds(two_tries)[True], abs=1e-11)


def test_the_doubling_die():
    def stress(throw):
        face, times = throw(die(10)), 1
        if face == 10:
            return 0
        while face == 1:
            face, times = throw(die(10)), times * 2
        return face * times

    games, wanted = recipe("stress"), Counter()
    for faces, chance, value in games_of(stress, 8):
        assert boxcars.roll("stress +3", faces=faces, games=games).value == value + 3
        wanted[value + 3] += chance
    odds = boxcars.odds("stress +3", games=games)
    # Nine throws or more give at least 2 * 2^8.
    assert [odds[value] for value in range(500)] == pytest.approx([wanted[n] for n in range(500)], abs=1e-12)


@pytest.mark.parametrize("hp", [1, 5])
def test_the_duel(hp):
    def blow(to_hit, damage):
        return chances((sum(faces) * (d20 >= to_hit), 1) for d20, *faces in product(die(20), *damage))

    thrust, swing = blow(6, [die(8)]), blow(12, [D6, D6])

    @cache
    def wins(knight, ogre):
        if ogre <= 0 or knight <= 0:
            return ogre <= 0
        rounds = [(a, b, p * q) for a, p in thrust.items() for b, q in swing.items() if a or b]
        return sum(p * wins(knight - b, ogre - a) for a, b, p in rounds) / sum(p for _, _, p in rounds)

    assert exact(f"duel {hp}", recipe("duel"))[True] == wins(hp, 15)


@pytest.mark.parametrize("attack", [0, 1, 3])
def test_the_modifier_deck(attack):
    def damage(throw):
        deck = ["+0"] * 6 + ["+1", "-1"] * 5 + ["+2", "-2", "double", "miss"] + ["rolling +1"] * 2
        total = attack
        while (card := throw(deck)) == "rolling +1":
            deck.remove(card)
            total += 1
        return 0 if card == "miss" else 2 * total if card == "double" else max(total + int(card), 0)

    games, ways = recipe("gloom"), list(games_of(damage))
    for faces, _, value in ways:
        assert boxcars.roll(f"gloom {attack}", faces=faces, games=games).value == value
    assert exact(f"gloom {attack}", games) == chances((value, chance) for _, chance, value in ways)


@pytest.mark.parametrize("cards", [1, 2, 5])
def test_wild_jokers(cards):
    def best(hand):
        return max(sum(card in (rank, "joker") for card in hand) for rank in range(13))

    def ways(hand):
        return prod(comb(2 if card == "joker" else 4, n) for card, n in Counter(hand).items())

    hands = combinations_with_replacement([*range(13), "joker"], cards)
    assert exact(f"wild {cards}", recipe("wild")) == chances((best(hand), ways(hand)) for hand in hands)


def test_wild_jokers_from_real_cards():
    games, cards = recipe("wild"), ["joker", "joker", "9 of clubs", "9 of hearts", "king of hearts"]
    values = [boxcars.roll("wild 3", faces=hand, games=games).value for hand in combinations(cards, 3)]
    assert values == [3, 3, 3, 3, 2, 2, 3, 2, 2, 2]


@pytest.mark.parametrize(("wounds", "damage"), [(1, 3), (3, 3), (4, 6)])
def test_wounds_that_do_not_spill_over(wounds, damage):
    def slain(throw):
        models = [wounds] * 3
        for _ in range(through_three_rolls(throw)):
            models[0] -= throw(die(damage))
            models = [left for left in models if left > 0]
        return 3 - len(models)

    wanted = chances((value, chance) for _, chance, value in games_of(slain))
    assert exact(f"volley 3 wounds={wounds} damage=(1d{damage})", recipe("volley")) == wanted


def test_the_table_that_rolls_twice():
    odds = exact("loot +2", recipe("loot"))
    assert odds["nothing"] == Fraction(1, 6)
    assert odds["7 coins"] == Fraction(3, 6) / 3 / 6
    assert odds["a map and a lantern"] == Fraction(2, 6) / 9


def test_the_table_of_numbers():
    wanted = of_every_throw([D6, D6], lambda a, b: 2 * (2 if a + b <= 4 else 3 if a + b <= 9 else 5))
    assert exact("salvo", recipe("salvo")) == wanted


def test_the_house_rule():
    def move(*faces):
        total = sum(sorted(faces)[1:]) + 1
        return "full" if total >= 10 else "partial" if total >= 7 else "miss"

    assert exact("keen +1", recipe("keen")) == of_every_throw([D6] * 3, move)
