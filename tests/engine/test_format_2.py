"""What format 2 adds to a game file, and what format 1 keeps."""

from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest
from brute_force import chances, die, exact, games_of, of_every_throw

import boxcars
from boxcars.api.examples import faults

FORGE = [boxcars.load_game(Path(__file__).parents[1] / "fixtures" / "game-2.toml")]
ANVIL = [(1, 0), (2, 0), (1, 1), (0, 0), (3, 0), (3, 0)]


def game(text, version=2):
    return [boxcars.parse_game(f'format = {version}\nname = "mine"\n{text}')]


def test_the_sample_of_format_2_still_holds():
    assert [faults(FORGE[0], example) for example in FORGE[0].examples] == [[]] * 8
    assert FORGE[0].warnings == ()


def test_each_face_adds_to_its_tallies_and_bands_give_words():
    def strike(*faces):
        sparks, cracks = map(sum, zip(*faces, strict=True))
        net = sparks - cracks
        return "ruined" if net <= 0 else "plain" if net <= 3 else "very fine", sparks, cracks

    assert exact("joint(forge 3)", FORGE) == of_every_throw([ANVIL] * 3, strike)
    assert list(boxcars.odds("forge 3", games=FORGE)) == ["ruined", "plain", "very fine"]


@pytest.mark.parametrize("typed", ["spark crack", "Crack+Spark", "c sp"])
def test_a_face_is_typed_by_what_it_shows(typed):
    assert boxcars.roll("forge 1", faces=[typed], games=FORGE).tallies == {"sparks": 1, "cracks": 1}


def test_a_face_that_could_be_several_is_not_guessed():
    with pytest.raises(boxcars.BoxcarsError, match="could be any of: spark, star"):
        boxcars.roll("forge 1", faces=["s"], games=FORGE)


TAROT = """
decks.mine.cards = ["The Fool", "Death", { shows = "The Tower", copies = 2 }]
dice.limb.faces = ["head", "left arm", "right arm", "left arm"]
rules = { past = "draw 1 from mine", future = "draw 1 from (mine without past)", where = "1d limb" }
rolls.main.value = "past"
rolls.spread.value = "'{past}, {future}'"
rolls.wound = { value = "if where = head then 2 else 1", tallies = ["where"] }
"""


def test_a_lone_card_or_die_in_words_gives_its_words():
    games, cards = game(TAROT), ["The Fool", "Death", "The Tower", "The Tower"]
    assert exact("mine", games) == chances((card, 1) for card in cards)
    assert exact("mine.spread", games) == chances((f"{a}, {b}", 1) for a, b in permutations(cards, 2))
    assert exact("mine.wound", games) == {1: Fraction(3, 4), 2: Fraction(1, 4)}
    assert boxcars.roll("mine.wound", faces=["l a"], games=games).tallies == {"where": "left arm"}
    assert boxcars.simulate("mine", 4000, seed=1, games=games)["The Tower"] == pytest.approx(0.5, abs=0.04)
    with pytest.raises(boxcars.BoxcarsError, match='Did you mean "head"'):
        game(TAROT.replace("where = head", "where = haed"))


def test_an_added_die_ranks_by_its_symbols_as_any_other():
    text = '(2d{"a", "b"} !o a kh1).b'
    assert exact(text)[0] == Fraction(1, 16)  # two a, and then two more
    assert boxcars.roll(text, faces=["a", "b", "a"]).value == 1


def test_a_line_can_use_the_dice_and_decks_of_a_file():
    games = game(TAROT)
    assert exact("2d limb count arm", games) == of_every_throw([[0, 1, 1, 1]] * 2, lambda a, b: a + b)
    assert exact("(draw 2 from mine).tower", games)[2] == Fraction(1, 6)


def test_a_card_is_typed_as_card_players_write_it():
    assert boxcars.roll("poker 5", faces=["10h", "Jh", "QH", "kh", "ah"]).value == "straight flush"


def test_no_card_comes_twice():
    assert exact("forge.runes", FORGE) == chances((a + b, 1) for a, b in permutations([1, 1, 3, 3, 1, 1], 2))
    with pytest.raises(boxcars.BoxcarsError, match="no 1 of ash left"):
        boxcars.roll("forge.runes", faces=["1 of ash", "1 of ash"], games=FORGE)


def test_a_parameter_shuffles_cards_into_a_deck():
    rules = """
    parameters.curses.min = 0
    decks.modifier.cards = [{ shows = "+0", copies = 7 }]
    decks.spare.cards = [{ shows = "curse", copies = 10 }]
    rules.deck = "pool(modifier, draw curses from spare)"
    rolls.main = { takes = ["curses"], value = "(draw 1 from deck).curse" }
    """
    assert exact("mine 2", game(rules))[1] == Fraction(2, 9)


def test_a_loop_has_no_cap_on_its_turns():
    rules = """
    loops.walk = { start = { at = 1 }, until = "at = 0 or at = 5", turn = { at = "at + 1d{-1, 1}" } }
    rolls.main.value = "walk.at = 5"
    """
    assert exact("mine", game(rules))[True] == Fraction(1, 5)  # the gambler's ruin


