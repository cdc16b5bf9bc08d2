import re
from fractions import Fraction
from pathlib import Path

import pytest

import boxcars
from boxcars import api
from boxcars.api.examples import faults

SAMPLE = Path(__file__).parent.parent / "fixtures" / "game-1.toml"
HEAD = 'format = 1\nname = "mine"\n'
SMALL = HEAD + 'title = "Café"\n[rolls.main]\nvalue = "2d6"\n'


def test_the_sample_of_format_1_still_holds():
    game = boxcars.load_game(SAMPLE)
    assert [faults(game, example) for example in game.examples] == [[], [], []]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_loads_however_it_was_saved(tmp_path, encoding, newline):
    (path := tmp_path / "game.toml").write_bytes(SMALL.replace("\n", newline).encode(encoding))
    assert boxcars.load_game(path).title == "Café"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (SMALL.encode("cp1252"), "is not UTF-8.*Save the file as UTF-8"),
        (SMALL.encode("cp1252") + b" ", "is not UTF-8.*Save the file as UTF-8"),
        (b"PK\x03\x04\x9c=\xff", "word processor"),
        (SMALL.replace('"2d6"', "\u201c2d6\u201d").encode(), "line 5.*straight quotes"),
        (b"{\\rtf1\\ansi format = 3}", "word processor"),
        (HEAD.encode() + b"rules.a = " + b"9" * 5000, "line 3: this number is past the limit"),
        (b"", "format: this key is missing"),
        (b"#" * 1_000_001, "limit of 1 MB"),
        (b"a=" + b"[" * 100_000, "nested past the limit"),
        (b"a." * 100_000 + b"a=1", "nested past the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_file_names_the_cause(tmp_path, data, words):
    (path := tmp_path / "game.toml").write_bytes(data)
    with pytest.raises(boxcars.BoxcarsError, match=f"game.toml.*{words}"):
        boxcars.load_game(path)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path):
        with pytest.raises(boxcars.BoxcarsError, match="Cannot read the game file"):
            boxcars.load_game(path)


@pytest.mark.parametrize(("decks", "size"), [(1, 3000), (100, 100)])
def test_too_many_cards_are_refused_before_they_are_built(decks, size):
    suits, ranks = [f"s{n}" for n in range(size)], list(range(size))
    lines = [f"decks.pack{n} = {{ suits = {suits}, ranks = {ranks} }}" for n in range(decks)]
    with pytest.raises(boxcars.BoxcarsError, match="past the limit of 100,000"):
        api.parse_game("\n".join(['format = 3\nname = "big"\nrolls.main.value = 1', *lines]))


def rules(*lines, value="a"):
    return HEAD + "\n".join(["[rules]", *lines, "[rolls.main]", f'value = "{value}"'])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SMALL.replace("format = 1", "format = 4"), "format: .*Update Boxcars"),
        (SMALL.replace("value", "valeu"), r'rolls.main.valeu: .*Did you mean "value"'),
        (SMALL + "takes = 3", "rolls.main.takes: this must be a list"),
        (SMALL + 'takes = ["dice"]', r"rolls.main.takes: .*\[parameters\]"),
        (rules('hits = "2d6"', value="hist"), 'rolls.main.value: .*Did you mean "hits"'),
        (rules('a = "b"', 'b = "a + 1"'), "circle: a -> b -> a"),
        (rules('a = "mine"'), "circle: mine -> a -> mine"),
        (rules('a = [{when = "1 = 2", then = "a"}, {then = 1}]'), "circle"),
        (rules('a = [{when = "1 = 2", then = "2d6 +"}, {then = 1}]'), r"rules.a\[1\].then: A number or dice"),
        (rules('a = [{when = "1 = 1", then = 1}]'), "rules.a: no line says what happens otherwise"),
        (rules("a = 1", 'unused = "1d6 oops"'), "rules.unused"),
        (rules("count = 1"), "rules.count: .*already has a meaning"),
        (rules('''a = "__import__('os').system('x')"'''), "rules.a: There is no name"),
        (rules('a = "1d6"') + '\nreading = "{a.__class__}"', "rolls.main.reading"),
        (rules('a = "1d6"') + '\nreading = "{a}"', "depends on the dice"),
        (
            rules(
                'r0 = "1d6"',
                *(f'r{n} = "anew(r{n - 1}) * anew(r{n - 1})"' for n in range(1, 25)),
                value="r24",
            ),
            "limit",
        ),
        (rules("r0 = 1", *(f'r{n} = "r{n - 1}"' for n in range(1, 2000)), value="r1999"), "limit"),
        (HEAD + 'extends = "hellcrasher"', 'extends: .*Did you mean "hellcrashers"'),
        (HEAD + 'extends = "hc"\nrules.explode_on = 5', 'nothing uses this rule. Did you mean "explodes_on"'),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_names_the_file_the_key_and_a_fix(text, words):
    with pytest.raises(boxcars.BoxcarsError, match=rf"^my\.toml, line [0-9]+, at .*{words}"):
        api.parse_game(text, "my.toml")


