"""The priors of the proof-number search: from an evaluation to an amount of work.

Only ratios count. The figures were tuned on the nodes needed to prove positions from engine games,
and half or twice any of them changes little.
"""

import math

_POINTS_PER_E = 350
"""By this many points more for the attacker, a proof is e times easier and a refutation harder."""
_WIDEST = 2000

_TO_PROVE_AN_ATTACK = 80
_TO_PROVE_A_THREAT = 100
_TO_PROVE_A_QUIET_MOVE = 700
"""It leaves far more defences than a threat does."""
_TO_REFUTE = 10


def priors(score: int, attacks: bool, threatened: bool) -> tuple[int, int]:
    """The proof and disproof number of a mover who has this evaluation."""
    lead = max(-_WIDEST, min(score if attacks else -score, _WIDEST))
    against_defences = _TO_PROVE_A_THREAT if threatened else _TO_PROVE_A_QUIET_MOVE
    scale = _TO_PROVE_AN_ATTACK if attacks else against_defences
    win = math.ceil(scale * math.exp((_WIDEST - lead) / _POINTS_PER_E))
    no_win = math.ceil(_TO_REFUTE * math.exp((_WIDEST + lead) / _POINTS_PER_E))
    return (win, no_win) if attacks else (no_win, win)
