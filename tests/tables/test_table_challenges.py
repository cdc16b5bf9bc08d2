"""Opposed rolls and cumulative tasks."""

import pytest


@pytest.fixture
def guard(gm):
    """Two successes, and a total of 14."""
    return gm.post("/opposed", name="The guard", text="hc 3 # alert", faces=[1, 5, 6, 2])["challenge"]["id"]


@pytest.fixture
def search(gm):
    return gm.post("/tasks", name="The search", goal=10, time=4, unit="hours")["challenge"]["id"]


def board(member, *names):
    [challenge] = member.state()["challenges"]
    return [challenge[name] for name in names]


@pytest.mark.parametrize(
    ("text", "faces", "outcome"),
    [
        ("hc 3", [5, 5, 5], "win"),
        ("hc 2", [4, 6, 5], "win"),
        ("/r hc 3 # tiptoe", [5, 5, 4], "tie"),
        ("hc 3", [5, 5, 3], "lose"),
        ("hc 5", [4, 4, 4, 4, 5], "lose"),
    ],
)
def test_successes_decide_and_then_totals(vex, guard, text, faces, outcome):
    assert vex.roll(text, faces=faces, challenge=guard)["challenge"]["outcome"] == outcome


def test_the_opponent_rolls_once_and_each_player_once(gm, vex, guard):
    assert "15 beats 14" in vex.roll("hc 2", faces=[4, 6, 5], challenge=guard)["challenge"]["verdict"]
    assert "settled" in vex.refused(409, "/rolls", text="hc 2", challenge=guard)
    assert "rolls once" in gm.refused(409, "/rolls", text="hc 3", challenge=guard)


def test_a_tie_stays_open_for_the_next_round(gm, vex, moth, guard):
    vex.roll("hc 3", faces=[5, 5, 4], challenge=guard)
    moth.roll("hc 1", faces=[1], challenge=guard)
    assert "Vex tied" in vex.refused(409, "/rolls", text="hc 3", challenge=guard)
    gm.roll("hc 3", faces=[1, 1, 1], challenge=guard)
    assert gm.state()["round"] == 2
    moth.refused(409, "/rolls", text="hc 1", challenge=guard)
    vex.roll("hc 1", faces=[5], challenge=guard)
    [entries] = board(gm, "entries")
    assert {entry["name"]: (entry["round"], entry["outcome"]) for entry in entries} == {
        "Moth": (1, "lose"),
        "Vex": (2, "win"),
    }


def test_a_reroll_replaces_a_loss(vex, guard):
    lost = vex.play().roll(action={"quality": "Reflex"}, faces=[1, 1], challenge=guard)
    vex.roll(reroll=lost["seq"], faces=[4, 6, 5])
    assert [entry["outcome"] for entry in board(vex, "entries")[0]] == ["win"]


def test_any_game_can_be_opposed(gm, vex):
    ogre = gm.post("/opposed", name="Ogre", text="d20+3", faces=[9])["seq"]
    assert vex.roll("d20", faces=[13], challenge=ogre)["challenge"]["outcome"] == "win"


def test_only_like_is_compared_with_like(gm, vex, guard):
    assert "count different things" in vex.refused(400, "/rolls", text="2d6+1", challenge=guard)
    assert board(gm, "entries") == [[]]
    assert vex.roll("3d6 count>=5", faces=[5, 5, 5], challenge=guard)["challenge"]["outcome"] == "win"


def test_a_side_may_have_no_dice(gm, vex):
    door = gm.post("/opposed", name="The door", text="2")["seq"]
    verdict = vex.roll("sensation 0", challenge=door)["challenge"]["verdict"]
    assert verdict.startswith("Vex loses to The door: 0 successes against 2")


@pytest.mark.parametrize("text", ["hc 1 vs hc 1", "2x hc 1", "hc 3 until 2"])
def test_a_side_is_one_plain_roll(gm, vex, guard, text):
    gm.refused(400, "/opposed", name="Other", text=text)
    vex.refused(400, "/rolls", text=text, challenge=guard)
    assert board(gm, "entries") == [[]]


def test_a_task_adds_up_over_members_rounds_and_evenings(gm, vex, moth, search):
    vex.roll("hc 2", faces=[5, 5], challenge=search)
    assert "this round" in vex.refused(409, "/rolls", text="hc 2", challenge=search)
    moth.roll("hc 2", faces=[5, 1], challenge=search)
    gm.roll("2x hc 2", faces=[5, 5, 5, 5], challenge=search)
    gm.roll("hc 2", faces=[5, 5], challenge=search)
    assert board(vex, "progress", "round", "time_spent") == [9, 1, "4 hours"]
    # Rounds in which no one searches take none of the task's time.
    for path in ("/rounds", "/rounds", "/evenings"):
        gm.post(path)
    verdict = vex.roll("hc 2", faces=[5, 1], challenge=search)["challenge"]["verdict"]
    assert verdict == "The search is finished, with 10 of 10 after 8 hours."
    assert "finished" in moth.refused(409, "/rolls", text="hc 2", challenge=search)


