"""Sheets at a table: what a roll costs, and when it comes back."""

import json
from pathlib import Path

import pytest

SAMPLE = json.loads((Path(__file__).parent.parent / "fixtures" / "sheet-1.json").read_text())
LUCKY_SHOT = {"quality": "Aim", "fortune": True}


@pytest.fixture
def vex(vex):
    return vex.play(qualities={"Luck": 2, "Aim": 1})


def test_fortune_buys_three_dice_once_a_round_until_it_is_gone(gm, vex):
    event = vex.roll(action=LUCKY_SHOT, faces=[5, 5, 5, 5], key="k")
    assert (event["spent"], event["results"][0]["value"]) == (["fortune"], 4)
    assert vex.roll(action=LUCKY_SHOT, faces=[5, 5, 5, 5], key="k") == event
    assert vex.character()["fortune"] == 1
    assert "this round" in vex.refused(409, "/rolls", action=LUCKY_SHOT)
    gm.post("/rounds")
    vex.roll(action=LUCKY_SHOT)
    gm.post("/rounds")
    assert "no Fortune left" in vex.refused(409, "/rolls", action=LUCKY_SHOT)


def test_a_roll_that_fails_costs_nothing(vex):
    before = vex.character()
    vex.refused(400, "/rolls", action={**LUCKY_SHOT, "bless": True}, faces=[5])
    vex.refused(409, "/rolls", text="hc 2 fortune; hc 2 fortune")
    vex.post("/pool", **LUCKY_SHOT)
    assert vex.character() == before


@pytest.mark.parametrize(
    ("text", "dice", "spent"),
    [
        ("hc 1 # fortune", 1, 0),
        ("hc 1[fortune]", 1, 0),
        ("hc 1 fortune=no", 1, 0),
        ("hc 1 fortune=(0)", 1, 0),
        ("hc 1 fortune=(2 - 1)", 4, 1),
        ("hc 1\uff46ORTUNE", 4, 1),
        ("(hc 1 fortune=yes) + 0", 4, 1),
        ("hc 1 fortune vs hc 1", 5, 1),
    ],
)
def test_typed_fortune_costs_a_point_exactly_when_it_buys_dice(vex, text, dice, spent):
    assert vex.roll(text, faces=[1] * dice)["spent"] == ["fortune"] * spent
    assert vex.character()["fortune"] == 2 - spent


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("hc 2 reroll", "press Re-roll"),
        ("hc (1d4) reroll=(1d2)", "press Re-roll"),
        ("hc 2 fortune=(1d2)", "dice cannot decide it"),
        ("let f = 1d2 - 1 in hc 2 fortune=f", "dice cannot decide it"),
        ("{2x hc 2 fortune}kh1", "Roll it alone"),
    ],
)
def test_no_spelling_uses_fortune_without_paying(vex, text, advice):
    assert advice in vex.refused(400, "/rolls", text=text)
    assert vex.character()["fortune"] == 2


def test_fortune_inside_another_roll_is_paid_for(vex):
    assert vex.roll("hc (hc 0 fortune)")["spent"] == ["fortune"]


def test_fortune_is_refused_while_the_character_is_put_away(gm, vex):
    vex.roll("hc 2 fortune")
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 1})
    gm.post("/rounds")
    assert "no Hellcrashers character" in vex.refused(409, "/rolls", text="hc 2 fortune")
    assert vex.play().character()["fortune"] == 1


@pytest.mark.parametrize("text", ["hc 2 fortune", "hc 2 fortune=yes vs hc 3", "1d6; hc (hc 0 fortune)"])
def test_fortune_is_refused_until_there_is_a_character_to_pay(gm, moth, text):
    before = gm.log()
    assert "makes one on their sheet" in moth.refused(409, "/rolls", text=text)
    assert gm.log() == before
    assert moth.roll("hc 2 blessed")["spent"] == gm.roll(text)["spent"] == []
    assert moth.play(qualities={"Luck": 3}).roll(text)["spent"] == ["fortune"]
    assert moth.character()["fortune"] == 2


def test_a_bracket_in_a_label_is_not_dice_that_decide_fortune(vex):
    assert vex.roll("hc 2[Aim (bow)] fortune[(at last)]")["spent"] == ["fortune"]


def test_lowering_luck_lowers_fortune_and_raising_it_refills_nothing(vex):
    assert [vex.play(qualities={"Luck": luck}).character()["fortune"] for luck in (1, 5)] == [1, 1]


def test_a_reroll_throws_the_same_pool_and_keeps_its_blessing(vex):
    first = vex.roll(action={"quality": "Aim", "bless": True}, faces=[1])
    vex.play(qualities={"Aim": 5})
    again = vex.roll(reroll=first["seq"], faces=[4])
    assert (again["rerolls"], again["spent"], again["results"][0]["value"]) == (first["seq"], ["fortune"], 1)
    assert first in vex.log()
    assert "this round" in vex.refused(409, "/rolls", reroll=again["seq"])


def test_only_ones_own_latest_pool_of_this_round_is_rerolled(gm, vex, moth):
    older, latest, theirs = vex.roll("hc 1"), vex.roll("hc 1"), moth.roll("hc 1")
    vex.refused(409, "/rolls", reroll=older["seq"])
    vex.refused(409, "/rolls", reroll=theirs["seq"])
    assert "no Hellcrashers character" in moth.refused(409, "/rolls", reroll=theirs["seq"])
    gm.post("/rounds")
    vex.refused(409, "/rolls", reroll=latest["seq"])
    for text in ("d20", "hc 1; hc 1", "hc 1 vs hc 1"):
        vex.refused(409, "/rolls", reroll=vex.roll(text)["seq"])
    assert vex.character()["fortune"] == 2


