"""Several lines, sentences with inline rolls, and text that is not yet a whole roll."""

import pytest

import boxcars
from boxcars import api

DIALECTS = [None, "roll20", "avrae", "foundry"]


def means(text, dialect=None):
    return [odds.mean for odds in boxcars.odds_all(text, dialect=dialect)]


def comments(text, dialect=None):
    return [each["comment"] for each in boxcars.roll_all(text, dialect=dialect).to_json()["results"]]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", " \n\n  ", "\u2028"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["d20+5", "d8+3"], [15.5, 7.5]),
        (["4d6", "d4"], [14, 2.5]),
        (["/r 1d20+5 # attack", "/r 2d6+3 # damage"], [15.5, 10]),
        (["# first", "1d4;", "# second", "1d6; 1d8", ""], [2.5, 3.5, 4.5]),
        (["1d6", "+ 2"], [5.5]),
        (["1d6 # base", "- 2 # tired", "1d4"], [1.5, 2.5]),
        (["1d6 +", "d4"], [6]),
        (["1d6 * # twice", "2"], [7]),
        (["(1d6", "+ 1d4", ")", "1d2"], [6, 1.5]),
        (["2#1d4", "2 # two", "1d6"], [2.5, 2.5, 2, 3.5]),
        (["2 #", "1d6"], [2, 3.5]),
        (["1d1", "until 3"], [3]),
    ],
)
def test_a_line_that_is_a_whole_roll_ends_there(lines, expected, line_break, dialect):
    assert means(line_break.join(lines), dialect) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lines", "one_line"),
    [
        ("let a = 1d6\nin a +\na", "let a = 1d6 in a + a"),
        ("let a = 1d6, # one\n  b = 1d4\nin\na * b\nd8", "let a = 1d6, b = 1d4 in a * b; d8"),
        (
            "if 1d2 = 1\nthen 2d6\nelse if 1d2 = 1\nthen 1\nelse 0\n3",
            "if 1d2=1 then 2d6 else if 1d2=1 then 1 else 0; 3",
        ),
        ("let a = 1d6 in a\ngiven a > 4", "let a = 1d6 in a given a > 4"),
        ("from n = 0\nrepeat n = n + 1d2\nuntil n > 1\nd4", "from n = 0 repeat n = n + 1d2 until n > 1; d4"),
        ("hc 2\nvs hc 3\nhc 1", "hc 2 vs hc 3; hc 1"),
        ("hc 2,\nhc 1 vs\nhc 3", "hc 2, hc 1 vs hc 3"),
        ("hc 2\n-1[Shaken]\nhc\n3 +\n1", "hc 2 -1; hc 3 +1"),
        ("(hc 2\nblessed)", "hc 2 blessed"),
        ("hc 2 until 3\nwithin 2", "hc 2 until 3 within 2"),
        ("(1d2 vs 1d2) = win\n1d6", "(1d2 vs 1d2) = win; 1d6"),
        ("draw 2 from {1,\n2 to 4}\nd{1,\n3}", "draw 2 from {1, 2 to 4}; d{1, 3}"),
        ("3x\n1d4", "3x 1d4"),
        ("1d6 as {1 to 3: low,\n4+: high\n}\n1d4", "1d6 as {1 to 3: low, 4+: high}; 1d4"),
    ],
)
def test_an_unfinished_roll_goes_on(lines, one_line):
    assert [dict(each) for each in boxcars.odds_all(lines)] == [
        dict(each) for each in boxcars.odds_all(one_line)
    ]


@pytest.mark.parametrize(
    ("text", "dialect", "cause"),
    [
        ("(d20+5\nd8+3)", None, "operator is missing"),
        ("5d6>=5\nd20", None, "Tools disagree"),
        ("1d20 to hit\n+ 2", "avrae", "has ended"),
        ("(1d6\n2d6", None, "operator is missing"),
        ("(1d6\n", None, "never closed"),
        ("1d6 +\n", None, "at the end"),
        ("# only\n# comments", None, "nothing to roll"),
        ("[[1d6 and so on", "roll20", "never closed"),
    ],
)
def test_lines_that_are_unclear_are_refused(text, dialect, cause):
    with pytest.raises(boxcars.BoxcarsError, match=cause):
        boxcars.roll(text, dialect=dialect)


def test_a_comment_belongs_to_its_line():
    assert comments("1d20; 1d4 # attack\n2d6\n1d8 # fire") == ["attack", "attack", None, "fire"]
    assert comments("1d20 to hit\n2d6 damage", "roll20") == ["to hit", "damage"]


