"""The instructions for `jit.vectors`, and for Python's operators on vectors."""

import operator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from gyges_engine.kernel.jit import vectors
from gyges_engine.kernel.jit.compiler.lowering import I32, I64, Call, call_symbol, implements, llvm
from gyges_engine.kernel.jit.compiler.structs import item_address
from gyges_engine.kernel.jit.target import CODE_PATH, COMPRESSED_LANES, IS_WASM, REGISTER_BITS

_HALF_THE_REGISTERS = 8 * 128


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, count: int) -> None:
        self.number, self.count = number, count
        super().__init__(f"<{count} x {number}>")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.number).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _has_floats(vector: Vector) -> bool:
    return isinstance(vector.number, types.Float)


def _loaded_type(items: Any, index: Any, count: Any) -> Vector | None:
    known = isinstance(count, types.IntegerLiteral)
    return Vector(items.number, count.literal_value) if known else None


@implements(vectors.load, _loaded_type)
def _load(call: Call, array: Any, index: Any, count: Any) -> Any:
    vector = call.context.get_value_type(call.signature.return_type)
    place = call.builder.bitcast(
        item_address(call, array, index, vector.count), vector.as_pointer()
    )
    if IS_WASM and vector.count * vector.element.width >= _HALF_THE_REGISTERS:
        _forbid_unrolling(call)
    return call.builder.load(place, align=1)


def _forbid_unrolling(call: Call) -> None:
    """Node 20 does all the loads of a basic block first, and spills what it cannot hold."""
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    # llvmlite's own `add` does not know this attribute of a call.
    set.add(call.builder.call(nothing, []).attributes, "noduplicate")


@implements(vectors.store, lambda array, index, vector: types.void)
def _store(call: Call, array: Any, index: Any, vector: Any) -> None:
    item = call.context.get_value_type(call.signature.args[0].number)
    if item != vector.type.element:
        vector = call.builder.trunc(vector, ir.VectorType(item, vector.type.count))
    place = item_address(call, array, index, vector.type.count)
    call.builder.store(vector, call.builder.bitcast(place, vector.type.as_pointer()), align=1)


_HALF_WORDS = ir.VectorType(I32, 8)
_ORDERS = [
    _HALF_WORDS(
        [
            2 * lane + half
            for lane in sorted(range(4), key=lambda n: ~lanes >> n & 1)
            for half in (0, 1)
        ]
    )
    for lanes in range(16)
]
"""For each choice of four lanes, the permutation that brings them to the front."""


@implements(vectors.compress, lambda array, index, vector, lanes: types.void)
def _compress(call: Call, array: Any, index: Any, vector: Any, lanes: Any) -> None:
    """LLVM's own compressing store has a branch for each lane, or is microcoded on Zen 4."""
    builder, count = call.builder, vector.type.count
    place = builder.bitcast(item_address(call, array, index, count), I64.as_pointer())
    width = COMPRESSED_LANES if count % COMPRESSED_LANES == 0 else 1
    for first in range(0, count, width):
        chosen = builder.and_(builder.lshr(lanes, I64(first)), I64((1 << width) - 1))
        packed = _to_the_front(call, _lanes(call, vector, vector, first, width), chosen)
        builder.store(packed, builder.bitcast(place, packed.type.as_pointer()), align=1)
        place = builder.gep(place, [llvm(call, "ctpop", I64, chosen)])


def _to_the_front(call: Call, words: Any, chosen: Any) -> Any:
    builder = call.builder
    if words.type.count == 8:
        mask = builder.bitcast(
            builder.trunc(chosen, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8)
        )
        return llvm(call, "x86.avx512.mask.compress", words.type, words, words, mask)
    if words.type.count == 4:
        orders = ir.ArrayType(_HALF_WORDS, len(_ORDERS))(_ORDERS)
        table = cgutils.global_constant(builder, "orders", orders)
        order = builder.load(builder.gep(table, [I64(0), chosen], inbounds=True))
        halves = builder.bitcast(words, _HALF_WORDS)
        return call_symbol(call, "llvm.x86.avx2.permd", _HALF_WORDS, halves, order)
    return builder.extract_element(words, I32(0))


