"""The example page and the npm package, in Chromium. docs/web.md says how to run this."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

ROOT = Path(__file__).parents[2]
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]


@pytest.fixture(scope="module")
def address():
    """Serves the package that MONTANO_PACKAGE names, or else a new build."""
    command = [ROOT / "scripts/serve-example.sh", os.environ.get("MONTANO_PACKAGE", "")]
    env = {**os.environ, "PORT": "0", "BIND": "127.0.0.1"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://[^)]+", server.stdout.readline())[0]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    options.add_argument("--disable-background-networking")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        screen = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        chrome.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        chrome.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        chrome.execute_cdp_cmd("Network.enable", {})
        yield chrome


@pytest.fixture
def page(browser, address):
    browser.get(address)
    status(browser, "Your move")
    yield browser
    assert browser.get_log("browser") == []


def find(page, selector):
    return page.find_element("css selector", selector)


def status(page, pattern):
    """Waits until the status fits the pattern, and returns it."""
    fits = WebDriverWait(page, 60, 0.02).until(
        lambda _: re.search(pattern, find(page, "#status").text)
    )
    return fits.string


def squares(page, state):
    script = "return [...document.querySelectorAll('#board button')].map(cell => cell.className)"
    return [at for at, own in zip(SQUARES, page.execute_script(script)) if state in own.split()]


def tap(page, square):
    box = find(page, f"[aria-label^={square}]").rect
    points = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    for kind, touching in [("touchStart", points), ("touchEnd", [])]:
        page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touching})
    WebDriverWait(page, 60, 0.02).until(lambda _: square not in squares(page, "legal"))


def choose(page, level):
    Select(find(page, "#level")).select_by_value(level)


def fetched(page):
    names = page.execute_script("return performance.getEntriesByType('resource').map(e => e.name)")
    return sorted(re.findall(r"(\w+)-\d+\.(?:bin|wasm)", " ".join(names)))


def tally(page):
    return [int(find(page, selector).text) for selector in ["#won", "#lost"]]


def test_a_whole_game_against_expert_by_touch(page):
    assert page.execute_script("return document.documentElement.scrollWidth") == 360
    assert squares(page, "legal") == ["d3", "c4", "f5", "e6"]
    choose(page, "expert")
    told = []
    while legal := squares(page, "legal"):
        tap(page, legal[0])
        told.append(status(page, "Your move|win|draw"))
    assert told[-1].endswith("Red wins.") and any("pass" in text for text in told)
    assert len(squares(page, "red")) > len(squares(page, "blue"))
    assert tally(page) == [0, 1] and fetched(page) == ["small"]

    find(page, "#undo").click()
    assert tally(page) == [0, 0]
    tap(page, squares(page, "legal")[0])
    status(page, "Red wins")
    find(page, "#new").click()
    assert tally(page) == [0, 1] and squares(page, "blue") == ["e4", "d5"]


def test_the_keyboard_plays_asks_for_a_hint_and_takes_back(page):
    def press(*keys):
        ActionChains(page).send_keys(*keys).perform()

    press(Keys.TAB, Keys.TAB, Keys.LEFT, Keys.UP, Keys.ENTER, *[Keys.RIGHT] * 3, *[Keys.DOWN] * 2)
    press(Keys.ENTER)
    status(page, "Red played")
    assert "d3" in squares(page, "blue")
    press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert status(page, "Try") == f"Try {squares(page, 'hint')[0]}."
    ActionChains(page).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    press(Keys.SPACE)
    assert squares(page, "blue") == ["e4", "d5"] and not squares(page, "hint")


def test_a_failed_download_can_be_tried_again(page):
    page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*/master-*"]})
    choose(page, "master")
    tap(page, "f5")
    status(page, "cannot download .*master")
    page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
    page.get_log("browser")
    find(page, "#retry").click()
    status(page, "Red played")
    before = fetched(page)
    choose(page, "skill-5")
    tap(page, squares(page, "legal")[0])
    status(page, "Red played")
    assert fetched(page) == before and "people" not in before


def test_the_calls_of_node_work_in_a_page_and_a_search_can_be_aborted(page):
    script = """return (async () => {
        const { download, Engine, Game, WorkerEngine } = await import("montano");
        const game = new Game("f5d6"), engine = new Engine({ level: "expert" });
        while (!game.isOver) game.play(engine.bestMove(game));
        await download("master");
        const worker = new WorkerEngine({ depth: 2 }), stop = new AbortController();
        const options = { signal: stop.signal, onProgress: () => stop.abort() };
        return [
            await worker.solve("", options).catch((error) => error.name),
            await worker.evaluate("f5d6c3") === engine.evaluate("f5d6c3"),
            Math.abs(engine.solve(game).score) === Math.abs(game.result),
            crossOriginIsolated,
        ];
    })()"""
    assert page.execute_script(script) == ["AbortError", True, True, False]
