"""A move inside the kernel: three indices of the mover's own view of the board.

bits 12-17   the drop, or 0 if nothing is replaced
bits  6-11   the last landing, or GOAL_INDEX
bits  0-5    the start
"""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.movegen.board import (
    GOAL_INDEX,
    Board,
    size_at,
    turned,
    with_piece,
    without,
)

LANDING_SHIFT = 6
DROP_SHIFT = 12
MOVE_BITS = 18
MOVE_MASK = (1 << MOVE_BITS) - 1
NO_MOVE = 0

MAX_MOVES = 1806 + 50
"""More than any position has, with room for the last vector that is written to overhang."""


@inline
def pack_move(start: int, landing: int, drop: int) -> int:
    return start | landing << LANDING_SHIFT | drop << DROP_SHIFT


@inline
def start_index(move: int) -> int:
    return move & 63


@inline
def landing_index(move: int) -> int:
    return move >> LANDING_SHIFT & 63


@inline
def drop_index(move: int) -> int:
    return move >> DROP_SHIFT & 63


@inline
def is_goal(move: int) -> bool:
    return landing_index(move) == GOAL_INDEX


@inline
def play(board: Board, move: int) -> Board:
    """The board after any move but a goal move, turned for the next player."""
    start, landing = 1 << start_index(move), 1 << landing_index(move)
    mover = size_at(board, start)
    board = without(board, start)
    replaced = size_at(board, landing)
    board = with_piece(without(board, landing), landing, mover)
    return turned(with_piece(board, 1 << drop_index(move), replaced))
