"""The network's policy head, which estimates all of a stem's children at the cost of one board.

Its scores are in points, but only the differences between one node's children mean anything.
"""

from ctypes import c_int32, c_int64

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    COLUMNS,
    POLICY,
    POLICY_ACTIVATION_SHIFT,
)
from gyges_engine.kernel.eval.pairs import pair_row
from gyges_engine.kernel.eval.pieces import BOARDS
from gyges_engine.kernel.eval.siblings import bounded
from gyges_engine.kernel.eval.targets import (
    Targets,
    encode_stems,
    output_of,
    pair_situation_row,
    rows_by_piece,
)
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bits, popcount, tail
from gyges_engine.kernel.jit.structs import Int16s, Ints, Struct, array_type, struct
from gyges_engine.kernel.jit.vectors import clamp, dot, load, total
from gyges_engine.kernel.movegen.board import MOST_PIECES
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.stems import Stems

_BLOCK, _ONE = BLOCK_BYTES // POLICY.hidden.item_bytes, round(POLICY.hidden.one)
_ONE_POINT = round(POLICY.output.one * (_ONE**2 >> POLICY_ACTIVATION_SHIFT))
_Rows, _Totals = array_type(c_int32, MOST_PIECES), array_type(c_int64, MAX_MOVES)


@struct
class Policy(Struct):
    blocks: int
    """0 means no policy."""
    reads_pairs: int
    hidden: Int16s
    """By row and unit."""
    output: Int16s
    """By output and unit."""
    bias: Int16s
    """By output, in points."""


@inline
def _sums_by_piece(hidden: Ints, width: int, rows: Ints) -> int:
    sums = load(hidden, rows[0] * width, _BLOCK)
    for number in range(1, MOST_PIECES):
        sums += load(hidden, rows[number] * width, _BLOCK)
    return sums


@inline
def _sums_by_pair(
    hidden: Ints, width: int, inputs: Targets, stems: Stems, stem: int, rules: int
) -> int:
    sums = load(hidden, pair_situation_row(inputs, stems, stem, rules) * width, _BLOCK)
    # LLVM unrolls these two loops, and would not unroll one of 18 rounds.
    for column in range(COLUMNS):
        for board_row in range(6):
            row = pair_row(inputs.pairs, stem % BOARDS, column, board_row)
            sums += load(hidden, row * width, _BLOCK)
    return sums


@inline
def _sum_targets(
    policy: Policy, stems: Stems, stem: int, rules: int, inputs: Targets, totals: Ints
) -> None:
    """A block's units stay in registers for all the targets."""
    width, rows = policy.blocks * _BLOCK, _Rows()
    if not policy.reads_pairs:
        rows_by_piece(inputs, stems, stem, rules, rows)
    for block in range(policy.blocks):
        hidden, weights = tail(policy.hidden, block * _BLOCK), tail(policy.output, block * _BLOCK)
        if policy.reads_pairs:
            sums = _sums_by_pair(hidden, width, inputs, stems, stem, rules)
        else:
            sums = _sums_by_piece(hidden, width, rows)
        clamped = clamp(sums, 0, _ONE)
        units, number = clamped * clamped >> POLICY_ACTIVATION_SHIFT, 0
        for target in bits(stems.targets[stem]):
            output = output_of(inputs, stems, stem, target)
            so_far = totals[number] if block else policy.bias[output] * _ONE_POINT
            products = dot(units, load(weights, output * width, _BLOCK))
            totals[number], number = so_far + total(products), number + 1


@helper
def score_children(policy: Policy, stems: Stems, rules: int, scores: Ints) -> None:
    """Write a score for each target of each stem in turn, for the player who moves there."""
    inputs, totals, count = Targets(), _Totals(), 0
    for stem in range(stems.count):
        if stem % BOARDS == 0:
            encode_stems(stems, stem, rules, policy.reads_pairs, inputs)
        if stems.targets[stem]:
            _sum_targets(policy, stems, stem, rules, inputs, tail(totals, count))
            count += popcount(stems.targets[stem])
    for child in range(count):
        scores[child] = bounded(totals[child] // _ONE_POINT)
