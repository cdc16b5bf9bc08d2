"""What a player types for a sheet, against the sheets that ship."""

import pytest

from boxcars import api
from boxcars.bot import sheet_words
from boxcars.errors import BoxcarsError
from boxcars.sheets.actions import read_action
from boxcars.sheets.character import Character, checked
from boxcars.tables import games


def character(game, changes):
    layout = games.load(api.game_named(game).text).layout
    written = sheet_words.changed(Character(layout, {}), changes).to_json()
    return Character(layout, checked(layout, written, {}))


def rolled(held, tapped, extras=""):
    return read_action(held, sheet_words.action_for(held, tapped, extras)).text


@pytest.mark.parametrize("game", ["hellcrashers", "sensation", "pbta", "vampire"])
def test_every_example_that_completion_offers_can_be_set_rolled_and_removed(game):
    layout = character(game, "").layout
    added = [field for field in layout.fields.values() if field.each and not field.names]
    held = character(game, ", ".join(sheet_words.example(layout, field) for field in added))
    assert len(sheet_words.removals(held)) == len(added)
    taps = sheet_words.taps(held)
    assert {tap.roll.name for tap in taps.values()} == set(layout.rolls)
    for name in taps:
        api.roll(rolled(held, name))


def test_a_sign_steps_a_track_and_sets_a_rating():
    held = character("pbta", "harm 2, harm +1, stat Cool 2, cool −1")
    assert (held.singles["harm"], held.ratings["stats"]) == (3, {"Cool": -1})


def test_an_option_takes_a_rating_or_a_number():
    held = character("vampire", "Strength 3, skill Brawl 2")
    text = rolled(held, "strength", "skill brawl, difficulty=4, +1 high ground")
    # Three, two and one make six dice.
    assert len(api.roll(text).faces) == 6
    assert "difficulty=4" in text


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ("Aim 3 Luck 4", "Put a comma"),
        ("specialty Climb", "specialty Climb on Aim"),
        ("modifier Tired", "modifier Exhausted -1"),
        ("Athletcs 2", 'Did you mean "Athletics"'),
        ("Aim 21", "0 to 20"),
    ],
)
def test_a_slip_is_explained(changes, advice):
    with pytest.raises(BoxcarsError, match=advice):
        character("hellcrashers", changes)
