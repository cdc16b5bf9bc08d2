"""No roll gives a verdict that nobody asked for: targets left out, pools left out, and what `vs` compares."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from brute_force import exact

import boxcars
from boxcars import api
from boxcars.api.examples import faults, unplayable

JOUST = [boxcars.load_game(Path(__file__).parent.parent / "fixtures" / "game-3.toml")]


def verdict(text, faces, games=()):
    return boxcars.roll(text, faces=faces, games=games).to_json()["verdict"]


@pytest.mark.parametrize(
    ("text", "faces", "value", "said"),
    [
        ("pathfinder 7", [12], 19, "Total 19."),
        ("pathfinder 7 -1", [20], 26, "Total 26, and a natural 20 makes it one degree better."),
        ("pathfinder 7", [1], 8, "Total 8, and a natural 1 makes it one degree worse."),
        ("daggerheart 2", [5, 7], 14, "14 with fear."),
        ("daggerheart 2", [7, 5], 14, "14 with hope."),
        ("daggerheart 2", [1, 1], 4, "4, and a critical success."),
        ("dnd.attack 7", [12], 19, "19 to hit."),
        ("dnd.attack 7 damage=(2d6)", [1], 8, "8 to hit, but a natural 1 misses."),
        ("dnd.attack 7 crit=19 advantage", [3, 19], 26, "26 to hit, and a natural 19 is a critical hit."),
        ("vampire 2", [6, 1], 1, "1 success."),
        ("vampire 3 hunger=1", [10, 3, 10], 4, "4 successes, a messy critical if it wins."),
        (
            "vampire 3 hunger=1",
            [10, 10, 1],
            4,
            "4 successes, a critical if it wins, a bestial failure if it fails.",
        ),
    ],
)
def test_a_target_that_is_left_out_is_unknown(text, faces, value, said):
    roll = boxcars.roll(text, faces=faces)
    assert (roll.value, roll.to_json()["passed"], verdict(text, faces)) == (value, None, said)
    assert boxcars.odds(text).to_json()["pass"] is None


def test_0_is_a_real_target():
    assert boxcars.roll("pathfinder 7 dc=0", faces=[3]).value == "critical success"
    assert boxcars.roll("vampire 1 difficulty=0", faces=[3]).passed is True


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("risk 3", "defenders"),
        ("risk.battle 5", "defenders"),
        ("risk.battle defenders=5", "attackers"),
        ("ore", "dice"),
        ("usage", "sides"),
        ("cthulhu bonus=1", "skill"),
        ("neoncity danger=2", "action"),
        ("vampire hunger=2", "dice"),
        ("genesys", "ability"),
        ("yearzero push", "base"),
        ("dnd.attack 7 ac=15", "damage"),
    ],
)
def test_a_pool_or_a_side_that_is_left_out_is_refused_by_name(text, name):
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        boxcars.roll(text)
    assert name in refusal.value.message


@pytest.mark.parametrize("text", ["genesys proficiency=1", "yearzero gear=1", "neoncity 1"])
def test_one_kind_of_die_is_enough(text):
    assert len(boxcars.roll(text).faces) == 1


def test_the_sample_of_format_3_still_holds():
    [game] = JOUST
    assert [faults(game, example) for example in game.examples] == [[]] * len(game.examples)
    assert (game.warnings, unplayable(game)) == ((), [])
    assert verdict("joust 1 guard=4 lance=(1d6)", [4, 1], JOUST) == "1 wound, at full tilt."
    assert verdict("joust 1", [2], JOUST) == "A charge of 3."
    assert boxcars.roll("joust 1", faces=[2], games=JOUST).tallies == {}


def test_the_form_is_told_what_may_stay_empty():
    parameters = JOUST[0].to_json()["rolls"][0]["parameters"]
    assert [each["name"] for each in parameters if each["optional"]] == ["guard", "lance"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("format = 3", "format = 2"), "Write format = 3"),
        (('value = "total"', 'value = "wounds"'), '"guard", which is unknown here'),
        (("without.guard", "without.gaurd"), 'Did you mean "guard"'),
        (('compare = "total"', 'compare = "totl"'), 'Did you mean "total"'),
    ],
)
def test_a_mistake_in_the_new_keys_is_named(change, words):
    with pytest.raises(boxcars.BoxcarsError, match=words):
        boxcars.parse_game(JOUST[0].text.replace(*change))


def house_rule(base, lines):
    return [boxcars.parse_game(f'format = 2\nname = "mine"\nextends = "{base}"\n{lines}')]


def test_a_house_rule_may_fix_a_target_or_change_the_value():
    fixed = house_rule("pathfinder", "parameters.dc.default = 15")
    assert boxcars.roll("mine 7", faces=[8], games=fixed).value == "success"
    margin = house_rule("pathfinder", 'rolls.main = { value = "margin", pass_at = 0 }')
    with pytest.raises(boxcars.BoxcarsError, match="needs dc"):
        boxcars.roll("mine 7", games=margin)
    assert boxcars.roll("mine 7 dc=20 vs mine 0 dc=5", faces=[10, 10], games=margin).value == "lose"


@pytest.mark.parametrize(
    ("base", "lines", "text", "faces", "value"),
    [
        (
            "vampire",
            'rules.hits = "all_dice count>=(difficulty + 5)"',
            "mine 2 difficulty=2",
            [7, 6],
            "failure",
        ),
        ("poker", 'decks.deck.suits = ["cups"]', "mine", [f"{n} of cups" for n in (2, 3, 4, 5, 7)], "flush"),
        ("poker", "parameters.rank.default = 1", "mine", [f"{n} of clubs" for n in (2, 3, 4, 5, 7)], "flush"),
    ],
)
def test_an_older_house_rule_opens_though_the_shipped_game_has_grown(base, lines, text, faces, value):
    assert boxcars.roll(text, faces=faces, games=house_rule(base, lines)).value == value


@pytest.mark.parametrize(
    ("text", "faces", "value"),
    [
        ("savage 8 vs savage 8", [8, 8, 5, 2, 8, 1, 3], "win"),
        ("savage 8 vs savage 8", [5, 2, 1, 5], "tie"),
        ("savage 8 vs 1d8", [5, 2, 6], "lose"),
        ("let a = savage 8, b = savage 8 in a vs b", [5, 2, 6, 2], "lose"),
        ("savage 6, savage 8 vs savage 8", [5, 2, 7, 2, 6, 2], 1),
        ("daggerheart 0 difficulty=10 vs daggerheart 0 difficulty=10", [6, 5, 8, 9], "lose"),
        ("vampire 3 hunger=3 difficulty=1 vs vampire 2 difficulty=1", [10, 10, 6, 10, 10], "win"),
        ("pathfinder 7 dc=10 vs pathfinder 7", [5, 6], "lose"),
        ("cthulhu 60 vs cthulhu 50", [5, 40, 0, 30], "win"),
    ],
)
def test_a_contest_compares_what_its_game_compares(text, faces, value):
    roll = boxcars.roll(text, faces=faces)
    assert (roll.value, roll.hints) == (value, ())


@pytest.mark.parametrize(("game", "tally"), [("darkness 4", "successes"), ("savage 4", "total")])
def test_a_contest_s_reading_says_what_is_compared(game, tally):
    assert f"whoever leads on {tally} wins" in boxcars.roll(f"{game} vs {game}").reading


def test_the_odds_and_the_simulation_compare_it_too():
    text = "pathfinder 3 dc=10 vs pathfinder 0 dc=30"
    wins = Fraction(sum(a + 3 > b for a, b in product(range(20), repeat=2)), 400)
    assert exact(text)["win"] == wins
    assert boxcars.simulate(text, 20_000, seed=1)["win"] == pytest.approx(wins, abs=0.015)


def test_where_only_words_are_compared_a_hint_offers_the_total():
    [(message, fix)] = boxcars.roll("pbta +1, 2x pbta vs pbta").hints
    assert "only the words are compared" in message
    assert fix == "(pbta +1).total, 2x (pbta).total vs (pbta).total"
    assert not boxcars.roll(fix).hints


RANKS = dict(enumerate([*map(str, range(2, 11)), "jack", "queen", "king", "ace"], 2))


def strength(five):
    counts = Counter(rank for rank, _ in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    ranks = [5, 4, 3, 2, 1] if ranks == [14, 5, 4, 3, 2] else ranks
    if len(ranks) < 5:
        return {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7}[
            counts[ranks[0]], counts[ranks[1]]
        ], ranks
    is_straight, is_flush = ranks[0] - ranks[4] == 4, len({suit for _, suit in five}) == 1
    return 8 if is_straight and is_flush else 5 if is_flush else 4 if is_straight else 0, ranks


@pytest.mark.parametrize("cards", [5, 7])
def test_poker_compares_a_whole_hand_with_its_kickers(cards):
    random, level = Random(cards), set()
    for _ in range(400):
        # Short decks, so that both hands are often of one rare kind.
        size, suits = random.choice([(13, 2), (7, 2), (8, 2), (9, 2), (4, 4), (5, 4), (8, 4), (13, 4)])
        ranks = [2 + (low + n) % 13 for low in [random.randrange(13)] for n in range(size)]
        dealt = random.sample(
            list(product(ranks, ["clubs", "hearts", "spades", "diamonds"][:suits])), 2 * cards
        )
        if suits == 2 and random.random() < 0.5:
            dealt.sort(key=lambda card: card[1])
        ours, theirs = (max(map(strength, combinations(hand, 5))) for hand in (dealt[:cards], dealt[cards:]))
        faces = [f"{RANKS[rank]} of {suit}" for rank, suit in dealt]
        wanted = "win" if ours > theirs else "lose" if ours < theirs else "tie"
        assert boxcars.roll(f"poker {cards} vs poker {cards}", faces=faces).value == wanted, faces
        if ours[0] == theirs[0]:
            level.add(ours[0])
    assert len(level) > cards


@pytest.mark.parametrize(
    ("text", "faces", "truth"),
    [
        ("1d20 >= 21", [20], False),
        ("1d20 >= 20", [20], True),
        ("1d6 - 1", [1], False),
        ("1d6 - 2", [1], True),
        ("1d6 vs 1d6", [3, 3], False),
        ("pbta", [3, 4], True),
        ("genesys difficulty=1", ["failure"], False),
    ],
)
def test_a_rolls_truth_follows_its_verdict_or_else_its_value(text, faces, truth):
    assert bool(boxcars.roll(text, faces=faces)) is truth
    assert bool(boxcars.roll_all(text, faces=faces)) is truth


@pytest.mark.parametrize("text", ["poker 5", "joint(1d6, 1d6)", "2x 1d20 >= 21"])
def test_a_word_with_no_pass_mark_has_no_truth(text):
    with pytest.raises(boxcars.BoxcarsError, match="neither true nor false"):
        bool(boxcars.roll(text))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("hc 3 fortune until 10", "every round spends a Fortune point"),
        ("hc 3 reroll until 10", "every round spends a Fortune point if the pool is re-rolled"),
        ("hc 3 blessed until 10 within 2", "every round spends a blessing"),
        ("2x hc 3 fortune, hc 2 until 10", "every round, 2 members each spend a Fortune point"),
        ("from n = 0 repeat n = n + (hc 3 fortune) until n > 2", "every turn spends a Fortune point"),
        ("let a = hc 3 fortune in a given a > 0", "every throw spends a Fortune point"),
    ],
)
def test_a_reading_says_what_each_round_spends(text, said):
    assert boxcars.roll(text).reading.endswith(said)


def test_a_roll_that_is_made_once_spends_once():
    assert "spends" not in boxcars.roll("let a = hc 3 fortune in a + 1 until 10").reading


def test_an_edited_game_does_not_pass_for_the_shipped_one():
    text = api.game_named("hc").text
    edited = [boxcars.parse_game(text.replace("explodes_on = 6", "explodes_on = 5"), "hot.toml")]
    odds = boxcars.odds("hc 1", games=edited)
    header, first, *_ = odds.to_csv().splitlines()
    assert header.endswith(",edited_game")
    assert first.endswith(",an edited Hellcrashers (hot.toml)")
    assert "an edited Hellcrashers (hot.toml)" in odds.chart().get_supxlabel()
    assert "an edited Hellcrashers (hot.toml)" in str(odds)
    renamed = text.replace('name = "hellcrashers"\ntitle', 'name = "mine"\ntitle').replace('["hc"]', "[]")
    assert "edited" in boxcars.odds("mine 1", games=[boxcars.parse_game(renamed)]).to_csv()
    for games in ([], [boxcars.parse_game(text)]):
        assert "edited" not in boxcars.odds("hc 1", games=games).to_csv()
