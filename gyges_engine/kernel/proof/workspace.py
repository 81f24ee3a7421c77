"""A prover thread's memory, and the steps that both of its searches take at a node."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.structs import Array, Int64s, Ints, Struct, struct
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.stems import Stems
from gyges_engine.kernel.proof.table import (
    NEVER,
    UNKNOWN,
    is_proven,
    is_settled,
    key_for,
    mover_fails,
    proven,
    proven_within,
    refuted,
    refuted_within,
)
from gyges_engine.kernel.search.children import list_safe_children
from gyges_engine.kernel.search.table import Key, prefetch_bucket, probe
from gyges_engine.kernel.search.workspace import Shared, Worker

MAX_PLIES = 64
SCORE_STEP = 16
SCORE_STEPS = 512
ONE = 16
"""A role's ratios are fixed-point numbers, in which this is 1."""

Words = Annotated[Ints, c_int64 * MAX_MOVES]
Moves = Annotated[Ints, c_int32 * MAX_MOVES]


@struct
class Rest(Struct):
    """The safe children that a node has not opened yet. They count as one more child."""

    phi: int
    delta: int
    """This is 0 if every child is open."""
    last: int
    """The last candidate that was opened."""
    offset: int
    """This is added to a policy's score to estimate the evaluation."""


@struct
class Frame(Struct):
    """A node on the current path, with its open children. No mover there has a win in one."""

    board: Board
    sets: MoveSets
    killer: int
    """The last move that succeeded at this ply."""
    first_node: int
    """The thread's count of nodes when it entered this one."""
    phi_threshold: int
    delta_threshold: int
    rest: Rest
    candidate_count: int
    count: int
    stems: Stems
    candidates: Moves
    """Every safe child, by the policy's score. They are listed only if some are to be opened."""
    children: Moves
    """The open children, packed with their evaluations, as in the search's move picker."""
    moves: Moves
    key_words: Words
    key_tags: Words
    entries: Words
    phis: Words
    deltas: Words
    """Each child's proof and disproof number, for its own mover. The exhaustive search keeps its
    order of the children in `deltas`."""


@struct
class Priors(Struct):
    """φ and δ of a board that has not been searched, by its mover's evaluation."""

    phi: Annotated[Ints, c_int64 * SCORE_STEPS]
    delta: Annotated[Ints, c_int64 * SCORE_STEPS]


@struct
class Role(Struct):
    """How the proof-number search treats the attacker's nodes, or the defender's."""

    priors: Annotated[Array[Priors], Priors * 2]
    """Index 1 is for a mover who is threatened."""
    few: int
    """With no more safe children than this, all are opened at once, and the policy is not asked."""
    first_batch: int
    """With more safe children, this many are opened at first."""
    threat_bonus: int
    """These points are added to the policy's score of a threat."""
    rest_bonus: int
    """These points are added for the unopened children, since one of many may be underrated."""
    surcharge: int
    """δ is this many times the sum of the children's φ."""
    patience: int
    """The search stays with a child until its δ is this many times the second best's."""
    least_growth: int
    """It also stays until that δ has grown by this factor."""
    crowding: int
    """The factor on the δ of a child in which another thread is at work."""


@struct
class ExpansionCache(Struct):
    """One thread's view of the cache that all share."""

    index: Int64s
    words: Int64s
    first: int
    end: int
    """This thread writes only the records that begin between these two."""
    head: int


@struct
class Prover(Struct):
    worker: Worker
    thread_id: int
    roles: Annotated[Array[Role], Role * 2]
    """The defender's and the attacker's. The index is the parity of the plies that are left."""
    cache: ExpansionCache
    busy: Int64s
    """A hash set, shared by the threads, of the keys of the nodes that any of them is in."""
    exchange_nodes: int
    next_exchange: int
    unwind_to: int
    """The search returns to this ply, whose numbers other threads have changed."""
    frames: Annotated[Array[Frame], Frame * (MAX_PLIES + 1)]


@inline
def child_key(frame: Frame, child: int) -> Key:
    return Key(frame.key_words[child], frame.key_tags[child])


@helper
def open_frame(prover: Prover, shared: Shared, frame: Frame, plies_left: int) -> int:
    """List all children of a frame that has its move sets, with what the table knows of them.

    Returns the node's entry if that settles it. Their boards are left in the worker's siblings.
    """
    worker, table = prover.worker, shared.table
    siblings = worker.siblings
    frame.count = frame.rest.delta = 0
    if not frame.sets.starts:
        return refuted(NEVER)
    count = list_safe_children(worker, shared.rules, frame.board, frame.sets, frame.moves)
    frame.count = siblings.count = count
    for child in range(count):
        key = key_for(Board(siblings.lo[child], siblings.hi[child]), plies_left - 1)
        frame.key_words[child], frame.key_tags[child] = key
        prefetch_bucket(table, key)
    for child in range(count):
        # With one ply left the attacker cannot score, since the move was safe.
        frame.entries[child] = (
            refuted(1) if plies_left == 2 else probe(table, child_key(frame, child))
        )
    worker.nodes += count
    return conclusion(frame, plies_left)


@helper
def conclusion(frame: Frame, plies_left: int) -> int:
    """The node's entry, if one child wins for the mover or all of them fail; or else UNKNOWN."""
    chosen, best_merit = -1, -NEVER
    all_settled, longest_proof, shortest_refutation = frame.rest.delta == 0, 1, NEVER
    for child in range(frame.count):
        entry = frame.entries[child]
        merit = -proven_within(entry) if plies_left & 1 else refuted_within(entry)
        if mover_fails(entry, plies_left - 1) and merit > best_merit:
            chosen, best_merit = child, merit
        all_settled &= is_settled(entry, plies_left - 1)
        longest_proof = max(longest_proof, proven_within(entry))
        shortest_refutation = min(shortest_refutation, refuted_within(entry))
    if chosen >= 0:
        frame.killer = frame.moves[chosen]
        return one_ply_up(frame.entries[chosen], plies_left)
    if not all_settled:
        return UNKNOWN
    return refuted(shortest_refutation + 1) if plies_left & 1 else proven(longest_proof + 1)


@inline
def one_ply_up(entry: int, plies_left: int) -> int:
    """A node's entry, from that of the child which decides it."""
    if is_proven(entry, plies_left - 1):
        return proven(proven_within(entry) + 1)
    return refuted(refuted_within(entry) + 1)
