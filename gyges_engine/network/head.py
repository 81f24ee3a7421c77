"""One head's weights, as the integers that a file holds."""

import io
import math
from typing import Any, NamedTuple

from gyges_engine.errors import FileError
from gyges_engine.kernel.api import architecture, pages


class Head(NamedTuple):
    """`architecture.HeadShape` gives each array's dimensions and type. Width 0 means no head."""

    width: int = 0
    hidden: bytes | memoryview = b""
    """A view is of whole pages, which the kernel shares if it needs no other layout."""
    output: bytes = b""
    bias: bytes = b""
    reads_pairs: bool = False
    """Whether it is a value head of the kind that networks had before version 3.

    The policy beside such a head reads pairs too.
    """

    @property
    def value_shape(self) -> architecture.HeadShape:
        return architecture.PAIR_VALUE if self.reads_pairs else architecture.VALUE

    @property
    def policy_shape(self) -> architecture.HeadShape:
        """That of the policy beside this value head."""
        return architecture.PAIR_POLICY if self.reads_pairs else architecture.POLICY

    @property
    def arrays(self) -> tuple[bytes | memoryview, bytes, bytes]:
        return self.hidden, self.output, self.bias

    def __reduce__(self) -> tuple[Any, ...]:
        return Head, (self.width, *map(bytes, self.arrays), self.reads_pairs)


def read_head(data: io.BytesIO, shape: architecture.HeadShape, width: int) -> Head:
    if not 0 < width <= shape.max_width or width % architecture.WIDTH_STEP:
        raise FileError(
            f"its width, {width}, is not a multiple of {architecture.WIDTH_STEP} "
            f"up to {shape.max_width}"
        )
    arrays = zip(shape.dimensions(width), shape.quantisations, strict=True)
    hidden_bytes, *other_bytes = (math.prod(sizes) * kind.item_bytes for sizes, kind in arrays)
    data.readinto(hidden := pages(hidden_bytes))  # If the data ends here, the next read fails.
    output, bias = (read(data, size) for size in other_bytes)
    return Head(width, hidden, output, bias, shape == architecture.PAIR_VALUE)


def read(data: io.BytesIO, size: int) -> bytes:
    if len(raw := data.read(size)) < size:
        raise FileError("its weights do not fit its width")
    return raw


def check_end(data: io.BytesIO) -> None:
    if data.read(1):
        raise FileError("its weights do not fit its width")


def check_limits(head: Head, shape: architecture.HeadShape) -> None:
    for raw, kind in zip(head.arrays, shape.quantisations, strict=True):
        item: Any = kind.item
        if kind.most and max(map(abs, set(memoryview(raw).cast(item))), default=0) > kind.most:
            raise FileError("its weights are so large that their sums would overflow")
