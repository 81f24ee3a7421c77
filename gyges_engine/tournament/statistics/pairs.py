"""Pentanomial counts, and the mean and variance of a pair's score."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from gyges_engine.errors import LimitError

Counts = Sequence[float]

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)

_PRIOR_PAIRS = 0.125
"""Of a lost pair, this costs half of what one draw does: a sweep still beats any other result."""


def pentanomial(pair_points: Iterable[float]) -> tuple[int, ...]:
    """Count pairs by the points, from 0 to 2, that the first engine scored in each."""
    counts = [0] * len(PAIR_SCORES)
    for points in pair_points:
        counts[PAIR_SCORES.index(points / 2)] += 1
    return tuple(counts)


def summarize(counts: Counts) -> tuple[float, float, float]:
    """The number of pairs, and the mean and variance of a pair's score.

    Pairs that all ended alike show no variance, and perhaps an infinite lead, but a short match
    proves neither. They are joined by a fraction of an imaginary pair, won, and as much lost.
    """
    check_counts(counts)
    if sum(map(bool, counts)) < 2:
        counts = (counts[0] + _PRIOR_PAIRS, *counts[1:-1], counts[-1] + _PRIOR_PAIRS)
    return sum(counts), *moments(counts)


def check_counts(counts: Counts) -> None:
    if len(counts) != len(PAIR_SCORES) or not all(0 <= count < math.inf for count in counts):
        raise LimitError(f"expected five counts of pairs, none negative, not {counts!r}")


def moments(weights: Counts) -> tuple[float, float]:
    outcomes, total = list(zip(weights, PAIR_SCORES, strict=True)), sum(weights)
    mean = sum(weight * score for weight, score in outcomes) / total
    return mean, sum(weight * (score - mean) ** 2 for weight, score in outcomes) / total
