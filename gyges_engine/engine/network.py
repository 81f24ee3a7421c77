"""A network's weights, and the file that holds them.

Version 1, all little-endian: the 8 bytes `GYGESNET`, the version and the hidden layer's width as
uint16, the output's bias as int32, and the CRC-32 of everything else in the file as uint32. Then a
zlib stream of int16: the hidden weights by row and unit, and the output weights.
"""

from __future__ import annotations

import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gyges_engine.engine.sealed import SealedFormat
from gyges_engine.errors import FileError
from gyges_engine.kernel.network_shape import ACTIVE_ROWS, BLOCK, MAX_OUTPUT_WEIGHT, ROWS

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "default.net"
VERSION = 1
MAX_WIDTH = 2048
MAX_HIDDEN_WEIGHT = np.iinfo(np.int16).max // ACTIVE_ROWS

_FORMAT = SealedFormat(
    "network", b"GYGESNET", VERSION, struct.Struct("<8sHHi"), 4 * (ROWS + 1) * MAX_WIDTH
)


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
        return _FORMAT.load(path, cls.from_bytes)

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        (width, bias), raw = _FORMAT.unpack(content)
        if not 0 < width <= MAX_WIDTH or width % BLOCK:
            raise FileError(f"its width, {width}, is not a multiple of {BLOCK} up to {MAX_WIDTH}")
        if len(raw) != 2 * (ROWS + 1) * width:
            raise FileError("its weights do not fit its width")
        table = np.frombuffer(raw, "<i2").astype(np.int16).reshape(ROWS + 1, width)
        for weights, most in (table[:-1], MAX_HIDDEN_WEIGHT), (table[-1], MAX_OUTPUT_WEIGHT):
            if weights.min() < -most or weights.max() > most:
                raise FileError("its weights are so large that their sums would overflow")
        return cls(table[:-1], table[-1], bias)

    def to_bytes(self) -> bytes:
        table = np.vstack([self.hidden, self.output]).astype("<i2")
        return _FORMAT.pack(len(self.output), self.bias, data=table.tobytes())
