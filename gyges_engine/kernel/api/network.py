"""The networks' weights, laid out for the kernel.

They come as flat buffers of integers. A head is never changed, and whoever uses it holds it, so it
cannot be freed under them.
"""

from array import array
from ctypes import c_int16, c_int32
from typing import Any

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.network_shape import BLOCK, POLICY_ROWS, ROWS, TABLES
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, span, zeros

__all__ = ["Network", "Policy", "new_mirrored_network", "new_network", "new_policy"]


def new_network(hidden: Any, output: Any, bias: Any) -> Network:
    """`hidden` is by row and unit. With no units, the evaluation is the hand-written one."""
    blocks = _in_blocks(hidden, ROWS, len(output))
    return Network(len(output) // BLOCK, False, blocks, _aligned(output), _int32s(bias))


def new_mirrored_network(hidden: bytes, output: Any, bias: Any) -> Network:
    """`hidden` is by table, row and unit. A block holds twice the units, so half may be padding."""
    width = len(output) // TABLES
    if spare := width % (2 * BLOCK):
        rows = (hidden[at : at + width] for at in range(0, len(hidden), width))
        hidden = bytes(spare).join([*rows, b""])
    weights = array("h")
    for table in range(TABLES):
        own = [*output[table * width : (table + 1) * width], *[0] * spare]
        for at in range(0, len(own), 2 * BLOCK):
            weights.extend(own[at : at + 2 * BLOCK : 2] + own[at + 1 : at + 2 * BLOCK : 2])
    items = (width + spare) // 2
    blocks = _in_blocks(memoryview(hidden).cast("h"), ROWS, items)
    return Network(items // BLOCK, True, blocks, _aligned(weights), _int32s(bias))


def new_policy(hidden: Any, output: Any, bias: Any) -> Policy:
    """`hidden` is by row and unit, and `output` by output and unit. No units mean no policy."""
    width = len(hidden) // POLICY_ROWS
    blocks = _in_blocks(hidden, POLICY_ROWS, width)
    return Policy(width // BLOCK, blocks, _aligned(output), _aligned(bias))


def _int32s(values: Any) -> Ints:
    return span(c_int32, array("i", values))


def _new_items(count: int) -> memoryview:
    return memoryview(zeros(c_int16, count + 1)).cast("B").cast("h")[:count]


def _aligned(items: Any) -> Ints:
    copy = _new_items(len(items))
    copy[:] = memoryview(items)
    return span(c_int16, copy)


def _in_blocks(hidden: Any, rows: int, width: int) -> Ints:
    """By table, block, row and unit."""
    if width <= BLOCK:
        return _aligned(hidden)
    source, copy, size = memoryview(hidden), _new_items(len(hidden)), rows * width
    starts = (
        start
        for table in range(0, len(source), size)
        for unit in range(0, width, BLOCK)
        for start in range(table + unit, table + size, width)
    )
    for at, start in zip(range(0, len(source), BLOCK), starts, strict=True):
        copy[at : at + BLOCK] = source[start : start + BLOCK]
    return span(c_int16, copy)
