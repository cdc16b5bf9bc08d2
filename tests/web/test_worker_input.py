"""How a worker takes its questions, on every system."""

import asyncio
import os
from contextlib import aclosing
from functools import partial
from importlib import import_module

from boxcars.workload.lanes import Lane, Workers

# On Windows, NumPy's libraries look at standard input as they load, and wait for any read of a pipe there.
LIKE_NUMPY_ON_WINDOWS = """
import os, stat, threading

def echo(body):
    if stat.S_ISFIFO(os.fstat(0).st_mode):
        threading.Event().wait()
    import numpy
    return body
"""


def test_a_worker_that_loads_numpy_is_not_held_up_by_its_own_listening(tmp_path, monkeypatch):
    (tmp_path / "stand_in.py").write_text(LIKE_NUMPY_ON_WINDOWS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.syspath_prepend(tmp_path)
    echo = partial(import_module("stand_in").echo, b"one\r\ntwo\x1a")

    async def ask():
        async with aclosing(Workers()) as workers:
            return await Lane(workers, at_once=1, places=1, each=1, deadline=20).run(echo)

    assert asyncio.run(ask()) == b"one\r\ntwo\x1a"
