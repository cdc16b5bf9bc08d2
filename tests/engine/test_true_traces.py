"""A trace is true: its sums and marks are worked out again here, from what it prints."""

import math
import operator
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from click.testing import CliRunner
from expressions import rolls
from library_rolls import LIBRARY_ROLLS

import boxcars
from boxcars import api
from boxcars.cli.commands import boxcars as command
from boxcars.errors import Unplayable

SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
NUMBER = r"-?\d+(?:/\d+)?"
FUNCTIONS = {
    "F": Fraction,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "rem": lambda a, b: a - b * math.trunc(a / b),
    "round": lambda x: math.floor(x + Fraction(1, 2)),
}
KNOWN_WORDS = {*FUNCTIONS, "and", "or", "not", "True", "False"}


def worked_out(text):
    """The value of printed arithmetic, or None if it has words in it."""
    code = re.sub(r"\d+", r"F(\g<0>)", text).replace("^", "**").replace(" = ", " == ")
    code = code.replace(" is not ", " != ").replace(" is ", " == ")
    code = code.replace("true", "True").replace("false", "False")
    if not text or "..." in text or set(re.findall(r"[A-Za-z]+", code)) - KNOWN_WORDS:
        return None
    return eval(code, {"__builtins__": {}}, FUNCTIONS)


def assert_equal(text, value, checked):
    if (found := worked_out(text)) is not None:
        wanted = worked_out(value)
        assert bool(found) == wanted if isinstance(wanted, bool) else found == wanted, f"{text} = {value}"
        checked["sums"] += 1


def assert_holds(reason, figures, checked):
    """Each `name (figure)` has the figure that the name was given, and the statement is true."""
    for name, figure in figures.items():
        for said in re.findall(rf"(?:^|\(|, | and | [-+*/<>=]+ ){re.escape(name)} \(({NUMBER})\)", reason):
            assert said in figure, reason
        reason = re.sub(rf"(?<![\w.]){re.escape(name)} \(({NUMBER})\)", r"(\1)", reason)
    for statement in [reason] if "(" in reason else reason.split(" and "):
        if (truth := worked_out(statement)) is not None:
            assert truth == 1, reason
            checked["reasons"] += 1


def dice_of(step, hand, roll):
    return step["dice"] if "dice" in step else [roll["dice"][n] for n in hand["pools"][step["pool"]]["dice"]]


def assert_marks_are_earned(step, dice):
    counted = [die for die in dice if die["fate"] == "kept"]
    assert not any(die["points"] for die in dice if die["fate"] != "kept")
    if any(die["points"] is not None for die in dice):
        assert sum(die["points"] or 0 for die in dice) == int(step["value"])
    text = step["text"]
    if (count := re.search(r"(?: (?:count|fail)[<>=]+-?\d+)+$", text)) and not step["also"]:
        tests = re.findall(r"(count|fail)([<>=]+)(-?\d+)", count[0])
        for die in counted if " count{" not in text and " added" not in text else ():
            earned = [
                (1 if word == "count" else -1) * SIGNS[sign](Fraction(die["worth"]), int(number))
                for word, sign, number in tests
            ]
            assert die["points"] == sum(earned)
    elif re.fullmatch(r"\d+d\d+(?:[kd][hl]\d+|[!p]+|min\d|max\d)*", text) and not step["also"]:
        assert step["value"] is None or int(step["value"]) == sum(die["worth"] for die in counted)


def assert_brief_is_true(hand, roll, checked):
    """Each die that the hand threw is there once, and each line adds up."""
    thrown = [roll["dice"][place] for pool in hand["pools"] for place in pool["dice"]]
    lines = [(step, dice_of(step, hand, roll)) for step in hand["brief"] if step["kind"] == "dice"]
    assert sorted(str(die["face"]) for _, dice in lines for die in dice) == sorted(
        str(die["face"]) for die in thrown
    )
    for step, dice in lines:
        if step["value"] is not None:
            is_count = any(die["points"] is not None for die in dice)
            counted = [die for die in dice if die["fate"] in ("kept", "merged")]
            assert int(step["value"]) == sum(die["points" if is_count else "worth"] or 0 for die in counted)
    for step in hand["brief"]:
        if step["kind"] == "sum":
            assert_equal(step["text"], step["value"], checked)


