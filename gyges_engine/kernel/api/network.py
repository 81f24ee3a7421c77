"""A network's weights, laid out for the kernel."""

from ctypes import c_int16
from typing import Any

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.network_shape import BLOCK, ROWS
from gyges_engine.kernel.jit.structs import span, zeros

__all__ = ["Network", "new_network"]


def new_network(hidden: Any, output: Any, bias: int) -> Network:
    """From flat buffers of int16; `hidden` is by row and unit. With no units, it is hand-written.

    A network is never changed, and whoever uses it holds it. So it cannot be freed under them.
    """
    width = len(output)
    if not width:
        return Network()
    source, weights = memoryview(hidden), zeros(c_int16, (ROWS + 1) * width)
    target = memoryview(weights).cast("B").cast("h")
    starts = (row + unit for unit in range(0, width, BLOCK) for row in range(0, len(source), width))
    for at, start in zip(range(0, ROWS * width, BLOCK), starts, strict=True):
        target[at : at + BLOCK] = source[start : start + BLOCK]
    target[-width:] = memoryview(output)
    return Network(
        blocks=width // BLOCK,
        hidden=span(c_int16, target[:-width]),
        output=span(c_int16, target[-width:]),
        bias=bias,
    )
