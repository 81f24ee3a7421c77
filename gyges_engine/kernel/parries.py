"""Which moves leave the opponent a win? Most are settled a whole stem at a time.

If the opponent can win on a stem's board, then a parry must put the piece down on that route's
trail, or change the row that he moves from. If he cannot, the piece helps him only where he can
land on it and go on to the goal: where his flood from the base line meets his flood from the
goal. Only the children on those few squares are *suspects*, and are tested one by one.
"""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.board import (
    FIRST_ROW,
    GOAL,
    SQUARES,
    Board,
    around,
    behind_base_line,
    by_size,
    empty,
    occupied,
    up_to_base_line,
)
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import reach, sources, stepping_stones
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.stems import Column, Stems, child_board, pad, stem_board
from gyges_engine.kernel.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.threats import BLOCKED, follow, leads
from gyges_engine.kernel.vectors import lanes_set, load, ones_if_zero, store


@struct
class _Pattern(Struct):
    """A win that holds on every board which agrees with this one on the squares of `mask`."""

    lo: int
    hi: int
    mask: int


@struct
class Sieve(Struct):
    """Working memory for `remove_careless`."""

    stem_stones: Column
    helpful: Column
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    stones: Annotated[Ints, c_int64 * LANES]
    stem: Annotated[Ints, c_uint8 * MAX_MOVES]
    target: Annotated[Ints, c_uint8 * MAX_MOVES]
    patterns: Annotated[Array[_Pattern], _Pattern * (4 * 64)]
    """The last win found, for each size in hand and each target; and at 0, for a stem."""
    known: Annotated[Ints, c_int64 * 4]
    """Which of those patterns have been found in this position."""


@helper
def remove_careless(stems: Stems, rules: int, sieve: Sieve) -> None:
    """Take from each stem the targets that leave the opponent a win."""
    for size in range(4):
        sieve.known[size] = 0
    _flood_stems(stems, rules, sieve)
    suspects = _gather_suspects(stems, rules, sieve)
    for first in range(0, suspects, LANES):
        boards = Board(load(sieve.lo, first, LANES), load(sieve.hi, first, LANES))
        stones = leads(boards, rules)
        store(sieve.stones, 0, stones)
        for bit in bits(lanes_set(stones) & (1 << min(LANES, suspects - first)) - 1):
            lane = bit_index(bit)
            board = Board(sieve.lo[first + lane], sieve.hi[first + lane])
            stem, target = sieve.stem[first + lane], sieve.target[first + lane]
            if _winning_squares(board, rules, sieve.stones[lane], sieve, stems.size[stem], target):
                stems.targets[stem] ^= 1 << target


@inline
def _flood_stems(stems: Stems, rules: int, sieve: Sieve) -> None:
    for first in range(0, stems.count, LANES):
        boards = Board(load(stems.lo, first, LANES), load(stems.hi, first, LANES))
        size = load(stems.size, first, LANES)
        reached, found = reach(boards, rules), sources(boards, rules)
        onward = (
            found.one & ones_if_zero(size ^ 1)
            | found.two & ones_if_zero(size ^ 2)
            | found.three & ones_if_zero(size ^ 3)
        )
        store(sieve.helpful, first, onward & (reached | up_to_base_line(occupied(boards))))
        stones = stepping_stones(boards, found) & ~ones_if_zero(reached & GOAL)
        store(sieve.stem_stones, first, stones | ones_if_zero(reached))


@inline
def _gather_suspects(stems: Stems, rules: int, sieve: Sieve) -> int:
    count = 0
    for stem in range(stems.count):
        board, stones = stem_board(stems, stem), sieve.stem_stones[stem]
        needed = _winning_squares(board, rules, stones, sieve, 0, 0) if stones > 0 else 0
        if needed:
            stems.targets[stem] &= needed
        if needed or stones == BLOCKED:
            suspects = SQUARES
        else:
            suspects = sieve.helpful[stem] | behind_base_line(occupied(board)) | _exits(board)
        for target in bits(suspects & stems.targets[stem]):
            sieve.lo[count], sieve.hi[count] = child_board(stems, stem, target)
            sieve.stem[count], sieve.target[count] = stem, bit_index(target)
            count += 1
    pad(sieve.lo, sieve.hi, count)
    return count


@inline
def _exits(board: Board) -> int:
    """Squares without which the base line might be blocked, so that the next row would move.

    It can never be blocked if it holds a 1, or has an empty row behind it.
    """
    ones, twos, threes = by_size(board)
    row, vacant = occupied(board) & FIRST_ROW, empty(board)
    if row == 0 or row & ones:
        return 0
    steps = around(row & twos) & vacant
    if steps:
        return 0 if steps & (steps - 1) else steps
    steps = around(row & threes) & vacant
    second = around(steps) & vacant
    second &= -second
    return second | around(second) & steps


@inline
def _winning_squares(
    board: Board, rules: int, stones: int, sieve: Sieve, size: int, at: int
) -> int:
    """The squares on which the mover's win depends, or 0 if there is no win.

    The same piece on the same square tends to allow the same win, whichever stem it comes from,
    and comparing a pattern costs far less than a walk.
    """
    pattern = sieve.patterns[size * 64 + at]
    if sieve.known[size] >> at & 1 and not (
        (board.lo ^ pattern.lo | board.hi ^ pattern.hi) & pattern.mask
    ):
        return pattern.mask
    trail = follow(board, rules, stones)
    if not trail:
        return 0
    pattern.lo, pattern.hi = board
    pattern.mask = SQUARES if stones == BLOCKED else trail | behind_base_line(occupied(board))
    sieve.known[size] |= 1 << at
    return pattern.mask
