import csv
import io
import tracemalloc
from fractions import Fraction
from pathlib import Path

import pytest
from oracle import exhaust

import boxcars
from boxcars import api
from boxcars.render import charts


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("hc 0..2", ["hc 0", "hc 1", "hc 2"]),
        ("1..2d4..5", ["1d4", "1d5", "2d4", "2d5"]),
        ("4d6kh1..2; d8;", ["4d6kh1", "4d6kh2", "d8"]),
        ("hc 3 -1..1", ["hc 3 -1", "hc 3 +0", "hc 3 +1"]),
        ("1d20-1..2", ["1d20-1", "1d20-2"]),
        ("1d20-1..+0", ["1d20-1", "1d20+0"]),
        ("1..2x hc 1 until 2", ["1x hc 1 until 2", "2x hc 1 until 2"]),
        ("3x d6[1..2] # 3..4", ["d6[1..2]"] * 3),
        ("hc 2..2", ["hc 2"]),
    ],
)
def test_what_a_text_stands_for(text, rows):
    for ask in (boxcars.roll, boxcars.odds, lambda text: boxcars.simulate(text, 10)):
        assert [result.text for result in ask(text)] == rows


def test_a_sweep_has_a_row_for_each_value():
    assert [odds.mean for odds in boxcars.odds("hc 1..3")] == [0.4, 0.8, 1.2]
    assert str(boxcars.odds("1..2d2")).splitlines()[-4:-1] == [
        "  dice  mean  spread    1+     2+     3+     4+",
        "     1  1.50    0.50  100%  50.0%     0%     0%",
        "     2  3.00    0.71  100%   100%  75.0%  25.0%",
    ]


def test_a_grid_has_the_chance_to_win():
    assert str(boxcars.odds("1d1..2 vs 1d1..2")).splitlines()[-3:] == [
        "         1      2",
        "  1     0%     0%",
        "  2  50.0%  25.0%",
    ]


@pytest.mark.parametrize(
    "text", ["1000d6", "hc 1..20 vs hc 1..20", "sensation 1..12", "d6; d8; d10", "1d6! - 1d6!"]
)
def test_tables_fit_80_columns(text):
    assert max(map(len, str(boxcars.odds(text)).splitlines())) <= 80


def test_csv_is_tidy_and_safe_in_a_spreadsheet():
    rows = list(csv.DictReader(io.StringIO(boxcars.odds('-1d1..2/2 [=1+1,"x"]', exact=True).to_csv())))
    assert [(r["range_sides"], r["value"], r["p"], r["numerator"], r["denominator"]) for r in rows] == [
        ("1", "-0.5", "1.0", "1", "1"),
        ("2", "-1", "0.5", "1", "2"),
        ("2", "-0.5", "0.5", "1", "2"),
    ]
    assert rows[0]["roll"] == "'" + '-1d1/2 [=1+1,"x"]'


def test_csv_loses_no_digit_in_a_spreadsheet():
    first = next(csv.DictReader(io.StringIO(boxcars.odds("30d6", exact=True).to_csv())))
    assert (first["numerator"], first["denominator"]) == ("1", f"'{6**30}")


def test_csv_quotes_a_semicolon():
    assert boxcars.odds("1d1[a;=1+1]").to_csv().splitlines()[1].startswith('"1d1[a;=1+1]",')


def test_csv_has_no_roll_that_looks_like_a_date():
    assert boxcars.odds("1/2").to_csv().splitlines()[1].startswith("'1/2,0.5,")


