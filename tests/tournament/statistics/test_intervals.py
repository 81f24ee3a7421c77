"""Intervals and ratings, against simulated matches whose truth is known."""

import math
import random
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gyges_engine.tournament.statistics.estimates import Interval, elo, normalized_elo, superiority
from gyges_engine.tournament.statistics.ratings import Anchor, fit_ratings

EVEN, AHEAD, SWEEP = (10, 2, 30, 2, 10), (34, 54, 63, 64, 75), (0, 0, 0, 0, 12)

any_counts = st.tuples(*[st.sampled_from([0, 0, 0, 1, 2, 7, 300, 10**4])] * 5).filter(any)


def covers(interval, truth):
    _, _, low, high = interval
    return (low is None or low <= truth) and (high is None or truth <= high)


def ratings(pairings, anchor=None):
    return {name: rating.elo for name, rating in fit_ratings(pairings, anchor).items()}


def simulated(chance, lead, pairs, draws=0.0, bias=0.0):
    """Each opening favours one side by `bias` of the most that leaves the mean score alone."""
    score = 1 / (1 + 10 ** (-lead / 400))

    def half_points(expected):
        drawn = 2 * draws * min(expected, 1 - expected)
        luck = chance.random()
        return 1 if luck < drawn else 2 * (luck < expected + drawn / 2)

    tilt, counts = bias * min(score, 1 - score), [0] * 5
    for _ in range(pairs):
        counts[half_points(score + tilt) + half_points(score - tilt)] += 1
    return tuple(counts)


def coverage(lead, pairs, matches=1000, **model):
    chance, interval = random.Random(f"{lead} {pairs}"), cache(elo)
    results = (simulated(chance, lead, pairs, **model) for _ in range(matches))
    return sum(covers(interval(counts), lead) for counts in results) / matches


@pytest.mark.parametrize(
    ("lead", "model"), [(0, {}), (30, {"draws": 0.5}), (150, {"draws": 0.1, "bias": 0.7})]
)
def test_long_matches_are_covered_95_times_in_100(lead, model):
    assert 0.93 < coverage(lead, 200, **model) < 0.97


def test_short_and_lopsided_matches_are_covered():
    for case in product([0, 100, 340, 500, 800], [1, 3, 5, 10, 25]):
        assert coverage(*case, 400) >= 0.9, case
        assert coverage(*case, 400, draws=0.3, bias=0.5) >= 0.9, case


@pytest.mark.parametrize("estimate", [elo, normalized_elo])
def test_in_a_long_close_match_the_ends_are_a_margin_away(estimate):
    value, margin, low, high = estimate((332, 433, 498, 333, 334))
    assert (value - low, high - value) == pytest.approx((margin, margin), rel=0.01)


def test_a_sweep_has_a_lower_end_only():
    assert (elo(SWEEP).low > 200, elo(SWEEP).high) == (True, None)
    assert elo(SWEEP).low > elo((0, 0, 1, 0, 11)).low
    assert str(Interval(1, 2, -0.01, None)) == "+1.0 [+0.0, +∞]"


def test_the_los_of_a_short_match_is_near_the_exact_one():
    """For 8 wins in 10 games and a flat prior, that is 96.7%. The normal formula gives 99.7%."""
    assert superiority((0, 0, 2, 0, 3)) == pytest.approx(0.967, abs=0.01)


@given(any_counts)
def test_the_value_the_ends_the_los_and_two_ratings_agree(counts):
    lead, normalized = elo(counts), normalized_elo(counts)
    assert covers(lead, lead.value) and covers(normalized, normalized.value)
    assert covers(lead, 0) == (0.025 < superiority(counts) < 0.975)
    halves = [None if end is None else pytest.approx(end / 2, abs=1e-3) for end in lead[2:]]
    assert list(ratings({("a", "b"): counts})["a"][2:]) == halves
    anchored = ratings({("a", "b"): counts}, Anchor("b", 0))
    assert anchored["a"][2:] == pytest.approx(lead[2:], abs=1e-3)
    assert anchored["b"] == (0, 0, 0, 0)


@settings(max_examples=40)
@given(st.lists(any_counts, min_size=6, max_size=6))
def test_any_field_has_finite_ratings_within_their_ends(results):
    fitted = fit_ratings(dict(zip(combinations("abcd", 2), results, strict=True))).values()
    for rating in fitted:
        assert all(math.isfinite(figure) for figure in rating.elo if figure is not None)
        assert covers(rating.elo, rating.elo.value)
    assert sum(r.elo.value for r in fitted if r.in_origin) == pytest.approx(0, abs=1e-3)


def test_a_gauntlet_places_each_opponent_by_its_own_match():
    fitted = ratings({("hub", "weak"): AHEAD, ("hub", "peer"): EVEN})
    assert fitted["hub"].value - fitted["weak"].value == pytest.approx(elo(AHEAD).value)
    assert fitted["hub"].value == pytest.approx(fitted["peer"].value)


def test_a_ladder_of_sweeps_keeps_its_order():
    fitted = ratings(dict.fromkeys(combinations("abcdef", 2), (0, 0, 0, 0, 5000)))
    assert sorted(fitted, key=fitted.get) == list("fedcba")


@pytest.mark.parametrize(("sweep", "open_end"), [(SWEEP, "low"), (SWEEP[::-1], "high")])
@pytest.mark.parametrize("met", ["h", "hab"], ids=["gauntlet", "round robin"])
def test_a_sweep_leaves_only_its_own_engine_unbounded(sweep, open_end, met):
    others = {("h", "a"): AHEAD, ("h", "b"): EVEN}
    fitted = ratings({(name, "x"): sweep for name in met} | others)
    assert [end for end, elo in fitted.pop("x")._asdict().items() if elo is None] == [open_end]
    for name, rating in ratings(others).items():
        assert fitted[name] == pytest.approx(rating, abs=2)


def test_groups_that_never_met_are_rated_apart():
    field = {("a", "b"): AHEAD, ("c", "d"): AHEAD, ("b", "c"): (0,) * 5, ("b", "e"): (0,) * 5}
    fitted = fit_ratings(field)
    assert [(name, r.group) for name, r in fitted.items()] == list(
        zip("abcd", (1, 1, 2, 2), strict=True)
    )
    assert fitted["a"].elo == pytest.approx(fitted["c"].elo)
    anchored = ratings(field, Anchor("b", 2000))
    assert anchored["a"].value == pytest.approx(2000 + elo(AHEAD).value)
    assert anchored["c"] is anchored["d"] is None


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
        fitted = fit_ratings(field, anchor)
        origin = [truth[name] for name in truth if fitted[name].in_origin]
        covered += (covers(fitted[n].elo, truth[n] - sum(origin) / len(origin)) for n in "acd")
    assert 0.92 <= sum(covered) / len(covered) <= most
