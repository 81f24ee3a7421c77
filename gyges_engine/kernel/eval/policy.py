"""The network's policy head, which estimates all of a stem's children at the cost of one board.

Its scores are in points, but only the differences between one node's children mean anything.
"""

from ctypes import c_int16

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    COLUMNS,
    POLICY,
    POLICY_ACTIVATION_SHIFT,
)
from gyges_engine.kernel.eval.pairs import Pairs, encode, pair_row, policy_situation_row
from gyges_engine.kernel.eval.siblings import bounded
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, tail
from gyges_engine.kernel.jit.structs import Int16s, Ints, Struct, array_type, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, store
from gyges_engine.kernel.movegen.board import ROW
from gyges_engine.kernel.movegen.notation import CELLS, WIDTH
from gyges_engine.kernel.movegen.stems import Stems, boards_at

_BLOCK, _ONE = BLOCK_BYTES // POLICY.hidden.item_bytes, round(POLICY.hidden.one)
_ONE_POINT = round(POLICY.output.one * (_ONE**2 >> POLICY_ACTIVATION_SHIFT))
_Units = array_type(c_int16, POLICY.max_width)


@struct
class Policy(Struct):
    blocks: int
    """0 means no policy."""
    hidden: Int16s
    """By row and unit."""
    output: Int16s
    """By size, cell and unit."""
    bias: Int16s
    """By size and cell, in points."""


@inline
def output_of(size: int, target: int) -> int:
    index = bit_index(target)
    return (size - 1) * CELLS + (index // ROW - 1) * WIDTH + index % ROW


@inline
def _activations(policy: Policy, block: int, situation_row: int, pairs: Pairs, lane: int) -> int:
    rows, width = tail(policy.hidden, block * _BLOCK), policy.blocks * _BLOCK
    sums = load(rows, situation_row * width, _BLOCK)
    # LLVM unrolls these two loops, and would not unroll one of 18 rounds.
    for column in range(COLUMNS):
        for board_row in range(6):
            sums += load(rows, pair_row(pairs, lane, column, board_row) * width, _BLOCK)
    clamped = clamp(sums, 0, _ONE)
    return clamped * clamped >> POLICY_ACTIVATION_SHIFT


@helper
def score_children(policy: Policy, stems: Stems, rules: int, scores: Ints) -> None:
    """Write a score for each target of each stem in turn, for the player who moves there."""
    pairs, units, count = Pairs(), _Units(), 0
    for first in range(0, stems.count, LANES):
        encode(boards_at(stems.lo, stems.hi, first), rules, pairs)
        for lane in range(min(LANES, stems.count - first)):
            size, targets = stems.size[first + lane], stems.targets[first + lane]
            situation = policy_situation_row(pairs, lane, rules, size)
            for block in range(policy.blocks if targets else 0):
                store(units, block * _BLOCK, _activations(policy, block, situation, pairs, lane))
            for target in bits(targets):
                output, total = output_of(size, target), 0
                for block in range(policy.blocks):
                    weights = load(policy.output, (output * policy.blocks + block) * _BLOCK, _BLOCK)
                    total += dot(load(units, block * _BLOCK, _BLOCK), weights)
                points = total // _ONE_POINT + policy.bias[output]
                scores[count] = bounded(points)
                count += 1