def test_a_notebook_shows_a_table_and_a_label_stays_text():
    html = boxcars.odds("1d2[<script>]")._repr_html_()
    assert "<td>2</td><td>50.00%</td>" in html
    assert "<script>" not in html


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_chart_formats(tmp_path, name, start):
    boxcars.odds(r"2d6[$\nothing$]").chart(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_each_kind_of_chart_draws_the_odds():
    def axes(text):
        return boxcars.odds(text).chart().axes[0]

    assert [bar.get_height() for bar in axes("2d2").patches] == [0.25, 0.5, 0.25]
    assert list(axes("1..3d6").lines[0].get_ydata()) == [3.5, 7, 10.5]
    assert axes("1d1..2 vs 1d1..2").images[0].get_array().tolist() == [[0, 0], [0.5, 0.25]]
    first, second = axes("1d2; 1d4").lines
    assert first.get_marker() != second.get_marker()
    assert first.get_linestyle() != second.get_linestyle()


def test_a_chart_names_numbers_that_a_float_cannot_tell_apart():
    ticks = boxcars.odds(f"1d30 + {10**20}").chart().axes[0].get_xticklabels()
    assert [int(tick.get_text().replace("\n", "")) for tick in ticks] == [10**20 + 1, 10**20 + 30]


def test_a_chart_without_matplotlib_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(charts, "find_spec", lambda name: None)
    with pytest.raises(boxcars.BoxcarsError, match=r'pip install "\.\[plot\]"'):
        boxcars.odds("1d6").chart(tmp_path / "a.png")


@pytest.mark.parametrize("text", ["2d6", "hc 1..2", "1d4; 1d6", "pbta", "joint(1d2, 1d2)"])
def test_a_simulation_that_is_stopped_before_any_roll_says_so(text):
    so_far, _ = api.start_simulation(text, 10)
    assert "Stopped early, after 0 rolls" in str(so_far())
    assert so_far().to_json()["results"][0]["outcomes"] == []


def test_a_simulation_is_seeded():
    first, again, other = (boxcars.simulate("hc 3", 5000, seed=seed).counts for seed in (1, 1, 2))
    assert first == again != other
    assert sum(first.values()) == 5000


def test_confidence_intervals_hold_about_95_times_in_100():
    intervals = [boxcars.simulate("1d6", 600, seed=seed).interval(6) for seed in range(400)]
    assert 365 <= sum(low <= 1 / 6 <= high for low, high in intervals) <= 395


def test_a_simulation_keeps_fractions_and_huge_numbers_exact():
    assert set(boxcars.simulate("1d2/3 + 1d{0,100000000000000000000}", 200, seed=1)) == {
        Fraction(third, 3) + big for third in (1, 2) for big in (0, 10**20)
    }


def test_a_longer_simulation_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(
        "os.cpu_count", lambda: 1
    )  # on several, the peak depends on how their batches overlap

    def peak(n):
        tracemalloc.start()
        run = api.start_simulation("10d6!", n, seed=1)[1]
        next(run)
        tracemalloc.reset_peak()
        assert sum(run) == n - 1
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)  # so that no import is counted
    assert peak(3_000_000) < 1.2 * peak(400_000)


def found(text, kind, **options):
    return [finding for finding in boxcars.audit(text, **options).findings if finding.kind == kind]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("sensation 1..8", [("sensation 4", "sensation 5"), ("sensation 6", "sensation 7")]),
        ("sensation 4 +0..1", [("sensation 4 +0", "sensation 4 +1")]),
        ("sensation 4..5 until 9", [("sensation 4 until 9", "sensation 5 until 9")]),
        ("1d2..3 count=1", [("1d2 count=1", "1d3 count=1")]),
        ("sensation 1..8 target=4", []),
        ("sensation 4 target=2..6", []),
        ("sensation 4 reduce=0..3", []),
        ("hc 3 -3..0", []),
        ("hc 1..3 vs hc 1..3", []),
        ("1..3x hc 2 until 4..6", []),
        ("1d20 - 1..3 >= 10..12", []),
        ("4d6dl0..2 count>=3..5", []),
    ],
)
def test_worse_with_more(text, steps):
    assert [finding.rolls for finding in found(text, "worse-with-more")] == steps


def test_a_finding_gives_its_figures():
    assert "from 3.86 to 2.51" in found("sensation 6..7", "worse-with-more")[0].message


@pytest.mark.parametrize(
    ("text", "dice"), [("sensation 6", 11.6), ("sensation 20", 198.8), ("hc 5", 6), ("hc 1 until 1", 3.6)]
)
def test_how_many_dice_a_roll_throws(text, dice):
    assert round(found(text, "heaviness")[0].figures["dice"], 1) == dice


