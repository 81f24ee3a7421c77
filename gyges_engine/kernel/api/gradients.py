"""The value head in floating point, forwards and backwards, for training on the CPU.

PyTorch would write every unit of every board to memory, several times over. Here the units stay in
registers, and are summed again on the way back. The weights come in *blocks* of BLOCK units, so
that a block's rows fit in the processor's cache while the whole batch goes by.
"""

from gyges_engine.kernel.jit.decorators import entry, inline
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Float32s, Int32s, Ints
from gyges_engine.kernel.jit.vectors import below, clamp, load, store, total

BLOCK = 32


@inline
def _clamped_sums(hidden: Float32s, rows: Ints, count: int) -> int:
    sums = load(hidden, rows[0] * BLOCK, BLOCK)
    for number in range(1, count):
        sums += load(hidden, rows[number] * BLOCK, BLOCK)
    return clamp(sums, 0, 1)


@inline
def _add_to(weights: Float32s, row: int, vector: float) -> None:
    store(weights, row * BLOCK, load(weights, row * BLOCK, BLOCK) + vector)


@entry
def forward(
    hidden: Float32s, output: Float32s, rows: Int32s, threatened: Int32s, logits: Float32s
) -> None:
    """Add one block's part to the logit of each board, which picks as many rows as any other."""
    count = len(rows) // len(logits)
    for board in range(len(logits)):
        sums = _clamped_sums(hidden, tail(rows, board * count), count)
        logits[board] += total(sums * sums * load(output, threatened[board] * BLOCK, BLOCK))


@entry
def backward(
    hidden: Float32s,
    output: Float32s,
    rows: Int32s,
    threatened: Int32s,
    logit_gradient: Float32s,
    hidden_gradient: Float32s,
    output_gradient: Float32s,
) -> None:
    """Add to the gradients of one block's weights."""
    count = len(rows) // len(logit_gradient)
    for board in range(len(logit_gradient)):
        picked, gradient = tail(rows, board * count), logit_gradient[board]
        sums = _clamped_sums(hidden, picked, count)
        _add_to(output_gradient, threatened[board], sums * sums * gradient)
        slopes = below(sums, 1) * load(output, threatened[board] * BLOCK, BLOCK) * (2 * gradient)
        for number in range(count):
            _add_to(hidden_gradient, picked[number], slopes)
