"""The two ends of a 95% confidence interval.

A value ± a margin misleads in a short or lopsided match, where the truth can lie much further on
one side than on the other. In a long and close match, the two agree.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gyges_engine.tournament.statistics.estimates import (
    NORMALIZED_SCALE,
    Z_95,
    elo,
    elo_of,
    normalized_elo,
)
from gyges_engine.tournament.statistics.pairs import Counts, check_counts, moments, summarize

_PRIOR_SPREAD = 0.25
"""The variance of one imaginary pair, won or lost on a coin toss. With 0.15, very short matches
are covered under 90% of the time."""

_HALVINGS = 45


class Interval(NamedTuple):
    """An `Estimate` with its ends. An end is None where the games set no bound, as in a sweep."""

    value: float
    margin: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        low = "-∞" if self.low is None else _signed(self.low)
        high = "+∞" if self.high is None else _signed(self.high)
        return f"{_signed(self.value)} [{low}, {high}]"


def elo_interval(counts: Counts) -> Interval:
    """The difference in logistic Elo."""
    low, high = (elo_of(end) if 0 < end < 1 else None for end in score_interval(counts))
    return Interval(*elo(counts), low, high)


def normalized_elo_interval(counts: Counts) -> Interval:
    """At each end of the score's interval, the variance is the same share of the most it can be."""
    _, mean, variance = summarize(counts)
    share = variance / (mean * (1 - mean))
    low, high = (
        NORMALIZED_SCALE * (end - 0.5) / math.sqrt(share * end * (1 - end)) if 0 < end < 1 else None
        for end in score_interval(counts)
    )
    return Interval(*normalized_elo(counts), low, high)


def score_interval(counts: Counts) -> tuple[float, float]:
    """The likelihood-ratio interval for the mean score, in a quasi-binomial model.

    A pair's variance is some share of μ(1 − μ), so N pairs tell as much as N / share coin tosses.
    The share is measured. A few pairs can hide their noise, so it starts out at 1.
    """
    check_counts(counts)
    pairs = sum(counts)
    if not pairs:
        return 0.0, 1.0
    mean, variance = moments(counts)
    share = (pairs * variance + _PRIOR_SPREAD) / (pairs * mean * (1 - mean) + _PRIOR_SPREAD)
    divergence = Z_95**2 * share / (2 * pairs)
    return _lower_end(mean, divergence), 1 - _lower_end(1 - mean, divergence)


def _lower_end(mean: float, divergence: float) -> float:
    """The score below `mean` that lies at this Kullback-Leibler divergence from it."""
    low, high = 0.0, mean
    for _ in range(_HALVINGS if mean else 0):
        middle = (low + high) / 2
        outcomes = ((mean, middle), (1 - mean, 1 - middle))
        if sum(seen * math.log(seen / held) for seen, held in outcomes if seen) > divergence:
            low = middle
        else:
            high = middle
    return high


def _signed(number: float) -> str:
    return f"{round(number, 1) + 0.0:+.1f}"  # Never -0.0.
