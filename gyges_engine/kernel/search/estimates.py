"""Scores that allow for the network's errors.

The network errs about as much as one more ply would correct, and its errors on a board and on the
next are largely independent. So a leaf's evaluation is drawn towards what its parent expected.
"""

from gyges_engine.kernel.eval.scores import MAX_EVALUATION, PROVEN
from gyges_engine.kernel.eval.siblings import bounded
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.search.children import evaluation_in, sharpness_in
from gyges_engine.kernel.search.parameters import PLY, Parameters
from gyges_engine.kernel.search.table import LOWER, UPPER, bound_of, score_of
from gyges_engine.kernel.search.thread import Node


@inline
def expectation(parameters: Parameters, estimate: int, tt_entry: int) -> int:
    """A node's estimate, moved towards the table's score if the bound shows it to be wrong."""
    score = score_of(tt_entry, 0)
    if abs(score) >= PROVEN or not bound_of(tt_entry) & (LOWER if score > estimate else UPPER):
        return estimate
    return estimate + (score - estimate) * parameters.table_share // 100


@inline
def child_estimate(parameters: Parameters, child: int, expected: int) -> int:
    """A child's score without a search. The sharper it is, the less its evaluation counts."""
    evaluation, sharpness = evaluation_in(child), sharpness_in(child)
    share = min(parameters.parent_share * (100 + parameters.sharp_pull * sharpness), 100**2)
    pull = (expected - evaluation) * share // 100**2
    pull = max(-parameters.longest_pull, min(pull, parameters.longest_pull))
    return bounded(evaluation + pull + parameters.sharp_bonus * sharpness)


@inline
def blend_fail_high(parameters: Parameters, node: Node, score: int) -> int:
    """A cut-off's score, moved towards beta: its search was too shallow to trust all the lead."""
    if not -MAX_EVALUATION <= node.beta <= score <= MAX_EVALUATION:
        return score
    fade = parameters.blend_fade * min(node.depth, 4 * PLY) // PLY
    share = parameters.beta_share * (100 + parameters.sharp_blend * node.sharpness) * (100 - fade)
    blend = (score - node.beta) * min(share, 100**3) // 100**3
    return score - min(blend, parameters.longest_blend)
