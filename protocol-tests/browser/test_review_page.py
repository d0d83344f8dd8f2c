"""The page of `analyze --html`, in Chromium. docs/architecture.md says how to run this."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

MONTANO = os.environ.get("MONTANO", Path(__file__).parents[2] / "target/debug/montano")
NAME = '</title><script>document.title="run"</script><img src=x>{{ 1 + 1 }}'
WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
# Black passes before the ninth move.
WITH_PASS = "d3c3b3b2f5a3a1c1e3d2"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # Chromium has no sandbox for root, which a container's user often is.
    for argument in ["--headless", "--no-sandbox", "--disable-background-networking"]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page of some games on a phone, and returns the review as JSON."""

    def visit(games, *options, width=360):
        text = "".join(json.dumps({"black": "Bo", "white": NAME, "moves": g}) + "\n" for g in games)
        page = tmp_path / "page.html"
        command = [MONTANO, "analyze", "-", "--depth", "4", "--json", "--html", page, *options]
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
        screen = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": width < 600}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(page.as_uri())
        return [json.loads(line) for line in done.stdout.splitlines()]

    yield visit
    assert browser.get_log("browser") == []


def find(browser, selector):
    return browser.find_element("css selector", selector)


def step(browser):
    return find(browser, "#steps section:not([hidden])").text


def squares(browser, selector, board="#board"):
    """The squares of a board that fit the selector."""
    fits = browser.execute_script(
        "return [...arguments[0].querySelectorAll('i')].map(i => i.matches(arguments[1]))",
        find(browser, board),
        selector,
    )
    return {"abcdefgh"[at % 8] + str(at // 8 + 1) for at in range(64) if fits[at]}


def click_at(browser, selector, share):
    """Clicks at this share of an element's width."""
    element = find(browser, selector)
    browser.execute_script("arguments[0].scrollIntoView()", element)
    offset = round((share - 0.5) * element.size["width"])
    ActionChains(browser).move_to_element_with_offset(element, offset, 0).click().perform()


def test_keys_taps_and_the_graph_step_through_the_game(browser, visit):
    visit([WITH_PASS])
    assert squares(browser, "[data-disc=X]") == {"d5", "e4"}
    for key, heading in [
        (Keys.LEFT, "The start"),
        (Keys.RIGHT, "1. d3 by Black"),
        (Keys.END, "10. d2 by Black"),
        (Keys.LEFT, "9. e3 by White"),
        (Keys.HOME, "The start"),
    ]:
        ActionChains(browser).send_keys(key).perform()
        assert step(browser).startswith(heading)
    for selector, share, heading in [
        ("#board", 0.9, "1. d3"),
        ("#forward", 0.5, "2. c3"),
        ("#board", 0.2, "1. d3"),
        ("#graph", 0.5, "5. f5"),
        ("#moves tr[data-step='1']", 0.5, "1. d3"),
    ]:
        click_at(browser, selector, share)
        assert step(browser).startswith(heading)
    assert squares(browser, "[data-disc=X]") == {"d3", "d4", "d5", "e4"}
    assert browser.execute_script("return scrollY") < find(browser, "nav").location["y"]


def test_a_mistake_shows_its_loss_and_the_better_line_by_shapes_and_words(browser, visit):
    moves = visit([WIPE_OUT])
    find(browser, "#mistake").click()
    assert step(browser).startswith(f"{next(m for m in moves if m['mistake'])['number']}. ")
    find(browser, "#findings li:last-child button").click()
    blunder = moves[7]
    assert f"loses {blunder['loss']:.2f} discs to {blunder['best']}" in step(browser)
    assert "mistake" in step(browser) and " ".join(blunder["line"]) in step(browser)
    assert squares(browser, "[data-mark=wrong]") == {"e3"}
    assert squares(browser, "[data-mark=better]") == {blunder["best"]}
    glyph = "return getComputedStyle(document.querySelector(arguments[0]), '::after').content"
    marks = [browser.execute_script(glyph, f"[data-mark={mark}]") for mark in ["wrong", "better"]]
    assert marks == ['"✕"', '"★"']
    find(browser, "#steps section:not([hidden]) .line button").click()
    assert squares(browser, "[data-disc=O][data-mark=last]") == {blunder["best"]}


def test_habits_are_diagrams(browser, visit):
    [summary] = visit([WIPE_OUT, "e6f6g6e7d8e3e2d6c5"], "--player", "white")
    assert len(browser.find_elements("css selector", "figure")) == len(summary["recurring"])
    assert find(browser, "figcaption").text.startswith("e3, 2 times")
    assert squares(browser, "[data-mark=wrong]", "figure") == {"e3"}
    assert squares(browser, "[data-mark=better]", "figure") == {summary["recurring"][0]["best"]}


@pytest.mark.parametrize("width", [320, 1200])
@pytest.mark.parametrize("options", [[], ["--player", "title"]])
def test_names_stay_text_and_the_page_fits_and_fetches_nothing(browser, visit, width, options):
    visit([WIPE_OUT], *options, width=width)
    assert NAME in browser.title and NAME in find(browser, "h1").text
    facts = """return [document.documentElement.scrollWidth <= arguments[0], document.images.length,
        performance.getEntriesByType('resource').length]"""
    assert browser.execute_script(facts, width) == [True, 0, 0]


def test_it_follows_a_light_or_dark_scheme(browser, visit):
    visit([WIPE_OUT])

    def red(part):
        return int(find(browser, "body").value_of_css_property(part).split("(")[1].split(",")[0])

    for scheme, sign in [("light", 1), ("dark", -1)]:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        assert sign * (red("background-color") - red("color")) > 180
