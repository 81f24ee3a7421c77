"""Against the last release, whose Python GYGES_RELEASE names. A clear regression fails."""

import os
import subprocess
import sys
from functools import partial
from time import perf_counter

import pytest
from peak_memory import MEGABYTE, peak_memory
from racing import RELEASE, SETS, needs_a_release, race, ratios, stopwatch

from gyges_engine.benchmark import stopwatch as our_stopwatch
from gyges_engine.benchmark.loops import VARIANTS

pytestmark = needs_a_release

HASH_MB = 64
PERFT = """
from timeit import repeat
from gyges_engine import Position
from gyges_engine.engine.perft import perft
print(min(repeat(lambda: perft(Position.parse(), 3, bulk={bulk}), number=1, repeat=10)))
"""
LEGAL_MOVES = """
from timeit import repeat
from gyges_engine import Position
print(min(repeat(Position.parse().legal_moves, number=200, repeat=20)))
"""
SEARCH = """
import sys
from gyges_engine import Engine, Limit
from gyges_engine.benchmark.positions import built_in
engine = Engine(hash_mb=16, eval_file=sys.argv[1])
found = [engine.analyse(each, Limit(nodes=200_000)) for each in built_in("classic", 50)]
print(1e9 * sum(each.time for each in found) / sum(each.nodes for each in found))
"""
NETWORK = """
from importlib.resources import files
print(files("gyges_engine") / "data" / "default.net")
"""


@pytest.fixture
def compare(benchmark, no_regression):
    """Takes a function from a Python to a cost, and runs it on ours and the release's in turns."""

    def take_turns(measure, rounds):
        ours, release = partial(measure, sys.executable), partial(measure, RELEASE)
        ours(), release()  # This fills the caches.
        no_regression(ratios(benchmark, rounds, ours=ours, release=release))

    return take_turns


def output(python, *arguments):
    """With -I, each Python imports the package that it has installed, and not the checkout."""
    return subprocess.check_output([python, "-I", *arguments], encoding="utf-8")


def start_engine(python, commands, answer, **environment):
    """An engine's process, once it has given the answer."""
    engine = subprocess.Popen(
        [python, "-I", "-m", "gyges_engine.protocol"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | environment,
    )
    print(commands, file=engine.stdin, flush=True)
    assert any(line.startswith(answer) for line in engine.stdout)
    return engine


def seconds_to_readyok(python, **environment):
    began = perf_counter()
    with start_engine(python, "uci\nisready", "readyok", **environment):
        return perf_counter() - began


def test_readyok_warm(compare):
    compare(seconds_to_readyok, 15)


def test_readyok_cold(compare, tmp_path_factory):
    def measure(python):
        return seconds_to_readyok(python, GYGES_CACHE_DIR=str(tmp_path_factory.mktemp("cache")))

    compare(measure, 3)


def test_gyges_moves(compare):
    def measure(python):
        began = perf_counter()
        assert len(output(python, "-m", "gyges_engine", "moves").split()) == 224
        return perf_counter() - began

    compare(measure, 15)


def test_memory_besides_the_hash(compare):
    def measure(python):
        with start_engine(python, "uci\nisready\ngo nodes 1000000", "bestmove") as engine:
            return peak_memory(engine) / MEGABYTE - HASH_MB

    compare(measure, 3)


@pytest.mark.parametrize(
    "script",
    [LEGAL_MOVES, PERFT.format(bulk=True), PERFT.format(bulk=False)],
    ids=["legal_moves", "perft_bulk", "perft_no_bulk"],
)
def test_seconds(compare, script):
    compare(lambda python: float(output(python, "-c", script)), 9)


def test_nanoseconds_for_a_node_of_the_search(compare):
    """Both use the release's network, so that a larger network is not taken for slower code."""
    network = output(RELEASE, "-c", NETWORK).strip()
    compare(lambda python: float(output(python, "-c", SEARCH, network)), 9)


@pytest.fixture(scope="module", params=SETS)
def stopwatches(request):
    with (
        stopwatch("self", request.param) as ours,
        stopwatch([RELEASE, "-I", our_stopwatch.__file__], request.param) as release,
    ):
        yield {"ours": ours, "release": release}


@pytest.mark.parametrize("loop", VARIANTS)
def test_move_generation(benchmark, no_regression, stopwatches, loop):
    no_regression(race(benchmark, loop, **stopwatches))
