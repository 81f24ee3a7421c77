"""The formulas for the length of the shortlist, and for extensions and reductions.

A child loses depth by how bad it looks. With no depth left it is not searched, so futility and
late-move pruning need no margins of their own. An evaluation is never a proven score, so pruning
can miss a win but cannot invent one.
"""

from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, highest_bit
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.children import (
    as_sharp_threat,
    evaluation_in,
    sharpness_in,
    threatens,
)
from gyges_engine.kernel.search.parameters import PLY, Parameters
from gyges_engine.kernel.search.table import LOWER, bound_of, depth_of, score_of
from gyges_engine.kernel.search.thread import Node

_LONGEST_EXTENSION = PLY * 7 // 8
"""A move's extensions add up to under a ply, so that even a run of threats comes to an end."""
_LARGEST_SURPRISE = 200
_FEW_CHOICES = 8
_MOST_LACKING = 2 * PLY
_WHOLE_LIST_DEPTH = 20 * PLY
"""From this depth on the shortlist has every move, so that none is overlooked for ever."""


@inline
def shortlist_limits(
    parameters: Parameters, depth: int, alpha: int, on_pv: bool
) -> tuple[int, int]:
    """How many children get evaluated at most, and how far below the policy's best they may be."""
    # With a win in hand, the search looks for a shorter one, and that move may look poor.
    if alpha > MAX_EVALUATION or depth >= _WHOLE_LIST_DEPTH:
        return MAX_MOVES, 0
    share = parameters.pv_shortlist if on_pv else 100
    count = parameters.shortlist * 100 + parameters.shortlist_growth * depth // PLY
    margin = parameters.policy_margin + parameters.policy_margin_growth * depth // PLY
    return count * share // 100**2, margin * share // 100


@inline
def extension(
    parameters: Parameters, node: Node, child: int, is_runner_up: bool, surprise: int
) -> int:
    """`surprise` is the points by which the child beats its node's expectation, if that matters."""
    hundredths = (
        parameters.threat_extension * threatens(child)
        + parameters.sharp_extension * sharpness_in(child)
        + parameters.forced_extension
        * max(0, _FEW_CHOICES + 1 - node.picker.choices)
        // _FEW_CHOICES
        + parameters.runner_up_extension * is_runner_up
        + parameters.surprise_extension * max(0, min(surprise, _LARGEST_SURPRISE)) // 100
    )
    return min(hundredths * PLY // 100, _LONGEST_EXTENSION)


@inline
def probably_cuts_off(parameters: Parameters, tt_entry: int, depth: int, beta: int) -> bool:
    """Whether an entry that is a little too shallow beats beta by enough to make up for that."""
    score, lacking = score_of(tt_entry, 0), depth - depth_of(tt_entry)
    margin = parameters.table_margin + parameters.table_margin_growth * lacking // PLY
    is_near = bound_of(tt_entry) & LOWER != 0 and 0 < lacking <= _MOST_LACKING
    return is_near and beta > -MAX_EVALUATION and beta + margin <= score < MAX_EVALUATION


@inline
def surplus_reduction(parameters: Parameters, evaluation: int, beta: int) -> int:
    """The depth that a child loses because its evaluation is far above beta."""
    surplus = _margin(parameters, evaluation - beta - parameters.surplus_margin)
    return parameters.surplus_reduction * surplus * PLY // 100**2


@inline
def late_move_reduction(
    parameters: Parameters, node: Node, rank: int, child: int, estimate: int, alpha: int
) -> int:
    depth, per_doubling, for_futility = node.depth, parameters.rank_reduction, 0
    # With a win in hand, every evaluation trails alpha. Reductions must then not grow with the
    # depth, or the search for a shorter win would never become complete.
    if alpha <= MAX_EVALUATION:
        per_doubling += parameters.rank_depth_reduction * depth // (10 * PLY)
        growth = parameters.futility_depth_reduction * min(depth, 10 * PLY) // (10 * PLY)
        leeway = 100 + parameters.sharp_futility * sharpness_in(child)
        trailing = _margin(parameters, (alpha - estimate) * 100 // leeway)
        for_futility = (parameters.futility_reduction + growth) * trailing
    gap = _margin(parameters, node.picker.best_evaluation - evaluation_in(child))
    total = (  # In ten-thousandths of a ply.
        (parameters.late_reduction - parameters.threat_relief * threatens(child)) * 100
        + per_doubling * _doublings(rank)
        + parameters.gap_reduction * gap
        + for_futility
    )
    share = parameters.pv_share if node.on_pv else 100
    share *= parameters.parry_share if node.threatened else 100
    relief = parameters.fail_low_relief * node.failed_low * PLY // 100
    return max(0, total * share * PLY // 100**4 - relief)


@inline
def is_rest_futile(
    parameters: Parameters, node: Node, rank: int, child: int, estimate: int, alpha: int
) -> bool:
    """Whether even a sharp threat would be left no depth in this child's place."""
    lively = as_sharp_threat(child)
    reduction = late_move_reduction(parameters, node, rank, lively, estimate, alpha)
    return node.depth - PLY + extension(parameters, node, lively, False, 0) <= reduction


@inline
def raised_alpha(parameters: Parameters, best: int, beta: int) -> int:
    """The score that later moves must beat. A margin saves the re-searches of nearly equal ones."""
    if abs(best) > MAX_EVALUATION - parameters.pv_margin:
        return best
    return min(best + parameters.pv_margin, beta - 1)


@inline
def _margin(parameters: Parameters, points: int) -> int:
    return max(0, min(points, parameters.widest_margin))


@inline
def _doublings(rank: int) -> int:
    """100 × log₂(rank + 1), interpolated linearly between the powers of two."""
    whole = bit_index(highest_bit(rank + 1))
    return 100 * (whole - 1) + (100 * (rank + 1) >> whole)
