import pytest

from gyges_engine import Side
from gyges_engine.engine import Limit
from gyges_engine.tournament.config.settings import Budget, TimeControl
from gyges_engine.tournament.play.clock import Clock


def clock(seconds, increment=0.0, moves=None, margin=0.0, **limits):
    tc = TimeControl(seconds=seconds, increment=increment, moves=moves)
    return Clock(Budget(tc=tc, **limits), margin)


def test_each_side_is_shown_its_own_clock():
    south, north = clock(10, 1), clock(2, 0.25)
    south.spend(3)
    expected = Limit(south_clock=8, south_inc=1, north_clock=2, north_inc=0.25)
    assert south.limit(Side.SOUTH, north) == north.limit(Side.NORTH, south) == expected


def test_odds_against_a_time_a_move():
    south, north = Clock(Budget(movetime=0.5), 0.25), clock(2)
    assert south.limit(Side.SOUTH, north) == Limit(time=0.5)
    assert north.limit(Side.NORTH, south) == Limit(
        south_clock=2, north_clock=2, south_inc=0, north_inc=0
    )
    south.spend(0.7)
    assert south.allowance == 0.75


def test_the_margin_is_lent_once():
    overdrawn = clock(1, margin=0.1)
    overdrawn.spend(1.08)
    assert overdrawn.allowance == pytest.approx(0.02)


def test_a_period_renews_the_time():
    periodic, seen = clock(10, moves=2), []
    for _ in range(4):
        limit = periodic.limit(Side.SOUTH, periodic)
        seen.append((limit.south_clock, limit.moves_to_go))
        periodic.spend(1)
    assert seen == [(10, 2), (9, 1), (18, 2), (17, 1)]


def test_the_tighter_limit_holds():
    assert clock(10, movetime=1).allowance == clock(1, movetime=10).allowance == 1
    assert Clock(Budget(nodes=5), 0.1).allowance is None
