"""Each part of a game file's [sheet] section, and the mistakes that a designer can make in it."""

import pytest

from boxcars import api
from boxcars.errors import BoxcarsError
from boxcars.sheets.actions import read_action
from boxcars.sheets.character import Character, checked
from boxcars.sheets.purse import CannotSpend, Purse
from boxcars.sheets.section import read_layout

FILE = """
format = 2
name = "delve"
[parameters.skill]
[parameters.edge]
type = "flag"
[parameters.stance]
choices = ["bold", "wary"]
default = "bold"
[rolls.main]
takes = ["skill", "edge", "stance", "modifiers"]
value = "1d6 + skill + edge + modifiers + (stance = wary)"

[sheet.fields]
traits = { type = "ratings", each = "trait", names = ["Body", "Sharp Wits"], min = -2, default = 1 }
crafts = { type = "ratings", each = "craft" }
talents = { type = "list", each = "talent" }
wounds = { track = true }
prone = { type = "flag" }
motto = { type = "text" }
[sheet.values]
tough = { has = "Iron Skin", in = "talents" }
health = { is = "(body + 2 * tough) * 3 / 2 - wounds" }
[[sheet.conditions]]
name = "Bleeding"
when = "wounds > 0"
adds = "-wounds"
rolls = ["trait"]
[[sheet.conditions]]
name = "Alert"
when = "sharp_wits > 2 and not prone"
gives = "edge"
[sheet.resources]
grit = { full = "body + 2", starts = 1, refresh = "never" }
breath = { full = 3, per_round = 2, refresh = "round" }
[sheet.options]
trained = { from = "crafts", gives = "skill" }
effort = { adds = 2, spends = "grit" }
stance = { gives = "stance" }
[sheet.rolls]
trait = { for_each = "traits", sets = { skill = "trait" } }
dodge = { sets = { skill = "health", modifiers = "sharp_wits" }, spends = "breath" }
punch = { text = "1d4 + {body}" }
"""


def layout_of(file):
    return read_layout(api.parse_game(file))


LAYOUT = layout_of(FILE)


def character(**fields):
    return Character(LAYOUT, checked(LAYOUT, fields, {}))


def test_values_follow_from_fields_and_are_rounded_down():
    assert character(wounds=1, talents=[{"name": "iron skin"}]).numbers["health"] == 3
    assert character().numbers["health"] == 1


@pytest.mark.parametrize(
    ("fields", "action", "text", "total", "costs"),
    [
        ({"wounds": 2}, {"trait": "Body"}, "delve 1[Body] -2[Bleeding]", 0, ()),
        ({"wounds": 2}, {"roll": "dodge"}, "delve -1[Health] +1[Sharp Wits]", 1, ("breath",)),
        ({"traits": {"Sharp Wits": 3}}, {"trait": "Body"}, "delve 1[Body] edge[Alert]", 3, ()),
        ({"traits": {"Sharp Wits": 3}, "prone": True}, {"trait": "Body"}, "delve 1[Body]", 2, ()),
        ({"crafts": {"Smith": 4}}, {"trait": "Body", "trained": "Smith"}, "delve 5[Body, Smith]", 6, ()),
        (
            {},
            {"trait": "Body", "effort": True, "stance": "wary"},
            "delve 1[Body] +2[Effort] stance=wary",
            5,
            ("grit",),
        ),
        ({"traits": {"Body": -2}}, {"roll": "punch"}, "1d4 + (-2)", -1, ()),
    ],
)
def test_a_tap_writes_a_roll_that_the_engine_plays(fields, action, text, total, costs):
    made = read_action(character(**fields), action)
    assert (made.text, tuple(made.costs)) == (text, costs)
    assert api.roll(made.text, faces=[1], games=[api.parse_game(FILE)]).value == total


def test_each_resource_comes_back_when_its_file_says():
    purse = Purse(LAYOUT, {}).fit(character())
    purse.spend("grit")
    purse.spend("breath", 2)
    with pytest.raises(CannotSpend, match="the limit is 2"):
        purse.spend("breath")
    purse.refresh(is_evening=False)
    assert purse.stocks["breath"].left == 3
    purse.refresh(is_evening=True)
    assert (purse.stocks["grit"].left, purse.stocks["grit"].full) == (0, 3)


def test_an_edit_is_put_into_words():
    old, new = character(crafts={"Smith": 1}), character(crafts={"Cook": 2}, prone=True, motto="Onward")
    assert new.changes_since(old) == [
        "Prone no → yes",
        'Motto "" → "Onward"',
        "added Cook 2",
        "removed Smith 1",
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("track = true", "trak = true", r'sheet.fields.wounds.trak.*"track"'),
        ('type = "flag" }', 'type = "box" }', "sheet.fields.prone.type"),
        ("wounds > 0", "wonds > 0", r"sheet.conditions\[1\].when.*wounds"),
        ("wounds > 0", "1d6 > wounds", "dice"),
        ('in = "talents"', 'in = "traits"', "not a list"),
        ('gives = "edge"', 'gives = "skill"', "not a flag"),
        ('adds = 2, spends = "grit"', 'adds = 2, spends = "grid"', 'Did you mean "grit"'),
        ('sets = { skill = "trait" }', "sets = {}", 'nothing gives this roll its "skill"'),
        ("1d4 + {body}", "1d4 + {bdy}", "sheet.rolls.punch.text"),
        ('"Sharp Wits"]', '"Sharp Wits", "Wounds"]', "two things"),
        ('"Sharp Wits"]', '"Sharp Wits", "a]b"]', "square brackets"),
        ("trained =", "craft =", "two things in a roll"),
        ("min = -2", "min = 2", "in that order"),
        ('each = "talent"', 'each = "talent", amount = "name"', "something else"),
    ],
)
def test_a_mistake_is_refused_with_its_place(right, wrong, complaint):
    assert right in FILE
    with pytest.raises(BoxcarsError, match=complaint):
        layout_of(FILE.replace(right, wrong))
