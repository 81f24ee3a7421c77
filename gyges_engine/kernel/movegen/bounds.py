"""Sharper floods, for the boards on which the plain one touches the goal.

About one such board in four has no win. These floods bound the answer from both sides, and leave
one board in fifteen for the exact walk. They too take a board or a vector of boards.

A *climb* is a route that never steps south. It cannot meet itself, so a flood of climbs is exact.
A *trail* is the squares that a winning route uses.
"""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.vectors import any_set, ones_if_zero
from gyges_engine.kernel.movegen.board import (
    GOAL,
    ROW,
    SQUARES,
    Board,
    around,
    base_line,
    behind_base_line,
    by_size,
    empty,
    occupied,
    up_to_base_line,
)
from gyges_engine.kernel.movegen.flood import Sources, for_size, stepping_stones
from gyges_engine.kernel.movegen.ways import first_ways, flood_on, landings_in


@inline
def may_win(board: Board, rules: int) -> int:
    """Zero if there is no win. This flood never reverses a step, as most false routes do."""
    ways = first_ways(board)
    return flood_on(board, ways, rules, GOAL) & GOAL | ones_if_zero(landings_in(ways))


@inline
def _climb(east: int, west: int, allowed: int) -> tuple[int, int]:
    """As `_step`, but never south. A step north is then always allowed, so it is not tracked."""
    north = (east | west) << ROW
    return (east << 1 | north) & allowed, (west >> 1 | north) & allowed


@inline
def _climbing_reach(board: Board, enough: int) -> tuple[int, int]:
    """The landings from which a climb may go on east, and west. It stops on reaching `enough`."""
    ones, twos, threes = by_size(board)
    east = west = base_line(occupied(board))
    while True:
        to_east, to_west = _climb(east & threes, west & threes, empty(board))
        to_east, to_west = _climb(to_east | east & twos, to_west | west & twos, empty(board))
        to_east, to_west = _climb(to_east | east & ones, to_west | west & ones, -1)
        grown = (to_east & ~east | to_west & ~west) & occupied(board)
        east, west = east | to_east, west | to_west
        if not any_set(grown & ones_if_zero(east & enough)):
            return east, west


@inline
def surely_wins(board: Board) -> int:
    """Not zero if there is a winning climb."""
    return _climbing_reach(board, GOAL)[0] & GOAL


@inline
def surely_ends_a_move(board: Board) -> int:
    """Not zero if the base line can climb to an empty square or the goal, and so is not blocked."""
    east, west = _climbing_reach(board, empty(board))
    return (east | west) & (empty(board) | GOAL)


@inline
def _unclimb(east: int, west: int) -> tuple[int, int]:
    south = (east | west) >> ROW
    return east >> 1 | south, west << 1 | south


@inline
def missing_links(board: Board, size: int) -> int:
    """The squares on which an added piece of that size would complete a winning climb."""
    pieces, vacant = occupied(board), empty(board)
    east = west = pieces & 0 | GOAL
    while True:
        one = _unclimb(east, west)
        two = _unclimb(one[0] & vacant, one[1] & vacant)
        three = _unclimb(two[0] & vacant, two[1] & vacant)
        eastward, westward = Sources(one[0], two[0], three[0]), Sources(one[1], two[1], three[1])
        to_east, to_west = stepping_stones(board, eastward), stepping_stones(board, westward)
        if not any_set(to_east & ~east | to_west & ~west):
            break
        east, west = east | to_east, west | to_west
    row = up_to_base_line(pieces) ^ behind_base_line(pieces)
    east, west = _climbing_reach(board, 0)
    return (east | row) & for_size(eastward, size) | (west | row) & for_size(westward, size)


@inline
def winning_trail(board: Board, stones: int) -> int:
    """Squares that hold a whole winning route over `stones`, or zero if this finds none.

    Each round uses up the squares that its legs pass, so no route can meet itself.
    """
    ones, twos, threes = by_size(board)
    free, front = empty(board), base_line(occupied(board)) & stones
    unreached = stones & ~front | GOAL
    while any_set(front):
        two_to_go = around(front & threes) & free | front & twos
        one_to_go = around(two_to_go) & free | front & ones
        front = around(one_to_go) & unreached
        unreached ^= front
        scored = ~ones_if_zero(front & GOAL)
        goal = front & GOAL
        passed = around(goal & -goal | front & ~scored) & one_to_go
        free &= ~(passed | around(passed) & two_to_go)
        front &= ~scored
    return (SQUARES ^ free) & ~ones_if_zero(GOAL & ~unreached)
