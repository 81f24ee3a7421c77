"""A buffer of boards that are evaluated together, a vector at a time."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.vectors import ones_if_zero
from gyges_engine.kernel.movegen.board import GOAL, Board, base_line, occupied, turned
from gyges_engine.kernel.movegen.flood import reach
from gyges_engine.kernel.movegen.moves import MAX_MOVES


@struct
class Siblings(Struct):
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    scores: Annotated[Ints, c_int32 * MAX_MOVES]
    """Each board's evaluation, for its side to move."""
    threatened: Annotated[Ints, c_int32 * MAX_MOVES]
    """1 if the other side's flood touches the goal, or else 0."""
    sharpness: Annotated[Ints, c_int32 * MAX_MOVES]
    count: int


@inline
def bounded(points: int) -> int:
    return max(-MAX_EVALUATION, min(points, MAX_EVALUATION))


@inline
def floods(boards: Board, rules: int) -> tuple[int, int, int]:
    """The mover's flood, the opponent's, and 1 for each board whose mover is threatened.

    Each flood includes its base line, and is in its owner's view.
    """
    others = turned(boards)
    mine, theirs = reach(boards, rules), reach(others, rules)
    threatened = ones_if_zero(theirs & GOAL) + 1
    return mine | base_line(occupied(boards)), theirs | base_line(occupied(others)), threatened
