"""The network's weights, laid out for the kernel.

A structure keeps its arrays alive and never changes them, so any number of searches may share it.
"""

import math
from collections.abc import Iterator
from ctypes import c_int8, c_int16, c_int32
from typing import Any

from gyges_engine.kernel.eval.architecture import (
    BLOCK_BYTES,
    PAIR_PATTERNS,
    PAIR_ROWS,
    HeadShape,
    Quantisation,
)
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, pages, span

__all__ = ["Network", "Policy", "new_network", "new_policy"]

_CTYPES: dict[str, Any] = {"b": c_int8, "h": c_int16, "i": c_int32}
_Raw = bytes | memoryview


def new_network(shape: HeadShape, width: int, *arrays: _Raw) -> Network:
    return Network(_blocks(shape, width), shape.reads_pairs, *_laid_out(shape, width, *arrays))


def new_policy(shape: HeadShape, width: int, *arrays: _Raw) -> Policy:
    return Policy(_blocks(shape, width), shape.reads_pairs, *_laid_out(shape, width, *arrays))


def _blocks(shape: HeadShape, width: int) -> int:
    return math.ceil(width * shape.hidden.item_bytes / BLOCK_BYTES)


def _laid_out(shape: HeadShape, width: int, *arrays: _Raw) -> Iterator[Ints]:
    hidden, output, bias = arrays
    hidden = _padded(hidden, shape, shape.hidden, width)
    if shape.reads_pairs and width:
        hidden = _by_pattern(shape, hidden)
    arrays = hidden, _padded(output, shape, shape.output, width), bias
    return map(_aligned, arrays, shape.quantisations)


def _padded(raw: _Raw, shape: HeadShape, kind: Quantisation, width: int) -> _Raw:
    """Each row of `width` items, with units of weight 0 to fill its last block."""
    if not (spare := -width % (BLOCK_BYTES // shape.hidden.item_bytes)):
        return raw
    length, padding = width * kind.item_bytes, bytes(spare * kind.item_bytes)
    return padding.join(raw[at : at + length] for at in range(0, len(raw), length)) + padding


def _by_pattern(shape: HeadShape, raw: _Raw) -> bytes:
    """From the file's order of the pairs' rows to that of `pair_row`."""
    size = len(raw) // (shape.buckets * shape.rows)
    order = [
        *sorted(range(PAIR_ROWS), key=lambda row: row % PAIR_PATTERNS),
        *range(PAIR_ROWS, shape.rows),
    ]
    starts = (
        bucket + row * size for bucket in range(0, len(raw), shape.rows * size) for row in order
    )
    return b"".join([raw[start : start + size] for start in starts])


def _aligned(raw: _Raw, kind: Quantisation) -> Ints:
    view: Any = raw
    if not isinstance(raw, memoryview):
        view = pages(len(raw))
        view[:] = raw
    return span(_CTYPES[kind.item], view.cast(kind.item))
