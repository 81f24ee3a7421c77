"""A search under way: one that its caller steps, and one that a thread steps in the background."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.control import Control
from gyges_engine.threads import Background

Steps = Generator[Analysis | None, None, Analysis]
"""A search yields each new analysis, or None at a pause, and returns the final one."""


class SteppedSearch:
    """A search from `Engine.steps`. It works only while it is iterated, on the caller's thread.

    Each step gives the analysis of a new depth or proof, or None if it has nothing new.
    """

    def __init__(self, steps: Steps, control: Control) -> None:
        self._steps, self._control = steps, control
        self.result: Analysis | None = None
        """The final analysis, once the iteration has ended."""

    def __iter__(self) -> SteppedSearch:
        return self

    def __next__(self) -> Analysis | None:
        try:
            return next(self._steps)
        except StopIteration as end:
            self.result = self.result or end.value
            raise StopIteration from None

    def stop(self) -> None:
        """Ask for the result now. The next steps give it."""
        self._control.stop()

    def ponderhit(self) -> None:
        """The expected move was played: start the clock."""
        self._control.ponderhit()

    def close(self) -> None:
        """Abandon the search, which frees the engine for another."""
        self._steps.close()


class Search:
    """A search from `Engine.start`, on a thread of its own. Any thread may call its methods."""

    def __init__(
        self,
        stepped: SteppedSearch,
        on_depth: Callable[[Analysis], object] | None,
        on_done: Callable[[Analysis], object] | None,
        on_error: Callable[[Exception], object] | None,
    ) -> None:
        self._stepped, self._process = stepped, os.getpid()
        self._on_depth, self._on_done, self._on_error = on_depth, on_done, on_error
        try:
            self._background = Background(self._run())
        except KeyboardInterrupt:  # The thread may have begun, and nobody else could stop it.
            self.stop()
            raise

    @property
    def done(self) -> bool:
        return self._background.done

    @property
    def _is_orphan(self) -> bool:
        """A forked process has no copy of the search's thread."""
        return os.getpid() != self._process

    def stop(self) -> None:
        """Ask for the result now. This does not wait for it."""
        if not self._is_orphan:
            self._stepped.stop()

    def ponderhit(self) -> None:
        """The expected move was played: start the clock."""
        self._stepped.ponderhit()

    def wait(self, timeout: float | None = None) -> Analysis | None:
        """The result, or None if it is not ready in time. Raises whatever ended the search."""
        if self._is_orphan and not self.done:
            raise RuntimeError("this search runs in the process that this one was forked from")
        return self._stepped.result if self._background.wait(timeout) else None

    def _run(self) -> Iterator[None]:
        try:
            with closing(self._stepped):
                for analysis in self._stepped:
                    if analysis is not None and self._on_depth is not None:
                        self._on_depth(analysis)
                    yield
        except Exception as error:
            if self._on_error is not None:
                self._on_error(error)
            raise
        finally:
            if self._on_done is not None:
                self._on_done(self._stepped.result or Analysis())
