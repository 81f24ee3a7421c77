"""A search that runs in the background.

Compiled code has no clock and does not hear Ctrl-C. So it runs on a thread of its own, without
the GIL, and watches a flag that other threads set.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.time_manager import TimeManager

_POLL_SECONDS = 0.05
"""Waits are cut into pieces, because Ctrl-C does not interrupt one on Windows."""
_COARSE_WAIT = 0.02 if sys.platform == "win32" else 0
"""How late a wait on a lock may end. `time.sleep` is finer."""


class Search:
    """A running search, from `Engine.start`. Its methods may be called from any thread."""

    def __init__(
        self,
        run: Callable[[Search], Analysis],
        on_done: Callable[[Analysis], object] | None,
        on_error: Callable[[Exception], object] | None,
        ponder: bool,
    ) -> None:
        self._process = os.getpid()
        self._pondering = ponder
        self._stopped = False
        self._halt: Callable[[], None] | None = None
        self._clock: TimeManager | None = None
        self._changed = threading.Condition()
        self._finished = threading.Event()
        self._result = Analysis()
        self._error: BaseException | None = None
        self._on_done, self._on_error = on_done, on_error
        self._thread = threading.Thread(target=self._main, args=(run,), daemon=True)

    @property
    def done(self) -> bool:
        return self._finished.is_set()

    @property
    def _is_orphan(self) -> bool:
        """A forked process has no copy of the search's thread."""
        return os.getpid() != self._process

    def stop(self) -> None:
        """Ask for the result now. This does not wait for it."""
        if self._is_orphan:
            return
        with self._changed:
            self._stopped = True
            if self._halt is not None:
                self._halt()

    def ponderhit(self) -> None:
        """The expected move was played: start the clock."""
        with self._changed:
            self._pondering = False
            if self._clock is not None:
                self._clock.start()
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> Analysis | None:
        """The result, or None if it is not ready in time. Raises whatever ended the search."""
        if self._is_orphan and not self.done:
            raise RuntimeError("this search runs in the process that this one was forked from")
        if timeout is None:
            while not self._finished.wait(_POLL_SECONDS):
                pass
        elif not self._finished.wait(timeout):
            return None
        if self._error is not None:
            raise self._error
        return self._result

    def _main(self, run: Callable[[Search], Analysis]) -> None:
        try:
            try:
                self._result = run(self)
            except Exception as error:
                if self._on_error is not None:
                    self._on_error(error)
                raise
            finally:
                if self._on_done is not None:
                    self._on_done(self._result)
        except BaseException as error:
            self._error = error
        finally:
            self._finished.set()

    def _attach(self, clock: TimeManager, halt: Callable[[], None]) -> None:
        """The kernel is about to run, and `halt` will stop it. Earlier requests apply now."""
        with self._changed:
            self._clock, self._halt = clock, halt
            if not self._pondering:
                clock.start()
            if self._stopped:
                halt()
        if clock.has_deadline:
            threading.Thread(target=self._watch, args=(clock,), daemon=True).start()

    def _detach(self) -> None:
        """From here on the flag belongs to the next search."""
        with self._changed:
            self._halt = None
            self._changed.notify_all()

    def _watch(self, clock: TimeManager) -> None:
        with self._changed:
            while self._halt is not None and (wait := clock.remaining - _COARSE_WAIT) > 0:
                self._changed.wait(min(wait, threading.TIMEOUT_MAX))
        while self._halt is not None and clock.remaining > 0:
            time.sleep(0.001)
        self.stop()


def launch(
    run: Callable[[Search], Analysis],
    on_done: Callable[[Analysis], object] | None,
    on_error: Callable[[Exception], object] | None,
    *,
    ponder: bool,
) -> Search:
    """Call `run` on a thread of its own. It does its work within `stoppable`."""
    search = Search(run, on_done, on_error, ponder)
    try:
        search._thread.start()
    except KeyboardInterrupt:  # The thread may have begun, and nobody else could stop it.
        search.stop()
        raise
    return search


@contextmanager
def stoppable(search: Search, clock: TimeManager, halt: Callable[[], None]) -> Iterator[None]:
    """Within this block, `Search.stop` and the clock's deadline call `halt`."""
    search._attach(clock, halt)
    try:
        yield
    finally:
        search._detach()