def assert_true(result, checked):
    """`checked` counts what was worked out again. Arithmetic with words in it is passed over."""
    roll, printed, points = result.to_json(), result.working, 0
    for hand in roll["hands"]:
        figures = {}
        if hand["brief"] is not None:
            assert_brief_is_true(hand, roll, checked)
        for step in hand["steps"]:
            if step["kind"] == "sum":
                assert_equal(step["text"], step["value"], checked)
                assert_holds(step["because"] or "", figures, checked)
            elif step["kind"] == "state":
                for name, figure in re.findall(rf"([a-z][a-z ]*) ({NUMBER})(?:,|$)", step["text"]):
                    figures.setdefault(name, set()).add(figure)
            elif step["kind"] != "turn":
                assert_marks_are_earned(step, dice := dice_of(step, hand, roll))
                points += sum(max(die["points"] or 0, 0) for die in dice)
            name = step.get("also") or step["name"]
            if name and step["value"] and (step["kind"] == "sum" or step.get("also")) and not step["depth"]:
                figures.setdefault(name.replace("_", " "), set()).add(step["value"])
    stars = re.findall(r"(?<=[\w\]!~])(\*+)(\d*)", printed)
    assert sum(int(many or len(marks)) for marks, many in stars) == points
    if ending := re.fullmatch(r"Result: (.*) = (\S+)", roll["verdict"].partition(", as ")[0]):
        assert_equal(*ending.groups(), checked)
        assert ending[2] == str(roll["value"]).lower() or isinstance(result.value, tuple)


def rolled(text, **source):
    """With few dice allowed, so that a generated roll which never ends is soon given up."""
    return api.roll_all(text, max_dice=300, **source)[0]


def fates(result):
    return [(die["fate"], die["again"]) for die in result.to_json()["dice"]]


def assert_idle_dice_decide_nothing(text, result, random, checked):
    """With another face in its place, a die that still "does not count" leaves the result as it was."""
    dice, marks = result.to_json()["dice"], fates(result)
    idle = [place for place, die in enumerate(dice) if die["fate"] == "dropped" and not die["again"]]
    for place in random.sample(idle, min(len(idle), 2)):
        for face in {die["face"] for die in dice if die["die"] == dice[place]["die"]} | {1, 2, 3}:
            faces = [*result.faces[:place], face, *result.faces[place + 1 :]]
            try:
                other = rolled(text, faces=faces)
            except boxcars.BoxcarsError:  # the die has no such face, or the roll takes other dice
                continue
            if fates(other) == marks:
                assert other.value == result.value, f"{result}\n{other}"
                checked["idle dice"] += 1


def check(text, seeds):
    """Gives the counts of what was checked."""
    api.parse(text)
    checked = Counter()
    for seed in seeds:
        try:
            result = rolled(text, seed=seed)
        except Unplayable:  # such as a deck that ran out
            continue
        try:
            assert_true(result, checked)
        except AssertionError as error:
            error.add_note(f"{text}, seed {seed}\n{result}")
            raise
        # A die that is dropped from the top, or from what a filter left, decides which one is next.
        if not re.search("dh|nth|(only|except).*dl", text):
            assert_idle_dice_decide_nothing(text, result, Random(seed), checked)
        assert str(boxcars.roll(text, faces=result.faces)) == str(result)
        checked["rolls"] += 1
    return checked


def test_nonsense_does_not_pass_for_a_true_trace():
    with pytest.raises(boxcars.BoxcarsError):
        check("no such roll", range(1))


@pytest.mark.parametrize("share", range(4))
def test_the_traces_of_generated_rolls_are_true(share):
    texts = rolls(400)[share::4]
    checked = sum((check(text, range(2)) for text in texts), Counter())
    assert checked["rolls"] > 0.95 * 2 * len(texts)
    assert min(checked["sums"], checked["reasons"], checked["idle dice"]) >= 5, checked


@pytest.mark.parametrize("text", LIBRARY_ROLLS)
def test_the_traces_of_the_library_are_true(text):
    assert check(text, range(15))["rolls"] == 15


