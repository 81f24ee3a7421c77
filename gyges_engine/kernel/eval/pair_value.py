"""The evaluation by a network from before version 3, whose value head reads pairs of squares."""

from gyges_engine.kernel.eval.architecture import PAIR_VALUE
from gyges_engine.kernel.eval.network import (
    BLOCK,
    Network,
    block_outputs,
    no_outputs,
    write_outputs,
)
from gyges_engine.kernel.eval.pairs import Pairs, encode, mirror, pair_row, value_situation_row
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load, saturated_sum
from gyges_engine.kernel.movegen.stems import boards_at

_ROWS = PAIR_VALUE.rows


@inline
def _sums(hidden: Ints, width: int, rules: int, pairs: Pairs, lane: int) -> int:
    """Saturation seldom changes a unit if each column is summed by itself, and the middle last."""
    sums = load(hidden, value_situation_row(rules) * width, BLOCK)
    for column in 0, 2, 1:
        part = load(hidden, pair_row(pairs, lane, column, 0) * width, BLOCK)
        for board_row in range(1, 6):
            row = pair_row(pairs, lane, column, board_row)
            part = saturated_sum(part, load(hidden, row * width, BLOCK))
        sums = saturated_sum(sums, part)
    return sums


@helper
def evaluate(network: Network, siblings: Siblings, rules: int) -> None:
    pairs, images, width = Pairs(), Pairs(), network.blocks * BLOCK
    for first in range(0, siblings.count, LANES):
        encode(boards_at(siblings.lo, siblings.hi, first, LANES), rules, pairs)
        mirror(pairs, images)
        for lane in range(min(LANES, siblings.count - first)):
            threatened, (logit, sharpness) = pairs.threatened[lane], no_outputs()
            for block in range(network.blocks):
                hidden = tail(network.hidden, threatened * _ROWS * width + block * BLOCK)
                own = _sums(hidden, width, rules, pairs, lane)
                image = _sums(hidden, width, rules, images, lane)
                more_logit, more_sharpness = block_outputs(network, threatened, block, own, image)
                logit, sharpness = logit + more_logit, sharpness + more_sharpness
            write_outputs(network, threatened, logit, sharpness, siblings, first + lane)
