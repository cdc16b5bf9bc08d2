"""Text as people type it: what it means, the hints that it gets, and the fixes that a refusal offers."""

import pickle
from fractions import Fraction
from itertools import product

import pytest

import boxcars
from boxcars import api
from boxcars.api.meaning import read


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("2#1d20+4", [14.5] * 2),
        ("3 # d4", [2.5] * 3),
        ("2#5+1d6 # twice", [8.5] * 2),
        ("2#max(1d2, 1d2)", [1.75] * 2),
        ("2#draw 2 from {1 to 5}", [6] * 2),
        ("2#hc 5", [2] * 2),
        ("3d{0..9}", [13.5]),
        ("d{-3..1}", [-1]),
        ("2d{1 to 9, 20}", [13]),
        ("5d10 count>=7 count=10", [2.5]),
        ("10d10 count>=8 fail=1 fail<=2", [0]),
        ("1d6!!p", [4]),
        ("let f = 2 in 4dF + f", [2]),
        ("let f = 2 in 4d f + 4d(f)", [12]),
    ],
)
def test_means(text, means):
    assert [odds.mean for odds in api.odds_all(text)] == pytest.approx(means)


@pytest.mark.parametrize(
    ("text", "dialect", "faces", "value"),
    [
        ("1d6!!p", None, [6, 6, 2], 12),
        ("2d10!", None, [0, 3, "0", 1], 24),
        ("2d%", None, ["00", "05"], 105),
        ("d100", None, [0], 100),
        ("d%", "avrae", ["00"], 0),
        ("d{0 to 9}", None, [0], 0),
        ("5dF", None, ["-", "+", 0, "+", "blank"], 1),
        ("2d6!!p>=5 kl1", None, [5, 6, 1, 3], 5),
        ("2d6r1!", "roll20", [6, 3, 1, 4], 13),
        ("1d6!r<2", "roll20", [2, 6, 1, 2, 6, 3], 15),
        ("1d6ro1!!", "roll20", [6, 1, 1], 7),
        ("(1d6 until 10) vs (1d2 until 3)", None, [5, 5, 1, 1, 1], "win"),
        ("(1d6 until 6), (1d4 until 6) vs (1d2 until 4)", None, [6, 1, 1, 4, 2, 2], 1),
    ],
)
def test_scores(text, dialect, faces, value):
    assert boxcars.roll(text, faces=faces, dialect=dialect).value == value


def test_fewer_rounds_win_a_race():
    def rounds(faces):
        return next(n for n in range(1, 5) if sum(faces[:n]) >= 4)

    races = [(rounds(a), rounds(b)) for a in product((1, 2, 3), repeat=4) for b in product((1, 2), repeat=4)]
    wins, text = Fraction(sum(a < b for a, b in races), len(races)), "(1d3 until 4) vs (1d2 until 4)"
    assert boxcars.odds(text, exact=True).fraction("win") == wins
    assert boxcars.simulate(text, 20_000, seed=1)["win"] == pytest.approx(float(wins), abs=0.02)


@pytest.mark.parametrize(
    ("time", "taken"),
    [("1.5h", "3 hours"), ("1h30m", "3 hours"), ("1d 12h", "3 days"), ("2 minutes 30s", "5 minutes")],
)
def test_a_round_may_take_part_of_a_unit(time, taken):
    text = f"5x 1d2 until 8 every {time}"
    assert taken in str(boxcars.roll(text, faces=[1] * 10))
    for answer in (boxcars.odds(text), boxcars.simulate(text, 10, seed=1), boxcars.audit(text)):
        assert answer.to_json()
        assert "a round" in " ".join(str(answer).split())


def hints(text):
    return api.roll_all(text, seed=1).to_json()["hints"]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("d66", "(10 * d6 + d6)"),
        ("1D666 + 1", "(100 * d6 + 10 * d6 + d6) + 1"),
        ("2d88", "{2x 10 * d8 + d8}"),
        ("hc 1-6 blessed", "hc 1..6 blessed"),
        ("sensation 4 target=1-3", "sensation 4 target=1..3"),
        ("{4d6}k1", "4d6k1"),
        ("{4d6+2}k3", "(4d6k3+2)"),
        ("{2d6+1d8} count>=5", "pool(2d6, 1d8) count>=5"),
        ("3d10k1d1", "3d10k1"),
        ("2d6dl2 count=6", "2d6 count=6"),
        ("1d20d4", "1d20 + d4"),
        ("d{0..9, 20}", "d{0 to 9, 20}"),
        ("d{-2..2, 20}", "d{-2 to 2, 20}"),
        ("/roll 2d6ro<2", "2d6ro<=2"),
        ("/r 2x 2d6!>5 # axe", "2x 2d6!>=5 # axe"),
        ("/r 4d6k3!", "4d6!kh3"),
        ("/r 1..3d6ro<2", None),
        ("let n = 1d20, a = if n > 10 then 1d8 else 0 in a + anew(a)", None),
        ('2d{"north", "south"}', '(2d{"north", "south"}).north'),
        ("max(hc 3, hc 3) vs hc 5", "(hc 3, hc 3 vs hc 5) >= 1"),
        ("(hc 3) + 1 vs hc 5", None),
        ("hc 3 and hc 4 vs hc 2", "hc 3, hc 4 vs hc 2"),
        ("hc 3 and hc 4 until 3", "hc 3, hc 4 until 3"),
    ],
)
def test_what_is_likely_meant_otherwise_gets_a_hint(text, fix):
    [hint] = hints(text)
    assert hint["fix"] == fix
    assert hint["message"] in " ".join(str(api.roll_all(text, seed=1)).split())
    assert api.odds_all(text).to_json()["hints"] == [hint]
    assert fix is None or hints(fix) == []


