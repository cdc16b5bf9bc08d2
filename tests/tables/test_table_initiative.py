"""The order of turns."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from tables.party import Member


def order(member):
    initiative = member.state()["initiative"]
    return [entry["name"] for entry in initiative["entries"]], initiative["turn"]


def test_the_highest_goes_first_and_the_last_turn_starts_a_round(gm, vex, moth):
    vex.roll("d20", faces=[12], initiative=True)
    gm.roll("2x d20", faces=[18, 12], name="Goblin", initiative=True)
    gm.post("/initiative", name="Moth", value=3)
    assert order(vex) == (["Goblin 1", "Vex", "Goblin 2", "Moth"], None)
    for member in (gm, gm, vex, gm):
        moth.refused(403, "/initiative/turns")
        member.post("/initiative/turns")
    assert (order(gm)[1], gm.state()["round"]) == ("Moth", 1)
    moth.post("/initiative/turns")
    assert (order(gm)[1], gm.state()["round"]) == ("Goblin 1", 2)


def test_a_player_rolls_for_one_place_once(gm, vex):
    assert "one roll" in vex.refused(400, "/rolls", text="2x d20", initiative=True)
    assert "whole number" in vex.refused(400, "/rolls", text="d20 >= 5", initiative=True)
    vex.roll("d20", initiative=True)
    assert "already" in vex.refused(409, "/rolls", text="d20", initiative=True)
    gm.post("/initiative/end")
    assert order(gm) == ([], None)
    vex.roll("d20", initiative=True)


def test_the_gms_roll_in_a_players_name_is_that_players_place(gm, vex):
    gm.roll("d20", faces=[12], name="vex", initiative=True)
    assert gm.state()["initiative"]["entries"] == [{"name": "Vex", "value": 12, "player": vex.id}]
    assert "already" in vex.refused(409, "/rolls", text="d20", initiative=True)
    assert "Move them" in gm.refused(409, "/rolls", text="d20 # Vex", initiative=True)
    gm.roll("2x 3 # Vex", initiative=True)
    assert order(gm)[0] == ["Vex", "Vex 2", "Vex 3"]


def test_a_reroll_moves_its_player(gm, vex):
    gm.post("/initiative", name="Ogre", value=1)
    first = vex.play().roll("hc 2", faces=[1, 1], initiative=True)
    vex.roll(reroll=first["seq"], faces=[5, 5])
    assert order(gm)[0] == ["Vex", "Ogre"]


def last_said(member, count):
    return [event["message"] for event in member.log()[-count:]]


def test_a_turn_that_a_reroll_a_strike_or_a_removal_passes_on_is_announced(gm, vex, moth):
    gm.post("/initiative", name="Ogre", value=1)
    vexs = vex.play().roll("hc 3", faces=[5, 5, 5], initiative=True)
    moths = moth.play().roll("hc 2", faces=[1, 1], initiative=True)
    again = moth.roll(reroll=moths["seq"], faces=[5, 5])
    gm.post("/initiative/turns")
    vex.roll(reroll=vexs["seq"], faces=[1, 1, 1])
    assert (last_said(gm, 1), since(gm)) == (["It is the turn of Moth."], gm.state()["seq"])
    gm.post("/strikes", seq=again["seq"])
    assert (last_said(gm, 1), since(gm)) == (["It is the turn of Ogre."], gm.state()["seq"])
    assert next_turns(gm, 2) == ["Vex 1", "Moth 1"]
    gm.ok("DELETE", f"/players/{moth.id}")
    assert last_said(gm, 3) == ["The GM removed Moth.", "Round 2 begins.", "It is the turn of Ogre."]
    assert since(gm) == gm.state()["seq"]


def test_a_drop_below_only_those_who_have_acted_leaves_the_turn_as_it_was(fight):
    begun = fight.post("/initiative/turns")["seq"]
    fight.post("/initiative", name="Ogre", value=14)
    assert "turn" not in fight.post("/initiative", name="Vex", value=13)
    assert fight.post("/initiative/turns", ends=begun)["turn"] == "Bat"


def test_when_someone_leaves_no_turn_is_lost_or_doubled(gm, vex):
    for value, name in enumerate(("Rat", "Bat", "Vex", "Ogre")):
        gm.post("/initiative", name=name, value=value)
    for _ in range(2):
        gm.post("/initiative/turns")
    gm.ok("DELETE", f"/players/{vex.id}")
    assert order(gm) == (["Ogre", "Bat", "Rat"], "Bat")
    gm.post("/initiative/turns")
    assert gm.post("/initiative", name="Rat")["message"].endswith("It is the turn of Ogre.")
    assert (order(gm), gm.state()["round"]) == ((["Ogre", "Bat"], "Ogre"), 2)


@pytest.fixture
def fight(gm, vex):
    """It is Ogre's turn, and then come Vex, Bat and Rat."""
    for name, value in {"Ogre": 20, "Vex": 15, "Bat": 10, "Rat": 5}.items():
        gm.post("/initiative", name=name, value=value)
    gm.post("/initiative/turns", ends=0)
    return gm


