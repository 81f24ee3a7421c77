"""The networks' weights, laid out for the kernel.

They come as flat buffers of int16. A head is never changed, and whoever uses it holds it, so it
cannot be freed under them.
"""

from ctypes import c_int16
from typing import Any

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.network_shape import BLOCK, POLICY_ROWS, ROWS
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, span, zeros

__all__ = ["Network", "Policy", "new_network", "new_policy"]


def new_network(hidden: Any, output: Any, bias: int) -> Network:
    """`hidden` is by row and unit. With no units, the evaluation is the hand-written one."""
    width = len(hidden) // ROWS
    return Network(width // BLOCK, _in_blocks(hidden, width), _aligned(output), bias)


def new_policy(hidden: Any, output: Any, bias: Any) -> Policy:
    """`hidden` is by row and unit, and `output` by output and unit. No units mean no policy."""
    width = len(hidden) // POLICY_ROWS
    return Policy(width // BLOCK, _in_blocks(hidden, width), _aligned(output), _aligned(bias))


def _new_items(count: int) -> memoryview:
    return memoryview(zeros(c_int16, count + 1)).cast("B").cast("h")[:count]


def _aligned(items: Any) -> Ints:
    copy = _new_items(len(items))
    copy[:] = memoryview(items)
    return span(c_int16, copy)


def _in_blocks(hidden: Any, width: int) -> Ints:
    """By block, row and unit."""
    if width == BLOCK:
        return _aligned(hidden)
    source, copy = memoryview(hidden), _new_items(len(hidden))
    starts = (row + unit for unit in range(0, width, BLOCK) for row in range(0, len(source), width))
    for at, start in zip(range(0, len(source), BLOCK), starts, strict=True):
        copy[at : at + BLOCK] = source[start : start + BLOCK]
    return span(c_int16, copy)
