"""C structures that Python and compiled code see alike.

Numba counts references to every array that passes between functions, with atomic instructions,
and does not cache its classes. So the kernel keeps its state in ctypes structures, and compiled
code holds bare pointers to them:

    @struct
    class Stack(Struct):
        height: int
        items: Annotated[Ints, c_int32 * 100]

In Python, `Stack()` is zeroed memory. In compiled code it is uninitialised memory on the stack,
which lasts until the function returns. Nothing checks an index. Integers of every width are read
as int64, because Numba turns a mix of signed and unsigned integers into floats.
"""

import ctypes
import operator
from typing import Any, Protocol, TypeVar, cast, get_type_hints

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)
from numba.np.numpy_support import as_dtype, from_dtype
from numpy.typing import NDArray

from gyges_engine.kernel.compiler import Call, primitive

T = TypeVar("T")
CACHE_LINE = 64
_BYTE_POINTER = ir.IntType(8).as_pointer()


class Array(Protocol[T]):
    """To a type checker, an array in a structure or a pointer to one."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


Ints = Array[int]
Floats = Array[float]


class Struct(ctypes.Structure):
    @property
    def address(self) -> int:
        return ctypes.addressof(self)


S = TypeVar("S", bound=type[Struct])


def struct(cls: S) -> S:
    """Lay out the annotated fields: `int`, `float`, a structure, or `Annotated[…, a ctype]`."""
    plain = {int: ctypes.c_int64, float: ctypes.c_double}
    layout: Any = cls
    layout._fields_ = [
        (name, hint.__metadata__[0] if hasattr(hint, "__metadata__") else plain.get(hint, hint))
        for name, hint in get_type_hints(cls, include_extras=True).items()
    ]
    layout._numba_type_ = Pointer(cls)

    @primitive(lambda: Pointer(cls), implements=cls)
    def allocate(call: Call) -> Any:
        with call.builder.goto_entry_block():
            memory = call.builder.alloca(ir.IntType(8), size=ctypes.sizeof(cls))
        memory.align = CACHE_LINE
        return memory

    return cls


def aligned_zeros(count: int, dtype: type[np.generic]) -> NDArray[Any]:
    """An array that begins on a cache line."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % CACHE_LINE
    return memory[first : first + size].view(dtype)


def pointer_to(array: NDArray[Any]) -> Any:
    """The value for a `POINTER` field, which keeps the array alive. NumPy's `data_as` would not."""
    item = np.ctypeslib.as_ctypes_type(array.dtype)
    return ctypes.pointer(item.from_buffer(array)) if array.size else ctypes.POINTER(item)()


class Pointer(types.Type):  # type: ignore[misc]
    """Numba's type for the address of a structure or a number, or of the first of several."""

    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"{item.__module__}.{item.__name__}*")

    @property
    def number(self) -> Any:
        return from_dtype(np.dtype(self.item))


@register_model(Pointer)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer: Pointer) -> None:
        super().__init__(manager, pointer, _BYTE_POINTER)


def _unbox(pointer: Pointer, instance: Any, c: Any) -> Any:
    boxed = c.pyapi.object_getattr_string(instance, "address")
    address = c.pyapi.long_as_voidptr(boxed)
    c.pyapi.decref(boxed)
    return NativeValue(address)


unbox(Pointer)(_unbox)
typeof_impl.register(Struct)(lambda instance, _: instance._numba_type_)


def _value_type(ctype: Any) -> Any:
    """What compiled code gets when it reads a place of this C type."""
    if issubclass(ctype, Struct):
        return Pointer(ctype)
    if issubclass(ctype, (ctypes.Array, ctypes._Pointer)):
        return Pointer(ctype._type_)
    number = Pointer(ctype).number
    return types.int64 if isinstance(number, types.Integer) else number


def _read(call: Call, ctype: Any, place: Any) -> Any:
    if issubclass(ctype, (Struct, ctypes.Array)):
        return place
    if issubclass(ctype, ctypes._Pointer):
        return call.builder.load(call.builder.bitcast(place, _BYTE_POINTER.as_pointer()))
    number = Pointer(ctype).number
    typed = call.builder.bitcast(place, call.context.get_value_type(number).as_pointer())
    return call.context.cast(call.builder, call.builder.load(typed), number, _value_type(ctype))


def _write(call: Call, ctype: Any, place: Any, value: Any) -> None:
    value = call.context.cast(call.builder, value, call.signature.args[-1], Pointer(ctype).number)
    call.builder.store(value, call.builder.bitcast(place, value.type.as_pointer()))


def _field(call: Call, pointer: Pointer, base: Any, name: str) -> tuple[Any, Any]:
    """A field's C type and its address."""
    offset = ir.IntType(64)(getattr(pointer.item, name).offset)
    return dict(pointer.item._fields_)[name], call.builder.gep(base, [offset], inbounds=True)


def item_address(call: Call, base: Any, index: Any) -> Any:
    """The address of `base[index]`, where these are the first two arguments of the call."""
    pointer, index_type = call.signature.args[:2]
    index = call.context.cast(call.builder, index, index_type, types.int64)
    offset = call.builder.mul(index, index.type(ctypes.sizeof(pointer.item)), flags=["nsw"])
    return call.builder.gep(base, [offset], inbounds=True)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        ctype = dict(getattr(pointer.item, "_fields_", [])).get(name)
        return None if ctype is None else _value_type(ctype)


def _get_field(context: Any, builder: Any, pointer: Pointer, base: Any, name: str) -> Any:
    call = Call(context, builder, None)
    return _read(call, *_field(call, pointer, base, name))


def _set_field(context: Any, builder: Any, typed: Any, values: list[Any], name: str) -> None:
    call = Call(context, builder, typed)
    _write(call, *_field(call, typed.args[0], values[0], name), values[1])


infer_getattr(_Fields)
lower_getattr_generic(Pointer)(_get_field)
lower_setattr_generic(Pointer)(_set_field)


@primitive(lambda pointer, _: _value_type(pointer.item), operator.getitem, (Pointer, types.Integer))
def _get_item(call: Call, base: Any, index: Any) -> Any:
    return _read(call, call.signature.args[0].item, item_address(call, base, index))


@primitive(lambda *_: types.void, operator.setitem, (Pointer, types.Integer, types.Type))
def _set_item(call: Call, base: Any, index: Any, value: Any) -> None:
    _write(call, call.signature.args[0].item, item_address(call, base, index), value)


@primitive(lambda pointer, index: pointer)
def _tail(call: Call, base: Any, index: Any) -> Any:
    return item_address(call, base, index)


@primitive(lambda array: Pointer(np.ctypeslib.as_ctypes_type(as_dtype(array.dtype))))
def _data(call: Call, array: Any) -> Any:
    fields = call.context.make_array(call.signature.args[0])(call.context, call.builder, array)
    return call.builder.bitcast(fields.data, _BYTE_POINTER)


tail = cast(Any, _tail)
"""`tail(array, n)` is the array from its nth item on."""
data = cast(Any, _data)
"""`data(array)` is a bare pointer to the items of a NumPy array, or of bytes."""
