"""The command as a user meets it: a real process."""

import json
import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "boxcars"]


def run(*arguments, typed="", **environment):
    return subprocess.run(
        [*COMMAND, *arguments],
        input=typed,
        capture_output=True,
        text=True,
        env=os.environ | environment,
        timeout=100,
    )


def results(*arguments, **options):
    answer = json.loads(run(*arguments, "--json", **options).stdout)
    assert answer["schema"] == 1
    return answer["results"]


def test_text_needs_no_quotes():
    (roll,) = results("roll", "--faces", "4,3", "hc", "4", "-1", "-1[Shaken]", "blessed")
    assert (roll["value"], roll["tallies"]) == (1, {"successes": 1, "total": 7})
    assert results("simulate", "hc", "2", "-1[Shaken]", "-n", "1e3")[0]["n"] == 1000
    assert results("roll", "-2dF", "--faces", "-1,-1")[0]["value"] == 2


def test_a_mistake_exits_with_2_and_shows_the_place():
    done = run("roll", "hc", "4", "blesed")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines() == [
        'Error: hellcrashers has no word "blesed". Did you mean "blessed"?',
        "  hc 4 blesed",
        "       ^^^^^^",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("roll", "nothing to roll"),
        ("roll d6 --faces x", "not a face"),
        ("roll d6 --faces 1 --seed 1", "not both"),
        ("roll d6 --sede 1", "--seed"),
        ("roll d6 --seed", "requires an argument"),
        ("roll d6 --dialect rol20", '"roll20"'),
        ("roll d6 --game none.toml", "none.toml"),
        ("odds d6 --chart a.gif", ".png"),
        ("odds d6 --chart no/such/a.png", "Cannot write"),
        ("odds d6 --at-least many", "Use a number"),
        ("odds d6 --budget 0", "above 0"),
        ("simulate d6 -n 0", "1 or more"),
        ("games sensashun", '"sensation"'),
    ],
)
def test_bad_options(arguments, words):
    done = run(*arguments.split())
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_ask_keeps_the_good_faces_and_asks_again_for_a_slip():
    done = run("roll", "hc", "3", "--ask", "--json", typed="1 2 3 4\n4 9 6\nx\n2\n5\n")
    assert [die["face"] for die in json.loads(done.stdout)["results"][0]["dice"]] == [4, 2, 6, 5]
    for words in ("throw 3 dice", "That is 4 faces, for 3", "cannot show 9", "1 more for the 6"):
        assert words in done.stderr


def test_ask_loses_nothing_when_the_input_ends():
    assert "--faces 4,6 --ask" in run("roll", "hc 2", "--ask", typed="4 6\n").stderr
    assert results("roll", "hc 2", "--faces", "4,6", "--ask", typed="5\n")[0]["value"] == 2


def test_at_least():
    assert run("odds", "2d6", "--at-least", "11", "--exact").stdout.endswith("at least 11: 8.33% = 1/12\n")


def test_games_draws_on_the_file():
    assert "hellcrashers, hc" in run("games").stdout
    explained = run("games", "sensation").stdout
    for words in ("rerolls=add|replace|none", "Rulings", "sensation.check 3", "claws.za.net"):
        assert words in explained


def test_check_fails_on_a_wrong_example(tmp_path):
    (path := tmp_path / "my.toml").write_text(
        'format = 1\nname = "my"\nrolls.main.value = "d6"\n[[examples]]\ntext = "my"\nmean = 3'
    )
    done = run("check", str(path))
    assert done.returncode == 2
    assert "examples[1] (my): the mean is 7/2, not 3." in done.stderr


def on_terminal(*arguments, until=None, **environment):
    """The output on a terminal. Once `until` shows, Ctrl-C is pressed."""
    ours, theirs = pytest.importorskip("pty", reason="needs a POSIX terminal", exc_type=ImportError).openpty()
    env = (
        {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
        | {"TERM": "xterm"}
        | environment
    )
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=theirs,
        stderr=theirs,
        env=env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        os.close(theirs)
        seen = b""
        while True:
            try:
                seen += (chunk := os.read(ours, 4096))
            except OSError:
                break
            if not chunk:
                break
            if until and until in seen:
                child.send_signal(signal.SIGINT)
                until = None
    os.close(ours)
    return child.returncode, seen.decode()


def test_colour_is_for_a_terminal_only():
    assert "\x1b[" in on_terminal("roll", "hc 3")[1]
    assert "\x1b[" not in on_terminal("roll", "hc 3", NO_COLOR="1")[1] + run("odds", "hc 3").stdout


def test_ctrl_c_reports_what_was_done():
    code, seen = on_terminal("simulate", "2d6", "-n", "1e10", until=b"Rolling")
    assert (code, "Stopped early, after" in seen, "mean 7.0" in seen or "mean 6.9" in seen) == (
        130,
        True,
        True,
    )


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen(
        [*COMMAND, "odds", "d20000", "--csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


def test_a_plain_terminal_gets_plain_bars():
    assert "###" in run("odds", "2d6[é→]", PYTHONIOENCODING="ascii").stdout


def test_a_plain_roll_loads_nothing_heavy():
    script = "import sys, boxcars.cli.commands, boxcars; str(boxcars.roll('4d6kh3')); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"numpy", "rich", "matplotlib", "starlette", "tomllib", "boxcars.exact"}.isdisjoint(loaded)
    assert {"boxcars.explain.brief", "boxcars.explain.advice", "boxcars.render.report"}.isdisjoint(loaded)


def after(setup, *arguments, **options):
    """The command, once `setup` has made this system act as Windows does."""
    script = f"import sys, os, click, boxcars.cli; {setup}; boxcars.cli.main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, **options)


def test_a_label_is_not_a_pattern_of_file_names(tmp_path):
    (tmp_path / "2d6f").touch()
    setup = "import types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    done = after(setup, "roll", "2d6[fire]", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["results"][0]["text"] == "2d6[fire]"


def test_output_may_claim_to_be_a_terminal_and_have_no_size():
    done = after("sys.stdout.isatty = lambda: True", "odds", "2d6")
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("encoding", "mark"), [("cp1252", "\ufeff"), ("utf-8", "")])
def test_csv_is_utf8_whatever_the_systems_encoding(encoding, mark):
    done = after(f"sys.stdout.reconfigure(encoding={encoding!r})", "odds", "1d20≥15", "--csv")
    assert [line.split(",")[0] for line in done.stdout.decode().splitlines()] == [
        f"{mark}roll",
        "1d20≥15",
        "1d20≥15",
    ]
