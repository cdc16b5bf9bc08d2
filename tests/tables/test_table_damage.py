"""A database that is damaged, or kept where it cannot be safe."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from tables.party import Gm, Member

from boxcars.errors import BoxcarsError
from boxcars.tables.errands import run_here
from boxcars.web.tables import Tables

PAGE = 4096


@pytest.fixture
def played(open_tables, tmp_path):
    """A closed database with short and long events: its file, its GM and its export."""
    with open_tables() as http:
        gm = Gm(http)
        for count in (1, 150, 2, 90):
            gm.roll(f"{count}d6")
        return tmp_path / "tables.sqlite3", gm, gm.ok("GET", "/log.json")


def test_with_any_page_zeroed_the_server_does_not_start(played):
    file = played[0]
    whole = file.read_bytes()
    with closing(sqlite3.connect(file)) as db:
        [(free,)] = db.execute("PRAGMA freelist_count")
    assert free == 0
    for start in range(0, len(whole), PAGE):
        file.write_bytes(damaged := whole[:start] + bytes(PAGE) + whole[start + PAGE :])
        with pytest.raises(BoxcarsError, match="damaged"):
            Tables(file.parent, run_here)
        assert file.read_bytes() == damaged


@pytest.mark.parametrize("export", ["/log.json", "/log.csv"])
@pytest.mark.parametrize(
    "damage",
    ["UPDATE events SET public = substr(public, 1, 99) WHERE seq = 5", "DELETE FROM events WHERE seq = 3"],
)
def test_damage_in_play_is_never_exported_and_stops_the_rolls(played, open_tables, export, damage):
    file, gm, whole = played
    with open_tables() as http:
        gm = Member(http, gm.table, gm.token)
        assert gm.ok("GET", "/log.json") == whole
        with closing(sqlite3.connect(file)) as db:
            db.executescript(f"DROP TRIGGER events_never_change; DROP TRIGGER events_never_leave; {damage}")
        response = gm.send("GET", export)
        assert (response.status_code, "damaged" in response.text) == (503, True)
        assert "damaged" in gm.refused(503, "/rolls", text="d6")


def test_the_journal_shrinks_after_a_long_read(gm, tmp_path):
    journal = tmp_path / "tables.sqlite3-wal"
    with closing(sqlite3.connect(tmp_path / "tables.sqlite3", isolation_level=None)) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM events")
        while journal.stat().st_size < 9_000_000:
            gm.roll("500d6")
    for _ in range(3):
        gm.roll("d6")
    assert journal.stat().st_size <= 8_000_000


def test_a_windows_network_share_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "resolve", lambda _: PureWindowsPath(r"\\nas\games\boxcars"))
    with pytest.raises(BoxcarsError, match=r"network share.*--data"):
        Tables(tmp_path, run_here)
