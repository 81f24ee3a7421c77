"""Everything that Numba compiles. Internal: its names and layouts may change in any release.

Importing this package is quick, because it holds only the loader. Each part is imported, and so
compiled or read from the cache, when it is first asked for.
"""

from gyges_engine.kernel.loader import (
    PARTS,
    cache_folder,
    is_cached,
    is_loaded,
    load,
    on_compile,
    rules,
)

__all__ = [
    "PARTS",
    "cache_folder",
    "is_cached",
    "is_loaded",
    "load",
    "on_compile",
    "rules",
]
