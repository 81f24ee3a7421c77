"""The network's inputs, for training: the same code that the search runs."""

from gyges_engine.kernel.board import Board, mirrored
from gyges_engine.kernel.compiler import Int32s, Int64s, entry
from gyges_engine.kernel.intrinsics import LANES
from gyges_engine.kernel.network import Inputs, active_row, encode
from gyges_engine.kernel.network_shape import ACTIVE_ROWS
from gyges_engine.kernel.structs import data
from gyges_engine.kernel.vectors import load


@entry
def active_rows(lo: Int64s, hi: Int64s, rules: int, mirror: bool, rows: Int32s) -> None:
    """ACTIVE_ROWS numbers for each board. The boards must be a whole number of vectors."""
    inputs, out = Inputs(), data(rows)
    for first in range(0, len(lo), LANES):
        boards = Board(load(data(lo), first, LANES), load(data(hi), first, LANES))
        encode(mirrored(boards) if mirror else boards, rules, inputs)
        for lane in range(LANES):
            for number in range(ACTIVE_ROWS):
                out[(first + lane) * ACTIVE_ROWS + number] = active_row(inputs, lane, number)
