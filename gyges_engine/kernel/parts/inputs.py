"""The network's inputs, for training: the same code that the search runs."""

from gyges_engine.kernel.board import EACH_ROW, Board
from gyges_engine.kernel.compiler import Int32s, Int64s, entry, inline
from gyges_engine.kernel.intrinsics import LANES
from gyges_engine.kernel.network import Inputs, active_row, encode
from gyges_engine.kernel.network_shape import ACTIVE_ROWS
from gyges_engine.kernel.structs import data
from gyges_engine.kernel.vectors import load


@inline
def _mirrored(squares: int) -> int:
    squares = (squares & 0x07 * EACH_ROW) << 3 | squares >> 3 & 0x07 * EACH_ROW
    return (
        (squares & 0x09 * EACH_ROW) << 2
        | squares & 0x12 * EACH_ROW
        | squares >> 2 & 0x09 * EACH_ROW
    )


@entry
def active_rows(lo: Int64s, hi: Int64s, rules: int, mirror: bool, rows: Int32s) -> None:
    """ACTIVE_ROWS numbers for each board. The boards must be a whole number of vectors."""
    inputs, out = Inputs(), data(rows)
    for first in range(0, len(lo), LANES):
        boards = Board(load(data(lo), first, LANES), load(data(hi), first, LANES))
        encode(
            Board(_mirrored(boards.lo), _mirrored(boards.hi)) if mirror else boards, rules, inputs
        )
        for lane in range(LANES):
            for number in range(ACTIVE_ROWS):
                out[(first + lane) * ACTIVE_ROWS + number] = active_row(inputs, lane, number)
