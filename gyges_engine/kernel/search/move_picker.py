"""The order in which a node tries its moves. Each stage is reached only if none before cut off:

1. TABLE: the table's move.
2. KILLERS: those that look good enough.
3. FAVOURITE: the safe moves are listed and scored by the policy. Its first few are evaluated, and
   the best is tried if it looks good enough.
4. SHORTLIST: more are evaluated in the policy's order, and all those are tried, best first.
5. REST: all others are evaluated and tried, but only if every move so far is proven to lose.

A cut-off by one of the first three, the *early* moves, saves evaluating all the other children.
"""

from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    NO_CHILD,
    evaluate_moves,
    evaluation_in,
    is_playable,
    next_below,
)
from gyges_engine.kernel.search.listings import expect_listing
from gyges_engine.kernel.search.shortlist import close_shortlist, lengthen, open_shortlist
from gyges_engine.kernel.search.workspace import KILLERS, Node, Shared, Worker, board_of

_TABLE, _KILLERS, _FAVOURITE, _SHORTLIST, _TRYING, _REST = range(6)


@inline
def begin_picking(node: Node, tt_move: int) -> None:
    node.stage, node.rank, node.tt_move = _TABLE, -1, tt_move
    node.early_count = node.early_tried = 0


@inline
def store_killer(node: Node, move: int) -> None:
    if move != node.killers[0]:
        node.killers[1], node.killers[0] = node.killers[0], move


@helper
def next_child(worker: Worker, shared: Shared, node: Node, ply: int, all_lose: bool) -> int:
    while node.early_tried == node.early_count and node.stage < _TRYING:
        if node.stage == _TABLE:
            _add_table_move(worker, shared, node)
        elif node.stage == _KILLERS:
            expect_listing(worker, board_of(node))
            _add_killers(worker, shared, node)
        elif node.stage == _FAVOURITE:
            open_shortlist(worker, shared, node, ply)
            _add_favourite(worker, shared, node)
        else:
            node.last_child = ABOVE_ALL
            if node.is_ranked:
                lengthen(worker, shared, node, node.quota, node.policy_floor)
                close_shortlist(worker, shared, node)
        node.stage += 1
    if node.early_tried < node.early_count:
        node.early_tried += 1
        return node.early[node.early_tried - 1]
    while True:
        node.last_child = child = next_below(node.children, node.child_count, node.last_child)
        if child == NO_CHILD and all_lose and node.stage == _TRYING and node.is_ranked:
            _take_the_rest(worker, shared, node)
            continue
        node.rank += 1
        if node.rank == 0:
            node.best_evaluation = evaluation_in(child)
        if not _was_early(node, child):
            return child


@inline
def _add_table_move(worker: Worker, shared: Shared, node: Node) -> None:
    board = board_of(node)
    if is_playable(board, shared.rules, node.sets, node.tt_move):
        node.children[0] = node.tt_move
        evaluate_moves(worker, shared, board, node.children, 1)
        worker.nodes += 1
        _add(node, node.children[0])


@inline
def _add_killers(worker: Worker, shared: Shared, node: Node) -> None:
    board, count = board_of(node), 0
    for number in range(KILLERS if node.cut_off_floor <= MAX_EVALUATION else 0):
        node.children[count] = move = node.killers[number]
        count += move != node.tt_move and is_playable(board, shared.rules, node.sets, move)
    evaluate_moves(worker, shared, board, node.children, count)
    worker.nodes += count
    for number in range(count):
        if evaluation_in(node.children[number]) >= node.cut_off_floor:
            _add(node, node.children[number])


@inline
def _add_favourite(worker: Worker, shared: Shared, node: Node) -> None:
    if node.is_ranked and node.cut_off_floor <= MAX_EVALUATION:
        lengthen(worker, shared, node, shared.parameters.favourites, node.policy_floor)
        child = next_below(node.children, node.child_count, ABOVE_ALL)
        looks_good = child != NO_CHILD and evaluation_in(child) >= node.cut_off_floor
        if looks_good and not _was_early(node, child):
            _add(node, child)


@inline
def _take_the_rest(worker: Worker, shared: Shared, node: Node) -> None:
    tried = node.child_count
    lengthen(worker, shared, node, MAX_MOVES, NO_CHILD)
    for number in range(tried):
        node.children[number] = NO_CHILD
    node.stage, node.last_child = _REST, ABOVE_ALL


@inline
def _add(node: Node, child: int) -> None:
    node.early[node.early_count] = child
    node.early_count += 1


@inline
def _was_early(node: Node, child: int) -> bool:
    found = False
    for number in range(node.early_count):
        found |= node.early[number] == child
    return found
