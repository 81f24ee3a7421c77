"""One rating for each engine, fitted to all the pairings of a tournament."""

from __future__ import annotations

import math
from collections.abc import Mapping

from gyges_engine.tournament.statistics.estimates import ELO_PER_LOGIT, Z_95, Estimate
from gyges_engine.tournament.statistics.pairs import Counts, summarize

__all__ = ["fit_ratings"]

_NEWTON_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full step can overshoot where the scores are lopsided.


def fit_ratings(pairings: Mapping[tuple[str, str], Counts]) -> dict[str, Estimate]:
    """The logistic Elo ratings under which each engine's expected score is its actual one.

    `pairings` holds the pentanomial counts of the first engine of each two against the second.
    The best engine comes first. Ratings average 0, and each margin is for the distance from that
    average. Groups that no games connect each average 0. An engine with no pair is left out.
    """
    import numpy as np  # Here, so that a match of two engines does not wait for it.

    played = {names: counts for names, counts in pairings.items() if any(counts)}
    names = list(dict.fromkeys(name for pairing in played for name in pairing))
    if not names:
        return {}
    pairs, scores, variances = np.array([summarize(counts) for counts in played.values()]).T
    # A row for each pairing, which turns the ratings into the first engine's lead.
    lead = np.array([[(name == a) - (name == b) for name in names] for a, b in played], float)

    ratings = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-lead @ ratings))
        curvature = (lead.T * pairs * expected * (1 - expected)) @ lead
        # Only differences are known. The pseudo-inverse picks the solution that averages 0.
        inverse = np.linalg.pinv(curvature, 1e-12, hermitian=True)
        step = inverse @ lead.T @ (pairs * (scores - expected))
        longest = np.abs(step).max()
        ratings += step / max(1.0, longest / _LONGEST_STEP)
        if longest < 1e-10:
            break

    # The noise is measured, not assumed, so draws and lopsided openings narrow the margins.
    covariance = inverse @ (lead.T * pairs * variances) @ lead @ inverse
    fitted = {
        name: Estimate(
            ELO_PER_LOGIT * float(ratings[i]), ELO_PER_LOGIT * Z_95 * math.sqrt(covariance[i, i])
        )
        for i, name in enumerate(names)
    }
    return dict(sorted(fitted.items(), key=lambda item: -round(item[1].value, 6)))
