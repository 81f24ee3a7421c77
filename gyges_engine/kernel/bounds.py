"""Sharper floods, for the boards on which the plain one touches the goal.

About one such board in four has no win. These floods cost twice as much, and between them leave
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
def _step(ways: Ways, allowed: int, descend: bool) -> Ways:
    """Step onto `allowed` squares, and from there allow any way but straight back."""
    east, west = ways.east << 1 & allowed, ways.west >> 1 & allowed
    north, south = ways.north << ROW & allowed, ways.south >> ROW & allowed & -descend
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
def _leg(board: Board, ways: Ways, passable: int, descend: bool) -> Ways:
    ones, twos, threes = by_size(board)
    leaving = Ways(ways.east & threes, ways.west & threes, ways.north & threes, ways.south & threes)
    leaving = _join(_step(leaving, passable, descend), ways, twos)
    leaving = _join(_step(leaving, passable, descend), ways, ones)
    return _step(leaving, SQUARES | GOAL, descend)


@inline
def _directed_flood(board: Board, passable: int, descend: bool) -> int:
    """Where the base line lands, on routes that never turn straight back.

    A board's flood is not followed to its end once it has touched the goal.
    """
    starts, pieces = base_line(occupied(board)), occupied(board)
    ways = _leg(board, Ways(starts, starts, starts, starts), empty(board), descend)
    while True:
        new = _leg(board, ways, passable, descend)
        grown = new.east & ~ways.east | new.west & ~ways.west | new.north & ~ways.north
        grown |= new.south & ~ways.south & -descend
        ways = _join(ways, new, -1)
        if not any_set(grown & pieces & ones_if_zero(ways.north & GOAL)):
            return ways.east | ways.west


@inline
def surely_wins(board: Board) -> int:
    """Not zero if there is a win that only climbs. Such a route cannot meet itself."""
    return _directed_flood(board, empty(board), False) & GOAL


@inline
def may_win(board: Board, rules: int) -> int:
    """Zero if there is no win. Most false routes of a plain flood bounce back the way they came."""
    reached = _directed_flood(board, passable_later(board, rules), True)
    return reached & GOAL | ones_if_zero(reached)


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
