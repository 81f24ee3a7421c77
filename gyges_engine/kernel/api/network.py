"""The networks' weights, laid out for the kernel.

They come as flat buffers of integers. A head is never changed, and whoever uses it holds it, so it
cannot be freed under them.
"""

from array import array
from ctypes import c_int8, c_int16, c_int32, memmove, sizeof
from typing import Any

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.network_shape import (
    BLOCK,
    BYTE_BLOCK,
    BYTE_ZERO,
    POLICY_ROWS,
    ROWS,
    TABLES,
)
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.structs import Ints, span, zeros

__all__ = ["Network", "Policy", "new_mirrored_network", "new_network", "new_policy"]

_SIGNED = bytes((byte - BYTE_ZERO) % 256 for byte in range(256))


def new_network(hidden: Any, output: Any, bias: Any) -> Network:
    """`hidden` is by row and unit. With no units, the evaluation is the hand-written one."""
    return Network(
        blocks=len(output) // BLOCK,
        hidden=_aligned(c_int16, _in_blocks(hidden, 1, ROWS)),
        output=_aligned(c_int16, output),
        bias=span(c_int32, array("i", bias)),
    )


def new_mirrored_network(hidden: bytes, output: Any, bias: Any) -> Network:
    """`hidden` is by table, row and unit. Units that weigh nothing fill its last block."""
    blocks = -(-len(output) // (TABLES * BYTE_BLOCK))
    spare = blocks * BYTE_BLOCK - len(output) // TABLES
    signed = _padded(hidden.translate(_SIGNED), TABLES * ROWS, spare)
    return Network(
        blocks=blocks,
        mirrored=True,
        hidden_bytes=_aligned(c_int8, _in_blocks(signed, TABLES, ROWS)),
        output=_aligned(c_int16, _padded(bytes(output), TABLES, sizeof(c_int16) * spare)),
        bias=span(c_int32, array("i", bias)),
    )


def new_policy(hidden: Any, output: Any, bias: Any) -> Policy:
    """`hidden` is by row and unit, and `output` by output and unit. No units mean no policy."""
    arrays = _in_blocks(hidden, 1, POLICY_ROWS), output, bias
    return Policy(len(hidden) // POLICY_ROWS // BLOCK, *(_aligned(c_int16, a) for a in arrays))


def _aligned(item: Any, buffer: Any) -> Ints:
    raw = bytes(buffer)
    copy = zeros(item, len(raw) // sizeof(item))
    memmove(copy, raw, sizeof(copy))
    return span(item, copy)


def _padded(raw: bytes, rows: int, spare: int) -> bytes:
    """Each row, with so many zero bytes after it."""
    if not spare:
        return raw
    length = len(raw) // rows
    return b"".join(raw[at : at + length] + bytes(spare) for at in range(0, len(raw), length))


def _in_blocks(hidden: Any, tables: int, rows: int) -> bytes:
    """By table, block, row and unit. A block's row is BYTE_BLOCK bytes, whatever its items."""
    raw = bytes(hidden)
    size = len(raw) // tables
    length = size // rows
    if length <= BYTE_BLOCK:
        return raw
    return b"".join(
        raw[at : at + BYTE_BLOCK]
        for table in range(0, len(raw), size)
        for block in range(0, length, BYTE_BLOCK)
        for at in range(table + block, table + size, length)
    )
