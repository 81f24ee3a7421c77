"""Depth-first search of every move, which shows that there is no win within so many plies.

Every move of the attacker must be refuted, so proof numbers would gain nothing here. The search is
fast if its first defence holds, and leaves the attacker few safe moves.
"""

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.jit.decorators import helper, inline, recursive
from gyges_engine.kernel.jit.intrinsics import bit_index, bits
from gyges_engine.kernel.movegen.board import Board, base_line, empty, occupied
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import NO_MOVE, pack_move, play
from gyges_engine.kernel.movegen.routes import set_out
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.proof.table import (
    UNKNOWN,
    is_settled,
    key_for,
    mover_fails,
    proven,
    refuted,
    store,
)
from gyges_engine.kernel.proof.workspace import Frame, Prover, conclusion, one_ply_up, open_frame
from gyges_engine.kernel.search.children import is_playable, list_safe_children
from gyges_engine.kernel.search.table import probe
from gyges_engine.kernel.search.workspace import Shared, must_stop

_TRIED = 1 << 30
_WORTH_OF_A_THREAT = 400
"""A threat is ordered as if it were this many points better, since it leaves few replies."""
_KILLER_PLIES = 4
"""Killers are tried only this near the leaves. Higher up, a poor defence has a large subtree."""


@inline
def _has_easy_defence(board: Board, rules: int) -> bool:
    """Try one move that takes no walk to find. On most boards, nearly any move is safe."""
    for start in bits(base_line(occupied(board))):
        landings = set_out(board, start, 0, rules)[0] & empty(board)
        if landings:
            move = pack_move(bit_index(start), bit_index(landings), 0)
            return not can_win(play(board, move), rules)
    return False


@helper
def _is_defenceless(prover: Prover, rules: int, frame: Frame) -> bool:
    board, worker = frame.board, prover.worker
    worker.nodes += 1
    if _has_easy_defence(board, rules):
        return False
    worker.nodes += 4
    generate(board, rules, frame.sets)
    if not frame.sets.starts or is_playable(board, rules, frame.sets, frame.killer):
        return False
    count = list_safe_children(worker, rules, board, frame.sets, frame.moves)
    if count:
        frame.killer = frame.moves[count // 2]
    return count == 0


@inline
def _win_in_three(prover: Prover, rules: int, ply: int) -> int:
    """Most nodes are here, where the table and the network would cost more than they save."""
    frame, below = prover.frames[ply], prover.frames[ply + 1]
    board = frame.board
    for child in range(list_safe_children(prover.worker, rules, board, frame.sets, frame.moves)):
        below.board = play(board, frame.moves[child])
        if _is_defenceless(prover, rules, below):
            frame.killer = frame.moves[child]
            return proven(3)
    return refuted(3)


@inline
def _rank_children(prover: Prover, frame: Frame, plies_left: int) -> None:
    siblings = prover.worker.siblings
    for child in range(frame.count):
        cost = siblings.scores[child] - _WORTH_OF_A_THREAT * siblings.threatened[child]
        if plies_left & 1 and prover.thread_id:
            # Helper threads take the attacks in a random order, which divides them.
            cost = (frame.key_words[child] >> prover.thread_id % 48) % 4096
        frame.deltas[child] = _TRIED if is_settled(frame.entries[child], plies_left - 1) else cost


@inline
def _take_next(frame: Frame) -> int:
    chosen = 0
    for child in range(frame.count):
        chosen = child if frame.deltas[child] < frame.deltas[chosen] else chosen
    if frame.deltas[chosen] == _TRIED:
        return -1
    frame.deltas[chosen] = _TRIED
    return chosen


@recursive
def exhaust(prover: Prover, shared: Shared, ply: int, plies_left: int) -> int:
    """Settle `frames[ply]`, or return UNKNOWN if it must stop first."""
    worker, frame, below = prover.worker, prover.frames[ply], prover.frames[ply + 1]
    board, began = frame.board, worker.nodes
    key = key_for(board, plies_left)
    entry = probe(shared.table, key)
    if is_settled(entry, plies_left) and ply > 0:
        return entry
    if must_stop(worker, shared):
        return UNKNOWN

    generate(board, shared.rules, frame.sets)
    entry, killer = UNKNOWN, frame.killer if 3 <= plies_left <= _KILLER_PLIES else NO_MOVE
    if is_playable(board, shared.rules, frame.sets, killer):
        below.board = play(board, killer)
        found = exhaust(prover, shared, ply + 1, plies_left - 1)
        entry = one_ply_up(found, plies_left) if mover_fails(found, plies_left - 1) else UNKNOWN
    if entry == UNKNOWN and plies_left == 3:
        entry = _win_in_three(prover, shared.rules, ply)
    if entry == UNKNOWN:
        entry = open_frame(prover, shared, frame, plies_left)
    if entry == UNKNOWN:
        evaluate(shared.network, worker.siblings, shared.rules)
        _rank_children(prover, frame, plies_left)
        child = _take_next(frame)
        while child >= 0:
            below.board = play(board, frame.moves[child])
            frame.entries[child] = found = exhaust(prover, shared, ply + 1, plies_left - 1)
            if worker.stopped:
                return UNKNOWN
            child = -1 if mover_fails(found, plies_left - 1) else _take_next(frame)
        entry = conclusion(frame, plies_left)
    store(shared.table, key, entry, worker.nodes - began)
    return entry
