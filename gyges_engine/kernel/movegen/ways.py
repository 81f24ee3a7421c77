"""Floods that know which way each step went, so that none is undone by the next.

Most of the plain flood's false routes turn straight back. These too take a board or a vector.
"""

from typing import NamedTuple

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.vectors import any_set, ones_if_zero
from gyges_engine.kernel.movegen.board import (
    GOAL,
    ROW,
    SQUARES,
    Board,
    base_line,
    by_size,
    empty,
    occupied,
)
from gyges_engine.kernel.movegen.flood import passable_later


class Ways(NamedTuple):
    """The squares from which the next step may go each way."""

    east: int
    west: int
    north: int
    south: int


@inline
def _step(ways: Ways) -> Ways:
    """Step on, and from there allow any way but straight back. The caller masks the squares."""
    east, west, north, south = ways.east << 1, ways.west >> 1, ways.north << ROW, ways.south >> ROW
    level, upright = east | west, north | south
    return Ways(east | upright, west | upright, north | level, south | level)


@inline
def _within(ways: Ways, squares: int) -> Ways:
    return Ways(
        ways.east & squares, ways.west & squares, ways.north & squares, ways.south & squares
    )


@inline
def _either(ways: Ways, others: Ways) -> Ways:
    return Ways(
        ways.east | others.east,
        ways.west | others.west,
        ways.north | others.north,
        ways.south | others.south,
    )


@inline
def _leg(board: Board, ways: Ways, passable: int) -> Ways:
    ones, twos, threes = by_size(board)
    leaving = _either(_within(_step(_within(ways, threes)), passable), _within(ways, twos))
    return _step(_either(_within(_step(leaving), passable), _within(ways, ones)))


@inline
def first_ways(board: Board) -> Ways:
    """Where the base line lands before any bounce."""
    starts = base_line(occupied(board))
    return _leg(board, Ways(starts, starts, starts, starts), empty(board))


@inline
def landings_in(ways: Ways) -> int:
    """After any step, the next may go east or west."""
    return (ways.east | ways.west) & SQUARES | ways.north & GOAL


@inline
def flood_on(board: Board, ways: Ways, rules: int, enough: int) -> int:
    """Every landing that follows from these, the goal included. It stops on reaching `enough`."""
    pieces, passable = occupied(board), passable_later(board, rules)
    while True:
        new = _leg(board, ways, passable)
        grown = new.east & ~ways.east | new.west & ~ways.west
        grown |= new.north & ~ways.north | new.south & ~ways.south
        ways = _either(ways, new)
        if not any_set(grown & pieces & ones_if_zero(ways.north & enough)):
            return landings_in(ways)


@inline
def _step_before(ways: Ways) -> Ways:
    """The squares from which a step each way leads to one that may go on as `ways` says."""
    level, upright = ways.east | ways.west, ways.north | ways.south
    east, west = (ways.east | upright) >> 1, (ways.west | upright) << 1
    return Ways(east, west, (ways.north | level) >> ROW, (ways.south | level) << ROW)


@inline
def links(board: Board, movers: Board) -> Ways:
    """For each way, the movers with a leg that sets out that way and lands on a piece."""
    pieces, (ones, twos, threes) = occupied(board), by_size(movers)
    one = _step_before(Ways(pieces, pieces, pieces, pieces))
    two = _step_before(_within(one, empty(board)))
    three = _step_before(_within(two, empty(board)))
    return _either(_within(one, ones), _either(_within(two, twos), _within(three, threes)))
