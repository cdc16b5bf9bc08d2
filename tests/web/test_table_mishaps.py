"""The table page with thumbs that slip, two devices, and a network that loses things."""

import os
import signal
import sys

import pytest
from playwright.sync_api import expect
from tables.party import Member
from web.table_player import PHONE, Person


def lose_the_answer(route):
    route.fetch()
    route.abort()


def rolls(gm):
    return [event for event in gm.log() if event["kind"] == "roll"]


def test_a_start_on_the_wrong_data_costs_no_one_their_seat(own_server, new_page):
    gm, right = Person(new_page(allow="ERR_")), own_server.data
    gm.open_table(own_server.url, "Thursday")
    gm.is_live()
    for own_server.data, heading in ((right.with_name("wrong"), "You have no seat"), (right, "Thursday")):
        own_server.stop()
        own_server.start()
        expect(gm.page.get_by_role("heading", name=heading)).to_be_visible()
    gm.page.reload()
    gm.is_live()


def test_a_dead_seat_link_is_explained_in_plain_words(server, gm, page):
    page.goto(f"{server.url}/table#id={gm.table}&seat=dead")
    Person(page).press("Take the seat")
    expect(page.get_by_role("alert")).to_contain_text("no longer holds a seat")


def test_a_roll_has_the_name_that_was_tapped_and_a_typed_one_has_none(gm, device):
    saved = [{"name": name, "text": "1d20+5"} for name in ("Attack", "Stealth")]
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 1, "saved": saved})
    person = device(gm)
    person.press("Stealth")
    person.press("Roll")
    expect(person.page.locator(".throw")).to_have_count(1)
    person.type_roll("")
    person.type_roll("1d20+5")
    person.press("Roll")
    expect(person.page.locator(".throw")).to_have_count(2)
    assert [event["name"] for event in rolls(gm)] == ["Stealth", None]


@pytest.mark.parametrize("name", ["Attack", "Attack "])
def test_saving_under_a_used_name_asks_first(gm, device, name):
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 1, "saved": [{"name": "Attack", "text": "1d20"}]})
    person = device(gm)
    person.type_roll("1d8")
    person.press("Save…")
    person.answer("Save", Name=name)
    expect(person.page.get_by_role("dialog", name="Replace Attack?")).to_contain_text("1d20")
    assert gm.ok("GET", "/sheet")["saved"] == [{"name": "Attack", "text": "1d20"}]
    person.finish("Replace it")
    assert gm.ok("GET", "/sheet")["saved"] == [{"name": "Attack", "text": "1d8"}]


def test_forget_takes_one_of_two_rolls_with_one_name(gm, device):
    saved = [{"name": "Attack", "text": text} for text in ("1d20", "1d8")]
    gm.ok("PUT", "/sheet", {"boxcars_sheet": 1, "saved": saved})
    person = device(gm)
    person.page.get_by_role("button", name="Forget Attack").first.click()
    person.finish("Forget it")
    assert gm.ok("GET", "/sheet")["saved"] == saved[1:]


def test_the_editor_keeps_what_another_device_changed_meanwhile(gm, device):
    vex = gm.seat("Vex").play()
    laptop = device(vex)
    laptop.press("Edit")
    laptop.press("More Aim")
    vex.play(qualities={"Brawn": 5}, curses=[{"name": "Hex"}])
    laptop.finish("Save the character")
    character = vex.character()
    assert [character["qualities"][name] for name in ("Aim", "Brawn")] == [3, 5]
    assert character["curses"] == [{"name": "Hex", "quality": None}]


@pytest.mark.parametrize("counts_clicks", [True, False], ids=["android", "iphone"])
def test_a_double_tap_acts_once(gm, device, counts_clicks):
    vex = gm.seat("Vex").play(qualities={"Luck": 3})
    for _ in range(2):
        vex.roll("hc 1 fortune")
        gm.post("/rounds")
    person, before = device(gm), len(gm.log())
    person.type_roll("d6")
    # The page's time stands still, so each second tap is within a moment of the first however slow the test.
    person.page.clock.install(time=0)
    person.page.clock.pause_at(1000)
    for number, name in enumerate(("Award Fortune to Vex", "Next round", "Roll"), before + 1):
        control = person.page.get_by_role("button", name=name, exact=True)
        control.dispatch_event("click", {"detail": 1})
        expect(person.page.locator(".feed > li").first).to_have_attribute("data-seq", str(number))
        control.dispatch_event("click", {"detail": 1 + counts_clicks})
    person.press("New evening")
    person.finish("Start the evening")
    assert [event["kind"] for event in gm.log()[before:]] == ["award", "round", "roll", "evening"]


