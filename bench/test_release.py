"""Against another checkout, whose Python GYGES_RELEASE names. See docs/benchmarks.md."""

import os
import subprocess
import sys
from time import perf_counter

import pytest
from peak_memory import MEGABYTE, peak_memory
from racing import OURS, SETS, by_plain_name, race, ratios, stopwatch

RELEASE = os.environ.get("GYGES_RELEASE", "")
pytestmark = pytest.mark.skipif(not RELEASE, reason="GYGES_RELEASE names no Python")

HASH_MB = 64
TIMES_FASTER = {
    "move_sets": 1.6,
    "move_sets_single": 1.15,
    "move_list": 1,
    "move_list_single": 1,
    "win_test": 1,
    "losing_moves": 1.3,
}
PERFT = """
from time import perf_counter
from gyges_engine import Position
from gyges_engine.engine.perft import perft
perft(Position.parse(), 2)
began = perf_counter()
perft(Position.parse("standard", "helios"), 4)
print(perf_counter() - began)
"""
SEARCH = """
import sys
from gyges_engine import Engine, Limit
from gyges_engine.benchmark.positions import built_in
engine = Engine(hash_mb=16, eval_file=sys.argv[1])
print(sum(engine.analyse(each, Limit(nodes=200_000)).time for each in built_in("classic", 50)))
"""
LEGAL_MOVES = """
from timeit import repeat
from gyges_engine import Position
print(min(repeat(Position.parse().legal_moves, number=200, repeat=20)))
"""


@pytest.fixture
def compare(benchmark, tmp_path):
    """Our figure over the release's, for each round. `measure` is given a way to start a Python."""

    def starter(python):
        def start(*arguments, **more):
            # Isolated, and in an empty folder, each Python imports the package that it installed.
            return subprocess.Popen(
                [python, "-I", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                cwd=tmp_path,
                env=os.environ | more,
            )

        return start

    def take_turns(measure, rounds):
        ours, theirs = starter(sys.executable), starter(RELEASE)
        measure(ours), measure(theirs)  # This fills the caches.
        return ratios(
            benchmark, rounds, ours=lambda: measure(ours), release=lambda: measure(theirs)
        )

    return take_turns


def ask(engine, command, answer):
    print(command, file=engine.stdin, flush=True)
    assert any(line.startswith(answer) for line in engine.stdout)


def seconds_to_readyok(start, **environment):
    began = perf_counter()
    with start("-m", "gyges_engine.protocol", **environment) as engine:
        ask(engine, "uci\nisready", "readyok")
        return perf_counter() - began


def output(start, *arguments):
    with start(*arguments) as process:
        said = process.communicate()[0]
    assert process.returncode == 0
    return said


def test_readyok_warm(compare, target):
    target(0.45, "x", compare(seconds_to_readyok, 15))


def test_readyok_cold(compare, target, tmp_path_factory):
    def measure(start):
        return seconds_to_readyok(start, GYGES_CACHE_DIR=str(tmp_path_factory.mktemp("cache")))

    target(1, "x", compare(measure, 1))


def test_gyges_moves(compare, target):
    def measure(start):
        began = perf_counter()
        assert len(output(start, "-m", "gyges_engine", "moves").split()) == 224
        return perf_counter() - began

    target(0.5, "x", compare(measure, 15))


def test_memory_besides_the_hash(compare, target):
    def measure(start):
        with start("-m", "gyges_engine.protocol") as engine:
            ask(engine, "uci\nisready\ngo movetime 300", "bestmove")
            return peak_memory(engine) / MEGABYTE - HASH_MB

    target(0.65, "x", compare(measure, 3))


@pytest.mark.parametrize(
    ("script", "most", "rounds"),
    [(LEGAL_MOVES, 1, 5), (PERFT, 1 / 1.7, 2)],
    ids=["legal_moves", "perft_4"],
)
def test_seconds(compare, target, script, most, rounds):
    target(most, "x", compare(lambda start: float(output(start, "-c", script)), rounds))


def test_search(compare, target):
    """With the release's network, so that both search the same nodes."""
    script = "from gyges_engine.network import DEFAULT_FILE; print(DEFAULT_FILE)"
    network = subprocess.check_output([RELEASE, "-I", "-c", script], encoding="utf-8").strip()
    target(1, "x", compare(lambda start: float(output(start, "-c", SEARCH, network)), 9))


@pytest.fixture(scope="module", params=SETS)
def stopwatches(request):
    with (
        stopwatch([RELEASE, "-I", *OURS[1:]], request.param) as release,
        stopwatch(OURS, request.param) as ours,
    ):
        yield {"release": by_plain_name(release), "ours": ours}


@pytest.mark.parametrize("loop", TIMES_FASTER)
def test_move_generation(benchmark, target, stopwatches, loop):
    target(TIMES_FASTER[loop], "x", race(benchmark, loop, **stopwatches), at_least=True)
