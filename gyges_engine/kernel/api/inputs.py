"""The network's inputs, for training: the same code that the search runs."""

from gyges_engine.kernel.eval.network import Inputs, active_row, encode
from gyges_engine.kernel.eval.network_shape import ACTIVE_ROWS
from gyges_engine.kernel.jit.decorators import entry
from gyges_engine.kernel.jit.structs import (
    Int32s,
    Int64s,
)
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load
from gyges_engine.kernel.movegen.board import Board, mirrored


@entry
def active_rows(lo: Int64s, hi: Int64s, rules: int, mirror: bool, rows: Int32s) -> None:
    """ACTIVE_ROWS numbers for each board. The boards must be a whole number of vectors."""
    inputs = Inputs()
    for first in range(0, len(lo), LANES):
        boards = Board(load(lo, first, LANES), load(hi, first, LANES))
        encode(mirrored(boards) if mirror else boards, rules, inputs)
        for lane in range(LANES):
            for number in range(ACTIVE_ROWS):
                rows[(first + lane) * ACTIVE_ROWS + number] = active_row(inputs, lane, number)
