"""A search's memory: one `Worker` for each thread, and one `Shared` for them all."""

from ctypes import c_int16, c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import atomic_load
from gyges_engine.kernel.jit.structs import Array, Int64s, Ints, Struct, span_type, struct
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.safe_children import Sieve
from gyges_engine.kernel.movegen.stems import Stems
from gyges_engine.kernel.search.parameters import Parameters
from gyges_engine.kernel.search.table import Table

MAX_PLY = 96
KILLERS = 2
LISTED = 28
"""So many children fill a `Listing` of four cache lines."""
NO_LIMIT = (1 << 63) - 1


@struct
class Shared(Struct):
    stop: Annotated[Ints, c_int64 * 1]
    rules: int
    table: Table
    parameters: Parameters
    exhaustive: int
    """If set, nothing is extended, reduced or taken from the table: the result is minimax."""
    network: Network
    policy: Policy
    epoch: int
    """Changes whenever the threads must forget their listings."""
    drawn: Int64s
    """Boards that the game has seen twice, as `lo, hi, side`, where the root's side is 0."""
    drawn_count: int


@struct
class Listing(Struct):
    """What is known of a board's children, whatever the depth and the window."""

    lo: int
    hi: int
    stamp: int
    """The epoch and the rules."""
    nodes: Annotated[int, c_int16]
    """What it took to list them."""
    count: Annotated[int, c_int16]
    """Of all the safe ones."""
    ranked_count: Annotated[int, c_int16]
    evaluated_count: Annotated[int, c_int16]
    ranked: Annotated[Ints, c_int32 * LISTED]
    """The first in the policy's order, with its scores."""
    evaluated: Annotated[Ints, c_int32 * LISTED]
    """The first of those, with their evaluations. Or all the children, if they are not ranked."""


@struct
class Node(Struct):
    lo: int
    hi: int
    evaluation: int
    estimate: int
    """Its score if it is a leaf."""
    threatened: int
    """The parent sets these five."""
    sets: MoveSets
    killers: Annotated[Ints, c_int32 * KILLERS]
    """The last moves to refute anything at this ply. Siblings often fall to the same reply."""
    early: Annotated[Ints, c_int32 * (KILLERS + 2)]
    """The table's move, the killers and the favourite, which are tried before their turn."""
    early_count: int
    early_tried: int
    tt_move: int
    stage: int
    cut_off_floor: int
    """A killer or the favourite is tried early only if it evaluates to this or more."""
    quota: int
    """The length of the shortlist."""
    margin: int
    """How far below the policy's best score it ends."""
    listing: Listing
    is_ranked: int
    """Whether the policy chooses the shortlist. If not, it has every safe move."""
    has_candidates: int
    """While a remembered listing suffices, the moves are not listed."""
    last_candidate: int
    policy_floor: int
    child_count: int
    rank: int
    """The current child's place by evaluation, or -1 while it is an early one."""
    best_evaluation: int
    last_child: int
    pv_length: int
    pv: Annotated[Ints, c_int32 * MAX_PLY]
    candidates: Annotated[Ints, c_int32 * MAX_MOVES]
    """Every safe move, with the policy's score."""
    children: Annotated[Ints, c_int32 * MAX_MOVES]
    """Those that have been evaluated, with their evaluation."""


@struct
class Recorder(Struct):
    """For training: the boards of the nodes below the root that try moves."""

    lo: Int64s
    hi: Int64s
    count: int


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
    root_count: int
    """If not 0, only this many `root_moves` are searched. They must be legal and safe."""
    root_moves: Annotated[Ints, c_int32 * MAX_MOVES]
    recorder: Recorder
    listings: Annotated[Array[Listing], span_type(Listing)]
    """Those that are remembered, by key. There may be no room for any."""
    path: Annotated[Array[Node], Node * MAX_PLY]


@inline
def board_of(node: Node) -> Board:
    return Board(node.lo, node.hi)


@inline
def must_stop(worker: Worker, shared: Shared) -> bool:
    if worker.may_stop and (atomic_load(shared.stop, 0) or worker.nodes >= worker.node_limit):
        worker.stopped = True
    return worker.stopped != 0


@inline
def record(recorder: Recorder, node: Node) -> None:
    if recorder.count < len(recorder.lo):
        recorder.lo[recorder.count], recorder.hi[recorder.count] = board_of(node)
        recorder.count += 1
