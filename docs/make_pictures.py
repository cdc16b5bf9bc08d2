"""Takes the manual's pictures of the first page again.

    python docs/make_pictures.py http://127.0.0.1:8000

It needs the `dev` extra, Chromium, and `boxcars serve` at that address.
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import quote_plus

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
