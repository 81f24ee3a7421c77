import math
import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine.errors import LimitError
from gyges_engine.tournament.statistics.estimates import (
    elo,
    normal_los,
    normalized_elo,
    superiority,
)
from gyges_engine.tournament.statistics.sprt import Sprt

any_counts = st.tuples(*[st.sampled_from([0, 0, 0, 1, 2, 7, 300, 10**6])] * 5).filter(any)


# The reference values in this file are those of the tests of Disservin/fastchess.
@pytest.mark.parametrize(
    ("counts", "logistic", "normalized", "percent"),
    [
        ((34, 54, 63, 64, 75), (55.58, 27.65), (57.94, 28.28), 100.00),
        ((332, 433, 498, 333, 334), (-8.64, 10.33), (-9.17, 10.96), 5.05),
        ((7895, 8757, 5685, 568, 9999), (-21.04, 2.95), (-19.01, 2.65), 0.00),
    ],
)
def test_reference_estimates(counts, logistic, normalized, percent):
    assert elo(counts)[:2] == pytest.approx(logistic, rel=0.01)
    assert normalized_elo(counts)[:2] == pytest.approx(normalized, rel=0.01)
    for los in normal_los, superiority:
        assert 100 * los(counts) == pytest.approx(percent, abs=0.01)


@pytest.mark.parametrize(
    ("counts", "model", "bounds", "llr", "verdict"),
    [
        ((365, 16618, 36229, 16974, 390), "normalized", (0, 2), 2.25, None),
        ((127, 4883, 10712, 5150, 104), "normalized", (-1.75, 0.25), 3.01, "H1"),
        ((0, 0, 0, 0, 5550), "normalized", (0, 5), 111.82, "H1"),
        ((223, 9863, 21279, 10037, 246), "logistic", (0.5, 2.5), -3.07, "H0"),
        ((871, 26175, 55983, 26678, 821), "logistic", (0, 2), -4.98, "H0"),
    ],
)
def test_reference_likelihood_ratios(counts, model, bounds, llr, verdict):
    test = Sprt(*bounds, model=model)
    assert test.llr(counts) == pytest.approx(llr, rel=0.01)
    assert test.verdict(counts) == verdict


def test_bounds_follow_the_error_rates():
    assert (Sprt(0, 5).lower, Sprt(0, 5).upper) == pytest.approx((-2.944, 2.944), abs=0.001)
    uneven = Sprt(0, 5, alpha=0.05, beta=0.1)
    assert (uneven.lower, uneven.upper) == pytest.approx((-2.251, 2.890), abs=0.001)


@given(any_counts)
def test_estimates_are_finite_and_change_sign_with_the_point_of_view(counts):
    for estimate in (elo, normalized_elo):
        value, margin, *_ = estimate(counts)
        assert math.isfinite(value) and 0 < margin < math.inf
        assert estimate(counts[::-1])[:2] == pytest.approx((-value, margin), abs=1e-5)
    for los in normal_los, superiority:
        assert los(counts) + los(counts[::-1]) == pytest.approx(1, abs=1e-5)


@given(any_counts, st.sampled_from([0.5, 5, 50, 200]), st.sampled_from(["normalized", "logistic"]))
def test_the_ratio_is_finite_and_changes_sign_with_the_point_of_view(counts, bound, model):
    llr = Sprt(0, bound, model=model).llr(counts)
    assert math.isfinite(llr)
    mirrored = Sprt(-bound, 0, model=model).llr(counts[::-1])
    assert mirrored == pytest.approx(-llr, rel=1e-3, abs=1e-3)


def test_a_sweep_is_a_large_lead_that_grows_with_the_match():
    short, long = (0, 0, 0, 0, 10), (0, 0, 0, 0, 1000)
    assert 400 < elo(short).value < elo(long).value
    assert elo(short).value > elo((0, 0, 0, 1, 9)).value
    assert superiority((0, 0, 0, 0, 1)) < 0.9 < 0.99 < superiority(short)


def test_nothing_but_draws_is_equality_with_a_margin_that_shrinks():
    short, long = (0, 0, 10, 0, 0), (0, 0, 1000, 0, 0)
    assert (elo(short).value, normalized_elo(short).value, superiority(short)) == (0, 0, 0.5)
    assert elo(short).margin > 10 * elo(long).margin


@pytest.mark.parametrize("model", ["normalized", "logistic"])
@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        pytest.param((0, 0, 0, 0, 10), "H1", id="20-0-0"),
        pytest.param((10, 0, 0, 0, 0), "H0", id="0-0-20"),
        pytest.param((0, 0, 10, 0, 0), "H0", id="all draws"),
        pytest.param((0, 3, 144, 1, 0), "H0", id="1-292-3"),
    ],
)
def test_the_sprt_ends_if_a_degenerate_match_goes_on_alike(counts, verdict, model):
    test = Sprt(0, 5, model=model)
    verdicts = (test.verdict([count * times for count in counts]) for times in range(1, 1000))
    assert next(filter(None, verdicts)) == verdict


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((5, 0), "ELO0 below ELO1"),
        ((2, 2), "ELO0 below ELO1"),
        ((0, math.nan), "ELO0 below ELO1"),
        ((0, 5000), "within ±200"),
        ((0, 5, 0), "error rates"),
        ((0, 5, 0.05, 0.9), "error rates"),
        ((0, 5, 0.05, 0.05, "bayes"), "normalized or logistic"),
    ],
)
def test_a_senseless_sprt_is_refused(arguments, cause):
    with pytest.raises(LimitError, match=cause):
        Sprt(*arguments)


def outcomes_worth(model, target, shape):
    """The chances of the five outcomes: `shape`, tilted until its true Elo is `target`."""
    measure = elo if model == "logistic" else normalized_elo
    low, high = 0.1, 10.0
    for _ in range(50):
        tilt = (low + high) / 2
        weights = [weight * tilt**points for points, weight in enumerate(shape)]
        low, high = (tilt, high) if measure(weights).value < target else (low, tilt)
    return weights


def error_rate(test, truth, shape, matches):
    """The share of simulated matches that accept the wrong hypothesis, tested after every pair."""
    rng = random.Random(1)
    weights = outcomes_worth(test.model, test.elo0 if truth == "H0" else test.elo1, shape)
    verdict_of, errors = cache(test.verdict), 0
    for _ in range(matches):
        counts = [0] * 5
        while (verdict := verdict_of(tuple(counts))) is None:
            counts[rng.choices(range(5), weights)[0]] += 1
        errors += verdict != truth
    return errors / matches


FEW_DRAWS = (22, 3, 50, 3, 22)
MANY_DRAWS = (5, 24, 42, 24, 5)


@pytest.mark.parametrize(("model", "truth"), [("normalized", "H0"), ("logistic", "H1")])
def test_the_sprt_errs_at_about_its_stated_rate(model, truth):
    assert 0.015 < error_rate(Sprt(0, 80, model=model), truth, FEW_DRAWS, matches=250) < 0.08


@pytest.mark.slow
@pytest.mark.parametrize("model", ["normalized", "logistic"])
@pytest.mark.parametrize("shape", [FEW_DRAWS, MANY_DRAWS])
@pytest.mark.parametrize(("truth", "stated"), [("H0", 0.05), ("H1", 0.1)])
def test_the_sprt_errs_at_its_stated_rates_in_longer_matches(model, shape, truth, stated):
    test = Sprt(0, 50, alpha=0.05, beta=0.1, model=model)
    assert error_rate(test, truth, shape, matches=600) == pytest.approx(stated, rel=0.4)
