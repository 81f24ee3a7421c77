"""How deep each child is searched.

There is one mechanism. A child loses depth by how bad it looks, and with none left it is simply
evaluated; late-move and futility pruning are the cases where that happens. An evaluation is never
a proven score, so pruning can miss a win but cannot invent one.
"""

from typing import NamedTuple

from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, highest_bit
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.children import evaluation_in, threatens
from gyges_engine.kernel.search.parameters import PLY, Parameters
from gyges_engine.kernel.search.workspace import Node, Shared

_LONGEST_EXTENSION = PLY * 7 // 8
"""Under a ply, so that even a run of threats comes to an end."""
_WHOLE_LIST_DEPTH = 20 * PLY
"""From here on there is no shortlist, so that every move is searched in the end."""


class Depths(NamedTuple):
    reduced: int
    """For a first look."""
    full: int
    """If that look beats alpha."""
    later: int
    """The most that any later child can get for its first look."""


@inline
def shortlist_for(shared: Shared, depth: int, alpha: int, on_pv: bool) -> tuple[int, int]:
    """How many children get evaluated at most, and how far below the policy's best they may be."""
    parameters = shared.parameters
    # Once there is a win, the question is whether there is a shorter one, which may look poor.
    if shared.exhaustive or alpha > MAX_EVALUATION or depth >= _WHOLE_LIST_DEPTH:
        return MAX_MOVES, 0
    share = parameters.pv_shortlist if on_pv else 100
    count = parameters.shortlist * 100 + parameters.shortlist_growth * depth // PLY
    margin = parameters.policy_margin + parameters.policy_margin_growth * depth // PLY
    return count * share // 100**2, margin * share // 100


@inline
def depths_for(
    shared: Shared,
    node: Node,
    child: int,
    estimate: int,
    depth: int,
    alpha: int,
    beta: int,
    on_pv: bool,
) -> Depths:
    if shared.exhaustive:
        return Depths(depth - PLY, depth - PLY, PLY)
    parameters, evaluation = shared.parameters, evaluation_in(child)
    # A threat leaves few replies, and most games are decided by a run of threats.
    extension = min(parameters.threat_extension * PLY // 100, _LONGEST_EXTENSION)
    full = depth - PLY + extension * threatens(child)
    if not on_pv and beta >= -MAX_EVALUATION:
        # It looks far better than it needs to be. Against a proof, any evaluation would.
        surplus = _margin(parameters, evaluation - beta - parameters.surplus_margin)
        full -= parameters.surplus_reduction * surplus * PLY // 100**2
    if node.rank <= 0:
        return Depths(full, full, PLY)
    share = parameters.pv_share if on_pv else 100
    share *= parameters.parry_share if node.threatened else 100
    total = _reduction(parameters, node, evaluation, estimate, depth, alpha)
    if_quiet = total * share * PLY // 100**4
    if_threat = max(0, total - parameters.threat_relief * 100) * share * PLY // 100**4
    reduction = if_threat if threatens(child) else if_quiet
    return Depths(full - reduction, full, depth - PLY + extension - if_threat)


@inline
def _reduction(
    parameters: Parameters, node: Node, evaluation: int, estimate: int, depth: int, alpha: int
) -> int:
    """In ten-thousandths of a ply. It never falls from one child to the next."""
    for_rank, for_futility = parameters.rank_reduction, 0
    # Once there is a win, every evaluation trails alpha and the question is only whether there is
    # a shorter one. Reductions that do not grow with the depth make that search complete in time.
    if alpha <= MAX_EVALUATION:
        for_rank += parameters.rank_depth_reduction * depth // (10 * PLY)
        growth = parameters.futility_depth_reduction * min(depth, 10 * PLY) // (10 * PLY)
        trailing = _margin(parameters, alpha - estimate)
        for_futility = (parameters.futility_reduction + growth) * trailing
    return (
        parameters.late_reduction * 100
        + for_rank * _doublings(node.rank)
        + parameters.gap_reduction * _margin(parameters, node.best_evaluation - evaluation)
        + for_futility
    )


@inline
def _margin(parameters: Parameters, points: int) -> int:
    return max(0, min(points, parameters.widest_margin))


@inline
def _doublings(rank: int) -> int:
    """100 × log₂(rank + 1), by straight lines between the powers of two."""
    whole = bit_index(highest_bit(rank + 1))
    return 100 * (whole - 1) + (100 * (rank + 1) >> whole)
