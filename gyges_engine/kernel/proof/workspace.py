"""A solver thread's memory, and the steps that both of its searches take at a node."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import prefetch
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets
from gyges_engine.kernel.movegen.moves import MAX_MOVES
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
from gyges_engine.kernel.search.move_picker import list_safe_children
from gyges_engine.kernel.search.table import Key, bucket_of, probe
from gyges_engine.kernel.search.workspace import Shared, Worker

MAX_PLIES = 64
SCORE_STEP = 32
SCORE_STEPS = 256

Words = Annotated[Ints, c_int64 * MAX_MOVES]


@struct
class Frame(Struct):
    """A node on the current path, with its safe children. No mover there has a win in one."""

    lo: int
    hi: int
    sets: MoveSets
    killer: int
    """The last move that succeeded at this ply."""
    count: int
    moves: Annotated[Ints, c_int32 * MAX_MOVES]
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
class Prover(Struct):
    worker: Worker
    thread_id: int
    """0 for the first thread. Others break near ties by it, and so work on other children."""
    priors: Annotated[Array[Priors], Priors * 4]
    """By whether the mover attacks (2), and whether he is threatened (1)."""
    frames: Annotated[Array[Frame], Frame * (MAX_PLIES + 1)]


@inline
def board_in(frame: Frame) -> Board:
    return Board(frame.lo, frame.hi)


@inline
def child_key(frame: Frame, child: int) -> Key:
    return Key(frame.key_words[child], frame.key_tags[child])


@helper
def open_frame(prover: Prover, shared: Shared, frame: Frame, plies_left: int) -> int:
    """List the children of a frame that has its move sets, with what the table knows of them.

    Returns the node's entry if that settles it. If not, the worker's siblings are evaluated.
    """
    worker, table = prover.worker, shared.table
    siblings = worker.siblings
    count = list_safe_children(worker, shared.rules, board_in(frame), frame.sets, frame.moves)
    frame.count = siblings.count = count
    for child in range(count):
        key = key_for(Board(siblings.lo[child], siblings.hi[child]), plies_left - 1)
        frame.key_words[child], frame.key_tags[child] = key
        prefetch(table.words, bucket_of(table, key))
    for child in range(count):
        # With one ply left the attacker cannot score, since the move was safe.
        frame.entries[child] = (
            refuted(1) if plies_left == 2 else probe(table, child_key(frame, child))
        )
    worker.nodes += count
    entry = conclusion(frame, plies_left)
    if entry == UNKNOWN:
        evaluate(shared.network, siblings, shared.rules)
    return entry


@helper
def conclusion(frame: Frame, plies_left: int) -> int:
    """What the children's entries settle: the mover needs one, and the other player all of them."""
    if not frame.sets.starts:
        return refuted(NEVER)
    chosen, best_merit = -1, -NEVER
    all_settled, longest_proof, shortest_refutation = True, 1, NEVER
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


@inline
def priors_for(prover: Prover, child: int, plies_left: int) -> tuple[int, int]:
    """φ and δ for a child that has just been evaluated."""
    siblings = prover.worker.siblings
    priors = prover.priors[2 * (plies_left - 1 & 1) + siblings.threatened[child]]
    step = siblings.scores[child] // SCORE_STEP + SCORE_STEPS // 2
    return priors.phi[step], priors.delta[step]
