"""The one table of search parameters, for the kernel, the time manager and the tuner.

They are run-time data, so tuning them compiles nothing. Reductions and extensions are in
hundredths of a ply, and shares are percentages.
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
    threat_extension: int = _is(30, 0, 87, step=12)
    """For a move that threatens to win."""
    threat_relief: int = _is(70, 0, 200, step=25)
    """Taken off the reductions of such a move."""
    late_reduction: int = _is(26, 0, 200, step=18)
    """For every child but the best-looking."""
    rank_reduction: int = _is(6, 0, 200, step=10)
    """For each doubling of a child's place in the order."""
    rank_depth_reduction: int = _is(60, 0, 200, step=18)
    """More of the same, for each ten plies of depth."""
    gap_reduction: int = _is(10, 0, 300, step=20)
    """For each 100 points by which a child's evaluation trails the best sibling's."""
    futility_reduction: int = _is(82, 0, 300, step=20)
    """For each 100 points by which its estimate trails alpha."""
    futility_depth_reduction: int = _is(60, 0, 200, step=30)
    """More of the same, from nothing at the leaves to this much at ten plies of depth."""
    surplus_reduction: int = _is(43, 0, 200, step=15)
    """For each 100 points by which its evaluation exceeds beta."""
    surplus_margin: int = _is(40, 0, 300, step=30)
    """The points of that which do not count."""
    widest_margin: int = _is(830, 100, 1500, step=120)
    """Any margin counts as at most this many points, so that every move is searched in the end."""
    pv_share: int = _is(67, 20, 100, step=15)
    """Of a reduction, on the principal variation."""
    parry_share: int = _is(92, 10, 300, step=25)
    """Of a reduction, when the mover is threatened."""
    parent_share: int = _is(40, 0, 90, step=14)
    """Of a child's estimate: what its parent expected. The rest is its own evaluation."""
    longest_pull: int = _is(140, 0, 500, step=45)
    """The most points by which that moves it. A blunder's parent says little about it."""
    table_share: int = _is(45, 0, 100, step=30)
    """Of what a node expects: the table's score. The rest is its evaluation."""
    beta_share: int = _is(40, 0, 100, step=20)
    """Of the bound that a cut-off claims: beta. The rest is its score."""
    killer_margin: int = _is(48, -100, 600, step=50)
    """A killer is tried early unless its evaluation trails beta by more points than this."""
    shortlist: int = _is(8, 1, 200, step=3)
    """The children that get evaluated, in the policy's order, with next to no depth left."""
    shortlist_growth: int = _is(450, 50, 2000, step=100)
    """More of them, in hundredths, for each ply of depth."""
    pv_shortlist: int = _is(300, 100, 2000, step=80)
    """Of that number, on the principal variation."""
    policy_margin: int = _is(196, 20, 1000, step=30)
    """The shortlist ends early where the policy's score is this many points below its best."""
    policy_margin_growth: int = _is(75, 10, 400, step=15)
    """More points for each ply of depth."""
    favourites: int = _is(2, 0, 32, step=2)
    """The first few of the shortlist, whose best is tried early if it looks as good as a killer."""

    aspiration_depth: int = _is(4, 2, 64)
    """From this many plies on, the root begins with a narrow window."""
    aspiration_window: int = _is(60, 1, 1000)
    """Points on either side of the last score."""

    horizon: int = _is(12, 1, 60)
    """The clock is shared out as if this many moves were left. Most games are decided by then."""
    increment_share: int = _is(80, 0, 100)
    """Of the increment, added to a move's usual time."""
    longest_move: int = _is(300, 100, 1000)
    """Of the usual time: the hard limit."""
    most_of_the_clock: int = _is(60, 1, 90)
    """Of the time that is left: the other hard limit."""
    last_start_0: int = _is(100, 1, 300)
    """Of the usual time: how late a new depth may begin, if the best move has just changed."""
    last_start_1: int = _is(70, 1, 300)
    last_start_2: int = _is(55, 1, 300)
    last_start_3: int = _is(40, 1, 300)
    """The same, if it has stayed best for one, two, and three or more depths."""


TABLE: dict[str, Parameter] = {name: vars(Parameters)[name] for name in Parameters.__annotations__}
struct(Parameters)


def new_parameters(**changes: int) -> Parameters:
    """The table's values, but for these."""
    return Parameters(**{name: parameter.value for name, parameter in TABLE.items()} | changes)


def tuned_values() -> dict[str, int]:
    """The values that SPSA nudges. They and the network decide a search of so many nodes."""
    return {name: parameter.value for name, parameter in TABLE.items() if parameter.step}
