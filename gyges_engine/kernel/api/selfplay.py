"""Games that the search plays against itself, and the boards and labels to learn from them."""

import math
from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.api.search import Memory
from gyges_engine.kernel.eval.network_shape import POINTS_PER_LOGIT
from gyges_engine.kernel.eval.scores import INFINITY
from gyges_engine.kernel.jit.decorators import entry, helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, popcount, shift_right, wrapping_multiply
from gyges_engine.kernel.jit.structs import (
    Float32s,
    Floats,
    Int64s,
    Ints,
    Struct,
    span,
    struct,
    zeros,
)
from gyges_engine.kernel.movegen.board import (
    FIRST_ROW,
    SQUARES,
    Board,
    empty,
    occupied,
    turned,
    with_piece,
    without,
)
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import NO_MOVE, play
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search.alpha_beta import search
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    NO_CHILD,
    list_safe_moves,
    move_in,
    next_below,
)
from gyges_engine.kernel.search.workspace import Listing, Node, Recorder, Shared, Worker

__all__ = ["Plan", "play_games"]

LONGEST_GAME = 60
_LISTINGS = 1 << 10
"""The searches are small, and each shares most of its nodes with the last one."""


@struct
class Plan(Struct):
    random_state: int
    depth: int
    """In the search's fractions of a ply."""
    exploration: float
    """The share of moves that are not the search's choice."""
    decay: float
    """The λ of TD(λ)."""
    odd_starts: float
    """The share of games that begin from scattered pieces, some of them missing."""
    branches: float
    """The share of games that begin from an inner node of an earlier game's search."""
    random_plies: int
    """Any other game begins with up to so many random safe moves."""
    decisive: int
    resignation: float
    """The chance that a game ends at a board whose score lies beyond ±`decisive`."""


@struct
class _Game(Struct):
    followed: Annotated[Ints, c_int32 * LONGEST_GAME]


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
        board = Board(0, 0)
        for _ in range(2):
            board = turned(_scatter(plan, board, SQUARES if odd else FIRST_ROW))
        for _ in range(int(_random(plan) ** 2 * 10) if odd else 0):
            board = without(board, _any_of(plan, occupied(board)))
        if not can_win(board, rules):
            return board


@helper
def _opening(worker: Worker, plan: Plan, rules: int) -> Board:
    inner, root = worker.recorder, worker.path[0]
    if inner.count and _random(plan) < plan.branches:
        at = int(_random(plan) * inner.count)
        return Board(inner.lo[at], inner.hi[at])
    board = _set_up(plan, rules)
    for _ in range(int(_random(plan) * (plan.random_plies + 1))):
        generate(board, rules, root.sets)
        count = list_safe_moves(worker, rules, board, root.sets, root.children)
        if count:
            board = play(board, root.children[int(_random(plan) * count)])
    return board


@inline
def _explore(plan: Plan, root: Node) -> int:
    """A move whose rank is even on a log scale, much like those that a search looks at."""
    child = next_below(root.children, root.child_count, ABOVE_ALL)
    for _ in range(int((root.child_count + 1) ** _random(plan)) - 1):
        child = next_below(root.children, root.child_count, child)
    return NO_MOVE if child == NO_CHILD else move_in(child)


def play_games(
    memory: Memory, plan: Plan, lo: Ints, hi: Ints, labels: Floats, inner_lo: Ints, inner_hi: Ints
) -> tuple[int, int]:
    """Fill the first arrays with the boards of games, and their movers' winning chances.

    The last two get the searches' inner nodes, while they have room. Returns the number of games,
    and of those nodes.
    """
    recorder = Recorder(lo=span(c_int64, inner_lo), hi=span(c_int64, inner_hi))
    worker = Worker(recorder=recorder, listings=span(Listing, zeros(Listing, _LISTINGS)))
    return _play_games(worker, memory.shared, plan, lo, hi, labels), worker.recorder.count


@entry
def _play_games(
    worker: Worker, shared: Shared, plan: Plan, lo: Int64s, hi: Int64s, labels: Float32s
) -> int:
    """A label is the search's score, blended with later ones while both players follow it."""
    root, followed = worker.path[0], _Game().followed
    count = games = 0
    while count < len(labels):
        board, first = _opening(worker, plan, shared.rules), count
        while count < min(len(labels), first + LONGEST_GAME):
            root.lo, root.hi = lo[count], hi[count] = board
            score = search(worker, shared, 0, plan.depth, -INFINITY, INFINITY)
            labels[count] = 1 / (1 + math.exp(-score / POINTS_PER_LOGIT))
            count += 1
            resigns = abs(score) > plan.decisive and _random(plan) < plan.resignation
            if resigns or root.pv_length == 0:
                break
            explores = root.rank >= 0 and _random(plan) < plan.exploration
            move = _explore(plan, root) if explores else root.pv[0]
            followed[count - 1 - first] = move == root.pv[0]
            board = play(board, move)
        for at in range(count - 2, first - 1, -1):
            if followed[at - first]:
                labels[at] += plan.decay * (1 - labels[at + 1] - labels[at])
        games += 1
    return games
