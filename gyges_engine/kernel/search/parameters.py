"""The one table of search parameters, for the kernel, the time manager and the tuner.

They are run-time data, so tuning them compiles nothing. Reductions and extensions are in
hundredths of a ply, and shares are percentages. Tune at the length that is played: values that
gained at 20,000 nodes gained nothing at 100,000. It takes many games: twelve values that 700 pairs
had tuned at a million nodes scored -8 Elo [-22, +7] at 0.02 s a move.
"""

from typing import Any, NamedTuple

from gyges_engine.kernel.jit.structs import Struct, struct

PLY = 32
"""Depth is counted in fractions of a ply."""


class Parameter(NamedTuple):
    value: int
    low: int
    high: int
    step: int
    """The size of SPSA's nudge, or 0 if only a match on the clock can judge a change."""


def _is(value: int, low: int, high: int, step: int = 0) -> Any:
    return Parameter(value, low, high, step)


class Parameters(Struct):
    threat_extension: int = _is(45, 0, 87, step=12)
    """The extension of a move that threatens to win."""
    threat_relief: int = _is(58, 0, 200, step=25)
    """The late move reduction of such a move is this much smaller."""
    surprise_extension: int = _is(22, 0, 80, step=14)
    """The extension for each 100 points by which a child that beats alpha beats the expectation."""
    runner_up_extension: int = _is(20, 0, 80, step=18)
    """The extension of the next best moves, once the first has failed to cut off."""
    sharp_extension: int = _is(4, 0, 20, step=3)
    """The extension for each level of a child's sharpness. A calm child is reduced."""
    forced_extension: int = _is(40, 0, 87, step=20)
    """The extension of a mover's only safe move. It falls to nothing where he has nine."""
    fail_low_relief: int = _is(20, 0, 100, step=22)
    """The late move reductions of a node that has failed low before are this much smaller."""
    late_reduction: int = _is(26, 0, 200, step=18)
    """The reduction of every child but the one that evaluates best."""
    rank_reduction: int = _is(6, 0, 200, step=10)
    """The reduction for each doubling of a child's rank."""
    rank_depth_reduction: int = _is(60, 0, 200, step=18)
    """`rank_reduction` grows by this much for each ten plies of depth."""
    gap_reduction: int = _is(10, 0, 300, step=20)
    """The reduction for each 100 points by which a child's evaluation trails the best sibling's."""
    futility_reduction: int = _is(94, 0, 300, step=20)
    """The reduction for each 100 points by which a child's estimate trails alpha."""
    futility_depth_reduction: int = _is(60, 0, 200, step=30)
    """`futility_reduction` grows with the depth, by this much at ten plies and no further."""
    sharp_futility: int = _is(12, 0, 25, step=7)
    """Each level of its sharpness lets a child trail by this share more, for the same reduction."""
    surplus_reduction: int = _is(52, 0, 200, step=15)
    """The reduction for each 100 points by which a child's evaluation exceeds beta."""
    surplus_margin: int = _is(40, 0, 300, step=30)
    """This many points above beta are not reduced for."""
    widest_margin: int = _is(830, 100, 1500, step=120)
    """Any margin counts as at most this many points, so that every move is searched in the end."""
    pv_share: int = _is(67, 20, 100, step=15)
    """The share of a late move reduction that applies on the principal variation."""
    pv_margin: int = _is(0, 0, 200)
    """On the principal variation, a later move must beat the best so far by this many points."""
    parry_share: int = _is(92, 10, 300, step=25)
    """The share of a late move reduction that applies when the mover is threatened."""
    parent_share: int = _is(37, 0, 90, step=14)
    """The share of the parent's expectation in a child's estimate. The rest is its evaluation."""
    sharp_pull: int = _is(14, 0, 30, step=10)
    """That share grows by this share of itself with each level of the child's sharpness."""
    sharp_bonus: int = _is(3, 0, 30, step=4)
    """An estimate gains this many points for each level of sharpness."""
    longest_pull: int = _is(120, 0, 500, step=45)
    """The parent moves an estimate by at most this many points, so a blunder stays one."""
    table_share: int = _is(20, 0, 100, step=30)
    """The share of the table's score in a node's expectation. The rest is its estimate."""
    beta_share: int = _is(40, 0, 100, step=20)
    """Fail-high blending: the share of beta in the score that a cut-off returns."""
    sharp_blend: int = _is(11, 0, 30, step=10)
    """That share grows by this share of itself with each level of the node's sharpness."""
    blend_fade: int = _is(14, 0, 25, step=7)
    """It falls by this share of itself with each of the first four plies of depth."""
    longest_blend: int = _is(70, 0, 500, step=40)
    """Blending takes at most this many points from a score, so a refutation stays one."""
    table_margin: int = _is(30, 0, 500, step=30)
    """A shallower entry of the table cuts off if it beats beta by this many points."""
    table_margin_growth: int = _is(120, 0, 500, step=50)
    """That margin grows by this many points for each ply that the entry lacks."""
    killer_margin: int = _is(0, -100, 600, step=50)
    """A killer is tried early unless its evaluation trails beta by more points than this."""
    favourite_margin: int = _is(48, -100, 600, step=50)
    """The same for the favourite."""
    shortlist: int = _is(10, 1, 200, step=3)
    """The number of children that are evaluated, in the policy's order, at depth 0."""
    shortlist_growth: int = _is(450, 50, 2000, step=100)
    """That number grows by this many hundredths for each ply of depth."""
    pv_shortlist: int = _is(220, 100, 2000, step=80)
    """On the principal variation, that number and the policy's margin are scaled by this share."""
    policy_margin: int = _is(196, 20, 1000, step=30)
    """The shortlist ends early where the policy's score is this many points below its best."""
    policy_margin_growth: int = _is(75, 10, 400, step=15)
    """That margin grows by this many points for each ply of depth."""
    favourites: int = _is(4, 0, 32, step=2)
    """The favourite is the one that evaluates best of this many of the policy's first moves."""

    aspiration_depth: int = _is(4, 2, 64)
    """From this many plies on, the root begins with an aspiration window."""
    aspiration_window: int = _is(40, 1, 1000)
    """That window reaches this many points to either side of the last score."""

    horizon: int = _is(12, 1, 60)
    """The clock is shared out as if this many moves were left. Most games are decided by then."""
    increment_share: int = _is(80, 0, 100)
    """The share of the increment that is added to a move's usual time."""
    longest_move: int = _is(300, 100, 1000)
    """One hard limit on a move's time, as a share of the usual time."""
    most_of_the_clock: int = _is(60, 1, 90)
    """The other hard limit, as a share of the time that is left."""
    last_start_0: int = _is(100, 1, 300)
    """If the best move has just changed, no depth begins after this share of the usual time."""
    last_start_1: int = _is(70, 1, 300)
    last_start_2: int = _is(55, 1, 300)
    last_start_3: int = _is(40, 1, 300)
    """The same, if the move has stayed best for one, two, and three or more depths."""


TABLE: dict[str, Parameter] = {name: vars(Parameters)[name] for name in Parameters.__annotations__}
struct(Parameters)


def new_parameters(**changes: int) -> Parameters:
    """The table's values, but for these."""
    return Parameters(**{name: parameter.value for name, parameter in TABLE.items()} | changes)


def tuned_values() -> dict[str, int]:
    """The values that SPSA nudges. They and the network decide a search of so many nodes."""
    return {name: parameter.value for name, parameter in TABLE.items() if parameter.step}
