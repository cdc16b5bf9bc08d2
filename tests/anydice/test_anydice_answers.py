"""What Boxcars adds to a program's odds: notes, errors, limits and the ways in."""

import json
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from programs import damaged, program

import boxcars
from boxcars import jobs

BOOM = "function: boom N:n { if N = 6 { result: N + [boom d6] } result: N } "
MANUAL = (Path(__file__).parents[2] / "docs" / "anydice.md").read_text("utf-8")


def outputs(text, **options):
    return boxcars.odds(text, dialect="anydice", **options)


@pytest.mark.parametrize(
    ("text", "setting", "chance"),
    [
        ("output [explode d6]", '"explode depth" of 2', 6**-3),
        ("output 3d[explode d4] > 4", '"explode depth" of 2', 1 - (63 / 64) ** 3),
        ("output [explode d2] * [explode d2]", '"explode depth" of 2', 1 - (7 / 8) ** 2),
        ("output (d2 - 1)d[explode d2]", '"explode depth" of 2', 1 / 16),
        ('set "explode depth" to 99 output [explode d10]', '"explode depth" of 99', 1e-100),
        ("X: [maximum of [explode d6]] output X", '"explode depth" of 2', 1),
        (BOOM + "output [boom d6]", '"maximum function depth" of 10', 6**-10),
        ("function: f N:n { if N = 1 { result: [f d2] } result: N } output [f d2]", "depth", 2**-10),
    ],
)
def test_a_cut_is_reported_with_its_chance(text, setting, chance):
    (note,) = outputs(text)[0].notes
    assert setting in note
    assert float(re.search(r"(\S+)%", note)[1]) == pytest.approx(100 * chance, rel=0.005, abs=0)


def test_only_what_was_cut_has_a_note():
    text = (
        "function: f { result: 1 + [f] } X: [explode d6] output [f] output 3d6 output 0dX output [f] output X"
    )
    assert [bool(odds.notes) for odds in outputs(text)] == [True, False, False, True, True]
    assert "cut short" in outputs("output [explode d6] output d6").chart().legends[0].get_title().get_text()


def test_rounded_weights_give_no_fraction():
    text = "function: f N:n else D:d { if N > 1 { result: N } result: D } X: d3 "
    text += "loop I over {1..40} { X: [f X else X] } output X"
    (odds,) = outputs(text)
    assert (odds[2], odds.fraction(2), "rounded" in odds.notes[0]) == (0.5, None, True)
    assert 0 < odds[1] < 1e-300


def test_the_empty_die_can_be_shown():
    results = outputs("output d{} output d2", exact=True)
    entry = pickle.loads(pickle.dumps(results)).to_json()["results"][0]
    assert (entry["outcomes"], entry["mean"], results[0].at_least(1)) == ([], None, 0)
    assert "empty die" in str(results)
    assert [record["name"] for record in results.to_records()] == ["output 2"] * 2
    with pytest.raises(boxcars.BoxcarsError, match="empty die"):
        boxcars.simulate("output d{}", dialect="anydice")


def test_a_roll_draws_from_the_odds_and_says_so():
    text = 'output 1@2d2 named "best" output [explode 5]'
    rolls = [boxcars.roll(text, seed=seed, dialect="anydice") for seed in range(400)]
    assert 270 < sum(best.value == 2 for best, _ in rolls) < 330
    best, other = boxcars.roll(text, faces=[1, 15], dialect="anydice")
    assert (best.value, other.value, str(best).splitlines()[0]) == (1, 15, "best: 1@2d2")
    assert ("Drawn from" in str(best), "cut short" in str(other)) == (True, True)
    assert pickle.loads(pickle.dumps(best)).to_json() == best.to_json()
    status, reply = asked("roll", text=text, dialect="anydice")
    assert (status, [entry["name"] for entry in reply["results"]]) == (
        jobs.Ending.ANSWERED,
        ["best", "output 2"],
    )


@pytest.mark.parametrize("job", ["roll", "odds"])
def test_the_server_stops_a_runaway_program(job):
    text = "function: f S:s { result: S } output [f 100d100]"
    status, reply = asked(job, text=text, dialect="anydice")
    assert (status, "work limit" in reply["error"]["message"]) == (jobs.Ending.REFUSED, True)


def test_a_simulation_draws_from_the_odds_and_says_so():
    first, again = (boxcars.simulate("output 1@2d2", 40_000, seed=1, dialect="anydice")[0] for _ in range(2))
    assert (first.n, first.counts, first.name) == (40_000, again.counts, "output 1")
    assert first[2] == pytest.approx(0.75, abs=0.01)
    assert "Drawn from" in str(first)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("DICE: 3\noutput DIEC", "DIEC", 'Did you mean "DICE"'),
        ("\noutput [higest 1 of 2d6]", "[higest 1 of 2d6]", '"highest ? of ?"'),
        ("X: d6\nif X > 3 { output 1 }", "if X > 3", "pass them to a function"),
        ("function: f S:s {\nif S { result: 1 } } output [f 1]", "if S", "not a sequence"),
        ("\nloop N over 3 { output N }", "loop N over 3", "{1..6}"),
        ("\noutput {1..d6}", "output {1..d6}", "end of a range"),
        ("\noutput d2@2d6", "output d2@2d6", "before @"),
        ("\noutput 0^-1", "output 0^-1", "negative power"),
        ("\nif 1 {\noutput 1", "{", "never closed"),
        ("\noutput (1 2)", "2", "still open"),
        ("\n\\ note\noutput 1", "\\", "never ends"),
        ("\noutput 1 named “a”", "“", "straight double quotes"),
        ("\nbonus: 3", "bonus", "capital letters"),
        ("function: f {\noutput 1 }", "output", "inside a function"),
        ("\nresult: 1", "result", "Only a function"),
        ("\nfunction: f X:q { }", "q", "n, s or d"),
        ('\nset "explode dept" to 1', '"explode dept"', '"explode depth"'),
        ('\nset "explode depth" to 0', 'set "explode depth" to 0', "1 or more"),
    ],
)
def test_an_error_has_the_line_the_place_and_a_way_out(text, marked, words):
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        outputs(text)
    error = refusal.value
    assert (error.message[:8], error.to_json()["line"], text[error.start : error.end]) == (
        "Line 2: ",
        2,
        marked,
    )
    assert words in error.message
    assert str(error).splitlines()[1] == "  " + text.splitlines()[1]


