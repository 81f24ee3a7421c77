"""The bit layout. A bitboard has a byte for each row, and the mover always goes up:

    56 57 58 59 60 61 .  .     the opponent's goal
    48 49 50 51 52 53 .  .     the far row
    40 41 42 43 44 45 .  .
    32 33 34 35 36 37 .  .
    24 25 26 27 28 29 .  .
    16 17 18 19 20 21 .  .
     8  9 10 11 12 13 .  .     the mover's first row
     .  .  .  .  .  . .  .
     a  b  c  d  e  f

The spare bits stop a shift from wrapping round, and keep every bitboard positive. Pieces have no
owner, so a position is two bitboards and no side; passing the turn reverses their bytes.

A *square* is a bitboard with one bit set, and its *index* is that bit's number. Functions without
a branch take vectors of boards as readily as one.
"""

from typing import NamedTuple

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import byte_swap

MOST_PIECES = 12
FILES = 6
ROW = 8
EACH_ROW = 0x0001010101010100
SQUARES = 0x3F * EACH_ROW
FIRST_ROW = 0x3F << ROW
GOAL_INDEX = 7 * ROW
GOAL = 0x3F << GOAL_INDEX
TURN_INDEX = 7 * ROW
"""An index XOR this is the same square as the opponent sees it."""


class Board(NamedTuple):
    """The two binary digits of the size on each square."""

    lo: int
    hi: int


@inline
def occupied(board: Board) -> int:
    return board.lo | board.hi


@inline
def empty(board: Board) -> int:
    return SQUARES & ~(board.lo | board.hi)


@inline
def by_size(board: Board) -> tuple[int, int, int]:
    return board.lo & ~board.hi, board.hi & ~board.lo, board.lo & board.hi


@inline
def size_at(board: Board, square: int) -> int:
    return (board.lo & square != 0) + 2 * (board.hi & square != 0)


@inline
def without(board: Board, square: int) -> Board:
    return Board(board.lo & ~square, board.hi & ~square)


@inline
def with_piece(board: Board, square: int, size: int) -> Board:
    """The board with a piece added on an empty square."""
    return Board(board.lo | square & -(size & 1), board.hi | square & -(size >> 1))


@inline
def turned(board: Board) -> Board:
    """The board as the other player sees it."""
    return Board(byte_swap(board.lo), byte_swap(board.hi))


@inline
def _mirrored(squares: int) -> int:
    squares = (squares & 0x07 * EACH_ROW) << 3 | squares >> 3 & 0x07 * EACH_ROW
    left, middle, right = 0x09 * EACH_ROW, 0x12 * EACH_ROW, 0x24 * EACH_ROW
    return (squares & left) << 2 | squares & middle | (squares & right) >> 2


@inline
def mirrored(board: Board) -> Board:
    """With left and right exchanged, which changes nothing about a position's worth."""
    return Board(_mirrored(board.lo), _mirrored(board.hi))


@inline
def around(squares: int) -> int:
    """One step in each direction. The caller masks off what falls outside."""
    # A diagonal pair goes north and east by one shift, and west and south by another.
    pair = squares | squares >> ROW - 1
    return pair << ROW | pair >> 1


@inline
def up_to_base_line(pieces: int) -> int:
    """The nearest row that holds one of `pieces`, and all rows behind it."""
    # Adding 0x3F to a row carries into its spare bit unless the row is empty.
    rows = (pieces + SQUARES) & 0x40 * EACH_ROW
    return (rows ^ (rows - 1)) & SQUARES


@inline
def behind_base_line(pieces: int) -> int:
    return up_to_base_line(pieces) >> ROW & SQUARES


@inline
def base_line(pieces: int) -> int:
    """Those of `pieces` on the nearest row."""
    return pieces & up_to_base_line(pieces)
