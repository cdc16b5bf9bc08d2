"""Joining, rolling, the log and its exports."""

import csv
import io

import pytest
from tables.party import Gm

from boxcars import api
from boxcars.tables import limits


def test_the_four_routes_need_nothing_but_http(http):
    opened = http.post("/api/tables", json={"name": "Thursday"}).json()
    assert set(opened) == {"id", "invite", "token"}
    table = f"/api/tables/{opened['id']}"
    token = http.post(f"{table}/players", json={"invite": opened["invite"], "name": "Vex"}).json()["token"]
    headers = {"Authorization": f"Bearer {token}"}
    roll = http.post(
        f"{table}/rolls", json={"text": "hc 3", "key": "a", "hidden": False}, headers=headers
    ).json()
    assert (roll["seq"], roll["by"], roll["real"]) == (3, "Vex", False)
    assert http.get(f"{table}/log?after=2", headers=headers).json() == {"events": [roll], "more": False}
    assert http.get(f"{table}/log?after=3", headers=headers).json() == {"events": [], "more": False}


def test_a_key_rolls_once(gm, vex):
    first = vex.roll("20d1000", key="k")
    assert vex.roll("20d1000", key="k", hidden=False) == first
    assert "different request" in vex.refused(409, "/rolls", text="d6", key="k")
    assert gm.log()[-1] == first
    # Each player has keys of their own.
    assert gm.roll("20d1000", key="k")["seq"] == first["seq"] + 1


def test_a_refused_roll_leaves_its_key_unused(vex):
    assert "blessed" in vex.refused(400, "/rolls", text="hc 4 blesed", key="k")
    assert vex.roll("hc 4 blessed", key="k")["seq"] == 3


def test_the_stored_faces_replay_the_roll(vex):
    [result] = vex.roll("sensation 6")["results"]
    replay = api.roll_all("sensation 6", faces=[die["face"] for die in result["dice"]])
    assert replay.to_json()["results"] == [result]


def test_the_log_is_read_without_the_engine(vex, monkeypatch):
    rolled = vex.roll("hc 2", faces=[4, 6, 5])
    for name in ("parse", "play"):
        monkeypatch.delattr(api, name)
    assert vex.log()[-1] == rolled


def test_real_dice_are_asked_for_and_marked(vex):
    response = vex.send("POST", "/rolls", {"text": "hc 2", "faces": [4, 6]})
    assert response.json()["error"]["needs"]["count"] == 1
    event = vex.roll("hc 2", faces=[4, 6, 5])
    assert (event["seq"], event["real"], event["results"][0]["tallies"]) == (
        3,
        True,
        {"successes": 2, "total": 15},
    )


def test_dots_in_a_label_or_a_comment_are_no_range(gm):
    assert gm.roll("d6[1..2] # here goes...")["results"][0]["comment"] == "here goes..."


def test_the_log_comes_in_pages(gm, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_EVENTS", 2)
    for _ in range(5):
        gm.roll("d6")
    assert [gm.ok("GET", f"/log?after={after}")["more"] for after in (0, 3, 4)] == [True, True, False]
    assert [event["seq"] for event in gm.log()] == [1, 2, 3, 4, 5, 6]
    assert gm.ok("GET", "/log.json") == {"schema": 1, "events": gm.log()}
    assert len(gm.send("GET", "/log.csv").text.splitlines()) == 7


def test_the_csv_has_a_row_for_each_result_and_no_formula(gm):
    gm.seat("=1+1").roll("-d6; 2d6", faces=[3, 1, 2])
    rows = list(csv.DictReader(io.StringIO(gm.send("GET", "/log.csv").text.removeprefix("\ufeff"))))
    assert [(row["seq"], row["value"], row["faces"]) for row in rows[2:]] == [
        ("3", "-3", "3"),
        ("3", "3", "1 2"),
    ]
    assert "=1+1" in rows[2]["by"]
    assert not [
        cell
        for row in rows
        for name, cell in row.items()
        if name not in ("value", "total") and cell.startswith(("=", "-"))
    ]


def test_a_spreadsheet_reads_the_csv_as_it_was_rolled(gm):
    gm.seat("a;=1+1").roll("1/2; 123456789012345678901234 # ≥")
    file = gm.send("GET", "/log.csv").content
    rows = list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))
    assert [(row["text"], row["value"]) for row in rows[2:]] == [
        ("'1/2", "0.5"),
        ("'123456789012345678901234", "'123456789012345678901234"),
    ]
    assert file.startswith(b"\xef\xbb\xbf")
    assert b',"a;=1+1",' in file


def test_a_comparison_in_the_csv_is_a_word_beside_its_total(gm):
    for face in (9, 10):
        gm.roll("d20+5 >= 15", faces=[face])
    rows = list(csv.DictReader(io.StringIO(gm.send("GET", "/log.csv").text)))
    assert [(row["value"], row["total"]) for row in rows[1:]] == [("failure", "14"), ("success", "15")]
    assert "False" not in str(rows[1]["message"])


def test_a_join_sent_again_with_its_token_finds_the_same_seat(http, gm):
    asked = {"invite": gm.invite, "name": "Vex", "token": "t" * 32}
    answers = [http.post(f"/api/tables/{gm.table}/players", json=asked).json() for _ in range(2)]
    assert answers == [{"token": "t" * 32}] * 2
    assert [player["name"] for player in gm.state()["players"]] == ["GM", "Vex"]
    other = Gm(http)
    for change, status in (({}, 409), ({"token": "short"}, 400)):
        body = asked | {"invite": other.invite} | change
        assert http.post(f"/api/tables/{other.table}/players", json=body).status_code == status


