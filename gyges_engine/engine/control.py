"""How a search hears `stop`, `ponderhit` and its deadline.

Compiled code has no clock. It polls a flag, which another thread can set at any time. A search that
has no other thread keeps its steps short, and looks at the clock between them.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gyges_engine.engine.time_manager import TimeManager

_COARSE_WAIT = 0.02 if sys.platform == "win32" else 0
"""How late a wait on a lock may end. `time.sleep` is finer."""


class Control:
    """The requests to one search, which may come before it begins, and from any thread."""

    def __init__(self, *, ponder: bool, has_threads: bool) -> None:
        self.has_threads = has_threads
        """Whether the search may start threads to keep its deadline and to load the prover."""
        self._pondering, self._stopped = ponder, False
        self._halt: Callable[[], None] | None = None
        self._clock: TimeManager | None = None
        self._changed = threading.Condition()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            if self._halt is not None:
                self._halt()

    def ponderhit(self) -> None:
        with self._changed:
            self._pondering = False
            if self._clock is not None:
                self._clock.start()
            self._changed.notify_all()

    @contextmanager
    def attached(self, clock: TimeManager, halt: Callable[[], None]) -> Iterator[None]:
        """Within this block, `stop` and the deadline call `halt`. Earlier requests apply now."""
        with self._changed:
            self._clock, self._halt = clock, halt
            if not self._pondering:
                clock.start()
            if self._stopped:
                halt()
        try:
            if self.has_threads and clock.has_deadline:
                threading.Thread(target=self._stop_at_deadline, args=(clock,), daemon=True).start()
            yield
        finally:
            with self._changed:
                self._halt = None  # From here on, the kernel's flag belongs to the next search.
                self._changed.notify_all()

    def _stop_at_deadline(self, clock: TimeManager) -> None:
        with self._changed:
            while self._halt is not None and (wait := clock.remaining - _COARSE_WAIT) > 0:
                self._changed.wait(min(wait, threading.TIMEOUT_MAX))
        while self._halt is not None and clock.remaining > 0:
            time.sleep(0.001)
        self.stop()