def _lanes(call: Call, one: Any, other: Any, first: int, count: int) -> Any:
    """A run of the lanes of two vectors that are laid end to end."""
    order = ir.VectorType(I32, count)(list(range(first, first + count)))
    return call.builder.shuffle_vector(one, other, order)


@implements(vectors.joined, lambda one, other: Vector(one.number, 2 * one.count))
def _joined(call: Call, one: Any, other: Any) -> Any:
    return _lanes(call, one, other, 0, 2 * one.type.count)


@implements(vectors.lane, lambda vector, number: types.int64)
def _lane(call: Call, vector: Any, number: Any) -> Any:
    return call.builder.extract_element(vector, number)


def _spread(call: Call, number: Any, shape: Any) -> Any:
    single = call.builder.insert_element(shape(ir.Undefined), number, I32(0))
    return call.builder.shuffle_vector(single, single, ir.VectorType(I32, shape.count)(None))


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
    found = {kind for kind in kinds if isinstance(kind, Vector)}
    return found.pop() if len(found) == 1 else None


def _overload(name: str, instruction: str) -> None:
    def emit(call: Call, *values: Any) -> Any:
        prefix = "f" if _has_floats(call.signature.return_type) else ""
        return getattr(call.builder, prefix + instruction)(*_operands(call, values))

    if name in ("neg", "invert"):
        implements(getattr(operator, name), _common_type, (Vector,))(emit)
        return
    for function in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
        for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
            implements(function, _common_type, operands)(emit)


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


def _registers(call: Call, vector: Any) -> list[Any]:
    """A vector in pieces, for the instructions that LLVM overlooks."""
    width = REGISTER_BITS // vector.type.element.width
    return [_lanes(call, vector, vector, at, width) for at in range(0, vector.type.count, width)]


@implements(vectors.any_set, lambda value: types.boolean)
def _any_set(call: Call, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType) and IS_WASM:
        value = llvm(call, "wasm.anytrue", I32, reduce(call.builder.or_, _registers(call, value)))
    elif isinstance(value.type, ir.VectorType):
        value = llvm(call, "vector.reduce.or", value.type.element, value)
    return call.builder.icmp_unsigned("!=", value, value.type(0))


@implements(vectors.lanes_set, lambda vector: types.int64)
def _lanes_set(call: Call, vector: Any) -> Any:
    if IS_WASM:
        builder, mask, width = call.builder, I32(0), 128 // vector.type.element.width
        for piece in reversed(_registers(call, _ones_if_zero(call, vector))):
            zeros = llvm(call, "wasm.bitmask", I32, piece)
            mask = builder.or_(builder.shl(mask, I32(width)), zeros)
        return builder.xor(builder.zext(mask, I64), I64((1 << vector.type.count) - 1))
    flags = call.builder.icmp_unsigned("!=", vector, vector.type(None))
    return call.builder.zext(call.builder.bitcast(flags, ir.IntType(vector.type.count)), I64)


@implements(vectors.ones_if_zero, types.unliteral)
def _ones_if_zero(call: Call, value: Any) -> Any:
    return call.builder.sext(call.builder.icmp_unsigned("==", value, value.type(None)), value.type)


@implements(vectors.clamp, _common_type)
def _clamp(call: Call, *values: Any) -> Any:
    vector, low, high = _operands(call, values)
    if _has_floats(call.signature.return_type):
        raised = call.builder.select(call.builder.fcmp_ordered(">", vector, low), vector, low)
        return call.builder.select(call.builder.fcmp_ordered("<", raised, high), raised, high)
    return llvm(call, "smin", vector.type, llvm(call, "smax", vector.type, vector, low), high)


