"""The value head's weights, and its way from hidden sums to a score. See `architecture`."""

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
from gyges_engine.kernel.jit.structs import Int8s, Int16s, Int32s, Struct, struct
from gyges_engine.kernel.jit.vectors import clamp, dot, load, widened
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT

BLOCK = BLOCK_BYTES // VALUE.hidden.item_bytes
_ONE = round(VALUE.hidden.one)
_TO_BIAS_SCALE = round(VALUE.bias.one / (VALUE.hidden.one**2 * VALUE.output.one))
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
def _screlu(sums: int) -> int:
    clamped = widened(clamp(sums, 0, _ONE))
    return clamped * clamped


@inline
def block_outputs(
    network: Network, threatened: int, block: int, own: int, image: int
) -> tuple[int, int]:
    """What a block of a board's sums, and its image's, adds to the logit and the sharpness."""
    units, output = _screlu(own) + _screlu(image), network.output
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
    logit = 2 * network.bias[threatened] + logit * _TO_BIAS_SCALE
    sharpness = 2 * network.bias[SHARPNESS_OUTPUT + threatened] + sharpness * _TO_BIAS_SCALE
    level = (sharpness + _ONE_LEVEL) // (2 * _ONE_LEVEL)
    siblings.scores[number] = bounded(logit * _TO_POINTS >> _FRACTION_BITS + 1)
    siblings.sharpness[number] = max(CALMEST, min(level, SHARPEST))
    siblings.threatened[number] = threatened
