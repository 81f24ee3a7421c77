"""Against another checkout, whose Python GYGES_RELEASE names. See docs/benchmarks.md."""

import os
import subprocess
import sys
from time import perf_counter

import pytest
from peak_memory import MEGABYTE, peak_memory
from racing import ratios

RELEASE = os.environ.get("GYGES_RELEASE", "")
pytestmark = pytest.mark.skipif(not RELEASE, reason="GYGES_RELEASE names no Python")

HASH_MB = 64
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

    target(1, "x", compare(measure, 2))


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


def test_legal_moves(compare, target):
    target(1, "x", compare(lambda start: float(output(start, "-c", LEGAL_MOVES)), 5))