def test_a_reroll_replaces_its_share_of_a_task(vex, moth, search):
    first = vex.play().roll(action={"quality": "Perception"}, faces=[5, 5], challenge=search)
    moth.roll("hc 1", faces=[5], challenge=search)
    vex.roll(reroll=first["seq"], faces=[5, 1])
    assert board(vex, "progress", "time_spent") == [2, "4 hours"]


def test_a_task_takes_whole_numbers(vex, search):
    assert "whole numbers" in vex.refused(400, "/rolls", text="d6/2", faces=[3], challenge=search)
    assert board(vex, "progress", "time_spent") == [0, "0 hours"]


def test_a_tie_takes_one_round_whichever_comes_first(gm, vex, guard):
    vex.roll("hc 3", faces=[5, 5, 4], challenge=guard)
    gm.post("/rounds")
    gm.roll("hc 3", faces=[1, 1, 1], challenge=guard)
    assert gm.state()["round"] == 2


def test_a_struck_roll_stays_in_the_log_and_its_player_rolls_again(gm, vex, guard):
    slip = vex.play().roll("hc 0 fortune", faces=[1, 1, 1], challenge=guard)
    before = vex.log()
    struck = gm.post("/strikes", seq=slip["seq"], refund=True)
    assert vex.log() == [*before, struck]
    assert (board(gm, "entries"), vex.character()["fortune"]) == ([[]], 2)
    assert "given back already" in gm.refused(409, "/strikes", seq=slip["seq"], refund=True)
    assert "nothing to strike" in gm.refused(409, "/strikes", seq=slip["seq"])
    assert "opponent's roll" in gm.refused(409, "/strikes", seq=guard)
    assert vex.roll("hc 0 fortune", faces=[5, 5, 5], challenge=guard)["challenge"]["outcome"] == "win"


def test_a_point_from_an_earlier_evening_is_not_given_back(gm, vex):
    seq = vex.play().roll("hc 1 fortune")["seq"]
    gm.post("/evenings")
    assert "another evening" in gm.refused(409, "/strikes", seq=seq, refund=True)


def test_a_roll_is_counted_afterwards_once_and_only_if_it_compares(gm, vex, guard):
    damage, sneak = vex.roll("2d6+1")["seq"], vex.play().roll("hc 2", faces=[1, 1])["seq"]
    assert board(gm, "entries") == [[]]
    assert "different things" in gm.refused(400, "/counts", seq=damage, challenge=guard)
    assert gm.post("/counts", seq=sneak, challenge=guard)["challenge"]["outcome"] == "lose"
    assert "already" in gm.refused(409, "/counts", seq=sneak, challenge=guard)
    again = vex.roll(reroll=sneak, faces=[4, 6, 5])
    assert (again["challenge"]["outcome"], board(gm, "counted")) == ("win", [[again["seq"]]])
    assert "replaced" in gm.refused(409, "/counts", seq=sneak, challenge=guard)


def test_striking_from_a_task_takes_back_its_gain_and_any_round_that_it_alone_made(gm, vex, moth, search):
    first = vex.roll("3", challenge=search)["seq"]
    gm.post("/rounds")
    second, third = (member.roll(text, challenge=search)["seq"] for member, text in ((vex, "2"), (moth, "5")))
    standings = [board(gm, "progress", "time_spent")]
    for seq in (first, third, second):
        gm.post("/strikes", seq=seq)
        standings.append(board(gm, "progress", "time_spent"))
    assert standings == [[10, "8 hours"], [7, "4 hours"], [2, "4 hours"], [0, "0 hours"]]
    assert "5 of 10 after 4 hours" in gm.post("/counts", seq=third, challenge=search)["message"]
    assert vex.roll("1", challenge=search)["challenge"]["progress"] == 6


def test_the_gm_sets_a_tasks_progress_and_play_goes_on_from_there(gm, vex, search):
    gm.roll("12", challenge=search)
    assert "from 12" in gm.post("/progress", challenge=search, progress=4)["message"]
    assert vex.roll("1", challenge=search)["challenge"]["progress"] == 5


def test_a_cleared_challenge_takes_no_rolls_and_makes_room(gm, vex, guard):
    for _ in range(9):
        gm.post("/opposed", name="Another", text="d6")
    assert "Clear one" in gm.refused(409, "/opposed", name="Too many", text="d6")
    gm.ok("DELETE", f"/challenges/{guard}")
    assert "not on the table" in vex.refused(409, "/rolls", text="hc 2", challenge=guard)
    gm.post("/opposed", name="Room again", text="d6")


def test_the_state_says_who_may_roll_and_how_a_ties_next_round_begins(gm, vex, moth):
    def standing():
        state = vex.state()
        return state["challenges"][0]["awaits"], state["rematch"]

    guard = gm.post("/opposed", name="The guard", text="1d6 Halt", dialect="roll20", faces=[3])["seq"]
    assert standing() == ([vex.id, moth.id], None)
    vex.roll("1d6", faces=[3], challenge=guard)
    rematch = {"challenge": guard, "name": "The guard", "text": "1d6", "dialect": "roll20"}
    assert standing() == ([moth.id], rematch)
    gm.roll(**rematch)
    assert (standing(), vex.state()["round"]) == (([vex.id, moth.id], None), 2)
