"""The loops that `gyges bench` times. Each is one pass over the boards, and returns a checksum."""

from collections.abc import Sequence
from ctypes import POINTER, c_int64
from typing import Annotated

import numpy as np

from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import Int64s, entry
from gyges_engine.kernel.intrinsics import LANES, keep, popcount
from gyges_engine.kernel.movegen import (
    MoveList,
    MoveSets,
    count_moves,
    generate,
    list_moves,
)
from gyges_engine.kernel.notation import read_board
from gyges_engine.kernel.parries import Sieve, remove_careless
from gyges_engine.kernel.stems import Stems, count_moves_left, grow_stems
from gyges_engine.kernel.structs import Ints, Struct, data, pointer_to, struct
from gyges_engine.kernel.threats import can_win, winners


@struct
class Sample(Struct):
    lo: Annotated[Ints, POINTER(c_int64)]
    hi: Annotated[Ints, POINTER(c_int64)]
    count: int
    rules: int
    sieve: Sieve


def new_sample(positions: Sequence[tuple[bytes, bool]], rules: int) -> Sample:
    planes = np.zeros((len(positions) + LANES, 2), np.int64)
    for row, (cells, north) in zip(planes, positions, strict=False):
        _read(cells, north, row)
    lo, hi = (pointer_to(plane.copy()) for plane in planes.T)
    return Sample(lo=lo, hi=hi, count=len(positions), rules=rules)


@entry
def _read(cells: bytes, north: bool, planes: Int64s) -> None:
    planes[0], planes[1] = read_board(data(cells), north)


@entry
def move_sets(sample: Sample) -> int:
    """The number of moves."""
    sets, total = MoveSets(), 0
    for at in range(sample.count):
        generate(Board(sample.lo[at], sample.hi[at]), sample.rules, sets)
        total += count_moves(sets)
    return total


@entry
def move_list(sample: Sample) -> int:
    """The number of moves."""
    sets, moves, total = MoveSets(), MoveList().moves, 0
    for at in range(sample.count):
        generate(Board(sample.lo[at], sample.hi[at]), sample.rules, sets)
        total += list_moves(sets, moves)
        keep(moves)
    return total


@entry
def win_test(sample: Sample) -> int:
    """The number of boards with a win, tested a vector at a time."""
    total = 0
    for first in range(0, sample.count, LANES):
        total += popcount(winners(sample.lo, sample.hi, first, sample.rules))
    return total


@entry
def win_test_single(sample: Sample) -> int:
    """The same, one board at a time."""
    total = 0
    for at in range(sample.count):
        total += can_win(Board(sample.lo[at], sample.hi[at]), sample.rules)
    return total


@entry
def losing_moves(sample: Sample) -> int:
    """The number of moves that leave the opponent a win."""
    sets, stems, total = MoveSets(), Stems(), 0
    for at in range(sample.count):
        board = Board(sample.lo[at], sample.hi[at])
        generate(board, sample.rules, sets)
        grow_stems(board, sets, stems)
        total += count_moves_left(stems)
        remove_careless(stems, sample.rules, sample.sieve)
        total -= count_moves_left(stems)
    return total
