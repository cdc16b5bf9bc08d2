"""The README and the manual, run as tests.

Each page runs from top to bottom, in an empty folder with a copy of examples/.

- In a `console` block, each `$ boxcars` line is run. The lines under it are what it prints, on standard
  output and standard error together. A line of `...` stands for any lines, or none. The command must exit
  with 2 if it prints an error, and otherwise with 0.
- A `pycon` block is a doctest. Names carry over to the page's later blocks.
- A `toml` block that starts with a comment such as `# my.toml` is saved as that file. With
  `# my.toml, continued` it is added to the end of the file.

After a change to what the commands print, rewrite the pages and then read the diff:

    REWRITE_DOCS=1 pytest tests/test_docs.py

That rewrites the output in `console` blocks, keeping each `...` where it can. It leaves `pycon` blocks alone.
"""

import doctest
import io
import os
import re
import runpy
import shlex
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from difflib import SequenceMatcher
from pathlib import Path
from unittest.mock import patch

import pytest

from boxcars.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|<!--) ([\w-]+\.(?:toml|md))(, continued)?(?: -->)?\n")
ANYTHING = "..."
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(command):
    """The lines that the command prints."""
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", command)
    assert not re.search(r"[;<>()|&*#{}!$]", unquoted), f"a shell would need quotes in: {command}"
    arguments = shlex.split(command)
    assert Path(arguments[0]).name == "boxcars", f"put other commands in an sh block: {command}"
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with (
        patch.object(sys, "argv", arguments),
        redirect_stdout(output),
        redirect_stderr(output),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    lines = [line.rstrip() for line in output.buffer.getvalue().decode().splitlines()]
    assert stop.value.code == (2 if any(line.startswith("Error: ") for line in lines) else 0), command
    return lines


def fits(shown, printed):
    pattern = "".join(r"(?:.*\n)*?" if line == ANYTHING else re.escape(line) + "\n" for line in shown)
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in printed)))


def corrected(shown, printed):
    """What the page should show: the printed lines, with `...` over the parts that it left out before."""
    if fits(shown, printed):
        return shown
    lines = []
    for _, a, b, c, d in SequenceMatcher(None, shown, printed, autojunk=False).get_opcodes():
        old, new = shown[a:b], printed[c:d]
        if ANYTHING in old and len(new) >= len(old):
            head, tail = old.index(ANYTHING), old[::-1].index(ANYTHING)
            new = [*new[:head], ANYTHING, *new[len(new) - tail :]]
        lines += new
    return lines


def run_console(block):
    """The block as it should be."""
    assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
    lines = []
    for command, shown in COMMAND.findall(block):
        gap = [""] * shown.endswith("\n\n")
        lines += [f"$ {command}", *corrected(shown.rstrip("\n").splitlines(), run(command)), *gap]
    return "".join(f"{line}\n" for line in lines)


def run_doctest(block, names, page):
    test, report = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0), []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


@every_page
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}

    def run_block(match):
        kind, block = match.groups()
        if kind == "console":
            block = run_console(block)
        elif kind == "pycon":
            run_doctest(block, names, page)
        elif kind in ("toml", "markdown") and (file := FILE_NAME.match(block)):
            with open(file[1], "a" if file[2] else "w", encoding="utf-8") as saved:
                saved.write(block)
        return f"```{kind}\n{block}```"

    written = page.read_text(encoding="utf-8")
    current = BLOCK.sub(run_block, written)
    if os.environ.get("REWRITE_DOCS") and current != written:
        page.write_text(current, encoding="utf-8")
    else:
        assert written == current, "if the change is meant: REWRITE_DOCS=1 pytest tests/test_docs.py"


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_studies_tables_are_current():
    figures = runpy.run_path(str(ROOT / "docs" / "make_figures.py"))
    for name, tables in figures["TABLES"].items():
        written = (ROOT / "docs" / name).read_text(encoding="utf-8")
        assert written == figures["with_tables"](written, tables), "run docs/make_figures.py"


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        ("a ... d", "a b c d", "a ... d"),
        ("a ...", "a", "a ..."),
        ("a b", "a b c", "a b c"),
        ("a ... d", "a b c e", "a ... e"),
        ("a b ...", "a x c d", "a x ..."),
    ],
)
def test_output_is_compared_and_corrected(shown, printed, expected):
    assert fits(shown.split(), printed.split()) == (shown == expected)
    assert corrected(shown.split(), printed.split()) == expected.split()