def test_the_last_real_die_can_be_undone(gm, sit):
    vex = sit("Vex")
    vex.type_roll("hc 1")
    vex.press("Real dice")
    for face in (6, 1):
        vex.page.locator(f".real-dice [data-face='{face}']").click()
    vex.press("Undo")
    vex.tap_in(5)
    assert [[die["face"] for die in event["results"][0]["dice"]] for event in rolls(gm)] == [[6, 5]]


def test_a_join_whose_answer_was_lost_finds_its_seat_even_after_a_reload(server, gm, new_page):
    vex = Person(new_page(allow="ERR_", **PHONE))
    link = f"{server.url}/table#id={gm.table}&invite={gm.invite}"
    vex.page.route("**/players", lose_the_answer, times=1)
    vex.page.goto(link)
    vex.page.get_by_label("Your name").fill("Vex")
    vex.press("Join the table")
    expect(vex.page.get_by_role("alert")).to_contain_text("did not answer")
    vex.page.reload()
    vex.join(link, "Vex")
    assert [player["name"] for player in gm.state()["players"]] == ["GM", "Vex"]


def test_a_roll_whose_answer_was_lost_is_shown_as_rolled_and_the_next_is_a_new_one(gm, sit):
    vex = sit("Vex", allow="ERR_")
    vex.page.route("**/rolls", lose_the_answer)
    for count in (1, 2):
        vex.type_roll("10d1000")
        vex.press("Roll")
        expect(vex.latest).to_be_visible()
        expect(vex.page.locator(".throw")).to_have_count(count)
    assert len(rolls(gm)) == 2


def test_a_roll_cut_off_with_the_line_is_in_doubt_until_the_line_is_back(gm, sit):
    vex = sit("Vex", allow="ERR_")
    vex.page.route("**/api/tables/**", lambda route: route.abort())
    vex.page.route("**/rolls", lose_the_answer)
    vex.type_roll("10d1000")
    vex.press("Roll")
    problem = vex.page.locator(".typed .error")
    expect(problem).to_contain_text("may or may not")
    vex.page.unroute_all()
    expect(problem).to_be_empty()
    vex.press("Roll")
    expect(vex.page.locator(".throw")).to_have_count(2)
    assert len(rolls(gm)) == 2


def test_a_roll_whose_answer_is_slow_is_rolled_once(gm, sit):
    vex, held = sit("Vex"), []
    vex.page.route("**/rolls", lambda route: held.append((route, route.fetch())))
    vex.type_roll("10d1000")
    vex.press("Roll")
    expect(vex.page.locator(".throw")).to_have_count(1)
    vex.page.get_by_label("Roll text").press("Enter")
    while not held:  # the stream may tell of the roll before its answer is here
        vex.page.evaluate("0")
    [(route, response)] = held
    route.fulfill(response=response)
    expect(vex.latest).to_be_visible()
    assert len(rolls(gm)) == 1


def test_an_invitation_renewed_on_another_device_is_no_longer_offered(server, client, new_page):
    gm = Person(new_page())
    gm.open_table(server.url, "Thursday")
    gm.is_live()
    gm.press("Use my seat on another device")
    table, token = (
        part.partition("=")[2] for part in gm.page.get_by_label("Seat link").input_value().split("&")
    )
    Member(client, table, token).post("/invite")
    expect(gm.page.get_by_label("Invitation link")).to_have_count(0)


@pytest.mark.skipif(sys.platform == "win32", reason="suspends the server")
def test_a_line_that_falls_silent_is_soon_not_called_live(own_server, new_page):
    gm = Person(new_page(allow="ERR_"))
    gm.page.clock.install()
    gm.open_table(own_server.url, "Thursday")
    gm.is_live()
    os.kill(own_server.process.pid, signal.SIGSTOP)
    try:
        gm.page.clock.run_for(8000)
        expect(gm.page.locator(".line")).to_have_text("Reconnecting…")
    finally:
        os.kill(own_server.process.pid, signal.SIGCONT)
    gm.is_live()
