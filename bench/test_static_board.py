"""The static board in Chromium, with a profile on disk as a user has. It needs `make web`."""

import time

import psutil
import pytest
from chromium import launch_options
from peak_memory import MEGABYTE, peak_memory
from static_host import ASK, StaticHost, built_folder

playwright = pytest.importorskip("playwright.sync_api")

# The first brings in the prover, with a table of its own. The second never runs out of work.
ANALYSES = (
    "#/analyse?v=1&rules=helios&start=002130/300300/021100/002000/000200/030100+s",
    "#/analyse?v=1&rules=helios&start=standard",
)
ANALYSIS_SECONDS = 15

GAME = ["321123", "231213", "c1xe1-a5", "f6xe6-d4", "a1xe1-b3", "b6xd4-f2"]
SEARCHES = {
    "analyse": ("analyse", {"moves": GAME[:2]}),
    "set-up": ("analyse", {"moves": [], "rules": "modern+two-rows"}),
    "worths": ("worths", {"moves": GAME[:2], "piece": 2}),
    "review": ("review", {"moves": GAME, "seconds": 10}),
}
_WAITS = f"""async ([name, fields, moves]) => {{
  const ask = {ASK};
  const waits = [];
  let end;
  ask([name, {{ start: "startpos", ...fields }}]).then((answer) => (end = answer));
  for (const began = performance.now(); performance.now() < began + 4000; ) {{
    await new Promise((done) => setTimeout(done, 50));
    const asked = performance.now();
    await ask(["game", {{ start: "startpos", moves }}]);
    waits.push(performance.now() - asked);
  }}
  if (end !== undefined) throw new Error(`the search has ended: ${{JSON.stringify(end)}}`);
  return waits;
}}"""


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


@pytest.mark.parametrize("search", SEARCHES)
def test_a_move_during_a_search(benchmark, target, visit, search):
    """From the page's question about a move to its answer."""
    page, url = visit()
    first_move(page, url)
    waits = benchmark.pedantic(page.evaluate, (_WAITS, [*SEARCHES[search], GAME[:3]]), rounds=1)
    target(100, "ms", waits)


def test_memory_of_a_tab_in_analyse(benchmark, target, visit):
    """The tab's process runs the page and both its workers. The first figure is the most that it
    has held, with the browser's own code. The others leave out what all tabs share."""
    page, url = visit()
    private = []

    def tabs():
        family = psutil.Process().children(recursive=True)
        return [each for each in family if "--type=renderer" in " ".join(each.cmdline())]

    def analyse():
        for link in ANALYSES:
            page.goto(url + link)
            page.wait_for_selector(".board.live .arrow.best", state="attached")
            for _ in range(ANALYSIS_SECONDS):
                time.sleep(1)
                usages = (tab.memory_info() for tab in tabs())
                private.append(max(it.rss - getattr(it, "shared", 0) for it in usages) / MEGABYTE)

    benchmark.pedantic(analyse, rounds=1)
    target(400, "MB", [max(map(peak_memory, tabs())) / MEGABYTE])
    target(250, "MB", private)
