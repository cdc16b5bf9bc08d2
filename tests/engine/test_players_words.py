"""Games in their players' words: verdicts, short traces, names, and the keys of a file that give them."""

from fractions import Fraction

import pytest
from brute_force import exact
from click.testing import CliRunner

import boxcars
from boxcars import api
from boxcars.cli.commands import boxcars as command
from boxcars.errors import DiceNeeded
from boxcars.rulebook.samples import sample_text


def game(text):
    return [boxcars.parse_game(f'format = 3\nname = "mine"\n{text}')]


def lines(text, faces, games=()):
    return [" ".join(line.split()) for line in str(boxcars.roll(text, faces=faces, games=games)).splitlines()]


@pytest.mark.parametrize(
    ("text", "faces", "said"),
    [
        ("hc 2", [1, 2], "Fails, with no successes."),
        ("sensation.check 3", [3], "Passes."),
        (
            "genesys 2 difficulty=2 challenge=1",
            ["success success", "success", "threat threat", "threat", "despair"],
            "2 successes, with 3 threat and a despair.",
        ),
        ("genesys 1 difficulty=1", ["advantage", "failure"], "Failure, with 1 advantage."),
        ("savage 8", [8, 1, 2], "Success with a raise (9)."),
        ("savage d4 +3", [1, 1], "Critical failure (two 1s)."),
        ("ironsworn 2", [4, 3, 3], "Strong hit, with a match."),
        ("shadowrun 3", [1, 1, 2], "No hits, with a critical glitch."),
        ("shadowrun 4 limit=2 threshold=3", [5, 5, 6, 2], "2 hits, and 1 lost to the limit, 1 short."),
        ("poker 5", ["as", "ah", "ks", "9c", "7d"], "Pair of aces."),
        ("poker 5", ["as", "ks", "qs", "js", "10s"], "Royal flush."),
        ("poker 5", ["6s", "6h", "6d", "2c", "2d"], "Full house, sixes full of twos."),
        ("fate -1 difficulty=0", [-1, 0, 0, 0], "Terrible (-2), a failure by 2 shifts."),
        ("warhammer 45", [100], "Failure (-6 SL), with a double, which in combat is a fumble."),
        ("gurps 2", [1, 1, 2], "Critical success, as a 4 always is."),
        ("dnd.attack 5 ac=15 damage=(1d8) plus=3", [9], "Miss (14)."),
        ("(hc 1)[Scout] vs (hc 1)[Guard]", [5, 2], "Scout wins: 1 success against 0 successes."),
        ("1d6[Ann], 1d6, 1d6[Bo] vs 1d6[Guard]", [2, 6, 3, 3], "1 of 3 beat Guard: Ann lost, and Bo tied."),
        ("2x 1d6[Rat], 1d6 vs 1d6", [6, 1, 1, 3], "1 of 3 beat the opponent: Rat 2 and member 3 lost."),
    ],
)
def test_the_verdict_is_what_the_table_would_say(text, faces, said):
    assert boxcars.roll(text, faces=faces).to_json()["verdict"] == said


def test_a_short_trace_has_each_die_once_under_its_players_name():
    assert lines("savage d8", [8, 1, 2]) == [
        "Savage Worlds: d8 and wild die, against 4",
        "trait d8 8! +1 = 9",
        "wild die (2)",
        "! aces ( ) does not count",
        "Success with a raise (9).",
    ]
    assert lines("genesys 2 difficulty=1", ["advantage advantage", "advantage", "failure threat"])[1:3] == [
        "ability 2 advantage | advantage",
        "difficulty failure, threat",
    ]
    assert lines("yearzero 2 push", [1, 3, 6])[1] == "base 1 (3~) -> 6*"


def test_the_whole_working_is_one_step_away():
    printed = CliRunner().invoke(command, ["roll", "savage 8", "--faces", "5,2", "--working"]).stdout
    assert "both ones" in printed
    assert printed.rstrip() == boxcars.roll("savage 8", faces=[5, 2]).working


DRAFT = """
[rules]
action = "2d6"
risk = "1d6!"
total = "action + modifiers"
is_messy = "risk >= 5"
is_double = "(action matches) = 2"
result = [
  { when = "is_double and is_messy", then = "chaos" },
  { when = "total >= 8", then = "hit" },
  { then = "miss" },
]
[outcomes]
result = ["chaos", "miss", "hit"]
[rolls.main]
takes = ["modifiers"]
value = "result"
tallies = ["is_messy"]
reading = "2d6{modifiers|+|-} and a risk die"
"""


