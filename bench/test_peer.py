"""Against another program, whose stopwatch GYGES_PEER names, as `gyges bench` races it."""

import os

import pytest

from gyges_engine.benchmark.race import Entrant, Plan, open_race

SECONDS = 20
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


@pytest.fixture(scope="module")
def timings():
    with open_race(Plan(entrants=[Entrant(PEER, is_stopwatch=True)])) as race:
        for _ in race.run(SECONDS):
            assert not race.faults
    return race.timings[0]


@pytest.mark.parametrize("positions", ["games", "early"])
@pytest.mark.parametrize("loop", TIMES_FASTER)
def test_faster_than_the_peer(benchmark, target, timings, loop, positions):
    figures = benchmark.pedantic(lambda: [t.theirs / t.ours for t in timings[positions, loop]])
    target(TIMES_FASTER[loop], "x", figures, at_least=True)
