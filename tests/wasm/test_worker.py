"""`gyges-engine.mjs` as a worker in Chromium."""

import re
from pathlib import Path

import pytest
from chromium import launch_options
from protocol.server.wire import PATIENCE, Wire, best_move, errors, reports
from static_host import PATH, StaticHost, built_folder
from wasm.runtimes import WorkerWire, open_html

from gyges_engine import Game

playwright = pytest.importorskip("playwright.sync_api")

MANUAL = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(**launch_options())


@pytest.fixture
def host():
    with StaticHost(built_folder()) as host:
        yield host


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1e3)
        yield page


def test_the_manuals_page_plays_a_game(page, host):
    (html,) = re.findall(r"^```html\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    faults = []
    page.on("pageerror", faults.append)
    open_html(page, host, html)
    while "win" not in page.locator("#form:not([hidden]), #end:not(:empty)").inner_text():
        page.get_by_role("button").click()
    game = Game("standard")
    for move in page.locator("#played").inner_text().split():
        game.push(move)
    assert game.position.winner
    assert faults == []
    assert all(path.startswith(PATH) or "favicon" in path for path in host.requested)


def test_it_searches_as_the_native_engine_does_and_hears_stop(page, host):
    """The commands are sent before the engine has loaded, and several in one message."""
    open_html(page, host)
    assert not page.evaluate("crossOriginIsolated")
    worker, script = WorkerWire(page), "uci\r\nposition standard moves c1-c2\ngo nodes 200000"
    with Wire() as native:
        ours, theirs = (reports(each.search(script))[-1] for each in (worker, native))
    untimed = dict.fromkeys(["time", "nps"])
    assert ours | untimed == theirs | untimed

    worker.send("go infinite")
    worker.until("info depth 9")
    assert best_move(worker.search("stop")) in worker.query("safemoves").split()
    with page.workers[0].expect_event("close"):
        worker.send("quit")


@pytest.mark.parametrize("name", ["engine.bin", "pyodide.asm.wasm"])
def test_a_file_that_cannot_be_loaded_is_an_error_and_no_wait(page, host, name):
    page.context.route(f"**/{name}", lambda route: route.fulfill(status=404))
    open_html(page, host)
    (error,) = errors(WorkerWire(page).until("onerror"))
    assert "the engine cannot run" in error
