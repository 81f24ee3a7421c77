"""How time and memory grow with the work, and what a first run has to compile."""

import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from racing import needs_two_cores, ratios

from gyges_engine import Engine, Limit, Position
from gyges_engine.kernel import api

WORKLOAD = [sys.executable, str(Path(__file__).with_name("workload.py"))]
ROUNDS = 3


def run(name, amount, **environment):
    """Seconds and peak megabytes."""
    command, environment = [*WORKLOAD, name, str(amount)], {**os.environ, **environment}
    seconds, megabytes = subprocess.check_output(command, env=environment).split()
    return float(seconds), float(megabytes)


@pytest.mark.parametrize(
    ("name", "amount", "times_slower", "more_megabytes"),
    [
        # A board is 36 bytes, and its result 4.
        ("positions", 100_000, 11, 40),
        ("nodes", 2_000_000, 11, 5),
        ("hash_size", 32, 1.25, 9 * 32 + 5),
    ],
    ids=["positions", "nodes", "hash_size"],
)
def test_ten_times(benchmark, target, name, amount, times_slower, more_megabytes):
    peaks = {amount: [], 10 * amount: []}

    def seconds(size):
        taken, megabytes = run(name, size)
        peaks[size].append(megabytes)
        return taken

    run(name, amount)  # If the kernel has to be compiled, that takes memory too.
    slower = ratios(
        benchmark, ROUNDS, large_s=lambda: seconds(10 * amount), small_s=lambda: seconds(amount)
    )
    benchmark.extra_info.update(small_mb=max(peaks[amount]), large_mb=max(peaks[10 * amount]))
    target(times_slower, "x", slower)
    target(more_megabytes, "MB", [big - small for small, big in zip(*peaks.values(), strict=True)])


@needs_two_cores
@pytest.mark.parametrize("against", ["one_thread", "two_engines"])
def test_search_on_two_threads(benchmark, target, against):
    """Two engines that share nothing show how much of a second core the machine really has."""
    together = [Engine(threads=2)]
    apart = [Engine() for _ in range(2 if against == "two_engines" else 1)]

    def nodes_a_second(engines):
        for engine in engines:
            engine.prepare()
            engine.new_game()
        searches = [engine.start(Position.parse(), Limit(time=0.5)) for engine in engines]
        return sum(search.wait().nps for search in searches)

    figures = ratios(
        benchmark,
        21,
        together_nps=lambda: nodes_a_second(together),
        apart_nps=lambda: nodes_a_second(apart),
    )
    target(1.8 / len(apart), "x", figures, at_least=True)


@pytest.mark.parametrize("part", get_args(api.Part))
def test_cold_compile(benchmark, tmp_path, part):
    """The table's time includes starting Python. The saved `seconds` are the load alone."""
    cache = {"GYGES_CACHE_DIR": str(tmp_path)}
    seconds, _ = benchmark.pedantic(run, ("compilation", part), cache)
    benchmark.extra_info.update(seconds=seconds)
    print(f" {part}: {seconds:.1f} s")
    assert any(tmp_path.glob(f"*/{part}.o"))
