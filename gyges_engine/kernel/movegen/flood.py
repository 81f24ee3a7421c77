"""Floods: where pieces could go if a route were allowed to cross itself.

Three dilations advance every bouncing piece at once, with no tables and one branch a round. So
each function here takes a single board, or a vector of boards for about the same price. A flood
finds every true route and a few false ones; `walk` tells them apart when it matters.
"""

from typing import NamedTuple

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.vectors import any_set, ones_if_zero
from gyges_engine.kernel.movegen.board import (
    GOAL,
    SQUARES,
    Board,
    around,
    base_line,
    by_size,
    empty,
    occupied,
)
from gyges_engine.kernel.movegen.codes import EDGES


class Sources(NamedTuple):
    """The squares from which a piece of size 1, 2 or 3 could go on to the goal."""

    one: int
    two: int
    three: int


@inline
def one_leg(board: Board, movers: int, passable: int) -> int:
    """Where `movers` land. A 3 sets off first; the 2s and the 1s join in for the later steps."""
    ones, twos, threes = by_size(board)
    two_to_go = around(movers & threes) & passable | movers & twos
    one_to_go = around(two_to_go) & passable | movers & ones
    return around(one_to_go) & (SQUARES | GOAL)


@inline
def first_legs(board: Board) -> int:
    """Where the base line lands before any bounce. This is zero exactly when it is blocked."""
    return one_leg(board, base_line(occupied(board)), empty(board))


@inline
def passable_later(board: Board, rules: int) -> int:
    """The squares that a leg after a bounce may pass.

    The rules about edges let a route cross its own start. A flood does not know which piece of the
    base line has moved, so it may cross them all.
    """
    return empty(board) | base_line(occupied(board)) & -(rules & EDGES)


@inline
def reach(board: Board, rules: int) -> int:
    """Every landing of the base line, the goal included."""
    pieces, passable = occupied(board), passable_later(board, rules)
    reached = first_legs(board)
    while True:
        further = one_leg(board, reached, passable) & ~reached
        reached |= further
        if not any_set(further & pieces):
            return reached


@inline
def footprint(board: Board, rules: int) -> int:
    """Every square that a route of the base line lands on or passes."""
    reached, passable = reach(board, rules), passable_later(board, rules)
    _, twos, threes = by_size(board)
    movers = reached | base_line(occupied(board))
    return reached | around(around(movers & threes) & passable | movers & (twos | threes))


@inline
def _sources_of(targets: int, passable: int) -> Sources:
    one = around(targets)
    two = around(one & passable)
    return Sources(one, two, around(two & passable))


@inline
def sources(board: Board, passable: int) -> Sources:
    """The same flood, run backwards from the goal."""
    targets = board.lo & 0 | GOAL  # As a word or as a vector, whichever the board is.
    while True:
        found = _sources_of(targets, passable)
        further = stepping_stones(board, found) & ~targets
        targets |= further
        if not any_set(further):
            return found


@inline
def reach_and_sources(board: Board, rules: int) -> tuple[int, Sources]:
    """`reach` and `sources` in one loop, so that each hides the other's latency."""
    pieces, passable = occupied(board), passable_later(board, rules)
    reached, targets = first_legs(board), pieces & 0 | GOAL
    while True:
        found = _sources_of(targets, passable)
        forwards = one_leg(board, reached, passable) & ~reached
        backwards = stepping_stones(board, found) & ~targets
        reached, targets = reached | forwards, targets | backwards
        if not any_set(forwards & pieces | backwards):
            return reached, found


@inline
def stepping_stones(board: Board, found: Sources) -> int:
    """The *stones*: the pieces from which a route may lead to the goal."""
    ones, twos, threes = by_size(board)
    return ones & found.one | twos & found.two | threes & found.three


@inline
def for_size(found: Sources, size: int) -> int:
    one, two = found.one & ones_if_zero(size ^ 1), found.two & ones_if_zero(size ^ 2)
    return one | two | found.three & ones_if_zero(size ^ 3)
