"""The table page, apart from the game's examples."""

import json
from pathlib import Path

from playwright.sync_api import expect
from web.table_player import PHONE, Person

SHEET = Path(__file__).parent.parent / "fixtures" / "sheet-1.json"


def test_a_phone_that_slept_catches_up(gm, sit):
    vex = sit("Vex", allow="ERR_")
    vex.page.route("**/api/tables/**", lambda route: route.abort())
    vex.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(vex.page.locator(".line")).to_have_text("Reconnecting…")
    for _ in range(60):
        gm.roll("d6")
    vex.page.unroute_all()
    vex.sees_log_up_to(62)
    vex.page.reload()
    vex.sees_log_up_to(62, first=23)
    vex.press("Show earlier")
    expect(vex.page.get_by_text("The GM opened")).to_be_visible()
    vex.sees_log_up_to(62)


def test_the_gm_hides_reveals_awards_and_removes(server, new_page):
    gm, vex = Person(new_page()), Person(new_page(**PHONE))
    link = gm.open_table(server.url, "Friday")
    vex.join(link, "Vex").press("Make a character")
    vex.finish("Save the character")
    vex.tab("Table")
    gm.type_roll("1000 + 234")
    gm.page.get_by_role("checkbox", name="Hidden from the players").check()
    gm.press("Roll")
    expect(vex.page.locator(".feed")).to_contain_text("behind the screen")
    assert "1234" not in vex.page.locator("body").text_content()
    gm.press("Reveal")
    expect(vex.latest.locator(".score")).to_have_text("1234")

    gm.press("Award Fortune to Vex")
    gm.finish("Award it anyway")
    expect(vex.page.locator(".roll-pane .resource").first).to_have_text("Fortune 3")

    gm.press("Remove Vex")
    gm.finish("Remove them")
    expect(vex.page.get_by_role("heading", name="You have no seat")).to_be_visible()
    vex.page.goto(link)
    vex.page.get_by_label("Your name").fill("Vex")
    vex.press("Join the table")
    expect(vex.page.get_by_role("alert")).to_contain_text("renewed")
    vex.join(gm.page.get_by_label("Invitation link").input_value(), "Vex")


def test_a_sheet_comes_in_and_goes_out_with_its_saved_rolls(sit):
    vex = sit("Vex")
    with vex.page.expect_file_chooser() as chooser:
        vex.press("Import…")
    chooser.value.set_files(SHEET)
    vex.press("Edit")
    vex.finish("Save the character")
    vex.press("Shotgun damage")
    vex.throw(3, 4)
    expect(vex.latest).to_contain_text("Shotgun damage")
    expect(vex.latest.locator(".score")).to_have_text("8")
    vex.type_roll("sensation 4")
    vex.press("Save…")
    vex.finish("Save", Name="Hunch")

    vex.tab("People")
    with vex.page.expect_download() as download:
        vex.press("Export my sheet")
    expected = json.loads(SHEET.read_text()) | {"boxcars_sheet": 2}
    expected["saved"].append({"name": "Hunch", "text": "sensation 4"})
    assert json.loads(download.value.path().read_text()) == expected
    for kind in ("CSV", "JSON"):
        with vex.page.expect_download() as download:
            vex.press(f"Log as {kind}")
        assert "Shotgun damage" in download.value.path().read_text()


def test_a_seat_moves_to_another_device_and_no_secret_is_in_an_address(gm, sit, new_page):
    vex = sit("Vex")
    vex.tab("People")
    vex.press("Use my seat on another device")
    link = vex.page.get_by_label("Seat link").input_value()
    laptop, requested = Person(new_page()), []
    laptop.page.on("request", lambda request: requested.append(request.url.partition("#")[0]))
    laptop.page.goto(link)
    laptop.press("Take the seat")
    laptop.is_live()
    expect(laptop.page.locator(".players")).to_contain_text("Vex (you)")
    token = link.rpartition("=")[2]
    assert [
        url for url in (*requested, laptop.page.url, vex.page.url) if token in url or gm.invite in url
    ] == []


def test_what_people_write_stays_text_and_fits_a_phone(gm, sit):
    markup, long = "<img src=x onerror=alert(1)>", "W" * 40
    vex = sit(long)
    other = gm.seat(markup).play(modifiers=[{"name": long, "dice": 1}])
    other.roll(f"40d6[{markup}] # {long}", name=long)
    gm.post("/opposed", name=long, text=f"hc 1 +1[{long}]")
    gm.post("/tasks", name=markup, goal=3, time=1, unit="days")
    expect(vex.page.locator(".challenge")).to_have_count(2)
    for tab in ("Table", "Dice", "People"):
        vex.tab(tab)
        assert vex.page.evaluate("document.documentElement.scrollWidth") == 360
    expect(vex.page.locator(".players")).to_contain_text(markup)
    expect(vex.page.locator("main img")).to_have_count(0)


