"""Games beyond a pool of d6: symbol dice, cards and loops, each set up in the form."""

import zlib

import pytest
from playwright.sync_api import expect
from web.page_visitor import PHONE, import_script, packed, press, row, settle, shipped_file, visit, visit_odds

from boxcars.rulebook import shipped


@pytest.fixture
def phone(new_page, server):
    page = new_page(**PHONE | {"viewport": {"width": 320, "height": 568}})
    visit(page, server)
    return page


def find_game(page, typed):
    page.get_by_label("Find a game").fill(typed)
    page.keyboard.press("Enter")


def tap_in(page, *faces):
    settle(page)
    press(page, "Real dice")
    for face in faces:
        press(page, face)


def shown(part):
    return [die.get_attribute("aria-label") for die in part.get_by_role("img").all()]


def test_hellcrashers_and_sensation_come_first_and_the_rest_are_found(phone):
    games = phone.locator("#picker [aria-pressed]")
    expect(games).to_have_text(["Hellcrashers", "Sensation"])
    phone.get_by_label("Find a game").fill("dungeons dragons")
    expect(games).to_have_text(["Dungeons & Dragons"])
    games.click()
    phone.get_by_label("Kind of roll").select_option("Attack")
    phone.get_by_label("Damage dice").fill("1d4 + 1d")
    expect(phone.locator("#options .error:visible")).to_have_count(1)
    phone.get_by_label("Damage dice").fill("1d4 + 1d6")
    expect(phone.locator("#reading")).to_contain_text("1d4 + 1d6")
    phone.reload()
    expect(games).to_have_text(["Hellcrashers", "Sensation", "Dungeons & Dragons"])
    expect(phone.get_by_label("Damage dice")).to_have_value("1d4 + 1d6")


def test_a_game_is_found_by_what_its_players_call_it(phone):
    names = {
        "D&D": "Dungeons",
        "5e": "Dungeons",
        "swade": "Savage",
        "bitd": "Blades",
        "coc": "Cthulhu",
        "mork": "BORG",
    }
    for typed, title in names.items():
        phone.get_by_label("Find a game").fill(typed)
        expect(phone.locator("#picker [aria-pressed]").first).to_contain_text(title)


def test_the_form_offers_only_what_the_game_has(phone):
    forms = phone.get_by_role("radiogroup", name="Who rolls").locator("label")
    find_game(phone, "hellcrashers")
    forms.get_by_text("Task").click()
    find_game(phone, "savage")
    expect(forms).to_have_text(["Alone", "Opposed", "Team"])
    expect(phone.get_by_label("Trait die").locator("option")).to_have_text(["d4", "d6", "d8", "d10", "d12"])
    phone.get_by_label("Trait die").select_option("d10")
    expect(phone.locator("#text")).to_have_value("savage 10")
    find_game(phone, "ironsworn")
    expect(forms).to_have_count(0)


def test_the_form_the_keypad_and_the_result_use_the_same_names(phone, server):
    visit(phone, server, "2x hc 1, hc 1 vs hc 1")
    expect(phone.locator(".member > legend")).to_have_text(["Members 1 to 3", "Opponent"])
    visit(phone, server, "2x hc 1, hc 2 vs hc 1")
    expect(phone.locator(".member > legend")).to_have_text(["Members 1 and 2", "Member 3", "Opponent"])
    phone.locator("#options").get_by_label("Name").last.fill("Guard")
    expect(phone.locator("#text")).to_have_value("2x hc 1, hc 2 vs (hc 1)[Guard]")
    tap_in(phone, "5", "1", "5", "5", "2")
    expect(phone.locator(".whose")).to_contain_text(["Member 1", "Member 2", "Member 3", "Guard"])
    press(phone, "Done")
    expect(phone.locator("#latest .verdict-text")).to_have_text("2 of 3 beat Guard: member 2 lost.")


def test_an_earlier_roll_is_listed_by_its_verdict(phone):
    find_game(phone, "savage")
    tap_in(phone, "8", "1", "2", "Done")
    expect(phone.locator("#latest .score")).to_have_text("Success with a raise (9)")
    phone.reload()
    expect(phone.locator("#earlier-list summary b")).to_have_text("Success with a raise (9)")


def test_the_keypad_gives_the_chance_as_the_dice_go_in(phone, server):
    visit(phone, server, "1d6 vs 1d6")
    tap_in(phone, "5")
    expect(phone.locator(".forecast")).to_have_text("66.7% to win")
    press(phone, "Undo")
    expect(phone.locator(".forecast")).to_have_text("41.7% to win")


def test_back_closes_the_keypad(phone):
    find_game(phone, "savage")
    tap_in(phone, "3")
    phone.go_back()
    expect(phone.get_by_role("dialog")).to_have_count(0)
    expect(phone.locator("#latest")).to_be_hidden()


