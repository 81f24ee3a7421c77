"""Can the mover win at once? Floods of rising cost nearly always say; if not, the walk does."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, popcount
from gyges_engine.kernel.jit.structs import Ints, Struct, constants, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import lanes_set, load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import EACH_ROW, GOAL, ROW, Board, empty
from gyges_engine.kernel.movegen.bounds import may_win, surely_ends_a_move, surely_wins
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT
from gyges_engine.kernel.movegen.flood import first_legs, passable_later, sources, stepping_stones
from gyges_engine.kernel.movegen.move_sets import moving_row
from gyges_engine.kernel.movegen.walk import walk


@inline
def _has_leads(board: Board, rules: int) -> int:
    """Zero if there is no win. When the base line is blocked, a flood from it cannot tell."""
    first = first_legs(board)
    stones = stepping_stones(board, sources(board, passable_later(board, rules)))
    return first & (stones | GOAL) | ones_if_zero(first)


@struct
class _ByFile(Struct):
    stones: Annotated[Ints, c_int64 * ROW]
    landings: Annotated[Ints, c_int64 * ROW]


_FILES = constants(c_int64, (EACH_ROW << file for file in range(ROW)))


@helper
def walk_to_goal(board: Board, rules: int) -> int:
    """The trail of a winning route, or 0.

    With a lane for each start, a flood knows which square the mover has left. The walk keeps
    within that flood, and most starts need no walk at all.
    """
    row, scratch = moving_row(board, rules), _ByFile()
    starts = load(_FILES, 0, ROW) & row
    boards = Board(starts & 0 | board.lo, starts & 0 | board.hi)
    stones = stepping_stones(boards, sources(boards, empty(boards) | starts & -(rules & EDGES)))
    store(scratch.stones, 0, stones)
    for bit in bits(lanes_set(starts & stones)):
        file = bit_index(bit)
        wanted = scratch.stones[file] | GOAL
        trail = walk(board, row & EACH_ROW << file, wanted, rules, scratch.landings)
        if trail:
            return trail
    return 0


@inline
def _leads_win(board: Board, rules: int) -> bool:
    return surely_wins(board) != 0 or (
        may_win(board, rules) != 0 and walk_to_goal(board, rules) != 0
    )


@helper
def can_win(board: Board, rules: int) -> bool:
    if rules & NO_REPLACEMENT and not surely_ends_a_move(board):
        return walk_to_goal(board, rules) != 0  # The floods may have begun on a blocked row.
    return _has_leads(board, rules) != 0 and _leads_win(board, rules)


@inline
def boards_at(lo: Ints, hi: Ints, first: int) -> Board:
    return Board(load(lo, first, LANES), load(hi, first, LANES))


@helper
def winners(lo: Ints, hi: Ints, first: int, rules: int) -> int:
    """`can_win` for the LANES boards from `first` on, as one bit each."""
    if rules & NO_REPLACEMENT:
        found = 0
        for lane in range(LANES):
            found |= can_win(Board(lo[first + lane], hi[first + lane]), rules) << lane
        return found
    boards = boards_at(lo, hi, first)
    leads = lanes_set(_has_leads(boards, rules))
    if popcount(leads) <= 2:  # So few are settled sooner as words than as a vector.
        for bit in bits(leads):
            at = first + bit_index(bit)
            leads ^= 0 if _leads_win(Board(lo[at], hi[at]), rules) else bit
        return leads
    possible = lanes_set(may_win(boards, rules))
    found = lanes_set(surely_wins(boards)) if possible else 0
    for bit in bits(possible & ~found):
        at = first + bit_index(bit)
        found |= bit if walk_to_goal(Board(lo[at], hi[at]), rules) else 0
    return found