ENGINE_WORDS = re.compile(r"\b(true|false)\b|\w\(|count[<>=]|d\{|\w[._][a-z]\w|[<>]|!!|\dk[hl]")


@pytest.mark.parametrize("text", [text for text in LIBRARY_ROLLS if text[0] != "("])
def test_the_library_speaks_no_engine_words_and_is_short(text):
    traces = [str(boxcars.roll(text, seed=seed)) for seed in range(30)]
    assert not [trace for trace in traces if ENGINE_WORDS.search(trace.replace("->", ""))]
    if not re.search(" vs |battle|setback", text):
        assert min(len(trace.splitlines()) for trace in traces) <= 6


def test_every_shipped_roll_is_tried():
    shipped = {roll["name"] for game in api.shipped_games() for roll in game.to_json()["rolls"]}
    assert shipped - {text.split()[0] for text in LIBRARY_ROLLS} == {"hellcrashers"}  # as hc


@pytest.mark.parametrize("text", LIBRARY_ROLLS)
def test_a_library_roll_can_be_typed_in_die_by_die(text):
    result = boxcars.roll(text, seed=1)
    typed = "".join(f"{face}\n" for face in result.faces)
    asked = CliRunner().invoke(command, ["roll", text, "--ask"], input=typed, catch_exceptions=False)
    assert (asked.exit_code, asked.stdout.rstrip()) == (0, str(result))


def traced(text, faces, rules="", value="", more=""):
    """The roll, and its lines below the reading, with single spaces."""
    file = f'format = 2\nname = "mine"\n[rules]\n{rules}\n[rolls.main]\nvalue = "{value}"\n{more}'
    result = boxcars.roll(text, faces=faces, games=[api.parse_game(file)] if value else [])
    assert_true(result, Counter())
    lines = result.working.splitlines()
    start = next(place for place, line in enumerate(lines) if line.startswith(" "))
    return result, [" ".join(line.split()) for line in lines[start:]]


def test_two_rolls_with_branches_add_up():
    rules = 'nat = "1d20"\ndealt = [{ when = "nat >= 8", then = "2d6 + 4" }, { then = 0 }]'
    _, lines = traced("(mine) + (mine)", [8, 1, 4, 3], rules, "dealt")
    assert "dealt 5 + 4 = 9, as nat (8) >= 8" in lines
    assert lines[-1] == "Result: 9 + 0 = 9"


def test_each_look_at_named_dice_has_its_own_marks():
    rules = 'a = "2d6"\nb = "(a count=2)d6"\nones = "(a count=1) + (b count=1)"'
    result, lines = traced("mine", [2, 2, 6, 1], rules, "a count=6 + b count=6", 'tallies = ["ones"]')
    assert [die["points"] for die in result.to_json()["dice"]] == [0, 0, 1, 0]
    assert lines[:2] == ["a: 2d6 count=6 2 2 = 0", "a count=2 2* 2* = 2"]
    assert {"b: 2d6 count=6 6* 1 = 1", "b count=1 6 1* = 1"} <= set(lines)


def test_a_die_that_one_look_leaves_out_may_count_in_another():
    value = "(action > challenge kh1) + (action > challenge kl1)"
    result, lines = traced("mine", [5, 3, 9], 'action = "1d6"\nchallenge = "2d10"', value)
    assert result.value == 1
    assert "challenge: 2d10 3 9" in lines
    assert "does not count" not in str(result)


def test_a_card_that_a_look_leaves_out_may_still_be_drawn():
    result, _ = traced("let h = draw 3 from {1 to 10} in (h kh1) + draw 1 from h", [5, 9, 3, 3])
    assert (result.value, "does not count" in str(result)) == (12, False)


def test_a_reading_that_nobody_wrote_is_short():
    ladder = ", ".join(f'{{ when = "a + b > {n} and (a > {n} or b < {n})", then = {n} }}' for n in range(12))
    result, _ = traced("mine", [3, 4], f'a = "1d6"\nb = "1d8"\nc = [{ladder}, {{ then = 0 }}]', "c")
    assert result.reading == "mine: a roll of 1d6 and 1d8"


