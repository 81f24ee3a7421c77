"""What a match says about two engines: Elo, likelihood of superiority, and a sequential test.

Games are played in pairs from one opening with sides swapped, so the two games of a pair are not
independent, and the pair is the unit. Every function takes the five *pentanomial* counts of pairs
in which the first engine scored 0, ½, 1, 1½ and 2 points. Every result is finite.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gyges_engine.errors import LimitError

__all__ = ["Estimate", "Sprt", "elo", "los", "normalized_elo", "pentanomial"]

Counts = Sequence[float]

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
Z_95 = 1.959964
ELO_PER_LOGIT = 400 / math.log(10)

_NORMALIZED_SCALE = 2 * ELO_PER_LOGIT / math.sqrt(2)
"""Normalized Elo for a mean that is one deviation of a pair's score above one half."""

_UNSEEN = 0.001
"""The count given to an outcome that has not occurred, so that a hypothesis may still expect it."""

_DOUBT = 0.125
"""Of a lost pair, this costs half of what one draw does: a sweep still beats any other result."""

_LARGEST_BOUND = {"logistic": 1000, "normalized": 200}
"""Some way beyond these, the fit of a normalized hypothesis has no solution."""

_REFITS = 10
_ROOT_STEPS = 100


class Estimate(NamedTuple):
    """A value and the half-width of its 95% confidence interval."""

    value: float
    margin: float

    def __str__(self) -> str:
        return f"{round(self.value, 1) + 0.0:+.1f} ± {self.margin:.1f}"  # Never -0.0.


def pentanomial(pair_points: Iterable[float]) -> tuple[int, ...]:
    """Count pairs by the points, from 0 to 2, that the first engine scored in each."""
    counts = [0] * len(PAIR_SCORES)
    for points in pair_points:
        counts[PAIR_SCORES.index(points / 2)] += 1
    return tuple(counts)


def elo(counts: Counts) -> Estimate:
    """The difference in logistic Elo."""
    pairs, mean, variance = summarize(counts)
    reach = Z_95 * math.sqrt(variance / pairs)
    if reach < min(mean, 1 - mean):
        margin = (_elo_of(mean + reach) - _elo_of(mean - reach)) / 2
    else:  # One end of the interval is no score at all, so follow the tangent at the mean.
        margin = reach * ELO_PER_LOGIT / (mean * (1 - mean))
    return Estimate(_elo_of(mean), margin)


def normalized_elo(counts: Counts) -> Estimate:
    """The lead in units of its own noise. It tells how many games a test needs, draws or not."""
    pairs, mean, variance = summarize(counts)
    lead = (mean - 0.5) / math.sqrt(variance)
    return Estimate(_NORMALIZED_SCALE * lead, _NORMALIZED_SCALE * Z_95 / math.sqrt(pairs))


def los(counts: Counts) -> float:
    """The likelihood, from 0 to 1, that the first engine is the stronger."""
    pairs, mean, variance = summarize(counts)
    return (1 + math.erf((mean - 0.5) / math.sqrt(2 * variance / pairs))) / 2


def summarize(counts: Counts) -> tuple[float, float, float]:
    """The number of pairs, and the mean and variance of a pair's score.

    Pairs that all ended alike show no variance, and perhaps an infinite lead, but a short match
    proves neither. They are joined by a fraction of an imaginary pair, won, and as much lost.
    """
    _check(counts)
    if sum(map(bool, counts)) < 2:
        counts = (counts[0] + _DOUBT, *counts[1:-1], counts[-1] + _DOUBT)
    return sum(counts), *_moments(counts)


