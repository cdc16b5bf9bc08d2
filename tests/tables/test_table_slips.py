"""What goes wrong in an evening: forgotten rolls, mistaken re-rolls, and players who leave or lose a seat."""

import csv
import io
import json
from pathlib import Path

import pytest
from tables.party import Member


@pytest.fixture
def guard(gm):
    """Two successes, and a total of 14."""
    return gm.post("/opposed", name="The guard", text="hc 3", faces=[1, 5, 6, 2])["challenge"]["id"]


@pytest.fixture
def search(gm):
    return gm.post("/tasks", name="The search", goal=20, time=4, unit="hours")["challenge"]["id"]


def board(member, *names):
    [challenge] = member.state()["challenges"]
    return [challenge[name] for name in names]


@pytest.mark.parametrize("clock", ["/rounds", "/evenings"])
def test_a_forgotten_roll_counts_in_the_round_in_which_it_was_made(gm, vex, moth, search, clock):
    forgotten = vex.roll("2")["seq"]
    moth.roll("3", challenge=search)
    gm.post(clock)
    assert "5 of 20 after 4 hours" in gm.post("/counts", seq=forgotten, challenge=search)["message"]
    assert "6 of 20 after 8 hours" in vex.roll("1", challenge=search)["message"]


def test_a_round_in_which_everyone_forgot_takes_its_time_once(gm, vex, moth, search):
    forgotten = [member.roll("2")["seq"] for member in (vex, moth)]
    gm.post("/rounds")
    vex.roll("1", challenge=search)
    notes = [gm.post("/counts", seq=seq, challenge=search)["challenge"] for seq in forgotten]
    assert [note["round"] for note in notes] == [1, 1]
    assert board(gm, "progress", "time_spent", "awaits") == [5, "8 hours", [gm.id, moth.id]]


def test_the_gm_says_in_which_round_a_roll_counts(gm, vex, moth, search):
    moth.roll("3", challenge=search)
    gm.post("/rounds")
    late, second = vex.roll("2")["seq"], moth.roll("1")["seq"]
    assert "from 1 to 2" in gm.refused(400, "/counts", seq=late, challenge=search, round=3)
    assert "5 of 20 after 4 hours" in gm.post("/counts", seq=late, challenge=search, round=1)["message"]
    assert "has a roll in round 1" in gm.refused(409, "/counts", seq=second, challenge=search, round=1)
    assert "6 of 20 after 8 hours" in gm.post("/counts", seq=second, challenge=search, round=2)["message"]
    assert "this round" in moth.refused(409, "/rolls", text="1", challenge=search)


def test_the_gm_sets_the_time_and_it_runs_on_from_there(gm, vex, search):
    vex.roll("3", challenge=search)
    assert "3 of 20 after 1 hour." in gm.post("/progress", challenge=search, spent=1)["message"]
    gm.post("/rounds")
    assert "4 of 20 after 5 hours" in vex.roll("1", challenge=search)["message"]
    assert "or both" in gm.refused(400, "/progress", challenge=search)


def test_a_roll_of_an_earlier_evening_is_struck_though_its_fortune_has_come_back(gm, vex, search):
    seq = vex.play().roll("hc 0 fortune", faces=[5, 5, 1], challenge=search)["seq"]
    gm.post("/evenings")
    assert "nothing is given back" in gm.post("/strikes", seq=seq, refund=True)["message"]
    assert (board(gm, "progress"), vex.character()["fortune"]) == ([0], 2)


@pytest.mark.parametrize("is_aimed", [True, False])
def test_when_a_reroll_is_struck_the_first_roll_wins_again(gm, vex, guard, is_aimed):
    first = vex.play().roll("hc 3", faces=[5, 5, 5], challenge=guard if is_aimed else None)["seq"]
    if not is_aimed:
        gm.post("/counts", seq=first, challenge=guard)
    won = board(gm, "entries", "counted")
    again = vex.roll(reroll=first, faces=[1, 1, 1])["seq"]
    struck = gm.post("/strikes", seq=again, refund=True)
    assert (struck["restores"], "Vex beats The guard" in struck["message"]) == (first, True)
    assert (board(gm, "entries", "counted"), vex.character()["fortune"]) == (won, 2)
    assert vex.state()["rerollable"] == first


