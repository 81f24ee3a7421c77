"""The network's policy head, which estimates all of a stem's children at the cost of one board.

Its scores are in points, but only the differences between one node's children mean anything.
"""

from ctypes import c_int64

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    COLUMNS,
    POLICY,
    POLICY_ACTIVATION_SHIFT,
)
from gyges_engine.kernel.eval.pairs import Pairs, pair_row, policy_situation_row
from gyges_engine.kernel.eval.siblings import bounded
from gyges_engine.kernel.eval.targets import Targets, encode_stems, output_of
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, popcount, tail
from gyges_engine.kernel.jit.structs import Int16s, Ints, Struct, array_type, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, total
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.stems import Stems

_BLOCK, _ONE = BLOCK_BYTES // POLICY.hidden.item_bytes, round(POLICY.hidden.one)
_ONE_POINT = round(POLICY.output.one * (_ONE**2 >> POLICY_ACTIVATION_SHIFT))
_Sums = array_type(c_int64, MAX_MOVES)


@struct
class Policy(Struct):
    blocks: int
    """0 means no policy."""
    hidden: Int16s
    """By row and unit."""
    output: Int16s
    """By output and unit."""
    bias: Int16s
    """By output, in points."""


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


@inline
def _sum_targets(
    policy: Policy, stems: Stems, stem: int, rules: int, inputs: Targets, sums: Ints
) -> None:
    """A block's units stay in registers for all the targets."""
    lane, size, width = stem % LANES, stems.size[stem], policy.blocks * _BLOCK
    situation = policy_situation_row(inputs.pairs, lane, rules, size)
    for block in range(policy.blocks):
        units, number = _activations(policy, block, situation, inputs.pairs, lane), 0
        weights = tail(policy.output, block * _BLOCK)
        for target in bits(stems.targets[stem]):
            output = output_of(inputs, lane, size, target)
            so_far = sums[number] if block else policy.bias[output] * _ONE_POINT
            products = dot(units, load(weights, output * width, _BLOCK))
            sums[number], number = so_far + total(products), number + 1


@helper
def score_children(policy: Policy, stems: Stems, rules: int, scores: Ints) -> None:
    """Write a score for each target of each stem in turn, for the player who moves there."""
    inputs, sums, count = Targets(), _Sums(), 0
    for stem in range(stems.count):
        if stem % LANES == 0:
            encode_stems(stems, stem, rules, inputs)
        if stems.targets[stem]:
            _sum_targets(policy, stems, stem, rules, inputs, tail(sums, count))
            count += popcount(stems.targets[stem])
    for child in range(count):
        scores[child] = bounded(sums[child] // _ONE_POINT)
