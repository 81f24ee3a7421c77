"""The exact walk: every route, leg by leg, under any rule set and without tables.

A leg is stepped out in all directions at once, which gives its landings. Only where it lands on a
piece is its path traced back, since only then does the path matter.
"""

from typing import Annotated, NamedTuple

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, highest_bit, wrapping_multiply
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.movegen.board import EACH_ROW, GOAL, ROW, SQUARES, Board, empty
from gyges_engine.kernel.movegen.codes import EDGES

_ALL_EAST = 0x1F * EACH_ROW
_PLUS = 1 | 0b111 << ROW - 1 | 1 << 2 * ROW


class Route(NamedTuple):
    """What a route has left for its later legs."""

    free: int
    """The squares that it may still enter."""
    east: int
    """The squares whose edge to the east is unused."""
    north: int


class Leg(NamedTuple):
    """All paths of one piece, as the squares where they stand with two, one and no steps to go.

    A piece with fewer steps waits on its origin.
    """

    two_to_go: int
    one_to_go: int
    landings: int


@inline
def new_route(start: int, rules: int) -> Route:
    return Route((SQUARES | GOAL) ^ (0 if rules & EDGES else start), _ALL_EAST, SQUARES)


@inline
def _near(square: int) -> int:
    """One square and its neighbours. A single bit times a pattern is that pattern, moved."""
    return wrapping_multiply(square >> ROW, _PLUS)


@inline
def linked(square: int, route: Route) -> int:
    """A square, and its neighbours along unused edges."""
    _, east, north = route
    level = (square & east) << 1 | square >> 1 & east
    return square | level | (square & north) << ROW | square >> ROW & north


@inline
def step_out(board: Board, origin: int, came_from: int, passable: int, route: Route) -> Leg:
    """The leg of the piece on `origin`."""
    free, east, north = route
    free &= ~origin
    passable &= free
    # A piece is landed on once, so of its four edges only the one just crossed is used.
    ring = _near(origin) & ~came_from
    is_odd, is_long = -(board.lo & origin != 0), -(board.hi & origin != 0)
    first_of_three = ring & passable & is_odd & is_long
    first_of_two = ring & passable & ~is_odd
    # The directions are kept apart, so that the last step cannot undo the one before.
    went_east = (first_of_three & east) << 1 & passable
    went_west = first_of_three >> 1 & east & passable
    went_north = (first_of_three & north) << ROW & passable
    went_south = first_of_three >> ROW & north & passable
    level, upright = went_east | went_west | first_of_two, went_north | went_south | first_of_two
    landings = (
        ring & ~is_long
        | ((went_east | upright) & east) << 1
        | (went_west | upright) >> 1 & east
        | ((went_north | level) & north) << ROW
        | (went_south | level) >> ROW & north
    )
    two_to_go = first_of_three if is_odd & is_long else origin
    return Leg(two_to_go, level | upright if is_long else origin, landings & free)


@inline
def extended(route: Route, path: int, landing: int, rules: int) -> Route:
    """The route after one more leg. `path` is its origin and the squares that it passes."""
    # Three squares in a line or an L touch only along the path.
    return Route(
        route.free & ~(landing | path & (rules & EDGES) - 1),
        route.east & ~(path & path >> 1),
        route.north & ~(path & path >> ROW),
    )


@inline
def _trail(route: Route) -> int:
    """The squares that a route passes or lands on."""
    east, north = _ALL_EAST ^ route.east, SQUARES ^ route.north
    return (east | east << 1 | north | north << ROW | ~route.free) & SQUARES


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
_CROWDED = _FORKS - 44
"""From here on the walk goes depth first, which adds at most three forks for each of 12 legs."""


@struct
class _Queue(Struct):
    forks: Annotated[Array[_Fork], _Fork * _FORKS]


@inline
def _note(forks: Array[_Fork], tail: int, start: int, origin: int, leg: Leg, route: Route) -> int:
    """Queue a leg unless it has no landings, and return the new tail."""
    fork = forks[tail % _FORKS]
    fork.start, fork.origin = start, origin
    fork.two_to_go, fork.one_to_go, fork.pending = leg
    fork.free, fork.east, fork.north = route
    return tail + (leg.landings != 0)


@inline
def walk(board: Board, starts: int, wanted: int, rules: int, landings: Ints) -> int:
    """Follow the routes from `starts`, and set `landings[file]` for each start.

    Only landings in `wanted` are followed. If that includes the goal, the walk ends on getting
    there, and returns the route's trail. Otherwise it returns 0.

    Mispredicted branches are what a walk pays for. Here each turn of one flat loop follows one
    path, and the queue grows and shrinks by arithmetic. Going breadth first makes successive turns
    independent, so the processor overlaps them; but the goal is found sooner depth first.
    """
    forks, vacant = _Queue().forks, empty(board)
    head = tail = 0
    for start in bits(starts):
        route = new_route(start, rules)
        two_to_go, one_to_go, reached = step_out(board, start, 0, vacant, route)
        landings[bit_index(start) % ROW] = reached
        tail = _note(forks, tail, start, start, Leg(two_to_go, one_to_go, reached & wanted), route)

    while head != tail:
        depth_first = wanted & GOAL != 0 or tail - head >= _CROWDED
        fork = forks[(tail - 1 if depth_first else head) % _FORKS]
        pending = fork.pending
        landing = highest_bit(pending) if wanted & GOAL else pending & -pending
        fork.pending = pending ^ landing
        if depth_first:
            tail -= pending == landing
        else:
            head += pending == landing

        start, origin, route = fork.start, fork.origin, Route(fork.free, fork.east, fork.north)
        two_to_go = fork.two_to_go
        second = _near(landing) & fork.one_to_go
        first = _near(second & -second) & two_to_go
        if second & (second - 1) | first & (first - 1):
            seconds = second & linked(landing, route)
            if rules & EDGES and two_to_go == origin != start and not wanted & GOAL:
                # The edges of a 2 all end on pieces, so only the next leg's first step could reuse
                # one. Given two paths, one of them suits any first step.
                second = 0 if seconds & (seconds - 1) else seconds
            else:
                # Take one path, and queue the others as legs of their own.
                second = seconds & -seconds
                firsts = two_to_go & linked(second, route)
                first = firsts & -firsts
                others = Leg(two_to_go, seconds ^ second, landing if seconds != second else 0)
                tail = _note(forks, tail, start, origin, others, route)
                others = Leg(firsts ^ first, second, landing if firsts != first else 0)
                tail = _note(forks, tail, start, origin, others, route)

        route = extended(route, origin | first | second, landing, rules)
        if landing & wanted & GOAL:
            return _trail(route) | start
        two_to_go, one_to_go, reached = step_out(board, landing, second, vacant | start, route)
        landings[bit_index(start) % ROW] |= reached
        onward = Leg(two_to_go, one_to_go, reached & wanted & ~start)
        tail = _note(forks, tail, start, landing, onward, route)
    return 0
