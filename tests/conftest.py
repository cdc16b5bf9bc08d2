import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def counted_time(monkeypatch):
    """The odds' clock counts their steps in place of time, so a budget fits the same rolls on any machine."""
    from boxcars.exact import work

    seconds, expect = [0.0], work.Work.expect

    def clock():
        seconds[0] += 2e-5
        return seconds[0]

    def expect_and_count(self, steps, *bits):
        expect(self, steps, *bits)
        seconds[0] += steps * 3e-6

    monkeypatch.setattr(work, "thread_time", clock)
    monkeypatch.setattr(work, "perf_counter", clock)
    monkeypatch.setattr(work.Work, "expect", expect_and_count)
