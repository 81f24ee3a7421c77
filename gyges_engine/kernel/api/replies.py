"""What the proof checker asks. It is answered by the plain move generator, and by nothing else."""

from gyges_engine.kernel.jit.decorators import entry, helper
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Bytes, UInt8s
from gyges_engine.kernel.movegen.board import FILES, GOAL, Board
from gyges_engine.kernel.movegen.move_sets import MoveList, MoveSets, generate, list_moves
from gyges_engine.kernel.movegen.moves import MAX_MOVES, is_goal, play
from gyges_engine.kernel.movegen.notation import CELLS, read_board, write_board

NO_MOVE, CAN_SCORE = -1, -2


def defences(cells: bytes, north: bool, rules: int) -> list[bytes] | int:
    """The board after each move that leaves the opponent no goal move; or NO_MOVE or CAN_SCORE."""
    boards = bytearray(MAX_MOVES * CELLS)
    count = _defences(cells, north, rules, boards)
    if count < 0:
        return count
    joined = bytes(boards[: count * CELLS])
    return [joined[first : first + CELLS] for first in range(0, len(joined), CELLS)]


@helper
def _has_goal_move(board: Board, rules: int) -> bool:
    sets, landings = MoveSets(), 0
    generate(board, rules, sets)
    for file in range(FILES):
        landings |= sets.landings[file]
    return landings & GOAL != 0


@entry
def _defences(cells: Bytes, north: bool, rules: int, out: UInt8s) -> int:
    board, sets, moves = read_board(cells, north), MoveSets(), MoveList()
    generate(board, rules, sets)
    count, legal = 0, list_moves(sets, moves)
    for number in range(legal):
        if is_goal(moves[number]):
            return CAN_SCORE
        child = play(board, moves[number])
        if not _has_goal_move(child, rules):
            write_board(child, not north, tail(out, count * CELLS))
            count += 1
    return count if legal else NO_MOVE