@implements(vectors.below, _common_type)
def _below(call: Call, *values: Any) -> Any:
    vector, limit = _operands(call, values)
    is_below = call.builder.fcmp_ordered("<", vector, limit)
    return call.builder.select(is_below, vector, vector.type(None))


@implements(vectors.saturated_sum, _common_type)
def _saturated_sum(call: Call, one: Any, other: Any) -> Any:
    return llvm(call, "sadd.sat", one.type, one, other)


_MULTIPLY_ADD = {
    ("avx512", 8): "x86.avx512.pmaddubs.w.512",
    ("avx512", 16): "x86.avx512.pmaddw.d.512",
    ("avx2", 8): "x86.avx2.pmadd.ub.sw",
    ("avx2", 16): "x86.avx2.pmadd.wd",
    ("wasm", 16): "wasm.dot",
}
"""By the bits of a lane: what multiplies two registers, and adds each pair of neighbours.

Left to find these by itself, LLVM widens every lane first, and then needs twice the instructions.
"""


def _multiply_add(call: Call, one: Any, other: Any) -> list[Any]:
    bits = one.type.element.width
    result = ir.VectorType(ir.IntType(2 * bits), REGISTER_BITS // (2 * bits))
    instruction = partial(call_symbol, call, f"llvm.{_MULTIPLY_ADD[CODE_PATH, bits]}", result)
    return list(map(instruction, _registers(call, one), _registers(call, other)))


def _wide_products(call: Call, one: Any, other: Any) -> Any:
    wide = ir.VectorType(ir.IntType(2 * one.type.element.width), one.type.count)
    return call.builder.mul(call.builder.sext(one, wide), call.builder.sext(other, wide))


@implements(vectors.sum_of_squares, lambda one, other: Vector(types.int16, one.count))
def _sum_of_squares(call: Call, one: Any, other: Any) -> Any:
    if (CODE_PATH, 8) not in _MULTIPLY_ADD:
        return call.builder.add(*(_wide_products(call, each, each) for each in (one, other)))
    count = one.type.count
    order = [lane + first for lane in range(count) for first in (0, count)]
    pairs = call.builder.shuffle_vector(one, other, ir.VectorType(I32, 2 * count)(order))
    parts = _multiply_add(call, pairs, pairs)
    while parts[1:]:
        parts = list(map(partial(_joined, call), parts[::2], parts[1::2]))
    return parts[0]


@implements(vectors.dot, lambda one, other: Vector(types.int32, REGISTER_BITS // 32))
def _dot(call: Call, one: Any, other: Any) -> Any:
    if (CODE_PATH, 16) in _MULTIPLY_ADD:
        return reduce(call.builder.add, _multiply_add(call, one, other))
    return reduce(call.builder.add, _registers(call, _wide_products(call, one, other)))


@implements(vectors.total, lambda vector: vector.number if _has_floats(vector) else types.int64)
def _total(call: Call, vector: Any) -> Any:
    if _has_floats(call.signature.args[0]):  # LLVM would add the lanes one after the other.
        while half := vector.type.count // 2:
            vector = call.builder.fadd(
                *(_lanes(call, vector, vector, at, half) for at in (0, half))
            )
        return call.builder.extract_element(vector, I32(0))
    return call.builder.sext(llvm(call, "vector.reduce.add", vector.type.element, vector), I64)


@implements(vectors.highest_below, lambda vector, limit: types.int64)
def _highest_below(call: Call, vector: Any, limit: Any) -> Any:
    builder, lane = call.builder, vector.type.element
    below = builder.icmp_signed("<", vector, _spread(call, builder.trunc(limit, lane), vector.type))
    lowest = _spread(call, lane(-(1 << lane.width - 1)), vector.type)
    highest = llvm(call, "vector.reduce.smax", lane, builder.select(below, vector, lowest))
    return builder.sext(highest, I64)
