"""The loops that `gyges bench` times. Each is one pass over the boards, and returns a checksum."""

from collections.abc import Sequence
from ctypes import c_int64

from gyges_engine.kernel.jit.decorators import entry, inline
from gyges_engine.kernel.jit.intrinsics import keep, popcount
from gyges_engine.kernel.jit.structs import Array, Bytes, Int64s, Struct, span, struct
from gyges_engine.kernel.jit.target import CODE_PATH, CPU_NAME, LANES
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import (
    ManySets,
    MoveList,
    MoveSets,
    count_moves,
    generate,
    generate_many,
    list_moves,
)
from gyges_engine.kernel.movegen.notation import read_board
from gyges_engine.kernel.movegen.safe_children import Sieve, remove_careless
from gyges_engine.kernel.movegen.stems import Stems, count_moves_left, grow_stems
from gyges_engine.kernel.movegen.walk import MAX_BOARDS
from gyges_engine.kernel.movegen.win_test import can_win, winners


@struct
class Sample(Struct):
    lo: Int64s
    hi: Int64s
    count: int
    rules: int
    sieve: Sieve


def new_sample(positions: Sequence[tuple[bytes, bool]], rules: int) -> Sample:
    lo, hi = (span(c_int64, (c_int64 * (len(positions) + LANES))()) for _ in range(2))
    sample = Sample(lo=lo, hi=hi, rules=rules)
    for cells, north in positions:
        _append(sample, cells, north)
    return sample


def target() -> tuple[str, str]:
    """The processor that the code is tuned for, and the name of its vector instructions."""
    return CPU_NAME, CODE_PATH


@entry
def _append(sample: Sample, cells: Bytes, north: bool) -> None:
    sample.lo[sample.count], sample.hi[sample.count] = read_board(cells, north)
    sample.count += 1


@entry
def chain(links: int, addend: int, pattern: int) -> int:
    """A measure of the clock rate: each addition and XOR takes a cycle, and waits for the last."""
    value = 0
    for _ in range(links):
        value = value + addend ^ pattern
    return value


@inline
def _generate_from(sample: Sample, first: int, single: bool, many: Array[MoveSets]) -> int:
    """The move sets of one board if `single`, or else of a walk's many. Returns their number."""
    if single:
        generate(Board(sample.lo[first], sample.hi[first]), sample.rules, many[0])
        return 1
    return generate_many(sample.lo, sample.hi, first, sample.count, sample.rules, many)


@entry
def move_sets(sample: Sample, single: bool) -> int:
    """The number of moves."""
    many, total = ManySets(), 0
    for first in range(0, sample.count, 1 if single else MAX_BOARDS):
        for at in range(_generate_from(sample, first, single, many)):
            total += count_moves(many[at])
    return total


@entry
def move_list(sample: Sample, single: bool) -> int:
    """The number of moves."""
    many, moves, total = ManySets(), MoveList(), 0
    for first in range(0, sample.count, 1 if single else MAX_BOARDS):
        for at in range(_generate_from(sample, first, single, many)):
            total += list_moves(many[at], moves)
            keep(moves)
    return total


@entry
def win_test(sample: Sample, single: bool) -> int:
    """The number of boards with a win."""
    total = 0
    if single:
        for at in range(sample.count):
            total += can_win(Board(sample.lo[at], sample.hi[at]), sample.rules)
    else:
        for first in range(0, sample.count, LANES):
            total += popcount(winners(sample.lo, sample.hi, first, sample.rules))
    return total


@entry
def losing_moves(sample: Sample, single: bool) -> int:
    """The number of moves that leave the opponent a win."""
    many, stems, total = ManySets(), Stems(), 0
    for first in range(0, sample.count, 1 if single else MAX_BOARDS):
        for at in range(_generate_from(sample, first, single, many)):
            grow_stems(Board(sample.lo[first + at], sample.hi[first + at]), many[at], stems)
            total += count_moves_left(stems)
            remove_careless(stems, sample.rules, sample.sieve)
            total -= count_moves_left(stems)
    return total
