"""The processor's own instructions, on words and on memory.

Each is a target-neutral LLVM intrinsic, so a target that lacks the instruction gets an equivalent.
`pext` has no such equivalent, and is slow on AMD before Zen 3; the kernel has no use for it.
"""

from collections.abc import Iterator
from typing import TypeVar

from gyges_engine.kernel.jit.decorators import primitive
from gyges_engine.kernel.jit.structs import Ints

A = TypeVar("A")


@primitive
def popcount(word: int) -> int:
    """The number of bits that are set, in a word or in each lane."""


@primitive
def byte_swap(word: int) -> int:
    """The bytes in reverse order, in a word or in each lane."""


@primitive
def bit_index(word: int) -> int:
    """The index of the lowest bit that is set. The word must not be 0."""


@primitive
def highest_bit(word: int) -> int:
    """The highest bit that is set, as a word. The word must not be 0."""


@primitive
def bits(word: int) -> Iterator[int]:
    """Each set bit as a word of its own, lowest first. This is `blsi` and `blsr` on a register."""


@primitive
def shift_right(word: int, count: int) -> int:
    """Like `>>`, but zeros come in whatever the sign."""


@primitive
def multiply_high(word: int, count: int) -> int:
    """The upper word of the unsigned product: a hash, scaled to an array of `count` items."""


@primitive
def wrapping_multiply(one: int, other: int) -> int:
    """The product modulo 2⁶⁴. Numba's `*` lets LLVM assume that there is no overflow."""


@primitive
def tail(array: A, first: int) -> A:
    """`array[first:]`, without a copy."""


@primitive
def atomic_load(words: Ints, index: int) -> int:
    """Read a word that another thread may write: untorn, and from memory each time."""


@primitive
def atomic_store(words: Ints, index: int, value: int) -> None:
    """Write a word that another thread may read."""


@primitive
def prefetch(words: Ints, index: int) -> None:
    """Begin to bring `words[index]` into the cache, for reading."""


@primitive
def likely(condition: bool) -> bool:
    """Ask for a real branch. With a conditional move, all that follows would wait for it."""


@primitive
def keep(value: object) -> None:
    """Make LLVM compute a word, or an array's items, that nothing uses. This is free."""
