"""The Bradley-Terry model of a tournament, and how far its ratings can be trusted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gyges_engine.tournament.statistics.estimates import ELO_PER_LOGIT, Z_95
from gyges_engine.tournament.statistics.intervals import Interval, score_interval
from gyges_engine.tournament.statistics.pairs import Counts, summarize

Floats = NDArray[np.float64]

_NEWTON_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full step can overshoot where the scores are lopsided.
_NEAREST_TO_A_SWEEP = 1e-9


class RatingModel:
    """Arrays have an entry for each engine or for each pairing, and ratings are in logits."""

    def __init__(self, played: Mapping[tuple[str, str], Counts]) -> None:
        self.names = list(dict.fromkeys(name for pairing in played for name in pairing))
        self._index = {name: index for index, name in enumerate(self.names)}
        self._first, self._second = np.array([[self._index[n] for n in two] for two in played]).T
        self._pairs, self._scores, self._variances = np.array([*map(summarize, played.values())]).T
        self._lows, self._highs = np.array([*map(score_interval, played.values())]).T

        size = len(self.names)
        scored = np.eye(size)
        scored[self._first, self._second] += self._lows > 0
        scored[self._second, self._first] += self._highs < 1
        self._holds = _paths(scored)
        """Whether a chain of points scored leads from a to b. If not, b's lead has no bound."""
        self._met = _paths(scored + scored.T)
        self._ratings = self._fit(self._scores, np.zeros(size))

    def group(self, name: str) -> list[str]:
        """The engines that games connect to this one, which is among them."""
        return [self.names[index] for index in np.flatnonzero(self._met[self._index[name]])]

    def distance(self, name: str, others: Sequence[str]) -> Interval:
        """How far an engine is above the average of `others`, in Elo."""
        engine, reference = self._index[name], [self._index[other] for other in others]
        contrast = np.zeros(len(self.names))
        contrast[engine] = ELO_PER_LOGIT
        contrast[reference] -= ELO_PER_LOGIT / len(reference)
        if not contrast.any():
            return Interval(0.0, 0.0, 0.0, 0.0)
        pull = np.linalg.solve(self._curvature(self._ratings), contrast)
        slopes = self._pairs * (pull[self._first] - pull[self._second])
        # The noise is measured, not assumed, so draws and lopsided openings narrow the margin.
        margin = Z_95 * float(np.sqrt(np.sum(slopes**2 * self._variances / self._pairs)))

        def end(sign: int) -> float:
            return float(contrast @ self._fit(self._extreme_scores(sign * slopes), self._ratings))

        return Interval(
            float(contrast @ self._ratings),
            margin,
            end(-1) if self._holds[engine, reference].all() else None,
            end(+1) if self._holds[reference, engine].all() else None,
        )

    def _extreme_scores(self, slopes: Floats) -> Floats:
        """The scores that most raise a figure, which has these slopes, and are still plausible.

        Each pairing moves a share of the way to an end of its own interval. The pairings are
        independent, so the squares of the shares add up to 1.
        """
        room = np.where(slopes > 0, self._highs, self._lows) - self._scores
        gains = np.abs(slopes * room)
        scores = self._scores + room * gains / np.linalg.norm(gains)
        return np.asarray(np.clip(scores, _NEAREST_TO_A_SWEEP, 1 - _NEAREST_TO_A_SWEEP))

    def _fit(self, scores: Floats, ratings: Floats) -> Floats:
        size = len(ratings)
        for _ in range(_NEWTON_STEPS):
            surplus = self._pairs * (scores - self._expected(ratings))
            gradient = np.bincount(self._first, surplus, size)
            gradient -= np.bincount(self._second, surplus, size)
            step = np.linalg.solve(self._curvature(ratings), gradient)
            longest = np.abs(step).max()
            ratings = ratings + step / max(1.0, longest / _LONGEST_STEP)
            if longest < 1e-7:
                break
        return ratings

    def _expected(self, ratings: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(ratings[self._second] - ratings[self._first])))

    def _curvature(self, ratings: Floats) -> Floats:
        expected = self._expected(ratings)
        weights = np.zeros(self._met.shape)
        np.add.at(weights, (self._first, self._second), self._pairs * expected * (1 - expected))
        weights += weights.T
        # Games tell only differences. The last term holds each group's average where it is.
        return np.asarray(np.diag(weights.sum(axis=0)) - weights + self._met)


def _paths(steps: Floats) -> NDArray[np.bool_]:
    """The transitive closure of a relation that holds wherever `steps` is not 0."""
    for _ in range(len(steps).bit_length()):
        steps = np.sign(steps @ steps)
    return steps > 0
