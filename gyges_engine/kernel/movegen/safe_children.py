"""Which moves leave the opponent a win? Most are settled a whole stem at a time.

If the opponent can win on a stem's board, then a parry must put the piece down on that route's
trail, or change the row that he moves from. If he cannot, the piece helps him only where he can
land on it and go on to the goal: where his flood from the base line meets his flood from the
goal. Only the children on those few squares are *suspects*, and are tested one by one.
"""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import lanes_set, load, ones_if_zero, store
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
    passable_later,
    reach,
    sources,
    stepping_stones,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.stems import Column, Stems, child_board, pad, stem_board
from gyges_engine.kernel.movegen.win_test import boards_at, can_win, walk_to_goal

_KEPT_WINS = 8


@struct
class _Wins(Struct):
    """Each holds on every board which agrees with its own on the squares of `needed`."""

    lo: Annotated[Ints, c_int64 * _KEPT_WINS]
    hi: Annotated[Ints, c_int64 * _KEPT_WINS]
    needed: Annotated[Ints, c_int64 * _KEPT_WINS]
    count: int


@struct
class Sieve(Struct):
    """Working memory for `remove_careless`."""

    doubtful: Column
    """For each stem, the squares on which the piece in hand makes a suspect."""
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    origin: Annotated[Ints, c_int32 * MAX_MOVES]
    """64 × a suspect's stem + the index of its target."""
    wins: _Wins


@helper
def remove_careless(stems: Stems, rules: int, sieve: Sieve) -> int:
    """Take from each stem the targets that leave the opponent a win. Returns the boards tested."""
    if rules & NO_REPLACEMENT:
        return _test_each_child(stems, rules)
    sieve.wins.count = 0
    _judge_stems(stems, rules, sieve)
    suspects = _take_suspects(stems, sieve)
    count = _discard_climbers(sieve, suspects)
    count = _clear_the_harmless(stems, rules, sieve, count)
    for at in range(count):
        board, origin = Board(sieve.lo[at], sieve.hi[at]), sieve.origin[at]
        stems.targets[origin >> 6] |= (_recall_or_walk(board, rules, sieve) == 0) << (origin & 63)
    return stems.count + suspects


@inline
def _test_each_child(stems: Stems, rules: int) -> int:
    """Without replacements a stem has few children, and any of them may block a row."""
    tested = 0
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            stems.targets[stem] ^= target if can_win(child_board(stems, stem, target), rules) else 0
            tested += 1
    return tested


@inline
def _judge_stems(stems: Stems, rules: int, sieve: Sieve) -> None:
    for first in range(0, stems.count, LANES):
        boards, size = boards_at(stems.lo, stems.hi, first), load(stems.size, first, LANES)
        reached, found = reach(boards, rules), sources(boards, passable_later(boards, rules))
        helpful = for_size(found, size) & (reached | up_to_base_line(occupied(boards)))
        behind = behind_base_line(occupied(boards))
        trails = winning_trail(boards, stepping_stones(boards, found))
        hopeful = (trails | behind | ones_if_zero(trails)) & ~missing_links(boards, size)
        store(stems.targets, first, load(stems.targets, first, LANES) & hopeful)
        store(sieve.doubtful, first, helpful | behind | trails | _exits(boards))
        unclear = lanes_set(reached & GOAL & ones_if_zero(trails))
        for bit in bits(unclear & lanes_set(may_win(boards, rules)) if unclear else 0):
            stem = first + bit_index(bit)
            needed = _recall_or_walk(stem_board(stems, stem), rules, sieve)
            if needed:
                stems.targets[stem] &= needed
                sieve.doubtful[stem] = SQUARES


@inline
def _take_suspects(stems: Stems, sieve: Sieve) -> int:
    """Move the suspects from the stems to the sieve. Those that are cleared go back."""
    count = 0
    for stem in range(stems.count):
        board, size, targets = stem_board(stems, stem), stems.size[stem], stems.targets[stem]
        suspects = targets & sieve.doubtful[stem]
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
def _clear_the_harmless(stems: Stems, rules: int, sieve: Sieve, count: int) -> int:
    """Put back the suspects on which there is surely no win, and close up and count the rest."""
    left = 0
    for first in range(0, count, LANES):
        possible = lanes_set(may_win(boards_at(sieve.lo, sieve.hi, first), rules))
        for at in range(first, min(first + LANES, count)):
            origin, doubt = sieve.origin[at], possible >> at - first & 1
            stems.targets[origin >> 6] |= (doubt ^ 1) << (origin & 63)
            sieve.lo[left], sieve.hi[left], sieve.origin[left] = sieve.lo[at], sieve.hi[at], origin
            left += doubt
    return left


@inline
def _exits(board: Board) -> int:
    """Squares on which a piece might change which row moves, by blocking or unblocking one.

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
def _recall_or_walk(board: Board, rules: int, sieve: Sieve) -> int:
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
