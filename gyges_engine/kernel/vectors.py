"""Vectors of numbers, on which Python's operators work lane by lane.

They are LLVM's target-neutral vectors, so they become AVX-512, AVX2, SSE2 or NEON, in as many
registers as it takes. A plain number beside a vector stands for that number in every lane. To a
type checker a vector is an `int`, which suits the functions that accept either.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import models, register_model

from gyges_engine.kernel.compiler import Call, primitive
from gyges_engine.kernel.intrinsics import llvm
from gyges_engine.kernel.structs import item_address

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, count: int) -> None:
        self.number, self.count = number, count
        super().__init__(f"<{count} x {number}>")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.number).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _loaded_type(pointer: Any, index: Any, count: Any) -> Vector | None:
    known = isinstance(count, types.IntegerLiteral)
    return Vector(pointer.number, count.literal_value) if known else None


@primitive(_loaded_type)
def load(call: Call, array: Any, index: Any, count: Any) -> Any:
    """`array[index : index + count]`, where `count` is a constant."""
    vector = call.context.get_value_type(call.signature.return_type)
    place = call.builder.bitcast(item_address(call, array, index), vector.as_pointer())
    return call.builder.load(place, align=1)


@primitive(lambda array, index, vector: types.void)
def store(call: Call, array: Any, index: Any, vector: Any) -> None:
    """Write the lanes from `array[index]` on, cut down to the width of its items."""
    item = call.context.get_value_type(call.signature.args[0].number)
    if item != vector.type.element:
        vector = call.builder.trunc(vector, ir.VectorType(item, vector.type.count))
    place = call.builder.bitcast(item_address(call, array, index), vector.type.as_pointer())
    call.builder.store(vector, place, align=1)


def _spread(call: Call, number: Any, shape: Any) -> Any:
    single = call.builder.insert_element(shape(ir.Undefined), number, _I32(0))
    return call.builder.shuffle_vector(single, single, ir.VectorType(_I32, shape.count)(None))


def _operands(call: Call, values: tuple[Any, ...]) -> list[Any]:
    """The arguments of a call, each as a vector of the result's type."""
    vector = call.signature.return_type
    shape = call.context.get_value_type(vector)
    return [
        value
        if kind == vector
        else _spread(call, call.context.cast(call.builder, value, kind, vector.number), shape)
        for value, kind in zip(values, call.signature.args, strict=True)
    ]


def _common_type(*kinds: Any) -> Vector | None:
    vectors = {kind for kind in kinds if isinstance(kind, Vector)}
    return vectors.pop() if len(vectors) == 1 else None


def _overload(name: str, instruction: str) -> None:
    def emit(call: Call, *values: Any) -> Any:
        real = isinstance(call.signature.return_type.number, types.Float)
        return getattr(call.builder, "f" * real + instruction)(*_operands(call, values))

    if name in ("neg", "invert"):
        primitive(_common_type, getattr(operator, name), (Vector,))(emit)
        return
    for function in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
        for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
            primitive(_common_type, function, operands)(emit)


for _name, _instruction in {
    "and": "and_",
    "or": "or_",
    "xor": "xor",
    "invert": "not_",
    "lshift": "shl",
    "rshift": "lshr",  # AVX2 cannot shift the sign into 64-bit lanes, and bitboards have none.
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "neg": "neg",
}.items():
    _overload(_name, _instruction)


@primitive(lambda value: types.boolean)
def any_set(call: Call, value: Any) -> Any:
    """Whether any bit is set, in a word or in any lane of a vector."""
    if isinstance(value.type, ir.VectorType):
        value = llvm(call, "vector.reduce.or", value.type.element, value)
    return call.builder.icmp_unsigned("!=", value, value.type(0))


@primitive(lambda vector: types.int64)
def lanes_set(call: Call, vector: Any) -> Any:
    """A word whose nth bit says whether the nth lane is other than zero."""
    flags = call.builder.icmp_unsigned("!=", vector, vector.type(None))
    return call.builder.zext(call.builder.bitcast(flags, ir.IntType(vector.type.count)), _I64)


@primitive(types.unliteral)
def ones_if_zero(call: Call, value: Any) -> Any:
    """All ones for a word or a lane that is zero, and zero for any other."""
    return call.builder.sext(call.builder.icmp_unsigned("==", value, value.type(None)), value.type)


@primitive(_common_type)
def clamp(call: Call, *values: Any) -> Any:
    """`clamp(vector, low, high)`, for signed integers."""
    vector, low, high = _operands(call, values)
    return llvm(call, "smin", vector.type, llvm(call, "smax", vector.type, vector, low), high)


@primitive(lambda one, other: types.int64)
def dot(call: Call, one: Any, other: Any) -> Any:
    """The dot product of two int16 vectors, summed in 32 bits: `pmaddwd`, or `smlal`."""
    builder, wide = call.builder, ir.VectorType(_I32, one.type.count)
    products = builder.mul(builder.sext(one, wide), builder.sext(other, wide))
    return builder.sext(llvm(call, "vector.reduce.add", _I32, products), _I64)


@primitive(lambda vector, limit: types.int64)
def highest_below(call: Call, vector: Any, limit: Any) -> Any:
    """The highest signed lane that is below `limit`, or else the lowest number of its type."""
    builder, lane = call.builder, vector.type.element
    below = builder.icmp_signed("<", vector, _spread(call, builder.trunc(limit, lane), vector.type))
    lowest = _spread(call, lane(-(1 << lane.width - 1)), vector.type)
    highest = llvm(call, "vector.reduce.smax", lane, builder.select(below, vector, lowest))
    return builder.sext(highest, _I64)
