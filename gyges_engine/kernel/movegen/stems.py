"""Children grouped by stem. A *stem* is a move up to the moment when its last piece is put down.

That piece is the mover itself in a plain move, and the replaced piece in a replacement. A position
has some 11 stems for its 300 moves, and whatever is learned about a stem holds for most of its
children. Stems are turned already: they are boards as the opponent will see them.
"""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, byte_swap, popcount
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import (
    GOAL,
    SQUARES,
    TURN_INDEX,
    Board,
    by_size,
    size_at,
    turned,
    with_piece,
    without,
)
from gyges_engine.kernel.movegen.move_sets import MoveSets, landings_of
from gyges_engine.kernel.movegen.moves import pack_move

MAX_STEMS = 6 * 12 + LANES
Column = Annotated[Ints, c_int64 * MAX_STEMS]


@struct
class Stems(Struct):
    lo: Column
    hi: Column
    size: Column
    """The size of the piece in hand."""
    targets: Column
    """The squares where it may be put down. `remove_careless` removes those that lose at once."""
    plain: Column
    """The targets that are plain landings of `start`."""
    drops: Column
    """The targets that are drops after replacing any piece of `replaced`."""
    start: Column
    """The start's index. This and `replaced` are in the mover's view."""
    replaced: Column
    count: int


@inline
def stem_board(stems: Stems, stem: int) -> Board:
    return Board(stems.lo[stem], stems.hi[stem])


@inline
def child_board(stems: Stems, stem: int, target: int) -> Board:
    return with_piece(stem_board(stems, stem), target, stems.size[stem])


@inline
def plain_move(stems: Stems, stem: int, target: int) -> int:
    return pack_move(stems.start[stem], bit_index(target) ^ TURN_INDEX, 0)


@inline
def replacement(stems: Stems, stem: int, replaced: int, target: int) -> int:
    return pack_move(stems.start[stem], bit_index(replaced), bit_index(target) ^ TURN_INDEX)


@inline
def move_to(stems: Stems, stem: int, target: int) -> int:
    """One of the moves that lead to a target. A branch between the two kinds would often miss."""
    replaced = stems.replaced[stem] | GOAL  # There must be a lowest bit.
    plain, drop = plain_move(stems, stem, target), replacement(stems, stem, replaced, target)
    return plain ^ (plain ^ drop) & ones_if_zero(target & stems.plain[stem])


@inline
def moves_to(stems: Stems, stem: int, targets: int) -> int:
    """The number of moves that lead to these targets. Several may lead to one."""
    replacements = popcount(targets & stems.drops[stem]) * popcount(stems.replaced[stem])
    return popcount(targets & stems.plain[stem]) + replacements


@inline
def count_moves_left(stems: Stems) -> int:
    count = 0
    for stem in range(stems.count):
        count += moves_to(stems, stem, stems.targets[stem])
    return count


@inline
def boards_at(lo: Ints, hi: Ints, first: int, lanes: int) -> Board:
    return Board(load(lo, first, lanes), load(hi, first, lanes))


@inline
def pad(lo: Ints, hi: Ints, count: int) -> None:
    """Fill the last vector with empty boards, which add no rounds to its flood."""
    nothing = load(lo, 0, LANES) & 0
    store(lo, count, nothing)
    store(hi, count, nothing)


@inline
def _add(
    stems: Stems, board: Board, size: int, start: int, plain: int, replaced: int, drops: int
) -> None:
    stem, drops = stems.count, drops if replaced else 0
    stems.lo[stem], stems.hi[stem] = turned(board)
    stems.size[stem], stems.start[stem], stems.replaced[stem] = size, bit_index(start), replaced
    stems.plain[stem], stems.drops[stem] = byte_swap(plain), byte_swap(drops)
    stems.targets[stem] = byte_swap(plain | drops)
    stems.count += plain | drops != 0


@helper
def grow_stems(board: Board, sets: MoveSets, stems: Stems) -> None:
    """The stems of all moves but goal moves."""
    stems.count = 0
    ones, twos, threes = by_size(board)
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        size, lifted, drops = size_at(board, start), without(board, start), sets.drops | start
        # Replacing a piece of the mover's own size gives the same board as moving to the drop.
        twins = replaced & (ones if size == 1 else twos if size == 2 else threes)
        _add(stems, lifted, size, start, plain & SQUARES, twins, drops)
        for landing in bits(replaced ^ twins):
            swapped = with_piece(without(lifted, landing), landing, size)
            _add(stems, swapped, size_at(board, landing), start, 0, landing, drops)
    pad(stems.lo, stems.hi, stems.count)
