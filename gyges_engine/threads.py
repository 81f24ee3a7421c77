"""Refusing threads that the system does not allow."""

from collections.abc import Iterator
from contextlib import contextmanager

from gyges_engine.errors import LimitError


def too_many_threads(count: int) -> LimitError:
    return LimitError(f"the system has no room for {count} threads in this process")


@contextmanager
def needing_threads(count: int) -> Iterator[None]:
    """For a block that only starts threads, or allocates their memory."""
    try:
        yield
    except (RuntimeError, MemoryError):
        raise too_many_threads(count) from None
