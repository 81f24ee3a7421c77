"""Sharper floods, for the boards on which the plain one touches the goal.

About one such board in four has no win. These floods bound the answer from both sides, and leave
one board in fifteen for the exact walk. They too take a board or a vector of boards.
"""

from typing import NamedTuple

from gyges_engine.kernel.board import (
    GOAL,
    ROW,
    SQUARES,
    Board,
    around,
    base_line,
    by_size,
    empty,
    occupied,
)
from gyges_engine.kernel.compiler import inline
from gyges_engine.kernel.flood import passable_later
from gyges_engine.kernel.vectors import any_set, ones_if_zero


class Ways(NamedTuple):
    """The squares from which the next step may go each way."""

    east: int
    west: int
    north: int
    south: int


@inline
def _step(ways: Ways, allowed: int) -> Ways:
    """Step onto `allowed` squares, and from there allow any way but straight back."""
    east, west = ways.east << 1 & allowed, ways.west >> 1 & allowed
    north, south = ways.north << ROW & allowed, ways.south >> ROW & allowed
    level, upright = east | west, north | south
    return Ways(east | upright, west | upright, north | level, south | level)


@inline
def _join(ways: Ways, others: Ways, where: int) -> Ways:
    return Ways(
        ways.east | others.east & where,
        ways.west | others.west & where,
        ways.north | others.north & where,
        ways.south | others.south & where,
    )


@inline
def _leg(board: Board, ways: Ways, passable: int) -> Ways:
    ones, twos, threes = by_size(board)
    leaving = Ways(ways.east & threes, ways.west & threes, ways.north & threes, ways.south & threes)
    leaving = _join(_step(leaving, passable), ways, twos)
    leaving = _join(_step(leaving, passable), ways, ones)
    return _step(leaving, SQUARES | GOAL)


@inline
def may_win(board: Board, rules: int) -> int:
    """Zero if there is no win. Most false routes of a plain flood bounce back the way they came."""
    pieces, passable = occupied(board), passable_later(board, rules)
    starts = base_line(pieces)
    ways = _leg(board, Ways(starts, starts, starts, starts), empty(board))
    blocked = ones_if_zero(ways.east | ways.west)
    while True:
        new = _leg(board, ways, passable)
        grown = new.east & ~ways.east | new.west & ~ways.west
        grown |= new.north & ~ways.north | new.south & ~ways.south
        ways = _join(ways, new, -1)
        if not any_set(grown & pieces & ones_if_zero(ways.north & GOAL)):
            return ways.north & GOAL | blocked


@inline
def _climb(east: int, west: int, allowed: int) -> tuple[int, int]:
    """As `_step`, but never south. North is then always open, and needs no record."""
    north = (east | west) << ROW
    return (east << 1 | north) & allowed, (west >> 1 | north) & allowed


@inline
def surely_wins(board: Board) -> int:
    """Not zero if there is a win that only climbs. Such a route cannot meet itself."""
    ones, twos, threes = by_size(board)
    east = west = base_line(occupied(board))
    scored = east & 0
    while True:
        to_east, to_west = _climb(east & threes, west & threes, empty(board))
        to_east, to_west = _climb(to_east | east & twos, to_west | west & twos, empty(board))
        to_east, to_west = _climb(to_east | east & ones, to_west | west & ones, -1)
        scored |= to_east & GOAL
        grown = (to_east & ~east | to_west & ~west) & occupied(board)
        if not any_set(grown & ones_if_zero(scored)):
            return scored
        east, west = east | to_east, west | to_west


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
