"""The methods for large rolls, against sums worked out here in floats, and against each other."""

import io
import math
import os
from collections import defaultdict
from fractions import Fraction
from threading import Event

import icepool
import pytest

import boxcars
from boxcars.cli import progress
from boxcars.errors import OverBudget
from boxcars.exact import work
from boxcars.exact.shortcuts import joint
from boxcars.exact.work import Work


def assert_close(odds, chances, within=2e-12):
    assert max(abs(odds.get(value, 0) - chances.get(value, 0)) for value in {*odds, *chances}) < within


@pytest.mark.parametrize(
    ("text", "again", "depth", "keep"),
    [
        ("6d10!!kh3", [10], 14, lambda die: die.highest(6, 3)),
        ("6d10!!kl3", [10], 14, lambda die: die.lowest(6, 3)),
        ("3d10!!>=9kh2", [9, 10], 19, lambda die: die.highest(3, 2)),
    ],
)
def test_keeping_compounding_dice_agrees_with_icepool(text, again, depth, keep):
    theirs = keep(icepool.d10.explode(again, depth=depth))
    assert_close(boxcars.odds(text), {value: n / theirs.denominator() for value, n in theirs.items()})


def test_a_large_kept_pool_has_true_fractions_at_its_low_end():
    odds = boxcars.odds("30d10!!kh15", exact=True)
    assert odds.fraction(15) == Fraction(1, 10**30)
    assert odds.fraction(16) == Fraction(30, 10**30)
    assert sum(odds.values()) == pytest.approx(1, abs=1e-12)


def hellcrashers_successes(dice):
    """One die scores k with k sixes and a miss, or with one six fewer and a five."""
    die, pool = {k: 6**-k * (4 / 6) + (k > 0) * 6**-k for k in range(22)}, {0: 1.0}
    for _ in range(dice):
        before, pool = pool, defaultdict(float)
        for total, chance in before.items():
            for more, other in die.items():
                pool[total + more] += chance * other
    return pool


def test_a_long_task_agrees_with_playing_it_round_by_round():
    gain, going, rounds = hellcrashers_successes(2), {0: 1.0}, {}
    for played in range(1, 330):
        before, going = going, defaultdict(float)
        for so_far, chance in before.items():
            for more in range(min(150 - so_far, 22)):
                going[so_far + more] += chance * gain[more]
        rounds[played] = sum(before.values()) - sum(going.values())
    assert_close(boxcars.odds("hc 2 until 150"), rounds)
    in_time = sum(rounds[played] for played in range(1, 188))
    assert boxcars.odds("hc 2 until 150 within 187")[True] == pytest.approx(in_time, abs=1e-11)


@pytest.mark.parametrize(("size", "sides"), [(5, 6), (160, 250)])
def test_a_team_is_binomial_for_each_roll_of_its_opponent(size, sides):
    chances = defaultdict(float)
    for theirs in range(1, sides + 1):
        for wins in range(size + 1):
            ways = math.comb(size, wins) * (sides - theirs) ** wins * theirs ** (size - wins)
            chances[wins] += ways / sides ** (size + 1)
    assert_close(boxcars.odds(f"{size}x 1d{sides} vs 1d{sides}"), chances)


def test_a_grid_of_duels_is_each_duel_alone():
    for odds in boxcars.odds_all("hc 1..3 vs hc 1..3"):
        assert_close(odds, dict(boxcars.odds(odds.text)))


@pytest.mark.parametrize(
    "text", ["sensation 9", "sensation 8 target=2", "sensation 1 target=4", "5d{1,1,6}!matching"]
)
def test_rounded_odds_of_matching_dice_equal_the_true_fractions(text):
    assert_close(boxcars.odds(text), dict(boxcars.odds(text, exact=True)), 1e-13)


def test_fractions_too_long_for_the_budget_are_given_as_bounds(monkeypatch):
    whole = boxcars.odds("sensation 17", exact=True, budget=60)
    monkeypatch.setattr(Work, "affords", lambda *cost: False)
    part = boxcars.odds("sensation 17", exact=True)
    assert whole.error == 0 < part.error < 1e-12
    assert (part.mean_fraction, part.fraction(3)) == (whole.mean_fraction, whole.fraction(3))
    assert_close(part, dict(whole))


@pytest.mark.parametrize("text", ["1d6!ro1!", "2d4!ro1!!", "3d6!ro<3!5 count>=5"])
def test_dice_that_explode_twice_over_agree_with_simulation(text):
    odds, run = boxcars.odds(text, exact=True), boxcars.simulate(text, 100_000, seed=3)
    assert_close(odds, dict(run), 0.007)
    assert float(odds.mean_fraction) == pytest.approx(sum(value * p for value, p in odds.items()))
    assert run.mean == pytest.approx(odds.mean, abs=4 * odds.spread / 300)


