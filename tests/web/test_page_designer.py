"""A designer starts from nothing."""

import pytest
from playwright.sync_api import expect
from web.page_visitor import edit_copy, key_figure, press, rewrite, settle, visit, visit_odds


def test_each_new_game_shows_its_odds_at_once(page, server):
    visit(page, server)
    page.locator("#game-file > summary").click()
    for kind, text, figure in [
        ("check", "mycheck 12 +3", "60"),
        ("bands", "mymove +1", "72.2"),
        ("table", "mytable", "58.3"),
        ("pool", "mygame 4", "80.2"),
    ]:
        page.get_by_label("Kind of new game").select_option(kind)
        press(page, "New game")
        expect(page.locator("#odds h2")).to_have_text(f"Odds of {text}")
        expect(page.locator("#odds")).to_contain_text(figure)
    rewrite(page.locator("#game"), 'name = "mygame"', 'name = "heist"')
    expect(page.locator("#odds h2")).to_have_text("Odds of heist 4")


def test_ctrl_z_undoes_a_fix(page, server):
    box = visit(page, server, "hc 4 blesed")
    press(page, "Use hc 4 blessed")
    expect(box).to_have_value("hc 4 blessed")
    page.keyboard.press("Control+z")
    expect(box).to_have_value("hc 4 blesed")

    page.locator("#game-file > summary").click()
    press(page, "New game")
    expect(page.locator("#odds h2")).to_have_text("Odds of mygame 4")
    mistaken = rewrite(page.locator("#game"), "thrown count>=5", "highest(thrown)")
    press(page, "Use thrown kh1")
    expect(key_figure(page)).to_have_text("100%")
    page.keyboard.press("Control+z")
    expect(page.locator("#game")).to_have_value(mistaken)


@pytest.mark.parametrize("size", [(1280, 800), (360, 640)])
def test_the_editor_is_on_the_screen_when_a_game_is_opened(new_page, server, size):
    page = new_page(viewport={"width": size[0], "height": size[1]})
    visit_odds(page, server, "hc 4")
    edit_copy(page, "Hellcrashers")
    settle(page)
    expect(page.locator("#game-frame")).to_be_in_viewport(ratio=0.9)


def test_the_edited_games_line_lies_over_the_shipped_one(page, server):
    visit_odds(page, server, "hc 1..4")
    rewrite(edit_copy(page, "Hellcrashers"), "{ then = 5 }", "{ then = 3 }")
    expect(page.locator(".chart .key")).to_contain_text("shipped")
    names = page.locator(".chart .series:has(.line) title").all_text_contents()
    assert ["shipped" in name for name in (names[0], names[-1])] == [True, False]


def test_a_grid_of_six_by_six_fits_the_smallest_phone(new_page, server):
    page = new_page(viewport={"width": 320, "height": 640})
    visit_odds(page, server, "hc 1..6 vs hc 1..6")
    assert page.locator(".grid .scroller").evaluate("(box) => box.scrollWidth <= box.clientWidth")
