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
    SQUARES,
    Board,
    around,
    behind_base_line,
    by_size,
    empty,
    occupied,
    up_to_base_line,
    with_piece,
)
from gyges_engine.kernel.bounds import may_win, surely_wins, winning_trail
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import passable_later, reach, sources, stepping_stones
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.stems import Column, Stems, pad, stem_board
from gyges_engine.kernel.structs import Ints, Struct, struct
from gyges_engine.kernel.threats import boards_at, walk_to_goal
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
def remove_careless(stems: Stems, rules: int, sieve: Sieve) -> int:
    """Take from each stem the targets that leave the opponent a win. Returns the boards tested."""
    _judge_stems(stems, rules, sieve)
    suspects = _take_suspects(stems, sieve)
    count = _discard_climbers(sieve, suspects)
    for first in range(0, count, LANES):
        possible = lanes_set(may_win(boards_at(sieve.lo, sieve.hi, first), rules))
        for at in range(first, min(first + LANES, count)):
            board, origin = Board(sieve.lo[at], sieve.hi[at]), sieve.origin[at]
            if not (possible >> at - first & 1 and walk_to_goal(board, rules)):
                stems.targets[origin >> 6] |= 1 << (origin & 63)
    return stems.count + suspects


@inline
def _judge_stems(stems: Stems, rules: int, sieve: Sieve) -> None:
    for first in range(0, stems.count, LANES):
        boards, size = boards_at(stems.lo, stems.hi, first), load(stems.size, first, LANES)
        reached, found = reach(boards, rules), sources(boards, passable_later(boards, rules))
        onward = (
            found.one & ones_if_zero(size ^ 1)
            | found.two & ones_if_zero(size ^ 2)
            | found.three & ones_if_zero(size ^ 3)
        )
        helpful = onward & (reached | up_to_base_line(occupied(boards)))
        behind = behind_base_line(occupied(boards))
        trails = winning_trail(boards, stepping_stones(boards, found))
        hopeful = trails | behind | ones_if_zero(trails)
        store(stems.targets, first, load(stems.targets, first, LANES) & hopeful)
        store(sieve.doubtful, first, helpful | behind | ones_if_zero(reached) | trails)
        unclear = lanes_set(reached & GOAL & ones_if_zero(trails))
        for bit in bits(unclear & lanes_set(may_win(boards, rules)) if unclear else 0):
            stem = first + bit_index(bit)
            board = stem_board(stems, stem)
            trail = walk_to_goal(board, rules)
            if trail:
                stems.targets[stem] &= trail | behind_base_line(occupied(board))
                sieve.doubtful[stem] = SQUARES


@inline
def _take_suspects(stems: Stems, sieve: Sieve) -> int:
    """Move the suspects from the stems to the sieve. Those that are cleared go back."""
    count = 0
    for stem in range(stems.count):
        board, size, targets = stem_board(stems, stem), stems.size[stem], stems.targets[stem]
        suspects = targets & (sieve.doubtful[stem] | _exits(board))
        stems.targets[stem] = targets ^ suspects
        for target in bits(suspects):
            sieve.lo[count], sieve.hi[count] = with_piece(board, target, size)
            sieve.origin[count] = stem << 6 | bit_index(target)
            count += 1
    pad(sieve.lo, sieve.hi, count)
    return count


@inline
def _discard_climbers(sieve: Sieve, count: int) -> int:
    """Close up the suspects on which there is no sure win, and return their number."""
    left = 0
    for first in range(0, count, LANES):
        doubt = ~lanes_set(surely_wins(boards_at(sieve.lo, sieve.hi, first)))
        doubt &= (1 << min(LANES, count - first)) - 1
        for lane in range(LANES):
            sieve.lo[left], sieve.hi[left] = sieve.lo[first + lane], sieve.hi[first + lane]
            sieve.origin[left] = sieve.origin[first + lane]
            left += doubt >> lane & 1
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
