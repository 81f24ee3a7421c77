"""Which moves leave the opponent a win? Most are settled a whole stem at a time.

If the opponent can win on a stem's board, then a parry must put the piece down on that route's
trail, or change the row that he moves from. If he cannot, the piece helps him only where he can
land on it and go on to the goal: where his flood from the base line meets his flood from the
goal. Only the children on those few squares are *suspects*, and are tested one by one.
"""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, popcount, tail
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import compress, lanes_set, load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import (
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
from gyges_engine.kernel.movegen.bounds import may_win, missing_links, surely_wins, winning_trail
from gyges_engine.kernel.movegen.codes import NO_REPLACEMENT
from gyges_engine.kernel.movegen.flood import (
    first_legs,
    for_size,
    reach_and_sources,
    stepping_stones,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.stems import Column, Stems, boards_at, child_board, pad, stem_board
from gyges_engine.kernel.movegen.walk import MAX_BOARDS
from gyges_engine.kernel.movegen.win_test import can_win, walk_to_goal, walk_winners

_KEPT_WINS = 8
_STEM = 0xFF
_AT_A_TIME = 4


@struct
class _Wins(Struct):
    """Recent wins. Each also wins on any board that equals its own on the squares of `needed`."""

    lo: Annotated[Ints, c_int64 * _KEPT_WINS]
    hi: Annotated[Ints, c_int64 * _KEPT_WINS]
    needed: Annotated[Ints, c_int64 * _KEPT_WINS]
    count: int


@struct
class _Suspects(Struct):
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    origin: Annotated[Ints, c_int64 * MAX_MOVES]
    """The target, and the stem's number in the bits of _STEM."""
    count: int


@struct
class Sieve(Struct):
    """Working memory for `remove_careless`."""

    doubtful: Column
    """For each stem, the squares on which the piece in hand makes a suspect."""
    trails: Column
    """For each stem, a winning route that a flood found on its board, or 0."""
    suspects: Annotated[Array[_Suspects], _Suspects * 2]
    """Index 0 has the suspects of stems without such a route, and index 1 those of the others."""
    wins: _Wins


@helper
def remove_careless(stems: Stems, rules: int, sieve: Sieve) -> int:
    """Take from each stem the targets that leave the opponent a win. Returns the boards tested."""
    if rules & NO_REPLACEMENT:
        return _test_each_child(stems, rules)
    sieve.wins.count = 0
    _judge_stems(stems, rules, sieve)
    _take_suspects(stems, sieve)
    suspects, parries = sieve.suspects[0], sieve.suspects[1]
    tested = stems.count + suspects.count + parries.count
    # `_judge_stems` has removed the targets where the piece completes a winning climb. So a climb
    # can remain only if the stem's own board has a win, and only those children are tested for one.
    _discard_climbers(parries, suspects)
    _clear_the_harmless(stems, rules, suspects)
    _walk_the_rest(stems, rules, suspects)
    return tested


@inline
def _test_each_child(stems: Stems, rules: int) -> int:
    """For `no-replacement`, where a stem has few children, and any of them may block a row."""
    tested = 0
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            stems.targets[stem] ^= target if can_win(child_board(stems, stem, target), rules) else 0
            tested += 1
    return tested


@inline
def _judge_stems(stems: Stems, rules: int, sieve: Sieve) -> None:
    """Remove the targets that surely lose, and mark those that must be tested singly."""
    for first in range(0, stems.count, LANES):
        boards, size = boards_at(stems.lo, stems.hi, first, LANES), load(stems.size, first, LANES)
        reached, found = reach_and_sources(boards, rules)
        helpful = for_size(found, size) & (reached | up_to_base_line(occupied(boards)))
        behind = behind_base_line(occupied(boards))
        trails = winning_trail(boards, stepping_stones(boards, found))
        hopeful = (trails | behind | ones_if_zero(trails)) & ~missing_links(boards, size)
        store(stems.targets, first, load(stems.targets, first, LANES) & hopeful)
        store(sieve.doubtful, first, helpful | behind | trails | _exits(boards))
        store(sieve.trails, first, trails)
        unclear = lanes_set(reached & GOAL & ones_if_zero(trails))
        for bit in bits(unclear & lanes_set(may_win(boards, rules)) if unclear else 0):
            stem = first + bit_index(bit)
            needed = _find_win(stem_board(stems, stem), rules, sieve)
            if needed:
                stems.targets[stem] &= needed
                sieve.doubtful[stem] = SQUARES


@inline
def _take_suspects(stems: Stems, sieve: Sieve) -> None:
    """Move the suspects from the stems to the sieve. Those that are cleared go back."""
    sieve.suspects[0].count = sieve.suspects[1].count = 0
    for stem in range(stems.count):
        board, size, targets = stem_board(stems, stem), stems.size[stem], stems.targets[stem]
        doubtful, out = targets & sieve.doubtful[stem], sieve.suspects[int(sieve.trails[stem] != 0)]
        stems.targets[stem] = targets ^ doubtful
        first = out.count
        out.count += popcount(doubtful)
        while True:  # Most stems need one round, so the loop's end is seldom mispredicted.
            for at in range(first, first + _AT_A_TIME):
                target = doubtful & -doubtful
                doubtful ^= target
                out.lo[at], out.hi[at] = with_piece(board, target, size)
                out.origin[at] = target | stem
            first += _AT_A_TIME
            if not doubtful:
                break


@inline
def _append(source: _Suspects, first: int, lanes: int, out: _Suspects, count: int) -> int:
    """Copy these lanes of the suspects from `first` on, and return the new count."""
    lanes &= (1 << min(LANES, source.count - first)) - 1
    compress(out.lo, count, load(source.lo, first, LANES), lanes)
    compress(out.hi, count, load(source.hi, first, LANES), lanes)
    compress(out.origin, count, load(source.origin, first, LANES), lanes)
    return count + popcount(lanes)


@inline
def _put_back(stems: Stems, origin: int, is_safe: int) -> None:
    stems.targets[origin & _STEM] |= origin & SQUARES & -is_safe


@inline
def _discard_climbers(parries: _Suspects, suspects: _Suspects) -> None:
    """Drop the parries that leave a winning climb, and add the others to the suspects."""
    pad(parries.lo, parries.hi, parries.count)
    for first in range(0, parries.count, LANES):
        doubt = ~lanes_set(surely_wins(boards_at(parries.lo, parries.hi, first, LANES)))
        suspects.count = _append(parries, first, doubt, suspects, suspects.count)


@inline
def _clear_the_harmless(stems: Stems, rules: int, suspects: _Suspects) -> None:
    """Put back the suspects on which there is surely no win, and keep the others."""
    pad(suspects.lo, suspects.hi, suspects.count)
    pad(suspects.origin, suspects.origin, suspects.count)
    left = 0
    for first in range(0, suspects.count, LANES):
        doubt = lanes_set(may_win(boards_at(suspects.lo, suspects.hi, first, LANES), rules))
        for number in range(LANES):
            _put_back(stems, suspects.origin[first + number], ~doubt >> number & 1)
        left = _append(suspects, first, doubt, suspects, left)
    suspects.count = left


@inline
def _walk_the_rest(stems: Stems, rules: int, suspects: _Suspects) -> None:
    pad(suspects.lo, suspects.hi, suspects.count)
    for first in range(0, suspects.count, MAX_BOARDS):
        count = min(suspects.count - first, MAX_BOARDS)
        won = walk_winners(tail(suspects.lo, first), tail(suspects.hi, first), count, rules)
        for at in range(count):
            _put_back(stems, suspects.origin[first + at], ~won >> at & 1)


@inline
def _exits(board: Board) -> int:
    """The squares on which a piece might change which row moves, by blocking or unblocking one.

    A base line can never be blocked if it holds a 1, has an empty row behind it, or holds a 2 with
    two ways out. If it is blocked already, any square might matter.
    """
    ones, twos, threes = by_size(board)
    row, vacant = occupied(board) & FIRST_ROW, empty(board)
    for_a_two, for_a_three = around(row & twos) & vacant, around(row & threes) & vacant
    second = around(for_a_three) & vacant
    second &= -second
    needed = for_a_two | (second | around(second) & for_a_three) & ones_if_zero(for_a_two)
    needed |= ones_if_zero(needed)
    at_risk = ones_if_zero(row & ones | for_a_two & (for_a_two - 1)) & ~ones_if_zero(row)
    return needed & at_risk | ones_if_zero(occupied(board))


@helper
def _find_win(board: Board, rules: int, sieve: Sieve) -> int:
    """The squares on which the mover's win depends, or 0 if there is no win.

    Siblings tend to allow the same win, and comparing it costs far less than a walk.
    """
    wins = sieve.wins
    changed = load(wins.lo, 0, _KEPT_WINS) ^ board.lo | load(wins.hi, 0, _KEPT_WINS) ^ board.hi
    holding = ~lanes_set(changed & load(wins.needed, 0, _KEPT_WINS))
    holding &= (1 << min(wins.count, _KEPT_WINS)) - 1
    if holding:
        return wins.needed[bit_index(holding)]
    trail = walk_to_goal(board, rules)
    if not trail:
        return 0
    needed = trail | behind_base_line(occupied(board)) if first_legs(board) else SQUARES
    slot = wins.count % _KEPT_WINS
    wins.lo[slot], wins.hi[slot], wins.needed[slot] = board.lo, board.hi, needed
    wins.count += 1
    return needed
