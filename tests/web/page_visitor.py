"""What a visitor does on the page, and what a network does to it."""

import base64
import zlib
from importlib.resources import files
from urllib.parse import urlencode

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
DROPPED = "ERR_FAILED"
COINS = """format = 1
name = "coins"
title = "{title}"
about = "{title}"

[parameters.coins]
help = "{title}"
min = 1

[rolls.main]
takes = ["coins"]
value = "(coins)d2 count=2"
pass_at = 1

[[examples]]
text = "coins 1"
about = "{title}"
mean = "1/2"
"""


def visit(page, server, text=""):
    page.goto(f"{server.url}/#{urlencode({'roll': text})}")
    expect(page.locator(".example").first).to_be_visible()
    settle(page)
    return page.locator("#text")


def visit_odds(page, server, text, **fields):
    page.goto(f"{server.url}/#{urlencode({'odds': text, **fields})}")
    expect(page.locator("#odds h2")).to_have_text(f"Odds of {text}")
    return page.locator("#text")


def shipped_file(name):
    return (files("boxcars") / "games" / f"{name}.toml").read_text("utf-8")


def import_script(page, path):
    """Makes one of the page's own modules `window.script`."""
    page.evaluate(
        """async (path) => {
            window.script = await import(new URL(path, document.querySelector("script[type=module]").src));
        }""",
        path,
    )


def settle(page):
    """Waits for all parts at once, as one answer can start another: a score, and then its forecast."""
    expect(page.locator("body.stale, [aria-busy=true]")).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter_dice(page, faces):
    press(page, "Real dice")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.type(faces)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    return page.locator("#latest")


def row(page, name, table=0):
    rows = page.locator("#odds table").nth(table).get_by_role("row")
    return rows.filter(has=page.get_by_role("rowheader", name=name, exact=True)).get_by_role("cell")


def key_figure(page):
    return page.locator(".figures dd").first


def packed(text):
    """A game file as the first release put it in a link."""
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def copy_link(page):
    press(page, "Copy link")
    expect(page.locator("#share")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def edit_copy(page, title):
    """Opens a copy of the shipped game that is being rolled, and gives the editor."""
    page.locator("#game-file > summary").click()
    press(page, f"Edit {title}")
    expect(page.locator("#game-state")).to_have_text(title)
    return page.locator("#game")


def paste(box, text, over_all=True):
    """In one edit, as a paste is. Playwright's `fill` makes two for each line."""
    box.evaluate(
        """(box, [text, overAll]) => {
            box.focus();
            box.setSelectionRange(0, overAll ? box.value.length : 0);
            box.dispatchEvent(new InputEvent("beforeinput", { bubbles: true }));
            box.value = text;
            box.dispatchEvent(new InputEvent("input", { bubbles: true }));
        }""",
        [text, over_all],
    )


def rewrite(editor, old, new):
    """As edits in place are, which replace no more than they change."""
    text = editor.input_value()
    assert old in text
    paste(editor, text := text.replace(old, new), over_all=False)
    return text


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def hold(page, route, act):
    """Keeps back the first request to the route that `act` causes, and gives it."""
    held = []
    page.route(f"**/{route}", lambda request: held.append(request), times=1)
    with page.expect_request(f"**/{route}"):
        act()
    while not held:
        page.evaluate("0")
    return held[0]
