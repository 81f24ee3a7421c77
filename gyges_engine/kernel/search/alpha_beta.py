"""Principal variation search. Iterative deepening, aspiration and the clock are in `engine/`.

Only safe moves are searched, so there is no quiescence search: no node has a win in one. Null
moves, ProbCut's own search, multi-cut, singular extensions and correction history are absent,
because none of them brought the scores nearer to those of a far longer search.
"""

from gyges_engine.kernel.eval.scores import DRAW, INFINITY, MAX_EVALUATION, PROVEN, WIN
from gyges_engine.kernel.jit.decorators import inline, recursive
from gyges_engine.kernel.movegen.moves import NO_MOVE, play
from gyges_engine.kernel.search import abdada
from gyges_engine.kernel.search.best_child_cache import prefetch_best_child, save_best_child
from gyges_engine.kernel.search.children import (
    NO_CHILD,
    evaluated_move,
    evaluation_in,
    sharpness_in,
    threatens,
)
from gyges_engine.kernel.search.estimates import blend_fail_high, child_estimate, expectation
from gyges_engine.kernel.search.move_picker import (
    begin_picking,
    end_picking,
    pick_root_moves,
    set_board,
    store_killer,
)
from gyges_engine.kernel.search.parameters import PLY
from gyges_engine.kernel.search.reductions import (
    extension,
    is_rest_futile,
    late_move_reduction,
    probably_cuts_off,
    raised_alpha,
    shortlist_limits,
    surplus_reduction,
)
from gyges_engine.kernel.search.repetition import (
    context_at,
    draw_score,
    is_repetition,
    repeating_move,
)
from gyges_engine.kernel.search.shortlist import legal_moves
from gyges_engine.kernel.search.table import (
    EXACT,
    LOWER,
    NO_ENTRY,
    UPPER,
    bound_of,
    is_cut_off,
    key_of,
    make_entry,
    move_of,
    probe,
    proves_loss,
    proves_win,
    score_of,
    store,
)
from gyges_engine.kernel.search.thread import MAX_PLY, SearchThread, update_pv
from gyges_engine.kernel.search.workspace import Shared, must_stop


