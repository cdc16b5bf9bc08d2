"""The page shows no answer to another question, however slow the network or quick the finger."""

import pytest
from playwright.sync_api import expect
from web.page_visitor import (
    CLIPBOARD,
    COINS,
    DROPPED,
    PHONE,
    copy_link,
    edit_copy,
    enter_dice,
    hold,
    key_figure,
    packed,
    press,
    rewrite,
    row,
    settle,
    visit,
    visit_odds,
)


def test_a_refusal_takes_the_last_chart_away(page, server):
    box = visit_odds(page, server, "sensation 4")
    expect(page.locator("#audit")).to_be_visible()
    box.fill("100000d1000000")
    expect(page.locator("#problem")).to_contain_text("limit")
    expect(page.locator(".chart")).to_be_hidden()
    expect(page.locator("#audit")).to_be_hidden()


@pytest.mark.needs_server
def test_a_late_reply_never_replaces_a_newer_roll(page, server):
    box = visit(page, server, "3d1")
    late = hold(page, "roll", lambda: box.press("Enter"))
    reply = late.fetch()
    box.fill("7d1")
    box.press("Enter")
    expect(page.locator("#latest .score")).to_have_text("7")
    late.fulfill(response=reply)
    box.fill("9d1")
    expect(page.locator("#chance")).to_contain_text("9")
    expect(page.locator("#latest .score")).to_have_text("7")


@pytest.mark.needs_server
def test_a_slow_server_gives_a_sign_until_it_answers(page, server):
    box = visit(page, server, "3d1")
    slow = hold(page, "roll", lambda: box.press("Enter"))
    expect(page.get_by_text("Waiting for the server")).to_be_in_viewport()
    slow.continue_()
    expect(page.locator("#latest .score")).to_have_text("3")
    expect(page.get_by_text("Waiting for the server")).to_be_hidden()


@pytest.mark.parametrize("route", ["read", "odds"])
@pytest.mark.needs_server
def test_enter_asks_again_after_a_dropped_reply(new_page, server, route):
    page = new_page(allow=DROPPED)
    box = visit_odds(page, server, "1d4")
    hold(page, route, lambda: box.fill("1d8")).abort()
    expect(page.locator("#problem")).to_contain_text("did not answer")
    box.press("Enter")
    expect(page.locator(".chart .bar")).to_have_count(8)
    expect(page.locator("#problem")).to_be_hidden()


@pytest.mark.needs_server
def test_a_throw_s_mistake_outlasts_the_reading_that_arrives_after_it(page, server):
    box = visit(page, server, "1d4")
    page.route(
        "**/roll", lambda route: route.continue_(post_data={"faces": [1]} | route.request.post_data_json)
    )
    reading = hold(page, "read", lambda: box.fill("6 / (1d2 - 1)"))
    box.press("Enter")
    expect(page.locator("#problem")).to_contain_text("zero")
    reading.continue_()
    settle(page)
    expect(page.locator("#problem")).to_contain_text("zero")
    enter_dice(page, "2")
    expect(page.locator("#problem")).to_be_hidden()


@pytest.mark.needs_server
def test_word_of_a_dropped_throw_goes_when_the_network_is_back(new_page, server):
    page = new_page(allow=DROPPED)
    box = visit(page, server, "1d4")
    page.route("**/roll", lambda route: route.abort())
    page.clock.install(time=0)
    page.clock.pause_at(1000)  # so the throw fails within the pause after typing
    box.fill("2d6")
    box.press("Enter")
    expect(page.locator("#problem")).to_contain_text("did not answer")
    page.clock.resume()
    settle(page)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#problem")).to_be_hidden()


def test_a_link_keeps_the_choice_of_what_to_show(new_page, server):
    page, friend = new_page(**CLIPBOARD), new_page()
    visit_odds(page, server, "1d2..3 vs 1d2..4")
    page.get_by_label("Show").select_option("Lose")
    friend.goto(copy_link(page))
    expect(row(friend, "2")).to_have_text(["25.0%", "50.0%", "62.5%"])

    visit_odds(page, server, "1d4")
    page.get_by_role("radio", name="At least").check()
    friend.goto(
        page.evaluate("async () => { while (!/At/.test(location)) await fetch('/'); return location.href }")
    )
    expect(friend.get_by_role("radio", name="At least")).to_be_checked()


def test_a_link_cut_anywhere_gives_no_odds_of_the_shipped_game(new_page, server):
    page, friend = new_page(**CLIPBOARD), new_page()
    visit_odds(page, server, "hc 1")
    rewrite(edit_copy(page, "Hellcrashers"), "{ then = 5 }", "{ then = 3 }")
    expect(key_figure(page)).to_contain_text("66.7%")
    link = copy_link(page)
    old = f"{server.url}/#odds=hc+1&game={packed(page.locator('#game').input_value())}"
    for cut in (link[:60], link[:-12], link[:-8], old[:-9], old[: old.index("&game") + 3]):
        friend.goto("about:blank")
        friend.goto(cut)
        expect(friend.locator(".example").first).to_be_visible()
        settle(friend)
        expect(friend.locator("#odds")).to_be_hidden()
    expect(friend.locator("#problem")).to_contain_text("cut short")
    press(friend, "Go on without that part")
    expect(key_figure(friend)).to_have_text("33.3%")


