"""The policy: a guess at each child's evaluation, for the price of evaluating its stem.

It is a second network with the inputs of the first. It reads a stem's board and the size of the
piece in hand, and has an output for each size and each square where that piece may be put down.
Only differences between one node's children mean anything.
"""

from ctypes import c_int16
from typing import Annotated

from gyges_engine.kernel.eval.network import Inputs, encode, pair_sums, situation_row
from gyges_engine.kernel.eval.network_shape import (
    BLOCK,
    HIDDEN_ONE,
    MAX_POLICY_WIDTH,
    POLICY_OUTPUT_ONE,
    POLICY_ROWS,
    SITUATIONS,
)
from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits
from gyges_engine.kernel.jit.structs import Int16s, Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, store
from gyges_engine.kernel.movegen.board import ROW
from gyges_engine.kernel.movegen.notation import CELLS, WIDTH
from gyges_engine.kernel.movegen.stems import Stems, boards_at

_ACTIVATION_BITS = 8


@struct
class Policy(Struct):
    blocks: int
    """0 means no policy."""
    hidden: Int16s
    """By block, row and unit."""
    output: Int16s
    """By size, cell and unit."""
    bias: Int16s
    """By size and cell, in points."""


@struct
class _Layer(Struct):
    units: Annotated[Ints, c_int16 * MAX_POLICY_WIDTH]


@inline
def stem_situation(inputs: Inputs, lane: int, size: int) -> int:
    """Each size in hand has situations of its own."""
    return situation_row(inputs, lane) + (size - 1) * SITUATIONS


@inline
def output_of(size: int, target: int) -> int:
    index = bit_index(target)
    return (size - 1) * CELLS + (index // ROW - 1) * WIDTH + index % ROW


@helper
def score_children(policy: Policy, stems: Stems, rules: int, scores: Ints) -> None:
    """Write a score for each target of each stem in turn, for the player who moves there."""
    inputs, units, count = Inputs(), _Layer().units, 0
    for first in range(0, stems.count, LANES):
        encode(boards_at(stems.lo, stems.hi, first), rules, inputs)
        for lane in range(min(LANES, stems.count - first)):
            size, targets = stems.size[first + lane], stems.targets[first + lane]
            for block in range(policy.blocks if targets else 0):
                situation = stem_situation(inputs, lane, size)
                sums = pair_sums(policy.hidden, block * POLICY_ROWS, situation, inputs, lane)
                clamped = clamp(sums, 0, HIDDEN_ONE)
                store(units, block * BLOCK, clamped * clamped >> _ACTIVATION_BITS)
            for target in bits(targets):
                output, total = output_of(size, target), 0
                for block in range(policy.blocks):
                    weights = load(policy.output, (output * policy.blocks + block) * BLOCK, BLOCK)
                    total += dot(load(units, block * BLOCK, BLOCK), weights)
                points = total // (POLICY_OUTPUT_ONE << _ACTIVATION_BITS) + policy.bias[output]
                scores[count] = max(-MAX_EVALUATION, min(points, MAX_EVALUATION))
                count += 1
