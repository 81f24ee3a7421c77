"""The memory that alpha-beta and the prover both use: a `Worker` for each thread, one `Shared`."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import atomic_load
from gyges_engine.kernel.jit.structs import Int64s, Ints, Struct, struct
from gyges_engine.kernel.movegen.safe_children import Sieve
from gyges_engine.kernel.movegen.stems import Stems
from gyges_engine.kernel.search.move_list_cache import MoveListCache
from gyges_engine.kernel.search.parameters import Parameters
from gyges_engine.kernel.search.table import Table

NO_LIMIT = (1 << 63) - 1
BUSY_SLOTS = 1 << 12


@struct
class Shared(Struct):
    stop: Annotated[Ints, c_int64 * 1]
    rules: int
    table: Table
    parameters: Parameters
    network: Network
    policy: Policy
    move_lists: MoveListCache
    best_children: Int64s
    epoch: int
    """A change of this number empties those two caches."""
    drawn: Int64s
    """Boards that the game has seen twice, as `lo, hi, side`, where the root's side is 0."""
    drawn_count: int
    contempt: int
    """A draw scores this much below 0 for the root's side, and as much above for the other."""
    threads: int
    busy: Annotated[Ints, c_int64 * BUSY_SLOTS]
    """A hash set of the keys of the boards that threads are in."""


@struct
class Worker(Struct):
    """A thread's buffers for listing and evaluating children, and its count of nodes."""

    siblings: Siblings
    stems: Stems
    sieve: Sieve
    nodes: int
    """Boards entered, evaluated, or tested singly for a win. Each takes about the same time."""
    node_limit: int
    may_stop: int
    stopped: int


@inline
def must_stop(worker: Worker, shared: Shared) -> bool:
    if worker.may_stop and (atomic_load(shared.stop, 0) or worker.nodes >= worker.node_limit):
        worker.stopped = True
    return worker.stopped != 0