def test_a_table_opened_again_with_its_token_is_the_same_table(http):
    first, again = (http.post("/api/tables", json={"name": "A", "token": "t" * 32}).json() for _ in range(2))
    assert first["id"] == again["id"]
    joined = http.post(f"/api/tables/{first['id']}/players", json={"invite": again["invite"], "name": "Vex"})
    assert joined.status_code == 200


def test_a_receipt_says_whether_ones_own_key_was_used(gm, vex):
    event = vex.roll("d6", key="k")
    assert [member.ok("GET", "/receipt?key=k")["event"] for member in (vex, gm)] == [event, None]


def test_a_rehearsal_asks_for_dice_and_keeps_nothing(vex):
    before = vex.play().log(), vex.character()
    assert "Too few" in vex.refused(400, "/rolls", text="hc 0 fortune", faces=[1, 1, 6], rehearse=True)
    assert vex.roll("hc 0 fortune", faces=[1, 1, 6, 1], rehearse=True) == {}
    assert (vex.log(), vex.character()) == before


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({}, 'needs "text"'),
        ({"text": 3}, "must be a string"),
        ({"text": "d6", "hiden": True}, 'no field "hiden"'),
        ({"text": "d6", "hidden": "no"}, "true or false"),
        ({"text": "d6", "key": "k" * 101}, "100 characters"),
        ({"text": "d6", "faces": [True]}, "whole numbers"),
        ({"text": "d6", "reroll": 1}, 'needs "text"'),
        ({"text": "d6", "challenge": 2**70}, "at most 18 digits"),
        ({"text": "1+" * 250 + "1"}, "500 characters"),
        ({"text": "501d6"}, "500"),
        ({"text": "20x 26d6"}, "500"),
        ({"text": "hc 0..999"}, "no range"),
        ({"text": f"440x d2[{'é' * 30}] vs d2"}, "200 kB"),
        ({"text": "21x d6"}, "at most 20 rolls"),
    ],
)
def test_a_bad_roll_is_explained_and_not_logged(gm, body, complaint):
    assert complaint in gm.refused(400, "/rolls", **body)
    assert len(gm.log()) == 1


@pytest.mark.parametrize("after", ["-1", "x", "1.5", "9" * 30, "²"])
def test_a_bad_cursor_is_explained(gm, after):
    assert gm.send("GET", f"/log?after={after}").status_code == 400


@pytest.mark.parametrize("name", ["vex", " VEX ", "V\u200bex", "gm", "Game master", "the G.M."])
def test_no_one_takes_a_name_that_is_in_use(gm, vex, name):
    assert gm.try_to_seat(name).status_code == 409


def test_twenty_players_fit(gm):
    assert [gm.try_to_seat(f"Player {n}").status_code for n in range(21)] == [200] * 20 + [409]


def test_a_full_server_opens_no_more_tables(http, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 1)
    Gm(http)
    assert "limit of 1 tables" in http.post("/api/tables", json={"name": "One more"}).text


def test_a_full_log_can_still_be_exported_and_a_player_removed(gm, vex, monkeypatch):
    monkeypatch.setattr(limits, "LOG_BYTES", 1_000)
    vex.roll("20d6")
    assert "log is full" in vex.refused(409, "/rolls", text="d6")
    gm.ok("DELETE", f"/players/{vex.id}")
    assert [event["kind"] for event in gm.ok("GET", "/log.json")["events"]] == [
        "opened",
        "joined",
        "roll",
        "removed",
    ]


LONG_SUM = "+".join("1" * 230)


@pytest.mark.parametrize(
    "text",
    [
        f"499x d6+{LONG_SUM} vs d6",
        f"20x {LONG_SUM} until 100000000",
        "{1,1}kh1 until 100000",
        "999x (999x (999x 1 vs 0) vs 0) until 5",
    ],
    ids=["team", "long", "no dice", "nested teams"],
)
def test_a_roll_that_would_hold_up_other_tables_is_stopped(gm, text):
    assert "past the limit" in gm.refused(400, "/rolls", text=text)
    assert gm.roll("20x hc 4 vs hc 3")["seq"] == 2


def test_a_long_task_is_within_the_limit_on_work(gm):
    assert gm.roll("5x hc 3 until 100", faces=[5, 1, 1] * 100)["results"][0]["value"] == 20


@pytest.mark.parametrize(
    ("body", "logged"),
    [
        ({"text": "1d20+5 do I hit?", "dialect": "roll20"}, "1d20+5 do I hit?"),
        ({"text": "1d20+? do I hit?", "dialect": "roll20", "number": 7}, "1d20+7 do I hit?"),
        ({"text": '"Who goes there?"'}, '"Who goes there?"'),
        (
            {"text": '1d20 + ?[why?]; "Who goes there?" # well?', "number": -7},
            '1d20 - 7[why?]; "Who goes there?" # well?',
        ),
    ],
)
def test_only_a_question_mark_in_the_place_of_a_number_is_a_blank(gm, body, logged):
    assert gm.roll(**body)["text"] == logged


def test_a_number_with_no_blank_is_refused_and_so_is_a_blank_with_no_number(gm):
    assert "has no ?" in gm.refused(400, "/rolls", text='"Who goes there?"', number=7)
    assert "takes a number" in gm.refused(400, "/rolls", text="1d20 + ?")
    saved = [{"name": "Hail", "text": '"Who goes there?"'}, {"name": "Hit", "text": "1d20 + ?"}]
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": saved})
    assert [roll["takes_number"] for roll in gm.state()["saved"]] == [False, True]


def test_a_line_break_ends_a_roll(gm):
    text = "d20+5 # to hit\r\nd8+3"
    assert [result["value"] for result in gm.roll(text, faces=[10, 4])["results"]] == [15, 7]
    sheet = gm.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": [{"name": "Attack", "text": text}]})
    assert sheet["saved"][0]["text"] == "d20+5 # to hit\nd8+3"