def since(member):
    return member.state()["initiative"]["since"]


def next_turns(gm, count):
    """The next turns, each as its name and its round."""
    return [f"{gm.post('/initiative/turns')['turn']} {gm.state()['round']}" for _ in range(count)]


def test_two_who_end_one_turn_together_pass_it_once(fight, vex):
    fight.refused(409, "/initiative/turns", ends=0)
    begun = fight.post("/initiative/turns", ends=since(fight))["seq"]
    vex.post("/initiative/turns", ends=begun)
    for late in (fight, vex):
        assert "turn of Bat" in late.refused(409, "/initiative/turns", ends=begun)
    assert order(vex)[1] == "Bat"


def test_a_turn_is_not_taken_for_the_same_one_s_turn_in_the_next_round(gm):
    gm.post("/initiative", name="Ogre", value=20)
    first = gm.post("/initiative/turns")["seq"]
    gm.post("/initiative/turns", ends=first)
    assert "earlier turn" in gm.refused(409, "/initiative/turns", ends=first)
    assert gm.state()["round"] == 2


def test_a_turn_outlasts_a_new_name_but_not_a_delay_or_a_lost_player(fight, vex):
    ogres = since(fight)
    fight.post("/initiative", name="Ogre", rename="Chief")
    assert since(fight) == ogres
    vexs = fight.post("/initiative", name="Chief", value=1)["seq"]
    fight.refused(409, "/initiative/turns", ends=ogres)
    assert since(fight) == vexs
    fight.ok("DELETE", f"/players/{vex.id}")
    fight.refused(409, "/initiative/turns", ends=vexs)
    bats = since(fight)
    assert fight.post("/initiative/turns", ends=bats)["turn"] == "Rat"
    fight.refused(409, "/initiative/turns", ends=bats)


def test_a_step_back_returns_a_turn_and_begins_no_round_twice(fight):
    assert "no earlier turn" in fight.refused(409, "/initiative/back")
    first = since(fight)
    assert next_turns(fight, 4)[-1] == "Ogre 2"
    fight.refused(409, "/initiative/back", ends=first)
    assert [fight.post("/initiative/back", ends=since(fight))["turn"] for _ in range(2)] == ["Rat", "Bat"]
    assert next_turns(fight, 6) == ["Rat 2", "Ogre 2", "Vex 2", "Bat 2", "Rat 2", "Ogre 3"]


@pytest.mark.parametrize(
    ("name", "value", "now", "then"),
    [
        ("Vex", 7, "Bat", ["Vex 1", "Rat 1", "Ogre 2", "Bat 2"]),
        ("Vex", 1, "Bat", ["Rat 1", "Vex 1", "Ogre 2", "Bat 2"]),
        ("Vex", 12, "Vex", ["Bat 1", "Rat 1", "Ogre 2", "Vex 2"]),
        ("Vex", 30, "Vex", ["Bat 1", "Rat 1", "Vex 2", "Ogre 2"]),
        ("Ogre", 1, "Vex", ["Bat 1", "Rat 1", "Vex 2", "Bat 2"]),
        ("Rat", 30, "Vex", ["Rat 1", "Bat 1", "Rat 2", "Ogre 2"]),
        ("Imp", 30, "Vex", ["Bat 1", "Rat 1", "Imp 2", "Ogre 2"]),
        ("Imp", 12, "Vex", ["Imp 1", "Bat 1", "Rat 1", "Ogre 2"]),
    ],
)
def test_whoever_moves_everyone_acts_once_a_round(fight, name, value, now, then):
    fight.post("/initiative/turns")
    fight.post("/initiative", name=name, value=value)
    assert (order(fight)[1], next_turns(fight, 4)) == (now, then)


