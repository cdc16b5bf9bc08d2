"""Each dialect on generated rolls: against its tool's rules, and its three readings against each other."""

import math
import operator
import re
from collections import Counter
from random import Random
from types import SimpleNamespace

import d20
import pytest
from expressions import LONGER, Avrae, Foundry, rolls
from oracle import TooLarge, assert_odds_match_play, assert_simulation_matches
from test_true_traces import assert_true

import boxcars
from boxcars import api
from boxcars.errors import NeverEnds, OverBudget
from boxcars.model import facts, scores, steps


def d20_roll(text, seed, monkeypatch, **options):
    """The library's total, and the faces that it threw."""
    random, faces = Random(seed), []

    def randrange(*limits):
        drawn = random.randrange(*limits)
        faces.append(drawn if limits[1:] else drawn + 1)
        return drawn

    monkeypatch.setattr(d20.expression, "random", SimpleNamespace(randrange=randrange))
    return d20.Roller().roll(text, allow_comments=True, **options).total, faces


def test_avrae_gives_the_totals_of_its_library(monkeypatch):
    grammar, seen = Avrae(1), Counter()
    for seed in range(1500 * LONGER):
        text = grammar.roll()
        try:
            api.parse(text, dialect="avrae")
        except NeverEnds:
            seen["endless"] += 1
            continue
        try:
            total, faces = d20_roll(text, seed, monkeypatch)
        except d20.TooManyRolls:
            continue
        value = boxcars.roll(text, faces=faces, dialect="avrae").value
        assert (value, type(value)) == (total, int), (text, faces)
        seen["compared"] += 1
    assert seen["compared"] > 3 * seen["endless"] > 0


@pytest.mark.parametrize("word", ["adv", "dis"])
@pytest.mark.parametrize(
    "text", ["1d20+5", "d20ro1", "-(1d20 + 1d20)", "(1d20, 9)kh1", "1d20kl1mi10", "5+1d20", "2d20", "1d200"]
)
def test_avrae_doubles_the_die_that_its_library_does(text, word, monkeypatch):
    for seed in range(5):
        total, faces = d20_roll(text, seed, monkeypatch, advantage=d20.AdvType[word.upper()])
        assert boxcars.roll(f"{text} {word} to hit", faces=faces, dialect="avrae").value == total


@pytest.mark.parametrize(
    "text", ["1d6!", "2d6 kh1", "(1d4)d6", "2 d6", "1d6r1", "(2d6)rr1", "1d6^2", "1d6=3"]
)
def test_what_avrae_takes_for_a_comment_is_one_here_and_gets_a_hint(text, monkeypatch):
    total, faces = d20_roll(text, 1, monkeypatch)
    roll = boxcars.roll(text, faces=faces, dialect="avrae")
    assert roll.value == total
    assert "changes nothing" in " ".join(str(roll).split())


_SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def foundry_roll(text, random):
    """One term, die by die, as Foundry's rules have it. Gives the total and the faces."""
    count, sides, rest = re.fullmatch(r"(\d)d(\d)(.*)", text).groups()
    faces, table, margin = [], [], lambda total: total

    def throw():
        faces.append(random.randint(1, int(sides)))
        table.append(
            SimpleNamespace(face=faces[-1], worth=faces[-1], success=None, failure=False, gone=False)
        )

    for _ in range(int(count)):
        throw()
    for name, first, sign, last in re.findall(
        r"(rr?|xo?|k[hl]?|d[hlf]|min|max|c[sf]|even|odd|sf|ms)(\d*)([<>=]*)(\d*)", rest
    ):
        number, kept = (
            int(last or first or (sides if name[0] == "x" else 1)),
            [d for d in table if not d.gone],
        )
        meets = _SIGNS[sign or "="]
        if name[0] in "rx":
            room = int(first) if first and sign else math.inf
            for die in table if name in ("rr", "x") else kept:
                if not die.gone and room and meets(die.face, number):
                    room, die.gone = room - 1, name[0] == "r"
                    throw()
        elif name in ("k", "kh", "kl", "dh", "dl"):
            kept.sort(key=lambda die: die.face, reverse=name in ("kl", "dh"))
            for die in kept[: -(number or 1)] if name[0] == "k" else kept[: number or 1]:
                die.gone = True
        elif name == "ms":
            margin = lambda total, n=number, s=sign: n - total if "<" in s else total - n  # noqa: E731
        for die in kept:
            hit = die.face % 2 == (name == "odd") if name in ("even", "odd") else meets(die.face, number)
            if (name == "min" and die.face < number) or (name == "max" and die.face > number):
                die.worth = number
            elif name in ("cs", "even", "odd"):
                die.worth, die.success, die.failure = (
                    int(hit),
                    hit,
                    die.failure and not (hit and name == "cs"),
                )
            elif name == "cf":
                die.worth, die.failure, die.success = int(hit), hit, None if hit else die.success
            elif name in ("df", "sf"):
                if hit if first or last else die.success is False:
                    die.failure, die.success = True, None
                if die.failure:
                    die.worth = -1 if name == "df" else -die.face
    return margin(sum(die.worth for die in table if not die.gone)), faces


def test_foundry_gives_the_totals_of_its_rules():
    grammar, random, refused = Foundry(1), Random(1), 0
    for _ in range(1500 * LONGER):
        try:
            api.parse(text := grammar.dice(), dialect="foundry")
        except boxcars.BoxcarsError:
            refused += 1
            continue
        total, faces = foundry_roll(text, random)
        assert boxcars.roll(text, faces=faces, dialect="foundry").value == total, (text, faces)
    assert refused < 300 * LONGER


def parts_of(text, dialect):
    """The kinds of step, selector and score that it has, its operators, and the flags of its steps."""
    for node in facts.walk(api.parse(text, dialect=dialect)[0].rows[0].roll):
        step = getattr(node, "step", None)
        yield from map(type, (step, getattr(step, "selector", None), getattr(node, "score", None)))
        yield from (flag for flag in ("in_order", "renews", "ranks_among_all") if getattr(step, flag, False))
        yield getattr(node, "op", None)


RARE = {
    "avrae": ["2d3eh1", "2d3eh1el1", "1d4el2e4", "3d3kh1kl1", "3d3roh1ro1", "3d3ph1pl1ra2"],
    "foundry": ["3d3r1<3", "2d4rr2<4", "2d3min2r1", "2d3cs>2rr1kh1", "2d3max2xo"],
    "roll20": [],
}


@pytest.mark.parametrize(
    ("dialect", "count", "own"),
    [
        ("avrae", 90, {steps.Pick, steps.AnyOf, "ranks_among_all", "trunc"}),
        ("foundry", 90, {scores.Revalued, "in_order", "renews", "rem"}),
        ("roll20", 40, {scores.Sets, "rem", "pow", "round"}),
    ],
)
def test_the_readings_agree(dialect, count, own, counted_time):
    checked = Counter()
    for seed, text in enumerate([*RARE[dialect], *rolls(count, 0, dialect)]):
        try:
            odds = boxcars.odds(text, budget=0.25, dialect=dialect)
            assert_odds_match_play(text, plays=400, dialect=dialect)
        except (TooLarge, OverBudget, NeverEnds):
            continue
        simulation = boxcars.simulate(text, 5000, seed=1, dialect=dialect)
        assert_simulation_matches(odds, simulation)
        first = boxcars.roll(text, seed=seed, dialect=dialect)
        assert_true(first, Counter())
        faces = [die["face"] for die in first.to_json()["dice"]]
        assert str(boxcars.roll(text, faces=faces, dialect=dialect)) == str(first)
        checked.update([*parts_of(text, dialect), "rolls"])
    assert own <= checked.keys()
    assert checked["rolls"] > 0.8 * count * LONGER
