"""Principal-variation alpha-beta. Iterative deepening and the clock are the engine's."""

from gyges_engine.kernel.eval.scores import DRAW, INFINITY, PROVEN, WIN
from gyges_engine.kernel.jit.decorators import inline, recursive
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import play
from gyges_engine.kernel.search.children import NO_CHILD, evaluation_in, move_in, threatens
from gyges_engine.kernel.search.estimates import estimate, expectation, hedged
from gyges_engine.kernel.search.move_picker import begin_picking, next_child, store_killer
from gyges_engine.kernel.search.parameters import PLY
from gyges_engine.kernel.search.reductions import depths_for, shortlist_for
from gyges_engine.kernel.search.repetition import can_repeat, context_at, is_repetition
from gyges_engine.kernel.search.table import (
    EXACT,
    LOWER,
    NO_ENTRY,
    UPPER,
    bound_of,
    depth_of,
    key_of,
    make_entry,
    move_of,
    probe,
    proves_loss,
    proves_win,
    score_of,
    store,
)
from gyges_engine.kernel.search.workspace import (
    MAX_PLY,
    Node,
    Shared,
    Worker,
    board_of,
    must_stop,
    record,
)


@inline
def _known_range(tt_entry: int, ply: int) -> tuple[int, int]:
    """The scores that are still possible, whatever the depth.

    At worst the mover is careless now, and at best he scores with his next move but one. A proof
    in the table narrows this, which is what makes a win's distance count down from move to move.
    """
    floor = score_of(tt_entry, ply) if proves_win(tt_entry) else ply + 2 - WIN
    ceiling = score_of(tt_entry, ply) if proves_loss(tt_entry) else WIN - ply - 3
    return floor, ceiling


@inline
def _settles(tt_entry: int, ply: int, depth: int, beta: int) -> bool:
    """Whether an entry answers the null-window question: is the score at least beta?

    An estimate does not say whether there is a shorter win, as its search pruned far more.
    """
    score = score_of(tt_entry, ply)
    if abs(beta) >= PROVEN and abs(score) < PROVEN:
        return False
    needed = LOWER if score >= beta else UPPER
    return bound_of(tt_entry) & needed != 0 and depth_of(tt_entry) >= depth


@inline
def _score_to_store(score: int, alpha: int, beta: int) -> int:
    """Where a shorter win was sought in vain, the window's edge, which `_settles` accepts."""
    if alpha >= PROVEN:
        return max(score, alpha)
    return min(score, beta) if beta <= -PROVEN else score


@inline
def _extend_pv(node: Node, move: int, below: Node) -> None:
    node.pv[0] = move
    for number in range(below.pv_length):
        node.pv[number + 1] = below.pv[number]
    node.pv_length = below.pv_length + 1


@recursive
def search(worker: Worker, shared: Shared, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The score of `worker.path[ply]`, fail-soft. It means nothing once `worker.stopped`."""
    node = worker.path[ply]
    node.pv_length = 0
    worker.nodes += 1
    worker.deepest_ply = max(worker.deepest_ply, ply)
    if must_stop(worker, shared) or (is_repetition(worker, shared, ply) and ply > 0):
        return DRAW

    board, on_pv = board_of(node), beta - alpha > 1
    key = key_of(board, context_at(shared, ply))
    tt_entry = probe(shared.table, key)
    tt_move = worker.root_moves[0] if ply == 0 and worker.root_count else move_of(tt_entry)
    is_plain = shared.exhaustive or ply == 0
    if is_plain:
        tt_entry = NO_ENTRY
    floor, ceiling = _known_range(tt_entry, ply)
    if ply > 0 and (floor >= beta or ceiling <= alpha):
        return floor if floor >= beta else ceiling
    if not on_pv and _settles(tt_entry, ply, depth, beta):
        return score_of(tt_entry, ply)
    if depth <= 0 or ply == MAX_PLY - 1:
        return max(floor, min(node.estimate, ceiling))

    generate(board, shared.rules, node.sets)
    if not node.sets.starts:
        return DRAW
    low, high = max(alpha, floor - 1), min(beta, ceiling)
    node.quota, node.margin = shortlist_for(shared, depth, low, on_pv)
    node.cut_off_floor = INFINITY if on_pv or ply == 0 else beta - shared.parameters.killer_margin
    begin_picking(node, tt_move)
    # A root that is given its moves takes no move from the table. So that it forgets no proof,
    # its first pass looks every child up.
    prunes = not (shared.exhaustive or (ply == 0 and worker.root_count and depth <= PLY))
    expected = expectation(shared.parameters, node.evaluation, tt_entry)
    below, best, best_move, top_move = worker.path[ply + 1], -INFINITY, tt_move, tt_move
    while True:
        child = next_child(worker, shared, node, ply, best <= -PROVEN)
        if child == NO_CHILD:
            break
        move, evaluation, is_first = move_in(child), evaluation_in(child), best == -INFINITY
        as_leaf = evaluation if is_plain else estimate(shared.parameters, evaluation, expected)
        reduced, full, later = depths_for(shared, node, child, as_leaf, depth, low, beta, on_pv)
        if reduced <= 0 and as_leaf <= low and node.rank > 0 and prunes:
            best = max(best, as_leaf)
            if later <= 0:
                break  # The children that follow look worse still.
            continue

        below.lo, below.hi = play(board, move)
        below.evaluation, below.estimate, below.threatened = -evaluation, -as_leaf, threatens(child)
        score = INFINITY
        if not is_first:
            score = -search(worker, shared, ply + 1, reduced, -low - 1, -low)
            if score > low and full > max(reduced, 0):
                score = -search(worker, shared, ply + 1, full, -low - 1, -low)
        if is_first or low < score < high:
            score = -search(worker, shared, ply + 1, full, -high, -low)
        if worker.stopped:
            if ply == 0 and not is_first and best <= -PROVEN:
                # Every move so far loses. That proves nothing about this one, so it is the best.
                node.pv[0], node.pv_length, worker.root_score = move, 1, evaluation
            return DRAW

        if score > best:
            best, top_move = score, move
        if score > low:
            low, best_move = score, move
            _extend_pv(node, move, below)
            if ply == 0:
                worker.root_score = score
            if score >= high:
                store_killer(node, move)
                break

    best = max(floor, min(best if is_plain else hedged(shared.parameters, best, beta), ceiling))
    if best < DRAW and shared.drawn_count and ply > 0 and can_repeat(shared, node, ply):
        best = DRAW
    if ply > 0 or not worker.root_count:
        bound = LOWER if best >= beta else UPPER if best <= alpha else EXACT
        if ply > 0:
            record(worker.recorder, node)
        # Among moves that all fail low none is known to be best, but a lost line needs its defence.
        kept = top_move if best <= -PROVEN else best_move
        store(
            shared.table,
            key,
            make_entry(kept, _score_to_store(best, alpha, beta), ply, depth, bound),
        )
    return best
