"""A solver thread's memory, and the steps that both of its searches take at a node."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.facts import (
    NEVER,
    NOTHING,
    is_proven,
    is_settled,
    key_for,
    mover_fails,
    proven,
    proven_within,
    refuted,
    refuted_within,
)
from gyges_engine.kernel.hash_table import Key, bucket_of, probe
from gyges_engine.kernel.intrinsics import prefetch
from gyges_engine.kernel.move_picker import evaluate, list_safe_children
from gyges_engine.kernel.movegen import MoveSets
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.structs import Array, Ints, Struct, struct
from gyges_engine.kernel.workspace import Shared, Worker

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
    """The last move to get its player his way at this ply."""
    count: int
    moves: Annotated[Ints, c_int32 * MAX_MOVES]
    key_words: Words
    key_tags: Words
    facts: Words
    cost: Words
    """For each child, the guessed effort of showing that it gets this node's mover his way."""
    resistance: Words
    """And of showing that it does not."""


@struct
class Odds(Struct):
    """The guessed efforts of a board that has not been searched, by its mover's evaluation."""

    mine: Annotated[Ints, c_int64 * SCORE_STEPS]
    theirs: Annotated[Ints, c_int64 * SCORE_STEPS]


@struct
class Prover(Struct):
    worker: Worker
    temper: int
    """0 for the first thread. Others break near ties by it, and so work on other children."""
    odds: Annotated[Array[Odds], Odds * 4]
    """By whether the mover attacks (2), and whether he is threatened (1)."""
    frames: Annotated[Array[Frame], Frame * (MAX_PLIES + 1)]


@inline
def board_in(frame: Frame) -> Board:
    return Board(frame.lo, frame.hi)


@inline
def child_key(frame: Frame, child: int) -> Key:
    return Key(frame.key_words[child], frame.key_tags[child])


@helper
def open_frame(prover: Prover, shared: Shared, frame: Frame, plies: int) -> int:
    """List the children of a frame that has its move sets, with what the table knows of them.

    Returns the node's fact if that settles it. If not, the worker's siblings are evaluated.
    """
    worker, table = prover.worker, shared.table
    siblings = worker.siblings
    count = list_safe_children(worker, shared.rules, board_in(frame), frame.sets, frame.moves)
    frame.count = siblings.count = count
    for child in range(count):
        key = key_for(Board(siblings.lo[child], siblings.hi[child]), plies - 1)
        frame.key_words[child], frame.key_tags[child] = key
        prefetch(table.words, bucket_of(table, key))
    for child in range(count):
        # With one ply left the attacker cannot score, since the move was safe.
        frame.facts[child] = refuted(1) if plies == 2 else probe(table, child_key(frame, child))
    worker.nodes += count
    fact = conclusion(frame, plies)
    if fact == NOTHING:
        evaluate(siblings, shared, shared.rules)
    return fact


@helper
def conclusion(frame: Frame, plies: int) -> int:
    """What the children's facts settle: the mover needs one, and the other player all of them."""
    if not frame.sets.starts:
        return refuted(NEVER)
    chosen, best_merit = -1, -NEVER
    all_settled, longest_proof, shortest_refutation = True, 1, NEVER
    for child in range(frame.count):
        fact = frame.facts[child]
        merit = -proven_within(fact) if plies & 1 else refuted_within(fact)
        if mover_fails(fact, plies - 1) and merit > best_merit:
            chosen, best_merit = child, merit
        all_settled &= is_settled(fact, plies - 1)
        longest_proof = max(longest_proof, proven_within(fact))
        shortest_refutation = min(shortest_refutation, refuted_within(fact))
    if chosen >= 0:
        frame.killer = frame.moves[chosen]
        return one_ply_up(frame.facts[chosen], plies)
    if not all_settled:
        return NOTHING
    return refuted(shortest_refutation + 1) if plies & 1 else proven(longest_proof + 1)


@inline
def one_ply_up(fact: int, plies: int) -> int:
    """A node's fact, from that of the child which decides it."""
    if is_proven(fact, plies - 1):
        return proven(proven_within(fact) + 1)
    return refuted(refuted_within(fact) + 1)


@inline
def odds_for(prover: Prover, child: int, plies: int) -> tuple[int, int]:
    """The efforts of a child that has just been evaluated, for its own mover and the other."""
    siblings = prover.worker.siblings
    odds = prover.odds[2 * (plies - 1 & 1) + siblings.threatened[child]]
    step = siblings.scores[child] // SCORE_STEP + SCORE_STEPS // 2
    return odds.mine[step], odds.theirs[step]
