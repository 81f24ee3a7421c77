"""The instructions for `jit.intrinsics`."""

from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import models, register_model

from gyges_engine.kernel.jit import intrinsics
from gyges_engine.kernel.jit.compiler.lowering import (
    I1,
    I8,
    I32,
    I64,
    Call,
    call_symbol,
    implements,
    llvm,
)
from gyges_engine.kernel.jit.compiler.structs import Items, item_address, make_items
from gyges_engine.kernel.jit.target import IS_WASM


@implements(intrinsics.popcount, types.unliteral)
def _popcount(call: Call, word: Any) -> Any:
    return llvm(call, "ctpop", word.type, word)


@implements(intrinsics.byte_swap, types.unliteral)
def _byte_swap(call: Call, word: Any) -> Any:
    if IS_WASM and word.type == I64:  # It has none for a word, and a shuffle beats 20 shifts.
        builder, pair, octets = call.builder, ir.VectorType(I64, 2), ir.VectorType(I8, 16)
        vector = builder.bitcast(builder.insert_element(pair(ir.Undefined), word, I32(0)), octets)
        order = map(I32, [*range(7, -1, -1), *range(15, 7, -1)])
        swapped = call_symbol(call, "llvm.wasm.shuffle", octets, vector, vector, *order)
        return builder.extract_element(builder.bitcast(swapped, pair), I32(0))
    return llvm(call, "bswap", word.type, word)


@implements(intrinsics.bit_index, types.unliteral)
def _bit_index(call: Call, word: Any) -> Any:
    return llvm(call, "cttz", word.type, word, I1(True))


@implements(intrinsics.highest_bit, types.unliteral)
def _highest_bit(call: Call, word: Any) -> Any:
    return call.builder.lshr(I64(1 << 63), llvm(call, "ctlz", word.type, word, I1(True)))


@implements(intrinsics.shift_right, lambda word, count: types.int64)
def _shift_right(call: Call, word: Any, count: Any) -> Any:
    return call.builder.lshr(word, count)


@implements(intrinsics.multiply_high, lambda word, count: types.int64)
def _multiply_high(call: Call, word: Any, count: Any) -> Any:
    wide, builder = ir.IntType(128), call.builder
    if IS_WASM:  # It has no wider product, but there no count has more than 32 bits.
        high, low = builder.lshr(word, I64(32)), builder.and_(word, I64(0xFFFFFFFF))
        carry = builder.lshr(builder.mul(low, count), I64(32))
        return builder.lshr(builder.add(builder.mul(high, count), carry), I64(32))
    product = builder.mul(builder.zext(word, wide), builder.zext(count, wide))
    return builder.trunc(builder.lshr(product, wide(64)), I64)


@implements(intrinsics.wrapping_multiply, lambda one, other: types.int64)
def _wrapping_multiply(call: Call, one: Any, other: Any) -> Any:
    return call.builder.mul(one, other)


@implements(intrinsics.tail, lambda items, first: items)
def _tail(call: Call, items: Any, first: Any) -> Any:
    length = call.builder.sub(call.builder.extract_value(items, 1), first)
    return make_items(call, item_address(call, items, first, count=0), length)


@implements(intrinsics.atomic_load, lambda words, index: types.int64)
def _atomic_load(call: Call, words: Any, index: Any) -> Any:
    place = call.builder.bitcast(item_address(call, words, index), I64.as_pointer())
    return call.builder.load_atomic(place, "monotonic", 8)


@implements(intrinsics.atomic_store, lambda words, index, value: types.void)
def _atomic_store(call: Call, words: Any, index: Any, value: Any) -> None:
    place = call.builder.bitcast(item_address(call, words, index), I64.as_pointer())
    call.builder.store_atomic(value, place, "monotonic", 8)


@implements(intrinsics.prefetch, lambda words, index: types.void)
def _prefetch(call: Call, words: Any, index: Any) -> None:
    place = item_address(call, words, index)
    call_symbol(call, "llvm.prefetch.p0", ir.VoidType(), place, I32(0), I32(3), I32(1))


@implements(intrinsics.likely, lambda condition: types.boolean)
def _likely(call: Call, condition: Any) -> Any:
    return llvm(call, "expect", I1, condition, I1(True))


@implements(intrinsics.keep, lambda value: types.void)
def _keep(call: Call, value: Any) -> None:
    if isinstance(call.signature.args[0], Items):
        value = call.builder.extract_value(value, 0)
    call.builder.asm(ir.FunctionType(ir.VoidType(), [value.type]), "", "r,~{memory}", [value], True)


class _BitIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """The iterator of `bits`. Unlike a generator's, its state can stay in a register."""


register_model(_BitIterator)(partial(models.PrimitiveModel, be_type=I64.as_pointer()))


@implements(intrinsics.bits, lambda word: _BitIterator("bits", types.int64))
def _bits(call: Call, word: Any) -> Any:
    return cgutils.alloca_once_value(call.builder, word)


def _next_bit(context: Any, builder: Any, typed: Any, values: list[Any], result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", left, I64(0)))
    result.yield_(builder.and_(left, builder.neg(left)))
    builder.store(builder.and_(left, builder.sub(left, I64(1))), values[0])


lower_builtin("iternext", _BitIterator)(iternext_impl(RefType.UNTRACKED)(_next_bit))
