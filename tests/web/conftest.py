"""A real server process, and pages in a real browser that fail their test on any console error."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from tables.party import Gm
from web.static_host import StaticHost
from web.table_player import PHONE, Person

# The shell opens a page for a fifth of the work, as it builds no window around it.
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
# Each page of the site starts Python, and is closed before an optimising compiler could earn its cost back.
QUICK_START = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"
BUILD_SITE = Path(__file__).parents[2] / "scripts" / "build-site"
SERVE = (
    "import sys, pathlib; from boxcars.web.server import serve; "
    "serve('127.0.0.1', int(sys.argv[1]), pathlib.Path(sys.argv[2]))"
)
# Chromium logs each refused request. A 4xx is the API's answer to a mistake, and the page shows it.
API_REFUSAL = re.compile(r"Failed to load resource: .* status of 4\d\d")

expect.set_options(timeout=20_000)


class Server:
    """The server on a free loopback port. After `stop`, `start` brings it back at the same address."""

    def __init__(self, data: Path):
        self.data = data
        self.port = 0
        self.start()

    def start(self):
        command = [sys.executable, "-c", SERVE, str(self.port), str(self.data)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=self.data.parent, stdout=subprocess.PIPE, stderr=log, text=True
            )
        address = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert address, f"The server did not start:\n{self.log.read_text()}"
        self.url, self.port = address[0], int(address[1])

    @property
    def log(self) -> Path:
        """What the server wrote to standard error."""
        return self.data.with_suffix(".log")

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(timeout=20)
        self.process.stdout.close()


def needs(programs, reason):
    """Gives the first of these programs that is on the PATH. With none, the test skips, or in CI fails."""
    if path := next(filter(None, map(shutil.which, programs)), None):
        return path
    if "CI" in os.environ:
        pytest.fail(f"{reason}, and CI never skips them")
    pytest.skip(reason)


def pytest_generate_tests(metafunc):
    """The first page's browser tests run against the server, and again against the built site."""
    is_first_page = metafunc.module.__name__.rpartition(".")[2].startswith("test_page_")
    is_in_browser = {"browser", "firefox"} & set(metafunc.fixturenames) and "server" in metafunc.fixturenames
    if is_first_page and is_in_browser and not metafunc.definition.get_closest_marker("needs_server"):
        metafunc.parametrize("server", ["shared_server", "site"], indirect=True, ids=["server", "site"])


def pytest_collection_modifyitems(items):
    """Each page of the site starts Python, so there a test with several cases runs only its first."""
    with_cases = [item for item in items if hasattr(item, "callspec")]
    on_site = {item: None for item in with_cases if item.callspec.params.get("server") == "site"}
    first_cases = {item.function: item for item in reversed(on_site)}
    items[:] = [item for item in items if item not in on_site or first_cases[item.function] is item]
    # Browser tests often wait. With them first, another worker's tests fill that time.
    items.sort(key=lambda item: item.path.parent != Path(__file__).parent)


@pytest.fixture
def server(request):
    return request.getfixturevalue(getattr(request, "param", "shared_server"))


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One server, shared by the tests that leave it as they found it."""
    running = Server(tmp_path_factory.mktemp("server") / "data")
    yield running
    running.stop()


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A folder with the built site in dice/. Parallel workers share one build, which CI starts early."""
    needs(["npm"], "The site's tests need Node.js and npm on PATH")
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = Path(os.environ.get("SITE_FOLDER", shared / "site"))
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            subprocess.run([sys.executable, BUILD_SITE, folder / "dice"], check=True)
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    host = StaticHost(site_folder)
    yield host
    host.stop()


@pytest.fixture
def own_server(tmp_path):
    """A server for one test to stop, restart or exhaust."""
    running = Server(tmp_path / "data")
    yield running
    running.stop()


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http:
        yield http


@pytest.fixture(scope="module")
def browser():
    # Not for the whole run: Playwright keeps an event loop going, and other tests start their own.
    path = needs(
        BROWSERS, "Browser tests need Chromium on PATH (on Debian: apt install chromium-headless-shell)"
    )
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=[QUICK_START])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens pages, each with its own storage, like separate devices. Options go to `new_context`.

    `allow` is a pattern for console errors that the test causes on purpose, such as a stopped server's.
    """
    errors = []

    def open_page(allow=None, **options):
        def on_console(message):
            refused = API_REFUSAL.match(message.text) and "/api/" in message.location["url"]
            if message.type == "error" and not refused and not (allow and re.search(allow, message.text)):
                errors.append(f"{message.text} ({message.location['url']})")

        # A service worker would store the whole site for each page. The tests that need one allow it.
        context = browser.new_context(**{"reduced_motion": "reduce", "service_workers": "block", **options})
        contexts.callback(context.close)
        page = context.new_page()
        page.on("console", on_console)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        return page

    with ExitStack() as contexts:
        yield open_page
    assert errors == []


@pytest.fixture
def gm(client):
    return Gm(client)


@pytest.fixture
def sit(server, gm, new_page):
    """Seats a player at `gm`'s table, on a phone."""

    def at_phone(name, **options):
        link = f"{server.url}/table#id={gm.table}&invite={gm.invite}"
        return Person(new_page(**PHONE, **options)).join(link, name)

    return at_phone


@pytest.fixture
def device(server, new_page):
    """Opens a member's seat in a browser."""

    def take(member, **options):
        person = Person(new_page(**options))
        person.page.goto(f"{server.url}/table#id={member.table}&seat={member.token}")
        person.press("Take the seat")
        person.is_live()
        return person

    return take


@pytest.fixture
def page(new_page):
    return new_page()