def test_the_lines_of_a_turn_happen_in_order():
    def hammer(throw, left=5):
        return 0 if left <= 0 else 1 + hammer(throw, left - throw(die(2)))

    assert exact("forge.hammer 5", FORGE) == chances((blows, p) for _, p, blows in games_of(hammer))
    rules = """
    loops.pair = { start = { a = 1, b = 0 }, until = "a > 1", turn = { a = "a + 1", b = "10 * a" } }
    rolls.main.value = "pair.b"
    """
    assert exact("mine", game(rules)) == {20: 1}


def test_a_loop_that_may_never_end_is_refused():
    rules = """
    loops.fall = { start = { at = 3 }, until = "at = 0", turn = { at = "max(at - 1d2, -1)" } }
    rolls.main.value = "fall.at"
    """
    with pytest.raises(boxcars.BoxcarsError, match="never"):
        boxcars.odds("mine", games=game(rules))


def test_a_deck_runs_down_in_a_loop():
    rules = """
    decks.pack.cards = [{ shows = "safe", copies = 3 }, "doom"]
    rolls.main.value = "flip.turns"
    [loops.flip]
    start = { left = "pack", turns = 0 }
    until = "left.doom = 0"
    turn = { card = "draw 1 from left", left = "left without card", turns = "turns + 1" }
    """
    assert exact("mine", game(rules)) == dict.fromkeys([1, 2, 3, 4], Fraction(1, 4))


def test_a_row_may_roll_dice_and_another_table():
    some = Fraction(17, 36)
    assert exact("forge.find", FORGE) == {
        "slag": Fraction(1, 2),
        "some tin": some / 2,
        "some 1 bar of iron": some / 4,
        "some 2 bars of iron": some / 4,
        "gold": Fraction(1, 36),
    }


def test_a_table_takes_what_its_roll_uses():
    assert exact("2 * (forge.price)", FORGE) == {10: Fraction(1, 2), 40: Fraction(1, 2)}
    assert exact("forge.price -1", FORGE) == {5: 1}


@pytest.mark.parametrize(
    ("roll", "rows", "faces", "value"),
    [
        ("2d6", str(list(range(102, 113))), [1, 1], 102),
        ("2d6", str(list(range(102, 113))), [6, 6], 112),
        ("d66", str(list(range(36))), [2, 1], 6),
        ("d%", '{ "01-95" = 0, "96-00" = 1 }', [100], 1),
        ("1d100 - 1", '{ "00" = 7, "01-99" = 0 }', [1], 7),
    ],
)
def test_rows_are_numbered_as_a_rulebook_would(roll, rows, faces, value):
    table = game(f'[tables.main]\nroll = "{roll}"\nrows = {rows}')
    assert boxcars.roll("mine", faces=faces, games=table).value == value


@pytest.mark.parametrize("second", ["anew(blow)", "anew(blow + 0)", "fight.dealt"])
def test_anew_throws_afresh_all_that_a_rule_rests_on(second):
    rules = f"""
    parameters.weapon.type = "roll"
    parameters.armour.min = 0
    rules.natural = "1d4"
    rules.blow = [{{ when = "natural > armour", then = "weapon" }}, {{ then = 0 }}]
    loops.fight = {{ start = {{ dealt = -1 }}, until = "dealt >= 0", turn = {{ dealt = "anew(blow)" }} }}
    rolls.main = {{ takes = ["weapon", "armour"], value = "blow + {second}" }}
    """

    def two_blows(armour, a, first, b, second):
        return first * (a > armour) + second * (b > armour)

    wanted = of_every_throw([die(2), die(4), die(3), die(4), die(3)], two_blows)
    assert exact("mine weapon=(1d3) armour=(1d2)", game(rules)) == wanted
    assert boxcars.roll("mine weapon=(1d3) armour=2", faces=[3] * 4, games=game(rules)).value == 6


def test_a_parameter_may_be_a_roll():
    wanted = of_every_throw([die(4), *[die(3)] * 4], lambda guard, *dice: (sum(dice) + 2) * (guard >= 3))
    assert exact("forge.cut blade=(2d3 + 1)", FORGE) == wanted
    assert set(exact("forge.cut", FORGE)) == {0, 2, 3, 4}


def test_a_parameter_may_be_a_pool():
    assert exact("forge.best {2d4, d6}", FORGE) == of_every_throw([die(4), die(4), die(6)], max)


def test_a_roll_may_refuse_its_words():
    with pytest.raises(boxcars.BoxcarsError, match="A high fire takes at most 3 dice, not 4"):
        boxcars.roll("forge 4 heat=high", games=FORGE)


def test_an_outcome_may_be_that_of_other_bands():
    rules = """
    rules.natural = "1d4"
    rules.result = [{ when = "natural = 1", then = "miss" }, { then = "plain" }]
    bands.plain = { of = "natural + 2", miss = "2 or less", hit = "3+" }
    outcomes.result = ["miss", "hit"]
    rolls.main.value = "result"
    """
    assert exact("mine", game(rules)) == {"miss": Fraction(1, 4), "hit": Fraction(3, 4)}


