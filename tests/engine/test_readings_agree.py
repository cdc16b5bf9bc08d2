"""The three readings of the tree, against each other, on generated rolls."""

from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from expressions import LONGER, rolls
from oracle import TooLarge, assert_odds_match_play, assert_simulation_matches

import boxcars
from boxcars import api
from boxcars.choosing.chooser import BestChooser
from boxcars.errors import OverBudget, Unplayable
from boxcars.exact.algebra import polynomials
from boxcars.exact.general.pools import PointsAfterSteps
from boxcars.exact.listing import list_odds
from boxcars.exact.shortcuts import joint, ranks, series, visits
from boxcars.exact.solver import Solver
from boxcars.exact.work import Work
from boxcars.model import facts, scores, selectors, steps, tree

WORKSHOP = [boxcars.load_game(Path(__file__).parent.parent / "fixtures" / "game-1.toml")]
WORKSHOP_ROLLS = [
    "workshop 2",
    "workshop 3 sharp -1",
    "workshop 1 vs workshop 2",
    "2x workshop 1 vs workshop 1",
    "workshop.attack 2",
    "workshop.attack 3 style=wild",
    "workshop.grade 0",
    "workshop.grade 3",
    "workshop.grade 2 vs workshop.grade 1",
    "(workshop.grade 2) >= fair",
    "workshop.echo 2",
    "workshop.pairs 3",
    "workshop.borrowed 1",
]


@cache
def odds_of(text):
    """The odds, or the error of a roll that is too heavy or cannot be played."""
    try:
        return boxcars.odds(text, budget=0.12)
    except Unplayable as error:
        return error


def playable(count, seed):
    found = [text for text in rolls(count, seed) if not isinstance(odds_of(text), Unplayable)]
    assert len(found) > 0.85 * len(rolls(count, seed))
    return found


def test_a_roll_that_the_odds_call_unplayable_fails_in_play_too(counted_time):
    errors = {text: odds_of(text) for text in rolls(330, 0)}
    refused = [text for text, error in errors.items() if isinstance(error, Unplayable)]
    refused = [text for text in refused if not isinstance(errors[text], OverBudget)]
    assert refused
    for text in refused:
        with pytest.raises(Unplayable):
            [api.roll_all(text, seed=seed, max_dice=500) for seed in range(100)]


def kinds_in(text):
    nodes = list(facts.walk(api.parse(text)[0].rows[0].roll))
    parts = [getattr(node, name, None) for node in nodes for name in ("step", "score")]
    return {type(part) for part in (*nodes, *parts, *(getattr(part, "selector", None) for part in parts))}


def test_odds_equal_exhaustive_play_for_every_kind_of_node(counted_time):
    checked = Counter()
    seldom_small = ["let a = 1d3 in a given a > 1", "2d3 [fire] + 1"]
    for text in [*playable(330, 0), *seldom_small]:
        try:
            assert_odds_match_play(text, plays=700, budget=2)
        except (TooLarge, OverBudget):
            continue
        checked.update([*kinds_in(text), "rolls"])
    families = (steps.Filter, steps.Change, steps.Clamp, scores.Points, scores.Pattern)
    kinds = {*tree.Node.__args__, steps.ThrowAgain, *selectors.Selector.__args__}
    kinds |= {kind for family in families for kind in family.__subclasses__()} - {*families}
    of_dialects = {steps.Pick, selectors.AnyOf, scores.Revalued}  # test_dialects_agree.py has these
    of_game_files = {scores.Symbol, scores.Which}  # and test_format_2.py these
    of_choices = {tree.Chosen}  # test_choices.py has this
    of_no_text = {tree.KnownDice, steps.Shift, tree.Redrawn, PointsAfterSteps}
    assert kinds - checked.keys() == of_dialects | of_game_files | of_choices | of_no_text
    assert checked["rolls"] > 0.55 * len(rolls(330, 0))


def test_simulation_agrees_with_odds(counted_time):
    for text in playable(330, 0):
        assert_simulation_matches(odds_of(text), boxcars.simulate(text, 5_000, seed=1))


def test_listed_faces_replay_the_roll(counted_time):
    for seed, text in enumerate(playable(330, 0)):
        first = boxcars.roll(text, seed=seed)
        again = boxcars.roll(text, faces=[die["face"] for die in first.to_json()["dice"]])
        assert (again.to_json(), str(again)) == (first.to_json(), str(first))
        assert odds_of(text)[first.value] > 0


def listing_of(text, budget, quick):
    roll = api.parse(text)[0].rows[0].roll
    return list_odds(roll, Solver(Work(budget, exact=False, quick=quick), BestChooser()))


def assert_fast_equals_general(text, budget=10):
    assert_equal(listing_of(text, budget, quick=True), listing_of(text, budget, quick=False), text)


