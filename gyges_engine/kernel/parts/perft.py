"""Counting move sequences."""

from ctypes import POINTER, c_int64
from typing import Annotated

import numpy as np

from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import entry, inline
from gyges_engine.kernel.hash_table import Key, key_of
from gyges_engine.kernel.intrinsics import (
    atomic_load,
    atomic_store,
    keep,
    multiply_high,
)
from gyges_engine.kernel.movegen import MoveList, MoveSets, count_moves, generate, list_moves
from gyges_engine.kernel.moves import is_goal, play
from gyges_engine.kernel.notation import read_board
from gyges_engine.kernel.structs import Ints, Struct, aligned_zeros, data, pointer_to, struct

TOO_MANY = (1 << 62) - 1
"""A count stays at this once it gets there."""

_SLOTS_PER_MB = (1 << 20) // 16
_TAG_BITS = 15
_LARGEST_STORED = (1 << 63 - _TAG_BITS) - 1


@struct
class Counter(Struct):
    """One perft, which any number of threads may work on."""

    stop: Annotated[Ints, c_int64 * 1]
    rules: int
    bulk: int
    """Count the last ply's moves from their sets, without listing and making them."""
    slots: int
    table: Annotated[Ints, POINTER(c_int64)]
    """For each slot, the count and the key's tag; then the key XOR that word."""


def new_counter(rules: int, hash_mb: int, bulk: bool) -> Counter:
    counter = Counter(rules=rules, bulk=bulk, slots=hash_mb * _SLOTS_PER_MB)
    counter.table = pointer_to(aligned_zeros(2 * counter.slots, np.int64))
    return counter


def count(counter: Counter, cells: bytes, north: bool, depth: int) -> int:
    """The number of sequences of `depth` ≥ 1 plies. It means nothing once `stop` is set."""
    return _count(counter, _plane(cells, north, 0), _plane(cells, north, 1), depth)


@entry
def _plane(cells: bytes, north: bool, plane: int) -> int:
    return read_board(data(cells), north)[plane]


@inline
def _recall(counter: Counter, key: Key) -> int:
    at = 2 * multiply_high(key.word, counter.slots)
    word = atomic_load(counter.table, at)
    found = atomic_load(counter.table, at + 1) ^ word == key.word
    return word >> _TAG_BITS if found and word % (1 << _TAG_BITS) == key.tag else -1


@inline
def _remember(counter: Counter, key: Key, total: int) -> None:
    at, word = 2 * multiply_high(key.word, counter.slots), total << _TAG_BITS | key.tag
    atomic_store(counter.table, at, word)
    atomic_store(counter.table, at + 1, word ^ key.word)


@entry
def _count(counter: Counter, lo: int, hi: int, depth: int) -> int:
    board, sets = Board(lo, hi), MoveSets()
    key = key_of(board, depth)
    total = _recall(counter, key) if counter.slots else -1
    if total >= 0 or atomic_load(counter.stop, 0):
        return max(total, 0)

    generate(board, counter.rules, sets)
    if depth == 1 and counter.bulk:
        total = count_moves(sets)
    else:
        total, moves = 0, MoveList().moves
        for number in range(list_moves(sets, moves)):
            child = play(board, moves[number])
            if depth == 1:
                keep(child.lo)
                keep(child.hi)
                total += 1
            elif not is_goal(moves[number]):
                total = min(total + _count(counter, child.lo, child.hi, depth - 1), TOO_MANY)
                if total == TOO_MANY:
                    break

    if counter.slots and total <= _LARGEST_STORED:
        _remember(counter, key, total)
    return total
