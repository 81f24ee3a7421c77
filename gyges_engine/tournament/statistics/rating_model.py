"""The Bradley-Terry model of a tournament, and how far its ratings can be trusted."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gyges_engine.tournament.statistics.estimates import (
    ELO_PER_LOGIT,
    Z_95,
    Counts,
    Interval,
    pair_statistics,
    score_interval,
)

Floats = NDArray[np.float64]

_NEWTON_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full step can overshoot where the scores are lopsided.
_NEAREST_TO_A_SWEEP = 1e-9


class RatingModel:
    """Arrays have an entry for each engine or for each pairing, and ratings are in logits."""

    def __init__(self, played: Mapping[tuple[str, str], Counts]) -> None:
        self._names = list(dict.fromkeys(name for pairing in played for name in pairing))
        self._index = {name: index for index, name in enumerate(self._names)}
        self._first, self._second = np.array([[self._index[n] for n in two] for two in played]).T
        statistics = np.array([*map(pair_statistics, played.values())])
        self._pairs, self._scores, self._variances = statistics.T
        self._lows, self._highs = np.array([*map(score_interval, played.values())]).T

        size = len(self._names)
        scored = np.eye(size)
        scored[self._first, self._second] += self._lows > 0
        scored[self._second, self._first] += self._highs < 1
        self._scored = _closure(scored)
        """Whether a scored against b, directly or through others. If not, b's lead has no bound."""
        self._met = _closure(scored + scored.T)
        self._ratings = self._fit(self._scores, np.zeros(size))

    def groups(self) -> list[tuple[str, ...]]:
        """The sets of engines that games connect."""
        return list(dict.fromkeys(map(self._named, self._met)))

    def core(self, group: Sequence[str]) -> Sequence[str]:
        """The largest part of `group` within which every difference in rating is bounded.

        An engine that never scores, or always does, would leave an average without a bound, so it
        is not in the core. If no two engines have a bounded difference, the whole group is.
        """
        mutual = self._scored & self._scored.T
        largest = max((self._named(mutual[self._index[name]]) for name in group), key=len)
        return largest if len(largest) > 1 else group

    def distance(self, name: str, others: Sequence[str], offset: float) -> Interval:
        """An engine's Elo, if the average of `others` is `offset`."""
        engine, reference = self._index[name], [self._index[other] for other in others]
        contrast = np.zeros(len(self._names))
        contrast[engine] = ELO_PER_LOGIT
        contrast[reference] -= ELO_PER_LOGIT / len(reference)
        if not contrast.any():
            return Interval(offset, 0.0, offset, offset)
        pull = np.linalg.solve(self._information(self._ratings), contrast)
        slopes = self._pairs * (pull[self._first] - pull[self._second])
        # The variances are measured, so draws and one-sided openings narrow the margin.
        margin = Z_95 * float(np.sqrt(np.sum(slopes**2 * self._variances / self._pairs)))

        def end(sign: int) -> float:
            ratings = self._fit(self._extreme_scores(sign * slopes), self._ratings)
            return offset + float(contrast @ ratings)

        return Interval(
            offset + float(contrast @ self._ratings),
            margin,
            end(-1) if self._scored[engine, reference].all() else None,
            end(+1) if self._scored[reference, engine].all() else None,
        )

    def _named(self, is_member: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(self._names[index] for index in np.flatnonzero(is_member))

    def _extreme_scores(self, slopes: Floats) -> Floats:
        """The plausible scores that most raise a rating, which has these slopes in them.

        Each pairing moves a share of the way to an end of its own interval. The pairings are
        independent, so the squares of the shares add up to 1.
        """
        room = np.where(slopes > 0, self._highs, self._lows) - self._scores
        gains = np.abs(slopes * room)
        scores = self._scores + room * gains / np.linalg.norm(gains)
        return np.asarray(np.clip(scores, _NEAREST_TO_A_SWEEP, 1 - _NEAREST_TO_A_SWEEP))

    def _fit(self, scores: Floats, ratings: Floats) -> Floats:
        """The maximum-likelihood ratings for `scores`, by Newton's method from `ratings`."""
        size = len(ratings)
        for _ in range(_NEWTON_STEPS):
            surplus = self._pairs * (scores - self._expected(ratings))
            gradient = np.bincount(self._first, surplus, size)
            gradient -= np.bincount(self._second, surplus, size)
            step = np.linalg.solve(self._information(ratings), gradient)
            longest = np.abs(step).max()
            ratings = ratings + step / max(1.0, longest / _LONGEST_STEP)
            if longest < 1e-7:
                break
        return ratings

    def _expected(self, ratings: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(ratings[self._second] - ratings[self._first])))

    def _information(self, ratings: Floats) -> Floats:
        expected = self._expected(ratings)
        weights = np.zeros(self._met.shape)
        np.add.at(weights, (self._first, self._second), self._pairs * expected * (1 - expected))
        weights += weights.T
        # Games determine only differences, so the last term fixes each group's average.
        return np.asarray(np.diag(weights.sum(axis=0)) - weights + self._met)


def _closure(steps: Floats) -> NDArray[np.bool_]:
    """The transitive closure of a relation that holds wherever `steps` is not 0."""
    for _ in range(len(steps).bit_length()):
        steps = np.sign(steps @ steps)
    return steps > 0
