"""The learned evaluation. A board and its mirror image give twice the units for the same rows."""

from gyges_engine.kernel.eval.network import (
    BLOCK,
    Network,
    block_outputs,
    no_outputs,
    write_outputs,
)
from gyges_engine.kernel.eval.pieces import (
    BOARDS,
    Pieces,
    Rows,
    encode,
    list_rows,
    situation_row,
)
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.vectors import load, saturated_sum
from gyges_engine.kernel.movegen.board import MOST_PIECES, Board
from gyges_engine.kernel.movegen.stems import boards_at

_PARTS = 3


@inline
def _sums(hidden: Ints, width: int, situation: int, rows: Ints) -> int:
    """Byte sums saturate at ±2, and the trainer's do not.

    One running sum would often get there on one side of the board, and be pulled back on the other.
    Every third piece is summed apart, and then saturation leaves most scores as they are. Over
    all boards of self-play, it moves them by 6 points, root mean square.
    """
    sums = load(hidden, situation * width, BLOCK)
    for first in range(_PARTS):
        part = load(hidden, rows[first] * width, BLOCK)
        for step in range(1, MOST_PIECES // _PARTS):
            part = saturated_sum(part, load(hidden, rows[first + step * _PARTS] * width, BLOCK))
        sums = saturated_sum(sums, part)
    return sums


@inline
def _outputs(network: Network, rows: Rows, rules: int, threatened: int) -> tuple[int, int]:
    width, situation = network.blocks * BLOCK, situation_row(rules, threatened)
    logit, sharpness = no_outputs()
    for block in range(network.blocks):
        hidden = tail(network.hidden, block * BLOCK)
        own = _sums(hidden, width, situation, rows.own)
        image = _sums(hidden, width, situation, rows.image)
        more_logit, more_sharpness = block_outputs(network, threatened, block, own, image)
        logit, sharpness = logit + more_logit, sharpness + more_sharpness
    return logit, sharpness


@helper
def evaluate(network: Network, siblings: Siblings, rules: int) -> None:
    pieces, rows = Pieces(), Rows()
    for first in range(0, siblings.count, BOARDS):
        encode(boards_at(siblings.lo, siblings.hi, first, BOARDS), rules, pieces)
        for lane in range(min(BOARDS, siblings.count - first)):
            number, threatened = first + lane, pieces.threatened[lane]
            list_rows(pieces, lane, Board(siblings.lo[number], siblings.hi[number]), rows)
            logit, sharpness = _outputs(network, rows, rules, threatened)
            write_outputs(network, threatened, logit, sharpness, siblings, number)
