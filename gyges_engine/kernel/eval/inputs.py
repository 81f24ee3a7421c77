"""From a vector of boards to the rows of weights that they pick. See `architecture`."""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.eval.architecture import (
    COLUMNS,
    FILE_PAIRS,
    GROUPS,
    PAIRS,
    PATTERN_ROWS,
    PLANES_PER_GROUP,
    QUAD_SIDE,
    QUADS,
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

_TWO_FILES = 0x03 * EACH_ROW


@struct
class Inputs(Struct):
    """The inputs of LANES boards."""

    columns: Annotated[Ints, c_int64 * (COLUMNS * LANES)]
    """A word for each column and board, whose bytes 1 to 6 are the patterns."""
    quads: Annotated[Ints, c_int64 * (QUAD_SIDE * LANES)]
    """The same for the quads, each in the byte of its nearer row."""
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
            two_files = planes[first + plane] >> 2 * (column % FILE_PAIRS) & _TWO_FILES
            word |= two_files << 2 * plane
        store(inputs.columns, column * LANES, word)
    store(inputs.threatened, 0, threatened)
    return threatened


@inline
def encode_quads(boards: Board, inputs: Inputs) -> None:
    for file in range(QUAD_SIDE):
        pairs = boards.lo >> file & _TWO_FILES | (boards.hi >> file & _TWO_FILES) << 2
        store(inputs.quads, file * LANES, pairs | pairs >> ROW - 4 & 0xF0 * EACH_ROW)


@inline
def _files_swapped(patterns: int) -> int:
    return (patterns & 0x55 * EACH_ROW) << 1 | patterns >> 1 & 0x55 * EACH_ROW


@inline
def mirror(inputs: Inputs, images: Inputs) -> None:
    """Write the patterns of the boards' mirror images, which takes no further floods."""
    for first in range(0, GROUPS * FILE_PAIRS, FILE_PAIRS):
        for pair in range(FILE_PAIRS):
            word = load(inputs.columns, (first + FILE_PAIRS - 1 - pair) * LANES, LANES)
            store(images.columns, (first + pair) * LANES, _files_swapped(word))
    for file in range(QUAD_SIDE):
        word = load(inputs.quads, (QUAD_SIDE - 1 - file) * LANES, LANES)
        store(images.quads, file * LANES, _files_swapped(word))


@inline
def pattern_at(columns: Ints, lane: int, column: int, board_row: int) -> int:
    """`columns` are the inputs' pairs or their quads."""
    return columns[column * LANES + lane] >> ROW * (board_row + 1) & 0xFF


@inline
def pair_row(inputs: Inputs, lane: int, column: int, board_row: int) -> int:
    """The kernel orders its rows by pattern first.

    In the file's order, the rows of a common pattern would all compete for one set of the cache.
    """
    return pattern_at(inputs.columns, lane, column, board_row) * PAIRS + 6 * column + board_row


@inline
def quad_row(inputs: Inputs, lane: int, column: int, board_row: int) -> int:
    place = QUAD_SIDE * column + board_row
    return pattern_at(inputs.quads, lane, column, board_row) * QUADS + place


@inline
def value_situation_row(rules: int) -> int:
    return PATTERN_ROWS + (rules & NO_REPLACEMENT != 0) + 2 * (rules & EDGES != 0)


@inline
def policy_situation_row(inputs: Inputs, lane: int, rules: int, size: int) -> int:
    return PATTERN_ROWS + inputs.threatened[lane] + 2 * (rules & EDGES != 0) + 4 * (size - 1)
