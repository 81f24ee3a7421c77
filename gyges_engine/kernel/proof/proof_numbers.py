"""Depth-first proof-number search (df-pn), which finds long proofs.

The mover *succeeds* if he is the attacker and wins, or the defender and holds. A node's proof
number φ estimates the work of showing that he does, and its disproof number δ that he does not.
He needs one child whose mover fails, so φ is the least of the children's δ, and δ is the sum of
their φ. The network gives the priors. The search stays with the child of least δ until another
looks cheaper, here or higher up.

Threads divide the work by virtual proof numbers: a child that another thread is in looks costlier.
So they follow the same attack, and separate where it has several defences, all of which the proof
needs. Every so often each writes its path's numbers to the table, and reads those of the others.

The numbers only choose what to look at. Results come from `conclusion`, which ignores them.
"""

from gyges_engine.kernel.jit.decorators import helper, inline, recursive
from gyges_engine.kernel.jit.intrinsics import atomic_load, atomic_store
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import MAX_MOVES, play
from gyges_engine.kernel.proof.expansion import expand, update, widen
from gyges_engine.kernel.proof.table import INFINITE, UNKNOWN, UNLIMITED, key_for, store, unsettled
from gyges_engine.kernel.proof.workspace import (
    MAX_PLIES,
    ONE,
    Frame,
    Prover,
    Role,
    child_key,
    conclusion,
    open_frame,
)
from gyges_engine.kernel.search.table import prefetch_bucket, probe
from gyges_engine.kernel.search.workspace import Shared, must_stop

_THE_REST = -1
_OVERSHOOT = 2
"""Other threads may raise a node's numbers to this multiple of its thresholds before it is left."""


