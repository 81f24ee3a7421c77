"""A network's weights, and the file that holds them.

Version 1, all little-endian: the 8 bytes `GYGESNET`, the version and the hidden layer's width as
uint16, the output's bias as int32, and the CRC-32 of everything else in the file as uint32. Then a
zlib stream of int16: the hidden weights by row and unit, and the output weights.
"""

from __future__ import annotations

import os
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gyges_engine.errors import FileError
from gyges_engine.kernel.network_shape import ACTIVE_ROWS, BLOCK, MAX_OUTPUT_WEIGHT, ROWS

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "default.net"
VERSION = 1
MAX_WIDTH = 2048
MAX_HIDDEN_WEIGHT = np.iinfo(np.int16).max // ACTIVE_ROWS

_MAGIC = b"GYGESNET"
_HEADER = struct.Struct("<8sHHi")
_CHECKSUM = struct.Struct("<I")
_BODY = _HEADER.size + _CHECKSUM.size
_LARGEST_FILE = 4 * (ROWS + 1) * MAX_WIDTH


@dataclass(frozen=True, eq=False)
class Weights:
    hidden: NDArray[np.int16]
    output: NDArray[np.int16]
    bias: int

    @classmethod
    def none(cls) -> Weights:
        """No units at all, which selects the hand-written evaluation."""
        return cls(np.zeros((ROWS, 0), np.int16), np.zeros(0, np.int16), 0)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Weights:
        try:
            with Path(path).open("rb") as file:
                return cls.from_bytes(file.read(_LARGEST_FILE))
        except OSError as error:
            raise FileError(f"cannot read the network {path}: {error.strerror}") from None
        except ValueError as error:
            raise FileError(f"cannot use the network {path}: {error}") from None

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        if len(content) < _BODY or not content.startswith(_MAGIC):
            raise FileError("it is not a network file")
        _, version, width, bias = _HEADER.unpack_from(content)
        if version != VERSION:
            raise FileError(f"its format is version {version}, and this release reads {VERSION}")
        if content[_HEADER.size : _BODY] != _checksum(content[: _HEADER.size], content[_BODY:]):
            raise FileError("its checksum is wrong, so it is damaged or cut short")
        if not 0 < width <= MAX_WIDTH or width % BLOCK:
            raise FileError(f"its width, {width}, is not a multiple of {BLOCK} up to {MAX_WIDTH}")
        size = 2 * (ROWS + 1) * width
        try:
            raw = zlib.decompressobj().decompress(content[_BODY:], size + 1)
        except zlib.error:
            raw = b""
        if len(raw) != size:
            raise FileError("its weights do not fit its width")
        table = np.frombuffer(raw, "<i2").astype(np.int16).reshape(ROWS + 1, width)
        for weights, most in (table[:-1], MAX_HIDDEN_WEIGHT), (table[-1], MAX_OUTPUT_WEIGHT):
            if weights.min() < -most or weights.max() > most:
                raise FileError("its weights are so large that their sums would overflow")
        return cls(table[:-1], table[-1], bias)

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(_MAGIC, VERSION, len(self.output), self.bias)
        body = zlib.compress(np.vstack([self.hidden, self.output]).astype("<i2").tobytes())
        return header + _checksum(header, body) + body


def _checksum(header: bytes, body: bytes) -> bytes:
    return _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(header)))