@dataclass(frozen=True)
class Sprt:
    """A generalized sequential probability ratio test of H0, `elo0`, against H1, `elo1`.

    `alpha` is the chance of accepting H1 when H0 is true, and `beta` that of the opposite error.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: Literal["normalized", "logistic"] = "normalized"

    def __post_init__(self) -> None:
        largest = _LARGEST_BOUND.get(self.model)
        if largest is None:
            raise LimitError(f"the SPRT's model is normalized or logistic, not {self.model!r}")
        if not -largest <= self.elo0 < self.elo1 <= largest:
            raise LimitError(
                f"the SPRT needs ELO0 below ELO1, both within ±{largest} {self.model} Elo,"
                f" not {self.elo0:g} and {self.elo1:g}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise LimitError(
                "the SPRT's error rates must be between 0 and 0.5,"
                f" not {self.alpha:g} and {self.beta:g}"
            )

    @property
    def lower(self) -> float:
        """The log-likelihood ratio at which H0 is accepted."""
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        """The log-likelihood ratio at which H1 is accepted."""
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Counts) -> float:
        """The log-likelihood ratio of H1 to H0, each fitted to the counts as well as it can be."""
        _check(counts)
        if not any(counts):
            return 0.0
        seen = [count or _UNSEEN for count in counts]
        total = sum(seen)
        frequencies = [count / total for count in seen]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        outcomes = zip(seen, fit(frequencies, self.elo0), fit(frequencies, self.elo1), strict=True)
        return sum(count * math.log(q1 / q0) for count, q0, q1 in outcomes)

    def verdict(self, counts: Counts) -> Literal["H0", "H1"] | None:
        """The hypothesis that is accepted, or None while more games are needed."""
        llr = self.llr(counts)
        return "H1" if llr >= self.upper else "H0" if llr <= self.lower else None


def _check(counts: Counts) -> None:
    if len(counts) != len(PAIR_SCORES) or not all(0 <= count < math.inf for count in counts):
        raise LimitError(f"expected five counts of pairs, none negative, not {counts!r}")


def _elo_of(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def _moments(weights: Counts) -> tuple[float, float]:
    outcomes, total = list(zip(weights, PAIR_SCORES, strict=True)), sum(weights)
    mean = sum(weight * score for weight, score in outcomes) / total
    return mean, sum(weight * (score - mean) ** 2 for weight, score in outcomes) / total


def _fit_logistic(frequencies: Counts, elo: float) -> Counts:
    expected = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _likeliest(frequencies, [score - expected for score in PAIR_SCORES])


def _fit_normalized(frequencies: Counts, elo: float) -> Counts:
    """This hypothesis is not linear in the fit, so it is linearized anew around each one."""
    lead = elo / _NORMALIZED_SCALE
    fit: Counts = [1 / len(PAIR_SCORES)] * len(PAIR_SCORES)
    for _ in range(_REFITS):
        mean, variance = _moments(fit)
        weight = lead / (2 * math.sqrt(variance))
        excess = [s - 0.5 - weight * (variance + (s - mean) ** 2) for s in PAIR_SCORES]
        before, fit = fit, _likeliest(frequencies, excess)
        if math.dist(before, fit) < 1e-9:
            break
    return fit


def _likeliest(frequencies: Counts, excess: Counts) -> Counts:
    """The likeliest distribution, given `frequencies`, among those in which `excess` averages 0.

    It is p / (1 + θ·excess) for the θ that makes the average 0. The average falls steadily between
    two poles, so Newton's method finds θ, with bisection wherever a step would leave the bracket.
    """
    outcomes = list(zip(frequencies, excess, strict=True))
    low, high, theta = -1 / max(excess), -1 / min(excess), 0.0
    for _ in range(_ROOT_STEPS):
        average = descent = 0.0
        for p, x in outcomes:
            ratio = x / (1 + theta * x)
            average += p * ratio
            descent += p * ratio * ratio
        step = average / descent
        if abs(average) < 1e-13 or theta + step == theta:
            break
        low, high = (theta, high) if average > 0 else (low, theta)
        theta = theta + step if low < theta + step < high else (low + high) / 2
    return [p / (1 + theta * x) for p, x in outcomes]
