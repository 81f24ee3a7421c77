"""One thread's state in alpha-beta: a `Node` for each ply of the path that it is searching."""

from ctypes import c_int32
from typing import Annotated

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.move_picker import MovePicker
from gyges_engine.kernel.search.workspace import Worker

MAX_PLY = 96
_MOST_DEFERRED = 32


@struct
class Deferred(Struct):
    """The children that a node has put off, because other threads were in them."""

    count: int
    children: Annotated[Ints, c_int32 * _MOST_DEFERRED]
    ranks: Annotated[Ints, c_int32 * _MOST_DEFERRED]


@struct
class Node(Struct):
    """The parent sets the first four fields, since it has evaluated the board to order it."""

    board: Board
    estimate: int
    """The node's score if it is a leaf. See `estimates`."""
    threatened: int
    sharpness: int
    depth: int
    beta: int
    on_pv: int
    failed_low: int
    """Whether the table says that a shallower search of this null window failed low."""
    pv_length: int
    pv: Annotated[Ints, c_int32 * MAX_PLY]
    deferred: Deferred
    picker: MovePicker


@struct
class SearchThread(Struct):
    worker: Worker
    deepest_ply: int
    next_poll: int
    """At this count of nodes, the thread looks whether others have finished its work."""
    finished_ply: int
    """If not 0, the thread is stopped only until it is back at this ply, which has this score."""
    finished_score: int
    root_score: int
    """The score of the root's `pv`, which stands even if the search is then stopped."""
    root_count: int
    """If not 0, only this many `root_moves` are searched. They must be legal and safe."""
    root_moves: Annotated[Ints, c_int32 * MAX_MOVES]
    path: Annotated[Array[Node], Node * MAX_PLY]


@inline
def update_pv(node: Node, move: int, below: Node) -> None:
    node.pv[0] = move
    for number in range(below.pv_length):
        node.pv[number + 1] = below.pv[number]
    node.pv_length = below.pv_length + 1