@recursive
def search(
    thread: SearchThread, shared: Shared, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """The fail-soft score of `thread.path[ply]`. It means nothing once the worker has stopped."""
    worker, node, parameters = thread.worker, thread.path[ply], shared.parameters
    board, picker = node.board, node.picker
    is_root, on_pv = ply == 0, beta - alpha > 1
    has_root_moves = is_root and thread.root_count != 0

    # Step 1. Count the node, and return if the search is stopped or the board is a repetition.
    node.pv_length = 0
    worker.nodes += 1
    thread.deepest_ply = max(thread.deepest_ply, ply)
    if shared.threads > 1 and worker.nodes >= thread.next_poll:
        abdada.poll_the_path(thread, shared, ply)
    if must_stop(worker, shared) or (is_repetition(thread, shared, ply) and not is_root):
        return draw_score(shared, ply)

    # Step 2. Transposition table lookup. The root must find a move, so it uses no stored score.
    key = key_of(board, context_at(shared, ply))
    if depth > 0:
        prefetch_best_child(shared, board)
    tt_entry = probe(shared.table, key)
    tt_move = thread.root_moves[0] if has_root_moves else move_of(tt_entry)
    if is_root:
        tt_entry = NO_ENTRY

    # Step 3. Mate distance pruning, with the bounds that a proof in the table adds.
    floor, ceiling = _proven_bounds(tt_entry, ply)
    if not is_root and (floor >= beta or ceiling <= alpha):
        return floor if floor >= beta else ceiling

    # Step 4. Transposition table cut-off, and ProbCut by a shallower entry.
    if not on_pv and is_cut_off(tt_entry, ply, depth, beta):
        return score_of(tt_entry, ply)
    if not on_pv and probably_cuts_off(parameters, tt_entry, depth, beta):
        return (score_of(tt_entry, ply) + beta) // 2

    # Step 5. A leaf returns the estimate that its parent gave it.
    if depth <= 0 or ply == MAX_PLY - 1:
        return max(floor, min(node.estimate, ceiling))

    # Step 6. A player who has no move draws.
    starts = set_board(picker, board, shared.rules)
    if not starts:
        return draw_score(shared, ply)

    # Step 7. Start the move picker. Its shortlist is the late-move pruning that saves most time.
    low, high = max(alpha, floor - 1), min(beta, ceiling)
    quota, margin = shortlist_limits(parameters, depth, low, on_pv)
    early = INFINITY if on_pv or is_root else beta
    killer_floor = early - parameters.killer_margin if tt_entry == NO_ENTRY else INFINITY
    floors = killer_floor, early - parameters.favourite_margin
    begin_picking(picker, tt_move, floors, quota, margin)
    if is_root:
        pick_root_moves(picker, thread.root_moves, thread.root_count)
    # A root with given moves takes no move from the table. At depth 1 it enters every child, so
    # that it finds the proofs which the table holds for them.
    may_prune = not (has_root_moves and depth <= PLY)
    expected = expectation(parameters, node.estimate, tt_entry)
    below, best, best_move, top_move = thread.path[ply + 1], -INFINITY, tt_move, tt_move
    node.depth, node.beta, node.on_pv, node.deferred.count = depth, beta, on_pv, 0
    node.failed_low = not on_pv and bound_of(tt_entry) == UPPER and score_of(tt_entry, ply) <= low

    while True:
        # Step 8. Pick the next move, and estimate its score without a search.
        child, rank, may_defer = abdada.next_move(worker, shared, node, best <= -PROVEN)
        if child == NO_CHILD:
            break
        move, evaluation = evaluated_move(child, starts), evaluation_in(child)
        estimate = evaluation if is_root else child_estimate(parameters, child, expected)

        # Step 9. Extensions. Threats, forced moves and sharp boards decide games. A runner-up, and
        # a move that beats alpha by surprise, would overturn what was expected of the node.
        is_first, is_open = best == -INFINITY, not is_root and abs(low) < MAX_EVALUATION
        is_runner_up = is_open and not is_first and rank <= 1
        surprise = evaluation - expected if is_open and expected <= low < estimate else 0
        full_depth = depth - PLY + extension(parameters, node, child, is_runner_up, surprise)

        # Step 10. Reverse futility, as a reduction: a move far above beta needs less confirming.
        if not on_pv and beta >= -MAX_EVALUATION:
            full_depth -= surplus_reduction(parameters, evaluation, beta)

        reduced_depth = full_depth
        if rank > 0:
            # Step 11. Late move reductions, by rank and by how far the move trails.
            reduced_depth -= late_move_reduction(parameters, node, rank, child, estimate, low)

            # Step 12. Futility pruning: no depth is left, and the estimate does not beat alpha.
            if reduced_depth <= 0 and estimate <= low and may_prune:
                best = best if node.pv_length else max(best, estimate)
                if is_rest_futile(parameters, node, rank, child, estimate, low):
                    end_picking(picker)
                continue

        # Step 13. Make the move. Boards are copied, so it is never unmade.
        below.board, below.estimate = play(board, move), -estimate
        below.threatened, below.sharpness = threatens(child), sharpness_in(child)

        # Step 14. Leave a younger brother for later, if another thread is searching him now.
        is_divided = shared.threads > 1 and not is_first and reduced_depth > 0
        if is_divided and not abdada.claim(shared, node, below.board, child, rank, may_defer):
            continue

        # Step 15. Search with a null window at the reduced depth, then at the full depth if that
        # beats alpha. The first move, and one that falls inside the window, gets the full window.
        score = INFINITY
        if not is_first:
            score = -search(thread, shared, ply + 1, reduced_depth, -low - 1, -low)
            if is_divided:  # Other threads may now help with a re-search.
                abdada.release(shared, below.board)
            if score > low and full_depth > max(reduced_depth, 0):
                score = -search(thread, shared, ply + 1, full_depth, -low - 1, -low)
        if is_first or low < score < high:
            score = -search(thread, shared, ply + 1, full_depth, -high, -low)
        if worker.stopped:
            if thread.finished_ply == ply and not is_root:  # Another thread has the result.
                thread.finished_ply, worker.stopped = 0, False
                return thread.finished_score
            if is_root and not is_first and best <= -PROVEN:
                # Every move so far is proven to lose, and this one is not, so it is the best.
                node.pv[0], node.pv_length, thread.root_score = move, 1, evaluation
            return DRAW

        # Step 16. Check for a new best move, and for a beta cut-off. Once there is a line, a move
        # that fails low has only a bound, which may lie within the margin above the line's score.
        if score > best and (score > low or not node.pv_length):
            best, top_move = score, move
        if score > low:
            best_move = move
            save_best_child(shared, board, child)
            update_pv(node, move, below)
            if is_root:
                thread.root_score = score
            if score >= high:
                store_killer(picker, move)
                break
            low = raised_alpha(parameters, score, high)

    # Step 17. Fail-high blending. A node with no safe move gets `floor`, which is a loss in two.
    if not is_root:
        best = blend_fail_high(parameters, node, best)
    best = max(floor, min(best, ceiling))

    # Step 18. A mover who stands worse takes a draw by repetition, if any move gives one.
    if shared.drawn_count and best < draw_score(shared, ply) and not is_root:
        move = repeating_move(shared, board, legal_moves(picker.shortlist, shared.rules), ply)
        if move != NO_MOVE:
            best, node.pv[0], node.pv_length = draw_score(shared, ply), move, 1

    # Step 19. Store the result. After a fail-low no move is known to be best, so the table's move
    # stays, except that a proven loss keeps its longest defence.
    if not has_root_moves:
        bound = LOWER if best >= beta else UPPER if best <= alpha else EXACT
        kept = top_move if best <= -PROVEN else best_move
        entry = make_entry(kept, _score_to_store(best, alpha, beta), ply, depth, bound)
        store(shared.table, key, entry)
    return best


@inline
def _proven_bounds(tt_entry: int, ply: int) -> tuple[int, int]:
    """The lowest and the highest score that the node can have, at any depth.

    At worst the mover loses in two plies, and at best he wins in three. A proof in the table
    narrows this range, which makes a win's distance count down from move to move.
    """
    floor = score_of(tt_entry, ply) if proves_win(tt_entry) else ply + 2 - WIN
    ceiling = score_of(tt_entry, ply) if proves_loss(tt_entry) else WIN - ply - 3
    return floor, ceiling


@inline
def _score_to_store(score: int, alpha: int, beta: int) -> int:
    """A failed search for a shorter win stores the window's edge, so that it can cut off later."""
    if alpha >= PROVEN:
        return max(score, alpha)
    return min(score, beta) if beta <= -PROVEN else score
