"""What the network's file and the book's share: a header, a CRC-32 of all the rest, and zlib."""

import os
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from gyges_engine.errors import FileError

T = TypeVar("T")

_CHECKSUM = struct.Struct("<I")
_PIECE_BYTES = 2**16


@dataclass(frozen=True)
class BinaryFormat:
    kind: str
    """What messages call such a file."""
    magic: bytes
    version: int
    """The one that is written. Every earlier one has the same header, and is read too."""
    header: struct.Struct
    """The magic, the version, and then the format's own fields."""
    largest: int
    """More bytes than any such file has, packed or unpacked."""
    level: int = zlib.Z_DEFAULT_COMPRESSION
    """How hard the data is compressed when it is written. Any level is read."""

    def load(self, path: str | os.PathLike[str], parse: Callable[[bytes], T]) -> T:
        try:
            with Path(path).open("rb") as file:
                # To ask for `largest` would reserve it, and WebAssembly never gives memory back.
                # A file is one piece, which is not copied again. A pipe has no size.
                size = min(os.fstat(file.fileno()).st_size, self.largest) + _PIECE_BYTES
                pieces = iter(lambda: file.read(size), b"")
                return parse(b"".join(islice(pieces, self.largest // size + 1)))
        except OSError as error:
            raise FileError(f"cannot read the {self.kind} {path}: {error.strerror}") from None
        except ValueError as error:
            raise FileError(f"cannot use the {self.kind} {path}: {error}") from None

    def unpack(self, content: bytes) -> tuple[int, list[int], bytes]:
        """The version, the header's own fields and the data, whose length the caller must check."""
        start = self.header.size + _CHECKSUM.size
        header, body = content[: self.header.size], memoryview(content)[start:]
        if len(content) < start or not content.startswith(self.magic):
            raise FileError(f"it is not a {self.kind} file")
        _, version, *fields = self.header.unpack(header)
        if not 1 <= version <= self.version:
            raise FileError(
                f"its format is version {version}, and this release reads up to {self.version}"
            )
        if content[self.header.size : start] != _checksum(header, body):
            raise FileError("its checksum is wrong, so it is damaged or cut short")
        try:
            return version, fields, zlib.decompressobj().decompress(body, self.largest)
        except zlib.error:
            raise FileError("its data cannot be unpacked") from None

    def pack(self, *fields: int, data: bytes) -> bytes:
        header = self.header.pack(self.magic, self.version, *fields)
        body = zlib.compress(data, self.level)
        return header + _checksum(header, body) + body


def _checksum(header: bytes, body: bytes | memoryview) -> bytes:
    return _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(header)))
