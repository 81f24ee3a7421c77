"""Further threads, which search the same root and hand their results over through the table.

`kernel/search/abdada.py` says how they divide the work.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gyges_engine.engine.root import Root, Variation
from gyges_engine.engine.steps import PausingSearcher, finish
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.threads import needing_threads

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Searcher


@contextmanager
def helping(
    searchers: Sequence[Searcher], new_root: Callable[[], Root]
) -> Iterator[Callable[[], None]]:
    """Run a thread for each searcher, from the call of the function that this yields.

    They wait for that call because, on few cores, a busy thread would delay the start of the next.
    """
    threads, released, over = [], threading.Event(), threading.Event()

    def help_with(searcher: Searcher) -> None:
        released.wait()
        if over.is_set():
            return
        root, best = new_root(), list[Variation]()
        for depth in range(1, MAX_DEPTH + 1):
            best, finished = finish(root.iterate(PausingSearcher(searcher), depth, best))
            if not finished or over.is_set():
                return

    try:
        for searcher in searchers:
            thread = threading.Thread(target=help_with, args=[searcher], daemon=True)
            with needing_threads(len(searchers) + 1):
                thread.start()
            threads.append(thread)
        yield released.set
    finally:
        over.set()
        for searcher in searchers:
            searcher.interrupt()
        released.set()
        for thread in threads:
            thread.join()
