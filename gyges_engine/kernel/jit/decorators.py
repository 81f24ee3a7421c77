"""The five ways in which a function becomes machine code.

The decorators only register the function. So the kernel's source imports without Numba, and its
annotations say how to call the cached machine code.
"""

import functools
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar, cast

from gyges_engine.kernel.jit import loader

F = TypeVar("F", bound=Callable[..., Any])


class Kind(Enum):
    ENTRY = auto()
    HELPER = auto()
    INLINE = auto()
    RECURSIVE = auto()


FUNCTIONS: dict[Callable[..., Any], Kind] = {}


def entry(function: F) -> F:
    """Called from Python alone, with the annotated types. It runs without the GIL.

    The entries of one module are a *part*, which is loaded when the first of them is called.
    """
    FUNCTIONS[function] = Kind.ENTRY
    native = None

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal native
        native = native or loader.bind(function)
        return native(*arguments)

    return cast(F, call)


def helper(function: F) -> F:
    """Called from compiled code, with any types: one source serves a bitboard and a vector."""
    FUNCTIONS[function] = Kind.HELPER
    return function


def inline(function: F) -> F:
    """As `helper`, and always inlined. LLVM inlines it, which compiles far quicker than Numba."""
    FUNCTIONS[function] = Kind.INLINE
    return function


def recursive(function: F) -> F:
    """A helper that may call itself, and therefore has only the annotated types."""
    FUNCTIONS[function] = Kind.RECURSIVE
    return function


def primitive(function: F) -> F:
    """Only declared here. The compiler's module of the same name writes its instructions."""

    @functools.wraps(function)
    def refuse(*_: Any) -> Any:
        raise TypeError(f"{function.__name__} exists only in compiled code")

    return cast(F, refuse)
