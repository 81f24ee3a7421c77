"""Can the mover win at once? Floods of rising cost nearly always say; if not, the walk does."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.board import GOAL, ROW, Board, occupied
from gyges_engine.kernel.bounds import may_win, surely_wins
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import first_legs, sources, stepping_stones
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits
from gyges_engine.kernel.movegen import moving_row
from gyges_engine.kernel.structs import Ints, Struct, struct
from gyges_engine.kernel.vectors import lanes_set, load, ones_if_zero
from gyges_engine.kernel.walk import walk


@inline
def _has_leads(board: Board, rules: int) -> int:
    """Zero if there is no win. When the base line is blocked, a flood from it cannot tell."""
    first = first_legs(board)
    return first & (stepping_stones(board, sources(board, rules)) | GOAL) | ones_if_zero(first)


@struct
class _Landings(Struct):
    by_file: Annotated[Ints, c_int64 * ROW]


@helper
def walks_to_goal(board: Board, rules: int) -> bool:
    """The exact answer. The walk keeps to the pieces that the flood from the goal reaches."""
    stones = stepping_stones(board, sources(board, rules)) if first_legs(board) else occupied(board)
    starts = moving_row(board, rules) & stones
    return walk(board, starts, stones | GOAL, rules, _Landings().by_file)


@helper
def can_win(board: Board, rules: int) -> bool:
    if not _has_leads(board, rules):
        return False
    return surely_wins(board) != 0 or walks_to_goal(board, rules)


@inline
def boards_at(lo: Ints, hi: Ints, first: int) -> Board:
    return Board(load(lo, first, LANES), load(hi, first, LANES))


@helper
def winners(lo: Ints, hi: Ints, first: int, rules: int) -> int:
    """`can_win` for the LANES boards from `first` on, as one bit each."""
    boards = boards_at(lo, hi, first)
    if not lanes_set(_has_leads(boards, rules)):
        return 0
    found = 0
    for bit in bits(lanes_set(may_win(boards, rules))):
        at = first + bit_index(bit)
        found |= bit if can_win(Board(lo[at], hi[at]), rules) else 0
    return found
