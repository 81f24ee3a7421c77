"""Refusing threads that the system does not allow."""

import threading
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


def try_threads(count: int) -> None:
    """Start so many at once, since no estimate knows what the C library reserves for each."""
    over, started = threading.Event(), []
    try:
        for _ in range(count):
            thread = threading.Thread(target=over.wait, daemon=True)
            thread.start()
            started.append(thread)
    finally:
        over.set()
        for thread in started:
            thread.join()
