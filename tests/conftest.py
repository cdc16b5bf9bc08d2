import os
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def counted_time(monkeypatch):
    """Time passes for the odds only as they look at their clock, so a budget fits the same on any machine."""
    from boxcars.exact import work

    looks = count()
    for clock in ("thread_time", "perf_counter"):
        monkeypatch.setattr(work, clock, lambda: next(looks) * 2e-5)
