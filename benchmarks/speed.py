"""Boxcars beside its peers. Prints Markdown tables, and exits with 1 if a target is missed."""

import compileall
import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count, starmap
from operator import truediv
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

import drafts
from measure import APART
from mechanics import WAYS
from programs import PROGRAMS

ODDS = (
    "4d6kh3",
    "100d6",
    "1000d6",
    "20d20kh10",
    "100d10kh5",
    "30d10 matches",
    "hc 50",
    "hc 10 vs hc 10",
    "hc 20 vs hc 20",
    "sensation 7",
)
ROLLS = ("1d20+5", "4d6kh3", "10d6!")
GROWTH = ("hc 100 vs hc 100", "sensation 25", "200d20kh100", "3000d6", "hc 1..20 vs hc 1..20")
HEAVY = (
    "10d10!!>=9kh5",
    "30d10!!kh15",
    "100d10!!kh50",
    "1..10d10!!kh1..5",
    "80x hc 4 vs hc 60",
    "hc 2 until 1000",
    "hc 1..30 vs hc 1..30",
    "sensation 50 vs sensation 40",
    "sensation 1..30 target=2..6",
    "sensation 25 --exact",
    "((((100d6 count>2)d6 count>2)d6 count>2)d6 count>2)d6 count>2",
    "{8x 1d6!!, 8x 1d8!!, 8x 1d10!!, 7x 1d12!!}kh1",
    "poker 7",
)
COMMANDS = ("odds hc 10 vs hc 10", "odds sensation 12")
BOXCARS = str(Path(sys.executable).with_name("boxcars"))
PATIENCE = 30
REPEATS = 7

Measurement = dict[str, Any]
missed: list[str] = []


def measure(*arguments: object, repeats: int = REPEATS) -> Measurement | None:
    """The quickest of several fresh processes, or fewer if they are slow. `None` if there is no such way."""
    runs: list[Measurement] = []
    while len(runs) < repeats and sum(run["wall"] for run in runs) < 5:
        command, started = (
            [sys.executable, Path(__file__).with_name("measure.py"), *arguments],
            perf_counter(),
        )
        try:
            done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            return {"seconds": float("inf")}
        if done.returncode == 3:
            return None
        done.check_returncode()
        runs.append(json.loads(done.stdout) | {"wall": perf_counter() - started})
    return min(runs, key=lambda run: run["seconds"])


def ways(tool: str, text: str) -> Iterator[Measurement]:
    for way in count():
        if not (found := measure("odds", tool, text, way)):
            return
        yield found


def required(found: Measurement | None) -> Measurement:
    assert found
    return found


def check(name: str, holds: bool) -> None:
    if not holds:
        missed.append(name)


def agree(ours: Measurement, theirs: Measurement) -> bool:
    gaps = (
        abs(ours["chances"].get(v, 0) - theirs["chances"].get(v, 0))
        for v in ours["chances"] | theirs["chances"]
    )
    return bool(max(gaps) < 2e-12 and abs((ours["mean"] or 0) - (theirs["mean"] or 0)) < 1e-9)


def cell(found: Measurement) -> str:
    seconds = found["seconds"]
    if seconds > PATIENCE:
        return f"over {PATIENCE} s"
    scale, unit = next(
        ((s, u) for s, u in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if seconds * s >= 1), (1e9, "ns")
    )
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}, {found['megabytes']:.0f} MB"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def exact_odds() -> None:
    heading("exact odds", "Boxcars", "icepool", "dyce", "times faster")
    ratios = []
    for text in ODDS:
        ours = required(measure("odds", "boxcars", text))
        peers = [min(ways(tool, text), key=lambda found: found["seconds"]) for tool in ("icepool", "dyce")]
        check(f"{text}: the same answer", all(agree(ours, peer) for peer in peers if "chances" in peer))
        ratios.append(min(PATIENCE, *(peer["seconds"] for peer in peers)) / ours["seconds"])
        check(f"{text}: 3 times", ratios[-1] >= 3)
        row(f"`{text}`", cell(ours), *map(cell, peers), f"{ratios[-1]:.1f}")
    row("geometric mean", "", "", "", f"**{geometric_mean(ratios):.1f}**")
    check("exact odds: 100 times", geometric_mean(ratios) >= 100)


def mechanics() -> None:
    heading("hard mechanics", "Boxcars", "icepool", "times faster")
    ratios = []
    for text in WAYS:
        ours = required(measure("odds", "boxcars", text))
        theirs = min(ways("icepool", text), key=lambda found: found["seconds"])
        check(f"{text}: the same answer", agree(ours, theirs))
        ratios.append(theirs["seconds"] / ours["seconds"])
        check(f"{text}: no slower", ratios[-1] >= 1)
        row(f"`{text}`", cell(ours), cell(theirs), f"{ratios[-1]:.1f}")
    row("geometric mean", "", "", f"**{geometric_mean(ratios):.1f}**")
    check("hard mechanics: 5 times", geometric_mean(ratios) >= 5)


