"""An estimate stops in time with what it has, and needs neither threads nor their clock."""

import subprocess
import sys
from itertools import count

import pytest

import boxcars
from boxcars import api
from boxcars.errors import LimitError
from boxcars.simulation import dice, runs


@pytest.fixture
def clock(monkeypatch):
    """A clock on which each look takes a millisecond."""
    ticks = count()
    for module in (dice, runs):
        monkeypatch.setattr(module, "monotonic", lambda: next(ticks) / 1000)


def test_an_estimate_stops_with_what_it_has(clock):
    [run] = api.estimate("200d20!kh100", seconds=0.04)
    assert 100 <= run.n == sum(run.counts.values()) < 100_000


def test_a_batch_that_would_outlast_the_time_is_given_up(clock):
    text = "(from n = 0 repeat n = n + 1d2 until n > 5000).n"
    assert not api.can_estimate(text, seconds=2)
    with pytest.raises(LimitError, match="even for an estimate"):
        api.estimate(text, seconds=2)


@pytest.mark.parametrize(
    ("text", "dialect", "works"),
    [("200d20!kh100", None, True), ("60000d6 + 60000d8", None, False), ("output 3d6", "anydice", False)],
)
def test_it_is_known_beforehand_whether_an_estimate_can_work(text, dialect, works, clock):
    assert api.can_estimate(text, seconds=2, dialect=dialect) is works


def test_odds_and_simulation_need_no_threads():
    script = """
import numpy, sys, threading, time
del time.thread_time, threading.Thread.start
sys.platform = "emscripten"
import boxcars
print(boxcars.odds("hc 3").mean, boxcars.simulate("30d6", 200_000, seed=1).mean)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["1.2", str(boxcars.simulate("30d6", 200_000, seed=1).mean)]
