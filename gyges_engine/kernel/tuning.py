"""The search's constants. They are run-time data, so tuning them compiles nothing."""

from gyges_engine.kernel.structs import Struct, struct

PLY = 8
"""Depth is counted in eighths of a ply."""


@struct
class Tuning(Struct):
    """Reductions and extensions are in hundredths of a ply."""

    exhaustive: int
    """If set, nothing is extended, reduced or taken from the table: the result is minimax."""
    threat_extension: int
    rank_reduction: int
    """For each doubling of a move's place in the order."""
    rank_depth_reduction: int
    """More of the same, for each ten plies of depth."""
    gap_reduction: int
    """For each 100 points by which a child's evaluation trails the best sibling's."""
    futility_reduction: int
    """For each 100 points by which it trails alpha."""
    widest_margin: int
    """Any margin counts as at most this many points, so that every move is searched in the end."""
    pv_share: int
    """The percentage of a reduction that is made on the principal variation."""


DEFAULTS = {
    "threat_extension": 50,
    "rank_reduction": 40,
    "rank_depth_reduction": 30,
    "gap_reduction": 40,
    "futility_reduction": 40,
    "widest_margin": 500,
    "pv_share": 75,
}
