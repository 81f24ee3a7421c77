"""What Python calls, and all of the kernel that is imported from outside.

Each *part* is a module here, such as `api.rules`. It is imported on first use, and its machine
code is read from the cache, or else compiled, when one of its entries is first called. So
importing this package is quick.
"""

from ctypes import c_uint8
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal, get_args

from gyges_engine.kernel.eval import architecture
from gyges_engine.kernel.jit import loader
from gyges_engine.kernel.jit.loader import KernelError, loading, on_compile
from gyges_engine.kernel.jit.structs import pages, zeros
from gyges_engine.kernel.movegen import codes

__all__ = [
    "PARTS",
    "KernelError",
    "Part",
    "architecture",
    "cached_in",
    "can_allocate",
    "codes",
    "is_cached",
    "is_loaded",
    "load",
    "loading",
    "on_compile",
    "pages",
]

if TYPE_CHECKING:
    from gyges_engine.kernel.api import (  # noqa: F401
        batch,
        gradients,
        inputs,
        perft,
        proof,
        replies,
        rules,
        search,
        selfplay,
        timing,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in get_args(Part):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with loading():
            return import_module(_module(name))


Part = Literal[
    "rules",
    "search",
    "perft",
    "proof",
    "replies",
    "batch",
    "timing",
    "selfplay",
    "inputs",
    "gradients",
]
PARTS: tuple[Part, ...] = ("rules", "search", "perft", "proof", "replies", "batch", "timing")
"""The parts that `gyges warmup` compiles: all but the three that only training needs."""


def _module(part: str) -> str:
    return f"{__name__}.{part}"


def load(*parts: Part) -> None:
    """Make these parts ready now. Those that the cache lacks are compiled in parallel."""
    loader.load(*map(_module, parts))


def is_loaded(part: Part) -> bool:
    return loader.is_loaded(_module(part))


def cached_in(part: Part) -> Path | None:
    """The folder that holds a part's machine code, if any does."""
    return loader.cached_in(_module(part))


def is_cached(part: Part) -> bool:
    return cached_in(part) is not None


def can_allocate(megabytes: int) -> bool:
    """Whether a table of that size could be made now. No page is touched."""
    try:
        zeros(c_uint8, megabytes << 20)
    except MemoryError:
        return False
    return True
