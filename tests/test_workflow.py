"""The GitHub workflow that runs the tests, held to the project that it installs."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
TEXT = (ROOT / ".github" / "workflows" / "tests.yml").read_text()
[JOB] = yaml.safe_load(TEXT)["jobs"].values()
MATRIX = JOB["strategy"]["matrix"]
SCRIPTS = [step["run"] for step in JOB["steps"] if "run" in step]


def test_it_runs_on_each_system_with_the_oldest_python_and_the_newest():
    assert {system.partition("-")[0] for system in MATRIX["system"]} == {"ubuntu", "macos", "windows"}
    assert MATRIX["python"] == [PROJECT["requires-python"].removeprefix(">="), "3.x"]
    assert set(re.findall(r"\$\{\{ matrix\.(\w+) }}", TEXT)) == set(MATRIX)
    assert JOB["defaults"]["run"]["shell"] == "bash"  # Windows would take PowerShell, which has no env


def test_it_installs_an_extra_that_has_the_tools_of_its_last_step():
    [extra] = re.findall(r'pip install "\.\[(\w+)]"', "\n".join(SCRIPTS[:-1]))
    installed = {re.match(r"[\w.-]+", each)[0] for each in PROJECT["optional-dependencies"][extra]}
    assert {"pytest", "pytest-xdist"} <= installed


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs a POSIX bash")
def test_its_last_step_starts_pytest():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | JOB["env"] | {"PATH": path, "PYTEST_ADDOPTS": f"--collect-only '{__file__}'"}
    ran = subprocess.run(
        ["bash", "-ec", SCRIPTS[-1]], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert (ran.returncode, "test_its_last_step_starts_pytest" in ran.stdout) == (0, True), ran.stderr


def test_no_file_starts_by_importing_what_one_of_the_systems_lacks():
    one_sided = re.compile(r"^(?:import|from) (fcntl|grp|msvcrt|pty|pwd|resource|termios|tty|winreg)\b", re.M)
    files = [*(ROOT / "src").rglob("*.py"), *(ROOT / "tests").rglob("*.py")]
    assert {file.name: found[1] for file in files if (found := one_sided.search(file.read_text()))} == {}
