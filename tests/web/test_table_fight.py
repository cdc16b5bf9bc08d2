"""A GM and two phones play through a fight, a task, slips and a lost seat."""

from playwright.sync_api import expect
from web.page_visitor import hold
from web.table_player import PHONE, Person

# A browser may refuse lasting storage, as this one does.
NOTES_THE_REQUEST = "navigator.storage.persist = async () => !(window.hasAsked = true)"


def turn_of(person):
    return person.page.locator(".initiative [aria-current]")


def test_a_fight(gm, sit, device):
    screen, vex, moth = device(gm), sit("Vex"), sit("Moth")
    for _ in range(2):
        screen.press("Add to initiative")
        screen.finish("Add", Name="Goblin", Initiative="18")
    screen.press("Add to initiative")
    screen.answer("Roll for it…", Name="Wolf")
    screen.finish("Roll", Their_roll="3x 15")
    for name, value in (("Vex", 4), ("Moth", 3)):
        gm.post("/initiative", name=name, value=value)
    screen.press("18 Goblin 2")
    screen.finish("Change", Name="Chief")
    names = ["18 Goblin", "18 Chief", "15 Wolf 1", "15 Wolf 2", "15 Wolf 3", "4 Vex", "3 Moth"]
    expect(screen.page.locator(".initiative li")).to_have_text(names)
    for _ in range(6):
        gm.post("/initiative/turns")
    expect(turn_of(vex)).to_have_text("4 Vex")
    vex.tab("Table")
    expect(turn_of(vex)).to_be_in_viewport(ratio=1)

    # The GM's Next is slow on its way, and Vex ends the same turn meanwhile.
    expect(turn_of(screen)).to_have_text("4 Vex")
    slow = hold(screen.page, "initiative/turns", lambda: screen.press("Next"))
    vex.press("End my turn")
    expect(turn_of(screen)).to_have_text("3 Moth")
    slow.continue_()
    expect(screen.page.get_by_role("button", name="Next", exact=True)).to_be_enabled()
    expect(screen.page.locator("dialog")).to_have_count(0)
    expect(turn_of(moth)).to_have_text("3 Moth")
    screen.press("Back a turn")
    expect(turn_of(moth)).to_have_text("4 Vex")

    gm.roll("hc 2", faces=[1, 1], initiative=True)
    expect(vex.latest).to_contain_text("0 successes, total 2")
    expect(vex.latest).not_to_contain_text("Fails")


def test_a_lone_combatant_s_turns_are_ended_one_after_another(gm, device):
    gm.post("/initiative", name="Ogre", value=20)
    gm.post("/initiative/turns")
    screen = device(gm)
    for its_round in (2, 3):
        screen.press("Next")
        expect(screen.page.locator(".clock")).to_contain_text(f"Round {its_round}")
    assert gm.state()["round"] == 3


def test_slips_in_a_task(gm, device):
    vex, moth = gm.seat("Vex").play(), gm.seat("Moth")
    search = gm.post("/tasks", name="The search", goal=10, time=4, unit="hours")["seq"]
    forgotten = moth.roll("2")["seq"]
    first = vex.roll("hc 3", faces=[5, 5, 5], challenge=search)["seq"]
    again = vex.roll(reroll=first, faces=[1, 1, 1])["seq"]
    gm.post("/evenings")
    screen = device(gm, **PHONE)

    def card(seq):
        return screen.page.locator(f".feed > [data-seq='{seq}']")

    card(again).get_by_role("button", name="Put right…").click()
    expect(screen.dialog.locator(".effect")).to_contain_text("3 of 10 after 4 hours")
    expect(screen.challenge("The search")).to_contain_text("0 of 10")
    screen.finish("Strike it from The search")
    expect(card(again)).to_contain_text("Struck by the GM")
    expect(card(first)).not_to_contain_text("Replaced")

    card(forgotten).get_by_role("button", name="Put right…").click()
    expect(screen.dialog.locator(".effect")).to_contain_text("5 of 10 after 4 hours")
    screen.dialog.get_by_label("Round of").select_option("2")
    expect(screen.dialog.locator(".effect")).to_contain_text("5 of 10 after 8 hours")
    screen.finish("Count it toward The search")
    screen.press("Set the progress of The search")
    screen.finish("Set the progress", Hours_spent="6")
    expect(screen.challenge("The search")).to_contain_text("5 of 10 · 6 hours spent")


def test_a_lost_seat_comes_back_with_its_saved_rolls_and_their_dialect(gm, sit, device, new_page):
    screen, vex = device(gm), sit("Vex")
    vex.press("Keep my link")
    vex.finish("Close")
    expect(vex.page.locator(".reminder")).to_be_hidden()
    vex.type_roll("3d1>1")
    vex.page.get_by_label("Dialect").select_option("Roll20")
    vex.press("Save…")
    vex.finish("Save", Name="Pool")
    vex.page.evaluate("localStorage.clear()")
    vex.page.reload()
    expect(vex.page.locator(".door")).to_contain_text("ask the GM for a new link")

    screen.press("New link for Vex")
    screen.answer("Make the link")
    back = Person(new_page(**PHONE))
    back.page.add_init_script(NOTES_THE_REQUEST)
    back.page.goto(screen.page.get_by_label("Seat link").input_value())
    back.press("Take the seat")
    back.tab("Dice")
    back.press("Pool")
    back.page.get_by_role("button", name="Roll", exact=True).click()
    expect(back.latest.locator(".score")).to_have_text("3")  # to Roll20, >1 counts a 1
    expect(back.latest.locator(".badge")).to_have_text("Roll20")
    assert back.page.evaluate("window.hasAsked")


def test_the_keypad_shows_how_a_roll_stands_and_asks_nothing_about_the_table(gm, sit):
    gm.roll("d20", faces=[17], hidden=True)
    vex = sit("Vex")
    vex.type_roll("2d6 >= 8")
    vex.press("Real dice")
    with vex.page.expect_request(
        lambda sent: "forecast" in sent.url and sent.post_data_json["faces"]
    ) as sent:
        vex.page.locator(".real-dice [data-face='5']").click()
    expect(vex.page.locator(".forecast")).to_contain_text("66.7%")  # 3 or more on the other die
    file = gm.ok("GET", "/game")["file"]
    assert sent.value.post_data_json == {"text": "2d6 >= 8", "game": file, "dialect": None, "faces": [5]}
    assert "authorization" not in sent.value.headers


def test_the_keypad_gives_an_aimed_roll_the_chance_that_counts(gm, sit):
    gm.post("/opposed", name="The guard", text="hc 1", faces=[5])
    dig = gm.post("/tasks", name="The dig", goal=12, time=1, unit="hours")["seq"]
    gm.roll("3", challenge=dig)
    gm.post("/initiative", name="Wolf", value=9)
    vex = sit("Vex")
    for aim, text, chance in [
        # Each roll's first die shows 4. A 5 or a 6 then matches the guard's success, with a higher total.
        ("The guard", "hc 2", "33.3% to beat The guard"),
        ("The dig", "2d6", "33.3% to finish The dig"),  # 9 are left, so 5 or 6
        ("Initiative", "2d6", "16.7% to go before Wolf"),  # a 9 would come after it
    ]:
        vex.type_roll(text)
        vex.page.get_by_label("Counts toward").select_option(label=aim)
        vex.press("Real dice")
        vex.page.locator(".real-dice [data-face='4']").click()
        expect(vex.page.locator(".forecast")).to_contain_text(chance)
        vex.page.keyboard.press("Escape")
        expect(vex.page.locator("dialog")).to_have_count(0)
