"""Which moves leave the opponent a win? Most are settled a whole stem at a time.

If the opponent can win on a stem's board, then a parry must put the piece down on that route's
trail, or change the row that he moves from. If he cannot, the piece helps him only where he can
land on it and go on to the goal: where his flood from the base line meets his flood from the
goal. Only the children on those few squares are *suspects*, and are tested one by one.
"""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.board import (
    FIRST_ROW,
    GOAL,
    Board,
    around,
    behind_base_line,
    by_size,
    empty,
    occupied,
    up_to_base_line,
)
from gyges_engine.kernel.bounds import may_win, surely_wins, winning_trail
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import reach, sources, stepping_stones
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.stems import Column, Stems, child_board, pad, stem_board
from gyges_engine.kernel.structs import Ints, Struct, struct
from gyges_engine.kernel.threats import boards_at, walks_to_goal
from gyges_engine.kernel.vectors import lanes_set, load, ones_if_zero, store


@struct
class Sieve(Struct):
    """Working memory for `remove_careless`."""

    doubtful: Column
    """For each stem, the squares on which the piece in hand makes a suspect."""
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    origin: Annotated[Ints, c_int32 * MAX_MOVES]
    """64 × a suspect's stem + the index of its target."""


@helper
def remove_careless(stems: Stems, rules: int, sieve: Sieve) -> None:
    """Take from each stem the targets that leave the opponent a win."""
    _judge_stems(stems, rules, sieve)
    count = _convict_climbers(stems, sieve, _gather_suspects(stems, sieve))
    for first in range(0, count, LANES):
        possible = lanes_set(may_win(boards_at(sieve.lo, sieve.hi, first), rules))
        for bit in bits(possible & (1 << min(LANES, count - first)) - 1):
            at = first + bit_index(bit)
            _strike(
                stems, sieve.origin[at], walks_to_goal(Board(sieve.lo[at], sieve.hi[at]), rules)
            )


@inline
def _strike(stems: Stems, origin: int, guilty: int) -> None:
    stems.targets[origin >> 6] ^= guilty << (origin & 63)


@inline
def _judge_stems(stems: Stems, rules: int, sieve: Sieve) -> None:
    for first in range(0, stems.count, LANES):
        boards, size = boards_at(stems.lo, stems.hi, first), load(stems.size, first, LANES)
        reached, found = reach(boards, rules), sources(boards, rules)
        onward = (
            found.one & ones_if_zero(size ^ 1)
            | found.two & ones_if_zero(size ^ 2)
            | found.three & ones_if_zero(size ^ 3)
        )
        helpful = onward & (reached | up_to_base_line(occupied(boards)))
        behind = behind_base_line(occupied(boards))
        unclear = ~ones_if_zero(reached & GOAL) | ones_if_zero(reached)
        store(sieve.doubtful, first, helpful | behind | unclear)
        trail = winning_trail(boards, stepping_stones(boards, found))
        targets = load(stems.targets, first, LANES)
        store(stems.targets, first, targets & (trail | behind | ones_if_zero(trail)))


@inline
def _gather_suspects(stems: Stems, sieve: Sieve) -> int:
    count = 0
    for stem in range(stems.count):
        doubtful = sieve.doubtful[stem] | _exits(stem_board(stems, stem))
        for target in bits(doubtful & stems.targets[stem]):
            sieve.lo[count], sieve.hi[count] = child_board(stems, stem, target)
            sieve.origin[count] = stem << 6 | bit_index(target)
            count += 1
    pad(sieve.lo, sieve.hi, count)
    return count


@inline
def _convict_climbers(stems: Stems, sieve: Sieve, count: int) -> int:
    """Strike out the suspects with a sure win, close up the others, and return their number."""
    left = 0
    for first in range(0, count, LANES):
        sure = lanes_set(surely_wins(boards_at(sieve.lo, sieve.hi, first)))
        for at in range(first, min(first + LANES, count)):
            guilty = sure >> at - first & 1
            _strike(stems, sieve.origin[at], guilty)
            sieve.lo[left], sieve.hi[left] = sieve.lo[at], sieve.hi[at]
            sieve.origin[left] = sieve.origin[at]
            left += 1 - guilty
    pad(sieve.lo, sieve.hi, left)
    return left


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
