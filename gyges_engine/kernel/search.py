"""Principal-variation alpha-beta. Iterative deepening and the clock are the engine's."""

from gyges_engine.kernel.compiler import entry, inline
from gyges_engine.kernel.hash_table import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    NO_ENTRY,
    bound_of,
    depth_of,
    key_of,
    make_entry,
    move_of,
    probe,
    proves_loss,
    proves_win,
    save,
    score_of,
)
from gyges_engine.kernel.intrinsics import atomic_load
from gyges_engine.kernel.move_picker import (
    NO_CHILD,
    evaluation_in,
    first_child,
    move_in,
    next_child,
)
from gyges_engine.kernel.movegen import generate
from gyges_engine.kernel.moves import NO_MOVE, play
from gyges_engine.kernel.repetition import can_repeat, context_at, is_repetition
from gyges_engine.kernel.scores import DRAW, INFINITY, PROVEN, WIN
from gyges_engine.kernel.selectivity import extension, reduction, threat_extension
from gyges_engine.kernel.tuning import PLY
from gyges_engine.kernel.workspace import MAX_PLY, Node, Shared, Worker, board_of


@inline
def _must_stop(worker: Worker, shared: Shared) -> bool:
    if worker.may_stop and (atomic_load(shared.stop, 0) or worker.nodes >= worker.node_limit):
        worker.stopped = True
    return worker.stopped != 0


@inline
def _known_range(remembered: int, ply: int) -> tuple[int, int]:
    """The scores that are still possible, whatever the depth.

    At worst the mover is careless now, and at best he scores with his next move but one. A proof
    in the table narrows this, which is what makes a win's distance count down from move to move.
    """
    floor = score_of(remembered, ply) if proves_win(remembered) else ply + 2 - WIN
    ceiling = score_of(remembered, ply) if proves_loss(remembered) else WIN - ply - 3
    return floor, ceiling


@inline
def _settles(remembered: int, ply: int, depth: int, beta: int) -> bool:
    """Whether an entry answers the null-window question: is the score at least beta?"""
    needed = AT_LEAST if score_of(remembered, ply) >= beta else AT_MOST
    return bound_of(remembered) & needed != 0 and depth_of(remembered) >= depth


@inline
def _extend_pv(node: Node, move: int, below: Node) -> None:
    node.pv[0] = move
    for number in range(below.pv_length):
        node.pv[number + 1] = below.pv[number]
    node.pv_length = below.pv_length + 1


@entry
def search(worker: Worker, shared: Shared, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The score of `worker.path[ply]`, fail-soft. It means nothing once `worker.stopped`."""
    node, tuning = worker.path[ply], shared.tuning
    node.pv_length = 0
    worker.nodes += 1
    worker.deepest_ply = max(worker.deepest_ply, ply)
    if _must_stop(worker, shared) or (is_repetition(worker, shared, ply) and ply > 0):
        return DRAW

    board, on_pv = board_of(node), beta - alpha > 1
    key = key_of(board, context_at(shared, ply))
    remembered = probe(shared.table, key)
    hint = worker.root_hint if ply == 0 and worker.root_count else move_of(remembered)
    if tuning.exhaustive or ply == 0:
        remembered = NO_ENTRY
    floor, ceiling = _known_range(remembered, ply)
    if ply > 0 and (floor >= beta or ceiling <= alpha):
        return floor if floor >= beta else ceiling
    if not on_pv and _settles(remembered, ply, depth, beta):
        return score_of(remembered, ply)
    if depth <= 0 or ply == MAX_PLY - 1:
        return max(floor, min(node.evaluation, ceiling))

    generate(board, shared.rules, node.sets)
    if not node.sets.starts:
        return DRAW
    below = worker.path[ply + 1]
    # One ply from the horizon every child is evaluated anyway, and a hint would save nothing.
    child = first_child(worker, shared, node, hint if depth > PLY else NO_MOVE, ply)
    best, best_move, rank = -INFINITY, hint, 0
    low, high = max(alpha, floor - 1), min(beta, ceiling)
    while child != NO_CHILD:
        move = move_in(child)
        full = depth - PLY + extension(tuning, child)
        taken = reduction(tuning, node, child, rank, depth, low, on_pv)
        hopeless = rank > 0 and evaluation_in(child) <= low and not tuning.exhaustive
        if hopeless and depth - PLY + threat_extension(tuning) - taken <= 0:
            # The children that follow look worse still, and would not be searched either.
            best = max(best, evaluation_in(child))
            break

        below.lo, below.hi = play(board, move)
        below.evaluation = -evaluation_in(child)
        score = INFINITY
        if rank > 0:
            score = -search(worker, shared, ply + 1, full - taken, -low - 1, -low)
            if score > low and taken > 0 and full > 0:
                score = -search(worker, shared, ply + 1, full, -low - 1, -low)
        if rank == 0 or low < score < high:
            score = -search(worker, shared, ply + 1, full, -high, -low)
        if worker.stopped:
            return DRAW

        if score > best:
            best = score
            if score > low or score <= -PROVEN:
                best_move = move
            if score > low:
                low = score
                _extend_pv(node, move, below)
                if ply == 0:
                    worker.root_score, worker.may_stop = score, True
                if score >= high:
                    break
        child, rank = next_child(worker, shared, node, ply), rank + 1

    best = max(floor, min(best, ceiling))
    if best < DRAW and shared.drawn_count and ply > 0 and can_repeat(shared, node, ply):
        best = DRAW
    if ply > 0 or not worker.root_count:
        bound = AT_LEAST if best >= beta else AT_MOST if best <= alpha else EXACT
        save(shared.table, key, make_entry(best_move, best, ply, depth, bound))
    return best
