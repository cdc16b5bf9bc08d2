"""Tables on a real server: streams, races, a kill and a disk that fills."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count, islice

import httpx
import pytest
from tables.party import Gm, Member


@pytest.fixture
def own_client(own_server):
    # No connection is kept, so none is stale after a restart.
    limits = httpx.Limits(max_keepalive_connections=0)
    with httpx.Client(base_url=own_server.url, timeout=60, limits=limits, trust_env=False) as http:
        yield http


@contextmanager
def listening(member, after=0, **headers):
    path = f"/api/tables/{member.table}/events?after={after}"
    with member.http.stream("GET", path, headers=member.headers | headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        lines = response.iter_lines()
        next(lines)
        yield (json.loads(line[6:]) for line in lines if line.startswith("data: "))


def at_once(*deeds):
    line = threading.Barrier(len(deeds))

    def run(deed):
        line.wait()
        return deed()

    with ThreadPoolExecutor(len(deeds)) as threads:
        return list(threads.map(run, deeds))


def is_sound(server):
    with closing(sqlite3.connect(server.data / "tables.sqlite3")) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_listener_who_keeps_dropping_out_misses_and_doubles_nothing(client):
    gm = Gm(client)
    vex = gm.seat("Vex")

    def listen():
        heard = []
        while len(heard) < 90:
            with listening(vex, after=len(heard)) as events:
                heard += islice(events, 9)
        return heard

    heard, *_ = at_once(listen, *[lambda: [gm.roll("hc 3") for _ in range(22)]] * 4)
    assert heard == vex.log()
    assert [event["seq"] for event in heard] == list(range(1, 91))
    with listening(vex, **{"Last-Event-ID": "88"}) as events:
        assert next(events)["seq"] == 89


def test_a_stream_keeps_a_hidden_roll_from_players(client):
    gm = Gm(client)
    with listening(gm.seat("Vex"), after=2) as player_hears, listening(gm, after=2) as gm_hears:
        hidden = gm.roll("d999999", faces=[424242], hidden=True)
        assert next(gm_hears) == hidden
        veiled = next(player_hears)
        assert veiled["seq"] == hidden["seq"]
        assert "424242" not in json.dumps(veiled)
        gm.post("/reveals", seq=hidden["seq"])
        assert next(player_hears)["results"] == hidden["results"]


def test_a_stream_carries_a_whisper_to_two_and_a_blind_roll_to_one(client):
    gm = Gm(client)
    vex, moth = gm.seat("Vex"), gm.seat("Moth")
    with listening(gm, 3) as first, listening(vex, 3) as second, listening(moth, 3) as third:
        for privacy, told in (("whisper", [True, True, False]), ("blind", [True, False, False])):
            vex.roll("424242", **{privacy: True})
            assert ["424242" in json.dumps(next(stream)) for stream in (first, second, third)] == told


def test_a_removed_player_hears_no_more(client):
    gm = Gm(client)
    vex = gm.seat("Vex")
    with listening(vex, after=2) as events:
        gm.ok("DELETE", f"/players/{vex.id}")
        gm.roll("d6")
        assert list(events) == []


def test_a_fifth_stream_ends_the_oldest(client):
    gm = Gm(client)
    with listening(gm, 1) as oldest, listening(gm, 1) as second, listening(gm), listening(gm), listening(gm):
        assert list(oldest) == []
        assert gm.roll("d6") == next(second)


def test_a_request_sent_many_times_at_once_rolls_once(client):
    gm = Gm(client)
    answers = at_once(*[lambda: gm.roll("10d1000", key="k")] * 8)
    assert answers == gm.log()[1:] * 8


def test_two_spends_of_the_last_fortune_point_let_exactly_one_through(client):
    gm = Gm(client)
    for trial in range(15):
        player = gm.seat(f"Player {trial}").play(qualities={"Luck": 1})

        def spend(player=player):
            return player.send("POST", "/rolls", {"action": {"quality": "Aim", "fortune": True}})

        answers = sorted(at_once(spend, spend), key=lambda response: response.status_code)
        assert [response.status_code for response in answers] == [200, 409]
        assert "no Fortune left" in answers[1].text
        assert player.character()["fortune"] == 0
    assert sum(event["kind"] == "roll" for event in gm.log()) == 15


def test_killing_the_server_loses_no_acknowledged_roll(own_server, own_client):
    gm = Gm(own_client)
    players = [gm.seat(f"Player {n}") for n in range(6)]
    acknowledged, keys = [], count()

    def roll_until_killed(player, kill_at):
        while True:
            key = str(next(keys))
            try:
                acknowledged.append(player.roll("hc 5", key=key, name=key))
            except httpx.TransportError:
                return key
            if len(acknowledged) >= kill_at:
                own_server.process.kill()

    for _ in range(3):
        kill_at = len(acknowledged) + 40
        unanswered = at_once(
            *(lambda player=player, n=kill_at: roll_until_killed(player, n) for player in players)
        )
        own_server.stop(kill=True)
        own_server.start()
        log = gm.log()
        assert len(acknowledged) >= kill_at
        assert [log[event["seq"] - 1] for event in acknowledged] == acknowledged
        # A roll cut off in flight may or may not have landed. Sent again, it is there exactly once.
        acknowledged += [
            player.roll("hc 5", key=key, name=key) for player, key in zip(players, unanswered, strict=True)
        ]
        assert gm.log()[7:] == sorted(acknowledged, key=lambda event: event["seq"])
    assert is_sound(own_server)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_disk_that_fills_in_mid_write_leaves_a_sound_database(own_server, own_client):
    """The kernel's limit on file size cuts a write short as a full disk does, and binds root too."""
    import resource

    gm = Gm(own_client)
    pid, unlimited = own_server.process.pid, resource.RLIM_INFINITY
    room = os.path.getsize(own_server.data / "tables.sqlite3-wal") + 150_000
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, unlimited))
    answers = [gm.send("POST", "/rolls", {"text": "50d6"}) for _ in range(20)]
    rolled = [response.json() for response in answers if response.status_code == 200]
    assert rolled
    assert answers[-1].status_code == 503
    assert "may be full" in answers[-1].text
    assert gm.log()[1:] == rolled

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    rolled.append(gm.roll("d6"))
    own_server.stop(kill=True)
    own_server.start()
    assert gm.log()[1:] == rolled
    assert is_sound(own_server)
    output = own_server.log.read_text()
    assert "tables.sqlite3" in output
    assert gm.token not in output
    assert gm.invite not in output


