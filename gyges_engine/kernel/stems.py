"""Children in families. A *stem* is a move up to the moment when its last piece is put down.

That piece is the mover itself in a plain move, and the replaced piece in a replacement. A position
has some 14 stems for its 300 moves, and whatever is learned about a stem holds for most of its
children. Stems are turned already: they are boards as the opponent will see them.
"""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.board import (
    SQUARES,
    TURN_INDEX,
    Board,
    by_size,
    size_at,
    turned,
    with_piece,
    without,
)
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits, byte_swap, popcount
from gyges_engine.kernel.movegen import MoveSets, landings_of
from gyges_engine.kernel.moves import DROP_SHIFT, LANDING_SHIFT, landing_index
from gyges_engine.kernel.structs import Ints, Struct, struct
from gyges_engine.kernel.vectors import load, store

MAX_STEMS = 6 * 12 + LANES
Column = Annotated[Ints, c_int64 * MAX_STEMS]


@struct
class Stems(Struct):
    lo: Column
    hi: Column
    size: Column
    """Of the piece in hand."""
    targets: Column
    """Where it may be put down."""
    move: Column
    """The move so far."""
    count: int


@inline
def stem_board(stems: Stems, stem: int) -> Board:
    return Board(stems.lo[stem], stems.hi[stem])


@inline
def child_board(stems: Stems, stem: int, target: int) -> Board:
    return with_piece(stem_board(stems, stem), target, stems.size[stem])


@inline
def child_move(stems: Stems, stem: int, target: int) -> int:
    move = stems.move[stem]
    return move | (bit_index(target) ^ TURN_INDEX) << (
        DROP_SHIFT if landing_index(move) else LANDING_SHIFT
    )


@inline
def count_children(stems: Stems) -> int:
    count = 0
    for stem in range(stems.count):
        count += popcount(stems.targets[stem])
    return count


@inline
def pad(lo: Ints, hi: Ints, count: int) -> None:
    """Follow `count` boards with empty ones, which cost a vector's flood nothing."""
    nothing = load(lo, 0, LANES) & 0
    store(lo, count, nothing)
    store(hi, count, nothing)


@inline
def _add(stems: Stems, stem: int, board: Board, size: int, targets: int, move: int) -> int:
    stems.lo[stem], stems.hi[stem] = turned(board)
    stems.size[stem], stems.targets[stem], stems.move[stem] = size, byte_swap(targets), move
    return stem + (targets != 0)


@helper
def grow_stems(board: Board, sets: MoveSets, distinct: bool, stems: Stems) -> None:
    """The stems of all moves but goal moves. `distinct` leaves out most that repeat a board."""
    count = 0
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        size, lifted, drops = size_at(board, start), without(board, start), sets.drops | start
        if distinct:
            # To replace any twin is, in effect, to fly to the drop square. One twin is enough.
            ones, twos, threes = by_size(board)
            twins = replaced & (ones if size == 1 else twos if size == 2 else threes)
            replaced ^= twins & (twins - 1)
        else:
            twins = 0
        count = _add(stems, count, lifted, size, plain & SQUARES, bit_index(start))
        for landing in bits(replaced):
            swapped = with_piece(without(lifted, landing), landing, size)
            targets = drops & ~plain if landing & twins else drops
            move = bit_index(start) | bit_index(landing) << LANDING_SHIFT
            count = _add(stems, count, swapped, size_at(board, landing), targets, move)
    stems.count = count
    pad(stems.lo, stems.hi, count)
