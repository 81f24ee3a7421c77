"""The hand-written evaluation. It rewards reaching squares, and pieces that the other cannot."""

from gyges_engine.kernel.eval.siblings import Siblings, floods
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import byte_swap, popcount
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import store
from gyges_engine.kernel.movegen.board import (
    EACH_ROW,
    ROW,
    SQUARES,
    Board,
    by_size,
    occupied,
    turned,
)
from gyges_engine.kernel.movegen.stems import boards_at

SQUARE = 4
FAR_SQUARE = 4
PIECE = 15
OWN_ONE, OWN_TWO, OWN_THREE = 70, 40, 25
"""For a piece that only this player reaches. A 1 is worth most, because it cannot be blocked."""
TEMPO = 40
THREATENED = 60

_FAR_HALF = 0x3F * EACH_ROW << 3 * ROW & SQUARES


@inline
def _influence(board: Board, mine: int, theirs: int) -> int:
    ones, twos, threes = by_size(board)
    own = mine & ~theirs
    return (
        SQUARE * popcount(mine & SQUARES)
        + FAR_SQUARE * popcount(mine & _FAR_HALF)
        + PIECE * popcount(mine & occupied(board))
        + OWN_ONE * popcount(own & ones)
        + OWN_TWO * popcount(own & twos)
        + OWN_THREE * popcount(own & threes)
    )


@helper
def evaluate(siblings: Siblings, rules: int) -> None:
    for first in range(0, siblings.count, LANES):
        boards = boards_at(siblings.lo, siblings.hi, first, LANES)
        mine, theirs, threatened = floods(boards, rules)
        balance = _influence(boards, mine, byte_swap(theirs))
        balance -= _influence(turned(boards), theirs, byte_swap(mine))
        store(siblings.scores, first, balance + TEMPO - THREATENED * threatened)
        store(siblings.threatened, first, threatened)
        store(siblings.sharpness, first, threatened & 0)
