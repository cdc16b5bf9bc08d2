"""Rolling on the page, in a real browser. Real dice make the results known in advance."""

import re

import pytest
from playwright.sync_api import expect
from web.page_visitor import PHONE, enter_dice, press, visit


def waves(part):
    return [
        [die.get_attribute("aria-label") for die in wave.get_by_role("img").all()]
        for wave in part.locator(".wave").all()
    ]


def test_every_example_of_a_first_visit_runs(page, server):
    box = visit(page, server)
    for group in ("Hellcrashers", "Sensation", "Any game"):
        examples = page.get_by_role("region", name=group).get_by_role("button").all()
        assert len(examples) >= 2
        for example in examples:
            text = example.locator("code").inner_text()
            example.click()
            expect(box).to_have_value(text)
            expect(page.locator("#latest .throw-head")).to_have_text(text)
    page.get_by_text("Earlier rolls").click()
    page.locator("#earlier-list summary").last.click()
    expect(page.locator("#earlier-list .die").first).to_be_visible()


def test_the_form_writes_the_text_and_the_chance_shows_before_the_throw(page, server):
    box = visit(page, server)
    press(page, "Hellcrashers")
    page.get_by_label("Rating by name").select_option("typical")
    press(page, "Raise Rating")
    page.get_by_label("Blessed").check()
    press(page, "Add a modifier")
    page.get_by_label("Reason for the modifier").fill("wet [rock]")
    expect(box).to_have_value("hc 3 blessed -1[wet (rock)]")
    expect(page.locator("#reading")).to_contain_text("2 dice, blessed")
    expect(page.locator("#chance")).to_have_text("75.0% to pass")
    expect(page.locator("#latest")).to_be_hidden()
    page.get_by_role("radio", name="Opposed").check()
    expect(box).to_have_value("hc 3 blessed -1[wet (rock)] vs hc 4")
    expect(page.locator("#chance")).to_contain_text("to win")


def test_a_team_and_a_task_stay_in_the_form(page, server):
    box = visit(page, server, "hc 2 vs hc 3")
    opponent, first = (page.get_by_role("group", name=name) for name in ("Second", "Members 1"))
    opponent.get_by_role("button", name="Raise Rating").click()
    page.get_by_role("radio", name="Team").check()
    page.get_by_role("group", name="Members 1 and 2").get_by_label("How many", exact=True).fill("4")
    press(page, "Add a member")
    expect(box).to_have_value("4x hc 2, hc 4 vs hc 4")
    page.get_by_role("radio", name="Task").check()
    page.get_by_label("Time of a round", exact=True).fill("90")
    page.get_by_label("Unit of time").select_option("minutes")
    press(page, "Remove Member 5")
    expect(box).to_have_value("4x hc 2 until 10 every 90 minutes")
    expect(page.locator("#chance")).to_contain_text("rounds")
    page.get_by_label("Goal", exact=True).fill("")
    expect(page.get_by_role("group", name="The task")).to_contain_text("needs a goal")

    box.fill("2x 1d6, hc 1 until 4 within 2 every 4h")
    expect(page.get_by_label("Rounds allowed", exact=True)).to_have_value("2")
    first.get_by_label("Roll", exact=True).fill("1d8")
    expect(box).to_have_value("2x 1d8, hc 1 until 4 within 2 every 4 hours")


def test_the_text_fills_the_form_which_keeps_its_labels_and_comment(page, server):
    box = visit(page, server, "hc professional[Athletics] specialty[Climb] -2[#1 foe] # the cliff")
    expect(page.get_by_label("Rating", exact=True)).to_have_value("4")
    expect(page.get_by_label("Specialty")).to_be_checked()
    page.get_by_role("checkbox", name="Fortune").check()
    expect(box).to_have_value("hc 4[Athletics] specialty[Climb] fortune -2[#1 foe] # the cliff")

    box.fill("sensation 5 target=even rerolls=replace")
    expect(page.get_by_label("GM's target", exact=True)).to_have_value("4")
    expect(page.get_by_label("Re-roll")).to_have_value("replace")
    page.get_by_label("target by name").select_option("not set")
    expect(box).to_have_value("sensation 5 rerolls=replace")
    page.get_by_label("Kind of roll").select_option("sensation.check")
    expect(page.locator("#chance")).to_have_text("50.0% to pass")


