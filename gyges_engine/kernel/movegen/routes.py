"""The exact rules of movement, one leg at a time, without tables and without a branch.

A *leg* is one piece's one, two or three steps, a *path* is one way to make a leg, and a *route* is
a move's legs. The same source takes one `Fork` or a vector of them. A leg is stepped out in all
directions at once, which gives its landings. Only where it lands on a piece is its path traced
back, since only then does the path matter.

All that a route may not use again is kept as missing edges. A square that may not be entered
twice, or a piece that has been landed on, loses all four.
"""

from typing import NamedTuple

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.vectors import ones_if_zero
from gyges_engine.kernel.movegen.board import (
    EACH_ROW,
    GOAL,
    ROW,
    SQUARES,
    Board,
    around,
    empty,
    occupied,
    without,
)
from gyges_engine.kernel.movegen.codes import EDGES


class Edges(NamedTuple):
    """The squares whose edge to the east, and to the north, is open."""

    east: int
    north: int


class Fork(NamedTuple):
    """A leg with paths that are still to be followed."""

    board: Board
    """Without the piece that moves."""
    edges: Edges
    leg: int
    """The landings still to follow (pieces or the goal), and the empty squares that paths pass."""
    tried: int
    """The passed squares whose paths to the next landing have all been followed. On a first leg of
    two or three steps this also holds the start, if the rules let a route cross it."""


class Path(NamedTuple):
    landing: int
    second: int
    """The square before the landing, or 0 if that cannot matter."""
    squares: int
    """The squares that the path passes, and its origin if a route may still cross that."""


@inline
def _linked(square: int, edges: Edges) -> int:
    """The neighbours along open edges."""
    east, north = edges
    return (
        (square & east) << 1 | square >> 1 & east | (square & north) << ROW | square >> ROW & north
    )


@inline
def take_path(fork: Fork, landing: int, merging: int) -> tuple[Path, Fork]:
    """One path to a landing, and what is then left of the fork.

    `merging` is all ones, or 0. Under the rules about edges, a 2's own edges all end on pieces, so
    only the next leg's first step could reuse one. Given two paths, one of them suits any first
    step, and both can be merged into a path with no squares.
    """
    passed, start = fork.leg & empty(fork.board) & ~fork.tried, fork.tried & ~fork.leg
    seconds = _linked(landing, fork.edges) & passed
    other_seconds = seconds & (seconds - 1)
    second = seconds ^ other_seconds
    before = _linked(second, fork.edges) & fork.leg
    firsts = before & passed
    other_firsts = firsts & (firsts - 1)
    first = firsts ^ other_firsts

    # The paths are counted off like the digits of a number: by `first`, and then by `second`.
    is_last_first, is_last_second = ones_if_zero(other_firsts), ones_if_zero(other_seconds)
    is_merged = merging & ones_if_zero(firsts | start) & ~is_last_second
    is_done = is_last_first & is_last_second | is_merged
    tried = (fork.tried | first) & ~(before & is_last_first) | second & is_last_first
    rest = Fork(fork.board, fork.edges, fork.leg ^ landing & is_done, tried & ~is_done | start)
    second &= ~is_merged
    return Path(landing, second, start | first | second), rest


@inline
def _step_out(board: Board, edges: Edges, origin: int, ring: int) -> tuple[int, int]:
    """The landings of the piece on `origin`, and the squares passed. `ring` is its first step."""
    (east, north), vacant = edges, empty(board)
    is_short, is_even = ones_if_zero(board.hi & origin), ones_if_zero(board.lo & origin)
    first_of_long = ring & vacant & ~is_short
    first_of_two, first_of_three = first_of_long & is_even, first_of_long & ~is_even
    # The directions are kept apart, so that the last step cannot undo the one before.
    went_east = (first_of_three & east) << 1 & vacant
    went_west = first_of_three >> 1 & east & vacant
    went_north = (first_of_three & north) << ROW & vacant
    went_south = first_of_three >> ROW & north & vacant
    level, upright = went_east | went_west | first_of_two, went_north | went_south | first_of_two
    landings = (
        ring & is_short
        | ((went_east | upright) & east) << 1
        | (went_west | upright) >> 1 & east
        | ((went_north | level) & north) << ROW
        | (went_south | level) >> ROW & north
    )
    return landings & ~origin, first_of_three | level | upright


@inline
def _closing(edges: Edges, squares: int) -> Edges:
    return Edges(edges.east & ~(squares | squares >> 1), edges.north & ~(squares | squares >> ROW))


@inline
def set_out(board: Board, start: int, wanted: int, rules: int) -> tuple[int, Fork]:
    """The landings of a first leg, and that leg as a fork that follows only `wanted` ones."""
    edges, open_start = Edges(0x1F * EACH_ROW, SQUARES), start & -(rules & EDGES)
    landings, passed = _step_out(board, edges, start, around(start) & (SQUARES | GOAL))
    # A 1 passes nothing, and its start is the square before its landing.
    of_a_one = open_start & ~board.hi
    edges = _closing(edges, start ^ open_start | occupied(board) & ~(wanted | start))
    leg = landings & wanted & (occupied(board) | GOAL) | passed | of_a_one
    return landings, Fork(without(board, start), edges, leg, open_start ^ of_a_one)


@inline
def bounce(fork: Fork, path: Path, rules: int) -> tuple[int, Fork]:
    """As `set_out`, for the leg that follows a path."""
    (east, north), (origin, second, used) = fork.edges, path
    # A path is a line or an L, so the edges between its squares are exactly those that it used.
    edges = Edges(east & ~(used & used >> 1), north & ~(used & used >> ROW))
    edges = _closing(edges, used & (rules & EDGES) - 1)
    landings, passed = _step_out(fork.board, edges, origin, _linked(origin, fork.edges) & ~second)
    leg = landings & (occupied(fork.board) | GOAL) | passed
    return landings, Fork(fork.board, _closing(edges, origin), leg, used & 0)
