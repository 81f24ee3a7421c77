"""Scores that allow for the network's errors.

The network errs about as much as one more ply would correct, and its errors on a board and on the
next are largely independent. So a leaf's evaluation is drawn towards what its parent expected.
"""

from gyges_engine.kernel.eval.scores import MAX_EVALUATION, PROVEN
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.search.parameters import Parameters
from gyges_engine.kernel.search.table import LOWER, UPPER, bound_of, score_of


@inline
def expectation(parameters: Parameters, evaluation: int, tt_entry: int) -> int:
    """A node's evaluation, moved towards the table's score if the bound shows it to be wrong."""
    score = score_of(tt_entry, 0)
    if abs(score) >= PROVEN or not bound_of(tt_entry) & (LOWER if score > evaluation else UPPER):
        return evaluation
    return evaluation + (score - evaluation) * parameters.table_share // 100


@inline
def child_estimate(parameters: Parameters, evaluation: int, expected: int) -> int:
    """A child's score without a search. Estimates are in the same order as evaluations."""
    pull = (expected - evaluation) * parameters.parent_share // 100
    return evaluation + max(-parameters.longest_pull, min(pull, parameters.longest_pull))


@inline
def blend_fail_high(parameters: Parameters, score: int, beta: int) -> int:
    """A cut-off's score, moved towards beta: its search was too shallow to trust all the lead."""
    if -MAX_EVALUATION <= beta <= score <= MAX_EVALUATION:
        return score - (score - beta) * parameters.beta_share // 100
    return score
