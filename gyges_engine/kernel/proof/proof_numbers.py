"""Depth-first proof-number search (df-pn), which finds long proofs.

The mover *succeeds* if he is the attacker and wins, or the defender and holds. A node's proof
number φ estimates the work of showing that he does, and its disproof number δ that he does not.
He needs one child whose mover fails, so φ is the least of the children's δ, and δ is the sum of
their φ. The network gives the priors. The search stays with the child of least δ until another
looks cheaper, here or higher up.

The numbers only choose what to look at. Results come from `conclusion`, which ignores them.
"""

from gyges_engine.kernel.jit.decorators import inline, recursive
from gyges_engine.kernel.jit.intrinsics import shift_right, wrapping_multiply
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import play
from gyges_engine.kernel.proof.table import (
    INFINITE,
    UNKNOWN,
    is_settled,
    key_for,
    mover_fails,
    numbers_of,
    store,
    unsettled,
)
from gyges_engine.kernel.proof.workspace import (
    Frame,
    Prover,
    board_in,
    child_key,
    conclusion,
    open_frame,
    priors_for,
)
from gyges_engine.kernel.search.table import probe
from gyges_engine.kernel.search.workspace import Shared, must_stop

UNLIMITED = 1 << 61

_NEWS_NODES = 20_000
"""After so long below one child, others may have been settled by transposition or other threads."""
_SCRAMBLER = 0x5851F42D4C957F2D


@inline
def _set_priors(prover: Prover, ply: int, plies_left: int) -> None:
    frame, siblings = prover.frames[ply], prover.worker.siblings
    for child in range(frame.count):
        frame.phis[child], frame.deltas[child] = priors_for(prover, child, plies_left)
        _update(frame, child, frame.entries[child], plies_left)
    # Going round in a circle is of no use to the attacker, and as good as a draw to the defender.
    for earlier in range(ply - 1, -1, -2):
        for child in range(frame.count):
            if Board(siblings.lo[child], siblings.hi[child]) == board_in(prover.frames[earlier]):
                circling = unsettled(1, INFINITE) if plies_left & 1 else unsettled(INFINITE, 1)
                if not is_settled(frame.entries[child], plies_left - 1):
                    _update(frame, child, circling, plies_left)


@inline
def _update(frame: Frame, child: int, entry: int, plies_left: int) -> None:
    frame.entries[child] = entry
    child_phi, child_delta = numbers_of(entry)
    if is_settled(entry, plies_left - 1):
        frame.phis[child], frame.deltas[child] = 0, UNLIMITED
    elif child_delta:
        frame.phis[child], frame.deltas[child] = child_phi, child_delta


@inline
def _probe_again(shared: Shared, frame: Frame, plies_left: int) -> int:
    """A child's δ never falls here, which makes sure that the node's loop ends."""
    for child in range(frame.count):
        if frame.phis[child]:
            entry = probe(shared.table, child_key(frame, child))
            if is_settled(entry, plies_left - 1) or numbers_of(entry)[1] > frame.deltas[child]:
                _update(frame, child, entry, plies_left)
    return conclusion(frame, plies_left)


@inline
def _select(frame: Frame, thread_id: int) -> tuple[int, int, int, int]:
    """The child to search, the δ of its rival, and the node's φ and δ."""
    chosen, total = 0, 0
    least = first = second = UNLIMITED
    for child in range(frame.count):
        child_delta = frame.deltas[child]
        least, total = min(least, child_delta), min(total + frame.phis[child], INFINITE)
        noise = shift_right(wrapping_multiply(frame.key_words[child], thread_id * _SCRAMBLER), 61)
        child_delta += (child_delta >> 2) * noise
        second = min(second, max(first, child_delta))
        if child_delta < first:
            chosen, first = child, child_delta
    return chosen, second, least, total


@recursive
def prove(
    prover: Prover,
    shared: Shared,
    ply: int,
    plies_left: int,
    phi_threshold: int,
    delta_threshold: int,
) -> int:
    """Search `frames[ply]` until it is settled, a number reaches its threshold, or it must stop."""
    worker, frame = prover.worker, prover.frames[ply]
    board, began = board_in(frame), worker.nodes
    generate(board, shared.rules, frame.sets)
    entry = open_frame(prover, shared, frame, plies_left)
    if entry == UNKNOWN:
        _set_priors(prover, ply, plies_left)
    while entry == UNKNOWN:
        child, rival, phi, delta = _select(frame, prover.thread_id)
        if phi >= phi_threshold or delta >= delta_threshold or must_stop(worker, shared):
            entry = unsettled(phi, delta)
            break
        child_delta, child_phi = frame.deltas[child], frame.phis[child]
        # Each change of mind costs an expansion, so a child may grow well past its rival.
        child_delta_threshold = max(
            min(phi_threshold, rival + (rival >> 1)), child_delta + (child_delta >> 2) + 1
        )
        child_phi_threshold = (
            delta_threshold - delta + child_phi if delta_threshold <= INFINITE else UNLIMITED
        )

        below, before = prover.frames[ply + 1], worker.nodes
        below.lo, below.hi = play(board, frame.moves[child])
        found = prove(
            prover, shared, ply + 1, plies_left - 1, child_phi_threshold, child_delta_threshold
        )
        _update(frame, child, found, plies_left)
        if worker.nodes - before > _NEWS_NODES and not mover_fails(found, plies_left - 1):
            entry = _probe_again(shared, frame, plies_left)
        elif is_settled(found, plies_left - 1):
            entry = conclusion(frame, plies_left)
    store(shared.table, key_for(board, plies_left), entry, worker.nodes - began)
    return entry
