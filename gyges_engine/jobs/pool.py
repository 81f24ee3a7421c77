"""Running many tasks, a few at a time, and handing back each result as it comes."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from gyges_engine.jobs.cluster import Cluster
from gyges_engine.jobs.process_pool import ProcessPool

S = TypeVar("S")
Item = TypeVar("Item")
Result = TypeVar("Result")

# A wait without end would miss Ctrl-C on Windows, and machines that join a cluster.
_WAKE_SECONDS = 0.5


class _LocalProcesses:
    """The methods of `Cluster`, for workers on this machine."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._processes = ProcessPool()
        self._threads = ThreadPoolExecutor(concurrency)

    def capacity(self) -> int:
        return self._concurrency

    def submit(self, call: bytes) -> Any:
        return self._threads.submit(self._processes.run, call)

    def result(self, future: Any) -> Any:
        return future.result()

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)


class Pool(Generic[S]):
    """Workers that each keep a state between tasks, and at the end call any `close` of it."""

    def __init__(self, make_state: Callable[[], S], backend: _LocalProcesses | Cluster) -> None:
        self._make_state = make_state
        self._backend = backend

    def map(self, function: Callable[[S, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield `function(state, item)` once for each item, in the order that they finish.

        Items are drawn only as workers come free, so there may be no end to them. An iterator that
        has run dry is asked again after each result. A task whose worker is lost runs again. An
        exception in a task is raised here.
        """
        waiting = iter(items)
        running: set[Any] = set()
        finished: SimpleQueue[Any] = SimpleQueue()
        while True:
            for item in islice(waiting, max(0, self._backend.capacity() - len(running))):
                future = self._backend.submit(pickle.dumps((self._make_state, function, item)))
                running.add(future)
                future.add_done_callback(finished.put)
            if not running:
                return
            try:
                future = finished.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            running.remove(future)
            yield self._backend.result(future)


@contextmanager
def open_pool(
    make_state: Callable[[], S],
    *,
    concurrency: int | None = None,
    scheduler: str | None = None,
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[Pool[S]]:
    """Workers on this machine, or on the Dask cluster at `scheduler`.

    At most `concurrency` tasks run at once: by default one here, and one for each thread of a
    cluster. `make_state` and the functions to run must be importable by name. Leaving the block
    ends the tasks that are still running, and every process that they started.
    """
    if scheduler is None:
        backend: _LocalProcesses | Cluster = _LocalProcesses(concurrency or 1)
    else:
        backend = Cluster(scheduler, concurrency, notify)
    with closing(backend):
        yield Pool(make_state, backend)
