"""A table plays a shipped game by today's rules, and any other file as it was brought."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from tables.party import Gm, Member

from boxcars import api

FIXTURES = Path(__file__).parents[1] / "fixtures"
EARLIER = {
    "pathfinder": (FIXTURES / "shipped-pathfinder-2.toml").read_text(),
    "sensation": (FIXTURES / "shipped-sensation-1.toml").read_text(),
}


def played(member):
    return member.ok("GET", "/game")["file"]


@pytest.mark.parametrize("edit", ["", "# Our own.\n"])
@pytest.mark.parametrize("name", EARLIER)
def test_a_stored_copy_is_upgraded_unless_it_was_edited(tmp_path, open_tables, name, edit):
    file = edit + EARLIER[name]
    with closing(sqlite3.connect(tmp_path / "tables.sqlite3")) as db:
        db.executescript((FIXTURES / "tables-2.sql").read_text())
        db.execute("UPDATE games SET file = ?, hash = ?", (file, hashlib.sha256(file.encode()).digest()))
        db.commit()
    with open_tables() as http:
        gm = Member(http, "sample", "gm-token".ljust(32, "0"))
        assert played(gm) == (file if edit else api.game_named(name).text)


@pytest.mark.parametrize("name", EARLIER)
def test_an_earlier_file_that_is_uploaded_today_is_upgraded_too(gm, name):
    gm.post("/games", file="\ufeff" + EARLIER[name].replace("\n", "\r\n"))
    assert played(gm) == api.game_named(name).text


@pytest.mark.parametrize("how", ["name", "file"])
def test_a_table_follows_a_later_change_to_its_shipped_game(open_tables, monkeypatch, how):
    today = api.game_named("pbta").text
    with open_tables() as http:
        gm = Gm(http)
        gm.post("/games", **{how: "pbta" if how == "name" else today})
        vex = gm.seat("Vex")
        vex.ok("PUT", "/sheet", {"boxcars_sheet": 2, "pbta": {}})
    later = today + "\n[sheet.resources.pluck]\nfull = 3\n"
    monkeypatch.setattr(api, "game_named", lambda name: SimpleNamespace(text=later))
    with open_tables() as http:
        vex = Member(http, vex.table, vex.token)
        assert played(vex) == later
        assert "leaves 2" in vex.post("/spends", resource="pluck")["message"]