def test_real_dice_are_asked_for_wave_by_wave_and_can_be_undone(new_page, server):
    page = new_page(**PHONE)
    visit(page, server, "hc 3")
    press(page, "Real dice")
    prompt = page.get_by_role("dialog").get_by_role("heading")
    expect(prompt).to_contain_text("Throw 3 dice")
    for key in "166":
        press(page, key)
    expect(prompt).to_contain_text("2 more")
    for key in ("Undo", "5"):
        press(page, key)
    expect(prompt).to_contain_text("1 more for the 6")
    for key in ("6", "Undo", "3", "Undo", "2", "Done"):  # the 3 would have ended the roll
        press(page, key)
    latest = page.locator("#latest")
    expect(latest).to_contain_text("Passes, with 2 successes")
    expect(latest).to_contain_text("Real dice")
    assert waves(latest) == [["d6: 1", "d6: 6, success, explodes", "d6: 5, success"], ["d6: 2"]]
    # More than colour: each has a badge of its own shape.
    assert [die.locator(".mark").count() for die in latest.locator(".wave .die").all()] == [0, 2, 1, 0]


def test_a_large_die_is_typed_and_giving_up_rolls_nothing(page, server):
    visit(page, server, "1d100 + 1d4")
    press(page, "Real dice")
    press(page, "Cancel")
    expect(page.locator("#latest")).to_be_hidden()
    press(page, "Real dice")
    page.get_by_label("Face, from 1 to 100").fill("73")
    page.keyboard.press("Enter")
    press(page, "4")
    press(page, "Done")
    expect(page.locator("#latest .score")).to_have_text("77")


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        (
            "sensation 3",
            "22514",
            [
                ["d6: 2, matches, thrown again", "d6: 2, matches, thrown again", "d6: 5, success"],
                ["d6: 1", "d6: 4, success"],
            ],
        ),
        ("2d6ro1kh1", "135", [["d6: 1, re-rolled, does not count", "d6: 3, does not count"], ["d6: 5"]]),
    ],
)
def test_re_rolls_and_dropped_dice_are_told_apart(page, server, text, faces, expected):
    visit(page, server, text)
    latest = enter_dice(page, faces)
    expect(latest).to_be_visible()
    assert waves(latest) == expected


def test_opposed_team_and_cumulative_rolls_have_their_own_layouts(page, server):
    box = visit(page, server, "hc 2 vs hc 3")
    latest = enter_dice(page, "4651562")
    expect(latest).to_contain_text("15 beats 14")
    expect(latest.locator(".duel .badge")).to_have_text(["Wins", "Loses"])

    box.fill("hc 1, hc 1, hc 1 vs hc 1")
    enter_dice(page, "5313")
    expect(latest.locator(".hand-head b")).to_have_text(["Opponent", "Member 1", "Member 2", "Member 3"])
    expect(latest.locator(".hands .badge")).to_have_text(["Wins", "Ties", "Loses"])

    box.fill("hc 1, hc 2 until 3 every 4h")
    enter_dice(page, "551125")
    expect(latest.locator(".round summary")).to_contain_text(["2 of 3 · 4 hours", "3 of 3 · 8 hours"])


def test_a_huge_roll_says_what_it_does_not_draw(page, server):
    visit(page, server, "2000d6").press("Enter")
    expect(page.locator("#latest")).to_contain_text("1,700 more dice, not drawn")


