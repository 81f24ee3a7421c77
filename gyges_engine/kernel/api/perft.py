"""Counting move sequences."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import entry, inline, recursive
from gyges_engine.kernel.jit.intrinsics import atomic_load, atomic_store, multiply_high
from gyges_engine.kernel.jit.structs import Bytes, Int64s, Ints, Struct, span, struct, zeros
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.last_plies import count_two_plies, make_each, make_two_plies
from gyges_engine.kernel.movegen.move_sets import (
    MoveList,
    MoveSets,
    count_moves,
    generate,
    list_moves,
)
from gyges_engine.kernel.movegen.moves import is_goal, play
from gyges_engine.kernel.movegen.notation import read_board
from gyges_engine.kernel.search.table import Key, key_of

TOO_MANY = (1 << 62) - 1
"""Counts saturate at this number."""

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
    table: Int64s
    """For each slot, the count and the key's tag; then the key XOR that word."""


def new_counter(rules: int, hash_mb: int, bulk: bool) -> Counter:
    counter = Counter(rules=rules, bulk=bulk, slots=hash_mb * _SLOTS_PER_MB)
    counter.table = span(c_int64, zeros(c_int64, 2 * counter.slots))
    return counter


@entry
def count(counter: Counter, cells: Bytes, north: bool, depth: int) -> int:
    """The number of sequences of `depth` ≥ 1 plies. It means nothing once `stop` is set."""
    return _count(counter, read_board(cells, north), depth)


@inline
def _probe(counter: Counter, key: Key) -> int:
    at = 2 * multiply_high(key.word, counter.slots)
    word = atomic_load(counter.table, at)
    found = atomic_load(counter.table, at + 1) ^ word == key.word
    return word >> _TAG_BITS if found and word % (1 << _TAG_BITS) == key.tag else -1


@inline
def _store(counter: Counter, key: Key, total: int) -> None:
    at, word = 2 * multiply_high(key.word, counter.slots), total << _TAG_BITS | key.tag
    atomic_store(counter.table, at, word)
    atomic_store(counter.table, at + 1, word ^ key.word)


@recursive
def _count(counter: Counter, board: Board, depth: int) -> int:
    sets = MoveSets()
    key = key_of(board, depth)
    total = _probe(counter, key) if counter.slots else -1
    if total >= 0 or atomic_load(counter.stop, 0):
        return max(total, 0)

    generate(board, counter.rules, sets)
    if depth == 1:
        total = count_moves(sets) if counter.bulk else make_each(board, sets)
    elif depth == 2:
        total = (
            count_two_plies(board, sets, counter.rules)
            if counter.bulk
            else make_two_plies(board, sets, counter.rules)
        )
    else:
        total, moves = 0, MoveList()
        for number in range(list_moves(sets, moves)):
            if not is_goal(moves[number]):
                child = play(board, moves[number])
                total = min(total + _count(counter, child, depth - 1), TOO_MANY)
                if total == TOO_MANY:
                    break

    if counter.slots and total <= _LARGEST_STORED:
        _store(counter, key, total)
    return total
