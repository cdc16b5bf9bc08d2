"""Schema versions, and disks that fail."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest
from tables.party import Gm, Member

from boxcars.errors import BoxcarsError
from boxcars.tables import limits, schema
from boxcars.tables.database import Database
from boxcars.tables.errands import run_here
from boxcars.tables.refusals import Unavailable
from boxcars.web.tables import Tables

SAMPLE = Path(__file__).parent.parent / "fixtures" / "tables-1.sql"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tables.sqlite3"


@pytest.fixture
def version_1(file):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(SAMPLE.read_text())
    return file


def ask(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_play_goes_on_in_a_version_1_database(version_1, open_tables):
    with open_tables() as http:
        gm, vex = Member(http, "sample", "gm-token"), Member(http, "sample", "vex-token")
        search, guard = (challenge["id"] for challenge in vex.state()["challenges"])
        assert vex.character()["fortune"] == 1
        assert vex.roll("2d6", faces=[6, 6], key="first")["seq"] == 4
        assert gm.post("/reveals", seq=5)["results"][0]["value"] == 17
        assert vex.roll("hc 2", faces=[4, 6, 5], challenge=guard)["challenge"]["outcome"] == "win"
        gm.post("/rounds")
        assert "10 of 10 after 8 hours" in vex.roll("hc 1", faces=[5], challenge=search)["message"]


def test_a_slip_in_a_version_1_database_can_be_struck(version_1, open_tables):
    with open_tables() as http:
        gm, vex = Member(http, "sample", "gm-token"), Member(http, "sample", "vex-token")
        assert [challenge["counted"] for challenge in gm.state()["challenges"]] == [[8, 7], []]
        assert "8 of 10" in gm.post("/strikes", seq=8, refund=True)["message"]
        assert vex.playing()["resources"]["fortune"] == {"left": 2, "full": 2, "objection": None}


def test_play_goes_on_in_a_version_4_database(file, open_tables):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(SAMPLE.with_name("tables-4.sql").read_text())
    with open_tables() as http:
        shipped, own = (Member(http, table, f"{table}-token".ljust(32, "0")) for table in ("shipped", "own"))
        assert shipped.ok("GET", "/game")["name"] == "sensation"
        assert shipped.state()["challenges"][0]["opponent"]["text"] == "sensation 2"
        assert own.post("/draws", deck="safe", count=2)["results"][0]["value"] == 1 + 3


def test_play_goes_on_in_a_version_2_database(file, open_tables):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(SAMPLE.with_name("tables-2.sql").read_text())
    with open_tables() as http:
        gm, vex = (Member(http, "sample", token.ljust(32, "0")) for token in ("gm-token", "vex-token"))
        assert vex.state()["initiative"]["entries"] == [{"name": "Vex", "value": 2, "player": 2}]
        assert "0 of 5" in gm.post("/strikes", seq=6, refund=True)["message"]
        assert vex.playing()["resources"]["grit"]["left"] == 2
        draws = [vex.log()[6], gm.post("/draws", deck="fate", count=2)]
        cards = [card["face"] for draw in draws for card in draw["results"][0]["dice"]]
        assert sorted(cards) == ["crow", "key", "well"]


def test_a_start_waits_for_another_process_that_is_making_the_file(file, monkeypatch):
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        monkeypatch.setattr("time.sleep", lambda _: other.rollback())
        Database(file.parent).close()
    assert ask(file, "PRAGMA journal_mode") == [("wal",)]


def test_a_migration_runs_once_and_keeps_the_log(version_1, open_tables, monkeypatch):
    events = ask(version_1, "SELECT table_id, seq, public, secret, reveals FROM events")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("ALTER TABLE tables ADD motto TEXT",)))
    for _ in range(2):
        with open_tables():
            assert ask(version_1, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert ask(version_1, "SELECT motto FROM tables") == [(None,)]
    assert ask(version_1, "SELECT table_id, seq, public, secret, reveals FROM events") == events


def test_a_migration_that_fails_leaves_the_old_version(version_1, monkeypatch):
    before = ask(version_1, "SELECT sql FROM sqlite_master")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DROP TABLE keys", "NOT SQL")))
    with pytest.raises(sqlite3.OperationalError):
        Tables(version_1.parent, run_here)
    assert ask(version_1, "PRAGMA user_version") == [(1,)]
    assert ask(version_1, "SELECT sql FROM sqlite_master") == before


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
@pytest.mark.parametrize(
    ("change", "complaint"),
    [("user_version = 99", "newer Boxcars"), ("application_id = 7", "not a Boxcars database")],
)
def test_a_database_that_is_not_this_releases_is_left_untouched(version_1, journal, change, complaint):
    ask(version_1, f"PRAGMA journal_mode = {journal}")
    ask(version_1, f"PRAGMA {change}")
    before = version_1.read_bytes()
    with pytest.raises(BoxcarsError, match=complaint):
        Tables(version_1.parent, run_here)
    assert version_1.read_bytes() == before


def test_a_damaged_file_is_left_untouched(file):
    file.write_text("shopping list\n" * 100)
    with pytest.raises(BoxcarsError, match="damaged"):
        Tables(file.parent, run_here)
    assert file.read_text() == "shopping list\n" * 100


def test_a_file_in_place_of_the_folder_is_explained(file):
    file.touch()
    with pytest.raises(BoxcarsError, match="--data"):
        Tables(file, run_here)


@pytest.mark.parametrize("statement", ["UPDATE events SET public = '{}'", "DELETE FROM events"])
def test_the_database_itself_keeps_the_log_from_changing(gm, file, statement):
    with pytest.raises(sqlite3.IntegrityError, match="only grows"):
        ask(file, statement)


@pytest.mark.parametrize(
    ("trouble", "repair", "complaint"),
    [
        ("max_page_count = 1", "max_page_count = 100000", "the disk is full"),
        ("query_only = ON", "query_only = OFF", "read-only"),
    ],
)
def test_a_disk_that_fails_in_play_costs_nothing(http, vex, file, trouble, repair, complaint):
    """With these settings SQLite fails as on a full or a read-only disk, even for root."""
    roll = {"text": "hc 99 fortune", "key": "k"}
    before = vex.play().log(), vex.character()
    writer = http.tables._host.database._writer
    writer.execute(f"PRAGMA {trouble}")
    message = vex.refused(503, "/rolls", **roll)
    assert message.startswith("Nothing was rolled or changed")
    assert complaint in message
    assert (vex.log(), vex.character()) == before
    writer.execute(f"PRAGMA {repair}")
    assert vex.post("/rolls", **roll)["seq"] == len(before[0]) + 1
    assert ask(file, "PRAGMA integrity_check") == [("ok",)]


def write_together(folder, *names):
    """Queues a write for each name behind a held writer. Gives their outcomes, and the number of commits."""
    database, gate, statements = Database(folder), threading.Event(), []
    database._writer.execute("PRAGMA max_page_count = 100")
    database._writer.set_trace_callback(statements.append)

    def add(db, name):
        db.execute("INSERT INTO tables (id, name, invite_hash) VALUES (?, ?, '')", (name[:9], name))
        if name == "refused":
            raise BoxcarsError("No.")
        return name

    async def race():
        database._thread.submit(gate.wait)
        writes = asyncio.gather(
            *(database.write(lambda db, name=name: add(db, name)) for name in names), return_exceptions=True
        )
        await asyncio.sleep(0)
        gate.set()
        return await writes

    with closing(database):
        return asyncio.run(race()), statements.count("COMMIT")


def test_queued_writes_share_a_commit_and_a_refusal_undoes_only_its_own(file):
    (first, refused, last), commits = write_together(file.parent, "first", "refused", "last")
    assert (first, type(refused), last, commits) == ("first", BoxcarsError, "last", 1)
    assert ask(file, "SELECT name FROM tables ORDER BY name") == [("first",), ("last",)]


def test_when_a_shared_commit_fails_none_of_its_writes_is_acknowledged(file):
    outcomes, _ = write_together(file.parent, "first", "too big" * 100_000, "last")
    assert [type(outcome) for outcome in outcomes] == [Unavailable] * 3
    assert ask(file, "SELECT name FROM tables") == []


# File modes do not bind root, so the child gives root up once it has imported what it needs.
SERVE_AS_A_USER = """
import asyncio, os, pathlib, sys
import httpx
from boxcars.errors import BoxcarsError
from boxcars.web.app import create_app

