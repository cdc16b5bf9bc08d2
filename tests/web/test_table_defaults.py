"""With no setting changed, strangers open no table, hidden rolls stay hidden, and no edit is lost."""

import os
import re
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from web.table_player import PHONE, Person

OMENS = (Path(__file__).parents[2] / "examples" / "omens.toml").read_text()
PROXIED = {"X-Forwarded-For": "192.0.2.7"}


def host_key(server):
    return (server.data / "host.key").read_text().strip()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "dice.example.org"},
        {"Host": "localhost.example.org"},
        {"Host": "192.0.2.1:8000"},
        PROXIED,
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.7"},
        {"X-Real-IP": "192.0.2.7"},
    ],
)
def test_from_elsewhere_opening_takes_the_key_and_joining_does_not(server, client, headers):
    def opening(key):
        return client.post(
            "/api/tables", json={"name": "T"}, headers=headers | {"Authorization": f"Bearer {key}"}
        )

    assert client.post("/api/tables", json={"name": "T"}, headers=headers).status_code == 403
    assert opening("guess").status_code == 403
    table = opening(host_key(server)).json()
    joining = {"invite": table["invite"], "name": "Vex"}
    assert client.post(f"/api/tables/{table['id']}/players", json=joining, headers=headers).status_code == 200


@pytest.mark.parametrize("name", ["localhost:8000", "127.0.0.1", "[::1]:8000"])
def test_this_machine_needs_no_key(client, name):
    assert client.post("/api/tables", json={"name": "T"}, headers={"Host": name}).status_code == 200


def test_the_page_remembers_the_key_of_the_printed_link_through_a_restart(own_server, new_page):
    link = re.search(r"http\S+#host=\S+", own_server.process.stdout.readline())[0]
    gm = Person(new_page(extra_http_headers=PROXIED))
    gm.page.goto(link)
    expect(gm.page).to_have_url(f"{own_server.url}/table")
    gm.page.goto("about:blank")
    own_server.stop()
    own_server.start()
    assert "#id=" in gm.open_table(own_server.url, "Thursday")


def test_a_page_without_the_key_asks_for_it(server, new_page):
    gm = Person(new_page(extra_http_headers=PROXIED, **PHONE))
    gm.page.goto(f"{server.url}/table")
    gm.page.get_by_label("Table name").fill("Thursday")
    gm.press("Open a table")
    expect(gm.page.get_by_role("alert")).to_contain_text("takes the host's key")
    gm.page.get_by_label("The host's key or link").fill(f"http://localhost/table#host={host_key(server)}")
    gm.press("Open a table")
    gm.is_live()


def test_the_server_rolls_where_uvloop_is_installed(own_server, tmp_path, monkeypatch):
    (tmp_path / "uvloop.py").write_text("def new_event_loop():\n    raise ValueError('unexpected kwargs')\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    own_server.stop()
    own_server.start()
    assert httpx.post(f"{own_server.url}/api/roll", json={"text": "d6"}, trust_env=False).status_code == 200


@pytest.mark.parametrize("is_gm", [True, False])
def test_every_dialog_starts_from_the_choice_of_who_sees_a_roll(gm, device, is_gm):
    gm.post("/games", file=OMENS)
    member = gm if is_gm else gm.seat("Vex")
    member.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": [{"name": "Ambush", "text": "1d20 + ?"}]})
    moth, person = gm.seat("Moth"), device(member)
    typed = person.page.get_by_role("region", name="Any roll")
    if is_gm:
        typed.get_by_text("Hidden from the players").click()
    else:
        typed.get_by_label("Who sees it").select_option("whisper")
    person.press("Ambush")
    person.finish("Roll", Number="3")
    person.press("Draw from Fate")
    person.finish("Draw")
    person.press("Weather")
    person.sees_log_up_to(moth.id + 3)
    assert [(event["hidden"], "results" in event) for event in moth.log()[-3:]] == [(True, False)] * 3


def test_a_reduction_follows_its_pool_to_a_new_name(gm, device):
    gm.post("/games", name="sensation")
    vex, rib = gm.seat("Vex"), {"name": "Cracked rib", "dice": 1, "pool": "Brawling"}
    character = {"pools": {"Brawling": 5, "Charm": 2}, "reductions": [rib]}
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 2, "sensation": character})
    person = device(vex)
    person.press("Edit")
    pools = person.dialog.get_by_role("group", name="pool").get_by_label("Name")
    pools.first.fill("Boxing")
    pools.last.fill("Brawling")
    expect(person.dialog.locator("option:checked")).to_have_text("Boxing")
    person.finish("Save the character")
    assert vex.playing()["fields"]["reductions"] == [rib | {"pool": "Boxing"}]


def test_a_characters_edits_outlast_back_and_a_reload(server, gm, device):
    vex = gm.seat("Vex").play()
    person = device(vex, **PHONE)
    person.page.goto(f"{server.url}/table")
    person.page.get_by_role("link", name="Thursday").click()
    person.tab("Dice")
    person.press("Edit")
    person.answer("More Aim")
    person.answer("Add a curse")
    person.dialog.get_by_role("group", name="curse").get_by_label("Name").fill("Evil eye")
    person.page.go_back()
    expect(person.page.get_by_label("Table name")).to_be_visible()
    person.page.go_forward()
    person.page.reload()
    vex.play(stress=2)  # on another device
    person.tab("Dice")
    person.press("Go on editing")
    person.finish("Save the character")
    fields = vex.playing()["fields"]
    assert (fields["qualities"]["Aim"], fields["stress"]) == (3, 2)
    assert fields["curses"] == [{"name": "Evil eye", "quality": None}]
    expect(person.page.get_by_text("not saved")).to_have_count(0)


def test_lines_that_are_pasted_into_the_box_stay_separate_rolls(gm, device):
    person = device(gm)
    person.page.get_by_label("Roll text").evaluate(
        """box => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "d20+5 # to hit\\r\\nd8+3");
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }"""
    )
    person.throw(10, 4)
    assert [result["value"] for result in gm.log()[-1]["results"]] == [15, 7]


def test_a_workers_refusals_reach_the_table_whole(gm):
    assert "The game file" in gm.refused(400, "/games", file="shopping list")
    error = gm.send("POST", "/rolls", {"text": "hc 4 blesed"}).json()["error"]
    assert (error["fixes"], error["start"]) == (["hc 4 blessed"], 5)
    assert gm.send("POST", "/rolls", {"text": "2d6", "faces": []}).json()["error"]["needs"]
