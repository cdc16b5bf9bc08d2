"""A table's own game: choosing it, its sheet, its decks and its random tables."""

import json
from pathlib import Path

import pytest
from tables.party import Gm, Member

from boxcars import api

ROOT = Path(__file__).parents[2]
OMENS = (ROOT / "examples" / "omens.toml").read_text()
HOT = (ROOT / "examples" / "house-rule.toml").read_text()
SHEET = json.loads((ROOT / "tests" / "fixtures" / "sheet-2.json").read_text())
CARDS = ["the crow", "the key", "the lantern", "the road", "the stranger", "the well"]


@pytest.fixture
def omens(gm):
    gm.post("/games", file=OMENS)


def cards(event):
    return [die["face"] for result in event["results"] for die in result["dice"]]


def left(member):
    return member.state()["decks"][0]["left"]


def test_a_sensation_sheet_rolls_pools_and_checks(gm, vex):
    gm.post("/games", name="sensation")
    assert vex.ok("PUT", "/sheet", SHEET) == SHEET
    # Five dice need 5 or more, and the reduction takes its die only after that is fixed.
    brawl = vex.roll(action={"pool": "Brawling"}, faces=[3, 4, 5, 6])
    assert (brawl["text"], brawl["results"][0]["value"]) == ("sensation 5[Brawling] reduce=1[Cracked rib]", 2)
    # A penalty comes first: four dice need 4 or more, and two of them are thrown.
    action = {"pool": "Brawling", "modifiers": [{"name": "Dark", "dice": -1}], "reduce": 1}
    assert vex.roll(action=action, faces=[3, 4])["results"][0]["value"] == 1
    assert vex.roll(action={"pool": "Charm", "target": "very-easy"}, faces=[1, 2])["results"][0]["value"] == 1
    checks = [vex.roll(action={"stat": "Nerve"}, faces=[face])["results"][0]["value"] for face in (4, 5)]
    assert checks == [True, False]
    assert "no pool Magic" in vex.refused(400, "/rolls", action={"pool": "Magic"})


def test_a_house_rule_keeps_the_characters_their_fortune_and_the_old_rolls(gm, vex):
    vex.play().roll(action={"quality": "Aim", "fortune": True}, faces=[5] * 5)
    before = vex.log()
    gm.post("/games", file=HOT)
    assert (vex.log()[:-1], vex.character()["fortune"]) == (before, 1)
    assert vex.roll(action={"quality": "Aim"}, faces=[5, 1, 2])["text"] == "hot 2[Aim]"
    assert "this round" in vex.refused(409, "/rolls", text="hot 2 fortune")


def test_a_house_rule_that_outgrows_its_sheet_is_played_without_one(gm, vex):
    file = 'format = 1\nextends = "hellcrashers"\nname = "raw"\n'
    file += (
        '[parameters.nerve]\n[rolls.main]\ntakes = ["nerve", "rating", "specialty", "fortune", "blessed", '
    )
    assert "no sheet" in gm.post("/games", file=file + '"cursed", "floor", "modifiers"]')["message"]
    assert vex.roll("raw 1 rating=1", faces=[5])["results"][0]["value"] == 1


def test_changing_the_game_and_back_loses_no_character_and_refills_nothing(gm, vex):
    vex.play(stress=3).roll("hc 1 fortune")
    before = vex.character()
    gm.post("/games", name="sensation")
    assert vex.playing() is None
    gm.post("/games", name="hc")
    assert vex.character() == before


def test_each_table_has_its_own_game(http, gm, omens):
    assert gm.roll("omens 1", faces=[5])["results"][0]["value"] == 1
    Gm(http).refused(400, "/rolls", text="omens 1")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({}, "Give either"),
        ({"name": "sensatoin"}, 'Did you mean "sensation"'),
        ({"file": "shopping list"}, "The game file"),
        ({"file": OMENS.replace('full = "heart"', 'full = "hart"')}, "sheet.resources.grit.full"),
        ({"file": OMENS + "#" * 100_000}, "100 kB"),
        ({"file": 'format = 2\nname = "a"\nextends = "omens.toml"'}, "Paste the rules"),
    ],
)
def test_a_bad_game_changes_nothing(gm, body, complaint):
    assert complaint in gm.refused(400, "/games", **body)
    assert (len(gm.log()), gm.ok("GET", "/game")["name"]) == (1, "hellcrashers")


def test_the_game_is_not_changed_under_an_opposed_roll(gm):
    gm.post("/opposed", name="The guard", text="hc 3")
    assert "Clear that opposed roll" in gm.refused(409, "/games", name="sensation")


def test_a_character_outlives_a_file_that_has_no_room_for_it(gm, vex, omens):
    file = {"boxcars_sheet": 2, "omens": {"traits": {"Body": 1, "Wits": 5, "Heart": 3}, "wounds": 2}}
    stored = vex.ok("PUT", "/sheet", file)
    gm.post("/games", file=OMENS.replace('"Wits"', '"Mind"'))
    assert vex.playing()["fields"]["traits"] == {"Body": 1, "Mind": 2, "Heart": 3}
    vex.ok(
        "PATCH", "/sheet", {"before": stored, "after": stored | {"omens": stored["omens"] | {"wounds": 3}}}
    )
    gm.post("/games", file=OMENS)
    assert vex.playing()["fields"] == file["omens"] | {"wounds": 3}


