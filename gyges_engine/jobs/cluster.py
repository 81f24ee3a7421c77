"""Tasks on a Dask cluster.

A Dask thread only hands its task to a worker process on the same machine. So a task runs just as
it does locally, shares no interpreter lock with Dask, and ends if the Dask worker is killed.
"""

import hashlib
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from gyges_engine.errors import quoted
from gyges_engine.jobs.errors import JobError
from gyges_engine.jobs.process_pool import ProcessPool

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0
# A runner that was killed cannot close its job, so processes that get no work end by themselves.
_IDLE_SECONDS = 15.0


class Cluster:
    """The runner's connection to the scheduler."""

    def __init__(self, address: str, limit: int | None, notify: Callable[[str], None]) -> None:
        try:
            import distributed  # Here, because it is optional, and slow to import.
        except ImportError:
            raise JobError(
                'a cluster needs the cluster extra: pip install ".[cluster]" in a checkout'
            ) from None
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise JobError(f"no Dask scheduler answers at {quoted(address)}: {error}") from error
        self._failures = (CancelledError, OSError, distributed.KilledWorker)
        self._job = os.urandom(16).hex()
        self._limit = limit
        self._notify = notify
        self._threads: int | None = None
        self._counted = 0.0

    def capacity(self) -> int:
        """How many calls to keep under way."""
        if self._threads is None or time.perf_counter() - self._counted > _RECOUNT_SECONDS:
            threads = sum(self._ask(self._client.nthreads).values())
            if threads == 0 and self._threads != 0:
                self._notify("The cluster has no workers: waiting for one to join.")
            self._threads, self._counted = threads, time.perf_counter()
        # One task waits behind each running one, which hides the network's delay.
        return self._limit or max(1, 2 * self._threads)

    def submit(self, call: bytes) -> Any:
        digest = _package_digest(self._job)
        return self._ask(lambda: self._client.submit(_run, self._job, digest, call, pure=False))

    def result(self, future: Any) -> Any:
        return self._ask(future.result)

    def close(self) -> None:
        with self._client, suppress(JobError):
            self._ask(lambda: self._client.run(_close_job, self._job, on_error="ignore"))

    def _ask(self, request: Callable[[], Any]) -> Any:
        if self._client.status != "running":
            raise JobError("the connection to the Dask scheduler was lost")
        try:
            return request()
        except self._failures as error:
            raise JobError(f"the cluster failed: {error!r}") from error


@lru_cache
def _package_digest(job: str) -> str:
    """A digest of the package's source and data, which is read afresh for each job.

    Many commits share one version, and a Dask worker may outlive an upgrade of the package.
    """
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    files = [*package.rglob("*.py"), *package.glob("data/[!._]*")]
    for name in sorted(file.relative_to(package).as_posix() for file in files):
        digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


# The workers' side: one process pool for each job that uses this Dask worker.
_pools: dict[str, ProcessPool] = {}
_pools_lock = threading.Lock()


def _run(job: str, digest: str, call: bytes) -> Any:
    if digest != _package_digest(job):
        raise JobError(
            f"a worker has another gyges_engine (digest {_package_digest(job)}) than the runner "
            f"({digest}): install the same commit on every machine"
        )
    return _pool(job).run(call)


def _close_job(job: str) -> None:
    # The closed pool stays listed for a while, to refuse tasks that were already sent.
    _pool(job).close()


def _pool(job: str) -> ProcessPool:
    with _pools_lock:
        if job not in _pools:
            _pools[job] = ProcessPool()
            threading.Thread(target=_close_when_idle, args=(job,), daemon=True).start()
        _pools[job].touch()
        return _pools[job]


def _close_when_idle(job: str) -> None:
    while True:
        time.sleep(1)
        with _pools_lock:
            if _pools[job].idle_seconds > _IDLE_SECONDS:
                pool = _pools.pop(job)
                break
    pool.close()
