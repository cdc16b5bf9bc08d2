"""How a worker takes its questions, on every system."""

import asyncio
import os

from boxcars.workload.lanes import Lane

# On Windows, NumPy's libraries look at standard input as they load, and wait for any read of a pipe there.
LIKE_NUMPY_ON_WINDOWS = """
import os, stat, threading

def answer(job, body):
    if stat.S_ISFIFO(os.fstat(0).st_mode):
        threading.Event().wait()
    import numpy
    return 0, body
"""


def test_a_worker_that_loads_numpy_is_not_held_up_by_its_own_listening(tmp_path, monkeypatch):
    (tmp_path / "stand_in.py").write_text(LIKE_NUMPY_ON_WINDOWS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    async def ask():
        lane = Lane("stand_in", workers=1, places=1, each=1, deadline=20, background=False, advice="")
        try:
            return await lane.ask("echo", b"one\r\ntwo\x1a", "me")
        finally:
            await lane.close()

    assert asyncio.run(ask()).body == b"one\r\ntwo\x1a"
