"""The sheet's rules, with no table and no server."""

import json
from pathlib import Path

import pytest

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.sheets.actions import read_action
from boxcars.sheets.character import Character, checked
from boxcars.sheets.section import read_layout
from boxcars.sheets.sheet import Sheet

SAMPLE = json.loads((Path(__file__).parent.parent / "fixtures" / "sheet-1.json").read_text())
LAYOUT = read_layout(next(game for game in api.shipped_games() if game.name == "hellcrashers"))


def character(**fields):
    return Character(LAYOUT, checked(LAYOUT, fields, {}))


def harm(**fields):
    return [(condition.name, condition.adds) for condition in character(**fields).conditions]


def pool(who, quality, **action):
    return read_action(who, {"quality": quality, **action})


CLIMBER = character(**SAMPLE["hellcrashers"])


def test_the_climb_names_every_modifier_and_the_engine_throws_that_pool():
    climb = pool(
        CLIMBER, "Athletics", specialty="Climb", modifiers=[{"name": "wet rock", "dice": -1}], fortune=True
    )
    assert tuple((part.name, part.shown) for part in climb.parts) == (
        ("Athletics", 4),
        ("Climb", 1),
        ("Shaken", -1),
        ("Bruised", -1),
        ("Exhausted", -1),
        ("wet rock", -1),
        ("Fortune", 3),
    )
    # 4 + 1 - 4 + 3 is four dice, and the engine refuses any other count of faces.
    assert api.roll_all(climb.text, faces=[1, 4, 5, 5])[0].value == 2


@pytest.mark.parametrize(
    ("stress", "expected"), [(0, []), (1, []), (2, [("Shaken", -1)]), (9, [("Shaken", -1)])]
)
def test_shaken_from_two_stress(stress, expected):
    assert harm(stress=stress) == expected


@pytest.mark.parametrize(
    ("resolve", "tolerant", "bruised", "battered", "beaten"),
    [(0, False, 2, 3, 4), (2, False, 6, 9, 12), (2, True, 8, 12, 16), (5, False, 12, 18, 24)],
)
def test_only_the_worst_damage_stage_applies(resolve, tolerant, bruised, battered, beaten):
    specialties = [{"quality": "Resolve", "name": "Pain  TOLERANCE"}] if tolerant else []
    stages = [
        harm(qualities={"Resolve": resolve}, specialties=specialties, damage=n) for n in range(beaten + 2)
    ]
    assert stages == (
        [[]] * bruised
        + [[("Bruised", -1)]] * (battered - bruised)
        + [[("Battered", -2)]] * (beaten - battered)
        + [[("Beaten", -3)]] * 2
    )


def test_a_modifier_or_curse_on_one_quality_spares_the_others():
    sniper = character(
        modifiers=[{"name": "Scope", "dice": 2, "quality": "Aim"}], curses=[{"name": "Hex", "quality": "Aim"}]
    )
    assert pool(sniper, "Aim").text == "hellcrashers 2[Aim] +2[Scope] cursed[Hex]"
    assert pool(sniper, "Brawn").text == "hellcrashers 2[Brawn]"


@pytest.mark.parametrize(("cursed", "bless", "successes"), [(0, 0, 1), (0, 1, 2), (2, 0, 0), (2, 1, 1)])
def test_blessings_and_curses_reach_the_engine(cursed, bless, successes):
    text = pool(
        character(curses=[{"name": f"Hex {n}"} for n in range(cursed)]), "Aim", bless=bool(bless)
    ).text
    assert api.roll_all(text, faces=[4, 5])[0].value == successes


@pytest.mark.parametrize("name", ["a # b", "x; hc 9", "1..9", "fortune", "vs hc 1", "<b>né</b> 🎲"])
def test_a_name_stays_a_label(name):
    text = pool(character(modifiers=[{"name": name, "dice": -1}]), "Aim").text
    assert [roll.value for roll in api.roll_all(text, faces=[5])] == [1]


def test_a_specialty_must_be_on_the_sheet_under_that_quality():
    with pytest.raises(BoxcarsError, match=r"no Brawn \(Climb\)"):
        pool(CLIMBER, "Brawn", specialty="Climb")


def test_the_sample_file_of_format_1_is_written_back_whole_as_format_2():
    assert Sheet.from_json(SAMPLE).to_json() == SAMPLE | {"boxcars_sheet": 2}


@pytest.mark.parametrize(
    ("file", "complaint"),
    [
        ({}, "not a sheet file"),
        ({"boxcars_sheet": True}, "not a sheet file"),
        ({"boxcars_sheet": 4, "spells": []}, "newer Boxcars"),
        ({"boxcars_sheet": 1, "saved": [{"name": "a", "text": "d6"}] * 41}, "at most 40"),
    ],
)
def test_a_bad_file_is_refused(file, complaint):
    with pytest.raises(BoxcarsError, match=complaint):
        Sheet.from_json(file)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"fortune": 9}, 'no field "fortune"'),
        ({"qualities": {"Charm": 1}}, "quality must be one of"),
        ({"qualities": {"Aim": True}}, "Aim must be a whole number from 0 to 20"),
        ({"stress": -1}, "Stress must be"),
        ({"specialties": [{"quality": ["Aim"], "name": "Bows"}]}, "quality must be one of"),
        ({"modifiers": [{"name": "x] +9[y", "dice": 1}]}, "square brackets"),
        ({"modifiers": [{"name": "x\uff3d +9\uff3by", "dice": 1}]}, "square brackets"),
        ({"curses": [{"name": "\x1b[2J"}]}, r"U\+001B"),
        ({"curses": [{"name": "\ud800"}]}, r"U\+D800"),
        ({"curses": [{"name": " \u200b"}]}, "1 to 40 characters"),
    ],
)
def test_a_bad_character_is_refused(fields, complaint):
    with pytest.raises(BoxcarsError, match=complaint):
        character(**fields)
