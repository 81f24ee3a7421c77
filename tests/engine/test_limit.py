import math

import pytest

from gyges_engine import Limit, Score
from gyges_engine.errors import LimitError


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("time", value) for value in (math.nan, math.inf, "1")),
        pytest.param("time", 10**400, id="time-huge"),
        *(("depth", value) for value in (0, -1, 65, 2.5, "3")),
        ("nodes", 0),
        ("mate", 0),
        ("moves_to_go", 0),
        ("south_clock", math.nan),
        ("north_inc", "soon"),
    ],
)
def test_nonsense_is_refused_by_name(name, value):
    with pytest.raises(LimitError, match=name):
        Limit(**{name: value})


@pytest.mark.parametrize("fields", [{}, {"cp": 1, "win": 1}])
def test_a_score_is_an_estimate_or_a_result(fields):
    with pytest.raises(TypeError):
        Score(**fields)
