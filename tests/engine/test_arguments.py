import math

import pytest

from gyges_engine import Engine, Limit, LimitError, Position


@pytest.mark.parametrize("seconds", [-1, math.nan, math.inf, "0.01", None])
def test_an_overhead_that_would_break_the_clock_is_refused(seconds):
    with pytest.raises(LimitError, match="move_overhead"):
        Engine(move_overhead=seconds)


def test_root_moves_may_be_one_text():
    analysis = Engine(hash_mb=1).analyse(
        Position.parse("standard"), Limit(depth=1), multipv=3, root_moves="c1-c2 b1-b3"
    )
    assert {str(line.pv[0]) for line in analysis.lines} == {"c1-c2", "b1-b3"}
