"""The open children of the nodes that were expanded last.

Df-pn comes back to a node again and again. Reading its children from here costs far less than
listing and evaluating them, whichever thread did that.

Each thread writes records to its own ring buffer, and an index says where a board's record
began. Nothing is locked or freed: a record that is overwritten, or half written, no longer has the
board and the checksum that the reader expects. Its words are the checksum, the board, the `Rest`,
the number of children, and the children.
"""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import (
    atomic_load,
    atomic_store,
    multiply_high,
    shift_right,
    tail,
    wrapping_multiply,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.proof.workspace import ExpansionCache, Frame
from gyges_engine.kernel.search.table import Key

_CHECKSUM, _LO, _HI, _PHI, _DELTA, _LAST, _OFFSET, _COUNT, _CHILDREN = range(9)
LONGEST_RECORD = _CHILDREN + MAX_MOVES
_MIXER = 0x5851F42D4C957F2D


@inline
def _index_slot(cache: ExpansionCache, key: Key) -> int:
    return multiply_high(key.word, len(cache.index))


@inline
def _mixed(checksum: int, word: int) -> int:
    return wrapping_multiply(checksum ^ shift_right(checksum, 32) ^ word, _MIXER)


@inline
def _checksum(frame: Frame, key: Key) -> int:
    """The key is included, because it tells the attacker's node from the defender's."""
    rest = frame.rest
    checksum = _mixed(_mixed(_mixed(key.word, frame.board.lo), frame.board.hi), frame.count)
    checksum = _mixed(
        _mixed(_mixed(_mixed(checksum, rest.phi), rest.delta), rest.last), rest.offset
    )
    for child in range(frame.count):
        checksum = _mixed(checksum, frame.children[child])
    return checksum


@inline
def save_expansion(cache: ExpansionCache, frame: Frame, key: Key) -> None:
    record = tail(cache.words, cache.head)
    atomic_store(record, _CHECKSUM, _checksum(frame, key))
    atomic_store(record, _LO, frame.board.lo)
    atomic_store(record, _HI, frame.board.hi)
    atomic_store(record, _PHI, frame.rest.phi)
    atomic_store(record, _DELTA, frame.rest.delta)
    atomic_store(record, _LAST, frame.rest.last)
    atomic_store(record, _OFFSET, frame.rest.offset)
    atomic_store(record, _COUNT, frame.count)
    for child in range(frame.count):
        atomic_store(record, _CHILDREN + child, frame.children[child])
    atomic_store(cache.index, _index_slot(cache, key), cache.head)
    head = cache.head + _CHILDREN + frame.count
    cache.head = head if head < cache.end else cache.first


@inline
def load_expansion(cache: ExpansionCache, frame: Frame, key: Key) -> bool:
    """Fill in the frame's `children`, `count` and `rest`. If this fails, they hold rubbish."""
    record = tail(cache.words, atomic_load(cache.index, _index_slot(cache, key)))
    if atomic_load(record, _LO) != frame.board.lo or atomic_load(record, _HI) != frame.board.hi:
        return False
    rest = frame.rest
    rest.phi, rest.delta = atomic_load(record, _PHI), atomic_load(record, _DELTA)
    rest.last, rest.offset = atomic_load(record, _LAST), atomic_load(record, _OFFSET)
    frame.count = max(0, min(atomic_load(record, _COUNT), MAX_MOVES))
    for child in range(frame.count):
        frame.children[child] = atomic_load(record, _CHILDREN + child)
    return atomic_load(record, _CHECKSUM) == _checksum(frame, key)