def test_a_link_that_unpacks_to_far_too_much_is_refused(page, server):
    page.goto(f"{server.url}/#odds=1d4&game={packed('#' * 5_000_000)}")
    expect(page.locator("#problem")).to_contain_text("damaged")


def test_the_examples_of_a_renamed_copy_roll_the_copy(page, server):
    visit_odds(page, server, "sensation 2")
    editor = edit_copy(page, "Sensation")
    rewrite(editor, 'name = "sensation"\ntitle = "Sensation"', 'name = "mine"\ntitle = "Mine"')
    rewrite(editor, "1d6 <=", "1d12 <=")
    page.get_by_role("region", name="Mine").get_by_role("button", name="A check at 3").click()
    expect(key_figure(page)).to_contain_text("25.0%")

    page.locator("#text").fill("sensation.check 4 # sensation")
    expect(page.locator("#edited")).to_contain_text("uses the shipped Sensation")
    press(page, "Use mine.check 4 # sensation")
    expect(key_figure(page)).to_contain_text("33.3%")
    press(page, "Make them roll mine")
    expect(page.locator("#game-examples")).to_contain_text(
        "examples comes out differently. They were worked out for"
    )


@pytest.mark.needs_server
def test_a_double_tap_rolls_once(new_page, server):
    page = new_page(**PHONE)
    visit(page, server, "3d1")
    rolls = []
    page.on("request", lambda request: request.url.endswith("/roll") and rolls.append(request))
    page.locator("#throw").evaluate("button => { button.click(); button.click() }")
    expect(page.locator("#latest .score")).to_have_text("3")
    assert len(rolls) == 1


@pytest.mark.needs_server
def test_a_second_tap_while_the_server_is_slow_opens_no_second_keypad(page, server):
    visit(page, server, "1d6")
    slow = hold(page, "roll", lambda: press(page, "Real dice"))
    expect(page.locator("#chance")).to_be_visible()
    press(page, "Real dice")
    slow.continue_()
    press(page, "Cancel")
    press(page, "Roll")
    expect(page.locator("#latest .score")).to_be_visible()
    expect(page.locator("dialog")).to_have_count(0)


@pytest.mark.needs_server
def test_the_last_real_die_can_be_undone_and_a_dropped_reply_loses_none(new_page, server):
    page = new_page(allow=DROPPED)
    visit(page, server, "2d6")
    for key in ("Real dice", "1", "2", "Undo", "5"):
        press(page, key)
    expect(page.get_by_role("button", name="Done")).to_be_enabled()
    hold(page, "roll", lambda: press(page, "Done")).abort()
    expect(page.get_by_role("dialog")).to_contain_text("did not answer")
    press(page, "Done")
    expect(page.locator("#latest .score")).to_have_text("6")


def test_a_cleared_rating_is_asked_for_beside_its_field(page, server):
    box = visit(page, server, "hc 4 +2")
    rating = page.get_by_label("Rating", exact=True)
    rating.fill("")
    expect(page.locator("#chance")).to_contain_text("no odds")
    expect(page.locator(".field").filter(has=rating)).to_contain_text("needs a number for its rating")
    expect(rating).to_have_attribute("aria-invalid", "true")
    rating.fill("1")
    expect(box).to_have_value("hc 1 +2")
    expect(page.locator("#options .error:visible")).to_have_count(0)


def test_a_hint_is_a_line_with_its_fix_as_a_button(page, server):
    visit_odds(page, server, "d66")
    expect(page.locator("#hints p")).to_have_count(1)
    page.locator("#hints").get_by_role("button").click()
    expect(page.locator(".chart .bar")).to_have_count(36)
    expect(page.locator("#hints p")).to_have_count(0)


@pytest.mark.needs_server
def test_a_fix_for_an_earlier_text_cannot_be_taken(page, server):
    box = visit(page, server, "hc 4 blesed")
    place = page.locator("#problem button").bounding_box()
    hold(page, "read", lambda: box.fill("hc 4 blesed -1[a long story]"))
    page.mouse.click(place["x"] + 5, place["y"] + 5)
    assert box.input_value() == "hc 4 blesed -1[a long story]"


@pytest.mark.needs_server
def test_a_slow_reply_about_an_earlier_file_is_dropped(page, server):
    visit_odds(page, server, "coins 1", game=packed(COINS.format(title="Coins")))
    editor = page.locator("#game")
    late = hold(page, "games", lambda: rewrite(editor, "d2 count", "d2 cont"))
    reply = late.fetch()
    rewrite(editor, "d2 cont", "d4 count")
    expect(key_figure(page)).to_have_text("25.0%")
    late.fulfill(response=reply)
    expect(page.locator("#game-examples")).to_contain_text("The mean is 1/4, not 1/2")
    expect(page.locator("#game-problem")).to_be_hidden()
