"""Perft from `standard`, under `classic` rules."""

from time import perf_counter

import pytest
from racing import needs_two_cores, ratios

from gyges_engine import Position
from gyges_engine.engine.perft import perft

STANDARD = Position.parse("standard")
COUNTS = {3: 16_654_346, 4: 5_570_991_692}


@pytest.fixture(scope="module", autouse=True)
def _loaded():
    perft(STANDARD, 2)


@pytest.mark.parametrize("bulk", [True, False], ids=["bulk", "no_bulk"])
def test_depth_3(benchmark, bulk):
    assert benchmark(perft, STANDARD, 3, bulk=bulk) == COUNTS[3]


def test_depth_4_with_a_hash_table(benchmark):
    assert benchmark.pedantic(perft, (STANDARD, 4), {"hash_mb": 256}) == COUNTS[4]


@needs_two_cores
def test_perft_on_two_threads(benchmark, target):
    """Depth 3 is so short that it would time the Python that hands out the first moves."""

    def seconds(threads):
        started = perf_counter()
        assert perft(STANDARD, 4, threads=threads) == COUNTS[4]
        return perf_counter() - started

    figures = ratios(benchmark, 3, one_s=lambda: seconds(1), two_s=lambda: seconds(2))
    target(1.8, "x", figures, at_least=True)
