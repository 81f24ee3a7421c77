"""The network's weights, laid out for the kernel.

A structure keeps its arrays alive and never changes them, so any number of searches may share it.
"""

import math
from ctypes import c_int8, c_int16, c_int32, memmove, sizeof
from typing import Any

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    PATTERNS,
    POLICY,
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
    rows, outputs = _in_blocks(VALUE, width, hidden), _outputs(VALUE, width, output, bias)
    return Network(_blocks(VALUE, width), rows, *outputs, _in_blocks(VALUE, width, quads))


def new_policy(width: int, hidden: bytes, output: bytes, bias: bytes) -> Policy:
    rows, outputs = _in_blocks(POLICY, width, hidden), _outputs(POLICY, width, output, bias)
    return Policy(_blocks(POLICY, width), rows, *outputs)


def _blocks(shape: HeadShape, width: int) -> int:
    return math.ceil(width * shape.hidden.item_bytes / BLOCK_BYTES)


def _outputs(shape: HeadShape, width: int, output: bytes, bias: bytes) -> tuple[Ints, Ints]:
    padded = _padded(output, shape, shape.output, width)
    return _aligned(padded, shape.output), _aligned(bias, shape.bias)


def _padded(raw: bytes, shape: HeadShape, kind: Quantisation, width: int) -> bytes:
    """Each row of `width` items, with units of weight 0 to fill its last block."""
    if not (spare := -width % (BLOCK_BYTES // shape.hidden.item_bytes)):
        return raw
    length, padding = width * kind.item_bytes, bytes(spare * kind.item_bytes)
    return b"".join(raw[at : at + length] + padding for at in range(0, len(raw), length))


def _in_blocks(shape: HeadShape, width: int, raw: bytes) -> Ints:
    """From the file's order to that of bucket, block, row and unit, with `pair_row`'s rows."""
    if not raw:
        return _aligned(raw, shape.hidden)
    raw, row_bytes = _padded(raw, shape, shape.hidden, width), _blocks(shape, width) * BLOCK_BYTES
    rows = len(raw) // (shape.buckets * row_bytes)
    situations = rows - rows % PATTERNS
    order = [row for pattern in range(PATTERNS) for row in range(pattern, situations, PATTERNS)]
    starts = [row * row_bytes for row in (*order, *range(situations, rows))]
    blocks = [
        raw[block + start : block + start + BLOCK_BYTES]
        for bucket in range(0, len(raw), rows * row_bytes)
        for block in range(bucket, bucket + row_bytes, BLOCK_BYTES)
        for start in starts
    ]
    return _aligned(b"".join(blocks), shape.hidden)


def _aligned(raw: bytes, kind: Quantisation) -> Ints:
    copy = zeros(_CTYPES[kind.item], len(raw) // kind.item_bytes)
    memmove(copy, raw, sizeof(copy))
    return span(_CTYPES[kind.item], copy)
