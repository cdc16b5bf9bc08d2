"""Nothing that was typed on the page is lost."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from web.page_visitor import (
    COINS,
    edit_copy,
    enter_dice,
    key_figure,
    packed,
    paste,
    press,
    rewrite,
    row,
    saved,
    settle,
    visit,
    visit_odds,
)


@pytest.fixture
def edited(page, server):
    """The text of an edited Hellcrashers, which is open on the page."""
    visit_odds(page, server, "hc 1")
    editor = edit_copy(page, "Hellcrashers")
    page.get_by_role("link", name="Roll", exact=True).click()
    return rewrite(editor, "{ then = 5 }", "{ then = 3 }")


@pytest.mark.needs_server
def test_edits_outlast_the_logo_and_a_visit_to_the_tables(page, edited):
    page.get_by_role("link", name="Boxcars").click()
    expect(page.locator("#chance")).to_contain_text("66.7%")
    page.get_by_role("link", name="Table").click()
    page.get_by_role("link", name="Boxcars").click()
    expect(page.locator("#game")).to_have_value(edited)


def test_edits_outlast_back(page, edited):
    page.go_back()
    expect(key_figure(page)).to_contain_text("66.7%")
    page.go_back()  # to before the file was opened
    expect(key_figure(page)).to_have_text("33.3%")
    press(page, "Open it")
    expect(page.locator("#game")).to_have_value(edited)


def test_a_fresh_copy_is_another_draft(page, edited):
    press(page, "Edit Hellcrashers")
    expect(page.locator("#notice")).to_contain_text("“Hellcrashers” is kept")
    rewrite(page.locator("#game"), "{ then = 5 }", "{ then = 6 }")
    page.get_by_label("Draft name").fill("Grim")
    page.keyboard.press("Enter")
    page.reload()
    drafts = page.locator("#draft-list b")
    expect(drafts).to_have_text(["Grim", "Hellcrashers"])
    drafts.last.click()
    expect(page.locator("#game")).to_have_value(edited)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete Grim")
    expect(drafts).to_have_text(["Hellcrashers"])


def test_two_tabs_on_one_draft_keep_both_edits(page, server, edited):
    other = page.context.new_page()
    other.goto(f"{server.url}/")
    expect(other.locator("#game")).to_have_value(edited)
    theirs = rewrite(other.locator("#game"), "added_needs = 5", "added_needs = 2")
    page.wait_for_function("() => Object.values(localStorage).join().includes('added_needs = 2')")
    rewrite(page.locator("#game"), "explodes_on = 6", "explodes_on = 5")
    expect(page.locator("#draft-list b")).to_have_text(["Hellcrashers 2", "Hellcrashers"])
    page.locator("#draft-list b").last.click()
    expect(page.locator("#game")).to_have_value(theirs)


def test_a_browser_that_cannot_store_a_draft_says_so_and_asks_before_losing_it(page, server):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    visit_odds(page, server, "hc 1")
    text = rewrite(edit_copy(page, "Hellcrashers"), "{ then = 5 }", "{ then = 3 }")
    expect(page.get_by_text("cannot store the draft")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        press(page, "Edit Hellcrashers")
    expect(page.locator("#game")).to_have_value(text)


def test_a_file_with_a_mistake_is_saved_under_its_own_name(page, edited):
    broken = COINS.format(title="Coins").replace("min = 1", "min = ")
    paste(page.locator("#game"), broken)
    expect(page.locator("#game-state")).to_have_text("Has a mistake")
    file = saved(page, "Save file")
    assert (file.suggested_filename, file.path().read_text()) == ("coins.toml", broken)
    expect(page.locator("#draft-list b")).to_have_text(["Coins", "Hellcrashers"])


def test_a_friend_s_link_leaves_the_drafts_alone(page, server, edited):
    visit_odds(page, server, "coins 1", game=packed(COINS.format(title="Coins")))
    expect(key_figure(page)).to_have_text("50.0%")
    page.goto(f"{server.url}/")
    expect(page.locator("#game")).to_have_value(edited)


def test_tapping_a_game_keeps_a_typed_team(page, server):
    box = visit(page, server, "hc 2 blessed, 3x hc 4 vs hc 5")
    press(page, "Hellcrashers")
    assert box.input_value() == "hc 2 blessed, 3x hc 4 vs hc 5"
    press(page, "Sensation")
    expect(box).to_have_value("sensation 2, 3x sensation 4 vs sensation 5")
    press(page, "Bring it back")
    expect(box).to_have_value("hc 2 blessed, 3x hc 4 vs hc 5")


def test_earlier_rolls_and_the_game_survive_a_reload(page, server):
    box = visit(page, server, "2000d1")
    box.press("Enter")
    expect(page.locator("#latest .score")).to_have_text("2000")
    box.fill("sensation 2")
    settle(page)
    enter_dice(page, "36")
    page.goto(f"{server.url}/")
    expect(box).to_have_value("sensation 4")
    page.get_by_text("Earlier rolls").click()
    expect(page.locator("#earlier-list summary")).to_have_text(["sensation 22 successes", "2000d12000"])
    page.locator("#earlier-list summary").first.click()
    expect(page.locator("#earlier-list .wave .die")).to_have_count(2)
    press(page, "Forget these rolls")
    page.reload()
    expect(page.locator("#earlier")).to_be_hidden()


@pytest.mark.parametrize("form", ["Opposed", "Alone"])
def test_a_team_outlasts_a_tap_on_another_form(page, server, form):
    team = "2x hc 2 blessed, 3x hc 4 vs hc 5"
    box = visit(page, server, team)
    page.get_by_text(form, exact=True).click()
    expect(box).not_to_have_value(team)
    expect(page.locator("#notice")).to_contain_text(f"This replaced {team}")
    page.get_by_text("Team", exact=True).click()
    expect(box).to_have_value(team)


def test_entries_outlast_another_kind_of_roll(page, server):
    box = visit(page, server, "sensation 7 reduce=2")
    page.get_by_label("Kind of roll").select_option("sensation.check")
    press(page, "Bring it back")
    expect(box).to_have_value("sensation 7 reduce=2")
    box.fill("risk 2 defenders=1")
    expect(page.locator("#reading")).to_contain_text("Risk")
    page.get_by_label("Kind of roll").select_option("risk.battle")
    expect(box).to_have_value(re.compile(r"risk\.battle .* defenders=1"))


def test_a_file_of_the_same_name_pasted_over_a_draft_is_another(page, edited):
    paste(page.locator("#game"), edited.replace("{ then = 3 }", "{ then = 6 }"))
    expect(page.locator("#draft-list b")).to_have_text(["Hellcrashers 2", "Hellcrashers"])
    press(page, "Open it")
    expect(page.locator("#game")).to_have_value(edited)


def test_a_program_outlasts_editing_a_game(page, server):
    program = "output 2d6\noutput 1d12"
    page.goto(f"{server.url}/#{urlencode({'dialect': 'anydice', 'odds': program})}")
    expect(page.locator("#odds h2")).to_have_text("Odds of the program")
    edit_copy(page, "Hellcrashers")
    expect(page.locator("#odds h2")).to_contain_text("Odds of hc")
    expect(page.locator("#problem")).to_be_empty()
    press(page, "Bring it back")
    expect(page.locator("#text")).to_have_value(program)
    expect(page.locator("#odds h2")).to_have_text("Odds of the program")


def test_a_typed_text_outlasts_a_tap_on_an_example(page, server):
    box = visit(page, server, "17d4kh9 + 2")
    page.locator(".example").first.click()
    page.locator(".example").nth(1).click()
    press(page, "Bring it back")
    expect(box).to_have_value("17d4kh9 + 2")


def test_a_draft_comes_back_with_its_question_and_view(page, server, edited):
    page.locator("#text").fill("hc 1..3")
    page.get_by_role("link", name="Odds", exact=True).click()
    expect(page.locator("#odds h2")).to_have_text("Odds of hc 1..3")
    page.goto(f"{server.url}/")
    expect(page.locator("#odds h2")).to_have_text("Odds of hc 1..3")
    expect(page.locator("#game")).to_have_value(edited)


def test_a_random_table_can_be_opened_or_pasted(page, server):
    visit_odds(page, server, "1d6")
    page.locator("#game-file > summary").click()
    table = "d6;Sky\n1-3;Clear\n4-6;Rain\n"
    file = {"name": "weather.csv", "mimeType": "text/csv", "buffer": table.encode("utf-16")}
    page.locator("#game-chooser").set_input_files(file)
    expect(page.locator("#odds h2")).to_have_text("Odds of weather")
    expect(row(page, "Clear").first).to_have_text("50.00%")
    paste(page.locator("#game"), "Loot\n1. gold\n3. dust")
    expect(page.locator("#game-problem")).to_contain_text("line 3: there is a gap")
    rewrite(page.locator("#game"), "3. dust", "2. dust")
    expect(page.locator("#odds h2")).to_have_text("Odds of loot")


def test_a_new_draft_asks_for_lasting_storage_and_says_how_to_keep_it(page, server):
    page.add_init_script("navigator.storage.persist = async () => !(window.hasAsked = true)")
    visit_odds(page, server, "hc 1")
    editor = edit_copy(page, "Hellcrashers")
    rewrite(editor, "{ then = 5 }", "{ then = 3 }")
    expect(page.locator("#drafts")).to_contain_text("Safari after a week away")
    assert page.evaluate("window.hasAsked")
