"""Worker processes. A suspended one stands in for endless work, however fast the engine becomes."""

import asyncio
import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path

import httpx
import pytest

from boxcars.errors import LimitError
from boxcars.jobs import Ending, answer
from boxcars.workload.lanes import Lane, Workers, lane_for_tables
from boxcars.workload.rates import Busy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These tests find processes in /proc")

SEVEN = b'{"text": "7"}'
ROLL = partial(answer, "roll", SEVEN)


def stat(pid):
    """A process's state, its parent and so on; nothing once it has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def is_alive(pid):
    return stat(pid)[:1] not in ([], ["Z"])


def workers_of(parent):
    children = [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and stat(pid)[1:2] == [str(parent)]]
    return [pid for pid in children if b"workload.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def with_lane(scenario, deadline=30):
    """Run `scenario(lane, pid)` on a lane of four places and one worker, which has started."""

    async def run():
        async with aclosing(Workers()) as workers:
            lane = Lane(workers, at_once=1, places=4, each=2, deadline=deadline, advice="Try less.")
            await lane.run(int)
            await scenario(lane, *workers_of(os.getpid()))

    asyncio.run(run())


async def answers_afresh(lane):
    ending, body = await lane.run(partial(answer, "roll", b'{"text": "8"}'), "anyone")
    return ending == Ending.ANSWERED and json.loads(body)["results"][0]["value"] == 8


def test_a_worker_is_killed_at_its_deadline_and_replaced():
    async def scenario(lane, pid):
        os.kill(pid, signal.SIGSTOP)
        with pytest.raises(LimitError, match=r"limit of 3 seconds\. Try less\."):
            await lane.run(ROLL, "one")
        assert not is_alive(pid)
        assert await answers_afresh(lane)

    with_lane(scenario, deadline=3)


def test_a_worker_that_dies_costs_one_question():
    async def scenario(lane, pid):
        os.kill(pid, signal.SIGSTOP)
        asking = asyncio.create_task(lane.run(ROLL, "one"))
        await asyncio.sleep(0.05)
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(LimitError, match="memory"):
            await asking
        assert await answers_afresh(lane)

    with_lane(scenario)


def test_the_queue_is_bounded_and_shared_and_giving_up_frees_it():
    async def scenario(lane, pid):
        os.kill(pid, signal.SIGSTOP)
        addresses = ["one", "one", "one", "two", "two", "three"]
        asking = [asyncio.create_task(lane.run(ROLL, address)) for address in addresses]
        await asyncio.sleep(0.05)
        assert [task.done() and type(task.exception()) for task in asking] == [False, False, Busy] * 2
        for task in asking:
            task.cancel()
        await asyncio.wait(asking)
        assert not is_alive(pid)
        assert await answers_afresh(lane)

    with_lane(scenario)


def test_lanes_share_an_idle_worker_and_never_wait_for_one_that_the_other_holds():
    async def scenario(lane, pid):
        tables = lane_for_tables(lane.workers)
        assert await tables.run(os.getpid) == pid
        stuck = asyncio.create_task(lane.run(partial(time.sleep, 60)))
        await asyncio.sleep(0.05)
        assert await tables.run(os.getpid) != pid
        stuck.cancel()
        await asyncio.wait([stuck])

    with_lane(scenario)


def test_on_windows_a_worker_is_outside_the_group_that_ctrl_c_reaches(monkeypatch):
    started = {}

    async def start(*command, **options):
        started.update(options)

    with asyncio.Runner() as runner, monkeypatch.context() as windows:
        runner.get_loop()
        windows.setattr(sys, "platform", "win32")
        windows.setattr("subprocess.CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        windows.setattr(asyncio, "create_subprocess_exec", start)
        runner.run(Workers()._start())
    assert started["creationflags"] == 0x200


def post(server, route, timeout=60):
    return httpx.post(f"{server.url}/api/{route}", content=SEVEN, timeout=timeout, trust_env=False)


def odds_workers(server):
    """Start both, and give their ids."""
    with ThreadPoolExecutor(4) as threads:
        while len(found := [pid for pid in workers_of(server.process.pid) if stat(pid)[16] == "10"]) < 2:
            assert all(reply.is_success for reply in threads.map(post, [server] * 4, ["odds"] * 4))
    return found


def test_rolls_go_on_while_the_odds_lane_is_stuck_and_full(own_server):
    stuck = odds_workers(own_server)
    with ThreadPoolExecutor(13) as threads:
        try:
            for pid in stuck:
                os.kill(pid, signal.SIGSTOP)
            asking = [threads.submit(post, own_server, "odds") for _ in range(13)]
            turned_away = next(as_completed(asking)).result()
            assert (turned_away.status_code, turned_away.headers["retry-after"]) == (429, "2")
            assert post(own_server, "roll").json()["results"][0]["value"] == 7
            assert sum(each.done() for each in asking) == 1
        finally:
            for pid in stuck:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)
    assert sorted(each.result().status_code for each in asking) == [200] * 12 + [429]


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_workers_have_a_memory_cap_and_end_with_the_server(own_server, how):
    assert post(own_server, "roll").is_success
    assert post(own_server, "odds").is_success
    workers = workers_of(own_server.process.pid)
    assert len(workers) >= 2  # for rolls and for odds
    for pid in workers:
        [cap] = [line for line in Path(f"/proc/{pid}/limits").read_text().splitlines() if "address" in line]
        assert str(2**30) in cap
    own_server.process.send_signal(signal.Signals[how])
    own_server.process.wait(30)
    wait_until(lambda: not any(map(is_alive, workers)))
    assert own_server.log.read_text() == ""
