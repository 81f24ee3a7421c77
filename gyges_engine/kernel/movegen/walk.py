"""The exact walk: every route of one board or of many, a vector of forks at a time.

All forks wait in one queue, which has an array for each field. A turn takes one path from each
fork of a vector, and pushes what is left of the fork and the leg that follows. Going breadth first
fills the vectors, and makes successive turns independent, so that the processor overlaps them.
"""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, likely, popcount
from gyges_engine.kernel.jit.structs import Ints, Struct, constants, struct
from gyges_engine.kernel.jit.target import COMPRESSED_LANES
from gyges_engine.kernel.jit.vectors import (
    compress,
    joined,
    lane,
    lanes_set,
    load,
    ones_if_zero,
    store,
)
from gyges_engine.kernel.movegen.board import EACH_ROW, FILES, GOAL, ROW, Board, occupied
from gyges_engine.kernel.movegen.codes import EDGES
from gyges_engine.kernel.movegen.routes import Edges, Fork, bounce, set_out, take_path

_LANES = max(4, COMPRESSED_LANES)
"""Eight lanes are slower on AVX2, for one board and for many."""
_HALF = _LANES // 2
MAX_BOARDS = 32
_SLOT = 0xFF
"""These bits of a fork's `lo`, which no square uses, hold its start's index in `landings`."""
_FILE_BITS = 3

_ROOMY = 400
"""Beyond this length the queue is walked depth first, which adds at most a fork a leg, or 12."""
_Column = Annotated[Ints, c_int64 * (_ROOMY + 12 + 3 * _LANES)]
"""Its size is far from 4,096 bytes. A load waits for a store whose address has the same last twelve
bits, and with such a size each column's head would wait for its neighbour's tail."""

FILE_MASKS = constants(c_int64, (EACH_ROW << file for file in range(ROW)))
_FILE_NUMBERS = constants(c_int64, range(ROW))
_FIRST_LANES = constants(c_int64, [-1] * _LANES + [0] * _LANES)


@struct
class Walk(Struct):
    landings: Annotated[Ints, c_int64 * (MAX_BOARDS * ROW)]
    """By board and by the start's file. The lowest byte means nothing."""
    lo: _Column
    hi: _Column
    east: _Column
    north: _Column
    leg: _Column
    tried: _Column


@inline
def _push(queue: Walk, tail: int, fork: Fork) -> int:
    """Queue the lanes that have a piece to land on, and return the new tail."""
    lanes = lanes_set(fork.leg & occupied(fork.board))
    compress(queue.lo, tail, fork.board.lo, lanes)
    compress(queue.hi, tail, fork.board.hi, lanes)
    compress(queue.east, tail, fork.edges.east, lanes)
    compress(queue.north, tail, fork.edges.north, lanes)
    compress(queue.leg, tail, fork.leg, lanes)
    compress(queue.tried, tail, fork.tried, lanes)
    return tail + popcount(lanes)


@inline
def _forks_at(queue: Walk, at: int, count: int) -> Fork:
    """The lanes beyond `count` have nothing to land on."""
    return Fork(
        Board(load(queue.lo, at, _LANES), load(queue.hi, at, _LANES)),
        Edges(load(queue.east, at, _LANES), load(queue.north, at, _LANES)),
        load(queue.leg, at, _LANES) & load(_FIRST_LANES, _LANES - count, _LANES),
        load(queue.tried, at, _LANES),
    )


@inline
def _twice(column: Ints, at: int) -> int:
    return joined(load(column, at, _HALF), load(column, at, _HALF))


@inline
def _split_forks_at(queue: Walk, at: int, count: int) -> Fork:
    """Two lanes for each fork: one with its next landing, and one with its later ones.

    A single board seldom fills a vector, so its time is the number of turns.
    """
    leg = load(queue.leg, at, _HALF) & load(_FIRST_LANES, _LANES - count, _HALF)
    tried = load(queue.tried, at, _HALF)
    pending = leg & (load(queue.lo, at, _HALF) | load(queue.hi, at, _HALF))
    later = pending & (pending - 1)
    return Fork(
        Board(_twice(queue.lo, at), _twice(queue.hi, at)),
        Edges(_twice(queue.east, at), _twice(queue.north, at)),
        joined(leg ^ later, leg ^ pending ^ later),
        joined(tried, tried & ~leg),
    )


@inline
def add_board(
    queue: Walk, tail: int, number: int, board: Board, starts: int, wanted: int, rules: int
) -> int:
    """Queue the starts of the walk's nth board, and return the new tail.

    Its routes go on only from `wanted` pieces.
    """
    for file in range(0, FILES, _LANES):
        slots = load(_FILE_NUMBERS, file, _LANES) + number * ROW
        start = load(FILE_MASKS, file, _LANES) & starts
        landings, forks = set_out(Board(slots | board.lo, board.hi), start, wanted, rules)
        store(queue.landings, number * ROW + file, landings)
        tail = _push(queue, tail, forks)
    return tail


@helper
def walk(queue: Walk, tail: int, rules: int) -> None:
    """Follow every route of the boards that were added."""
    if rules & EDGES:  # With a constant, each loop drops the work that only the other rule needs.
        _walk(queue, tail, EDGES, False)
    else:
        _walk(queue, tail, 0, False)


@inline
def walk_until_goal(queue: Walk, tail: int, rules: int) -> int:
    """As `walk`, but drop a board once a bounce scores. Returns those boards, as a bit each."""
    return _walk(queue, tail, rules, True)


@inline
def _walk(queue: Walk, tail: int, rules: int, until_goal: bool) -> int:
    head = won = 0
    while head != tail:
        # A full vector has a branch of its own, so that the next turn need not wait for `tail`.
        if tail < _ROOMY and likely(tail - head >= _LANES):
            forks = _forks_at(queue, head, _LANES)
            head += _LANES
        elif tail < _ROOMY and tail - head <= _HALF:
            forks = _split_forks_at(queue, head, tail - head)
            head = tail
        elif tail < _ROOMY:
            forks = _forks_at(queue, head, tail - head)
            head = tail
        elif head >= _ROOMY // 4:
            tail, head = _close_up(queue, head, tail), 0
            continue
        else:
            tail -= 1
            forks = _forks_at(queue, tail, 1)
        slots = forks.board.lo & _SLOT
        if until_goal:
            leg = forks.leg & ones_if_zero(1 << (slots >> _FILE_BITS) & won)
            forks = Fork(forks.board, forks.edges, leg, forks.tried)
        pending = forks.leg & occupied(forks.board)
        path, rest = take_path(forks, pending & -pending, -(rules & EDGES))
        tail = _push(queue, tail, rest)
        landings, onward = bounce(forks, path, rules)
        tail = _push(queue, tail, onward)
        if until_goal:
            for scoring in bits(lanes_set(landings & GOAL)):
                won |= 1 << (lane(slots, bit_index(scoring)) >> _FILE_BITS)
        else:
            for number in range(_LANES):
                word = lane(landings | slots, number)
                queue.landings[word & _SLOT] |= word
    return won


@inline
def _close_up(queue: Walk, head: int, tail: int) -> int:
    """Move the waiting forks to the front, and return the new tail."""
    for at in range(0, tail - head, _LANES):
        for column in queue.lo, queue.hi, queue.east, queue.north, queue.leg, queue.tried:
            store(column, at, load(column, head + at, _LANES))
    return tail - head
