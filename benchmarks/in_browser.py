"""The built site in Chromium: its size, the time to a first roll, and exact odds beside native Python.

scripts/build-site site && python benchmarks/in_browser.py site
"""

import gzip
import json
import shutil
import statistics
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from boxcars import jobs

VISITS = 5
GOALS = {"megabytes": 8, "first visit": 5, "second visit": 2, "odds": 3}
# Each is asked once, as an engine remembers what it has parsed.
ROLLS = [
    f"({text}) + {n}" for n in range(5) for text in ("(hc 8 vs hc 8) = win", "sensation 12", "40d20kh20")
]
WARM_UP = "hc 1 vs hc 2; sensation 2; 4d6kh3"
TIME_ODDS = """async (text) => {
    const main = document.querySelector("script[type=module]").src;
    const { askEngine } = await import(new URL("../engine.js", main));
    const start = performance.now();
    await askEngine("odds", { text });
    return (performance.now() - start) / 1000;
}"""


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *words: object) -> None:
        pass


def seconds_to_a_roll(page: Page, address: str) -> float:
    start = time.perf_counter()
    page.goto(address)
    page.locator("#text").fill("hc 4")
    page.keyboard.press("Enter")
    # This looks at every frame. Waiting for a selector looks only twice a second.
    page.wait_for_function("() => document.querySelector('#latest .roll')")
    return time.perf_counter() - start


def native_seconds(text: str) -> float:
    start = time.perf_counter()
    ending, body = jobs.answer("odds", json.dumps({"text": text}).encode())
    assert ending is jobs.Ending.ANSWERED, body
    return time.perf_counter() - start


def main(folder: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    first, second, asked = [], [], set()
    with sync_playwright() as playwright:
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path)
        for _ in range(VISITS):
            with browser.new_context() as context:
                page = context.new_page()
                page.on(
                    "request", lambda request: asked.add(request.url.removeprefix(address) or "index.html")
                )
                first.append(seconds_to_a_roll(page, address))
                page.wait_for_function("() => navigator.serviceWorker.controller")
                page.wait_for_timeout(3000)  # for the manual to be stored
                page.close()
                second.append(seconds_to_a_roll(context.new_page(), address))
        page = browser.new_page()
        seconds_to_a_roll(page, address)
        page.wait_for_timeout(10_000)  # for the second worker, which would take a core while it starts
        page.evaluate(TIME_ODDS, WARM_UP)
        native_seconds(WARM_UP)
        ratios = [page.evaluate(TIME_ODDS, text) / native_seconds(text) for text in ROLLS]
    files = [(folder / name).read_bytes() for name in asked]
    found = {
        "megabytes": sum(min(len(file), len(gzip.compress(file))) for file in files) / 1e6,
        "first visit": statistics.median(first),
        "second visit": statistics.median(second),
        "odds": statistics.geometric_mean(ratios),
    }
    for name, figure in found.items():
        print(f"{name:<13}{figure:6.2f}   goal {GOALS[name]}: {'met' if figure <= GOALS[name] else 'MISSED'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
