"""Odds, links and game files on the page, in a real browser."""

import codecs
import csv
import io
import re

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from web.page_visitor import (
    CLIPBOARD,
    COINS,
    PHONE,
    copy_link,
    edit_copy,
    key_figure,
    packed,
    paste,
    press,
    rewrite,
    row,
    saved,
    shipped_file,
    visit,
    visit_odds,
)

MARKUP = "<img src=x onerror=alert(1)>"
SHAPES = [
    *("7", "1d6 / 2", "4dF - 9", "1d6! - 1d6!", "300d6", f"1d6 * {10**30}", f"1d6 + {10**30}"),
    *("1d20 >= 11", "hc 2 vs hc 3", "hc 2 until 5", "hc 3..3", "2x hc 1..4", "7; 7"),
    *("1d6; 1d6 >= 4; 1d6 vs 1d6", "1..2d1..3 + 1..2", "1d20000; 1d6 >= 4", "1..3d6 >= 20"),
]


def test_the_chart_and_the_table_follow_the_typing(page, server):
    box = visit_odds(page, server, "2d6")
    expect(row(page, "7")).to_have_text(["16.67%", "58.33%"])
    bars = page.locator(".chart .bar")
    expect(bars).to_have_count(11)
    heights = [float(bar.get_attribute("height")) for bar in bars.all()]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
    page.get_by_role("radio", name="At least").check()
    expect(bars.first).to_have_text("2: 100%")
    box.press("End")
    box.press_sequentially("kh1")
    expect(bars).to_have_count(6)
    expect(row(page, "6")).to_have_text(["30.56%", "30.56%"])


@pytest.mark.needs_server
def test_a_slow_answer_never_replaces_a_later_one(page, server):
    box = visit_odds(page, server, "1d4")
    held = []
    page.route("**/odds", lambda route: held.append(route), times=1)
    with page.expect_request("**/odds"):
        box.fill("1d6")
    with page.expect_event("requestfailed"):
        box.fill("1d8")
    expect(page.locator(".chart .bar")).to_have_count(8)


def test_nothing_possible_is_shown_as_0_or_100_percent(page, server):
    box = visit_odds(page, server, "30d6")
    page.get_by_role("button", name="rarer outcomes").click()
    expect(row(page, "30")).to_have_text(["<0.01%", "100%"])
    expect(row(page, "31")).to_have_text(["<0.01%", ">99.99%"])
    box.fill("hc 120")
    expect(key_figure(page)).to_have_text(">99.9%")
    expect(page.locator("#odds")).to_contain_text("rarest outcomes are not listed")


def test_a_certain_pass_is_100_percent_however_rare_its_lowest_value(page, server):
    game = COINS.format(title="Coins").replace("d2 count=2", "d2")
    visit_odds(page, server, "coins 50", game=packed(game))
    expect(key_figure(page)).to_have_text("100%")


def test_a_sweep_has_a_row_for_each_value_and_the_audit_warns(page, server):
    visit_odds(page, server, "sensation 4..7")
    for size, mean in {"4": "3.09", "5": "2.88", "6": "3.86", "7": "2.51"}.items():
        expect(row(page, size).first).to_have_text(mean)
    expect(page.locator(".chart .marker")).to_have_count(4)
    worse = page.locator("#audit details").filter(has_text="Worse with more").get_by_role("listitem")
    expect(worse).to_contain_text(["sensation 5", "sensation 7"])


def test_rolls_and_sweeps_compare_side_by_side(page, server):
    box = visit_odds(page, server, "2d6; 1d12")
    expect(page.locator(".chart .line")).to_have_count(2)
    expect(page.locator(".chart .key text")).to_have_text(["2d6", "1d12"])
    expect(page.locator(".chart .title")).to_have_text(["Chance of exactly this", "Result"])
    expect(row(page, "1", table=1)).to_have_text(["0%", "8.33%", "+8.33"])
    expect(row(page, "7", table=1)).to_have_text(["16.67%", "8.33%", "−8.33"])
    box.fill("hc 1..2; hc 2..3 blessed")
    page.get_by_label("Show").select_option("Chance to pass")
    expect(row(page, "1")).to_have_text(["33.33%", "–", ""])
    expect(row(page, "2")).to_have_text(["55.56%", "75.00%", "+19.44"])


