"""Draws by repetition inside a search, and what a draw is worth."""

from gyges_engine.kernel.eval.scores import DRAW
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveList, MoveSets, list_moves
from gyges_engine.kernel.movegen.moves import NO_MOVE, is_goal, play
from gyges_engine.kernel.search.thread import SearchThread
from gyges_engine.kernel.search.workspace import Shared

DRAWN_WORDS = 3


@inline
def draw_score(shared: Shared, ply: int) -> int:
    return DRAW + shared.contempt if ply & 1 else DRAW - shared.contempt


@inline
def is_third_occurrence(shared: Shared, board: Board, ply: int) -> bool:
    drawn = shared.drawn
    for at in range(0, shared.drawn_count * DRAWN_WORDS, DRAWN_WORDS):
        if drawn[at] == board.lo and drawn[at + 1] == board.hi and drawn[at + 2] == ply & 1:
            return True
    return False


@inline
def is_repetition(thread: SearchThread, shared: Shared, ply: int) -> bool:
    """A board that recurs within the search counts as drawn at once: it could recur again."""
    board = thread.path[ply].board
    for earlier in range(ply - 2, -1, -2):
        if thread.path[earlier].board == board:
            return True
    return is_third_occurrence(shared, board, ply)


@helper
def repeating_move(shared: Shared, board: Board, sets: MoveSets, ply: int) -> int:
    """A move that draws at once, or NO_MOVE. Even a careless one does: the game ends first."""
    moves = MoveList()
    for number in range(list_moves(sets, moves)):
        move: int = moves[number]
        if not is_goal(move) and is_third_occurrence(shared, play(board, move), ply + 1):
            return move
    return NO_MOVE


@inline
def context_at(shared: Shared, ply: int) -> int:
    """The table's context for a node. The sides share entries, unless draws tell them apart."""
    return shared.table.context + (ply & 1 if shared.drawn_count or shared.contempt else 0)