def test_the_text_of_a_roll_of_several_lines_can_be_rolled_again():
    first = boxcars.roll("1d6 # base\n+ 2 # strong", faces=[3])
    assert first.value == boxcars.roll(first.text, faces=[3]).value == 5


def test_each_line_has_its_own_advantage():
    assert means("1d20\n1d20 adv\n!r 1d20 dis", "avrae") == pytest.approx([10.5, 13.825, 7.175])


def test_a_line_break_in_a_formula_is_a_space():
    game = boxcars.parse_game('format = 2\nname = "mine"\nrolls.main.value = """2\nd6\nkh1"""')
    assert boxcars.roll("mine", faces=[2, 5], games=[game]).value == 5


@pytest.mark.parametrize("dialect", ["roll20", "foundry"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[1d20+5]] for [[1d8+3]]", [15.5, 7.5]),
        ("I swing: [[1d20+5]] vs AC, dealing [[1d8]] slashing + [[1d6]] fire.", [15.5, 4.5, 3.5]),
        ("[[1d4]], [[1d6]] [[1d8]]", [2.5, 3.5, 4.5]),
        ("/r 1d20 then [[2d6]]", [10.5, 7]),
        ("/r 1d20 # not [[2d6]]", [10.5]),
        ("[[/r 3d6]]", [10.5]),
        ("[[/roll 3d6 # fire]]{Burn} or [[1d4]]\n[[1d2]]", [10.5, 2.5, 1.5]),
        ("[[1d4]]d6", [8.75]),
        ("[[1d4]] + [[1d6]]", [6]),
        ("[[[[1d4]]d6]] goblins", [8.75]),
    ],
)
def test_every_inline_roll_of_a_sentence_is_a_roll(text, expected, dialect):
    assert means(text, dialect) == pytest.approx(expected)


@pytest.mark.parametrize("dialect", ["roll20", "avrae"])
@pytest.mark.parametrize("ask", [boxcars.roll_all, boxcars.odds_all])
def test_dice_in_an_unmarked_comment_get_a_hint(ask, dialect):
    answer = ask("1d8 + 3 slashing + 2d6 fire", dialect=dialect)
    assert 'takes "slashing + 2d6 fire" for a comment' in " ".join(str(answer).split())
    assert ask("1d8 + 3 # slashing + 2d6 fire", dialect=dialect).to_json()["hints"] == []


@pytest.mark.parametrize("name", ["Dis Pater", "ADV", "Adv ice"])
def test_advantage_is_in_small_letters(name):
    assert boxcars.roll(f"1d20+5 {name}", faces=[12], dialect="avrae").value == 17


@pytest.mark.parametrize(
    ("text", "dialect", "filled"),
    [
        ("1d20 + ?", None, "1d20 - 3"),
        ("hc 4 +?[why?] # really?", None, "hc 4 -3[why?] # really?"),
        (
            'if 1d20 > ? then "Who goes there?" else "{1d4 + ?}?"',
            None,
            'if 1d20 > -3 then "Who goes there?" else "{1d4 - 3}?"',
        ),
        ("(1d6 - ?) as {3 or less: what?, 4+: yes}", None, "(1d6 + 3) as {3 or less: what?, 4+: yes}"),
        ("1d20+5 do I hit?", "roll20", "1d20+5 do I hit?"),
        ("1d20+? do I hit?", "avrae", "1d20-3 do I hit?"),
        ("# why?\n1d20 # and?\n+ ?", None, "# why?\n1d20 # and?\n- 3"),
    ],
)
def test_only_a_question_mark_in_place_of_a_number_is_a_blank(text, dialect, filled):
    assert api.fill_blanks(text, api.blanks(text, dialect=dialect), -3) == filled


@pytest.mark.parametrize("text", ["1d20 + 1?", "1d??"])
def test_a_blank_cannot_touch_a_digit(text):
    with pytest.raises(boxcars.BoxcarsError, match="cannot touch"):
        api.blanks(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hc ", ("hellcrashers", [])),
        ("3x hc 4 blessed ", ("hellcrashers", ["rating", "blessed"])),
        ("hc 2 vs (sensation 3 ", ("sensation", ["dice"])),
        ("hc (sensation 3) ", ("hellcrashers", ["rating"])),
        ("hc 2 vs ", None),
        ("(hc 2) ", None),
        ("", None),
    ],
)
def test_the_game_roll_that_is_being_typed(text, expected):
    found = api.open_call(text)
    assert (found and (found.signature.name, list(found.given))) == expected
