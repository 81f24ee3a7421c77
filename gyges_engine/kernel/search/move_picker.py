"""The order in which a node tries its moves. Each stage is reached only if none before cut off:

1. EARLY: the table's move, and the killers if they look good enough.
2. FAVOURITE: the safe moves are listed and scored by the policy. Its first few are evaluated, and
   the best is tried if it looks good enough.
3. SHORTLIST: more are evaluated in the policy's order, and all those are tried, best first.
4. REST: all others are evaluated and tried, but only if every move so far is proven to lose.

Without a policy, at the root, or with few safe moves, all of them are on the shortlist.

Careless moves are never tried, so no node below the root has a win in one. A *child* is one int32
that sorts by merit:

    bits 19-31   the evaluation of the board that it leads to, for the mover, or the policy's score
    bit  18      whether it threatens to win
    bits  0-17   the move
"""

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.policy import score_children
from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, tail
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.vectors import highest_below, load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets, contains
from gyges_engine.kernel.movegen.moves import MAX_MOVES, MOVE_BITS, MOVE_MASK, is_goal, play
from gyges_engine.kernel.movegen.safe_children import remove_careless
from gyges_engine.kernel.movegen.stems import child_board, grow_stems, plain_move, replacement
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search.workspace import KILLERS, Node, Shared, Worker, board_of

NO_CHILD = -(1 << 31)
ABOVE_ALL = (1 << 31) - 1
_EVALUATION_SHIFT = MOVE_BITS + 1
_STRIDE = 16
_EARLY, _FAVOURITE, _SHORTLIST, _REST = range(4)


@inline
def pack_child(evaluation: int, threat: int, move: int) -> int:
    return evaluation << _EVALUATION_SHIFT | threat << MOVE_BITS | move


@inline
def move_in(child: int) -> int:
    return child & MOVE_MASK


@inline
def threatens(child: int) -> bool:
    return child >> MOVE_BITS & 1 != 0


@inline
def evaluation_in(child: int) -> int:
    return child >> _EVALUATION_SHIFT


@helper
def is_playable(board: Board, rules: int, sets: MoveSets, move: int) -> bool:
    """Whether a move of unknown origin is one that the search could have chosen."""
    return contains(sets, move) and not is_goal(move) and not can_win(play(board, move), rules)


@helper
def pick_early(worker: Worker, shared: Shared, node: Node, tt_move: int) -> None:
    """Begin with the table's move, and any killers that evaluate to `cut_off_floor` or more.

    A cut-off by one of them saves testing and evaluating all the other children.
    """
    board, siblings, early = board_of(node), worker.siblings, node.early
    count = 0
    for number in range(KILLERS + 1 if node.cut_off_floor <= MAX_EVALUATION else 1):
        move = node.killers[number - 1] if number else tt_move
        if (number == 0 or move != tt_move) and is_playable(board, shared.rules, node.sets, move):
            early[count] = move
            siblings.lo[count], siblings.hi[count] = play(board, move)
            count += 1
    siblings.count = count
    worker.nodes += count
    evaluate(shared.network, siblings, shared.rules)
    node.early_count = node.early_tried = 0
    node.stage, node.rank = _EARLY, -1
    for number in range(count):
        move, evaluation = early[number], -siblings.scores[number]
        early[node.early_count] = pack_child(evaluation, siblings.threatened[number], move)
        node.early_count += move == tt_move or evaluation >= node.cut_off_floor


@inline
def store_killer(node: Node, move: int) -> None:
    if move != node.killers[0]:
        node.killers[1], node.killers[0] = node.killers[0], move


@helper
def next_child(worker: Worker, shared: Shared, node: Node, ply: int, all_lose: bool) -> int:
    """Few children are ever reached, so each is found by a vector scan and none are sorted."""
    if node.early_tried < node.early_count:
        node.early_tried += 1
        return node.early[node.early_tried - 1]
    if node.stage == _EARLY:
        node.stage = _FAVOURITE
        _list_candidates(worker, shared, node, ply)
        if node.candidate_count and node.cut_off_floor <= MAX_EVALUATION:
            _evaluate_next(worker, shared, node, shared.parameters.favourites, node.policy_floor)
            child = next_below(node.children, node.child_count, ABOVE_ALL)
            if (
                evaluation_in(child) >= node.cut_off_floor
                and child != NO_CHILD
                and not _was_early(node, child)
            ):
                node.early[node.early_count] = child
                node.early_tried = node.early_count = node.early_count + 1
                return child
    if node.stage == _FAVOURITE:
        node.stage, node.last_child = _SHORTLIST, ABOVE_ALL
        _evaluate_next(worker, shared, node, node.quota, node.policy_floor)
    while True:
        node.last_child = child = next_below(node.children, node.child_count, node.last_child)
        if child == NO_CHILD and all_lose and node.stage == _SHORTLIST and node.candidate_count:
            node.stage, node.last_child, node.child_count = _REST, ABOVE_ALL, 0
            _evaluate_next(worker, shared, node, MAX_MOVES, NO_CHILD)
            continue
        node.rank += 1
        if node.rank == 0:
            node.best_evaluation = evaluation_in(child)
        if not _was_early(node, child):
            return child


