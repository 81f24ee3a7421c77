"""A node's safe moves. Each *child* is packed in one int32, so that the better is the greater:

    bits 19-31   the evaluation of the board that it leads to, for the mover, or the policy's score
    bit  18      whether it threatens to win
    bits  0-17   the move

All moves of a board start on one row. So a child that has been evaluated keeps its sharpness in the
three bits of that row, and `evaluated_move` puts the row back.

A move is *safe* if it leaves the opponent no win in one, and *careless* if it does. Careless moves
are never tried. Most nodes search few children, so each is found by a vector scan, without sorting.
"""

from gyges_engine.kernel.eval.architecture import CALMEST, SHARPEST
from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.vectors import highest_below, load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets, contains
from gyges_engine.kernel.movegen.moves import MOVE_BITS, MOVE_MASK, is_goal, play
from gyges_engine.kernel.movegen.safe_children import remove_careless
from gyges_engine.kernel.movegen.stems import child_board, grow_stems, move_to
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search.table import key_of, prefetch_bucket
from gyges_engine.kernel.search.workspace import Shared, Worker

NO_CHILD = -(1 << 31)
ABOVE_ALL = (1 << 31) - 1
STRIDE = 16

_EVALUATION_SHIFT = MOVE_BITS + 1
_ROW_SHIFT = 3
_START_ROW = 7 << _ROW_SHIFT
_PREFETCHED = 6


@inline
def pack_child(evaluation: int, threat: int, move: int) -> int:
    return evaluation << _EVALUATION_SHIFT | threat << MOVE_BITS | move


@inline
def move_bits(child: int) -> int:
    """These bits as they are. Use `evaluated_move` for a child that has a sharpness."""
    return child & MOVE_MASK


@inline
def evaluated_move(child: int, starts: int) -> int:
    """`starts` are the pieces on the row that moves."""
    return move_bits(child) & ~_START_ROW | bit_index(starts) & _START_ROW


@inline
def sharpness_in(child: int) -> int:
    return ((child & _START_ROW) >> _ROW_SHIFT) + CALMEST


@inline
def as_sharp_threat(child: int) -> int:
    """The child as it would be if it threatened, and had the highest level of sharpness but one."""
    return child & ~_START_ROW | pack_child(0, 1, SHARPEST - 1 - CALMEST << _ROW_SHIFT)


@inline
def threatens(child: int) -> bool:
    return child >> MOVE_BITS & 1 != 0


@inline
def evaluation_in(child: int) -> int:
    return child >> _EVALUATION_SHIFT


@helper
def is_playable(board: Board, rules: int, sets: MoveSets, move: int) -> bool:
    """Whether a move from the table or a killer is legal and safe here, and is no goal move."""
    return contains(sets, move) and not is_goal(move) and not can_win(play(board, move), rules)


@helper
def next_below(children: Ints, count: int, limit: int) -> int:
    """The greatest child below `limit`, or NO_CHILD. `end_list` must have padded the list."""
    best = NO_CHILD
    for first in range(0, count, STRIDE):
        best = max(best, highest_below(load(children, first, STRIDE), limit))
    return best


@inline
def end_list(children: Ints, count: int) -> None:
    store(children, count, load(children, 0, STRIDE) & 0 | NO_CHILD)


@helper
def list_safe_moves(worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints) -> int:
    """Write one move for each safe target of each stem. The stems stay in the worker."""
    stems, count = worker.stems, 0
    grow_stems(board, sets, stems)
    worker.nodes += remove_careless(stems, rules, worker.sieve)
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            moves[count] = move_to(stems, stem, target)
            count += 1
    return count


@inline
def list_safe_children(
    worker: Worker, rules: int, board: Board, sets: MoveSets, moves: Ints
) -> int:
    """As `list_safe_moves`, and put their boards in the worker's siblings."""
    stems, siblings, child = worker.stems, worker.siblings, 0
    count = list_safe_moves(worker, rules, board, sets, moves)
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            siblings.lo[child], siblings.hi[child] = child_board(stems, stem, target)
            child += 1
    return count


@helper
def evaluate_moves(worker: Worker, shared: Shared, board: Board, moves: Ints, count: int) -> None:
    """Pack each bare move with its evaluation, in place. This overwrites the next few items."""
    siblings = worker.siblings
    siblings.count = count
    for number in range(count):
        siblings.lo[number], siblings.hi[number] = child = play(board, moves[number])
        if number < _PREFETCHED:  # These are the likeliest to be entered.
            prefetch_bucket(shared.table, key_of(child, shared.table.context))
    evaluate(shared.network, siblings, shared.rules)
    for first in range(0, count, STRIDE):
        evaluations = -load(siblings.scores, first, STRIDE)
        threats, bare = load(siblings.threatened, first, STRIDE), load(moves, first, STRIDE)
        levels = load(siblings.sharpness, first, STRIDE) - CALMEST << _ROW_SHIFT
        store(moves, first, pack_child(evaluations, threats, bare & ~_START_ROW | levels))
