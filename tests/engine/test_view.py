"""The one view of a roll, as it is made today and as older releases stored it."""

import json
import sqlite3
from pathlib import Path

import pytest

import boxcars
from boxcars.bot import traces
from boxcars.bot.markup import fitted
from boxcars.explain import view
from boxcars.render.screen import PLAIN
from boxcars.render.trace import trace_text


def stored_rolls(version):
    db = sqlite3.connect(":memory:")
    db.executescript((Path(__file__).parent.parent / "fixtures" / f"tables-{version}.sql").read_text())
    texts = [text for (text,) in db.execute("SELECT coalesce(secret, public) FROM events")]
    db.close()
    return [roll for text in texts if not view.is_current(text) for roll in json.loads(text)["results"]]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_roll_has_every_field_and_can_be_painted(version):
    rolls = stored_rolls(version)
    assert rolls
    for stored in rolls:
        roll = view.upgraded(stored)
        assert view.is_current(json.dumps(roll))
        assert roll.keys() >= view.RollView.__required_keys__
        assert all(hand.keys() == view.HandView.__required_keys__ for hand in roll["hands"])
        assert all(step.keys() >= view.StepView.__required_keys__ for step in roll["hands"][0]["steps"])
        for painted in (trace_text(roll, PLAIN.paint), fitted(list(traces.result_lines([roll]))).content):
            assert stored["verdict"] in painted
            assert all(str(die["face"]).split()[0] in painted for die in stored["dice"])


def test_a_game_roll_has_a_brief_beside_its_whole_working():
    [hand] = boxcars.roll("genesys 1 difficulty=1").to_json()["hands"]
    assert {step["kind"] for step in hand["steps"]} == {"dice", "look", "sum"}
    assert [step["name"] for step in hand["brief"]] == ["ability", "difficulty"]
    assert boxcars.roll("2d6").to_json()["hands"][0]["brief"] is None


@pytest.mark.parametrize(("text", "is_value"), [("pbta", True), ("hc 2", False), ("1d2 vs 1d2", False)])
def test_the_view_says_when_its_verdict_is_only_the_value(text, is_value):
    assert boxcars.roll(text).to_json()["verdict_is_value"] is is_value


def test_both_sides_of_a_duel_have_an_outcome():
    hands = boxcars.roll("1d6 vs 1d6", faces=[2, 5]).to_json()["hands"]
    assert [hand["outcome"] for hand in hands] == ["lose", "win"]
