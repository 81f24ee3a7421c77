"""Work in steps: a generator that pauses with `yield`, and returns its result at the end."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from gyges_engine.engine.time_manager import TimeManager

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Result, Searcher

STEP_NODES, STEP_SECONDS = 100_000, 0.02
"""The most nodes and the most time in a step of a search that pauses."""
_LEAST_STEP_NODES = 1000
NO_NODE_LIMIT = (1 << 63) - 1
"""Under Pyodide `sys.maxsize` would be reached within minutes."""

T = TypeVar("T")

Pausing = Generator[None, None, T]


def finish(steps: Generator[Any, None, T]) -> T:
    """Take all the steps."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


class Pace:
    """When a search pauses, and whether it must stop."""

    def __init__(self, clock: TimeManager, memory: Memory, *, pauses: bool) -> None:
        self._clock, self._memory, self.pauses = clock, memory, pauses
        self._resumed = perf_counter()

    def is_stopped(self) -> bool:
        return self._memory.is_stopped or self._clock.remaining <= 0

    def pause_if_due(self) -> Pausing[None]:
        """For long work that is no search of the kernel's."""
        if self.pauses and perf_counter() - self._resumed >= STEP_SECONDS:
            yield
            self._resumed = perf_counter()

    def step_nodes(self, searched: int) -> int:
        """As many as fit in a step, or before the deadline, at the speed so far."""
        speed = max(searched, 1) / max(self._clock.elapsed, 1e-6)
        seconds = min(STEP_SECONDS, self._clock.remaining)
        return int(min(STEP_NODES, max(_LEAST_STEP_NODES, speed * seconds)))


class PausingSearcher:
    """One thread's kernel search, which pauses after each step's nodes if its pace says so.

    The kernel cannot pause, so it is broken off and entered again. The table then gives back most
    of the work, but the result differs from that of an unbroken search.
    """

    def __init__(self, searcher: Searcher, pace: Pace | None = None) -> None:
        self._searcher, self.parameters = searcher, searcher.parameters
        self._pace = pace if pace and pace.pauses else None
        self._end, self._pause_at = NO_NODE_LIMIT, _LEAST_STEP_NODES

    def allow(self, nodes: int) -> None:
        """Stop after so many more nodes."""
        self._end = self._searcher.nodes + nodes
        self._searcher.allow(nodes)

    def search(
        self,
        cells: bytes,
        north: bool,
        depth: int,
        alpha: int,
        beta: int,
        *,
        moves: Sequence[int] = (),
        may_stop: bool = True,
    ) -> Pausing[Result]:
        searcher, pace, partial = self._searcher, self._pace, None
        while True:
            if pace:
                searcher.allow(min(self._end, self._pause_at) - searcher.nodes)
            result = searcher.search(
                cells, north, depth, alpha, beta, moves=moves, may_stop=may_stop
            )
            if result.finished or not pace:
                return result
            partial = result if result.pv or not partial else partial
            if searcher.nodes >= self._end:
                return partial
            yield
            if pace.is_stopped():
                return partial
            self._pause_at = searcher.nodes + pace.step_nodes(searcher.nodes)
