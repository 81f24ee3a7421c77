"""The rules on arrays of boards, for `gyges_engine.batch`. Every board is in its mover's view.

An *action* numbers a move by its start's file, since all starts share a row:

    (file × TARGETS + landing) × TARGETS + drop

The landing and the drop are cells, or OFF_BOARD for the goal and for no drop.
"""

from ctypes import POINTER, c_int64
from typing import Annotated

import numpy as np

from gyges_engine.kernel import codes, movegen
from gyges_engine.kernel.board import EACH_ROW, GOAL_INDEX, ROW, Board, by_size, turned, without
from gyges_engine.kernel.compiler import Bytes, Int32s, Int64s, entry, helper, inline
from gyges_engine.kernel.intrinsics import LANES, bit_index, bits, popcount
from gyges_engine.kernel.movegen import MoveList, MoveSets, generate, landings_of, moving_row
from gyges_engine.kernel.moves import DROP_SHIFT, LANDING_SHIFT, is_goal, play, start_index
from gyges_engine.kernel.notation import CELLS, WIDTH, cell_of, index_of, read_board, write_board
from gyges_engine.kernel.structs import Ints, Struct, data, pointer_to, struct, tail
from gyges_engine.kernel.threats import winners

OFF_BOARD = codes.GOAL
TARGETS = CELLS + 1
ACTIONS = WIDTH * TARGETS * TARGETS

ALL_WELL = -1
"""In place of the number of the first board at fault."""

_PIECES_OF_A_SIZE = 4


@struct
class Batch(Struct):
    lo: Annotated[Ints, POINTER(c_int64)]
    hi: Annotated[Ints, POINTER(c_int64)]
    count: int
    rules: int


def new_batch(count: int, rules: int) -> Batch:
    """Empty boards, with room for the last vector to overhang."""
    lo, hi = (pointer_to(plane) for plane in np.zeros((2, count + LANES), np.int64))
    return Batch(lo=lo, hi=hi, count=count, rules=rules)


@inline
def _board(batch: Batch, at: int) -> Board:
    return Board(batch.lo[at], batch.hi[at])


@entry
def fill(batch: Batch, cells: Bytes) -> int:
    """Read cells from 0 to 3, up to the first board that has too many pieces."""
    for at in range(batch.count):
        board = read_board(tail(data(cells), at * CELLS), False)
        ones, twos, threes = by_size(board)
        if max(popcount(ones), popcount(twos), popcount(threes)) > _PIECES_OF_A_SIZE:
            return at
        batch.lo[at], batch.hi[at] = board
    return ALL_WELL


@entry
def count_moves(batch: Batch, counts: Int32s) -> None:
    sets = MoveSets()
    for at in range(batch.count):
        generate(_board(batch, at), batch.rules, sets)
        data(counts)[at] = movegen.count_moves(sets)


@entry
def can_win(batch: Batch, flags: Bytes) -> None:
    """`flags` is all zeros to begin with."""
    for first in range(0, batch.count, LANES):
        for bit in bits(winners(batch.lo, batch.hi, first, batch.rules)):
            data(flags)[first + bit_index(bit)] = 1


@helper
def _list_actions(sets: MoveSets, actions: Ints) -> int:
    """Write out the legal actions, lowest first, and return their number."""
    count = 0
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        for landing in bits(plain | replaced):
            stem = (bit_index(start) % ROW * TARGETS + cell_of(bit_index(landing), False)) * TARGETS
            if landing & plain:
                actions[count] = stem + OFF_BOARD
                count += 1
            else:
                for drop in bits(sets.drops | start):
                    actions[count] = stem + cell_of(bit_index(drop), False)
                    count += 1
    return count


@inline
def _move_of(action: int, starts: int) -> int:
    """If no start is on the action's file, the move sets out from the goal, so it is illegal."""
    file, landing, drop = action // TARGETS**2, action // TARGETS % TARGETS, action % TARGETS
    return (
        bit_index(starts & EACH_ROW << file | 1 << GOAL_INDEX)
        | index_of(landing, False) << LANDING_SHIFT
        | (0 if drop == OFF_BOARD else index_of(drop, False)) << DROP_SHIFT
    )


@inline
def _after(board: Board, move: int) -> Board:
    """As `play`, for goal moves too: the scoring piece leaves the board."""
    return turned(without(board, 1 << start_index(move))) if is_goal(move) else play(board, move)


@entry
def mark_legal(batch: Batch, mask: Bytes) -> None:
    """`mask` has ACTIONS zeros for each board."""
    sets, actions = MoveSets(), MoveList().moves
    for at in range(batch.count):
        generate(_board(batch, at), batch.rules, sets)
        for number in range(_list_actions(sets, actions)):
            data(mask)[at * ACTIONS + actions[number]] = 1


@entry
def expand(batch: Batch, cells: Bytes, parents: Int64s, actions: Int32s, won: Bytes) -> None:
    """The arrays have room for as many children as `count_moves` finds."""
    sets, first = MoveSets(), 0
    for at in range(batch.count):
        board = _board(batch, at)
        generate(board, batch.rules, sets)
        count = _list_actions(sets, tail(data(actions), first))
        for child in range(first, first + count):
            move = _move_of(data(actions)[child], sets.starts)
            write_board(_after(board, move), False, tail(data(cells), child * CELLS))
            data(parents)[child], data(won)[child] = at, is_goal(move)
        first += count


@entry
def step(batch: Batch, actions: Int32s, cells: Bytes, won: Bytes, drawn: Bytes) -> int:
    """Play actions from 0 to ACTIONS - 1, up to the first that is illegal."""
    sets = MoveSets()
    for at in range(batch.count):
        board = _board(batch, at)
        generate(board, batch.rules, sets)
        move = _move_of(data(actions)[at], sets.starts)
        if not movegen.contains(sets, move):
            return at
        board = _after(board, move)
        write_board(board, False, tail(data(cells), at * CELLS))
        data(won)[at] = is_goal(move)
        data(drawn)[at] = not is_goal(move) and not moving_row(board, batch.rules)
    return ALL_WELL