@pytest.mark.parametrize(
    ("turns", "back_to", "then"),
    [(1, "Ogre", ["Vex 1", "Bat 1", "Rat 1", "Imp 2"]), (4, "Rat", ["Imp 2", "Ogre 2", "Vex 2", "Bat 2"])],
)
def test_a_step_back_goes_only_to_turns_that_were_taken(fight, turns, back_to, then):
    next_turns(fight, turns)
    fight.post("/initiative", name="Imp", value=30)
    assert fight.post("/initiative/back")["turn"] == back_to
    if back_to == "Ogre":
        assert "no earlier turn" in fight.refused(409, "/initiative/back")
    assert next_turns(fight, 4) == then


def test_a_newcomer_whose_number_was_mistyped_does_not_lose_a_turn(fight):
    fight.post("/initiative", name="Imp", value=77)
    fight.post("/initiative", name="Imp", rename="Imp king")
    fight.post("/initiative", name="Imp king", value=7)
    assert next_turns(fight, 5) == ["Vex 1", "Bat 1", "Imp king 1", "Rat 1", "Ogre 2"]


def test_one_more_of_a_name_gets_a_number(gm, vex):
    for name in ("Goblin", "Goblin", "goblin", "vex"):
        gm.post("/initiative", name=name, value=9, add=True)
    gm.roll("2x d20 # Goblin", faces=[8, 7], initiative=True)
    gm.roll("d20", faces=[6], initiative=True)
    assert order(gm)[0] == ["Goblin", "Goblin 2", "goblin 3", "Vex", "Goblin 4", "Goblin 5", "Creature"]
    assert "Move them" in gm.refused(409, "/initiative", name="Vex", value=1, add=True)
    assert "moved Goblin from 9 to 2" in gm.post("/initiative", name="Goblin", value=2)["message"]


def test_a_new_name_keeps_its_place_its_turn_and_its_player(fight, vex):
    fight.post("/initiative/turns")
    fight.post("/initiative", name="Ogre", rename="Grum")
    fight.post("/initiative", name="Vex", rename="Vex the wolf")
    assert "Someone else" in fight.refused(409, "/initiative", name="Bat", rename="rat")
    assert order(fight) == (["Grum", "Vex the wolf", "Bat", "Rat"], "Vex the wolf")
    assert vex.post("/initiative/turns")["turn"] == "Bat"
    fight.ok("DELETE", f"/players/{vex.id}")
    assert order(fight) == (["Grum", "Bat", "Rat"], "Bat")


@pytest.mark.parametrize("name", ["Vex", "Wolf"])
def test_striking_a_reroll_gives_back_the_first_place(gm, vex, name):
    gm.post("/initiative", name="Ogre", value=1)
    first = vex.play().roll("hc 2", faces=[5, 5], initiative=True)
    again = vex.roll(reroll=first["seq"], faces=[1, 1])
    gm.post("/initiative", name="Vex", rename=name)
    gm.post("/strikes", seq=again["seq"])
    assert order(gm)[0] == [name, "Ogre"]


@pytest.mark.parametrize(
    ("stored", "then"),
    [
        ({"turn": None}, ["Ogre 1", "Bat 1"]),
        ({"turn": "Bat"}, ["Rat 1", "Ogre 2"]),
        ({"turn": None, "is_last": True}, ["Ogre 2", "Bat 2"]),
    ],
)
def test_a_fight_from_an_earlier_release_goes_on_where_it_was(tmp_path, open_tables, stored, then):
    entries = [{"name": name, "value": 1, "player": None} for name in ("Ogre", "Bat", "Rat")]
    with closing(sqlite3.connect(tmp_path / "tables.sqlite3")) as db:
        db.executescript((Path(__file__).parents[1] / "fixtures" / "tables-2.sql").read_text())
        db.execute("UPDATE tables SET initiative = ?", (json.dumps({"entries": entries} | stored),))
        db.commit()
    with open_tables() as http:
        assert next_turns(Member(http, "sample", "gm-token".ljust(32, "0")), 2) == then