def test_a_file_that_says_nothing_gets_its_dice_and_the_figures_that_decided():
    assert lines("mine -1", [6, 3, 5], game(DRAFT)) == [
        "mine: 2d6 - 1 and a risk die",
        "action: 2d6 6 3",
        "risk: d6 5",
        "total 9 - 1 = 8",
        "is messy = yes",
        "Result: hit.",
    ]
    assert game(DRAFT)[0].to_json()["rolls"][0]["contests"] == ["opposed", "team"]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ('steps = ["totl"]', 'Did you mean "total"'),
        ('contests = ["duel"]', "not a kind of contest"),
        ('verdict = [{ with = "{total}" }]', "a line that the rest can follow"),
        ('verdict = [{ say = "x" }, { when = "modifiers > 9", with = "{totl}" }]', 'Did you mean "total"'),
        ('[labels]\nrisc = "risk"', 'Did you mean "risk"'),
        ('[parameters.size]\nvalues = ["big"]', "neither a whole number nor a die"),
        ("[parameters.size]\nvalues = [4, 6]\ndefault = 5", "not among the values"),
    ],
)
def test_a_mistake_in_the_keys_is_named(more, words):
    with pytest.raises(boxcars.BoxcarsError, match=words):
        game(DRAFT + more)


def test_a_step_that_is_never_worked_out_gets_a_warning():
    [mine] = game(DRAFT.replace("[outcomes]", 'spare = "total - 8"\n[outcomes]') + 'steps = ["spare"]')
    assert "never works out spare" in mine.warnings[0]


def test_a_parameter_takes_only_the_values_that_exist():
    with pytest.raises(boxcars.BoxcarsError, match="Use d4, d6, d8, d10 or d12"):
        boxcars.roll("savage 9")
    for sweep in ("savage 4..8", "savage d4..d8"):
        assert [odds["critical failure"] for odds in boxcars.odds(sweep)] == pytest.approx(
            [1 / 24, 1 / 36, 1 / 48]
        )
    assert exact("savage (2 + 2 * 1d2) extra")["failure"] == Fraction(5, 8)
    with pytest.raises(boxcars.BoxcarsError, match="rolled sides must be d4"):
        boxcars.roll("savage (1d6)", faces=[5])


@pytest.mark.parametrize("shipped", api.shipped_games(), ids=lambda each: each.name)
def test_every_contest_that_a_shipped_game_offers_works(shipped):
    for mechanic in shipped.mechanics.values():
        assert mechanic.contests is not None
        text = sample_text(shipped, mechanic)
        forms = {"opposed": f"{text} vs {text}", "team": f"2x {text} vs {text}", "task": f"{text} until 3"}
        for contest in mechanic.contests:
            assert not boxcars.roll(forms[contest], seed=1).hints


@pytest.mark.parametrize(
    ("text", "faces", "prompt"),
    [
        ("genesys 1 difficulty=1", ["blank"], "difficulty: throw 1 die (purple)"),
        ("(savage 8)[Ann] vs savage 6", [], "Ann, trait: throw 1 die (d8)"),
    ],
)
def test_real_dice_are_asked_for_by_the_same_names(text, faces, prompt):
    with pytest.raises(DiceNeeded) as needed:
        boxcars.roll(text, faces=faces)
    assert needed.value.needs["prompt"] == prompt


@pytest.mark.parametrize(
    ("time", "rounds"),
    [
        ("within 8h every 4h", 2),
        ("every 90m within 4 hours", 2),
        ("within 1 day every 8h", 3),
        ("within 1h every 2h", 0),
    ],
)
def test_a_task_may_have_a_time_to_be_done_in(time, rounds):
    assert exact(f"1d6 until 7 {time}") == exact(f"1d6 until 7 within {rounds}")


@pytest.mark.parametrize(
    ("time", "words"), [("within 8h", "how long a round is"), ("within 1 year every 4h", "in hours")]
)
def test_a_time_that_gives_no_rounds_is_refused(time, words):
    with pytest.raises(boxcars.BoxcarsError, match=words):
        boxcars.roll(f"1d6 until 7 {time}")