def test_a_formula_that_fails_for_one_character_does_not_close_the_table(gm, vex):
    gm.post("/games", file=OMENS.replace("wounds > body", "body / wounds > 1"))
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 2, "omens": {}})
    assert vex.playing()["problem"]
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 2, "omens": {"wounds": 1}})
    assert vex.playing()["conditions"] == [{"name": "Hurt", "adds": -1}]


def test_a_deck_stays_dealt_through_a_restart_until_it_is_shuffled(open_tables):
    with open_tables() as http:
        gm = Gm(http)
        gm.post("/games", file=OMENS)
        drawn = cards(gm.post("/draws", deck="fate", count=2))
    with open_tables() as http:
        gm = Member(http, gm.table, gm.token)
        drawn += cards(gm.roll("3x draw 1 from fate"))
        assert "1 left" in gm.refused(409, "/draws", deck="fate", count=2)
        assert sorted(drawn + cards(gm.post("/draws", deck="fate"))) == CARDS
        gm.post("/shuffles", deck="fate")
        assert sorted(cards(gm.post("/draws", deck="fate", count=6))) == CARDS


def test_every_card_is_as_likely_to_come_first(gm, omens):
    seen = set()
    for _ in range(120):  # one of six is missed with a chance of 2e-9
        seen.update(cards(gm.post("/draws", deck="fate")))
        gm.post("/shuffles", deck="fate")
    assert sorted(seen) == CARDS


def test_real_cards_and_failed_rolls_leave_the_deck_as_it_is(gm, omens):
    gm.roll("draw 1 from fate", faces=["the crow"])
    gm.refused(409, "/rolls", text="7x draw 1 from fate")
    assert "Only real dice" in gm.refused(400, "/draws", deck="fate", rehearse=True)
    assert left(gm) == 6


def test_no_one_learns_another_hand_or_what_is_left(gm, vex, moth, omens):
    hand = cards(vex.post("/draws", deck="fate", count=3, whisper=True))
    seen = "".join(moth.send("GET", path).text for path in ("", "/log", "/log.json", "/log.csv"))
    seen += moth.refused(409, "/draws", deck="fate", count=4)
    seen += moth.send("POST", "/preview", {"text": "draw 3 from fate"}).text
    assert (len(hand), left(moth), [card for card in CARDS if card in seen]) == (3, 3, [])


def test_a_roll_that_fails_after_drawing_says_nothing_of_its_cards(gm, vex):
    gm.post(
        "/games",
        file='format = 2\nname = "n"\n[decks.deck]\ncards = [7771, 70000]\n[rolls.main]\nvalue = "1d6"',
    )
    assert "put back" in vex.refused(400, "/rolls", text="((draw 2 from deck) / 11)d6")
    # That it failed says something too, so the table is told of the attempt.
    assert gm.log()[-1]["message"] == "A roll of Vex's drew cards and failed, so they went back."
    assert gm.state()["decks"][0]["left"] == 2


def test_a_card_picked_from_a_hand_does_not_leave_the_deck_twice(gm, omens):
    *hand, picked = cards(gm.roll("let hand = draw 3 from fate in draw 1 from hand"))
    assert (picked in hand, left(gm)) == (True, 3)


def test_a_random_table_is_rolled_by_its_text(gm, omens):
    [weather] = gm.ok("GET", "/game")["tables"]
    assert gm.roll(weather["text"], faces=[3])["results"][0]["value"] == "a hard frost"


@pytest.mark.parametrize("game", [game.name for game in api.shipped_games()])
def test_every_shipped_game_can_be_played_and_each_tap_of_its_sheet_rolls(gm, vex, game):
    gm.post("/games", name=game)
    assert gm.roll(gm.ok("GET", "/game")["example"])["results"]
    layout = gm.ok("GET", "/game")["sheet"] or {"fields": [], "rolls": [], "name": game}
    rated = {field["name"]: field for field in layout["fields"] if field["type"] == "ratings"}
    names = {name: (field["names"] or ["Own"])[0] for name, field in rated.items()}
    character = {name: {names[name]: field["default"]} for name, field in rated.items()}
    vex.ok("PUT", "/sheet", {"boxcars_sheet": 2, layout["name"]: character})
    for roll in layout["rolls"]:
        tapped = {rated[field]["each"]: names[field]} if (field := roll["for_each"]) else {}
        assert vex.roll(action={"roll": roll["name"], **tapped})["results"]


def test_renaming_a_pool_cannot_leave_its_reduction_behind(gm, vex):
    def sheet(pool, reduced):
        rib = {"name": "Cracked rib", "dice": 1, "pool": reduced}
        return {"boxcars_sheet": 2, "sensation": {"pools": {pool: 5}, "reductions": [rib]}}

    gm.post("/games", name="sensation")
    before = vex.ok("PUT", "/sheet", sheet("Brawling", "Brawling"))
    stranding = sheet("Boxing", "Brawling")
    for method, body in (("PUT", stranding), ("PATCH", {"before": before, "after": stranding})):
        assert "Cracked rib is on Brawling" in vex.send(method, "/sheet", body).json()["error"]["message"]
    astray = {"before": before, "after": sheet("Boxing", "Fencing")}
    assert "Cracked rib is on Fencing" in vex.send("PATCH", "/sheet", astray).json()["error"]["message"]
    vex.ok("PUT", "/sheet", sheet("Boxing", "Boxing"))
    assert vex.post("/pool", pool="Boxing")["text"] == "sensation 5[Boxing] reduce=1[Cracked rib]"
    # An earlier release let this happen, and its exported sheets must still open.
    assert gm.seat("Moth").ok("PUT", "/sheet", stranding)["sensation"]["reductions"][0]["pool"] == "Brawling"
