"""The clock's arithmetic, with time standing still unless a test moves it."""

import math
from itertools import product
from types import SimpleNamespace

import pytest

from gyges_engine import Limit
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Side


@pytest.fixture(autouse=True)
def time(monkeypatch):
    time = SimpleNamespace(now=0.0)
    monkeypatch.setattr("gyges_engine.engine.time_manager.perf_counter", lambda: time.now)
    return time


def running(side=Side.SOUTH, overhead=0.01, **limit):
    clock = TimeManager(Limit(**limit), side, overhead)
    clock.start()
    return clock


def test_a_fixed_time_is_used_in_full(time):
    clock = running(time=2)
    time.now = 1.5
    assert (clock.remaining, clock.elapsed, clock.can_save_time) == (0.5, 1.5, False)
    assert clock.allows_next_depth(99)
    time.now = 2
    assert not clock.allows_next_depth(0)


def test_only_the_movers_clock_counts():
    assert not running(depth=5).has_deadline
    assert not running(north_clock=1, north_inc=1).has_deadline
    mine = running(Side.NORTH, north_clock=60, north_inc=1, south_clock=1, south_inc=9)
    assert mine.remaining == running(south_clock=60, south_inc=1).remaining


def test_no_move_may_use_up_the_clock():
    for left, increment, moves, overhead in product(
        (-5, 0, 0.005, 0.1, 60, 1e9), (None, -1, 0, 0.1, 1000), (None, 1, 2, 40), (0, 0.01, 5)
    ):
        clock = running(overhead=overhead, south_clock=left, south_inc=increment, moves_to_go=moves)
        usable = max(left - overhead, 0)
        assert 0 < clock.remaining < usable or clock.remaining == usable == 0


@pytest.mark.parametrize(("left", "increment"), [(1, 0.02), (10, 0.1), (60, 1)])
def test_a_long_game_of_the_slowest_moves_is_not_lost_on_time(left, increment):
    for _ in range(300):
        left -= running(south_clock=left, south_inc=increment).remaining + 0.01
        assert left > 0
        left += increment


def test_more_time_and_fewer_moves_allow_longer():
    usual = running(south_clock=60).remaining
    assert running(south_clock=120).remaining > usual
    assert running(south_clock=60, south_inc=1).remaining > usual
    assert running(south_clock=60, moves_to_go=2).remaining > usual
    assert running(south_clock=60, time=0.25).remaining == 0.25


def test_a_stable_best_move_ends_the_search_sooner(time):
    clock = running(south_clock=60)
    longest, depths = clock.remaining, []
    for step in range(101):
        time.now = longest * step / 100
        depths.append((clock.allows_next_depth(0), clock.allows_next_depth(50)))
    assert list(dict.fromkeys(depths)) == [(True, True), (True, False), (False, False)]


def test_pondering_is_not_charged(time):
    clock = TimeManager(Limit(south_clock=60), Side.SOUTH, 0.01)
    allowed = running(south_clock=60).remaining
    time.now = 1000
    assert clock.remaining == math.inf
    assert clock.allows_next_depth(50)
    clock.start()
    time.now = 1001
    clock.start()
    assert clock.remaining == pytest.approx(allowed - 1)
