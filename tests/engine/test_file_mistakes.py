"""A mistake in a game file gets its line, its cause and a fix."""

import pytest
from click.testing import CliRunner

import boxcars
from boxcars.cli.commands import boxcars as command

GOOD = """format = 2
name = "mine"

[parameters.skill]
min = 1

[dice.combat]
faces = ["skull", "shield"]

[rules]
thrown = "(skill)d6"
needs = 5
hits = "thrown count>=needs"
skulls = "(2d combat).skull"
job = [
  { when = "hits >= 2", then = "clean" },
  { then = "caught" },
]

[bands.size]
of = "thrown"
small = "6 or less"
large = "7+"

[loops.chase]
start = { lead = 2, rounds = 0 }
until = "lead <= 0"

[loops.chase.turn]
lead = "lead - 1d2"
rounds = "rounds + 1"

[outcomes]
job = ["caught", "clean"]

[rolls.main]
takes = ["skill"]
value = "job"
tallies = ["hits", "skulls", "size"]
"""


def refusal(right, wrong):
    assert GOOD.count(right) == 1
    with pytest.raises(boxcars.BoxcarsError) as caught:
        boxcars.parse_game(GOOD.replace(right, wrong))
    return caught.value


def line_of(text):
    return GOOD[: GOOD.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("right", "wrong", "fix"),
    [
        ("(skill)d6", "{skill}d6", "(skill)d6"),
        ('"lead - 1d2"', '"lead = lead - 1d2"', 'Write "lead - 1d2"'),
        ('["hits", "skulls", "size"]', '"hits, size"', 'Write ["hits", "size"]'),
        ('"shield"', '{ name = "shield" }', 'shows = "shield"'),
    ],
)
def test_a_slip_that_is_good_toml_gets_its_fix(right, wrong, fix):
    error = refusal(right, wrong)
    assert (error.line, fix in error.message) == (line_of(right), True)


def checked(tmp_path, text):
    (path := tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    return CliRunner().invoke(command, ["check", str(path)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"(skill)d6"', '"(skill)d6', "a quote is never closed"),
        ('"(skill)d6"', '(skill)d6"', "a quote is never opened"),
        ('"(skill)d6"', "(skill)d6", "formulas go in quotes"),
        ("{ lead = 2,", "{ lead: 2,", "not a colon"),
        ("needs = 5", "needs == 5", "takes one ="),
        ('"(skill)d6"', "“(skill)d6”", "straight quotes"),
        ('>= 2", then', ">= 2, then", "a quote is never closed"),
        ('>= 2", then', '>= 2" then', "a comma is missing"),
        ('"clean" },', '"clean" }', "a comma is missing at the end"),
        ('"skull", "shield"', '"skull" "shield"', "a comma is missing"),
        ('"skull", "shield"', "skull, shield", "each word in a list goes in quotes"),
        ("lead = 2, ", "lead = 2 ", "a comma is missing"),
        ("[rules]", "[rules", "a bracket is never closed"),
        ("needs = 5", "needs = 5+", "the lowest that counts"),
        ("needs = 5", "needs = 5 or 6", "the lowest that counts"),
        ("needs = 5", "needs: 5", "= and not a colon"),
        ('"7+"', "7+", "go in quotes"),
        ('lead = "lead - 1d2"', 'lead -= "1d2"', "written out in full"),
    ],
)
def test_a_line_that_is_not_toml_is_offered_as_it_was_meant(right, wrong, cause):
    error, line = refusal(right, wrong), line_of(right)
    assert (error.line, error.fixes) == (line, (GOOD.splitlines()[line - 1].strip(),))
    assert cause in error.message


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("count>=needs", "count 5+", "write >= 5"),
        ("count>=needs", "count=5 or 6", "Write thrown count{5, 6}"),
        ("hits >= 2", "hits = 2 or 3", "Write hits = 2 or hits = 3"),
        ('"6 or less"', '"5 or 6"', 'Write "5 to 6"'),
        ("hits >= 2", "hit >= 2", 'Did you mean "hits"'),
        ('then = "clean"', 'then = "claen"', 'Did you mean "clean"'),
        ('then = "clean"', 'than = "clean"', 'Did you mean "then"'),
        (").skull", ").skul", 'Did you mean "skull"'),
        ('"skulls", "size"', '"skuls", "size"', 'Did you mean "skulls"'),
        ('rounds = "rounds', 'ronuds = "rounds', 'Did you mean "rounds"'),
        ('value = "job"', 'value = "rounds"', "write chase.rounds"),
        ("lead = 2", 'lead = "ahead_by"', "Define it under [rules]"),
        ("lead = 2", 'lead = "far"', "put it in single quotes"),
        ('rounds = "rounds + 1"', 'lead = "lead + 1"', "only once in a turn"),
        ("needs = 5", "what it needs = 5", "Write: what_it_needs = 5"),
        ('"shield"', '"2 shield"', '{ shows = "2 shield", shield = 2 }'),
        ('takes = ["skill"]', "takes = []", 'Write takes = ["skill"]'),
        ("min = 1", 'min = "1"', "Write 1, with no quotes"),
        ("[rules]\n", "", "put [rules] above it"),
    ],
)
def test_a_mistake_gets_its_line_and_advice(right, wrong, advice):
    error = refusal(right, wrong)
    assert error.line == line_of(right)
    assert advice in error.message


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ('job = ["caught", "clean"]', "", "list this rule's words under [outcomes]"),
        ('  { then = "caught" },\n', "", "no line says what happens otherwise"),
        ("[rolls.main]", "[rolls]", "as in [rolls.main]"),
    ],
)
def test_a_part_that_is_missing_is_named(right, wrong, advice):
    assert advice in refusal(right, wrong).message


