"""The learned evaluation: the network's value head. `architecture` describes it."""

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    CALMEST,
    COLUMNS,
    FILE_PAIRS,
    POINTS_PER_LOGIT,
    QUAD_ROWS,
    QUAD_SIDE,
    SHARPEST,
    VALUE,
)
from gyges_engine.kernel.eval.inputs import (
    Inputs,
    encode,
    encode_quads,
    mirror,
    pair_row,
    quad_row,
    value_situation_row,
)
from gyges_engine.kernel.eval.siblings import Siblings, bounded
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import prefetch, tail
from gyges_engine.kernel.jit.structs import Int8s, Int16s, Int32s, Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, saturated_sum, store, widened
from gyges_engine.kernel.movegen.stems import boards_at

_ROWS, _BLOCK, _ONE = VALUE.rows, BLOCK_BYTES // VALUE.hidden.item_bytes, round(VALUE.hidden.one)
_TO_BIAS_SCALE = round(VALUE.bias.one / (VALUE.hidden.one**2 * VALUE.output.one))
_BUCKETS = VALUE.buckets
_CACHE_LINE = 64
_FRACTION_BITS = 32
_ONE_LEVEL = round(VALUE.bias.one)
_TO_POINTS = round(POINTS_PER_LOGIT / VALUE.bias.one * 2**_FRACTION_BITS)


@struct
class Network(Struct):
    blocks: int
    """The hidden layer is summed one block at a time, in registers. 0 means no network."""
    hidden: Int8s
    """By bucket, block, row and unit."""
    output: Int16s
    """By output and unit."""
    bias: Int32s
    """By output."""
    quads: Int8s
    """As `hidden`, or empty."""


@inline
def _prefetch_row(rows: Ints, row: int) -> None:
    for unit in range(0, _BLOCK, _CACHE_LINE):
        prefetch(rows, row * _BLOCK + unit)


@inline
def _prefetch_rows(network: Network, bucket: int, inputs: Inputs, lane: int) -> None:
    """Ask for the first block. The sums alone would keep too few cache misses in flight."""
    place = bucket * network.blocks * _BLOCK
    quads, rows = tail(network.quads, place * QUAD_ROWS), tail(network.hidden, place * _ROWS)
    for column in range(QUAD_SIDE):
        for board_row in range(QUAD_SIDE):
            _prefetch_row(quads, quad_row(inputs, lane, column, board_row))
    for column in range(COLUMNS):
        for board_row in range(6):
            _prefetch_row(rows, pair_row(inputs, lane, column, board_row))


@inline
def _pair_sums(rows: Ints, inputs: Inputs, lane: int, column: int) -> int:
    sums = load(rows, pair_row(inputs, lane, column, 0) * _BLOCK, _BLOCK)
    for board_row in range(1, 6):
        row = pair_row(inputs, lane, column, board_row)
        sums = saturated_sum(sums, load(rows, row * _BLOCK, _BLOCK))
    return sums


@inline
def _quad_sums(rows: Ints, inputs: Inputs, lane: int, column: int) -> int:
    sums = load(rows, quad_row(inputs, lane, column, 0) * _BLOCK, _BLOCK)
    for board_row in range(1, QUAD_SIDE):
        row = quad_row(inputs, lane, column, board_row)
        sums = saturated_sum(sums, load(rows, row * _BLOCK, _BLOCK))
    return sums


@inline
def _units(network: Network, place: int, situation_row: int, inputs: Inputs, lane: int) -> int:
    """One block of a board's hidden units, after SCReLU.

    Byte sums saturate at ±2, and the trainer's do not. It is rare for that to change a unit, which
    runs from 0 to 1, if each column is summed by itself and the largest weights come last. Those
    are the pairs', and above all those of the middle files.
    """
    rows = tail(network.hidden, place * _ROWS)
    sums = load(rows, situation_row * _BLOCK, _BLOCK)
    if len(network.quads):
        quads = tail(network.quads, place * QUAD_ROWS)
        for column in range(QUAD_SIDE):
            sums = saturated_sum(sums, _quad_sums(quads, inputs, lane, column))
    for left in range(0, COLUMNS, FILE_PAIRS):
        sums = saturated_sum(sums, _pair_sums(rows, inputs, lane, left))
        sums = saturated_sum(sums, _pair_sums(rows, inputs, lane, left + 2))
        sums = saturated_sum(sums, _pair_sums(rows, inputs, lane, left + 1))
    clamped = widened(clamp(sums, 0, _ONE))
    return clamped * clamped


@inline
def _outputs(
    network: Network, bucket: int, situation_row: int, inputs: Inputs, images: Inputs, lane: int
) -> tuple[int, int]:
    """The logit and the sharpness, each summed over a board and its image, on the bias's scale."""
    logit, sharpness, second = 0, 0, _BUCKETS + bucket
    for block in range(network.blocks):
        place = (bucket * network.blocks + block) * _BLOCK
        units = _units(network, place, situation_row, inputs, lane)
        units += _units(network, place, situation_row, images, lane)
        logit += dot(units, load(network.output, place, _BLOCK))
        place = (second * network.blocks + block) * _BLOCK
        sharpness += dot(units, load(network.output, place, _BLOCK))
    return (
        2 * network.bias[bucket] + logit * _TO_BIAS_SCALE,
        2 * network.bias[second] + sharpness * _TO_BIAS_SCALE,
    )


@helper
def evaluate(network: Network, siblings: Siblings, rules: int) -> None:
    """Averaging a board with its mirror image doubles the units for no more weights."""
    inputs, images, situation_row = Inputs(), Inputs(), value_situation_row(rules)
    for first in range(0, siblings.count, LANES):
        boards = boards_at(siblings.lo, siblings.hi, first)
        store(siblings.threatened, first, encode(boards, rules, inputs))
        encode_quads(boards, inputs)
        mirror(inputs, images)
        for lane in range(min(LANES, siblings.count - first)):
            bucket = siblings.threatened[first + lane]
            if len(network.quads):
                _prefetch_rows(network, bucket, inputs, lane)
                _prefetch_rows(network, bucket, images, lane)
            logit, sharpness = _outputs(network, bucket, situation_row, inputs, images, lane)
            points = logit * _TO_POINTS >> _FRACTION_BITS + 1
            level = (sharpness + _ONE_LEVEL) // (2 * _ONE_LEVEL)
            siblings.scores[first + lane] = bounded(points)
            siblings.sharpness[first + lane] = max(CALMEST, min(level, SHARPEST))
