"""The exact walk: every route, leg by leg, under any rule set and without tables.

A leg is stepped out in all directions at once, which gives its landings. Only where it lands on a
piece are its paths traced back one by one, since only then does the path matter.
"""

from typing import Annotated, NamedTuple

from gyges_engine.kernel.board import EACH_ROW, GOAL, ROW, SQUARES, Board, by_size, empty
from gyges_engine.kernel.codes import EDGES
from gyges_engine.kernel.compiler import inline
from gyges_engine.kernel.intrinsics import bit_index, bits
from gyges_engine.kernel.structs import Array, Ints, Struct, struct

ALL_EAST = 0x1F * EACH_ROW
ALL_NORTH = SQUARES


class Route(NamedTuple):
    """What a route has left for its later legs."""

    free: int
    """The squares that it may still enter."""
    east: int
    """The squares whose edge to the east is unused."""
    north: int


class Leg(NamedTuple):
    """All paths of one piece, as the squares where they stand with two, one and no steps to go."""

    two_to_go: int
    one_to_go: int
    landings: int


@inline
def new_route(start: int, rules: int) -> Route:
    return Route(SQUARES if rules & EDGES else SQUARES ^ start, ALL_EAST, ALL_NORTH)


@inline
def step(squares: int, route: Route) -> int:
    """One step along each unused edge."""
    _, east, north = route
    return (
        (squares & east) << 1
        | squares >> 1 & east
        | (squares & north) << ROW
        | squares >> ROW & north
    )


@inline
def step_out(board: Board, origin: int, passable: int, route: Route) -> Leg:
    """The leg of the piece on `origin`, which must not be in `passable`."""
    free, east, north = route
    ones, twos, threes = by_size(board)
    passable &= free
    two_to_go = step(origin & threes, route) & passable | origin & twos
    # The directions are kept apart, so that the last step cannot undo the one before.
    went_east, went_west = (two_to_go & east) << 1 & passable, two_to_go >> 1 & east & passable
    went_north, went_south = (
        (two_to_go & north) << ROW & passable,
        two_to_go >> ROW & north & passable,
    )
    single = origin & ones
    level, upright = went_east | went_west | single, went_north | went_south | single
    landings = (
        ((went_east | upright) & east) << 1
        | (went_west | upright) >> 1 & east
        | ((went_north | level) & north) << ROW
        | (went_south | level) >> ROW & north
    )
    return Leg(two_to_go | single, level | upright, landings & (free | GOAL))


@inline
def extended(route: Route, origin: int, first: int, second: int, landing: int, rules: int) -> Route:
    """The route after one more path. A short path repeats its origin as `first` and `second`."""
    # Three squares in a line or an L touch only along the path. All four might close a U.
    head, tail = origin | first | second, first | second | landing
    return Route(
        route.free & ~(landing if rules & EDGES else tail),
        route.east & ~(head & head >> 1 | tail & tail >> 1),
        route.north & ~(head & head >> ROW | tail & tail >> ROW),
    )


@inline
def trail(route: Route) -> int:
    """Every square that a route has touched."""
    east, north = ALL_EAST ^ route.east, ALL_NORTH ^ route.north
    return (east | east << 1 | north | north << ROW) & SQUARES


@struct
class _Fork(Struct):
    """A leg with landings that are still to be followed."""

    start: int
    origin: int
    two_to_go: int
    one_to_go: int
    pending: int
    free: int
    east: int
    north: int


_FORKS = 128
_CROWDED = _FORKS - 40
"""From here on the walk goes depth first, which adds at most three forks for each of 12 legs."""


@struct
class _Queue(Struct):
    forks: Annotated[Array[_Fork], _Fork * _FORKS]


@inline
def _note(fork: _Fork, start: int, origin: int, leg: Leg, pending: int, route: Route) -> None:
    fork.start, fork.origin, fork.pending = start, origin, pending
    fork.two_to_go, fork.one_to_go = leg.two_to_go, leg.one_to_go
    fork.free, fork.east, fork.north = route


@inline
def walk(board: Board, starts: int, wanted: int, rules: int, landings: Ints) -> int:
    """Follow the routes from `starts`, and set `landings[file]` for each start.

    Only landings in `wanted` are followed. If it includes the goal, the walk ends at the first
    route that gets there, one with the fewest legs, and returns its trail. Otherwise it returns 0.

    Mispredicted branches are what a walk pays for. Here each turn of one flat loop follows one
    landing, and the queue grows and shrinks by arithmetic. Going breadth first makes successive
    turns independent, so the processor overlaps them.
    """
    forks = _Queue().forks
    head = tail = 0
    vacant = empty(board)
    for start in bits(starts):
        route = new_route(start, rules)
        leg = step_out(board, start, vacant, route)
        landings[bit_index(start) % ROW] = leg.landings
        _note(forks[tail], start, start, leg, leg.landings & wanted, route)
        tail += leg.landings & wanted != 0

    while head != tail:
        if tail - head < _CROWDED:
            fork = forks[head % _FORKS]
            landing = fork.pending & -fork.pending
            fork.pending ^= landing
            head += fork.pending == 0
        else:
            fork = forks[(tail - 1) % _FORKS]
            landing = fork.pending & -fork.pending
            fork.pending ^= landing
            tail -= fork.pending == 0
        start, origin, two_to_go = fork.start, fork.origin, fork.two_to_go
        before = Route(fork.free, fork.east, fork.north)
        for second in bits(step(landing, before) & fork.one_to_go):
            for first in bits((step(second, before) | second) & two_to_go):
                route = extended(before, origin, first, second, landing, rules)
                if landing & wanted & GOAL:
                    return trail(route)
                leg = step_out(board, landing, vacant | start, route)
                landings[bit_index(start) % ROW] |= leg.landings
                pending = leg.landings & wanted & ~start
                _note(forks[tail % _FORKS], start, landing, leg, pending, route)
                tail += pending != 0
    return 0