@pytest.mark.parametrize(
    ("text", "fix"), [("3d6", "output 3d6"), ("Output 1", "output 1"), ("X = 1 output X", "X : 1 output X")]
)
def test_a_slip_has_its_fix(text, fix):
    with pytest.raises(boxcars.BoxcarsError) as refusal:
        outputs(text)
    assert refusal.value.fixes == (fix,)


@pytest.mark.parametrize(
    "text",
    [
        "loop A over {1..99999} { loop B over {1..99999} { X: A } } output 1",
        "function: f S:s { result: S } output [f 100d100]",
        'set "maximum function depth" to 99999999 function: f N { result: [f N + 1] } output [f 1]',
        'set "maximum function depth" to 200 function: f N { result: [f 2*N] + [f 2*N + 1] } output [f 1]',
        'set "explode depth" to 99999999999 output [explode d6]',
        "X: 9 loop I over {1..99} { X: X * X } output X",
        "X: {1} loop I over {1..99} { X: {X, X} } output X",
        "X: d6 loop I over {1..99} { X: X + X } output X",
        "output 9^9^9^9^9", "output 99999d99999", "output d999999 * d999999",
        "output [middle 9999 of 99999d6]",
        "output {1..99999999999}", "output {1:99999999999}", "output d99999999", "output 99999999d1",
        "loop I over {1..1001} { output 1 }", "output " + "(" * 101,
        "output 1" + "+1" * 49_000 + "0" * 3000,
    ],
    ids=lambda text: text[:40],
)  # fmt: skip
def test_a_runaway_program_meets_a_limit(text):
    with pytest.raises(boxcars.BoxcarsError, match="limit"):
        outputs(text, budget=0.2)


def test_generated_and_damaged_programs_give_an_answer_or_an_error():
    answered = [0, 0]
    for seed in range(400):
        whole = program(random := Random(seed))
        for kind, text in enumerate([whole, damaged(whole, random)]):
            with suppress(boxcars.BoxcarsError):
                results = outputs(text, budget=0.5, exact=seed % 2 == 0)
                json.dumps(results.to_json(), allow_nan=False)
                assert all(sum(odds.values()) == pytest.approx(min(len(odds), 1)) for odds in results), text
                assert str(results)
                answered[kind] += 1
    assert answered[0] > 380
    assert 40 < answered[1] < 360


@pytest.mark.parametrize(
    ("text", "line"), re.findall(r"^\| [^|]+ \| `(.*output .*)` \| `(.*)` \|$", MANUAL, re.M)
)
def test_the_manuals_programs_equal_their_lines(text, line):
    for theirs, ours in zip(outputs(text), boxcars.odds_all(line), strict=True):
        assert max(abs(theirs[value] - ours[value]) for value in {*ours, *theirs}) < 1e-11


def asked(job, **fields):
    status, reply = jobs.answer(job, json.dumps(fields).encode())
    return status, json.loads(reply)


@pytest.mark.parametrize(
    "text", ["output 3d6", "\\ hit \\ output d20", "X: 3\noutput Xd6", "function: f { } output [f]"]
)
def test_a_program_in_another_dialect_is_recognised(text):
    status, reply = asked("read", text=text)
    assert (status, reply["error"]["dialect"]) == (jobs.Ending.REFUSED, "anydice")
    assert asked("read", text=text, dialect="anydice")[0] == jobs.Ending.ANSWERED


def test_a_mistaken_roll_is_not_taken_for_a_program():
    assert "dialect" not in asked("read", text="2d6 + # damage output 3")[1]["error"]


def command(*arguments, typed=None):
    done = subprocess.run(
        [sys.executable, "-m", "boxcars", *arguments], input=typed, capture_output=True, text=True
    )
    return done.stdout, done.stderr


def test_the_text_may_come_from_a_file_or_a_pipe(tmp_path):
    (path := tmp_path / "roll.txt").write_text("2d1\r\n+ 3\r\n", encoding="utf-16")
    assert json.loads(command("roll", "--json", "--file", str(path))[0])["results"][0]["value"] == 5
    table, notes = command("odds", "--file", "-", "--dialect", "anydice", "--csv", typed="output [explode 1]")
    assert (table.splitlines()[1].split(",")[:3], "cut short" in notes) == (["[explode 1]", "3", "1.0"], True)
    assert "not both" in command("roll", "d6", "--file", str(path))[1]
    assert "Cannot read" in command("roll", "--file", str(tmp_path))[1]


def test_values_that_wait_on_calls_count_towards_the_limit_on_memory(monkeypatch):
    monkeypatch.setattr("boxcars.exact.work._LARGEST_TABLE_BYTES", 10_000_000)
    text = 'set "maximum function depth" to 300 function: f N { X: d5000 + N result: [f N + 1] } output [f 1]'
    with pytest.raises(boxcars.BoxcarsError, match="limit"):
        outputs(text)
