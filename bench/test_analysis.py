"""What the prover adds to an analysis, and what it costs."""

import itertools
import time

import pytest
from peak_memory import MEGABYTE, peak_memory
from protocol.server.wire import Wire

from gyges_engine import Engine, Limit
from gyges_engine.benchmark.positions import built_in

NODES = 3_000_000


@pytest.fixture(scope="module")
def lopsided():
    """Positions in which a short search gives one side a clear lead, and proves nothing."""
    engine, found = Engine(hash_mb=1), []
    for position in built_in("classic"):
        engine.new_game()
        if abs(engine.analyse(position, Limit(nodes=15_000)).score.cp or 0) > 300:
            found.append(position)
        if len(found) == 40:
            break
    return found


@pytest.mark.parametrize("prove", [False, True], ids=["search", "prover"])
def test_results_proven(benchmark, lopsided, prove):
    def count():
        results = (Engine().analyse(each, Limit(nodes=NODES), prove=prove) for each in lopsided)
        return sum(analysis.score.win is not None for analysis in results)

    benchmark.extra_info["proven"] = proven = benchmark.pedantic(count)
    print(f"\n{proven} of {len(lopsided)} proven")


def test_stop_while_proving(benchmark, target):
    """The first rounds catch the prover loading, and the later ones its table growing."""
    delays = itertools.cycle([0.01, 0.03, 0.1, 0.2, 0.4])
    with Wire() as wire:
        wire.tell("uci")

        def think():
            wire.send("go mate 32")
            time.sleep(next(delays))

        benchmark.pedantic(wire.search, args=("stop",), setup=think, rounds=40)
        target(0.01)
        target(64 + 64 + 100, "MB", [peak_memory(wire.process) / MEGABYTE])
