"""The kernel's timed loops, each with the checksum that it has to give."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from gyges_engine.benchmark.timer import Work
from gyges_engine.game import Position
from gyges_engine.game.legality import query
from gyges_engine.kernel import api

LOOPS = ("move_sets", "move_list", "win_test", "losing_moves")
SINGLE = "_single"
"""Ends the name of a variant that takes one board at a time, where its loop takes many."""


def passes(positions: Sequence[Position]) -> dict[str, Callable[[], int]]:
    """For each loop and variant, a function that makes one pass. The rules are the first's."""
    timing = api.timing
    sample = timing.new_sample([query(p)[:2] for p in positions], positions[0].rules.flags)
    loops = (
        timing.move_sets,
        timing.move_sets_single,
        timing.move_list,
        timing.move_list_single,
        timing.win_test,
        timing.win_test_single,
        timing.losing_moves,
        timing.losing_moves_single,
    )
    return {loop.__name__: partial(loop, sample) for loop in loops}


def checked_passes(positions: Sequence[Position]) -> dict[str, Work]:
    checksums = _count_one_by_one(positions)
    return {
        name: Work(run, checksums[name.removesuffix(SINGLE)])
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
