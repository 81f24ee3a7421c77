"""Counting the last two plies of a perft, with all of a node's children in few walks."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, keep
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import Board, occupied, up_to_base_line
from gyges_engine.kernel.movegen.codes import NO_REPLACEMENT
from gyges_engine.kernel.movegen.flood import first_legs, footprint
from gyges_engine.kernel.movegen.move_sets import (
    ManySets,
    MoveList,
    MoveSets,
    count_moves,
    drop_squares,
    generate_many,
    list_moves,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES, is_goal, play
from gyges_engine.kernel.movegen.stems import (
    Column,
    Stems,
    boards_at,
    child_board,
    grow_stems,
    moves_to,
)
from gyges_engine.kernel.movegen.walk import MAX_BOARDS


@struct
class _Children(Struct):
    lo: Annotated[Ints, c_int64 * MAX_MOVES]
    hi: Annotated[Ints, c_int64 * MAX_MOVES]
    moves: Annotated[Ints, c_int64 * MAX_MOVES]
    """The number of moves that lead to each child."""
    unreached: Column
    """For each stem, the targets that no route of the opponent reaches."""


@inline
def make_each(board: Board, sets: MoveSets) -> int:
    """Make every move, and return their number."""
    moves = MoveList()
    count = list_moves(sets, moves)
    for number in range(count):
        child = play(board, moves[number])
        keep(child.lo)
        keep(child.hi)
    return count


@helper
def make_two_plies(board: Board, sets: MoveSets, rules: int) -> int:
    """Make every sequence of two moves, and return their number."""
    children, many, moves = _Children(), ManySets(), MoveList()
    count = total = 0
    for number in range(list_moves(sets, moves)):
        children.lo[count], children.hi[count] = play(board, moves[number])
        count += not is_goal(moves[number])
    for first in range(0, count, MAX_BOARDS):
        for at in range(generate_many(children.lo, children.hi, first, count, rules, many)):
            total += make_each(Board(children.lo[first + at], children.hi[first + at]), many[at])
    return total


@helper
def count_two_plies(board: Board, sets: MoveSets, rules: int) -> int:
    """Count the sequences of two moves from the move sets alone.

    A piece that is put down out of the opponent's reach leaves him the landings that he has on
    the stem's own board. So one walk serves all such children, which differ only in their drops.
    """
    stems, children, many = Stems(), _Children(), ManySets()
    grow_stems(board, sets, stems)
    for first in range(0, stems.count, LANES):
        boards = boards_at(stems.lo, stems.hi, first, LANES)
        reached = footprint(boards, rules) | up_to_base_line(occupied(boards))
        # Where the base line is blocked, or may be, the flood has begun on the wrong row.
        reached |= ones_if_zero(first_legs(boards)) | -(rules & NO_REPLACEMENT != 0)
        store(children.unreached, first, load(stems.targets, first, LANES) & ~reached)

    count = total = 0
    for first in range(0, stems.count, MAX_BOARDS):
        for at in range(generate_many(stems.lo, stems.hi, first, stems.count, rules, many)):
            stem, shared = first + at, many[at]
            for target in bits(children.unreached[stem]):
                shared.drops = drop_squares(child_board(stems, stem, target))
                total += moves_to(stems, stem, target) * count_moves(shared)
            for target in bits(stems.targets[stem] ^ children.unreached[stem]):
                children.lo[count], children.hi[count] = child_board(stems, stem, target)
                children.moves[count] = moves_to(stems, stem, target)
                count += 1
    for first in range(0, count, MAX_BOARDS):
        for at in range(generate_many(children.lo, children.hi, first, count, rules, many)):
            total += children.moves[first + at] * count_moves(many[at])
    return total
