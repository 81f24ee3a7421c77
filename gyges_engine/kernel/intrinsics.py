"""The processor's own instructions. No other module knows which processor this is.

Each is asked of LLVM by what it does, so a target that lacks the instruction gets an equivalent.
`pext` has no such equivalent, and is slow on AMD before Zen 3; the kernel has no use for it.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from gyges_engine.kernel.compiler import Call, primitive
from gyges_engine.kernel.structs import item_address

_TRIPLE, CPU_NAME, _FEATURE_LIST = cpu_target.target_context.codegen().magic_tuple()
_FEATURES = {feature[1:] for feature in _FEATURE_LIST.split(",") if feature.startswith("+")}

# Where a vector takes two registers, one flood's instructions fill the waits of the other's.
if "avx512bw" in _FEATURES:
    # Of these processors, only Zen 5 has been measured to gain by that.
    CODE_PATH, LANES = "avx512", 16 if CPU_NAME == "znver5" else 8
elif "avx2" in _FEATURES:
    # AMD before Zen 2 splits each instruction in two by itself, and has no waits left to fill.
    CODE_PATH, LANES = "avx2", 4 if CPU_NAME in ("bdver4", "znver1") else 8
else:
    CODE_PATH, LANES = "neon" if _TRIPLE.startswith(("aarch64", "arm64")) else "portable", 4

_I1, _I64 = ir.IntType(1), ir.IntType(64)


def llvm(call: Call, name: str, result: Any, *values: Any) -> Any:
    """Call the LLVM intrinsic of that name, as overloaded on the type of its first operand."""
    operand = values[0].type
    if isinstance(operand, ir.VectorType):
        suffix = f"v{operand.count}{operand.element.intrinsic_name}"
    else:
        suffix = operand.intrinsic_name
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(call.builder.module, kind, f"llvm.{name}.{suffix}")
    return call.builder.call(function, values)


@primitive(types.unliteral)
def popcount(call: Call, word: Any) -> Any:
    return llvm(call, "ctpop", word.type, word)


@primitive(types.unliteral)
def byte_swap(call: Call, word: Any) -> Any:
    return llvm(call, "bswap", word.type, word)


@primitive(types.unliteral)
def bit_index(call: Call, word: Any) -> Any:
    """The number of the lowest bit that is set. One must be."""
    return llvm(call, "cttz", word.type, word, _I1(True))


@primitive(types.unliteral)
def highest_bit(call: Call, word: Any) -> Any:
    """The highest bit that is set, as a word. One must be."""
    return call.builder.lshr(_I64(1 << 63), llvm(call, "ctlz", word.type, word, _I1(True)))


@primitive(lambda word, count: types.int64)
def shift_right(call: Call, word: Any, count: Any) -> Any:
    """Like `>>`, but zeros come in whatever the sign."""
    return call.builder.lshr(word, count)


@primitive(lambda one, other: types.int64)
def multiply_high(call: Call, one: Any, other: Any) -> Any:
    """The upper word of the product of two unsigned words."""
    wide, builder = ir.IntType(128), call.builder
    product = builder.mul(builder.zext(one, wide), builder.zext(other, wide))
    return builder.trunc(builder.lshr(product, wide(64)), _I64)


@primitive(lambda one, other: types.int64)
def wrapping_multiply(call: Call, one: Any, other: Any) -> Any:
    """Numba's `*` lets LLVM assume that there is no overflow."""
    return call.builder.mul(one, other)


@primitive(lambda words, index: types.int64)
def atomic_load(call: Call, words: Any, index: Any) -> Any:
    """Read a word that another thread may write: whole, and afresh each time."""
    place = call.builder.bitcast(item_address(call, words, index), _I64.as_pointer())
    return call.builder.load_atomic(place, "monotonic", 8)


@primitive(lambda words, index, value: types.void)
def atomic_store(call: Call, words: Any, index: Any, value: Any) -> None:
    place = call.builder.bitcast(item_address(call, words, index), _I64.as_pointer())
    call.builder.store_atomic(value, place, "monotonic", 8)


@primitive(lambda words, index: types.void)
def prefetch(call: Call, words: Any, index: Any) -> None:
    """Begin to bring `words[index]` into the cache, for reading."""
    place, word = item_address(call, words, index), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [place.type, word, word, word])
    function = cgutils.get_or_insert_function(call.builder.module, kind, "llvm.prefetch.p0")
    call.builder.call(function, [place, word(0), word(3), word(1)])


@primitive(lambda word: types.void)
def keep(call: Call, word: Any) -> None:
    """Make LLVM compute a word, or the memory at a pointer, that nothing uses. This is free."""
    call.builder.asm(ir.FunctionType(ir.VoidType(), [word.type]), "", "r,~{memory}", [word], True)


class BitIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """A generator would keep its state in memory. This is `blsi` and `blsr` on a register."""


register_model(BitIterator)(
    lambda manager, iterator: models.PrimitiveModel(manager, iterator, _I64.as_pointer())
)


@primitive(lambda word: BitIterator("bits", types.int64))
def _bits(call: Call, word: Any) -> Any:
    return cgutils.alloca_once_value(call.builder, word)


def _next_bit(context: Any, builder: Any, typed: Any, values: list[Any], result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", left, _I64(0)))
    result.yield_(builder.and_(left, builder.neg(left)))
    builder.store(builder.and_(left, builder.sub(left, _I64(1))), values[0])


lower_builtin("iternext", BitIterator)(iternext_impl(RefType.UNTRACKED)(_next_bit))

bits = cast(Callable[[int], Iterator[int]], _bits)
"""Each set bit of a word as a word of its own, lowest first."""
