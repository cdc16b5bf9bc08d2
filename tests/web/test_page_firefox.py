"""The page in a second browser. Playwright cannot drive a stock Firefox, so Mozilla's Marionette does."""

import os

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from web.conftest import needs
from web.page_visitor import COINS


@pytest.fixture
def firefox(tmp_path):
    path = needs(
        ["firefox-esr", "firefox"], "These tests need Firefox on PATH (on Debian: apt install firefox-esr)"
    )
    log = str(tmp_path / "firefox.log")
    driver = Marionette(
        bin=os.path.realpath(path), port=0, headless=True, workspace=str(tmp_path), gecko_log=log
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.timeout.implicit = 20
        yield driver
    finally:
        driver.cleanup()


def test_firefox_rolls_opens_a_file_and_follows_a_link(firefox, server, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def sees(selector, text):
        read = "return document.querySelector(arguments[0])?.textContent"
        Wait(firefox, timeout=20).until(
            lambda _: firefox.execute_script(read, [selector]) == text, message=selector
        )

    firefox.navigate(f"{server.url}/")
    find(".example")
    find("#text").send_keys("3d1 + 4", Keys.ENTER)
    sees("#latest .score", "7")

    file = tmp_path / "coins.toml"
    file.write_text(COINS.format(title="Coins"))
    find("input[type=file]").send_keys(str(file))
    sees("#picker button", "Coins")
    sees(".figures dd", "50.0%")

    link = firefox.get_url()
    firefox.navigate("about:blank")
    firefox.navigate(link)
    sees(".figures dd", "50.0%")
    assert len(firefox.find_elements("css selector", ".chart .bar")) == 2
    assert find("#game").get_property("value") == file.read_text()