async def visit(app):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://boxcars.test") as http:
        for answer in await http.post("/api/tables"), await http.get("/api/tables/sample/log"):
            print(answer.status_code, answer.text)

if os.getuid() == 0:
    os.seteuid(65534)
try:
    app = create_app(pathlib.Path(sys.argv[1]))
except BoxcarsError as error:
    sys.exit(error.message)
os.seteuid(os.getuid())
asyncio.run(visit(app))
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


def serve_read_only(database, folder_mode, data=""):
    ask(database, "PRAGMA journal_mode = WAL")
    # Not under tmp_path, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copy(database, folder))
        file.chmod(0o444)
        file.parent.chmod(folder_mode)
        command = [sys.executable, "-c", SERVE_AS_A_USER, file.parent / data]
        child = subprocess.run(command, capture_output=True, text=True)
        assert file.read_bytes() == database.read_bytes()
        assert folder in child.stderr, "the host is told where"
        assert folder not in child.stdout, "and a visitor is not"
        return child


@posix
@pytest.mark.parametrize(("folder_mode", "data"), [(0o555, ""), (0o777, ""), (0o555, "new")])
def test_with_read_only_data_the_server_starts_and_the_tables_say_why_not(version_1, folder_mode, data):
    child = serve_read_only(version_1, folder_mode, data)
    answers = child.stdout.splitlines()
    assert [answer[:3] for answer in answers] == ["503", "503"], child.stderr
    assert all("read-only" in answer for answer in answers)


@posix
def test_a_newer_database_is_refused_in_a_read_only_folder_too(version_1):
    ask(version_1, "PRAGMA user_version = 99")
    child = serve_read_only(version_1, 0o555)
    assert (child.returncode, child.stdout) == (1, "")
    assert "newer Boxcars" in child.stderr


def test_only_the_gm_deletes_a_table_and_nothing_of_it_stays(version_1, open_tables, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 2)
    with open_tables() as http:
        gm, vex, other = Member(http, "sample", "gm-token"), Member(http, "sample", "vex-token"), Gm(http)
        assert vex.send("DELETE", "").status_code == 403
        assert gm.ok("DELETE", "") == {}
        assert [member.send("GET", "/log").status_code for member in (gm, vex, other)] == [401, 401, 200]
        assert len(other.log()) == len(Gm(http).log()) == 1
    with closing(sqlite3.connect(version_1)) as db:
        assert "'sample'" not in "".join(db.iterdump())
