"""The kernel's timed loops, each with the checksum that it has to give."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from gyges_engine.benchmark.timer import Workload
from gyges_engine.game import Position
from gyges_engine.game.legality import query
from gyges_engine.kernel import api

LOOPS = ("move_sets", "move_list", "win_test", "losing_moves")
SINGLE = "_single"
"""The suffix of a loop's variant that takes one board at a time, and not a vector of boards."""
VARIANTS = [loop + suffix for loop in LOOPS for suffix in ("", SINGLE)]
SHORTEST_PASS = 1000
"""Fewer positions are repeated up to this many, or the call would outweigh the work."""


def passes(positions: Sequence[Position]) -> dict[str, Callable[[], int]]:
    """For each variant, a function that makes one pass. The positions share one rule set."""
    sample = api.timing.new_sample([query(p)[:2] for p in positions], positions[0].rules.flags)
    return {
        name: partial(getattr(api.timing, name.removesuffix(SINGLE)), sample, name not in LOOPS)
        for name in VARIANTS
    }


def checked_passes(positions: Sequence[Position]) -> dict[str, Workload]:
    checksums = _count_one_by_one(positions)
    return {
        name: Workload(run, checksums[name.removesuffix(SINGLE)])
        for name, run in passes(positions).items()
    }


def _count_one_by_one(positions: Sequence[Position]) -> dict[str, int]:
    rules, moves, wins, losing = api.rules, 0, 0, 0
    for asked, copies in Counter(map(query, positions)).items():
        legal = len(rules.legal_moves(*asked))
        moves += copies * legal
        wins += copies * rules.can_win(*asked)
        losing += copies * (legal - len(rules.safe_moves(*asked)))
    return {"move_sets": moves, "move_list": moves, "win_test": wins, "losing_moves": losing}