def test_two_ranges_make_a_grid_with_the_first_going_down(page, server):
    visit_odds(page, server, "1d2..3 vs 1d2..4")
    expect(row(page, "2")).to_have_text(["25.0%", "16.7%", "12.5%"])
    expect(row(page, "3")).to_have_text(["50.0%", "33.3%", "25.0%"])
    page.get_by_label("Show").select_option("Tie")
    expect(row(page, "2")).to_have_text(["50.0%", "33.3%", "25.0%"])
    expect(page.locator("#odds h3")).to_have_text("Chance of tie, for the roll before “vs”")
    row(page, "2").first.click()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".detail code")).to_have_text("1d3 vs 1d2")
    expect(page.locator(".detail dd")).to_have_text(["50.0%", "33.3%", "16.7%", "75.0%"])


def test_any_shape_of_answer_is_drawn_and_fits_a_phone(new_page, server):
    page = new_page(viewport={"width": 320, "height": 640})
    for text in SHAPES:
        visit_odds(page, server, text)
        expect(page.locator(".chart svg")).to_be_visible()
        assert not re.search("NaN|undefined|Infinity", page.locator("#odds").inner_html()), text
        assert page.evaluate("document.documentElement.scrollWidth") == 320, text


def test_no_line_crosses_values_that_a_roll_cannot_take(page, server):
    visit_odds(page, server, "1d{1,2,5,6,9}; 1d3")
    expect(page.locator(".chart .line")).to_have_count(2)
    moves = [re.sub("[^ML]", "", line.get_attribute("d")) for line in page.locator(".chart .line").all()]
    assert moves == ["MLL", "MLMLM"]  # the first roll's line is drawn last, on top


def test_the_tables_download_under_telling_names(page, server):
    visit_odds(page, server, "1d4..5 ≥ 4")
    whole, summary = saved(page, "Download CSV"), saved(page, "Summary CSV")
    assert whole.suggested_filename == "odds-1d4-to-5-4.csv"
    assert whole.path().read_bytes().startswith(codecs.BOM_UTF8)  # or Excel would lose the ≥
    assert summary.suggested_filename == "odds-summary-1d4-to-5-4.csv"
    rows = csv.DictReader(summary.path().read_text("utf-8-sig").splitlines())
    assert [(each["Roll"], float(each["Chance to pass"])) for each in rows] == [
        ("1d4 ≥ 4", 0.25),
        ("1d5 ≥ 4", 0.4),
    ]


@pytest.mark.parametrize("text", ["2d6", "1d2..3 vs 1d2..4"])
def test_a_chart_is_saved_as_a_picture_on_white_whatever_the_theme(new_page, server, text):
    page = new_page(color_scheme="dark")
    visit_odds(page, server, text)
    pixels = imread(io.BytesIO(saved(page, "Save picture").path().read_bytes()))[..., :3]
    is_green, is_ink = pixels[..., 1] > pixels[..., 0] + 0.1, pixels.max(axis=2) < 0.2
    assert pixels[0, 0].tolist() == [1, 1, 1]
    assert 0.02 < is_green.mean() < 0.5
    assert 0 < is_ink.mean() < 0.02


def test_a_question_too_heavy_for_exact_odds_offers_an_estimate(page, server):
    box = visit_odds(page, server, "1d4")
    box.fill("(40d1000000 * 40d1000000) > 0")
    press(page, "Estimate by simulation")
    expect(page.locator("#odds h2")).to_contain_text("Estimated odds")
    expect(page.locator("#odds .notice")).to_contain_text("simulated rolls")
    expect(key_figure(page)).to_have_text("100%")
    box.fill("1d6 / 0")
    expect(page.locator("#problem")).to_contain_text("zero")
    expect(page.get_by_role("button", name="Estimate by simulation")).to_be_hidden()


def test_a_link_shares_the_question_and_back_returns_to_it(new_page, server):
    page = new_page(**CLIPBOARD)
    box = visit_odds(page, server, "1d4")
    page.get_by_label("Read as").select_option("Roll20")
    box.fill("2d6>4+1 a & b")
    friend = new_page()
    friend.goto(copy_link(page))
    expect(row(friend, "3")).to_have_text(["25.00%", "25.00%"])
    friend.get_by_role("button", name="A grid").click()
    expect(friend.locator(".heat")).to_be_visible()
    friend.go_back()
    expect(friend.locator("#text")).to_have_value("2d6>4+1 a & b")
    expect(row(friend, "3")).to_have_text(["25.00%", "25.00%"])


