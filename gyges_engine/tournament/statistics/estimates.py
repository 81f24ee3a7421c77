"""Elo, normalized Elo and the likelihood of superiority (LOS), from at least one pair of games.

The normal approximation misleads in a short or lopsided match. So intervals, and the LOS that
people are shown, come from the likelihood ratio in a quasi-binomial model. The two methods agree
in a long, close match.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Counts = Sequence[float]

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
Z_95 = 1.959964
ELO_PER_LOGIT = 400 / math.log(10)

NORMALIZED_SCALE = 2 * ELO_PER_LOGIT / math.sqrt(2)
"""Normalized Elo for a mean that is one standard deviation of a pair's score above one half."""

_PRIOR_PAIRS = 0.125
"""This is small enough that a sweep is still rated above a sweep with one draw."""

_PRIOR_VARIANCE = 0.25
"""The variance of one imaginary pair, won or lost on a coin toss. With 0.15, the intervals of very
short matches cover the truth less than 90% of the time."""

_BISECTIONS = 45


class Interval(NamedTuple):
    """An estimate and its 95% confidence interval. An end with no bound is None."""

    value: float
    margin: float
    """The half-width by the normal approximation, which is what fastchess reports."""
    low: float | None
    high: float | None

    def __str__(self) -> str:
        low = "-∞" if self.low is None else f"{_rounded(self.low):+.1f}"
        high = "+∞" if self.high is None else f"{_rounded(self.high):+.1f}"
        return f"{_rounded(self.value):+.1f} [{low}, {high}]"


def elo(counts: Counts) -> Interval:
    """The first engine's lead in logistic Elo."""
    pairs, mean, variance = pair_statistics(counts)
    reach = Z_95 * math.sqrt(variance / pairs)
    if reach < min(mean, 1 - mean):
        margin = (_elo_of(mean + reach) - _elo_of(mean - reach)) / 2
    else:  # A score outside (0, 1) has no Elo, so use the slope at the mean.
        margin = reach * ELO_PER_LOGIT / (mean * (1 - mean))
    low, high = (_elo_of(end) if 0 < end < 1 else None for end in score_interval(counts))
    return Interval(_elo_of(mean), margin, low, high)


def normalized_elo(counts: Counts) -> Interval:
    """The lead in standard deviations, which decides how many games a test needs."""
    pairs, mean, variance = pair_statistics(counts)
    dispersion = variance / (mean * (1 - mean))

    def lead(score: float) -> float:
        return NORMALIZED_SCALE * (score - 0.5) / math.sqrt(dispersion * score * (1 - score))

    low, high = (lead(end) if 0 < end < 1 else None for end in score_interval(counts))
    return Interval(lead(mean), NORMALIZED_SCALE * Z_95 / math.sqrt(pairs), low, high)


def superiority(counts: Counts) -> float:
    """The LOS, from 0 to 1. It exceeds 0.975 exactly when the Elo interval lies above 0."""
    mean, trials = _quasi_binomial(counts)
    deviations = math.sqrt(2 * trials * max(0.0, _divergence(mean, 0.5)))
    return NormalDist().cdf(math.copysign(deviations, mean - 0.5))


def normal_los(counts: Counts) -> float:
    """The LOS by the normal approximation, which is what fastchess reports."""
    pairs, mean, variance = pair_statistics(counts)
    return NormalDist().cdf((mean - 0.5) / math.sqrt(variance / pairs))


def score_interval(counts: Counts) -> tuple[float, float]:
    """The likelihood-ratio interval of the mean score."""
    mean, trials = _quasi_binomial(counts)
    divergence = Z_95**2 / (2 * trials)
    return _lower_end(mean, divergence), 1 - _lower_end(1 - mean, divergence)


def pair_statistics(counts: Counts) -> tuple[float, float, float]:
    """The number of pairs, and the mean and variance of a pair's score.

    If all pairs ended alike, the variance is 0 and the lead may be infinite. A fraction of a won
    pair and of a lost pair is then added, which keeps every estimate finite.
    """
    if sum(map(bool, counts)) < 2:
        counts = (counts[0] + _PRIOR_PAIRS, *counts[1:-1], counts[-1] + _PRIOR_PAIRS)
    return sum(counts), *moments(counts)


def moments(weights: Counts) -> tuple[float, float]:
    """The mean and variance of a pair's score, where the five scores have these weights."""
    outcomes, total = list(zip(weights, PAIR_SCORES, strict=True)), sum(weights)
    mean = sum(weight * score for weight, score in outcomes) / total
    return mean, sum(weight * (score - mean) ** 2 for weight, score in outcomes) / total


def _quasi_binomial(counts: Counts) -> tuple[float, float]:
    """The mean score μ, and the number of coin tosses that would measure it equally well.

    A pair's variance is the dispersion times μ(1 − μ). A few pairs can show too little variance,
    so the measured dispersion is drawn towards 1 by one imaginary pair.
    """
    pairs, (mean, variance) = sum(counts), moments(counts)
    binomial = pairs * mean * (1 - mean) + _PRIOR_VARIANCE
    return mean, pairs * binomial / (pairs * variance + _PRIOR_VARIANCE)


def _lower_end(mean: float, divergence: float) -> float:
    """The score below `mean` that lies at this divergence from it."""
    low, high = 0.0, mean
    for _ in range(_BISECTIONS if mean else 0):
        middle = (low + high) / 2
        low, high = (middle, high) if _divergence(mean, middle) > divergence else (low, middle)
    return high


def _divergence(observed: float, assumed: float) -> float:
    """The Kullback-Leibler divergence between two coins."""
    sides = ((observed, assumed), (1 - observed, 1 - assumed))
    return sum(p * math.log(p / q) for p, q in sides if p)


def _elo_of(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def _rounded(number: float) -> float:
    return round(number, 1) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
