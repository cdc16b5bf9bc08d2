"""The README's shell examples, with only what its first `pip install` gives."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.M | re.S)
SETUP = next(block for block in BLOCKS if "pip install" in block)
EXAMPLES = [line for block in BLOCKS for line in block.splitlines() if line.startswith("boxcars ")]


def not_installed():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    chosen = re.search(r'pip install -q "?\.(?:\[(.*?)\])?', SETUP)[1] or ""
    modules = {extra: {re.match(r"\w+", line)[0] for line in lines} for extra, lines in extras.items()}
    return set().union(*modules.values()).difference(*(modules[e] for e in chosen.split(",") if e))


def test_the_first_command_puts_boxcars_on_the_path():
    assert ". .venv/bin/activate" in SETUP


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: "-".join(example.split()[1:3]))
def test_an_example_runs(example, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    arguments = shlex.split(example, comments=True)[1:]
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({not_installed()})); import boxcars.cli as c; c.main()"
    )
    command = [sys.executable, "-c", script, *arguments]
    if arguments[0] == "serve":
        with subprocess.Popen(
            [*command, "--port", "0", "--data", tmp_path], stdout=subprocess.PIPE
        ) as server:
            greeting = server.stdout.readline()
            server.terminate()
        assert b"http://" in greeting
    else:
        done = subprocess.run(command, cwd=tmp_path, input="1 2 3 4 5\n", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
