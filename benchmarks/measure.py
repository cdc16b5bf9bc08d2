"""One measurement, in a process of its own: `measure.py KIND TOOL TEXT [WAY]` prints it as JSON.

Imports are done before the clock starts. Nothing else is: every cache is empty, and no game file is read.
"""

import gc
import json
import resource
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from time import perf_counter, process_time
from typing import Any

APART = Path(sys.prefix, "apart")
"""Where dyceum is installed. It and d20 need different versions of lark."""
_ROLLS = 20_000
_D20_SPELLING = {"10d6!": "10d6e6"}


def _odds(tool: str, text: str, way: int) -> Callable[[], Any]:
    import drafts

    if tool != "boxcars":
        import mechanics
        import peers

        sys.setrecursionlimit(10_000)  # icepool sums a pool by recursion

        known = peers.icepool_ways() if tool == "icepool" else peers.dyce_ways()
        ways = known.get(text) or (mechanics.WAYS | drafts.WAYS)[text]()
        return ways[way] if way < len(ways) else sys.exit(3)
    import boxcars.results.odds
    import boxcars.rulebook.loader

    file = drafts.game_file(text)

    def find() -> Any:
        games = [boxcars.parse_game(file)] if file else []
        odds = boxcars.odds(text.removesuffix(" --exact"), exact=text.endswith(" --exact"), games=games)
        last = odds[-1] if isinstance(odds, boxcars.Results) else odds
        return dict(last.items()), last.mean

    return find if way == 0 else sys.exit(3)


def _program(tool: str, name: str) -> Callable[[], Any]:
    from peers import answer
    from programs import PROGRAMS

    if tool == "dyceum":
        sys.path.insert(0, str(APART))
        warnings.showwarning = lambda *_: None  # it warns that `run` is experimental
        from dyceum.anydice import parse, run

        parse("output 1")  # it builds its parser late, which is no more a part of the work than an import
        return lambda: [answer(odds.items()) for _, odds in run(PROGRAMS[name])][-1]
    import boxcars.api.programs

    def find() -> Any:
        outputs = boxcars.odds_all(PROGRAMS[name], dialect="anydice")
        return [(dict(odds.items()), odds.mean) for odds in outputs][-1]

    return find


def _rolls(tool: str, text: str, as_text: bool) -> Callable[[], Any]:
    """Both sides build a record of every die."""
    module, value = import_module(tool), attrgetter("value" if tool == "boxcars" else "total")
    roll, spelling = module.roll, _D20_SPELLING.get(text, text) if tool == "d20" else text

    def values() -> Iterator[float]:
        for _ in range(_ROLLS):
            rolled = roll(spelling)
            if as_text:
                str(rolled)
            yield value(rolled)

    return lambda: ({}, fmean(values()))


def _simulation(text: str, n: int) -> Callable[[], Any]:
    import numpy.random  # noqa: F401

    import boxcars.results.simulation
    import boxcars.simulation.runs

    return lambda: ({}, boxcars.simulate(text, n, seed=1).mean)


def _peak_megabytes() -> float:
    if (status := Path("/proc/self/status")).exists():  # Linux's getrusage counts the parent's peak too
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main(kind: str, tool: str, text: str, number: str = "0") -> None:
    if kind == "odds":
        work, count = _odds(tool, text, int(number)), 1
    elif kind == "program":
        work, count = _program(tool, text), 1
    elif kind in ("rolls", "traces"):
        work, count = _rolls(tool, text, kind == "traces"), _ROLLS
    else:
        work, count = _simulation(text, int(number)), int(number)
    gc.collect()
    wall, processor = perf_counter(), process_time()
    chances, mean = work()
    # On one thread, the lower of the two clocks leaves out only other programs. On several, it is the wall's.
    seconds = min(perf_counter() - wall, process_time() - processor)
    megabytes = _peak_megabytes()
    json.dump(
        {"seconds": seconds / count, "megabytes": megabytes, "chances": chances, "mean": mean}, sys.stdout
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