def test_a_house_rule_takes_a_few_lines():
    house = api.parse_game(HEAD + 'extends = "hellcrashers"\nrules.explodes_on = 5')
    # A die succeeds and goes again on 2 faces of 6: m = (1 + m) / 3.
    assert boxcars.odds("mine 4", games=[house]).mean_fraction == 2
    assert "5 or more explodes" in boxcars.roll("mine 4", games=[house]).reading
    assert boxcars.odds("hc 4", games=[house]).mean_fraction == Fraction(8, 5)


def test_a_name_is_the_same_dice_each_time_and_written_dice_are_new():
    same, fresh = (api.parse_game(rules('a = "1d6"', value=value)) for value in ("a - a", "a - 1d6"))
    assert dict(boxcars.odds("mine", games=[same])) == {0: 1}
    assert boxcars.odds("mine", games=[fresh])[0] == 1 / 6


def test_named_dice_stay_the_same_through_the_rounds_of_a_task():
    game = api.parse_game(rules('a = "1d2"', value="a until 4"))
    assert dict(boxcars.odds("mine", games=[game])) == {2: 0.5, 4: 0.5}


def test_named_dice_are_thrown_in_written_order():
    game = api.parse_game(rules('a = "1d4"', 'b = "1d20"', value="b - a"))
    assert boxcars.roll("mine", faces=[1, 20], games=[game]).value == 19


def test_two_games_cannot_share_a_name():
    with pytest.raises(boxcars.BoxcarsError, match=r'a\.toml and b\.toml both define "mine"'):
        boxcars.roll("mine", games=[api.parse_game(SMALL, name) for name in ("a.toml", "b.toml")])


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("faces = [1, 2]\nvalue = 4", "the value is 3, not 4."),
        ('odds = { 7 = "1/7" }', "the chance of 7 is 1/6, not 1/7."),
        ('odds = { 7 = "16.6%" }', "the chance of 7 is 16.6667%, not 16.6%."),
        ("mean = 6", "the mean is 7, not 6."),
    ],
)
def test_a_wrong_example_is_caught(claim, fault):
    game = api.parse_game(SMALL + f'[[examples]]\ntext = "mine"\n{claim}')
    assert faults(game, game.examples[0]) == [fault]


def test_the_engine_names_no_game():
    source = Path(boxcars.__file__).parent
    names = [game.name for game in api.shipped_games() if game.name not in ("balanced", "fate", "usage")]
    engine = [
        path
        for path in source.rglob("*.py")
        if path.relative_to(source).parts[0] not in ("web", "sheets", "tables")
    ]
    assert [
        path.name
        for path in engine
        if set(names) & set(re.findall("[a-z]+", path.read_text("utf-8").lower()))
    ] == []
