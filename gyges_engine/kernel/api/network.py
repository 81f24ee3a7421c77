"""The network's weights, laid out for the kernel.

A structure keeps its arrays alive and never changes them, so any number of searches may share it.
"""

import math
from ctypes import c_int8, c_int16, c_int32, memmove, sizeof
from typing import Any

from gyges_engine.kernel.eval.architecture import BLOCK_BYTES, HeadShape, Quantisation
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, span, zeros

__all__ = ["Network", "Policy", "lay_out"]

_CTYPES: dict[str, Any] = {"b": c_int8, "h": c_int16, "i": c_int32}


def lay_out(
    shape: HeadShape, width: int, hidden: bytes, output: bytes, bias: bytes
) -> tuple[int, Ints, Ints, Ints]:
    """The fields of a `Network` or a `Policy`. Units of weight 0 fill the last block."""
    block = BLOCK_BYTES // shape.hidden.item_bytes
    blocks = math.ceil(width / block)
    if spare := blocks * block - width:
        hidden = _padded(hidden, shape.hidden, width, spare)
        output = _padded(output, shape.output, width, spare)
    if blocks > 1:
        hidden = _in_blocks(hidden, shape.buckets, blocks)
    return (
        blocks,
        _aligned(hidden, shape.hidden),
        _aligned(output, shape.output),
        _aligned(bias, shape.bias),
    )


def _padded(raw: bytes, kind: Quantisation, width: int, spare: int) -> bytes:
    """Each row of `width` items, followed by `spare` zeros."""
    length, padding = width * kind.item_bytes, bytes(spare * kind.item_bytes)
    return b"".join(raw[at : at + length] + padding for at in range(0, len(raw), length))


def _in_blocks(hidden: bytes, buckets: int, blocks: int) -> bytes:
    """From the order bucket, row, unit to the order bucket, block, row, unit."""
    bucket_bytes, row_bytes = len(hidden) // buckets, blocks * BLOCK_BYTES
    return b"".join(
        hidden[at : at + BLOCK_BYTES]
        for bucket in range(0, len(hidden), bucket_bytes)
        for block in range(0, row_bytes, BLOCK_BYTES)
        for at in range(bucket + block, bucket + bucket_bytes, row_bytes)
    )


def _aligned(raw: bytes, kind: Quantisation) -> Ints:
    copy = zeros(_CTYPES[kind.item], len(raw) // kind.item_bytes)
    memmove(copy, raw, sizeof(copy))
    return span(_CTYPES[kind.item], copy)
