"""Searching many positions at once, each on one thread and with an empty table."""

import copy
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.engine import Engine
from gyges_engine.engine.limit import Limit
from gyges_engine.engine.memory import check_threads
from gyges_engine.engine.search import SteppedSearch
from gyges_engine.game import Position
from gyges_engine.limits import MAX_THREADS
from gyges_engine.threads import needing_threads

_POLL_SECONDS = 0.05
"""Waits are cut into pieces, because Ctrl-C does not interrupt one on Windows."""


def analyse_each(
    engine: Engine,
    positions: Sequence[Position],
    limit: Limit,
    threads: int | None,
    on_result: Callable[[int, Analysis], None],
) -> None:
    """Search with copies of `engine`, by default one for each core.

    `on_result` gets each position's index and analysis, on the thread that searched it.
    """
    count = min(_cores(), MAX_THREADS) if threads is None else threads
    copies = [copy.copy(engine) for _ in range(min(check_threads(count), len(positions)))]
    for own in copies:
        own.threads = 1
        own.prepare()  # Here, where Ctrl-C is heard.
    waiting, ended = iter(range(len(positions))), threading.Event()
    running: list[SteppedSearch | None] = [None] * len(copies)

    def work(number: int) -> None:
        for index in waiting:
            copies[number].new_game()
            search = running[number] = copies[number].steps(positions[index], limit)
            if ended.is_set():
                return
            for _ in search:
                pass
            assert search.result is not None
            on_result(index, search.result)

    with ThreadPoolExecutor(count) as pool:
        try:
            with needing_threads(count):
                workers = [pool.submit(work, number) for number in range(len(copies))]
            while not all(worker.done() for worker in workers):
                for finished in wait(workers, _POLL_SECONDS, FIRST_EXCEPTION).done:
                    finished.result()
        finally:
            ended.set()
            for search in filter(None, running):
                search.stop()
    for worker in workers:
        worker.result()


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
