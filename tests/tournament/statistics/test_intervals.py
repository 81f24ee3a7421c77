import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine.tournament.statistics import (
    Interval,
    elo_interval,
    normalized_elo_interval,
    pentanomial,
)
from gyges_engine.tournament.statistics.ratings import Anchor, rating_intervals

any_counts = st.tuples(*[st.sampled_from([0, 0, 0, 1, 2, 7, 300, 10**4])] * 5).filter(any)


def covers(interval, truth):
    _, _, low, high = interval
    return (low is None or low <= truth) and (high is None or truth <= high)


def simulated(chance, elo, pairs, draws=0.0, bias=0.0):
    """Each opening favours one side by `bias` of the most that leaves the mean score alone."""
    score = 1 / (1 + 10 ** (-elo / 400))

    def game(expected):
        drawn = 2 * draws * min(expected, 1 - expected)
        luck = chance.random()
        return 0.5 if luck < drawn else float(luck < expected + drawn / 2)

    tilt = bias * min(score, 1 - score)
    return pentanomial(game(score + tilt) + game(score - tilt) for _ in range(pairs))


def coverage(elo, pairs, matches=1000, **model):
    chance = random.Random(f"{elo} {pairs}")
    results = (simulated(chance, elo, pairs, **model) for _ in range(matches))
    return sum(covers(elo_interval(counts), elo) for counts in results) / matches


@pytest.mark.parametrize(
    ("elo", "model"), [(0, {}), (30, {"draws": 0.5}), (150, {"draws": 0.1, "bias": 0.7})]
)
def test_long_matches_are_covered_95_times_in_100(elo, model):
    assert 0.93 < coverage(elo, 200, **model) < 0.97


@pytest.mark.parametrize("pairs", [1, 3, 5, 10, 25])
@pytest.mark.parametrize("elo", [0, 100, 340, 500, 800])
def test_short_and_lopsided_matches_are_covered(elo, pairs):
    assert coverage(elo, pairs, 400) >= 0.9
    assert coverage(elo, pairs, 400, draws=0.3, bias=0.5) >= 0.9


@pytest.mark.parametrize("interval", [elo_interval, normalized_elo_interval])
def test_in_a_long_close_match_the_ends_are_a_margin_away(interval):
    value, margin, low, high = interval((332, 433, 498, 333, 334))
    assert (value - low, high - value) == pytest.approx((margin, margin), rel=0.01)


def test_a_sweep_has_a_lower_end_only():
    sweep = elo_interval((0, 0, 0, 0, 10))
    assert (sweep.low > 200, sweep.high) == (True, None)
    assert sweep.low > elo_interval((0, 0, 1, 0, 9)).low
    assert str(Interval(1, 2, -0.01, None)) == "+1.0 [+0.0, +∞]"
    assert elo_interval((0,) * 5)[2:] == (None, None)


@given(any_counts)
def test_ends_hold_the_value_and_two_ratings_share_them(counts):
    lead = elo_interval(counts)
    assert covers(lead, lead.value)
    normalized = normalized_elo_interval(counts)
    assert covers(normalized, normalized.value)
    halves = [None if end is None else pytest.approx(end / 2, abs=1e-3) for end in lead[2:]]
    assert list(rating_intervals({("a", "b"): counts})["a"][2:]) == halves
    anchored = rating_intervals({("a", "b"): counts}, Anchor("b", 0))
    assert anchored["a"][2:] == pytest.approx(lead[2:], abs=1e-3)
    assert anchored["b"] == (0, 0, 0, 0)


@given(st.lists(any_counts, min_size=6, max_size=6))
def test_any_field_has_ends_around_each_rating(results):
    for rating in rating_intervals(
        dict(zip(combinations("abcd", 2), results, strict=True))
    ).values():
        assert all(math.isfinite(figure) for figure in rating if figure is not None)
        assert covers(rating, rating.value)


def test_an_anchor_bounds_what_a_swept_engine_leaves_open():
    even, sweep = (3, 1, 4, 1, 3), (0, 0, 0, 0, 12)
    field = {("a", "b"): even, ("a", "random"): sweep, ("b", "random"): sweep, ("x", "y"): even}
    assert rating_intervals(field)["a"].high is None
    anchored = rating_intervals(field, Anchor("b", 2000))
    assert set(anchored) == {"a", "b", "random"}
    assert 1800 < anchored["a"].low < 2000 < anchored["a"].high < 2200
    assert anchored["random"].low is None


@pytest.mark.parametrize(("pairs", "spread", "most"), [(60, 1, 0.975), (5, 1, 1), (8, 3, 1)])
@pytest.mark.parametrize("anchor", [None, Anchor("b", 0)])
def test_ratings_are_covered(pairs, spread, most, anchor):
    chance = random.Random(1)
    truth = {"a": 150 * spread, "b": 0, "c": -50 * spread, "d": -100 * spread}
    covered = []
    for _ in range(100):
        field = {
            (a, b): simulated(chance, truth[a] - truth[b], pairs) for a, b in combinations(truth, 2)
        }
        ratings = rating_intervals(field, anchor)
        covered += (covers(ratings[name], truth[name]) for name in "acd")
    assert 0.92 <= sum(covered) / len(covered) <= most
