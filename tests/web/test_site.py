"""What only the built site does: it loads its engine, keeps itself for use with no network, and updates."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from web.conftest import BUILD_SITE
from web.page_visitor import (
    edit_copy,
    hold,
    import_script,
    key_figure,
    press,
    rewrite,
    row,
    settle,
    visit,
    visit_odds,
)
from web.static_host import StaticHost

ENDLESS_WORK = "loop A over {1..9999} { loop B over {1..9999} { X: A + B } }\noutput 1"
# A second worker may have started by then. It outlives the crash, and so must be told when memory is back.
RUN_OUT_OF_MEMORY = """() => {
    crypto.getRandomValues = () => { throw new RangeError("out of memory"); };
    new BroadcastChannel("memory").onmessage = () => delete crypto.getRandomValues;
}"""


@pytest.fixture
def host(site_folder):
    running = StaticHost(site_folder)
    yield running
    running.stop()


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")


def is_kept(page):
    page.wait_for_function("() => navigator.serviceWorker.controller")


def test_a_link_gives_its_odds_and_then_works_with_no_network(page, host):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    visit_odds(page, host, "hc 2 vs hc 3")
    expect(page.locator("#odds")).to_contain_text("29.34%")
    is_kept(page)
    assert all(url.startswith(f"{host.url}/") for url in asked)
    assert not any("numpy" in path for path in host.asked)
    host.stop()

    tab = page.context.new_page()
    visit(tab, host, "3d1 + 4").press("Enter")
    expect(tab.locator("#latest .score")).to_have_text("7")
    visit_odds(tab, host, "1d4")
    expect(row(tab, "4").first).to_have_text("25.00%")
    edit_copy(tab, "Hellcrashers")


def test_the_page_shows_before_its_engine_and_answers_what_was_typed_meanwhile(new_page, host):
    page = new_page()
    download = hold(page, "wasm.bin", lambda: page.goto(f"{host.url}/"))
    expect(page.locator(".example").first).to_be_visible()
    expect(page.locator("#loading")).to_contain_text("Loading the dice engine")
    page.locator("#text").fill("2d1 + 3")
    page.keyboard.press("Enter")
    download.continue_()
    expect(page.locator("#latest .score")).to_have_text("5")
    expect(page.locator("#loading")).to_be_hidden()


def test_a_failed_download_says_so_and_can_be_tried_again(new_page, host):
    page, host.broken = new_page(allow="503"), ("python.bin",)
    page.goto(f"{host.url}/#odds=1d4")
    expect(page.locator("#problem")).to_contain_text("could not be downloaded")
    host.broken = ()
    press(page, "Try again")
    expect(key_figure(page)).to_have_text("2.50")


def test_a_heavy_question_can_be_cancelled_and_gives_way_to_a_newer_one(new_page, host):
    page = new_page()
    box = visit_odds(page, host, "1d4")
    page.locator("#dialect").select_option("anydice")
    box.fill(ENDLESS_WORK)
    expect(page.locator("#reading")).to_have_text("An AnyDice program")
    press(page, "Cancel")
    expect(page.locator("#problem")).to_contain_text("You stopped this question")
    press(page, "Ask again")
    cancel = page.get_by_role("button", name="Cancel")
    style = cancel.evaluate("(button) => ({ ...getComputedStyle(button) })")
    assert style["color"] != style["backgroundColor"]
    box.fill("output 1d8")
    expect(key_figure(page)).to_have_text("4.50")


def test_a_roll_does_not_wait_for_heavy_odds(new_page, host):
    visit(page := new_page(), host)
    import_script(page, "../engine.js")
    first = page.evaluate(
        """async (text) => {
            await script.askEngine("read", { text: "1" });
            const odds = script.askEngine("odds", { text, dialect: "anydice" }).catch(() => {});
            await new Promise((resolve) => setTimeout(resolve, 100));
            const roll = script.askEngine("roll", { text: "3d1" });
            return Promise.race([odds.then(() => "odds"), roll.then(() => "roll")]);
        }""",
        ENDLESS_WORK,
    )
    assert first == "roll"


def test_numpy_is_not_loaded_to_offer_an_estimate(new_page, host):
    page = new_page()
    page.goto(f"{host.url}/#odds=100000d1000000")
    expect(page.get_by_role("button", name="Estimate by simulation")).to_be_visible()
    assert not any("numpy" in path for path in host.asked)


def test_dice_come_from_the_secure_generator_and_a_crash_has_a_way_on(new_page, host):
    page = new_page(allow="fatal error|out of memory")
    box = visit(page, host, "20d6")
    for worker in page.workers:
        worker.evaluate("() => { crypto.getRandomValues = (bytes) => bytes.fill(0); }")
    box.press("Enter")
    expect(page.locator("#latest .score")).to_have_text("20")
    for worker in page.workers:
        worker.evaluate(RUN_OUT_OF_MEMORY)
    box.fill("2d6 * 0 + 9")
    box.press("Enter")
    expect(page.locator("#problem")).to_contain_text("lack of memory")
    page.evaluate("new BroadcastChannel('memory').postMessage('freed')")
    press(page, "Try again")
    expect(page.locator("#latest .score")).to_have_text("9")


def test_a_new_version_replaces_the_old_one_whole_and_keeps_the_drafts(page, site_folder, tmp_path):
    site = shutil.copytree(site_folder / "dice", tmp_path / "dice")
    host = StaticHost(tmp_path)
    visit_odds(page, host, "hc 1")
    edited = rewrite(edit_copy(page, "Hellcrashers"), "{ then = 5 }", "{ then = 3 }")
    settle(page)
    is_kept(page)
    script = (site / "offline.js").read_text()
    (site / "offline.js").write_text(re.sub(r'VERSION = "\w+"', 'VERSION = "next"', script))
    page.evaluate("async () => { await (await navigator.serviceWorker.ready).update(); }")
    with page.expect_event("load"):
        press(page, "Use it now")
    expect(page.locator("#game")).to_have_value(edited)
    page.wait_for_function("async () => (await caches.keys()).length === 1")
    assert page.evaluate("caches.keys()") == [f"{host.url}/ next"]
    host.stop()


def test_the_manual_has_search_and_the_workbench_links_to_it(new_page, host):
    page = new_page()
    page.goto(f"{host.url}/")
    page.locator("#game-file > summary").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="a tutorial").click()
    manual = opened.value
    manual.get_by_role("textbox", name="Search").fill("penetrate")
    manual.keyboard.press("Enter")
    expect(manual.locator("#search-results")).to_contain_text("Notation")


def test_it_can_go_on_a_home_screen(site_folder):
    [manifest] = site_folder.glob("dice/*/site/manifest.json")
    fields = json.loads(manifest.read_text())
    assert f'rel="manifest" href="{manifest.relative_to(site_folder / "dice").as_posix()}"' in (
        (manifest.parent / fields["start_url"] / "index.html").read_text()
    )
    assert [(manifest.parent / icon["src"]).exists() for icon in fields["icons"]] == [True, True]


def test_a_folder_of_other_files_is_not_built_into(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = subprocess.run([sys.executable, BUILD_SITE, tmp_path], capture_output=True, text=True)
    assert (done.returncode, "holds other files" in done.stderr) == (2, True)
