import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine.tournament.statistics import elo, pentanomial
from gyges_engine.tournament.statistics.ratings import fit_ratings

EVEN = (10, 2, 30, 2, 10)
AHEAD = (34, 54, 63, 64, 75)


def test_two_engines_share_the_difference_of_their_match():
    value, margin = elo(AHEAD)
    ratings = fit_ratings({("b", "a"): AHEAD[::-1]})
    assert list(ratings) == ["a", "b"]
    assert ratings["a"] == pytest.approx((value / 2, margin / 2), rel=0.01)
    assert ratings["b"] == pytest.approx((-value / 2, margin / 2), rel=0.01)


def test_a_gauntlet_places_each_opponent_by_its_own_match():
    ratings = fit_ratings({("hub", "weak"): AHEAD, ("hub", "peer"): EVEN})
    assert ratings["hub"].value - ratings["weak"].value == pytest.approx(elo(AHEAD).value)
    assert ratings["hub"].value == pytest.approx(ratings["peer"].value)


def test_engines_with_no_pair_are_left_out():
    assert fit_ratings({("a", "b"): (0,) * 5}) == {}
    assert set(fit_ratings({("a", "b"): EVEN, ("a", "c"): (0,) * 5})) == {"a", "b"}


def test_groups_that_never_met_are_rated_apart():
    ratings = fit_ratings({("a", "b"): AHEAD, ("c", "d"): AHEAD})
    assert ratings["a"] == pytest.approx(ratings["c"])


def test_a_ladder_of_sweeps_keeps_its_order():
    ratings = fit_ratings(dict.fromkeys(combinations("abcdef", 2), (0, 0, 0, 0, 5000)))
    assert list(ratings) == list("abcdef")


@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 1, 9, 10**4])] * 5), min_size=6, max_size=6))
def test_any_results_give_finite_ratings_that_average_zero(results):
    ratings = fit_ratings(dict(zip(combinations("abcd", 2), results, strict=True))).values()
    assert all(math.isfinite(value) and 0 < margin < math.inf for value, margin in ratings)
    assert sum(value for value, _ in ratings) == pytest.approx(0, abs=1e-3)


def test_margins_cover_the_true_ratings_95_times_in_100():
    rng = random.Random(3)
    truth = {"a": 120, "b": 30, "c": -50, "d": -100}

    def match(first, second):
        chance = 1 / (1 + 10 ** ((truth[second] - truth[first]) / 400))
        return pentanomial((rng.random() < chance) + (rng.random() < chance) for _ in range(60))

    covered = 0
    for _ in range(250):
        ratings = fit_ratings({pairing: match(*pairing) for pairing in combinations(truth, 2)})
        covered += sum(
            abs(value - truth[name]) < margin for name, (value, margin) in ratings.items()
        )
    assert 925 < covered < 975
