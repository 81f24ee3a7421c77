"""The search's constants. They are run-time data, so tuning them compiles nothing."""

from gyges_engine.kernel.structs import Struct, struct

PLY = 32
"""Depth is counted in fractions of a ply."""


@struct
class Tuning(Struct):
    """Reductions and extensions are in hundredths of a ply, and shares are percentages."""

    exhaustive: int
    """If set, nothing is extended, reduced or taken from the table: the result is minimax."""
    threat_extension: int
    late_reduction: int
    """For every child but the best-looking."""
    rank_reduction: int
    """For each doubling of a child's place in the order."""
    rank_depth_reduction: int
    """More of the same, for each ten plies of depth."""
    gap_reduction: int
    """For each 100 points by which a child's evaluation trails the best sibling's."""
    futility_reduction: int
    """For each 100 points by which it trails alpha."""
    surplus_reduction: int
    """For each 100 points by which it exceeds beta."""
    widest_margin: int
    """Any margin counts as at most this many points, so that every move is searched in the end."""
    pv_share: int
    """Of a reduction, on the principal variation."""
    parry_share: int
    """Of a reduction, when the mover is threatened."""
    killer_margin: int
    """A killer is tried early unless its evaluation trails beta by more points than this."""
