"""A network's weights, and the file that holds them.

Version 1, all little-endian: the 8 bytes `GYGESNET`, the version and the hidden layer's width as
uint16, the output's bias as int32, and the CRC-32 of everything else in the file as uint32. Then a
zlib stream of int16: the hidden weights by row and unit, and the output weights.
"""

from __future__ import annotations

import functools
import os
import struct
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gyges_engine.engine.binary_format import BinaryFormat
from gyges_engine.errors import FileError
from gyges_engine.kernel.api.network_shape import ACTIVE_ROWS, BLOCK, MAX_OUTPUT_WEIGHT, ROWS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gyges_engine.kernel.api.network import Network

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "default.net"
VERSION = 1
MAX_WIDTH = 2048
MAX_HIDDEN_WEIGHT = ((1 << 15) - 1) // ACTIVE_ROWS

_FORMAT = BinaryFormat(
    "network", b"GYGESNET", VERSION, struct.Struct("<8sHHi"), 4 * (ROWS + 1) * MAX_WIDTH
)


class Weights:
    """The one owner of a network. It never changes, so any number of searches may share it.

    Playing needs no NumPy. Training gets arrays from `hidden` and `output`.
    """

    def __init__(self, hidden: Any, output: Any, bias: int) -> None:
        """From buffers of int16; `hidden` is by row and unit."""
        self._hidden, self._output = memoryview(hidden).tobytes(), memoryview(output).tobytes()
        self.bias = bias

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self._hidden, self._output, self.bias)

    @property
    def hidden(self) -> NDArray[np.int16]:
        import numpy as np

        return np.frombuffer(self._hidden, np.int16).reshape(ROWS, len(self.output))

    @property
    def output(self) -> NDArray[np.int16]:
        import numpy as np

        return np.frombuffer(self._output, np.int16)

    @functools.cached_property
    def network(self) -> Network:
        """As the kernel reads them."""
        from gyges_engine.kernel.api.network import new_network

        return new_network(_numbers(self._hidden), _numbers(self._output), self.bias)

    @classmethod
    def none(cls) -> Weights:
        """No units at all, which selects the hand-written evaluation."""
        return cls(b"", b"", 0)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Weights:
        return _FORMAT.load(path, cls.from_bytes)

    @classmethod
    def from_bytes(cls, content: bytes) -> Weights:
        weights = _unpack(content)
        for raw, most in (weights._hidden, MAX_HIDDEN_WEIGHT), (weights._output, MAX_OUTPUT_WEIGHT):
            if max(map(abs, set(_numbers(raw)))) > most:
                raise FileError("its weights are so large that their sums would overflow")
        return weights

    def to_bytes(self) -> bytes:
        width = len(_numbers(self._output))
        return _FORMAT.pack(width, self.bias, data=self._hidden + self._output)


def _numbers(raw: bytes) -> memoryview:
    return memoryview(raw).cast("h")


def _unpack(content: bytes) -> Weights:
    (width, bias), raw = _FORMAT.unpack(content)
    if not 0 < width <= MAX_WIDTH or width % BLOCK:
        raise FileError(f"its width, {width}, is not a multiple of {BLOCK} up to {MAX_WIDTH}")
    if len(raw) != 2 * (ROWS + 1) * width:
        raise FileError("its weights do not fit its width")
    return Weights(raw[: -2 * width], raw[-2 * width :], bias)


@functools.cache
def shipped_weights() -> Weights:
    """The tests check that its sums cannot overflow, which would take a tenth of the start-up."""
    return _FORMAT.load(DEFAULT_FILE, _unpack)