@pytest.mark.parametrize(
    "text",
    [
        GOOD.replace("format = 2", 'format = "2"'),
        'format = "1"\nname = "mine"\n[rolls.main]\nvalue = "2d6"',
        GOOD.replace('>= 2", then', '>= 2",\n then'),
        f"```toml\n{GOOD}```\n",
        GOOD.replace("needs = 5", "needs\u00a0= 5"),
    ],
    ids=["quoted 2", "quoted 1", "braces over two lines", "fence", "no-break space"],
)
def test_what_a_copy_brings_along_simply_loads(tmp_path, text):
    assert checked(tmp_path, text).output == "mine is valid, and it has no examples yet.\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('format = 1\nname = "hot"\nextends = "hc"\nrules.explodes_on = 1', "can never end"),
        ('format = 2\nname = "hot"\nextends = "hc"\nrules.explodes_on = 1', "can never end"),
        (GOOD.replace('"7+"', '"8+"'), "no band or row covers, such as 7"),
        (
            'format = 2\nname = "few"\ndecks.pack.cards = [1, 2]\nrolls.main.value = "draw 3 from pack"',
            "Cannot draw 3",
        ),
    ],
    ids=["format 1", "format 2", "a gap in a tally", "a short deck"],
)
def test_check_refuses_a_roll_that_cannot_be_played(tmp_path, text, cause):
    with pytest.raises(boxcars.BoxcarsError, match=cause):
        checked(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('format = 1\nname = "flat"\nextends = "sensation"\nrules.needs = 4', "flat takes target, but its"),
        (GOOD + '[parameters.tools]\ntype = "flag"', "No roll takes tools"),
        (GOOD.replace("(2d combat).skull", "2d combat"), "mine adds up faces of combat, which are words"),
        (
            GOOD.replace('"shield"', '{ shows = "shield", count = 2 }'),
            'line 7, at dice.combat: "count" is read as',
        ),
    ],
    ids=["a house rule", "in no roll", "words added up", "count for copies"],
)
def test_check_warns_of_what_changes_nothing(tmp_path, text, warning):
    result = checked(tmp_path, text)
    assert result.exit_code == 0
    assert result.output.startswith("Warning: ")
    assert warning in result.output


def test_check_finds_a_loop_that_jumps_past_its_stop(tmp_path, monkeypatch):
    monkeypatch.setattr("boxcars.api.examples._SECONDS_A_TRIAL", 0.1)
    monkeypatch.setattr("boxcars.limits.DICE", 300)
    with pytest.raises(boxcars.BoxcarsError, match="a turn can jump past an ="):
        checked(tmp_path, GOOD.replace("lead <= 0", "lead = 0").replace('"job"', '"chase.rounds"'))


def test_a_court_card_is_not_left_below_the_twos():
    deck = '[decks.pack]\nsuits = ["cups"]\nranks = [2, "king"]\n[dice.combat]'
    assert '{ shows = "king", value = ' in refusal("[dice.combat]", deck).message
