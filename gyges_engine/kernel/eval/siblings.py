"""A buffer of boards that are evaluated together, a vector at a time."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.vectors import ones_if_zero
from gyges_engine.kernel.movegen.board import GOAL, Board, turned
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
    count: int


@inline
def both_reaches(board: Board, rules: int) -> tuple[int, int]:
    """The floods of the mover and of the opponent, each in its owner's view."""
    return reach(board, rules), reach(turned(board), rules)


@inline
def touches_goal(reached: int) -> int:
    """1 or 0, in each lane."""
    return ones_if_zero(reached & GOAL) + 1