def test_a_result_may_be_a_word_or_a_number():
    text = 'let a = 2d4 in if (a count=1) = 2 then "botch" else a count=4'
    sixteenths = {"botch": 1, "0": 8, "1": 6, "2": 1}
    assert exact(text) == {value: Fraction(n, 16) for value, n in sixteenths.items()}
    assert boxcars.simulate(text, 5000, seed=1)["1"] == pytest.approx(6 / 16, abs=0.03)


def test_max_and_min_pick_among_ranked_words():
    assert exact("max(blades 1, blades 1)") == {
        "failure": Fraction(1, 4),
        "partial": Fraction(4, 9),
        "success": Fraction(11, 36),
    }
    assert boxcars.roll('min(pbta, "partial")', faces=[6, 6]).value == "partial"
    with pytest.raises(boxcars.BoxcarsError, match="needs one of"):
        boxcars.roll("max(pbta, blades 1)")


def test_the_best_of_some_words_is_told_in_those_words():
    roll = boxcars.roll("max(pbta, pbta)", faces=[1, 2, 6, 6])
    assert str(roll).endswith("Result: max(miss, full) = full")
    assert "equal to" not in roll.reading


def test_a_reading_keeps_the_numbers_that_were_typed_beside_a_rolled_modifier():
    reading = boxcars.roll("hc 2 +(1d4) -1").reading
    assert reading == "Hellcrashers: rating 2, a modifier of 1d4, a modifier of -1"


@pytest.mark.parametrize(
    ("kicker", "verdict"),
    [
        ("queen", "First wins: level at pair, and second rank king beats queen."),
        ("king", "A tie: level at pair and on every tie-break."),
    ],
)
def test_poker_hands_are_told_apart_by_the_names_of_their_cards(kicker, verdict):
    ours = ["ace of hearts", *(f"{rank} of clubs" for rank in ("ace", "king", 4, 3))]
    theirs = ["ace of diamonds", *(f"{rank} of spades" for rank in ("ace", kicker, 4, 3))]
    assert str(boxcars.roll("poker 5 vs poker 5", faces=ours + theirs)).endswith(verdict)


def test_a_signed_modifier_may_be_rolled():
    assert exact("pbta +(1d4)") == exact("let more = 1d4 in pbta +more")
    assert boxcars.roll("dnd +5 -(1d4) dc=15", faces=[3, 12]).tallies == {"total": 14}
    with pytest.raises(boxcars.BoxcarsError, match="put the roll in brackets"):
        boxcars.roll("hc 3 + (1d4)")


@pytest.mark.parametrize(
    ("text", "faces", "thrown"),
    [
        ("sensation 4", [2, 2, 5, 6, 4, 1], 6),
        ("sensation 2 rerolls=none", [2, 2], 2),
        ("sensation 3 target=1", [], 0),
    ],
)
def test_sensation_counts_the_dice_that_it_threw(text, faces, thrown):
    assert boxcars.roll(text, faces=faces).tallies["dice_thrown"] == thrown


@pytest.mark.parametrize(
    ("base", "rules", "text", "faces", "value"),
    [
        ("savage", 'rolls.main.takes = ["sides", "modifiers"]', "old 20", [9, 2], "success with raises"),
        ("shadowrun", 'rules.limit = 1\nrules.hits = "limit + (thrown count>=5)"', "old 2", [5, 6], 3),
        ("dnd", 'rules.total = "natural * 2"\nrules.to_hit = "total"', "old.attack ac=12 damage=(1)", [6], 1),
    ],
)
def test_an_older_house_rule_keeps_the_game_that_it_was_written_for(base, rules, text, faces, value):
    old = boxcars.parse_game(f'format = 2\nname = "old"\nextends = "{base}"\n{rules}')
    assert boxcars.roll(text, faces=faces, games=[old]).value == value


def test_a_random_table_shows_its_die_and_its_row():
    sky = boxcars.parse_game("# Sky\n\n1. Clear\n2. Rain for 1d4 days\n3. Fog\n4. Hail\n", "sky.md")
    assert lines(sky.name, [2, 3], [sky]) == [
        "Sky: a roll on the table",
        "d4 2",
        "d4 3",
        "Result: Rain for 3 days.",
    ]
