"""Elo, normalized Elo and the likelihood of superiority."""

from __future__ import annotations

import math
from typing import NamedTuple

from gyges_engine.tournament.statistics.pairs import Counts, summarize

Z_95 = 1.959964
ELO_PER_LOGIT = 400 / math.log(10)

NORMALIZED_SCALE = 2 * ELO_PER_LOGIT / math.sqrt(2)
"""Normalized Elo for a mean that is one deviation of a pair's score above one half."""


class Estimate(NamedTuple):
    """A value and the half-width of its 95% confidence interval."""

    value: float
    margin: float

    def __str__(self) -> str:
        return f"{round(self.value, 1) + 0.0:+.1f} ± {self.margin:.1f}"  # Never -0.0.


def elo(counts: Counts) -> Estimate:
    """The difference in logistic Elo."""
    pairs, mean, variance = summarize(counts)
    reach = Z_95 * math.sqrt(variance / pairs)
    if reach < min(mean, 1 - mean):
        margin = (elo_of(mean + reach) - elo_of(mean - reach)) / 2
    else:  # One end of the interval is no score at all, so follow the tangent at the mean.
        margin = reach * ELO_PER_LOGIT / (mean * (1 - mean))
    return Estimate(elo_of(mean), margin)


def normalized_elo(counts: Counts) -> Estimate:
    """The lead in units of its own noise. It tells how many games a test needs, draws or not."""
    pairs, mean, variance = summarize(counts)
    lead = (mean - 0.5) / math.sqrt(variance)
    return Estimate(NORMALIZED_SCALE * lead, NORMALIZED_SCALE * Z_95 / math.sqrt(pairs))


def los(counts: Counts) -> float:
    """The likelihood, from 0 to 1, that the first engine is the stronger."""
    pairs, mean, variance = summarize(counts)
    return (1 + math.erf((mean - 0.5) / math.sqrt(2 * variance / pairs))) / 2


def elo_of(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))