def first_drafts() -> None:
    heading("as first written", "Boxcars", "icepool", "times faster")
    for name, text in drafts.RULES.items():
        ours = required(measure("odds", "boxcars", text, repeats=3))
        check(f"{name}: 2 s and 200 MB", ours["seconds"] < 2 and ours["megabytes"] < 200)
        if text not in drafts.WAYS:
            row(name, cell(ours), "", "")
            continue
        theirs = required(measure("odds", "icepool", text, repeats=3))
        check(f"{name}: the same answer", "chances" not in theirs or agree(ours, theirs))
        row(name, cell(ours), cell(theirs), f"{min(theirs['seconds'], PATIENCE) / ours['seconds']:.1f}")


def programs() -> None:
    if not APART.exists():
        sys.exit(f"This needs dyceum: pip install --target {APART} dyceum==0.5.0rc6")
    heading("AnyDice program", "Boxcars", "dyceum", "times faster")
    pairs = []
    for name in PROGRAMS:
        ours, theirs = (required(measure("program", tool, name)) for tool in ("boxcars", "dyceum"))
        check(f"{name}: the same answer", agree(ours, theirs))
        pairs.append((theirs["seconds"], ours["seconds"]))
        row(name, cell(ours), cell(theirs), f"{theirs['seconds'] / ours['seconds']:.1f}")
    in_all, usual = truediv(*map(sum, zip(*pairs, strict=True))), geometric_mean(starmap(truediv, pairs))
    row("in all; geometric mean", "", "", f"**{in_all:.1f}**; **{usual:.1f}**")
    check("programs: 20 times in all", in_all >= 20)
    check("programs: 3 times", usual >= 3)


def rolls() -> None:
    heading("each roll", "Boxcars", "d20", "times faster")
    for kind, words, target in (("traces", "printed", 1), ("rolls", "traced", 1.5)):
        for text in ROLLS:
            ours, theirs = (required(measure(kind, tool, text)) for tool in ("boxcars", "d20"))
            check(f"{words} {text}: the same mean", abs(ours["mean"] / theirs["mean"] - 1) < 0.03)
            check(f"{words} {text}: {target} times", theirs["seconds"] >= target * ours["seconds"])
            row(f"{words} `{text}`", cell(ours), cell(theirs), f"{theirs['seconds'] / ours['seconds']:.1f}")
    ours = required(measure("simulation", "boxcars", ROLLS[-1], 10**7))
    check("simulation: the same mean", abs(ours["mean"] / theirs["mean"] - 1) < 0.03)
    check("simulation: 1,000 times", theirs["seconds"] >= 1000 * ours["seconds"])
    ratio = theirs["seconds"] / ours["seconds"]
    row(f"ten million of `{ROLLS[-1]}`, simulated", cell(ours), cell(theirs), f"{ratio:.0f}")


def whole_process(*commands: list[str]) -> list[Measurement]:
    """The median time of each command. They take turns, so that all meet the same machine."""
    runs: list[list[tuple[float, float]]] = [[] for _ in commands]
    for _ in range(15):
        for command, own in zip(commands, runs, strict=True):
            started = perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            check(f"{' '.join(command[1:])}: succeeds", status == 0)
            own.append(
                (perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
            )
    return [{"seconds": median(s for s, _ in own), "megabytes": max(m for _, m in own)} for own in runs]


def start_up() -> None:
    heading("whole process", "Boxcars", "d20", "times faster")
    ours, theirs = whole_process(
        [BOXCARS, "roll", "4d6kh3"], [sys.executable, "-c", "import d20; print(d20.roll('4d6kh3'))"]
    )
    check("start-up: 1.5 times", 1.5 * ours["seconds"] <= theirs["seconds"])
    row("`boxcars roll 4d6kh3`", cell(ours), cell(theirs), f"{theirs['seconds'] / ours['seconds']:.2f}")
    for words, found in zip(COMMANDS, whole_process(*([BOXCARS, *c.split()] for c in COMMANDS)), strict=True):
        check(f"{words}: 1 s and 200 MB", found["seconds"] < 1 and found["megabytes"] < 200)
        row(f"`boxcars {words}`", cell(found), "", "")


def growth() -> None:
    heading("large rolls", "Boxcars")
    for text in (*GROWTH, *HEAVY):
        found = required(measure("odds", "boxcars", text, repeats=3))
        check(f"{text}: 500 MB", found["megabytes"] < 500)
        row(f"`{text}`", cell(found))
    found = required(measure("simulation", "boxcars", ROLLS[-1], 10**8, repeats=1))
    check("100 million rolls: 200 MB", found.get("megabytes", 200) < 200)
    row(f"100 million of `{ROLLS[-1]}`, simulated", cell(found | {"seconds": found["seconds"] * 10**8}))


if __name__ == "__main__":
    # pip compiled the peers when it installed them, but does not compile an editable install.
    compileall.compile_dir(Path(__file__).parent.parent / "src", quiet=1)
    tools = ", ".join(f"{name} {version(name)}" for name in ("boxcars", "icepool", "dyce", "d20", "numpy"))
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores; {tools}")
    # Start-up goes first: a child's peak memory is never reported below this process's own.
    sections = {
        "start-up": start_up,
        "odds": exact_odds,
        "mechanics": mechanics,
        "drafts": first_drafts,
        "programs": programs,
        "rolls": rolls,
        "growth": growth,
    }
    for name in sys.argv[1:] or sections:
        sections[name]()
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery target holds.")
    sys.exit(bool(missed))
