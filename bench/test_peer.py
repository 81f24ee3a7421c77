"""Against another program, whose stopwatch GYGES_PEER names. stopwatch.py has the protocol."""

import os

import pytest
from racing import OURS, SETS, race, stopwatch

from gyges_engine.benchmark.loops import SINGLE
from gyges_engine.protocol import split_command

PEER = os.environ.get("GYGES_PEER")
TIMES_FASTER = {
    "move_sets": 6,
    "move_sets_single": 4,
    "move_list": 6,
    "move_list_single": 4,
    "win_test": 20,
    "win_test_single": 20,
    "losing_moves": 100,
    "losing_moves_single": 50,
}

pytestmark = pytest.mark.skipif(not PEER, reason="GYGES_PEER names no stopwatch")


@pytest.fixture(scope="module", params=SETS)
def stopwatches(request):
    with (
        stopwatch(split_command(PEER), request.param) as peer,
        stopwatch(OURS, request.param) as ours,
    ):
        # The peer has one way to do each job, whether ours takes one board or many.
        yield {"peer": lambda loop: peer(loop.removesuffix(SINGLE)), "ours": ours}


@pytest.mark.parametrize("loop", TIMES_FASTER)
def test_faster_than_the_peer(benchmark, target, stopwatches, loop):
    # Programs keep their move sets in different forms, and not all can count the moves in them.
    figures = race(benchmark, loop, same_checksum="move_sets" not in loop, **stopwatches)
    target(TIMES_FASTER[loop], "x", figures, at_least=True)
