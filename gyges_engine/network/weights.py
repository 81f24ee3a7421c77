"""A network's weights, and the file that holds them.

All is little-endian. The header is the 8 bytes `GYGESNET`, the version and a count as uint16, an
int32, and the CRC-32 of everything else in the file as uint32. A zlib stream follows.

In version 2 the count is that of the heads, and the int32 is 0. Each head is its name, padded with
zeros to 8 bytes, its width as uint32, and then:

    value      int16: the hidden weights by row and unit, and the output weights; int32: the bias
    mirrored   as `value`, with each array twice: for a mover who is not threatened, and one who is.
               A hidden weight is one uint8, which stands for 4 × (byte - 128).
    policy     int16: the hidden weights by row and unit, the output weights by output and unit, and
               the outputs' biases

A file has one value head, of either kind.

Version 1 is a value head alone, whose width and bias are the header's two numbers.
"""

from __future__ import annotations

import functools
import os
import struct
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gyges_engine.binary_format import BinaryFormat
from gyges_engine.errors import FileError, quoted
from gyges_engine.kernel import api
from gyges_engine.kernel.api.network_shape import (
    ACTIVE_ROWS,
    BLOCK,
    MAX_OUTPUT_WEIGHT,
    MAX_POLICY_WIDTH,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
    TABLES,
)

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network, Policy

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "default.net"
VERSION = 2
MAX_WIDTH = 2048
MAX_HIDDEN_WEIGHT = ((1 << 15) - 1) // ACTIVE_ROWS

_FORMAT = BinaryFormat(
    "network", b"GYGESNET", VERSION, struct.Struct("<8sHHi"), 4 * (ROWS + 1) * MAX_WIDTH
)
_HEAD = struct.Struct("<8sI")
_VALUE_BIAS = struct.Struct("<i")


class Head(NamedTuple):
    """Its three arrays, as the file holds them. With no bytes, there is no such head."""

    hidden: bytes = b""
    output: bytes = b""
    bias: bytes = b""

    @property
    def kind(self) -> str:
        """Its name in the file."""
        return next(name for name, shape in _SHAPES.items() if shape.bias_bytes == len(self.bias))

    @property
    def is_mirrored(self) -> bool:
        return bool(self.hidden) and self.kind == "mirrored"

    @property
    def width(self) -> int:
        return len(self.output) // 2 // _SHAPES[self.kind].outputs if self.hidden else 0


class _Shape(NamedTuple):
    role: str
    bytes_per_unit: int
    """Of the hidden weights."""
    outputs: int
    bias_bytes: int
    most_units: int


_SHAPES = {
    "value": _Shape("value", 2 * ROWS, 1, _VALUE_BIAS.size, MAX_WIDTH),
    "mirrored": _Shape("value", TABLES * ROWS, TABLES, TABLES * _VALUE_BIAS.size, MAX_WIDTH),
    "policy": _Shape(
        "policy", 2 * POLICY_ROWS, POLICY_OUTPUTS, 2 * POLICY_OUTPUTS, MAX_POLICY_WIDTH
    ),
}


class Weights:
    """The one owner of a network. It never changes, so any number of searches may share it.

    Without a value head the evaluation is the hand-written one, and without a policy the search
    evaluates every child.
    """

    def __init__(self, value: Head | None = None, policy: Head | None = None) -> None:
        self.value, self.policy = value or Head(), policy or Head()

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.value, self.policy)

    @property
    def for_kernel(self) -> tuple[Network, Policy]:
        with api.loading():  # Before Python 3.12, a cached property holds a lock.
            return self._for_kernel

    @functools.cached_property
    def _for_kernel(self) -> tuple[Network, Policy]:
        from gyges_engine.kernel.api.network import new_mirrored_network, new_network, new_policy

        hidden, output = self.value.hidden, _int16s(self.value.output)
        bias = memoryview(self.value.bias).cast("i")
        if self.value.is_mirrored:
            network = new_mirrored_network(hidden, output, bias)
        else:
            network = new_network(_int16s(hidden), output, bias)
        return network, new_policy(*map(_int16s, self.policy))

    @property
    def network(self) -> Network:
        return self.for_kernel[0]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Weights:
        return _FORMAT.load(path, cls.from_bytes)

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        weights = _unpack(content)
        wide = b"" if weights.value.is_mirrored else weights.value.hidden
        for raw, most in (
            (wide + weights.policy.hidden, MAX_HIDDEN_WEIGHT),
            (weights.value.output, MAX_OUTPUT_WEIGHT),
        ):
            if max(map(abs, set(_int16s(raw))), default=0) > most:
                raise FileError("its weights are so large that their sums would overflow")
        return weights

    def to_bytes(self) -> bytes:
        heads = [
            _HEAD.pack(head.kind.encode(), head.width) + b"".join(head)
            for head in (self.value, self.policy)
            if head.hidden
        ]
        return _FORMAT.pack(len(heads), 0, data=b"".join(heads))


def _int16s(raw: bytes) -> memoryview:
    return memoryview(raw).cast("h")


def _unpack(content: bytes) -> Weights:
    version, (count, bias), raw = _FORMAT.unpack(content)
    if version == 1:
        count, raw = 1, _HEAD.pack(b"value", count) + raw + _VALUE_BIAS.pack(bias)
    heads: dict[str, Head] = {}
    at = 0
    while len(heads) < count and at + _HEAD.size <= len(raw):
        padded, width = _HEAD.unpack_from(raw, at)
        name, arrays, at = padded.rstrip(b"\0").decode("latin-1"), [], at + _HEAD.size
        if name not in _SHAPES or _SHAPES[name].role in heads:
            raise FileError(f"its head {quoted(name)} is unknown, or comes twice")
        role, bytes_per_unit, outputs, bias_bytes, most = _SHAPES[name]
        if not 0 < width <= most or width % BLOCK:
            raise FileError(f"its width, {width}, is not a multiple of {BLOCK} up to {most}")
        for size in bytes_per_unit * width, 2 * outputs * width, bias_bytes:
            arrays.append(raw[at : at + size])
            at += size
        heads[role] = Head(*arrays)
    if len(heads) != count or at != len(raw):
        raise FileError("its weights do not fit its width")
    if "value" not in heads:
        raise FileError("it has no value head")
    return Weights(**heads)


@functools.cache
def shipped_weights() -> Weights:
    """The tests check that its sums cannot overflow, which would take a tenth of the start-up."""
    return _FORMAT.load(DEFAULT_FILE, _unpack)