def assert_equal(fast, general, text):
    ours, theirs = chances_in(fast), chances_in(general)
    assert min(sum(ours.values()), sum(theirs.values())) > 1 - 2e-12, text
    if fast.table.unknown or general.table.unknown:  # an endless list may stop elsewhere
        assert max(abs(ours.get(value, 0) - theirs.get(value, 0)) for value in ours | theirs) < 2e-12, text
    else:
        assert ours == theirs, text
    if fast.words is None:
        mean = fast.table.mean() or fast.table.known_mean()
        assert float(mean) == pytest.approx(float(general.table.known_mean()), abs=1e-9), text


def chances_in(listing):
    """By the result itself, since texts and records are numbered as each listing finds them."""
    table, words = listing.table, listing.words
    return {words[n] if words else n: Fraction(table.known[n], table.total) for n in listing.values}


def test_fast_paths_equal_the_general_one(counted_time):
    """Whatever the general method answers, the fast paths must answer too, and alike."""
    wanted = 125 * LONGER
    for text in rolls(200, 1):
        try:
            general = listing_of(text, budget=0.12, quick=False)
        except Unplayable:
            continue
        assert_equal(listing_of(text, budget=1, quick=True), general, text)
        if not (wanted := wanted - 1):
            break
    assert not wanted


def test_the_general_method_uses_no_fast_path(monkeypatch):
    fast = {
        polynomials: ("times_by_packing", "power_by_recurrence", "sums_of_fair"),
        series: ("one_score",),
        joint: ("several_scores",),
        ranks: ("highest_by_last_kept", "highest_of_fair", "total_by_rank", "matches_by_ceiling"),
        visits: ("face_by_face",),
    }
    for module, names in fast.items():
        for name in names:
            monkeypatch.delattr(module, name)
    for text, mean in {
        "8d6 + 8d8": 64,
        "3d6 + 3d6": 21,
        "1d6!!": 4.2,
        "2d2kh1": 1.75,
        "2d2 matches": 1.5,
    }.items():
        assert float(listing_of(text, 10, quick=False).table.known_mean()) == pytest.approx(mean)


@pytest.mark.parametrize(
    "text",
    [
        "12d6",
        "7d1",
        "1d7",
        "5d2",
        "3d1kh2",
        "9dF",
        "4dFkl2",
        "7d{1,1,4,10}",
        "30d6 + 20d8",
        "6d8kh3",
        "6d8kl4",
        "5d{1,2,2,5}kh2",
        "7d6dh1dl2",
        "3d4!!kh2",
        "3d4!!kl2",
        "8d5 matches",
        "3d7 matches",
        "4d6!kh2",
        "3d4!dl1",
        "3d4! matches",
        "4d4kh2!",
        "1dF!!kh1!",
        "4d6!1 count>=5 fail=1",
        "2d4!p>=3!o1",
        "2d{-2,1,3}!!p<0",
        "let p = 2d4! in joint(p count=1, p)",
        "let p = 2d{-3,-1,2}!<-2 in joint(p count>0, p, p count=-1)",
        "let p = 1d4!o1! in joint(p, p count>=3)",
        "hc 4 blessed",
        "hc 2 cursed vs hc 2",
        "sensation 3",
        "sensation 4 rerolls=replace match=pool",
        "{2d4, 2d4, 2d4}kh2",
        "{1d6!, 1d4!}kh1",
        "pool(2d4, 2d6)kh3",
        "pool(2d4, 1d6!) count>=4",
        "pool(1d4!!, 1d6!!)kh1",
        "(4d4 without 3d4) kh2",
        "3d4 beats 3d3",
        "draw 4 from {1 to 6, 1 to 3} run",
        "let p = 5d4 in (p run >= 3) + 2 * (p sets = 1) + 4 * (p distinct < 3)",
        "usage 6",
        "pool(5d4, 4d6)kh2",
        "pool(2d4, 0d6, 1dF)kl1",
        "pool(2d4!, 1d6)kh2",
        "pool(5d4, 4d6)dh1kh2",
        "let p = pool(4d3, 3d4) in joint(p kh1, p kl2)",
        "draw 5 from {1:4, 2:3, 3:4} kh2",
        "risk.battle 4 defenders=3",
        "dnd.death +1",
    ],
)
def test_each_fast_path_equals_the_general_one(text):
    assert_fast_equals_general(text)


@pytest.mark.parametrize("text", WORKSHOP_ROLLS)
def test_a_game_file_means_the_same_in_every_reading(text):
    assert_odds_match_play(text, WORKSHOP, plays=6000)
    simulation = boxcars.simulate(text, 50_000, seed=2, games=WORKSHOP)
    assert_simulation_matches(boxcars.odds(text, games=WORKSHOP), simulation)
