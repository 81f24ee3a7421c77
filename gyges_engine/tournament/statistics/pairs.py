"""Pentanomial counts, and the mean and variance of a pair's score."""

from collections.abc import Sequence

Counts = Sequence[float]

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)

_PRIOR_PAIRS = 0.125
"""This is small enough that a sweep is still rated above a sweep with one draw."""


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
