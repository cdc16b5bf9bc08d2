"""Each game of the library, against its rule written out in plain Python and tried on every throw.

A rule throws its dice in the order in which Boxcars asks for them, and gives the value and the tallies.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from random import Random

import pytest
from brute_force import D6, chances, die, exact, games_of

import boxcars

MOST_SCORED = 150
"""The throws of one roll that are also scored as real dice."""


def throws(throw, count, sides=6):
    return [throw(die(sides)) for _ in range(count)]


def scored(text, ways):
    for faces, _, (value, tallies) in Random(text).sample(ways, min(len(ways), MOST_SCORED)):
        roll = boxcars.roll(text, faces=faces)
        assert (roll.value, {name: roll.tallies[name] for name in tallies}) == (value, tallies), faces


def holds(text, rule):
    ways = list(games_of(rule))
    scored(text, ways)
    assert exact(text) == chances((value, chance) for _, chance, (value, _) in ways)
    for name in ways[0][2][1]:
        assert exact(f"({text}).{name}") == chances((tallies[name], p) for _, p, (_, tallies) in ways), name


def holds_up_to(most_dice, text, rule, values):
    """For a roll with no end. No throw of more dice can give one of these values."""
    ways, odds = list(games_of(rule, most_dice)), boxcars.odds(text)
    scored(text, ways)
    wanted = Counter()
    for _, chance, (value, _) in ways:
        wanted[value] += chance
    assert [odds[value] for value in values] == pytest.approx([wanted[value] for value in values], abs=1e-12)


@pytest.mark.parametrize(
    ("bonus", "ac", "plus", "crit", "words"),
    [
        (7, 15, 4, 20, ""),
        (30, 5, -3, 20, "advantage"),
        (-2, 25, 0, 18, "disadvantage"),
        (0, 10, -9, 1, "advantage disadvantage"),
        (0, 10, 1, 21, ""),
    ],
)
def test_an_attack(bonus, ac, plus, crit, words):
    def rule(throw):
        pick = {"advantage": max, "disadvantage": min}.get(words)
        natural = pick(throws(throw, 2, 20)) if pick else throw(die(20))
        if natural == 1 or (natural < crit and natural + bonus < ac):
            return 0, {"attack": "miss"}
        dice = throws(throw, 2 if natural >= crit else 1, 4)
        return max(sum(dice) + plus, 0), {"attack": "critical hit" if natural >= crit else "hit"}

    holds(f"dnd.attack bonus={bonus} ac={ac} damage=(1d4) plus={plus} crit={crit} {words}", rule)


@pytest.mark.parametrize("bonus", [0, 1, 12, -15])
def test_death_saves(bonus):
    # Faces that do the same are thrown as one of them.
    passing = [face for face in range(2, 20) if face + bonus >= 10]
    failing = [face for face in range(2, 20) if face + bonus < 10]
    faces = [1, 20, *passing[:1] * len(passing), *failing[-1:] * len(failing)]

    def rule(throw):
        successes = failures = 0
        while successes < 3 and failures < 3:
            if (face := throw(faces)) == 20:
                return "revives", {}
            successes += face in passing
            failures += 2 if face == 1 else face in failing
        return "dies" if failures >= 3 else "stable", {}

    holds(f"dnd.death {bonus:+}", rule)


@pytest.mark.parametrize(
    ("bonus", "dc"), [(7, 18), (20, 10), (9, 10), (0, 11), (0, 21), (0, 30), (-3, 40), (5, 0)]
)
def test_pathfinder(bonus, dc):
    def rule(throw):
        total = (natural := throw(die(20))) + bonus
        degree = (total > dc - 10) + (total >= dc) + (total >= dc + 10) + (natural == 20) - (natural == 1)
        words = ["critical failure", "failure", "success", "critical success"]
        return words[min(max(degree, 0), 3)], {"total": total}

    holds(f"pathfinder 0 {bonus:+} dc={dc}", rule)


@pytest.mark.parametrize(("skill", "bonus"), [(55, 0), (49, 1), (50, -1), (4, 2), (99, -2), (0, 0), (120, 1)])
def test_cthulhu(skill, bonus):
    def rule(throw):
        units = throw(range(10))
        results = [throw(range(0, 100, 10)) + units or 100 for _ in range(1 + abs(bonus))]
        rolled = min(results) if bonus > 0 else max(results)
        lines = {
            "critical": rolled == 1,
            "fumble": rolled >= (96 if skill < 50 else 100),
            "extreme": rolled * 5 <= skill,
            "hard": rolled * 2 <= skill,
            "regular": rolled <= skill,
        }
        return next((word for word, fits in lines.items() if fits), "failure"), {"rolled": rolled}

    holds(f"cthulhu {skill} bonus={bonus}", rule)


@pytest.mark.parametrize("bonus", [0, 1, -3, 8])
def test_a_move(bonus):
    def rule(throw):
        total = sum(throws(throw, 2)) + bonus
        return ["miss", "partial", "full"][(total >= 7) + (total >= 10)], {"total": total}

    holds(f"pbta {bonus:+}", rule)


@pytest.mark.parametrize(("stat", "adds"), [(2, 1), (5, 4), (0, -3)])
def test_ironsworn(stat, adds):
    def rule(throw):
        action, (a, b) = min(throw(D6) + stat + adds, 10), throws(throw, 2, 10)
        return ["miss", "weak hit", "strong hit"][(action > a) + (action > b)], {"match": a == b}

    holds(f"ironsworn {stat} {adds:+}", rule)


@pytest.mark.parametrize(("bonus", "difficulty"), [(2, 14), (0, 30), (-1, 0)])
def test_daggerheart(bonus, difficulty):
    def rule(throw):
        hope, fear = throws(throw, 2, 12)
        total = hope + fear + bonus
        result = f"{'success' if total >= difficulty else 'failure'} with {'hope' if hope > fear else 'fear'}"
        return "critical" if hope == fear else result, {"total": total}

    holds(f"daggerheart bonus={bonus} difficulty={difficulty}", rule)


@pytest.mark.parametrize(
    ("base", "skill", "gear", "push"), [(2, 1, 1, False), (1, 1, 1, True), (0, 2, 0, True), (0, 0, 0, True)]
)
def test_year_zero(base, skill, gear, push):
    def rule(throw):
        can_bane = [True] * base + [False] * skill + [True] * gear
        dice = [(bane, throw(D6)) for bane in can_bane]
        if push:
            dice = [(bane, n if n == 6 or (n == 1 and bane) else throw(D6)) for bane, n in dice]
        return sum(n == 6 for _, n in dice), {"banes": dice.count((True, 1))}

    holds(f"yearzero {base} skill={skill} gear={gear} {'push' * push}", rule)


@pytest.mark.parametrize(
    ("dice", "hunger", "difficulty"), [(4, 2, 3), (5, 1, 7), (3, 0, 5), (2, 5, 1), (2, 1, 0), (0, 2, 1)]
)
def test_vampire(dice, hunger, difficulty):
    def rule(throw):
        faces = [throw([1, 5, 5, 5, 5, 6, 6, 6, 6, 10]) for _ in range(dice)]
        hungry, pairs = faces[max(dice - hunger, 0) :], faces.count(10) // 2
        successes = sum(face >= 6 for face in faces) + 2 * pairs
        if successes < difficulty:
            result = "bestial failure" if 1 in hungry else "failure"
        else:
            result = "success" if not pairs else "messy critical" if 10 in hungry else "critical"
        return result, {"successes": successes}

    holds(f"vampire {dice} hunger={hunger} difficulty={difficulty}", rule)


GENESYS = {
    "ability": "- S S SS A A SA AA",
    "proficiency": "- S S SS SS A SA SA SA AA AA W",
    "boost": "- - S SA AA A",
    "difficulty": "- F FF T T T TT FT",
    "challenge": "- F F FF FF T T FT FT TT TT D",
    "setback": "- - F F T T",
}
SYMBOLS = dict(
    zip("-SAWFTD", ["blank", "success", "advantage", "triumph", "failure", "threat", "despair"], strict=True)
)


@pytest.mark.parametrize(
    "dice",
    [
        "ability proficiency difficulty challenge",
        "ability ability boost setback",
        "proficiency proficiency",
        "challenge challenge",
    ],
)
def test_genesys(dice):
    def rule(throw):
        faces = [
            [" ".join(map(SYMBOLS.get, face)) for face in GENESYS[name].split()] for name in dice.split()
        ]
        n = Counter(" ".join(map(throw, faces)).split())
        return n["success"] + n["triumph"] - n["failure"] - n["despair"], {
            "advantage": n["advantage"] - n["threat"],
            "triumphs": n["triumph"],
            "despairs": n["despair"],
        }

    holds(" ".join(["genesys", *(f"{name}={n}" for name, n in Counter(dice.split()).items())]), rule)


@pytest.mark.parametrize(
    ("dice", "sides"),
    [("{d4, d6, d6, d8}", [4, 6, 6, 8]), ("{d12}", [12]), ("(3d4)", [4, 4, 4]), ("{2d4, d6}", [4, 4, 6])],
)
def test_cortex(dice, sides):
    def rule(throw):
        faces = [throw(die(each)) for each in sides]
        return sum(sorted(face for face in faces if face > 1)[-2:]), {"hitches": faces.count(1)}

    holds(f"cortex dice={dice}", rule)


@pytest.mark.parametrize("dice", ["3", "{6, 8}", "{d6 + 1, d8}"])
def test_cortex_takes_only_dice(dice):
    with pytest.raises(boxcars.BoxcarsError, match=r"dice, as in dice=\{d6, 2d8\}"):
        boxcars.roll(f"cortex dice={dice}")


@pytest.mark.parametrize("dice", [0, 1, 2, 4])
def test_the_one_roll_engine(dice):
    def rule(throw):
        sets = [(width, face) for face, width in Counter(throws(throw, dice, 10)).items() if width > 1]
        width, height = max(sets, default=(0, 0))
        return width, {"height": height}

    holds(f"ore {dice}", rule)


def clash(throw, attackers, defenders):
    """The losses of the attacker and of the defender."""
    attack, defence = (sorted(throws(throw, n), reverse=True) for n in (attackers, defenders))
    wins = [a > d for a, d in zip(attack, defence, strict=False)]
    return wins.count(False), wins.count(True)


@pytest.mark.parametrize(("attackers", "defenders"), [(3, 2), (1, 2), (2, 1), (4, 1), (2, 3), (0, 2), (2, 0)])
def test_one_throw_of_risk(attackers, defenders):
    def rule(throw):
        lost, won = clash(throw, attackers, defenders)
        return won, {"attacker_losses": lost}

    holds(f"risk {attackers} defenders={defenders}", rule)


@cache
def losses(attackers, defenders):
    return chances((lost, p) for _, p, lost in games_of(lambda throw: clash(throw, attackers, defenders)))


@pytest.mark.parametrize("armies", [(5, 4), (1, 3), (3, 0), (0, 2)])
def test_a_battle_of_risk(armies):
    @cache
    def ends(attackers, defenders):
        if not (attackers and defenders):
            return {(attackers, defenders): 1}
        throw = losses(min(attackers, 3), min(defenders, 2)).items()
        return chances(
            (end, p * q) for (a, d), p in throw for end, q in ends(attackers - a, defenders - d).items()
        )

    text, wanted = "risk.battle {} defenders={}".format(*armies), ends(*armies)
    assert exact(f"joint({text})") == {(a > 0, a, d): chance for (a, d), chance in wanted.items()}


@pytest.mark.parametrize(("action", "danger"), [(3, 2), (4, 0), (1, 3), (0, 1)])
def test_neon_city(action, danger):
    def rule(throw):
        left = Counter(throws(throw, action)) - Counter(throws(throw, danger))
        return max(left, default=0) + max(left[6] - 1, 0), {}

    holds(f"neoncity {action} danger={danger}", rule)


@pytest.mark.parametrize("bonus", [20, -5])
def test_rolemaster(bonus):
    def rule(throw):
        total = face = throw(die(100))
        sign = (face >= 96) - (face <= 5)
        while sign:
            total += sign * (face := throw(die(100)))
            sign *= face >= 96
        return total + bonus, {}

    # Four dice give at least 289, or at most -188.
    holds_up_to(3, f"rolemaster {bonus:+}", rule, range(bonus - 187, bonus + 289))


@pytest.mark.parametrize("sides", [4, 8, 12, 20])
def test_the_usage_die(sides):
    steps = [each for each in (20, 12, 10, 8, 6, 4) if each <= sides]

    def rule(throw):
        uses = 0
        for each in steps:
            uses += 1
            while throw([1, 2, *[each] * (each - 2)]) > 2:
                uses += 1
        return uses, {}

    holds_up_to(len(steps) + 2, f"usage {sides}", rule, range(len(steps) + 3))
    assert boxcars.odds(f"usage {sides}").mean == pytest.approx(sum(steps) / 2)


@pytest.mark.parametrize("sides", [2, 7, 14, 21])
def test_the_usage_die_is_a_real_die(sides):
    with pytest.raises(boxcars.BoxcarsError, match=str(sides)):
        boxcars.roll(f"usage {sides}")


def largest_set(faces):
    face, size = max(Counter(faces).items(), key=lambda alike: alike[::-1])
    return (face,) * size


def test_yahtzee():
    held = {(): 1}
    for _ in range(3):
        held = chances(
            (largest_set(kept + new), chance * Fraction(1, 6 ** len(new)))
            for kept, chance in held.items()
            for new in product(D6, repeat=5 - len(kept))
        )
    assert exact("yahtzee") == chances((len(kept), chance) for kept, chance in held.items())
    for seed in range(50):
        random, kept, faces = Random(seed), (), []
        for _ in range(3):
            faces += (new := random.choices(D6, k=5 - len(kept)))
            kept = largest_set((*kept, *new))
        assert boxcars.roll("yahtzee", faces=faces).value == len(kept)


HANDS = ["high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house"]
HANDS += ["four of a kind", "straight flush"]
RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]


def five_cards(ranks, is_flush):
    shape = tuple(sorted(Counter(ranks).values(), reverse=True))
    if len(shape) < 5:
        return {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7}[shape[:2]]
    is_straight = max(ranks) - min(ranks) == 4 or sorted(ranks) == [0, 1, 2, 3, 12]
    return 8 if is_straight and is_flush else 5 if is_flush else 4 * is_straight


def test_every_poker_hand_of_five():
    weighted = []
    for ranks in combinations_with_replacement(range(13), 5):
        if ways := prod(comb(4, n) for n in Counter(ranks).values()):
            flushes = 4 * (len(set(ranks)) == 5)
            weighted += [(five_cards(ranks, False), ways - flushes), (five_cards(ranks, True), flushes)]
    assert exact("poker 5") == chances((HANDS[hand], ways) for hand, ways in weighted)


def test_poker_hands_of_seven_come_as_often_as_is_known():
    counts = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]
    assert sum(counts) == comb(52, 7)
    assert exact("poker 7") == chances(zip(HANDS, counts, strict=True))


@pytest.mark.parametrize("cards", [5, 6, 7])
def test_the_best_five_cards_count(cards):
    random, seen = Random(cards), set()
    for _ in range(250):
        # Short decks, so that the rare hands come up.
        ranks = [(low + n) % 13 for low in [random.randrange(13)] for n in range(random.choice([4, 7, 9]))]
        suits = ["clubs", "hearts", "spades", "diamonds"][: random.choice([1, 2, 2, 4])]
        if len(deck := list(product(ranks, suits))) >= cards:
            hand = random.sample(deck, cards)
            fives = combinations(hand, 5)
            best = max(
                five_cards([rank for rank, _ in five], len({suit for _, suit in five}) == 1) for five in fives
            )
            faces = [f"{RANKS[rank]} of {suit}" for rank, suit in hand]
            assert boxcars.roll(f"poker {cards}", faces=faces).value == HANDS[best], faces
            seen.add(best)
    assert len(seen) >= 8


@pytest.mark.parametrize(("words", "dice"), [("1", 1), ("2 +1", 3), ("0", 0), ("1 -3", 0)])
def test_blades(words, dice):
    def rule(throw):
        faces = throws(throw, dice or 2)
        face = max(faces) if dice else min(faces)
        result = ["failure", "partial", "success"][(face >= 4) + (face == 6)]
        return "critical" if dice and faces.count(6) > 1 else result, {"face": face}

    holds(f"blades {words}", rule)


@pytest.mark.parametrize(("words", "dice"), [("1 -2", 0), ("2 +1", 3), ("4", 4)])
def test_shadowrun(words, dice):
    def rule(throw):
        faces = throws(throw, dice)
        hits = sum(face >= 5 for face in faces)
        glitch = "no glitch" if 2 * faces.count(1) <= dice else "glitch" if hits else "critical glitch"
        return hits, {"glitch": glitch}

    holds(f"shadowrun {words}", rule)
    assert exact(f"shadowrun.glitch {words}") == exact(f"(shadowrun {words}).glitch")


@pytest.mark.parametrize(("sides", "bonus"), [(4, 0), (6, 3), (12, -2)])
def test_savage_worlds(sides, bonus):
    def ace(throw, sides):
        return (face := throw(die(sides))) + (ace(throw, sides) if face == sides else 0)

    def rule(throw):
        trait, wild = ace(throw, sides), ace(throw, 6)
        fours = (max(trait, wild) + bonus) // 4
        if trait == wild == 1:
            return "critical failure", {"raises": 0}
        return ["failure", "success", "success with raises"][min(max(fours, 0), 2)], {
            "raises": max(fours - 1, 0)
        }

    holds_up_to(6, f"savage {sides} {bonus:+}", rule, ["critical failure", "failure", "success"])


@pytest.mark.parametrize(("words", "target", "is_extra"), [("target=6", 6, False), ("extra", 4, True)])
def test_savage_worlds_against_a_target_or_with_no_wild_die(words, target, is_extra):
    def ace(throw, sides):
        return (face := throw(die(sides))) + (ace(throw, sides) if face == sides else 0)

    def rule(throw):
        dice = [ace(throw, sides) for sides in ([8] if is_extra else [8, 6])]
        if dice == [1, 1]:
            return "critical failure", {"raises": 0}
        raises = (max(dice) - target) // 4
        word = "failure" if raises < 0 else "success with raises" if raises else "success"
        return word, {"raises": max(raises, 0), "total": max(dice)}

    holds_up_to(5, f"savage d8 {words}", rule, ["critical failure", "failure", "success"])


def test_shadowruns_limit_and_threshold():
    def rule(throw):
        return min(sum(face >= 5 for face in throws(throw, 4)), 2), {}

    holds("shadowrun 4 limit=2", rule)
    passed = [boxcars.roll("shadowrun 3 threshold=2", faces=[5, face, 1]).passed for face in (4, 5)]
    assert passed == [False, True]


@pytest.mark.parametrize(
    ("words", "sign"), [("advantage", 1), ("disadvantage", -1), ("advantage disadvantage", 0)]
)
def test_daggerhearts_d6(words, sign):
    def rule(throw):
        total = sum(throws(throw, 2, 12)) + 1
        return total + sign * throw(D6) if sign else total, {}

    holds(f"daggerheart 1 {words}", rule)


@pytest.mark.parametrize(
    ("change", "dice"), [(1, (2, 2, 1)), (-1, (2, 0, 1)), (-3, (1, 0, 0)), (-9, (0, 0, 0))]
)
def test_year_zeros_modifiers_take_skill_then_gear_then_base(change, dice):
    roll = boxcars.roll(f"yearzero 2 skill=1 gear=1 {change:+}", faces=[1] * sum(dice))
    assert roll.tallies["banes"] == dice[0] + dice[2]


@pytest.mark.parametrize("words", ["", "advantage", "disadvantage", "advantage disadvantage"])
@pytest.mark.parametrize(("bonus", "dc"), [(5, 15), (9, 10), (-2, 19)])
def test_a_check(bonus, dc, words):
    def rule(throw):
        pick = {"advantage": max, "disadvantage": min}.get(words)
        total = (pick(throws(throw, 2, 20)) if pick else throw(die(20))) + bonus
        return "success" if total >= dc else "failure", {"total": total}

    holds(f"dnd {bonus:+} dc={dc} {words}", rule)


@pytest.mark.parametrize(("skill", "difficulty"), [(1, 3), (-2, 0), (8, 6)])
def test_fate(skill, difficulty):
    def rule(throw):
        total = sum(throw([-1, 0, 1]) for _ in range(4)) + skill
        reached = sum(total >= difficulty + shifts for shifts in (0, 1, 3))
        return ["failure", "tie", "success", "success with style"][reached], {"total": total}

    holds(f"fate {skill:+} difficulty={difficulty}", rule)


@pytest.mark.parametrize("skill", [-7, 2, 3, 6, 7, 11, 14, 15, 16, 17, 19])
def test_gurps(skill):
    def rule(throw):
        rolled = sum(throws(throw, 3))
        if rolled <= min(max(skill - 10, 4), 6):
            result = "critical success"
        elif rolled >= min(skill + 10, 17 if skill <= 15 else 18):
            result = "critical failure"
        else:
            result = "success" if rolled <= min(skill, 16) else "failure"
        return result, {"margin": skill - rolled}

    holds(f"gurps 10 {skill - 10:+}", rule)


@pytest.mark.parametrize("skill", [0, 3, 10, 45, 90, 99, 125])
def test_warhammer(skill):
    def rule(throw):
        levels = skill // 10 - (rolled := throw(die(100))) // 10
        if rolled <= 5:
            return "success", {"levels": max(levels, 1)}
        if rolled >= 96:
            return "failure", {"levels": min(levels, -1)}
        return "success" if rolled <= skill else "failure", {"levels": levels}

    holds(f"warhammer {skill}", rule)


@pytest.mark.parametrize(
    ("dice", "target", "words"),
    [
        (2, 14, ""),
        (2, 10, "weary miserable"),
        (1, 6, "ill miserable"),
        (1, 17, "favoured"),
        (0, 9, "favoured ill"),
    ],
)
def test_the_one_ring(dice, target, words):
    faces, flags = ["eye", *range(1, 11), "rune"], set(words.split())

    def rule(throw):
        feats = [throw(faces) for _ in range(2 if len(flags & {"favoured", "ill"}) == 1 else 1)]
        feat, pool = (min if "ill" in flags else max)(feats, key=faces.index), throws(throw, dice)
        total = sum(n for n in pool if n > 3 or "weary" not in flags) + (
            0 if feat in ("eye", "rune") else feat
        )
        if feat != "rune" and (total < target or (feat == "eye" and "miserable" in flags)):
            return "failure", {"total": total}
        return ["success", "great success", "extraordinary success"][pool.count(6)], {"total": total}

    holds(f"onering {dice} target={target} {words}", rule)


@pytest.mark.parametrize(("base", "dv"), [(12, 15), (2, 13), (14, 9)])
def test_cyberpunk(base, dv):
    def rule(throw):
        total = base + (first := throw(die(10)))
        if first in (1, 10):
            total += throw(die(10)) if first == 10 else -throw(die(10))
        return "success" if total > dv else "failure", {"total": total}

    holds(f"cyberpunk {base} dv={dv}", rule)


@pytest.mark.parametrize(("dice", "again"), [(2, 10), (1, 8), (2, 9), (3, 11)])
def test_chronicles(dice, again):
    def rule(throw):
        wave, successes = dice, 0
        while wave:
            faces = [throw([1, 1, 1, 1, 1, 1, 1, 8, 9, 10]) for _ in range(wave)]
            successes, wave = successes + sum(n >= 8 for n in faces), sum(n >= again for n in faces)
        result = "exceptional success" if successes >= 5 else "success" if successes else "failure"
        return result, {"successes": successes}

    holds_up_to(dice + 4, f"chronicles {dice} again={again}", rule, ["failure", "success"])


def test_a_chance_die():
    def rule(throw):
        face = throw(die(10))
        return {1: "dramatic failure", 10: "success"}.get(face, "failure"), {"successes": int(face == 10)}

    holds("chronicles 2 -3 again=8", rule)


@pytest.mark.parametrize(("dice", "difficulty"), [(3, 6), (2, 2), (3, 10), (0, 6)])
def test_the_world_of_darkness(dice, difficulty):
    def rule(throw):
        faces = throws(throw, dice, 10)
        hits, ones = sum(face >= difficulty for face in faces), faces.count(1)
        result = "success" if hits > ones else "botch" if ones and not hits else "failure"
        return result, {"successes": max(hits - ones, 0)}

    holds(f"darkness {dice} difficulty={difficulty}", rule)


@pytest.mark.parametrize("skill", [0, 1, 10, 11, 29, 30, 50, 51, 67, 70, 71, 98, 122, 600])
def test_runequest(skill):
    def rule(throw):
        rolled = throw(die(100))
        if rolled == 100 or rolled > 100 - (110 - skill) // 20:
            result = "fumble"
        elif rolled > min(max(skill, 5), 95):
            result = "failure"
        elif rolled == 1 or rolled <= (skill + 10) // 20:
            result = "critical"
        else:
            result = "special" if rolled <= (2 * skill + 5) // 10 else "success"
        return result, {"rolled": rolled}

    holds(f"runequest {skill}", rule)


@pytest.mark.parametrize(("words", "needs"), [("+1", 11), ("-3 dr=18", 21), ("3 dr=2", -1)])
def test_mork_borg(words, needs):
    def rule(throw):
        natural = throw(die(20))
        return {1: "fumble", 20: "critical"}.get(natural, "success" if natural >= needs else "failure"), {}

    holds(f"morkborg {words}", rule)