def test_a_mistake_is_marked_and_its_fix_is_one_click(page, server):
    box = visit(page, server)
    box.fill("hc 4[🎲] blesed")  # the die is one code point, but two of JavaScript's units
    expect(page.locator("#text-marks mark")).to_have_text("blesed")
    expect(box).to_have_attribute("aria-invalid", "true")
    press(page, "Use hc 4[🎲] blessed")
    expect(page.locator("#reading")).to_contain_text("4 dice, blessed")
    expect(page.locator("#problem")).to_be_hidden()


def test_another_tools_roll_is_offered_its_dialect(page, server):
    box = visit(page, server, "3d1mi2")
    expect(page.locator("#problem")).not_to_contain_text("--dialect")
    press(page, "Read it as Avrae")
    expect(page.locator("#chance b")).to_have_text("6")
    expect(box).to_be_focused()
    box.fill("4dF")
    press(page, "Read it as Boxcars")
    expect(page.locator("#dialect")).to_have_value("")


def test_the_keyboard_alone_rolls_and_the_result_is_announced(page, server):
    visit(page, server)
    for _ in range(6):  # past the name, the three links and the theme
        page.keyboard.press("Tab")
    page.keyboard.type("3d1 + 4")
    page.keyboard.press("Enter")
    expect(page.locator("#announcer[role=status]")).to_contain_text("= 7")


@pytest.mark.needs_server
def test_every_control_has_a_name_before_and_after_the_odds_arrive(page, server):
    def nameless():
        roles = "button|link|textbox|spinbutton|combobox|checkbox|img"
        controls = re.findall(rf"- '?((?:{roles})\b.*)", page.locator("body").aria_snapshot())
        assert len(controls) > 30
        return [control for control in controls if not re.match(r'\w+ "', control)]

    held = []
    page.route("**/odds", lambda route: held.append(route))
    page.goto(f"{server.url}/#roll=sensation+4+-1[tired]")
    expect(page.get_by_label("Reason for the modifier")).to_be_visible()
    for summary in page.locator("details:not([open]) > summary:visible").element_handles():
        summary.click()
    assert nameless() == []
    page.unroute_all()  # the held request goes on
    expect(page.get_by_role("link", name="to pass")).to_be_visible()
    assert nameless() == []


@pytest.mark.parametrize("text", ["hc 9 -1[" + "long" * 30 + "]", "5x hc 4 vs hc 3", "3x hc 3 until 9"])
def test_a_phone_needs_no_sideways_scroll_and_rolls_from_the_bottom_edge(new_page, server, text):
    page = new_page(**PHONE)
    visit(page, server, text)
    page.locator("#throw").tap()
    expect(page.locator("#latest .verdict-text")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    box = page.locator("#throw").bounding_box()
    assert box["height"] >= 44
    assert 560 < box["y"] < 640 - box["height"]


def test_the_theme_follows_the_system_until_it_is_switched(new_page, server):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 60

    page = new_page(color_scheme="dark")
    visit(page, server)
    assert is_dark()
    page.get_by_role("button", name="themes").click()
    page.reload()
    assert not is_dark()


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "tumble"), ("reduce", "none")])
def test_dice_tumble_unless_motion_is_reduced(new_page, server, motion, animation):
    page = new_page(reduced_motion=motion)
    visit(page, server, "1d6").press("Enter")
    expect(page.locator("#latest .seat")).to_have_css("animation-name", animation)


def test_a_stopped_server_is_reported_and_the_page_recovers(new_page, own_server):
    page = new_page(allow="ERR_CONNECTION")
    visit(page, own_server, "3d1")
    expect(page.locator("#chance")).to_have_text("3 on average")
    own_server.stop()
    press(page, "Roll")
    expect(page.locator("#problem")).to_contain_text("did not answer")
    own_server.start()
    press(page, "Roll")
    expect(page.locator("#latest .score")).to_have_text("3")
    expect(page.locator("#problem")).to_be_hidden()
