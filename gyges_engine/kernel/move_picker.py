"""The order in which a node tries its moves: a few guesses, then the rest by evaluation.

Careless moves are never tried, so no node below the root has a win in one. A *child* is one int32
that sorts by merit:

    bits 19-31   the evaluation of the board that it leads to, for the mover
    bit  18      whether it threatens to win
    bits  0-17   the move
"""

from gyges_engine.kernel import hand_written, network
from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.intrinsics import bits
from gyges_engine.kernel.movegen import MoveSets, contains
from gyges_engine.kernel.moves import MOVE_BITS, MOVE_MASK, is_goal, play
from gyges_engine.kernel.parries import remove_careless
from gyges_engine.kernel.scores import MAX_EVALUATION
from gyges_engine.kernel.siblings import Siblings
from gyges_engine.kernel.stems import child_board, grow_stems, pad, plain_move, replacement
from gyges_engine.kernel.structs import Ints
from gyges_engine.kernel.threats import can_win
from gyges_engine.kernel.vectors import highest_below, load, store
from gyges_engine.kernel.workspace import KILLERS, Node, Shared, Worker, board_of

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
def guess(worker: Worker, shared: Shared, node: Node, hint: int, killer_floor: int) -> None:
    """Begin with the hint, and any killers that evaluate to `killer_floor` or more.

    A good guess ends the node, and saves testing and evaluating all the other children.
    """
    board, siblings, guesses = board_of(node), worker.siblings, node.guesses
    count = 0
    for number in range(KILLERS + 1 if killer_floor <= MAX_EVALUATION else 1):
        move = node.killers[number - 1] if number else hint
        if (number == 0 or move != hint) and is_playable(board, shared.rules, node.sets, move):
            guesses[count] = move
            siblings.lo[count], siblings.hi[count] = play(board, move)
            count += 1
    siblings.count = count
    worker.nodes += count
    evaluate(siblings, shared, shared.rules)
    node.guess_count = node.guesses_tried = 0
    node.rank = -1
    for number in range(count):
        move, evaluation = guesses[number], -siblings.scores[number]
        guesses[node.guess_count] = _child(evaluation, siblings.threatened[number], move)
        node.guess_count += move == hint or evaluation >= killer_floor


@inline
def remember_killer(node: Node, move: int) -> None:
    if move != node.killers[0]:
        node.killers[1], node.killers[0] = node.killers[0], move


@helper
def next_child(worker: Worker, shared: Shared, node: Node, ply: int) -> int:
    """Few children are ever reached, so each is found by a vector scan and none are sorted."""
    if node.guesses_tried < node.guess_count:
        node.guesses_tried += 1
        return node.guesses[node.guesses_tried - 1]
    if node.rank < 0:
        _expand(worker, shared, node, ply)
        node.last_child = ABOVE_ALL
    while True:
        node.last_child = child = next_below(node, node.last_child)
        node.rank += 1
        if node.rank == 0:
            node.best_evaluation = evaluation_in(child)
        if not _was_guessed(node, child):
            return child


@inline
def _was_guessed(node: Node, child: int) -> bool:
    found = False
    for number in range(node.guess_count):
        found |= node.guesses[number] == child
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
    evaluate(siblings, shared, shared.rules)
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


@inline
def evaluate(siblings: Siblings, shared: Shared, rules: int) -> None:
    pad(siblings.lo, siblings.hi, siblings.count)
    if shared.network.blocks:
        network.evaluate(shared.network, siblings, rules)
    else:
        hand_written.evaluate(siblings, rules)
