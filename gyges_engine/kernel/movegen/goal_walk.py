"""The exact walk of one start, on words: depth first, which finds a winning route soonest."""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import highest_bit
from gyges_engine.kernel.jit.structs import Array, Struct, array_type, struct
from gyges_engine.kernel.movegen.board import GOAL, MOST_PIECES, Board, occupied
from gyges_engine.kernel.movegen.routes import Fork, bounce, set_out, take_path


@struct
class _Frame(Struct):
    fork: Fork
    trail: int


_Stack = array_type(_Frame, MOST_PIECES + 2)
"""A route has at most one leg for each piece."""


@inline
def trail_to_goal(board: Board, start: int, stones: int, rules: int) -> int:
    """The squares of a winning route that bounces only on `stones`, or 0 if there is none."""
    stack: Array[_Frame] = _Stack()
    height, trail = 0, start
    onward = set_out(board, start, stones | GOAL, rules)[1]
    while True:
        stack[height].fork = onward
        stack[height].trail = trail
        height += onward.leg & (occupied(onward.board) | GOAL) != 0
        if not height:
            return 0
        top = stack[height - 1]
        fork, targets = top.fork, occupied(top.fork.board) | GOAL
        path, rest = take_path(fork, highest_bit(fork.leg & targets), 0)
        trail = top.trail | path.squares
        if path.landing & GOAL:
            return trail
        trail |= path.landing
        top.fork = rest
        height -= rest.leg & targets == 0
        onward = bounce(fork, path, rules)[1]
