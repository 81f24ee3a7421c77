"""Can the mover win at once? A flood usually says no; if not, it shows the walk where to look."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.board import GOAL, ROW, Board, base_line, occupied
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import first_legs, sources, stepping_stones
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits
from gyges_engine.kernel.movegen import moving_row
from gyges_engine.kernel.structs import Ints, Struct, struct
from gyges_engine.kernel.vectors import lanes_set, load, ones_if_zero, store
from gyges_engine.kernel.walk import walk

BLOCKED = -1


@inline
def leads(board: Board, rules: int) -> int:
    """The pieces that a winning route could use: 0 if there is none, or BLOCKED if unknown.

    The flood starts from the base line, so it says nothing when a later row is to move.
    """
    stones, first = stepping_stones(board, sources(board, rules)), first_legs(board)
    return stones & ~ones_if_zero(first & (stones | GOAL)) | ones_if_zero(first)


@struct
class _Landings(Struct):
    by_file: Annotated[Ints, c_int64 * ROW]


@helper
def follow(board: Board, rules: int, stones: int) -> int:
    """The trail of a winning route over `stones`, which come from `leads`, or 0."""
    pieces = occupied(board)
    starts = moving_row(board, rules) if stones == BLOCKED else base_line(pieces)
    return walk(board, starts & stones, pieces & stones | GOAL, rules, _Landings().by_file)


@helper
def can_win(board: Board, rules: int) -> bool:
    stones = leads(board, rules)
    return stones != 0 and follow(board, rules, stones) != 0


@struct
class _Leads(Struct):
    stones: Annotated[Ints, c_int64 * LANES]


@helper
def winners(lo: Ints, hi: Ints, first: int, rules: int) -> int:
    """`can_win` for the LANES boards from `first` on, as one bit each."""
    all_stones = leads(Board(load(lo, first, LANES), load(hi, first, LANES)), rules)
    stones = _Leads().stones
    store(stones, 0, all_stones)
    found = 0
    for bit in bits(lanes_set(all_stones)):
        lane = bit_index(bit)
        if follow(Board(lo[first + lane], hi[first + lane]), rules, stones[lane]):
            found |= bit
    return found
