"""The page by keyboard, on small screens and under an accessibility check."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from web.page_visitor import PHONE, edit_copy, press, rewrite, settle, visit, visit_odds

SCREENS = {
    "narrow": ({"width": 320, "height": 568}, "light"),
    "landscape": ({"width": 568, "height": 320}, "dark"),
}


def assert_usable(page):
    settle(page)
    # Preloading copies the style sheets inline, which the page's policy forbids.
    violations = (
        Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
    )
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"][:200]) for each in serious for node in each["nodes"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


@pytest.mark.parametrize(("viewport", "theme"), SCREENS.values(), ids=SCREENS)
def test_each_state_fits_a_small_screen_and_has_no_serious_barrier(new_page, server, viewport, theme):
    page = new_page(**PHONE | {"viewport": viewport, "color_scheme": theme})
    box = visit(page, server, "hc 1 -1[wet], 2x hc 1 until 1 every 4h")
    press(page, "Real dice")
    for key in "125":
        press(page, key)
    expect(page.get_by_role("button", name="Done")).to_be_in_viewport()
    assert_usable(page)
    press(page, "Done")
    editor = edit_copy(page, "Hellcrashers")
    rewrite(editor, "rating + specialty", "ratng + specialty")
    assert_usable(page)
    rewrite(editor, "ratng + specialty", "rating + 1 + specialty")
    page.get_by_role("link", name="Odds", exact=True).click()
    box.fill("hc 1..3 vs hc 1..6")
    page.locator(".heat button").first.click()
    expect(page.locator("#game-examples li").first).to_be_visible()
    assert_usable(page)


def test_the_editor_holds_still_on_a_phone_while_the_answer_above_it_changes(new_page, server):
    page = new_page(**PHONE)
    visit_odds(page, server, "hc 4")
    editor, frame = edit_copy(page, "Hellcrashers"), page.locator("#game-frame")
    expect(page.locator("#audit li").first).to_be_visible()
    frame.tap()
    place = frame.bounding_box()["y"]
    page.keyboard.press("Control+End")
    page.keyboard.type("[")
    expect(page.locator("#odds")).to_be_hidden()
    expect(editor).to_be_in_viewport()
    page.wait_for_function(
        f"() => Math.abs(document.getElementById('game-frame').getBoundingClientRect().y - {place}) < 60"
    )


def tab_to(page, target):
    for _ in range(80):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def test_the_keyboard_alone_finds_a_game_sets_up_a_contest_and_scores_real_dice(page, server):
    box, keys = visit(page, server), page.keyboard
    tab_to(page, page.get_by_label("Find a game"))
    keys.type("HELL\n")
    expect(page.get_by_role("button", name="Hellcrashers", exact=True)).to_be_focused()
    tab_to(page, page.get_by_role("radio", name="Alone"))
    keys.press("ArrowRight")
    expect(page.get_by_role("radio", name="Opposed")).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Lower Rating").last)
    keys.type("   ")
    expect(box).to_have_value("hc 4 vs hc 1")
    settle(page)
    expect(page.get_by_role("button", name="Lower Rating").last).to_be_focused()
    tab_to(page, page.locator("#real-dice"))
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    keys.type("55114\n")
    expect(page.locator("#latest .score")).to_have_text("Win")
    expect(page.locator("#real-dice")).to_be_focused()
