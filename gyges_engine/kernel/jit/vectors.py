"""Vectors of numbers, on which Python's operators work lane by lane.

They are LLVM's target-neutral vectors, so they become AVX-512, AVX2, SSE2, NEON or WebAssembly's
SIMD, in as many registers as it takes. A plain number beside a vector stands for that number in
every lane, and `>>` brings in zeros. To a type checker a vector is an `int`, which suits the
functions that accept either. Vectors of floats, for training, have `+`, `-`, `*`, `clamp`, `below`
and `total`.
"""

from typing import Any

from gyges_engine.kernel.jit.decorators import primitive
from gyges_engine.kernel.jit.structs import Array, Ints


@primitive
def load(array: Array[Any], index: int, count: int) -> int:
    """`array[index : index + count]`, where `count` is a constant."""


@primitive
def store(array: Array[Any], index: int, vector: float) -> None:
    """Write the lanes from `array[index]` on, cut down to the width of its items."""


@primitive
def compress(array: Ints, index: int, vector: int, lanes: int) -> None:
    """Write the 64-bit lanes whose bits are set in `lanes`, and junk for the rest of a vector."""


@primitive
def joined(one: int, other: int) -> int:
    """The lanes of one vector, and then those of another."""


@primitive
def lane(vector: int, number: int) -> int:
    """One 64-bit lane as a word."""


@primitive
def any_set(value: int) -> bool:
    """Whether any bit is set, in a word or in any lane of a vector."""


@primitive
def lanes_set(vector: int) -> int:
    """A word whose nth bit says whether the nth lane is other than zero."""


@primitive
def ones_if_zero(value: int) -> int:
    """All ones for a word or a lane that is zero, and zero for any other."""


@primitive
def clamp(vector: int, low: int, high: int) -> int:
    """Each signed lane, brought within the bounds."""


@primitive
def below(vector: int, limit: int) -> int:
    """Each float that is below `limit`, and zero in place of any other."""


@primitive
def saturated_sum(one: int, other: int) -> int:
    """The sums of signed lanes, which stop at the ends of their type: `paddsb`, or `sqadd`."""


@primitive
def sum_of_squares(one: int, other: int) -> int:
    """one² + other² in int16 lanes, for bytes from 0 to 127: `pmaddubsw`."""


@primitive
def dot(one: int, other: int) -> int:
    """A register of int32 lanes, whose `total` is the dot product of int16 vectors: `pmaddwd`."""


@primitive
def total(vector: int) -> int:
    """The sum of the signed lanes, which must fit in one."""


@primitive
def highest_below(vector: int, limit: int) -> int:
    """The highest signed lane that is below `limit`, or else the lowest number of its type."""