LAZY = """
rules.damage = "1d8"
rules.attack = "1d20"
rolls.main.value = "(attack >= 10 and 1d4 > 1) * 100 + (if attack >= 15 then damage else 0)"
"""


@pytest.mark.parametrize(("faces", "value"), [([3], 0), ([12, 2], 100), ([17, 1, 6], 6)])
def test_named_dice_are_thrown_when_they_are_first_needed(faces, value):
    assert boxcars.roll("mine", faces=faces, games=game(LAZY)).value == value


@pytest.mark.parametrize(("faces", "value"), [([6, 3, 2], 0), ([6, 17, 1], 6)])
def test_format_1_still_takes_every_die_in_written_order(faces, value):
    assert boxcars.roll("mine", faces=faces, games=game(LAZY, 1)).value == value
    assert exact("mine", game(LAZY, 1)) == exact("mine", game(LAZY))


def test_format_1_adds_a_signed_number_to_a_roll_with_no_parameters():
    roll = 'rolls.main = { takes = ["modifiers"], value = "1d6 * (1 + modifiers)" }'
    assert [boxcars.roll("mine +1", faces=[3], games=game(roll, n)).value for n in (1, 2)] == [4, 6]


def test_in_format_1_a_rule_that_names_a_game_roll_is_only_its_value():
    contest = 'rules = { a = "hc 1", b = "hc 1" }\nrolls.main.value = "a vs b"'
    assert [boxcars.roll("mine", faces=[2, 1], games=game(contest, n)).value for n in (1, 2)] == [
        "tie",
        "win",
    ]


def test_format_1_throws_the_dice_of_both_sides_of_or():
    roll = 'rolls.main.value = "1d6 > 3 or 1d6 > 3"'
    assert boxcars.roll("mine", faces=[6, 1], games=game(roll, 1)).value is True
    assert boxcars.roll("mine", faces=[6], games=game(roll)).value is True


def test_format_1_only_warns_of_a_number_alone_after_or():
    old = game('rules.a = "1d6"\nrolls.main = { value = "a = 5 or 6", reading = "x {1 = 2 or 3}" }', 1)
    assert ["always true" in warning for warning in old[0].warnings] == [True, True]
    assert exact("mine", old) == {True: 1}


def test_format_1_points_to_format_2_for_its_keys():
    with pytest.raises(boxcars.BoxcarsError, match=r"line 3.*Write format = 2"):
        game('dice.coin.faces = ["heads", "tails"]\nrolls.main.value = "1d coin"', 1)


@pytest.mark.parametrize("shipped", boxcars.api.shipped_games(), ids=lambda shipped: shipped.name)
def test_any_shipped_game_can_be_extended(shipped):
    house = game(f'extends = "{shipped.name}"')
    example = next(each for each in shipped.examples if each.faces and each.text[0].isalpha())
    name, *words = example.text.split(" ")
    text = " ".join(["mine" + "".join(name.partition(".")[1:]), *words])
    assert boxcars.roll(text, faces=example.faces, games=house).value == example.value


def test_a_house_rule_changes_one_band_or_one_die():
    harsh = game('extends = "pbta"\n[bands.result]\npartial = "7 to 10"\nfull = "11+"')
    assert exact("mine", harsh)["full"] == Fraction(3, 36)
    sure = game('extends = "genesys"\ndice.blue.faces = ["success", "advantage"]')
    assert exact("mine 0 boost=2", sure)[2] == Fraction(1, 4)


def test_a_file_extends_another_beside_it(tmp_path):
    files = {
        "base": 'rules = { sides = 4, bonus = 0 }\nrolls.main.value = "1d(sides) + bonus"',
        "middle": 'extends = "base.toml"\nrules.sides = 2',
        "top": 'extends = "middle.toml"\nrules.bonus = 10',
        "round": 'extends = "round.toml"',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(f'format = 2\nname = "{name}-game"\n{text}')
    assert set(exact("top-game", [boxcars.load_game(tmp_path / "top.toml")])) == {11, 12}
    with pytest.raises(boxcars.BoxcarsError, match="extend each other in a circle"):
        boxcars.load_game(tmp_path / "round.toml")
    with pytest.raises(boxcars.BoxcarsError, match="only a file on disk"):
        game(files["top"])


def test_of_two_level_dice_the_larger_is_kept_even_if_the_other_was_added():
    def rule(throw):
        dice = [(throw(die(2)), 2), (throw(die(3)), 3)]
        dice += [(throw(die(sides)), sides) for face, sides in dice if face == sides]
        face, sides = max(dice)
        return throw(die(sides)) if face == 2 else face

    text = "let best = pool(1d2, 1d3) !o kh1 in best ro2"
    assert exact(text) == chances((value, chance) for _, chance, value in games_of(rule))
    assert boxcars.roll(text, faces=[2, 2, 2, 3]).value == 3