def test_a_designer_goes_from_a_shipped_game_to_a_link_for_a_friend(new_page, server):
    page = new_page(**PHONE, **CLIPBOARD)
    box = visit_odds(page, server, "hc 1")
    editor = edit_copy(page, "Hellcrashers")
    expect(page.locator("#game-examples")).to_contain_text("examples hold")
    edited = rewrite(editor, "{ then = 5 }", "{ then = 3 }")
    rewrite(editor, "rating + specialty", "ratng + specialty")
    line = edited[: edited.index("rating + specialty")].count("\n") + 1
    press(page, f"Mistake in line {line}")
    mark = page.locator(f"#game-lines > :nth-child({line}) mark")
    expect(mark).to_have_text("ratng")
    expect(mark).to_be_in_viewport()
    expect(page.locator("#odds")).to_be_hidden()
    page.locator("#game-problem").get_by_role("button", name="Use").click()
    expect(page.locator("#game-figure")).to_have_text("hc 1 66.7% to pass shipped: 33.3%")
    expect(page.locator("#game-figure")).to_be_in_viewport()
    expect(page.locator("#game-examples")).to_contain_text("The value is 4, not 3")
    expect(page.locator(".chart .key text")).to_have_text(["edited", "shipped"])
    file = saved(page, "Save file")
    assert (file.suggested_filename, file.path().read_text()) == ("hellcrashers.toml", edited)

    box.fill("hc 1..2")
    page.get_by_label("Show").select_option("Chance to pass")
    link = copy_link(page)
    friend = new_page(**PHONE)
    friend.goto(link)
    expect(friend.get_by_text("changed from the shipped Hellcrashers")).to_be_in_viewport()
    expect(friend.get_by_label("Show")).to_have_value("Chance to pass")
    expect(row(friend, "2").nth(2)).to_have_text("88.9% was 55.6%")
    press(friend, "Close")
    expect(row(friend, "2").nth(2)).to_have_text("55.6%")
    friend.go_back()
    expect(friend.locator("#game")).to_have_value(edited)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("rating + specialty", "ratng + specialty"),
        # These slips are also parts of sound words elsewhere in the file.
        ('total = "thrown"', 'total = "throw"'),
        ("{needs} or", "{need} or"),
    ],
)
def test_one_click_fixes_a_formula_in_a_game_file(page, server, right, wrong):
    game = shipped_file("hellcrashers")
    visit_odds(page, server, "hc 1")
    page.locator("#game-file > summary").click()
    paste(page.get_by_label("Game file"), game.replace(right, wrong))
    page.locator("#game-problem").get_by_role("button", name="Use").click()
    expect(page.get_by_label("Game file")).to_have_value(game)
    expect(key_figure(page)).to_have_text("33.3%")


def test_a_pasted_anydice_program_is_offered_its_dialect_and_travels_in_a_link(new_page, server):
    page, friend = new_page(**CLIPBOARD), new_page()
    box = visit(page, server)
    program = "\\ a long comment \\\n" * 200 + 'output 2d6 named "two"\noutput [explod d2] named "coin"'
    paste(box, program)
    press(page, "Read it as AnyDice")
    expect(page.locator("#text-marks > :nth-child(202) mark")).to_contain_text("explod")
    paste(box, program.replace("explod", "explode"))
    box.press("Enter")
    box.press_sequentially("output d4")
    expect(page.locator(".chart .key text")).to_have_count(3)
    link = copy_link(page)
    assert len(link) < 300
    friend.goto(link)
    expect(friend.locator(".chart .key text")).to_contain_text(["two", "coin"])
    expect(row(friend, "3", table=1)).to_have_text(["5.56%", "25.00%", "25.00%"])
    expect(friend.locator("#odds")).to_contain_text("cut short up to 12.5%")
    friend.goto(link[:-5])
    expect(friend.locator("#problem")).to_contain_text("link is cut short")


def test_a_file_from_windows_opens_and_gets_a_form(page, server):
    box = visit_odds(page, server, "1d4")
    file = {
        "name": "coins.toml",
        "mimeType": "text/plain",
        "buffer": COINS.format(title="Coins").encode("utf-16"),
    }
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Coins", exact=True).click()
    expect(box).to_have_value("coins 1")
    expect(key_figure(page)).to_have_text("50.0%")


def test_markup_in_labels_comments_and_game_files_stays_text(page, server):
    box = visit_odds(
        page, server, f"(coins 2) + 1d4[{MARKUP}] # {MARKUP}", game=packed(COINS.format(title=MARKUP))
    )
    expect(page.locator("#picker button").first).to_have_text(MARKUP)
    page.get_by_role("button", name="Roll it").click()
    expect(page.locator("#latest .comment")).to_have_text(MARKUP)
    expect(page.locator("#latest .pool-name").last).to_contain_text(MARKUP)
    box.fill(MARKUP)
    expect(page.locator("#problem")).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_the_browser_enforces_the_policy(new_page, server):
    page = new_page(allow="Trusted")
    visit_odds(page, server, "1d4")
    attempt = "() => { try { document.body.innerHTML = '<b>x</b>' } catch (error) { return error.name } }"
    assert page.evaluate(attempt) == "TypeError"
