"""One thread's state in alpha-beta: a `Node` for each ply of the path that it is searching."""

from ctypes import c_int32
from typing import Annotated

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, span, struct, zeros
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.move_list_cache import CachedList
from gyges_engine.kernel.search.move_picker import MovePicker
from gyges_engine.kernel.search.workspace import Worker

MAX_PLY = 96


@struct
class Node(Struct):
    """The parent sets the first four fields, since it has evaluated the board to order it."""

    board: Board
    evaluation: int
    estimate: int
    """The node's score if it is a leaf. See `estimates`."""
    threatened: int
    pv_length: int
    pv: Annotated[Ints, c_int32 * MAX_PLY]
    picker: MovePicker


@struct
class SearchThread(Struct):
    worker: Worker
    deepest_ply: int
    root_score: int
    """The score of the root's `pv`, which stands even if the search is then stopped."""
    root_count: int
    """If not 0, only this many `root_moves` are searched. They must be legal and safe."""
    root_moves: Annotated[Ints, c_int32 * MAX_MOVES]
    path: Annotated[Array[Node], Node * MAX_PLY]


def new_thread(cached_lists: int) -> SearchThread:
    """A thread whose move-list cache has so many slots. Only Python calls this."""
    return SearchThread(worker=Worker(move_lists=span(CachedList, zeros(CachedList, cached_lists))))


@inline
def update_pv(node: Node, move: int, below: Node) -> None:
    node.pv[0] = move
    for number in range(below.pv_length):
        node.pv[number + 1] = below.pv[number]
    node.pv_length = below.pv_length + 1