@inline
def _numbers(frame: Frame, role: Role) -> tuple[int, int]:
    least, total = frame.rest.delta or INFINITE, frame.rest.phi
    for child in range(frame.count):
        least, total = min(least, frame.deltas[child]), total + frame.phis[child]
    return min(least, INFINITE), min(min(total, INFINITE) * role.surcharge // ONE + 1, INFINITE)


@inline
def _busy_slot(prover: Prover, frame: Frame, child: int) -> int:
    return frame.key_words[child] & len(prover.busy) - 1


@inline
def _select(prover: Prover, frame: Frame, role: Role) -> tuple[int, int]:
    """The child to search, or _THE_REST, and the δ of its *rival*, the second best."""
    chosen, first, second = _THE_REST, frame.rest.delta or UNLIMITED, UNLIMITED
    for child in range(frame.count):
        delta = frame.deltas[child]
        if delta < second:
            if atomic_load(prover.busy, _busy_slot(prover, frame, child)) == frame.key_words[child]:
                delta = min(delta * role.crowding // ONE, UNLIMITED - 1)
            second = min(second, max(first, delta))
            if delta < first:
                chosen, first = child, delta
    return chosen, second


@inline
def _set_thresholds(
    frame: Frame, role: Role, child: int, rival: int, delta: int, below: Frame
) -> None:
    """Switching children has a cost, so a child's δ may exceed its rival's (the 1 + ε trick)."""
    child_phi, child_delta = frame.phis[child], frame.deltas[child]
    below.delta_threshold = max(
        min(frame.phi_threshold, rival * role.patience // ONE),
        child_delta * role.least_growth // ONE + 1,
    )
    room = max((frame.delta_threshold - delta) * ONE // role.surcharge, child_phi // 8 + 1)
    below.phi_threshold = child_phi + room if frame.delta_threshold <= INFINITE else UNLIMITED


@inline
def _is_on_the_path(prover: Prover, ply: int) -> bool:
    board, found = prover.frames[ply].board, False
    for earlier in range(ply - 2, -1, -2):
        found |= board == prover.frames[earlier].board
    return found


@helper
def _exchange(prover: Prover, shared: Shared, deepest: int, plies_there: int) -> None:
    """Bring the whole path up to date with the table, and the table with the path."""
    worker, table = prover.worker, shared.table
    prover.next_exchange = worker.nodes + prover.exchange_nodes
    for ply in range(deepest, -1, -1):
        frame, plies_left = prover.frames[ply], plies_there + deepest - ply
        for child in range(frame.count):
            prefetch_bucket(table, child_key(frame, child))
        for child in range(frame.count):
            entry = probe(table, child_key(frame, child)) if frame.phis[child] else UNKNOWN
            if entry != UNKNOWN and entry != frame.entries[child]:
                update(frame, child, entry, plies_left)
        entry = conclusion(frame, plies_left)
        phi, delta = _numbers(frame, prover.roles[plies_left & 1])
        if (
            entry != UNKNOWN
            or phi >= _OVERSHOOT * frame.phi_threshold
            or delta >= _OVERSHOOT * frame.delta_threshold
        ):
            prover.unwind_to = ply
        key = key_for(frame.board, plies_left)
        store(table, key, entry or unsettled(phi, delta), worker.nodes - frame.first_node)


@recursive
def _prove(prover: Prover, shared: Shared, ply: int, plies_left: int) -> int:
    """Search `frames[ply]` until it is settled, a number reaches its threshold, or it must stop."""
    worker, frame, below = prover.worker, prover.frames[ply], prover.frames[ply + 1]
    role, key = prover.roles[plies_left & 1], key_for(frame.board, plies_left)
    frame.first_node = worker.nodes
    entry = expand(prover, shared, frame, key, plies_left)
    if ply == 0 and entry == UNKNOWN and frame.rest.delta:  # The driver may ask for them all.
        entry = widen(prover, shared, frame, key, plies_left, MAX_MOVES)
    while entry == UNKNOWN:
        phi, delta = _numbers(frame, role)
        is_beyond = phi >= frame.phi_threshold or delta >= frame.delta_threshold
        if is_beyond or ply > prover.unwind_to or must_stop(worker, shared):
            entry = unsettled(phi, delta)
            break
        prover.unwind_to = MAX_PLIES
        if worker.nodes >= prover.next_exchange:
            _exchange(prover, shared, ply, plies_left)
            entry = conclusion(frame, plies_left)
            continue
        child, rival = _select(prover, frame, role)
        if child == _THE_REST:
            entry = widen(prover, shared, frame, key, plies_left, 2 * frame.count)
            continue

        below.board = play(frame.board, frame.moves[child])
        # Repeating a board of the path fails for the attacker, and holds for the defender.
        repeating = (1, INFINITE) if plies_left & 1 else (INFINITE, 1)
        if frame.deltas[child] != repeating[1] and _is_on_the_path(prover, ply + 1):
            frame.phis[child], frame.deltas[child] = repeating
            continue
        _set_thresholds(frame, role, child, rival, delta, below)
        atomic_store(prover.busy, _busy_slot(prover, frame, child), frame.key_words[child])
        found = _prove(prover, shared, ply + 1, plies_left - 1)
        atomic_store(prover.busy, _busy_slot(prover, frame, child), 0)
        if frame.phis[child]:  # If not, an exchange has settled it meanwhile.
            update(frame, child, found, plies_left)
        if not frame.phis[child] or ply >= prover.unwind_to:
            entry = conclusion(frame, plies_left)
    store(shared.table, key, entry, worker.nodes - frame.first_node)
    return entry


@inline
def prove_root(prover: Prover, shared: Shared, plies_left: int) -> int:
    """Search `frames[0]` until it is settled, or the search must stop."""
    root = prover.frames[0]
    # A proof's move may be far down the policy's order. This finds it with no evaluation.
    generate(root.board, shared.rules, root.sets)
    entry = open_frame(prover, shared, root, plies_left)
    if entry != UNKNOWN:
        store(shared.table, key_for(root.board, plies_left), entry, root.count)
        return entry
    root.phi_threshold = root.delta_threshold = UNLIMITED
    prover.unwind_to, prover.next_exchange = MAX_PLIES, prover.worker.nodes + prover.exchange_nodes
    return _prove(prover, shared, 0, plies_left)
