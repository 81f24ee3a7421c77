"""The static board in Chromium, with a profile on disk as a user has. It needs `make web`."""

import re
import time

import psutil
import pytest
from chromium import launch_options
from peak_memory import MEGABYTE, peak_memory
from static_host import StaticHost, built_folder

playwright = pytest.importorskip("playwright.sync_api")

# The prover takes part here, and neither it nor the search runs out of work.
ANALYSIS = "#/analyse?v=1&start=132231/000000/000000/000000/000000/112332+s"
ANALYSIS_SECONDS = 30


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """Starts a browser that has been to the site once, and gives its tab and the site's address."""
    profile, running = tmp_path_factory.mktemp("profile"), []
    with StaticHost(built_folder()) as host, playwright.sync_playwright() as driver:

        def start():
            while running:
                running.pop().close()
            running.append(driver.chromium.launch_persistent_context(profile, **launch_options()))
            return running[0].new_page(), host.url

        page, url = start()
        first_move(page, url)
        yield start


def first_move(page, url):
    """A new game at the default level: the player confirms a set-up, and the engine answers."""
    page.goto(f"{url}#/play?new", wait_until="commit")
    page.get_by_role("button", name="Ready", exact=True).click()
    page.wait_for_function("() => document.querySelectorAll('.moves button').length === 2")


def test_second_visit_to_a_first_move(benchmark, target, visit):
    benchmark.pedantic(first_move, setup=lambda: (visit(), {}), rounds=5)
    target(4)
    target(1.5)


def test_memory_of_a_tab_in_analyse(benchmark, target, visit):
    """The most that the tab's process has held. It runs the page and both its workers."""
    page, url = visit()

    def analyse():
        page.goto(url + ANALYSIS)
        page.get_by_text(re.compile(r"depth \d")).wait_for()
        time.sleep(ANALYSIS_SECONDS)

    benchmark.pedantic(analyse, rounds=1)
    family = psutil.Process().children(recursive=True)
    tabs = [each for each in family if "--type=renderer" in " ".join(each.cmdline())]
    peak = max(map(peak_memory, tabs)) / MEGABYTE
    target(400, "MB", [peak])
    target(250, "MB", [peak])
