"""A network's weights, and the file that holds them.

A file of version 3 is little-endian. Its header is:

    8 bytes   `GYGESNET`
    uint16    the version
    uint16    the value head's width
    uint16    1 if the heads read pairs of squares, as converted ones do, or 0 if they read pieces
    uint16    the policy head's width, or 0 if there is no policy
    uint32    `architecture.ARCHITECTURE_HASH`, which stands for the rest of the shape
    uint32    the CRC-32 of everything else in the file

A zlib stream follows, with the value head's arrays and then the policy's: the hidden weights, the
output weights and the biases, as `architecture.HeadShape` describes them.
"""

from __future__ import annotations

import functools
import io
import os
import struct
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gyges_engine.binary_format import BinaryFormat
from gyges_engine.errors import FileError
from gyges_engine.kernel import api
from gyges_engine.kernel.api import architecture
from gyges_engine.network import conversion
from gyges_engine.network.head import Head, check_end, check_limits, read_head

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network, Policy

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "default.net"

_LARGEST = 2 * architecture.VALUE.rows * architecture.VALUE.max_width
_FORMAT = BinaryFormat("network", b"GYGESNET", 3, struct.Struct("<8sHHHHI"), _LARGEST, level=0)
"""Inflating would take a seventh of the start-up. A wheel or a web bundle compresses the file."""


class Weights:
    """The one owner of a network. It never changes, so any number of searches may share it.

    Without a value head the evaluation is the hand-written one, and without a policy the search
    evaluates every child.
    """

    def __init__(
        self, value: Head | None = None, policy: Head | None = None, checksum: int | None = None
    ) -> None:
        self.value, self.policy, self._checksum = value or Head(), policy or Head(), checksum

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.value, self.policy, self._checksum)

    @property
    def checksum(self) -> int:
        """The CRC-32 of the arrays as their file held them, before any conversion."""
        return self._checksum or zlib.crc32(self._data())

    @property
    def for_kernel(self) -> tuple[Network, Policy]:
        with api.loading():  # Before Python 3.12, a cached property holds a lock.
            return self._for_kernel

    @functools.cached_property
    def _for_kernel(self) -> tuple[Network, Policy]:
        from gyges_engine.kernel.api.network import new_network, new_policy

        value, policy = self.value, self.policy
        network = new_network(value.value_shape, value.width, *value.arrays)
        return network, new_policy(value.policy_shape, policy.width, *policy.arrays)

    @property
    def network(self) -> Network:
        return self.for_kernel[0]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Weights:
        return _FORMAT.load(path, cls.from_bytes)

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        weights = _unpack(content)
        check_limits(weights.value, weights.value.value_shape)
        check_limits(weights.policy, weights.value.policy_shape)
        return weights

    def to_bytes(self) -> bytes:
        sizes = self.value.width, self.value.reads_pairs, self.policy.width
        return _FORMAT.pack(*sizes, architecture.ARCHITECTURE_HASH, data=self._data())

    def _data(self) -> bytes:
        return b"".join(self.value.arrays + self.policy.arrays)


def _unpack(content: bytes) -> Weights:
    if conversion.is_old(content):
        return Weights(*conversion.convert(content))
    _, (width, reads_pairs, policy_width, architecture_hash), raw = _FORMAT.unpack(content)
    if architecture_hash != architecture.ARCHITECTURE_HASH:
        raise FileError(
            f"its architecture is {architecture_hash:08x}, "
            f"and this release has {architecture.ARCHITECTURE_HASH:08x}"
        )
    data = io.BytesIO(raw)
    value = read_head(data, architecture.PAIR_VALUE if reads_pairs else architecture.VALUE, width)
    policy = read_head(data, value.policy_shape, policy_width) if policy_width else None
    check_end(data)
    return Weights(value, policy)


@functools.cache
def shipped_weights() -> Weights:
    """Its limits are checked by the tests, since that would take a tenth of the start-up."""
    return _FORMAT.load(DEFAULT_FILE, _unpack)
