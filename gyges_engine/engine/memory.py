"""Refusing a table or threads that do not fit, before the system ends the process for them."""

import sys

from gyges_engine.engine.limit import check_range
from gyges_engine.errors import LimitError
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_HASH_MB, MAX_THREADS
from gyges_engine.threads import too_many_threads

_SURELY_FITS_MB = 64
_THREAD_MB = 16
"""Address space for one thread: its stack and its workspace."""
_BESIDES_MB = 512
"""Address space for what may follow the table: LLVM, and the threads' stacks and heaps."""


def check_hash_size(megabytes: int, *, least: int = 1, freed: int = 0) -> int:
    """Return the size, or raise LimitError. `freed` megabytes are given up to make room."""
    megabytes = check_range("the hash size in MB", megabytes, least, MAX_HASH_MB)
    # WebAssembly's memory never shrinks after a trial, and a table that does not fit just fails.
    if megabytes > _SURELY_FITS_MB and sys.platform != "emscripten":
        with api.loading():
            import psutil

        free = (psutil.virtual_memory().available >> 20) + freed
        if megabytes > free:
            raise LimitError(f"a hash of {megabytes:,} MB is too large: {free:,} MB are free")
        # A limit on the process, such as `ulimit -v`, does not show in the free memory.
        if not api.can_allocate(megabytes + _BESIDES_MB):
            raise no_room(megabytes)
    return megabytes


def check_threads(count: int, *, held: int = 0) -> int:
    """Return the count, or raise LimitError. `held` threads have their memory already."""
    count = check_range("threads", count, 1, MAX_THREADS)
    megabytes = (count - held) * _THREAD_MB
    if megabytes > _SURELY_FITS_MB and not api.can_allocate(megabytes + _BESIDES_MB):
        raise too_many_threads(count)
    return count


def no_room(megabytes: int) -> LimitError:
    return LimitError(f"there is no room for a hash of {megabytes:,} MB in this process")
