"""Work in the background, with or without threads; and refusing too many of those."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from gyges_engine.errors import LimitError
from gyges_engine.limits import MAX_THREADS

HAS_THREADS = MAX_THREADS > 1

_POLL_SECONDS = 0.05
"""Waits are cut into pieces, because Ctrl-C does not interrupt one on Windows."""


class Background:
    """Steps that a thread of their own takes. Where there are no threads, `wait` takes them."""

    def __init__(self, steps: Iterator[object]) -> None:
        self._steps, self._finished = steps, threading.Event()
        self._error: BaseException | None = None
        if HAS_THREADS:
            threading.Thread(target=self._step_until, args=[math.inf], daemon=True).start()

    @property
    def done(self) -> bool:
        return self._finished.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the last step was taken in time. Raises whatever a step raised."""
        end = math.inf if timeout is None else perf_counter() + timeout
        if not HAS_THREADS:
            self._step_until(end)
        while not self.done and (left := end - perf_counter()) > 0:
            self._finished.wait(min(left, _POLL_SECONDS))
        if (is_done := self.done) and self._error is not None:
            raise self._error
        return is_done

    def _step_until(self, end: float) -> None:
        try:
            for _ in self._steps:
                if perf_counter() >= end:
                    return
        except BaseException as error:
            self._error = error
        self._finished.set()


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