def test_an_evening_brings_back_the_blessing_and_sets_fortune_to_luck(gm, vex):
    vex.roll(action={**LUCKY_SHOT, "bless": True})
    gm.post("/rounds")
    assert "no Blessing" in vex.refused(409, "/rolls", action={**LUCKY_SHOT, "bless": True})
    vex.play(qualities={"Luck": 4})
    assert vex.character()["fortune"] == 1
    assert gm.post("/evenings", key="k") == gm.post("/evenings", key="k")
    assert [vex.character()[name] for name in ("fortune", "blessing")] == [4, True]
    assert [gm.state()[name] for name in ("evening", "round")] == [2, 1]


def test_an_award_stops_at_luck_unless_the_gm_says_otherwise(gm, vex, moth):
    vex.roll(action=LUCKY_SHOT)
    assert gm.post("/awards", player=vex.id, key="k") == gm.post("/awards", player=vex.id, key="k")
    assert "stops at Luck" in gm.refused(409, "/awards", player=vex.id)
    gm.post("/awards", player=vex.id, beyond_full=True)
    assert vex.character()["fortune"] == 3
    assert "no Hellcrashers character" in gm.refused(409, "/awards", player=moth.id)


def test_the_gm_takes_back_a_point_and_gives_back_a_blessing(gm, vex):
    gm.post("/awards", player=vex.id, amount=-2)
    assert "no Fortune to take back" in gm.refused(409, "/awards", player=vex.id, amount=-1)
    vex.roll(action={"quality": "Aim", "bless": True})
    gm.post("/awards", player=vex.id, resource="blessing")
    assert [vex.character()[name] for name in ("fortune", "blessing")] == [0, True]
    assert "It has: fortune, blessing" in gm.refused(400, "/awards", player=vex.id, resource="mana")


@pytest.mark.parametrize(
    ("text", "number", "rolled"),
    [
        ("1d20 + ?", -2, "1d20 - 2"),
        ("hc 4 -?[why?] # sure?", -1, "hc 4 +1[why?] # sure?"),
        ("?d6 + ?", 3, "3d6 + 3"),
    ],
)
def test_a_saved_roll_takes_a_number(vex, text, number, rolled):
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 1, "saved": [{"name": "Any", "text": text}]})
    assert vex.state()["saved"][0]["takes_number"]
    assert vex.roll(text, number=number)["text"] == rolled
    assert "takes a number" in vex.refused(400, "/rolls", text=text)


def test_a_number_is_never_joined_to_another(vex):
    assert "cannot touch" in vex.refused(400, "/rolls", text="1d2?", number=0)


def test_players_see_the_rolls_that_the_gm_shares_and_no_others(gm, vex, moth):
    saved = [{"name": "Spot", "text": "hc 2", "shared": True}, {"name": "Trap", "text": "8d6"}]
    assert gm.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": saved}) == {
        "boxcars_sheet": 2,
        "saved": saved,
        "hellcrashers": None,
    }
    moth.ok("PUT", "/sheet", {"boxcars_sheet": 2, "saved": [saved[0] | {"name": "Mine"}]})
    assert [roll["name"] for roll in vex.state()["saved"]] == ["Spot"]
    assert "Trap" not in str(vex.log())


def test_two_edits_of_one_sheet_both_hold_and_an_edit_sent_twice_counts_once(vex):
    seen = vex.ok("GET", "/sheet")
    for name in ("Cut", "Burn", "Burn"):
        after = seen | {"hellcrashers": seen["hellcrashers"] | {"curses": [{"name": name, "quality": None}]}}
        vex.ok("PATCH", "/sheet", {"before": seen, "after": after})
    assert [curse["name"] for curse in vex.character()["curses"]] == ["Cut", "Burn"]


def test_putting_a_character_away_and_back_refills_nothing(vex):
    vex.roll(action={**LUCKY_SHOT, "bless": True})
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 1})
    vex.ok("PUT", "/sheet", SAMPLE)
    assert [vex.character()[name] for name in ("fortune", "blessing")] == [1, False]
    assert "this round" in vex.playing()["resources"]["fortune"]["objection"]


def test_a_sheet_exports_and_imports(vex, moth):
    vex.ok("PUT", "/sheet", SAMPLE)
    moth.ok("PUT", "/sheet", vex.ok("GET", "/sheet"))
    assert moth.ok("GET", "/sheet") == SAMPLE | {"boxcars_sheet": 2}


def test_the_table_sees_each_edit(gm, vex):
    vex.play(qualities={"Luck": 2, "Aim": 3}, curses=[{"name": "Hex"}])
    assert gm.log()[-1]["message"] == "Vex's sheet: Aim 1 → 3, added the curse Hex."


def test_a_saved_roll_is_checked_and_a_bad_one_changes_nothing(vex):
    before = vex.ok("GET", "/sheet")
    response = vex.send(
        "PUT", "/sheet", {"boxcars_sheet": 1, "saved": [{"name": "Oops", "text": "hc 4 blesed"}]}
    )
    assert (response.status_code, "Oops" in response.text) == (400, True)
    assert vex.ok("GET", "/sheet") == before


@pytest.mark.parametrize("text", ["3x hc 3 fortune vs hc 2", "hc 3 fortune UNTIL 20"])
def test_one_point_does_not_buy_dice_for_several_throws(vex, text):
    assert "one throw" in vex.play().refused(400, "/rolls", text=text)
    assert vex.character()["fortune"] == 2
    assert vex.roll("hc 3 fortune vs hc 2 [until dawn]")["spent"] == ["fortune"]