@pytest.mark.parametrize(
    "text",
    [
        "d100",
        "4d6dl1",
        "4d6dl0..4",
        "(4d6dl1) count=6",
        "hc 4-1",
        "hc 2 -3",
        "hc 3 vs hc 5",
        "{4d6, 1d8}k1",
        "/r 1d20+5",
        "/r hc 1..3",
        "/r let a = 1d6 in a + a",
        "1d6 > 2 and 1d6 > 3 until 2",
        "2 # 3 goblins with 1d6 hp",
    ],
)
def test_an_ordinary_roll_gets_no_hint(text):
    assert hints(text) == []


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        ("hc 4 Shaken -1", ["hc 4 -1[Shaken]"]),
        ("hc 4 -1 Shaken -2 Bruised", ["hc 4 -1[Shaken] -2[Bruised]"]),
        ("hc 4 wet rock -1 blessed", ["hc 4 -1[wet rock] blessed"]),
        ("hc 4 (Shaken -1)", ["hc 4 -1[Shaken]"]),
        ("hc 4, Shaken: -1", ["hc 4 -1[Shaken]"]),
        ("hc 4 (blessed)", ["hc 4 blessed"]),
        ("hc 4 with fortune", ["hc 4 fortune"]),
        ("1d20 (to hit) + 2", ["1d20[to hit] + 2"]),
        ("d20 adv", ["2d20kh1"]),
        ("dis d20+5", ["2d20kl1+5"]),
        ("1d4 + 1d20 with advantage", ["1d4 + 2d20kh1"]),
        ("1d20 vs 1d20 adv", ["1d20 vs 2d20kh1"]),
        ("4d6 drop lowest", ["4d6dl1"]),
        ("4d6+2, keep the best three", ["4d6kh3+2"]),
        ("best 3 of 4d6", ["4d6kh3"]),
        ("4d6-L", ["4d6dl1"]),
        ("2d6!!-L", ["2d6!!dl1"]),
        ("4d6ro1+2 - L", ["4d6ro1dl1+2"]),
        ("3d{1,1,2}-H", ["3d{1,1,2}dh1"]),
        ("best 3 of 4d6!", ["4d6!kh3"]),
        ("2W6+1", ["2d6+1"]),
        ("1T20 + w4 # två", ["1d20 + d4 # två"]),
        ("2к6", ["2d6"]),
        ("let p = 3d6 in highest(p) + 1", ["let p = 3d6 in p kh1 + 1"]),
        ("lowest(2, 4d6!)", ["4d6! kl2"]),
        ("max(3d6)", ["3d6 kh1"]),
        ("4k6k3", ["4d6k3"]),
        ("4W6 drop lowest", ["4d6dl1"]),
        ("1d20 # hit\n2W6 # harm", ["1d20 # hit\n2d6 # harm"]),
        ("3d+1", ["3d6+1"]),
        ("2d", ["2d6"]),
        ("6d6*1,5", ["6d6*1.5"]),
        ("floor(0,5 * 3d6)", ["floor(0.5 * 3d6)"]),
        ("2d6 * 1,000", ["2d6 * 1000"]),
        ("16 (3d8+3)", ["3d8+3"]),
        ("Hit: 7 (1d8 + 3) piercing damage plus 7 (2d6) fire damage.", ["(1d8 + 3)[piercing] + (2d6)[fire]"]),
        ("hc 3 * 2", ["(hc 3) * 2"]),
        ("sensation.check 3 x5", ["5x sensation.check 3"]),
        ("5d6+1-2H", ["5d6dh2+1"]),
        ("2d6 reroll ones and twos", ["2d6ro{1,2}", "2d6rr{1,2}"]),
        ("2d6+3 exploding", ["2d6!+3"]),
        ("5d10 7+", ["5d10 count>=7"]),
        ("5d6 count even", ["5d6 count{2,4,6}"]),
        (
            "let hits = 3d6 in hits 2 or more",
            ["let hits = 3d6 in hits >= 2", "let hits = 3d6 in hits count >= 2"],
        ),
        ("let t = 2d6 in t in {7, 11}", ["let t = 2d6 in (t = 7 or t = 11)"]),
        ("draw min(1d6, 2) from pool(2d4, 1d6)", ["draw (min(1d6, 2)) from pool(2d4, 1d6)"]),
        ("1d20 => 15", ["1d20 >= 15"]),
        ("let n = 1d4 in nd6", ["let n = 1d4 in (n)d6"]),
        ("let p = 3d6 in count p >= 5", ["let p = 3d6 in p count >= 5"]),
        ("hc 2 against hc 3", ["hc 2 vs hc 3"]),
        ("1d20+5 vs DC 15", ["1d20+5 >= 15"]),
        ("hc 3 x5", ["5x hc 3", "(hc 3) * 5"]),
        ("6 4d6k3", ["6x 4d6k3"]),
        ("4d6 drop lowest 6 times", ["6x 4d6dl1"]),
        ("4(1d4+1)", ["4x (1d4+1)", "4 * (1d4+1)"]),
        ("(1d4+1)4", ["(1d4+1) * 4"]),
        ("2d6+1 doubled", ["(2d6+1) * 2"]),
        ("(1d4, 1d6)kh1", ["{1d4, 1d6}kh1"]),
        ("d{1-9, 20}", ["d{1 to 9, 20}"]),
        ("hc 1 to 6", ["hc 1..6"]),
        ("hc 3 until 10 at 4 hours a round", ["hc 3 until 10 every 4 hours"]),
        ("hc 3 until 10 successes in 3 rounds", ["hc 3 until 10 within 3"]),
        ("hc 3 until 10 every half an hour", ["hc 3 until 10 every 0.5 hour"]),
        ("1d6 until 9 vs 1d2 until 9", ["(1d6 until 9) vs (1d2 until 9)"]),
        ("/roll 3d6>4", ["3d6 count>=4"]),
        ("/r 5d10>8f1 Climb", ["5d10 count>=8 fail=1 # Climb"]),
    ],
)
def test_a_fix_keeps_the_meaning(text, fixes):
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        boxcars.roll(text)
    assert list(refusal.value.fixes) == fixes


