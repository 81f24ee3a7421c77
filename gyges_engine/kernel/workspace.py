"""A search's memory: one `Worker` for each thread, and one `Shared` for them all."""

from ctypes import POINTER, c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import inline
from gyges_engine.kernel.hash_table import Table
from gyges_engine.kernel.intrinsics import atomic_load
from gyges_engine.kernel.movegen import MoveSets
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.network import Network
from gyges_engine.kernel.parries import Sieve
from gyges_engine.kernel.siblings import Siblings
from gyges_engine.kernel.stems import Stems
from gyges_engine.kernel.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.tuning import Tuning

MAX_PLY = 96
KILLERS = 2
NO_LIMIT = (1 << 63) - 1


@struct
class Shared(Struct):
    stop: Annotated[Ints, c_int64 * 1]
    rules: int
    table: Table
    tuning: Tuning
    network: Network
    drawn: Annotated[Ints, POINTER(c_int64)]
    """Boards that the game has seen twice, as `lo, hi, side`, where the root's side is 0."""
    drawn_count: int


@struct
class Node(Struct):
    lo: int
    hi: int
    evaluation: int
    threatened: int
    """The parent sets these four."""
    sets: MoveSets
    killers: Annotated[Ints, c_int32 * KILLERS]
    """The last moves to refute anything at this ply. Siblings often fall to the same reply."""
    guesses: Annotated[Ints, c_int32 * (KILLERS + 1)]
    """The children that are tried before the others are even listed."""
    guess_count: int
    guesses_tried: int
    child_count: int
    rank: int
    """The current child's place by evaluation, or -1 while it is a guess."""
    best_evaluation: int
    last_child: int
    pv_length: int
    pv: Annotated[Ints, c_int32 * MAX_PLY]
    children: Annotated[Ints, c_int32 * MAX_MOVES]


@struct
class Worker(Struct):
    siblings: Siblings
    stems: Stems
    sieve: Sieve
    nodes: int
    """Boards entered, evaluated, or tested singly for a win. Each takes about the same time."""
    node_limit: int
    may_stop: int
    stopped: int
    deepest_ply: int
    root_score: int
    """The score of the root's `pv`, which stands even if the search is then stopped."""
    root_hint: int
    root_count: int
    """If not 0, only this many `root_moves` are searched. They must be legal and safe."""
    root_moves: Annotated[Ints, c_int32 * MAX_MOVES]
    path: Annotated[Array[Node], Node * MAX_PLY]


@inline
def board_of(node: Node) -> Board:
    return Board(node.lo, node.hi)


@inline
def must_stop(worker: Worker, shared: Shared) -> bool:
    if worker.may_stop and (atomic_load(shared.stop, 0) or worker.nodes >= worker.node_limit):
        worker.stopped = True
    return worker.stopped != 0
