"""Translation between the kernel's boards and moves and those of `codes`."""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.movegen import codes
from gyges_engine.kernel.movegen.board import GOAL_INDEX, ROW, TURN_INDEX, Board, size_at, turned
from gyges_engine.kernel.movegen.moves import drop_index, landing_index, pack_move, start_index

WIDTH = 6
CELLS = WIDTH * WIDTH


@inline
def index_of(cell: int, north: bool) -> int:
    if cell >= CELLS:
        return GOAL_INDEX if cell == codes.GOAL else 0
    return (cell // WIDTH + 1) * ROW + cell % WIDTH ^ TURN_INDEX * north


@inline
def cell_of(index: int, north: bool) -> int:
    if index >= GOAL_INDEX or index == 0:
        return codes.GOAL if index else codes.NO_DROP
    index ^= TURN_INDEX * north
    return (index // ROW - 1) * WIDTH + index % ROW


@inline
def read_board(cells: Ints | bytes, north: bool) -> Board:
    lo = hi = 0
    for cell in range(CELLS):
        lo |= (cells[cell] & 1) << index_of(cell, False)
        hi |= (cells[cell] >> 1) << index_of(cell, False)
    return turned(Board(lo, hi)) if north else Board(lo, hi)


@inline
def write_board(board: Board, north: bool, cells: Ints) -> None:
    board = turned(board) if north else board
    for cell in range(CELLS):
        cells[cell] = size_at(board, 1 << index_of(cell, False))


@inline
def read_move(code: int, north: bool) -> int:
    """A code is packed as a move is, with cells in place of the indices."""
    start, landing, drop = start_index(code), landing_index(code), drop_index(code)
    return pack_move(index_of(start, north), index_of(landing, north), index_of(drop, north))


@inline
def write_move(move: int, north: bool) -> int:
    start, landing, drop = start_index(move), landing_index(move), drop_index(move)
    return pack_move(cell_of(start, north), cell_of(landing, north), cell_of(drop, north))