def test_a_misspelt_word_of_the_game_is_not_offered_as_a_label():
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        boxcars.roll("hc 4 blesed -1")
    assert refusal.value.fixes == ("hc 4 blessed -1",)


@pytest.mark.parametrize(
    "text",
    [
        "hc 3 adv",
        "1d20 adv dis",
        "hc 4 climbing blessed",
        "5d10 successes",
        "4d6L",
        "hc 3 until 10 within 2 days",
        "2d6 + 1d8 adv",
        "sensation.check 3 +1",
        "sensation.check 3 * 2",
        "sensation.check 3 doubled",
    ],
)
def test_no_fix_is_offered_that_would_lose_a_part_of_the_roll(text):
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        boxcars.roll(text)
    assert refusal.value.fixes == ()


def test_a_fix_that_leads_nowhere_is_not_offered():
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        boxcars.roll("1d6 (2 +")
    assert refusal.value.fixes == ()


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("5 or 6", "always true"),
        ("(2d combt).skull", "2d combat"),
        ("(2dcombat).skull", "2d combat"),
        ("(2 combat).skull", "2d combat"),
        ("thrown 5+", "count >= 5"),
        ("thrown is 2", "write = 2"),
        ("highest(thrown)", "write thrown kh1"),
        ("(size)d6kh1", r"add \[parameters.size\]"),
    ],
)
def test_a_slip_in_a_formula_gets_its_spelling(formula, advice):
    game = f"""format = 2
name = "mine"
dice.combat.faces = ["skull", "shield"]
rules = {{ thrown = "3d6", hits = "{formula}" }}
rolls.main.value = "hits"
"""
    with pytest.raises(boxcars.BoxcarsError, match=advice):
        boxcars.parse_game(game)


def test_dice_are_not_taken_for_days():
    with pytest.raises(boxcars.BoxcarsError, match="cannot be rolled"):
        boxcars.roll("hc 3 until 10 every 1d6 hours")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 until 99990..100000", "100,000 rounds in all"),
        ("1d2 until 99000..99999", "100,000 rounds in all"),
        ("1 until 60000; 1 until 60000", "100,000 rounds in all"),
    ],
)
def test_limits_hold_for_the_whole_text_before_a_die_is_thrown(text, cause):
    with pytest.raises(boxcars.BoxcarsError, match=cause):
        boxcars.roll(text, faces=[])


def test_a_sweep_binds_only_its_ends_until_its_rows_are_needed(monkeypatch):
    from boxcars.rulebook.library import Library

    asked, bind = [], Library.game_roll
    monkeypatch.setattr(Library, "game_roll", lambda *given: asked.append(given[1]) or bind(*given))
    [part] = api.parse("hc 0..99")
    assert (len(part.rows), len(asked)) == (100, 2)
    assert [row.text for row in pickle.loads(pickle.dumps(part)).rows] == [f"hc {n}" for n in range(100)]
    assert len(asked) == 100


@pytest.mark.parametrize("ask", [boxcars.roll, boxcars.odds, boxcars.simulate, boxcars.audit, read])
def test_a_mistake_in_the_middle_of_a_sweep_is_refused(ask):
    with pytest.raises(boxcars.BoxcarsError, match="divides by zero") as refusal:
        ask("1d6 / (-2..2)")
    assert refusal.value.text == "1d6 / (-2..2)"