@pytest.mark.parametrize(
    "text",
    [
        "3d3kh2ro1!o",
        "(1d2)d4!o + 1d2",
        "3d3 ro matching",
        "1d3 until 3 within 2",
        "2d{1,2,3,4,5,6,7,8}!8",
        "workshop.attack 2 style=wild",
    ],
)
def test_heaviness_equals_exhaustive_play(text):
    def load(roll):
        entry = roll.to_json()
        pools = [pool["dice"] for hand in entry["hands"] for pool in hand["pools"] if pool["dice"]]
        return len(entry["dice"]), sum(entry["dice"][dice[-1]]["wave"] + 1 for dice in pools)

    games = [boxcars.load_game(Path(__file__).parent.parent / "fixtures" / "game-1.toml")]
    loads, unfollowed = exhaust(text, games, figure=load)
    assert unfollowed < 1e-3
    means = [float(sum(load[n] * chance for load, chance in loads.items())) for n in (0, 1)]
    figures = found(text, "heaviness", games=games)[0].figures
    assert [figures["dice"], figures["waves"]] == pytest.approx(means, abs=1e-9 + 20 * unfollowed)


@pytest.mark.parametrize(
    ("text", "kind", "rolls"),
    [
        (
            "sensation 6..8 match=pool",
            "never-ends",
            [("sensation 7 match=pool",), ("sensation 8 match=pool",)],
        ),
        ("d1..2!", "never-ends", [("d1!",)]),
        ("sensation.check 4..6", "no-change", [("sensation.check 5", "sensation.check 6")]),
        ("2d6kh2; 2d6kh1", "no-change", [("2d6kh2",)]),
        ("(3d6) >= 4..5", "near-certain", [("(3d6) >= 4",)]),
        ("hc 11..12", "near-certain", [("hc 12",)]),
    ],
)
def test_other_findings(text, kind, rolls):
    assert [finding.rolls for finding in found(text, kind)] == rolls


def cells(text):
    return [line.split() for line in str(boxcars.odds(text)).splitlines()]


def test_two_rolls_are_printed_with_their_difference():
    # At least 3 is 1/2 on a d4, and 2/3 on a d6.
    assert ["3", "25.00%", "16.67%", "50.00%", "66.67%", "+16.67"] in cells("1d4; 1d6")
    assert ["mean", "2.50", "3.50", "+1.00"] in cells("1d4; 1d6")
    assert ["B", "-", "A", "-25.00", "+25.00"] in cells("1d4 > 1; 1d4 > 2")
    assert "B - A" not in str(boxcars.odds("1d4; 1d6; 1d8")) + str(boxcars.odds("1d4 > 1; 1d6"))


def test_a_sweep_of_joint_tallies_has_the_mean_of_each():
    # The higher of 2d2 is 2 in three throws of four, and the lower in one.
    assert cells("let p = (1..2)d2 in joint(p kh1, p kl1)")[-2:] == [
        ["1", "1.50", "1.50"],
        ["2", "1.75", "1.25"],
    ]


def test_a_number_beside_a_text_keeps_its_mean():
    assert ["A", "3.50", "1.71"] in cells('1d6; if 1d2 = 1 then "a" else "b"')


def test_a_picture_of_two_joint_tallies_is_their_grid():
    [image] = boxcars.odds("let p = 2d2 in joint(p kh1, p kl1)").chart().axes[0].images
    assert image.get_array().tolist() == [[0.25, 0], [0.5, 0.25]]


def test_two_sweeps_over_one_range_are_one_table():
    table = cells("1..2d4; 1..2d6")
    assert table[-2:] == [["1", "2.50", "3.50", "+1.00"], ["2", "5.00", "7.00", "+2.00"]]
    assert ["2", "50.00%", "75.00%", "+25.00"] in cells("dnd 1..2 dc=13; dnd 1..2 dc=13 advantage")
    assert "B - A" not in str(boxcars.odds("1..2d4; 1..3d6"))