def test_a_name_is_put_only_to_its_own_value():
    _, lines = traced("let a = 3d6, b = a kl2 in (b count=3) + b", [3, 1, 6])
    assert not any(line.endswith("= 1 (b)") for line in lines)
    assert lines[-1] == "Result: 1 + 4 = 5"


@pytest.mark.parametrize("text", ["(hc 4).total", "let c = hc 4 in c.total"])
def test_one_tally_shows_no_marks_of_another(text):
    assert traced(text, [5, 1, 5, 2])[1] == ["4d6! 5 1 5 2 = 13", "Result: 13"]


def test_a_tally_shows_what_it_rests_on():
    assert "3d6 1 1 5* = 1 (all hits)" in traced("(shadowrun 3).glitch", [1, 1, 5])[1]


def test_joint_has_the_value_where_no_tally_is_the_value():
    result, lines = traced("joint(ironsworn 2)", [4, 5, 5])
    assert result.value == ("strong hit", True)
    assert result.reading == "Ironsworn: d6 + 2 against two d10; its result and match together"
    assert lines[-1] == "Result: strong hit, match true"
    assert boxcars.roll("joint(hc 2)", faces=[5, 1]).value == (1, 6)


def test_a_score_of_sets_or_runs_shows_the_dice_that_make_it():
    assert traced("6d6 run", [2, 6, 3, 2, 4, 4])[1][0] == "6d6 run 2* 6 3* 2 4* 4 = 3"
    assert traced("3d6 matches", [2, 6, 3])[1][0] == "3d6 matches 2 6 3 = 1"
    assert "height 4 4 = 4" in traced("ore 5", [2, 4, 9, 4, 2])[1]


def test_a_score_by_suit_shows_only_the_best_suit():
    _, lines = traced("poker 5", ["2h", "9c", "4h", "5s", "jd"])
    assert "of one suit 2-of-hearts* 4-of-hearts* = 2" in lines
    assert sum("clubs" in line for line in lines) == 1


def test_a_loop_has_no_figure_of_its_own():
    _, lines = traced("usage 4", [2])
    assert lines[-2:] == ["now die 0, uses 1", "Gone after 1 use."]


def test_a_deck_that_runs_down_says_how_many_cards_are_left():
    turn = "card = draw 1 from rest, rest = rest without card, total = total + card"
    text = f"(from rest = draw 12 from {{1 to 12}}, total = 0 repeat {turn} until total > 0).total"
    _, lines = traced(text, [*range(1, 13), 7])
    assert {"rest = 11 cards", "now rest 11 cards, total 7"} <= set(lines)


def test_a_rung_of_a_ladder_gives_both_of_its_bounds_and_no_others():
    assert "rolled 4 - 30 = -26, as first (4) <= 5" in traced("rolemaster", [4, 30])[1]
    assert traced("let a = 1d9 in if a > 6 then 2 else if a > 3 then 1 else 0", [2])[1][-1].endswith(
        "0, as a (2) <= 3"
    )
    assert "result = hard, as rolled (24) > 11 and rolled (24) <= 27" in traced("cthulhu 55", [4, 20])[1]


def test_a_band_gives_its_numbers():
    assert "result = partial, as total (8) is 7 to 9" in traced("pbta +1", [3, 4])[1]


def test_many_throws_of_a_roll_each_print_their_own_trace():
    long = "9d1000!>=900kh8"  # its dice may or may not fit a line
    for text in [
        *rolls(60, seed=5),
        "3d6! count>4 - 2d4[a{0}]",
        "0d6 + 1d4",
        "2d{1,22,-3} # {}",
        "4dF",
        long,
    ]:
        for seed in range(25):
            with suppress(Unplayable):
                roll = boxcars.roll_all(text, seed=seed)[0]
                assert str(roll).partition("\nHint: ")[0] == roll.to_text()


def test_the_same_faces_print_as_their_own_roll():
    for text in ["1d6", "1d6 # one", "1d6[fire]", "1d8", "1d6 + 1", "1d6 >= 1", "1d6"]:
        for face in (1, 2):
            roll = boxcars.roll(text, faces=[face])
            assert str(roll) == roll.to_text()
