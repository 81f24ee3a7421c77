"""The value head's weights, and its way from hidden sums to a score. See `architecture`."""

from ctypes import c_int32

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    CALMEST,
    POINTS_PER_LOGIT,
    SHARPEST,
    SHARPNESS_OUTPUT,
    VALUE,
)
from gyges_engine.kernel.eval.siblings import Siblings, bounded
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Int8s, Int16s, Int32s, Struct, constants, struct
from gyges_engine.kernel.jit.target import REGISTER_BITS
from gyges_engine.kernel.jit.vectors import clamp, dot, load, sum_of_squares, total
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT

BLOCK = BLOCK_BYTES // VALUE.hidden.item_bytes
_ONE = round(VALUE.hidden.one)
_TO_BIAS_SCALE = round(VALUE.bias.one / (VALUE.hidden.one**2 * VALUE.output.one))
_DOT_LANES = REGISTER_BITS // 32
_ZEROS = constants(c_int32, [0] * _DOT_LANES)
_FRACTION_BITS = 32
_ONE_LEVEL = round(VALUE.bias.one)
_TO_POINTS = round(POINTS_PER_LOGIT / VALUE.bias.one * 2**_FRACTION_BITS)


@struct
class Network(Struct):
    blocks: int
    """The hidden layer is summed one block at a time, in registers. 0 means no network."""
    reads_pairs: int
    hidden: Int8s
    """By bucket, row and unit."""
    output: Int16s
    """By output and unit."""
    bias: Int32s
    """By output."""


@inline
def rule_digits(rules: int) -> int:
    """The two lowest digits of the value's situation."""
    return (rules & NO_REPLACEMENT != 0) + 2 * (rules & EDGES != 0)


@inline
def no_outputs() -> tuple[int, int]:
    """What the blocks' outputs are added to. They stay vectors until `write_outputs`."""
    return load(_ZEROS, 0, _DOT_LANES), load(_ZEROS, 0, _DOT_LANES)


@inline
def block_outputs(
    network: Network, threatened: int, block: int, own: int, image: int
) -> tuple[int, int]:
    """What a block of a board's sums, and its image's, adds to the logit and the sharpness."""
    units, output = sum_of_squares(clamp(own, 0, _ONE), clamp(image, 0, _ONE)), network.output
    logit = load(output, (threatened * network.blocks + block) * BLOCK, BLOCK)
    sharpness = load(
        output, ((SHARPNESS_OUTPUT + threatened) * network.blocks + block) * BLOCK, BLOCK
    )
    return dot(units, logit), dot(units, sharpness)


@inline
def write_outputs(
    network: Network, threatened: int, logit: int, sharpness: int, siblings: Siblings, number: int
) -> None:
    """Add the biases to the blocks' totals, and take the mean for the board and its image."""
    logit = 2 * network.bias[threatened] + total(logit) * _TO_BIAS_SCALE
    sharpness = 2 * network.bias[SHARPNESS_OUTPUT + threatened] + total(sharpness) * _TO_BIAS_SCALE
    level = (sharpness + _ONE_LEVEL) // (2 * _ONE_LEVEL)
    siblings.scores[number] = bounded(logit * _TO_POINTS >> _FRACTION_BITS + 1)
    siblings.sharpness[number] = max(CALMEST, min(level, SHARPEST))
    siblings.threatened[number] = threatened