def test_a_die_that_explodes_twice_over_has_its_true_low_chances():
    odds = boxcars.odds("1d6!ro1!", exact=True)
    assert [odds.fraction(1), odds.fraction(2)] == [Fraction(1, 36), Fraction(7, 36)]


def test_a_mixed_pool_with_a_named_part_needs_no_list_of_hands():
    odds = boxcars.odds("let a = 30d10, b = pool(30d10, a) in (b count=10) - (a count=10) + 0 * (b count=1)")
    assert odds.mean == pytest.approx(3)


def test_new_dice_scored_with_named_ones_need_no_list_of_hands():
    odds = boxcars.odds("joint(yearzero 10 skill=10 gear=5 push)")
    assert sum(successes * p for (successes, _), p in odds.items()) == pytest.approx(
        15 * 10 / 36 + 10 * 11 / 36
    )


def test_a_long_task_in_halves_is_the_same_task_doubled():
    assert_close(boxcars.odds("1d8/2 until 400"), dict(boxcars.odds("1d8 until 800")))


@pytest.mark.parametrize("sides", [[4, 6, 8, 10, 12, 6, 8, 10, 12, 12], range(2, 13)])
def test_the_best_two_of_many_mixed_dice_agree_with_icepool(sides):
    theirs = icepool.highest(*map(icepool.d, sides), keep=2)
    odds = boxcars.odds(f"pool({', '.join(f'd{each}' for each in sides)}) kh2")
    assert_close(odds, {value: n / theirs.denominator() for value, n in theirs.items()})


def test_a_loop_that_starts_from_a_pool_has_its_true_odds():
    odds = boxcars.odds("(from p = pool(5d3), n = 1 repeat p = p ro<3, n = n + 1 until n = 3).p count>=3")
    assert odds.fraction(5) == Fraction(19, 27) ** 5


def test_the_number_of_cores_changes_no_simulation(monkeypatch):
    runs = []
    for cores in (1, 4):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        runs.append([run.counts for run in boxcars.simulate_all("10d6!; 30d8kh2", 200_001, seed=5)])
    assert runs[0] == runs[1]
    assert [sum(counts.values()) for counts in runs[0]] == [200_001] * 2


def test_small_dice_are_fair_where_sixteen_bits_do_not_divide_evenly():
    # Without the second draw, 1,536 of these faces would each come up one part in 16 too often.
    counts = boxcars.simulate("1d4000", 4_000_000, seed=1).counts
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 4000 + 5 * math.sqrt(8000)
    assert sorted(counts) == list(range(1, 4001))


@pytest.mark.parametrize("text", ["sensation 70", "sensation 1000"])
def test_hopeless_pools_are_refused(text):
    with pytest.raises(OverBudget, match="simulate"):
        boxcars.odds(text)


def test_a_slow_sweep_is_judged_by_scattered_rolls_and_keeps_its_order(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(work, "thread_time", lambda: clock[0])
    monkeypatch.setattr(work, "perf_counter", lambda: clock[0])

    def sweep(rolls, seconds_each):
        clock[0], places = 0, []
        for place in Work(10, exact=False).sampled(rolls):
            clock[0] += seconds_each(place)
            places.append(place)
        return places

    assert sorted(sweep(90, lambda place: 0.1)) == list(range(90))
    with pytest.raises(OverBudget):
        sweep(1000, lambda place: place / 5000)
    assert clock[0] < 2


def test_long_work_shows_its_progress_on_a_terminal(monkeypatch):
    drawn = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "25%" in text:
                drawn.set()
            return super().write(text)

    monkeypatch.setattr("sys.stderr", Terminal())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    with progress.shown("Working") as watch:
        watch(1, 4)
        assert drawn.wait(30)


@pytest.mark.parametrize("pool", ["5d6!", "3d4!1", "6dF", "4d{-3,0,2,7}!p", "3d{-2,-1,1}!<0", "4d10ro1!>=9"])
@pytest.mark.parametrize("looks", ["p, p count>=2", "p count>=1 fail<1, p", "p count=1, p size"])
def test_two_scores_row_by_row_equal_those_packed_as_digits(pool, looks, monkeypatch):
    text = f"let p = {pool} in joint({looks})"
    by_rows = boxcars.odds(text)
    monkeypatch.setattr(joint, "_BITS_WORTH_PACKING", 0)
    assert_close(by_rows, dict(boxcars.odds(text)), 1e-15)
