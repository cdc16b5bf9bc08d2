"""Takes the manual's pictures again.

    python docs/make_pictures.py http://127.0.0.1:8000

It needs the `dev` extra, Chromium, and `boxcars serve` at that address. It opens a table and deletes it.
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import quote_plus

import httpx
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

IMAGES = Path(__file__).parent / "images"
PHONE, DESKTOP, GAP = (360, 700), (1120, 740), 32


def opened(browser: Browser, size: tuple[int, int], view: str, text: str) -> Page:
    width, height = size
    page = browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=1.5, reduced_motion="reduce"
    )
    page.goto(f"{sys.argv[1]}/#{view}={quote_plus(text)}", wait_until="networkidle")
    page.wait_for_selector("body:not(.stale)")
    return page


def tapped_in(page: Page, faces: str, is_done: bool = True) -> Page:
    page.click("#real-dice")
    for face in faces:
        page.click(f'dialog [data-face="{face}"]')
    if is_done:
        page.click("dialog .primary")
    return page


def picture(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(3000)
    page.evaluate("document.activeElement.blur()")
    return Image.open(BytesIO(page.screenshot()))


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = pictures[0].size
    whole = Image.new("RGBA", ((width + GAP) * len(pictures) - GAP, height))
    for place, each in enumerate(pictures):
        whole.paste(each, (place * (width + GAP), 0))
    return whole


def at_table(seat: dict[str, str], method: str, path: str, **body: object) -> dict:
    address, headers = (
        f"{sys.argv[1]}/api/tables/{seat['id']}{path}",
        {"Authorization": f"Bearer {seat['token']}"},
    )
    return (
        httpx.request(method, address, json=body, headers=headers, trust_env=False).raise_for_status().json()
    )


def an_evening() -> tuple[dict[str, str], dict[str, str]]:
    """Play until only Vex has yet to roll against the guard. Return the GM's seat and Vex's."""
    gm = httpx.post(
        f"{sys.argv[1]}/api/tables", json={"name": "Thursday Hellcrashers"}, trust_env=False
    ).json()
    vex, moth, brimstone = (
        gm | at_table(gm, "POST", "/players", invite=gm["invite"], name=name)
        for name in ("Vex", "Moth", "Brimstone")
    )
    climber = {
        "qualities": {"Aim": 3, "Athletics": 4, "Education": 1, "Perception": 3, "Streetwise": 3},
        "specialties": [{"quality": "Athletics", "name": "Climb"}],
        "stress": 2,
        "damage": 6,
        "curses": [{"name": "Evil eye", "quality": "Aim"}],
    }
    for seat, character in ((vex, climber), (moth, {"qualities": {"Luck": 3}}), (brimstone, {})):
        at_table(seat, "PUT", "/sheet", boxcars_sheet=2, hellcrashers=character)
    task = at_table(gm, "POST", "/tasks", name="Search the ruins", goal=10, time=4, unit="hours")["seq"]
    at_table(moth, "POST", "/rolls", text="hc 3", faces=[5, 5, 2], challenge=task)
    at_table(vex, "POST", "/rolls", text="hc 4", faces=[5, 6, 5, 1, 5], challenge=task)
    at_table(gm, "POST", "/rounds")
    guard = at_table(gm, "POST", "/opposed", name="The guard", text="hc 3", faces=[5, 5, 4])["seq"]
    for seat, faces in ((moth, [5, 2]), (brimstone, [4, 6, 5])):
        at_table(seat, "POST", "/rolls", action={"quality": "Reflex"}, faces=faces, challenge=guard)
    return gm, vex


def seated(browser: Browser, size: tuple[int, int], seat: dict[str, str], theme: str = "light") -> Page:
    width, height = size
    page = browser.new_page(
        viewport={"width": width, "height": height}, color_scheme=theme, reduced_motion="reduce"
    )
    page.goto(f"{sys.argv[1]}/table#id={seat['id']}&seat={seat['token']}")
    page.get_by_role("button", name="Take the seat").click()
    page.get_by_text("Live", exact=True).wait_for()
    return page


with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
    wide = opened(chromium, DESKTOP, "roll", "hc 4 specialty blessed -1[Shaken] fortune")
    picture(tapped_in(wide, "6613151652")).save(IMAGES / "page.png", optimize=True)
    phones = [
        tapped_in(opened(chromium, PHONE, "roll", "hc 2 vs hc 3"), "4651562"),
        tapped_in(opened(chromium, PHONE, "roll", "hc 2 vs hc 3"), "465", is_done=False),
        opened(chromium, PHONE, "odds", "hc 1..6 vs hc 3"),
    ]
    side_by_side(list(map(picture, phones))).save(IMAGES / "page-phone.png", optimize=True)

    gm, vex = an_evening()
    picture(seated(chromium, (1280, 800), gm, "dark")).save(IMAGES / "table-desktop.png", optimize=True)
    phone = seated(chromium, (360, 740), vex)
    screens = [picture(phone)]
    phone.get_by_role("article", name="The guard").get_by_role("button", name="Roll").click()
    screens.append(picture(phone))
    phone.locator(".taps").get_by_text("Athletics (Climb)").click()
    phone.locator("dialog").get_by_label("Fortune").check()
    side_by_side([*screens, picture(phone)]).save(IMAGES / "table-phone.png", optimize=True)
    at_table(gm, "DELETE", "")
