"""From a vector of boards to the rows that their pairs of squares pick. See `architecture`."""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.eval.architecture import COLUMNS, PAIR_PLANES, PAIR_ROWS, PAIRS, PairPlanes
from gyges_engine.kernel.eval.network import rule_digits
from gyges_engine.kernel.eval.siblings import floods
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import byte_swap
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.board import EACH_ROW, ROW, Board

_TWO_FILES = 0x03 * EACH_ROW


@struct
class Pairs(Struct):
    """The inputs of LANES boards."""

    columns: Annotated[Ints, c_int64 * (COLUMNS * LANES)]
    """A word for each column and board, whose bytes 1 to 6 are the patterns."""
    threatened: Annotated[Ints, c_uint8 * LANES]


@inline
def encode(boards: Board, rules: int, pairs: Pairs) -> int:
    """Fill `pairs`, and return 1 for each board whose mover is threatened."""
    mine, theirs, threatened = floods(boards, rules)
    store_pairs(boards, mine, theirs, threatened, pairs)
    return threatened


@inline
def store_pairs(boards: Board, mine: int, theirs: int, threatened: int, pairs: Pairs) -> None:
    planes = PairPlanes(boards.lo, boards.hi, mine, byte_swap(theirs))
    for column in range(COLUMNS):
        word = boards.lo & 0
        for plane in range(PAIR_PLANES):
            word |= (planes[plane] >> 2 * column & _TWO_FILES) << 2 * plane
        store(pairs.columns, column * LANES, word)
    store(pairs.threatened, 0, threatened)


@inline
def mirror(pairs: Pairs, images: Pairs) -> None:
    """Write the patterns of the boards' mirror images, which takes no further floods."""
    for column in range(COLUMNS):
        word = load(pairs.columns, (COLUMNS - 1 - column) * LANES, LANES)
        swapped = (word & 0x55 * EACH_ROW) << 1 | word >> 1 & 0x55 * EACH_ROW
        store(images.columns, column * LANES, swapped)


@inline
def pattern_at(pairs: Pairs, lane: int, column: int, board_row: int) -> int:
    return pairs.columns[column * LANES + lane] >> ROW * (board_row + 1) & 0xFF


@inline
def pair_row(pairs: Pairs, lane: int, column: int, board_row: int) -> int:
    """The kernel orders its rows by pattern first.

    In the file's order, the rows of a common pattern would all compete for one set of the cache.
    """
    return pattern_at(pairs, lane, column, board_row) * PAIRS + 6 * column + board_row


@inline
def value_situation_row(rules: int) -> int:
    return PAIR_ROWS + rule_digits(rules)