def test_a_roll_made_while_on_another_tab_is_one_tap_away(gm, sit):
    vex = sit("Vex")
    vex.tab("Dice")
    gm.roll("d20", faces=[17], name="Ambush")
    expect(vex.latest).to_be_hidden()
    vex.press("GM rolled Ambush with real dice: 17.")
    expect(vex.latest).to_be_in_viewport()


def test_a_slip_is_explained_and_its_fix_is_one_tap(sit):
    vex = sit("Vex")
    vex.type_roll("hc 4 blesed")
    vex.press("hc 4 blessed")
    # Four blessed dice all fail once in 16.
    expect(vex.page.locator(".chances div").first).to_have_text("1 or more94%")
    vex.press("Roll")
    expect(vex.latest).to_contain_text("hc 4 blessed")


def test_the_gm_deletes_the_table(server, new_page):
    gm = Person(new_page(**PHONE))
    vex = Person(new_page(**PHONE)).join(gm.open_table(server.url, "One night"), "Vex")
    gm.tab("Dice")
    gm.press("Delete this table…")
    gm.answer("Delete it for good")
    expect(gm.page.get_by_label("Table name")).to_be_visible()
    expect(gm.page.get_by_text("One night")).to_have_count(0)
    expect(vex.page.get_by_text("deleted the table")).to_be_visible()


def test_a_seat_is_kept_while_the_disk_is_out_and_the_page_says_why(sit):
    vex = sit("Vex", allow="503")
    closed = {"error": {"message": "The data folder is read-only."}}
    vex.page.route("**/api/tables/**", lambda route: route.fulfill(status=503, json=closed))
    vex.page.reload()
    expect(vex.page.locator(".line")).to_have_text("The data folder is read-only.")
    vex.page.unroute_all()
    vex.is_live()


def test_a_roll_counts_only_where_it_is_aimed_and_the_gm_can_count_it_afterwards(gm, sit, device):
    gm.post("/opposed", name="The guard", text="hc 1", faces=[1])
    vex, screen = sit("Vex"), device(gm)
    vex.type_roll("hc 1")
    vex.throw(5)
    expect(screen.latest).to_contain_text("Vex")
    expect(screen.standing("The guard", "Vex")).to_have_text("Vex to roll")
    screen.press("Put right…")
    screen.finish("Count it toward The guard")
    expect(vex.standing("The guard", "Vex")).to_contain_text("wins")


def test_four_challenges_and_an_order_leave_the_latest_roll_on_a_phone(gm, sit):
    for number in range(2):
        gm.post("/opposed", name=f"Guard {number}", text="hc 3")
        gm.post("/tasks", name=f"Dig {number}", goal=9, time=1, unit="days")
    gm.roll("d20", initiative=True)
    vex = sit("Vex")
    vex.tab("Table")
    score = vex.latest.locator(".score").bounding_box()
    assert score["y"] + score["height"] < vex.page.locator(".dock nav").bounding_box()["y"]
    vex.press("More about Guard 1")
    expect(vex.standing("Guard 1", "Vex")).to_be_visible()


def test_a_shared_roll_takes_a_number_and_can_be_whispered_or_rolled_for_initiative(gm, sit, device):
    screen, vex = device(gm), sit("Vex")
    screen.press("Save…")
    screen.dialog.get_by_label("Share with the players").check()
    screen.finish("Save", Name="Quick", It_rolls="1000 + ?")
    for number, label, choice in (
        ("234", "Who sees it", "The GM and me"),
        ("7", "Counts toward", "Initiative"),
    ):
        vex.tab("Dice")
        vex.press("Quick")
        vex.dialog.get_by_label(label).select_option(choice)
        vex.finish("Roll", Number=number)
    expect(screen.page.locator(".throw.hidden")).to_contain_text("1234")
    screen.press("Start")
    expect(vex.page.locator(".initiative [aria-current]")).to_have_text("1007 Vex")
    vex.press("End my turn")
    expect(screen.page.locator(".clock")).to_contain_text("Round 2")


def test_a_long_name_keeps_the_reason_inside_its_card(server, gm, new_page):
    guard = gm.post("/opposed", name="The guard", text="hc 3")["seq"]
    gm.seat("W" * 40).roll("hc 2", challenge=guard)
    vex = Person(new_page()).join(f"{server.url}/table#id={gm.table}&invite={gm.invite}", "Vex")
    card = vex.challenge("The guard")
    expect(card.locator(".why")).to_be_visible()
    assert card.evaluate("card => card.scrollWidth - card.clientWidth") == 0
