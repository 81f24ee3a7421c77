"""Structures and arrays in compiled code, and the checked build's test of each index."""

import ctypes
import operator
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)
from numba.np.numpy_support import from_dtype

from gyges_engine.kernel.jit.compiler.lowering import (
    ADDRESS,
    I8,
    I64,
    Call,
    call_symbol,
    implements,
)
from gyges_engine.kernel.jit.loader import BAD_INDEX
from gyges_engine.kernel.jit.structs import Span, Struct
from gyges_engine.kernel.jit.target import CHECKED

_CACHE_LINE = 64


class Pointer(types.Type):  # type: ignore[misc]
    """The address of one structure."""

    def __init__(self, struct: Any) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__}.{struct.__name__}*")


class Items(types.Type):  # type: ignore[misc]
    """An array: an address and a length. LLVM drops the length wherever nothing asks for it."""

    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"{item.__module__}.{item.__name__}[]")

    @property
    def number(self) -> Any:
        return stored_type(self.item)


_ITEMS_MEMBERS = [("address", types.voidptr), ("length", types.int64)]
register_model(Pointer)(partial(models.PrimitiveModel, be_type=ADDRESS))
register_model(Items)(partial(models.StructModel, members=_ITEMS_MEMBERS))


def stored_type(ctype: Any) -> Any:
    """The type of a number or a NamedTuple, as it lies in memory."""
    if hasattr(ctype, "named_tuple"):
        fields = [stored_type(field) for _, field in ctype._fields_]
        return types.BaseTuple.from_types(fields, ctype.named_tuple)
    return from_dtype(np.dtype(ctype))


def value_type(ctype: Any) -> Any:
    """What compiled code gets when it reads a place of this C type."""
    if ctype is None:
        return types.void
    if issubclass(ctype, Struct):
        return Pointer(ctype)
    if issubclass(ctype, (Span, ctypes.Array)):
        return Items(ctype.item if issubclass(ctype, Span) else ctype._type_)
    stored = stored_type(ctype)
    return types.int64 if isinstance(stored, types.Integer) else stored


def make_items(call: Call, address: Any, length: Any) -> Any:
    return cgutils.pack_struct(call.builder, [address, length])


def read(call: Call, ctype: Any, place: Any) -> Any:
    builder = call.builder
    if issubclass(ctype, Struct):
        return place
    if issubclass(ctype, ctypes.Array):
        return make_items(call, place, I64(ctype._length_))
    if issubclass(ctype, Span):
        address = builder.load(builder.bitcast(place, ADDRESS.as_pointer()))
        return make_items(call, address, read(call, *_field(call, ctype, place, "length")))
    stored = stored_type(ctype)
    typed = builder.bitcast(place, call.context.get_value_type(stored).as_pointer())
    return call.context.cast(builder, builder.load(typed), stored, value_type(ctype))


def _write(call: Call, ctype: Any, place: Any, value: Any) -> None:
    value = call.context.cast(call.builder, value, call.signature.args[-1], stored_type(ctype))
    call.builder.store(value, call.builder.bitcast(place, value.type.as_pointer()))


def _field(call: Call, struct: Any, base: Any, name: str) -> tuple[Any, Any]:
    """A field's C type and its address."""
    offset = I64(getattr(struct, name).offset)
    return dict(struct._fields_)[name], call.builder.gep(base, [offset], inbounds=True)


def item_address(call: Call, items: Any, index: Any, count: int = 1) -> Any:
    """The address of `items[index : index + count]`. Every use of an array comes through here.

    `items` and `index` must be the first two arguments of the call.
    """
    builder, (kind, index_type) = call.builder, call.signature.args[:2]
    index = call.context.cast(builder, index, index_type, types.int64)
    if CHECKED:
        _check(call, index, I64(count), builder.extract_value(items, 1))
    offset = builder.mul(index, I64(ctypes.sizeof(kind.item)), flags=["nsw"])
    return builder.gep(builder.extract_value(items, 0), [offset], inbounds=True)


def _check(call: Call, index: Any, count: Any, length: Any) -> None:
    builder = call.builder
    below = builder.icmp_signed("<", index, I64(0))
    beyond = builder.icmp_signed(">", index, builder.sub(length, count))
    with builder.if_then(builder.or_(below, beyond), likely=False):
        function = call.context.insert_const_string(
            builder.module, builder.module.name.partition("$")[0]
        )
        call_symbol(call, BAD_INDEX, ir.VoidType(), function, index, count, length)
        call.context.call_conv.return_user_exc(builder, IndexError, ())


def allow_on_stack(ctype: Any) -> None:
    @implements(ctype, lambda: value_type(ctype))
    def allocate(call: Call) -> Any:
        with call.builder.goto_entry_block():
            memory = call.builder.alloca(I8, size=ctypes.sizeof(ctype))
        memory.align = _CACHE_LINE
        return read(call, ctype, memory)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        ctype = dict(pointer.struct._fields_).get(name)
        return None if ctype is None else value_type(ctype)


def _get_field(context: Any, builder: Any, pointer: Pointer, base: Any, name: str) -> Any:
    call = Call(context, builder, None)
    return read(call, *_field(call, pointer.struct, base, name))


def _set_field(context: Any, builder: Any, typed: Any, values: list[Any], name: str) -> None:
    call = Call(context, builder, typed)
    _write(call, *_field(call, typed.args[0].struct, values[0], name), values[1])


def _constant(context: Any, builder: Any, items: Items, array: Any) -> Any:
    content = cgutils.make_bytearray(bytes(array))
    table = cgutils.global_constant(builder, "table", content)
    table.align = _CACHE_LINE
    return make_items(Call(context, builder, None), table.bitcast(ADDRESS), I64(len(array)))


infer_getattr(_Fields)
lower_getattr_generic(Pointer)(_get_field)
lower_setattr_generic(Pointer)(_set_field)
typeof_impl.register(ctypes.Array)(lambda array, _: Items(array._type_))
lower_constant(Items)(_constant)


@implements(operator.getitem, lambda items, _: value_type(items.item), (Items, types.Integer))
def _get_item(call: Call, items: Any, index: Any) -> Any:
    return read(call, call.signature.args[0].item, item_address(call, items, index))


@implements(operator.setitem, lambda *_: types.void, (Items, types.Integer, types.Type))
def _set_item(call: Call, items: Any, index: Any, value: Any) -> None:
    _write(call, call.signature.args[0].item, item_address(call, items, index), value)


@implements(len, lambda _: types.int64, (Items,))
def _length(call: Call, items: Any) -> Any:
    return call.builder.extract_value(items, 1)