def test_symbol_dice_are_tapped_in_by_what_they_show(phone):
    find_game(phone, "genesys")
    for name in ("Ability", "Difficulty"):
        phone.get_by_label(name, exact=True).fill("1")
    tap_in(phone, "success advantage", "triumph", "threat threat")
    expect(phone.locator(".whose")).to_contain_text(["Ability", "Proficiency", "Difficulty"])
    press(phone, "Done")
    latest = phone.locator("#latest")
    expect(latest.locator(".score")).to_have_text("2")
    expect(latest.locator(".verdict-text")).to_have_text("2 successes, with 1 threat and a triumph.")
    expect(latest.locator(".symbols")).to_have_text(["✷▲", "✪", "▽▽"])
    assert [label.split(",")[0] for label in shown(latest)] == [
        "green: success advantage",
        "yellow: triumph",
        "purple: threat threat",
    ]

    phone.get_by_label("Proficiency", exact=True).fill("0")
    phone.get_by_role("link", name="Odds", exact=True).click()
    settle(phone)
    press(phone, "All its tallies")
    expect(phone.locator("#odds h3")).to_contain_text("successes and advantage")
    # Two net successes need the ability die's one double, and a difficulty die with no failure.
    expect(row(phone, "2")).to_have_text(["1.6%", "4.7%", "1.6%", "0%", "0%"])


def test_cards_are_tapped_in_and_none_comes_twice(phone):
    find_game(phone, "poker")
    tap_in(phone, "ace of spades", "ace of hearts")
    expect(phone.get_by_role("button", name="ace of hearts")).to_be_disabled()
    key = phone.get_by_role("button", name="king of hearts").bounding_box()
    assert min(key["width"], key["height"]) >= 44
    for key in ("Undo", "ace of hearts", "2 of clubs", "2 of hearts", "2 of spades", "Done"):
        press(phone, key)
    expect(phone.locator("#latest .score")).to_have_text("Full house, twos full of aces")
    expect(phone.locator("#latest .playing:visible")).to_contain_text(["A♠", "A♥", "2♣", "2♥", "2♠"])
    assert phone.evaluate("document.documentElement.scrollWidth") == 320


def test_a_loop_is_asked_for_and_drawn_turn_by_turn(phone):
    find_game(phone, "dnd")
    phone.get_by_label("Kind of roll").select_option("Death saves")
    tap_in(phone, "12", "1", "9")
    expect(phone.locator(".whose")).to_contain_text(["Turn 1", "Turn 2", "Turn 3"])
    press(phone, "Done")
    expect(phone.locator("#latest .score")).to_have_text("Dies, with 1 success and 3 failures")
    phone.get_by_text("The working").click()
    turns = phone.locator("#latest .turn")
    expect(turns.locator(".state")).to_contain_text(["1, failures 0", "1, failures 2", "1, failures 3"])
    assert shown(turns) == ["d20: 12", "d20: 1", "d20: 9"]


def test_a_long_loop_says_how_many_turns_it_leaves_out(page, server):
    visit(page, server, "from n = 0 repeat n = n + 1d1 until n >= 500").press("Enter")
    expect(page.locator("#latest")).to_contain_text("488 earlier turns, not drawn")
    expect(page.locator("#latest .state").last).to_contain_text("500")


def test_the_editor_warns_of_a_house_rule_that_never_ends_or_idles_a_parameter(page, server):
    rule = 'format = 1\nname = "mine"\nextends = "hellcrashers"\n[rules]\nexplodes_on = 1\n'
    visit_odds(page, server, "1d4", game=packed(rule))
    expect(page.locator("#game-examples")).to_contain_text("never end")
    page.locator("#game").fill(
        rule.replace("hellcrashers", "sensation").replace("explodes_on = 1", "needs = 4")
    )
    expect(page.locator("#game-warnings")).to_contain_text("target")


def test_a_link_to_any_edited_shipped_game_fits_a_chat_message(page, server):
    visit(page, server)
    import_script(page, "link.js")
    pack = """async (game) => {
        const { toLink, fromLink } = script;
        const link = await toLink({ view: "odds", text: "hc 1..6", game });
        return [link.length, (await fromLink(link)).game];
    }"""
    for game in shipped.games():
        file = shipped_file(game.name).replace("\n[rolls", "\n# édité\n[rolls")
        length, unpacked = page.evaluate(pack, file)
        assert unpacked == file
        assert length < 1_900, game.name


def test_the_lines_that_links_refer_to_never_change(page, server):
    visit(page, server)
    import_script(page, "known-lines.js")
    lines = page.evaluate("script.KNOWN_LINES")
    assert zlib.crc32("\n".join(lines[:297]).encode()) == 4032387407
    assert zlib.crc32("\n".join(lines[:374]).encode()) == 739025679
    assert zlib.crc32("\n".join(lines[:936]).encode()) == 3866343457
