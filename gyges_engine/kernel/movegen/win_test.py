"""Can the mover win at once? Floods of rising cost nearly always decide; the walk does the rest."""

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, popcount
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import any_set, lane, lanes_set, load, ones_if_zero
from gyges_engine.kernel.movegen.board import (
    EACH_ROW,
    GOAL,
    ROW,
    SQUARES,
    Board,
    base_line,
    empty,
    occupied,
)
from gyges_engine.kernel.movegen.bounds import (
    may_win,
    surely_ends_a_move,
    surely_wins,
    winning_trail,
)
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT
from gyges_engine.kernel.movegen.flood import first_legs, passable_later, sources, stepping_stones
from gyges_engine.kernel.movegen.goal_walk import trail_to_goal
from gyges_engine.kernel.movegen.move_sets import moving_row
from gyges_engine.kernel.movegen.stems import boards_at
from gyges_engine.kernel.movegen.walk import FILE_MASKS, Walk, add_board, walk_until_goal


@inline
def _has_leads(board: Board, rules: int) -> int:
    """Zero if there is no win. A blocked base line gives not zero, since another row may move."""
    first = first_legs(board)
    stones = stepping_stones(board, sources(board, passable_later(board, rules)))
    return first & (stones | GOAL) | ones_if_zero(first)


@inline
def _stones_by_start(board: Board, row: int, rules: int) -> tuple[int, int]:
    """With a lane for each file: its start, and the pieces from which the goal may be reached.

    Each lane's flood knows which square the mover has left, so it is tighter than one for all
    starts. The walk bounces only on those pieces, and most starts need no walk at all.
    """
    starts = load(FILE_MASKS, 0, ROW) & row
    boards = Board(starts & 0 | board.lo, starts & 0 | board.hi)
    passable = empty(boards) | starts & -(rules & EDGES)
    return starts, stepping_stones(boards, sources(boards, passable))


@helper
def walk_to_goal(board: Board, rules: int) -> int:
    """The trail of a winning route, or 0."""
    row = moving_row(board, rules)
    starts, stones = _stones_by_start(board, row, rules)
    for bit in bits(lanes_set(starts & stones)):
        file = bit_index(bit)
        trail = trail_to_goal(board, row & EACH_ROW << file, lane(stones, file), rules)
        if trail:
            return trail
    return 0


@helper
def walk_winners(lo: Ints, hi: Ints, count: int, rules: int) -> int:
    """`can_win` for up to MAX_BOARDS boards in one walk, as one bit each."""
    queue, tail, found = Walk(), 0, 0
    for first in range(0, count, LANES):
        boards = boards_at(lo, hi, first, LANES)
        stones = stepping_stones(boards, sources(boards, passable_later(boards, rules)))
        sure = lanes_set(winning_trail(boards, stones))
        found |= sure << first
        for bit in bits(~sure & (1 << min(LANES, count - first)) - 1):
            at = first + bit_index(bit)
            board, wanted = Board(lo[at], hi[at]), lane(stones, at - first)
            row = moving_row(board, rules)
            wanted = wanted if row == base_line(occupied(board)) else SQUARES
            tail = add_board(queue, tail, at, board, row & wanted, wanted, rules)
            found |= any_set(load(queue.landings, at * ROW, ROW) & GOAL) << at
    found |= walk_until_goal(queue, tail, rules)
    return found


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


@helper
def winners(lo: Ints, hi: Ints, first: int, rules: int) -> int:
    """`can_win` for the LANES boards from `first` on, as one bit each."""
    if rules & NO_REPLACEMENT:
        found = 0
        for at in range(LANES):
            found |= can_win(Board(lo[first + at], hi[first + at]), rules) << at
        return found
    boards = boards_at(lo, hi, first, LANES)
    leads = lanes_set(_has_leads(boards, rules))
    if popcount(leads) <= 2:  # So few boards are quicker to test one by one than as a vector.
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
