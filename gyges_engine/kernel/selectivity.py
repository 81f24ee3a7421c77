"""How deep each child is searched.

There is one mechanism. A child loses depth by how bad it looks, and with none left it is simply
evaluated; late-move and futility pruning are the cases where that happens. An evaluation is never
a proven score, so pruning can miss a win but cannot invent one.
"""

from gyges_engine.kernel.compiler import inline
from gyges_engine.kernel.move_picker import evaluation_in, threatens
from gyges_engine.kernel.tuning import PLY, Tuning
from gyges_engine.kernel.workspace import Node

_HUNDREDTHS = 100


@inline
def extension(tuning: Tuning, child: int) -> int:
    """A threat leaves few replies, and most games are decided by a run of threats."""
    return threat_extension(tuning) if threatens(child) else 0


@inline
def threat_extension(tuning: Tuning) -> int:
    return 0 if tuning.exhaustive else tuning.threat_extension * PLY // _HUNDREDTHS


@inline
def _margin(tuning: Tuning, points: int) -> int:
    return max(0, min(points, tuning.widest_margin))


@inline
def _doublings(rank: int) -> int:
    """100 × log₂(rank + 1), by straight lines between the powers of two."""
    whole = 0
    while rank + 1 >> whole > 1:
        whole += 1
    return _HUNDREDTHS * (whole - 1) + (_HUNDREDTHS * (rank + 1) >> whole)


@inline
def reduction(
    tuning: Tuning, node: Node, child: int, rank: int, depth: int, alpha: int, on_pv: bool
) -> int:
    """The depth that is taken from a child until it beats alpha. It never falls with the rank."""
    if tuning.exhaustive or rank == 0:
        return 0
    evaluation = evaluation_in(child)
    for_rank = tuning.rank_reduction + tuning.rank_depth_reduction * depth // (10 * PLY)
    total = (
        for_rank * _doublings(rank)
        + tuning.gap_reduction * _margin(tuning, evaluation_in(node.best_child) - evaluation)
        + tuning.futility_reduction * _margin(tuning, alpha - evaluation)
    )
    return total * (tuning.pv_share if on_pv else 100) * PLY // (100 * 100 * _HUNDREDTHS)
