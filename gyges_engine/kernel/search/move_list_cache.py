"""The move-list cache: the best children of the boards that any thread has listed.

Iterative deepening and re-searches come back to most nodes, and listing, ranking and evaluating the
children is most of a node's cost. A hit is counted as the nodes that the list first took, so the
cache changes a search's time and never its result. A cache of single evaluations saved only 1%.

Nothing is locked. A reader copies a list, and a checksum shows if it met two different writes.
"""

from ctypes import c_int16, c_int32
from typing import Annotated

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import multiply_high, prefetch
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, constants, span_type, struct
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.search.table import key_of

CACHED_CHILDREN = 28
"""With this many, a `CachedList` fills four cache lines."""
_RULES_BITS = 8
_MIXERS = constants(c_int32, (pow(0x2545F491, n + 1, 1 << 31) for n in range(2 * CACHED_CHILDREN)))


@struct
class CachedList(Struct):
    """What is known of a board's children, whatever the depth and the window."""

    board: Board
    stamp: int
    """The epoch and the rules for which the list holds. In the cache, XOR the checksum."""
    nodes: Annotated[int, c_int16]
    """The nodes that listing and ranking took."""
    count: Annotated[int, c_int16]
    """The number of safe children."""
    ranked_count: Annotated[int, c_int16]
    evaluated_count: Annotated[int, c_int16]
    ranked: Annotated[Ints, c_int32 * CACHED_CHILDREN]
    """The first children in the policy's order, with the policy's scores."""
    evaluated: Annotated[Ints, c_int32 * CACHED_CHILDREN]
    """The first of `ranked`, with their evaluations; or all children, if they were not ranked."""


MoveListCache = Annotated[Array[CachedList], span_type(CachedList)]
"""A direct-mapped table. With no slots, nothing is cached."""


@inline
def _slot(cache: MoveListCache, board: Board) -> CachedList:
    return cache[multiply_high(key_of(board, 0).word, len(cache))]


@inline
def _copy(source: CachedList, target: CachedList) -> None:
    target.board, target.stamp = source.board, source.stamp
    target.nodes, target.count = source.nodes, source.count
    target.ranked_count, target.evaluated_count = source.ranked_count, source.evaluated_count
    store(target.ranked, 0, load(source.ranked, 0, CACHED_CHILDREN))
    store(target.evaluated, 0, load(source.evaluated, 0, CACHED_CHILDREN))


@inline
def _checksum(cached: CachedList) -> int:
    counts = cached.nodes | cached.count << 16 | cached.ranked_count << 32
    checksum = key_of(cached.board, 0).word ^ counts ^ cached.evaluated_count << 48
    for number in range(CACHED_CHILDREN):
        checksum ^= cached.ranked[number] * _MIXERS[number]
        checksum ^= cached.evaluated[number] * _MIXERS[CACHED_CHILDREN + number]
    return checksum


@inline
def prefetch_list(cache: MoveListCache, board: Board) -> None:
    if len(cache):
        prefetch(_slot(cache, board).ranked, 0)


@inline
def load_list(cache: MoveListCache, board: Board, epoch: int, rules: int, out: CachedList) -> bool:
    """Copy the board's list to `out`. On a miss, begin an empty list there and return false."""
    stamp, is_hit = epoch << _RULES_BITS | rules, False
    if len(cache) and _slot(cache, board).board == board:
        _copy(_slot(cache, board), out)
        is_hit = out.board == board and out.stamp == stamp ^ _checksum(out)
    out.board, out.stamp = board, stamp
    if not is_hit:
        out.ranked_count = out.evaluated_count = 0
    return is_hit


@inline
def save_list(cache: MoveListCache, new: CachedList) -> None:
    if len(cache):
        slot = _slot(cache, new.board)
        _copy(new, slot)
        slot.stamp = new.stamp ^ _checksum(new)
