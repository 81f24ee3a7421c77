"""The sequential probability ratio test."""

import math
from dataclasses import dataclass
from typing import Literal

from gyges_engine.errors import LimitError
from gyges_engine.tournament.statistics.estimates import (
    ELO_PER_LOGIT,
    NORMALIZED_SCALE,
    PAIR_SCORES,
    Counts,
    moments,
)

_UNSEEN = 0.001
"""The count given to an outcome that has not occurred, so that a hypothesis may still expect it."""

_LARGEST_BOUND = {"logistic": 1000, "normalized": 200}
"""Some way beyond these, the fit of a normalized hypothesis has no solution."""

_REFITS = 10
_ROOT_STEPS = 100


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


def _fit_logistic(frequencies: Counts, elo: float) -> Counts:
    expected = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _likeliest(frequencies, [score - expected for score in PAIR_SCORES])


def _fit_normalized(frequencies: Counts, elo: float) -> Counts:
    """The constraint is not linear in the distribution, so it is linearized at each estimate."""
    lead = elo / NORMALIZED_SCALE
    fit: Counts = [1 / len(PAIR_SCORES)] * len(PAIR_SCORES)
    for _ in range(_REFITS):
        mean, variance = moments(fit)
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
