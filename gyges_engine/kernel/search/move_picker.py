"""The order in which a node tries its moves. It has three stages:

1. the table's move;
2. the killers, if they look good enough to cut off;
3. every other safe move, best evaluation first. Only now are they listed and evaluated.

Careless moves are never tried, so no node below the root has a win in one. A *child* is one int32
that sorts by merit:

    bits 19-31   the evaluation of the board that it leads to, for the mover
    bit  18      whether it threatens to win
    bits  0-17   the move
"""

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bits
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.vectors import highest_below, load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets, contains
from gyges_engine.kernel.movegen.moves import MOVE_BITS, MOVE_MASK, is_goal, play
from gyges_engine.kernel.movegen.safe_children import remove_careless
from gyges_engine.kernel.movegen.stems import child_board, grow_stems, plain_move, replacement
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search.workspace import KILLERS, Node, Shared, Worker, board_of

NO_CHILD = -(1 << 31)
ABOVE_ALL = (1 << 31) - 1
_EVALUATION_SHIFT = MOVE_BITS + 1
_STRIDE = 16


@inline
def _child(evaluation: int, threat: int, move: int) -> int:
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
def pick_early(worker: Worker, shared: Shared, node: Node, tt_move: int, killer_floor: int) -> None:
    """Begin with the table's move, and any killers that evaluate to `killer_floor` or more.

    A cut-off by one of them saves testing and evaluating all the other children.
    """
    board, siblings, early = board_of(node), worker.siblings, node.early
    count = 0
    for number in range(KILLERS + 1 if killer_floor <= MAX_EVALUATION else 1):
        move = node.killers[number - 1] if number else tt_move
        if (number == 0 or move != tt_move) and is_playable(board, shared.rules, node.sets, move):
            early[count] = move
            siblings.lo[count], siblings.hi[count] = play(board, move)
            count += 1
    siblings.count = count
    worker.nodes += count
    evaluate(shared.network, siblings, shared.rules)
    node.early_count = node.early_tried = 0
    node.rank = -1
    for number in range(count):
        move, evaluation = early[number], -siblings.scores[number]
        early[node.early_count] = _child(evaluation, siblings.threatened[number], move)
        node.early_count += move == tt_move or evaluation >= killer_floor


@inline
def store_killer(node: Node, move: int) -> None:
    if move != node.killers[0]:
        node.killers[1], node.killers[0] = node.killers[0], move


@helper
def next_child(worker: Worker, shared: Shared, node: Node, ply: int) -> int:
    """Few children are ever reached, so each is found by a vector scan and none are sorted."""
    if node.early_tried < node.early_count:
        node.early_tried += 1
        return node.early[node.early_tried - 1]
    if node.rank < 0:
        _expand(worker, shared, node, ply)
        node.last_child = ABOVE_ALL
    while True:
        node.last_child = child = next_below(node, node.last_child)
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


@inline
def next_below(node: Node, limit: int) -> int:
    best = NO_CHILD
    for first in range(0, node.child_count, _STRIDE):
        best = max(best, highest_below(load(node.children, first, _STRIDE), limit))
    return best


@inline
def _expand(worker: Worker, shared: Shared, node: Node, ply: int) -> None:
    siblings, children = worker.siblings, node.children
    if ply == 0 and worker.root_count:
        count = worker.root_count
        for number in range(count):
            children[number] = move = worker.root_moves[number]
            siblings.lo[number], siblings.hi[number] = play(board_of(node), move)
    else:
        count = list_safe_children(worker, shared.rules, board_of(node), node.sets, children)
    siblings.count = node.child_count = count
    worker.nodes += count
    evaluate(shared.network, siblings, shared.rules)
    for first in range(0, count, _STRIDE):
        evaluations = -load(siblings.scores, first, _STRIDE)
        threats, moves = load(siblings.threatened, first, _STRIDE), load(children, first, _STRIDE)
        store(children, first, _child(evaluations, threats, moves))
    store(children, count, load(children, 0, _STRIDE) & 0 | NO_CHILD)


@inline
def list_safe_children(
    worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints
) -> int:
    """Put the boards in the worker's siblings, and their moves in `moves`."""
    stems, siblings = worker.stems, worker.siblings
    grow_stems(board, sets, stems)
    worker.nodes += remove_careless(stems, rules, worker.sieve)
    count = 0
    for stem in range(stems.count):
        plain, replaced = stems.plain[stem], stems.replaced[stem]
        for target in bits(stems.targets[stem]):
            siblings.lo[count], siblings.hi[count] = child_board(stems, stem, target)
            if target & plain:
                moves[count] = plain_move(stems, stem, target)
            else:
                moves[count] = replacement(stems, stem, replaced, target)
            count += 1
    return count
