"""A GM and two players, each in a browser of their own, play the examples from the Hellcrashers rules."""

from playwright.sync_api import expect
from web.table_player import PHONE, Person

# The server is stopped on purpose.
LOST_LINE = "ERR_CONNECTION|ERR_INCOMPLETE|ERR_EMPTY|ERR_SOCKET_NOT_CONNECTED"


def test_an_evening_and_the_week_after(own_server, new_page):
    gm, vex, moth = (Person(new_page(allow=LOST_LINE, **screen)) for screen in ({}, PHONE, PHONE))
    link = gm.open_table(own_server.url, "Thursday Hellcrashers")
    make_characters(vex.join(link, "Vex"), moth.join(link, "Moth"))
    climb(gm, vex, moth)
    sneak(gm, vex, moth)
    begin_search(gm, vex, moth)
    own_server.stop(kill=True)
    expect(vex.page.locator(".line")).to_have_text("Reconnecting…")
    own_server.start()
    finish_search(gm, vex, moth)


def make_characters(vex, moth):
    vex.press("Make a character")
    for _ in range(2):
        vex.press("More Athletics")
    vex.answer("Add a specialty")
    specialty = vex.dialog.get_by_role("group", name="specialty")
    specialty.get_by_label("Name").fill("Climb")
    specialty.get_by_label("Applies to").select_option("Athletics")
    vex.answer("Add a modifier")
    modifier = vex.dialog.get_by_role("group", name="modifier")
    modifier.get_by_label("Name").fill("Sprained wrist")
    modifier.get_by_label("Applies to").select_option("Athletics")
    vex.finish("Save the character")
    moth.press("Make a character")
    moth.press("More Reflex")
    moth.finish("Save the character")


def climb(gm, vex, moth):
    """Two statuses, an injury and wet rock make -4, and Fortune brings that to -1."""
    for step in ["More stress"] * 2 + ["More damage"] * 6:
        vex.press(step)
    expect(gm.page.locator(".players")).to_contain_text("Bruised −1")
    vex.tap("Athletics (Climb)")
    vex.answer("Add a bonus or penalty")
    vex.dialog.get_by_label("Modifier name").fill("Wet rock")
    vex.dialog.get_by_label("Fortune").check()
    expect(vex.dialog.locator(".parts li")).to_have_text(
        ["Athletics4", "Climb+1", "Shaken−1", "Bruised−1", "Sprained wrist−1", "Wet rock−1", "Fortune+3"]
    )
    # Four dice all fail with a chance of (2/3)^4, which is 20%.
    expect(vex.dialog.locator(".chances div").first).to_have_text("1 or more80%")
    vex.throw(2, 5, 6, 3, 5)
    moth.tab("Table")
    for person in (gm, vex, moth):
        expect(person.latest.locator(".score")).to_have_text("3")
        expect(person.latest.locator(".badge")).to_have_text(["Real dice", "Fortune spent"])
        expect(person.latest).to_contain_text("Wet rock")
        expect(person.latest.get_by_role("img")).to_have_count(5)
    vex.tab("Dice")
    expect(vex.page.locator(".roll-pane .resource").first).to_have_text("Fortune 1")
    for step in ["Less stress", "Less damage"]:
        vex.press(step)
    vex.tab("Table")


def sneak(gm, vex, moth):
    """The guard rolls once. Vex wins on totals, 15 to 14, while Moth ties and tries again."""
    gm.press("Call an opposed roll")
    gm.dialog.get_by_label("Opponent").fill("The guard")
    gm.dialog.get_by_label("Their roll").fill("hc 3")
    gm.throw(1, 5, 6, 2)
    for player, faces in ((vex, (4, 6, 5)), (moth, (5, 5, 4))):
        player.press("Roll against The guard")
        player.tap("Reflex")
        player.throw(*faces)
    for person in (gm, vex, moth):
        expect(person.standing("The guard", "Vex")).to_have_text(
            "Vex winslevel on successes, and 15 beats 14"
        )
        expect(person.standing("The guard", "Moth")).to_contain_text("ties")
    gm.press("Next round")
    gm.throw(5, 2, 1)
    moth.press("Roll against The guard")
    moth.tap("Reflex")
    moth.throw(1, 2, 3)
    expect(gm.standing("The guard", "Moth")).to_contain_text("loses")
    moth.press("Re-roll for 1 Fortune")
    moth.tap_in(5, 5, 1)
    expect(gm.standing("The guard", "Moth")).to_contain_text("wins")
    gm.press("Clear The guard")
    gm.finish("Clear it")


def begin_search(gm, vex, moth):
    """Five searchers, three of them the GM's, make 9 of 10 successes in four hours."""
    gm.press("Open a task")
    gm.finish("Open the task", Task="The search", Goal="10", Time_for_a_round="4")
    for player, faces in ((vex, (5, 5)), (moth, (5, 2))):
        player.press("Roll for The search")
        player.tap("Perception")
        player.throw(*faces)
    gm.press("Roll for The search")
    gm.type_roll("3x hc 2")
    gm.throw(5, 5, 5, 5, 5, 5)
    expect(vex.challenge("The search").locator(".tally")).to_have_text("9 of 10")


def finish_search(gm, vex, moth):
    """Moth opens the page afresh, while the others' pages find the server again by themselves."""
    moth.page.reload()
    expect(moth.challenge("The search")).to_contain_text("9 of 10")
    expect(moth.challenge("The search")).to_contain_text("4 hours spent")
    gm.press("New evening")
    gm.finish("Start the evening")
    moth.press("Roll for The search")
    expect(moth.page.locator(".roll-pane .resource").first).to_have_text("Fortune 2")
    moth.tap("Perception")
    moth.throw(3, 5)
    for person in (gm, vex, moth):
        for words in ("10 of 10", "Finished", "8 hours spent"):
            expect(person.challenge("The search")).to_contain_text(words)
        expect(person.latest.locator(".throw-head b")).to_have_text("Moth")
    last = int(moth.latest.get_attribute("data-seq"))
    for person in (gm, vex, moth):
        person.sees_log_up_to(last)
