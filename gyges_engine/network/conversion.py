"""Reading network files of versions 1 and 2, whose heads read pairs of squares.

After the magic and the version, their header has a uint16, an int32 and the checksum. In version 2
the uint16 is the number of heads. Each head is its name, padded with zeros to 8 bytes, its width as
uint32, and its hidden weights, output weights and biases:

    policy     as `PAIR_POLICY`, but with one output for each place, whatever the target's pattern
    mirrored   as `PAIR_VALUE` without the sharpness; each hidden weight has 128 added
    value      a *plain* value head, which has one bucket and int16 hidden weights, and did not
               average a board with its mirror image

Version 1 is a plain value head alone, whose width and bias are the header's two numbers.
"""

import io
import struct
import zlib

from gyges_engine.binary_format import BinaryFormat
from gyges_engine.errors import FileError, quoted
from gyges_engine.kernel.api import architecture
from gyges_engine.network.head import Head, check_end, check_limits, read, read_head

_VALUE = architecture.PAIR_VALUE
_POLICY = architecture.PAIR_POLICY._replace(outputs=architecture.PLACES)
_MIRRORED = _VALUE._replace(outputs=_VALUE.buckets)
_PLAIN = _VALUE._replace(
    situation=(("threatened", 2), ("edges", 2)), buckets=1, outputs=1, hidden=_POLICY.hidden
)
_HEADS = {"value": _PLAIN, "mirrored": _MIRRORED, "policy": _POLICY}

_FORMAT = BinaryFormat("network", b"GYGESNET", 2, struct.Struct("<8sHHi"), 40_000_000)
_NAME_AND_WIDTH = struct.Struct("<8sI")
_LESS_128 = bytes(byte ^ 0x80 for byte in range(256))


def is_old(content: bytes) -> bool:
    return content.startswith((b"GYGESNET\1\0", b"GYGESNET\2\0"))


def convert(content: bytes) -> tuple[Head, Head, int]:
    """The value head, the policy head, and the CRC-32 of their arrays before the conversion."""
    heads = _read_heads(content)
    policy = heads.pop("policy", Head())
    if len(heads) != 1:
        raise FileError("it has two value heads" if heads else "it has no value head")
    ((name, value),) = heads.items()
    checksum = zlib.crc32(b"".join(value.arrays + policy.arrays))
    if name == "value":
        value = _from_plain(value)
    else:
        value = value._replace(hidden=bytes(value.hidden).translate(_LESS_128))
    # Outputs of zero give every board the usual sharpness.
    output, bias = (raw + bytes(len(raw)) for raw in (value.output, value.bias))
    patterns = architecture.TARGET_PATTERNS
    policy = policy._replace(output=patterns * policy.output, bias=patterns * policy.bias)
    return value._replace(output=output, bias=bias, reads_pairs=True), policy, checksum


def _read_heads(content: bytes) -> dict[str, Head]:
    version, (count, bias), raw = _FORMAT.unpack(content)
    if version == 1:
        count, raw = 1, _NAME_AND_WIDTH.pack(b"value", count) + raw + struct.pack("<i", bias)
    data, heads = io.BytesIO(raw), {}
    for _ in range(count):
        padded, width = _NAME_AND_WIDTH.unpack(read(data, _NAME_AND_WIDTH.size))
        name = padded.rstrip(b"\0").decode("latin-1")
        if name not in _HEADS or name in heads:
            raise FileError(f"its head {quoted(name)} is unknown, or comes twice")
        heads[name] = read_head(data, _HEADS[name], width)
    check_end(data)
    return heads


def _from_plain(plain: Head) -> Head:
    """Both buckets get the plain head's rows, rounded to bytes."""
    try:
        import numpy as np
    except ImportError:  # As under WebAssembly.
        raise FileError("it is of an early kind, and converting that needs NumPy") from None

    check_limits(plain, _PLAIN)
    rows = np.frombuffer(plain.hidden, "<i2").reshape(_PLAIN.rows, plain.width)
    patterns, situations = np.split(rows, [architecture.PAIR_ROWS])
    # The threat was the situation's lowest digit. It now picks the bucket, and that digit says
    # whether replacement is allowed, which makes no difference to a plain head.
    buckets = [np.vstack([patterns, situations[threat::2].repeat(2, axis=0)]) for threat in (0, 1)]
    scaled = np.stack(buckets) * (_VALUE.hidden.one / _PLAIN.hidden.one)
    hidden = scaled.round().clip(*_VALUE.hidden.limits).astype(_VALUE.hidden.item)
    return Head(plain.width, hidden.tobytes(), 2 * plain.output, 2 * plain.bias)