@inline
def _was_early(node: Node, child: int) -> bool:
    found = False
    for number in range(node.early_count):
        found |= node.early[number] == child
    return found


@helper
def next_below(children: Ints, count: int, limit: int) -> int:
    best = NO_CHILD
    for first in range(0, count, _STRIDE):
        best = max(best, highest_below(load(children, first, _STRIDE), limit))
    return best


@inline
def _list_candidates(worker: Worker, shared: Shared, node: Node, ply: int) -> None:
    """Have the policy score the safe moves; or, if it would save nothing, evaluate them all."""
    siblings, stems, board = worker.siblings, worker.stems, board_of(node)
    node.candidate_count = node.child_count = 0
    if ply == 0 and worker.root_count:
        count = worker.root_count
        for number in range(count):
            node.children[number] = worker.root_moves[number]
    else:
        count = _list_safe_moves(worker, shared.rules, board, node.sets, node.children)
    if count <= node.quota + stems.count or ply == 0 or not shared.policy.blocks:
        _evaluate_moves(worker, shared, node, count)
        return
    worker.nodes += stems.count
    score_children(shared.policy, stems, shared.rules, siblings.scores)
    for first in range(0, count, _STRIDE):
        scores, moves = load(siblings.scores, first, _STRIDE), load(node.children, first, _STRIDE)
        store(node.candidates, first, pack_child(scores, 0, moves))
    end_list(node.candidates, count)
    node.candidate_count, node.last_candidate = count, ABOVE_ALL
    best = evaluation_in(next_below(node.candidates, count, ABOVE_ALL))
    node.policy_floor = pack_child(best - node.margin, 0, 0)


@helper
def _evaluate_next(worker: Worker, shared: Shared, node: Node, total: int, floor: int) -> None:
    """Take the next candidates above `floor`, until there are `total` children."""
    count = node.child_count
    while count < total and node.candidate_count:
        candidate = next_below(node.candidates, node.candidate_count, node.last_candidate)
        if candidate <= max(floor, NO_CHILD):
            break
        node.last_candidate, node.children[count] = candidate, move_in(candidate)
        count += 1
    _evaluate_moves(worker, shared, node, count)


@helper
def _evaluate_moves(worker: Worker, shared: Shared, node: Node, count: int) -> None:
    """Turn the bare moves that follow the children, up to `count`, into children."""
    siblings, new = worker.siblings, tail(node.children, node.child_count)
    siblings.count = count - node.child_count
    for number in range(siblings.count):
        siblings.lo[number], siblings.hi[number] = play(board_of(node), new[number])
    worker.nodes += siblings.count
    evaluate(shared.network, siblings, shared.rules)
    for first in range(0, siblings.count, _STRIDE):
        evaluations = -load(siblings.scores, first, _STRIDE)
        threats, moves = load(siblings.threatened, first, _STRIDE), load(new, first, _STRIDE)
        store(new, first, pack_child(evaluations, threats, moves))
    node.child_count = count
    end_list(node.children, count)


@inline
def end_list(children: Ints, count: int) -> None:
    store(children, count, load(children, 0, _STRIDE) & 0 | NO_CHILD)


@helper
def _list_safe_moves(worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints) -> int:
    """One move for each target that the sieve leaves in the worker's stems, in their order."""
    stems, count = worker.stems, 0
    grow_stems(board, sets, stems)
    worker.nodes += remove_careless(stems, rules, worker.sieve)
    for stem in range(stems.count):
        plain, replaced = stems.plain[stem], stems.replaced[stem]
        for target in bits(stems.targets[stem]):
            if target & plain:
                moves[count] = plain_move(stems, stem, target)
            else:
                moves[count] = replacement(stems, stem, replaced, target)
            count += 1
    return count


@inline
def list_safe_children(
    worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints
) -> int:
    """As `_list_safe_moves`, and put their boards in the worker's siblings."""
    stems, siblings, child = worker.stems, worker.siblings, 0
    count = _list_safe_moves(worker, rules, board, sets, moves)
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            siblings.lo[child], siblings.hi[child] = child_board(stems, stem, target)
            child += 1
    return count
