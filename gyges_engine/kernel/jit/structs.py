"""Memory that Python and compiled code see alike.

Numba's arrays need its run-time library, and count references with atomic instructions. So the
kernel keeps its state in ctypes structures, and compiled code holds bare pointers to them:

    @struct
    class Stack(Struct):
        height: int
        items: Annotated[Ints, c_int32 * 100]

In Python, `Stack()` is zeroed memory. In compiled code it is uninitialised memory on the stack,
which lasts until the function returns. Integers of every width are read as int64, because Numba
turns a mix of signed and unsigned integers into floats. A field may be a NamedTuple of integers,
such as a `Board`, which is read and written whole. Only the checked build tests an index.
"""

import contextlib
import ctypes
import functools
import mmap
import sys
from collections.abc import Callable, Iterable
from ctypes import c_char, c_char_p, c_float, c_int8, c_int16, c_int32, c_int64, c_uint8, py_object
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, cast

T = TypeVar("T")


class Array(Protocol[T]):
    """How a type checker sees an array in a structure, or a span."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


Ints = Array[int]
Floats = Array[float]


class Struct(ctypes.Structure):
    """The base of every class that `struct` lays out."""


S = TypeVar("S", bound=type[Struct])
STACK_TYPES: list[Any] = []
"""The structures and arrays that compiled code can make on its stack."""

_PLAIN = {int: c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def ctype_of(hint: Any) -> Any:
    """The C type for `int`, `float`, `bool`, a NamedTuple, a structure or `Annotated[…, ctype]`."""
    if hasattr(hint, "_fields"):
        members = {"_fields_": _fields_of(hint), "named_tuple": hint}
        return type(hint.__name__, (ctypes.Structure,), members)
    return hint.__metadata__[0] if hasattr(hint, "__metadata__") else _PLAIN.get(hint, hint)


def _fields_of(cls: type) -> list[tuple[str, Any]]:
    return [(name, ctype_of(hint)) for name, hint in cls.__annotations__.items()]


def struct(cls: S) -> S:
    """Lay out the annotated fields."""
    cls._fields_ = _fields_of(cls)
    STACK_TYPES.append(cls)
    return cls


def array_type(item: Any, count: int) -> Callable[[], Array[Any]]:
    """A type of array, whose values are made as a structure's are."""
    STACK_TYPES.append(item * count)
    return cast(Callable[[], Array[Any]], item * count)


class Span(ctypes.Structure):
    """The address and the length of a buffer's items. It keeps the buffer alive."""

    _fields_ = (("address", c_char_p), ("length", c_int64), ("owner", py_object))
    item: ClassVar[Any]

    @classmethod
    def over(cls, buffer: Any) -> "Span":
        """`buffer` is contiguous and of the right item size. It is writable, or else `bytes`."""
        if type(buffer) is bytes and cls.item is c_uint8:
            return cls(buffer, len(buffer))
        view, size = memoryview(buffer), ctypes.sizeof(cls.item)
        if view.itemsize != size:
            raise TypeError(f"the items must have {size} bytes, not {view.itemsize}")
        if not view.nbytes:
            return cls()
        return cls(ctypes.addressof(c_char.from_buffer(view)), view.nbytes // size, view)

    @classmethod
    def from_param(cls, buffer: Any) -> Any:
        return ctypes.byref(cls.over(buffer))


@functools.cache
def span_type(item: Any) -> type[Span]:
    return type(f"Span[{item.__name__}]", (Span,), {"item": item})


# An entry's argument of such a type takes any buffer of those items. A field takes a `span`.
Bytes = Annotated[bytes, span_type(c_uint8)]
UInt8s = Annotated[Ints, span_type(c_uint8)]
Int8s = Annotated[Ints, span_type(c_int8)]
Int16s = Annotated[Ints, span_type(c_int16)]
Int32s = Annotated[Ints, span_type(c_int32)]
Int64s = Annotated[Ints, span_type(c_int64)]
Float32s = Annotated[Floats, span_type(c_float)]


def span(item: Any, buffer: Any) -> Ints:
    """The value for a field that points to a buffer."""
    return cast(Ints, span_type(item).over(buffer))


def constants(item: Any, values: Iterable[int]) -> Ints:
    """A module's table, which becomes part of the machine code."""
    listed = list(values)
    return cast(Ints, (item * len(listed))(*listed))


def zeros(item: Any, count: int) -> Any:
    """A ctypes array that begins on a page. The system supplies each page when it is touched."""
    size = max(count * ctypes.sizeof(item), 1)
    try:
        if sys.platform == "win32":
            mapping = mmap.mmap(-1, size)
        else:
            mapping = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except (OSError, OverflowError):
        raise MemoryError(f"there is no room for {size:,} bytes") from None
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # Huge pages spare a table's probes most TLB misses.
            mapping.madvise(mmap.MADV_HUGEPAGE)
    return (item * count).from_buffer(mapping)


def pages(size: int) -> memoryview:
    """So many bytes of `zeros`."""
    return memoryview(zeros(c_uint8, size)).cast("B")
