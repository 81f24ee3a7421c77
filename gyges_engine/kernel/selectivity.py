"""How deep each child is searched.

There is one mechanism. A child loses depth by how bad it looks, and with none left it is simply
evaluated; late-move and futility pruning are the cases where that happens. An evaluation is never
a proven score, so pruning can miss a win but cannot invent one.
"""

from gyges_engine.kernel.compiler import inline
from gyges_engine.kernel.scores import MAX_EVALUATION
from gyges_engine.kernel.tuning import PLY, Tuning
from gyges_engine.kernel.workspace import Node

_LONGEST_EXTENSION = PLY * 7 // 8
"""Under a ply, so that even a run of threats comes to an end."""


@inline
def full_depth(tuning: Tuning, node: Node, depth: int, is_threat: bool) -> int:
    """A threat leaves few replies, and most games are decided by a run of threats."""
    extension = tuning.threat_extension * is_threat + tuning.parry_extension * node.threatened
    return (
        depth - PLY + (0 if tuning.exhaustive else min(extension * PLY // 100, _LONGEST_EXTENSION))
    )


@inline
def _margin(tuning: Tuning, points: int) -> int:
    return max(0, min(points, tuning.widest_margin))


@inline
def _doublings(rank: int) -> int:
    """100 × log₂(rank + 1), by straight lines between the powers of two."""
    whole = 0
    while rank + 1 >> whole > 1:
        whole += 1
    return 100 * (whole - 1) + (100 * (rank + 1) >> whole)


@inline
def reduction(
    tuning: Tuning, node: Node, evaluation: int, depth: int, alpha: int, on_pv: bool
) -> int:
    """The depth that the node's current child loses unless it beats alpha.

    It never falls from one child to the next.
    """
    if tuning.exhaustive or node.rank <= 0:
        return 0
    for_rank, trailing = tuning.rank_reduction, 0
    # Once there is a win, every evaluation trails alpha and the question is only whether there is
    # a shorter one. Reductions that do not grow with the depth make that search complete in time.
    if alpha <= MAX_EVALUATION:
        for_rank += tuning.rank_depth_reduction * depth // (10 * PLY)
        trailing = _margin(tuning, alpha - evaluation)
    total = (
        tuning.late_reduction * 100
        + for_rank * _doublings(node.rank)
        + tuning.gap_reduction * _margin(tuning, node.best_evaluation - evaluation)
        + tuning.futility_reduction * trailing
    )
    share = (tuning.pv_share if on_pv else 100) * (tuning.parry_share if node.threatened else 100)
    return total * share * PLY // 100**4


@inline
def for_a_threat(tuning: Tuning, reduction: int) -> int:
    """A threat is cheap to look into, and its evaluation is the least to be trusted."""
    return reduction * tuning.threat_share // 100


@inline
def surplus(tuning: Tuning, evaluation: int, beta: int, on_pv: bool) -> int:
    """The depth that a child loses for looking far better than it needs to be.

    An attempt at a proof loses none: there, any evaluation looks good to the defender.
    """
    if tuning.exhaustive or on_pv or beta < -MAX_EVALUATION:
        return 0
    return tuning.surplus_reduction * _margin(tuning, evaluation - beta) * PLY // 100**2
