"""The first guesses of the proof-number search: from an evaluation to an amount of work.

Only ratios count. The figures were tuned on the nodes needed to prove positions from engine games,
and half or twice any of them changes little.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

_POINTS_PER_E = 350
"""By this many points more for the attacker, a proof is e times easier and a refutation harder."""
_WIDEST = 2000

_TO_PROVE_AN_ATTACK = 80
_TO_PROVE_A_THREAT = 100
_TO_PROVE_A_QUIET_MOVE = 700
"""It leaves far more defences than a threat does."""
_TO_REFUTE = 10


def odds(
    scores: NDArray[np.int64], attacks: bool, threatened: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The efforts of a mover with these evaluations, and of the other player."""
    lead = np.clip(scores if attacks else -scores, -_WIDEST, _WIDEST)
    against_defences = _TO_PROVE_A_THREAT if threatened else _TO_PROVE_A_QUIET_MOVE
    scale = _TO_PROVE_AN_ATTACK if attacks else against_defences
    proof = scale * np.exp((_WIDEST - lead) / _POINTS_PER_E)
    refutation = _TO_REFUTE * np.exp((_WIDEST + lead) / _POINTS_PER_E)
    return (proof, refutation) if attacks else (refutation, proof)
