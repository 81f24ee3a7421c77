"""Games that the search plays against itself, and the boards and labels to learn from them.

The searches' *inner nodes* are read from the transposition table afterwards, so the search itself
knows nothing of training. They begin further games, and the policy learns from them. Their own
scores are not used as labels: most are lower bounds, and learning from them raised the loss.
"""

import math
from ctypes import c_int32

from gyges_engine.kernel.api.search import Memory
from gyges_engine.kernel.eval.architecture import POINTS_PER_LOGIT
from gyges_engine.kernel.jit.decorators import entry, helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, popcount, shift_right, wrapping_multiply
from gyges_engine.kernel.jit.structs import (
    Float32s,
    Floats,
    Int64s,
    Ints,
    Struct,
    array_type,
    struct,
)
from gyges_engine.kernel.movegen.board import (
    FIRST_ROW,
    ROW,
    SQUARES,
    Board,
    empty,
    occupied,
    turned,
    with_piece,
    without,
)
from gyges_engine.kernel.movegen.move_sets import MoveList, MoveSets, generate
from gyges_engine.kernel.movegen.moves import NO_MOVE, play
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search.alpha_beta import search
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    NO_CHILD,
    evaluated_move,
    list_safe_moves,
    next_below,
)
from gyges_engine.kernel.search.shortlist import Shortlist
from gyges_engine.kernel.search.table import BUCKET_WORDS, NO_ENTRY, Table, board_in_slot, depth_of
from gyges_engine.kernel.search.thread import SearchThread
from gyges_engine.kernel.search.workspace import Shared

LONGEST_GAME = 60
_WINDOW = 1000
"""So many points are a chance of 99.7%, and a label need not tell them from more."""
_TRIES_TO_BRANCH = 4096
"""This many random slots are tried for an inner node. Only an almost empty table yields none."""
_TWO_ROWS = FIRST_ROW | FIRST_ROW << ROW
_ForEachPly = array_type(c_int32, LONGEST_GAME)


@struct
class Plan(Struct):
    random_state: int
    depth: int
    """The depth of each search, in fractions of a ply."""
    exploration: float
    """The share of moves that are not the search's choice."""
    decay: float
    """The λ of TD(λ)."""
    odd_starts: float
    """The share of games that begin from scattered pieces, some of them missing."""
    two_row_starts: float
    """The share of the other set-ups that are spread over two rows."""
    branches: float
    """The share of games that begin from an inner node of an earlier game's search."""
    random_plies: int
    """Any other game begins with up to so many random safe moves."""
    decisive: int
    resignation: float
    """The chance that a game ends at a board whose score lies beyond ±`decisive`."""


@inline
def _random(plan: Plan) -> float:
    """xorshift64*, from 0 up to 1. Numba's own generator would not follow a task's seed alone."""
    state = plan.random_state
    state ^= shift_right(state, 12)
    state ^= state << 25
    plan.random_state = state = state ^ shift_right(state, 27)
    return shift_right(wrapping_multiply(state, 0x2545F4914F6CDD1D), 11) / (1 << 53)


@helper
def _any_of(plan: Plan, squares: int) -> int:
    skip = int(_random(plan) * popcount(squares))
    for square in bits(squares):
        if skip == 0:
            return square
        skip -= 1
    return 0


@helper
def _scatter(plan: Plan, board: Board, squares: int) -> Board:
    """Add two pieces of each size."""
    for piece in range(6):
        board = with_piece(board, _any_of(plan, squares & empty(board)), piece // 2 + 1)
    return board


@helper
def _set_up(plan: Plan, rules: int) -> Board:
    while True:
        odd = _random(plan) < plan.odd_starts
        home = _TWO_ROWS if _random(plan) < plan.two_row_starts else FIRST_ROW
        board = Board(0, 0)
        for _ in range(2):
            board = turned(_scatter(plan, board, SQUARES if odd else home))
        for _ in range(int(_random(plan) ** 2 * 10) if odd else 0):
            board = without(board, _any_of(plan, occupied(board)))
        if not can_win(board, rules):
            return board


@inline
def _holds_inner_node(table: Table, slot: int, plan: Plan) -> bool:
    return table.words[slot] != NO_ENTRY and depth_of(table.words[slot]) < plan.depth


@helper
def _opening(thread: SearchThread, shared: Shared, plan: Plan) -> Board:
    table, rules = shared.table, shared.rules
    for _ in range(_TRIES_TO_BRANCH if _random(plan) < plan.branches else 0):
        slot = int(_random(plan) * table.buckets * BUCKET_WORDS) & ~1
        if _holds_inner_node(table, slot, plan):
            return board_in_slot(table, slot)
    board, sets, moves = _set_up(plan, rules), MoveSets(), MoveList()
    for _ in range(int(_random(plan) * (plan.random_plies + 1))):
        generate(board, rules, sets)
        count = list_safe_moves(thread.worker, rules, board, sets, moves)
        if count:
            board = play(board, moves[int(_random(plan) * count)])
    return board


@inline
def _explore(plan: Plan, moves: Shortlist) -> int:
    """A move whose rank is log-uniform, like the moves that a search looks at."""
    child = next_below(moves.children, moves.count, ABOVE_ALL)
    for _ in range(int((moves.count + 1) ** _random(plan)) - 1):
        child = next_below(moves.children, moves.count, child)
    return NO_MOVE if child == NO_CHILD else evaluated_move(child, moves.starts)


def play_games(memory: Memory, plan: Plan, lo: Ints, hi: Ints, labels: Floats) -> None:
    """Fill the arrays with the boards of games, and their movers' winning chances."""
    _play_games(SearchThread(), memory.shared, plan, lo, hi, labels)


@entry
def inner_nodes(shared: Shared, plan: Plan, lo: Int64s, hi: Int64s) -> int:
    """Write the inner nodes that the table holds, while there is room, and return their number."""
    table, count = shared.table, 0
    for slot in range(0, table.buckets * BUCKET_WORDS, 2):
        if count < len(lo) and _holds_inner_node(table, slot, plan):
            lo[count], hi[count] = board_in_slot(table, slot)
            count += 1
    return count


@entry
def _play_games(
    thread: SearchThread, shared: Shared, plan: Plan, lo: Int64s, hi: Int64s, labels: Float32s
) -> None:
    """A label is the search's score, blended with later ones while both players follow it."""
    root, followed, count = thread.path[0], _ForEachPly(), 0
    while count < len(labels):
        board, first = _opening(thread, shared, plan), count
        while count < min(len(labels), first + LONGEST_GAME):
            root.board = lo[count], hi[count] = board
            score = search(thread, shared, 0, plan.depth, -_WINDOW, _WINDOW)
            labels[count] = 1 / (1 + math.exp(-score / POINTS_PER_LOGIT))
            count += 1
            resigns = abs(score) > plan.decisive and _random(plan) < plan.resignation
            if resigns or root.pv_length == 0:
                break
            explores = root.picker.rank >= 0 and _random(plan) < plan.exploration
            move = _explore(plan, root.picker.shortlist) if explores else root.pv[0]
            followed[count - 1 - first] = move == root.pv[0]
            board = play(board, move)
        for at in range(count - 2, first - 1, -1):
            if followed[at - first]:
                labels[at] += plan.decay * (1 - labels[at + 1] - labels[at])
