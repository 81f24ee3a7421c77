"""The best-child cache: the evaluated child of the move that the table holds for a board.

A third of all nodes end with the table's move. When it is found here, it is known to be legal and
safe, so such a node generates no moves and evaluates nothing. Like the move-list cache, this
changes a search's time and never its result.

A slot is two words, as an entry of the table is: the data, and the key XOR the data.
"""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import atomic_load, atomic_store, multiply_high, prefetch
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.search.children import NO_CHILD
from gyges_engine.kernel.search.table import key_of
from gyges_engine.kernel.search.workspace import Shared

SLOT_WORDS = 2

_STAMP_BITS = 32
_STAMP = (1 << _STAMP_BITS) - 1
_RULES, _EPOCH = 8, 16


@inline
def _place(shared: Shared, board: Board) -> tuple[int, int, int]:
    """The slot, the key, and the data's lower half: the key's tag, the rules and the epoch."""
    word, tag = key_of(board, 0)
    slot = multiply_high(word, len(shared.best_children) // SLOT_WORDS) * SLOT_WORDS
    return slot, word, (tag | shared.rules << _RULES | shared.epoch << _EPOCH) & _STAMP


@inline
def prefetch_best_child(shared: Shared, board: Board) -> None:
    if len(shared.best_children):
        prefetch(shared.best_children, _place(shared, board)[0])


@inline
def load_best_child(shared: Shared, board: Board) -> int:
    """NO_CHILD on a miss."""
    words, (slot, key, stamp) = shared.best_children, _place(shared, board)
    if not len(words):
        return NO_CHILD
    data = atomic_load(words, slot)
    is_hit = atomic_load(words, slot + 1) ^ data == key and data & _STAMP == stamp
    return data >> _STAMP_BITS if is_hit else NO_CHILD


@inline
def save_best_child(shared: Shared, board: Board, child: int) -> None:
    words, (slot, key, stamp) = shared.best_children, _place(shared, board)
    if len(words):
        data = child << _STAMP_BITS | stamp
        atomic_store(words, slot, data)
        atomic_store(words, slot + 1, key ^ data)
