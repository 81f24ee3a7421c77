"""From a vector of boards to the rows of weights that they pick. See `architecture`."""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.eval.architecture import (
    COLUMNS,
    FILE_PAIRS,
    GROUPS,
    PATTERN_ROWS,
    PATTERNS,
    PLANES_PER_GROUP,
    Planes,
)
from gyges_engine.kernel.eval.siblings import floods
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import byte_swap
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.board import EACH_ROW, ROW, Board
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT


@struct
class Inputs(Struct):
    """The inputs of LANES boards."""

    columns: Annotated[Ints, c_int64 * (COLUMNS * LANES)]
    """A word for each column and board, whose bytes 1 to 6 are the patterns."""
    threatened: Annotated[Ints, c_uint8 * LANES]


@inline
def _planes(boards: Board, rules: int) -> tuple[Planes, int]:
    """The planes, and 1 for each board whose mover is threatened."""
    mine, theirs, threatened = floods(boards, rules)
    planes = Planes(
        size_low_bit=boards.lo,
        size_high_bit=boards.hi,
        mover_flood=mine,
        opponent_flood=byte_swap(theirs),
    )
    return planes, threatened


@inline
def encode(boards: Board, rules: int, inputs: Inputs) -> int:
    """Fill `inputs`, and return 1 for each board whose mover is threatened."""
    planes, threatened = _planes(boards, rules)
    for column in range(COLUMNS):
        first, word = column // FILE_PAIRS * PLANES_PER_GROUP, boards.lo & 0
        for plane in range(min(PLANES_PER_GROUP, len(planes) - first)):
            two_files = planes[first + plane] >> 2 * (column % FILE_PAIRS) & 0x03 * EACH_ROW
            word |= two_files << 2 * plane
        store(inputs.columns, column * LANES, word)
    store(inputs.threatened, 0, threatened)
    return threatened


@inline
def mirror(inputs: Inputs, images: Inputs) -> None:
    """Write the columns of the boards' mirror images, which takes no further floods."""
    left_squares = 0x55 * EACH_ROW
    for first in range(0, GROUPS * FILE_PAIRS, FILE_PAIRS):
        for pair in range(FILE_PAIRS):
            word = load(inputs.columns, (first + FILE_PAIRS - 1 - pair) * LANES, LANES)
            swapped = (word & left_squares) << 1 | word >> 1 & left_squares
            store(images.columns, (first + pair) * LANES, swapped)


@inline
def pattern_row(inputs: Inputs, lane: int, column: int, board_row: int) -> int:
    pattern = inputs.columns[column * LANES + lane] >> ROW * (board_row + 1) & 0xFF
    return (6 * column + board_row) * PATTERNS + pattern


@inline
def value_situation_row(rules: int) -> int:
    return PATTERN_ROWS + (rules & NO_REPLACEMENT != 0) + 2 * (rules & EDGES != 0)


@inline
def policy_situation_row(inputs: Inputs, lane: int, rules: int, size: int) -> int:
    return PATTERN_ROWS + inputs.threatened[lane] + 2 * (rules & EDGES != 0) + 4 * (size - 1)