def boxcars(*words, cwd=None):
    command = [sys.executable, "-m", "boxcars", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=20)


def test_a_second_server_on_the_same_data_is_refused(server):
    second = boxcars("serve", "--port", 0, "--data", server.data)
    assert (second.returncode, "Another Boxcars" in second.stderr) == (2, True)


def test_a_backup_made_during_play_is_whole_and_can_be_served(own_server, own_client, tmp_path):
    gm, copy, is_done = Gm(own_client), tmp_path / "restored" / "tables.sqlite3", threading.Event()
    copy.parent.mkdir()
    earlier = [gm.roll("hc 3") for _ in range(20)]

    def play():
        while not is_done.is_set():
            gm.roll("hc 3")

    def back_up():
        try:
            return boxcars("backup", copy, "--data", own_server.data)
        finally:
            is_done.set()

    assert "Copied 1 table " in at_once(play, back_up)[1].stdout
    assert "exists already" in boxcars("backup", copy, "--data", own_server.data).stderr
    played = gm.log()
    own_server.stop()
    own_server.data = copy.parent
    own_server.start()
    restored = gm.log()
    assert restored[1:21] == earlier
    assert restored == played[: len(restored)]


def test_a_backup_of_the_wrong_folder_makes_nothing(tmp_path):
    refused = boxcars("backup", "copy.sqlite3", "--data", ".", cwd=tmp_path)
    assert (refused.returncode, "no tables in" in refused.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_the_host_recovers_a_gms_seat_while_the_server_runs(server, gm):
    vex = gm.seat("Vex")
    assert gm.table in boxcars("recover", "--data", server.data).stdout
    assert "no table" in boxcars("recover", "other", "--data", server.data).stderr
    token = boxcars("recover", gm.table, "--data", server.data).stdout.strip().rpartition("&seat=")[2]
    assert Member(gm.http, gm.table, token).post("/rounds")["by"] == "GM"
    assert [member.send("GET", "").status_code for member in (gm, vex)] == [401, 200]


def test_stopping_with_a_stalled_reader_prints_nothing(own_server, own_client):
    gm = Gm(own_client)
    for _ in range(120):  # more than the sockets hold
        gm.roll("500d6")
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", own_server.port))
        asked = f"GET /api/tables/{gm.table}/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {gm.token}"
        stalled.sendall(f"{asked}\r\n\r\n".encode())
        assert stalled.recv(12) == b"HTTP/1.1 200"
        gm.log()
        own_server.stop()
    assert own_server.log.read_text() == ""


def test_stopping_the_server_ends_its_streams_cleanly(own_server, own_client):
    with listening(Gm(own_client), after=1) as events:
        own_server.stop()
        assert list(events) == []
    assert own_server.log.read_text() == ""
    assert {path.name for path in own_server.data.iterdir()} == {"tables.sqlite3", "host.key"}
