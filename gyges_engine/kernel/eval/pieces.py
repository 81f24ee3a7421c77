"""From a vector of boards to the rows that their pieces pick. See `architecture`."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.eval.architecture import (
    MISSING_PIECE_ROW,
    PIECE_PATTERNS,
    PLACES,
    VALUE,
    PiecePlanes,
)
from gyges_engine.kernel.eval.network import rule_digits
from gyges_engine.kernel.eval.patterns import CELL_AT, IMAGE_AT, pattern_on, store_patterns
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, byte_swap
from gyges_engine.kernel.jit.structs import Ints, Struct, array_type, constants, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import joined, load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import (
    FILES,
    GOAL,
    MOST_PIECES,
    Board,
    base_line,
    occupied,
    size_at,
    turned,
)
from gyges_engine.kernel.movegen.notation import CELLS
from gyges_engine.kernel.movegen.ways import first_ways, flood_on, links

BOARDS = LANES // 2
"""So many are encoded at a time, since the two players' floods share a vector."""
_PATTERN_ROWS = VALUE.pattern_rows
_Words = array_type(c_int64, 2 * BOARDS)
_MIRRORED = constants(c_int32, (n & ~3 | n >> 1 & 1 | n << 1 & 2 for n in range(PIECE_PATTERNS)))
"""Each pattern, with the links to the east and the west exchanged."""


@struct
class Pieces(Struct):
    """The inputs of BOARDS boards."""

    files: Annotated[Ints, c_int64 * (FILES * BOARDS)]
    threatened: Annotated[Ints, c_int32 * BOARDS]


@struct
class Rows(Struct):
    """The rows that a board picks, and those that its mirror image picks."""

    own: Annotated[Ints, c_int32 * MOST_PIECES]
    image: Annotated[Ints, c_int32 * MOST_PIECES]


@inline
def encode(boards: Board, rules: int, pieces: Pieces) -> tuple[int, int]:
    """Fill `pieces`, and return the mover's and the opponent's floods, in their own views."""
    others, reached = turned(boards), _Words()
    both = Board(joined(boards.lo, others.lo), joined(boards.hi, others.hi))
    store(reached, 0, flood_on(both, first_ways(both), rules, 0))
    mine, theirs = load(reached, 0, BOARDS), load(reached, BOARDS, BOARDS)
    ways = links(boards, boards)
    planes = PiecePlanes(
        east_link=ways.east,
        west_link=ways.west,
        north_link=ways.north,
        south_link=ways.south,
        mover_flood=mine,
        opponent_flood=byte_swap(theirs),
        base_lines=base_line(occupied(boards)) | byte_swap(base_line(occupied(others))),
    )
    store_patterns(planes, pieces.files, BOARDS)
    store(pieces.threatened, 0, ones_if_zero(theirs & GOAL) + 1)
    return mine, theirs


@inline
def list_rows(pieces: Pieces, lane: int, board: Board, rows: Rows) -> None:
    left = occupied(board)
    for number in range(MOST_PIECES):
        if not left:
            rows.own[number] = rows.image[number] = MISSING_PIECE_ROW
            continue
        index, left = bit_index(left), left & left - 1
        pattern = pattern_on(pieces.files, BOARDS, lane, index)
        first = (size_at(board, 1 << index) - 1) * CELLS
        rows.own[number] = pattern * PLACES + first + CELL_AT[index]
        rows.image[number] = _MIRRORED[pattern] * PLACES + first + IMAGE_AT[index]


@inline
def situation_row(rules: int, threatened: int) -> int:
    return _PATTERN_ROWS + rule_digits(rules) + 4 * threatened
