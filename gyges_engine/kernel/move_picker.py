"""The order in which a node tries its moves: the table's move, then the rest by evaluation.

Careless moves are never tried, so no node below the root has a win in one. A *child* is one int32
that sorts by merit:

    bits 19-31   the evaluation of the board that it leads to, for the mover
    bit  18      whether it threatens to win
    bits  0-17   the move
"""

from gyges_engine.kernel import hand_written, network
from gyges_engine.kernel.board import Board, turned
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.flood import reach
from gyges_engine.kernel.intrinsics import bits
from gyges_engine.kernel.movegen import MoveSets, contains
from gyges_engine.kernel.moves import MOVE_BITS, MOVE_MASK, NO_MOVE, is_goal, play
from gyges_engine.kernel.parries import remove_careless
from gyges_engine.kernel.siblings import Siblings, touches_goal
from gyges_engine.kernel.stems import child_board, child_move, grow_stems, pad
from gyges_engine.kernel.structs import Ints
from gyges_engine.kernel.threats import can_win
from gyges_engine.kernel.vectors import highest_below, load, store
from gyges_engine.kernel.workspace import Node, Shared, Worker, board_of

NO_CHILD = -(1 << 31)
_ABOVE_ALL = (1 << 31) - 1
_EVALUATION_SHIFT = MOVE_BITS + 1
_STRIDE = 16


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


@inline
def first_child(worker: Worker, shared: Shared, node: Node, hint: int, ply: int) -> int:
    """A good hint often ends the node, and saves evaluating some 150 boards."""
    board, rules = board_of(node), shared.rules
    node.child_count = -1
    if hint != NO_MOVE and is_playable(board, rules, node.sets, hint):
        node.hint = hint
        return hint | touches_goal(reach(turned(play(board, hint)), rules)) << MOVE_BITS
    node.hint = NO_MOVE
    return next_child(worker, shared, node, ply)


@helper
def next_child(worker: Worker, shared: Shared, node: Node, ply: int) -> int:
    """Few children are ever reached, so each is found by a vector scan and none are sorted."""
    if node.child_count < 0:
        _expand(worker, shared, node, ply)
        node.best_child = node.last_child = next_below(node, _ABOVE_ALL)
    else:
        node.last_child = next_below(node, node.last_child)
    if node.last_child != NO_CHILD and move_in(node.last_child) == node.hint:
        node.last_child = next_below(node, node.last_child)
    return node.last_child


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
    evaluate(siblings, shared, shared.rules)
    for first in range(0, count, _STRIDE):
        merit = -load(siblings.scores, first, _STRIDE) << _EVALUATION_SHIFT
        threat = load(siblings.threatened, first, _STRIDE) << MOVE_BITS
        store(children, first, merit | threat | load(children, first, _STRIDE))
    store(children, count, load(children, 0, _STRIDE) & 0 | NO_CHILD)


@inline
def list_safe_children(
    worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints
) -> int:
    """Put the boards in the worker's siblings, and their moves in `moves`."""
    stems, siblings = worker.stems, worker.siblings
    grow_stems(board, sets, True, stems)
    remove_careless(stems, rules, worker.sieve)
    count = 0
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            siblings.lo[count], siblings.hi[count] = child_board(stems, stem, target)
            moves[count] = child_move(stems, stem, target)
            count += 1
    return count


@inline
def evaluate(siblings: Siblings, shared: Shared, rules: int) -> None:
    pad(siblings.lo, siblings.hi, siblings.count)
    if shared.network.blocks:
        network.evaluate(shared.network, siblings, rules)
    else:
        hand_written.evaluate(siblings, rules)
