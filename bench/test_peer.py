"""Against another program, whose stopwatch GYGES_PEER names. See docs/benchmarks.md."""

import os

import pytest
from racing import OURS, race, stopwatch

from gyges_engine.protocol.client.command import split_command

PEER = os.environ.get("GYGES_PEER")
TIMES_FASTER = {"move_sets": 2.5, "move_list": 4, "win_test": 20, "losing_moves": 50}

pytestmark = pytest.mark.skipif(not PEER, reason="GYGES_PEER names no stopwatch")


@pytest.fixture(scope="module")
def stopwatches():
    with stopwatch(split_command(PEER)) as peer, stopwatch(OURS) as ours:
        yield {"peer": peer, "ours": ours}


@pytest.mark.parametrize("loop", TIMES_FASTER)
def test_faster_than_the_peer(benchmark, target, stopwatches, loop):
    # Programs keep their move sets in different forms, and not all can count the moves in them.
    figures = race(benchmark, loop, same_checksum=loop != "move_sets", **stopwatches)
    target(TIMES_FASTER[loop], "x", figures, at_least=True)
