"""The network's weights, laid out for the kernel.

A structure keeps its arrays alive and never changes them, so any number of searches may share it.
"""

import math
from ctypes import c_int8, c_int16, c_int32, memmove, sizeof
from typing import Any

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    POLICY,
    QUAD_ROWS,
    VALUE,
    HeadShape,
    Quantisation,
)
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, span, zeros

__all__ = ["Network", "Policy", "new_network", "new_policy"]

_CTYPES: dict[str, Any] = {"b": c_int8, "h": c_int16, "i": c_int32}


def new_network(width: int, hidden: bytes, output: bytes, bias: bytes, quads: bytes) -> Network:
    quad_width = len(quads) // (VALUE.buckets * QUAD_ROWS)
    fields = *_hidden(VALUE, width, hidden), *_outputs(VALUE, width, output, bias)
    return Network(*fields, *_hidden(VALUE, quad_width, quads))


def new_policy(width: int, hidden: bytes, output: bytes, bias: bytes) -> Policy:
    return Policy(*_hidden(POLICY, width, hidden), *_outputs(POLICY, width, output, bias))


def _hidden(shape: HeadShape, width: int, raw: bytes) -> tuple[int, Ints]:
    """The number of blocks, and the rows."""
    blocks = math.ceil(width * shape.hidden.item_bytes / BLOCK_BYTES)
    raw = _padded(raw, shape, shape.hidden, width)
    return blocks, _aligned(
        _in_blocks(raw, shape.buckets, blocks) if blocks > 1 else raw, shape.hidden
    )


def _outputs(shape: HeadShape, width: int, output: bytes, bias: bytes) -> tuple[Ints, Ints]:
    padded = _padded(output, shape, shape.output, width)
    return _aligned(padded, shape.output), _aligned(bias, shape.bias)


def _padded(raw: bytes, shape: HeadShape, kind: Quantisation, width: int) -> bytes:
    """Each row of `width` items, with units of weight 0 to fill its last block."""
    if not (spare := -width % (BLOCK_BYTES // shape.hidden.item_bytes)):
        return raw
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
