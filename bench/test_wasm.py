"""The engine of `make web`, under Node and as a worker in Chromium."""

import gzip
import itertools
import time
from functools import partial

import pytest
from chromium import launch_options
from protocol.server.wire import Wire, reports
from racing import ratios
from static_host import StaticHost, built_folder
from wasm.runtimes import WorkerWire, node_command, open_html

from gyges_engine.benchmark.positions import DATA

POSITIONS = [
    "standard",
    *(f"fen {each}" for each in (DATA / "early.txt").read_text().split("\n")[:3]),
]
NODES = 400_000


@pytest.fixture(scope="module", params=["node", "chromium"])
def wasm(request):
    if request.param == "node":
        with Wire(node_command()) as wire:
            yield wire
        return
    playwright = pytest.importorskip("playwright.sync_api")
    with StaticHost(built_folder()) as host, playwright.sync_playwright() as driver:
        page = driver.chromium.launch(**launch_options()).new_page()
        open_html(page, host)
        with WorkerWire(page) as wire:
            yield wire


def speed(wire, go):
    """Nodes a second, by the engine's own reports."""
    found = []
    for position in POSITIONS:
        wire.tell("setoption name OwnBook value false", "ucinewgame", f"position {position}")
        found.append(reports(wire.search(go))[-1])
    return (
        1000 * sum(int(each["nodes"]) for each in found) / sum(int(each["time"]) for each in found)
    )


@pytest.mark.parametrize("go", [f"go nodes {NODES}", "go movetime 100"], ids=["nodes", "clock"])
def test_search_speed(benchmark, target, wasm, go):
    """On the clock it searches in steps."""
    with Wire() as native:
        speeds = {"wasm_nps": partial(speed, wasm, go), "native_nps": partial(speed, native, go)}
        for warm_up in speeds.values():
            warm_up()
        shares = ratios(benchmark, 7, **speeds)
    target(1 / 3, "x", shares, at_least=True)
    target(1 / 2, "x", shares, at_least=True)


@pytest.mark.parametrize("go", ["go infinite", "go movetime 60000"], ids=["no-limit", "clock"])
def test_stop(benchmark, target, wasm, go):
    """The second position keeps the prover at work."""
    delays = itertools.cycle([0, 0.003, 0.02, 0.1, 0.3])
    starts = itertools.cycle(["standard", "fen 132231/000000/000000/000000/000000/112332 s"])

    def think():
        wasm.tell("ucinewgame", f"position {next(starts)}")
        wasm.send(go)
        time.sleep(next(delays))

    benchmark.pedantic(wasm.search, args=("stop",), setup=think, rounds=40)
    target(0.1)
    target(0.03)


def test_node_from_launch_to_readyok(benchmark):
    def launch():
        with Wire(node_command()) as wire:
            wire.tell()

    benchmark.pedantic(launch, rounds=5)


@pytest.mark.parametrize(
    "patterns", [["*.mjs", "engine-*/*", "pyodide-*/*"], ["**/*"]], ids=["engine", "board"]
)
def test_download(benchmark, target, patterns):
    """As a host sends it with gzip. The board's is the whole folder."""
    files = {path for each in patterns for path in built_folder().glob(each) if path.is_file()}

    def megabytes():
        return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6

    size = benchmark.pedantic(megabytes)
    target(13, "MB", [size])
    target(8, "MB", [size])