def test_a_struck_reroll_leaves_a_task_as_it_was_and_both_never_count(gm, vex, search):
    first = vex.play().roll("hc 3", faces=[5, 5, 5], challenge=search)["seq"]
    again = vex.roll(reroll=first, faces=[5, 1, 1])["seq"]
    gm.post("/rounds")
    assert "3 of 20 after 4 hours" in gm.post("/strikes", seq=again)["message"]
    assert "Strike that first" in gm.refused(409, "/counts", seq=again, challenge=search, round=2)
    gm.post("/strikes", seq=first)
    assert "1 of 20 after 4 hours" in gm.post("/counts", seq=again, challenge=search)["message"]
    assert "replaced" in gm.refused(409, "/counts", seq=first, challenge=search, round=2)


def test_a_rehearsed_correction_tells_its_effect_and_changes_nothing(gm, vex, moth, search):
    aimed, forgotten = vex.roll("3", challenge=search)["seq"], moth.roll("2")["seq"]
    for path, body in [
        ("/counts", {"seq": forgotten, "challenge": search}),
        ("/strikes", {"seq": aimed}),
        ("/progress", {"challenge": search, "spent": 9}),
    ]:
        before = gm.state()
        told = gm.post(path, **body, rehearse=True)
        assert gm.state() == before
        assert told == {"message": gm.post(path, **body)["message"]}
    assert gm.post("/opposed", name="Peek", text="d6", rehearse=True) == {}


def test_a_challenge_does_not_wait_for_a_tied_player_who_was_removed(gm, vex, moth, guard):
    vex.roll("hc 3", faces=[5, 5, 4], challenge=guard)
    gm.ok("DELETE", f"/players/{vex.id}")
    assert (board(gm, "is_tied", "awaits"), gm.state()["rematch"]) == ([False, [moth.id]], None)


def test_the_csv_marks_what_was_overruled_and_by_what(gm, vex, search):
    first = vex.play().roll("hc 1", faces=[5], challenge=search)["seq"]
    again = vex.roll(reroll=first, faces=[1])["seq"]

    def marks():
        rows = csv.DictReader(io.StringIO(vex.send("GET", "/log.csv").content.decode("utf-8-sig")))
        return [(row["kind"], row["status"], row["refers_to"]) for row in rows][first - 1 :]

    assert marks() == [("roll", "replaced", ""), ("roll", "", str(first))]
    gm.post("/strikes", seq=again)
    assert marks() == [("roll", "", ""), ("roll", "struck", str(first)), ("strike", "", str(again))]


def test_a_new_link_leads_to_the_same_seat_and_the_old_one_stops(gm, vex, http):
    vex.ok(
        "PUT", "/sheet", {"boxcars_sheet": 2, "saved": [{"name": "Axe", "text": "d8"}], "hellcrashers": {}}
    )
    vex.roll("hc 1 fortune")
    before = vex.id, vex.ok("GET", "/sheet"), vex.character()
    assert "new link" in gm.try_to_seat("Vex").json()["error"]["message"]
    back = Member(http, gm.table, gm.post(f"/players/{vex.id}/seat")["token"])
    assert (back.id, back.ok("GET", "/sheet"), back.character()) == before
    assert vex.send("GET", "").status_code == 401
    assert (gm.log()[-1]["kind"], back.token in json.dumps(gm.log())) == ("seat", False)
    assert "boxcars recover" in gm.refused(409, f"/players/{gm.id}/seat")


def test_a_saved_roll_keeps_its_dialect(vex):
    file = json.loads((Path(__file__).parents[1] / "fixtures" / "sheet-3.json").read_text())
    assert vex.ok("PUT", "/sheet", file) == file | {"hellcrashers": None}
    [saved] = vex.state()["saved"]
    assert saved["takes_number"]
    rolled = vex.roll(saved["text"], dialect=saved["dialect"], number=3, faces=[3, 4, 5])
    assert rolled["results"][0]["value"] == 2  # to Roll20, >4 counts a 4
    file["saved"][0] |= {"text": "d6", "dialect": "klingon"}
    assert vex.send("PUT", "/sheet", file).status_code == 400


@pytest.mark.parametrize("is_counted", [True, False])
def test_the_reroll_of_a_revealed_whisper_is_open_only_if_a_challenge_would_show_it(
    gm, vex, moth, is_counted
):
    search = gm.post("/tasks", name="The search", goal=9, time=1, unit="hours")["seq"]
    first = vex.play().roll("hc 2", faces=[1, 1], whisper=True)["seq"]
    vex.post("/reveals", seq=first)
    if is_counted:
        gm.post("/counts", seq=first, challenge=search)
        assert "as open" in vex.refused(400, "/rolls", reroll=first, whisper=True)
    vex.roll(reroll=first, faces=[5, 5])
    seen = "results" in moth.log()[-1], moth.state()["challenges"][0]["progress"]
    assert seen == ((True, 2) if is_counted else (False, 0))
